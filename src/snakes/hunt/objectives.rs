//! The kinds of hard board. They describe boards, not mistakes, so they also catch mistakes that
//! nobody has listed.

use std::ops::RangeInclusive;

use snakejudge::Board;

use super::metrics::{self, rolls};

/// A point of score. Scores are whole numbers, so that a seed gives the same boards everywhere.
pub const POINT: i64 = 16;

pub struct Goal {
    pub name: &'static str,
    /// Higher is harder.
    pub score: fn(&Board) -> i64,
    /// The scores to aim for, in points. Each board draws its own.
    pub aim: RangeInclusive<i64>,
    /// How many changes a search may try: fewer where a score is slow to work out.
    pub effort: u32,
}

const fn goal(
    name: &'static str,
    aim: RangeInclusive<i64>,
    effort: u32,
    score: fn(&Board) -> i64,
) -> Goal {
    Goal { name, score, aim, effort }
}

fn points(count: usize) -> i64 {
    count as i64 * POINT
}

/// The logarithm to base 2, in points, drawn straight between powers of two.
pub fn doublings(count: u64) -> i64 {
    let whole = count.max(1).ilog2();
    i64::from(whole) * POINT + ((u128::from(count.max(1)) * POINT as u128) >> whole) as i64 - POINT
}

pub const GOALS: &[Goal] = &[
    goal("needs-a-snake", 1..=2, 900, |board| points(metrics::snakes_needed(board))),
    goal("needs-many-snakes", 3..=10, 900, |board| points(metrics::snakes_needed(board))),
    goal("needs-many-ladders", 4..=12, 900, |board| points(metrics::ladders_needed(board))),
    goal("ladders-that-lose", 1..=10, 400, |board| points(metrics::cost_of_ladders(board))),
    goal("snakes-in-the-way", 1..=10, 400, |board| points(metrics::cost_of_snakes(board))),
    goal("wall", 5..=12, 3000, |board| points(metrics::longest_wall(board))),
    goal("cut-off-squares", 1..=60, 1000, |board| points(metrics::cut_off_squares(board).count())),
    goal("every-face-needed", 6..=6, 200, |board| points(metrics::faces_needed(board))),
    goal("every-line-matters", 6..=30, 200, |board| points(metrics::lines_that_matter(board))),
    goal("short-steps", 3..=10, 700, |board| points(metrics::short_steps_needed(board))),
    goal("full-board", 34..=44, 3000, |board| points(board.jumps().len() + rolls(board).min(14))),
    goal("long-game", 12..=23, 3000, |board| points(rolls(board))),
    goal("short-game", -3..=-2, 1000, |board| -points(rolls(board))),
    goal("many-ties", 28..=35, 450, |board| doublings(metrics::entries_with_ties(board))),
    goal("many-plain-ties", 28..=29, 450, |board| {
        doublings(metrics::entries_with_plain_ties(board))
    }),
    goal("jump-loops", 30..=42, 400, |board| {
        doublings(metrics::entries_with_jumps_unchecked(board))
    }),
    goal("snake-loops", 30..=39, 400, |board| {
        doublings(metrics::entries_with_snakes_unchecked(board))
    }),
];
