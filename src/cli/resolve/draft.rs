//! Defines [`Draft`], a directory's problem before anything is shown to the user.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::directory::{Access, ProblemDirectory, TypedFlags};
use super::problem::{apply_helper_flags, game};
use super::resolver::{Resolver, flags_or_setting};
use crate::cli::args::ProblemArgs;
use crate::cli::config::{Config, DEFAULT_FILE_NAME};
use crate::cli::open;
use crate::package::{self, Listing, Remarks, named_roles};
use crate::spec::{
    CaseSpec, CheckerSpec, ExternalSpec, HelperSpec, ProblemKind, ProblemOrigin, ProblemSpec,
    TimeLimit,
};
use crate::suite::{BUILTIN_PREFIX, Case, ListedCase, canonical_path, remove_source_paths};
use crate::text::{escape, path_to_name, shell};

/// The title of a problem that is the built-in game.
pub(super) const GAME_TITLE: &str = "Snakes and Ladders";

/// What a directory would be as a problem. Its notes and warnings are held back, because the
/// directory may turn out not to be a problem.
pub(super) struct Draft {
    pub problem: ProblemSpec,
    /// The problem flags, merged with all the settings.
    pub flags: ProblemArgs,
    pub is_package: bool,
    /// Whether it has a reference, a validator or an interactor, even one that is not used. If so,
    /// it is never taken for the game.
    pub has_defining_helpers: bool,
    /// Whether it has helper programs that are not used. See [`Access`].
    pub ignores_helpers: bool,
    /// Whether one of those helper programs is an interactor, without which nothing can be judged.
    pub lacks_its_interactor: bool,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
}

impl Resolver<'_> {
    /// Loads a directory, and applies its settings and the flags for cases and helper programs.
    pub(super) fn draft(
        &self,
        directory: &ProblemDirectory,
        solution: Option<&Path>,
        typed: TypedFlags,
    ) -> Result<Draft> {
        let mut draft = load(directory, solution)?;
        draft.flags = self.problem_flags_in(directory, typed);
        if directory.access == Access::CasesAndLimits {
            draft.remove_helper_programs();
        }

        let Draft { problem, flags, is_package, .. } = &mut draft;
        problem.build_options.custom_languages = directory.languages.clone();
        if let Some(config) = directory.config() {
            apply_case_settings(&mut problem.cases, config)?;
        }
        problem.cases.layouts = flags_or_setting(&typed.layouts.layout, &problem.cases.layouts);
        if problem.cases.layouts.is_empty() {
            problem.cases.layouts = self.settings.config.layout.clone();
        }

        for group in &mut problem.validator_tests {
            apply_helper_flags(&mut group.helpers, flags);
        }
        if let ProblemKind::External(helpers) = &mut problem.kind {
            apply_helper_flags(helpers, flags);
            if helpers.reference.is_some() && !*is_package {
                let generators: Vec<PathBuf> =
                    helpers.generators.iter().map(|helper| helper.path.clone()).collect();
                let count = named_roles::GENERATED_CASE_COUNT;
                problem.cases.listed.extend(ListedCase::share_among(&generators, count));
            }
        }
        Ok(draft)
    }
}

impl Draft {
    /// Returns true for a package, and if there is a whole case or a reference with an input.
    pub(super) fn is_a_problem(&self, directory: &ProblemDirectory) -> Result<bool> {
        let ProblemSpec { kind, cases, .. } = &self.problem;
        let has_reference =
            matches!(kind, ProblemKind::External(helpers) if helpers.reference.is_some());
        ensure!(
            !self.lacks_its_interactor,
            "its solutions need its interactor; {}",
            advice_to_name_directory(&directory.listing)
        );
        let needs_no_output = has_reference || kind.is_interactive();
        if self.is_package || (needs_no_output && !cases.listed.is_empty()) {
            return Ok(true);
        }
        let suite = open::list_cases(cases)?;
        let can_be_judged = |case| match case {
            Case::Pair { .. } => true,
            Case::AnsweredByReference(_) => needs_no_output,
            Case::InputOnly(_) => kind.is_interactive(),
            Case::OutputOnly(_) => false,
        };
        let is_a_problem = suite.cases().any(can_be_judged);
        if !is_a_problem
            && self.ignores_helpers
            && named_roles::is_clearly_a_problem(&directory.listing)
        {
            bail!(
                "all its cases need its helper programs; {}",
                advice_to_name_directory(&directory.listing)
            );
        }
        Ok(is_a_problem)
    }

    /// Removes everything that would run one of the directory's programs.
    fn remove_helper_programs(&mut self) {
        let problem = &mut self.problem;
        let ProblemKind::External(helpers) = &mut problem.kind else { return };
        let derives_time_limit = matches!(problem.time_limit, TimeLimit::Derived(_));
        self.ignores_helpers = helpers.has_programs() || derives_time_limit;
        if !self.ignores_helpers {
            return;
        }

        if derives_time_limit {
            problem.time_limit = TimeLimit::LanguageDefault;
        }
        let checker = match helpers.checker {
            CheckerSpec::Compare(comparison) => CheckerSpec::Compare(comparison),
            CheckerSpec::Programs { .. } => CheckerSpec::default(),
        };
        self.lacks_its_interactor = helpers.io.interactor().is_some();
        *helpers = ExternalSpec { checker, ..ExternalSpec::default() };
        problem.cases.listed.retain(|case| !matches!(case, ListedCase::Printed { .. }));
    }

    /// Makes the problem the game, and adds the built-in cases to its own.
    pub(super) fn turn_into_the_game(&mut self) {
        let problem = &mut self.problem;
        if let ProblemKind::External(helpers) = &problem.kind {
            for HelperSpec { path, .. } in helpers.programs() {
                self.notes.push(format!(
                    "{} is not used, because the cases are boards; give --any-problem to use it",
                    escape::path(path)
                ));
            }
        }
        problem.kind = game(&self.flags);
        problem.cases.listed.retain(|case| !case.is_generated());
        problem.cases.outputs_are_optional = false;
        problem.cases.paths.push(BUILTIN_PREFIX.into());
        if let Some(origin) = &mut problem.origin {
            origin.title = Some(GAME_TITLE.into());
        }
    }
}

/// Calls the loader of the directory, or of the one that its `package` setting names.
fn load(directory: &ProblemDirectory, solution: Option<&Path>) -> Result<Draft> {
    let own_path = directory.listing.directory();
    let other_listing = match directory.config().and_then(|config| config.package.as_deref()) {
        Some(path) if canonical_path(path) != canonical_path(own_path) => Some(
            Listing::read(path).with_context(|| format!("cannot list {}", escape::path(path)))?,
        ),
        _ => None,
    };
    let listing = other_listing.as_ref().unwrap_or(&directory.listing);

    let mut remarks = Remarks::default();
    let package = package::load_package(listing, &mut remarks)?;
    let Remarks { mut notes, warnings, .. } = remarks;
    let is_package = package.is_some();
    let mut problem = match package {
        Some(package) => package,
        None => named_roles::load(listing, &directory.languages)?,
    };
    problem
        .origin
        .get_or_insert(ProblemOrigin { directory: listing.directory().into(), title: None });
    problem.definition_files.push(directory.listing.path_of(DEFAULT_FILE_NAME));
    if !is_package {
        problem.cases.paths.extend(directory.cph.paths(solution));
        if let Some(solution) = solution {
            directory.cph.apply(solution, &directory.listing, &mut problem)?;
        }
    }

    let mut has_defining_helpers = false;
    if let ProblemKind::External(helpers) = &problem.kind {
        has_defining_helpers = helpers.reference.is_some()
            || !helpers.validators.is_empty()
            || problem.kind.is_interactive();
        if directory.access == Access::CasesAndLimits && helpers.has_programs() {
            notes.push(unused_helpers_message(listing));
        }
    }
    let flags = ProblemArgs::default();
    Ok(Draft {
        problem,
        flags,
        is_package,
        has_defining_helpers,
        ignores_helpers: false,
        lacks_its_interactor: false,
        notes,
        warnings,
    })
}

/// Applies the keys for cases from the settings file of a problem directory.
fn apply_case_settings(cases: &mut CaseSpec, config: &Config) -> Result<()> {
    let mut paths = config.paths.clone();
    remove_source_paths(&mut paths, |_| false);
    ensure!(paths.iter().all(|path| path != "-"), "its `paths` setting names standard input");
    if !paths.is_empty() {
        cases.paths = paths;
        cases.problem_directories.clear();
        cases.listed.retain(ListedCase::is_generated);
    }
    cases.layouts = flags_or_setting(&config.layout, &cases.layouts);
    cases.selection.included = config.filter.iter().map(path_to_name).collect();
    cases.selection.excluded = config.exclude.iter().map(path_to_name).collect();
    Ok(())
}

pub(super) fn unused_helpers_message(listing: &Listing) -> String {
    let place = escape::path(listing.directory());
    format!("the helper programs in {place} are not run; {}", advice_to_name_directory(listing))
}

pub(super) fn advice_to_name_directory(listing: &Listing) -> String {
    let directory = shell::quote_path(listing.directory());
    format!("to use everything in that directory, give `-p {directory}`")
}
