//! Resolves the command lines of `bless`, `export`, `gen`, `grade` and `solve`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::resolver::{Resolver, flag_or_setting};
use crate::cli::args::{
    BlessArgs, ExportArgs, GenArgs, GradeArgs, HUMAN_OR_JSON, ProblemArgs, SolveArgs, UnusedFlags,
};
use crate::judge::bless::BlessOptions;
use crate::judge::generate::GenerateOptions;
use crate::spec::{Format, InputStyle, ProblemSpec};

// The help text in `args/case_commands.rs` repeats this default.
const DEFAULT_GEN_COUNT: usize = 100;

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
}
