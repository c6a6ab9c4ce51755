//! One valid input of a problem: running a solution on it, and reviewing the output.

use std::io;

use crate::os::Content;
use crate::program::{Execution, RunFailure, RunRequest};
use crate::text::Diagnostic;
use crate::text::compare::{Comparison, Difference, Outputs};

/// A valid input. It knows its problem, so it can give its answer and check an output.
pub trait Input {
    fn text(&self) -> Content<'_>;

    /// Returns the reference solution's output, or `None` if the problem has no reference.
    fn answer(&self) -> Result<Option<Content<'static>>, HelperError>;

    /// Runs a solution on this input. Returns `None` if the run was cancelled.
    fn run_solution(&self, run: SolutionRun) -> anyhow::Result<Option<FinishedRun>> {
        run.with_streams(&self.text())
    }

    fn review_output(&self, expected: &Content, output: &Content) -> Result<Review, HelperError>;

    fn check_expected(
        &self,
        expected: ExpectedOutput,
        answer: &Content,
    ) -> Result<Option<Disagreement>, HelperError>;

    /// Explains why the answer is correct at the place of `difference`, if the problem can.
    fn explain(&self, _difference: &Difference) -> Option<String> {
        None
    }

    /// Returns how many answers the input asks for, as far as the problem knows.
    fn answer_count(&self) -> usize {
        1
    }

    /// Returns the clean cases that `export` writes for this input. There are several if the input
    /// holds several independent parts.
    fn clean_copies(&self, expected: &Content) -> io::Result<Vec<CaseText>>;

    /// Describes the size of the input in the problem's own terms, such as "3 jumps".
    fn describe_size(&self) -> String;

    /// Returns a value that is equal for two inputs if they test the same thing.
    fn fingerprint(&self) -> io::Result<Box<[u8]>>;
}

pub enum Review {
    /// The message is one line that is safe to print. It is empty if no checker printed anything.
    Accepted {
        checker_message: String,
    },
    Rejected(Box<Difference>),
}

impl Review {
    pub const ACCEPTED: Review = Review::Accepted { checker_message: String::new() };

    pub fn into_difference(self) -> Option<Difference> {
        match self {
            Review::Accepted { .. } => None,
            Review::Rejected(difference) => Some(*difference),
        }
    }
}

/// An expected output, both as it is stored and as the problem understands it.
#[derive(Clone, Copy)]
pub struct ExpectedOutput<'a> {
    /// The bytes of the file. Diagnostics point into them.
    pub file: &'a Content<'a>,
    /// The output that the file stands for.
    pub text: &'a Content<'a>,
}

pub struct Disagreement {
    pub diagnostic: Diagnostic,
    /// The reference's answer is the `actual` side of this difference.
    pub difference: Difference,
}

pub struct CaseText {
    pub input: Vec<u8>,
    pub expected: Vec<u8>,
}

/// Why a helper program, such as a checker, gave no result. It is never a solution's fault.
pub enum HelperError {
    /// The helper program crashed, passed a limit or used an unknown exit code. Only the current
    /// case fails, with the verdict `judge-error`.
    Failed(Box<Diagnostic>),
    /// The run was interrupted, or the machine could not run the program. The command cannot go on.
    Fatal(anyhow::Error),
}

impl HelperError {
    /// Returns the diagnostic for a failure that affects one case, and passes on a fatal error.
    pub fn into_diagnostic(self) -> anyhow::Result<Diagnostic> {
        match self {
            HelperError::Failed(diagnostic) => Ok(*diagnostic),
            HelperError::Fatal(error) => Err(error),
        }
    }
}

impl<E: Into<anyhow::Error>> From<E> for HelperError {
    fn from(error: E) -> HelperError {
        HelperError::Fatal(error.into())
    }
}

/// Starts a solution, and waits for it to end. Returns `None` if the run was cancelled.
pub type StartSolution<'a> = dyn Fn(RunRequest) -> anyhow::Result<Option<Execution>> + 'a;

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
    pub fn with_streams(self, input: &Content) -> anyhow::Result<Option<FinishedRun>> {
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

pub fn compare_outputs(
    comparison: &Comparison,
    expected: &Content,
    actual: &Content,
) -> io::Result<Option<Difference>> {
    // An output that was the same as the expected one when it arrived shares its file.
    let is_same_file = expected.path().is_some() && expected.path() == actual.path();
    let has_same_bytes = expected.as_bytes().is_some() && expected.as_bytes() == actual.as_bytes();
    if is_same_file || has_same_bytes {
        return Ok(None);
    }
    Outputs::new(expected.open()?, actual.open()?)?.compare(comparison)
}

pub fn rejection_by_program(
    message: String,
    expected: &Content,
    actual: &Content,
) -> io::Result<Difference> {
    Difference::from_checker_message(message, expected.open()?, actual.open()?)
}
