//! Finds the solutions in a problem directory, and in a tree of them for `verify`.
//!
//! A repository may have thousands of problems, of which a filter or a shard selects a few. The
//! search therefore only finds each solution's place, and leaves making the problems for later.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::directory::{Access, ProblemDirectory, cannot_judge};
use super::place::{Cases, Place, PlaceKey, Subject};
use super::resolver::Resolver;
use crate::cli::command::Command;
use crate::cli::options::PATHS;
use crate::package;
use crate::package::named_roles::{self, DirectorySolutions};
use crate::spec::{NotJudged, SolutionSpec};
use crate::suite::{Selection, Visit, without_dot};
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
        let all = self.solutions.iter();
        all.map(|(solution, place)| (solution.source.name(), place.directory.path())).collect()
    }

    fn row_count(&self) -> usize {
        self.solutions.len() + self.errors.len()
    }

    fn skip(&mut self, path: &Path, reason: &str) {
        self.not_judged.push(NotJudged::new(path, reason, false));
    }

    /// The solutions, and the directories that could not be understood.
    fn row_paths(&self) -> impl Iterator<Item = &Path> {
        let solutions = self.solutions.iter().filter_map(|(solution, _)| solution.source.path());
        solutions.chain(self.errors.iter().map(|(directory, _)| &**directory))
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
            let is_directory = self.inventory.ensure_exists(root)?;
            ensure!(is_directory, "{name} is not a directory; `snakejudge {name}` judges one file");
        }
        let mut repository = self.search(roots)?;
        ensure!(repository.row_count() > 0, nothing_to_judge(roots, &repository.not_judged));
        let real_path = |path: &Path| self.inventory.real_path(path).unwrap_or_default();
        for root in roots.iter().filter(|_| roots.len() > 1) {
            let real_root = real_path(root);
            if !repository.row_paths().any(|path| real_path(path).starts_with(&real_root)) {
                let reason = "there is nothing to judge in it";
                repository.not_judged.push(NotJudged::new(root, reason, true));
            }
        }
        repository.not_judged.iter_mut().for_each(|file| file.is_failure |= self.options.strict);
        for (_, place) in &repository.solutions {
            *repository.solution_counts.entry(place.key()).or_default() += 1;
        }

        // In the settings file of a problem directory, `filter` and `exclude` select its cases. In
        // any other, they select solutions, as the flags do.
        let mut selection = self.options.selection();
        if repository.solutions.iter().any(|(_, place)| self.has_users_settings(&place.directory)) {
            selection = Selection { shard: selection.shard, ..self.typed.parse()?.selection() };
        }
        let found_count = repository.row_count();
        repository.retain(|name| selection.matches(name));
        repository.excluded_count = found_count - repository.row_count();
        ensure!(repository.row_count() > 0, "--filter and --exclude leave no solution to judge");
        repository.retain(|name| selection.is_in_shard(name));
        Ok(repository)
    }

    pub(super) fn ensure_library_exists(&self) -> Result<()> {
        let Some(path) = &self.options.library else { return Ok(()) };
        let exists = self.inventory.is_directory(path);
        ensure!(exists, "cannot find the library {}", escape::path(path));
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
            let mut prefixes = roots.iter().map(|root| without_dot(root));
            let root = prefixes.find(|root| listing.prefix().starts_with(root));
            let is_skipped = listing.is_filled_by_a_tool() && root != Some(listing.prefix());
            if is_skipped || !seen.insert(listing.real_path().to_owned()) {
                return Ok(false);
            }

            if case_directories.contains(path) {
                case_directories.extend(listing.subdirectories().map(|name| listing.path_of(name)));
                let found = named_roles::solutions(&listing, &self.settings.languages, &|_| false);
                for path in found.solutions.iter().filter_map(|solution| solution.source.path()) {
                    repository.skip(path, "it is among the cases of the problem above it");
                }
                return Ok(true);
            }
            let added = self.directory(path, Access::Named).and_then(|directory| {
                let earlier_count = repository.solutions.len();
                self.add_directory(&directory, root.unwrap_or(path), &mut repository)?;
                if repository.solutions.len() > earlier_count {
                    case_directories.extend(named_roles::case_directories(&listing));
                    case_directories
                        .extend(directory.settings.flags.paths(PATHS).map(PathBuf::from));
                }
                Ok(())
            });
            repository.errors.extend(added.err().map(|error| (path.into(), error)));
            Ok(!package::is_package(&listing))
        })?;
        Ok(repository)
    }

    fn add_directory(
        &self,
        directory: &ProblemDirectory,
        root: &Path,
        repository: &mut Repository,
    ) -> Result<()> {
        if directory.listing.has_subdirectory("submissions") {
            // This reports a package whose `problem.yaml` is misspelt.
            directory.loaded()?;
        }
        let own = directory.own_solutions()?;
        for path in directory.cph.orphans(&directory.listing) {
            repository.skip(path, "the source file that it names is not in this directory");
        }
        if own.solutions.is_empty() && directory.is_package() {
            repository.skip(directory.path(), "it has no submissions");
        }
        for path in own.helpers.iter().filter(|_| own.solutions.is_empty()) {
            repository.skip(path, "its name makes it a helper program, but no solution is here");
        }
        self.add_solutions(directory, own, repository, |path| {
            if package::is_package(&directory.listing) {
                // Its submissions lie in its subdirectories.
                let package = self.directory(directory.path(), Access::Named)?;
                return Ok(Place::new(package, Cases::OfDirectory));
            }
            let below_root = path.strip_prefix(root).unwrap_or(path);
            self.place_of(Subject::File { path, below_root, trusts_directory: true })
        })
    }

    /// Adds the solutions that lie in the `-p` directory.
    pub(super) fn add_package(&self, path: &Path, repository: &mut Repository) -> Result<()> {
        let directory = self.named_directory(path)?;
        let own = directory.own_solutions()?;
        let expects_failures = own.solutions.iter().any(|each| each.expected_verdicts.is_some());
        self.add_solutions(&directory, own, repository, |path| {
            let subject =
                if directory.is_package() { Subject::Command } else { self.subject(path, true) };
            Ok(Place { shards_divide_solutions: expects_failures, ..self.place_of(subject)? })
        })
    }

    fn add_solutions(
        &self,
        directory: &ProblemDirectory,
        own: DirectorySolutions,
        repository: &mut Repository,
        place_of: impl Fn(&Path) -> Result<Place>,
    ) -> Result<()> {
        // A broken file of cases counts, and fails its solutions when their problem is made.
        let has_cases = |place: &Place| {
            place.has_game_number()
                || matches!(place.cases, Cases::OfLibrary(_))
                || directory.has_cases(&place.claim).unwrap_or(true)
        };
        let mut judged = HashSet::new();
        for solution in own.solutions {
            let Some(path) = solution.source.path() else { continue };
            let place = place_of(path)?;
            if place.has_paths() || has_cases(&place) {
                judged.insert(place.key());
                repository.solutions.push((solution, place));
                continue;
            }
            let detail = match self.why_not_in_library(&place) {
                _ if self.command != Command::Verify => String::new(),
                Some(reason) => format!(", and {reason}"),
                None => "; add some beside it, or give --library DIR".into(),
            };
            repository.skip(path, &format!("it has no cases{detail}"));
        }
        // A source that cannot run fails if it has cases, unless it may only support a judged
        // program.
        for mut source in own.not_judged {
            if !directory.is_package() {
                let place = place_of(&source.path)?;
                let is_on_its_own = source.is_failure || !judged.contains(&place.key());
                source.is_failure = is_on_its_own && has_cases(&place);
            }
            repository.not_judged.push(source);
        }
        Ok(())
    }
}

fn nothing_to_judge(roots: &[PathBuf], not_judged: &[NotJudged]) -> String {
    let roots: Vec<String> = roots.iter().map(|root| escape::path(root)).collect();
    let describe = |file: &NotJudged| format!("\n  {}: {}", escape::path(&file.path), file.reason);
    let files: String = not_judged.iter().take(MAX_FILES_IN_ERROR).map(describe).collect();
    format!(
        "there is nothing to judge in {}: no solution has cases, such as `1.in` and `1.out`, in its \
         directory{files}\nto paste a case, run `snakejudge add FILE`; for a Baekjoon problem, give \
         --library DIR; for Snakes and Ladders, run `snakejudge builtin: FILE`",
        roots.join(", ")
    )
}
