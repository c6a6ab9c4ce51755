//! Resolves the problem in a directory: its loader's result, with the settings and flags on top.

use std::path::Path;

use anyhow::{Context, Result};

use super::boards;
use super::directory::{Access, ProblemDirectory, TypedFlags, cannot_judge};
use super::draft::{Draft, advice_to_name_directory};
use super::rerun::RerunFlags;
use super::resolver::Resolver;
use super::solutions::{apply_limits_and_build_flags, limits_with_settings};
use crate::cli::args::{Megabytes, Seconds};
use crate::cli::config::{Config, DEFAULT_FILE_NAME};
use crate::cli::open;
use crate::package::named_roles::{Role, role_of};
use crate::package::{self, named_roles};
use crate::program::Limit;
use crate::spec::{CheckerSpec, ProblemKind, ProblemSpec, TimeLimit};
use crate::text::escape;

impl Resolver<'_> {
    /// Does the same as [`Resolver::directory_problem`], but a directory with no cases is an error.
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
        // Loading looks at every file, and the directory may have thousands of sources.
        let replaces_cases = directory.config().is_some_and(|config| !config.paths.is_empty());
        if !replaces_cases && directory.cph.has_whole_test_for(solution) {
            return Ok(true);
        }
        let names_suffice = package::is_package(&directory.listing)
            || (directory.settings.is_none()
                && named_roles::is_clearly_a_problem(&directory.listing));
        Ok(names_suffice || self.draft_if_a_problem(directory, Some(solution), typed)?.is_some())
    }

    /// Returns `None` if the directory has no cases. An error in loading it counts only if
    /// something else suggests that it is a problem.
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
            || open::list_cases(&self.cases_beside(directory, solution, typed))?.len() > 0;
        if may_be_a_problem { Err(error) } else { Ok(None) }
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
        if may_be_the_game && boards::are_boards(&open::list_cases(&draft.problem.cases)?) {
            draft.turn_into_the_game();
        }

        let no_settings = Config::default();
        let limits = limits_with_settings(typed.limits, directory.config().unwrap_or(&no_settings));
        let limits = limits_with_settings(&limits, &self.settings.config);
        apply_limits_and_build_flags(&mut draft.problem, &limits)?;
        draft.problem.rerun_flags =
            self.rerun_flags_in(&draft, directory, solution, typed).into_arguments();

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

    /// Returns the flags that judge one case on the same problem again.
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
