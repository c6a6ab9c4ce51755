//! Building and running a problem's helper programs.

use std::ffi::OsString;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use super::own_error::find_own_error;
use crate::os::{Content, MAX_BYTES_IN_MEMORY};
use crate::problem::input::HelperError;
use crate::program::{
    BuildOptions, DENIAL_ADVICE, Execution, Limit, MachineError, MissingToolchain, OutputCache,
    Program, RequestedLimits, RunRequest, Runner, Source, is_machine_error,
};
use crate::spec::{HelperSpec, ValidatorSpec};
use crate::text::{Code, Diagnostic, escape, path_to_name};

/// Helper programs get generous limits, whatever the limits for solutions are.
const LIMITS: RequestedLimits = RequestedLimits {
    cpu_time: Limit::Exact(Duration::from_secs(30)),
    memory_megabytes: Limit::Exact(4096),
    output_megabytes: None,
};

/// The wall-clock time after which a probe is given up. A checker may loop on a malformed output.
const PROBE_TIME_LIMIT: Duration = Duration::from_secs(5);

/// A helper program may print as many bytes as the largest case file has.
const OUTPUT_LIMIT: u64 = 256 << 20;

/// The number of bytes of a helper program's output that a message quotes.
const QUOTED_BYTES: usize = 300;

/// What all the helper programs of one problem have in common.
pub struct HelperContext {
    pub options: BuildOptions,
    pub runner: Runner,
    /// Shows a warning, whose text is safe to print.
    pub warn: fn(String),
    /// Whether the same inputs will come again, so that it pays to cache what the programs print.
    pub caches_outputs: bool,
}

/// A helper program. It is built when it is first needed.
pub struct Helper {
    /// What messages call the program, such as "checker".
    pub role: &'static str,
    pub context: Arc<HelperContext>,
    spec: HelperSpec,
    /// Whether it is left out, with a warning, if its toolchain is not installed.
    is_optional: bool,
    starts_among_own_files: bool,
    /// The path is that of the program, or of the substitute that took its place.
    build: OnceLock<Result<Option<(Program, PathBuf)>>>,
    outputs: OnceLock<Option<OutputCache>>,
}

/// How a checker, a validator or an interactor answers. Any other code is a failure of the program.
#[derive(Clone, Copy)]
pub struct ExitCodes {
    pub accept: &'static [i32],
    /// `None` stands for every code that does not accept.
    pub reject: Option<&'static [i32]>,
}

impl ExitCodes {
    /// Exit code 0 looks like success, so the description then names the code that accepts.
    pub fn describe(self, code: i32) -> String {
        match code {
            0 => format!("exited with code 0, but only {} accepts", self.accept[0]),
            _ => format!("exited with code {code}"),
        }
    }
}

impl Helper {
    pub fn new(role: &'static str, spec: &HelperSpec, context: &Arc<HelperContext>) -> Helper {
        Helper {
            role,
            context: context.clone(),
            spec: spec.clone(),
            is_optional: false,
            starts_among_own_files: false,
            build: OnceLock::new(),
            outputs: OnceLock::new(),
        }
    }

    pub fn validator(spec: &ValidatorSpec, context: &Arc<HelperContext>) -> Helper {
        Helper {
            is_optional: spec.is_optional,
            starts_among_own_files: spec.convention.is_kattis() && spec.program.path.is_dir(),
            ..Helper::new("validator", &spec.program, context)
        }
    }

    pub fn path(&self) -> &Path {
        if let Some(Ok(Some((_, path)))) = self.build.get() { path } else { &self.spec.path }
    }

    /// The name is safe to print.
    pub fn name(&self) -> String {
        escape::name(&path_to_name(self.path()))
    }

    /// Builds the program unless that has been done. Returns `None` if it is left out.
    pub fn build(&self) -> Result<Option<&Program>> {
        match self.build.get_or_init(|| self.run_build()) {
            Ok(built) => Ok(built.as_ref().map(|(program, _)| program)),
            Err(error) if is_machine_error(error) => bail!(MachineError(format!("{error:#}"))),
            Err(error) if error.is::<MissingToolchain>() => {
                bail!("the {} {} cannot be built: {error:#}", self.role, self.name())
            }
            Err(error) => bail!("{error:#}"),
        }
    }

    fn run_build(&self) -> Result<Option<(Program, PathBuf)>> {
        let HelperContext { options, runner, .. } = &*self.context;
        let build = |path: &PathBuf| {
            let program = options.prepare(&Source::Path(path.clone()), LIMITS, runner)?;
            anyhow::Ok((program, path.clone()))
        };
        let substitute = |error| self.spec.substitutes.iter().flat_map(build).next().ok_or(error);
        match build(&self.spec.path).or_else(substitute) {
            Err(error) if self.is_optional && error.is::<MissingToolchain>() => {
                let cause = error.root_cause().to_string();
                self.warn(&format!("it is not run: {}", cause.lines().next().unwrap_or_default()));
                Ok(None)
            }
            result => result.map(Some),
        }
    }

    pub fn program(&self) -> Result<&Program> {
        self.build()?.with_context(|| format!("{} cannot run", self.name()))
    }

    /// The arguments of one call, followed by those that the program always gets.
    pub fn all_arguments(&self, arguments: &[OsString]) -> Vec<OsString> {
        let fixed_arguments = self.spec.arguments.iter().map(OsString::from);
        arguments.iter().cloned().chain(fixed_arguments).collect()
    }

    pub fn run(&self, request: RunRequest) -> Result<Execution> {
        let program = self.program()?;
        let own_files =
            self.starts_among_own_files.then(|| program.built_directory().unwrap_or(self.path()));
        let request = RunRequest {
            arguments: &self.all_arguments(request.arguments),
            attached_files: own_files,
            output_limit_override: Some(OUTPUT_LIMIT),
            ..request
        };
        self.context.runner.run(program, request)?.context("interrupted")
    }

    /// Runs a checker or an interactor on a wrong text, and returns its exit code. There is none if
    /// it does not exit by itself within [`PROBE_TIME_LIMIT`], for whatever reason.
    pub fn probe(&self, request: RunRequest) -> Option<i32> {
        let request = RunRequest { arguments: &self.all_arguments(request.arguments), ..request };
        let runner = self.context.runner.child(Some(Instant::now() + PROBE_TIME_LIMIT));
        runner.run(self.build().ok()??, request).ok()??.exit_code().ok()
    }

    /// Runs a generator, and returns what it prints.
    pub fn generate(&self, seed: Option<u64>) -> Result<Content<'static>, HelperError> {
        let arguments = &Vec::from_iter(seed.map(|seed| OsString::from(seed.to_string())));
        self.cached(arguments, || {
            let execution = self.run(RunRequest { arguments, ..RunRequest::default() })?;
            match &execution.failure {
                None => Ok(execution.stdout),
                Some(failure) => Err(self.failure_of(&execution, &failure.to_string())),
            }
        })
    }

    /// Returns what `run` has returned for this program and `key` before, or else calls it. A
    /// failure is not cached.
    pub fn cached<E: From<anyhow::Error>>(
        &self,
        key: &impl Hash,
        run: impl FnOnce() -> Result<Content<'static>, E>,
    ) -> Result<Content<'static>, E> {
        let program = self.program()?;
        let open = || self.context.caches_outputs.then(|| OutputCache::open(program))?;
        let Some(cache) = self.outputs.get_or_init(open) else { return run() };
        let key = &(self.role, &self.spec.arguments, key);
        if let Some(output) = cache.get(key) {
            return Ok(output);
        }
        // Without the record, the next run is only slower.
        run().inspect(|output| drop(cache.insert(key, output)))
    }

    /// Returns the exit code of a run that has accepted or rejected `judged_text`. That is `None`
    /// if the caller can test the program with a correct text, so its errors need not be read.
    pub fn answer_code(
        &self,
        execution: &Execution,
        codes: ExitCodes,
        judged_text: Option<&Content>,
    ) -> Result<i32, HelperError> {
        let stderr = &execution.stderr;
        let code = execution.exit_code().map_err(|why| self.failure(&why.to_string(), stderr))?;
        if codes.accept.contains(&code) {
            return Ok(code);
        }
        let own_error = judged_text
            .and_then(|text| find_own_error(code, stderr, &text.prefix(MAX_BYTES_IN_MEMORY)));
        if own_error.is_none() && codes.reject.is_none_or(|reject| reject.contains(&code)) {
            return Ok(code);
        }
        let cause = with_advice(&codes.describe(code), execution);
        Err(self.failure(&cause, own_error.unwrap_or(stderr)))
    }

    pub fn warn(&self, text: &str) {
        (self.context.warn)(format!("the {} {}: {text}", self.role, self.name()));
    }

    pub fn failure_of(&self, execution: &Execution, cause: &str) -> HelperError {
        self.failure(&with_advice(cause, execution), &execution.stderr)
    }

    pub fn failure(&self, cause: &str, stderr: &[u8]) -> HelperError {
        let role = self.role;
        let mut message = format!("the {role} {} failed: {cause}", self.name());
        let error_text = end_as_one_line(stderr);
        if !error_text.is_empty() {
            message += &format!(": {error_text}");
        }
        let help = format!("fix the {role}; no solution is at fault");
        HelperError::Failed(Box::new(Diagnostic::new(Code::JudgeError, message, help)))
    }
}

fn with_advice(cause: &str, execution: &Execution) -> String {
    if execution.was_denied { format!("{cause} ({DENIAL_ADVICE})") } else { cause.to_owned() }
}

/// What a program printed on both streams, as one line that is safe to print.
pub fn printed_message(execution: &Execution) -> String {
    let stdout = execution.stdout.prefix(MAX_BYTES_IN_MEMORY);
    end_as_one_line(&[stdout.trim_ascii(), b" ", &execution.stderr].concat())
}

/// The result is safe to print. The end is kept because most language runtimes name the error last.
pub fn end_as_one_line(text: &[u8]) -> String {
    let text = text.trim_ascii();
    let end = escape::last_bytes(text, QUOTED_BYTES);
    let words: Vec<&[u8]> =
        end.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).collect();
    let ellipsis = if end.len() < text.len() { "…" } else { "" };
    format!("{ellipsis}{}", escape::text(words.join(&b' ')))
}
