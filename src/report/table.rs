//! Several solutions, for a person: a row for each.

use anyhow::Result;

use super::console::Console;
use super::failure::{self, QuoteLimits};
use super::notices::OTHER_PROBLEM_HINT;
use super::reporter::Reporter;
use super::reporter::Verbosity;
use super::rerun::Rerun;
use super::summary;
use crate::judge::{Results, Summary};
use crate::text::style::{self, DIM, ERROR, SUCCESS, WARNING, paint};

pub struct Table {
    verbosity: Verbosity,
    rerun: Rerun,
}

impl Table {
    pub fn start(out: &mut Console, verbosity: Verbosity, rerun: Rerun) -> Table {
        out.line(paint(
            DIM,
            format!("{:14} {:>9} {:>8} {:>9}  solution", "verdict", "passed", "slowest", "memory"),
        ));
        Table { verbosity, rerun }
    }
}

impl Reporter for Table {
    fn row(&mut self, out: &mut Console, row: &Summary) -> Result<()> {
        if self.verbosity == Verbosity::Quiet && !row.has_failed() {
            return Ok(());
        }
        let color = match (row.has_failed(), row.has_passed()) {
            (true, _) => ERROR.bold(),
            (_, true) => SUCCESS,
            _ => WARNING,
        };
        out.line(format_args!(
            "{} {:>9} {:>8} {:>9}  {}",
            paint(color, format!("{:14}", failure::verdict_name_to_label(row.verdict()))),
            format!("{}/{}", row.passed, row.total()),
            row.slowest.map(|(time, _)| style::time(time)).unwrap_or_default(),
            row.peak_memory.map(|(peak, _)| style::megabytes(peak)).unwrap_or_default(),
            row.solution.display_name()
        ));
        if row.has_passed() && self.verbosity != Verbosity::Verbose {
            return Ok(());
        }
        let more = match (&row.first_failure, row.solution.build_error()) {
            _ if self.verbosity != Verbosity::Verbose => None,
            (Some((case, outcome)), _) => Some(failure::format_details(
                *case,
                outcome,
                &self.rerun.with_solution(row.solution),
                QuoteLimits::DEFAULT,
            )),
            (_, error) => error.map(str::to_owned),
        };
        let mistake =
            row.likely_mistake.map(|mistake| format!("likely mistake: {}", mistake.description));
        for text in [summary::failure_reason(row), more, failure::file_io_hint(row).or(mistake)]
            .into_iter()
            .flatten()
        {
            out.line(style::indent(&text).trim_end());
        }
        Ok(())
    }

    fn finish(self: Box<Self>, out: &mut Console, results: &Results) -> Result<()> {
        out.line("");
        if results.rows.iter().any(|row| row.board_counts.strangers() > 0) {
            out.line(paint(WARNING, OTHER_PROBLEM_HINT));
        } else if results.failed() > 0 && self.verbosity != Verbosity::Verbose {
            out.line("-v explains each first failure, and `--html FILE` shows more of them");
        }
        super::notices::show_left_out(out, results.suite);
        out.line(summary::headline(results, true));
        Ok(())
    }
}
