//! The flags that several commands share.

use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::io::IsTerminal;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};

use super::settings::Context;
use super::values::{megabytes, path, seconds};
use crate::problem::package::{FILES, Package};
use crate::problem::{Problem, size_limit};
use crate::report::{Console, console};
use crate::snakes;
use crate::suite::{CaseQuery, Layout, Selection, Shard, Suite};
use crate::text::path_to_name;
use crate::workers::Workers;

/// The PATH, where none is given.
pub const DEFAULT_CASES_DIR: &str = "cases";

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
pub struct Layouts {
    /// Pair files named like this too, such as "I.{}=O.{}"; may be repeated
    #[arg(long, value_name = "IN=OUT")]
    pub layout: Vec<Layout>,
}

#[derive(Args)]
pub struct Cases {
    /// Folders, files of single cases, .zip and .prob files, or - for standard input
    #[arg(value_name = "PATH", default_value = DEFAULT_CASES_DIR, value_parser = path())]
    pub paths: Vec<PathBuf>,

    #[command(flatten)]
    pub layouts: Layouts,

    /// Take only the cases whose name contains TEXT; may be repeated
    #[arg(long, value_name = "TEXT")]
    filter: Vec<OsString>,

    /// Leave out the cases whose name contains TEXT; may be repeated
    #[arg(long, value_name = "TEXT")]
    exclude: Vec<OsString>,

    #[command(flatten)]
    pub jobs: Jobs,
}

impl Cases {
    pub fn query(&self, is_the_game: bool, shard: Option<Shard>) -> CaseQuery {
        let bytes = |texts: &[OsString]| texts.iter().map(path_to_name).collect();
        let selection =
            Selection { filters: bytes(&self.filter), excluded: bytes(&self.exclude), shard };
        CaseQuery {
            paths: self.paths.clone(),
            layouts: self.layouts.layout.clone(),
            selection,
            size_limit: size_limit(is_the_game),
            builtin_files: snakes::shipped,
        }
    }

    /// The same for a package's cases, unless the user has named some.
    pub fn query_of(
        &self,
        package: &Package,
        context: &Context,
        shard: Option<Shard>,
    ) -> CaseQuery {
        let mut query = self.query(false, shard);
        query.selection.excluded.push(FILES.into());
        if !context.was_typed("paths") || query.paths.is_empty() {
            query.paths = package.data.clone();
        }
        query
    }

    pub fn find(&self, problem: &Problem) -> Result<(Suite, Workers)> {
        let workers = self.jobs.workers();
        Ok((find(&self.query(problem.is_the_game(), None), &workers)?, workers))
    }
}

pub fn ask_for_a_board() {
    if std::io::stdin().is_terminal() {
        let end = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
        console::aside(format_args!("type a board, then {end}"));
    }
}

pub fn find(query: &CaseQuery, workers: &Workers) -> Result<Suite> {
    if query.paths.iter().any(|path| path.as_os_str() == "-") {
        ask_for_a_board();
    }
    query.find(workers, |text| console::warning(text))
}

#[derive(Args, Default)]
#[command(next_help_heading = "Your solution")]
pub struct SolutionArgs {
    /// Source in one of ten languages, or an executable; `run` takes several, or a folder
    #[arg(short, long, value_name = "FILE", conflicts_with = "command", value_parser = path())]
    pub solution: Vec<PathBuf>,

    /// A command line, split into words as a shell would and run without one
    #[arg(short, long, value_name = "CMD")]
    pub command: Option<String>,

    /// CPU time per case [default: 1; up to 5 for slower languages]
    #[arg(short, long, value_name = "SECONDS", value_parser = seconds)]
    pub time_limit: Option<Duration>,

    /// Peak resident memory [default: 512; 1024 for languages with a runtime]
    #[arg(short, long, value_name = "MB", value_parser = megabytes)]
    pub memory_limit: Option<u64>,

    /// Add these to the compiler's flags
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    pub build_flags: Option<String>,

    /// Build C and C++ to stop at a bad index or other undefined behaviour
    #[arg(long)]
    pub sanitize: bool,
}

/// Below 2^32, so that any JSON reader keeps it exact.
pub fn fresh_seed() -> u64 {
    RandomState::new().hash_one(()) >> 32
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Human,
    Json,
    Github,
    Csv,
}

impl Format {
    /// For a command that has the formats up to this one.
    pub fn up_to(last: Format) -> impl TypedValueParser<Value = Format> {
        let all = &Format::value_variants()[..=last as usize];
        let names = PossibleValuesParser::new(all.iter().filter_map(Format::to_possible_value));
        names.try_map(|name| Format::from_str(&name, false))
    }

    /// For a command that has the format for GitHub.
    pub fn usual() -> Format {
        let is_on_github = std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true");
        if is_on_github { Format::Github } else { Format::Human }
    }

    pub fn is_for_people(self) -> bool {
        matches!(self, Format::Human | Format::Github)
    }

    pub fn console(self) -> Console {
        if self.is_for_people() { Console::for_people() } else { Console::for_programs() }
    }
}
