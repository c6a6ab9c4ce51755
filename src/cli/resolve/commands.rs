//! Resolves the command lines of the commands that have no file of their own here.

use std::hash::{BuildHasher, RandomState};
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::directory::TypedFlags;
use super::problem::{apply_strict, named_paths, with_settings};
use super::resolver::{Resolver, flag_or_setting};
use crate::cli::args::{
    BlessArgs, CHECK_FORMATS, CaseArgs, CheckArgs, ExportArgs, GenArgs, GradeArgs, HUMAN_OR_JSON,
    LimitArgs, ProblemArgs, SolveArgs, UnusedFlags,
};
use crate::judge::bless::BlessOptions;
use crate::judge::check::CheckMode;
use crate::judge::generate::GenerateOptions;
use crate::spec::{Format, InputStyle, ProblemKind, ProblemSpec};
use crate::suite::BUILTIN_PREFIX;

// The help text in `args/commands.rs` repeats this default.
const DEFAULT_GEN_COUNT: usize = 100;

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

/// What `bless` is to do.
pub struct BlessSpec {
    pub problem: ProblemSpec,
    pub jobs: Option<NonZeroUsize>,
    pub options: BlessOptions,
}

/// What `export` is to do.
pub struct ExportSpec {
    pub problem: ProblemSpec,
    pub jobs: Option<NonZeroUsize>,
    pub destination: PathBuf,
    pub output_extension: &'static str,
}

/// What `gen` is to do.
pub struct GenSpec {
    pub problem: ProblemSpec,
    pub jobs: Option<NonZeroUsize>,
    pub directory: PathBuf,
    pub options: GenerateOptions,
}

/// What `grade` is to do. Its problem is always the game.
pub struct GradeSpec {
    pub problem: ProblemSpec,
    pub jobs: Option<NonZeroUsize>,
    /// The directory for new cases that cover what the suite misses.
    pub add_directory: Option<PathBuf>,
    pub format: Format,
}

/// What `solve` is to do.
pub struct SolveSpec {
    /// It is `None` for standard input.
    pub file: Option<PathBuf>,
    pub explain: bool,
    pub svg: Option<PathBuf>,
    pub format: Format,
    /// The files that the picture must not overwrite.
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

    pub fn bless(&self, args: &BlessArgs) -> Result<BlessSpec> {
        let flags = self.problem_flags(&args.problem, UnusedFlags::BLESS);
        ensure!(flags.interactor.is_none(), "an interactive problem needs no expected outputs");
        let has_answers = flags.describes_the_game() || flags.reference.is_some();
        ensure!(has_answers, "to write the outputs of another problem, give --reference FILE");
        self.warn_if_nothing_is_compared(&args.problem, &flags);
        Ok(BlessSpec {
            problem: self.problem_with_cases(&flags, &args.cases),
            jobs: self.jobs(&args.cases.jobs),
            options: BlessOptions { force: args.force, dry_run: args.dry_run },
        })
    }

    pub fn export(&self, args: &ExportArgs) -> Result<ExportSpec> {
        let config = &self.settings.config;
        let flags = self.problem_flags(&args.problem, UnusedFlags::EXPORT);
        Ok(ExportSpec {
            problem: self.problem_with_cases(&flags, &args.cases),
            jobs: self.jobs(&args.cases.jobs),
            destination: flag_or_setting(&args.to, &config.to)
                .context("export needs a destination: give --to DEST")?,
            output_extension: if args.ans || config.ans { "ans" } else { "out" },
        })
    }

    pub fn generate(&self, args: &GenArgs) -> Result<GenSpec> {
        let flags = self.problem_flags(&args.problem, UnusedFlags::GEN);
        if !flags.describes_the_game() {
            ensure!(
                flags.generator.is_some() && flags.reference.is_some(),
                "to generate cases for another problem, give --generator FILE and --reference FILE"
            );
            if args.kind.is_some() {
                self.warn_ignored("kind", "the generator program decides what the inputs are");
            }
        }
        let mut problem = self.described_problem(&flags);
        problem.cases.layouts = self.layouts(&args.layouts);
        Ok(GenSpec {
            problem,
            jobs: self.jobs(&args.jobs),
            directory: args.dir.clone(),
            options: GenerateOptions {
                style: args.kind.or(self.settings.config.kind).unwrap_or(InputStyle::Hard),
                seed: self.seed(args.seed),
                count: self.count(args.count).unwrap_or(DEFAULT_GEN_COUNT),
            },
        })
    }

    pub fn grade(&self, args: &GradeArgs) -> Result<GradeSpec> {
        Ok(GradeSpec {
            problem: self.problem_with_cases(&ProblemArgs::default(), &args.cases),
            jobs: self.jobs(&args.cases.jobs),
            add_directory: args.add.clone(),
            format: self.format(args.format, HUMAN_OR_JSON),
        })
    }

    pub fn solve(&self, args: &SolveArgs) -> SolveSpec {
        let config = &self.settings.config;
        let file = args.file.clone().filter(|path| path.as_os_str() != "-");
        SolveSpec {
            explain: args.explain || config.explain,
            svg: flag_or_setting(&args.svg, &config.svg),
            format: self.format(args.format, HUMAN_OR_JSON),
            input_files: self.input_files(file.iter().cloned().collect()),
            file,
        }
    }

    fn problem_with_cases(&self, flags: &ProblemArgs, cases: &CaseArgs) -> ProblemSpec {
        let mut problem = self.described_problem(flags);
        self.apply_case_flags(&mut problem.cases, cases);
        problem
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

    pub(super) fn count(&self, typed: Option<NonZeroU32>) -> Option<usize> {
        typed.or(self.settings.config.count).map(|count| count.get() as usize)
    }

    pub(super) fn seed(&self, typed: Option<u64>) -> u64 {
        // A random seed is below 2^32, so that every JSON reader keeps it exact.
        let random_seed = || RandomState::new().hash_one(()) >> 32;
        typed.or(self.settings.config.seed).unwrap_or_else(random_seed)
    }
}
