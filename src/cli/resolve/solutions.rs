//! Resolves which solutions are judged, how they are built, and what their limits are.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::resolver::{Resolver, flag_or_setting};
use crate::cli::args::{LimitArgs, Megabytes, ProblemArgs, Seconds, SolutionArgs};
use crate::cli::config::Config;
use crate::program::{Language, Limit, Source, find_solutions};
use crate::spec::{ProblemSpec, SolutionSpec, StartDirectory, TimeLimit};
use crate::suite::NaturalOrder;
use crate::text::words::abbreviated_list;
use crate::text::{escape, shell};

/// The end of every message that asks for a solution.
pub(super) const NAME_A_SOLUTION: &str = "give --solution FILE or --command CMD";

/// The most files that a note lists by name.
pub(super) const MAX_LISTED_FILES: usize = 10;

/// The solutions that the user has named.
pub(super) struct NamedSolutions {
    /// They are in natural order of their names, and none is listed twice.
    pub sources: Vec<Source>,
    /// The directories that were searched for solutions.
    pub directories: Vec<PathBuf>,
}

impl NamedSolutions {
    /// Returns the only solution, if the user named exactly one and did not name a directory.
    pub fn single(&self) -> Option<&Source> {
        match (&self.sources[..], &self.directories[..]) {
            ([source], []) => Some(source),
            _ => None,
        }
    }

    /// Returns one of these solutions, with the directory that it starts in.
    pub fn spec_of(&self, source: &Source, is_on_problem_directory: bool) -> SolutionSpec {
        let start_directory = match source {
            Source::Command(_) => StartDirectory::Current,
            Source::Path(_) if self.sources.len() > 1 || is_on_problem_directory => {
                StartDirectory::LinkedTo(".".into())
            }
            Source::Path(_) => StartDirectory::CurrentUnlessItHoldsCases,
        };
        SolutionSpec { source: source.clone(), expected_verdicts: None, start_directory }
    }

    /// Returns the paths of all the solutions and their directories.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.sources
            .iter()
            .flat_map(Source::candidate_files)
            .chain(self.directories.clone())
            .collect()
    }
}

impl Resolver<'_> {
    /// Lists the solutions that the user has named, and searches the directories among them.
    ///
    /// `bare_sources` are the source files that were given without a flag. Any solution on the
    /// command line replaces both solution settings.
    pub(super) fn named_solutions(
        &self,
        typed: &SolutionArgs,
        bare_sources: &[PathBuf],
    ) -> Result<NamedSolutions> {
        let config = &self.settings.config;
        let (paths, command) = if typed.names_a_solution() || !bare_sources.is_empty() {
            ([&typed.solution, bare_sources].concat(), &typed.command)
        } else {
            (config.solution.clone(), &config.command)
        };
        let (directories, mut files): (Vec<PathBuf>, Vec<PathBuf>) =
            paths.into_iter().partition(|path| path.is_dir());
        for file in &files {
            file.metadata().with_context(|| format!("cannot find {}", escape::path(file)))?;
        }
        for directory in &directories {
            files.extend(self.sources_in(directory)?);
        }

        let mut seen = HashSet::new();
        files.retain(|file| seen.insert(std::path::absolute(file).unwrap_or(file.clone())));
        let mut sources: Vec<Source> = files.into_iter().map(Source::Path).collect();
        sources.extend(command.clone().map(Source::Command));
        sources.sort_by(|a, b| NaturalOrder(&a.name()).cmp(&NaturalOrder(&b.name())));

        if sources.is_empty()
            && let Some(directory) = directories.first()
        {
            bail!(
                "no solution in {}: none of its files ends in {}",
                escape::path(directory),
                Language::builtin_extension_list()
            );
        }
        Ok(NamedSolutions { sources, directories })
    }

    fn sources_in(&self, directory: &Path) -> Result<Vec<PathBuf>> {
        let mut found = find_solutions(directory, &self.settings.languages)?;
        if !found.unrecognised.is_empty() {
            found.unrecognised.sort();
            let names = found.unrecognised.iter().map(|path| escape::path(path));
            let names = abbreviated_list(names, MAX_LISTED_FILES);
            self.note(format!("not judged, because they are not in a known language: {names}"));
        }
        Ok(found.solutions)
    }
}

/// Returns `flags`, with the value from `config` in place of each one that is missing.
pub(super) fn limits_with_settings(flags: &LimitArgs, config: &Config) -> LimitArgs {
    LimitArgs {
        time_limit: flags.time_limit.or(config.time_limit),
        memory_limit: flags.memory_limit.or(config.memory_limit),
        build_flags: flag_or_setting(&flags.build_flags, &config.build_flags),
        sanitize: flags.sanitize || config.sanitize,
    }
}

/// Applies the merged limit and build flags to a problem.
pub(super) fn apply_limits_and_build_flags(
    problem: &mut ProblemSpec,
    flags: &LimitArgs,
) -> Result<()> {
    if let Some(Seconds(limit)) = flags.time_limit {
        // The user is told where the limit comes from only if the problem has one of its own.
        let has_own_limit = problem.time_limit != TimeLimit::LanguageDefault;
        problem.time_limit =
            TimeLimit::Fixed { limit, origin: has_own_limit.then_some("--time-limit") };
    }
    if let Some(Megabytes(megabytes)) = flags.memory_limit {
        problem.memory_limit = Limit::Exact(megabytes);
    }
    if let Some(build_flags) = &flags.build_flags {
        problem.build_options.compiler_flags =
            shell::split(build_flags).context("cannot split --build-flags")?;
    }
    problem.build_options.sanitize = flags.sanitize;
    Ok(())
}

/// Returns the names of the typed flags that affect only how a solution is built and run.
pub(super) fn typed_limit_and_build_flags(typed: &LimitArgs) -> Vec<&'static str> {
    let flags = [
        ("time-limit", typed.time_limit.is_some()),
        ("memory-limit", typed.memory_limit.is_some()),
        ("build-flags", typed.build_flags.is_some()),
        ("sanitize", typed.sanitize),
    ];
    flags.into_iter().filter(|&(_, is_typed)| is_typed).map(|(name, _)| name).collect()
}

/// Fails if a flag was typed that means nothing while only the built-in solver is judged.
pub(super) fn reject_flags_that_need_a_solution(
    limits: &LimitArgs,
    problem: &ProblemArgs,
) -> Result<()> {
    let compare = problem.compare.map(|_| "compare");
    match typed_limit_and_build_flags(limits).first().copied().or(compare) {
        Some(flag) => bail!("--{flag} needs a solution: {NAME_A_SOLUTION}"),
        None => Ok(()),
    }
}
