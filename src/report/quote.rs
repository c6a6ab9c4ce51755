//! Quotes the input of a case and what a program printed, as far as that explains a failure.

use bstr::ByteSlice;

use crate::judge::{Outcome, TextPrefix};
use crate::program::OutputOrigin;
use crate::text::escape;
use crate::text::style::{DIM, paint};

/// The number of lines in the largest valid board. Where there is room, a board is shown whole.
const MAX_BOARD_LINES: usize = 31;

/// An output within both of these limits is short enough that the diff alone shows it well.
const SHORT_OUTPUT_BYTES: usize = 100;
const SHORT_OUTPUT_LINES: usize = 3;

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

#[derive(Clone, Copy)]
pub struct QuoteLimits {
    max_lines: usize,
    max_input_lines: usize,
    max_width: usize,
}

impl QuoteLimits {
    pub const DEFAULT: QuoteLimits =
        QuoteLimits { max_lines: 10, max_input_lines: MAX_BOARD_LINES, max_width: 200 };
    pub const VERBOSE: QuoteLimits =
        QuoteLimits { max_lines: 500, max_input_lines: 500, max_width: 2000 };

    /// The limits that a report on one screen tries, from the widest to the narrowest.
    pub fn for_screen() -> impl Iterator<Item = QuoteLimits> {
        let heights = (2..=QuoteLimits::DEFAULT.max_lines).rev();
        heights.map(|lines| QuoteLimits { max_lines: lines, max_input_lines: lines, max_width: 74 })
    }
}

pub fn input(outcome: &Outcome, limits: QuoteLimits) -> String {
    let Some(input) = &outcome.input else { return String::new() };
    SelectedLines::first(input, limits.max_input_lines).quote("input", limits)
}

pub fn output(outcome: &Outcome, has_diff: bool, limits: QuoteLimits) -> String {
    let Some(run) = &outcome.run else { return String::new() };
    let lines: Vec<&[u8]> = run.stdout.bytes.lines().collect();
    // A diff already shows part of the output. Only a verbose report adds the rest to it.
    let is_long = run.stdout.size > SHORT_OUTPUT_BYTES || lines.len() > SHORT_OUTPUT_LINES;
    let is_verbose = limits.max_lines > QuoteLimits::DEFAULT.max_lines;
    let start = SelectedLines::first(&run.stdout, limits.max_lines);
    match run.origin {
        OutputOrigin::Dialogue => SelectedLines::new(&lines, lines.len(), limits.max_lines)
            .quote("end of the dialogue", limits),
        _ if has_diff && !(is_long && is_verbose) => String::new(),
        OutputOrigin::File => start.quote("output file", limits),
        _ => start.quote("standard output", limits),
    }
}

pub fn stderr(outcome: &Outcome, limits: QuoteLimits) -> String {
    let Some(run) = &outcome.run else { return String::new() };
    select_relevant_lines(&run.stderr, limits.max_lines).quote("standard error", limits)
}

/// Consecutive lines, without their line endings, of a text that may be longer.
pub struct SelectedLines<'a> {
    pub lines: Vec<&'a [u8]>,
    omitted_before: bool,
    omitted_after: bool,
}

impl<'a> SelectedLines<'a> {
    /// Near the end of the text, this starts earlier so that all `max_lines` are used.
    fn new(lines: &[&'a [u8]], start: usize, max_lines: usize) -> Self {
        let start = start.min(lines.len().saturating_sub(max_lines));
        let end = lines.len().min(start + max_lines);
        let (omitted_before, omitted_after) = (start > 0, end < lines.len());
        SelectedLines { lines: lines[start..end].to_vec(), omitted_before, omitted_after }
    }

    fn first(text: &'a TextPrefix, max_lines: usize) -> Self {
        let mut selection = SelectedLines::new(&Vec::from_iter(text.bytes.lines()), 0, max_lines);
        selection.omitted_after |= text.whole().is_none();
        selection
    }

    fn quote(&self, title: &str, limits: QuoteLimits) -> String {
        let ellipsis =
            |is_omitted| if is_omitted { paint(DIM, '…') + "\n" } else { String::new() };
        let mut body = ellipsis(self.omitted_before);
        for line in &self.lines {
            body +=
                &format!("{} {}\n", paint(DIM, '|'), escape::error_line(line, limits.max_width));
        }
        body += &ellipsis(self.omitted_after);
        if body.is_empty() { body } else { format!("{title}:\n{body}") }
    }
}

/// The selection starts at the first crash report. If there is none, it surrounds the last line
/// that names an error. If there is no such line either, it is the end of the text.
pub fn select_relevant_lines(stderr: &[u8], max_lines: usize) -> SelectedLines<'_> {
    let lines: Vec<&[u8]> = stderr.trim_ascii_end().lines().collect();
    let crash_report =
        lines.iter().position(|line| CRASH_MARKERS.iter().any(|marker| line.contains_str(marker)));
    // Node prints the location of an error above its message.
    let error = lines.iter().rposition(|line| names_error(line));
    let start = crash_report.or(error.map(|index| index.saturating_sub(max_lines / 2)));
    SelectedLines::new(&lines, start.unwrap_or(lines.len()), max_lines)
}

/// The last line that names an error, such as Python's `ModuleNotFoundError: …`.
pub fn named_error(stderr: &[u8]) -> Option<&[u8]> {
    stderr.lines().rfind(|line| names_error(line))
}

/// Recognises a line such as Node's `TypeError: …` and `Error [CODE]: …`, or Ruby's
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
