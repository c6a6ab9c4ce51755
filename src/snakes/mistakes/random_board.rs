//! Creates random valid boards, and makes small random changes to them.
//!
//! A seed must always give the same boards. That depends on the order, the type and the range of
//! every random value that is drawn here, including the values that end up unused.

use std::ops::Range;

use rand::RngExt;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;
use snakejudge::{Board, Jump, Square};

/// The random number generator for boards. It gives the same sequence on every platform.
pub type BoardRng = Pcg64Mcg;

/// The squares on which a jump may start or end.
const JUMP_SQUARES: Range<u8> = 2..100;

/// Builds a board from jumps in any order, treating those that go down as snakes. Returns `None`
/// if the board would break a rule.
pub fn valid_board(jumps: &[Jump]) -> Option<Board> {
    let is_snake = |jump: &Jump| jump.start() > jump.end();
    let mut jumps = jumps.to_vec();
    jumps.sort_by_key(is_snake);
    let (ladders, snakes) = jumps.split_at(jumps.partition_point(|jump| !is_snake(jump)));
    Board::new(ladders, snakes).ok().filter(|board| board.violations().is_empty())
}

/// Draws the numbers of ladders and snakes, and then their squares, uniformly at random. It starts
/// again whenever square 100 cannot be reached.
pub fn uniform_board(rng: &mut BoardRng) -> Board {
    let mut squares: Vec<Square> = JUMP_SQUARES.filter_map(Square::new).collect();
    loop {
        let ladder_count = rng.random_range(1..=Board::MAX_PER_KIND);
        let snake_count = rng.random_range(1..=Board::MAX_PER_KIND);
        let (chosen, _) = squares.partial_shuffle(rng, 2 * (ladder_count + snake_count));

        let to_jump = |(index, pair): (usize, &[Square])| {
            let low = pair[0].min(pair[1]);
            let high = pair[0].max(pair[1]);
            if index < ladder_count { Jump::new(low, high) } else { Jump::new(high, low) }
        };
        let jumps: Vec<Jump> = chosen.chunks(2).enumerate().map(to_jump).collect();
        if let Some(board) = valid_board(&jumps) {
            return board;
        }
    }
}

/// Makes one small random change to a valid board. Returns `None` if the result is not valid.
pub fn mutate(board: &Board, rng: &mut BoardRng) -> Option<Board> {
    let mut jumps = board.jumps().to_vec();
    let index = rng.random_range(..jumps.len());
    let other_index = rng.random_range(..jumps.len());
    let start = jumps[index].start();
    let end = jumps[index].end();
    let other = jumps[other_index];

    let anywhere = Square::new(rng.random_range(JUMP_SQUARES))?;
    let offset: i8 = rng.random_range(-6..=6);
    // A start near another jump's start builds a wall, and a start just after its end a chain.
    let near_other = shift(if rng.random() { other.start() } else { other.end() }, offset)?;

    match rng.random_range(0..11) {
        // Move one end of the jump, or both.
        0 => jumps[index] = Jump::new(anywhere, end),
        1 => jumps[index] = Jump::new(start, anywhere),
        2 => jumps[index] = Jump::new(shift(start, offset)?, end),
        3 => jumps[index] = Jump::new(start, shift(end, offset)?),
        4 => jumps[index] = Jump::new(shift(start, offset)?, shift(end, offset)?),
        5 => jumps[index] = Jump::new(near_other, end),
        // Exchange the ends of two jumps.
        6 => {
            jumps[index] = Jump::new(start, other.end());
            jumps[other_index] = Jump::new(other.start(), end);
        }
        7 => jumps.insert(index, Jump::new(near_other, anywhere)),
        8 => shift_region(&mut jumps, start.min(anywhere), start.max(anywhere), offset.signum())?,
        // Change the order of the lines, which matters to mistakes in reading the input.
        9 => jumps.swap(index, other_index),
        _ => {
            jumps.remove(index);
        }
    }
    valid_board(&jumps)
}

/// Returns the square that is `offset` away from `square`, or `None` if that is off the board.
fn shift(square: Square, offset: i8) -> Option<Square> {
    Square::new(square.get().checked_add_signed(offset)?)
}

/// Shifts every start and end from `first` to `last`, so that the pattern of that region is kept.
/// Returns `None` if one of them would leave the board.
fn shift_region(jumps: &mut [Jump], first: Square, last: Square, offset: i8) -> Option<()> {
    let shift_if_inside = |square: Square| {
        if (first..=last).contains(&square) { shift(square, offset) } else { Some(square) }
    };
    for jump in jumps {
        *jump = Jump::new(shift_if_inside(jump.start())?, shift_if_inside(jump.end())?);
    }
    Some(())
}
