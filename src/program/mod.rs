//! A user's solution: building it, and running it under a judge's limits.

mod build;
mod cache;
mod java;
mod language;
mod runner;
mod tool;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use bstr::ByteSlice;

use crate::os::{self, Exit, Finished, Job, Usage};
use crate::suite::{is_compiled, start_of};
use crate::text::escape;
use build::Runnable;
pub use language::Language;
pub use runner::{Call, Runner};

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

/// Each thread reserves as much as the limit on the stack, and cannot start if that is absurd.
const LARGEST_STACK: u64 = 4 << 30;

/// A program may run this far past its CPU limit. One that ends in between is a near miss.
const NEAR_MISS: f64 = 1.3;

/// How the user names a solution.
pub enum Source {
    File(PathBuf),
    Command(String),
}

impl Source {
    /// The file, or each word of the command that may name one.
    pub fn files(&self) -> Vec<PathBuf> {
        match self {
            Source::File(path) => vec![path.clone()],
            Source::Command(line) => {
                shell_words::split(line).into_iter().flatten().map(PathBuf::from).collect()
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
pub enum Fault {
    Output { limit: u64 },
    Memory { limit: u64 },
    Cpu { limit: Duration },
    Clock { limit: Duration },
    Crash(Exit),
}

/// A command that is ready to run, with its limits.
pub struct Program {
    /// Safe to print.
    name: String,
    job: Job,
    pub time_limit: Duration,
    /// What the language's runtime prints when it reaches the memory limit by its own count.
    out_of_memory: Option<&'static str>,
    built: Option<cache::Built>,
    /// See [`Runnable::idle`].
    idle: Option<Vec<OsString>>,
    /// Set once the idle runtime has been seen to work.
    runtime_works: AtomicBool,
}

impl Program {
    fn new(words: Vec<OsString>, time_limit: Duration, megabytes: u64) -> Program {
        let limits = os::Limits {
            cpu: time_limit.mul_f64(NEAR_MISS),
            clock: time_limit * 2 + Duration::from_secs(1),
            memory: megabytes << 20,
            stack: LARGEST_STACK.min(megabytes << 20),
            output: OUTPUT_LIMIT,
        };
        Program {
            name: escape::path(words[0].as_ref()),
            job: Job { words, env: Vec::new(), folder: None, limits },
            time_limit,
            out_of_memory: None,
            built: None,
            idle: None,
            runtime_works: AtomicBool::new(false),
        }
    }

    /// Builds the solution if it is source.
    pub fn prepare(
        source: &Source,
        limits: Limits,
        languages: &[Language],
        runner: &Runner,
    ) -> Result<Program> {
        os::refuse_if_unsupported()?;
        let language = match source {
            Source::File(path) => Language::of(path, languages),
            Source::Command(_) => None,
        };
        let (time, megabytes) =
            language.map_or(language::NATIVE_LIMITS, |language| language.limits);
        let megabytes = limits.megabytes.unwrap_or(megabytes);

        let Runnable { words, env, built, idle } = match (source, language) {
            (Source::File(path), Some(language)) => {
                build::command(path, &language, megabytes, runner)?
            }
            (Source::File(path), None) => unknown(vec![executable(path)?]),
            (Source::Command(line), _) => unknown(command_words(line)?),
        };
        let mut program = Program::new(words, limits.time.unwrap_or(time), megabytes);
        program.job.env = env;
        let out_of_memory = language.and_then(|language| language.out_of_memory);
        Ok(Program { out_of_memory, built, idle, ..program })
    }

    pub fn memory_limit(&self) -> u64 {
        self.job.limits.memory
    }

    /// Whether a run was over the CPU limit by so little that the next may be under it.
    pub fn is_near_miss(&self, usage: &Usage) -> bool {
        usage.cpu > self.time_limit && usage.cpu <= self.job.limits.cpu
    }

    fn job(&self, call: Call) -> Job {
        let mut job = self.job.clone();
        job.words.extend_from_slice(call.arguments);
        job.limits.output = job.limits.output.max(2 * call.expected_size as u64);
        job
    }

    fn fault(&self, run: &Finished, limits: &os::Limits) -> Option<Fault> {
        let os::Limits { clock, memory, output, .. } = *limits;
        let crashed = run.exit != Exit::Code(0);
        let gave_up = |words| crashed && run.printed.stderr.contains_str(words);
        if run.usage.output > output {
            Some(Fault::Output { limit: output })
        } else if run.usage.peak > memory || self.out_of_memory.is_some_and(gave_up) {
            Some(Fault::Memory { limit: memory })
        } else if run.usage.cpu > self.time_limit {
            Some(Fault::Cpu { limit: self.time_limit })
        } else if run.usage.own_time() > clock {
            Some(Fault::Clock { limit: clock })
        } else {
            crashed.then(|| Fault::Crash(run.exit.clone()))
        }
    }
}

/// A command in no known language. Unless it is one compiled program, it may start Node.
fn unknown(words: Vec<OsString>) -> Runnable {
    let may_start_node = words.len() > 1 || !is_compiled(words[0].as_ref());
    let options = || std::env::var_os("NODE_OPTIONS").unwrap_or_default();
    let surroundings = may_start_node.then(|| build::with_node_preload(options()).ok()).flatten();
    Runnable { words, ..surroundings.unwrap_or_default() }
}

fn executable(path: &Path) -> Result<OsString> {
    let shown = escape::path(path);
    path.metadata().with_context(|| format!("cannot find {shown}"))?;
    // With a folder in front, it is not looked for on PATH.
    let local = Path::new(".").join(path);
    which::which(&local).map_err(|_| {
        anyhow!(
            "{shown} is not executable, and is not source in {}; for anything else use -c",
            Language::endings()
        )
    })?;
    let start = start_of(path, 256);
    let first_line = start.split(|&byte| byte == b'\n').next().unwrap_or_default();
    // The system would only say that there is no such file.
    ensure!(
        !(first_line.starts_with(b"#!") && first_line.ends_with(b"\r")),
        "{shown} cannot start: its `#!` line ends in CRLF; save it with LF line ends"
    );
    Ok(local.into())
}

fn command_words(line: &str) -> Result<Vec<OsString>> {
    let words = shell_words::split(line)
        .with_context(|| format!("cannot split the command `{}`", escape::text(line)))?;
    let Some((first, rest)) = words.split_first() else { bail!("the command is empty") };
    let found = which::which(first)
        .map_err(|_| anyhow!("cannot run {}: there is no such executable", escape::text(first)))?;
    Ok([found.into()].into_iter().chain(rest.iter().map(OsString::from)).collect())
}
