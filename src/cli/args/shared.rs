//! The groups of flags that several commands share.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;

use self::ProblemFlag::{
    Checker, Compare, FileIo, Generator, IgnoreCase, Interactor, Package, Reference, Tolerance,
    Validator,
};
use super::values::{Epsilon, Megabytes, Seconds, input_path, parse_count};
use crate::program::FileNames;
use crate::spec::Format;
use crate::suite::Layout;
use crate::text::compare::ComparisonMode;

#[derive(Args, Default)]
#[command(next_help_heading = "Colour and settings")]
pub struct GlobalArgs {
    /// When to use colour; `auto` respects NO_COLOR [default: auto]
    #[arg(long, global = true, value_name = "WHEN", display_order = 100)]
    pub color: Option<clap::ColorChoice>,

    /// Read settings from this file [default: snakejudge.toml, if it exists]
    #[arg(long, global = true, value_name = "FILE", display_order = 101)]
    pub config: Option<PathBuf>,

    /// Do not read a settings file
    #[arg(long, global = true, conflicts_with = "config", display_order = 102)]
    pub no_config: bool,
}

#[derive(Args, Default)]
pub struct JobArgs {
    /// The number of cases to work on at once [default: one for each core]
    #[arg(short, long, value_name = "N", display_order = 99, value_parser = parse_count::<NonZeroUsize>)]
    pub jobs: Option<NonZeroUsize>,
}

#[derive(Args, Default)]
pub struct LayoutArgs {
    /// Also pair files with names like these, such as "I.{}=O.{}"; can be repeated
    #[arg(long, value_name = "IN=OUT")]
    pub layout: Vec<Layout>,
}

#[derive(Args, Default)]
pub struct CaseArgs {
    /// Directories, case files, .zip or .prob files, or - for standard input [default: cases]
    #[arg(value_name = "PATH", value_parser = input_path())]
    pub paths: Vec<PathBuf>,

    #[command(flatten)]
    pub layouts: LayoutArgs,

    /// Use only the cases whose name contains TEXT; can be repeated
    #[arg(long, value_name = "TEXT")]
    pub filter: Vec<OsString>,

    /// Leave out the cases whose name contains TEXT; can be repeated
    #[arg(long, value_name = "TEXT")]
    pub exclude: Vec<OsString>,

    #[command(flatten)]
    pub jobs: JobArgs,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Your solution")]
pub struct SolutionArgs {
    /// A source file or an executable; `run` also takes several, a directory or a zip
    #[arg(short, long, value_name = "FILE", conflicts_with = "command", value_parser = input_path())]
    pub solution: Vec<PathBuf>,

    /// A command to run as the solution; it is split into words, but no shell runs it
    #[arg(short, long, value_name = "CMD")]
    pub command: Option<String>,

    #[command(flatten)]
    pub limits: LimitArgs,
}

#[derive(Args, Clone, Default)]
pub struct LimitArgs {
    /// The CPU time for each case [default: 1; up to 5 for slower languages]
    #[arg(short, long, value_name = "SECONDS")]
    pub time_limit: Option<Seconds>,

    /// The peak memory for each case [default: 512; 1024 for languages with a runtime]
    #[arg(short, long, value_name = "MB")]
    pub memory_limit: Option<Megabytes>,

    /// Pass these extra flags to the compiler
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    pub build_flags: Option<String>,

    /// Build C and C++ with checks for bad indices and other undefined behaviour
    #[arg(long)]
    pub sanitize: bool,
}

#[derive(Args, Default)]
pub struct LibraryArgs {
    /// Find each solution's problem in DIR, by the number in the solution's name
    #[arg(long, value_name = "DIR")]
    pub library: Option<PathBuf>,
}

#[derive(Args, Default)]
pub struct RepeatAndStopArgs {
    /// Run each case N times; it passes only if every run does
    #[arg(long, value_name = "N", value_parser = parse_count::<NonZeroUsize>)]
    pub repeat: Option<NonZeroUsize>,

    /// Skip the remaining cases after the first failure
    #[arg(long)]
    pub fail_fast: bool,

    /// Skip a solution's remaining cases after N failures
    #[arg(long, value_name = "N", conflicts_with = "fail_fast", value_parser = parse_count::<NonZeroUsize>)]
    pub max_fail: Option<NonZeroUsize>,
}

#[derive(Args, Default)]
pub struct ReportArgs {
    /// Show only failures and the summary
    #[arg(short, long, conflicts_with = "verbose")]
    pub quiet: bool,

    /// Show every case and every detail
    #[arg(short, long)]
    pub verbose: bool,

    /// The format of the report [default: github on GitHub Actions, otherwise human]
    #[arg(long)]
    pub format: Option<Format>,

    /// Also write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,

    /// Also write an HTML report
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,

    /// Also write a JSON report
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
}

impl SolutionArgs {
    /// Returns true if `--solution` or `--command` has been given.
    pub fn names_a_solution(&self) -> bool {
        !self.solution.is_empty() || self.command.is_some()
    }
}

// Every command that can work on another problem accepts all of these flags, because any one of
// them tells it that the problem is not the game. See `UnusedFlags`.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Other problems")]
pub struct ProblemArgs {
    /// The cases are not Snakes and Ladders boards; each flag below up to --package implies this
    #[arg(long)]
    pub any_problem: bool,

    /// Accept numbers with an absolute or relative error of at most EPS
    #[arg(long, value_name = "EPS")]
    pub tolerance: Option<Epsilon>,

    /// Treat upper-case and lower-case ASCII letters as equal
    #[arg(long)]
    pub ignore_case: bool,

    /// A program that checks an output; it is called as FILE INPUT OUTPUT EXPECTED
    #[arg(long, value_name = "FILE")]
    pub checker: Option<PathBuf>,

    /// A program that talks to the solution; it is called as FILE INPUT OUTPUT [EXPECTED]
    #[arg(long, value_name = "FILE")]
    pub interactor: Option<PathBuf>,

    /// The solution reads the file IN and writes the file OUT
    #[arg(long, value_name = "IN,OUT", conflicts_with = "interactor")]
    pub file_io: Option<FileNames>,

    /// A program that reads an input, and exits with 0 or 42 if it is valid
    #[arg(long, value_name = "FILE")]
    pub validator: Option<PathBuf>,

    /// A solution that is trusted to be correct
    #[arg(long, value_name = "FILE")]
    pub reference: Option<PathBuf>,

    /// A program that prints an input for the seed in its argument
    #[arg(long, value_name = "FILE")]
    pub generator: Option<PathBuf>,

    /// Use the cases, limits and helper programs of this problem directory or Kattis package
    #[arg(short, long, value_name = "DIR")]
    pub package: Option<PathBuf>,

    /// Compare by words, by lines, or exactly; CRLF in an expected file counts as LF [default: tokens]
    #[arg(long, value_name = "HOW", help_heading = None)]
    pub compare: Option<ComparisonMode>,
}

/// A flag of [`ProblemArgs`] that only some commands use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProblemFlag {
    Compare,
    Tolerance,
    IgnoreCase,
    Checker,
    Interactor,
    FileIo,
    Validator,
    Reference,
    Generator,
    Package,
}

impl ProblemFlag {
    /// Returns the name of the flag without its dashes.
    pub fn name(self) -> &'static str {
        match self {
            Compare => "compare",
            Tolerance => "tolerance",
            IgnoreCase => "ignore-case",
            Checker => "checker",
            Interactor => "interactor",
            FileIo => "file-io",
            Validator => "validator",
            Reference => "reference",
            Generator => "generator",
            Package => "package",
        }
    }
}

impl ProblemArgs {
    /// Returns true if `flag` has been given.
    pub fn has(&self, flag: ProblemFlag) -> bool {
        match flag {
            Compare => self.compare.is_some(),
            Tolerance => self.tolerance.is_some(),
            IgnoreCase => self.ignore_case,
            Checker => self.checker.is_some(),
            Interactor => self.interactor.is_some(),
            FileIo => self.file_io.is_some(),
            Validator => self.validator.is_some(),
            Reference => self.reference.is_some(),
            Generator => self.generator.is_some(),
            Package => self.package.is_some(),
        }
    }

    /// Forgets that `flag` has been given.
    pub fn clear(&mut self, flag: ProblemFlag) {
        match flag {
            Compare => self.compare = None,
            Tolerance => self.tolerance = None,
            IgnoreCase => self.ignore_case = false,
            Checker => self.checker = None,
            Interactor => self.interactor = None,
            FileIo => self.file_io = None,
            Validator => self.validator = None,
            Reference => self.reference = None,
            Generator => self.generator = None,
            Package => self.package = None,
        }
    }

    /// Returns true unless some flag says that the problem is a different one.
    pub fn describes_the_game(&self) -> bool {
        let other_flags = [
            Tolerance, IgnoreCase, Checker, Interactor, FileIo, Validator, Reference, Generator,
            Package,
        ];
        !self.any_problem && !other_flags.into_iter().any(|flag| self.has(flag))
    }
}

/// The problem flags that one command accepts but does not use.
///
/// They are hidden from the command's help, and typing one of them gives a warning.
#[derive(Clone, Copy)]
pub struct UnusedFlags {
    pub command: &'static str,
    pub flags: &'static [ProblemFlag],
}

impl UnusedFlags {
    pub const RUN: Self = Self { command: "run", flags: &[Generator] };
    pub const ADD: Self = Self { command: "add", flags: &[Generator] };
    pub const CHECK: Self = Self { command: "check", flags: &[Generator] };
    pub const BLESS: Self = Self { command: "bless", flags: &[Validator, Generator, Package] };
    pub const STRESS: Self = Self { command: "stress", flags: &[] };
    pub const GEN: Self =
        Self { command: "gen", flags: &[Compare, Tolerance, IgnoreCase, Checker, Package] };
    pub const EXPORT: Self = Self {
        command: "export",
        flags: &[
            Compare, Tolerance, IgnoreCase, Checker, Interactor, FileIo, Validator, Reference,
            Generator, Package,
        ],
    };

    pub const ALL: [Self; 7] =
        [Self::RUN, Self::ADD, Self::CHECK, Self::BLESS, Self::STRESS, Self::GEN, Self::EXPORT];
}
