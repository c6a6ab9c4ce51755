//! The kinds of hard board that the generator searches for.
//!
//! An objective describes a property of a board rather than a mistake, so its boards also catch
//! mistakes that are not in the table of known mistakes.

use std::ops::RangeInclusive;

use snakejudge::Board;

use super::score::{Score, log2_points, points};
use super::search::unreachable_squares;
use super::{metrics, queue_growth};

/// A property of a board, and how much of it a generated board should have.
pub struct Objective {
    /// The name that is given to the generated cases.
    pub name: &'static str,
    /// The scores to aim for, in whole points. Each board gets a random target from this range.
    pub target_points: RangeInclusive<i64>,
    /// The number of annealing steps. It is lower where the score is slow to compute.
    pub iterations: u32,
    /// Measures the property. A higher score means a harder board.
    pub score: fn(&Board) -> Score,
}

/// Every objective. Changing this table changes the boards for a given seed.
pub const OBJECTIVES: &[Objective] = &[
    Objective {
        name: "needs-a-snake",
        target_points: 1..=2,
        iterations: 900,
        score: |board| points(metrics::snakes_needed(board)),
    },
    Objective {
        name: "needs-many-snakes",
        target_points: 3..=10,
        iterations: 900,
        score: |board| points(metrics::snakes_needed(board)),
    },
    Objective {
        name: "needs-many-ladders",
        target_points: 4..=12,
        iterations: 900,
        score: |board| points(metrics::ladders_needed(board)),
    },
    Objective {
        name: "ladders-that-lose",
        target_points: 1..=10,
        iterations: 400,
        score: |board| points(metrics::rolls_lost_to_ladders(board)),
    },
    Objective {
        name: "snakes-in-the-way",
        target_points: 1..=10,
        iterations: 400,
        score: |board| points(metrics::rolls_lost_to_snakes(board)),
    },
    Objective {
        name: "wall",
        target_points: 5..=12,
        iterations: 3000,
        score: |board| points(metrics::longest_wall(board)),
    },
    Objective {
        name: "cut-off-squares",
        target_points: 1..=60,
        iterations: 1000,
        score: |board| points(unreachable_squares(board).count()),
    },
    Objective {
        name: "every-face-needed",
        target_points: 6..=6,
        iterations: 200,
        score: |board| points(metrics::faces_needed(board)),
    },
    Objective {
        name: "every-line-matters",
        target_points: 6..=30,
        iterations: 200,
        score: |board| points(metrics::jumps_affecting_answer(board)),
    },
    Objective {
        name: "short-steps",
        target_points: 3..=10,
        iterations: 700,
        score: |board| points(metrics::short_rolls_needed(board)),
    },
    // A board has at most 30 jumps, so these targets also ask for a game that is not trivial.
    Objective {
        name: "full-board",
        target_points: 34..=44,
        iterations: 3000,
        score: |board| points(board.jumps().len() + metrics::rolls_needed(board).min(14)),
    },
    Objective {
        name: "long-game",
        target_points: 12..=23,
        iterations: 3000,
        score: |board| points(metrics::rolls_needed(board)),
    },
    // The score is negated because a shorter game is better here.
    Objective {
        name: "short-game",
        target_points: -3..=-2,
        iterations: 1000,
        score: |board| -points(metrics::rolls_needed(board)),
    },
    // In the remaining objectives, a score of n points means about 2^n queue entries.
    Objective {
        name: "many-ties",
        target_points: 28..=35,
        iterations: 450,
        score: |board| log2_points(queue_growth::with_ties_requeued(board)),
    },
    Objective {
        name: "many-plain-ties",
        target_points: 28..=29,
        iterations: 450,
        score: |board| log2_points(queue_growth::with_plain_ties_requeued(board)),
    },
    Objective {
        name: "jump-loops",
        target_points: 30..=42,
        iterations: 400,
        score: |board| log2_points(queue_growth::with_jump_ends_unchecked(board)),
    },
    Objective {
        name: "snake-loops",
        target_points: 30..=39,
        iterations: 400,
        score: |board| log2_points(queue_growth::with_snake_ends_unchecked(board)),
    },
];
