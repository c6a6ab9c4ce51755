//! Parses an expected output file, and explains how it differs from the correct answer.

use std::borrow::Cow;
use std::sync::Arc;

use super::fast_path;
use super::formatting::{FileRole, mention_unknown_encoding};
use super::tokenize::{Token, TokenizedFile};
use crate::snakes::board_file::BoardFile;
use crate::snakes::route::{correct_answer, justify_answer};
use crate::text::{Code, Diagnostic, Parsed, Span, chars, decode, lines_with_endings};

/// Returns the expected output that a file holds, or `None` for a blank file, which counts as
/// missing.
///
/// A file of at most `board_count` numbers is returned in clean form, with a diagnostic for each
/// formatting issue. Any other file is only decoded. It cannot match the answer, so the caller
/// reports it as a whole with [`diagnose_wrong_output`].
pub fn parse_expected_output(bytes: &[u8], board_count: usize) -> Parsed<Option<Cow<'_, [u8]>>> {
    if fast_path::is_clean_answer(bytes) {
        return Parsed::without_diagnostics(Some(bytes.into()));
    }

    let (text, encoding) = decode(bytes);
    let text = Arc::from(text);
    let file = TokenizedFile::new(&text, encoding, 1);
    if (1..=board_count).contains(&file.tokens.len())
        && let Some(clean_output) = one_number_per_line(&file.tokens)
    {
        let mut diagnostics = Vec::new();
        file.issues.report(FileRole::ExpectedOutput, &text, &mut diagnostics);
        return Parsed::new(Some(clean_output.into_bytes().into()), diagnostics);
    }

    if is_blank(&text) {
        return Parsed::without_diagnostics(None);
    }
    Parsed::without_diagnostics(Some(text.as_bytes().to_vec().into()))
}

/// Formats the tokens as a clean output. Returns `None` if one of them is not a number, or is so
/// large that its value was clamped.
fn one_number_per_line(tokens: &[Token]) -> Option<String> {
    let mut output = String::new();
    for token in tokens {
        let value = token.value.filter(|&value| value != i64::MIN && value != i64::MAX)?;
        output += &format!("{value}\n");
    }
    Some(output)
}

/// Returns the diagnostic for an expected output file that is neither blank nor the correct
/// answer for `input`.
pub fn diagnose_wrong_output(bytes: &[u8], input: &BoardFile) -> Diagnostic {
    let (text, encoding) = decode(bytes);
    let text = Arc::from(text);
    let tokens = TokenizedFile::new(&text, encoding, 1).tokens;
    let boards = input.boards();

    // The diagnostic is about the first board whose answer is wrong or missing, or else the last.
    let correct_count = tokens
        .iter()
        .zip(boards)
        .take_while(|(token, board)| token.value == Some(correct_answer(board)))
        .count();
    let index = correct_count.min(boards.len() - 1);
    let board = &boards[index];
    let answer = correct_answer(board);
    let answer_token = tokens.get(index);

    // A stray token is one that is not a number, or one more than there are boards.
    let stray_token =
        tokens.iter().find(|token| token.value.is_none()).or(tokens.get(boards.len()));
    let message = if stray_token.is_none()
        && let Some(token) = answer_token
        && token.value != Some(answer)
    {
        format!("the expected output is {}, but the answer is {answer}", token.excerpt())
    } else {
        let shape = if boards.len() == 1 { "a single number" } else { "one number per board" };
        format!("the expected output is not {shape}; the answer is {answer}")
    };

    let span = match stray_token.or(answer_token).or(tokens.last()) {
        Some(token) => token.span,
        None => first_non_blank_line(&text),
    };
    let label = if answer_token.is_some() || tokens.is_empty() {
        format!("should be {answer}")
    } else {
        format!("the next number should be {answer}")
    };
    let help = format!(
        "{}\nif the board is correct, run `snakejudge bless --force` to write its answer",
        justify_answer(board)
    );
    let mut error =
        Diagnostic::new(Code::WrongOutput, input.message_prefix(index) + &message, help);
    mention_unknown_encoding(&mut error, bytes);
    error.with_location(&text, span.label(label))
}

/// Returns the span of the first line that is not blank, or else the start of the file.
fn first_non_blank_line(text: &str) -> Span {
    for (line, (content, _)) in (1..).zip(lines_with_endings(text)) {
        if !is_blank(content) {
            return Span { line, column: 1, width: content.chars().count() };
        }
    }
    Span::START
}

fn is_blank(text: &str) -> bool {
    text.chars().all(chars::is_blank)
}
