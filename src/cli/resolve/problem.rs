//! Resolves which problem is meant: the game, or one that is made of helper programs.

use std::path::PathBuf;

use super::resolver::{Resolver, flag_or_setting};
use crate::cli::args::{CaseArgs, Epsilon, ProblemArgs, ProblemFlag, UnusedFlags};
use crate::cli::config::Config;
use crate::spec::{
    CheckerSpec, Convention, ExternalSpec, HelperSpec, Io, ProblemKind, ProblemSpec, ValidatorSpec,
};
use crate::suite::ListedCase;
use crate::text::compare::Comparison;
use crate::text::{Tolerance, escape};

/// The flags that say how two outputs are compared when there is no checker program.
const COMPARISON_FLAGS: [ProblemFlag; 3] =
    [ProblemFlag::Compare, ProblemFlag::Tolerance, ProblemFlag::IgnoreCase];

impl Resolver<'_> {
    /// Merges the typed problem flags with the settings, and drops those that the command does not
    /// use. Even a dropped flag still says that the problem is not the game.
    pub(super) fn problem_flags(&self, typed: &ProblemArgs, unused: UnusedFlags) -> ProblemArgs {
        let mut flags = with_settings(typed, &self.settings.config);
        let is_the_game = flags.describes_the_game();
        for &flag in unused.flags {
            flags.clear(flag);
        }
        if !is_the_game && flags.describes_the_game() {
            flags.any_problem = true;
        }

        self.warn_if_typed(typed, unused.flags, &format!("`{}` does not use it", unused.command));
        self.warn_if_checker_decides(typed, &flags);
        flags
    }

    /// Warns about typed flags for comparing outputs if a flag or a setting names a checker or an
    /// interactor.
    pub(super) fn warn_if_checker_decides(&self, typed: &ProblemArgs, flags: &ProblemArgs) {
        if flags.checker.is_some() {
            self.warn_if_typed(typed, &COMPARISON_FLAGS, "the checker decides what is correct");
        } else if flags.interactor.is_some() {
            self.warn_if_typed(typed, &COMPARISON_FLAGS, "the interactor decides what is correct");
        }
        if flags.interactor.is_some() && flags.file_io.is_some() {
            self.warn_ignored("file-io", "the settings also name an interactor");
        }
    }

    /// Warns about typed flags for checking outputs, in a command that runs no solution. Such a
    /// command compares two outputs only if a reference program gives the second one.
    pub(super) fn warn_if_nothing_is_compared(&self, typed: &ProblemArgs, flags: &ProblemArgs) {
        if flags.reference.is_some() {
            return;
        }
        let reason = "without a --reference, no program's output is checked";
        self.warn_if_typed(typed, &[ProblemFlag::Checker], reason);
        if flags.checker.is_none() {
            self.warn_if_typed(typed, &COMPARISON_FLAGS, reason);
        }
    }

    fn warn_if_typed(&self, typed: &ProblemArgs, flags: &[ProblemFlag], reason: &str) {
        for flag in flags.iter().filter(|&&flag| typed.has(flag)) {
            self.warn_ignored(flag.name(), reason);
        }
    }

    /// Drops the generators of a problem directory unless they give some of its cases, so that they
    /// are not built. `typed` has the flags of the command, if it has problem flags.
    pub(super) fn drop_unused_generators(
        &self,
        problem: &mut ProblemSpec,
        typed: Option<&ProblemArgs>,
    ) {
        let ProblemKind::External(helpers) = &mut problem.kind else { return };
        let is_seeded = |case: &ListedCase| matches!(case, ListedCase::Seeded { .. });
        if problem.cases.listed.iter().any(is_seeded) {
            return;
        }
        let generators = std::mem::take(&mut helpers.generators);
        if typed.is_some_and(|typed| typed.generator.is_some()) {
            self.warn_ignored("generator", "no case of this run is generated");
        } else if helpers.reference.is_none() {
            for HelperSpec { path, .. } in generators {
                let name = escape::path(&path);
                self.note(format!("{name} is not used, because no reference answers its inputs"));
            }
        }
    }

    /// Does the same as [`Resolver::described_problem`], and applies the flags that choose cases.
    pub(super) fn problem_with_cases(&self, flags: &ProblemArgs, cases: &CaseArgs) -> ProblemSpec {
        let mut problem = self.described_problem(flags);
        self.apply_case_flags(&mut problem.cases, cases);
        problem
    }

    /// Returns the problem that the merged `flags` describe without a problem directory.
    pub(super) fn described_problem(&self, flags: &ProblemArgs) -> ProblemSpec {
        let mut problem = if flags.describes_the_game() {
            ProblemSpec::new(game(flags))
        } else {
            let mut helpers = ExternalSpec::default();
            apply_helper_flags(&mut helpers, flags);
            ProblemSpec::new(ProblemKind::External(helpers))
        };
        problem.build_options.custom_languages = self.settings.languages.clone();
        problem
    }
}

/// Returns `flags`, with the value from `config` in place of each one that is missing.
pub(super) fn with_settings(flags: &ProblemArgs, config: &Config) -> ProblemArgs {
    // Either flag replaces both settings, because a problem has only one way to communicate.
    let (interactor, file_io) = if flags.interactor.is_some() || flags.file_io.is_some() {
        (flags.interactor.clone(), flags.file_io.clone())
    } else {
        (config.interactor.clone(), config.file_io.clone())
    };
    ProblemArgs {
        interactor,
        file_io,
        any_problem: flags.any_problem || config.any_problem,
        tolerance: flags.tolerance.or(config.tolerance),
        ignore_case: flags.ignore_case || config.ignore_case,
        checker: flag_or_setting(&flags.checker, &config.checker),
        validator: flag_or_setting(&flags.validator, &config.validator),
        reference: flag_or_setting(&flags.reference, &config.reference),
        generator: flag_or_setting(&flags.generator, &config.generator),
        package: flag_or_setting(&flags.package, &config.package),
        compare: flags.compare.or(config.compare),
    }
}

/// Returns the game, with the comparison that `flags` ask for.
pub(super) fn game(flags: &ProblemArgs) -> ProblemKind {
    ProblemKind::Snakes(with_flags(Comparison::default(), flags))
}

/// Applies `--strict`, under which it is an error if a validator cannot run on this machine, or if
/// the cases of a package have not been generated.
pub(super) fn apply_strict(problem: &mut ProblemSpec) {
    problem.run_only_flags.push("--strict".into());
    let mut all_helpers: Vec<_> =
        problem.validator_tests.iter_mut().map(|group| &mut group.helpers).collect();
    if let ProblemKind::External(helpers) = &mut problem.kind {
        all_helpers.push(helpers);
    }
    for validator in all_helpers.into_iter().flat_map(|helpers| &mut helpers.validators) {
        validator.is_optional = false;
    }
    if let (Some(cause), None) = (&problem.cases.not_generated, &problem.cases.replaced_cases) {
        problem.kind =
            ProblemKind::Unreadable(format!("--strict needs all the cases, but {cause}"));
    }
}

/// Returns the flags that name a package or a helper program, each with its path.
pub(super) fn path_flags(flags: &ProblemArgs) -> Vec<(ProblemFlag, PathBuf)> {
    let all = [
        (ProblemFlag::Package, &flags.package),
        (ProblemFlag::Checker, &flags.checker),
        (ProblemFlag::Interactor, &flags.interactor),
        (ProblemFlag::Validator, &flags.validator),
        (ProblemFlag::Reference, &flags.reference),
        (ProblemFlag::Generator, &flags.generator),
    ];
    all.into_iter().filter_map(|(flag, path)| Some((flag, path.clone()?))).collect()
}

/// Returns the paths of the package and the helper programs that `flags` name.
pub(super) fn named_paths(flags: &ProblemArgs) -> Vec<PathBuf> {
    path_flags(flags).into_iter().map(|(_, path)| path).collect()
}

/// Lets the flags override the helper programs and the comparison.
pub(super) fn apply_helper_flags(helpers: &mut ExternalSpec, flags: &ProblemArgs) {
    let helper = |path: &Option<PathBuf>| path.clone().map(HelperSpec::from);
    if let Some(program) = helper(&flags.validator) {
        let convention = Convention::Testlib;
        helpers.validators = vec![ValidatorSpec { program, convention, is_optional: false }];
    }
    helpers.reference = helper(&flags.reference).or(helpers.reference.take());
    if let Some(generator) = helper(&flags.generator) {
        helpers.generators = vec![generator];
    }
    if let Some(program) = helper(&flags.interactor) {
        helpers.io = Io::Interactive { program, convention: Convention::Testlib };
    } else if let Some(names) = &flags.file_io {
        helpers.io = Io::Files(names.clone());
    }

    if let Some(program) = helper(&flags.checker) {
        let convention = Convention::Testlib;
        helpers.checker = CheckerSpec::Programs { programs: vec![program], convention };
    } else if COMPARISON_FLAGS.into_iter().any(|flag| flags.has(flag)) {
        // The flags adjust a package's comparison, but they replace its checker programs.
        let base = match helpers.checker {
            CheckerSpec::Compare(comparison) => comparison,
            CheckerSpec::Programs { .. } => Comparison::default(),
        };
        helpers.checker = CheckerSpec::Compare(with_flags(base, flags));
    }
}

fn with_flags(base: Comparison, flags: &ProblemArgs) -> Comparison {
    let tolerance = flags.tolerance.map(|Epsilon(epsilon)| Tolerance::new(epsilon));
    Comparison {
        mode: flags.compare.unwrap_or(base.mode),
        tolerance: tolerance.or(base.tolerance),
        ignore_case: flags.ignore_case || base.ignore_case,
    }
}
