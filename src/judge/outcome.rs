//! What came of a case, as plain data.

use std::time::Duration;

use crate::os::Usage;
use crate::problem::Input;
use crate::program::RunFailure;
use crate::snakes::hunt::{Evidence, Observation};
use crate::text::compare::Difference;
use crate::text::{Code, Diagnostic, Severity, escape};

#[derive(Debug)]
pub struct Outcome {
    pub verdict: Verdict,
    pub time: Duration,
    pub diagnostics: Vec<Diagnostic>,
    /// What a program is given. Kept only if the case failed or a program ran.
    pub input: Option<TextPrefix>,
    /// Words that show the answer to be right. Made only if two answers differ.
    pub proof: Option<String>,
    pub run: Option<Box<RunRecord>>,
}

impl Outcome {
    pub fn new(verdict: Verdict) -> Outcome {
        Outcome {
            verdict,
            time: Duration::ZERO,
            diagnostics: Vec::new(),
            input: None,
            proof: None,
            run: None,
        }
    }

    /// Adds what the reports need of the input, which has this `text`.
    pub(super) fn on(self, input: &Input, text: &[u8]) -> Outcome {
        let proof = self.verdict.difference().and_then(|difference| input.proof(difference));
        Outcome { input: Some(TextPrefix::of(text)), proof, ..self }
    }

    /// Tells `evidence` what a program did, if one ran.
    pub(super) fn record(&self, evidence: &mut Evidence) {
        let (Some(input), Some(run)) = (self.input.as_ref().and_then(TextPrefix::whole), &self.run)
        else {
            return;
        };
        let seen = match self.verdict {
            _ if self.is_exhausted() => Observation::Exhausted,
            Verdict::Failed(RunFailure::Crash(_)) => Observation::Nonsense,
            Verdict::Failed(_) => Observation::Runaway,
            _ => (run
                .stdout
                .whole()
                .and_then(|text| str::from_utf8(text).ok()?.trim().parse().ok()))
            .map_or(Observation::Nonsense, |number| Observation::Number(number, run.usage.time())),
        };
        evidence.add(input, seen);
    }

    /// Whether a program ran out of CPU time or memory.
    pub(super) fn is_exhausted(&self) -> bool {
        matches!(self.verdict, Verdict::Failed(RunFailure::Cpu { .. } | RunFailure::Memory { .. }))
    }

    pub fn trouble(&self) -> Option<&str> {
        if let Verdict::Trouble(cause) = &self.verdict { Some(cause) } else { None }
    }

    /// The finding that says why the case failed, where a file is at fault.
    pub fn cause(&self) -> Option<&Diagnostic> {
        self.diagnostics.iter().find(|diagnostic| diagnostic.severity == Severity::Error)
    }
}

/// The start of a text that may be long.
#[derive(Clone, Debug)]
pub struct TextPrefix {
    pub bytes: Vec<u8>,
    /// That of the whole text.
    pub size: usize,
}

impl TextPrefix {
    const LENGTH: usize = 16 << 10;

    pub fn of(text: &[u8]) -> TextPrefix {
        let rest = escape::tail(text, text.len().saturating_sub(TextPrefix::LENGTH));
        TextPrefix { bytes: text[..text.len() - rest.len()].to_vec(), size: text.len() }
    }

    pub fn whole(&self) -> Option<&[u8]> {
        (self.bytes.len() == self.size).then_some(&self.bytes)
    }
}

/// One run of a user's program.
#[derive(Debug)]
pub struct RunRecord {
    pub usage: Usage,
    pub stdout: TextPrefix,
    /// If it was long, only its start and its end.
    pub stderr: Vec<u8>,
}

#[derive(Debug)]
pub enum Verdict {
    Pass,
    Skipped,
    WrongAnswer(Box<Difference>),
    /// The expected file differs from the reference's answer, which is the `actual` side.
    BadExpected(Box<Difference>),
    Failed(RunFailure),
    /// A finding with this code keeps the case from being judged.
    Broken(Code),
    /// The checker failed, in these words.
    Unchecked(String),
    /// The judge or the machine could not run the program, in these words.
    Trouble(String),
}

impl Verdict {
    pub fn name(&self) -> &'static str {
        match self {
            Verdict::Pass => "pass",
            Verdict::Skipped => "skipped",
            Verdict::WrongAnswer(_) => "wrong-answer",
            Verdict::BadExpected(_) => "bad-expected",
            Verdict::Failed(RunFailure::Output { .. }) => "output-limit",
            Verdict::Failed(RunFailure::Memory { .. }) => "memory-limit",
            Verdict::Failed(RunFailure::Cpu { .. } | RunFailure::Clock { .. }) => "time-limit",
            Verdict::Failed(RunFailure::Crash(_)) => "runtime-error",
            Verdict::Broken(Code::TooLarge | Code::Unreadable) => "io-error",
            Verdict::Broken(
                code @ (Code::MissingOutput | Code::MissingInput | Code::JudgeError),
            ) => code.name(),
            Verdict::Broken(_) => "invalid-input",
            Verdict::Unchecked(_) | Verdict::Trouble(_) => Code::JudgeError.name(),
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
