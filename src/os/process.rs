//! What to run, and what came of it.

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// The bytes kept from the start of standard error, and from its end.
const STDERR_KEPT: usize = 16 << 10;
/// The bytes kept of a standard output that is over the limit.
const FLOOD_KEPT: usize = 64 << 10;

/// A variable of the environment to set, or with `None` to remove.
pub type EnvVar = (String, Option<OsString>);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ProcessSpec {
    /// The executable and its arguments.
    pub words: Vec<OsString>,
    pub env: Vec<EnvVar>,
    /// Where it starts, if not in the current folder.
    pub directory: Option<PathBuf>,
    pub limits: ProcessLimits,
}

impl ProcessSpec {
    pub(super) fn command(&self) -> io::Result<Command> {
        let (program, arguments) = self.words.split_first().ok_or(io::ErrorKind::InvalidInput)?;
        let mut command = Command::new(program);
        for (name, value) in &self.env {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        if let Some(directory) = &self.directory {
            command.current_dir(directory);
        }
        command.args(arguments);
        Ok(command)
    }
}

/// Beyond any of these, a process and all its descendants are killed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProcessLimits {
    pub cpu: Duration,
    /// See [`Usage::cpu_and_sleep_time`].
    pub clock: Duration,
    /// Resident bytes.
    pub memory: u64,
    /// How far the stack may grow.
    pub stack: u64,
    /// Bytes on standard output.
    pub output: u64,
}

/// What a process and its descendants used. A figure that the system does not give is `None`.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    pub cpu: Option<Duration>,
    /// Time in which none of them wanted a core.
    pub asleep: Duration,
    pub wall: Duration,
    /// The most resident bytes at any one time.
    pub peak_memory: Option<u64>,
    pub output: u64,
}

impl Usage {
    /// What the limit on CPU time is held against.
    pub fn time(&self) -> Duration {
        self.cpu.unwrap_or(self.wall)
    }

    /// The time on the clock, less what was spent waiting for a core, a disk or the judge.
    pub fn cpu_and_sleep_time(&self) -> Duration {
        self.cpu.map_or(self.wall, |cpu| cpu + self.asleep)
    }
}

impl ProcessLimits {
    pub fn exceeded_by(&self, usage: &Usage) -> bool {
        usage.time() > self.cpu
            || usage.cpu_and_sleep_time() > self.clock
            || usage.peak_memory > Some(self.memory)
            || usage.output > self.output
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exit {
    Code(i32),
    /// The system ended it, in these words.
    Killed(String),
}

/// Something that the machine did to a run, and that may be why it failed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Interference {
    /// It was seen suspended, perhaps by somebody else.
    Suspended,
    /// It hardly ever got a core, and was given up.
    Starved,
    /// The system killed a process for want of memory.
    OutOfMemory,
    /// A limit that the judge inherited and cannot lift, as the shell's command for it.
    Inherited(String),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ProcessResult {
    pub exit: Exit,
    pub usage: Usage,
    pub interference: Option<Interference>,
    #[serde(skip)]
    pub printed: CapturedOutput,
}

#[derive(Debug, Default)]
pub struct CapturedOutput {
    /// Whole, unless it is over the limit.
    pub stdout: Vec<u8>,
    /// If it was long, only its start and its end.
    pub stderr: Vec<u8>,
}

impl CapturedOutput {
    /// Gives the size of standard output, and drops all but its start if that is over the limit.
    pub(super) fn settle(&mut self, limits: &ProcessLimits) -> u64 {
        let size = self.stdout.len() as u64;
        if size > limits.output {
            self.stdout.truncate(FLOOD_KEPT);
        }
        size
    }

    pub(super) fn add_stderr(&mut self, bytes: &[u8]) {
        self.stderr.extend_from_slice(bytes);
        if self.stderr.len() > 2 * STDERR_KEPT {
            // Each cut falls before a character, not within one.
            let before =
                |at: usize| (at - 3..=at).rfind(|&at| self.stderr[at] & 0xc0 != 0x80).unwrap_or(at);
            self.stderr.drain(before(STDERR_KEPT)..before(self.stderr.len() - STDERR_KEPT));
        }
    }
}

/// The error for an input that could not be put in a file.
pub(super) fn no_room(error: io::Error) -> io::Error {
    io::Error::other(format!("there is no room for its input: {error}"))
}
