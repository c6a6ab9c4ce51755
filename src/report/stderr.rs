//! The part of a long standard error that says why.

use bstr::ByteSlice;

/// What runtimes and sanitizers start a report with.
const HEADS: [&str; 10] = [
    "Sanitizer:",
    ": runtime error:",
    "Exception in thread",
    "Unhandled Exception",
    "Unhandled exception",
    "panicked at",
    "panic:",
    "fatal error:",
    "FATAL ERROR",
    "terminate called",
];

/// At most about `length` lines, with `None` where some are left out.
pub fn gist(stderr: &[u8], length: usize) -> Vec<Option<&[u8]>> {
    let lines: Vec<&[u8]> = stderr.trim_ascii_end().lines().collect();
    let is_a_head = |line: &&[u8]| HEADS.iter().any(|head| line.contains_str(head));
    // As Node's `TypeError: …` or `Error [CODE]: …`, and Ruby's `… (NameError)`.
    let is_an_error = |line: &&[u8]| {
        let first = line.split(|byte| b": ".contains(byte)).next().unwrap_or_default();
        first.ends_with(b"Error") || line.ends_with(b"Error)")
    };
    let why = lines.iter().position(is_a_head).map(|head| (head, 0));
    // Node shows the place above the error.
    let why = why.or_else(|| lines.iter().rposition(is_an_error).map(|error| (error, length / 2)));
    let last_start = lines.len().saturating_sub(length);
    let start = why.map_or(last_start, |(line, above)| line.saturating_sub(above).min(last_start));
    let end = lines.len().min(start + length);
    let gap = |is_there: bool| is_there.then_some(None);
    let shown = lines[start..end].iter().copied().map(Some);
    gap(start > 0).into_iter().chain(shown).chain(gap(end < lines.len())).collect()
}
