//! The kinds of hard board that the generator searches for.
//!
//! An objective describes a property of a board rather than a mistake, so its boards also catch
//! mistakes that are not in the table of known mistakes.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use snakejudge::Board;

use super::anneal::{POINT, Score};
use super::queue_growth::{
    with_jump_ends_unchecked, with_plain_ties_requeued, with_snake_ends_unchecked,
    with_ties_requeued,
};
use super::search::{
    GOAL, HIGHEST_FACE, PerSquare, Roll, START, destination, rolls_from, solve_with_faces,
    solve_with_jumps, solve_with_optional_jumps, unreachable_squares,
};

pub struct Objective {
    /// The name that is given to the generated cases.
    pub name: &'static str,
    /// Each board gets a random target from this range.
    pub target_points: RangeInclusive<i64>,
    /// The number of annealing steps. It is lower where the score is slow to compute.
    pub iterations: u32,
    pub score: fn(&Board) -> Score,
}

const fn objective(
    name: &'static str,
    target_points: RangeInclusive<i64>,
    iterations: u32,
    score: fn(&Board) -> Score,
) -> Objective {
    Objective { name, target_points, iterations, score }
}

/// Changing this table changes the boards for a given seed.
pub const OBJECTIVES: &[Objective] = &[
    objective("needs-a-snake", 1..=2, 900, |board| rolls_matching(board, Roll::takes_snake)),
    objective("needs-many-snakes", 3..=10, 900, |board| rolls_matching(board, Roll::takes_snake)),
    objective("needs-many-ladders", 4..=12, 900, |board| rolls_matching(board, Roll::takes_ladder)),
    objective("ladders-that-lose", 1..=10, 400, |board| rolls_lost_to(board, Roll::takes_ladder)),
    objective("snakes-in-the-way", 1..=10, 400, |board| rolls_lost_to(board, Roll::takes_snake)),
    objective("wall", 5..=12, 3000, |board| points(longest_wall(board))),
    objective("cut-off-squares", 1..=60, 1000, |board| points(unreachable_squares(board).count())),
    objective("every-face-needed", 6..=6, 200, faces_needed),
    objective("every-line-matters", 6..=30, 200, jumps_affecting_answer),
    objective("short-steps", 3..=10, 700, |board| rolls_matching(board, is_short_step)),
    // A board has at most 30 jumps, so these targets also ask for a game that is not trivial.
    objective("full-board", 34..=44, 3000, |board| {
        points(board.jumps().len() + rolls_needed(board).min(14))
    }),
    objective("long-game", 12..=23, 3000, |board| points(rolls_needed(board))),
    objective("short-game", -3..=-2, 1000, |board| -points(rolls_needed(board))),
    // In the remaining objectives, a score of n points means about 2^n queue entries.
    objective("many-ties", 28..=35, 450, |board| log2_points(with_ties_requeued(board))),
    objective("many-plain-ties", 28..=29, 450, |board| {
        log2_points(with_plain_ties_requeued(board))
    }),
    objective("jump-loops", 30..=42, 400, |board| log2_points(with_jump_ends_unchecked(board))),
    objective("snake-loops", 30..=39, 400, |board| log2_points(with_snake_ends_unchecked(board))),
];

fn points(count: usize) -> Score {
    count as Score * POINT
}

/// The logarithm is interpolated linearly between powers of two.
pub fn log2_points(count: u64) -> Score {
    let count = count.max(1);
    let exponent = count.ilog2();
    // This is `count / 2^exponent`, which is at least one point and less than two.
    let mantissa = ((u128::from(count) * POINT as u128) >> exponent) as Score;
    Score::from(exponent) * POINT + mantissa - POINT
}

pub fn rolls_needed(board: &Board) -> usize {
    board.fewest_rolls().unwrap_or(0)
}

fn is_short_step(roll: Roll) -> bool {
    roll.face < HIGHEST_FACE && !roll.takes_jump()
}

/// Counts the rolls that `matches` accepts on each shortest route, and scores the lowest count.
fn rolls_matching(board: &Board, matches: fn(Roll) -> bool) -> Score {
    // The cost of a route is its length, and then the number of its rolls that match.
    const UNREACHED: (usize, usize) = (usize::MAX, 0);

    let mut best: PerSquare<(usize, usize)> = [UNREACHED; GOAL + 1];
    best[START] = (0, 0);
    let mut queue = VecDeque::with_capacity(GOAL);
    queue.push_back(START);
    while let Some(from) = queue.pop_front() {
        let (rolls, matching) = best[from];
        for roll in rolls_from(board, from) {
            if best[roll.end] == UNREACHED {
                queue.push_back(roll.end);
            }
            best[roll.end] = best[roll.end].min((rolls + 1, matching + usize::from(matches(roll))));
        }
    }
    points(best[GOAL].1)
}

fn faces_needed(board: &Board) -> Score {
    let is_needed = |&missing_face: &usize| {
        let other_faces = (1..=HIGHEST_FACE).filter(|&face| face != missing_face);
        solve_with_faces(board, other_faces) != board.fewest_rolls()
    };
    points((1..=HIGHEST_FACE).filter(is_needed).count())
}

fn jumps_affecting_answer(board: &Board) -> Score {
    let affects_answer = |&missing_index: &usize| {
        solve_with_jumps(board, |index, _| index != missing_index) != board.fewest_rolls()
    };
    points((0..board.jumps().len()).filter(affects_answer).count())
}

/// Scores the rolls that the player would save if some jumps were optional.
fn rolls_lost_to(board: &Board, is_optional: fn(Roll) -> bool) -> Score {
    let with_choice = solve_with_optional_jumps(board, is_optional);
    points(with_choice.map_or(0, |rolls| rolls_needed(board).saturating_sub(rolls)))
}

/// A wall is a run of consecutive squares that all start a jump. No roll passes a wall of six.
pub fn longest_wall(board: &Board) -> usize {
    let starts_jump: PerSquare<bool> =
        std::array::from_fn(|square| destination(board, square) != square);
    starts_jump.split(|starts| !starts).map(<[bool]>::len).max().unwrap_or(0)
}
