//! Starts processes on behalf of the runner, and reuses the supervisors that watch them.

use std::io;
use std::path::PathBuf;
use std::sync::Mutex;

use crate::os::{CancellationToken, ProcessResult, ProcessSpec, Streams, Supervisor, lock};

/// Runs a process to its end, and returns `None` if that was cancelled. Tests supply made-up
/// results.
pub type Launcher = dyn Fn(&ProcessSpec, Streams, &CancellationToken) -> LaunchResult + Send + Sync;

pub type LaunchResult = io::Result<Option<ProcessResult>>;

/// The launcher for real processes. It starts a new supervisor only when all the others are busy.
pub fn supervised() -> Box<Launcher> {
    // A supervisor still holds the rights for its last directory, and setting up others takes time.
    let idle: Mutex<Vec<(Supervisor, Option<PathBuf>)>> = Mutex::default();
    Box::new(move |spec, streams, cancellation| {
        let reused = {
            let mut idle = lock(&idle);
            let best = idle.iter().rposition(|(_, last)| *last == spec.working_directory);
            best.map(|position| idle.remove(position)).or_else(|| idle.pop())
        };
        let mut supervisor = reused.map_or_else(Supervisor::start, |(idle, _)| Ok(idle))?;
        let result = supervisor.run(spec, streams, cancellation);
        if let Ok(Some(_)) = result {
            lock(&idle).push((supervisor, spec.working_directory.clone()));
        }
        result
    })
}
