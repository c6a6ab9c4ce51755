//! The time and memory limits of a program.

use std::time::Duration;

/// What a solution may use. One that is left out is its language's.
#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    pub time: Option<Duration>,
    pub megabytes: Option<u64>,
}
