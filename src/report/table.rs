//! Reports a run of several solutions as a table in the terminal, with one row per solution.

use anyhow::Result;

use super::console::Console;
use super::failure::{self, QuoteLimits};
use super::notices::{OTHER_PROBLEM_HINT, show_left_out};
use super::reporter::{Reporter, Verbosity};
use super::rerun::Rerun;
use super::summary;
use crate::judge::{Results, Summary};
use crate::text::style::{self, DIM, ERROR, SUCCESS, WARNING, paint};

/// The terminal reporter for several solutions. It prints each row as soon as that solution has
/// been judged.
pub struct Table {
    verbosity: Verbosity,
    rerun: Rerun,
}

impl Table {
    /// Creates the reporter and prints the table's header.
    pub fn start(out: &mut Console, verbosity: Verbosity, rerun: Rerun) -> Table {
        let header =
            format!("{:14} {:>9} {:>8} {:>9}  solution", "verdict", "passed", "slowest", "memory");
        out.line(paint(DIM, header));
        Table { verbosity, rerun }
    }

    /// Prints the indented lines below a row, which say why the solution failed and what to try.
    fn print_explanation(&self, out: &mut Console, summary: &Summary) {
        let mut print_indented = |text: &str| out.line(style::indent(text).trim_end());

        if let Some(reason) = summary::failure_reason(summary) {
            print_indented(&reason);
        }

        if self.verbosity == Verbosity::Verbose {
            if let Some((case, outcome)) = &summary.first_failure {
                let rerun = self.rerun.with_solution(summary.solution);
                let details = failure::format_details(*case, outcome, &rerun, QuoteLimits::DEFAULT);
                print_indented(&details);
            } else if let Some(error) = summary.solution.build_error() {
                print_indented(error);
            }
        }

        if let Some(hint) = failure::file_io_hint(summary) {
            print_indented(&hint);
        } else if let Some(mistake) = summary.likely_mistake {
            print_indented(&format!("likely mistake: {}", mistake.description));
        }
    }
}

impl Reporter for Table {
    fn row(&mut self, out: &mut Console, summary: &Summary) -> Result<()> {
        if self.verbosity == Verbosity::Quiet && !summary.has_failed() {
            return Ok(());
        }
        print_row(out, summary);
        if !summary.has_passed() || self.verbosity == Verbosity::Verbose {
            self.print_explanation(out, summary);
        }
        Ok(())
    }

    fn finish(self: Box<Self>, out: &mut Console, results: &Results) -> Result<()> {
        out.line("");
        if results.rows.iter().any(|summary| summary.board_counts.strangers() > 0) {
            out.line(paint(WARNING, OTHER_PROBLEM_HINT));
        } else if results.failed() > 0 && self.verbosity != Verbosity::Verbose {
            out.line("use -v to see each solution's first failure in detail, or `--html FILE` to see more failures");
        }
        show_left_out(out, results.suite);
        out.line(summary::headline(results, true));
        Ok(())
    }
}

/// Prints a solution's row. The column widths must match the header in [`Table::start`].
fn print_row(out: &mut Console, summary: &Summary) {
    let color = if summary.has_failed() {
        ERROR.bold()
    } else if summary.has_passed() {
        SUCCESS
    } else {
        WARNING
    };
    // The verdict is padded first, because colour codes would count towards its width.
    let verdict = format!("{:14}", failure::verdict_name_to_label(summary.verdict()));
    out.line(format_args!(
        "{} {:>9} {:>8} {:>9}  {}",
        paint(color, verdict),
        format!("{}/{}", summary.passed, summary.total()),
        summary.slowest.map(|(time, _)| style::time(time)).unwrap_or_default(),
        summary.peak_memory.map(|(bytes, _)| style::megabytes(bytes)).unwrap_or_default(),
        summary.solution.display_name()
    ));
}
