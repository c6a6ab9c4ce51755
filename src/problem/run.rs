//! What passes between the judge, which starts a solution, and a problem, which knows how its
//! solutions communicate.

use anyhow::Result;

use crate::os::Content;
use crate::program::{Execution, RunFailure, RunRequest};
use crate::text::Diagnostic;

/// Starts a solution, and waits for it to end. Returns `None` if the run was cancelled.
pub type StartSolution<'a> = dyn Fn(RunRequest) -> Result<Option<Execution>> + 'a;

/// One run of a solution that a problem is asked for.
#[derive(Clone, Copy)]
pub struct SolutionRun<'a> {
    pub start: &'a StartSolution<'a>,
    pub expected: Option<&'a Content<'a>>,
    pub records_dialogue: bool,
}

pub struct FinishedRun {
    pub execution: Execution,
    pub result: RunResult,
}

/// What is known about a run before any output is checked. The messages are safe to print.
pub enum RunResult {
    /// This output decides the verdict.
    Output(Content<'static>),
    Failed(RunFailure),
    /// The interactor has accepted the solution with this message, and no output needs checking.
    Accepted(String),
    /// The interactor has rejected the solution, or the output file is missing.
    Rejected(String),
    InteractorFailed(Box<Diagnostic>),
}

impl SolutionRun<'_> {
    pub fn with_streams(self, input: &Content) -> Result<Option<FinishedRun>> {
        let request = RunRequest { input, expected: self.expected, ..RunRequest::default() };
        Ok((self.start)(request)?.map(FinishedRun::from))
    }
}

impl From<Execution> for FinishedRun {
    /// Takes the output of the execution as the solution's answer, unless the run has failed.
    fn from(execution: Execution) -> FinishedRun {
        let result = match &execution.failure {
            Some(failure) => RunResult::Failed(failure.clone()),
            None => RunResult::Output(execution.stdout.clone()),
        };
        FinishedRun { execution, result }
    }
}
