//! A whole run: its problems, how it is executed, and its reports.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::problem::ProblemSpec;

/// Everything that `snakejudge run` is to do.
pub struct RunSpec {
    pub problems: Vec<ProblemSpec>,
    /// The source files that `verify` cannot judge, or the other files in a directory of solutions.
    pub not_judged: Vec<NotJudged>,
    /// The number of solutions that the filters of `verify` have dropped.
    pub excluded_solutions: usize,
    pub strictness: Strictness,
    pub stop_rule: StopRule,
    /// The JSON report of an earlier run to compare with.
    pub baseline: Option<PathBuf>,
    pub reports: ReportSpec,
    /// The settings file and the programs that the user named. `--watch` watches them, and no
    /// report may overwrite them.
    pub input_files: Vec<PathBuf>,
}

/// When a solution's remaining cases are skipped.
#[derive(Clone, Copy, PartialEq)]
pub enum StopRule {
    Never,
    AfterFailures(NonZeroUsize),
    /// Each time or memory limit is a long wait, and further ones show nothing new.
    AfterThreeLimits,
}

impl StopRule {
    pub fn max_count(self) -> usize {
        match self {
            StopRule::Never => usize::MAX,
            StopRule::AfterFailures(count) => count.get(),
            StopRule::AfterThreeLimits => 3,
        }
    }
}

/// A file that may be a solution, but has no row in the report.
#[derive(Clone)]
pub struct NotJudged {
    pub path: PathBuf,
    /// The text is safe to print.
    pub reason: String,
    /// Whether it is so likely to be a solution with cases that the run fails.
    pub is_failure: bool,
}

/// How seriously a command takes the diagnostics of a case file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strictness {
    /// Formatting is ignored, and breaking a rule of the problem is a warning.
    Lenient,
    /// Formatting is ignored, and breaking a rule of the problem is an error.
    Strict,
    /// Bad formatting is a warning, and breaking a rule of the problem is an error. `check` uses
    /// it.
    Pedantic,
}

/// The reports of a run.
pub struct ReportSpec {
    /// The format of the report on standard output.
    pub format: Format,
    pub verbosity: Verbosity,
    pub view: View,
    /// The files to write further reports to.
    pub files: Vec<(FileFormat, PathBuf)>,
}

/// The format of a report that is written to a file.
#[derive(Clone, Copy)]
pub enum FileFormat {
    Junit,
    Html,
    Json,
}

/// The format of a report on standard output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Human,
    Json,
    /// The human report, with annotations and a step summary for GitHub Actions.
    Github,
    Csv,
}

impl Format {
    /// Returns true if people read this format, and false if programs do.
    pub fn is_for_people(self) -> bool {
        matches!(self, Format::Human | Format::Github)
    }
}

/// How much the human report shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verbosity {
    Quiet,
    Normal,
    Verbose,
}

/// How the reports arrange the results. The results themselves have the same shape in every view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    /// The cases of the only solution.
    SingleSolution,
    /// One row for each solution.
    Table,
    /// One row for each solution, with its problem. A problem that cannot be opened has a row too.
    TableOfProblems,
}

impl View {
    /// Returns true if there is one row for each solution.
    pub fn is_table(self) -> bool {
        self != View::SingleSolution
    }
}
