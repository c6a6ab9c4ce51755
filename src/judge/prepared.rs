//! A problem whose cases and solutions have been listed.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use super::solution::Solution;
use crate::spec::{BoardCount, ProblemKind, ProblemOrigin, ProblemSpec};
use crate::suite::{BUILTIN_PREFIX, Case, Suite, canonical_path};
use crate::text::path_to_name;

/// The cases and the solutions of one problem.
///
/// It lives until the reports are written, and a run may have thousands, so everything that is
/// needed only while judging is in [`OpenProblem`](super::OpenProblem).
pub struct PreparedProblem {
    pub origin: Option<ProblemOrigin>,
    /// See [`ProblemSpec::boards_among_inputs`].
    pub boards_among_inputs: Option<BoardCount>,
    /// Whether the problem is the game, and the built-in cases are not among those judged.
    pub lacks_builtin_cases: bool,
    /// The cases to judge.
    pub suite: Arc<Suite>,
    /// There is always at least one.
    pub solutions: Vec<Solution>,
    /// Whether `suite` has every case of the problem. If it does not, a solution's expected
    /// verdict can be refuted but not confirmed.
    pub has_all_cases: bool,
}

impl PreparedProblem {
    /// A problem that could not be understood has one row, which is named after its solution if it
    /// has exactly one, and otherwise after its directory.
    pub fn new(spec: &ProblemSpec) -> PreparedProblem {
        let error =
            if let ProblemKind::Unreadable(message) = &spec.kind { Some(message) } else { None };
        let solutions = match (&spec.solutions[..], error.and(spec.origin.as_ref())) {
            ([] | [_, _, ..], Some(origin)) => {
                vec![Solution::without_source(path_to_name(&origin.directory))]
            }
            ([], None) => vec![Solution::without_source(spec.kind.reference_name())],
            (solutions, _) => solutions.iter().map(Solution::new).collect(),
        };
        let is_builtin = |path: &PathBuf| path_to_name(path).starts_with(BUILTIN_PREFIX.as_bytes());
        let problem = PreparedProblem {
            origin: spec.origin.clone(),
            boards_among_inputs: spec.boards_among_inputs,
            lacks_builtin_cases: matches!(spec.kind, ProblemKind::Snakes(_))
                && !spec.cases.paths.iter().any(is_builtin),
            suite: spec.suite.clone(),
            solutions,
            has_all_cases: error.is_none()
                && match &spec.own_suite {
                    Some(own) => contains_all(&spec.suite, own),
                    None => spec.suite.deselected_count == 0,
                },
        };
        if let Some(message) = error {
            problem.set_error(&anyhow::anyhow!("{message}"));
        }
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
    if std::ptr::eq(suite, other) {
        return true;
    }
    let path_of = |case: Case| canonical_path(&case.file().path());
    let present: HashSet<PathBuf> = suite.cases().map(path_of).collect();
    other.cases().all(|case| present.contains(&path_of(case)))
}
