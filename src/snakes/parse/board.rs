//! Parses a board in the standard layout: a line `N M`, then N ladders and M snakes.

use std::sync::Arc;

use snakejudge::Board;

use super::assemble::assemble_board;
use super::fast_path;
use super::formatting::{FileRole, FormatIssue};
use super::header::{Header, diagnose_count_mismatch};
use super::non_numbers::diagnose_non_numbers;
use super::tokenize::{Token, TokenizedFile};
use crate::text::{Code, Diagnostic, Parsed, Span, decode};

/// Parses a board and reports everything that is wrong with the file.
///
/// The value is `None` exactly when one of the diagnostics is in the `Unusable` category.
pub fn parse_board(bytes: &[u8]) -> Parsed<Option<Board>> {
    match fast_path::parse_clean_board(bytes) {
        Some(board) => Parsed::without_diagnostics(Some(board)),
        None => parse_board_slowly(bytes),
    }
}

/// Does the work of [`parse_board`] without trying the fast path first.
pub(super) fn parse_board_slowly(bytes: &[u8]) -> Parsed<Option<Board>> {
    let (text, encoding) = decode(bytes);
    let text = Arc::from(text);
    let mut file = TokenizedFile::new(&text, encoding, 2);
    if let Some(diagnostic) = diagnose_empty_or_binary(&file) {
        return Parsed::new(None, vec![diagnostic]);
    }

    // One mistake should give one error. A stray word also makes the counts wrong, and both also
    // put the wrong number of tokens on a line, so only the first of these three is reported.
    let header = Header::parse(&file.tokens);
    let mut diagnostics = diagnose_non_numbers(&file);
    if header.is_none() && diagnostics.is_empty() {
        diagnostics.push(diagnose_count_mismatch(&file));
    }
    if !diagnostics.is_empty() {
        file.issues.remove(FormatIssue::NumbersPerLine);
    }

    let pairs = match header {
        Some(_) => file.tokens[2..].chunks(2).collect(),
        None => guess_jump_lines(&file),
    };
    let board = assemble_board(&text, header, &pairs, &mut diagnostics);
    file.issues.report(FileRole::Input, &text, &mut diagnostics);
    Parsed::new(board, diagnostics)
}

/// Returns the lines that look like jumps, so that they can be checked even though the header is
/// unusable. The first line of two numbers is taken to be the header, whatever is above it.
fn guess_jump_lines<'a>(file: &'a TokenizedFile) -> Vec<&'a [Token<'a>]> {
    file.rows()
        .filter(|row| row.len() == 2 && row.iter().all(|token| token.value.is_some()))
        .skip(1)
        .collect()
}

/// Returns the only diagnostic worth giving for a file that is nothing like a board.
fn diagnose_empty_or_binary(file: &TokenizedFile) -> Option<Diagnostic> {
    if file.tokens.is_empty() {
        let help = "write a line `N M`, then one line `start end` for each of the N ladders \
                    and M snakes";
        let message = if file.comments.is_empty() {
            "the file contains no numbers"
        } else {
            "the file contains no board, only a title or comments"
        };
        let diagnostic = Diagnostic::new(Code::Empty, message, help);
        return Some(diagnostic.with_location(file.text, Span::START.label("")));
    }
    if let Some(token) = file.tokens.iter().find(|token| token.text.contains('\0')) {
        let help = "it may be binary, UTF-16 or UTF-32; save it as UTF-8 text";
        let diagnostic = Diagnostic::new(Code::NotANumber, "the file contains NUL bytes", help);
        return Some(diagnostic.with_location(file.text, token.span.label("")));
    }
    None
}
