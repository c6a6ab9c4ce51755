//! Reports a run of several solutions as a table in the terminal. Each row is printed as soon as
//! its solution has been judged.

use std::io::Write;

use anyhow::Result;

use super::console::{Console, left_out_lines};
use super::quote::QuoteLimits;
use super::reporter::Reporter;
use super::{failure, problem, solution, summary};
use crate::judge::{Event, FailedCase, Results, SolutionResult, SolutionStatus};
use crate::spec::{NotJudged, ReportSpec, Verbosity, View};
use crate::suite::name_to_path;
use crate::text::style::{self, DIM, ERROR, SUCCESS, WARNING, paint};
use crate::text::words::pluralize;

/// The widths of the columns must match [`format_row`].
const HEADER: &str = "verdict           passed  slowest    memory  solution";

const MORE_DETAIL_HINT: &str =
    "use -v to see each solution's first failure in detail, or `--html FILE` to see more failures";

pub struct TableReporter {
    verbosity: Verbosity,
    view: View,
    /// It waits for the first row, so that the notes about builds come above the table.
    unprinted_header: Option<String>,
    /// Whether the rows of each problem have a line above them that names it.
    has_headings: bool,
    last_heading: Option<String>,
}

impl TableReporter {
    pub fn new(&ReportSpec { verbosity, view, .. }: &ReportSpec, problem_count: usize) -> Self {
        let has_headings = view == View::TableOfProblems || problem_count > 1;
        let unprinted_header = Some(paint(DIM, HEADER));
        TableReporter { verbosity, view, unprinted_header, has_headings, last_heading: None }
    }
}

impl Reporter for TableReporter {
    fn handle(&mut self, out: &mut Console, event: Event) -> Result<()> {
        let Event::SolutionFinished(result) = event else { return Ok(()) };
        if self.verbosity == Verbosity::Quiet && !result.has_failed() {
            return Ok(());
        }
        if let Some(header) = self.unprinted_header.take() {
            out.line(header);
        }
        let heading = problem::heading(result.problem.spec).filter(|_| self.has_headings);
        if heading != self.last_heading {
            out.line(heading.as_deref().unwrap_or_default());
            self.last_heading = heading;
        }
        out.line(format_row(result));
        let is_verbose = self.verbosity == Verbosity::Verbose;
        if !result.has_passed() || is_verbose {
            for text in explain_row(result, is_verbose).into_iter().flatten() {
                out.line(style::indent(&text).trim_end());
            }
        }
        Ok(())
    }

    fn finish(self: Box<Self>, out: &mut dyn Write, results: &Results) -> Result<()> {
        let is_verbose = self.verbosity == Verbosity::Verbose;
        let mut lines = Vec::from_iter(self.unprinted_header);
        lines.push(String::new());
        if let Some(hint) = results.solutions.iter().find_map(|row| row.inputs.wrong_problem_hint())
        {
            lines.push(paint(WARNING, hint));
        } else if results.count(SolutionStatus::Failed) > 0 && !is_verbose {
            lines.push(MORE_DETAIL_HINT.into());
        }
        lines.extend(summary::few_boards_hint(results));

        // The row of a submission that has no program has named its files already.
        let missing = results.solutions.iter().filter(|row| row.solution.is_missing());
        let missing: Vec<_> = missing.map(|row| name_to_path(&row.solution.name)).collect();
        let is_listed = |file: &&NotJudged| {
            let has_row = missing.iter().any(|submission| file.path.starts_with(submission));
            !has_row || file.is_failure || self.verbosity != Verbosity::Normal
        };
        let max_files = if is_verbose { usize::MAX } else { summary::MAX_NOT_JUDGED_LINES };
        lines.extend(summary::not_judged_lines(
            results.not_judged.iter().filter(is_listed),
            max_files,
        ));
        lines.extend(left_out_lines(&results.left_out()));
        lines.push(summary::headline(results, self.view));
        Ok(writeln!(out, "{}", lines.join("\n"))?)
    }
}

fn format_row(result: &SolutionResult) -> String {
    let color = match result.status() {
        SolutionStatus::Passed => SUCCESS,
        SolutionStatus::Unconfirmed | SolutionStatus::Skipped => WARNING,
        SolutionStatus::Failed => ERROR.bold(),
    };
    let mut row = format!(
        "{} {:>9} {:>8} {:>9}  {}",
        // The verdict is padded first, because colour codes would count towards its width.
        paint(color, format!("{:14}", failure::verdict_label(result.verdict()))),
        format!("{}/{}", result.passed, result.total()),
        result.slowest.map(|(time, _)| style::format_duration(time)).unwrap_or_default(),
        result.peak_memory.map(|(bytes, _)| style::format_megabytes(bytes)).unwrap_or_default(),
        result.solution.display_name()
    );
    if let Some(remark) = solution::remark(result) {
        row += &format!(" ({remark})");
    }
    if result.stopped_early() {
        row += &format!(" ({} skipped)", pluralize(result.skipped, "case"));
    }
    row
}

/// Why the solution failed, the details of that, and what to try.
fn explain_row(result: &SolutionResult, is_verbose: bool) -> [Option<String>; 3] {
    let details = match &result.first_failure {
        _ if !is_verbose || result.solution.is_missing() => None,
        Some(FailedCase { case, outcome }) => {
            Some(failure::format_details(result, *case, outcome, QuoteLimits::DEFAULT))
        }
        None => result.solution.build_error().map(String::from),
    };
    let advice = solution::file_io_hint(result)
        .or_else(|| solution::number_hint(result))
        .or_else(|| Some(format!("likely mistake: {}", result.likely_mistake?.description)));
    [solution::explain(result), details, advice]
}
