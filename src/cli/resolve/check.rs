//! Resolves the command line of `check`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;

use super::directory::TypedFlags;
use super::problem::{apply_strict, named_paths, with_settings};
use super::resolver::Resolver;
use crate::cli::args::{CHECK_FORMATS, CheckArgs, LimitArgs, ProblemArgs, UnusedFlags};
use crate::judge::check::CheckMode;
use crate::spec::{Format, ProblemKind, ProblemSpec};
use crate::suite::BUILTIN_PREFIX;

/// What `check` is to do.
pub struct CheckSpec {
    pub problem: ProblemSpec,
    pub jobs: Option<NonZeroUsize>,
    pub mode: CheckMode,
    pub fails_on_warnings: bool,
    pub format: Format,
    /// The files that GitHub's step summary must not overwrite.
    pub input_files: Vec<PathBuf>,
}

impl Resolver<'_> {
    pub fn check(&self, args: &CheckArgs) -> Result<CheckSpec> {
        let flags = with_settings(&args.problem, &self.settings.config);
        let mut problem = match self.directory_to_check(&flags, args)? {
            Some(problem) => self.with_check_flags(problem, args),
            None => {
                let flags = self.problem_flags(&args.problem, UnusedFlags::CHECK);
                self.warn_if_nothing_is_compared(&args.problem, &flags);
                self.problem_with_cases(&flags, &args.cases)
            }
        };
        let is_strict = args.strict || self.settings.config.strict;
        if is_strict {
            apply_strict(&mut problem);
        }
        Ok(CheckSpec {
            problem,
            jobs: self.jobs(&args.cases.jobs),
            mode: match (args.fix, args.dry_run) {
                (true, true) => CheckMode::DryRun,
                (true, false) => CheckMode::Fix,
                (false, _) => CheckMode::ReportOnly,
            },
            fails_on_warnings: is_strict,
            format: self.format(args.format, CHECK_FORMATS),
            input_files: self.input_files(named_paths(&flags)),
        })
    }

    /// Returns the problem that `--package` names. If nothing says where the cases are, it returns
    /// the one in the current directory, if any, because that is where `add` saves cases.
    fn directory_to_check(
        &self,
        flags: &ProblemArgs,
        args: &CheckArgs,
    ) -> Result<Option<ProblemSpec>> {
        let limits = &LimitArgs::default();
        let typed =
            TypedFlags { problem: Some(&args.problem), limits, layouts: &args.cases.layouts };
        match &flags.package {
            Some(path) => {
                self.require_problem(&self.open_named_directory(path)?, None, typed).map(Some)
            }
            None if args.cases.paths.is_empty() && !self.has_default_cases() => {
                self.directory_problem(&self.open_current_directory()?, None, typed)
            }
            None => Ok(None),
        }
    }

    /// Applies the flags of `check` to a problem that comes from a directory.
    fn with_check_flags(&self, mut problem: ProblemSpec, args: &CheckArgs) -> ProblemSpec {
        problem.cases.paths.retain(|path| path != BUILTIN_PREFIX);
        self.apply_case_flags(&mut problem.cases, &args.cases);
        if args.fix {
            problem.cases.listed.retain(|case| !case.is_generated());
        }
        self.drop_unused_generators(&mut problem, Some(&args.problem));

        let mut flags = with_settings(&args.problem, &self.settings.config);
        if let ProblemKind::External(helpers) = &problem.kind {
            flags.reference = helpers.reference.as_ref().map(|reference| reference.path.clone());
        }
        self.warn_if_checker_decides(&args.problem, &flags);
        self.warn_if_nothing_is_compared(&args.problem, &flags);
        problem
    }
}
