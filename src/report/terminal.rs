//! Reports the run of a single solution in the terminal.
//!
//! The report has a line per case, then the details of warnings and failures, and then the totals.
//! Unless `--verbose` is given, only a program's smallest failures are explained, so that the most
//! useful information is on the last screen.

use std::collections::BTreeMap;
use std::io::{self, Write};

use anyhow::{Context, Result};

use super::console::Console;
use super::failure::{self, QuoteLimits};
use super::notices::{OTHER_PROBLEM_EXAMPLES, print_left_out};
use super::reporter::Reporter;
use super::rerun::RerunArgs;
use super::spool::{Spool, copy_spool, new_spool};
use super::{snippet, summary};
use crate::judge::{Outcome, Results, Solution, Verdict, WrongProblem};
use crate::spec::Verbosity;
use crate::suite::Case;
use crate::text::style::{self, ERROR, SUCCESS, WARNING, paint};
use crate::text::words::pluralize;

// `--verbose` removes all of the following limits.

/// The size of the largest suite whose passing cases are listed. The built-in cases fit within it.
const MAX_LISTED_SUITE_SIZE: usize = 120;

/// The most failures that get a line each.
const MAX_LISTED_CASES: usize = 100;

/// The most failures whose details are printed, and the most passing cases whose warnings are.
const MAX_DETAILED_CASES: usize = 20;

/// The most failures of a program that are listed, and the most that are explained.
const MAX_PROGRAM_FAILURES: usize = 3;

/// The most cases that are named for each kind of change since the baseline.
const MAX_CHANGED_CASE_NAMES: usize = 3;

/// The terminal reporter for a single solution.
///
/// It handles a failure in one of two ways. If a program ran and the report is not verbose, the
/// failure goes to `program_failures`, which keeps only the smallest. Any other failure, such as
/// an invalid input file, is reported in the order of the suite.
pub struct TerminalReporter {
    verbosity: Verbosity,
    rerun: RerunArgs,
    lists_passing_cases: bool,
    /// The number of passing cases that have warnings.
    warning_case_count: usize,
    /// The text of those warnings, which is printed after the list of cases.
    warnings: Spool,
    /// The number of failures that are reported in the order of the suite.
    failure_count: usize,
    /// The details of those failures, which are printed after the warnings.
    failure_details: Spool,
    /// One-line versions of the first few errors. They replace `failure_details` if the inputs
    /// seem to belong to another problem.
    example_errors: Vec<String>,
    program_failures: ProgramFailures,
    known_failure_count: usize,
}

/// The failures of a program, of which only the smallest are kept in detail.
#[derive(Default)]
struct ProgramFailures {
    /// The failures with the smallest inputs, in increasing order of size.
    smallest: Vec<ExplainedFailure>,
    /// The number of failures for each verdict label.
    counts_by_verdict: BTreeMap<String, usize>,
}

struct ExplainedFailure {
    input_size: usize,
    explanation: String,
}

impl TerminalReporter {
    /// Creates a reporter for `solution` on a suite of `case_count` cases.
    pub fn new(
        verbosity: Verbosity,
        solution: &Solution,
        case_count: usize,
        rerun: RerunArgs,
    ) -> TerminalReporter {
        let is_reference = solution.source.is_none();
        let lists_passing_cases = match verbosity {
            Verbosity::Quiet => false,
            Verbosity::Normal => is_reference && case_count <= MAX_LISTED_SUITE_SIZE,
            Verbosity::Verbose => true,
        };
        TerminalReporter {
            verbosity,
            rerun: rerun.with_solution(solution),
            lists_passing_cases,
            warning_case_count: 0,
            warnings: new_spool(),
            failure_count: 0,
            failure_details: new_spool(),
            example_errors: Vec::new(),
            program_failures: ProgramFailures::default(),
            known_failure_count: 0,
        }
    }

    fn is_verbose(&self) -> bool {
        self.verbosity == Verbosity::Verbose
    }

    /// Returns the limit that applies to this report: `default`, or no limit if it is verbose.
    fn limit(&self, default: usize) -> usize {
        if self.is_verbose() { usize::MAX } else { default }
    }

    fn add_pass(&mut self, out: &mut Console, case: Case, outcome: &Outcome) -> io::Result<()> {
        if self.lists_passing_cases {
            out.line(format_args!("{} {}", paint(SUCCESS, "PASS"), format_columns(case, outcome)));
            let stderr = failure::quote_stderr(outcome, QuoteLimits::VERBOSE);
            let details = stderr + &failure::quote_checker(outcome);
            write!(out, "{}", style::indent(&details))?;
        }
        if outcome.diagnostics.is_empty() || self.verbosity == Verbosity::Quiet {
            return Ok(());
        }

        self.warning_case_count += 1;
        if self.warning_case_count <= self.limit(MAX_DETAILED_CASES) {
            let format =
                if self.is_verbose() { snippet::format_full } else { snippet::format_one_line };
            for diagnostic in &outcome.diagnostics {
                writeln!(self.warnings, "{}", format(diagnostic))?;
            }
        }
        Ok(())
    }

    fn add_skip(&self, out: &mut Console, case: Case) {
        if self.is_verbose() {
            let name = case.file().display_name();
            out.line(format_args!("{} {:7}  {name}", paint(WARNING, "SKIP"), ""));
        }
    }

    fn add_known_failure(&mut self, out: &mut Console, case: Case, outcome: &Outcome) {
        self.known_failure_count += 1;
        if self.verbosity == Verbosity::Normal && self.known_failure_count <= MAX_LISTED_CASES {
            out.line(format_failure_line(case, outcome));
        }
    }

    fn add_failure(&mut self, out: &mut Console, case: Case, outcome: &Outcome) -> io::Result<()> {
        let is_broken_case = matches!(outcome.verdict, Verdict::BrokenCase(_));
        if outcome.run.is_some() && !is_broken_case && !self.is_verbose() {
            self.add_program_failure(out, case, outcome);
            return Ok(());
        }

        self.failure_count += 1;
        if self.failure_count <= OTHER_PROBLEM_EXAMPLES
            && let Some(error) = outcome.cause()
        {
            self.example_errors.push(snippet::format_one_line(error));
        }
        if self.failure_count <= self.limit(MAX_LISTED_CASES) {
            out.line(format_failure_line(case, outcome));
        }
        if self.failure_count <= self.limit(MAX_DETAILED_CASES) {
            let explanation = self.explain(case, outcome);
            self.failure_details.write_all(explanation.as_bytes())?;
        }
        Ok(())
    }

    fn add_program_failure(&mut self, out: &mut Console, case: Case, outcome: &Outcome) {
        // The first few failures are listed immediately, because the run may take a long time.
        if self.program_failures.smallest.len() < MAX_PROGRAM_FAILURES {
            out.line(format_failure_line(case, outcome));
        }
        let verdict = failure::verdict_label(outcome);
        *self.program_failures.counts_by_verdict.entry(verdict).or_default() += 1;

        let input_size = failure::input_size(outcome);
        let rank =
            self.program_failures.smallest.partition_point(|other| other.input_size <= input_size);
        if rank < MAX_PROGRAM_FAILURES {
            let failure = ExplainedFailure { input_size, explanation: self.explain(case, outcome) };
            self.program_failures.smallest.insert(rank, failure);
            self.program_failures.smallest.truncate(MAX_PROGRAM_FAILURES);
        }
    }

    /// Returns a blank line, the heading of a failure and its indented details.
    fn explain(&self, case: Case, outcome: &Outcome) -> String {
        let limits = if self.is_verbose() { QuoteLimits::VERBOSE } else { QuoteLimits::DEFAULT };
        let details = failure::format_details(case, outcome, &self.rerun, limits);
        format!("\n{}\n{}", failure::format_heading(case, outcome), style::indent(&details))
    }

    /// Prints everything between the list of cases and the totals.
    fn print_details(
        self,
        out: &mut Console,
        wrong_problem: Option<WrongProblem>,
    ) -> io::Result<()> {
        let max_detailed = self.limit(MAX_DETAILED_CASES);
        let unlisted_failures = self.failure_count.saturating_sub(self.limit(MAX_LISTED_CASES));
        let unexplained_failures = self.failure_count.saturating_sub(max_detailed);
        let omitted_warning_cases = self.warning_case_count.saturating_sub(max_detailed);
        let shows_only_examples =
            wrong_problem.is_some_and(|evidence| evidence.is_clear) && !self.is_verbose();

        if unlisted_failures > 0 {
            out.line(format_args!("… and {}", pluralize(unlisted_failures, "more failure")));
        }

        if self.warning_case_count > 0 {
            out.line("");
            copy_spool(self.warnings, out)?;
        }
        if omitted_warning_cases > 0 {
            let cases = pluralize(omitted_warning_cases, "more case");
            out.line(format_args!("… and warnings in {cases}"));
        }

        if shows_only_examples {
            out.line(format_args!("\n{}", self.example_errors.join("\n")));
        } else {
            copy_spool(self.failure_details, out)?;
            if unexplained_failures > 0 {
                let failures = pluralize(unexplained_failures, "more failure");
                out.line(format_args!("\nuse -v to see the details of {failures}"));
            }
        }
        if let Some(WrongProblem { hint, .. }) = wrong_problem {
            out.line(format_args!("\n{}", paint(WARNING, hint)));
        }

        // The smallest failure is printed last, so that it is nearest to the prompt.
        for failure in self.program_failures.smallest.iter().rev() {
            out.write_all(failure.explanation.as_bytes())?;
        }

        let has_printed_cases = self.lists_passing_cases
            || self.warning_case_count > 0
            || self.failure_count > 0
            || !self.program_failures.smallest.is_empty();
        if has_printed_cases {
            out.line("");
        }
        self.program_failures.print_counts(out);
        Ok(())
    }
}

impl ProgramFailures {
    /// Prints how many failures there were of each verdict, if some were not explained.
    fn print_counts(&self, out: &mut Console) {
        let total: usize = self.counts_by_verdict.values().sum();
        if total <= MAX_PROGRAM_FAILURES {
            return;
        }
        let counts: Vec<String> = self
            .counts_by_verdict
            .iter()
            .map(|(verdict, number)| format!("{verdict}: {number}"))
            .collect();
        let omitted = pluralize(total - MAX_PROGRAM_FAILURES, "more failure");
        out.line(format_args!("use -v to see {omitted} (totals: {})", counts.join(", ")));
    }
}

impl Reporter for TerminalReporter {
    fn add_case(
        &mut self,
        out: &mut Console,
        _solution: &Solution,
        case: Case,
        outcome: &Outcome,
    ) -> Result<()> {
        let result = match outcome.verdict {
            Verdict::Pass => self.add_pass(out, case, outcome),
            Verdict::Skipped => {
                self.add_skip(out, case);
                Ok(())
            }
            _ if outcome.is_known_failure() && !self.is_verbose() => {
                self.add_known_failure(out, case, outcome);
                Ok(())
            }
            _ => self.add_failure(out, case, outcome),
        };
        result.context("cannot write the details of the report to a temporary file")
    }

    fn finish(self: Box<Self>, out: &mut Console, results: &Results) -> Result<()> {
        let Some(result) = results.solutions.first() else { return Ok(()) };
        let max_changed_names = self.limit(MAX_CHANGED_CASE_NAMES);
        self.print_details(out, result.input_counts.wrong_problem())?;

        if let Some(advice) = failure::advice(result) {
            out.line(advice);
        }
        if let Some(advice) = summary::unexpected_pass_advice(result) {
            out.line(paint(ERROR, advice));
        }
        if let Some(hint) = summary::few_boards_hint(results) {
            out.line(hint);
        }
        for line in summary::baseline_changes(results, max_changed_names) {
            out.line(line);
        }
        for line in summary::not_judged_lines(results.not_judged, usize::MAX) {
            out.line(line);
        }
        print_left_out(out, &results.left_out());
        out.line(summary::headline_with_usage(results, result));
        Ok(())
    }
}

/// Formats the columns of a case's line: its time, its peak memory if a program ran, and its name.
fn format_columns(case: Case, outcome: &Outcome) -> String {
    let name = case.file().display_name();
    match &outcome.run {
        Some(run) => format!(
            "{:>7} {:>8}  {name}",
            style::format_duration(run.usage.cpu_or_wall_time()),
            run.usage.peak_memory.map(style::format_megabytes).unwrap_or_default()
        ),
        None => format!("{:>7}  {name}", style::format_duration(outcome.time)),
    }
}

fn format_failure_line(case: Case, outcome: &Outcome) -> String {
    let (color, remark) = match (outcome.is_known_failure(), outcome.is_flaky) {
        (true, _) => (WARNING, " (known)"),
        (false, true) => (ERROR, " (flaky)"),
        (false, false) => (ERROR, ""),
    };
    format!(
        "{} {}  {}{remark}",
        paint(color.bold(), "FAIL"),
        format_columns(case, outcome),
        paint(color, failure::verdict_label(outcome))
    )
}
