//! Sums up a whole run.

use std::collections::HashSet;

use anstyle::Style;

use super::problem;
use crate::judge::{Results, SolutionResult, SolutionStatus};
use crate::spec::{BoardCount, NotJudged, ProblemKind, View};
use crate::suite::BUILTIN_PREFIX;
use crate::text::style::{self, ERROR, SUCCESS, WARNING, paint};
use crate::text::words::{abbreviated_list, pluralize};
use crate::text::{escape, path_to_name};

const MAX_RUN_ERROR_BYTES: usize = 4000;

/// The most files that a terminal report names as not judged, unless it is verbose.
pub const MAX_NOT_JUDGED_LINES: usize = 10;

/// For a single solution it counts cases: "41 passed, 1 failed in 1.9 ms for main.c". For a table
/// it counts solutions: "3 solutions on 42 cases: 2 passed, 1 failed in 1.25 s".
pub fn headline(results: &Results, view: View) -> String {
    match (view, &results.solutions[..]) {
        (View::SingleSolution, [result]) => single_solution_headline(results, result),
        _ => table_headline(results, view),
    }
}

/// The heading of a page or a step summary, which is read without the exit code.
pub fn title(results: &Results, view: View) -> String {
    let status = results.ending.status();
    match results.ending.error() {
        None => headline(results, view),
        Some(_) if results.is_empty() => format!("{status}: nothing was judged"),
        Some(_) => format!("{status}: {}", headline(results, view)),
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
    counts += &further_count(result.unexpected_passes.len(), "unexpectedly passed", ERROR.bold());
    let headline =
        format!("{counts}{} for {name}", omissions_and_time(results, View::SingleSolution));
    match result.problem.spec.origin.as_ref().filter(|_| result.solution.source.is_some()) {
        Some(origin) => {
            format!("{headline} on {}{}", problem::short_name(origin), more_cases_hint(results))
        }
        None => headline,
    }
}

fn table_headline(results: &Results, view: View) -> String {
    let mut headline = pluralize(results.solutions.len(), "solution");
    if view == View::TableOfProblems {
        headline += &format!(" to {}", pluralize(problem_count(results), "problem"));
    } else {
        let problems = results.solutions.chunk_by(|a, b| std::ptr::eq(a.problem, b.problem));
        let cases = problems.flat_map(|same| same.iter().map(SolutionResult::total).min()).sum();
        headline += &format!(" on {}", pluralize(cases, "case"));
        let origins = results.problems.iter().flat_map(|problem| &problem.spec.origin);
        if let [origin] = Vec::from_iter(origins.collect::<HashSet<_>>())[..] {
            headline += &format!(" of {}", problem::short_name(origin));
        }
    }
    let [failed, skipped] =
        [SolutionStatus::Failed, SolutionStatus::Skipped].map(|status| results.count(status));
    let counts = format_counts(results.passed(), failed, skipped);
    headline += &format!(": {counts}{}", omissions_and_time(results, view));
    for notice in partial_run_notices(results) {
        headline += &format!(" ({})", paint(WARNING, notice));
    }
    headline + more_cases_hint(results)
}

/// Solutions in several directories may share a problem.
pub fn problem_count(results: &Results) -> usize {
    results.problems.iter().map(|problem| &problem.spec.origin).collect::<HashSet<_>>().len()
}

/// A few boards miss most mistakes, so a pass on them names the built-in ones.
fn more_cases_hint(results: &Results) -> &'static str {
    let passes_few_boards = |result: &SolutionResult| {
        let mut paths = result.problem.spec.cases.paths.iter().map(path_to_name);
        matches!(result.problem.spec.kind, ProblemKind::Snakes(_))
            && !paths.any(|path| path.starts_with(BUILTIN_PREFIX.as_bytes()))
            && result.passed > 0
            && !result.has_failed()
    };
    if results.solutions.iter().any(passes_few_boards) { "; `builtin:` has more cases" } else { "" }
}

/// The number of cases that the filters have dropped or, for `verify`, of solutions.
pub fn excluded_count(results: &Results, view: View) -> usize {
    match view {
        View::TableOfProblems => results.excluded_solutions,
        _ => results.problems.iter().map(|problem| problem.suite.excluded_count).sum(),
    }
}

/// Formats ", 3 excluded, 1 gone, 2 not judged in 5 ms", with only the counts that are not zero.
fn omissions_and_time(results: &Results, view: View) -> String {
    let mut text = match (excluded_count(results, view), view) {
        (count @ 1.., View::Table) => format!(", {} excluded", pluralize(count, "case")),
        (count, _) => further_count(count, "excluded", Style::new()),
    };
    for same in results.gaps().chunk_by(|first, second| first.kind == second.kind) {
        text += &further_count(same.len(), &same[0].kind.replace('-', " "), ERROR.bold());
    }
    format!("{text} in {}", style::format_duration(results.time))
}

fn format_counts(passed: usize, failed: usize, skipped: usize) -> String {
    let passed = style::paint_if_nonzero(passed, SUCCESS, format!("{passed} passed"));
    let failed = style::paint_if_nonzero(failed, ERROR.bold(), format!("{failed} failed"));
    format!("{passed}, {failed}{}", further_count(skipped, "skipped", WARNING))
}

/// Formats ", 3 skipped", or nothing if the count is zero.
pub fn further_count(count: usize, label: &str, color: Style) -> String {
    if count == 0 {
        String::new()
    } else {
        format!(", {}", paint(color, format!("{count} {label}")))
    }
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

/// A heading and up to `max_files` files with their reasons, or nothing if there are no files.
pub fn not_judged_lines<'a>(
    files: impl IntoIterator<Item = &'a NotJudged>,
    max_files: usize,
) -> Vec<String> {
    let mut files = Vec::from_iter(files);
    if files.is_empty() {
        return Vec::new();
    }
    files.sort_by_key(|file| !file.is_failure);
    let mut lines = vec![paint(WARNING, format!("{} not judged:", pluralize(files.len(), "file")))];
    for NotJudged { path, reason, is_failure } in files.iter().take(max_files) {
        let mark = style::failure_mark(*is_failure);
        lines.push(format!("  {mark}{}: {reason}", escape::path(path)));
    }
    if let omitted @ 1.. = files.len().saturating_sub(max_files) {
        lines.push(format!("  and {omitted} more; a report in JSON lists them all"));
    }
    lines
}

/// Explains a failure on cases of which only some are boards, in case the game was meant.
pub fn few_boards_hint(results: &Results) -> Option<String> {
    let mut failed = results.solutions.iter().filter(|result| result.has_failed());
    let BoardCount { valid, inputs } =
        failed.find_map(|result| result.problem.spec.boards_among_inputs)?;
    let reason = format!("the valid boards are only {valid} of {}", pluralize(inputs, "input"));
    Some(paint(
        WARNING,
        format!("the problem is not taken for Snakes and Ladders, because {reason}"),
    ))
}

/// A heading, and then a line for each kind of change that names up to `max_names` cases. Without
/// a baseline there are no lines.
pub fn baseline_changes(results: &Results, max_names: usize) -> Vec<String> {
    let Some(changes) = &results.changes else { return Vec::new() };
    let kinds = [
        ("newly failing", ERROR, &changes.newly_failing),
        ("gone", ERROR, &changes.gone),
        ("slower", WARNING, &changes.slower),
        ("fixed", SUCCESS, &changes.fixed),
        ("added", SUCCESS, &changes.added),
    ];
    let mut lines = vec!["changes since the baseline:".to_owned()];
    for (kind, color, cases) in kinds.into_iter().filter(|(.., cases)| !cases.is_empty()) {
        let label = paint(color, format!("{} {kind}:", cases.len()));
        let names = cases.iter().map(|name| escape::name(name.as_bytes()));
        lines.push(format!("  {label} {}", abbreviated_list(names, max_names)));
    }
    if lines.len() == 1 { vec!["nothing has changed since the baseline".to_owned()] } else { lines }
}
