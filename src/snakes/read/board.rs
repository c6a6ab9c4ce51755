//! The one reader of boards.

use std::sync::Arc;

use snakejudge::{Board, Jump, Square};

use super::formatting::Form;
use super::tokenize::{Scan, Word};
use super::violations::{self, Listed};
use super::{fast_path, header};
use crate::text::{Code, Diagnostic, MAX_DIAGNOSTICS, Parsed, Span, chars, decode, escape};

/// The board in a file. It is `None` exactly when a finding is of the kind that gives no answer.
pub fn read_board(bytes: &[u8]) -> Parsed<Option<Board>> {
    match fast_path::board(bytes) {
        Some(board) => Parsed::clean(Some(board)),
        None => read_in_full(bytes),
    }
}

pub(super) fn read_in_full(bytes: &[u8]) -> Parsed<Option<Board>> {
    let (text, encoding) = decode(bytes);
    let text = Arc::from(text);
    let mut scan = Scan::new(&text, encoding, 2);
    let header = header::header(&scan.words);
    if let Some(diagnostic) = foreign(&scan) {
        return Parsed::new(None, vec![diagnostic]);
    }

    let mut diagnostics = not_numbers(&scan);
    // A stray word is the likely cause of a wrong count, and one slip should give one error.
    if header.is_none() && diagnostics.is_empty() {
        diagnostics.push(header::mismatch(&scan));
    }
    if !diagnostics.is_empty() {
        scan.forms.forget(Form::Layout);
    }

    let counts = header.map(|(n, m)| [(n, scan.words[0].span), (m, scan.words[1].span)]);
    let pairs: Vec<&[Word]> = match header {
        Some(_) => scan.words[2..].chunks(2).collect(),
        None => {
            let numbers = |row: &&[Word]| row.iter().all(|word| word.value.is_some());
            // The first such line is likely the header, whatever stands above it.
            scan.rows().filter(|row| row.len() == 2).filter(numbers).skip(1).collect()
        }
    };
    let board = assemble(&text, counts, &pairs, &mut diagnostics);
    diagnostics.extend(scan.forms.diagnostics(&text, diagnostics.is_empty()));
    Parsed::new(board, diagnostics)
}

/// The board of these `pairs`, unless there are `findings` already or it adds one of no answer.
pub(super) fn assemble(
    text: &Arc<str>,
    counts: Option<[(usize, Span); 2]>,
    pairs: &[&[Word]],
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Board> {
    let ladders = counts.map(|[(ladders, _), _]| ladders);
    let (mut ladders, mut snakes) = list_jumps(text, ladders, pairs, diagnostics);
    let board = without_conflicts(text, &mut ladders, &mut snakes, diagnostics);
    let whole = diagnostics.is_empty();
    diagnostics.extend(counts.into_iter().flat_map(|counts| violations::counts(text, counts)));
    if let Some(board) = &board {
        ladders.append(&mut snakes);
        let header = counts.and_then(|[(_, n), (_, m)]| (n.line == m.line).then(|| n.through(m)));
        diagnostics.extend(violations::broken(text, header, board, &ladders, whole));
    }
    board.filter(|_| whole)
}

/// The single finding for a file that is not an attempt at this format at all.
fn foreign(scan: &Scan) -> Option<Diagnostic> {
    if scan.words.is_empty() {
        let help = "a board is a line `N M`, then N ladders and M snakes, each a line `start end`";
        let diagnostic = Diagnostic::new(Code::Empty, "the file holds no numbers", help);
        return Some(diagnostic.at(scan.text, Span::START.label("")));
    }
    if let Some(word) = scan.words.iter().find(|word| word.text.contains('\0')) {
        let help =
            "it is binary, or UTF-16 or UTF-32 that cannot be told from it; save it as UTF-8";
        let diagnostic = Diagnostic::new(Code::NotANumber, "the file holds NUL bytes", help);
        return Some(diagnostic.at(scan.text, word.span.label("")));
    }
    None
}

/// A finding for each run of words that are not numbers.
pub(super) fn not_numbers(scan: &Scan) -> Vec<Diagnostic> {
    let runs = scan.rows().flat_map(|row| row.split(|word| word.value.is_some()));
    let diagnostic = |run: &[Word]| {
        let (first, last) = (run.first()?, run.last()?);
        let message = format!("`{}` is not a whole number", escape::truncate(first.text, 30));
        let span = first.span.through(last.span);
        Some(
            Diagnostic::new(Code::NotANumber, message, hint(first.text))
                .at(scan.text, span.label("")),
        )
    };
    runs.filter_map(diagnostic).take(MAX_DIAGNOSTICS + 1).collect()
}

fn hint(word: &str) -> String {
    let digits = word.replace(['O', 'o'], "0").replace(['l', 'I'], "1");
    if let Some(hidden) = word.chars().find(|&c| chars::is_invisible(c)) {
        format!(
            "it holds an invisible {}, which stops a solution's reading; type it again",
            chars::name(hidden)
        )
    } else if word.contains(char::REPLACEMENT_CHARACTER) {
        "some of its bytes are not text; type it again and save the file as UTF-8".to_owned()
    } else if digits.len() <= 3 && digits.bytes().all(|b| b.is_ascii_digit()) {
        format!("a letter stands for a digit; did you mean `{digits}`?")
    } else {
        "write only whole numbers with spaces between them, and start a comment with `#`".to_owned()
    }
}

/// The ladders and the snakes that can be made out. With no count of ladders to go by, they are
/// sorted by their direction.
fn list_jumps(
    text: &Arc<str>,
    count: Option<usize>,
    pairs: &[&[Word]],
    diagnostics: &mut Vec<Diagnostic>,
) -> (Vec<Listed>, Vec<Listed>) {
    let (mut ladders, mut snakes) = (Vec::new(), Vec::new());
    for (index, pair) in pairs.iter().enumerate() {
        let squares = [pair[0], pair[1]].map(|word| {
            let square = u8::try_from(word.value?).ok().and_then(Square::new);
            if square.is_none() && diagnostics.len() <= 2 * MAX_DIAGNOSTICS {
                let message =
                    format!("the board has no square {}", escape::truncate(word.text, 30));
                let help = "squares run from 1 to 100, and jumps use 2 to 99";
                diagnostics.push(
                    Diagnostic::new(Code::OffBoard, message, help).at(text, word.span.label("")),
                );
            }
            square
        });
        if let [Some(start), Some(end)] = squares {
            let is_ladder = count.map_or(start < end, |ladders| index < ladders);
            let listed =
                Listed { jump: Jump::new(start, end), start: pair[0].span, end: pair[1].span };
            if is_ladder { &mut ladders } else { &mut snakes }.push(listed);
        }
    }
    (ladders, snakes)
}

/// The board that is left after reporting and dropping each jump that contradicts an earlier one.
fn without_conflicts(
    text: &Arc<str>,
    ladders: &mut Vec<Listed>,
    snakes: &mut Vec<Listed>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Board> {
    let jumps = |listed: &[Listed]| listed.iter().map(|listed| listed.jump).collect::<Vec<_>>();
    for _ in 0..=MAX_DIAGNOSTICS {
        let conflict = match Board::new(&jumps(ladders), &jumps(snakes)) {
            Ok(board) => return Some(board),
            Err(conflict) => conflict,
        };
        let earlier = *ladders.iter().chain(&*snakes).nth(conflict.earlier())?;
        let later = match conflict.jump().checked_sub(ladders.len()) {
            Some(index) => snakes.remove(index),
            None => ladders.remove(conflict.jump()),
        };
        let goes = |listed: Listed| listed.start.label(format!("goes to {}", listed.jump.end()));
        let message = format!("two different jumps start on square {}", later.jump.start());
        let help = "a roll that lands there can follow only one; move or delete the other";
        diagnostics.push(
            Diagnostic::new(Code::ConflictingJumps, message, help)
                .at(text, goes(later))
                .also([goes(earlier)]),
        );
    }
    None
}
