//! Removes jumps from a board while it keeps some property, such as making a solution fail.

use std::convert::Infallible;

use snakejudge::Board;

use super::anneal::valid_board;
use super::builtin_boards::builtin_boards;
use crate::problem::FindFailingInput;
use crate::snakes::board_file::clean_text;
use crate::snakes::parse::parse_board;

/// A built-in board with at most this many jumps is tried as a replacement for a larger input.
const MAX_REPLACEMENT_JUMPS: usize = 5;

/// `pick` is called repeatedly with a list of smaller, valid inputs, and the last one that it picks
/// is the result. The first list holds small built-in boards, because one of those is a better
/// starting point than a large board.
pub fn shrink_input(input: &[u8], pick: &mut FindFailingInput) -> anyhow::Result<()> {
    let Some(board) = parse_board(input) else { return Ok(()) };
    let mut pick_board =
        |boards: &[Board]| pick(&boards.iter().map(clean_text).collect::<Vec<_>>());

    let mut replacements: Vec<Board> = builtin_boards()
        .filter(|builtin| builtin.jumps().len() <= MAX_REPLACEMENT_JUMPS)
        .filter(|builtin| builtin.jumps().len() < board.jumps().len())
        .cloned()
        .collect();
    replacements.sort_by_key(|replacement| replacement.jumps().len());
    let start = match pick_board(&replacements)? {
        Some(index) => replacements.swap_remove(index),
        None => board,
    };

    shrink(start, pick_board).map(drop)
}

pub fn shrink_while(board: Board, predicate: impl Fn(&Board) -> bool) -> Board {
    let pick = |candidates: &[Board]| Ok(candidates.iter().position(&predicate));
    let Ok(board) = shrink::<Infallible>(board, pick);
    board
}

/// Removes jumps until `pick` accepts no board that has one jump fewer. `pick` is given valid
/// candidates and returns the index of the one to continue with.
///
/// Testing a candidate can cost a whole time limit, so this first removes large chunks of
/// consecutive jumps, and halves the chunk size whenever no chunk can be removed.
fn shrink<E>(
    mut board: Board,
    mut pick: impl FnMut(&[Board]) -> Result<Option<usize>, E>,
) -> Result<Board, E> {
    let mut chunk_size = board.jumps().len().div_ceil(2);
    let mut resume_at = 0;
    loop {
        // The chunks before `resume_at` were rejected a moment ago, so they are tried last.
        let mut chunk_starts: Vec<usize> = (0..board.jumps().len()).step_by(chunk_size).collect();
        chunk_starts.sort_by_key(|&start| start < resume_at);
        let (chunk_starts, mut candidates): (Vec<usize>, Vec<Board>) = chunk_starts
            .into_iter()
            .filter_map(|start| Some((start, without_jumps(&board, start, chunk_size)?)))
            .unzip();

        match pick(&candidates)? {
            Some(index) => {
                board = candidates.swap_remove(index);
                resume_at = chunk_starts[index];
            }
            None if chunk_size == 1 => return Ok(board),
            None => {
                chunk_size = chunk_size.div_ceil(2);
                resume_at = 0;
            }
        }
    }
}

pub(super) fn without_jumps(board: &Board, start: usize, count: usize) -> Option<Board> {
    let jumps = board.jumps();
    let end = jumps.len().min(start + count);
    valid_board(&[&jumps[..start], &jumps[end..]].concat())
}
