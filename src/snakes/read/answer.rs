//! The reader of a board's expected output.

use std::borrow::Cow;
use std::sync::Arc;

use snakejudge::Board;

use super::fast_path;
use super::tokenize::{Scan, Word};
use crate::snakes::board_file::BoardFile;
use crate::snakes::route::{correct_answer, justify_answer};
use crate::text::{Code, Diagnostic, Parsed, Span, chars, decode, escape, lines};

/// The output that a file stands for, or `None` for a blank one, which counts as missing.
///
/// The findings are of form only, and only for a number to each board: all else is a wrong output as a whole.
pub fn read_answer(bytes: &[u8], boards: usize) -> Parsed<Option<Cow<'_, [u8]>>> {
    if fast_path::answer(bytes).is_some() {
        return Parsed::clean(Some(bytes.into()));
    }
    let (text, encoding) = decode(bytes);
    let text = Arc::from(text);
    let scan = Scan::new(&text, encoding, 1);
    let line = |word: &Word| {
        word.value
            .filter(|number| ![i64::MIN, i64::MAX].contains(number))
            .map(|it| format!("{it}\n"))
    };
    match scan.words.iter().map(line).collect::<Option<String>>() {
        Some(clean) if (1..=boards).contains(&scan.words.len()) => {
            Parsed::new(Some(clean.into_bytes().into()), scan.forms.diagnostics(&text, true))
        }
        _ if text.chars().all(chars::is_blank) => Parsed::clean(None),
        _ => Parsed::clean(Some(text.as_bytes().to_vec().into())),
    }
}

/// The finding for an output that is neither blank nor the answer of `input`.
pub fn wrong_output(bytes: &[u8], input: &BoardFile) -> Diagnostic {
    let (text, encoding) = decode(bytes);
    let text = Arc::from(text);
    let (words, boards) = (Scan::new(&text, encoding, 1).words, input.boards());
    let is_right = |(word, board): &(&Word, &Board)| word.value == Some(correct_answer(board));
    let index = words.iter().zip(boards).take_while(is_right).count().min(boards.len() - 1);
    let answer = correct_answer(&boards[index]);
    let stray = words.iter().find(|word| word.value.is_none()).or(words.get(boards.len()));
    let (span, message) = match (stray, words.get(index)) {
        (None, Some(word)) if word.value != Some(answer) => {
            let written = escape::truncate(word.text, 30);
            (word.span, format!("the expected output is {written}, but the answer is {answer}"))
        }
        (_, word) => {
            let span =
                stray.or(word).or(words.last()).map_or_else(|| first_line(&text), |it| it.span);
            let wanted =
                if boards.len() == 1 { "a single number" } else { "one number to a board" };
            (span, format!("the expected output is not {wanted}; the answer is {answer}"))
        }
    };
    let help = format!(
        "{}\nif the board is as you meant it, `snakejudge bless --force` writes the answer",
        justify_answer(&boards[index])
    );
    let label =
        if words.len() > index || words.is_empty() { "should be" } else { "the next should be" };
    Diagnostic::new(Code::WrongOutput, input.place(index) + &message, help)
        .at(&text, span.label(format!("{label} {answer}")))
}

fn first_line(text: &str) -> Span {
    let mut filled =
        (1..).zip(lines(text)).filter(|(_, (content, _))| !content.chars().all(chars::is_blank));
    filled.next().map_or(Span::START, |(line, (content, _))| Span {
        line,
        column: 1,
        width: content.chars().count(),
    })
}
