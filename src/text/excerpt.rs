//! Extracts the small part of an output that a report shows for a wrong answer.

use std::io;

use super::escape;
use super::stream::Stream;

const LINES_BEFORE: usize = 2;
const MAX_LINES: usize = 12;
const MAX_LINE_CHARS: usize = 100;
const MAX_PREVIEW_CHARS: usize = 200;

/// The number of bytes that are shown before the first difference when a long line is shortened.
pub(super) const BYTES_BEFORE: usize = 30;

/// The lines of one output around its first difference from another output.
#[derive(Clone, Debug)]
pub struct Excerpt {
    /// The line number of the first entry in `lines`, starting from 1.
    pub first_line_number: usize,
    /// The lines, already escaped and shortened.
    pub lines: Vec<String>,
    pub is_truncated: bool,
    /// The start of the whole output. It is not escaped.
    pub preview: String,
}

impl Excerpt {
    /// Reads only the part of each line that is shown. If it `shows_line_ends`, trailing spaces
    /// become "·" and a missing newline is pointed out.
    pub(super) fn around(
        output: &mut Stream,
        offset: usize,
        shows_line_ends: bool,
    ) -> io::Result<Excerpt> {
        let mut start = output.line_start(offset)?;
        let column = offset - start;
        for _ in 0..LINES_BEFORE {
            start = output.line_start(start.saturating_sub(1))?;
        }
        let first_line_number = output.line_number_at(start)?;

        let mut lines = Vec::new();
        while lines.len() < MAX_LINES && start < output.len() {
            let end = output.line_end(start)?;
            let content = if shows_line_ends { start..end } else { output.trim_end(start..end)? };
            let (bytes, center) = output.window(content, column, bytes_to_read(MAX_LINE_CHARS))?;
            let line = truncate_around(bytes, center, MAX_LINE_CHARS);
            lines.push(if shows_line_ends {
                mark_line_end(&line, end < output.len())
            } else {
                line
            });
            start = end + 1;
        }

        let text_start = output.skip(0..output.len(), u8::is_ascii_whitespace)?;
        let text = output.trim_end(text_start..output.len())?;
        let preview = preview_of_trimmed(output.prefix(text, bytes_to_read(MAX_PREVIEW_CHARS))?);
        Ok(Excerpt { first_line_number, lines, is_truncated: start < output.len(), preview })
    }
}

/// Enough to show `max_chars` characters, and to tell whether more follow them.
fn bytes_to_read(max_chars: usize) -> usize {
    (max_chars + 1) * char::MAX_LEN_UTF8
}

/// Returns the start of an output without surrounding whitespace. The result is not escaped.
pub fn preview(output: &[u8]) -> String {
    preview_of_trimmed(output.trim_ascii())
}

fn preview_of_trimmed(output: &[u8]) -> String {
    let (prefix, ellipsis) = escape::first_chars(output, MAX_PREVIEW_CHARS);
    String::from_utf8_lossy(prefix).into_owned() + ellipsis
}

/// Escapes at most `max_chars` characters of `text`. If the text is too long, the part that is
/// shown starts shortly before the byte at `offset`, so that this byte stays visible.
pub(super) fn truncate_around(text: &[u8], offset: usize, max_chars: usize) -> String {
    if text.len() <= max_chars || offset <= BYTES_BEFORE {
        return escape::truncate(text, max_chars);
    }
    let start = offset - BYTES_BEFORE;
    let rest = escape::last_bytes(text, text.len().saturating_sub(start));
    format!("…{}", escape::truncate(rest, max_chars))
}

fn mark_line_end(escaped: &str, has_newline: bool) -> String {
    let trimmed = escaped.trim_end_matches(' ');
    let space_markers = "·".repeat(escaped.len() - trimmed.len());
    let newline_note = if has_newline { "" } else { " (no newline)" };
    format!("{trimmed}{space_markers}{newline_note}")
}
