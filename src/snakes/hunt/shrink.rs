//! Making a board smaller while it still shows something.

use snakejudge::Board;

use super::anneal::valid_board;
use super::builtin_boards::STRONG;
use crate::snakes::read::read_board;

/// Drops jumps for as long as `pick` finds a smaller board to keep, so that in the end no single
/// jump can go. `pick` is given valid candidates and answers with the index of one.
///
/// It tries long runs of jumps first, since each try may cost a whole time limit.
fn shrink<E>(
    mut board: Board,
    mut pick: impl FnMut(&[Board]) -> Result<Option<usize>, E>,
) -> Result<Board, E> {
    let mut run = board.jumps().len().div_ceil(2);
    let mut resume = 0;
    loop {
        let jumps = board.jumps();
        let without = |first: usize| {
            Some((
                first,
                valid_board(&[&jumps[..first], &jumps[jumps.len().min(first + run)..]].concat())?,
            ))
        };
        // What could not be dropped a moment ago is tried last.
        let mut firsts: Vec<usize> = (0..jumps.len()).step_by(run).collect();
        firsts.sort_by_key(|&first| first < resume);
        let (firsts, mut candidates): (Vec<usize>, Vec<Board>) =
            firsts.into_iter().filter_map(without).unzip();
        match pick(&candidates)? {
            Some(index) => (board, resume) = (candidates.swap_remove(index), firsts[index]),
            None if run == 1 => return Ok(board),
            None => (run, resume) = (run.div_ceil(2), 0),
        }
    }
}

/// [`shrink`] for an input as bytes. A small shipped board that will do is the better start.
pub fn shrink_input<E>(
    input: Vec<u8>,
    mut pick: impl FnMut(&[Vec<u8>]) -> Result<Option<usize>, E>,
) -> Result<Vec<u8>, E> {
    let Some(board) = read_board(&input).value else { return Ok(input) };
    let text = |board: &Board| board.to_string().into_bytes();
    let mut pick = |boards: &[Board]| pick(&boards.iter().map(text).collect::<Vec<_>>());
    let shipped = STRONG.iter().map(|(_, board)| board.clone());
    let mut small: Vec<_> =
        shipped.filter(|it| it.jumps().len() < board.jumps().len().min(6)).collect();
    small.sort_by_key(|board| board.jumps().len());
    let start = pick(&small)?.map_or(board, |index| small.swap_remove(index));
    Ok(text(&shrink(start, pick)?))
}

/// [`shrink`] for a test that is quick and cannot fail.
pub fn shrink_while(board: Board, holds: impl Fn(&Board) -> bool) -> Board {
    let Ok(board) = shrink::<std::convert::Infallible>(board, |candidates| {
        Ok(candidates.iter().position(&holds))
    });
    board
}
