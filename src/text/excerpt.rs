//! Extracts the small part of an output that a report shows for a wrong answer.

use bstr::ByteSlice;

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

impl Excerpt {
    /// Extracts the lines of `output` around the byte at `offset`.
    pub(super) fn around(output: &[u8], offset: usize, whitespace: TrailingWhitespace) -> Excerpt {
        // This yields the start of the line that contains `offset`, and then of each earlier line.
        let mut line_starts = output[..offset].rfind_iter("\n").map(|newline| newline + 1);
        let column = offset - line_starts.next().unwrap_or(0);
        let start = line_starts.nth(LINES_BEFORE - 1).unwrap_or(0);

        let mut remaining_lines = output[start..].lines_with_terminator();
        let lines = remaining_lines
            .by_ref()
            .take(MAX_LINES)
            .map(|line| format_line(line, column, whitespace))
            .collect();
        Excerpt {
            first_line_number: line_number_at(output, start),
            lines,
            is_truncated: remaining_lines.next().is_some(),
            preview: preview(output),
        }
    }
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

/// Returns the number of the line that contains the byte at `offset`, starting from 1.
pub fn line_number_at(output: &[u8], offset: usize) -> usize {
    output[..offset].iter().filter(|&&byte| byte == b'\n').count() + 1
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

/// Escapes and shortens one line of an excerpt, keeping the byte at `column` visible.
fn format_line(line: &[u8], column: usize, whitespace: TrailingWhitespace) -> String {
    let content = line.strip_suffix(b"\n").unwrap_or(line);
    if whitespace == TrailingWhitespace::Trim {
        return truncate_around(content.trim_ascii_end(), column, MAX_LINE_CHARS);
    }
    mark_line_end(&truncate_around(content, column, MAX_LINE_CHARS), line.ends_with(b"\n"))
}

/// Makes the trailing spaces of an escaped line visible, and points out a missing newline.
pub(super) fn mark_line_end(escaped: &str, has_newline: bool) -> String {
    let trimmed = escaped.trim_end_matches(' ');
    let space_markers = "·".repeat(escaped.len() - trimmed.len());
    let newline_note = if has_newline { "" } else { " (no newline)" };
    format!("{trimmed}{space_markers}{newline_note}")
}
