//! The flags that several commands share.

use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::{Args, ValueEnum, value_parser};

use crate::os;
use crate::problem::{Checker, Problem};
use crate::program::{Limits, Program, Runner, Source};
use crate::report::{Console, console};
use crate::snakes::hunt::generate::Boards;
use crate::suite::Suite;
use crate::text::compare::Mode;
use crate::text::escape;
use crate::workers::Workers;

#[derive(Args)]
pub struct Jobs {
    /// How many to work on at once [default: all cores]
    #[arg(short, long, value_name = "N", display_order = 99)]
    jobs: Option<NonZeroUsize>,
}

impl Jobs {
    pub fn workers(&self) -> Workers {
        Workers::new(self.jobs)
    }
}

#[derive(Args)]
pub struct Cases {
    /// Folders to search, or files of single cases
    #[arg(value_name = "PATH", default_value = "cases")]
    pub paths: Vec<PathBuf>,

    #[command(flatten)]
    jobs: Jobs,
}

impl Cases {
    pub fn find(&self) -> Result<(Suite, Workers)> {
        let workers = self.jobs.workers();
        Ok((Suite::find(&self.paths, &workers, |text| console::warning(text))?, workers))
    }
}

#[derive(Args)]
#[command(next_help_heading = "Your solution")]
pub struct Solution {
    /// An executable, or source in C, C++, Rust, Java, Python or JavaScript
    #[arg(short, long, value_name = "FILE", group = "program")]
    solution: Option<PathBuf>,

    /// A command line, split into words as a shell would and run without one
    #[arg(short, long, value_name = "CMD", group = "program")]
    command: Option<String>,

    /// CPU time per case [default: 1; Java 3; Python and JavaScript 5]
    #[arg(short, long, value_name = "SECONDS", value_parser = seconds, requires = "program")]
    time_limit: Option<Duration>,

    /// Peak resident memory [default: 512; Java, Python and JavaScript 1024]
    #[arg(short, long, value_name = "MB", requires = "program")]
    #[arg(value_parser = value_parser!(u64).range(1..=1 << 24))]
    memory_limit: Option<u64>,
}

impl Solution {
    /// The program, built and ready, if one was named and the user did not interrupt its build.
    pub fn limits(&self) -> Limits {
        Limits { time: self.time_limit, megabytes: self.memory_limit }
    }

    pub fn prepare(&self, problem: &Problem, runner: &Runner) -> Result<Option<Program>> {
        let source =
            self.solution.clone().map(Source::File).or(self.command.clone().map(Source::Command));
        match source.map(|source| Program::prepare(&source, problem.limits, runner)) {
            // Nothing will run, and the reports should say so.
            Some(Err(_)) if os::interrupted() => Ok(None),
            prepared => prepared.transpose(),
        }
    }

    /// The solution, or each word of the command that may name a file.
    pub fn files(&self) -> Vec<PathBuf> {
        let words =
            self.command.iter().flat_map(|line| shell_words::split(line).unwrap_or_default());
        self.solution.iter().cloned().chain(words.map(PathBuf::from)).collect()
    }

    /// These flags as they would be typed, each after a space.
    pub fn as_typed(&self) -> String {
        let flags = [
            (
                "-s",
                self.solution
                    .as_ref()
                    .map(|path| escape::shell(path.as_os_str().as_encoded_bytes())),
            ),
            ("-c", self.command.as_ref().map(|line| escape::shell(line.as_bytes()))),
            ("-t", self.time_limit.map(|limit| limit.as_secs_f64().to_string())),
            ("-m", self.memory_limit.map(|limit| limit.to_string())),
        ];
        flags.into_iter().filter_map(|(flag, value)| Some(format!(" {flag} {}", value?))).collect()
    }
}

pub fn game(boards: Boards, limits: Limits) -> Problem {
    Problem::snakes(boards, Checker::Compare(Mode::Tokens), limits)
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=1e7).contains(seconds));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or("give a number of seconds from 0.001 to 10000000, such as 2 or 0.5")
}

/// Below 2^32, so that any JSON reader keeps it exact.
pub fn fresh_seed() -> u64 {
    RandomState::new().hash_one(()) >> 32
}

/// The formats of a command that CI runs.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum CiFormat {
    Human,
    Json,
    Github,
}

impl CiFormat {
    pub fn or_default(asked: Option<CiFormat>) -> CiFormat {
        let on_github = || std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true");
        asked.unwrap_or_else(|| if on_github() { CiFormat::Github } else { CiFormat::Human })
    }

    pub fn console(self) -> Console {
        if self == CiFormat::Json { Format::Json } else { Format::Human }.console()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Human,
    Json,
}

impl Format {
    pub fn console(self) -> Console {
        match self {
            Format::Human => Console::for_people(),
            Format::Json => Console::for_programs(),
        }
    }
}
