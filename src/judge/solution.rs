//! A solution that is being judged, and the state of its build.

use std::sync::OnceLock;

use crate::program::{
    BuildOptions, MissingToolchain, Program, RequestedLimits, Runner, Source, is_machine_error,
};
use crate::spec::{ExpectedVerdicts, SolutionSpec};
use crate::text::escape;

/// A user's solution, or the problem's reference when the user has named no solution.
pub struct Solution {
    /// It is `None` for the reference, whose answers are computed when a case is loaded, and for
    /// the row of a problem that could not be opened.
    pub source: Option<Source>,
    pub expected_verdicts: Option<ExpectedVerdicts>,
    name: Vec<u8>,
    /// The first worker that needs the program builds it, and any others wait for that one.
    build: OnceLock<SolutionBuild>,
    /// Why nothing can be judged on the solution's problem, such as a checker that does not build.
    problem_error: OnceLock<String>,
}

/// How the build of a solution ended. The messages are safe to print.
enum SolutionBuild {
    Succeeded(Box<Program>),
    Failed(String),
    ToolchainMissing(String),
    /// The same for a submission that came with a package. The user did not choose it.
    Unavailable(String),
    /// The machine or the judge could not build it, which says nothing about the solution.
    MachineFailed(String),
    Cancelled,
    /// The submission has no program, for this reason.
    NoProgram(String),
}

impl Solution {
    pub(super) fn new(spec: &SolutionSpec) -> Solution {
        let build = match &spec.source {
            Source::Missing { reason, .. } => SolutionBuild::NoProgram(reason.clone()).into(),
            _ => OnceLock::new(),
        };
        Solution {
            build,
            source: Some(spec.source.clone()),
            expected_verdicts: spec.expected_verdicts.clone(),
            ..Solution::without_source(spec.source.name())
        }
    }

    pub(super) fn without_source(name: Vec<u8>) -> Solution {
        Solution {
            name,
            source: None,
            expected_verdicts: None,
            build: OnceLock::new(),
            problem_error: OnceLock::new(),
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
            Ok(program) => SolutionBuild::Succeeded(Box::new(program)),
            Err(_) if runner.is_cancelled() => SolutionBuild::Cancelled,
            Err(error)
                if error.is::<MissingToolchain>()
                    && options.is_for_package
                    && self.expected_verdicts.is_some() =>
            {
                SolutionBuild::Unavailable(format!("{error:#}"))
            }
            Err(error) if error.is::<MissingToolchain>() => {
                SolutionBuild::ToolchainMissing(format!("{error:#}"))
            }
            Err(error) if is_machine_error(&error) => {
                SolutionBuild::MachineFailed(format!("{error:#}"))
            }
            Err(error) => SolutionBuild::Failed(format!("{error:#}")),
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
            SolutionBuild::Succeeded(program) => Some(program),
            _ => None,
        }
    }

    pub(super) fn set_problem_error(&self, message: String) {
        self.problem_error.get_or_init(|| message);
    }

    pub(super) fn problem_error(&self) -> Option<&str> {
        self.problem_error.get().map(String::as_str)
    }

    /// Returns the reason why the solution, or something that its problem needs, could not be
    /// built.
    pub fn build_error(&self) -> Option<&str> {
        if let Some(message) = self.problem_error() {
            return Some(message);
        }
        match self.build.get()? {
            SolutionBuild::Failed(message)
            | SolutionBuild::ToolchainMissing(message)
            | SolutionBuild::Unavailable(message)
            | SolutionBuild::NoProgram(message)
            | SolutionBuild::MachineFailed(message) => Some(message),
            SolutionBuild::Succeeded(_) | SolutionBuild::Cancelled => None,
        }
    }

    /// Returns true if the build error is the fault of the machine, the judge or the problem.
    pub fn has_judge_error(&self) -> bool {
        self.problem_error().is_some()
            || matches!(self.build.get(), Some(SolutionBuild::MachineFailed(_)))
    }

    pub fn lacks_a_toolchain(&self) -> bool {
        matches!(self.build.get(), Some(SolutionBuild::ToolchainMissing(_)))
    }

    /// Returns true for a student's directory or archive that has no program. It is always skipped.
    pub fn is_missing(&self) -> bool {
        self.source.as_ref().is_some_and(Source::is_missing)
    }

    /// Returns true for a solution that came with a package and whose toolchain is not installed.
    /// It is skipped instead of failing, because the user did not choose it.
    pub fn is_unavailable(&self) -> bool {
        self.problem_error().is_none()
            && matches!(self.build.get(), Some(SolutionBuild::Unavailable(_)))
    }
}
