//! The flags of the commands that work on cases and run no solution.

use std::num::NonZeroU32;
use std::path::PathBuf;

use clap::Args;

use super::footer::help_footer;
use super::shared::{CaseArgs, JobArgs, LayoutArgs, ProblemArgs};
use super::values::{CHECK_FORMATS, HUMAN_OR_JSON, format_among, parse_count};
use crate::spec::{Format, InputStyle};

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
