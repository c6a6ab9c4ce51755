//! A problem that is ready to be judged: its cases are listed and its helper programs are built.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use super::solution::Solution;
use crate::problem::Problem;
use crate::program::{BuildOptions, RequestedLimits};
use crate::spec::{ATTACHED_FILES_EXTENSION, ProblemSpec};
use crate::suite::{Case, Suite, canonical_path};

/// What the scheduler needs to judge the solutions to one problem.
pub struct PreparedProblem {
    pub definition: Arc<dyn Problem>,
    /// The cases to judge.
    pub suite: Arc<Suite>,
    /// There is always at least one.
    pub solutions: Vec<Solution>,
    pub limits: RequestedLimits,
    /// Whether `suite` has every case of the problem. If it does not, a solution's expected
    /// verdict can be refuted but not confirmed.
    pub has_all_cases: bool,
    pub(super) build_options: BuildOptions,
    pub(super) has_attached_files: bool,
}

impl PreparedProblem {
    /// Combines the parts of a problem. `full_suite` holds the cases of `spec.cases.full_set`.
    ///
    /// A derived time limit is not set here, because computing it takes a run of its own.
    pub fn new(
        spec: &ProblemSpec,
        definition: Arc<dyn Problem>,
        suite: Suite,
        full_suite: Option<&Suite>,
    ) -> PreparedProblem {
        let mut solutions: Vec<_> = spec.solutions.iter().cloned().map(Solution::new).collect();
        if solutions.is_empty() {
            solutions.push(Solution::reference(&*definition));
        }
        let has_all_cases = suite.deselected_count() == 0
            && full_suite.is_none_or(|full_suite| contains_all(&suite, full_suite));
        PreparedProblem {
            definition,
            suite: Arc::new(suite),
            solutions,
            limits: RequestedLimits {
                cpu_time: spec.time_limit.fixed(),
                memory_megabytes: spec.memory_limit,
            },
            has_all_cases,
            build_options: spec.build_options.clone(),
            has_attached_files: spec.cases.has_attached_files,
        }
    }

    /// Returns the directory of the files that are attached to `case`, if it has one.
    pub(super) fn attached_files(&self, case: Case) -> Option<PathBuf> {
        if !self.has_attached_files {
            return None;
        }
        let directory = case.file().path().with_extension(ATTACHED_FILES_EXTENSION);
        directory.is_dir().then_some(directory)
    }
}

/// Returns true if every case of `full_suite` is in `suite`, under any name.
fn contains_all(suite: &Suite, full_suite: &Suite) -> bool {
    let path_of = |case: Case| canonical_path(&case.file().path());
    let present: HashSet<PathBuf> = suite.cases().map(path_of).collect();
    full_suite.cases().all(|case| present.contains(&path_of(case)))
}
