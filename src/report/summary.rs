//! Sums up a whole run, or one solution. All report formats share this wording.
//!
//! The returned text may contain ANSI colours. A report that does not go to a terminal must strip
//! them.

use anstyle::Style;

use super::{build_error, failure};
use crate::judge::{Results, Summary};
use crate::text::escape;
use crate::text::style::{self, ERROR, SUCCESS, WARNING, paint};
use crate::text::words::{abbreviated_list, count};

/// Returns the totals of a run on one line.
///
/// For a single solution it counts cases: "41 passed, 1 failed in 1.9 ms for main.c". For a table
/// it counts solutions: "3 solutions on 42 cases: 2 passed, 1 failed in 1.25 s".
pub fn headline(results: &Results, is_table: bool) -> String {
    match &results.rows[..] {
        [summary] if !is_table => single_solution_headline(results, summary),
        _ => table_headline(results),
    }
}

fn single_solution_headline(results: &Results, summary: &Summary) -> String {
    let name = summary.solution.display_name();
    if summary.solution.build_error().is_some() {
        return format!("{name} failed to build");
    }

    let mut counts = format_counts(summary.passed, summary.failed, summary.skipped);
    if let Some(changes) = &results.changes
        && !changes.gone.is_empty()
    {
        counts += ", ";
        counts += &format_count(changes.gone.len(), "gone", ERROR.bold());
    }
    format!("{counts} in {} for {name}", style::time(results.time))
}

fn table_headline(results: &Results) -> String {
    let passed = results.passed();
    let failed = results.failed();
    let skipped = results.rows.len() - passed - failed;
    format!(
        "{} on {}: {} in {}",
        count(results.rows.len(), "solution"),
        count(results.suite.len(), "case"),
        format_counts(passed, failed, skipped),
        style::time(results.time)
    )
}

/// Formats "3 passed, 1 failed, 2 skipped". The last part is omitted if nothing was skipped.
fn format_counts(passed: usize, failed: usize, skipped: usize) -> String {
    let mut parts =
        vec![format_count(passed, "passed", SUCCESS), format_count(failed, "failed", ERROR.bold())];
    if skipped > 0 {
        parts.push(format_count(skipped, "skipped", WARNING));
    }
    parts.join(", ")
}

/// Formats "3 passed", in `color` unless the number is zero.
fn format_count(number: usize, label: &str, color: Style) -> String {
    style::tally(number, color, format!("{number} {label}"))
}

/// Returns the [`headline`] of a single solution's run, together with its slowest case and, if a
/// program ran, its peak memory.
pub fn headline_with_usage(results: &Results, summary: &Summary) -> String {
    let headline = headline(results, false);
    let Some((longest_time, slowest_case)) = summary.slowest else { return headline };
    let longest_time = style::time(longest_time);
    let slowest_case = slowest_case.display_name();
    let Some(program) = summary.solution.program() else {
        return format!("{headline} (slowest: {slowest_case}, {longest_time})");
    };

    let time_limit = style::seconds(program.time_limit);
    let time_kind = if summary.lacks_cpu_time { "wall-clock" } else { "CPU" };
    let mut text =
        format!("slowest:     {longest_time} of {time_limit} {time_kind}, {slowest_case}\n");
    if let Some((peak_bytes, case)) = summary.peak_memory {
        text += &format!(
            "peak memory: {} of {}, {}\n",
            style::megabytes(peak_bytes),
            style::megabytes(program.memory_limit()),
            case.display_name()
        );
    }
    text + &headline
}

/// Returns one line that says why a solution failed: the compiler's first error, or else the first
/// failed case. For a package's submission, it also says if the expected verdict was not met.
pub fn failure_reason(summary: &Summary) -> Option<String> {
    let reason = if let Some(error) = summary.solution.build_error() {
        Some(build_error::first_error(error).trim().to_owned())
    } else if let Some((case, outcome)) = &summary.first_failure {
        Some(format!("{}: {}", case.file().display_name(), failure::message(outcome)))
    } else {
        None
    };

    match &summary.solution.expected_verdicts {
        Some(expected_verdicts) if summary.has_failed() => Some(format!(
            "expected the verdict for `{}`, but {}",
            escape::text(&expected_verdicts.directory),
            match reason {
                Some(reason) => format!("got this result: {reason}"),
                None => "every case passed".to_owned(),
            }
        )),
        _ => reason,
    }
}

/// Describes what has changed since the baseline: a heading, and then a line for each kind of
/// change that names up to `max_names` cases. Returns no lines if the run has no baseline.
pub fn baseline_changes(results: &Results, max_names: usize) -> Vec<String> {
    let Some(changes) = &results.changes else { return Vec::new() };
    let kinds = [
        ("newly failing", ERROR, &changes.newly_failing),
        ("gone", ERROR, &changes.gone),
        ("slower", WARNING, &changes.slower),
        ("fixed", SUCCESS, &changes.fixed),
        ("added", SUCCESS, &changes.added),
    ];

    let mut lines = Vec::new();
    for (kind, color, cases) in kinds {
        if !cases.is_empty() {
            let label = paint(color, format!("{} {kind}:", cases.len()));
            let names = cases.iter().map(|name| escape::name(name.as_bytes()));
            lines.push(format!("  {label} {}", abbreviated_list(names, max_names)));
        }
    }

    let heading = if lines.is_empty() {
        "nothing has changed since the baseline"
    } else {
        "changes since the baseline:"
    };
    lines.insert(0, heading.to_owned());
    lines
}
