//! A problem while it is being judged.

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::sync::Arc;

use super::known_failures;
use super::prepared::PreparedProblem;
use super::working_directories::WorkingDirectories;
use crate::problem::Problem;
use crate::program::{BuildOptions, RequestedLimits, WorkingDirectory};
use crate::spec::ProblemSpec;
use crate::suite::CaseSnapshot;

/// What the scheduler needs to judge the solutions to one problem. It holds temporary directories
/// and copies of files, so a run keeps only a few problems open at a time.
pub struct OpenProblem<'a> {
    pub prepared: &'a PreparedProblem,
    pub definition: Arc<dyn Problem>,
    pub limits: RequestedLimits,
    /// The case files as they were before any solution ran.
    pub case_snapshot: CaseSnapshot,
    pub(super) repeats: NonZeroUsize,
    /// The indices of the cases that are expected to fail.
    pub(super) known_failures: HashSet<usize>,
    pub(super) build_options: BuildOptions,
    /// Where each solution starts. It is empty if the reference is judged.
    pub(super) directories: Vec<Arc<WorkingDirectory>>,
}

impl<'a> OpenProblem<'a> {
    /// Opens a problem. `prepared` and `definition` must have been made from `spec`.
    ///
    /// A derived time limit is not set here, because computing it takes a run of its own.
    pub fn new(
        spec: &ProblemSpec,
        prepared: &'a PreparedProblem,
        definition: Arc<dyn Problem>,
    ) -> OpenProblem<'a> {
        let mut directories = WorkingDirectories::new(&spec.cases.layouts, Some(&prepared.suite));
        let starts = spec.solutions.iter().map(|solution| spec.start_directory_of(solution));
        let case_snapshot = if spec.solutions.is_empty() {
            CaseSnapshot::default()
        } else {
            CaseSnapshot::take(&prepared.suite)
        };
        OpenProblem {
            prepared,
            definition,
            limits: spec.limits(),
            case_snapshot,
            repeats: spec.repeats,
            known_failures: known_failures::find(&spec.known_failures, &prepared.suite),
            build_options: spec.build_options.clone(),
            directories: starts.map(|start| directories.get(&start)).collect(),
        }
    }
}
