//! A problem whose cases and solutions have been listed.

use std::collections::HashSet;
use std::path::PathBuf;

use super::solution::Solution;
use crate::spec::{ProblemOrigin, ProblemSpec};
use crate::suite::{Case, Suite, canonical_path};
use crate::text::path_to_name;
use crate::workers::Workers;

/// The cases and the solutions of one problem.
///
/// It lives until the reports are written, and a run may have thousands, so everything that is
/// needed only while judging is in [`OpenProblem`](super::OpenProblem).
pub struct PreparedProblem {
    pub origin: Option<ProblemOrigin>,
    /// See [`ProblemSpec::assumes_the_game`].
    pub assumes_the_game: bool,
    /// The cases to judge.
    pub suite: Suite,
    /// There is always at least one.
    pub solutions: Vec<Solution>,
    /// Whether `suite` has every case of the problem. If it does not, a solution's expected
    /// verdict can be refuted but not confirmed.
    pub has_all_cases: bool,
}

impl PreparedProblem {
    /// Combines the parts of a problem. `replaced_suite` holds `spec.cases.replaced_cases`.
    pub fn new(
        spec: &ProblemSpec,
        suite: Suite,
        replaced_suite: Option<&Suite>,
    ) -> PreparedProblem {
        let mut solutions: Vec<Solution> = spec.solutions.iter().map(Solution::new).collect();
        if solutions.is_empty() {
            solutions.push(Solution::without_source(spec.kind.reference_name()));
        }
        let has_all_cases = match replaced_suite {
            Some(replaced_suite) => contains_all(&suite, replaced_suite),
            None => suite.deselected_count() == 0,
        };
        PreparedProblem {
            origin: spec.origin.clone(),
            assumes_the_game: spec.assumes_the_game,
            suite,
            solutions,
            has_all_cases,
        }
    }

    /// Returns a problem that could not be opened. It has one row, which is named after its
    /// solution if it has exactly one, and otherwise after its directory.
    pub fn failed(spec: &ProblemSpec, error: &anyhow::Error, workers: &Workers) -> PreparedProblem {
        let mut problem = PreparedProblem::new(spec, Suite::empty(workers), None);
        if let Some(origin) = spec.origin.as_ref().filter(|_| spec.solutions.len() != 1) {
            problem.solutions = vec![Solution::without_source(path_to_name(&origin.directory))];
        }
        problem.has_all_cases = false;
        problem.set_error(error);
        problem
    }

    /// Records why nothing can be judged on this problem. Only the first reason is kept.
    pub fn set_error(&self, error: &anyhow::Error) {
        for solution in &self.solutions {
            solution.set_problem_error(format!("{error:#}"));
        }
    }

    /// Returns the reason why nothing can be judged on this problem, if there is one.
    pub fn error(&self) -> Option<&str> {
        self.solutions.first()?.problem_error()
    }
}

/// Returns true if every case of `other` is in `suite`, under any name.
fn contains_all(suite: &Suite, other: &Suite) -> bool {
    let path_of = |case: Case| canonical_path(&case.file().path());
    let present: HashSet<PathBuf> = suite.cases().map(path_of).collect();
    other.cases().all(|case| present.contains(&path_of(case)))
}
