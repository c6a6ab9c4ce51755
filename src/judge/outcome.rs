//! The result of one case, with everything that the reports show about it.

use std::time::Duration;

use crate::os::{Content, Usage};
use crate::problem::input::Input;
use crate::program::{OutputOrigin, RunFailure};
use crate::spec::KattisVerdict;
use crate::text::compare::Difference;
use crate::text::{Code, Diagnostic, escape, first_error};

#[derive(Clone, Debug, Default)]
pub enum Verdict {
    Pass,
    #[default]
    Skipped,
    WrongAnswer(Box<Difference>),
    /// The expected output differs from the reference's answer, which is the `actual` side.
    BadExpected(Box<Difference>),
    /// The solution crashed or passed a limit.
    RunFailed(RunFailure),
    /// The case could not be judged, because one of its files has a diagnostic with this code.
    BrokenCase(Code),
    /// A checker or the interactor failed, for this reason.
    CheckerFailed(String),
    /// The solution could not be run, or a file of the case changed during the run. The text says
    /// which.
    CannotRun(String),
}

/// A verdict without its details. Each kind has one of the names that reports use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum VerdictKind {
    Pass,
    Skipped,
    WrongAnswer,
    BadExpected,
    OutputLimit,
    MemoryLimit,
    TimeLimit,
    RuntimeError,
    IoError,
    MissingOutput,
    MissingInput,
    InvalidInput,
    JudgeError,
    /// Only a whole solution has this verdict. A single case never does.
    CompileError,
}

impl Verdict {
    pub fn kind(&self) -> VerdictKind {
        match self {
            Verdict::Pass => VerdictKind::Pass,
            Verdict::Skipped => VerdictKind::Skipped,
            Verdict::WrongAnswer(_) => VerdictKind::WrongAnswer,
            Verdict::BadExpected(_) => VerdictKind::BadExpected,
            Verdict::RunFailed(failure) => match failure {
                RunFailure::OutputLimit { .. } => VerdictKind::OutputLimit,
                RunFailure::MemoryLimit { .. } => VerdictKind::MemoryLimit,
                RunFailure::CpuTimeLimit { .. }
                | RunFailure::WallClockLimit { .. }
                | RunFailure::Deadlock { .. } => VerdictKind::TimeLimit,
                RunFailure::Crash(_) => VerdictKind::RuntimeError,
            },
            Verdict::BrokenCase(code) => match code {
                Code::TooLarge | Code::Unreadable => VerdictKind::IoError,
                Code::MissingOutput => VerdictKind::MissingOutput,
                Code::MissingInput => VerdictKind::MissingInput,
                Code::JudgeError => VerdictKind::JudgeError,
                _ => VerdictKind::InvalidInput,
            },
            Verdict::CheckerFailed(_) | Verdict::CannotRun(_) => VerdictKind::JudgeError,
        }
    }

    pub fn name(&self) -> &'static str {
        self.kind().name()
    }

    pub fn is_failure(&self) -> bool {
        !matches!(self, Verdict::Pass | Verdict::Skipped)
    }

    pub fn is_out_of_resources(&self) -> bool {
        matches!(
            self,
            Verdict::RunFailed(RunFailure::CpuTimeLimit { .. } | RunFailure::MemoryLimit { .. })
        )
    }

    pub fn difference(&self) -> Option<&Difference> {
        match self {
            Verdict::WrongAnswer(difference) | Verdict::BadExpected(difference) => Some(difference),
            _ => None,
        }
    }

    /// Translates the verdict into the terms in which packages state their expectations.
    pub fn to_kattis(&self) -> KattisVerdict {
        match self.kind() {
            VerdictKind::Pass => KattisVerdict::Accepted,
            VerdictKind::WrongAnswer => KattisVerdict::WrongAnswer,
            VerdictKind::TimeLimit => KattisVerdict::TimeLimit,
            VerdictKind::RuntimeError | VerdictKind::MemoryLimit | VerdictKind::OutputLimit => {
                KattisVerdict::RunTimeError
            }
            _ => KattisVerdict::NotJudged,
        }
    }
}

impl VerdictKind {
    /// Scripts depend on these names, so a variant must never be renamed.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

#[derive(Clone, Debug, Default)]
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
    pub run: Option<Box<RunRecord>>,
    /// Whether the user has listed the case as a known failure, whatever its verdict is.
    pub is_expected_to_fail: bool,
    /// Whether repeated runs had different verdicts.
    pub is_flaky: bool,
}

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
    pub fn new(verdict: Verdict) -> Outcome {
        Outcome { verdict, ..Outcome::default() }
    }

    /// Also keeps what the reports show of the input.
    pub(super) fn with_input(verdict: Verdict, input: &dyn Input) -> Outcome {
        Outcome {
            input: Some(TextPrefix::of(&input.text())),
            explanation: verdict.difference().and_then(|difference| input.explain(difference)),
            ..Outcome::new(verdict)
        }
    }

    /// A judge error is never expected, and neither is half a pair.
    pub fn is_known_failure(&self) -> bool {
        self.is_expected_to_fail
            && self.verdict.is_failure()
            && !matches!(
                self.verdict.kind(),
                VerdictKind::JudgeError | VerdictKind::MissingInput | VerdictKind::MissingOutput
            )
    }

    pub fn counts_as_failure(&self) -> bool {
        self.verdict.is_failure() && !self.is_known_failure()
    }

    pub fn is_unexpected_pass(&self) -> bool {
        self.is_expected_to_fail && matches!(self.verdict, Verdict::Pass)
    }

    /// The time that reports compare with the limit. It is CPU time where that was measured.
    pub fn measured_time(&self) -> Duration {
        self.run.as_ref().map_or(self.time, |run| run.usage.cpu_or_wall_time())
    }

    /// The diagnostic that made the case fail, if one of its files is at fault.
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

    pub fn whole(&self) -> Option<&[u8]> {
        (self.bytes.len() == self.size).then_some(&self.bytes)
    }
}
