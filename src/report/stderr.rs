//! Selects the lines of a long standard error that best explain why a program failed.

use bstr::ByteSlice;

/// Text that language runtimes and sanitizers print on the first line of a crash report.
const CRASH_MARKERS: [&str; 10] = [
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

/// Consecutive lines taken from a text that may be longer.
pub struct SelectedLines<'a> {
    /// The lines, without their line endings.
    pub lines: Vec<&'a [u8]>,
    /// Whether the text has more before these lines.
    pub omitted_before: bool,
    /// Whether the text has more after these lines.
    pub omitted_after: bool,
}

/// Selects at most `max_lines` consecutive lines of `stderr`.
///
/// The selection starts at the first crash report. If there is none, it surrounds the last line
/// that names an error. If there is no such line either, it is the end of the text.
pub fn select_relevant_lines(stderr: &[u8], max_lines: usize) -> SelectedLines<'_> {
    let lines: Vec<&[u8]> = stderr.trim_ascii_end().lines().collect();

    let preferred_start =
        if let Some(index) = lines.iter().position(|line| starts_crash_report(line)) {
            index
        } else if let Some(index) = lines.iter().rposition(|line| names_error(line)) {
            // Node prints the location of an error above its message.
            index.saturating_sub(max_lines / 2)
        } else {
            lines.len()
        };

    // Near the end of the text, start earlier so that all `max_lines` are used.
    let start = preferred_start.min(lines.len().saturating_sub(max_lines));
    let end = lines.len().min(start + max_lines);
    SelectedLines {
        lines: lines[start..end].to_vec(),
        omitted_before: start > 0,
        omitted_after: end < lines.len(),
    }
}

/// Returns the last line that names an error, such as Python's `ModuleNotFoundError: …`.
pub fn named_error(stderr: &[u8]) -> Option<&[u8]> {
    stderr.lines().rfind(|line| names_error(line))
}

fn starts_crash_report(line: &[u8]) -> bool {
    CRASH_MARKERS.iter().any(|marker| line.contains_str(marker))
}

/// Returns true for a line such as Node's `TypeError: …` and `Error [CODE]: …`, or Ruby's
/// `… (NameError)`.
fn names_error(line: &[u8]) -> bool {
    let first_word = line.split(|byte| b": ".contains(byte)).next().unwrap_or_default();
    first_word.ends_with(b"Error") || line.ends_with(b"Error)")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the selected lines joined by `|`, with `…` where lines were omitted.
    fn select(lines: &[&str], max_lines: usize) -> String {
        let stderr = lines.join("\n");
        let selection = select_relevant_lines(stderr.as_bytes(), max_lines);
        let before = if selection.omitted_before { "…" } else { "" };
        let after = if selection.omitted_after { "…" } else { "" };
        format!("{before}{}{after}", selection.lines.join(&b'|').as_bstr())
    }

    #[test]
    fn selection_starts_at_the_first_crash_report() {
        let lines = ["debug", "panic: first", "frame", "panic: second", "TypeError: x", "end"];
        assert_eq!(select(&lines, 2), "…panic: first|frame…");
    }

    #[test]
    fn selection_keeps_the_location_above_a_named_error() {
        let lines = ["debug", "main.js:3", "TypeError: x", "frame 1", "frame 2"];
        assert_eq!(select(&lines, 3), "…main.js:3|TypeError: x|frame 1…");
    }

    #[test]
    fn selection_is_the_end_if_no_line_names_an_error() {
        assert_eq!(select(&["a", "b", "c", "", ""], 2), "…b|c");
        assert_eq!(select(&["a"], 2), "a");
        assert_eq!(select(&[], 2), "");
    }
}
