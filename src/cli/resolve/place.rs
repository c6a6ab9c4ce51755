//! Chooses the directory that supplies a solution's problem, and says where its cases come from.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};

use super::directory::{Access, ProblemDirectory, cannot_judge};
use super::own_cases::Claim;
use super::resolver::Resolver;
use crate::cli::command::Command;
use crate::cli::options::PATHS;
use crate::package::named_roles::is_case_directory;
use crate::package::number::{GAME_NUMBER, NoNumber, number_of};
use crate::spec::ProblemSpec;
use crate::suite::{BUILTIN_PREFIX, CPH_DIRECTORY, is_zip, parent_directory};
use crate::text::{escape, shell};

/// What a problem is chosen for.
#[derive(Clone, Copy)]
pub enum Subject<'a> {
    /// The command works on the cases alone.
    NoSolution,
    /// `-c` names the solution, which has no directory and no name.
    Command,
    /// A member of a class, which has no number and no cases of its own.
    Submission,
    File {
        path: &'a Path,
        /// The part of the path that may name a site.
        below_root: &'a Path,
        /// Whether the user has chosen its directory, by naming no other solution or with `verify`.
        trusts_directory: bool,
    },
}

/// Everything about a subject that decides its problem.
#[derive(Clone)]
pub struct Place {
    pub directory: Rc<ProblemDirectory>,
    /// Those of further PATHs in other directories, which must describe the same problem.
    pub others: Vec<Place>,
    pub cases: Cases,
    pub claim: Claim,
    pub has_solution: bool,
    pub number: Result<u32, NoNumber>,
    /// An expected failure may be on any case, so a shard then has all the cases of some solutions.
    pub shards_divide_solutions: bool,
}

#[derive(Clone)]
pub enum Cases {
    Paths,
    OfDirectory,
    /// The current directory's `cases`, and nothing else in it.
    Subdirectory,
    /// Those of the directory, after those of the solution's own.
    OfLibrary(Rc<ProblemDirectory>),
}

/// Subjects whose places have the same key share one problem.
pub type PlaceKey = (PathBuf, Option<PathBuf>, Claim, bool);

impl<'a> Subject<'a> {
    fn source(self) -> Option<&'a Path> {
        if let Subject::File { path, .. } = self { Some(path) } else { None }
    }

    /// One that is no file counts as being in the current directory.
    fn directory(self) -> &'a Path {
        self.source().map_or(Path::new("."), parent_directory)
    }

    fn claim_in(self, directory: &ProblemDirectory) -> Claim {
        match self {
            Subject::NoSolution | Subject::Command => Claim::All,
            Subject::Submission => Claim::Shared,
            Subject::File { path, .. } => directory.claim_of(path),
        }
    }
}

impl Place {
    /// The place of a solution that has no number, and gets all the cases.
    pub fn new(directory: Rc<ProblemDirectory>, cases: Cases) -> Place {
        Place {
            directory,
            others: Vec::new(),
            cases,
            claim: Claim::All,
            has_solution: true,
            number: Err(NoNumber::Missing),
            shards_divide_solutions: false,
        }
    }

    pub fn has_paths(&self) -> bool {
        matches!(self.cases, Cases::Paths)
    }

    pub fn has_game_number(&self) -> bool {
        self.number == Ok(GAME_NUMBER)
    }

    /// The problem as the directory's files describe it for this subject.
    pub fn own_problem(&self) -> Result<ProblemSpec> {
        let Place { directory, claim, .. } = self;
        let mut problem = directory.loaded()?.0.clone();
        if let (Claim::Of(source), false) = (claim, directory.is_package()) {
            let applied = directory.cph.apply(source, &directory.listing, &mut problem);
            applied.with_context(|| cannot_judge(directory.path()))?;
        }
        Ok(problem)
    }

    pub fn key(&self) -> PlaceKey {
        let beside = match &self.cases {
            Cases::OfLibrary(beside) => Some(beside.path().to_owned()),
            _ => None,
        };
        (self.directory.path().into(), beside, self.claim.clone(), self.has_game_number())
    }
}

impl Resolver {
    /// Applies the first rule that fits: `-p`, the PATHs, the library, and then the solution's
    /// directory or the current one. The keys `package` and `paths` rank below the library, because
    /// they are for the solutions that it has no problem for.
    pub(super) fn place_of(&self, subject: Subject) -> Result<Place> {
        let number = self.number_of(subject);
        let paths = self.case_paths();
        let names_its_problem =
            self.typed.has("package") || (self.typed.has(PATHS) && !paths.is_empty());
        let library_number = number.as_ref().ok().filter(|_| !names_its_problem);
        let in_library =
            library_number.map_or(Ok(None), |&number| self.library_directory(number))?;

        let mut others = Vec::new();
        let own_cases = if paths.is_empty() { Cases::OfDirectory } else { Cases::Paths };
        let (directory, cases) = if let Some(directory) = in_library {
            (directory, Cases::OfLibrary(self.open(subject.directory(), subject)?))
        } else if let Some(path) = &self.options.package {
            (self.named_directory(path)?, own_cases)
        } else if !paths.is_empty() {
            others = self.directories_of(paths, subject)?;
            (others.remove(0), own_cases)
        } else {
            self.directory_around(subject)?
        };

        let home = if let Cases::OfLibrary(beside) = &cases { beside } else { &directory };
        let is_elsewhere = || subject.source().is_none_or(|path| !self.lives_in(path, home.path()));
        let takes_all = matches!(cases, Cases::Paths) && is_elsewhere();
        let claim = if takes_all { Claim::All } else { subject.claim_in(home) };
        let has_solution = !matches!(subject, Subject::NoSolution);
        let first = Place { claim, has_solution, number, ..Place::new(directory, cases) };
        let others = others.into_iter().map(|directory| Place { directory, ..first.clone() });
        Ok(Place { others: others.collect(), ..first })
    }

    /// A file that the user has typed. What lies above the current directory names no site.
    pub(super) fn subject<'s>(&self, path: &'s Path, trusts_directory: bool) -> Subject<'s> {
        let here = self.inventory.real_path(Path::new(".")).unwrap_or_default();
        let below_root = path.strip_prefix(here).unwrap_or(path);
        Subject::File { path, below_root, trusts_directory }
    }

    /// The PATHs, or else the `paths` key. That key describes the user's own cases, so it says
    /// nothing about a problem that is named in another way.
    pub(super) fn case_paths(&self) -> &[PathBuf] {
        let ignores_key = self.options.package.is_some() || self.typed.has("library");
        let are_cases = self.command != Command::Verify && (self.typed.has(PATHS) || !ignores_key);
        if are_cases { &self.options.paths } else { &[] }
    }

    fn number_of(&self, subject: Subject) -> Result<u32, NoNumber> {
        let Subject::File { path, below_root, .. } = subject else { return Err(NoNumber::Missing) };
        let mut directory = parent_directory(path).to_owned();
        if directory.file_name().is_none() {
            // Only the file system knows the name of `.` or `..`.
            directory = self.inventory.real_path(&directory).unwrap_or_default();
        }
        number_of(path, directory.file_name().unwrap_or_default(), below_root)
    }

    fn library_directory(&self, number: u32) -> Result<Option<Rc<ProblemDirectory>>> {
        let Some(library) = &self.options.library else { return Ok(None) };
        let names = [format!("{number}"), format!("{number:04}"), format!("{number:05}")];
        let mut paths = names.iter().map(|name| library.join(name));
        let Some(path) = paths.find(|path| self.inventory.is_directory(path)) else {
            return Ok(None);
        };

        self.inventory.list(&path).with_context(|| cannot_judge(&path))?;
        let directory = self.directory(&path, Access::Library)?;
        Ok(directory.has_cases(&Claim::All)?.then_some(directory))
    }

    pub(super) fn named_directory(&self, path: &Path) -> Result<Rc<ProblemDirectory>> {
        let is_archive = is_zip(path) || path.extension().is_some_and(|ending| ending == "kpp");
        match self.inventory.check_is_directory(path) {
            Ok(true) => self.inventory.list(path).with_context(|| cannot_judge(path))?,
            Ok(false) if is_archive => {
                bail!("{}: it is an archive; unpack it first", cannot_judge(path))
            }
            _ => bail!("{}: there is no such directory", cannot_judge(path)),
        };
        self.directory(path, Access::Named)
    }

    /// Opens a directory that no flag names, with the access that its location gives it.
    fn open(&self, path: &Path, subject: Subject) -> Result<Rc<ProblemDirectory>> {
        if self.command != Command::Verify && self.is_same_file(path, Path::new(".")) {
            return self.directory(Path::new("."), Access::Current);
        }
        let is_chosen = self.command == Command::Verify
            || matches!(subject, Subject::File { path: source, trusts_directory: true, .. }
                if self.lives_in(source, path));
        self.directory(path, if is_chosen { Access::Named } else { Access::Untrusted })
    }

    pub(super) fn lives_in(&self, source: &Path, directory: &Path) -> bool {
        self.is_same_file(parent_directory(source), directory)
    }

    /// Returns at least one directory. If any describes a problem, the first does.
    fn directories_of(
        &self,
        paths: &[PathBuf],
        subject: Subject,
    ) -> Result<Vec<Rc<ProblemDirectory>>> {
        let mut seen = HashSet::new();
        let mut directories = Vec::new();
        for path in paths.iter().filter(|path| !is_in_no_directory(path)) {
            let is_directory = self.inventory.is_directory(path) || self.command.adds_cases();
            // The path may lead into an archive.
            let mut above = path.ancestors().map(parent_directory);
            let is_listable =
                |above: &&Path| seen.contains(above) || self.inventory.is_directory(above);
            let own = if is_directory { Some(&**path) } else { above.find(is_listable) };
            if let Some(own) = own.filter(|&own| seen.insert(own)) {
                directories.push(self.directory_of_cases_in(own, subject)?);
            }
        }
        directories.sort_by_cached_key(|directory| !directory.describes_a_problem());
        directories.dedup_by(|first, second| Rc::ptr_eq(first, second));
        if directories.is_empty() {
            directories.push(self.directory(Path::new(BUILTIN_PREFIX), Access::Untrusted)?);
        }
        Ok(directories)
    }

    /// Returns the directory above `tests` or the like, if `path` leads through one. A path such as
    /// `/data/me/sum` does so by chance, so a candidate that describes no problem gives way.
    fn directory_of_cases_in(&self, path: &Path, subject: Subject) -> Result<Rc<ProblemDirectory>> {
        // After `..`, the path is no longer inside the directories that it has named.
        let enclosing = path.ancestors().take_while(|above| !above.ends_with(Component::ParentDir));
        let above = enclosing.filter(|above| holds_cases(above)).map(parent_directory);
        let mut first = None;
        for candidate in above.chain([path]).filter(|candidate| !holds_cases(candidate)) {
            let directory = self.open(candidate, subject)?;
            if directory.describes_a_problem() {
                return Ok(directory);
            }
            first.get_or_insert(directory);
        }
        first.context("every path has a directory above it")
    }

    /// Chooses between the solution's directory and the current one.
    fn directory_around(&self, subject: Subject) -> Result<(Rc<ProblemDirectory>, Cases)> {
        let mut directory = self.open(subject.directory(), subject)?;
        let uses_cases_alone = |directory: &ProblemDirectory| {
            directory.access == Access::Current && directory.has_cases_subdirectory()
        };
        let has_problem = |directory: &ProblemDirectory| -> Result<bool> {
            Ok(directory.has_helpers_other_than(subject.source())
                || uses_cases_alone(directory)
                || directory.has_cases(&subject.claim_in(directory))?)
        };

        let may_choose = directory.access != Access::Current && self.command != Command::Verify;
        if may_choose
            && let current = self.open(Path::new("."), subject)?
            && has_problem(&current)?
        {
            let cases = if current.has_cases_subdirectory() { " (cases)" } else { "" };
            ensure!(
                !has_problem(&directory)?,
                "both {} and the current directory{cases} have cases or helper programs; to \
                 choose, give `-p {}` or `-p .`, or give the cases as a PATH",
                escape::path(directory.path()),
                shell::quote_path(directory.path())
            );
            directory = current;
        }
        let cases =
            if uses_cases_alone(&directory) { Cases::Subdirectory } else { Cases::OfDirectory };
        Ok((directory, cases))
    }
}

/// Recognises the built-in cases and standard input.
pub fn is_in_no_directory(path: &Path) -> bool {
    path == "-" || path.as_os_str().as_encoded_bytes().starts_with(BUILTIN_PREFIX.as_bytes())
}

fn holds_cases(directory: &Path) -> bool {
    directory.file_name().is_some_and(|name| is_case_directory(name) || name == CPH_DIRECTORY)
}
