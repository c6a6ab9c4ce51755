//! Resolves the problem in a directory: its loader's result, with the settings and flags on top.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::boards;
use super::directory::{Access, ProblemDirectory, TypedFlags, cannot_judge};
use super::problem::{apply_helper_flags, game};
use super::rerun::RerunFlags;
use super::resolver::{Resolver, flags_or_setting};
use super::solutions::{apply_limits_and_build_flags, limits_with_settings};
use crate::cli::args::{Megabytes, ProblemArgs, Seconds};
use crate::cli::config::{Config, DEFAULT_FILE_NAME};
use crate::package::named_roles::{Role, role_of};
use crate::package::{self, Listing, Remarks, named_roles};
use crate::program::Limit;
use crate::spec::{
    CaseSpec, CheckerSpec, ExternalSpec, HelperSpec, ProblemKind, ProblemOrigin, ProblemSpec,
    TimeLimit,
};
use crate::suite::{BUILTIN_PREFIX, Case, ListedCase, canonical_path, remove_source_paths};
use crate::text::{escape, path_to_name, shell};

/// The title of a problem that is the built-in game.
pub(super) const GAME_TITLE: &str = "Snakes and Ladders";

/// What a directory would be as a problem. Making it shows nothing to the user.
struct Draft {
    problem: ProblemSpec,
    /// The problem flags, merged with all the settings.
    flags: ProblemArgs,
    is_package: bool,
    /// Whether the directory has a reference or a validator, even if it is not used.
    has_defining_helpers: bool,
    /// Whether it has helper programs that are not used. See [`Access`].
    ignores_helpers: bool,
    /// Whether one of those helper programs is an interactor, without which nothing can be judged.
    lacks_its_interactor: bool,
    notes: Vec<String>,
    warnings: Vec<String>,
}

impl Resolver<'_> {
    /// Returns the problem in the directory that `--package` or `--library` names.
    ///
    /// See [`Resolver::directory_problem`] for the meaning of `solution`.
    pub(super) fn require_problem(
        &self,
        directory: &ProblemDirectory,
        solution: Option<&Path>,
        typed: TypedFlags,
    ) -> Result<ProblemSpec> {
        let cause = match solution {
            Some(solution) if directory.listing.has_cph_directory => {
                format!("no file in its .cph directory names {}", escape::path(solution))
            }
            _ => "it has no problem.yaml, no pair of files such as `1.in` and `1.out`, and no \
                  `correct*` solution with an input or a generator"
                .to_owned(),
        };
        let problem = self.directory_problem(directory, solution, typed)?;
        problem.with_context(|| format!("{}: {cause}", cannot_judge(directory.listing.directory())))
    }

    /// Returns the problem in a directory, or `None` if it has no cases. The result has solutions
    /// only if it is a package.
    ///
    /// `solution` selects a CPH file. Without it, the tests of all the CPH files are cases.
    pub(super) fn directory_problem(
        &self,
        directory: &ProblemDirectory,
        solution: Option<&Path>,
        typed: TypedFlags,
    ) -> Result<Option<ProblemSpec>> {
        let resolve = || {
            let draft = self.draft_if_a_problem(directory, solution, typed)?;
            draft.map(|draft| self.finish(draft, directory, solution, typed)).transpose()
        };
        resolve().with_context(|| cannot_judge(directory.listing.directory()))
    }

    /// Returns the helper programs and the comparison of a directory, even if it has no cases yet.
    pub(super) fn problem_without_cases(
        &self,
        directory: &ProblemDirectory,
        typed: TypedFlags,
    ) -> Result<ProblemSpec> {
        let draft = self.draft(directory, None, typed);
        Ok(draft.with_context(|| cannot_judge(directory.listing.directory()))?.problem)
    }

    /// Returns true if [`Resolver::directory_problem`] would find a problem.
    pub(super) fn has_problem(
        &self,
        directory: &ProblemDirectory,
        solution: &Path,
        typed: TypedFlags,
    ) -> Result<bool> {
        // Loading takes time for each file in the directory, which may have thousands of sources.
        let replaces_cases = directory.config().is_some_and(|config| !config.paths.is_empty());
        if !replaces_cases && directory.cph.has_whole_test_for(solution) {
            return Ok(true);
        }
        let names_suffice = package::is_package(&directory.listing)
            || (directory.settings.is_none()
                && named_roles::is_clearly_a_problem(&directory.listing));
        Ok(names_suffice || self.draft_if_a_problem(directory, Some(solution), typed)?.is_some())
    }

    fn draft_if_a_problem(
        &self,
        directory: &ProblemDirectory,
        solution: Option<&Path>,
        typed: TypedFlags,
    ) -> Result<Option<Draft>> {
        let error = match self.draft(directory, solution, typed) {
            Ok(draft) => return Ok(draft.is_a_problem(directory)?.then_some(draft)),
            Err(error) => error,
        };
        // In a directory with no sign of a case, a file such as `metadata.yaml` is unrelated.
        let listing = &directory.listing;
        let may_be_a_problem = package::is_package(listing)
            || directory.settings.is_some()
            || listing.files.iter().any(|name| role_of(name) == Role::Correct)
            || boards::list(&self.cases_beside(directory, solution, typed))?.len() > 0;
        if may_be_a_problem { Err(error) } else { Ok(None) }
    }

    fn draft(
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

    /// Decides whether the problem is the game, applies the limits, and shows the notes.
    fn finish(
        &self,
        mut draft: Draft,
        directory: &ProblemDirectory,
        solution: Option<&Path>,
        typed: TypedFlags,
    ) -> Result<ProblemSpec> {
        let may_be_the_game =
            !draft.is_package && !draft.has_defining_helpers && draft.flags.describes_the_game();
        if may_be_the_game && boards::are_boards(&boards::list(&draft.problem.cases)?) {
            draft.turn_into_the_game();
        }

        let no_settings = Config::default();
        let limits = limits_with_settings(typed.limits, directory.config().unwrap_or(&no_settings));
        let limits = limits_with_settings(&limits, &self.settings.config);
        apply_limits_and_build_flags(&mut draft.problem, &limits)?;
        draft.problem.rerun_flags = self.rerun_flags_in(&draft, directory, solution, typed).0;

        self.note_settings_file(directory);
        for note in draft.notes {
            self.note(note);
        }
        for warning in draft.warnings {
            self.warn(warning);
        }
        if !draft.is_package {
            self.note_overlooked_cases(directory);
        }
        if let ProblemKind::External(helpers) = &draft.problem.kind
            && helpers.needs_checker
            && draft.flags.tolerance.is_none()
            && matches!(helpers.checker, CheckerSpec::Compare(_))
        {
            self.warn(format!(
                "the problem in {} accepts more than one output, but it has no checker, so a \
                 correct solution may fail",
                escape::path(directory.listing.directory())
            ));
        }
        Ok(draft.problem)
    }

    fn rerun_flags_in(
        &self,
        draft: &Draft,
        directory: &ProblemDirectory,
        solution: Option<&Path>,
        typed: TypedFlags,
    ) -> RerunFlags {
        let problem = &draft.problem;
        let is_the_game = matches!(problem.kind, ProblemKind::Snakes(_));
        let has_own_limits = problem.time_limit != TimeLimit::LanguageDefault
            || problem.memory_limit != Limit::LanguageDefault
            || directory.settings.is_some();

        let mut problem_flags = typed.problem.cloned().unwrap_or_default();
        let mut limit_flags = typed.limits.clone();
        if draft.ignores_helpers {
            // `--package` would run the helper programs, so flags have to stand for the directory.
            problem_flags.any_problem = !is_the_game;
            if let Some(solution) = solution.filter(|_| has_own_limits) {
                let limits = problem.build_options.limits_for(solution, problem.limits());
                limit_flags.time_limit = Some(Seconds(limits.cpu_time));
                limit_flags.memory_limit = Some(Megabytes(limits.memory_megabytes));
            }
        } else if !is_the_game || has_own_limits {
            problem_flags.package = Some(directory.listing.directory().into());
        }
        let mut flags = RerunFlags::new(self.settings, &typed.layouts.layout);
        flags.add_limit_flags(&limit_flags);
        flags.add_problem_flags(&problem_flags);
        flags
    }

    /// Says whether the directory's settings file is used, unless it is the user's own.
    fn note_settings_file(&self, directory: &ProblemDirectory) {
        let path = directory.listing.path_of(DEFAULT_FILE_NAME);
        if !directory.listing.has_file(DEFAULT_FILE_NAME)
            || self.settings.is_disabled
            || self.settings.come_from(&path)
        {
            return;
        }
        let name = escape::path(&path);
        match (&directory.settings, directory.access) {
            (Some(settings), _) => self.note(settings.announcement()),
            (None, _) if package::is_package(&directory.listing) => {
                self.note(format!("{name} is not read, because a package has its own settings"));
            }
            (None, Access::CasesAndLimits) => {
                self.note(format!(
                    "{name} is not read; {}",
                    advice_to_name_directory(&directory.listing)
                ));
            }
            (None, _) => {}
        }
    }
}

impl Draft {
    /// Returns true for a package, and if there is a whole case or a reference with an input.
    fn is_a_problem(&self, directory: &ProblemDirectory) -> Result<bool> {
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
        let suite = boards::list(cases)?;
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

    fn turn_into_the_game(&mut self) {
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
            let place = escape::path(own_path);
            notes.push(format!(
                "the helper programs in {place} are not run; {}",
                advice_to_name_directory(listing)
            ));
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

fn advice_to_name_directory(listing: &Listing) -> String {
    let directory = escape::text(shell::quote(&path_to_name(listing.directory())));
    format!("to use everything in that directory, give `-p {directory}`")
}
