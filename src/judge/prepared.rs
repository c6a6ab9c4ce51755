//! A problem that is ready to be judged: its cases are listed and its helper programs are built.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use super::solution::Solution;
use super::working_directories::WorkingDirectories;
use crate::problem::Problem;
use crate::program::{BuildOptions, RequestedLimits};
use crate::spec::ProblemSpec;
use crate::suite::{Case, CaseSnapshot, Suite, canonical_path};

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
    /// The case files as they were before any solution ran.
    pub case_snapshot: Arc<CaseSnapshot>,
    pub(super) build_options: BuildOptions,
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
        let directories = WorkingDirectories::new(&spec.cases.layouts, Some(&suite));
        let mut solutions: Vec<_> =
            spec.solutions.iter().map(|spec| Solution::new(spec.clone(), &directories)).collect();
        let mut case_snapshot = CaseSnapshot::default();
        if solutions.is_empty() {
            solutions.push(Solution::reference(&*definition));
        } else {
            case_snapshot = CaseSnapshot::take(&suite);
        }
        let has_all_cases = match full_suite {
            Some(full_suite) => contains_all(&suite, full_suite),
            None => suite.deselected_count() == 0,
        };
        PreparedProblem {
            definition,
            suite: Arc::new(suite),
            solutions,
            limits: spec.limits(),
            has_all_cases,
            case_snapshot: Arc::new(case_snapshot),
            build_options: spec.build_options.clone(),
        }
    }
}

/// Returns true if every case of `full_suite` is in `suite`, under any name.
fn contains_all(suite: &Suite, full_suite: &Suite) -> bool {
    let path_of = |case: Case| canonical_path(&case.file().path());
    let present: HashSet<PathBuf> = suite.cases().map(path_of).collect();
    full_suite.cases().all(|case| present.contains(&path_of(case)))
}
