//! The ways in which a run can fail.

use std::fmt;
use std::time::Duration;

use crate::os::Exit;
use crate::text::style;

/// Why a run failed, whatever it printed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RunFailure {
    Output {
        limit: u64,
    },
    Memory {
        limit: u64,
    },
    /// Where the system does not measure CPU time, the clock stands in for it.
    Cpu {
        limit: Duration,
        is_measured: bool,
    },
    Clock {
        limit: Duration,
    },
    Crash(Exit),
}

impl fmt::Display for RunFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&match *self {
            RunFailure::Output { limit } => {
                format!("printed more than {}", style::megabytes(limit))
            }
            RunFailure::Memory { limit } => {
                format!("needed more than {} of memory", style::megabytes(limit))
            }
            RunFailure::Cpu { limit, is_measured: true } => {
                format!("used more than {} of CPU time", style::seconds(limit))
            }
            RunFailure::Cpu { limit, .. } => {
                format!("took more than {} on the clock", style::seconds(limit))
            }
            RunFailure::Clock { limit } => {
                format!(
                    "still running after {} on the clock, mostly waiting",
                    style::seconds(limit)
                )
            }
            RunFailure::Crash(Exit::Code(code)) => format!("exited with code {code}"),
            RunFailure::Crash(Exit::Killed(ref how)) => how.clone(),
        })
    }
}
