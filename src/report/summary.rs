//! Sums up a whole run, or one solution. All report formats share this wording.
//!
//! The returned text may contain ANSI colours. A report that does not go to a terminal must strip
//! them.

use std::collections::HashSet;
use std::sync::atomic::Ordering::Relaxed;

use anstyle::Style;

use super::{build_error, failure, problem, stderr};
use crate::judge::{
    Contradiction, Ending, FailedCase, Gap, Highest, Results, SolutionResult, SolutionStatus,
    VerdictKind,
};
use crate::program::Pypy;
use crate::spec::{BoardCount, KattisVerdict, LIMIT_CASE_COUNT, NotJudged, View};
use crate::text::escape;
use crate::text::style::{self, ERROR, SUCCESS, WARNING, paint};
use crate::text::words::{abbreviated_list, pluralize};

const MAX_UNEXPECTED_PASS_NAMES: usize = 5;

/// The most characters of a program's error message that the explanation of a row quotes.
const MAX_ERROR_CHARS: usize = 100;

const MAX_RUN_ERROR_BYTES: usize = 4000;

/// The most files that a terminal report names as not judged, unless it is verbose.
pub const MAX_NOT_JUDGED_LINES: usize = 10;

/// Returns the totals of a run on one line.
///
/// For a single solution it counts cases: "41 passed, 1 failed in 1.9 ms for main.c". For a table
/// it counts solutions: "3 solutions on 42 cases: 2 passed, 1 failed in 1.25 s".
pub fn headline(results: &Results, view: View) -> String {
    match (view, &results.solutions[..]) {
        (View::SingleSolution, [result]) => single_solution_headline(results, result),
        _ => table_headline(results, view),
    }
}

/// Returns the heading of a page or a step summary, which is read without the exit code.
pub fn title(results: &Results, view: View) -> String {
    match results.ending {
        Ending::Pass | Ending::Fail => headline(results, view),
        Ending::Error(_) | Ending::Interrupted => {
            format!("{}: {}", results.ending.status(), headline(results, view))
        }
    }
}

/// A compiler's message can be longer than a whole page or step summary may be.
pub fn start_of_error(error: &str) -> &str {
    &error[..error.floor_char_boundary(MAX_RUN_ERROR_BYTES)]
}

fn single_solution_headline(results: &Results, result: &SolutionResult) -> String {
    let name = result.solution.display_name();
    if result.solution.build_error().is_some() {
        return format!("{name} failed to build");
    }

    let mut counts = format_counts(result.passed, result.failed, result.skipped);
    if result.known > 0 {
        counts += &format!(", {}", paint(WARNING, pluralize(result.known, "known failure")));
    }
    if let passes @ [_, ..] = &result.unexpected_passes[..] {
        counts += ", ";
        counts += &format_count(passes.len(), "unexpectedly passed", ERROR.bold());
    }
    counts += &format_excluded(results, View::SingleSolution);
    counts += &format_gaps(results);
    let headline = format!("{counts} in {} for {name}", style::format_duration(results.time));
    match &result.problem.origin {
        Some(origin) if result.solution.source.is_some() => {
            format!("{headline} on {}{}", problem::short_name(origin), more_cases_hint(results))
        }
        _ => headline,
    }
}

/// A few boards miss most mistakes, so a pass on them names the built-in ones.
fn more_cases_hint(results: &Results) -> &'static str {
    let passes_few_boards = |result: &SolutionResult| {
        result.problem.lacks_builtin_cases && result.passed > 0 && !result.has_failed()
    };
    if results.solutions.iter().any(passes_few_boards) { "; `builtin:` has more cases" } else { "" }
}

fn table_headline(results: &Results, view: View) -> String {
    let counts = format_counts(
        results.passed(),
        results.count(SolutionStatus::Failed),
        results.count(SolutionStatus::Skipped),
    ) + &format_excluded(results, view)
        + &format_gaps(results);
    let subject = match view {
        View::TableOfProblems => format!("to {}", pluralize(results.problem_count(), "problem")),
        _ => {
            let origins: HashSet<_> =
                results.problems.iter().flat_map(|problem| &problem.origin).collect();
            let cases = pluralize(results.case_count(), "case");
            match Vec::from_iter(origins)[..] {
                [origin] => format!("on {cases} of {}", problem::short_name(origin)),
                _ => format!("on {cases}"),
            }
        }
    };
    let mut headline = format!(
        "{} {subject}: {counts} in {}",
        pluralize(results.solutions.len(), "solution"),
        style::format_duration(results.time)
    );
    for notice in partial_run_notices(results) {
        headline += &format!(" ({})", paint(WARNING, notice));
    }
    headline + more_cases_hint(results)
}

/// Returns the number of cases that the filters have dropped or, for `verify`, of solutions.
pub fn excluded_count(results: &Results, view: View) -> usize {
    match view {
        View::TableOfProblems => results.excluded_solutions,
        View::SingleSolution | View::Table => results.excluded_cases(),
    }
}

/// Formats ", 3 excluded", or nothing if the filters have dropped nothing.
fn format_excluded(results: &Results, view: View) -> String {
    match (excluded_count(results, view), view) {
        (0, _) => String::new(),
        (count, View::Table) => format!(", {} excluded", pluralize(count, "case")),
        (count, _) => format!(", {count} excluded"),
    }
}

/// Formats ", 1 gone, 2 not judged", as far as there are any.
fn format_gaps(results: &Results) -> String {
    let gaps = results.gaps();
    let format_kind = |same: &[Gap]| {
        format!(", {}", format_count(same.len(), &same[0].kind.replace('-', " "), ERROR.bold()))
    };
    gaps.chunk_by(|first, second| first.kind == second.kind).map(format_kind).collect()
}

/// Says what the verdict of a solution does not show.
pub fn notes(result: &SolutionResult) -> Vec<String> {
    let name = result.solution.display_name();
    let mut notes = Vec::new();
    match result.solution.program().map(|program| &program.pypy) {
        Some(Pypy::NotInstalled)
            if result.has_failed() && result.verdict() == VerdictKind::TimeLimit =>
        {
            notes.push(format!(
                "the limit may be meant for PyPy; install `pypy3`, which may run {name} in time"
            ));
        }
        Some(Pypy::SecondTry { was_needed, .. }) if was_needed.load(Relaxed) => {
            notes.push(format!("{name} is too slow for CPython, so it was run with PyPy"));
        }
        _ => {}
    }
    if result.dropped == LIMIT_CASE_COUNT as usize && result.verdict() == VerdictKind::Pass {
        notes.push(format!(
            "the speed of {name} was not tested, because the validator gives no limit case"
        ));
    }
    notes
}

/// Advises on the known failures that have passed, if there are any.
pub fn unexpected_pass_advice(result: &SolutionResult) -> Option<String> {
    let names = result.unexpected_passes.iter().map(|case| case.file().display_name());
    let names = abbreviated_list(names, MAX_UNEXPECTED_PASS_NAMES);
    (!names.is_empty()).then(|| format!("{names}: {}", failure::UNEXPECTED_PASS))
}

/// Says how many solutions passed on only some of their cases, and how many had cases skipped after
/// a failure.
pub fn partial_run_notices(results: &Results) -> Vec<String> {
    let mut notices = Vec::new();
    let unconfirmed = results.count(SolutionStatus::Unconfirmed);
    if unconfirmed > 0 {
        notices.push(format!("{unconfirmed} unconfirmed, because some cases did not run"));
    }
    let stopped = results.solutions.iter().filter(|result| result.stopped_early()).count();
    if stopped > 0 {
        let solutions = pluralize(stopped, "solution");
        notices.push(format!("cases were skipped for {solutions}, which might have passed more"));
    }
    notices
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
    style::paint_if_nonzero(number, color, format!("{number} {label}"))
}

/// Adds to the [`headline`] how close a program came to its time limit.
pub fn headline_with_slowest(results: &Results, result: &SolutionResult) -> String {
    let headline = headline(results, View::SingleSolution);
    let Some((slowest, program)) = result.slowest.zip(result.solution.program()) else {
        return headline;
    };
    let (time, limit) =
        (style::format_duration(slowest.value), style::format_seconds(program.time_limit));
    let clock = if result.lacks_cpu_time { " wall-clock" } else { "" };
    format!("{headline} (slowest: {time} of {limit}{clock})")
}

/// Returns the [`headline`] of a single solution's run, together with its slowest case and, if a
/// program ran, its peak memory.
pub fn headline_with_usage(results: &Results, result: &SolutionResult) -> String {
    let headline = headline(results, View::SingleSolution);
    let Some(slowest) = result.slowest else { return headline };
    let longest_time = style::format_duration(slowest.value);
    let slowest_case = slowest.case.display_name();
    let Some(program) = result.solution.program() else {
        return format!("{headline} (slowest: {slowest_case}, {longest_time})");
    };

    let time_limit = style::format_seconds(program.time_limit);
    let time_kind = if result.lacks_cpu_time { "wall-clock" } else { "CPU" };
    let mut text =
        format!("slowest:     {longest_time} of {time_limit} {time_kind}, {slowest_case}\n");
    if let Some(Highest { value: peak_bytes, case }) = result.peak_memory {
        text += &format!(
            "peak memory: {} of {}, {}\n",
            style::format_megabytes(peak_bytes),
            style::format_megabytes(program.memory_limit()),
            case.display_name()
        );
    }
    text + &headline
}

/// Returns one line that explains a solution's result, or `None` if it simply passed.
///
/// The line gives the compiler's first error, or how the solution contradicts its expected verdict,
/// or else its first failed case.
pub fn explain_result(result: &SolutionResult) -> Option<String> {
    if let Some(error) = result.problem.error() {
        // The first line names the helper program, so that the solution does not get the blame.
        let (introduction, cause) = (error.lines().next()?, build_error::first_error(error).trim());
        let is_whole = introduction.contains(cause);
        return Some(if is_whole {
            introduction.to_owned()
        } else {
            format!("{introduction} {cause}")
        });
    }
    if let Some(error) = result.solution.build_error() {
        return Some(build_error::first_error(error).trim().to_owned());
    }
    let first_failure = result.first_failure.as_ref().map(describe_failure);
    if result.contradiction().is_none()
        && let Some(advice) = unexpected_pass_advice(result)
    {
        return Some(match first_failure {
            Some(failure) => format!("{failure}; {advice}"),
            None => advice,
        });
    }
    let Some(expected) = &result.solution.expected_verdicts else { return first_failure };

    let expectation = escape::text(&expected.name);
    let margin = expected
        .time_margin
        .map(|margin| format!(" (--strict multiplies its time limit by {margin:.2})"));
    let margin = margin.unwrap_or_default();
    match result.contradiction() {
        Some(Contradiction::Forbidden(failure)) => {
            let verdict = failure.outcome.verdict.to_kattis().description();
            Some(format!(
                "`{expectation}` does not allow {verdict}: {}{margin}",
                describe_failure(failure)
            ))
        }
        Some(Contradiction::Missing(required)) => {
            Some(describe_missing_verdict(required, result) + &margin)
        }
        None if result.status() == SolutionStatus::Unconfirmed => {
            let notice = format!("`{expectation}` is unconfirmed, because some cases did not run");
            Some(match first_failure {
                Some(failure) => format!("{notice}; {failure}"),
                None => notice,
            })
        }
        None => first_failure,
    }
}

fn describe_failure(FailedCase { case, outcome }: &FailedCase) -> String {
    let name = case.file().display_name();
    let mut message = failure::message(outcome);
    if outcome.verdict.kind() == VerdictKind::RuntimeError
        && let Some(error) = outcome.run.as_ref().and_then(|run| stderr::named_error(&run.stderr))
    {
        message += &format!(": {}", escape::error_line(error, MAX_ERROR_CHARS));
    }
    // A package may forbid passing a case, and such a case has no message.
    if message.is_empty() { name } else { format!("{name}: {message}") }
}

fn describe_missing_verdict(required: &[KattisVerdict], result: &SolutionResult) -> String {
    let required: Vec<&str> = required.iter().map(|verdict| verdict.description()).collect();
    let actual = if result.failed == 0 { "every case passed" } else { "no case had that verdict" };
    format!("expected {}, but {actual}", required.join(" or "))
}

/// Lists the files that were not judged: a heading, and then up to `max_files` of them with their
/// reasons. Returns no lines if there are none.
pub fn not_judged_lines(files: &[NotJudged], max_files: usize) -> Vec<String> {
    if files.is_empty() {
        return Vec::new();
    }
    let mut lines = vec![paint(WARNING, format!("{} not judged:", pluralize(files.len(), "file")))];
    let (failures, others): (Vec<_>, Vec<_>) = files.iter().partition(|file| file.is_failure);
    for NotJudged { path, reason, is_failure } in failures.into_iter().chain(others).take(max_files)
    {
        lines.push(format!(
            "  {}{}: {reason}",
            style::failure_mark(*is_failure),
            escape::path(path)
        ));
    }
    if files.len() > max_files {
        lines.push(format!(
            "  and {} more; a report in JSON lists them all",
            files.len() - max_files
        ));
    }
    lines
}

/// Explains a failure on cases of which only some are boards, in case the game was meant.
pub fn few_boards_hint(results: &Results) -> Option<String> {
    let mut failed = results.solutions.iter().filter(|result| result.has_failed());
    let BoardCount { valid, inputs } =
        failed.find_map(|result| result.problem.boards_among_inputs)?;
    let hint = format!(
        "the problem is not taken for Snakes and Ladders, because the valid boards are only \
         {valid} of {}",
        pluralize(inputs, "input")
    );
    Some(paint(WARNING, hint))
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
