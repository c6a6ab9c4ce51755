//! Chooses the problem for a solution that is named without any cases: by its number, or from the
//! directory that it is in.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::boards::{self, SortedInputs};
use super::directory::{Access, ProblemDirectory, TypedFlags, cannot_judge};
use super::draft::GAME_TITLE;
use super::groups::{ProblemKey, SolutionGroup, SolutionGroups};
use super::problem::game;
use super::rerun::RerunFlags;
use super::resolver::{Resolver, flag_or_setting};
use super::solutions::{
    MAX_LISTED_FILES, NamedSolutions, apply_limits_and_build_flags, limits_with_settings,
};
use crate::cli::args::LibraryArgs;
use crate::cli::open;
use crate::package::Listing;
use crate::package::library::{self, NumberedProblem};
use crate::program::Source;
use crate::spec::{ProblemOrigin, ProblemSpec};
use crate::suite::{BUILTIN_PREFIX, canonical_path, parent_directory};
use crate::text::escape;
use crate::text::words::abbreviated_list;

/// Where to look for the problem of a solution.
#[derive(Clone, Copy)]
pub(super) struct ProblemLookup<'a> {
    pub library: Option<&'a Path>,
    /// Whether the solution's own directory, and the game's number in its name, are considered.
    pub looks_at_solution: bool,
}

/// The result of choosing problems for some solutions.
#[derive(Default)]
pub(super) struct ChosenProblems {
    /// Each has the solutions that it was chosen for.
    pub problems: Vec<ProblemSpec>,
    /// The solutions for which the flags, the settings and the defaults decide.
    pub remaining: Vec<Source>,
}

impl Resolver<'_> {
    /// Returns the library that a flag or a setting names.
    pub(super) fn library(&self, typed: &LibraryArgs) -> Result<Option<PathBuf>> {
        let library = flag_or_setting(&typed.library, &self.settings.config.library);
        if let Some(path) = &library {
            ensure!(path.is_dir(), "cannot find the library {}", escape::path(path));
        }
        Ok(library)
    }

    /// Returns true if the settings or the current directory have cases for every solution.
    pub(super) fn has_default_cases(&self) -> bool {
        let config = &self.settings.config;
        let names_cases = config.paths.iter().any(|path| !self.is_source_file(path));
        names_cases || config.package.is_some() || self.environment.has_cases_directory
    }

    /// Gives each solution the problem of its number or of its directory, if there is one.
    pub(super) fn choose_problems(
        &self,
        named: &NamedSolutions,
        lookup: ProblemLookup,
        typed: TypedFlags,
    ) -> Result<ChosenProblems> {
        let mut chosen = ChosenProblems::default();
        let mut directories = HashMap::new();
        let mut groups = SolutionGroups::default();
        for source in &named.sources {
            match self.key_of(source, lookup, typed, &mut directories)? {
                Some(key) if key.number == Some(NumberedProblem::Game) => {
                    groups.add(key, named.spec_of(source))
                }
                Some(key) => groups.add(key, named.spec_for_problem_directory(source)),
                None => chosen.remaining.push(source.clone()),
            }
        }

        for SolutionGroup { key, solutions } in groups.into_vec() {
            let directory = &directories[&key.directory];
            let Some(path) = solutions[0].source.path() else { continue };
            let problem = match &key.number {
                Some(number) => Some(self.numbered_problem(number, directory, path, typed)?),
                None => self.directory_problem(directory, Some(path), typed)?,
            };
            match problem {
                Some(problem) => chosen.problems.push(ProblemSpec { solutions, ..problem }),
                None => {
                    self.note_incomplete_cases(directory, path, typed)?;
                    chosen.remaining.extend(solutions.into_iter().map(|solution| solution.source));
                }
            }
        }
        // A submission without a program needs a row, but no problem of its own.
        if chosen.remaining.iter().all(Source::is_missing)
            && let Some(problem) = chosen.problems.last_mut()
        {
            let sources = chosen.remaining.drain(..);
            problem
                .solutions
                .extend(sources.map(|source| named.spec_for_problem_directory(&source)));
        }
        Ok(chosen)
    }

    /// Returns what decides the solution's problem, and adds its directory to `directories`.
    /// Returns `None` if only the flags, the settings and the defaults decide.
    fn key_of(
        &self,
        source: &Source,
        lookup: ProblemLookup,
        typed: TypedFlags,
        directories: &mut HashMap<PathBuf, ProblemDirectory>,
    ) -> Result<Option<ProblemKey>> {
        let Some(path) = source.path() else { return Ok(None) };
        let mut number = number_of(path, lookup);
        if number.is_none() && !lookup.looks_at_solution {
            self.note_if_not_in_library(path, lookup);
            return Ok(None);
        }

        // For a file in an archive, this is the directory of the archive.
        let mut directories_above = path.ancestors().map(parent_directory);
        let place = directories_above.find(|place| place.is_dir()).unwrap_or(Path::new("."));
        if !directories.contains_key(place) {
            let Ok(listing) = Listing::read(place) else { return Ok(None) };
            let is_here = canonical_path(place) == canonical_path(Path::new("."));
            let access = if is_here { Access::WithoutSettings } else { Access::CasesAndLimits };
            let directory =
                self.open_directory(listing, access).with_context(|| cannot_judge(place))?;
            directories.insert(place.to_owned(), directory);
        }
        let directory = &directories[place];

        if !self.problem_flags_in(directory, typed).describes_the_game() {
            number.take_if(|number| *number == NumberedProblem::Game);
        }
        if number.is_none() {
            self.note_if_not_in_library(path, lookup);
            if !lookup.looks_at_solution {
                return Ok(None);
            }
        }
        Ok(Some(ProblemKey {
            directory: place.into(),
            ..ProblemKey::new(directory, source, number)
        }))
    }

    fn note_if_not_in_library(&self, solution: &Path, lookup: ProblemLookup) {
        if let Some(library) = lookup.library {
            self.note(format!(
                "{} has no problem with a number from the name of {} or of its directory",
                escape::path(library),
                escape::path(solution)
            ));
        }
    }

    /// Returns a problem that is known by its number, with the cases beside the solution added.
    pub(super) fn numbered_problem(
        &self,
        number: &NumberedProblem,
        directory: &ProblemDirectory,
        solution: &Path,
        typed: TypedFlags,
    ) -> Result<ProblemSpec> {
        let NumberedProblem::Directory(path) = number else {
            return self.game_with_boards_in(directory, solution, typed);
        };
        let mut problem = self.require_problem(&self.open_named_directory(path)?, None, typed)?;
        let own_cases = self.cases_beside(directory, Some(solution), typed);
        let is_elsewhere = canonical_path(path) != canonical_path(directory.listing.directory());
        if is_elsewhere && open::list_cases(&own_cases)?.len() > 0 {
            problem.cases.paths.extend(own_cases.paths);
            problem.cases.problem_directories.extend(own_cases.problem_directories);
        }
        if is_elsewhere {
            self.note_overlooked_cases(directory);
        }
        if directory.cph.has_file_for(solution) {
            let name = escape::path(solution);
            self.note(format!("the CPH file of {name} adds its tests, but no limits or checker"));
        }
        Ok(problem)
    }

    /// Returns the game, with the built-in cases and the boards that are beside `solution`.
    fn game_with_boards_in(
        &self,
        directory: &ProblemDirectory,
        solution: &Path,
        typed: TypedFlags,
    ) -> Result<ProblemSpec> {
        let own_cases = self.cases_beside(directory, Some(solution), typed);
        let SortedInputs { boards, others } = boards::sort_inputs(&open::list_cases(&own_cases)?);
        if !others.is_empty() {
            let names = others.iter().map(|path| escape::path(path));
            let names = abbreviated_list(names, MAX_LISTED_FILES);
            self.note(format!("not judged, because they are not boards: {names}"));
        }
        self.note_overlooked_cases(directory);

        let flags = self.problem_flags_in(directory, typed);
        let mut problem = ProblemSpec::new(game(&flags));
        problem.origin = Some(ProblemOrigin {
            directory: directory.listing.directory().into(),
            title: Some(GAME_TITLE.into()),
        });
        problem.cases.paths = [boards, vec![BUILTIN_PREFIX.into()]].concat();
        problem.cases.layouts = own_cases.layouts;
        problem.build_options.custom_languages = directory.languages.clone();
        let limits = limits_with_settings(typed.limits, &self.settings.config);
        apply_limits_and_build_flags(&mut problem, &limits)?;

        let mut rerun_flags = RerunFlags::new(self.settings, &typed.layouts.layout);
        rerun_flags.add_limit_flags(typed.limits);
        rerun_flags.add_problem_flags(&flags);
        problem.rerun_flags = rerun_flags.into_arguments();
        Ok(problem)
    }
}

/// Returns the problem that the number in a solution's name stands for.
pub(super) fn number_of(solution: &Path, lookup: ProblemLookup) -> Option<NumberedProblem> {
    let in_library = lookup.library.and_then(|library| library::find(library, solution));
    let is_the_game = || lookup.looks_at_solution && library::has_game_number(solution);
    in_library.or_else(|| is_the_game().then_some(NumberedProblem::Game))
}
