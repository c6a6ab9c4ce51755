//! Reports the run of a single solution in the terminal.
//!
//! A passing run is its cases and one summary line. A failing run fits one screen, and ends with its
//! smallest failure, the likely mistake and the summary. `--verbose` shows everything.

use std::io::{self, Write};

use anyhow::{Context, Result};

use super::console::Console;
use super::failure::{self, QuoteLimits};
use super::reporter::Reporter;
use super::rerun::RerunArgs;
use super::screen::{self, SCREEN_ROWS};
use super::spool::{Spool, copy_spool, new_spool};
use super::{snippet, summary};
use crate::judge::{Outcome, Results, Solution, SolutionResult, Verdict};
use crate::spec::Verbosity;
use crate::suite::{Case, left_out};
use crate::text::style::{self, ERROR, SUCCESS, WARNING, paint};

/// The size of the largest suite whose passing cases are listed. The built-in cases fit within it.
const MAX_LISTED_CASES: usize = 120;

/// The most cases that are named for each kind of change since the baseline.
const MAX_CHANGED_CASE_NAMES: usize = 3;

/// The rows that usually remain for a failure beside the likely mistake and the summary.
const USUAL_FAILURE_ROWS: usize = SCREEN_ROWS - 5;

/// Keeps its lines until the end, because only then is it known which of them fit.
pub struct TerminalReporter {
    rerun: RerunArgs,
    is_quiet: bool,
    passes: Lines,
    known_failures: Lines,
    warnings: Lines,
    failures: Lines,
    smallest: Option<ExplainedFailure>,
}

/// The first lines of a list, and the length of the whole list.
#[derive(Default)]
struct Lines {
    first: Vec<String>,
    count: usize,
}

struct ExplainedFailure {
    /// A program's failure comes first, because the likely mistake is about it. Then the size decides.
    rank: (bool, usize),
    position: usize,
    text: String,
}

impl Lines {
    fn push(&mut self, line: impl FnOnce() -> String) {
        if self.count < MAX_LISTED_CASES {
            self.first.push(line());
        }
        self.count += 1;
    }

    fn remove(&mut self, position: usize) {
        if position < self.first.len() {
            self.first.remove(position);
        }
        self.count -= 1;
    }

    fn fit(&self, rows: &mut usize, noun: &str) -> Vec<String> {
        screen::fit(&self.first, self.count, rows, noun, "-v shows them all")
    }
}

impl TerminalReporter {
    pub fn open(verbosity: Verbosity, solution: &Solution, rerun: RerunArgs) -> Box<dyn Reporter> {
        let rerun = rerun.with_solution(solution);
        if verbosity == Verbosity::Verbose {
            return Box::new(VerboseReporter { rerun, details: new_spool() });
        }
        Box::new(TerminalReporter {
            rerun,
            is_quiet: verbosity == Verbosity::Quiet,
            passes: Lines::default(),
            known_failures: Lines::default(),
            warnings: Lines::default(),
            failures: Lines::default(),
            smallest: None,
        })
    }

    fn add_failure(&mut self, case: Case, outcome: &Outcome) {
        let rank = (outcome.run.is_none(), failure::input_size(outcome));
        if self.smallest.as_ref().is_none_or(|smallest| rank < smallest.rank) {
            let mut text = String::new();
            for limits in QuoteLimits::for_screen() {
                text = explain(case, outcome, &self.rerun, limits);
                if screen::rows_of(&text) <= USUAL_FAILURE_ROWS {
                    break;
                }
            }
            self.smallest = Some(ExplainedFailure { rank, position: self.failures.count, text });
        }
        self.failures.push(|| format_line(case, outcome) + &format_message(outcome));
    }
}

impl Reporter for TerminalReporter {
    fn add_case(
        &mut self,
        _out: &mut Console,
        _solution: &Solution,
        case: Case,
        outcome: &Outcome,
    ) -> Result<()> {
        match outcome.verdict {
            _ if outcome.counts_as_failure() => self.add_failure(case, outcome),
            Verdict::Skipped => {}
            _ if self.is_quiet => {}
            Verdict::Pass => {
                self.passes.push(|| format_line(case, outcome));
                for diagnostic in &outcome.diagnostics {
                    self.warnings.push(|| snippet::format_one_line(diagnostic));
                }
            }
            _ => self.known_failures.push(|| format_line(case, outcome)),
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>, out: &mut Console, results: &Results) -> Result<()> {
        let Some(result) = results.solutions.first() else { return Ok(()) };
        let mut closing = closing_lines(results, result, MAX_CHANGED_CASE_NAMES);
        closing.push(summary::headline_with_slowest(results, result));

        // The rows go to the most useful lines first, and those are printed last.
        let mut rows = usize::MAX;
        if self.failures.count > 0 {
            rows = SCREEN_ROWS.saturating_sub(screen::rows_of(&closing.join("\n")) + 1);
        }
        // Advice on mending a board would mislead someone whose cases are not boards.
        let is_other_problem =
            self.failures.count > 1 && result.input_counts.wrong_problem_hint().is_some();
        if let Some(ExplainedFailure { position, text, .. }) = self.smallest.take()
            && !is_other_problem
        {
            self.failures.remove(position);
            // The line that counts the other failures needs a row.
            let text = screen::shorten(&text, rows.saturating_sub(1));
            rows = rows.saturating_sub(screen::rows_of(&text));
            closing.insert(0, text);
        }
        let failures = self.failures.fit(&mut rows, "failure");
        let warnings = self.warnings.fit(&mut rows, "warning");
        let known_failures = self.known_failures.fit(&mut rows, "known failure");
        let passes = self.passes.first.join("\n");
        let lists_passes = result.total() <= MAX_LISTED_CASES && screen::rows_of(&passes) <= rows;

        let passes = if lists_passes { self.passes.first } else { Vec::new() };
        let list = [passes, known_failures, warnings, failures].concat();
        if !list.is_empty() {
            out.line(list.join("\n") + "\n");
        }
        out.line(closing.join("\n"));
        Ok(())
    }
}

/// Lists each case as soon as it has been judged, and then explains every warning and failure.
struct VerboseReporter {
    rerun: RerunArgs,
    details: Spool,
}

impl VerboseReporter {
    fn write_case(&mut self, out: &mut Console, case: Case, outcome: &Outcome) -> io::Result<()> {
        out.line(format_line(case, outcome));
        if outcome.verdict.is_failure() {
            return write!(
                self.details,
                "\n{}",
                explain(case, outcome, &self.rerun, QuoteLimits::VERBOSE)
            );
        }
        let printed =
            failure::quote_stderr(outcome, QuoteLimits::VERBOSE) + &failure::quote_checker(outcome);
        write!(out, "{}", style::indent(&printed))?;
        for diagnostic in &outcome.diagnostics {
            writeln!(self.details, "\n{}", snippet::format_full(diagnostic))?;
        }
        Ok(())
    }
}

impl Reporter for VerboseReporter {
    fn add_case(
        &mut self,
        out: &mut Console,
        _solution: &Solution,
        case: Case,
        outcome: &Outcome,
    ) -> Result<()> {
        let result = self.write_case(out, case, outcome);
        result.context("cannot write the details of the report to a temporary file")
    }

    fn finish(self: Box<Self>, out: &mut Console, results: &Results) -> Result<()> {
        let Some(result) = results.solutions.first() else { return Ok(()) };
        copy_spool(self.details, out)?;
        out.line("");
        for line in closing_lines(results, result, usize::MAX) {
            out.line(line);
        }
        out.line(summary::headline_with_usage(results, result));
        Ok(())
    }
}

/// What a report says about the run as a whole, before its summary.
fn closing_lines(results: &Results, result: &SolutionResult, max_names: usize) -> Vec<String> {
    let mut lines =
        Vec::from_iter(result.input_counts.wrong_problem_hint().map(|hint| paint(WARNING, hint)));
    lines.extend(summary::unexpected_pass_advice(result).map(|advice| paint(ERROR, advice)));
    lines.extend(summary::few_boards_hint(results));
    lines.extend(summary::baseline_changes(results, max_names));
    lines.extend(summary::not_judged_lines(results.not_judged, usize::MAX));
    lines.extend(left_out::summary_lines(&results.left_out()));
    lines.extend(failure::advice(result));
    lines
}

fn explain(case: Case, outcome: &Outcome, rerun: &RerunArgs, limits: QuoteLimits) -> String {
    // The details of a broken case start with its message.
    let is_broken = matches!(outcome.verdict, Verdict::BrokenCase(_));
    let message = if is_broken { String::new() } else { format_message(outcome) };
    let details = style::indent(&failure::format_details(case, outcome, rerun, limits));
    format!("{}{message}\n{details}", format_line(case, outcome))
}

fn format_message(outcome: &Outcome) -> String {
    format!(": {}", failure::message(outcome))
}

/// Formats a line such as "FAIL  81 µs  cases/3.in: wrong answer".
fn format_line(case: Case, outcome: &Outcome) -> String {
    let name = case.file().display_name();
    let time = style::format_duration(
        outcome.run.as_ref().map_or(outcome.time, |run| run.usage.cpu_or_wall_time()),
    );
    let verdict = failure::verdict_label(outcome);
    match outcome.verdict {
        Verdict::Pass => format!("{} {time:>7}  {name}", paint(SUCCESS, "PASS")),
        Verdict::Skipped => format!("{} {:7}  {name}", paint(WARNING, "SKIP"), ""),
        _ if outcome.is_known_failure() => {
            format!(
                "{} {time:>7}  {name}: {} (known)",
                paint(WARNING.bold(), "FAIL"),
                paint(WARNING, verdict)
            )
        }
        _ => {
            format!("{} {time:>7}  {name}: {}", paint(ERROR.bold(), "FAIL"), paint(ERROR, verdict))
        }
    }
}
