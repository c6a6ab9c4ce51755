//! The types that describe a process to run, its resource limits and the result of running it.
//!
//! They are serialisable because on Unix the judge exchanges them with a supervisor process.

use std::ffi::OsString;
use std::io::{self, PipeReader, PipeWriter};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::content::Content;
use super::output::CapturedOutput;
use super::rights::Rights;

/// A change to one environment variable.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EnvChange {
    pub(super) name: String,
    /// The new value, or `None` to remove the variable.
    pub(super) value: Option<OsString>,
}

impl EnvChange {
    /// Creates a change that sets the variable `name` to `value`.
    pub fn set(name: &str, value: impl Into<OsString>) -> EnvChange {
        EnvChange { name: name.to_owned(), value: Some(value.into()) }
    }

    /// Creates a change that removes the variable `name`.
    pub fn remove(name: &str) -> EnvChange {
        EnvChange { name: name.to_owned(), value: None }
    }
}

/// A command to run, with its environment and its resource limits.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ProcessSpec {
    /// The executable, followed by its arguments.
    pub argv: Vec<OsString>,
    /// Changes to the environment that the process inherits from the judge.
    pub env: Vec<EnvChange>,
    /// The working directory of the process. `None` means the judge's own.
    pub working_directory: Option<PathBuf>,
    /// The resources that the process and its descendants may use together.
    pub limits: ProcessLimits,
    /// A file in the working directory whose size counts towards the output limit.
    pub output_file: Option<String>,
    /// They can be many, so a supervisor is sent them only once.
    #[serde(skip)]
    pub rights: Option<Rights>,
}

/// Where the standard input and output of a process lead. Standard error is always captured.
pub enum Streams<'a> {
    Captured {
        input: &'a Content<'a>,
        /// An output that equals a large expected one does not have to be stored.
        expected: Option<&'a Content<'a>>,
    },
    /// They are pipes to another program.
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
    /// Returns the path of the [`ProcessSpec::output_file`].
    pub fn output_path(&self) -> Option<PathBuf> {
        Some(self.working_directory.as_ref()?.join(self.output_file.as_ref()?))
    }

    /// Returns the present size of the [`ProcessSpec::output_file`], or 0 if there is none.
    pub(super) fn output_file_size(&self) -> u64 {
        self.output_path().and_then(|path| path.metadata().ok()).map_or(0, |file| file.len())
    }

    /// Builds the command. The caller still has to connect its streams and enforce the limits.
    pub(super) fn to_command(&self) -> io::Result<Command> {
        let (program, arguments) = self.argv.split_first().ok_or(io::ErrorKind::InvalidInput)?;
        let mut command = Command::new(program);
        command.args(arguments);
        // On Unix, the supervisor changes its own environment instead.
        for EnvChange { name, value } in self.env.iter().filter(|_| cfg!(windows)) {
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
    /// The limit on CPU time, as given by [`Usage::cpu_or_wall_time`].
    pub cpu_time: Duration,
    /// The limit on [`Usage::cpu_and_sleep_time`], which stops a process that sleeps or blocks.
    pub cpu_and_sleep_time: Duration,
    /// The limit on resident memory, in bytes.
    pub memory_bytes: u64,
    /// The size to which the stack may grow, in bytes.
    pub stack_bytes: u64,
    /// The limit on the size of standard output, in bytes.
    pub output_bytes: u64,
}

impl ProcessLimits {
    /// Returns true if `usage` is over a limit on time, memory or output. The operating system
    /// enforces the stack limit itself.
    pub fn are_exceeded_by(&self, usage: &Usage) -> bool {
        usage.cpu_or_wall_time() > self.cpu_time
            || usage.cpu_and_sleep_time() > self.cpu_and_sleep_time
            || usage.peak_memory.is_some_and(|peak| peak > self.memory_bytes)
            || usage.output_bytes > self.output_bytes
    }
}

/// The resources that a process and its descendants used.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    /// User and system CPU time, or `None` if the operating system does not report it.
    pub cpu_time: Option<Duration>,
    /// The time during which all the processes were sleeping or blocked, and none wanted a CPU.
    pub sleep_time: Duration,
    /// The wall-clock time since the main process started.
    pub wall_time: Duration,
    /// The peak resident memory in bytes, or `None` if the operating system does not report it.
    pub peak_memory: Option<u64>,
    /// The size of standard output or of the output file, whichever is larger, in bytes.
    pub output_bytes: u64,
}

impl Usage {
    /// Returns the time that counts towards the CPU time limit: the CPU time if it is known, and
    /// otherwise the wall-clock time.
    pub fn cpu_or_wall_time(&self) -> Duration {
        self.cpu_time.unwrap_or(self.wall_time)
    }

    /// Returns the elapsed time that the program is responsible for, which leaves out waiting for
    /// a CPU, a disk or the judge. If the CPU time is unknown, this is the wall-clock time.
    pub fn cpu_and_sleep_time(&self) -> Duration {
        self.cpu_time.map_or(self.wall_time, |cpu| cpu + self.sleep_time)
    }
}

/// How a process ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exit {
    /// The process exited with this code.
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

/// The result of running a process.
#[derive(Debug, Serialize, Deserialize)]
pub struct ProcessResult {
    /// How the main process ended.
    pub exit: Exit,
    /// The resources that the main process and its descendants used.
    pub usage: Usage,
    /// An outside event that may explain a failure, if one was noticed.
    pub interference: Option<Interference>,
    /// What the processes printed. A supervisor sends this separately, as raw bytes.
    #[serde(skip)]
    pub output: CapturedOutput,
}

/// Adds context to an error from storing a program's input in a temporary file.
pub(super) fn input_file_error(error: io::Error) -> io::Error {
    io::Error::other(format!("cannot store its input in a temporary file: {error}"))
}
