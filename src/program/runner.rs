//! Runs programs, and makes sure that a problem with the machine never becomes a verdict.
//!
//! A run that other work may have disturbed is retried once while nothing else is running. A
//! failure that the machine or a broken toolchain caused is returned as an error, not as a
//! [`RunFailure`].

use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, RwLock};
use std::time::Instant;

use anyhow::{Context, Result, bail};

use super::input_log::InputLog;
use super::launcher::{Launcher, SupervisorPool};
use super::machine_error::MachineError;
use super::prepared::Program;
use super::run_failure::RunFailure;
use super::run_request::RunRequest;
use super::tool_output::error_excerpt;
use crate::os::{CancellationToken, Exit, Interference, ProcessResult, ProcessSpec, Usage};
use crate::text::escape;

/// A run counts as delayed by other work if its wall-clock time is more than this multiple of its
/// own CPU and sleep time.
const DELAY_FACTOR: f64 = 1.1;

/// The exit codes with which a Kattis validator accepts and rejects.
const KATTIS_EXIT_CODES: [i32; 2] = [42, 43];

/// The result of one finished run of a program.
#[derive(Debug)]
pub struct Execution {
    /// The time and memory that the run used.
    pub usage: Usage,
    /// The standard output. If it exceeded the output limit, only its start is kept.
    pub stdout: Vec<u8>,
    /// The standard error. If it was long, only its start and its end are kept.
    pub stderr: Vec<u8>,
    /// Why the run failed, or `None` if it exited with code 0 within its limits.
    pub failure: Option<RunFailure>,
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
    /// A first attempt holds this lock for reading. A retry holds it for writing, so it runs alone.
    machine_lock: RwLock<()>,
    /// The number of first attempts that have started.
    runs_started: AtomicU64,
    /// The number of first attempts that have ended.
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
        let spec = program.process_spec(request);
        let result = self.launch_with_retry(program, &spec, request.input);
        if let Some(file) = program.files_read_in_place.iter().find(|file| file.has_changed()) {
            let name = escape::path(&file.path);
            bail!(
                "cannot judge {}: {name} changed during the run; run snakejudge again",
                program.name
            );
        }
        let Some(result) = result? else { return Ok(None) };

        let failure = program.check_result(&result, &spec.limits);
        if let Some(failure) = &failure
            && let Some(cause) = self.find_external_cause(program, &result, failure)?
        {
            bail!(MachineError(format!("cannot judge {}: {cause}", program.name)));
        }

        Ok(Some(Execution {
            usage: result.usage,
            stdout: result.output.stdout,
            stderr: result.output.stderr,
            failure,
        }))
    }

    /// Runs a process in parallel with any others, then once more alone if it was disturbed.
    fn launch_with_retry(
        &self,
        program: &Program,
        spec: &ProcessSpec,
        input: &[u8],
    ) -> Result<Option<ProcessResult>> {
        let shared = &*self.shared;

        let parallel_guard = shared.machine_lock.read();
        let ended_earlier = shared.runs_ended.load(SeqCst);
        shared.runs_started.fetch_add(1, SeqCst);
        let first_attempt = self.launch(program, spec, input);
        // This counts the runs that were active at any time during this one, including itself.
        let active_runs = shared.runs_started.load(SeqCst) - ended_earlier;
        shared.runs_ended.fetch_add(1, SeqCst);
        drop(parallel_guard);

        let overlapped_other_runs = active_runs > 1;
        match first_attempt? {
            Some(result) if should_retry(program, &result, overlapped_other_runs) => {
                let _exclusive_guard = shared.machine_lock.write();
                self.launch(program, spec, input)
            }
            result => Ok(result),
        }
    }

    /// Runs a process once. Returns `None` if the runner is cancelled before or during the run.
    fn launch(
        &self,
        program: &Program,
        spec: &ProcessSpec,
        input: &[u8],
    ) -> Result<Option<ProcessResult>> {
        if self.is_cancelled() {
            return Ok(None);
        }
        let result = self.shared.launcher.launch(spec, input, &self.cancellation);
        result.with_context(|| format!("cannot run {}", program.name))
    }

    /// Looks for a cause of `failure` that is not the program's fault, and returns a description.
    fn find_external_cause(
        &self,
        program: &Program,
        result: &ProcessResult,
        failure: &RunFailure,
    ) -> Result<Option<String>> {
        if let Some(cause) = result.interference.as_ref().and_then(describe_interference) {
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
        let Some(result) = self.launch(program, &spec, b"")? else { return Ok(None) };
        let crash = Some(result).filter(|result| {
            result.exit != Exit::Code(0) && !spec.limits.are_exceeded_by(&result.usage)
        });
        program.runtime_works.store(crash.is_none(), SeqCst);

        let Some(crash) = crash else { return Ok(None) };
        let excerpt = error_excerpt(&crash.output.stdout, &crash.output.stderr);
        Ok(Some(format!("its language runtime fails to start, even without a program:\n{excerpt}")))
    }
}

/// Describes interference that excuses a failed run. Returns `None` if it is no excuse.
fn describe_interference(interference: &Interference) -> Option<String> {
    match interference {
        Interference::Starved => Some("the machine is too busy to run it".to_owned()),
        Interference::OutOfMemory => Some(
            "the machine ran out of memory before the program reached its memory limit".to_owned(),
        ),
        Interference::InheritedLimit(limit) => Some(format!(
            "it crashed, possibly because `{limit}` is lower than the judge needs; \
             raise that limit and try again"
        )),
        // A suspended run has already been retried. A program that is suspended in both attempts
        // is assumed to suspend itself.
        Interference::Suspended => None,
    }
}

/// Returns true if other activity on the machine may have changed the result of a run.
fn should_retry(program: &Program, result: &ProcessResult, overlapped_other_runs: bool) -> bool {
    if matches!(result.interference, Some(Interference::Suspended | Interference::OutOfMemory)) {
        return true;
    }

    // On a busy machine the same instructions take more CPU time, which could turn a pass into a
    // near miss.
    let usage = &result.usage;
    let was_delayed = usage.wall_time > usage.cpu_and_sleep_time().mul_f64(DELAY_FACTOR);
    program.is_near_miss(usage) && (overlapped_other_runs || was_delayed)
}

#[cfg(test)]
mod tests;
