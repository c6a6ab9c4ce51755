//! Resolves which solutions are judged, how they are built, and what their limits are.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::resolver::{Resolver, flag_or_setting};
use super::submissions::SubmissionSearch;
use crate::cli::args::{LimitArgs, Megabytes, ProblemArgs, Seconds, SolutionArgs};
use crate::cli::config::Config;
use crate::program::{Language, Limit, Source};
use crate::spec::{NotJudged, ProblemSpec, SolutionSpec, StartDirectory, TimeLimit};
use crate::suite::{Layout, NaturalOrder, is_zip, name_to_path};
use crate::text::{escape, path_to_name, shell};

/// The end of every message that asks for a solution.
pub(super) const NAME_A_SOLUTION: &str = "give --solution FILE or --command CMD";

/// The most files that a note lists by name.
pub(super) const MAX_LISTED_FILES: usize = 10;

/// The solutions that the user has named.
pub(super) struct NamedSolutions {
    /// They are in natural order of their names, and none is listed twice.
    pub sources: Vec<Source>,
    /// The directories and archives that were searched for solutions.
    pub directories: Vec<PathBuf>,
    /// The files in those that are neither solutions nor parts of one.
    pub not_judged: Vec<NotJudged>,
}

impl NamedSolutions {
    /// Returns the only solution, if the user named exactly one and did not name a directory.
    pub fn single(&self) -> Option<&Source> {
        match (&self.sources[..], &self.directories[..]) {
            ([source], []) => Some(source),
            _ => None,
        }
    }

    /// Returns one of these solutions, with the directory that it starts in. Several solutions get
    /// private directories, so that none sees the files that another writes.
    pub fn spec_of(&self, source: &Source) -> SolutionSpec {
        let mut programs = self.sources.iter().filter(|source| !source.is_missing());
        if programs.nth(1).is_some() {
            return self.spec_for_problem_directory(source);
        }
        spec_starting_in(StartDirectory::CurrentUnlessItHoldsCases, source)
    }

    /// Does the same for a run on a problem directory, where even one solution gets a private
    /// directory.
    pub fn spec_for_problem_directory(&self, source: &Source) -> SolutionSpec {
        spec_starting_in(StartDirectory::LinkedTo(".".into()), source)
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
    /// Lists the solutions that the user has named, and searches the directories and archives.
    ///
    /// `bare_sources` are the source files that were given without a flag. Any solution on the
    /// command line replaces both solution settings.
    pub(super) fn named_solutions(
        &self,
        typed: &SolutionArgs,
        bare_sources: &[PathBuf],
        layouts: &[Layout],
    ) -> Result<NamedSolutions> {
        let config = &self.settings.config;
        let (paths, command) = if typed.names_a_solution() || !bare_sources.is_empty() {
            ([&typed.solution, bare_sources].concat(), &typed.command)
        } else {
            (config.solution.clone(), &config.command)
        };
        let mut search = SubmissionSearch::new(&self.settings.languages, layouts);
        for path in &paths {
            search.add(path, &paths)?;
        }
        let SubmissionSearch { mut sources, mut not_judged, directories, .. } = search;

        let mut seen = HashSet::new();
        sources.retain(|source| {
            let path = name_to_path(&source.name()).into_owned();
            seen.insert(std::path::absolute(&path).unwrap_or(path))
        });
        sources.extend(command.clone().map(Source::Command));
        sources.sort_by(|a, b| NaturalOrder(&a.name()).cmp(&NaturalOrder(&b.name())));
        if sources.iter().all(Source::is_missing)
            && let Some(directory) = directories.first()
        {
            bail!(
                "no solution in {}: {}",
                escape::path(directory),
                why_empty(directory, &not_judged)
            );
        }

        not_judged.retain(|file| sources.iter().all(|source| source.path() != Some(&file.path)));
        // The least nested files come first. A report may list only a few, and a file outside any
        // subdirectory may be all that a student sent.
        let order = |file: &NotJudged| (file.path.components().count(), path_to_name(&file.path));
        not_judged.sort_by_cached_key(order);
        not_judged.dedup_by(|a, b| a.path == b.path);
        Ok(NamedSolutions { sources, directories, not_judged })
    }
}

/// A command always starts in the current directory, for which its relative paths were written.
fn spec_starting_in(start: StartDirectory, source: &Source) -> SolutionSpec {
    let is_command = matches!(source, Source::Command(_));
    SolutionSpec {
        source: source.clone(),
        expected_verdicts: None,
        start_directory: if is_command { StartDirectory::Current } else { start },
    }
}

/// Says why a directory or an archive has no solution.
fn why_empty(directory: &Path, not_judged: &[NotJudged]) -> String {
    match not_judged.iter().find(|file| is_zip(&file.path)) {
        Some(NotJudged { path, reason }) if path == directory => reason.clone(),
        Some(NotJudged { path, reason }) => format!("{}: {reason}", escape::path(path)),
        None => format!("none of its files ends in {}", Language::builtin_extension_list()),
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
