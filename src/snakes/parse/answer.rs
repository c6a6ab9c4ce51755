//! Parses an expected output file, and explains how it differs from the correct answer.

use std::borrow::Cow;

use super::fast_path::is_clean_answer;
use super::formatting::FormatIssue;
use super::tokenize::{Token, TokenizedFile};
use crate::snakes::board_file::BoardFile;
use crate::snakes::route::{correct_answer, justify_answer};
use crate::text::{Code, Diagnostic, Parsed, Span, chars, decode, lines_with_endings};

/// A file of at most `board_count` numbers is returned in clean form, with a diagnostic for each
/// formatting issue. A blank file counts as missing. Any other file is only decoded. It cannot match
/// the answer, so the caller reports it as a whole with [`diagnose_wrong_output`].
pub fn parse_expected_output(bytes: Cow<[u8]>, board_count: usize) -> Parsed<Option<Cow<[u8]>>> {
    if is_clean_answer(&bytes) {
        return Parsed::without_diagnostics(Some(bytes));
    }

    let decoded = decode(&bytes);
    let file = TokenizedFile::new(&decoded);
    let to_line = |token: &Token| {
        let was_clamped = matches!(token.value, Some(i64::MIN | i64::MAX));
        token.value.filter(|_| !was_clamped).map(|value| format!("{value}\n"))
    };
    if (1..=board_count).contains(&file.tokens.len())
        && let Some(clean_output) = file.tokens.iter().map(to_line).collect::<Option<String>>()
    {
        let mut diagnostics = Vec::new();
        let harm = FormatIssue::harm_in_expected_output;
        file.issues(Some(1)).report(harm, &file.text, &mut diagnostics);
        return Parsed::new(Some(clean_output.into_bytes().into()), diagnostics);
    }
    Parsed::without_diagnostics(
        (!is_blank(&file.text)).then(|| file.text.as_bytes().to_vec().into()),
    )
}

/// The file must be neither blank nor the correct answer for `input`.
pub fn diagnose_wrong_output(bytes: &[u8], input: &BoardFile) -> Diagnostic {
    let decoded = decode(bytes);
    let file = TokenizedFile::new(&decoded);
    let (tokens, boards) = (&file.tokens, input.boards());

    // The diagnostic is about the first board whose answer is wrong or missing, or else the last.
    let answers = tokens.iter().zip(boards.iter().map(correct_answer));
    let correct_count = answers.take_while(|&(token, answer)| token.value == Some(answer)).count();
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
        None => first_non_blank_line(&file.text),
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
    let message = input.message_prefix(index) + &message;
    let mut error = file.error(Code::WrongOutput, &message, &help, span.label(label));
    file.mention_unknown_encoding(&mut error);
    error
}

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
