//! Renders what comes right below the headline: why the run failed, and the notes about it.

use maud::{Markup, html};

use super::budget::ByteBudget;
use super::row::Row;
use crate::judge::{Ending, Results};
use crate::report::summary;
use crate::suite::left_out;
use crate::text::escape;
use crate::text::style::strip_colors;
use crate::text::words::{abbreviated_list, pluralize};

/// The most failed solutions that are named among the causes of a failed run.
const MAX_FAILED_SOLUTIONS: usize = 10;

/// The most cases or files that are named for any other cause.
const MAX_NAMES_PER_CAUSE: usize = 3;

/// The most cases that are named for each kind of change since the baseline.
const MAX_CHANGED_CASE_NAMES: usize = 100;

/// A note with more lines than this below its heading starts collapsed.
const MAX_EXPANDED_LINES: usize = 5;

/// Renders a box with everything that fails the run, or nothing if the run passed.
pub fn render_causes(results: &Results, rows: &[Row]) -> Markup {
    let mut causes = Vec::new();
    let gaps = results.gaps();
    for (kind, noun, predicate) in
        [("gone", "case", "gone since the baseline"), ("not-judged", "file", "not judged")]
    {
        let of_kind = gaps.iter().filter(|gap| gap.kind == kind);
        let names: Vec<String> = of_kind.map(|gap| escape::name(&gap.name)).collect();
        causes.push(render_cause(names.into_iter(), noun, predicate));
    }
    let passes = rows.iter().flat_map(|row| &row.result.unexpected_passes);
    let names: Vec<String> = passes.map(|case| case.file().display_name()).collect();
    causes.push(render_cause(names.into_iter(), "known failure", "passed unexpectedly"));
    causes.push(render_failed_solutions(rows));
    render_cause_box(&results.ending, &causes)
}

pub fn render_cause_box(ending: &Ending, causes: &[Option<Markup>]) -> Markup {
    html! {
        @if !matches!(ending, Ending::Pass) {
            section.causes {
                h2 { "Why this run failed" }
                @if let Some(error) = ending.error() { pre { (summary::start_of_error(error)) } }
                @for cause in causes.iter().flatten() { (cause) }
            }
        }
    }
}

/// Renders a line such as "2 cases gone since the baseline: a, b", unless there are no names.
fn render_cause(
    names: impl ExactSizeIterator<Item = String>,
    noun: &str,
    predicate: &str,
) -> Option<Markup> {
    let count = names.len();
    (count > 0).then(|| {
        let list = abbreviated_list(names, MAX_NAMES_PER_CAUSE);
        html! { p { b { (pluralize(count, noun)) " " (predicate) ":" } " " (list) } }
    })
}

/// Lists the first solutions that failed, each with a link to its failures.
fn render_failed_solutions(rows: &[Row]) -> Option<Markup> {
    let failed: Vec<&Row> = rows.iter().filter(|row| row.result.has_failed()).collect();
    if failed.is_empty() {
        return None;
    }
    Some(html! {
        p { b { (pluralize(failed.len(), "solution")) " failed:" } }
        ul {
            @for row in failed.iter().take(MAX_FAILED_SOLUTIONS) {
                li { (row.render_verdict()) " " a href={ "#" (row.anchor()) } { (row.name()) } }
            }
            @if failed.len() > MAX_FAILED_SOLUTIONS {
                li { "and " (failed.len() - MAX_FAILED_SOLUTIONS) " more, marked ✗ in the table" }
            }
        }
    })
}

/// Renders the changes since the baseline, and the files that were left out or not judged.
pub fn render_notes(results: &Results) -> Markup {
    let notes = [
        summary::baseline_changes(results, MAX_CHANGED_CASE_NAMES),
        Vec::from_iter(summary::few_boards_hint(results)),
        left_out::summary_lines(&results.left_out()),
        summary::not_judged_lines(results.not_judged, usize::MAX),
    ];
    let mut budget = ByteBudget::NOTES;
    html! { @for lines in &notes { (render_note(lines, &mut budget)) } }
}

/// Renders a note whose first line is the heading for the others.
fn render_note(lines: &[String], budget: &mut ByteBudget) -> Markup {
    let Some((heading, items)) = lines.split_first() else { return html! {} };
    let heading = strip_colors(heading);
    if items.is_empty() {
        return html! { p { (heading) } };
    }
    let list =
        budget.fit_items(items.iter().map(|item| html! { li { (strip_colors(item).trim()) } }));
    html! {
        details open[items.len() <= MAX_EXPANDED_LINES] {
            summary { (heading.trim_end_matches(':')) }
            ul { (list.items) }
            (list.omission_note())
        }
    }
}
