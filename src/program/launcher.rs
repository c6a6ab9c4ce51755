//! Starts processes on behalf of the runner, and reuses the supervisors that watch them.

use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::os::{CancellationToken, ProcessResult, ProcessSpec, Streams, Supervisor};

/// Environment variables that make a program colour its output even when it is not writing to a
/// terminal. They are removed from the environment of every program.
const COLOUR_VARIABLES: &[&str] =
    &["FORCE_COLOR", "CLICOLOR", "CLICOLOR_FORCE", "COLORTERM", "PY_COLORS", "PYTHON_COLORS"];

/// Something that can run a process. This is a trait so that tests can supply made-up results.
pub trait Launcher: Send + Sync {
    /// Runs a process, and waits for it to end.
    ///
    /// Returns `None` if the run was cancelled.
    fn launch(
        &self,
        spec: &ProcessSpec,
        streams: Streams,
        cancellation: &CancellationToken,
    ) -> io::Result<Option<ProcessResult>>;
}

/// The launcher for real processes. It starts a new supervisor only when all the others are busy.
#[derive(Default)]
pub struct SupervisorPool {
    idle: Mutex<Vec<Supervisor>>,
}

impl SupervisorPool {
    fn lock_idle(&self) -> MutexGuard<'_, Vec<Supervisor>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Launcher for SupervisorPool {
    fn launch(
        &self,
        spec: &ProcessSpec,
        streams: Streams,
        cancellation: &CancellationToken,
    ) -> io::Result<Option<ProcessResult>> {
        // This is a separate statement so that the lock is not held while a supervisor starts.
        let idle_supervisor = self.lock_idle().pop();
        let mut supervisor = match idle_supervisor {
            Some(supervisor) => supervisor,
            None => Supervisor::start(COLOUR_VARIABLES)?,
        };

        let result = supervisor.run(spec, streams, cancellation);
        if supervisor.is_reusable() {
            self.lock_idle().push(supervisor);
        }
        result
    }
}
