//! The commands and their own flags.

use std::ffi::OsString;
use std::num::NonZeroU32;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

use super::shared::{
    CaseArgs, GlobalArgs, JobArgs, LayoutArgs, LibraryArgs, LimitArgs, ProblemArgs,
    RepeatAndStopArgs, ReportArgs, SolutionArgs,
};
use super::values::{CHECK_FORMATS, HUMAN_OR_JSON, Seconds, format_among, input_path, parse_count};
use crate::spec::{Format, InputStyle};
use crate::suite::Shard;

/// Builds the end of a help page from its examples and the meanings of the exit codes 0 and 1.
macro_rules! help_footer {
    (examples: [$($example:literal),+ $(,)?], exit_0: $exit_0:literal $(, exit_1: $exit_1:literal)? $(,)?) => {
        concat!(
            "Examples:\n",
            $("  ", $example, "\n",)+
            "\nExit codes:\n",
            "  0    ", $exit_0, "\n",
            $("  1    ", $exit_1, "\n",)?
            "  2    The command could not do its job; standard error says why\n",
            "  130  Interrupted by Ctrl-C"
        )
    };
}

/// A fast, strict judge for Snakes and Ladders (Baekjoon 16928)
#[derive(Parser)]
#[command(
    name = "snakejudge",
    version,
    override_usage = "snakejudge [run] [OPTIONS] [PATH]...\n       snakejudge <COMMAND> [OPTIONS]",
    after_help = help_footer!(
        examples: [
            "snakejudge cases                  Judge a directory of .in/.out pairs",
            "snakejudge 16928.cpp              Judge your own solution",
            "snakejudge stress 16928.py        Find a board that your solution gets wrong",
            "snakejudge add                    Paste a case of your own",
            "snakejudge check mine             Validate the cases that you wrote",
            "snakejudge cases -s class         Judge a directory or zip of solutions",
            "snakejudge verify                 Judge every solution in a repository",
            "snakejudge run -h                 Show the main options for judging",
        ],
        exit_0: "Success",
        exit_1: "A case failed, a file has an error, or a counterexample was found",
    )
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,

    #[command(flatten)]
    pub global: GlobalArgs,
}

#[derive(Subcommand)]
pub enum Command {
    Run(Box<RunArgs>),
    Verify(Box<VerifyArgs>),
    Add(AddArgs),
    Check(CheckArgs),
    Bless(BlessArgs),
    Export(ExportArgs),
    Solve(SolveArgs),
    Gen(GenArgs),
    Stress(StressArgs),
    Grade(GradeArgs),
    /// Print a completion script for a shell
    #[command(after_help = help_footer!(
        examples: [
            "snakejudge completions bash > ~/.local/share/bash-completion/completions/snakejudge",
            "snakejudge completions fish > ~/.config/fish/completions/snakejudge.fish",
        ],
        exit_0: "The script was printed",
    ))]
    Completions {
        /// The shell to print the script for
        shell: clap_complete::Shell,
    },
}

impl Command {
    /// Returns the flags that describe the solution, if this command has them.
    pub fn solution_args(&self) -> Option<&SolutionArgs> {
        match self {
            Command::Run(args) => Some(&args.solution),
            Command::Stress(args) => Some(&args.solution),
            _ => None,
        }
    }

    /// Returns the flags that describe the problem, if this command has them.
    pub fn problem_args(&self) -> Option<&ProblemArgs> {
        match self {
            Command::Run(args) => Some(&args.problem),
            Command::Add(args) => Some(&args.problem),
            Command::Check(args) => Some(&args.problem),
            Command::Bless(args) => Some(&args.problem),
            Command::Export(args) => Some(&args.problem),
            Command::Gen(args) => Some(&args.problem),
            Command::Stress(args) => Some(&args.problem),
            Command::Verify(_)
            | Command::Solve(_)
            | Command::Grade(_)
            | Command::Completions { .. } => None,
        }
    }
}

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

/// Validate a case that you type or paste, and save it
#[derive(Args)]
#[command(after_help = help_footer!(
    examples: [
        "snakejudge add                   Paste an input, a line ---, and its output",
        "snakejudge add mine < board.txt  Save a board with its answer",
    ],
    exit_0: "The case was saved",
    exit_1: "The input is invalid or the output is wrong, so nothing was written",
))]
pub struct AddArgs {
    /// Where to save it [default: where your cases are, or else tests or cases]
    pub dir: Option<PathBuf>,

    #[command(flatten)]
    pub layouts: LayoutArgs,

    #[command(flatten)]
    pub problem: ProblemArgs,
}

/// Validate case files, and explain how to fix them
#[derive(Args)]
#[command(after_help = help_footer!(
    examples: [
        "snakejudge check mine/3.in       Show everything that is wrong with one case",
        "snakejudge check --fix           Fix line endings, spacing and encodings",
        "snakejudge check mine --watch    Check the cases each time one is saved",
        "snakejudge check --strict        Fail on warnings too",
    ],
    exit_0: "No file has an error",
    exit_1: "A file has an error or, with --strict, a warning",
))]
pub struct CheckArgs {
    #[command(flatten)]
    pub cases: CaseArgs,

    /// Rewrite files in clean form, without changing a value or removing a word
    #[arg(long)]
    pub fix: bool,

    /// Show which files --fix would rewrite, but write nothing
    #[arg(long, requires = "fix")]
    pub dry_run: bool,

    /// Check again whenever a case or the settings change
    #[arg(long, conflicts_with = "fix")]
    pub watch: bool,

    /// Fail on warnings too
    #[arg(long)]
    pub strict: bool,

    /// The format of the report [default: github on GitHub Actions, otherwise human]
    #[arg(long, value_parser = format_among(CHECK_FORMATS))]
    pub format: Option<Format>,

    #[command(flatten)]
    pub problem: ProblemArgs,
}

/// Write the expected outputs that are missing
#[derive(Args)]
#[command(after_help = help_footer!(
    examples: [
        "snakejudge bless mine                    Write the outputs that are missing",
        "snakejudge bless mine --force --dry-run  Also show which would be replaced",
    ],
    exit_0: "Every case has a correct expected output",
    exit_1: "A wrong expected output was kept, or a case is broken",
))]
pub struct BlessArgs {
    #[command(flatten)]
    pub cases: CaseArgs,

    /// Also replace expected outputs that disagree with the solver
    #[arg(long)]
    pub force: bool,

    /// Show what would be written, but write nothing
    #[arg(long)]
    pub dry_run: bool,

    #[command(flatten)]
    pub problem: ProblemArgs,
}

/// Write clean copies of cases for another judge
#[derive(Args)]
#[command(after_help = help_footer!(
    examples: ["snakejudge export mine --to clean", "snakejudge export mine --to tests.zip --ans"],
    exit_0: "The copies were written",
    exit_1: "A case has an error, so nothing was written",
))]
pub struct ExportArgs {
    #[command(flatten)]
    pub cases: CaseArgs,

    /// Where to write the copies: a new or empty directory, or a new .zip file
    #[arg(long, value_name = "DEST")]
    pub to: Option<PathBuf>,

    /// Give the expected outputs the extension .ans instead of .out
    #[arg(long)]
    pub ans: bool,

    #[command(flatten)]
    pub problem: ProblemArgs,
}

/// Print the answer for one board
#[derive(Args)]
#[command(after_help = help_footer!(
    examples: [
        "snakejudge solve < 1.in                Print the fewest rolls",
        "snakejudge solve 1.in --explain        Show the route on the board",
        "snakejudge solve 1.in --svg board.svg  Draw the board as a picture",
    ],
    exit_0: "The answer was printed; it is -1 if square 100 cannot be reached",
    exit_1: "The input is not a board that can be solved",
))]
pub struct SolveArgs {
    /// The file that holds the board [default: standard input]
    pub file: Option<PathBuf>,

    /// Also list the rolls of the route, and draw it on the board
    #[arg(long)]
    pub explain: bool,

    /// Write a picture of the board and the route
    #[arg(long, value_name = "FILE")]
    pub svg: Option<PathBuf>,

    /// The format of the answer [default: human]
    #[arg(long, value_parser = format_among(HUMAN_OR_JSON))]
    pub format: Option<Format>,
}

/// Generate distinct valid boards with their answers
#[derive(Args)]
#[command(after_help = help_footer!(
    examples: ["snakejudge gen hard --count 1000", "snakejudge gen plain --kind uniform --seed 7"],
    exit_0: "The cases were written",
))]
pub struct GenArgs {
    /// The directory to add the cases to; existing files are never changed
    pub dir: PathBuf,

    /// The number of cases [default: 100]
    #[arg(long, value_name = "N", value_parser = parse_count::<NonZeroU32>)]
    pub count: Option<NonZeroU32>,

    /// Boards built to break wrong solutions, or drawn uniformly at random [default: hard]
    #[arg(long)]
    pub kind: Option<InputStyle>,

    /// The random seed; the same seed and version give the same files [default: random]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,

    #[command(flatten)]
    pub layouts: LayoutArgs,

    #[command(flatten)]
    pub jobs: JobArgs,

    #[command(flatten)]
    pub problem: ProblemArgs,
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

/// Measure which known mistakes and bounds your cases cover
#[derive(Args)]
#[command(after_help = help_footer!(
    examples: [
        "snakejudge grade mine             Show which mistakes these cases would miss",
        "snakejudge grade mine --add mine  Add cases that catch them",
    ],
    exit_0: "Nothing is missed",
    exit_1: "A mistake or a bound is missed; later releases may add to both lists",
))]
pub struct GradeArgs {
    #[command(flatten)]
    pub cases: CaseArgs,

    /// Add a few small cases to DIR that cover whatever was missed
    #[arg(long, value_name = "DIR")]
    pub add: Option<PathBuf>,

    /// The format of the report [default: human]
    #[arg(long, value_parser = format_among(HUMAN_OR_JSON))]
    pub format: Option<Format>,
}
