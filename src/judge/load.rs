//! The first half of the pipeline: read, validate, reference. Every command that takes cases goes
//! through here.

use std::borrow::Cow;

use anyhow::Result;

use crate::problem::{Input, Problem};
use crate::suite::{Case, CaseFile, CaseReader};
use crate::text::compare::Difference;
use crate::text::{Category, Code, Diagnostic, Severity};

/// A worker's buffers.
#[derive(Default)]
pub struct Readers {
    pub input: CaseReader,
    pub output: CaseReader,
}

/// Which findings a command minds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Policy {
    /// Form is ignored, and a broken rule is a warning.
    Lenient,
    /// Form is ignored, and a broken rule is an error.
    Strict,
    /// Form is a warning, and a broken rule is an error.
    Pedantic,
}

impl Policy {
    pub fn apply(self, file: Vec<u8>, diagnostic: Diagnostic) -> Option<Diagnostic> {
        let severity = match (diagnostic.code.kind(), self) {
            (Category::Form, Policy::Lenient | Policy::Strict) => return None,
            (Category::Form, Policy::Pedantic) | (Category::Rule, Policy::Lenient) => {
                Severity::Warning
            }
            _ if diagnostic.code == Code::DuplicateBoard => Severity::Warning,
            _ => Severity::Error,
        };
        Some(Diagnostic { severity, file, ..diagnostic })
    }
}

/// A case as far as it could be made out. The findings say why a part is `None`.
#[derive(Default)]
pub struct Loaded<'a> {
    pub input: Option<Input<'a>>,
    pub expected: Option<Cow<'a, [u8]>>,
    /// The reference's answer.
    pub answer: Option<Vec<u8>>,
    /// How the expected output differs from that.
    pub dispute: Option<Box<Difference>>,
    /// The input's, then the output's.
    pub diagnostics: Vec<Diagnostic>,
}

impl Loaded<'_> {
    /// Whether the reference has confirmed the expected output.
    pub fn agrees(&self) -> bool {
        self.answer.is_some() && self.expected.is_some() && self.dispute.is_none()
    }

    pub fn breaks_a_rule(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.code.kind() == Category::Rule)
    }

    pub fn lacks_an_output(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.code == Code::MissingOutput)
    }
}

pub fn load<'a>(
    problem: &Problem,
    case: Case,
    readers: &'a mut Readers,
    policy: Policy,
) -> Result<Loaded<'a>> {
    let mut loaded = Loaded::default();
    let mut note = |file: CaseFile, diagnostics: Vec<Diagnostic>| {
        let minded =
            diagnostics.into_iter().filter_map(|diagnostic| policy.apply(file.name(), diagnostic));
        loaded.diagnostics.extend(minded);
    };
    let limit = problem.size_limit();

    let input = case.input().map(|file| readers.input.read(file, limit)).transpose()?;
    match input.unwrap_or_else(|| Err(missing_input())) {
        Ok(bytes) => {
            let reading = problem.validator.validate(bytes, &problem.runner)?;
            note(case.file(), reading.diagnostics);
            match reading.value.as_ref().map_or(Ok(Ok(None)), |input| problem.answer(input))? {
                Ok(answer) => (loaded.input, loaded.answer) = (reading.value, answer),
                Err(diagnostic) => note(case.file(), vec![diagnostic]),
            }
        }
        Err(diagnostic) => note(case.file(), vec![diagnostic]),
    }

    let Some(file) = case.output() else {
        if let (Case::Stdin(_), true) = (case, problem.reference.is_some()) {
            loaded.expected = loaded.answer.clone().map(Cow::Owned);
        } else if case.file().is_case_file() {
            note(case.file(), vec![missing_output("this input has no expected output")]);
        }
        return Ok(loaded);
    };
    match readers.output.read(file, limit)? {
        Ok(bytes) => {
            let reading = problem.validator.read_output(loaded.input.as_ref(), bytes);
            note(file, reading.diagnostics);
            match (&loaded.input, &reading.value, &loaded.answer) {
                (_, None, _) => note(file, vec![missing_output("the expected output is blank")]),
                (Some(input), Some(expected), Some(answer)) => {
                    match problem.dispute(input, (bytes, expected), answer)? {
                        Ok(None) => {}
                        Ok(Some((diagnostic, how))) => {
                            note(file, vec![diagnostic]);
                            loaded.dispute = Some(Box::new(how));
                        }
                        Err(diagnostic) => {
                            note(file, vec![diagnostic]);
                            return Ok(loaded);
                        }
                    }
                }
                _ => {}
            }
            loaded.expected = reading.value;
        }
        Err(diagnostic) => note(file, vec![diagnostic]),
    }
    Ok(loaded)
}

fn missing_input() -> Diagnostic {
    let help = "add the input beside it, or delete this file";
    Diagnostic::new(Code::MissingInput, "this expected output has no input", help)
}

fn missing_output(message: &str) -> Diagnostic {
    let help = "write the answer yourself or, for a board, let `snakejudge bless` do it";
    Diagnostic::new(Code::MissingOutput, message, help)
}
