//! The reader of a board's expected output.

use std::borrow::Cow;
use std::sync::Arc;

use snakejudge::Board;

use super::clean;
use super::scan::{Scan, Word};
use crate::snakes::Input;
use crate::snakes::proof::proof;
use crate::text::{Code, Finding, Reading, Span, chars, decode, escape, lines};

/// The number that a right solution prints: the fewest rolls, or -1 if the game cannot be won.
pub fn answer_of(board: &Board) -> i64 {
    board.fewest_rolls().map_or(-1, |rolls| rolls as i64)
}

/// The output that a file stands for, or `None` for a blank one, which counts as missing.
///
/// The findings are of form only, and only for a number: all else is a wrong output as a whole.
pub fn read_answer(bytes: &[u8]) -> Reading<Option<Cow<'_, [u8]>>> {
    if clean::answer(bytes).is_some() {
        return Reading::clean(Some(bytes.into()));
    }
    let (text, encoding) = decode(bytes);
    let text = Arc::from(text);
    let scan = Scan::new(&text, encoding, 1);
    match scan.words[..] {
        [Word { value: Some(number), .. }] if number != i64::MIN && number != i64::MAX => {
            let clean = format!("{number}\n").into_bytes();
            Reading::new(Some(clean.into()), scan.forms.findings(&text, true))
        }
        _ if text.chars().all(chars::is_blank) => Reading::clean(None),
        _ => Reading::clean(Some(text.as_bytes().to_vec().into())),
    }
}

/// The finding for an output that is neither blank nor the answer of `board`.
pub fn wrong_output(bytes: &[u8], Input(board): &Input) -> Finding {
    let (text, encoding) = decode(bytes);
    let text = Arc::from(text);
    let answer = answer_of(board);
    let (span, message) = match Scan::new(&text, encoding, 1).words[..] {
        [word @ Word { value: Some(_), .. }] => (
            word.span,
            format!(
                "the expected output is {}, but the answer is {answer}",
                escape::cut(word.text, 30)
            ),
        ),
        ref words => {
            let stray = words.iter().find(|word| word.value.is_none()).or(words.get(1));
            let span = stray.map_or_else(|| first_line(&text), |word| word.span);
            (span, format!("the expected output is not a single number; the answer is {answer}"))
        }
    };
    let help = format!(
        "{}\nif the board is as you meant it, `snakejudge bless --force` writes the answer",
        proof(board)
    );
    Finding::new(Code::WrongOutput, message, help)
        .at(&text, span.label(format!("should be {answer}")))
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
