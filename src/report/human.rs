//! A run, for a person: a line for each case, then the details, then the totals. Of a program's
//! failures only the smallest are explained, so that what matters ends up on the last screen.

use std::collections::BTreeMap;
use std::io::{BufWriter, Write};

use anyhow::{Context, Result};
use tempfile::SpooledTempFile;

use super::console::Console;
use super::failure;
use super::failure::QuoteLimits;
use super::notices::OTHER_PROBLEM_EXAMPLES;
use super::notices::OTHER_PROBLEM_HINT;
use super::reporter::{Reporter, Verbosity};
use super::rerun::Rerun;
use super::snippet;
use super::spool::copy_spool;
use super::spool::new_spool;
use crate::judge::{Outcome, Results, Solution, Verdict};
use crate::suite::Case;
use crate::text::style::{self, ERROR, SUCCESS, WARNING, paint};
use crate::text::words::count;

/// A suite of up to this many cases has them all listed. Of a larger one, so many failures are.
const LISTED: usize = 100;

/// The failures, and the passing cases with warnings, that get their details shown.
const DETAILED: usize = 20;

/// The failures of a program that are shown, unless all are asked for.
const SMALLEST: usize = 3;

pub struct Human {
    verbosity: Verbosity,
    rerun: Rerun,
    lists_passes: bool,
    failures: usize,
    warned: usize,
    warnings: BufWriter<SpooledTempFile>,
    details: BufWriter<SpooledTempFile>,
    /// The causes of the first failures, without advice.
    causes: Vec<String>,
    /// The size of the input and the details of a program's smallest failures, in order of size.
    smallest: Vec<(usize, String)>,
    /// How often it failed in each way.
    ways: BTreeMap<String, usize>,
}

impl Human {
    pub fn new(verbosity: Verbosity, solution: &Solution, cases: usize, rerun: Rerun) -> Human {
        let lists_passes = verbosity == Verbosity::Verbose
            || (verbosity == Verbosity::Normal && cases <= LISTED && solution.source.is_none());
        Human {
            verbosity,
            rerun: rerun.with_solution(solution),
            lists_passes,
            failures: 0,
            warned: 0,
            warnings: new_spool(),
            details: new_spool(),
            causes: Vec::new(),
            smallest: Vec::new(),
            ways: BTreeMap::new(),
        }
    }

    fn shows(&self, number: usize, most: usize) -> bool {
        number <= most || self.verbosity == Verbosity::Verbose
    }

    fn pass(&mut self, out: &mut Console, case: Case, outcome: &Outcome) -> std::io::Result<()> {
        if self.lists_passes {
            out.line(format_args!("{} {}", paint(SUCCESS, "PASS"), row(case, outcome)));
            write!(
                out,
                "{}",
                style::indent(&failure::quote_stderr(outcome, QuoteLimits::VERBOSE))
            )?;
        }
        if outcome.diagnostics.is_empty() || self.verbosity == Verbosity::Quiet {
            return Ok(());
        }
        self.warned += 1;
        if self.shows(self.warned, DETAILED) {
            let show = if self.verbosity == Verbosity::Verbose {
                snippet::in_full
            } else {
                snippet::one_line
            };
            outcome
                .diagnostics
                .iter()
                .try_for_each(|diagnostic| writeln!(self.warnings, "{}", show(diagnostic)))?;
        }
        Ok(())
    }

    fn fail(&mut self, out: &mut Console, case: Case, outcome: &Outcome) -> std::io::Result<()> {
        if outcome.run.is_some() && self.verbosity != Verbosity::Verbose {
            self.program_failed(out, case, outcome);
            return Ok(());
        }
        self.failures += 1;
        self.causes.extend(
            outcome
                .cause()
                .filter(|_| self.failures <= OTHER_PROBLEM_EXAMPLES)
                .map(snippet::one_line),
        );
        if self.shows(self.failures, LISTED) {
            out.line(failed_row(case, outcome));
        }
        if self.shows(self.failures, DETAILED) {
            let details = self.explain(case, outcome);
            self.details.write_all(details.as_bytes())?;
        }
        Ok(())
    }

    fn program_failed(&mut self, out: &mut Console, case: Case, outcome: &Outcome) {
        // The first few at once, as the run may be long.
        if self.smallest.len() < SMALLEST {
            out.line(failed_row(case, outcome));
        }
        *self.ways.entry(failure::verdict_label(outcome)).or_default() += 1;
        let size = failure::input_size(outcome);
        let rank = self.smallest.partition_point(|&(other, _)| other <= size);
        if rank < SMALLEST {
            self.smallest.insert(rank, (size, self.explain(case, outcome)));
            self.smallest.truncate(SMALLEST);
        }
    }

    fn explain(&self, case: Case, outcome: &Outcome) -> String {
        let room = if self.verbosity == Verbosity::Verbose {
            QuoteLimits::VERBOSE
        } else {
            QuoteLimits::DEFAULT
        };
        let details = style::indent(&failure::format_details(case, outcome, &self.rerun, room));
        format!("\n{}\n{details}", failure::format_heading(case, outcome))
    }
}

/// The time and the name, and for a program its CPU time and memory.
fn row(case: Case, outcome: &Outcome) -> String {
    let name = case.file().display_name();
    match &outcome.run {
        Some(run) => format!(
            "{:>7} {:>8}  {name}",
            style::time(run.usage.time()),
            run.usage.peak_memory.map(style::megabytes).unwrap_or_default()
        ),
        None => format!("{:>7}  {name}", style::time(outcome.time)),
    }
}

fn failed_row(case: Case, outcome: &Outcome) -> String {
    let (mark, verdict) =
        (paint(ERROR.bold(), "FAIL"), paint(ERROR, failure::verdict_label(outcome)));
    format!("{mark} {}  {verdict}", row(case, outcome))
}

impl Reporter for Human {
    fn case(
        &mut self,
        out: &mut Console,
        _: &Solution,
        case: Case,
        outcome: &Outcome,
    ) -> Result<()> {
        let kept = match outcome.verdict {
            Verdict::Pass => self.pass(out, case, outcome),
            Verdict::Skipped => {
                if self.verbosity == Verbosity::Verbose {
                    out.line(format_args!(
                        "{} {:7}  {}",
                        paint(WARNING, "SKIP"),
                        "",
                        case.file().display_name()
                    ));
                }
                Ok(())
            }
            _ => self.fail(out, case, outcome),
        };
        kept.context("cannot keep the details in a temporary file")
    }

    fn finish(self: Box<Self>, out: &mut Console, results: &Results) -> Result<()> {
        let Some(summary) = results.rows.first() else { return Ok(()) };
        let beyond = |number: usize, most| (!self.shows(number, most)).then(|| number - most);
        let (unlisted, unexplained, unwarned) = (
            beyond(self.failures, LISTED),
            beyond(self.failures, DETAILED),
            beyond(self.warned, DETAILED),
        );
        if let Some(more) = unlisted {
            out.line(format_args!("… and {}", count(more, "more failure")));
        }
        if self.warned > 0 {
            out.line("");
            copy_spool(self.warnings, out)?;
        }
        if let Some(more) = unwarned {
            out.line(format_args!("… and warnings in {}", count(more, "more case")));
        }
        if summary.board_counts.strangers() > 1 && self.verbosity != Verbosity::Verbose {
            out.line(format_args!("\n{}", self.causes.join("\n")));
        } else {
            copy_spool(self.details, out)?;
            if let Some(more) = unexplained {
                out.line(format_args!("\n-v shows the details of {}", count(more, "more failure")));
            }
        }
        if summary.board_counts.strangers() > 0 {
            out.line(format_args!("\n{}", paint(WARNING, OTHER_PROBLEM_HINT)));
        }
        // The smallest comes last, next to the prompt.
        self.smallest
            .iter()
            .rev()
            .try_for_each(|(_, details)| out.write_all(details.as_bytes()))?;
        if self.lists_passes || self.failures + self.warned + self.smallest.len() > 0 {
            out.line("");
        }
        let all: usize = self.ways.values().sum();
        if all > SMALLEST {
            let ways: Vec<_> =
                self.ways.iter().map(|(way, times)| format!("{way}: {times}")).collect();
            let more = count(all - SMALLEST, "larger failure");
            out.line(format_args!("-v shows {more} too (in all, {})", ways.join(", ")));
        }
        let advice = failure::advice(summary);
        advice.into_iter().for_each(|advice| out.line(advice));
        let named = if self.verbosity == Verbosity::Verbose { usize::MAX } else { SMALLEST };
        super::summary::baseline_changes(results, named)
            .into_iter()
            .for_each(|line| out.line(line));
        super::notices::show_left_out(out, results.suite);
        out.line(super::summary::headline_with_usage(results, summary));
        Ok(())
    }
}
