//! Turns a [`ProblemSpec`] into an implementation of [`Problem`].
//!
//! This is the one place that chooses between the game and any other problem.

use std::io::{self, IsTerminal};
use std::sync::Arc;

use anyhow::Result;

use crate::problem::Problem;
use crate::problem::external::ExternalProblem;
use crate::program::Runner;
use crate::report::console;
use crate::snakes::{self, BoardFile, SnakesProblem};
use crate::spec::{BoardCount, ProblemKind, ProblemSpec};
use crate::suite::{CaseFile, CaseReader, Disk, Inventory};
use crate::text::compare::Comparison;
use crate::text::{Category, Parsed};
use crate::workers::{ItemCost, Workers};

/// The keys with which a user at a terminal ends standard input.
pub const END_OF_INPUT_KEYS: &str = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };

/// Returns the problem that `spec` describes. Its helper programs have not been built yet.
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

/// Does the same as [`unbuilt_problem`], and then builds the helper programs in parallel.
pub fn problem(spec: &ProblemSpec, runner: &Runner, workers: &Workers) -> Result<Arc<dyn Problem>> {
    let problem = unbuilt_problem(spec, runner);
    let build = |(): &mut (), index| problem.build_helper(index);
    let count = problem.helper_count();
    workers.run_until_interrupted(count, ItemCost::ProgramRun, build, |_, ()| Ok(()))?;
    Ok(problem)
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
    BoardCount {
        valid: inputs.iter().filter(|&&file| is_valid(file)).count(),
        inputs: inputs.len(),
    }
}

/// Tells a user at a terminal that the command is waiting for input.
pub fn prompt_for(what: &str) {
    if io::stdin().is_terminal() {
        console::print_to_stderr(format_args!("type {what}, then press {END_OF_INPUT_KEYS}"));
    }
}
