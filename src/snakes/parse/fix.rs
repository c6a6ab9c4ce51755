//! Rewrites a file with clean formatting for `snakejudge check --fix`. Every number keeps its
//! value, and every comment and title is kept.

use super::answer::parse_expected_output;
use super::tokenize::{Comment, Row, TokenizedFile, normalize_number};
use crate::snakes::board_file::BoardFile;
use crate::text::decode;

/// Returns `None` if there is nothing that can be fixed, or the file cannot be parsed.
pub fn fix_input(bytes: &[u8]) -> Option<Vec<u8>> {
    let parsed = BoardFile::parse(bytes);
    match parsed.value.filter(|_| !parsed.diagnostics.is_empty())? {
        BoardFile::Standard(_) => reformat(bytes, Some(2)),
        BoardFile::HackerRank(_) => reformat(bytes, None),
    }
}

/// Returns `None` if there is nothing that can be fixed, or the file holds anything but one to
/// `board_count` numbers.
pub fn fix_expected_output(bytes: &[u8], board_count: usize) -> Option<Vec<u8>> {
    if parse_expected_output(bytes.into(), board_count).diagnostics.is_empty() {
        return None;
    }
    reformat(bytes, Some(1))
}

/// Without `numbers_per_line`, the numbers stay on the lines that they share now. A comment goes
/// after the row that holds the number before it. It stays at the end of that line if it shared a
/// line with numbers, and otherwise goes below.
fn reformat(bytes: &[u8], numbers_per_line: Option<usize>) -> Option<Vec<u8>> {
    let decoded = decode(bytes);
    let file = TokenizedFile::new(&decoded);
    if !file.issues(numbers_per_line).is_fixable() {
        return None;
    }
    let rows: Vec<Row> = match numbers_per_line {
        Some(count) => file.tokens.chunks(count).collect(),
        None => file.rows().collect(),
    };

    let mut lines = Vec::new();
    let mut comments = file.comments.iter().peekable();
    while let Some(comment) = comments.next_if(|comment| comment.tokens_before == 0) {
        lines.push(comment.text.to_owned());
    }

    let mut tokens_written = 0;
    for row in rows {
        let mut fields: Vec<String> =
            row.iter().map(|token| normalize_number(token.text)).collect::<Option<_>>()?;
        tokens_written += row.len();

        let is_due = |comment: &&Comment| comment.tokens_before <= tokens_written;
        if let Some(comment) = comments.next_if(|comment| is_due(comment) && !comment.has_own_line)
        {
            fields.push(comment.text.to_owned());
        }
        lines.push(fields.join(" "));
        while let Some(comment) = comments.next_if(is_due) {
            lines.push(comment.text.to_owned());
        }
    }
    Some((lines.join("\n") + "\n").into_bytes())
}
