//! The flags of the commands that run solutions: `run`, `verify` and `stress`.

use std::ffi::OsString;
use std::num::NonZeroU32;
use std::path::PathBuf;

use clap::Args;

use super::footer::help_footer;
use super::shared::{
    CaseArgs, JobArgs, LayoutArgs, LibraryArgs, LimitArgs, ProblemArgs, RepeatAndStopArgs,
    ReportArgs, SolutionArgs,
};
use super::values::{HUMAN_OR_JSON, Seconds, format_among, input_path, parse_count};
use crate::spec::Format;
use crate::suite::Shard;

/// Judge your solution, or the built-in solver (the default command)
#[derive(Args, Default)]
#[command(after_help = help_footer!(
    examples: [
        "snakejudge run cases                      Check the expected outputs",
        "snakejudge 16928.java                     Judge a solution",
        "snakejudge 16928.py --watch               Judge it each time it is saved",
        "snakejudge run -s class --html r.html     Judge a directory of solutions",
        "snakejudge run --shard 2/4 --junit r.xml  Run one of four CI jobs",
        "snakejudge --known-failure cases/3.in     Keep CI green while this case fails",
        "snakejudge 1000/sum.rb                    Judge it on the cases beside it",
        "snakejudge 1912.py --library boj          Judge it on the problem boj/1912",
    ],
    exit_0: "Every case passed",
    exit_1: "A case failed",
))]
pub struct RunArgs {
    #[command(flatten)]
    pub cases: CaseArgs,

    #[command(flatten)]
    pub reports: ReportArgs,

    #[command(flatten)]
    pub runs: RepeatAndStopArgs,

    #[command(flatten)]
    pub library: LibraryArgs,

    /// Fail a case whose board breaks a rule of the problem
    #[arg(long)]
    pub strict: bool,

    /// Print the names of the cases instead of judging them
    #[arg(long)]
    pub list: bool,

    /// Judge again whenever you save a file
    #[arg(long, conflicts_with = "list")]
    pub watch: bool,

    /// Split the cases into N parts by a hash of their names, and judge part K
    #[arg(long, value_name = "K/N")]
    pub shard: Option<Shard>,

    /// Expect this case, or every case in this directory, to fail; can be repeated
    #[arg(long, value_name = "NAME", value_parser = input_path())]
    pub known_failure: Vec<PathBuf>,

    /// Compare with this earlier JSON report; a case that has disappeared is a failure
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,

    #[command(flatten)]
    pub solution: SolutionArgs,

    #[command(flatten)]
    pub problem: ProblemArgs,
}

/// Judge every solution in a repository on the cases of its problem
#[derive(Args)]
#[command(after_help = help_footer!(
    examples: [
        "snakejudge verify                            Judge everything below here",
        "snakejudge verify --library boj              Also judge those with no cases",
        "snakejudge verify --shard 2/4 --junit r.xml  Run one of four CI jobs",
    ],
    exit_0: "Every solution does what its name or its directory says",
    exit_1: "A solution does not or, with --strict, a source file was not judged",
))]
pub struct VerifyArgs {
    /// The directories to search [default: .]
    #[arg(value_name = "DIR", value_parser = input_path())]
    pub directories: Vec<PathBuf>,

    #[command(flatten)]
    pub library: LibraryArgs,

    /// Fail if a source file cannot be judged, or if a board breaks a rule
    #[arg(long)]
    pub strict: bool,

    /// Judge only the solutions whose name contains TEXT; can be repeated
    #[arg(long, value_name = "TEXT")]
    pub filter: Vec<OsString>,

    /// Leave out the solutions whose name contains TEXT; can be repeated
    #[arg(long, value_name = "TEXT")]
    pub exclude: Vec<OsString>,

    /// Split the solutions into N parts by a hash of their names, and judge part K
    #[arg(long, value_name = "K/N")]
    pub shard: Option<Shard>,

    /// Print the names of the solutions instead of judging them
    #[arg(long)]
    pub list: bool,

    #[command(flatten)]
    pub runs: RepeatAndStopArgs,

    #[command(flatten)]
    pub jobs: JobArgs,

    #[command(flatten, next_help_heading = "Limits and builds")]
    pub limits: LimitArgs,

    #[command(flatten, next_help_heading = "Reports")]
    pub reports: ReportArgs,
}

/// Find a small input that your solution gets wrong
#[derive(Args)]
#[command(after_help = help_footer!(
    examples: [
        "snakejudge stress 16928.cpp",
        "snakejudge stress 16928.py --seconds 120 --save mine",
        "snakejudge stress 1912.py --library boj",
        "snakejudge stress big.in -s 1912.py -p boj/1912",
    ],
    exit_0: "No counterexample was found",
    exit_1: "A counterexample was found",
))]
pub struct StressArgs {
    /// The solution or, if --solution or --command names that, a case to try first and shrink
    #[arg(value_parser = input_path())]
    pub file: Option<PathBuf>,

    /// Stop after this many boards [default: 1000]
    #[arg(long, value_name = "N", value_parser = parse_count::<NonZeroU32>)]
    pub count: Option<NonZeroU32>,

    /// Stop after this many seconds; shrinking can take as long again [default: 30]
    #[arg(long, value_name = "S")]
    pub seconds: Option<Seconds>,

    /// The random seed; use it to repeat a search [default: random]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,

    /// Save the counterexample as a case in this directory
    #[arg(long, value_name = "DIR")]
    pub save: Option<PathBuf>,

    /// The format of the report [default: human]
    #[arg(long, value_parser = format_among(HUMAN_OR_JSON))]
    pub format: Option<Format>,

    #[command(flatten)]
    pub layouts: LayoutArgs,

    #[command(flatten)]
    pub jobs: JobArgs,

    #[command(flatten)]
    pub library: LibraryArgs,

    #[command(flatten)]
    pub solution: SolutionArgs,

    #[command(flatten)]
    pub problem: ProblemArgs,
}
