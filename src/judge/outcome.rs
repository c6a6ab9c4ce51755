//! What came of a case, as plain data.

use std::time::Duration;

use snakejudge::Board;

use crate::os::Usage;
use crate::program::Fault;
use crate::text::compare::Difference;
use crate::text::{Code, Finding, Severity};

#[derive(Debug)]
pub struct Outcome {
    pub verdict: Verdict,
    pub time: Duration,
    pub findings: Vec<Finding>,
    /// Kept only if the case failed or a program ran.
    pub board: Option<Box<Board>>,
    pub run: Option<Box<Run>>,
}

impl Outcome {
    pub fn new(verdict: Verdict) -> Outcome {
        Outcome { verdict, time: Duration::ZERO, findings: Vec::new(), board: None, run: None }
    }

    /// The finding that says why the case failed, where a file is at fault.
    pub fn cause(&self) -> Option<&Finding> {
        self.findings.iter().find(|finding| finding.severity == Severity::Error)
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
    /// A finding with this code keeps the case from being judged.
    Broken(Code),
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
            Verdict::Broken(Code::TooLarge | Code::Unreadable) => "io-error",
            Verdict::Broken(code @ (Code::MissingOutput | Code::MissingInput)) => code.name(),
            Verdict::Broken(_) => "invalid-input",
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
