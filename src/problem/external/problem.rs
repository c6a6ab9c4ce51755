//! The implementation of [`Problem`] that uses helper programs.

use std::ffi::OsString;
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, Read};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::call::CheckRequest;
use super::checker::Checker;
use super::communication::Communication;
use super::form;
use super::helper::{Helper, HelperContext};
use super::normalize::{normalize, with_final_newline};
use super::validator::InputValidators;
use crate::os::{CHUNK_BYTES, Content};
use crate::problem::comparison::rejection_by_program;
use crate::problem::input::{CaseText, Disagreement, ExpectedOutput, HelperError, Input, Review};
use crate::problem::run::{FinishedRun, RunResult, SolutionRun};
use crate::problem::{FixedFiles, GeneratedInput, Problem, Properties};
use crate::program::{BuildOptions, RunRequest, Runner};
use crate::spec::{ExternalSpec, InputStyle};
use crate::suite::{GeneratorCall, SizeLimit};
use crate::text::compare::Difference;
use crate::text::words::pluralize;
use crate::text::{Code, Diagnostic, Parsed, escape, to_utf8_with_lf};

/// The size of the largest case file of a problem other than the game.
pub const SIZE_LIMIT: SizeLimit =
    SizeLimit { bytes: 256 << 20, help: "split it into smaller cases" };

const PROPERTIES: Properties = Properties {
    size_limit: SIZE_LIMIT,
    has_cheap_cases: false,
    input_noun: "input",
    duplicate_message: "this input is the same as",
    wrong_problem_hint: None,
    draw: |_, _| None,
};

/// Spreads the user's seeds apart, so that consecutive seeds do not give the same inputs.
const SEED_STRIDE: u64 = 1_000_003;

/// A generator's seed is below this, so that it fits the `int` of every language.
const SEED_LIMIT: u64 = 1 << 31;

/// A problem that is described by helper programs.
pub struct ExternalProblem {
    validators: InputValidators,
    reference: Option<Helper>,
    generators: Vec<Helper>,
    single_generators: Vec<Helper>,
    checker: Checker,
    communication: Communication,
}

impl ExternalProblem {
    /// Returns the problem that `spec` describes.
    ///
    /// They use the languages of `solution_options`, but not its compiler flags or sanitizers.
    pub fn new(
        spec: &ExternalSpec,
        solution_options: &BuildOptions,
        runner: &Runner,
        warn: fn(String),
    ) -> ExternalProblem {
        let options = BuildOptions {
            compiler_flags: Vec::new(),
            sanitize: false,
            avoids_rebuilds: true,
            ..solution_options.clone()
        };
        let runner = runner.child(None);
        let context = &Arc::new(HelperContext { options, runner, warn });
        let generator = |spec| Helper::new("generator", spec, context);
        ExternalProblem {
            checker: Checker::new(spec, context),
            communication: Communication::new(spec, context),
            validators: InputValidators::new(&spec.validators, context),
            reference: spec.reference.as_ref().map(|spec| Helper::new("reference", spec, context)),
            generators: spec.generators.iter().map(generator).collect(),
            single_generators: spec.single_generators.iter().map(generator).collect(),
        }
    }

    /// Returns every helper program. The reference is first, so that its build is already in the
    /// cache when it is also judged as a solution.
    fn helpers(&self) -> impl Iterator<Item = &Helper> {
        (self.reference.iter())
            .chain(self.communication.helper())
            .chain(self.checker.helpers())
            .chain(self.validators.helpers())
            .chain(&self.generators)
            .chain(&self.single_generators)
    }
}

impl Problem for ExternalProblem {
    fn properties(&self) -> &'static Properties {
        &PROPERTIES
    }

    fn helper_count(&self) -> usize {
        self.helpers().count()
    }

    fn build_helper(&self, index: usize) -> Result<()> {
        if let Some(helper) = self.helpers().nth(index) {
            helper.build()?;
        }
        Ok(())
    }

    fn parse_input<'a>(&'a self, file: Content<'a>) -> Result<Parsed<Option<Box<dyn Input + 'a>>>> {
        let Parsed { value: text, mut diagnostics } = normalize(file)?;
        let input = ExternalInput { problem: self, text: with_final_newline(text)? };
        if let Some(rejection) = self.validators.rejection(&input)? {
            diagnostics.push(rejection);
            return Ok(Parsed { value: None, diagnostics });
        }
        Ok(Parsed { value: Some(Box::new(input)), diagnostics })
    }

    fn rejection_as_stored(&self, file: Content) -> Result<Option<Diagnostic>> {
        self.validators.rejection(&ExternalInput { problem: self, text: file })
    }

    fn parse_expected<'a>(
        &self,
        file: Content<'a>,
        _input: Option<&dyn Input>,
    ) -> Result<Parsed<Option<Content<'a>>>> {
        Ok(normalize(file)?.map(Some))
    }

    fn fix(&self, input: Option<&[u8]>, expected: Option<&[u8]>) -> FixedFiles {
        FixedFiles { input: input.and_then(form::fix), expected: expected.and_then(form::fix) }
    }

    fn has_validator(&self) -> bool {
        self.validators.can_all_run()
    }

    fn has_reference(&self) -> bool {
        self.reference.is_some()
    }

    fn is_interactive(&self) -> bool {
        self.communication.helper().is_some()
    }

    fn run_generator(&self, call: GeneratorCall) -> Result<Content<'static>, HelperError> {
        let mut generators = self.generators.iter().chain(&self.single_generators);
        let generator = generators
            .find(|generator| generator.path() == call.generator)
            .with_context(|| format!("{} is not a generator", escape::path(call.generator)))?;
        let arguments: Vec<OsString> =
            call.seed.iter().map(|seed| seed.to_string().into()).collect();
        generator.produce(&arguments)
    }

    fn generate(&self, _style: InputStyle, seed: u64, index: usize) -> Result<GeneratedInput> {
        ensure!(!self.generators.is_empty(), "this problem has no generator");
        let generator = &self.generators[index % self.generators.len()];
        let generator_seed = seed.wrapping_mul(SEED_STRIDE).wrapping_add(index as u64) % SEED_LIMIT;
        match generator.produce(&[generator_seed.to_string().into()]) {
            Ok(text) => Ok(GeneratedInput {
                purpose: "generated",
                generator_seed: Some(generator_seed),
                text: text.into_bytes()?.into_owned(),
            }),
            Err(error) => {
                bail!("{}, on the seed {generator_seed}", error.into_diagnostic()?.message)
            }
        }
    }
}

/// An input whose format only the helper programs know.
struct ExternalInput<'a> {
    problem: &'a ExternalProblem,
    text: Content<'a>,
}

impl ExternalInput<'_> {
    fn compare_with_answer(
        &self,
        expected: &Content,
        answer: &Content,
    ) -> Result<Option<Difference>, HelperError> {
        // A checker program may never read its expected file, so both texts must be checked as
        // the output.
        if let Checker::Programs(_) = self.problem.checker
            && let Review::Rejected(difference) = self.review_output(answer, expected)?
        {
            return Ok(Some(rejection_by_program(difference.message, expected, answer)?));
        }
        Ok(self.review_output(expected, answer)?.into_difference())
    }
}

impl Input for ExternalInput<'_> {
    fn text(&self) -> Content<'_> {
        self.text.borrowed()
    }

    fn answer(&self) -> Result<Option<Content<'static>>, HelperError> {
        let ExternalProblem { reference, communication, .. } = self.problem;
        let Some(reference) = reference else { return Ok(None) };
        // Without a checker, an interactive problem has no output that could be an answer.
        if let Communication::Interactive(interactor) = communication
            && !interactor.has_checker
        {
            return Ok(None);
        }

        let start = &|request: RunRequest| reference.run_unchecked(request).map(Some);
        let run = SolutionRun { start, expected: None, records_dialogue: false };
        let finished = communication.run_reference(&self.text, run)?.context("interrupted")?;
        let fail = |cause: &str| Err(reference.failure_of(&finished.execution, cause));
        match finished.result {
            RunResult::Output(answer) => Ok(Some(answer)),
            RunResult::Accepted(_) => Ok(None),
            RunResult::Failed(failure) => fail(&failure.to_string()),
            RunResult::Rejected(message) => fail(&message),
            RunResult::InteractorFailed(diagnostic) => Err(HelperError::Failed(diagnostic)),
        }
    }

    fn run_solution(&self, run: SolutionRun) -> Result<Option<FinishedRun>> {
        let ExternalProblem { reference, communication, .. } = self.problem;
        let Some(mut finished) = communication.run(&self.text, run)? else { return Ok(None) };
        if let RunResult::Rejected(_) = finished.result
            && let Some((interactor, reference)) =
                communication.testable_interactor().zip(reference.as_ref())
        {
            let start = &|request: RunRequest| reference.run_unchecked(request).map(Some);
            let of_reference = communication
                .run(&self.text, SolutionRun { start, records_dialogue: false, ..run })?;
            if let Some(FinishedRun { result: RunResult::Rejected(message), .. }) = of_reference {
                let cause =
                    format!("it rejects even the reference, so one of the two is wrong: {message}");
                let diagnostic = interactor.failure(&cause, b"").into_diagnostic()?;
                finished.result = RunResult::InteractorFailed(Box::new(diagnostic));
            }
        }
        Ok(Some(finished))
    }

    fn review_output(&self, expected: &Content, output: &Content) -> Result<Review, HelperError> {
        self.problem.checker.check(CheckRequest { input: &self.text, expected, output })
    }

    fn check_expected(
        &self,
        expected: ExpectedOutput,
        answer: &Content,
    ) -> Result<Option<Disagreement>, HelperError> {
        let Some(difference) = self.compare_with_answer(expected.text, answer)? else {
            return Ok(None);
        };
        let diagnostic = Diagnostic::new(
            Code::WrongOutput,
            format!("the expected output disagrees with the reference: {}", difference.message),
            "if the reference is right, `snakejudge bless --force` writes its answer",
        );
        Ok(Some(Disagreement { diagnostic, difference }))
    }

    fn clean_copies(&self, expected: &Content) -> io::Result<Vec<CaseText>> {
        Ok(vec![CaseText {
            input: to_utf8_with_lf(&self.text.to_bytes()?).into_owned(),
            expected: to_utf8_with_lf(&expected.to_bytes()?).into_owned(),
        }])
    }

    fn describe_size(&self) -> String {
        pluralize(self.text.size() as usize, "byte")
    }

    fn fingerprint(&self) -> io::Result<Box<[u8]>> {
        let mut hasher = DefaultHasher::new();
        let mut reader = self.text.open()?;
        let mut buffer = vec![0; CHUNK_BYTES.min(self.text.size() as usize)];
        while let length @ 1.. = reader.read(&mut buffer)? {
            hasher.write(&buffer[..length]);
        }
        Ok(hasher.finish().to_le_bytes().into())
    }
}
