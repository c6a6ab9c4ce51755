//! Searches a tree of directories for solutions, and decides which problem each one has.
//!
//! A repository may have thousands of problems, of which a filter or a shard selects a few. The
//! search therefore goes by names where it can, and leaves loading the problems for later.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result};

use super::choose::{ProblemLookup, number_of};
use super::directory::{Access, ProblemDirectory, TypedFlags, cannot_judge};
use super::generated;
use super::groups::{ProblemKey, SolutionGroup, SolutionGroups};
use super::resolver::Resolver;
use crate::os;
use crate::package::library::{NumberedProblem, has_game_number};
use crate::package::named_roles::{self, DirectorySolutions, Role, role_of};
use crate::package::{self, Listing};
use crate::spec::{NotJudged, SolutionSpec};
use crate::suite::canonical_path;
use crate::text::escape;

/// Everything that a search has found, in natural order of the directories.
#[derive(Default)]
pub(super) struct Repository {
    pub groups: Vec<Group>,
    pub not_judged: Vec<NotJudged>,
    /// The number of solutions that have been removed by filters.
    pub excluded_solutions: usize,
}

/// The solutions in one directory that share a problem.
pub(super) enum Group {
    Found {
        directory: Rc<ProblemDirectory>,
        /// The problem, if it is not the directory's own.
        number: Option<NumberedProblem>,
        solutions: Vec<SolutionSpec>,
    },
    Unreadable {
        directory: PathBuf,
        error: anyhow::Error,
    },
}

/// A directory that is still to be searched.
struct Pending {
    path: PathBuf,
    /// The problem directory whose cases are in this one, if there is one.
    cases_of: Option<Rc<ProblemDirectory>>,
}

/// What stays the same during one search.
pub(super) struct RepositorySearch<'a> {
    pub resolver: &'a Resolver<'a>,
    pub library: Option<&'a Path>,
    pub typed: TypedFlags<'a>,
}

impl RepositorySearch<'_> {
    /// Searches `roots` and everything below them.
    pub fn search(&self, roots: &[PathBuf]) -> Repository {
        let mut repository = Repository::default();
        let canonical_roots: Vec<PathBuf> = roots.iter().map(|root| canonical_path(root)).collect();
        let mut followed_links = HashSet::new();
        let mut visited = HashSet::new();
        let mut stack: Vec<Pending> =
            roots.iter().rev().map(|root| Pending { path: root.clone(), cases_of: None }).collect();

        while let Some(pending) = stack.pop().filter(|_| !os::interrupted()) {
            let listing = match Listing::read(&pending.path) {
                Ok(listing) => listing,
                // The problem's own run reports a directory of cases that cannot be read.
                Err(_) if pending.cases_of.is_some() => continue,
                Err(error) => {
                    repository.add_unreadable(pending.path, error.into());
                    continue;
                }
            };
            let is_skipped = generated::has_marker_file(&listing) && !roots.contains(&pending.path);
            // One root may be inside another.
            if is_skipped || (roots.len() > 1 && !visited.insert(canonical_path(&pending.path))) {
                continue;
            }

            let mut subdirectories = searched_subdirectories(&listing);
            // A link into the tree would repeat its solutions, and one out of it may form a loop.
            subdirectories.retain(|path| {
                let name = path.file_name().unwrap_or_default();
                if !listing.linked_subdirectories.iter().any(|link| link == name) {
                    return true;
                }
                let target = canonical_path(path);
                let overlaps =
                    |root: &PathBuf| target.starts_with(root) || root.starts_with(&target);
                !canonical_roots.iter().any(overlaps) && followed_links.insert(target)
            });

            let problem = match &pending.cases_of {
                Some(problem) => {
                    self.add_sources_among_cases(&listing, problem, &mut repository);
                    None
                }
                None => self.add_directory(listing, &mut repository),
            };
            for path in subdirectories.into_iter().rev() {
                let owner = problem.clone().filter(|problem| holds_cases_of(&path, problem));
                stack.push(Pending { path, cases_of: owner.or(pending.cases_of.clone()) });
            }
        }
        repository
    }

    /// Adds the solutions directly in a directory. Returns the directory if it has cases for any of
    /// them.
    fn add_directory(
        &self,
        listing: Listing,
        repository: &mut Repository,
    ) -> Option<Rc<ProblemDirectory>> {
        let path = listing.directory().to_owned();
        let directory = self.resolver.open_directory(listing, Access::Everything).map(Rc::new);
        match directory.and_then(|directory| self.add_solutions(directory, repository)) {
            Ok(problem) => problem,
            Err(error) => {
                repository.add_unreadable(path, error);
                None
            }
        }
    }

    fn add_solutions(
        &self,
        directory: Rc<ProblemDirectory>,
        repository: &mut Repository,
    ) -> Result<Option<Rc<ProblemDirectory>>> {
        let DirectorySolutions { solutions, helpers, not_judged } =
            self.resolver.own_solutions(&directory, self.typed)?;
        repository.not_judged.extend(not_judged);
        for path in directory.cph.orphans(&directory.listing) {
            repository.skip(path.into(), "the source file that it names is not in this directory");
        }
        if solutions.is_empty() {
            if package::is_package(&directory.listing) {
                repository.skip(directory.listing.directory().into(), "it has no submissions");
            }
            for path in helpers {
                repository
                    .skip(path, "its name makes it a helper program, but no solution is here");
            }
            return Ok(None);
        }

        // All the solutions without a CPH file have the same cases, so only the first is examined.
        let mut has_shared_cases = None;
        let mut is_a_problem = false;
        let mut groups = SolutionGroups::default();
        for solution in solutions {
            let path = solution.source.path().context("a solution must be a file")?.to_owned();
            let has_cases = match has_shared_cases {
                // A broken CPH file fails only its own solution, when the problem is loaded.
                _ if directory.cph.has_file_for(&path) => {
                    self.resolver.has_problem(&directory, &path, self.typed).unwrap_or(true)
                }
                Some(known) => known,
                None => *has_shared_cases.insert(self.has_cases_or_note(&path, &directory)?),
            };
            is_a_problem |= has_cases;

            let number = if has_cases {
                self.number_despite_cases(&path, &directory)
            } else {
                self.number_in_name(&path, &directory)
            };
            if has_cases || number.is_some() {
                groups.add(ProblemKey::new(&directory, &solution.source, number), solution);
            } else if self.library.is_some() {
                repository.skip(path, "it has no cases, and the library has no problem for it");
            } else {
                repository.skip(path, "it has no cases; add some beside it, or give --library DIR");
            }
        }

        for SolutionGroup { key, solutions } in groups.into_vec() {
            let directory = directory.clone();
            repository.groups.push(Group::Found { directory, number: key.number, solutions });
        }
        Ok(is_a_problem.then_some(directory))
    }

    /// Returns true if the directory has cases for a solution. If the solution has no problem at
    /// all, a note names any files that are half of a case.
    fn has_cases_or_note(&self, solution: &Path, directory: &ProblemDirectory) -> Result<bool> {
        let has_cases = self.resolver.has_problem(directory, solution, self.typed)?;
        if !has_cases && self.number_in_name(solution, directory).is_none() {
            self.resolver.note_incomplete_cases(directory, solution, self.typed)?;
        }
        Ok(has_cases)
    }

    /// Returns the problem that the number in a solution's name stands for, unless that is the
    /// directory itself.
    fn number_in_name(
        &self,
        solution: &Path,
        directory: &ProblemDirectory,
    ) -> Option<NumberedProblem> {
        let is_this_directory = |number: &NumberedProblem| {
            matches!(number, NumberedProblem::Directory(path)
                if canonical_path(path) == canonical_path(directory.listing.directory()))
        };
        let lookup = ProblemLookup { library: self.library, looks_at_solution: true };
        number_of(solution, lookup).filter(|number| !is_this_directory(number))
    }

    /// Returns the numbered problem of a solution that has cases beside it. That can only be the
    /// game, so a note names a problem of the library that is not used.
    fn number_despite_cases(
        &self,
        solution: &Path,
        directory: &ProblemDirectory,
    ) -> Option<NumberedProblem> {
        if let Some(NumberedProblem::Directory(unused)) = self.number_in_name(solution, directory) {
            self.resolver.note(format!(
                "{} is judged only on its own cases, and not on {}",
                escape::path(solution),
                escape::path(&unused)
            ));
        }

        // If the directory has only pairs of files, they may be those of another solution's
        // problem. `snakejudge 16928.cpp` assumes the same.
        let listing = &directory.listing;
        let defines_a_problem = |name| matches!(role_of(name), Role::Correct | Role::Validator);
        let is_the_game = has_game_number(solution)
            && !package::is_package(listing)
            && directory.settings.is_none()
            && !listing.files.iter().map(AsRef::as_ref).any(defines_a_problem);
        is_the_game.then_some(NumberedProblem::Game)
    }

    /// Lists the programs in a directory of cases as not judged.
    fn add_sources_among_cases(
        &self,
        listing: &Listing,
        problem: &ProblemDirectory,
        repository: &mut Repository,
    ) {
        let reason =
            format!("it is among the cases of {}", escape::path(problem.listing.directory()));
        let found = named_roles::solutions(listing, &problem.languages, &|_| false);
        for path in found.solutions.iter().filter_map(|solution| solution.source.path()) {
            repository.skip(path.into(), &reason);
        }
    }
}

impl Repository {
    /// Returns the number of solutions. A directory that cannot be read counts as one.
    pub fn solution_count(&self) -> usize {
        let size_of = |group: &Group| match group {
            Group::Found { solutions, .. } => solutions.len(),
            Group::Unreadable { .. } => 1,
        };
        self.groups.iter().map(size_of).sum()
    }

    fn skip(&mut self, path: PathBuf, reason: &str) {
        self.not_judged.push(NotJudged { path, reason: reason.into() });
    }

    fn add_unreadable(&mut self, directory: PathBuf, error: anyhow::Error) {
        let error = error.context(cannot_judge(&directory));
        self.groups.push(Group::Unreadable { directory, error });
    }
}

/// Returns the subdirectories that may hold further problems. A package has none.
fn searched_subdirectories(listing: &Listing) -> Vec<PathBuf> {
    if package::is_package(listing) {
        return Vec::new();
    }
    let paths = listing.subdirectories.iter().map(|name| listing.path_of(name));
    paths.filter(|path| !generated::has_known_name(path)).collect()
}

fn holds_cases_of(subdirectory: &Path, problem: &ProblemDirectory) -> bool {
    let named_in_settings =
        problem.config().is_some_and(|config| config.paths.iter().any(|path| path == subdirectory));
    named_in_settings
        || named_roles::is_case_directory(subdirectory.file_name().unwrap_or_default())
}
