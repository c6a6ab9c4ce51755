//! Defines [`RunFailure`], the ways in which a run can fail before its output is checked.

use std::fmt;
use std::time::Duration;

use crate::os::Exit;
use crate::text::style;

/// A limit that a run exceeded, or a crash. The run has failed even if its output is correct.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RunFailure {
    /// The program wrote more than `limit` bytes to standard output.
    OutputLimit { limit: u64 },
    /// The program needed more than `limit` bytes of memory.
    MemoryLimit { limit: u64 },
    /// The program used more than `limit` of CPU time.
    CpuTimeLimit {
        limit: Duration,
        /// False if the system cannot measure CPU time, so wall-clock time was used in its place.
        is_cpu_time_measured: bool,
    },
    /// The program stayed within its CPU limit, but its CPU time and the time that it spent asleep
    /// added up to more than `limit`.
    WallClockLimit { limit: Duration },
    /// The program and its interactor both waited until its CPU time and that waiting time added
    /// up to `limit`.
    Deadlock { limit: Duration },
    /// The program exited with a non-zero code, or the system killed it.
    Crash(Exit),
}

impl fmt::Display for RunFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            RunFailure::OutputLimit { limit } => {
                write!(f, "printed more than {}", style::format_megabytes(*limit))
            }
            RunFailure::MemoryLimit { limit } => {
                write!(f, "needed more than {} of memory", style::format_megabytes(*limit))
            }
            RunFailure::CpuTimeLimit { limit, is_cpu_time_measured: true } => {
                write!(f, "used more than {} of CPU time", style::format_seconds(*limit))
            }
            RunFailure::CpuTimeLimit { limit, is_cpu_time_measured: false } => {
                write!(f, "took more than {} of wall-clock time", style::format_seconds(*limit))
            }
            RunFailure::WallClockLimit { limit } => {
                let limit = style::format_seconds(*limit);
                write!(
                    f,
                    "still running after {limit} of wall-clock time, mostly sleeping or waiting"
                )
            }
            RunFailure::Deadlock { limit } => write!(
                f,
                "the dialogue was still going after {}, with both programs mostly waiting; either \
                 one does not flush its output, or it has too many turns for an interactor that sleeps",
                style::format_seconds(*limit)
            ),
            RunFailure::Crash(Exit::Code(code)) => write!(f, "exited with code {code}"),
            RunFailure::Crash(Exit::Killed(description)) => f.write_str(description),
        }
    }
}
