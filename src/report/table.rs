//! Reports a run of several solutions as a table in the terminal, with one row per solution.

use anyhow::Result;

use super::console::Console;
use super::failure::{self, QuoteLimits};
use super::notices::print_left_out;
use super::reporter::Reporter;
use super::rerun::RerunArgs;
use super::{problem, summary};
use crate::judge::{FailedCase, Results, SolutionResult, SolutionStatus};
use crate::spec::{ProblemSpec, Verbosity, View};
use crate::text::style::{self, DIM, ERROR, SUCCESS, WARNING, paint};
use crate::text::words::pluralize;

const MORE_DETAIL_HINT: &str =
    "use -v to see each solution's first failure in detail, or `--html FILE` to see more failures";

/// The terminal reporter for several solutions. It prints each row as soon as that solution has
/// been judged.
pub struct TableReporter {
    verbosity: Verbosity,
    view: View,
    has_printed_header: bool,
    /// Whether the rows of each problem have a line above them that names it.
    has_headings: bool,
    /// The heading of the current problem, which is printed only above a row.
    heading: Option<String>,
    printed_heading: Option<String>,
    rerun: RerunArgs,
}

impl TableReporter {
    /// Creates the reporter for a run of `problem_count` problems.
    pub fn new(verbosity: Verbosity, view: View, problem_count: usize) -> TableReporter {
        TableReporter {
            verbosity,
            view,
            has_printed_header: false,
            has_headings: view == View::TableOfProblems || problem_count > 1,
            heading: None,
            printed_heading: None,
            rerun: RerunArgs::default(),
        }
    }

    /// Prints the header unless that has been done. It waits for the first row, so that the notes
    /// about builds come above the table.
    fn print_header(&mut self, out: &mut Console) {
        if self.has_printed_header {
            return;
        }
        self.has_printed_header = true;
        let header =
            format!("{:14} {:>9} {:>8} {:>9}  solution", "verdict", "passed", "slowest", "memory");
        out.line(paint(DIM, header));
    }

    /// Prints the indented lines below a row, which say why the solution failed and what to try.
    fn print_explanation(&self, out: &mut Console, result: &SolutionResult) {
        let mut print_indented = |text: &str| out.line(style::indent(text).trim_end());

        if let Some(reason) = summary::explain_result(result) {
            print_indented(&reason);
        }

        if self.verbosity == Verbosity::Verbose && !result.solution.is_missing() {
            if let Some(FailedCase { case, outcome }) = &result.first_failure {
                let rerun = self.rerun.with_solution(result.solution);
                let details = failure::format_details(*case, outcome, &rerun, QuoteLimits::DEFAULT);
                print_indented(&details);
            } else if let Some(error) = result.solution.build_error() {
                print_indented(error);
            }
        }

        if let Some(hint) = failure::file_io_hint(result).or_else(|| failure::number_hint(result)) {
            print_indented(&hint);
        } else if let Some(mistake) = result.likely_mistake {
            print_indented(&format!("likely mistake: {}", mistake.description));
        }
    }
}

impl Reporter for TableReporter {
    fn start_problem(&mut self, spec: &ProblemSpec) {
        self.rerun = RerunArgs::of(spec);
        if self.has_headings {
            self.heading = problem::heading(spec);
        }
    }

    fn finish_solution(&mut self, out: &mut Console, result: &SolutionResult) -> Result<()> {
        if self.verbosity == Verbosity::Quiet && !result.has_failed() {
            return Ok(());
        }
        self.print_header(out);
        if self.heading != self.printed_heading {
            out.line(self.heading.as_deref().unwrap_or_default());
            self.printed_heading = self.heading.clone();
        }
        print_row(out, result);
        if !result.has_passed() || self.verbosity == Verbosity::Verbose {
            self.print_explanation(out, result);
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>, out: &mut Console, results: &Results) -> Result<()> {
        self.print_header(out);
        out.line("");
        let mut input_counts = results.solutions.iter().map(|result| &result.input_counts);
        if let Some(hint) = input_counts.find_map(|counts| counts.wrong_problem_hint()) {
            out.line(paint(WARNING, hint));
        } else if results.count(SolutionStatus::Failed) > 0 && self.verbosity != Verbosity::Verbose
        {
            out.line(MORE_DETAIL_HINT);
        }
        if let Some(hint) = summary::few_boards_hint(results) {
            out.line(hint);
        }
        let is_verbose = self.verbosity == Verbosity::Verbose;
        let max_files = if is_verbose { usize::MAX } else { summary::MAX_NOT_JUDGED_LINES };
        for line in summary::not_judged_lines(results.not_judged, max_files) {
            out.line(line);
        }
        print_left_out(out, &results.left_out());
        out.line(summary::headline(results, self.view));
        Ok(())
    }
}

/// Prints a solution's row. The column widths must match [`TableReporter::print_header`].
fn print_row(out: &mut Console, result: &SolutionResult) {
    let (color, remark) = match result.status() {
        SolutionStatus::Passed if result.failed > 0 => (SUCCESS, " (fails as expected)"),
        SolutionStatus::Passed if result.known > 0 => (SUCCESS, " (with known failures)"),
        SolutionStatus::Passed => (SUCCESS, ""),
        SolutionStatus::Unconfirmed => (WARNING, " (unconfirmed)"),
        SolutionStatus::Failed => (ERROR.bold(), ""),
        SolutionStatus::Skipped => (WARNING, ""),
    };
    let skipped = if result.stopped_early() {
        format!(" ({} skipped)", pluralize(result.skipped, "case"))
    } else {
        String::new()
    };
    // The verdict is padded first, because colour codes would count towards its width.
    let verdict = format!("{:14}", failure::verdict_kind_label(result.verdict()));
    out.line(format_args!(
        "{} {:>9} {:>8} {:>9}  {}{remark}{skipped}",
        paint(color, verdict),
        format!("{}/{}", result.passed, result.total()),
        result.slowest.map(|slowest| style::format_duration(slowest.value)).unwrap_or_default(),
        result.peak_memory.map(|peak| style::format_megabytes(peak.value)).unwrap_or_default(),
        result.solution.display_name()
    ));
}
