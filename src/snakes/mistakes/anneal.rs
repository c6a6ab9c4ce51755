//! Draws random valid boards, and searches for boards with a high score by simulated annealing.
//!
//! A seed must always give the same boards. That depends on the order, the type and the range of
//! every random value that is drawn here, including the values that end up unused.

use std::ops::Range;

use rand::RngExt;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;
use snakejudge::{Board, Jump, Square};

/// It gives the same sequence on every platform.
pub type BoardRng = Pcg64Mcg;

const JUMP_SQUARES: Range<u8> = 2..100;

/// Higher is better. It is a fixed-point number rather than a float, so that a seed gives the same
/// boards on every platform.
pub type Score = i64;

/// An objective gives one point for each unit of what it measures, such as a roll.
pub const POINT: Score = 16;

/// Scales down the loss of score that a step may cause. A higher value makes the search greedier.
const TOLERANCE_DIVISOR: Score = 7;

/// Tries `iterations` random changes, starting from `start`, and returns the best board seen.
///
/// The search also accepts some changes that lower the score, and fewer of them as it goes on,
/// because pure hill climbing gets stuck well below the hardest boards.
///
/// Of several equally good boards, the last one wins. If the score has an upper limit, the search
/// therefore wanders among the boards that reach it, which gives more varied results.
pub fn anneal(
    start: Board,
    iterations: u32,
    rng: &mut BoardRng,
    score: impl Fn(&Board) -> Score,
) -> Board {
    let (mut current_score, mut current) = (score(&start), start);
    let (mut best_score, mut best) = (current_score, current.clone());

    for iteration in 0..iterations {
        let Some(candidate) = mutate(&current, rng) else { continue };

        // The temperature falls steadily from one point to zero. The count of leading zeros is
        // geometrically distributed, which stands in for the usual exponential without floats.
        let temperature = POINT * Score::from(iterations - iteration) / Score::from(iterations);
        let random_factor = Score::from(rng.random::<u32>().leading_zeros());
        let tolerated_loss = temperature * random_factor / TOLERANCE_DIVISOR;

        let candidate_score = score(&candidate);
        if candidate_score < current_score - tolerated_loss {
            continue;
        }
        (current_score, current) = (candidate_score, candidate);
        if current_score >= best_score {
            (best_score, best) = (current_score, current.clone());
        }
    }
    best
}

/// The jumps may be in any order. Those that go down are the snakes.
pub fn valid_board(jumps: &[Jump]) -> Option<Board> {
    let is_snake = |jump: &Jump| jump.start() > jump.end();
    let mut jumps = jumps.to_vec();
    jumps.sort_by_key(is_snake);
    let (ladders, snakes) = jumps.split_at(jumps.partition_point(|jump| !is_snake(jump)));
    Board::new(ladders, snakes).ok().filter(|board| board.violations().is_empty())
}

pub fn uniform_board(rng: &mut BoardRng) -> Board {
    let mut squares: Vec<Square> = JUMP_SQUARES.filter_map(Square::new).collect();
    loop {
        let ladder_count = rng.random_range(1..=Board::MAX_PER_KIND);
        let snake_count = rng.random_range(1..=Board::MAX_PER_KIND);
        let (chosen, _) = squares.partial_shuffle(rng, 2 * (ladder_count + snake_count));

        let to_jump = |(index, pair): (usize, &[Square])| {
            let (low, high) = (pair[0].min(pair[1]), pair[0].max(pair[1]));
            if index < ladder_count { Jump::new(low, high) } else { Jump::new(high, low) }
        };
        let jumps: Vec<Jump> = chosen.chunks(2).enumerate().map(to_jump).collect();
        if let Some(board) = valid_board(&jumps) {
            return board;
        }
    }
}

/// Makes one small random change to a valid board. Returns `None` if the result is not valid.
fn mutate(board: &Board, rng: &mut BoardRng) -> Option<Board> {
    let mut jumps = board.jumps().to_vec();
    let index = rng.random_range(..jumps.len());
    let other_index = rng.random_range(..jumps.len());
    let (start, end) = (jumps[index].start(), jumps[index].end());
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

fn shift(square: Square, offset: i8) -> Option<Square> {
    Square::new(square.get().checked_add_signed(offset)?)
}

/// Shifting a whole region keeps its pattern.
fn shift_region(jumps: &mut [Jump], first: Square, last: Square, offset: i8) -> Option<()> {
    let shift_if_inside = |square: Square| {
        if (first..=last).contains(&square) { shift(square, offset) } else { Some(square) }
    };
    for jump in jumps {
        *jump = Jump::new(shift_if_inside(jump.start())?, shift_if_inside(jump.end())?);
    }
    Some(())
}
