//! Flags, with the file's defaults in them, become what the judge works with.

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};

use super::flags::SolutionArgs;
use super::parts::ProblemArgs;
use crate::problem::{Checker, Problem};
use crate::program::{BuildOptions, Language, Limits, Source, solutions_in};
use crate::report::{Rerun, console};
use crate::snakes::hunt::generate::BoardKind;
use crate::suite::{Layout, NaturalOrder};
use crate::text::compare::Comparison;
use crate::text::words::abbreviated_list;
use crate::text::{escape, shell};

/// The flags that mean nothing without a solution.
const FOR_A_SOLUTION: [&str; 5] =
    ["time_limit", "memory_limit", "compare", "build_flags", "sanitize"];

/// What a command is told besides its own flags.
#[derive(Default)]
pub struct Context {
    pub command: String,
    /// The settings file that was read.
    pub config: Option<PathBuf>,
    /// `--config` or `--no-config`, as given.
    pub config_flags: Vec<OsString>,
    pub languages: Vec<Language>,
    /// The settings file's, which hold where the command line's PATHs are all solutions.
    pub paths: Vec<PathBuf>,
    /// The ids of the flags on the command line itself.
    pub typed: Vec<clap::Id>,
}

impl Context {
    pub fn was_typed(&self, id: &str) -> bool {
        self.typed.iter().any(|typed| typed == id)
    }

    /// The settings file and `others`: files that the command reads.
    pub fn files(&self, others: impl IntoIterator<Item = PathBuf>) -> Vec<PathBuf> {
        self.config.iter().cloned().chain(others).collect()
    }
}

/// Who is judged, and on what problem.
pub struct Settings<'a> {
    /// In natural order of name.
    pub sources: Vec<Source>,
    /// The folders that some of them were found in.
    directories: Vec<PathBuf>,
    pub parts: ProblemArgs,
    pub limits: Limits,
    pub build_options: BuildOptions,
    /// As they were typed.
    build_flags: Option<String>,
    pub context: &'a Context,
}

impl Settings<'_> {
    pub fn new(
        solution: SolutionArgs,
        parts: ProblemArgs,
        context: &Context,
    ) -> Result<Settings<'_>> {
        let (directories, mut files): (Vec<_>, Vec<_>) =
            solution.solution.into_iter().partition(|it| it.is_dir());
        for file in &files {
            file.metadata()
                .map_err(|error| anyhow!("cannot find {}: {error}", escape::path(file)))?;
        }
        for directory in &directories {
            files.extend(solutions(directory, context)?);
        }
        let mut seen = HashSet::new();
        files.retain(|file| seen.insert(std::path::absolute(file).unwrap_or(file.clone())));
        let mut sources: Vec<_> = files
            .into_iter()
            .map(Source::File)
            .chain(solution.command.map(Source::Command))
            .collect();
        sources.sort_by(|a, b| NaturalOrder(&a.name()).cmp(&NaturalOrder(&b.name())));

        if let ([], [directory, ..]) = (&sources[..], &directories[..]) {
            bail!(
                "no solution in {}: none of its files ends in {}",
                escape::path(directory),
                Language::extensions()
            );
        }
        let needy =
            context.typed.iter().map(clap::Id::as_str).find(|id| FOR_A_SOLUTION.contains(id));
        let is_judged = !sources.is_empty() || parts.reference.is_some() || parts.package.is_some();
        if let Some(id) = needy.filter(|_| !is_judged) {
            bail!(
                "--{} needs a solution: give --solution FILE or --command CMD",
                id.replace('_', "-")
            );
        }
        ensure!(
            is_judged || parts.is_the_game(),
            "another problem needs a solution: give --solution FILE or --command CMD"
        );
        let limits = Limits { time: solution.time_limit, megabytes: solution.memory_limit };
        let flags = shell::split(solution.build_flags.as_deref().unwrap_or_default());
        let flags = flags.map_err(|error| anyhow!("cannot split --build-flags: {error}"))?;
        let build_options = BuildOptions {
            languages: context.languages.clone(),
            flags,
            sanitize: solution.sanitize,
            detects_python_2: false,
        };
        Ok(Settings {
            sources,
            directories,
            parts,
            limits,
            build_options,
            build_flags: solution.build_flags,
            context,
        })
    }

    /// Whether the report has a row for each solution.
    pub fn is_a_table(&self) -> bool {
        self.sources.len() > 1
            || !self.directories.is_empty()
            || (self.sources.is_empty() && self.parts.package.is_some())
    }

    /// The files that no report may replace, besides the cases.
    pub fn files(&self) -> Vec<PathBuf> {
        self.context.files(
            self.sources
                .iter()
                .flat_map(Source::files)
                .chain(self.directories.clone())
                .chain(self.parts.files()),
        )
    }

    /// The flags that judge a case in the same way, but for the solution.
    pub fn rerun(&self, layouts: &[Layout], strict: bool) -> Rerun {
        let mut rerun = Rerun(self.context.config_flags.clone());
        let mut add = |flag: &str, value: Option<&OsStr>| {
            rerun.0.extend(value.into_iter().flat_map(|value| [flag.into(), value.into()]));
        };
        layouts.iter().for_each(|layout| add("--layout", Some(layout.text.as_ref())));

        let is_run = !self.sources.is_empty() || self.parts.package.is_some();
        for (flag, value) in [
            ("-t", self.limits.time.map(|time| time.as_secs_f64().to_string())),
            ("-m", self.limits.megabytes.map(|megabytes| megabytes.to_string())),
            ("--build-flags", self.build_flags.clone()),
        ] {
            add(flag, value.as_deref().filter(|_| is_run).map(OsStr::new));
        }
        rerun
            .0
            .extend(self.parts.words().into_iter().filter(|_| is_run || !self.parts.is_the_game()));
        let switches =
            [("--sanitize", self.build_options.sanitize && is_run), ("--strict", strict)];
        rerun.0.extend(switches.into_iter().filter(|(_, on)| *on).map(|(flag, _)| flag.into()));
        rerun
    }
}

fn solutions(directory: &Path, context: &Context) -> Result<Vec<PathBuf>> {
    let (sources, mut others) = solutions_in(directory, &context.languages)?;
    if !others.is_empty() {
        others.sort();
        let names = abbreviated_list(others.iter().map(|path| escape::path(path)), 10);
        console::note(format_args!("no known source, and so not judged: {names}"));
    }
    Ok(sources)
}

/// The game, for a command that runs no solution.
pub fn game(boards: BoardKind) -> Problem {
    Problem::snakes(boards, Checker::Compare(Comparison::default()), Limits::default())
}
