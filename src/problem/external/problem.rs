//! The implementation of [`Problem`] that uses helper programs.

use std::collections::HashMap;
use std::ffi::OsString;
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::call::CheckRequest;
use super::checker::Checker;
use super::communication::Communication;
use super::form;
use super::helper::{Helper, HelperContext};
use super::limit_cases::LimitCases;
use super::normalize::{normalize, with_final_newline};
use super::validator::InputValidators;
use crate::os::{CHUNK_BYTES, Content};
use crate::problem::comparison::rejection_by_program;
use crate::problem::input::{CaseText, Disagreement, ExpectedOutput, HelperError, Input, Review};
use crate::problem::run::{FinishedRun, RunResult, SolutionRun};
use crate::problem::{FixedFiles, GeneratedInput, Problem, Properties};
use crate::program::{BuildOptions, RequestedLimits, RunRequest, Runner};
use crate::spec::{ExternalSpec, InputStyle, ProblemSpec};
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

/// The reference must answer a limit case in the time limit divided by this.
const LIMIT_CASE_TIME_DIVISOR: u32 = 3;

/// What is cached in place of the answer to a limit case that is dropped.
const NO_ANSWER: &[u8] = b"\0no answer\0";

/// A problem that is described by helper programs.
pub struct ExternalProblem {
    validators: InputValidators,
    reference: Option<Helper>,
    generators: Vec<Helper>,
    single_generators: Vec<Helper>,
    checker: Checker,
    communication: Communication,
    /// The validator that limit cases are made from, by its path.
    limit_cases: Option<(PathBuf, LimitCases)>,
    /// The limits for solutions, under which a limit case must be fair.
    limits: RequestedLimits,
    /// The reference's answer to each limit case that has one, by the fingerprint of the input.
    limit_answers: Mutex<HashMap<Box<[u8]>, Content<'static>>>,
}

impl ExternalProblem {
    /// The helper programs get the languages of `problem`, but not its compiler flags or sanitizers.
    pub fn new(
        spec: &ExternalSpec,
        problem: &ProblemSpec,
        runner: &Runner,
        warn: fn(String),
    ) -> ExternalProblem {
        let options = BuildOptions {
            compiler_flags: Vec::new(),
            sanitize: false,
            avoids_rebuilds: true,
            is_helper: true,
            ..problem.build_options.clone()
        };
        let runner = runner.child(None);
        let context = &Arc::new(HelperContext {
            options,
            runner,
            warn,
            caches_outputs: problem.caches_outputs,
        });
        let generator = |spec| Helper::new("generator", spec, context);
        ExternalProblem {
            limit_cases: spec.limit_validator.clone().map(|path| (path, LimitCases::new(context))),
            limits: problem.limits(),
            limit_answers: Mutex::default(),
            checker: Checker::new(spec, context),
            communication: Communication::new(spec, context),
            validators: InputValidators::new(&spec.validators, context),
            reference: spec.reference.as_ref().map(|spec| Helper::new("reference", spec, context)),
            generators: spec.generators.iter().map(generator).collect(),
            single_generators: spec.single_generators.iter().map(generator).collect(),
        }
    }

    /// Returns every helper program.
    fn helpers(&self) -> impl Iterator<Item = &Helper> {
        (self.reference.iter())
            .chain(self.communication.helper())
            .chain(self.checker.helpers())
            .chain(self.validators.helpers())
            .chain(&self.generators)
            .chain(&self.single_generators)
    }

    fn limit_cases(&self) -> Option<(&Helper, &LimitCases)> {
        let (path, cases) = self.limit_cases.as_ref()?;
        Some((self.validators.helpers().find(|helper| helper.path() == path)?, cases))
    }

    /// Keeps a limit case only if the real validator accepts it, and the reference answers it with
    /// time to spare. A validator's limits may be looser than the problem's own tests ever were.
    fn screen(&self, text: Content<'static>) -> Result<Option<Content<'static>>> {
        let input = ExternalInput { problem: self, text: with_final_newline(text.clone())? };
        let Some(reference) = &self.reference else { return Ok(None) };
        if self.validators.rejection(&input)?.is_some() {
            return Ok(None);
        }
        let limits = reference.limits_as_solution(self.limits);
        let time_limit = limits.cpu_time / LIMIT_CASE_TIME_DIVISOR;
        let fingerprint = input.fingerprint()?;
        let key =
            (&fingerprint, self.communication.file_names(), time_limit, limits.memory_megabytes);
        let answer = reference.cached(&key, || {
            let finished = input.run_reference(reference, Some(time_limit))?;
            let fits = finished.execution.usage.peak_memory <= Some(limits.memory_megabytes << 20);
            anyhow::Ok(match finished.result {
                RunResult::Output(answer) if fits => answer,
                _ => NO_ANSWER.into(),
            })
        })?;
        if answer.as_bytes() == Some(NO_ANSWER) {
            return Ok(None);
        }
        self.lock_limit_answers().insert(fingerprint, answer);
        Ok(Some(text))
    }

    fn lock_limit_answers(&self) -> MutexGuard<'_, HashMap<Box<[u8]>, Content<'static>>> {
        self.limit_answers.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Problem for ExternalProblem {
    fn properties(&self) -> &'static Properties {
        &PROPERTIES
    }

    fn helper_count(&self) -> usize {
        // Finding the limit cases comes last, because it waits for the build of the validator.
        self.helpers().count() + usize::from(self.limit_cases.is_some())
    }

    fn build_helper(&self, index: usize) -> Result<()> {
        match (self.helpers().nth(index), self.limit_cases()) {
            (Some(helper), _) => helper.build().map(drop),
            (None, Some((validator, cases))) => cases.prepare(validator),
            (None, None) => Ok(()),
        }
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

    fn run_generator(&self, call: GeneratorCall) -> Result<Option<Content<'static>>, HelperError> {
        if let Some((validator, cases)) = self.limit_cases()
            && let Some(number) = call.seed.filter(|_| validator.path() == call.generator)
        {
            let Some(text) = cases.input(validator, number.get())? else { return Ok(None) };
            return Ok(self.screen(text)?);
        }
        let mut generators = self.generators.iter().chain(&self.single_generators);
        let generator = generators
            .find(|generator| generator.path() == call.generator)
            .with_context(|| format!("{} is not a generator", escape::path(call.generator)))?;
        let arguments: Vec<OsString> =
            call.seed.iter().map(|seed| seed.to_string().into()).collect();
        generator.produce(&arguments).map(Some)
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
    fn run_reference(
        &self,
        reference: &Helper,
        time_limit_override: Option<Duration>,
    ) -> Result<FinishedRun> {
        let start = &|request: RunRequest| {
            reference.run_unchecked(RunRequest { time_limit_override, ..request }).map(Some)
        };
        let run = SolutionRun { start, expected: None, records_dialogue: false };
        self.problem.communication.run_reference(&self.text, run)?.context("interrupted")
    }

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

        let run = || {
            let finished = self.run_reference(reference, None)?;
            let fail = |cause: &str| Err(reference.failure_of(&finished.execution, cause));
            match finished.result {
                RunResult::Output(answer) => Ok(answer),
                RunResult::Accepted(_) => Ok(Content::EMPTY),
                RunResult::Failed(failure) => fail(&failure.to_string()),
                RunResult::Rejected(message) => fail(&message),
                RunResult::InteractorFailed(diagnostic) => Err(HelperError::Failed(diagnostic)),
            }
        };
        // The result of a dialogue also depends on the interactor.
        if self.problem.is_interactive() {
            return run().map(Some);
        }
        let fingerprint = self.fingerprint()?;
        if let Some(answer) = self.problem.lock_limit_answers().get(&fingerprint) {
            return Ok(Some(answer.clone()));
        }
        reference.cached(&(fingerprint, communication.file_names()), run).map(Some)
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
