//! Generates boards for `gen` and `stress`, and lists the kinds of hard board that it searches for.
//!
//! Each board depends only on the seed and on its own index, so the number of threads does not
//! affect the result.
//!
//! An objective describes a property of a board rather than a mistake, so its boards also catch
//! mistakes that are not in the table of known mistakes.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use snakejudge::Board;

use super::anneal::{BoardRng, POINT, Score, anneal, uniform_board};
use super::builtin_boards::{NamedBoard, STRESS_BOARDS, builtin_boards};
use super::known_mistakes::{MISTAKES, Mistake};
use super::queue_growth::{
    with_jump_ends_unchecked, with_plain_ties_requeued, with_snake_ends_unchecked,
    with_ties_requeued,
};
use super::search::{
    GOAL, HIGHEST_FACE, PerSquare, Roll, START, destination, rolls_from, solve_with_faces,
    solve_with_jumps, solve_with_optional_jumps, unreachable_squares,
};
use crate::spec::InputStyle;

/// Hard boards come in rounds. A round has one board for each objective, followed by this many
/// boards for known mistakes. Each round continues with the next mistakes in the table.
const MISTAKES_PER_ROUND: usize = 8;

/// The number of annealing steps in the search for a board that catches one mistake.
const MISTAKE_ITERATIONS: u32 = 300;

/// The score of a board that catches the mistake. It is so far above zero that annealing practically
/// never steps back to a board that does not.
const CAUGHT: Score = 8 * POINT;

/// In a mixed sequence, one board in this many is uniform, in case the hard boards all miss the
/// same mistake.
const UNIFORM_INTERVAL: usize = 7;

pub fn generate_board(style: InputStyle, seed: u64, index: usize) -> NamedBoard {
    // The seed is scrambled first, or else consecutive seeds would share most of their boards.
    let scrambled_seed = BoardRng::seed_from_u64(seed).random::<u64>();
    let rng = &mut BoardRng::seed_from_u64(scrambled_seed.wrapping_add(index as u64));

    match style {
        InputStyle::Mixed if index < STRESS_BOARDS.len() => STRESS_BOARDS[index].clone(),
        InputStyle::Mixed if !index.is_multiple_of(UNIFORM_INTERVAL) => hard_board(index, rng),
        InputStyle::Hard => hard_board(index, rng),
        _ => NamedBoard { name: "uniform", board: uniform_board(rng) },
    }
}

fn hard_board(index: usize, rng: &mut BoardRng) -> NamedBoard {
    let round_length = OBJECTIVES.len() + MISTAKES_PER_ROUND;
    let round = index / round_length;
    let position = index % round_length;

    if let Some(objective) = OBJECTIVES.get(position) {
        let target = rng.random_range(objective.target_points.clone()) * POINT;
        let board = find_board_with_score(target, objective.iterations, rng, objective.score);
        return NamedBoard { name: objective.name, board };
    }

    let mistake_number = round * MISTAKES_PER_ROUND + position - OBJECTIVES.len();
    let mistake = &MISTAKES[mistake_number % MISTAKES.len()];
    NamedBoard { name: mistake.id, board: find_board_catching(mistake, rng) }
}

pub fn find_board_catching(mistake: &Mistake, rng: &mut BoardRng) -> Board {
    let score = |board: &Board| if mistake.is_caught_by(board) { CAUGHT } else { 0 };
    find_board_with_score(CAUGHT, MISTAKE_ITERATIONS, rng, score)
}

/// Searches for a board that scores at least `target`, and otherwise returns the closest found.
///
/// It first starts from a random board, which gives the most variety. If that falls short, it
/// starts again from one of the best boards known, and changes it as far as the score allows.
fn find_board_with_score(
    target: Score,
    iterations: u32,
    rng: &mut BoardRng,
    score: impl Fn(&Board) -> Score,
) -> Board {
    let capped_score = |board: &Board| score(board).min(target);
    let fresh = anneal(uniform_board(rng), iterations, rng, capped_score);
    let fresh_score = capped_score(&fresh);
    if fresh_score == target {
        return fresh;
    }

    let mut candidates: Vec<(&Board, Score)> =
        builtin_boards().map(|board| (board, capped_score(board))).collect();
    candidates.push((&fresh, fresh_score));
    let best_score = candidates.iter().map(|&(_, score)| score).max();
    candidates.retain(|&(_, score)| Some(score) == best_score);

    let start = candidates.choose(rng).map_or(&fresh, |&(board, _)| board);
    anneal(start.clone(), iterations, rng, capped_score)
}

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
