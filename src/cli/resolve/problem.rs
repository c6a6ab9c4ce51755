//! Resolves which problem is meant: the game, a package, or one that is made of helper programs.

use std::path::PathBuf;

use anyhow::Result;

use super::resolver::{Resolver, flag_or_setting};
use crate::cli::args::{Epsilon, ProblemArgs, ProblemFlag, UnusedFlags};
use crate::package;
use crate::spec::{
    CheckerSpec, Convention, ExternalSpec, HelperSpec, ProblemKind, ProblemSpec, ValidatorSpec,
};
use crate::text::Tolerance;
use crate::text::compare::Comparison;

/// The flags that say how two outputs are compared when there is no checker program.
const COMPARISON_FLAGS: [ProblemFlag; 3] =
    [ProblemFlag::Compare, ProblemFlag::Tolerance, ProblemFlag::IgnoreCase];

impl Resolver<'_> {
    /// Merges the typed problem flags with the settings, and drops those that the command does not
    /// use. Even a dropped flag still says that the problem is not the game.
    pub(super) fn problem_flags(&self, typed: &ProblemArgs, unused: UnusedFlags) -> ProblemArgs {
        let config = &self.settings.config;
        let mut flags = ProblemArgs {
            any_problem: typed.any_problem || config.any_problem,
            tolerance: typed.tolerance.or(config.tolerance),
            ignore_case: typed.ignore_case || config.ignore_case,
            checker: flag_or_setting(&typed.checker, &config.checker),
            validator: flag_or_setting(&typed.validator, &config.validator),
            reference: flag_or_setting(&typed.reference, &config.reference),
            generator: flag_or_setting(&typed.generator, &config.generator),
            package: flag_or_setting(&typed.package, &config.package),
            compare: typed.compare.or(config.compare),
        };

        let is_the_game = flags.describes_the_game();
        for &flag in unused.flags {
            flags.clear(flag);
        }
        if !is_the_game && flags.describes_the_game() {
            flags.any_problem = true;
        }

        self.warn_if_typed(typed, unused.flags, &format!("`{}` does not use it", unused.command));
        if flags.checker.is_some() {
            self.warn_if_typed(typed, &COMPARISON_FLAGS, "the checker decides what is correct");
        }
        flags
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

    /// Returns the problem that the merged `flags` describe. It has cases, solutions and limits
    /// only if it comes from a package.
    pub(super) fn problem(&self, flags: &ProblemArgs) -> Result<ProblemSpec> {
        let mut problem = if let Some(directory) = &flags.package {
            let mut notes = Vec::new();
            let problem = package::load(directory, &mut notes)?;
            for note in notes {
                self.note(note);
            }
            problem
        } else if flags.describes_the_game() {
            ProblemSpec::new(ProblemKind::Snakes(Comparison::default()))
        } else {
            ProblemSpec::new(ProblemKind::External(ExternalSpec::default()))
        };

        match &mut problem.kind {
            ProblemKind::Snakes(comparison) => *comparison = with_flags(*comparison, flags),
            ProblemKind::External(helpers) => apply_helper_flags(helpers, flags),
        }
        problem.build_options.custom_languages = self.settings.languages.clone();
        Ok(problem)
    }
}

/// Makes it an error if a validator cannot run on this machine, as `--strict` asks.
pub(super) fn require_all_validators(problem: &mut ProblemSpec) {
    if let ProblemKind::External(helpers) = &mut problem.kind {
        for validator in &mut helpers.validators {
            validator.is_optional = false;
        }
    }
}

/// Returns the flags that name a package or a helper program, each with its path.
pub(super) fn path_flags(flags: &ProblemArgs) -> Vec<(ProblemFlag, PathBuf)> {
    let all = [
        (ProblemFlag::Package, &flags.package),
        (ProblemFlag::Checker, &flags.checker),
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

fn apply_helper_flags(helpers: &mut ExternalSpec, flags: &ProblemArgs) {
    let helper = |path: &Option<PathBuf>| path.clone().map(HelperSpec::from);
    if let Some(program) = helper(&flags.validator) {
        let convention = Convention::Testlib;
        helpers.validators = vec![ValidatorSpec { program, convention, is_optional: false }];
    }
    helpers.reference = helper(&flags.reference).or(helpers.reference.take());
    if let Some(generator) = helper(&flags.generator) {
        helpers.generators = vec![generator];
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
