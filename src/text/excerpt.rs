//! Extracts the small part of an output that a report shows for a wrong answer.

use super::escape;

/// The number of lines that an excerpt includes before the line with the first difference.
pub(super) const LINES_BEFORE: usize = 2;
/// The maximum number of lines in an excerpt.
pub(super) const MAX_LINES: usize = 12;
/// The maximum number of characters that are shown of each line.
pub(super) const MAX_LINE_CHARS: usize = 100;
/// The number of bytes that are shown before the first difference when a long line is shortened.
pub const BYTES_BEFORE: usize = 30;
/// The maximum number of characters in a [`preview`].
pub(super) const MAX_PREVIEW_CHARS: usize = 200;

/// How an excerpt shows the whitespace at the end of a line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TrailingWhitespace {
    /// It is removed, because the comparison ignores it.
    Trim,
    /// Trailing spaces are shown as "·", and a missing newline is pointed out.
    Show,
}

/// The lines of one output around its first difference from another output.
#[derive(Clone, Debug)]
pub struct Excerpt {
    /// The line number of the first entry in `lines`, starting from 1.
    pub first_line_number: usize,
    /// The lines, already escaped and shortened.
    pub lines: Vec<String>,
    /// True if the output continues after `lines`.
    pub is_truncated: bool,
    /// The start of the whole output, as [`preview`] returns it.
    pub preview: String,
}

/// Returns the start of an output without surrounding whitespace. The result is not escaped.
pub fn preview(output: &[u8]) -> String {
    preview_of_trimmed(output.trim_ascii())
}

/// Works like [`preview`] for an output whose surrounding whitespace has been removed already.
pub(super) fn preview_of_trimmed(output: &[u8]) -> String {
    let (prefix, ellipsis) = escape::first_chars(output, MAX_PREVIEW_CHARS);
    String::from_utf8_lossy(prefix).into_owned() + ellipsis
}

/// Escapes at most `max_chars` characters of `text`. If the text is too long, the part that is
/// shown starts shortly before the byte at `offset`, so that this byte stays visible.
pub fn truncate_around(text: &[u8], offset: usize, max_chars: usize) -> String {
    if text.len() <= max_chars || offset <= BYTES_BEFORE {
        return escape::truncate(text, max_chars);
    }
    let start = offset - BYTES_BEFORE;
    let rest = escape::last_bytes(text, text.len().saturating_sub(start));
    format!("…{}", escape::truncate(rest, max_chars))
}

/// Makes the trailing spaces of an escaped line visible, and points out a missing newline.
pub(super) fn mark_line_end(escaped: &str, has_newline: bool) -> String {
    let trimmed = escaped.trim_end_matches(' ');
    let space_markers = "·".repeat(escaped.len() - trimmed.len());
    let newline_note = if has_newline { "" } else { " (no newline)" };
    format!("{trimmed}{space_markers}{newline_note}")
}
