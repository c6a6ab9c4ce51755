//! Any problem other than the game. Its behaviour comes from helper programs: validators, a
//! reference solution, generators, checkers and an interactor. All of them are optional.

mod arbiter;
mod form;
mod helper;
mod limit_cases;
mod own_error;
mod validator;

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, Read};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::input::{
    CaseText, Disagreement, ExpectedOutput, FinishedRun, HelperError, Input, Review, RunResult,
    SolutionRun, compare_outputs, rejection_by_program,
};
use super::{FixedFiles, GeneratedInput, Problem, Properties};
use crate::os::{CHUNK_BYTES, Content, lock};
use crate::program::{
    BuildOptions, Channel, FileNames, OutputOrigin, RequestedLimits, RunRequest, Runner,
};
use crate::spec::{CheckerSpec, ExternalSpec, HelperSpec, InputStyle, Io, ProblemSpec};
use crate::suite::{GeneratorCall, SizeLimit};
use crate::text::compare::{Comparison, Outputs};
use crate::text::words::pluralize;
use crate::text::{Code, Diagnostic, Parsed, escape, to_utf8_with_lf};
use arbiter::{Arbiter, interactor_failure, rejects_even};
use helper::{Helper, HelperContext};
use limit_cases::LimitCases;
use validator::{Validator, first_rejection};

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

pub struct ExternalProblem {
    validators: Vec<Validator>,
    reference: Option<Helper>,
    generators: Vec<Helper>,
    single_generators: Vec<Helper>,
    checker: Option<Arbiter>,
    /// It applies only if there is no checker.
    comparison: Comparison,
    /// Whether several outputs are correct, so that a difference proves nothing.
    needs_checker: bool,
    interactor: Option<Arbiter>,
    file_names: Option<FileNames>,
    /// The index of the validator that limit cases are made from.
    limit_validator: Option<usize>,
    limit_cases: OnceLock<Result<LimitCases>>,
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
        let (runner, caches_outputs) = (runner.child(None), problem.caches_outputs);
        let context = &Arc::new(HelperContext { options, runner, warn, caches_outputs });
        let helpers = |role, specs: &[HelperSpec]| -> Vec<Helper> {
            specs.iter().map(|spec| Helper::new(role, spec, context)).collect()
        };
        let checker = match &spec.checker {
            CheckerSpec::Compare(_) => None,
            CheckerSpec::Programs { programs, convention } => {
                Some(Arbiter::new(helpers("checker", programs), *convention))
            }
        };
        let comparison = spec.checker.comparison();
        let (interactor, file_names) = match &spec.io {
            Io::Streams => (None, None),
            Io::Files(names) => (None, Some(names.clone())),
            Io::Interactive { program, convention } => {
                let helper = Helper::new("interactor", program, context);
                (Some(Arbiter::new(vec![helper], *convention)), None)
            }
        };
        let mut validator_paths = spec.validators.iter().map(|spec| Some(&spec.program.path));
        ExternalProblem {
            validators: spec.validators.iter().map(|spec| Validator::new(spec, context)).collect(),
            reference: spec.reference.as_ref().map(|spec| Helper::new("reference", spec, context)),
            generators: helpers("generator", &spec.generators),
            single_generators: helpers("generator", &spec.single_generators),
            checker,
            comparison,
            needs_checker: spec.needs_checker && comparison.tolerance.is_none(),
            interactor,
            file_names,
            limit_validator: validator_paths.position(|path| path == spec.limit_validator.as_ref()),
            limit_cases: OnceLock::new(),
            limits: problem.limits,
            limit_answers: Mutex::default(),
        }
    }

    fn helpers(&self) -> impl Iterator<Item = &Helper> {
        (self.reference.iter())
            .chain(self.interactor.iter().chain(&self.checker).flat_map(|arbiter| &arbiter.helpers))
            .chain(self.validators.iter().map(|validator| &validator.helper))
            .chain(&self.generators)
            .chain(&self.single_generators)
    }

    /// Finds the limit cases, or waits for the thread that does.
    fn limit_cases(&self, validator: usize) -> Result<&LimitCases> {
        let find = || LimitCases::find(&self.validators[validator].helper);
        self.limit_cases.get_or_init(find).as_ref().map_err(|error| anyhow!("{error:#}"))
    }

    /// Keeps a limit case only if the real validator accepts it, and the reference answers it with
    /// time to spare. A validator's limits may be looser than the problem's own tests ever were.
    fn screen(&self, text: Content<'static>) -> Result<Option<Content<'static>>> {
        let input = ExternalInput { problem: self, text: form::with_final_newline(text.clone())? };
        let Some(reference) = &self.reference else { return Ok(None) };
        if first_rejection(&self.validators, &input)?.is_some() {
            return Ok(None);
        }
        let limits = reference.context.options.limits_of(reference.path(), self.limits);
        let time_limit = limits.cpu_time / LIMIT_CASE_TIME_DIVISOR;
        let fingerprint = input.fingerprint()?;
        let key = (&fingerprint, &self.file_names, time_limit, limits.memory_megabytes);
        let answer = reference.cached(&key, || {
            let finished = input.run_reference(reference, None, Some(time_limit))?;
            let fits = finished.execution.usage.peak_memory <= Some(limits.memory_megabytes << 20);
            anyhow::Ok(match finished.result {
                RunResult::Output(answer) if fits => answer,
                _ => NO_ANSWER.into(),
            })
        })?;
        if answer.as_bytes() == Some(NO_ANSWER) {
            return Ok(None);
        }
        lock(&self.limit_answers).insert(fingerprint, answer);
        Ok(Some(text))
    }
}

impl Problem for ExternalProblem {
    fn properties(&self) -> &'static Properties {
        &PROPERTIES
    }

    fn helper_count(&self) -> usize {
        // Finding the limit cases comes last, because it waits for the build of the validator.
        self.helpers().count() + usize::from(self.limit_validator.is_some())
    }

    fn build_helper(&self, index: usize) -> Result<()> {
        match (self.helpers().nth(index), self.limit_validator) {
            (Some(helper), _) => helper.build().map(drop),
            (None, Some(validator)) => self.limit_cases(validator).map(drop),
            (None, None) => Ok(()),
        }
    }

    fn parse_input<'a>(&'a self, file: Content<'a>) -> Result<Parsed<Option<Box<dyn Input + 'a>>>> {
        let Parsed { value: text, mut diagnostics } = form::normalize(file)?;
        let input = ExternalInput { problem: self, text: form::with_final_newline(text)? };
        if let Some(rejection) = first_rejection(&self.validators, &input)? {
            diagnostics.push(rejection);
            return Ok(Parsed { value: None, diagnostics });
        }
        Ok(Parsed { value: Some(Box::new(input)), diagnostics })
    }

    fn rejection_as_stored(&self, file: Content) -> Result<Option<Diagnostic>> {
        first_rejection(&self.validators, &ExternalInput { problem: self, text: file })
    }

    fn parse_expected<'a>(
        &self,
        file: Content<'a>,
        _input: Option<&dyn Input>,
    ) -> Result<Parsed<Option<Content<'a>>>> {
        Ok(form::normalize(file)?.map(Some))
    }

    fn fix(&self, input: Option<&[u8]>, expected: Option<&[u8]>) -> FixedFiles {
        let fix = |file| Some(to_utf8_with_lf(file)).filter(|clean| clean != &file).map(Vec::from);
        FixedFiles { input: input.and_then(fix), expected: expected.and_then(fix) }
    }

    fn has_validator(&self) -> bool {
        let can_run = |validator: &Validator| matches!(validator.helper.build(), Ok(Some(_)));
        !self.validators.is_empty() && self.validators.iter().all(can_run)
    }

    fn has_reference(&self) -> bool {
        self.reference.is_some()
    }

    fn is_interactive(&self) -> bool {
        self.interactor.is_some()
    }

    fn run_generator(&self, call: GeneratorCall) -> Result<Option<Content<'static>>, HelperError> {
        if let Some((validator, number)) = self.limit_validator.zip(call.seed)
            && self.validators[validator].helper.path() == call.generator
        {
            let Some(text) = self.limit_cases(validator)?.input(number)? else { return Ok(None) };
            return Ok(self.screen(text)?);
        }
        let mut generators = self.generators.iter().chain(&self.single_generators);
        let generator = generators
            .find(|generator| generator.path() == call.generator)
            .with_context(|| format!("{} is not a generator", escape::path(call.generator)))?;
        generator.generate(call.seed.map(|seed| seed.get().into())).map(Some)
    }

    fn generate(&self, _style: InputStyle, seed: u64, index: usize) -> Result<GeneratedInput> {
        ensure!(!self.generators.is_empty(), "this problem has no generator");
        let seed = seed.wrapping_mul(SEED_STRIDE).wrapping_add(index as u64) % SEED_LIMIT;
        let text = match self.generators[index % self.generators.len()].generate(Some(seed)) {
            Ok(text) => text.into_bytes()?.into_owned(),
            Err(error) => bail!("{}, on the seed {seed}", error.into_diagnostic()?.message),
        };
        Ok(GeneratedInput { purpose: "generated", generator_seed: Some(seed), text })
    }
}

/// An input whose format only the helper programs know.
struct ExternalInput<'a> {
    problem: &'a ExternalProblem,
    text: Content<'a>,
}

impl ExternalInput<'_> {
    /// Where solutions must use files, the reference may use either those or its standard streams.
    fn run(&self, run: SolutionRun, is_reference: bool) -> Result<Option<FinishedRun>> {
        let ExternalProblem { interactor, checker, file_names, .. } = self.problem;
        if let Some(interactor) = interactor {
            return interactor.interact(&self.text, run, checker.is_some());
        }
        let Some(names) = file_names else { return run.with_streams(&self.text) };
        let request = RunRequest {
            input: if is_reference { &self.text } else { &Content::EMPTY },
            channel: Channel::Files { names, input: &self.text },
            expected: run.expected,
            ..RunRequest::default()
        };
        let Some(execution) = (run.start)(request)? else { return Ok(None) };
        let has_printed = execution.stdout.size() > 0;
        let has_output = execution.origin == OutputOrigin::File || (is_reference && has_printed);
        if execution.failure.is_some() || has_output {
            return Ok(Some(execution.into()));
        }
        let fault = format!("did not write the file {}", escape::text(&names.output));
        let message = match (is_reference, has_printed) {
            (true, _) => format!("it {fault}, and printed nothing"),
            (false, true) => format!("the solution {fault}; it printed to standard output instead"),
            (false, false) => format!("the solution {fault}"),
        };
        Ok(Some(FinishedRun { execution, result: RunResult::Rejected(message) }))
    }

    fn run_reference(
        &self,
        reference: &Helper,
        expected: Option<&Content>,
        time_limit_override: Option<Duration>,
    ) -> Result<FinishedRun> {
        let start = &|request: RunRequest| {
            reference.run(RunRequest { time_limit_override, ..request }).map(Some)
        };
        let run = SolutionRun { start, expected, records_dialogue: false };
        self.run(run, true)?.context("interrupted")
    }
}

impl Input for ExternalInput<'_> {
    fn text(&self) -> Content<'_> {
        self.text.borrowed()
    }

    fn answer(&self) -> Result<Option<Content<'static>>, HelperError> {
        let problem = self.problem;
        let Some(reference) = &problem.reference else { return Ok(None) };
        let run = || {
            let finished = self.run_reference(reference, None, None)?;
            let fail = |cause: &str| Err(reference.failure_of(&finished.execution, cause));
            match finished.result {
                RunResult::Output(answer) => Ok(answer),
                RunResult::Accepted(_) => Ok(Content::EMPTY),
                RunResult::Failed(failure) => fail(&failure.to_string()),
                RunResult::Rejected(message) => fail(&message),
                RunResult::InteractorFailed(diagnostic) => Err(HelperError::Failed(diagnostic)),
            }
        };
        // A dialogue has an answer only for a checker. It depends on the interactor too, so it is
        // not cached.
        if problem.is_interactive() {
            return problem.checker.is_some().then(run).transpose();
        }
        let fingerprint = self.fingerprint()?;
        if let Some(answer) = lock(&problem.limit_answers).get(&fingerprint) {
            return Ok(Some(answer.clone()));
        }
        reference.cached(&(fingerprint, &problem.file_names), run).map(Some)
    }

    fn run_solution(&self, run: SolutionRun) -> Result<Option<FinishedRun>> {
        let Some(mut finished) = self.run(run, false)? else { return Ok(None) };
        if let RunResult::Rejected(_) = finished.result
            && let ExternalProblem {
                interactor: Some(interactor), reference: Some(reference), ..
            } = self.problem
            && !interactor.convention.is_kattis()
            && let RunResult::Rejected(message) =
                self.run_reference(reference, run.expected, None)?.result
        {
            let error = rejects_even("the reference", &interactor.helpers[0], &message);
            finished.result = interactor_failure(error)?;
        }
        Ok(Some(finished))
    }

    fn review_output(&self, expected: &Content, output: &Content) -> Result<Review, HelperError> {
        let ExternalProblem { checker, comparison, needs_checker, .. } = self.problem;
        if let Some(checker) = checker {
            return checker.check(&self.text, expected, output);
        }
        let Some(mut difference) = compare_outputs(comparison, expected, output)? else {
            return Ok(Review::ACCEPTED);
        };
        if let Some(hint) =
            Outputs::new(expected.open()?, output.open()?)?.tolerance_hint(comparison)?
        {
            difference.message += &format!("; {hint}");
        }
        if !needs_checker {
            return Ok(Review::Rejected(Box::new(difference)));
        }
        let message = format!(
            "the problem accepts several outputs but has no checker, and this one differs: {}",
            difference.message
        );
        let help = "give --checker FILE, or --tolerance EPS";
        Err(HelperError::Failed(Box::new(Diagnostic::new(Code::JudgeError, message, help))))
    }

    fn check_expected(
        &self,
        ExpectedOutput { text: expected, .. }: ExpectedOutput,
        answer: &Content,
    ) -> Result<Option<Disagreement>, HelperError> {
        // A checker may never read its expected file, so both texts must be checked as the output.
        let difference = if self.problem.checker.is_some()
            && let Review::Rejected(difference) = self.review_output(answer, expected)?
        {
            Some(rejection_by_program(difference.message, expected, answer)?)
        } else {
            self.review_output(expected, answer)?.into_difference()
        };
        let Some(difference) = difference else { return Ok(None) };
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
