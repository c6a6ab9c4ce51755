//! What to run, and what came of it.

use std::ffi::OsString;
use std::time::Duration;

#[derive(Clone, Debug)]
pub struct Job {
    /// The executable and its arguments.
    pub words: Vec<OsString>,
    pub env: &'static [(&'static str, &'static str)],
    pub limits: Limits,
}

/// Beyond any of these, a process and its children are killed.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub cpu: Duration,
    pub wall: Duration,
    /// Resident bytes. The stack may grow as far.
    pub memory: u64,
    /// Bytes on standard output.
    pub output: u64,
}

/// What a process and its children used.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub cpu: Duration,
    pub wall: Duration,
    /// The most resident bytes at any one time.
    pub peak: u64,
    pub output: u64,
}

impl Limits {
    pub fn exceeded_by(&self, usage: &Usage) -> bool {
        usage.cpu > self.cpu
            || usage.wall > self.wall
            || usage.peak > self.memory
            || usage.output > self.output
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Code(i32),
    /// The signal's number, and its name if it has one.
    Signal(i32, Option<&'static str>),
}

#[derive(Debug)]
pub struct Finished {
    pub exit: Exit,
    pub usage: Usage,
    /// At most the limit on output.
    pub stdout: Vec<u8>,
    /// If it was long, only its start and its end.
    pub stderr: Vec<u8>,
}
