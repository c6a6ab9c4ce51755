//! Turns a [`ProblemSpec`] into an implementation of [`Problem`].
//!
//! This is the one place that chooses between the game and any other problem.

use std::sync::Arc;

use crate::problem::Problem;
use crate::problem::external::ExternalProblem;
use crate::program::Runner;
use crate::report::console;
use crate::snakes::{self, BoardFile, SnakesProblem};
use crate::spec::{BoardCount, ProblemKind, ProblemSpec};
use crate::suite::{CaseFile, CaseReader, Disk, Inventory};
use crate::text::compare::Comparison;
use crate::text::{Category, Parsed};

pub fn unbuilt_problem(spec: &ProblemSpec, runner: &Runner) -> Arc<dyn Problem> {
    match &spec.kind {
        ProblemKind::Snakes(comparison) => Arc::new(SnakesProblem::new(*comparison)),
        // No case of such a problem is ever judged.
        ProblemKind::Unreadable(_) => Arc::new(SnakesProblem::new(Comparison::default())),
        ProblemKind::External(helpers) => {
            Arc::new(ExternalProblem::new(helpers, spec, runner, console::warning))
        }
    }
}

pub fn inventory() -> Inventory {
    Inventory::new(Box::new(Disk), snakes::builtin_case_files)
}

/// Counts the inputs that are valid boards, in any readable form.
pub fn count_boards(inputs: &[CaseFile]) -> BoardCount {
    let mut reader = CaseReader::default();
    let mut is_valid = |file| {
        let Some(bytes) = reader.read_bytes(file, snakes::SIZE_LIMIT) else { return false };
        let Parsed { value, diagnostics } = BoardFile::parse(&bytes);
        value.is_some()
            && diagnostics.iter().all(|found| found.code.category() != Category::RuleViolation)
    };
    let valid = inputs.iter().filter(|&&file| is_valid(file)).count();
    BoardCount { valid, inputs: inputs.len() }
}
