//! The one way to run a program, and what is made of a run that the machine may have spoilt.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Mutex, PoisonError, RwLock};
use std::time::Instant;

use anyhow::{Context, Result, bail};

use super::prepared::Program;
use super::run_failure::RunFailure;
use super::run_request::RunRequest;
use super::tool_output::error_excerpt;
use crate::os::{
    CancellationToken, Exit, Interference, ProcessResult, ProcessSpec, Supervisor, Usage,
};

/// Variables that make a program colour its output although no terminal reads it.
const COLOUR: &[&str] =
    &["FORCE_COLOR", "CLICOLOR", "CLICOLOR_FORCE", "COLORTERM", "PY_COLORS", "PYTHON_COLORS"];

#[derive(Debug)]
pub struct Execution {
    pub usage: Usage,
    pub stdout: Vec<u8>,
    /// If it was long, only its start and its end.
    pub stderr: Vec<u8>,
    pub fault: Option<RunFailure>,
}

/// Starts processes. The tests put a script in its place.
trait Launcher: Send + Sync {
    fn launch(
        &self,
        job: &ProcessSpec,
        input: &[u8],
        cancel: &CancellationToken,
    ) -> io::Result<Option<ProcessResult>>;
}

/// The supervisors that have nothing to do.
#[derive(Default)]
struct Supervisors(Mutex<Vec<Supervisor>>);

impl Launcher for Supervisors {
    fn launch(
        &self,
        job: &ProcessSpec,
        input: &[u8],
        cancel: &CancellationToken,
    ) -> io::Result<Option<ProcessResult>> {
        let runtime_check = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = runtime_check().pop();
        let mut supervisor = spare.map_or_else(|| Supervisor::start(COLOUR), Ok)?;
        let finished = supervisor.run(job, input, cancel);
        if !supervisor.is_unusable() {
            runtime_check().push(supervisor);
        }
        finished
    }
}

/// Solutions, compilers and checkers all go through one of these, or a [`Runner::child`] of it.
pub struct Runner {
    shared: Arc<Shared>,
    cancel: CancellationToken,
}

struct Shared {
    launcher: Box<dyn Launcher>,
    /// Runs share this; a second try has it alone.
    turn: RwLock<()>,
    /// How many runs have started, and how many have ended.
    started: AtomicU64,
    ended: AtomicU64,
}

impl Default for Runner {
    fn default() -> Runner {
        Runner::with(Supervisors::default())
    }
}

impl Runner {
    fn with(launcher: impl Launcher + 'static) -> Runner {
        let (turn, started, ended) = Default::default();
        let shared = Shared { launcher: Box::new(launcher), turn, started, ended };
        Runner { shared: Arc::new(shared), cancel: CancellationToken::default() }
    }

    /// A runner for a piece of the work, which can be cancelled by itself and is at `deadline`.
    pub fn child(&self, deadline: Option<Instant>) -> Runner {
        Runner { shared: self.shared.clone(), cancel: self.cancel.child(deadline) }
    }

    /// Ends the runs under way, and starts no more.
    pub fn cancel(&self) {
        self.cancel.cancel();
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancel.is_cancelled()
    }

    /// Gives `None` if it was cancelled. An error is the judge's or the machine's trouble, and
    /// says nothing about the program.
    pub fn run(&self, program: &Program, call: RunRequest) -> Result<Option<Execution>> {
        let job = program.process_spec(call);
        let Shared { turn, started, ended, .. } = &*self.shared;
        let shared = turn.read();
        let ended_before = ended.load(SeqCst);
        started.fetch_add(1, SeqCst);
        let first = self.launch(program, &job, call.input);
        let had_company = started.load(SeqCst) - ended_before > 1;
        ended.fetch_add(1, SeqCst);
        drop(shared);

        let mut finished = first?;
        if finished.as_ref().is_some_and(|run| deserves_another_try(program, run, had_company)) {
            let _alone = turn.write();
            finished = self.launch(program, &job, call.input)?;
        }
        let Some(finished) = finished else { return Ok(None) };
        let fault = program.check_result(&finished, &job.limits);
        if let Some(fault) = &fault
            && let Some(cause) = self.trouble(program, &finished, fault)?
        {
            bail!("cannot judge {}: {cause}", program.name);
        }
        let ProcessResult { usage, printed, .. } = finished;
        Ok(Some(Execution { usage, stdout: printed.stdout, stderr: printed.stderr, fault }))
    }

    fn launch(
        &self,
        program: &Program,
        job: &ProcessSpec,
        input: &[u8],
    ) -> Result<Option<ProcessResult>> {
        if self.is_cancelled() {
            return Ok(None);
        }
        let launched = self.shared.launcher.launch(job, input, &self.cancel);
        launched.with_context(|| format!("cannot run {}", program.name))
    }

    /// What else than the program may have made a run fail.
    fn trouble(
        &self,
        program: &Program,
        run: &ProcessResult,
        fault: &RunFailure,
    ) -> Result<Option<String>> {
        Ok(Some(match &run.interference {
            Some(Interference::Starved) => "the machine is too busy to run it".to_owned(),
            Some(Interference::OutOfMemory) => {
                "the machine ran out of memory before the limit was reached".to_owned()
            }
            Some(Interference::Inherited(limit)) => {
                format!("it crashed under a `{limit}` that is below the judge's own limits")
            }
            _ if !matches!(fault, RunFailure::Crash(_)) => return Ok(None),
            // The two answers of a Kattis validator, which no broken runtime gives.
            _ if matches!(run.exit, Exit::Code(42 | 43)) => return Ok(None),
            _ if program.artifact.as_ref().is_some_and(|artifact| !artifact.is_intact()) => {
                "its build was changed or deleted during the run; the next run rebuilds it".into()
            }
            _ => return self.broken_runtime(program),
        }))
    }

    fn broken_runtime(&self, program: &Program) -> Result<Option<String>> {
        let Some(words) =
            program.runtime_check.clone().filter(|_| !program.runtime_works.load(SeqCst))
        else {
            return Ok(None);
        };
        let job = ProcessSpec { words, ..program.spec.clone() };
        let failed =
            |run: &ProcessResult| run.exit != Exit::Code(0) && !job.limits.exceeded_by(&run.usage);
        let runtime_check = self.launch(program, &job, b"")?.filter(failed);
        program.runtime_works.store(runtime_check.is_none(), SeqCst);
        Ok(runtime_check.map(|ProcessResult { printed, .. }| {
            let words = error_excerpt(&printed.stdout, &printed.stderr);
            format!("it does not start even with no program to run:\n{words}")
        }))
    }
}

/// Other work makes a program's own instructions slower, and no verdict should depend on it.
fn deserves_another_try(program: &Program, run: &ProcessResult, had_company: bool) -> bool {
    let Usage { wall, .. } = run.usage;
    let was_kept_waiting = wall > run.usage.cpu_and_sleep_time().mul_f64(1.1);
    matches!(run.interference, Some(Interference::Suspended | Interference::OutOfMemory))
        || (program.barely_exceeds_time_limit(&run.usage) && (had_company || was_kept_waiting))
}

#[cfg(test)]
mod tests;
