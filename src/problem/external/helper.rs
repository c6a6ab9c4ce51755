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
    BuildOptions, DENIAL_ADVICE, Execution, Interactor, LanguageLimits, Limit, MachineError,
    MissingToolchain, OutputCache, Program, RequestedLimits, RunRequest, Runner, Source,
    is_machine_error,
};
use crate::spec::HelperSpec;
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
    role: &'static str,
    spec: HelperSpec,
    /// Whether the problem can do without the program if its toolchain is not installed.
    is_optional: bool,
    /// Whether a program that is a directory starts among copies of its own files.
    starts_among_own_files: bool,
    context: Arc<HelperContext>,
    build: OnceLock<HelperBuild>,
    outputs: OnceLock<Option<OutputCache>>,
}

/// How the build of a helper program ended.
enum HelperBuild {
    /// The path is that of the program, or of the substitute that took its place.
    Succeeded(Box<Program>, PathBuf),
    /// The program is optional, and its toolchain is not installed.
    LeftOut,
    /// The message is safe to print.
    Failed(String),
    /// The same, but the program is not at fault.
    MachineFailed(String),
}

/// One call of a checker, a validator or an interactor, which answers with its exit code.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub request: RunRequest<'a>,
    /// The output or the input that the program is to accept or reject. It is `None` if the caller
    /// has a correct text to test the program with, so that its error messages need not be read.
    pub judged_text: Option<&'a Content<'a>>,
    pub accept_codes: &'a [i32],
    /// An exit code that neither accepts nor rejects is a failure of the program.
    pub is_reject_code: &'a dyn Fn(i32) -> bool,
}

impl Question<'_> {
    /// Exit code 0 looks like success, so the description then names the code that accepts.
    pub fn describe_exit(&self, code: i32) -> String {
        match self.accept_codes {
            [accept_code] if code == 0 => {
                format!("exited with code 0, but only {accept_code} accepts")
            }
            _ => format!("exited with code {code}"),
        }
    }
}

/// The result of a helper program that accepted or rejected a text.
pub struct HelperOutput {
    pub exit_code: i32,
    pub stdout: Content<'static>,
    pub stderr: Vec<u8>,
}

impl Helper {
    pub fn new(role: &'static str, spec: &HelperSpec, context: &Arc<HelperContext>) -> Helper {
        let (spec, context) = (spec.clone(), context.clone());
        Helper {
            role,
            spec,
            is_optional: false,
            starts_among_own_files: false,
            context,
            build: OnceLock::new(),
            outputs: OnceLock::new(),
        }
    }

    /// Sets whether the program is left out, with a warning, if its toolchain is not installed.
    pub fn optional_if(self, is_optional: bool) -> Helper {
        Helper { is_optional, ..self }
    }

    /// Sets whether a program that is a directory starts among copies of its own files.
    pub fn among_own_files_if(self, starts_among_own_files: bool) -> Helper {
        Helper { starts_among_own_files: starts_among_own_files && self.path().is_dir(), ..self }
    }

    pub fn path(&self) -> &Path {
        match self.build.get() {
            Some(HelperBuild::Succeeded(_, path)) => path,
            _ => &self.spec.path,
        }
    }

    /// Returns the program's name, safe to print.
    pub fn name(&self) -> String {
        escape::name(&path_to_name(self.path()))
    }

    /// Builds the program unless that has been done. Returns `None` if it is left out.
    pub fn build(&self) -> Result<Option<&Program>> {
        match self.build.get_or_init(|| self.run_build()) {
            HelperBuild::Succeeded(program, _) => Ok(Some(program)),
            HelperBuild::MachineFailed(message) => bail!(MachineError(message.clone())),
            HelperBuild::LeftOut => Ok(None),
            HelperBuild::Failed(message) => bail!("{message}"),
        }
    }

    fn run_build(&self) -> HelperBuild {
        let HelperContext { options, runner, .. } = &*self.context;
        let build = |path: &PathBuf| {
            let program = options.prepare(&Source::Path(path.clone()), LIMITS, runner)?;
            anyhow::Ok(HelperBuild::Succeeded(Box::new(program), path.clone()))
        };
        let substitute = |error| self.spec.substitutes.iter().flat_map(build).next().ok_or(error);
        match build(&self.spec.path).or_else(substitute) {
            Ok(succeeded) => succeeded,
            Err(error) if is_machine_error(&error) => {
                HelperBuild::MachineFailed(format!("{error:#}"))
            }
            Err(error) if self.is_optional && error.is::<MissingToolchain>() => {
                let cause = error.root_cause().to_string();
                let cause = cause.lines().next().unwrap_or_default();
                self.warn(&format!("it is not run: {cause}"));
                HelperBuild::LeftOut
            }
            Err(error) if error.is::<MissingToolchain>() => HelperBuild::Failed(format!(
                "the {} {} cannot be built: {error:#}",
                self.role,
                self.name()
            )),
            Err(error) => HelperBuild::Failed(format!("{error:#}")),
        }
    }

    /// Runs a generator, and returns what it prints.
    pub fn produce(&self, arguments: &[OsString]) -> Result<Content<'static>, HelperError> {
        self.cached(&arguments, || {
            let execution =
                self.run_unchecked(RunRequest { arguments, ..RunRequest::default() })?;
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

    /// Returns the limits that the program would have as a solution.
    pub fn limits_as_solution(&self, limits: RequestedLimits) -> LanguageLimits {
        self.context.options.limits_of(self.path(), limits)
    }

    /// Runs a program whose output nothing checks, such as a reference.
    pub fn run_unchecked(&self, request: RunRequest) -> Result<Execution> {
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

    /// Returns the program as the other end of a dialogue.
    pub fn as_interactor<'a>(
        &'a self,
        arguments: &'a [OsString],
        writable: &'a Path,
        accept_code: i32,
        records_dialogue: bool,
    ) -> Result<Interactor<'a>> {
        Ok(Interactor {
            program: self.program()?,
            arguments,
            writable,
            accept_code,
            records_dialogue,
        })
    }

    fn program(&self) -> Result<&Program> {
        self.build()?.with_context(|| format!("{} cannot run", self.name()))
    }

    /// Runs a checker or an interactor on a wrong text, and returns its exit code. There is none if
    /// it does not exit by itself within [`PROBE_TIME_LIMIT`], for whatever reason.
    pub fn probe(&self, request: RunRequest) -> Option<i32> {
        let request = RunRequest { arguments: &self.all_arguments(request.arguments), ..request };
        let runner = self.context.runner.child(Some(Instant::now() + PROBE_TIME_LIMIT));
        runner.run(self.build().ok()??, request).ok()??.exit_code().ok()
    }

    /// Runs a checker or a validator, and returns its result whether it accepts or rejects.
    pub fn ask(&self, question: Question) -> Result<HelperOutput, HelperError> {
        self.interpret(self.run_unchecked(question.request)?, question)
    }

    /// Returns the answer that a finished run gave to `question`, if it accepted or rejected.
    pub fn interpret(
        &self,
        execution: Execution,
        question: Question,
    ) -> Result<HelperOutput, HelperError> {
        let exit_code = execution
            .exit_code()
            .map_err(|failure| self.failure(&failure.to_string(), &execution.stderr))?;
        let Execution { stdout, stderr, was_denied, .. } = execution;
        if question.accept_codes.contains(&exit_code) {
            return Ok(HelperOutput { exit_code, stdout, stderr });
        }

        let judged_text = question.judged_text.map(|text| text.prefix(MAX_BYTES_IN_MEMORY));
        let own_error = judged_text.and_then(|text| find_own_error(exit_code, &stderr, &text));
        if own_error.is_some() || !(question.is_reject_code)(exit_code) {
            let cause = with_advice(&question.describe_exit(exit_code), was_denied);
            return Err(self.failure(&cause, own_error.unwrap_or(&stderr)));
        }
        Ok(HelperOutput { exit_code, stdout, stderr })
    }

    /// Returns the arguments of one call, followed by those that the program always gets.
    pub fn all_arguments(&self, arguments: &[OsString]) -> Vec<OsString> {
        let fixed_arguments = self.spec.arguments.iter().map(OsString::from);
        arguments.iter().cloned().chain(fixed_arguments).collect()
    }

    pub fn warn(&self, text: &str) {
        (self.context.warn)(format!("the {} {}: {text}", self.role, self.name()));
    }

    pub fn failure_of(&self, execution: &Execution, cause: &str) -> HelperError {
        self.failure(&with_advice(cause, execution.was_denied), &execution.stderr)
    }

    /// Returns the error for a run that failed because of `cause`.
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

fn with_advice(cause: &str, was_denied: bool) -> String {
    if was_denied { format!("{cause} ({DENIAL_ADVICE})") } else { cause.to_owned() }
}

impl HelperOutput {
    /// Returns what the program printed on both streams as one line that is safe to print.
    pub fn message(&self) -> String {
        let stdout = self.stdout.prefix(MAX_BYTES_IN_MEMORY);
        end_as_one_line(&[stdout.trim_ascii(), b" ", &self.stderr].concat())
    }
}

/// Returns the end of `text` as one line that is safe to print. The end is kept because most
/// language runtimes name the error last.
pub fn end_as_one_line(text: &[u8]) -> String {
    let text = text.trim_ascii();
    let end = escape::last_bytes(text, QUOTED_BYTES);
    let words: Vec<&[u8]> =
        end.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).collect();
    let ellipsis = if end.len() < text.len() { "…" } else { "" };
    format!("{ellipsis}{}", escape::text(words.join(&b' ')))
}
