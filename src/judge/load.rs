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

const MISSING_OUTPUT_HELP: &str = "write it yourself or, for a board, run `snakejudge bless`";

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
    pub fn is_confirmed(&self) -> bool {
        self.answer.is_some() && self.expected.is_some() && self.disagreement.is_none()
    }

    /// Whether the input can be solved but breaks a rule of the problem.
    pub fn breaks_a_rule(&self) -> bool {
        self.diagnostics.iter().any(is_rule_violation)
    }

    pub fn lacks_an_output(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.code == Code::MissingOutput)
    }
}

pub(super) fn is_rule_violation(diagnostic: &Diagnostic) -> bool {
    diagnostic.code.category() == Category::RuleViolation
}

/// An error means that the command cannot go on, and is never about one file.
pub fn load<'a>(
    problem: &'a dyn Problem,
    case: Case,
    readers: &'a mut Readers,
    strictness: Strictness,
) -> Result<LoadedCase<'a>> {
    let mut loader = CaseLoader { problem, strictness, loaded: LoadedCase::default() };
    match case.input() {
        Some(file) => loader.load_input(file, &mut readers.input)?,
        None => {
            let help = "add the input beside it, or delete this file";
            let help = case.file().rename_advice().unwrap_or(help);
            let message = "this expected output has no input";
            loader.report(case.file(), [Diagnostic::new(Code::MissingInput, message, help)]);
        }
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
            let message = "the expected output is blank";
            self.report(file, [Diagnostic::new(Code::MissingOutput, message, MISSING_OUTPUT_HELP)]);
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
            let help = case.file().rename_advice().unwrap_or(MISSING_OUTPUT_HELP);
            let message = "this input has no expected output";
            self.report(case.file(), [Diagnostic::new(Code::MissingOutput, message, help)]);
        }
    }

    /// If the file cannot be read or generated, this reports why and returns `None`.
    fn read(&mut self, file: CaseFile, reader: &'a mut CaseReader) -> Result<Option<Content<'a>>> {
        let failure = match file.generator_call().map(|call| self.problem.run_generator(call)) {
            Some(Ok(text)) => {
                self.loaded.is_dropped = text.is_none();
                return Ok(text);
            }
            Some(Err(error)) => error.into_diagnostic()?,
            None => match reader.read(file, self.problem.properties().size_limit) {
                Ok(content) => return Ok(Some(content)),
                Err(ReadError::Case(diagnostic)) => diagnostic,
                Err(ReadError::Fatal(error)) => return Err(error),
            },
        };
        self.report(file, [failure]);
        Ok(None)
    }

    fn report(&mut self, file: CaseFile, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        for diagnostic in diagnostics {
            self.loaded.diagnostics.extend(classify(diagnostic, file.name(), self.strictness));
        }
    }
}

/// Notices when the inputs of a suite seem to belong to a different problem.
#[derive(Default)]
pub struct InputValidity {
    /// What to tell the user about the wrong problem.
    hint: Option<&'static str>,
    has_valid: bool,
    /// This includes inputs that only break a rule, because a few inputs of any problem parse by
    /// accident, as `0 0` does for the game.
    has_invalid: bool,
}

impl InputValidity {
    pub(super) fn new(problem: &dyn Problem) -> InputValidity {
        InputValidity { hint: problem.properties().wrong_problem_hint, ..InputValidity::default() }
    }

    /// Takes the diagnostics of one case.
    pub(super) fn add(&mut self, diagnostics: &[Diagnostic]) {
        let codes = || diagnostics.iter().map(|diagnostic| diagnostic.code);
        if !codes().any(|code| matches!(code, Code::MissingInput | Code::Unreadable)) {
            let is_invalid = codes().any(|code| {
                matches!(code.category(), Category::Unusable | Category::RuleViolation)
            });
            self.has_invalid |= is_invalid;
            self.has_valid |= !is_invalid;
        }
    }

    pub fn wrong_problem_hint(&self) -> Option<&'static str> {
        self.hint.filter(|_| self.has_invalid && !self.has_valid)
    }
}
