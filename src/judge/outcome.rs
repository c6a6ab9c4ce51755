//! What came of a case, as plain data.

use std::time::Duration;

use snakejudge::Board;

use crate::os::Usage;
use crate::program::Fault;
use crate::text::compare::Difference;
use crate::text::{Code, Finding, Kind};

#[derive(Debug)]
pub struct Outcome {
    pub verdict: Verdict,
    pub time: Duration,
    pub diagnostics: Vec<Diagnostic>,
    /// Kept only if the case failed or a program ran.
    pub board: Option<Box<Board>>,
    pub run: Option<Box<Run>>,
}

impl Outcome {
    pub fn new(verdict: Verdict) -> Outcome {
        Outcome { verdict, time: Duration::ZERO, diagnostics: Vec::new(), board: None, run: None }
    }

    /// The diagnostic that says why the case failed, where a file is at fault.
    pub fn cause(&self) -> Option<&Diagnostic> {
        let errors =
            self.diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error);
        let at_fault = |diagnostic: &&Diagnostic| match self.verdict {
            Verdict::Broken(defect) => Defect::of(diagnostic.finding.code) == Some(defect),
            _ => false,
        };
        errors.clone().find(at_fault).or(errors.clone().next())
    }
}

/// One run of a user's program.
#[derive(Debug)]
pub struct Run {
    pub usage: Usage,
    /// The start of standard output, trimmed.
    pub printed: String,
    /// The end of standard error.
    pub stderr: Vec<u8>,
}

#[derive(Debug)]
pub enum Verdict {
    Pass,
    Skipped,
    WrongAnswer(Box<Difference>),
    /// The expected file differs from the built-in solver's answer, which is the `actual` side.
    BadExpected(Box<Difference>),
    Faulted(Fault),
    Broken(Defect),
}

/// Why a case cannot be judged at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Defect {
    InvalidInput,
    IoError,
    MissingOutput,
    MissingInput,
}

impl Defect {
    /// What an error with this code does to its case.
    fn of(code: Code) -> Option<Defect> {
        match code {
            Code::TooLarge | Code::Unreadable => Some(Defect::IoError),
            Code::MissingOutput => Some(Defect::MissingOutput),
            Code::MissingInput => Some(Defect::MissingInput),
            _ => matches!(code.kind(), Kind::NoAnswer | Kind::Rule).then_some(Defect::InvalidInput),
        }
    }
}

impl Verdict {
    pub fn name(&self) -> &'static str {
        match self {
            Verdict::Pass => "pass",
            Verdict::Skipped => "skipped",
            Verdict::WrongAnswer(_) => "wrong-answer",
            Verdict::BadExpected(_) => "bad-expected",
            Verdict::Faulted(Fault::Output { .. }) => "output-limit",
            Verdict::Faulted(Fault::Memory { .. }) => "memory-limit",
            Verdict::Faulted(Fault::Cpu { .. } | Fault::Clock { .. }) => "time-limit",
            Verdict::Faulted(Fault::Crash(_)) => "runtime-error",
            Verdict::Broken(Defect::InvalidInput) => "invalid-input",
            Verdict::Broken(Defect::IoError) => "io-error",
            Verdict::Broken(Defect::MissingOutput) => "missing-output",
            Verdict::Broken(Defect::MissingInput) => "missing-input",
        }
    }

    pub fn is_failure(&self) -> bool {
        !matches!(self, Verdict::Pass | Verdict::Skipped)
    }

    pub fn difference(&self) -> Option<&Difference> {
        match self {
            Verdict::WrongAnswer(difference) | Verdict::BadExpected(difference) => Some(difference),
            _ => None,
        }
    }
}

/// A finding, with its file and what it means to the command at hand.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    pub file: Vec<u8>,
    pub finding: Finding,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
        }
    }
}
