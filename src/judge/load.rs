//! Loading a case: reading its files, validating the input, and checking the expected output
//! against the reference.

use anyhow::Result;

use crate::os::Content;
use crate::problem::Problem;
use crate::problem::input::{ExpectedOutput, Input};
use crate::spec::Strictness;
use crate::suite::{Case, CaseFile, CaseReader, ReadError, Suite};
use crate::text::compare::Difference;
use crate::text::{Category, Code, Diagnostic, Severity};
use crate::workers::ItemCost;

/// The buffers that one worker reuses for the two files of every case.
#[derive(Default)]
pub struct Readers {
    pub input: CaseReader,
    pub output: CaseReader,
}

/// A case, as far as it could be loaded. If a part is `None`, the diagnostics say why.
#[derive(Default)]
pub struct LoadedCase<'a> {
    pub input: Option<Box<dyn Input + 'a>>,
    pub expected: Option<Content<'a>>,
    /// The reference's answer. It is also `None` if the problem has no reference.
    pub answer: Option<Content<'static>>,
    /// How the expected output differs from the reference's answer, if it does.
    pub disagreement: Option<Box<Difference>>,
    /// The diagnostics of the input, followed by those of the expected output.
    pub diagnostics: Vec<Diagnostic>,
    /// Whether it is a limit case that has turned out not to exist. It then has no other part.
    pub is_dropped: bool,
}

impl LoadedCase<'_> {
    /// Returns true if the reference has confirmed the expected output.
    pub fn is_confirmed(&self) -> bool {
        self.answer.is_some() && self.expected.is_some() && self.disagreement.is_none()
    }

    /// Returns true if the input can be solved but breaks a rule of the problem.
    pub fn breaks_a_rule(&self) -> bool {
        self.diagnostics
            .iter()
            .any(|diagnostic| diagnostic.code.category() == Category::RuleViolation)
    }

    /// Returns true if the expected output is missing or blank.
    pub fn lacks_an_output(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.code == Code::MissingOutput)
    }
}

/// Loads one case. An error means that the command cannot go on, and is never about one file.
pub fn load<'a>(
    problem: &'a dyn Problem,
    case: Case,
    readers: &'a mut Readers,
    strictness: Strictness,
) -> Result<LoadedCase<'a>> {
    let mut loader = CaseLoader { problem, strictness, loaded: LoadedCase::default() };
    match case.input() {
        Some(file) => loader.load_input(file, &mut readers.input)?,
        None => loader.report(case.file(), [with_rename_advice(missing_input(), case)]),
    }
    // The expected file of an interactive problem is data for the interactor, not an output.
    if !(problem.is_interactive() && case.output().is_some()) {
        loader.ask_reference(case.file())?;
    }
    match case.output() {
        Some(file) => loader.load_expected(file, &mut readers.output)?,
        None => loader.handle_missing_output(case),
    }
    Ok(loader.loaded)
}

/// Estimates the cost of loading one case of `suite`, which tells the workers how to share them.
pub fn cost<'a>(problem: &dyn Problem, suite: &'a Suite) -> ItemCost<'a> {
    if problem.properties().has_cheap_cases {
        ItemCost::SmallReads(suite)
    } else {
        ItemCost::ProgramRun
    }
}

/// Gives a diagnostic its file name and its severity, or drops it if `strictness` ignores it.
pub fn classify(
    diagnostic: Diagnostic,
    file_name: Vec<u8>,
    strictness: Strictness,
) -> Option<Diagnostic> {
    let severity = match (diagnostic.code.category(), strictness) {
        (Category::Formatting, _) if diagnostic.affects_judging => Severity::Warning,
        (Category::Formatting, Strictness::Lenient | Strictness::Strict) => return None,
        (Category::Formatting, Strictness::Pedantic) => Severity::Warning,
        (Category::RuleViolation, Strictness::Lenient) => Severity::Warning,
        _ if diagnostic.code == Code::DuplicateBoard => Severity::Warning,
        _ => Severity::Error,
    };
    Some(Diagnostic { severity, file: file_name, ..diagnostic })
}

struct CaseLoader<'a> {
    problem: &'a dyn Problem,
    strictness: Strictness,
    loaded: LoadedCase<'a>,
}

impl<'a> CaseLoader<'a> {
    fn load_input(&mut self, file: CaseFile, reader: &'a mut CaseReader) -> Result<()> {
        let Some(content) = self.read(file, reader)? else { return Ok(()) };
        let parsed = self.problem.parse_input(content)?;
        self.report(file, parsed.diagnostics);
        self.loaded.input = parsed.value;
        Ok(())
    }

    /// Gets the answer to the input in `file`. If the reference fails, the input cannot be used.
    fn ask_reference(&mut self, file: CaseFile) -> Result<()> {
        let Some(input) = &self.loaded.input else { return Ok(()) };
        match input.answer() {
            Ok(answer) => self.loaded.answer = answer,
            Err(error) => {
                self.loaded.input = None;
                self.report(file, [error.into_diagnostic()?]);
            }
        }
        Ok(())
    }

    fn load_expected(&mut self, file: CaseFile, reader: &'a mut CaseReader) -> Result<()> {
        let Some(content) = self.read(file, reader)? else { return Ok(()) };
        let parsed = self.problem.parse_expected(content.clone(), self.loaded.input.as_deref())?;
        self.report(file, parsed.diagnostics);

        let Some(expected) = parsed.value else {
            self.report(file, [missing_output("the expected output is blank")]);
            return Ok(());
        };
        if let (Some(input), Some(answer)) = (&self.loaded.input, &self.loaded.answer) {
            match input.check_expected(ExpectedOutput { file: &content, text: &expected }, answer) {
                Ok(None) => {}
                Ok(Some(disagreement)) => {
                    self.report(file, [disagreement.diagnostic]);
                    self.loaded.disagreement = Some(Box::new(disagreement.difference));
                }
                // The checker failed, so the expected output cannot be trusted.
                Err(error) => {
                    self.report(file, [error.into_diagnostic()?]);
                    return Ok(());
                }
            }
        }
        self.loaded.expected = Some(expected);
        Ok(())
    }

    fn handle_missing_output(&mut self, case: Case) {
        // If the input could not be loaded, it is unknown whether there would have been an answer.
        let may_have_answer = self.loaded.answer.is_some() || self.loaded.input.is_none();
        if self.problem.is_interactive() {
            self.loaded.expected = Some(self.loaded.answer.clone().unwrap_or_default());
        } else if matches!(case, Case::AnsweredByReference(_)) && may_have_answer {
            self.loaded.expected = self.loaded.answer.clone();
        } else if !case.file().may_hide_cases() {
            let diagnostic = missing_output("this input has no expected output");
            self.report(case.file(), [with_rename_advice(diagnostic, case)]);
        }
    }

    /// Returns the contents of a file, or reports why it cannot be read or generated and returns
    /// `None`.
    fn read(&mut self, file: CaseFile, reader: &'a mut CaseReader) -> Result<Option<Content<'a>>> {
        if let Some(call) = file.generator_call() {
            return match self.problem.run_generator(call) {
                Ok(text) => {
                    self.loaded.is_dropped = text.is_none();
                    Ok(text)
                }
                Err(error) => {
                    self.report(file, [error.into_diagnostic()?]);
                    Ok(None)
                }
            };
        }
        match reader.read(file, self.problem.properties().size_limit) {
            Ok(content) => Ok(Some(content)),
            Err(ReadError::Case(diagnostic)) => {
                self.report(file, [diagnostic]);
                Ok(None)
            }
            Err(ReadError::Fatal(error)) => Err(error),
        }
    }

    fn report(&mut self, file: CaseFile, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        for diagnostic in diagnostics {
            if let Some(classified) = classify(diagnostic, file.name(), self.strictness) {
                self.loaded.diagnostics.push(classified);
            }
        }
    }
}

/// Replaces the help for an incomplete case whose other file is there under a slightly wrong name.
fn with_rename_advice(diagnostic: Diagnostic, case: Case) -> Diagnostic {
    match case.file().rename_advice() {
        Some(advice) => Diagnostic { help: advice.to_owned(), ..diagnostic },
        None => diagnostic,
    }
}

fn missing_input() -> Diagnostic {
    let help = "add the input beside it, or delete this file";
    Diagnostic::new(Code::MissingInput, "this expected output has no input", help)
}

fn missing_output(message: &str) -> Diagnostic {
    let help = "write it yourself or, for a board, run `snakejudge bless`";
    Diagnostic::new(Code::MissingOutput, message, help)
}
