//! A solution that is being judged, and the state of its build.

use std::sync::{Arc, OnceLock};

use super::working_directories::WorkingDirectories;
use crate::problem::Problem;
use crate::program::{
    BuildOptions, MissingToolchain, Program, RequestedLimits, Runner, Source, WorkingDirectory,
    is_machine_error,
};
use crate::spec::{ExpectedVerdicts, SolutionSpec};
use crate::text::escape;

/// A user's solution, or the problem's reference when the user has named no solution.
pub struct Solution {
    /// It is `None` for the reference, whose answers are computed when a case is loaded.
    pub source: Option<Source>,
    pub expected_verdicts: Option<ExpectedVerdicts>,
    /// Where its runs start. It is `None` for the reference.
    pub(super) directory: Option<Arc<WorkingDirectory>>,
    name: Vec<u8>,
    /// The first worker that needs the program builds it, and any others wait for that one.
    build: OnceLock<Build>,
}

/// How the build of a solution ended. The messages are safe to print.
enum Build {
    Succeeded(Box<Program>),
    Failed(String),
    ToolchainMissing(String),
    /// The machine or the judge could not build it, which says nothing about the solution.
    MachineFailed(String),
    Cancelled,
}

impl Solution {
    pub(super) fn new(spec: SolutionSpec, directories: &WorkingDirectories) -> Solution {
        Solution {
            name: spec.source.name(),
            source: Some(spec.source),
            expected_verdicts: spec.expected_verdicts,
            directory: Some(directories.get(spec.start_directory)),
            build: OnceLock::new(),
        }
    }

    pub(super) fn reference(problem: &dyn Problem) -> Solution {
        Solution {
            name: problem.reference_name().unwrap_or_default().into(),
            source: None,
            expected_verdicts: None,
            directory: None,
            build: OnceLock::new(),
        }
    }

    /// Builds the solution unless that has been done, and returns the program if there is one.
    pub(super) fn build(
        &self,
        options: &BuildOptions,
        limits: RequestedLimits,
        runner: &Runner,
    ) -> Option<&Program> {
        let source = self.source.as_ref()?;
        self.build.get_or_init(|| match options.prepare(source, limits, runner) {
            Ok(program) => Build::Succeeded(Box::new(program)),
            Err(_) if runner.is_cancelled() => Build::Cancelled,
            Err(error) if error.is::<MissingToolchain>() => {
                Build::ToolchainMissing(format!("{error:#}"))
            }
            Err(error) if is_machine_error(&error) => Build::MachineFailed(format!("{error:#}")),
            Err(error) => Build::Failed(format!("{error:#}")),
        });
        self.program()
    }

    pub fn name(&self) -> &[u8] {
        &self.name
    }

    /// Returns the name in a form that is safe to print.
    pub fn display_name(&self) -> String {
        escape::name(&self.name)
    }

    /// Returns the program once it has been built.
    pub fn program(&self) -> Option<&Program> {
        match self.build.get()? {
            Build::Succeeded(program) => Some(program),
            _ => None,
        }
    }

    /// Returns the reason why the solution could not be built.
    pub fn build_error(&self) -> Option<&str> {
        match self.build.get()? {
            Build::Failed(message)
            | Build::ToolchainMissing(message)
            | Build::MachineFailed(message) => Some(message),
            Build::Succeeded(_) | Build::Cancelled => None,
        }
    }

    /// Returns true if the build error is the fault of the machine or the judge.
    pub fn has_machine_error(&self) -> bool {
        matches!(self.build.get(), Some(Build::MachineFailed(_)))
    }

    /// Returns true for a solution that came with a package and whose toolchain is not installed.
    /// It is skipped instead of failing, because the user did not choose it.
    pub fn is_unavailable(&self) -> bool {
        self.expected_verdicts.is_some()
            && matches!(self.build.get(), Some(Build::ToolchainMissing(_)))
    }
}
