//! Defines [`ProblemDirectory`], a directory that may describe a problem and hold its solutions.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::problem::{named_paths, with_settings};
use super::resolver::Resolver;
use crate::cli::args::{LayoutArgs, LimitArgs, ProblemArgs};
use crate::cli::config::{Config, DEFAULT_FILE_NAME, Settings};
use crate::package::cph::CphFiles;
use crate::package::named_roles::{self, DirectorySolutions};
use crate::package::{self, Listing, Remarks};
use crate::program::Language;
use crate::spec::CaseSpec;
use crate::suite::{canonical_path, is_zip};
use crate::text::escape;

/// How much of a directory is used. Its settings and helper programs can run any code, so they are
/// used only if the user has named the directory or is in it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    /// This is for a directory that the user has named, or that `verify` has found.
    Everything,
    /// This is for the current directory, whose settings file has already been read.
    WithoutSettings,
    /// This is for a directory that merely holds a solution.
    CasesAndLimits,
}

/// The flags that adjust whichever problem is chosen. They have not been merged with any settings.
#[derive(Clone, Copy)]
pub(super) struct TypedFlags<'a> {
    /// It is `None` for `verify`, where each problem has its own comparison and helper programs.
    pub problem: Option<&'a ProblemArgs>,
    pub limits: &'a LimitArgs,
    pub layouts: &'a LayoutArgs,
}

/// A directory with its settings file and its CPH files.
pub(super) struct ProblemDirectory {
    pub listing: Listing,
    pub access: Access,
    pub cph: CphFiles,
    /// Its own settings, if it has any and they are used.
    pub settings: Option<Box<Settings>>,
    /// The languages of its own settings, followed by those of the user's.
    pub languages: Vec<Language>,
}

impl ProblemDirectory {
    pub fn config(&self) -> Option<&Config> {
        self.settings.as_ref().map(|settings| &settings.config)
    }
}

impl Resolver<'_> {
    /// Opens the directory that `--package` or `--library` names.
    pub(super) fn open_named_directory(&self, path: &Path) -> Result<ProblemDirectory> {
        let is_archive =
            is_zip(path) || path.extension().is_some_and(|extension| extension == "kpp");
        ensure!(
            !(is_archive && path.is_file()),
            "{}: it is an archive; unpack it first",
            cannot_judge(path)
        );
        ensure!(path.is_dir(), "{}: there is no such directory", cannot_judge(path));
        let listing = Listing::read(path).with_context(|| cannot_judge(path))?;
        self.open_directory(listing, Access::Everything).with_context(|| cannot_judge(path))
    }

    /// Opens the current directory, whose settings file is the user's own.
    pub(super) fn open_current_directory(&self) -> Result<ProblemDirectory> {
        let here = Path::new(".");
        let listing = Listing::read(here).with_context(|| cannot_judge(here))?;
        self.open_directory(listing, Access::WithoutSettings)
    }

    pub(super) fn open_directory(
        &self,
        listing: Listing,
        access: Access,
    ) -> Result<ProblemDirectory> {
        let reads_settings = access == Access::Everything
            && !self.settings.is_disabled
            && listing.has_file(DEFAULT_FILE_NAME)
            && !package::is_package(&listing);
        let mut settings = None;
        let mut languages = Vec::new();
        if reads_settings {
            let own_settings = Settings::of_problem(&listing.path_of(DEFAULT_FILE_NAME))?;
            languages.extend(&own_settings.languages);
            settings = Some(Box::new(own_settings));
        }
        languages.extend(&self.settings.languages);
        Ok(ProblemDirectory {
            cph: CphFiles::read(&listing)?,
            listing,
            access,
            settings,
            languages,
        })
    }

    /// Merges the typed problem flags with the directory's settings and then with the user's.
    pub(super) fn problem_flags_in(
        &self,
        directory: &ProblemDirectory,
        typed: TypedFlags,
    ) -> ProblemArgs {
        let mut flags = typed.problem.cloned().unwrap_or_default();
        let users_config = typed.problem.map(|_| &self.settings.config);
        for config in [directory.config(), users_config].into_iter().flatten() {
            flags = with_settings(&flags, config);
        }
        ProblemArgs { package: None, ..flags }
    }

    /// Returns the places of the pairs in a directory, and of the CPH tests for `solution`.
    pub(super) fn cases_beside(
        &self,
        directory: &ProblemDirectory,
        solution: Option<&Path>,
        typed: TypedFlags,
    ) -> CaseSpec {
        let mut cases = named_roles::stored_cases(&directory.listing);
        cases.paths.extend(directory.cph.paths(solution));
        cases.layouts = self.layouts(typed.layouts);
        cases
    }

    /// Finds the solutions that a directory holds.
    pub(super) fn own_solutions(
        &self,
        directory: &ProblemDirectory,
        typed: TypedFlags,
    ) -> Result<DirectorySolutions> {
        // The notes are shown when the problem itself is loaded.
        let mut remarks = Remarks::default();
        if let Some(package) = package::load_package(&directory.listing, &mut remarks)? {
            let (solutions, not_judged) = (package.solutions, remarks.not_judged);
            return Ok(DirectorySolutions { solutions, not_judged, ..Default::default() });
        }
        let helpers = named_paths(&self.problem_flags_in(directory, typed));
        let checker_names = directory.cph.checker_names();
        let is_helper = |path: &Path| {
            helpers.iter().any(|helper| canonical_path(helper) == canonical_path(path))
                || checker_names.iter().any(|name| path.ends_with(name))
        };
        Ok(named_roles::solutions(&directory.listing, &directory.languages, &is_helper))
    }
}

/// Returns the start of every error about a problem directory.
pub(super) fn cannot_judge(directory: &Path) -> String {
    format!("cannot judge the problem in {}", escape::path(directory))
}
