//! Flags, with the file's defaults in them, become what the judge works with.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use clap::ValueEnum;

use super::flags::{Parts, Solution};
use crate::os;
use crate::problem::{Checker, Problem};
use crate::program::{Language, Limits, Program, Runner, Source, Workshop};
use crate::report::{Rerun, console};
use crate::snakes::hunt::generate::Boards;
use crate::suite::Layout;
use crate::text::compare::Mode;

/// The flags that mean nothing without a solution.
const FOR_A_SOLUTION: [&str; 5] =
    ["time_limit", "memory_limit", "compare", "build_flags", "sanitize"];

/// What a command is told besides its own flags.
#[derive(Default)]
pub struct Context {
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
    pub source: Option<Source>,
    mode: Option<Mode>,
    limits: Limits,
    any_problem: bool,
    pub workshop: Workshop,
    context: &'a Context,
}

impl Settings<'_> {
    pub fn new(solution: Solution, parts: Parts, context: &Context) -> Result<Settings<'_>> {
        let source = solution.solution.map(Source::File).or(solution.command.map(Source::Command));
        let needy =
            context.typed.iter().map(clap::Id::as_str).find(|id| FOR_A_SOLUTION.contains(id));
        if let (None, Some(id)) = (&source, needy.or(parts.any_problem.then_some("any_problem"))) {
            bail!(
                "--{} needs a solution: give --solution FILE or --command CMD",
                id.replace('_', "-")
            );
        }
        let limits = Limits { time: solution.time_limit, megabytes: solution.memory_limit };
        let flags = shell_words::split(&solution.build_flags.unwrap_or_default());
        let flags = flags.map_err(|error| anyhow!("cannot split --build-flags: {error}"))?;
        let workshop =
            Workshop { languages: context.languages.clone(), flags, sanitize: solution.sanitize };
        Ok(Settings {
            source,
            workshop,
            mode: parts.compare,
            limits,
            any_problem: parts.any_problem,
            context,
        })
    }

    pub fn problem(&self) -> Problem {
        let checker = Checker::Compare(self.mode.unwrap_or_default());
        if self.any_problem {
            Problem::other(checker, self.limits)
        } else {
            Problem::snakes(Boards::Mixed, checker, self.limits)
        }
    }

    /// The solution, built and ready, if one was named and the user did not interrupt its build.
    pub fn program(&self, problem: &Problem, runner: &Runner) -> Result<Option<Program>> {
        let prepare = |source| self.workshop.prepare(source, problem.limits, runner);
        match self.source.as_ref().map(prepare) {
            // Nothing will run, and the reports should say so.
            Some(Err(_)) if os::interrupted() => Ok(None),
            prepared => prepared.transpose().inspect(|program| {
                program.iter().flat_map(|program| &program.notes).for_each(console::note);
            }),
        }
    }

    /// The files that no report may replace, besides the cases.
    pub fn files(&self) -> Vec<PathBuf> {
        self.context.files(self.source.iter().flat_map(Source::files))
    }

    /// The flags that judge a case in the same way.
    pub fn rerun(&self, layouts: &[Layout], strict: bool) -> Rerun {
        let mut rerun = Rerun(self.context.config_flags.clone());
        let mut add = |flag: &str, value: Option<&OsStr>| {
            rerun.0.extend(value.into_iter().flat_map(|value| [flag.into(), value.into()]));
        };
        layouts.iter().for_each(|layout| add("--layout", Some(layout.text.as_ref())));
        match &self.source {
            Some(Source::File(path)) => add("-s", Some(path.as_ref())),
            Some(Source::Command(line)) => add("-c", Some(line.as_ref())),
            None => {}
        }
        let mode = self.mode.and_then(|mode| mode.to_possible_value());
        for (flag, value) in [
            ("-t", self.limits.time.map(|time| time.as_secs_f64().to_string())),
            ("-m", self.limits.megabytes.map(|megabytes| megabytes.to_string())),
            ("--compare", mode.map(|mode| mode.get_name().to_owned())),
            (
                "--build-flags",
                Some(shell_words::join(&self.workshop.flags)).filter(|it| !it.is_empty()),
            ),
        ] {
            add(flag, value.as_deref().filter(|_| self.source.is_some()).map(OsStr::new));
        }
        let sanitize = self.workshop.sanitize && self.source.is_some();
        let switches =
            [("--sanitize", sanitize), ("--any-problem", self.any_problem), ("--strict", strict)];
        rerun.0.extend(switches.into_iter().filter(|(_, on)| *on).map(|(flag, _)| flag.into()));
        rerun
    }
}

/// The game, for a command that runs no solution.
pub fn game(boards: Boards) -> Problem {
    Problem::snakes(boards, Checker::Compare(Mode::Tokens), Limits::default())
}

/// The same, or a problem of which nothing is known.
pub fn problem(any_problem: bool) -> Problem {
    let other = || Problem::other(Checker::Compare(Mode::Tokens), Limits::default());
    if any_problem { other() } else { game(Boards::Mixed) }
}
