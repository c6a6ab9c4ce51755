//! From cases to outcomes: one pipeline, and the commands on top of it. Nothing here prints.

pub mod baseline;
pub mod bless;
mod board_counts;
pub mod check;
mod diagnose;
pub mod export;
pub mod generate;
mod load;
mod outcome;
mod run;
#[cfg(test)]
mod schedule;
mod solution;
pub mod stress;
mod summary;
mod timing;

pub use board_counts::BoardCounts;
pub use load::Policy;
pub use outcome::{Outcome, TextPrefix, Verdict};
pub use run::{Event, Judge};
pub use solution::Solution;
pub use summary::{Results, Summary};
pub use timing::TRIAL_LIMIT;

use anyhow::Result;

use crate::problem::{Input, Problem};
use crate::snakes::hunt::grade::Grade;
use crate::suite::Suite;
use crate::workers::Workers;

/// Which of the game's known mistakes and bounds a suite's sound cases cover.
pub fn grade(problem: &Problem, suite: &Suite, workers: &Workers) -> Result<Grade> {
    Grade::of(suite, workers, |readers, case| {
        let loaded = load::load(problem, case, readers, Policy::Lenient)?;
        let is_sound = loaded.agrees() && !loaded.breaks_a_rule();
        let Some(Input::Snakes(input)) = loaded.input else { return Ok(None) };
        Ok(Some((input, is_sound)))
    })
}
