//! Rewrites a file with clean formatting for `snakejudge check --fix`. Every number keeps its
//! value, and every comment and title is kept.

use std::sync::Arc;

use super::answer::parse_expected_output;
use super::formatting::FormatIssue;
use super::number::normalize_number;
use super::tokenize::{Comment, Token, TokenizedFile};
use crate::snakes::board_file::BoardFile;
use crate::text::decode;

/// How the numbers of a rewritten file are divided into lines.
#[derive(Clone, Copy)]
enum LineBreaks {
    /// Every line gets this many numbers.
    Every(usize),
    /// The numbers stay on the lines that they share now.
    Unchanged,
}

/// Returns the fixed text of an input file, or `None` if there is nothing that can be fixed or the
/// file cannot be parsed.
pub fn fix_input(bytes: &[u8]) -> Option<String> {
    let parsed = BoardFile::parse(bytes);
    if parsed.diagnostics.is_empty() {
        return None;
    }
    let line_breaks = match parsed.value? {
        BoardFile::Standard(_) => LineBreaks::Every(2),
        BoardFile::HackerRank(_) => LineBreaks::Unchanged,
    };
    reformat(bytes, line_breaks)
}

/// Returns the fixed text of an expected output file, or `None` if there is nothing that can be
/// fixed or the file holds anything but one to `board_count` numbers.
pub fn fix_expected_output(bytes: &[u8], board_count: usize) -> Option<String> {
    if parse_expected_output(bytes, board_count).diagnostics.is_empty() {
        return None;
    }
    reformat(bytes, LineBreaks::Every(1))
}

fn reformat(bytes: &[u8], line_breaks: LineBreaks) -> Option<String> {
    let (text, encoding) = decode(bytes);
    let text = Arc::from(text);

    let mut file;
    let rows: Vec<&[Token]> = match line_breaks {
        LineBreaks::Every(numbers_per_line) => {
            file = TokenizedFile::new(&text, encoding, numbers_per_line);
            file.tokens.chunks(numbers_per_line).collect()
        }
        LineBreaks::Unchanged => {
            file = TokenizedFile::new(&text, encoding, 2);
            file.issues.remove(FormatIssue::NumbersPerLine);
            file.rows().collect()
        }
    };
    if !file.issues.is_fixable() {
        return None;
    }
    format_rows(&rows, &file.comments)
}

/// Writes one line for each row. A comment goes after the row that holds the number before it. It
/// stays at the end of that line if it shared a line with numbers, and otherwise goes below.
///
/// Returns `None` if a token is not a number.
fn format_rows(rows: &[&[Token]], comments: &[Comment]) -> Option<String> {
    let mut lines = Vec::new();
    let mut comments = comments.iter().peekable();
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
    Some(lines.join("\n") + "\n")
}
