//! Defines [`ProblemDirectory`]: what one directory says about a problem, read when it is needed.

use std::cell::{Cell, OnceCell};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::own_cases::{Claim, FoundCases, Owners};
use crate::cli::command::Command;
use crate::cli::flags::Flags;
use crate::cli::options::{LIMITS_AND_BUILDS, Options, PATHS};
use crate::cli::settings::{self, Scope, Settings};
use crate::package::cph::CphFiles;
use crate::package::named_roles::{self, DirectorySolutions, Role};
use crate::package::{self, Remarks};
use crate::program::Language;
use crate::spec::ProblemSpec;
use crate::suite::{Case, CaseQuery, Inventory, Listing, Suite, looks_like_source};
use crate::text::escape;

/// The subdirectory that, in the current directory, is the only place for cases.
pub const CASES: &str = "cases";

const HELPER_FLAGS: [&str; 5] = ["checker", "interactor", "validator", "reference", "generator"];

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

/// What every directory of one command starts from.
#[derive(Clone, Copy)]
pub struct Defaults<'a> {
    pub command: Command,
    pub inventory: &'a Inventory,
    pub typed: &'a Flags,
    pub settings: &'a Settings,
}

pub struct ProblemDirectory {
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
    pub has_been_announced: Cell<bool>,
    loaded: OnceCell<(ProblemSpec, Remarks)>,
    owners: OnceCell<Owners>,
    stored_cases: OnceCell<FoundCases>,
    other_cases: OnceCell<FoundCases>,
}

impl ProblemDirectory {
    pub fn open(listing: Listing, access: Access, defaults: Defaults) -> Result<ProblemDirectory> {
        let Defaults { command, inventory, typed, settings: users } = defaults;
        let context = || cannot_judge(listing.directory());
        let settings = match access {
            Access::Named | Access::Library => read_settings(&listing, defaults)?,
            Access::Current | Access::Untrusted => Settings::default(),
        };
        // The other flags and keys of `verify` are about the run as a whole.
        let applies = |name: &str| match command {
            Command::Verify => {
                LIMITS_AND_BUILDS.contains(&name) || ["layout", "files"].contains(&name)
            }
            _ => name != PATHS,
        };
        let flags = typed.filtered(applies).or(&settings.flags).or(&users.flags.filtered(applies));
        let contents = match settings.flags.values("package") {
            [path] => inventory.list(path.as_ref()).with_context(|| {
                format!("{}: cannot list {}", context(), escape::path(path.as_ref()))
            })?,
            _ => listing.clone(),
        };
        Ok(ProblemDirectory {
            access,
            options: flags.filtered(|name| command.uses(name)).parse()?,
            flags,
            languages: [&settings.languages[..], &users.languages].concat(),
            cph: CphFiles::read(&listing, inventory).with_context(context)?,
            settings,
            contents,
            listing,
            has_been_announced: Cell::new(false),
            loaded: OnceCell::new(),
            owners: OnceCell::new(),
            stored_cases: OnceCell::new(),
            other_cases: OnceCell::new(),
        })
    }

    pub fn path(&self) -> &Path {
        self.listing.directory()
    }

    pub fn is_package(&self) -> bool {
        package::is_package(&self.contents)
    }

    /// The problem as the directory's files describe it, before any flag or key is applied.
    pub fn loaded(&self, inventory: &Inventory) -> Result<&(ProblemSpec, Remarks)> {
        let load = || package::load(&self.contents, &self.languages, inventory);
        get_or_try_init(&self.loaded, || load().with_context(|| cannot_judge(self.path())))
    }

    fn programs_with(&self, role: Role) -> Vec<PathBuf> {
        named_roles::programs_with(role, &self.contents, &self.languages)
    }

    /// Goes by names alone. A solution such as `correct.py` is no helper program to itself.
    pub fn has_helpers_other_than(&self, solution: Option<&Path>) -> bool {
        let is_other = |path: &PathBuf| solution.and_then(Path::file_name) != path.file_name();
        self.is_package()
            || self.settings.flags.first_of(&HELPER_FLAGS).is_some()
            || Role::HELPERS.into_iter().any(|role| self.programs_with(role).iter().any(is_other))
    }

    /// The programs that would give a submission the answers, whether or not the command uses them.
    pub fn own_programs(&self) -> Vec<PathBuf> {
        let mut paths: Vec<PathBuf> =
            Role::HELPERS.into_iter().flat_map(|role| self.programs_with(role)).collect();
        paths.extend(self.is_package().then(|| self.contents.path_of("submissions")));
        paths
    }

    /// Returns true if anything but cases in it may affect a verdict.
    pub fn describes_a_problem(&self) -> bool {
        self.has_helpers_other_than(None)
            || self.listing.has_file(named_roles::METADATA_FILE)
            || (self.access != Access::Current && self.listing.has_file(settings::FILE_NAME))
    }

    /// Returns true if there is a stored case for `claim`, or a way to generate one.
    pub fn has_cases(&self, claim: &Claim, defaults: Defaults) -> Result<bool> {
        let has_generator =
            self.options.generator.is_some() || !self.programs_with(Role::Generator).is_empty();
        if self.is_package() || (self.has_reference() && has_generator) {
            return Ok(true);
        }
        // A problem that has no input is known only from its metadata.
        let has_empty_input = || {
            anyhow::Ok(self.has_reference() && self.loaded(defaults.inventory)?.0.has_empty_input())
        };
        Ok(self.own_cases(claim, defaults)?.1.len() > 0 || has_empty_input()?)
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
        self.owners.get_or_init(|| {
            let sources = named_roles::unnamed_sources(&self.listing, &self.languages);
            Owners::among(sources.filter(|path| !self.is_named_helper(path)), &self.listing)
        })
    }

    /// Returns true for a helper program that only a flag, a key or a CPH file names.
    fn is_named_helper(&self, path: &Path) -> bool {
        let mut named = HELPER_FLAGS.iter().flat_map(|flag| self.flags.values(flag));
        named.any(|helper| Path::new(helper).file_name() == path.file_name())
            || self.cph.is_checker(path)
    }

    /// The solutions that lie in the directory, or the submissions of a package.
    pub fn own_solutions(&self, inventory: &Inventory) -> Result<DirectorySolutions> {
        if package::is_package(&self.listing) {
            let (problem, remarks) = self.loaded(inventory)?;
            let (solutions, not_judged) = (problem.solutions.clone(), remarks.not_judged.clone());
            return Ok(DirectorySolutions { solutions, not_judged, helpers: Vec::new() });
        }
        let is_helper = |path: &Path| self.is_named_helper(path);
        Ok(named_roles::solutions(&self.listing, &self.languages, &is_helper))
    }

    /// The directory's own cases, apart from those of its seeded generators.
    pub fn own_cases(&self, claim: &Claim, defaults: Defaults) -> Result<(CaseQuery, Arc<Suite>)> {
        let stored = get_or_try_init(&self.stored_cases, || self.find_stored_cases(defaults))?;
        let mut query = stored.query.clone();
        let mut suite = stored.claimed(claim, || self.owners());

        let cph_paths = match claim {
            Claim::All => self.cph.all_paths(),
            Claim::Shared => self.cph.paths_for(None),
            Claim::Of(source) => self.cph.paths_for(Some(source)),
        };
        if !cph_paths.is_empty() && !self.settings.flags.has(PATHS) {
            query.paths.extend_from_slice(&cph_paths);
            let tests = CaseQuery { paths: cph_paths, ..CaseQuery::default() };
            Arc::make_mut(&mut suite).append(&tests.find(defaults.inventory)?);
        }
        Ok((query, suite))
    }

    fn find_stored_cases(&self, defaults: Defaults) -> Result<FoundCases> {
        let mut query = if self.is_package() {
            self.loaded(defaults.inventory)?.0.cases.clone()
        } else {
            named_roles::stored_cases(&self.contents, &self.languages)
        };
        query.layouts = self.options.layout.clone();
        if self.settings.flags.has(PATHS) {
            query.paths = self.settings.flags.values(PATHS).iter().map(PathBuf::from).collect();
            query.paths.retain(|path| !looks_like_source(path));
            let names_stdin = query.paths.iter().any(|path| path == "-");
            ensure!(
                !names_stdin,
                "{}: its `paths` key names standard input",
                cannot_judge(self.path())
            );
            query.problem_directories.clear();
            query.listed.retain(|case| case.is_generated());
        }
        // Such an input has no name for its expected output.
        if matches!(defaults.command, Command::Bless | Command::Export) {
            query.listed.retain(|case| case.is_generated());
        }

        let mut suite = query.find(defaults.inventory)?;
        let needs_answers =
            !self.has_reference() && self.programs_with(Role::Interactor).is_empty();
        if self.access == Access::Library && needs_answers {
            suite.retain(|case| matches!(case, Case::Pair { .. }));
        }
        Ok(FoundCases::new(query, suite))
    }

    /// The cases that take the place of its own. `query` must be the same on every call.
    pub fn other_cases(
        &self,
        query: impl FnOnce() -> CaseQuery,
        claim: &Claim,
        inventory: &Inventory,
    ) -> Result<(CaseQuery, Arc<Suite>)> {
        let found = get_or_try_init(&self.other_cases, || {
            let query = CaseQuery { layouts: self.options.layout.clone(), ..query() };
            query.find(inventory).map(|suite| FoundCases::new(query, suite))
        })?;
        Ok((found.query.clone(), found.claimed(claim, || self.owners())))
    }
}

/// Reads the settings file of a problem directory. A package has its own way to say the same.
pub fn read_settings(listing: &Listing, defaults: Defaults) -> Result<Settings> {
    let Defaults { command, inventory, typed, .. } = defaults;
    if !listing.has_file(settings::FILE_NAME)
        || typed.has("no-config")
        || package::is_package(listing)
    {
        return Ok(Settings::default());
    }
    Settings::read(&listing.path_of(settings::FILE_NAME), Scope::Problem, command, typed, inventory)
        .with_context(|| cannot_judge(listing.directory()))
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
