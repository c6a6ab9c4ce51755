//! Defines [`RequestedLimits`], the time and memory limits that a user or a problem asks for.

use std::time::Duration;

/// The requested limits for a program. `None` selects the default for the program's language.
#[derive(Clone, Copy, Debug, Default)]
pub struct RequestedLimits {
    /// The limit on CPU time for one run.
    pub cpu_time: Option<Duration>,
    /// The limit on peak memory, in units of 2^20 bytes.
    pub memory_megabytes: Option<u64>,
}
