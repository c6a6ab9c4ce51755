//! Extracts an [`Excerpt`] from a stream, reading only the part of each line that is shown.

use std::io;

use super::reader::Stream;
use crate::text::excerpt::{
    Excerpt, LINES_BEFORE, MAX_LINE_CHARS, MAX_LINES, MAX_PREVIEW_CHARS, TrailingWhitespace,
    mark_line_end, preview_of_trimmed, truncate_around,
};

/// Extracts the lines of `output` around the byte at `offset`.
pub fn excerpt_around(
    output: &mut Stream,
    offset: usize,
    whitespace: TrailingWhitespace,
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
        let content = match whitespace {
            TrailingWhitespace::Trim => output.trim_end(start..end)?,
            TrailingWhitespace::Show => start..end,
        };
        let window = output.window(content, column, bytes_to_read(MAX_LINE_CHARS))?;
        let escaped = truncate_around(window.bytes, window.center, MAX_LINE_CHARS);
        lines.push(match whitespace {
            TrailingWhitespace::Trim => escaped,
            TrailingWhitespace::Show => mark_line_end(&escaped, end < output.len()),
        });
        start = end + 1;
    }
    let is_truncated = start < output.len();
    Ok(Excerpt { first_line_number, lines, is_truncated, preview: preview(output)? })
}

fn preview(output: &mut Stream) -> io::Result<String> {
    let start = output.skip(0..output.len(), u8::is_ascii_whitespace)?;
    let trimmed = output.trim_end(start..output.len())?;
    Ok(preview_of_trimmed(output.prefix(trimmed, bytes_to_read(MAX_PREVIEW_CHARS))?))
}

/// Returns a number of bytes that is enough to show `max_chars` characters, and to tell whether
/// more follow them.
fn bytes_to_read(max_chars: usize) -> usize {
    (max_chars + 1) * char::MAX_LEN_UTF8
}
