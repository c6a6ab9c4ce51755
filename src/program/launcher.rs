//! Starts processes on behalf of the runner, and reuses the supervisors that watch them.

use std::io;
use std::path::PathBuf;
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
    idle: Mutex<Vec<IdleSupervisor>>,
}

struct IdleSupervisor {
    supervisor: Supervisor,
    /// It still holds the rights for runs in this directory, and setting up others takes time.
    last_directory: Option<PathBuf>,
}

impl SupervisorPool {
    fn take_idle(&self, spec: &ProcessSpec) -> Option<Supervisor> {
        let mut idle = self.lock_idle();
        let best = idle.iter().rposition(|one| one.last_directory == spec.working_directory);
        let position = best.or(idle.len().checked_sub(1))?;
        Some(idle.remove(position).supervisor)
    }

    fn lock_idle(&self) -> MutexGuard<'_, Vec<IdleSupervisor>> {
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
        let mut supervisor = match self.take_idle(spec) {
            Some(supervisor) => supervisor,
            None => Supervisor::start(COLOUR_VARIABLES)?,
        };

        let result = supervisor.run(spec, streams, cancellation);
        if supervisor.is_reusable() {
            self.lock_idle().push(IdleSupervisor {
                supervisor,
                last_directory: spec.working_directory.clone(),
            });
        }
        result
    }
}
