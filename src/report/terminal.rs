//! Reports the run of a single solution in the terminal.
//!
//! A passing run is its cases and one summary line. A failing run fits one screen, and ends with
//! its smallest failure, the likely mistake and the summary. `--verbose` shows everything.

use std::io::Write;

use anyhow::{Context, Result};

use super::console::Console;
use super::quote::{self, QuoteLimits};
use super::reporter::Reporter;
use super::screen::{self, SCREEN_ROWS};
use super::spool::{Spool, copy_spool, new_spool};
use super::{failure, snippet, solution, summary};
use crate::judge::{Event, Outcome, Results, SolutionResult, Verdict};
use crate::spec::{Verbosity, View};
use crate::suite::{Case, left_out};
use crate::text::style::{self, ERROR, SUCCESS, WARNING, paint};

/// The size of the largest suite whose passing cases are listed. The built-in cases fit within it.
const MAX_LISTED_CASES: usize = 120;

/// The most cases that are named for each kind of change since the baseline.
const MAX_CHANGED_CASE_NAMES: usize = 3;

/// The rows that usually remain for a failure beside the likely mistake and the summary.
const USUAL_FAILURE_ROWS: usize = SCREEN_ROWS - 5;

pub fn reporter(verbosity: Verbosity) -> Box<dyn Reporter> {
    if verbosity == Verbosity::Verbose {
        return Box::new(VerboseReporter { details: new_spool() });
    }
    Box::new(ScreenReporter { is_quiet: verbosity == Verbosity::Quiet, ..Default::default() })
}

/// Keeps its lines until the end, because only then is it known which of them fit.
#[derive(Default)]
struct ScreenReporter {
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
    /// A program's failure comes first, because the likely mistake is about it. Then size decides.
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

impl ScreenReporter {
    fn add_failure(&mut self, result: &SolutionResult, case: Case, outcome: &Outcome) {
        let rank = (outcome.run.is_none(), failure::input_size(outcome));
        if self.smallest.as_ref().is_none_or(|smallest| rank < smallest.rank) {
            let mut text = String::new();
            for limits in QuoteLimits::for_screen() {
                text = explain(result, case, outcome, limits);
                if screen::rows_of(&text) <= USUAL_FAILURE_ROWS {
                    break;
                }
            }
            self.smallest = Some(ExplainedFailure { rank, position: self.failures.count, text });
        }
        self.failures
            .push(|| format!("{}: {}", format_line(case, outcome), failure::message(outcome)));
    }
}

impl Reporter for ScreenReporter {
    fn handle(&mut self, _out: &mut Console, event: Event) -> Result<()> {
        let Event::CaseFinished { result, case, outcome } = event else { return Ok(()) };
        match outcome.verdict {
            _ if outcome.counts_as_failure() => self.add_failure(result, case, outcome),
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

    fn finish(mut self: Box<Self>, out: &mut dyn Write, results: &Results) -> Result<()> {
        let Some(result) = built_solution(results) else { return Ok(()) };
        let mut closing = closing_lines(results, result, MAX_CHANGED_CASE_NAMES);
        let mut headline = summary::headline(results, View::SingleSolution);
        if let Some(time) = time_and_limit(result) {
            let clock = if result.lacks_cpu_time { " wall-clock" } else { "" };
            headline += &format!(" (slowest: {time}{clock})");
        }
        closing.push(headline);

        // The rows go to the most useful lines first, and those are printed last.
        let mut rows = usize::MAX;
        if self.failures.count > 0 {
            rows = SCREEN_ROWS.saturating_sub(screen::rows_of(&closing.join("\n")) + 1);
        }
        // Advice on mending a board would mislead someone whose cases are not boards.
        let is_other_problem =
            self.failures.count > 1 && result.inputs.wrong_problem_hint().is_some();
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
            writeln!(out, "{}\n", list.join("\n"))?;
        }
        Ok(writeln!(out, "{}", closing.join("\n"))?)
    }
}

/// Lists each case as soon as it has been judged, and then explains every warning and failure.
struct VerboseReporter {
    details: Spool,
}

impl Reporter for VerboseReporter {
    fn handle(&mut self, out: &mut Console, event: Event) -> Result<()> {
        let Event::CaseFinished { result, case, outcome } = event else { return Ok(()) };
        out.line(format_line(case, outcome));
        let details = if outcome.verdict.is_failure() {
            format!("\n{}", explain(result, case, outcome, QuoteLimits::VERBOSE))
        } else {
            write!(out, "{}", style::indent(&quote::stderr(outcome, QuoteLimits::VERBOSE)))?;
            if let Some(run) = outcome.run.as_ref().filter(|run| !run.checker_message.is_empty()) {
                out.line(format_args!("  the checker printed: {}", run.checker_message));
            }
            let warnings = outcome.diagnostics.iter().map(snippet::format_full);
            warnings.map(|warning| format!("\n{warning}\n")).collect()
        };
        let written = self.details.write_all(details.as_bytes());
        written.context("cannot write the details of the report to a temporary file")
    }

    fn finish(self: Box<Self>, out: &mut dyn Write, results: &Results) -> Result<()> {
        let Some(result) = built_solution(results) else { return Ok(()) };
        let mut lines = closing_lines(results, result, usize::MAX);
        let mut headline = summary::headline(results, View::SingleSolution);
        if let Some((time, case)) = result.slowest {
            let name = case.file().display_name();
            let clock = if result.lacks_cpu_time { "wall-clock" } else { "CPU" };
            match time_and_limit(result) {
                Some(time) => lines.push(format!("slowest:     {time} {clock}, {name}")),
                None => {
                    headline += &format!(" (slowest: {name}, {})", style::format_duration(time))
                }
            }
        }
        if let Some(((bytes, case), program)) = result.peak_memory.zip(result.solution.program()) {
            let [peak, limit] = [bytes, program.memory_limit()].map(style::format_megabytes);
            lines.push(format!("peak memory: {peak} of {limit}, {}", case.file().display_name()));
        }
        lines.push(headline);
        copy_spool(self.details, out)?;
        Ok(writeln!(out, "\n{}", lines.join("\n"))?)
    }
}

/// If the solution does not build, its error is all that is printed.
fn built_solution<'a>(results: &'a Results) -> Option<&'a SolutionResult<'a>> {
    results.solutions.first().filter(|result| result.solution.build_error().is_none())
}

/// Says how close a program came to its time limit.
fn time_and_limit(result: &SolutionResult) -> Option<String> {
    let limit = style::format_seconds(result.solution.program()?.time_limit);
    Some(format!("{} of {limit}", style::format_duration(result.slowest?.0)))
}

/// What a report says about the run as a whole, before its summary.
fn closing_lines(results: &Results, result: &SolutionResult, max_names: usize) -> Vec<String> {
    let mut lines =
        Vec::from_iter(result.inputs.wrong_problem_hint().map(|hint| paint(WARNING, hint)));
    lines.extend(solution::unexpected_pass_advice(result).map(|advice| paint(ERROR, advice)));
    lines.extend(summary::few_boards_hint(results));
    lines.extend(summary::baseline_changes(results, max_names));
    lines.extend(summary::not_judged_lines(results.not_judged, usize::MAX));
    lines.extend(left_out::summary_lines(&results.left_out()));
    lines.extend(solution::advice(result));
    lines
}

fn explain(result: &SolutionResult, case: Case, outcome: &Outcome, limits: QuoteLimits) -> String {
    let line = format_line(case, outcome);
    let details = style::indent(&failure::format_details(result, case, outcome, limits));
    match outcome.verdict {
        // The details of a broken case start with its message.
        Verdict::BrokenCase(_) => format!("{line}\n{details}"),
        _ => format!("{line}: {}\n{details}", failure::message(outcome)),
    }
}

/// Formats a line such as "FAIL  81 µs  cases/3.in: wrong answer".
fn format_line(case: Case, outcome: &Outcome) -> String {
    let name = case.file().display_name();
    let time = style::format_duration(outcome.measured_time());
    let (color, remark) = match outcome.verdict {
        Verdict::Pass => return format!("{} {time:>7}  {name}", paint(SUCCESS, "PASS")),
        Verdict::Skipped => return format!("{} {:7}  {name}", paint(WARNING, "SKIP"), ""),
        _ if outcome.is_known_failure() => (WARNING, " (known)"),
        _ => (ERROR, ""),
    };
    let verdict = paint(color, failure::verdict_label(outcome.verdict.kind()));
    format!("{} {time:>7}  {name}: {verdict}{remark}", paint(color.bold(), "FAIL"))
}
