//! Reports a run as a single HTML page that needs no other file, no script and no network access.

mod budget;
mod charts;
mod failures;
mod row;

use std::io::Write;

use anyhow::Result;
use budget::{ByteBudget, render_omission_note};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use row::{Row, SolutionData};

use super::console::Console;
use super::reporter::Reporter;
use super::{problem, solution, summary};
use crate::judge::{Ending, Event, PreparedProblem, Results};
use crate::spec::View;
use crate::suite::{ReportSignature, left_out};
use crate::text::escape;
use crate::text::style::{self, strip_colors};
use crate::text::words::{abbreviated_list, pluralize};

/// The most failed solutions that are named among the causes of a failed run.
const MAX_FAILED_SOLUTIONS: usize = 10;

/// The most cases or files that are named for any other cause.
const MAX_NAMES_PER_CAUSE: usize = 3;

/// The most cases that are named for each kind of change since the baseline.
const MAX_CHANGED_CASE_NAMES: usize = 100;

/// A note with more lines than this below its heading starts collapsed.
const MAX_EXPANDED_LINES: usize = 5;

const COLUMN_TITLES: [&str; 5] = ["Solution", "Verdict", "Passed", "Slowest", "Memory"];

pub struct HtmlReporter {
    view: View,
    solution_count: usize,
    finished: Vec<SolutionData>,
    current: SolutionData,
}

impl HtmlReporter {
    pub const SIGNATURE: ReportSignature = &[r#"<meta name="generator" content="snakejudge "#];

    pub fn new(problems: &[PreparedProblem], view: View) -> HtmlReporter {
        let solution_count = problems.iter().map(|problem| problem.solutions.len()).sum();
        HtmlReporter {
            view,
            solution_count,
            finished: Vec::new(),
            current: SolutionData::default(),
        }
    }
}

impl Reporter for HtmlReporter {
    fn handle(&mut self, _out: &mut Console, event: Event) -> Result<()> {
        if let Event::CaseFinished { result, case, outcome } = event {
            self.current.add(result.solution, case, outcome, self.solution_count);
        } else if let Event::SolutionFinished(result) = event {
            self.current.finish(result);
            self.finished.push(std::mem::take(&mut self.current));
        }
        Ok(())
    }

    fn finish(self: Box<Self>, out: &mut dyn Write, results: &Results) -> Result<()> {
        let mut rows = Vec::new();
        for (result, data) in results.solutions.iter().zip(self.finished) {
            let anchor = format!("solution-{}", rows.len() + 1);
            let origin = result.problem.spec.origin.as_ref();
            rows.push(Row { anchor, name: result.solution.display_name(), origin, result, data });
        }
        Ok(out.write_all(render_page(results, &rows, self.view).0.as_bytes())?)
    }
}

fn render_page(results: &Results, rows: &[Row], view: View) -> Markup {
    let title = strip_colors(&summary::title(results, view));
    let failed: Vec<&Row> = rows.iter().filter(|row| row.result.has_failed()).collect();
    let notes = [
        summary::baseline_changes(results, MAX_CHANGED_CASE_NAMES),
        Vec::from_iter(summary::few_boards_hint(results)),
        left_out::summary_lines(&results.left_out()),
        summary::not_judged_lines(results.not_judged, usize::MAX),
    ];
    let mut budget = ByteBudget::NOTES;
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                // `HtmlReporter::SIGNATURE` looks for this element to recognise an earlier report.
                meta name="generator" content={ "snakejudge " (env!("CARGO_PKG_VERSION")) };
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy"
                    content="default-src 'none'; style-src 'unsafe-inline'";
                title { (title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                h1 { (title) }
                @if !matches!(results.ending, Ending::Pass) { (render_causes(results, &failed)) }
                @for lines in &notes { (render_note(lines, &mut budget)) }
                @if !results.is_empty() { (render_table(rows, view)) }
                (charts::render_grid(rows))
                (charts::render_times(rows))
                (failures::render_failures(&failed, view))
            }
        }
    }
}

/// Lists everything that fails the run. Each failed solution has a link to its failures.
fn render_causes(results: &Results, failed: &[&Row]) -> Markup {
    let gaps = results.gaps();
    let names_of = |kind| -> Vec<String> {
        gaps.iter().filter(|gap| gap.kind == kind).map(|gap| escape::name(&gap.name)).collect()
    };
    let passes = results.solutions.iter().flat_map(|result| &result.unexpected_passes);
    let passes = passes.map(|case| case.file().display_name()).collect();
    let causes = [
        (names_of("gone"), "case", "gone since the baseline"),
        (names_of("not-judged"), "file", "not judged"),
        (passes, "known failure", "passed unexpectedly"),
    ];
    html! {
        section.causes {
            h2 { "Why this run failed" }
            @if let Some(error) = results.ending.error() { pre { (summary::start_of_error(error)) } }
            @for (names, noun, predicate) in causes.into_iter().filter(|(names, ..)| !names.is_empty()) {
                p {
                    b { (pluralize(names.len(), noun)) " " (predicate) ":" } " "
                    (abbreviated_list(names.into_iter(), MAX_NAMES_PER_CAUSE))
                }
            }
            @if !failed.is_empty() {
                p { b { (pluralize(failed.len(), "solution")) " failed:" } }
                ul {
                    @for row in failed.iter().take(MAX_FAILED_SOLUTIONS) {
                        li { (row.render_verdict()) " " a href={ "#" (row.anchor) } { (row.name) } }
                    }
                    @if failed.len() > MAX_FAILED_SOLUTIONS {
                        li { "and " (failed.len() - MAX_FAILED_SOLUTIONS) " more, marked ✗ in the table" }
                    }
                }
            }
        }
    }
}

/// The first line of a note is the heading for the others.
fn render_note(lines: &[String], budget: &mut ByteBudget) -> Markup {
    let Some((heading, items)) = lines.split_first() else { return html! {} };
    let heading = strip_colors(heading);
    if items.is_empty() {
        return html! { p { (heading) } };
    }
    let (list, omitted) =
        budget.fit_items(items.iter().map(|item| html! { li { (strip_colors(item).trim()) } }));
    html! {
        details open[items.len() <= MAX_EXPANDED_LINES] {
            summary { (heading.trim_end_matches(':')) }
            ul { (list) }
            (render_omission_note(omitted))
        }
    }
}

/// The rows of a problem that has a directory follow a heading that names it.
fn render_table(rows: &[Row], view: View) -> Markup {
    let mut budget = ByteBudget::TABLE;
    let (body, omitted) = budget.fit_items(rows.iter().enumerate().map(|(index, row)| {
        let is_new_problem = index == 0 || rows[index - 1].origin != row.origin;
        let result = row.result;
        html! {
            @if let Some(origin) = row.origin.filter(|_| is_new_problem && view.is_table()) {
                tr.problem { th colspan=(COLUMN_TITLES.len()) { (problem::full_name(origin)) } }
            }
            tr {
                td {
                    span.name { (row.name) }
                    @if let Some(reason) = solution::explain(result) { small { (reason) } }
                    @if let Some(mistake) = result.likely_mistake {
                        small { "likely mistake: " (mistake.description) }
                    }
                }
                td { (row.render_verdict()) }
                td { @if result.total() > 0 { (result.passed) "/" (result.total()) } }
                td { @if let Some((time, _)) = result.slowest { (style::format_duration(time)) } }
                td { @if let Some((bytes, _)) = result.peak_memory { (style::format_megabytes(bytes)) } }
            }
        }
    }));
    html! {
        table {
            thead { tr { @for title in COLUMN_TITLES { th { (title) } } } }
            tbody { (body) }
        }
        (render_omission_note(omitted))
    }
}
