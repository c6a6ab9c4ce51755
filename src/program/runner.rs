//! Runs programs, and makes sure that a problem with the machine never becomes a verdict.
//!
//! A run that other work may have disturbed is retried once while nothing else is running. A
//! failure that the machine or a broken toolchain caused is returned as an error, not as a
//! [`RunFailure`].

use std::fs;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, OnceLock, RwLock};
use std::time::Instant;

use anyhow::{Result, bail};
use bstr::ByteSlice;

use super::channel::{Launch, RawRun};
use super::execution::{Execution, OutputOrigin};
use super::input_log::InputLog;
use super::interaction::Ending;
use super::launcher::{Launcher, SupervisorPool};
use super::machine_error::MachineError;
use super::prepared::{Program, Pypy, Role};
use super::run_failure::RunFailure;
use super::run_request::{Channel, Interactor, RunRequest};
use super::sandbox::{Sandbox, starts_in_current_directory};
use super::tool_output::error_excerpt;
use crate::os::{
    CancellationToken, Exit, FileStamp, Interference, ProcessLimits, ProcessResult, ProcessSpec,
};
use crate::text::escape;

/// A run counts as delayed by other work if its wall-clock time is more than this multiple of its
/// own CPU and sleep time.
const DELAY_FACTOR: f64 = 1.1;

/// Baekjoon allows PyPy this much more memory than CPython.
const PYPY_EXTRA_BYTES: u64 = 96 << 20;

/// The exit codes with which a Kattis validator accepts and rejects.
const KATTIS_EXIT_CODES: [i32; 2] = [42, 43];

/// How the common runtimes say that a file is missing, or that a file or a connection was refused.
const DENIAL_SYMPTOMS: [&str; 9] = [
    "ermission denied",
    "No such file or directory",
    "no such file or directory",
    "AccessDenied",
    "NoSuchFile",
    "FileNotFound",
    "UnauthorizedAccess",
    "EACCES",
    "DirectoryNotFound",
];

/// Everything that is needed to start one run.
#[derive(Clone, Copy)]
struct Job<'a> {
    program: &'a Program,
    spec: &'a ProcessSpec,
    request: RunRequest<'a>,
}

/// The result of starting a process once.
struct Attempt {
    run: RawRun,
    /// Whether any other program ran during it.
    was_parallel: bool,
}

/// Runs solutions, compilers and helper programs.
///
/// All of them should go through one runner or its [children](Runner::child), so that a retry can
/// wait until no other program is running.
pub struct Runner {
    shared: Arc<SharedRunnerState>,
    cancellation: CancellationToken,
    input_log: Arc<InputLog>,
}

/// The state that a runner shares with all its children.
struct SharedRunnerState {
    launcher: Box<dyn Launcher>,
    sandbox: Sandbox,
    /// A parallel run holds this lock for reading, and a run that must be alone for writing.
    machine_lock: RwLock<()>,
    /// The number of parallel runs that have started.
    runs_started: AtomicU64,
    /// The number of parallel runs that have ended.
    runs_ended: AtomicU64,
}

impl Default for Runner {
    fn default() -> Runner {
        Runner::with_launcher(Box::new(SupervisorPool::default()))
    }
}

impl Runner {
    fn with_launcher(launcher: Box<dyn Launcher>) -> Runner {
        let shared = SharedRunnerState {
            launcher,
            sandbox: Sandbox::default(),
            machine_lock: RwLock::new(()),
            runs_started: AtomicU64::new(0),
            runs_ended: AtomicU64::new(0),
        };
        Runner {
            shared: Arc::new(shared),
            cancellation: CancellationToken::default(),
            input_log: Arc::default(),
        }
    }

    /// Creates a runner for one part of the work, which can be cancelled without affecting this
    /// one.
    ///
    /// The child is also cancelled when this runner is cancelled, and when `deadline` passes.
    pub fn child(&self, deadline: Option<Instant>) -> Runner {
        Runner {
            shared: self.shared.clone(),
            cancellation: self.cancellation.child(deadline),
            input_log: self.input_log.clone(),
        }
    }

    /// Creates a [child](Runner::child) whose builds are recorded in a new, empty log.
    pub fn child_with_own_log(&self) -> Runner {
        Runner { input_log: Arc::default(), ..self.child(None) }
    }

    /// Returns the files that the builds of this runner and its children have depended on.
    pub fn input_log(&self) -> &InputLog {
        &self.input_log
    }

    /// Stops the current runs of this runner and its children, and prevents new ones.
    pub fn cancel(&self) {
        self.cancellation.cancel();
    }

    /// Returns true if this runner will start no more runs.
    pub fn is_cancelled(&self) -> bool {
        self.cancellation.is_cancelled()
    }

    /// Runs a program and waits for it to end. Returns `None` if the run was cancelled.
    ///
    /// An error means that the judge or the machine has a problem. It says nothing about whether
    /// the program is correct.
    pub fn run(&self, program: &Program, request: RunRequest) -> Result<Option<Execution>> {
        let spec = request.process_spec(program);
        let Pypy::SecondTry { path, was_needed } = &program.pypy else {
            return self.run_spec(program, request, &spec);
        };
        let mut pypy_spec = spec.clone();
        pypy_spec.argv[0] = path.into();
        pypy_spec.limits.memory_bytes += PYPY_EXTRA_BYTES;
        let run_pypy = || {
            let execution = self.run_spec(program, request, &pypy_spec)?;
            anyhow::Ok(execution.filter(|execution| execution.failure.is_none()))
        };

        // Once PyPy has been needed it goes first, which saves a whole time limit on each case.
        let is_pypy_first = was_needed.load(SeqCst);
        if is_pypy_first && let Some(execution) = run_pypy()? {
            return Ok(Some(execution));
        }
        let execution = self.run_spec(program, request, &spec)?;
        let failure = execution.as_ref().and_then(|execution| execution.failure.as_ref());
        if !is_pypy_first
            && matches!(failure, Some(RunFailure::CpuTimeLimit { .. }))
            && let Some(execution) = run_pypy()?
        {
            was_needed.store(true, SeqCst);
            return Ok(Some(execution));
        }
        Ok(execution)
    }

    fn run_spec(
        &self,
        program: &Program,
        request: RunRequest,
        spec: &ProcessSpec,
    ) -> Result<Option<Execution>> {
        let attempt = self.launch_with_retry(Job { program, spec, request });
        ensure_unchanged(program)?;
        if let Channel::Interactive(interactor) = request.channel {
            ensure_unchanged(interactor.program)?;
        }
        let Some(Attempt { run, .. }) = attempt? else { return Ok(None) };

        let mut execution = self.apply_limits(program, run.result, &spec.limits)?;
        match (run.ending, request.channel) {
            (Some(Ending::Deadlock), _) => {
                let limit = spec.limits.cpu_and_sleep_time;
                execution.failure.get_or_insert(RunFailure::Deadlock { limit });
            }
            (Some(Ending::InteractorEnded(result)), Channel::Interactive(interactor)) => {
                let Interactor { program, .. } = interactor;
                let interactor = self.apply_limits(program, *result, &program.spec.limits)?;
                execution.interactor = Some(Box::new(interactor));
            }
            _ => {}
        }
        Ok(Some(Execution { origin: run.origin, ..execution }))
    }

    /// Finds out whether a run has failed. It is an error if the program is not to blame for that.
    fn apply_limits(
        &self,
        program: &Program,
        result: ProcessResult,
        limits: &ProcessLimits,
    ) -> Result<Execution> {
        let failure = program.check_result(&result, limits);
        if let Some(failure) = &failure
            && let Some(cause) = self.find_external_cause(program, &result, failure)?
        {
            if matches!(program.role, Role::Tool(_)) {
                bail!(MachineError(cause));
            }
            bail!(MachineError(format!("cannot judge {}: {cause}", program.name)));
        }

        let was_denied = matches!(failure, Some(RunFailure::Crash(_)))
            && matches!(program.role, Role::Confined { .. })
            && DENIAL_SYMPTOMS.iter().any(|symptom| result.output.stderr.contains_str(symptom));
        Ok(Execution {
            usage: result.usage,
            stdout: result.output.stdout,
            origin: OutputOrigin::StandardOutput,
            stderr: program.restore_names(result.output.stderr),
            failure,
            was_denied,
            interactor: None,
        })
    }

    /// Runs a process, then once more alone if it was disturbed.
    fn launch_with_retry(&self, job: Job) -> Result<Option<Attempt>> {
        let first_attempt = match &job.program.role {
            Role::Command(must_be_alone)
                if starts_in_current_directory(job.program, job.request) =>
            {
                self.launch_command(job, must_be_alone)
            }
            _ => self.launch_in_parallel(job),
        };
        match first_attempt? {
            Some(attempt) if attempt.was_disturbed(job.program) => self.launch_alone(job),
            attempt => Ok(attempt),
        }
    }

    /// A command's first run is alone. If that changes the current directory, runs in parallel would
    /// share a scratch file, so they are all alone.
    fn launch_command(&self, job: Job, must_be_alone: &OnceLock<bool>) -> Result<Option<Attempt>> {
        let mut first_attempt = None;
        let must_be_alone = *must_be_alone.get_or_init(|| {
            let before = state_of_current_directory();
            first_attempt = Some(self.launch_alone(job));
            state_of_current_directory() != before
        });
        match first_attempt {
            Some(attempt) => attempt,
            None if must_be_alone => self.launch_alone(job),
            None => self.launch_in_parallel(job),
        }
    }

    fn launch_in_parallel(&self, job: Job) -> Result<Option<Attempt>> {
        let shared = &*self.shared;

        let _parallel_guard = shared.machine_lock.read();
        let ended_earlier = shared.runs_ended.load(SeqCst);
        shared.runs_started.fetch_add(1, SeqCst);
        let result = self.launch_in_directory(job);
        // This counts the runs that were active at any time during this one, including itself.
        let active_runs = shared.runs_started.load(SeqCst) - ended_earlier;
        shared.runs_ended.fetch_add(1, SeqCst);

        Ok(result?.map(|run| Attempt { run, was_parallel: active_runs > 1 }))
    }

    fn launch_alone(&self, job: Job) -> Result<Option<Attempt>> {
        let _exclusive_guard = self.shared.machine_lock.write();
        Ok(self.launch_in_directory(job)?.map(|run| Attempt { run, was_parallel: false }))
    }

    /// Every attempt enters the directory anew, so a retry sees nothing of the first attempt.
    fn launch_in_directory(&self, job: Job) -> Result<Option<RawRun>> {
        let Job { program, spec, request } = job;
        let sandbox = &self.shared.sandbox;
        let (launcher, cancellation) = (&*self.shared.launcher, &self.cancellation);
        let launch = |spec: &ProcessSpec| {
            Launch { program, spec, request, sandbox, launcher, cancellation }.run()
        };
        sandbox.enter(program, request, spec, launch)
    }

    /// Looks for a cause of `failure` that is not the program's fault, and returns a description.
    fn find_external_cause(
        &self,
        program: &Program,
        result: &ProcessResult,
        failure: &RunFailure,
    ) -> Result<Option<String>> {
        let subject = if matches!(program.role, Role::Tool(_)) { &program.name } else { "it" };
        if let Some(interference) = &result.interference
            && let Some(cause) = describe_interference(interference, subject)
        {
            return Ok(Some(cause));
        }

        // The remaining causes can only explain a crash.
        if !matches!(failure, RunFailure::Crash(_)) {
            return Ok(None);
        }
        // These codes are a validator's normal answers, and a broken runtime never exits with them.
        if matches!(result.exit, Exit::Code(code) if KATTIS_EXIT_CODES.contains(&code)) {
            return Ok(None);
        }

        if program.artifact.as_ref().is_some_and(|artifact| !artifact.is_intact()) {
            let cause = "its built files were changed or deleted while it was running; \
                         run snakejudge again to rebuild it";
            return Ok(Some(cause.to_owned()));
        }
        self.find_runtime_problem(program)
    }

    /// Starts the language's runtime without the program, and returns a description if that fails.
    fn find_runtime_problem(&self, program: &Program) -> Result<Option<String>> {
        let Some(command) = &program.runtime_check else { return Ok(None) };
        if program.runtime_works.load(SeqCst) {
            return Ok(None);
        }

        let spec = ProcessSpec { argv: command.clone(), ..program.spec.clone() };
        // A runtime that was only killed for exceeding the program's limits is not broken.
        let job = Job { program, spec: &spec, request: RunRequest::default() };
        let Some(RawRun { result, .. }) = self.launch_in_directory(job)? else { return Ok(None) };
        let crash = Some(result).filter(|result| {
            result.exit != Exit::Code(0) && !spec.limits.are_exceeded_by(&result.usage)
        });
        program.runtime_works.store(crash.is_none(), SeqCst);

        let Some(crash) = crash else { return Ok(None) };
        let excerpt = error_excerpt(&crash.output.stdout.to_bytes()?, &crash.output.stderr);
        Ok(Some(format!("its language runtime fails to start, even without a program:\n{excerpt}")))
    }
}

/// The stamps of the directory and of its entries. A scratch file rarely has a numbered name, so
/// such names are the ones that are left out of a huge directory.
fn state_of_current_directory() -> Vec<(Option<FileStamp>, PathBuf)> {
    const MAX_ENTRIES: usize = 1000;
    let mut paths: Vec<PathBuf> =
        fs::read_dir(".").into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort_by_cached_key(|path| {
        path.as_os_str().as_encoded_bytes().iter().any(u8::is_ascii_digit)
    });
    paths.truncate(MAX_ENTRIES);
    paths.push(".".into());
    paths.into_iter().map(|path| (FileStamp::of(&path), path)).collect()
}

/// Fails if one of the user's files that `program` reads on each run has changed.
fn ensure_unchanged(program: &Program) -> Result<()> {
    if let Some(file) = program.files_read_in_place.iter().find(|file| file.has_changed()) {
        let name = escape::path(&file.path);
        bail!("cannot judge {}: {name} changed during the run; run snakejudge again", program.name);
    }
    Ok(())
}

/// Describes interference that excuses a failed run of the program that is called `subject`.
/// Returns `None` if it is no excuse.
fn describe_interference(interference: &Interference, subject: &str) -> Option<String> {
    match interference {
        Interference::Starved => Some(format!("the machine is too busy to run {subject}")),
        Interference::OutOfMemory => {
            Some(format!("the machine ran out of memory before {subject} reached its memory limit"))
        }
        Interference::InheritedLimit(limit) => Some(format!(
            "{subject} crashed, possibly because `{limit}` is lower than the judge needs; \
             raise that limit and try again"
        )),
        // A suspended run has already been retried. A program that is suspended in both attempts
        // is assumed to suspend itself.
        Interference::Suspended => None,
    }
}

impl Attempt {
    /// Returns true if other activity on the machine may have changed the result.
    fn was_disturbed(&self, program: &Program) -> bool {
        let was_hit = |result: &ProcessResult| {
            matches!(result.interference, Some(Interference::Suspended | Interference::OutOfMemory))
        };
        let RawRun { result, ending, .. } = &self.run;
        if was_hit(result)
            || matches!(ending, Some(Ending::InteractorEnded(other)) if was_hit(other))
        {
            return true;
        }

        // On a busy machine the same instructions take more CPU time, which could turn a pass into
        // a near miss.
        let usage = &result.usage;
        let was_delayed = usage.wall_time > usage.cpu_and_sleep_time().mul_f64(DELAY_FACTOR);
        program.is_near_miss(usage) && (self.was_parallel || was_delayed)
    }
}

#[cfg(test)]
mod tests;
