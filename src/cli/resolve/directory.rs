//! Defines [`ProblemDirectory`]: what one directory says about a problem, read when it is needed.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, ensure};

use super::own_cases::{Claim, FoundCases, Owners, Parts};
use crate::cli::command::Command;
use crate::cli::flags::Flags;
use crate::cli::options::{HELPERS, Options, PATHS};
use crate::cli::settings::{self, Settings};
use crate::package::cph::CphFiles;
use crate::package::named_roles::{self, DirectorySolutions, Role};
use crate::package::{self, Remarks};
use crate::program::Language;
use crate::spec::ProblemSpec;
use crate::suite::{Case, CaseQuery, Inventory, ListedCase, Listing, looks_like_source};
use crate::text::escape;

/// The subdirectory that, in the current directory, is the only place for cases.
pub const CASES: &str = "cases";

/// Why a directory is looked at. Its programs and settings can run any code, so they are used only
/// if the user has chosen it in some way.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Access {
    /// `-p` or `verify` names it, or it is the one solution's own.
    Named,
    Library,
    /// It is the current directory, whose settings file is the user's.
    Current,
    Untrusted,
}

pub struct ProblemDirectory {
    pub command: Command,
    pub inventory: Rc<Inventory>,
    pub listing: Listing,
    pub access: Access,
    /// Its own settings, which are empty unless they are used.
    pub settings: Settings,
    /// The typed flags, then its own keys, and then the user's.
    pub flags: Flags,
    /// Those of `flags` that the command uses.
    pub options: Options,
    pub languages: Vec<Language>,
    pub cph: CphFiles,
    /// The directory itself, unless its `package` key names another.
    pub contents: Listing,
    pub cache: Cache,
}

#[derive(Default)]
pub struct Cache {
    loaded: OnceCell<(ProblemSpec, Remarks)>,
    owners: OnceCell<Owners>,
    stored_cases: Search,
    other_cases: Search,
}

type Search = OnceCell<(FoundCases, Parts)>;

impl ProblemDirectory {
    pub fn path(&self) -> &Path {
        self.listing.directory()
    }

    pub fn is_package(&self) -> bool {
        package::is_package(&self.contents)
    }

    /// The problem as the directory's files describe it, before any flag or key is applied.
    pub fn loaded(&self) -> Result<&(ProblemSpec, Remarks)> {
        let load = || package::load(&self.contents, &self.languages, &self.inventory);
        get_or_try_init(&self.cache.loaded, || load().with_context(|| cannot_judge(self.path())))
    }

    fn programs_with(&self, role: Role) -> Vec<PathBuf> {
        named_roles::programs_with(role, &self.contents, &self.languages)
    }

    fn helper_programs(&self) -> impl Iterator<Item = PathBuf> {
        Role::HELPERS.into_iter().flat_map(|role| self.programs_with(role))
    }

    /// Goes by names alone. A solution such as `correct.py` is no helper program to itself.
    pub fn has_helpers_other_than(&self, solution: Option<&Path>) -> bool {
        let is_other = |path: PathBuf| solution.and_then(Path::file_name) != path.file_name();
        self.is_package()
            || self.settings.flags.first_of(&HELPERS).is_some()
            || self.helper_programs().any(is_other)
    }

    /// The programs that would give a submission the answers, whether or not the command uses them.
    pub fn own_programs(&self) -> impl Iterator<Item = PathBuf> {
        self.helper_programs()
            .chain(self.is_package().then(|| self.contents.path_of("submissions")))
    }

    /// Whether anything but cases in it may affect a verdict.
    pub fn describes_a_problem(&self) -> bool {
        self.has_helpers_other_than(None)
            || self.listing.has_file(named_roles::METADATA_FILE)
            || (self.access != Access::Current && self.listing.has_file(settings::FILE_NAME))
    }

    /// Whether there is a stored case for `claim`, or a way to generate one.
    pub fn has_cases(&self, claim: &Claim) -> Result<bool> {
        let has_generator =
            self.options.generator.is_some() || !self.programs_with(Role::Generator).is_empty();
        if self.is_package() || (self.has_reference() && has_generator) {
            return Ok(true);
        }
        // A problem that has no input is known only from its metadata.
        Ok(self.own_cases(claim)?.suite.len() > 0
            || (self.has_reference() && self.loaded()?.0.cases.listed.iter().any(is_empty_input)))
    }

    fn has_reference(&self) -> bool {
        self.options.reference.is_some() || !self.programs_with(Role::Correct).is_empty()
    }

    pub fn has_cases_subdirectory(&self) -> bool {
        named_roles::case_directories(&self.listing).any(|path| path.ends_with(CASES))
    }

    pub fn claim_of(&self, source: &Path) -> Claim {
        let has_own_cases = self.owners().include(source) || self.cph.has_file_for(source);
        if has_own_cases { Claim::Of(source.into()) } else { Claim::Shared }
    }

    fn owners(&self) -> &Owners {
        self.cache.owners.get_or_init(|| {
            let sources = named_roles::unnamed_sources(&self.listing, &self.languages);
            Owners::among(sources.filter(|path| !self.is_named_helper(path)), &self.listing)
        })
    }

    /// Recognises a helper program that only a flag, a key or a CPH file names.
    fn is_named_helper(&self, path: &Path) -> bool {
        let mut named = HELPERS.iter().flat_map(|flag| self.flags.paths(flag));
        named.any(|helper| helper.file_name() == path.file_name()) || self.cph.is_checker(path)
    }

    /// The solutions that lie in the directory, or the submissions of a package.
    pub fn own_solutions(&self) -> Result<DirectorySolutions> {
        if package::is_package(&self.listing) {
            let (problem, remarks) = self.loaded()?;
            let (solutions, not_judged) = (problem.solutions.clone(), remarks.not_judged.clone());
            return Ok(DirectorySolutions { solutions, not_judged, helpers: Vec::new() });
        }
        Ok(named_roles::solutions(&self.listing, &self.languages, &|path| {
            self.is_named_helper(path)
        }))
    }

    /// The directory's own cases, apart from those of its seeded generators.
    pub fn own_cases(&self, claim: &Claim) -> Result<FoundCases> {
        let mut found =
            self.claimed(&self.cache.stored_cases, claim, || self.find_stored_cases())?;
        let paths = match claim {
            Claim::All => self.cph.all_paths(),
            Claim::Shared => self.cph.paths_for(None),
            Claim::Of(source) => self.cph.paths_for(Some(source)),
        };
        if !paths.is_empty() && !self.settings.flags.has(PATHS) {
            found.append(FoundCases::find(
                CaseQuery { paths, ..CaseQuery::default() },
                &self.inventory,
            )?);
        }
        Ok(found)
    }

    fn find_stored_cases(&self) -> Result<FoundCases> {
        let mut query = if self.is_package() {
            self.loaded()?.0.cases.clone()
        } else {
            named_roles::stored_cases(&self.contents, &self.languages)
        };
        let has_paths_key = self.settings.flags.has(PATHS);
        if has_paths_key {
            query.paths = self.settings.flags.paths(PATHS).map(PathBuf::from).collect();
            query.paths.retain(|path| !looks_like_source(path));
            let names_files = query.paths.iter().all(|path| path != "-");
            ensure!(
                names_files,
                "{}: its `paths` key names standard input",
                cannot_judge(self.path())
            );
            query.problem_directories.clear();
        }
        // A listed input has no name for its expected output.
        if has_paths_key || matches!(self.command, Command::Bless | Command::Export) {
            query.listed.retain(ListedCase::is_generated);
        }

        let mut found = self.find(query)?;
        let needs_answers =
            !self.has_reference() && self.programs_with(Role::Interactor).is_empty();
        if self.access == Access::Library && needs_answers {
            found.suite_mut().retain(|case| matches!(case, Case::Pair { .. }));
        }
        Ok(found)
    }

    /// The cases that take the place of its own. `query` must be the same on every call.
    pub fn other_cases(&self, claim: &Claim, query: impl Fn() -> CaseQuery) -> Result<FoundCases> {
        self.claimed(&self.cache.other_cases, claim, || self.find(query()))
    }

    fn find(&self, query: CaseQuery) -> Result<FoundCases> {
        FoundCases::find(
            CaseQuery { layouts: self.options.layout.clone(), ..query },
            &self.inventory,
        )
    }

    /// Searches once, however many solutions take their parts of the result.
    fn claimed(
        &self,
        search: &Search,
        claim: &Claim,
        find: impl Fn() -> Result<FoundCases>,
    ) -> Result<FoundCases> {
        let (all, parts) = get_or_try_init(search, || Ok((find()?, Parts::new())))?;
        let mut found = all.clone();
        if *claim != Claim::All {
            found.suite = self.owners().part_of(&all.suite, parts, claim);
        }
        Ok(found)
    }
}

pub fn is_empty_input(case: &ListedCase) -> bool {
    matches!(case, ListedCase::EmptyInput(_))
}

/// The start of every error about a problem directory.
pub fn cannot_judge(directory: &Path) -> String {
    format!("cannot judge the problem in {}", escape::path(directory))
}

fn get_or_try_init<T>(cell: &OnceCell<T>, compute: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => compute().map(|value| cell.get_or_init(|| value)),
    }
}
