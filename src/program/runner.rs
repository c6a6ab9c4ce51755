//! Runs programs, and makes sure that a problem with the machine never becomes a verdict.
//!
//! A run that other work may have disturbed is retried once while nothing else is running. A
//! failure that the machine or a broken toolchain caused is returned as an error, not as a
//! [`RunFailure`].

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, RwLock};
use std::time::Instant;

use anyhow::{Context, Result, bail};
use bstr::ByteSlice;

use super::errors::{MachineError, error_excerpt};
use super::execution::{Execution, OutputOrigin, RunFailure};
use super::inputs::InputLog;
use super::interaction::{Ending, Session};
use super::launcher::{self, Launcher};
use super::prepared::{Program, Pypy, Role};
use super::run_request::{Channel, Interactor, RunRequest};
use super::sandbox::{Sandbox, starts_in_current_directory};
use crate::os::{
    CancellationToken, Content, Exit, FileStamp, Interference, OutputCollector, ProcessLimits,
    ProcessResult, ProcessSpec, Streams,
};
use crate::text::escape;

/// A run counts as delayed by other work if its wall-clock time is more than this multiple of its
/// own CPU and sleep time.
const DELAY_FACTOR: f64 = 1.1;

/// Baekjoon allows PyPy this much more memory than CPython.
const PYPY_EXTRA_BYTES: u64 = 96 << 20;

/// A Kattis validator accepts and rejects with these. A broken runtime never exits with them.
const KATTIS_EXITS: [Exit; 2] = [Exit::Code(42), Exit::Code(43)];

/// How the common runtimes say that a file is missing, or that a file or a connection was refused.
const DENIAL_SYMPTOMS: [&str; 8] = [
    "ermission denied",
    "o such file or directory",
    "AccessDenied",
    "NoSuchFile",
    "FileNotFound",
    "UnauthorizedAccess",
    "EACCES",
    "DirectoryNotFound",
];

/// Solutions, compilers and helper programs all go through one runner or its children, so that a
/// retry can wait until no other program is running.
pub struct Runner {
    launcher: Arc<Launcher>,
    machine: Arc<Machine>,
    cancellation: CancellationToken,
    input_log: Arc<InputLog>,
}

#[derive(Default)]
struct Machine {
    sandbox: Sandbox,
    /// A parallel run holds this lock for reading, and a run that must be alone for writing.
    lock: RwLock<()>,
    parallel_runs_started: AtomicU64,
    parallel_runs_ended: AtomicU64,
}

#[derive(Clone, Copy)]
struct Job<'a> {
    program: &'a Program,
    spec: &'a ProcessSpec,
    request: RunRequest<'a>,
}

/// What one start of a process did, before the limits of its program are applied.
struct Attempt {
    result: ProcessResult,
    origin: OutputOrigin,
    ending: Option<Ending>,
    was_parallel: bool,
}

impl Default for Runner {
    fn default() -> Runner {
        Runner {
            launcher: launcher::supervised().into(),
            machine: Arc::default(),
            cancellation: CancellationToken::default(),
            input_log: Arc::default(),
        }
    }
}

impl Runner {
    /// A child can be cancelled alone. It is also cancelled with this runner, and at `deadline`.
    pub fn child(&self, deadline: Option<Instant>) -> Runner {
        Runner {
            launcher: self.launcher.clone(),
            machine: self.machine.clone(),
            cancellation: self.cancellation.child(deadline),
            input_log: self.input_log.clone(),
        }
    }

    pub fn child_with_own_log(&self) -> Runner {
        Runner { input_log: Arc::default(), ..self.child(None) }
    }

    /// The files that the builds of this runner and its children have depended on.
    pub fn input_log(&self) -> &InputLog {
        &self.input_log
    }

    /// Stops the current runs of this runner and its children, and prevents new ones.
    pub fn cancel(&self) {
        self.cancellation.cancel();
    }

    pub fn cancel_at(&self, deadline: Instant) {
        self.cancellation.cancel_at(deadline);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancellation.is_cancelled()
    }

    /// The result is `None` if the run was cancelled. An error means that the judge or the machine
    /// has a problem, and says nothing about the program.
    pub fn run(&self, program: &Program, request: RunRequest) -> Result<Option<Execution>> {
        let spec = &request.process_spec(program);
        let job = Job { program, spec, request };
        let Pypy::SecondTry { path, was_needed } = &program.pypy else { return self.execute(job) };
        let mut pypy_spec = spec.clone();
        pypy_spec.argv[0] = path.into();
        pypy_spec.limits.memory_bytes += PYPY_EXTRA_BYTES;
        let run_pypy = || {
            let execution = self.execute(Job { spec: &pypy_spec, ..job })?;
            anyhow::Ok(execution.filter(|execution| execution.failure.is_none()))
        };

        // Once PyPy has been needed it goes first, which saves a whole time limit on each case.
        if was_needed.load(SeqCst) {
            return run_pypy()?.map_or_else(|| self.execute(job), |passed| Ok(Some(passed)));
        }
        let execution = self.execute(job)?;
        if let Some(Execution { failure: Some(RunFailure::CpuTimeLimit { .. }), .. }) = execution
            && let Some(passed) = run_pypy()?
        {
            was_needed.store(true, SeqCst);
            return Ok(Some(passed));
        }
        Ok(execution)
    }

    fn execute(&self, job: Job) -> Result<Option<Execution>> {
        let attempt = self.attempt_with_retry(job);
        ensure_unchanged(job.program)?;
        if let Channel::Interactive(interactor) = job.request.channel {
            ensure_unchanged(interactor.program)?;
        }
        let Some(Attempt { result, origin, ending, .. }) = attempt? else { return Ok(None) };

        let mut execution = self.apply_limits(job.program, result, &job.spec.limits)?;
        match (ending, job.request.channel) {
            (Some(Ending::Deadlock), _) => {
                let limit = job.spec.limits.cpu_and_sleep_time;
                execution.failure.get_or_insert(RunFailure::Deadlock { limit });
            }
            (Some(Ending::InteractorEnded(result)), Channel::Interactive(other)) => {
                let interactor =
                    self.apply_limits(other.program, *result, &other.program.limits())?;
                execution.interactor = Some(Box::new(interactor));
            }
            _ => {}
        }
        Ok(Some(Execution { origin, ..execution }))
    }

    fn attempt_with_retry(&self, job: Job) -> Result<Option<Attempt>> {
        // A command's first run is alone. If that changes the current directory, runs in parallel
        // would share a scratch file, so they are all alone.
        let mut first_run = None;
        let must_be_alone = starts_in_current_directory(job.program, job.request)
            && *job.program.must_run_alone.get_or_init(|| {
                let before = state_of_current_directory();
                first_run = Some(self.attempt_alone(job));
                state_of_current_directory() != before
            });
        let attempt = match first_run {
            Some(attempt) => attempt,
            None if must_be_alone => self.attempt_alone(job),
            None => self.attempt_in_parallel(job),
        };
        match attempt? {
            Some(attempt) if attempt.was_disturbed(job.program) => self.attempt_alone(job),
            attempt => Ok(attempt),
        }
    }

    fn attempt_in_parallel(&self, job: Job) -> Result<Option<Attempt>> {
        let machine = &*self.machine;
        let _guard = machine.lock.read();
        let ended_earlier = machine.parallel_runs_ended.load(SeqCst);
        machine.parallel_runs_started.fetch_add(1, SeqCst);
        let attempt = self.attempt(job);
        // This counts the runs that were active at any time during this one, including itself.
        let active_runs = machine.parallel_runs_started.load(SeqCst) - ended_earlier;
        machine.parallel_runs_ended.fetch_add(1, SeqCst);
        Ok(attempt?.map(|attempt| Attempt { was_parallel: active_runs > 1, ..attempt }))
    }

    fn attempt_alone(&self, job: Job) -> Result<Option<Attempt>> {
        let _guard = self.machine.lock.write();
        self.attempt(job)
    }

    /// Every attempt enters the sandbox anew, so a retry sees nothing of the first attempt.
    fn attempt(&self, job: Job) -> Result<Option<Attempt>> {
        if self.is_cancelled() {
            return Ok(None);
        }
        self.machine.sandbox.enter(job.program, job.request, job.spec, |spec| {
            let attempt = match job.request.channel {
                Channel::Interactive(interactor) => self.converse(Job { spec, ..job }, interactor),
                _ => self.capture(spec, job.request),
            };
            attempt.with_context(|| format!("cannot run {}", job.program.name))
        })
    }

    fn capture(&self, spec: &ProcessSpec, request: RunRequest) -> Result<Option<Attempt>> {
        let streams = Streams::Captured { input: request.input, expected: request.expected };
        let Some(mut result) = (self.launcher)(spec, streams, &self.cancellation)? else {
            return Ok(None);
        };
        let origin = match read_output_file(spec, request.expected)? {
            Some(output) => {
                result.output.stdout = output;
                OutputOrigin::File
            }
            None if spec.output_file.is_some() => OutputOrigin::InsteadOfFile,
            None => OutputOrigin::StandardOutput,
        };
        Ok(Some(Attempt { result, origin, ending: None, was_parallel: false }))
    }

    fn converse(&self, job: Job, interactor: &Interactor) -> Result<Option<Attempt>> {
        let Interactor { program, arguments, writable, .. } = *interactor;
        let request = RunRequest { arguments, writable: Some(writable), ..RunRequest::default() };
        self.machine.sandbox.enter(program, request, &request.process_spec(program), |spec| {
            let session = Session {
                solution: job.program,
                interactor,
                specs: [job.spec, spec],
                launcher: &*self.launcher,
                cancellation: &self.cancellation,
            };
            let run =
                session.run().with_context(|| format!("with the interactor {}", program.name));
            let Some((result, ending)) = run? else { return Ok(None) };
            let origin = OutputOrigin::Dialogue;
            Ok(Some(Attempt { result, origin, ending: Some(ending), was_parallel: false }))
        })
    }

    /// Finds out whether a run has failed. It is an error if the program is not to blame for that.
    fn apply_limits(
        &self,
        program: &Program,
        result: ProcessResult,
        limits: &ProcessLimits,
    ) -> Result<Execution> {
        let failure = program.failure_of(&result, limits);
        let has_crashed = matches!(failure, Some(RunFailure::Crash(_)));
        if failure.is_some()
            && let Some(cause) = self.find_excuse(program, &result, has_crashed)?
        {
            bail!(MachineError(match program.role {
                Role::Tool => cause,
                _ => format!("cannot judge {}: {cause}", program.name),
            }));
        }

        let stderr = result.output.stderr;
        Ok(Execution {
            usage: result.usage,
            stdout: result.output.stdout,
            origin: OutputOrigin::StandardOutput,
            was_denied: has_crashed
                && program.role == Role::Confined
                && DENIAL_SYMPTOMS.iter().any(|symptom| stderr.contains_str(symptom)),
            stderr: program.renaming.as_ref().map(|names| names.apply(&stderr)).unwrap_or(stderr),
            failure,
            interactor: None,
        })
    }

    /// Looks for a cause of a failure that is not the program's fault.
    fn find_excuse(
        &self,
        program: &Program,
        result: &ProcessResult,
        has_crashed: bool,
    ) -> Result<Option<String>> {
        let subject = if program.role == Role::Tool { &program.name } else { "it" };
        // A suspended run has already been retried, so such a program suspends itself.
        Ok(Some(match &result.interference {
            Some(Interference::Starved) => format!("the machine is too busy to run {subject}"),
            Some(Interference::OutOfMemory) => {
                format!("the machine ran out of memory before {subject} reached its memory limit")
            }
            Some(Interference::InheritedLimit(limit)) => format!(
                "{subject} crashed, possibly because `{limit}` is lower than the judge needs; \
                 raise that limit and try again"
            ),
            _ if !has_crashed || KATTIS_EXITS.contains(&result.exit) => return Ok(None),
            _ if program.artifact.as_ref().is_some_and(|artifact| !artifact.is_intact()) => {
                "its built files were changed or deleted while it was running; \
                 run snakejudge again to rebuild it"
                    .to_owned()
            }
            _ => return self.find_runtime_problem(program),
        }))
    }

    fn find_runtime_problem(&self, program: &Program) -> Result<Option<String>> {
        let is_unchecked = !program.runtime_works.load(SeqCst);
        let Some(argv) = program.runtime_check.clone().filter(|_| is_unchecked) else {
            return Ok(None);
        };
        let request = RunRequest::default();
        let spec = &ProcessSpec { argv, ..request.process_spec(program) };
        let Some(Attempt { result, .. }) = self.attempt(Job { program, spec, request })? else {
            return Ok(None);
        };
        // A runtime that was only killed for exceeding the program's limits is not broken.
        if result.exit == Exit::Code(0) || spec.limits.are_exceeded_by(&result.usage) {
            program.runtime_works.store(true, SeqCst);
            return Ok(None);
        }
        let excerpt = error_excerpt(&result.output.stdout.to_bytes()?, &result.output.stderr);
        Ok(Some(format!("its language runtime fails to start, even without a program:\n{excerpt}")))
    }
}

impl Attempt {
    /// Whether other activity on the machine may have changed the result.
    fn was_disturbed(&self, program: &Program) -> bool {
        let was_hit = |result: &ProcessResult| {
            matches!(result.interference, Some(Interference::Suspended | Interference::OutOfMemory))
        };
        // On a busy machine the same instructions take more CPU time, which could turn a pass into
        // a near miss.
        let usage = &self.result.usage;
        let was_delayed = usage.wall_time > usage.cpu_and_sleep_time().mul_f64(DELAY_FACTOR);
        was_hit(&self.result)
            || matches!(&self.ending, Some(Ending::InteractorEnded(other)) if was_hit(other))
            || (program.is_near_miss(usage) && (self.was_parallel || was_delayed))
    }
}

fn read_output_file(
    spec: &ProcessSpec,
    expected: Option<&Content>,
) -> io::Result<Option<Content<'static>>> {
    let is_regular = |path: &_| fs::symlink_metadata(path).is_ok_and(|file| file.is_file());
    let file = spec.output_path().filter(is_regular).and_then(|path| File::open(path).ok());
    let Some(file) = file else { return Ok(None) };

    let limit = spec.limits.output_bytes;
    let mut collector = OutputCollector::new(expected.and_then(Content::path), limit)?;
    io::copy(&mut file.take(limit), &mut collector)?;
    collector.finish(expected).map(Some)
}

/// The stamps of the directory and of its entries. A scratch file rarely has a numbered name, so
/// such names are the ones that are left out of a huge directory.
fn state_of_current_directory() -> Vec<(Option<FileStamp>, PathBuf)> {
    const MAX_ENTRIES: usize = 1000;
    let entries = fs::read_dir(".").into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
    paths.sort_by_cached_key(|path| path.to_string_lossy().contains(char::is_numeric));
    paths.truncate(MAX_ENTRIES);
    paths.push(".".into());
    paths.into_iter().map(|path| (FileStamp::of(&path), path)).collect()
}

fn ensure_unchanged(program: &Program) -> Result<()> {
    if let Some(file) = program.files_read_in_place.iter().find(|file| file.has_changed()) {
        let name = escape::path(&file.path);
        bail!("cannot judge {}: {name} changed during the run; run snakejudge again", program.name);
    }
    Ok(())
}

#[cfg(test)]
mod tests;
