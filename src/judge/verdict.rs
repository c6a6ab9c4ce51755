//! The verdict of one case.

use crate::program::RunFailure;
use crate::spec::KattisVerdict;
use crate::text::Code;
use crate::text::compare::Difference;

/// The verdict of one case, with the details that belong to it.
#[derive(Clone, Debug)]
pub enum Verdict {
    Pass,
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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

    /// Returns the name that reports use, such as `wrong-answer`.
    pub fn name(&self) -> &'static str {
        self.kind().name()
    }

    pub fn is_failure(&self) -> bool {
        !matches!(self, Verdict::Pass | Verdict::Skipped)
    }

    /// Returns true if the solution ran out of CPU time or memory.
    pub fn is_out_of_resources(&self) -> bool {
        matches!(
            self,
            Verdict::RunFailed(RunFailure::CpuTimeLimit { .. } | RunFailure::MemoryLimit { .. })
        )
    }

    /// Returns the difference between two outputs, if that is why the case failed.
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
    /// Returns the name that reports use. Scripts depend on these names, so they never change.
    pub fn name(self) -> &'static str {
        match self {
            VerdictKind::Pass => "pass",
            VerdictKind::Skipped => "skipped",
            VerdictKind::WrongAnswer => "wrong-answer",
            VerdictKind::BadExpected => "bad-expected",
            VerdictKind::OutputLimit => "output-limit",
            VerdictKind::MemoryLimit => "memory-limit",
            VerdictKind::TimeLimit => "time-limit",
            VerdictKind::RuntimeError => "runtime-error",
            VerdictKind::IoError => "io-error",
            VerdictKind::MissingOutput => "missing-output",
            VerdictKind::MissingInput => "missing-input",
            VerdictKind::InvalidInput => "invalid-input",
            VerdictKind::JudgeError => "judge-error",
            VerdictKind::CompileError => "compile-error",
        }
    }
}
