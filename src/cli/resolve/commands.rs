//! Resolves the command lines of all commands except `run`.

use std::hash::{BuildHasher, RandomState};
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::problem::{named_paths, require_all_validators};
use super::resolver::{Resolver, flag_or_setting};
use super::solutions::{NAME_A_SOLUTION, apply_limits_and_build_flags};
use crate::cli::args::{
    BlessArgs, CHECK_FORMATS, CaseArgs, CheckArgs, ExportArgs, GenArgs, GradeArgs, HUMAN_OR_JSON,
    ProblemArgs, Seconds, SolveArgs, StressArgs, UnusedFlags,
};
use crate::judge::bless::BlessOptions;
use crate::judge::check::CheckMode;
use crate::judge::generate::GenerateOptions;
use crate::judge::stress::StressOptions;
use crate::program::Source;
use crate::spec::{Format, InputStyle, ProblemSpec, StartDirectory};

// The help texts in `args/commands.rs` repeat these defaults.
const DEFAULT_GEN_COUNT: usize = 100;
const DEFAULT_STRESS_COUNT: usize = 1000;
const DEFAULT_STRESS_TIME: Duration = Duration::from_secs(30);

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

/// What `stress` is to do.
pub struct StressSpec {
    pub problem: ProblemSpec,
    pub jobs: Option<NonZeroUsize>,
    pub solution: Source,
    pub start_directory: StartDirectory,
    pub options: StressOptions,
    /// The directory in which to save a counterexample.
    pub save_directory: Option<PathBuf>,
    pub format: Format,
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
        let flags = self.problem_flags(&args.problem, UnusedFlags::CHECK);
        self.warn_if_nothing_is_compared(&args.problem, &flags);
        let mut problem = self.problem_with_cases(&flags, &args.cases)?;
        let is_strict = args.strict || self.settings.config.strict;
        if is_strict {
            require_all_validators(&mut problem);
        }
        Ok(CheckSpec {
            problem,
            jobs: self.jobs(&args.cases.jobs),
            mode: if args.fix { CheckMode::Fix } else { CheckMode::ReportOnly },
            fails_on_warnings: is_strict,
            format: self.format(args.format, CHECK_FORMATS),
            input_files: self.input_files(named_paths(&flags)),
        })
    }

    pub fn bless(&self, args: &BlessArgs) -> Result<BlessSpec> {
        let flags = self.problem_flags(&args.problem, UnusedFlags::BLESS);
        let has_answers = flags.describes_the_game() || flags.reference.is_some();
        ensure!(has_answers, "to write the outputs of another problem, give --reference FILE");
        self.warn_if_nothing_is_compared(&args.problem, &flags);
        Ok(BlessSpec {
            problem: self.problem_with_cases(&flags, &args.cases)?,
            jobs: self.jobs(&args.cases.jobs),
            options: BlessOptions { force: args.force, dry_run: args.dry_run },
        })
    }

    pub fn export(&self, args: &ExportArgs) -> Result<ExportSpec> {
        let config = &self.settings.config;
        let flags = self.problem_flags(&args.problem, UnusedFlags::EXPORT);
        Ok(ExportSpec {
            problem: self.problem_with_cases(&flags, &args.cases)?,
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
        let mut problem = self.problem(&flags)?;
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

    pub fn stress(&self, args: &StressArgs) -> Result<StressSpec> {
        let flags = self.problem_flags(&args.problem, UnusedFlags::STRESS);
        let solution_flags = self.solution_flags(&args.solution, &[]);
        let named = self.named_solutions(&solution_flags)?;
        let Some(solution) = named.single().cloned() else {
            bail!("stress needs one solution: {NAME_A_SOLUTION}");
        };
        let can_check_outputs = flags.reference.is_some() || flags.checker.is_some();
        ensure!(
            flags.describes_the_game() || (flags.generator.is_some() && can_check_outputs),
            "to stress another problem, give --generator FILE, and --reference FILE or --checker FILE"
        );
        if args.save.is_none() && !args.layouts.layout.is_empty() {
            self.warn_ignored("layout", "without --save, no case is written");
        }

        let mut problem = self.problem(&flags)?;
        problem.cases.layouts = self.layouts(&args.layouts);
        apply_limits_and_build_flags(&mut problem, &solution_flags)?;
        let seconds = args.seconds.or(self.settings.config.seconds);
        Ok(StressSpec {
            problem,
            jobs: self.jobs(&args.jobs),
            start_directory: named.start_directory(&solution, &flags),
            solution,
            options: StressOptions {
                seed: self.seed(args.seed),
                count: self.count(args.count).unwrap_or(DEFAULT_STRESS_COUNT),
                time: seconds.map_or(DEFAULT_STRESS_TIME, |Seconds(time)| time),
            },
            save_directory: args.save.clone(),
            format: self.format(args.format, HUMAN_OR_JSON),
        })
    }

    pub fn grade(&self, args: &GradeArgs) -> Result<GradeSpec> {
        Ok(GradeSpec {
            problem: self.problem_with_cases(&ProblemArgs::default(), &args.cases)?,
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

    fn problem_with_cases(&self, flags: &ProblemArgs, cases: &CaseArgs) -> Result<ProblemSpec> {
        let mut problem = self.problem(flags)?;
        self.apply_case_flags(&mut problem.cases, cases);
        Ok(problem)
    }

    fn count(&self, typed: Option<NonZeroU32>) -> Option<usize> {
        typed.or(self.settings.config.count).map(|count| count.get() as usize)
    }

    fn seed(&self, typed: Option<u64>) -> u64 {
        // A random seed is below 2^32, so that every JSON reader keeps it exact.
        let random_seed = || RandomState::new().hash_one(()) >> 32;
        typed.or(self.settings.config.seed).unwrap_or_else(random_seed)
    }
}
