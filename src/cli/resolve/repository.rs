//! Searches a tree of directories for the solutions that `verify` judges.
//!
//! A repository may have thousands of problems, of which a filter or a shard selects a few. The
//! search therefore only finds each solution's place, and leaves making the problems for later.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::directory::{Access, ProblemDirectory, cannot_judge};
use super::no_cases::why_not_in_library;
use super::place::{Cases, Place, PlaceKey, Subject};
use super::problem::selection;
use super::resolver::Resolver;
use crate::cli::options::PATHS;
use crate::package;
use crate::package::named_roles::{self, DirectorySolutions};
use crate::package::number::NoNumber;
use crate::spec::{NotJudged, SolutionSpec};
use crate::suite::{Listing, Selection, Visit};
use crate::text::{escape, path_to_name};

const MAX_FILES_IN_ERROR: usize = 10;

/// What a search has found, in natural order of the directories.
#[derive(Default)]
pub struct Repository {
    pub(super) solutions: Vec<(SolutionSpec, Place)>,
    /// The directories that could not be understood, with the reason.
    pub errors: Vec<(PathBuf, anyhow::Error)>,
    pub not_judged: Vec<NotJudged>,
    /// The number of solutions that the filters have dropped.
    pub(super) excluded_count: usize,
    /// The number of solutions that each problem has, whichever of them are selected.
    pub(super) solution_counts: HashMap<PlaceKey, usize>,
}

impl Repository {
    /// The name of each solution, with the directory of its problem.
    pub fn solution_names(&self) -> Vec<(Vec<u8>, &Path)> {
        let solutions = self.solutions.iter();
        solutions
            .map(|(solution, place)| (solution.source.name(), place.directory.path()))
            .collect()
    }

    fn row_count(&self) -> usize {
        self.solutions.len() + self.errors.len()
    }

    fn skip(&mut self, path: PathBuf, reason: &str) {
        self.not_judged.push(NotJudged { path, reason: reason.into(), is_failure: false });
    }

    fn retain(&mut self, is_selected: impl Fn(&[u8]) -> bool) {
        self.not_judged.retain(|file| is_selected(&path_to_name(&file.path)));
        self.solutions.retain(|(solution, _)| is_selected(&solution.source.name()));
        // The `/` lets a filter for everything in the directory match it.
        self.errors.retain(|(directory, _)| is_selected(&path_to_name(directory.join(""))));
    }
}

impl Resolver {
    /// Finds the solutions that the filters and the shard select. It is an error if the filters
    /// leave nothing, but a shard may be empty.
    pub fn repository(&self) -> Result<Repository> {
        self.ensure_library_exists()?;
        let here = [PathBuf::from(".")];
        let roots = if self.options.paths.is_empty() { &here } else { &self.options.paths[..] };
        for root in roots {
            let name = escape::path(root);
            match self.inventory.check_is_directory(root) {
                Ok(true) => {}
                Ok(false) => {
                    bail!("{name} is not a directory; `snakejudge {name}` judges one file")
                }
                Err(_) => bail!("cannot find a directory named `{name}`"),
            }
        }
        let mut repository = self.search(roots)?;
        if repository.row_count() == 0 {
            bail!(nothing_to_judge(roots, &repository.not_judged));
        }
        for root in roots {
            if roots.len() > 1 && !self.has_row_under(root, &repository) {
                let reason = "there is nothing to judge in it".into();
                repository.not_judged.push(NotJudged {
                    path: root.clone(),
                    reason,
                    is_failure: true,
                });
            }
        }
        repository.not_judged.iter_mut().for_each(|file| file.is_failure |= self.options.strict);
        for (_, place) in &repository.solutions {
            *repository.solution_counts.entry(place.key()).or_default() += 1;
        }

        let selection = self.solution_selection(&repository)?;
        let found_count = repository.row_count();
        repository.retain(|name| selection.matches(name));
        repository.excluded_count = found_count - repository.row_count();
        ensure!(repository.row_count() > 0, "--filter and --exclude leave no solution to judge");
        repository.retain(|name| selection.is_in_shard(name));
        Ok(repository)
    }

    pub(super) fn ensure_library_exists(&self) -> Result<()> {
        if let Some(path) = &self.options.library {
            ensure!(
                self.inventory.is_directory(path),
                "cannot find the library {}",
                escape::path(path)
            );
        }
        Ok(())
    }

    fn search(&self, roots: &[PathBuf]) -> Result<Repository> {
        let mut repository = Repository::default();
        let mut seen = HashSet::new();
        // The directories that hold the cases of a problem, and so no further problems.
        let mut case_directories: HashSet<PathBuf> = HashSet::new();
        self.inventory.walk(roots, |visit| {
            let listing = match visit {
                Visit::Listed(listing) => listing,
                // The run of its problem reports a directory of cases that cannot be read.
                Visit::Unreadable(path, error) if !case_directories.contains(&path) => {
                    let error = anyhow::Error::new(error).context(cannot_judge(&path));
                    repository.errors.push((path, error));
                    return Ok(false);
                }
                Visit::Unreadable(..) | Visit::Loop(_) => return Ok(false),
            };
            let path = listing.directory();
            let root = roots
                .iter()
                .map(|root| root.strip_prefix(".").unwrap_or(root))
                .find(|root| listing.prefix().starts_with(root));
            let is_skipped = listing.is_filled_by_a_tool() && root != Some(listing.prefix());
            if is_skipped || !seen.insert(listing.real_path().to_owned()) {
                return Ok(false);
            }

            if case_directories.contains(path) {
                case_directories.extend(listing.subdirectories().map(|name| listing.path_of(name)));
                self.add_sources_among_cases(&listing, &mut repository);
                return Ok(true);
            }
            let added = (self.directory(path, Access::Named)).and_then(|directory| {
                if self.add_solutions(&directory, root.unwrap_or(path), &mut repository)? {
                    case_directories.extend(named_roles::case_directories(&listing));
                    case_directories
                        .extend(directory.settings.flags.values(PATHS).iter().map(PathBuf::from));
                }
                Ok(())
            });
            repository.errors.extend(added.err().map(|error| (path.into(), error)));
            Ok(!package::is_package(&listing))
        })?;
        Ok(repository)
    }

    /// Returns true if any of the solutions has cases.
    fn add_solutions(
        &self,
        directory: &ProblemDirectory,
        root: &Path,
        repository: &mut Repository,
    ) -> Result<bool> {
        if directory.listing.has_subdirectory("submissions") {
            // This reports a package whose `problem.yaml` is misspelt.
            directory.loaded(&self.inventory)?;
        }
        let DirectorySolutions { solutions, helpers, not_judged } =
            directory.own_solutions(&self.inventory)?;
        for path in directory.cph.orphans(&directory.listing) {
            repository.skip(path.into(), "the source file that it names is not in this directory");
        }
        if solutions.is_empty() && directory.is_package() {
            repository.skip(directory.path().into(), "it has no submissions");
        }
        for path in helpers.into_iter().filter(|_| solutions.is_empty()) {
            repository.skip(path, "its name makes it a helper program, but no solution is here");
        }

        let place_of = |path: &Path| {
            if package::is_package(&directory.listing) {
                return self.place_in_package(directory.path());
            }
            let below_root = path.strip_prefix(root).unwrap_or(path);
            self.place_of(Subject::File { path, below_root, trusts_directory: true })
        };
        let earlier_count = repository.solutions.len();
        for solution in solutions {
            let Some(path) = solution.source.path() else { continue };
            let place = place_of(path)?;
            if self.has_cases(directory, &place) {
                repository.solutions.push((solution, place));
            } else if self.options.library.is_some()
                || place.number.as_ref().is_err_and(|why| *why != NoNumber::Missing)
            {
                repository.skip(
                    path.into(),
                    &format!("it has no cases, and {}", why_not_in_library(&place)),
                );
            } else {
                repository.skip(
                    path.into(),
                    "it has no cases; add some beside it, or give --library DIR",
                );
            }
        }
        let judged = &repository.solutions[earlier_count..];
        repository.not_judged.extend(self.with_failures(not_judged, directory, judged, place_of)?);
        Ok(!judged.is_empty())
    }

    /// A broken file of cases counts, and fails its solutions when their problem is made.
    pub(super) fn has_cases(&self, directory: &ProblemDirectory, place: &Place) -> bool {
        place.has_game_number()
            || matches!(place.cases, Cases::OfLibrary(_))
            || directory.has_cases(&place.claim, self.defaults()).unwrap_or(true)
    }

    /// Decides which of the sources that cannot run fail: those that have cases, apart from the
    /// ones that may only support one of the `judged` programs.
    pub(super) fn with_failures(
        &self,
        mut sources: Vec<NotJudged>,
        directory: &ProblemDirectory,
        judged: &[(SolutionSpec, Place)],
        place_of: impl Fn(&Path) -> Result<Place>,
    ) -> Result<Vec<NotJudged>> {
        if !sources.is_empty() && !directory.is_package() {
            let shared: HashSet<PlaceKey> = judged.iter().map(|(_, place)| place.key()).collect();
            for source in &mut sources {
                let place = place_of(&source.path)?;
                let is_on_its_own = source.is_failure || !shared.contains(&place.key());
                source.is_failure = is_on_its_own && self.has_cases(directory, &place);
            }
        }
        Ok(sources)
    }

    fn add_sources_among_cases(&self, listing: &Listing, repository: &mut Repository) {
        let found = named_roles::solutions(listing, &self.settings.languages, &|_| false);
        for path in found.solutions.iter().filter_map(|solution| solution.source.path()) {
            repository.skip(path.into(), "it is among the cases of the problem above it");
        }
    }

    fn has_row_under(&self, root: &Path, repository: &Repository) -> bool {
        let root = self.inventory.real_path(root).unwrap_or_default();
        let solutions =
            repository.solutions.iter().filter_map(|(solution, _)| solution.source.path());
        let mut paths =
            solutions.chain(repository.errors.iter().map(|(directory, _)| &**directory));
        paths.any(|path| self.inventory.real_path(path).is_ok_and(|path| path.starts_with(&root)))
    }

    /// In the settings file of a problem directory, `filter` and `exclude` select its cases. In any
    /// other, they select solutions, as the flags do.
    fn solution_selection(&self, repository: &Repository) -> Result<Selection> {
        let has_users_file = |place: &Place| {
            place
                .directory
                .settings
                .path
                .as_ref()
                .is_some_and(|path| self.is_users_settings_file(path))
        };
        let mut selected = selection(&self.options);
        if repository.solutions.iter().any(|(_, place)| has_users_file(place)) {
            selected = Selection { shard: selected.shard, ..selection(&self.typed.parse()?) };
        }
        Ok(selected)
    }
}

fn nothing_to_judge(roots: &[PathBuf], not_judged: &[NotJudged]) -> String {
    let roots: Vec<String> = roots.iter().map(|root| escape::path(root)).collect();
    let mut message = format!(
        "there is nothing to judge in {}: no solution has cases, such as `1.in` and `1.out`, in its \
         directory",
        roots.join(", ")
    );
    for NotJudged { path, reason, .. } in not_judged.iter().take(MAX_FILES_IN_ERROR) {
        message += &format!("\n  {}: {reason}", escape::path(path));
    }
    message
        + "\nto paste a case, run `snakejudge add FILE`; for a Baekjoon problem, give --library DIR; \
               for Snakes and Ladders, run `snakejudge builtin: FILE`"
}
