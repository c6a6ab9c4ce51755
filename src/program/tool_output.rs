//! Shortens the output of a failed compiler or runtime so that it fits in an error message.

use bstr::ByteSlice;

use crate::text::escape;

/// The number of lines that an excerpt keeps.
const MAX_LINES: usize = 60;

/// The length at which a line of an excerpt is cut.
const MAX_LINE_LENGTH: usize = 300;

/// Returns the first lines that a failed tool printed, escaped so that they are safe to print.
///
/// Standard output is used if standard error is blank, because some tools report errors there.
pub fn error_excerpt(stdout: &[u8], stderr: &[u8]) -> String {
    let output = if stderr.trim_ascii().is_empty() { stdout } else { stderr };
    let mut lines = output.trim_ascii_end().lines();

    let mut excerpt = Vec::new();
    for line in lines.by_ref().take(MAX_LINES) {
        excerpt.push(escape::error_line(line, MAX_LINE_LENGTH));
    }
    if lines.next().is_some() {
        excerpt.push("…".to_owned());
    }
    excerpt.join("\n")
}
