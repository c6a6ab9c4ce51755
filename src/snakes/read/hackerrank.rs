//! HackerRank's layout: a count of boards, then for each its ladders and its snakes, each list
//! after a line with its length.

use std::sync::Arc;

use snakejudge::Board;

use super::board::{assemble, not_numbers};
use super::formatting::Form;
use super::tokenize::{Scan, Word};
use crate::text::words::count;
use crate::text::{Code, Diagnostic, Label, MAX_DIAGNOSTICS, Parsed, Span, decode};

/// `None` if the file is not an attempt at this layout.
pub fn read_boards(bytes: &[u8]) -> Option<Parsed<Option<Vec<Board>>>> {
    let (text, encoding) = decode(bytes);
    let text = Arc::from(text);
    let mut scan = Scan::new(&text, encoding, 2);
    scan.forms.forget(Form::Layout);
    let rows: Vec<&[Word]> = scan.rows().collect();
    let [[first], [_], third, rest @ ..] = &rows[..] else { return None };
    let is_surely_one = third.len() == 2 && rest.iter().any(|row| row.len() == 1);

    let mut diagnostics = not_numbers(&scan);
    let lists = match split(&rows) {
        Ok(lists) if diagnostics.is_empty() => lists,
        _ if !is_surely_one => return None,
        Err((message, mark)) if diagnostics.is_empty() => {
            let help = "in HackerRank's layout a count of boards comes first; each board is N, its \
                        ladders, M and its snakes, with each count on a line of its own";
            let diagnostic = Diagnostic::new(Code::CountMismatch, message, help).at(&text, mark);
            return Some(Parsed::new(None, vec![diagnostic]));
        }
        _ => return Some(Parsed::new(None, diagnostics)),
    };

    let mut boards = Some(Vec::new());
    for [(n, ladders), (m, snakes)] in lists.as_chunks().0 {
        let (counts, mut own) = ([(ladders.len(), *n), (snakes.len(), *m)], Vec::new());
        let board = assemble(&text, Some(counts), &[*ladders, *snakes].concat(), &mut own);
        boards = boards.zip(board).map(|(mut boards, board)| {
            boards.push(board);
            boards
        });
        // There, a board that cannot be won is part of the problem.
        own.retain(|diagnostic| diagnostic.code != Code::Unreachable);
        if diagnostics.len() <= MAX_DIAGNOSTICS || boards.is_none() {
            diagnostics.extend(own);
        }
    }
    diagnostics.extend(scan.forms.diagnostics(&text, diagnostics.is_empty()));
    let help = "a solution for this judge's usual layout cannot read it\n\
                `snakejudge export` gives each board a file in that layout";
    let layout =
        Diagnostic::new(Code::HackerrankLayout, "the file is in HackerRank's layout", help);
    diagnostics.push(layout.at(&text, first.span.label("the count of boards")));
    Some(Parsed::new(boards, diagnostics))
}

type Rows<'a> = &'a [&'a [Word<'a>]];

/// The lists of jumps, two for each board, each with the place of its length.
fn split<'a>(rows: Rows<'a>) -> Result<Vec<(Span, Rows<'a>)>, (String, Label)> {
    let whole = |row: &[Word]| row[0].span.through(row[row.len() - 1].span);
    let number = |row: &[Word], of: &str| match row {
        [Word { value: Some(number @ 0..), .. }] => Ok(*number as usize),
        _ => Err((format!("the count of {of} should stand here, alone"), whole(row).label(""))),
    };
    let (boards, mut rest) = (number(rows[0], "boards")?, &rows[1..]);
    let mut lists = Vec::new();
    for (board, noun) in (1..=boards).flat_map(|board| [(board, "ladder"), (board, "snake")]) {
        let Some((row, after)) = rest.split_first() else {
            let message = format!("the file ends before the {noun}s of board {board}");
            return Err((
                message,
                rows[0][0].span.label(format!("promises {}", count(boards, "board"))),
            ));
        };
        let promised = number(row, &format!("board {board}'s {noun}s"))?;
        let listed = after.iter().take(promised).take_while(|row| row.len() == 2).count();
        if listed < promised {
            let message = format!("board {board} lists {}", count(listed, noun));
            return Err((message, row[0].span.label(format!("promises {promised}"))));
        }
        lists.push((row[0].span, &after[..listed]));
        rest = &after[listed..];
    }
    match rest.first() {
        None => Ok(lists),
        Some(row) => {
            Err((format!("more follows the {}", count(boards, "board")), whole(row).label("")))
        }
    }
}
