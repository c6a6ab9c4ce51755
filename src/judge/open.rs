//! A problem while it is being judged.

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::sync::Arc;

use super::known_failures;
use super::prepared::PreparedProblem;
use crate::problem::Problem;
use crate::program::{BuildOptions, RequestedLimits};
use crate::spec::ProblemSpec;

/// What the scheduler needs to judge the solutions to one problem. It holds temporary directories,
/// so a run keeps only a few problems open at a time.
pub struct OpenProblem<'a> {
    pub prepared: &'a PreparedProblem,
    pub definition: Arc<dyn Problem>,
    pub limits: RequestedLimits,
    pub(super) repeats: NonZeroUsize,
    /// The indices of the cases that are expected to fail.
    pub(super) known_failures: HashSet<usize>,
    pub(super) build_options: BuildOptions,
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
        OpenProblem {
            prepared,
            definition,
            limits: spec.limits(),
            repeats: spec.repeats,
            known_failures: known_failures::find(&spec.known_failures, &prepared.suite),
            build_options: spec.options_for_solutions(),
        }
    }
}
