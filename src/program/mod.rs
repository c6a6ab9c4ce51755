//! A user's solution: building it, and running it under a judge's limits.

mod build;
mod build_options;
mod bundle;
mod c;
mod cache;
mod directory;
mod hint;
mod java;
mod language;
mod runner;
mod tool;

use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use bstr::ByteSlice;

use crate::os::{self, Exit, ProcessResult, ProcessSpec, Usage};
use crate::text::{escape, path_to_name, shell, style};
pub use build_options::BuildOptions;
pub use directory::{files_in, solutions_in};
pub use language::Language;
pub use runner::{RunRequest, Runner};
pub use tool::{MissingToolchain, complaint};

/// The words of a command, from strings and paths. `..list` stands for all of a list's.
macro_rules! words {
    ($($parts:tt)*) => {{
        let mut words: Vec<std::ffi::OsString> = Vec::new();
        $crate::program::push_words!(words, $($parts)*);
        words
    }};
}
macro_rules! push_words {
    ($words:ident, $(..$list:expr $(, $($rest:tt)*)?)?) => {$(
        $words.extend($list.into_iter().map(std::ffi::OsString::from));
        $($crate::program::push_words!($words, $($rest)*);)?
    )?};
    ($words:ident, $word:expr $(, $($rest:tt)*)?) => {
        $crate::program::push_words!($words, ..[$word] $(, $($rest)*)?);
    };
}
use {push_words, words};

/// Or twice the expected output, if that is more.
const OUTPUT_LIMIT: u64 = 64 << 20;

/// A program may run this far past its CPU limit. One that ends in between is a near miss.
const NEAR_MISS: f64 = 1.3;

/// How the user names a solution.
#[derive(Clone, PartialEq)]
pub enum Source {
    File(PathBuf),
    Command(String),
}

impl Source {
    pub fn name(&self) -> Vec<u8> {
        match self {
            Source::File(path) => path_to_name(path),
            Source::Command(line) => line.clone().into(),
        }
    }

    /// The file, or each word of the command that may name one.
    pub fn files(&self) -> Vec<PathBuf> {
        match self {
            Source::File(path) => vec![path.clone()],
            Source::Command(line) => {
                shell::split(line).into_iter().flatten().map(PathBuf::from).collect()
            }
        }
    }
}

/// What a solution may use. One that is left out is its language's.
#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    pub time: Option<Duration>,
    pub megabytes: Option<u64>,
}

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

/// A command that is ready to run, with its limits.
pub struct Program {
    /// Safe to print.
    pub name: String,
    /// See [`Source::files`].
    files: Vec<PathBuf>,
    /// What its author should know of how it was built.
    pub notes: Vec<String>,
    job: ProcessSpec,
    pub time_limit: Duration,
    /// What the language's runtime prints when it reaches the memory limit by its own count.
    out_of_memory: Option<&'static str>,
    built: Option<cache::Built>,
    /// The copy of a folder that it runs from, which is deleted when this is dropped.
    _copy: Option<cache::Built>,
    /// See [`build::Runnable::idle`].
    idle: Option<Vec<OsString>>,
    /// Set once the idle runtime has been seen to work.
    runtime_works: AtomicBool,
}

impl Program {
    fn new(words: Vec<OsString>, time_limit: Duration, megabytes: u64) -> Program {
        let limits = os::ProcessLimits {
            cpu: time_limit.mul_f64(NEAR_MISS),
            clock: time_limit * 2 + Duration::from_secs(1),
            memory: megabytes << 20,
            stack: megabytes << 20,
            output: OUTPUT_LIMIT,
        };
        Program {
            name: escape::path(words[0].as_ref()),
            job: ProcessSpec { words, env: Vec::new(), directory: None, limits },
            files: Vec::new(),
            notes: Vec::new(),
            time_limit,
            out_of_memory: None,
            built: None,
            _copy: None,
            idle: None,
            runtime_works: AtomicBool::new(false),
        }
    }

    pub fn memory_limit(&self) -> u64 {
        self.job.limits.memory
    }

    /// Whether a run was over the CPU limit by so little that the next may be under it.
    pub fn barely_exceeds_time_limit(&self, usage: &Usage) -> bool {
        // The clock says nothing of how far off a program was that had to share the machine.
        usage.time() > self.time_limit && usage.cpu.is_none_or(|cpu| cpu <= self.job.limits.cpu)
    }

    fn job(&self, call: RunRequest) -> ProcessSpec {
        let mut job = self.job.clone();
        if let Some(directory) = call.directory {
            let own = job.words.iter_mut().filter(|word| {
                self.files.iter().any(|file| Path::new(word).ends_with(file) && file.is_file())
            });
            own.for_each(|word| {
                *word = std::path::absolute(&word).map_or(word.clone(), Into::into)
            });
            job.directory = Some(directory.into());
        }
        job.words.extend_from_slice(call.arguments);
        job.limits.output = job.limits.output.max(2 * call.expected_size as u64);
        job.limits.cpu = job.limits.cpu.min(call.time_limit_override.unwrap_or(Duration::MAX));
        job
    }

    fn fault(&self, run: &ProcessResult, limits: &os::ProcessLimits) -> Option<RunFailure> {
        let os::ProcessLimits { clock, memory, output, .. } = *limits;
        let crashed = run.exit != Exit::Code(0);
        let gave_up = |words| crashed && run.printed.stderr.contains_str(words);
        if run.usage.output > output {
            Some(RunFailure::Output { limit: output })
        } else if run.usage.peak_memory > Some(memory) || self.out_of_memory.is_some_and(gave_up) {
            Some(RunFailure::Memory { limit: memory })
        } else if run.usage.time() > self.time_limit.min(limits.cpu) {
            Some(RunFailure::Cpu { limit: self.time_limit, is_measured: run.usage.cpu.is_some() })
        } else if run.usage.cpu_and_sleep_time() > clock {
            Some(RunFailure::Clock { limit: clock })
        } else {
            crashed.then(|| RunFailure::Crash(run.exit.clone()))
        }
    }
}
