//! A user's solution: building it, and running it under a judge's limits.

mod build;
mod cache;
mod java;
mod language;
mod tool;

use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError, RwLock};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use bstr::ByteSlice;

use crate::os::{self, Exit, Finished, Job, Limits, Supervisor, Usage};
use crate::text::escape;
use language::Language;

const OUTPUT_LIMIT: u64 = 64 << 20;

/// A program may run this far past its CPU limit. One that ends in between is a near miss.
const NEAR_MISS: f64 = 1.3;

/// How the user names a solution.
pub enum Source {
    File(PathBuf),
    Command(String),
}

/// Why a run failed, whatever it printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Output { limit: u64 },
    Memory { limit: u64 },
    Cpu { limit: Duration },
    Clock { limit: Duration },
    Crash(Exit),
}

pub struct Program {
    job: Job,
    pub time_limit: Duration,
    /// What the language's runtime prints when it reaches the memory limit by its own count.
    out_of_memory: Option<&'static str>,
    idle: Mutex<Vec<Supervisor>>,
    /// The supervisors started, which is the most runs that there have been at once.
    crowd: AtomicU32,
    /// Runs share this; the rerun of a near miss has it alone.
    turn: RwLock<()>,
    /// Kept, because a build outside the cache is deleted when it is dropped.
    _build: Option<cache::Built>,
}

impl Program {
    /// Builds the solution if it is source. A limit left out is its language's; memory is in MB.
    pub fn prepare(
        source: &Source,
        time: Option<Duration>,
        memory: Option<u64>,
    ) -> Result<Program> {
        os::refuse_if_unsupported()?;
        let language = match source {
            Source::File(path) => Language::of(path),
            Source::Command(_) => None,
        };
        let (seconds, megabytes) =
            language.map_or(language::NATIVE_LIMITS, |language| language.limits);
        let time_limit = time.unwrap_or(Duration::from_secs(seconds));
        let megabytes = memory.unwrap_or(megabytes);

        let (words, build) = match (source, language) {
            (Source::File(path), Some(language)) => build::command(path, language, megabytes)?,
            (Source::File(path), None) => (vec![executable(path)?], None),
            (Source::Command(line), _) => (command_words(line)?, None),
        };
        let limits = Limits {
            cpu: time_limit.mul_f64(NEAR_MISS),
            wall: time_limit * 2 + Duration::from_secs(1),
            memory: megabytes << 20,
            output: OUTPUT_LIMIT,
        };
        Ok(Program {
            job: Job { words, env: language.map_or(&[], |language| language.env), limits },
            time_limit,
            out_of_memory: language.and_then(|language| language.out_of_memory),
            idle: Mutex::default(),
            crowd: AtomicU32::new(0),
            turn: RwLock::default(),
            _build: build,
        })
    }

    pub fn memory_limit(&self) -> u64 {
        self.job.limits.memory
    }

    /// Runs the program on `input`. Gives `None` if `stop` came true first.
    pub fn run(&self, input: &[u8], stop: &dyn Fn() -> bool) -> Result<Option<Finished>> {
        let shared = self.turn.read();
        let first = self.run_once(input, stop)?;
        drop(shared);
        if first.as_ref().is_some_and(|run| self.may_have_been_crowded(run)) {
            let _alone = self.turn.write();
            return self.run_once(input, stop);
        }
        Ok(first)
    }

    pub fn fault(&self, run: &Finished) -> Option<Fault> {
        let Limits { wall, memory, output, .. } = self.job.limits;
        let crashed = run.exit != Exit::Code(0);
        let gave_up =
            crashed && self.out_of_memory.is_some_and(|words| run.stderr.contains_str(words));
        if run.usage.output > output {
            Some(Fault::Output { limit: output })
        } else if run.usage.peak > memory || gave_up {
            Some(Fault::Memory { limit: memory })
        } else if run.usage.cpu > self.time_limit {
            Some(Fault::Cpu { limit: self.time_limit })
        } else if run.usage.wall > wall {
            Some(Fault::Clock { limit: wall })
        } else {
            crashed.then_some(Fault::Crash(run.exit))
        }
    }

    /// Whether a run was over the CPU limit by so little that the next may be under it.
    pub fn is_near_miss(&self, usage: &Usage) -> bool {
        usage.cpu > self.time_limit && !self.job.limits.exceeded_by(usage)
    }

    /// Parallel runs slow each other, and no verdict should depend on `-j`.
    fn may_have_been_crowded(&self, run: &Finished) -> bool {
        let crowd = self.crowd.load(Relaxed);
        crowd > 1
            && match self.fault(run) {
                Some(Fault::Cpu { .. }) => self.is_near_miss(&run.usage),
                // It was not asleep: it used a fair share of a core, and that was too little.
                Some(Fault::Clock { .. }) => run.usage.cpu * crowd * 2 >= run.usage.wall,
                _ => false,
            }
    }

    fn run_once(&self, input: &[u8], stop: &dyn Fn() -> bool) -> Result<Option<Finished>> {
        if stop() {
            return Ok(None);
        }
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let run = || {
            let spare = idle().pop();
            let mut supervisor = match spare {
                Some(supervisor) => supervisor,
                None => Supervisor::start(&self.job)
                    .inspect(|_| _ = self.crowd.fetch_add(1, Relaxed))?,
            };
            let finished = supervisor.run(input, stop)?;
            match finished {
                Some(_) => idle().push(supervisor),
                None => drop(self.crowd.fetch_sub(1, Relaxed)),
            }
            std::io::Result::Ok(finished)
        };
        run().with_context(|| format!("cannot run {}", escape::path(self.job.words[0].as_ref())))
    }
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
    let mut start = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(256).read_to_end(&mut start));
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
