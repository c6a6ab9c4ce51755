//! Shortens the output of a failed tool for use in an error message.

use bstr::ByteSlice;

use crate::text::escape;

/// How much of a compiler's complaint is shown.
const LINES_SHOWN: usize = 60;
const LINE_LENGTH: usize = 300;

/// The start of what a tool said when it failed. Some say it on standard output.
pub fn error_excerpt(stdout: &[u8], stderr: &[u8]) -> String {
    let said = if stderr.trim_ascii().is_empty() { stdout } else { stderr };
    let mut lines = said.trim_ascii_end().lines().map(|line| escape::error_line(line, LINE_LENGTH));
    let shown: Vec<String> = lines.by_ref().take(LINES_SHOWN).collect();
    shown.join("\n") + if lines.next().is_some() { "\n…" } else { "" }
}
