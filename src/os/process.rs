//! The types that describe a process to run, its resource limits and the result of running it.
//!
//! They are serialisable because on Unix the judge exchanges them with a supervisor process.

use std::ffi::OsString;
use std::io::{self, PipeReader, PipeWriter};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::content::Content;
use super::output::CapturedOutput;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EnvChange {
    pub(super) name: String,
    /// The new value, or `None` to remove the variable.
    pub(super) value: Option<OsString>,
}

impl EnvChange {
    pub fn set(name: &str, value: impl Into<OsString>) -> EnvChange {
        EnvChange { name: name.to_owned(), value: Some(value.into()) }
    }

    pub fn remove(name: &str) -> EnvChange {
        EnvChange { name: name.to_owned(), value: None }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ProcessSpec {
    pub argv: Vec<OsString>,
    pub env: Vec<EnvChange>,
    /// The working directory of the process. `None` means the judge's own.
    pub working_directory: Option<PathBuf>,
    pub limits: ProcessLimits,
    /// A file in the working directory whose size counts towards the output limit.
    pub output_file: Option<String>,
    /// They can be many, so a supervisor is sent them only once.
    #[serde(skip)]
    pub rights: Option<Rights>,
}

/// What a process may do where the system can confine it. A directory stands for all that is in it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rights {
    /// If this is `None`, it may change any file, and use the network.
    pub writable: Option<Vec<OsString>>,
    /// If this is `None`, it may read any file. The paths must not end in a symbolic link.
    pub readable: Option<Arc<Vec<OsString>>>,
    /// What only this run may read in addition.
    pub also_readable: Vec<OsString>,
}

/// Where the standard input and output of a process lead. Standard error is always captured.
pub enum Streams<'a> {
    Captured {
        input: &'a Content<'a>,
        /// An output that equals a large expected one does not have to be stored.
        expected: Option<&'a Content<'a>>,
    },
    Connected(Connection<'a>),
}

/// One side of a dialogue between two programs.
///
/// The process may be asleep only because it waits for the other side. So the time that it sleeps
/// is passed to `observer`, and does not count towards its limits.
pub struct Connection<'a> {
    pub stdin: PipeReader,
    pub stdout: PipeWriter,
    /// It is called many times a second with the usage so far, and can have the process killed.
    pub observer: &'a dyn Fn(Usage) -> ControlFlow<()>,
}

impl ProcessSpec {
    pub fn output_path(&self) -> Option<PathBuf> {
        Some(self.working_directory.as_ref()?.join(self.output_file.as_ref()?))
    }

    pub(super) fn output_file_size(&self) -> u64 {
        self.output_path().and_then(|path| path.metadata().ok()).map_or(0, |file| file.len())
    }

    /// The caller still has to connect the streams and enforce the limits.
    #[cfg(not(target_os = "linux"))]
    pub(super) fn to_command(&self) -> io::Result<std::process::Command> {
        let (program, arguments) = self.argv.split_first().ok_or(io::ErrorKind::InvalidInput)?;
        let mut command = std::process::Command::new(program);
        command.args(arguments);
        for EnvChange { name, value } in &self.env {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        if let Some(directory) = &self.working_directory {
            command.current_dir(directory);
        }
        Ok(command)
    }
}

/// Resource limits for a process and its descendants, which are all killed if one is exceeded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProcessLimits {
    pub cpu_time: Duration,
    /// The limit on [`Usage::cpu_and_sleep_time`], which stops a process that sleeps or blocks.
    pub cpu_and_sleep_time: Duration,
    pub memory_bytes: u64,
    pub stack_bytes: u64,
    pub output_bytes: u64,
}

impl ProcessLimits {
    /// The operating system enforces the stack limit itself.
    pub fn are_exceeded_by(&self, usage: &Usage) -> bool {
        usage.cpu_or_wall_time() > self.cpu_time
            || usage.cpu_and_sleep_time() > self.cpu_and_sleep_time
            || usage.peak_memory.is_some_and(|peak| peak > self.memory_bytes)
            || usage.output_bytes > self.output_bytes
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    /// User and system CPU time, or `None` if the operating system does not report it.
    pub cpu_time: Option<Duration>,
    /// The time during which all the processes were sleeping or blocked, and none wanted a CPU.
    pub sleep_time: Duration,
    pub wall_time: Duration,
    /// The peak resident memory in bytes, or `None` if the operating system does not report it.
    pub peak_memory: Option<u64>,
    /// The size of standard output or of the output file, whichever is larger, in bytes.
    pub output_bytes: u64,
}

impl Usage {
    pub fn cpu_or_wall_time(&self) -> Duration {
        self.cpu_time.unwrap_or(self.wall_time)
    }

    /// The elapsed time that the program is responsible for, without waiting for a CPU, a disk or
    /// the judge.
    pub fn cpu_and_sleep_time(&self) -> Duration {
        self.cpu_time.map_or(self.wall_time, |cpu| cpu + self.sleep_time)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exit {
    Code(i32),
    /// A signal or a Windows exception ended the process. The string describes it for the user,
    /// as in "killed by SIGSEGV (signal 11)".
    Killed(String),
}

/// An event outside the program's control that may be the reason why a run failed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Interference {
    /// A process was seen in the stopped state. Another process may have sent it SIGSTOP.
    Suspended,
    /// The program got so little CPU time that the judge stopped waiting for it.
    Starved,
    /// The machine ran out of memory, and the kernel killed a process.
    OutOfMemory,
    /// The judge inherited a hard resource limit that it cannot raise. The string is the shell
    /// command that shows the limit, as in "ulimit -v".
    InheritedLimit(String),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ProcessResult {
    pub exit: Exit,
    pub usage: Usage,
    pub interference: Option<Interference>,
    /// A supervisor sends this separately, as raw bytes.
    #[serde(skip)]
    pub output: CapturedOutput,
}

pub(super) fn input_file_error(error: io::Error) -> io::Error {
    io::Error::other(format!("cannot store its input in a temporary file: {error}"))
}
