//! The result of running a program.

use std::fmt;
use std::time::Duration;

use crate::os::{Content, Exit, Usage};
use crate::text::style::{format_megabytes, format_seconds};

/// What a report adds to the failure of a run that [`Execution::was_denied`] something.
pub const DENIAL_ADVICE: &str = "it runs confined, in an empty directory; `--files PATH` gives it a copy of a \
     file, and `-c CMD` is not confined";

#[derive(Debug)]
pub struct Execution {
    pub usage: Usage,
    /// What the program printed, up to about the output limit. `origin` says where it printed it.
    pub stdout: Content<'static>,
    pub origin: OutputOrigin,
    /// If it was long, only its start and its end are kept.
    pub stderr: Vec<u8>,
    /// It is `None` if the program exited with code 0 within its limits.
    pub failure: Option<RunFailure>,
    /// Whether it failed in a private directory, and complained of a file or a connection.
    pub was_denied: bool,
    /// The run of the interactor, if there was one that did not have to be stopped.
    pub interactor: Option<Box<Execution>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutputOrigin {
    StandardOutput,
    File,
    /// It is standard output, because the program did not write its output file.
    InsteadOfFile,
    /// It is the end of the dialogue with an interactor, or empty if that was not recorded.
    Dialogue,
}

/// A limit that a run exceeded, or a crash. The run has failed even if its output is correct.
///
/// Sizes are in bytes. `WallClockLimit` and `Deadlock` have the limit on CPU time and sleep
/// together. A system that cannot measure CPU time applies `CpuTimeLimit` to wall-clock time.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RunFailure {
    OutputLimit { limit: u64 },
    MemoryLimit { limit: u64 },
    CpuTimeLimit { limit: Duration, is_cpu_time_measured: bool },
    WallClockLimit { limit: Duration },
    Deadlock { limit: Duration },
    Crash(Exit),
}

impl Execution {
    /// The error is the reason why the program did not exit by itself.
    pub fn exit_code(&self) -> Result<i32, &RunFailure> {
        match &self.failure {
            None => Ok(0),
            Some(RunFailure::Crash(Exit::Code(code))) => Ok(*code),
            Some(failure) => Err(failure),
        }
    }
}

impl fmt::Display for RunFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            RunFailure::OutputLimit { limit } => {
                write!(f, "printed more than {}", format_megabytes(limit))
            }
            RunFailure::MemoryLimit { limit } => {
                write!(f, "needed more than {} of memory", format_megabytes(limit))
            }
            RunFailure::CpuTimeLimit { limit, is_cpu_time_measured: true } => {
                write!(f, "used more than {} of CPU time", format_seconds(limit))
            }
            RunFailure::CpuTimeLimit { limit, is_cpu_time_measured: false } => {
                write!(f, "took more than {} of wall-clock time", format_seconds(limit))
            }
            RunFailure::WallClockLimit { limit } => write!(
                f,
                "still running after {} of wall-clock time, mostly sleeping or waiting",
                format_seconds(limit)
            ),
            RunFailure::Deadlock { limit } => write!(
                f,
                "the dialogue was still going after {}, with both programs mostly waiting; either \
                 one does not flush its output, or it has too many turns for an interactor that sleeps",
                format_seconds(limit)
            ),
            RunFailure::Crash(Exit::Code(code)) => write!(f, "exited with code {code}"),
            RunFailure::Crash(Exit::Killed(ref description)) => f.write_str(description),
        }
    }
}
