//! The result of one case, with everything that the reports show about it.

use std::time::Duration;

use super::verdict::{Verdict, VerdictKind};
use crate::os::{Content, Usage};
use crate::problem::input::Input;
use crate::program::OutputOrigin;
use crate::text::{Diagnostic, escape, first_error};

/// The result of judging one solution on one case.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub verdict: Verdict,
    /// The wall-clock time of the solution's run or, if no program ran, of loading the case.
    pub time: Duration,
    /// What is wrong with the files of the case.
    pub diagnostics: Vec<Diagnostic>,
    /// The input as a solution receives it. It is kept only if a program ran or two answers differ.
    pub input: Option<TextPrefix>,
    /// Why the correct answer is correct. It is computed only if two answers differ.
    pub explanation: Option<String>,
    /// What the solution did, if it ran.
    pub run: Option<Box<RunRecord>>,
    /// Whether the user has listed the case as a known failure, whatever its verdict is.
    pub is_expected_to_fail: bool,
    /// Whether repeated runs had different verdicts.
    pub is_flaky: bool,
}

/// What a solution did in one run.
#[derive(Clone, Debug)]
pub struct RunRecord {
    pub usage: Usage,
    pub stdout: TextPrefix,
    pub origin: OutputOrigin,
    /// If standard error was long, this holds only its start and its end.
    pub stderr: Vec<u8>,
    /// What a checker printed when it accepted the output, as one line that is safe to print.
    pub checker_message: String,
    /// See [`Execution::was_denied`](crate::program::Execution::was_denied).
    pub was_denied: bool,
}

impl Outcome {
    /// Returns an outcome that has only a verdict.
    pub fn new(verdict: Verdict) -> Outcome {
        Outcome {
            verdict,
            time: Duration::ZERO,
            diagnostics: Vec::new(),
            input: None,
            explanation: None,
            run: None,
            is_expected_to_fail: false,
            is_flaky: false,
        }
    }

    /// Returns an outcome that also has what the reports show of the input.
    pub(super) fn with_input(verdict: Verdict, input: &dyn Input) -> Outcome {
        Outcome {
            input: Some(TextPrefix::of(&input.text())),
            explanation: verdict.difference().and_then(|difference| input.explain(difference)),
            ..Outcome::new(verdict)
        }
    }

    /// Returns true if the case failed as the user expects. A judge error is never expected, and
    /// neither is half a pair.
    pub fn is_known_failure(&self) -> bool {
        self.is_expected_to_fail
            && self.verdict.is_failure()
            && !matches!(
                self.verdict.kind(),
                VerdictKind::JudgeError | VerdictKind::MissingInput | VerdictKind::MissingOutput
            )
    }

    /// Returns true if the case failed, and is not a known failure.
    pub fn counts_as_failure(&self) -> bool {
        self.verdict.is_failure() && !self.is_known_failure()
    }

    /// Returns true if the case passed although it is listed as a known failure.
    pub fn is_unexpected_pass(&self) -> bool {
        self.is_expected_to_fail && matches!(self.verdict, Verdict::Pass)
    }

    /// Returns the diagnostic that made the case fail, if one of its files is at fault.
    pub fn cause(&self) -> Option<&Diagnostic> {
        first_error(&self.diagnostics)
    }
}

/// The start of a text that may be too long to keep.
#[derive(Clone, Debug)]
pub struct TextPrefix {
    pub bytes: Vec<u8>,
    /// The length of the whole text in bytes.
    pub size: usize,
}

impl TextPrefix {
    const MAX_BYTES: usize = 16 << 10;

    /// Copies the start of `text`, without cutting a character in two.
    pub fn of(text: &Content) -> TextPrefix {
        let start = text.prefix(TextPrefix::MAX_BYTES + char::MAX_LEN_UTF8);
        let dropped = escape::last_bytes(&start, start.len().saturating_sub(TextPrefix::MAX_BYTES));
        let bytes = start[..start.len() - dropped.len()].to_vec();
        TextPrefix { bytes, size: text.size() as usize }
    }

    /// Returns the whole text, or `None` if part of it was dropped.
    pub fn whole(&self) -> Option<&[u8]> {
        (self.bytes.len() == self.size).then_some(&self.bytes)
    }
}
