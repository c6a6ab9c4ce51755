//! Parses HackerRank's layout. The first line is the number of boards. Each board is then a list
//! of ladders and a list of snakes, and each list starts with a line that holds its length.

use std::sync::Arc;

use snakejudge::Board;

use super::assemble::assemble_board;
use super::formatting::{FileRole, FormatIssue};
use super::header::{DeclaredCount, Header};
use super::non_numbers::diagnose_non_numbers;
use super::tokenize::{Token, TokenizedFile, span_of};
use crate::text::words::pluralize;
use crate::text::{Code, Diagnostic, Label, MAX_DIAGNOSTICS, Parsed, Span, decode};

/// The tokens of several lines, grouped by line.
type TokenRows<'a> = &'a [&'a [Token<'a>]];

/// The lines of one board.
struct BoardRows<'a> {
    ladders: JumpRows<'a>,
    snakes: JumpRows<'a>,
}

/// One list of ladders or snakes.
struct JumpRows<'a> {
    length: DeclaredCount,
    /// The jumps. Each row has two tokens.
    rows: TokenRows<'a>,
}

/// The reason why a file's lines cannot be divided into boards.
struct SplitError {
    message: String,
    label: Label,
}

impl SplitError {
    fn into_diagnostic(self, text: &Arc<str>) -> Diagnostic {
        let help = "HackerRank's layout starts with the number of boards; each board is then N, \
                    the N ladders, M and the M snakes, with each count on its own line";
        Diagnostic::new(Code::CountMismatch, self.message, help).with_location(text, self.label)
    }
}

/// Parses all the boards of a file and reports everything that is wrong with it.
///
/// Returns `None` if the file does not seem to be meant for this layout. Otherwise, the parsed
/// value is `None` exactly when one of the diagnostics is in the `Unusable` category.
pub fn parse_hackerrank_boards(bytes: &[u8]) -> Option<Parsed<Option<Vec<Board>>>> {
    let (text, encoding) = decode(bytes);
    let text = Arc::from(text);
    let mut file = TokenizedFile::new(&text, encoding, 2);
    file.issues.remove(FormatIssue::NumbersPerLine);

    // Every file in this layout starts with two lines of one token each. A file with errors could
    // also be a broken file in the standard layout, so it needs more evidence than that.
    let rows: Vec<&[Token]> = file.rows().collect();
    let [[board_count], [_], third_row, later_rows @ ..] = &rows[..] else { return None };
    let is_clearly_hackerrank = third_row.len() == 2 && later_rows.iter().any(|row| row.len() == 1);
    let fail = |diagnostics| is_clearly_hackerrank.then(|| Parsed::new(None, diagnostics));

    let non_numbers = diagnose_non_numbers(&file);
    if !non_numbers.is_empty() {
        return fail(non_numbers);
    }
    let board_rows = match split_boards(&rows) {
        Ok(board_rows) => board_rows,
        Err(error) => return fail(vec![error.into_diagnostic(&text)]),
    };

    let mut diagnostics = Vec::new();
    let boards = assemble_boards(&text, &board_rows, &mut diagnostics);
    file.issues.report(FileRole::Input, &text, &mut diagnostics);
    diagnostics.push(layout_notice(&text, board_count.span));
    Some(Parsed::new(boards, diagnostics))
}

/// Builds and checks every board. Returns `None` if any of them cannot be played.
fn assemble_boards(
    text: &Arc<str>,
    board_rows: &[BoardRows],
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Vec<Board>> {
    let mut boards = Vec::new();
    let mut all_playable = true;
    for BoardRows { ladders, snakes } in board_rows {
        let header = Header { ladders: ladders.length, snakes: snakes.length };
        let pairs = [ladders.rows, snakes.rows].concat();
        let mut board_diagnostics = Vec::new();
        match assemble_board(text, Some(header), &pairs, &mut board_diagnostics) {
            Some(board) => boards.push(board),
            None => all_playable = false,
        }

        // HackerRank's version of the problem allows boards that cannot be won.
        board_diagnostics.retain(|diagnostic| diagnostic.code != Code::Unreachable);
        // The reason why a board cannot be played must be kept, even beyond the limit.
        if diagnostics.len() <= MAX_DIAGNOSTICS || !all_playable {
            diagnostics.extend(board_diagnostics);
        }
    }
    all_playable.then_some(boards)
}

/// Divides the lines of a file into boards. `rows` must not be empty.
fn split_boards(rows: TokenRows<'_>) -> Result<Vec<BoardRows<'_>>, SplitError> {
    let board_count = parse_count(rows[0], "boards")?;
    let mut remaining = &rows[1..];

    let mut boards = Vec::new();
    for board_number in 1..=board_count.value {
        let ladders = take_jump_list(&mut remaining, "ladder", board_number, board_count)?;
        let snakes = take_jump_list(&mut remaining, "snake", board_number, board_count)?;
        boards.push(BoardRows { ladders, snakes });
    }

    if let Some(extra_row) = remaining.first() {
        return Err(SplitError {
            message: format!(
                "there are extra lines after the {}",
                pluralize(board_count.value, "board")
            ),
            label: span_of(extra_row).label(""),
        });
    }
    Ok(boards)
}

/// Removes one list from the front of `remaining`. The other arguments are for error messages, in
/// which `noun` is "ladder" or "snake".
fn take_jump_list<'a>(
    remaining: &mut TokenRows<'a>,
    noun: &str,
    board_number: usize,
    board_count: DeclaredCount,
) -> Result<JumpRows<'a>, SplitError> {
    let Some((length_row, following)) = remaining.split_first() else {
        let boards = pluralize(board_count.value, "board");
        return Err(SplitError {
            message: format!("the file ends before the {noun}s of board {board_number}"),
            label: board_count.span.label(format!("declares {boards}")),
        });
    };
    let length = parse_count(length_row, &format!("{noun}s of board {board_number}"))?;

    let found = following.iter().take(length.value).take_while(|row| row.len() == 2).count();
    if found < length.value {
        return Err(SplitError {
            message: format!("board {board_number} has too few {noun}s: found {found}"),
            label: length.span.label(format!("declares {}", length.value)),
        });
    }

    let (rows, rest) = following.split_at(found);
    *remaining = rest;
    Ok(JumpRows { length, rows })
}

/// Parses a line that should hold only a count. `subject` says what it counts.
fn parse_count(row: &[Token], subject: &str) -> Result<DeclaredCount, SplitError> {
    match *row {
        [Token { value: Some(value @ 0..), span, .. }] => {
            Ok(DeclaredCount { value: value as usize, span })
        }
        _ => Err(SplitError {
            message: format!("expected only the number of {subject} on this line"),
            label: span_of(row).label(""),
        }),
    }
}

/// Returns the diagnostic that every readable file in this layout gets.
fn layout_notice(text: &Arc<str>, board_count_span: Span) -> Diagnostic {
    let help = "a solution that expects the standard `N M` layout cannot read it\n\
                `snakejudge export` writes each board to its own file in that layout";
    Diagnostic::new(Code::HackerrankLayout, "the file is in HackerRank's layout", help)
        .with_location(text, board_count_span.label("the number of boards"))
}
