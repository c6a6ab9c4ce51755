//! Renders the section that explains why each failed solution failed.

use maud::{Markup, html};

use super::budget::{ByteBudget, render_omission_note};
use super::failure_details::BoardPictures;
use super::row::Row;
use crate::report::{failure, problem, summary};
use crate::spec::View;
use crate::text::style::strip_colors;
use crate::text::words::pluralize;

/// If at most this many solutions failed, the smallest failure of each starts expanded.
const MAX_EXPANDED_FAILURES: usize = 3;

/// If several solutions failed, each lists this many failures, and the others start collapsed.
const MAX_LISTED_FAILURES: usize = 3;

/// A solution that failed, and the explanations that the page has space for.
struct FailedSolution<'a> {
    row: Row<'a>,
    /// The first one starts with the solution's heading.
    explanations: Vec<Markup>,
}

/// Renders the section, or nothing if no solution failed.
pub fn render_failures(rows: &[Row], view: View) -> Markup {
    let mut failed: Vec<FailedSolution> = (rows.iter())
        .filter(|row| row.result.has_failed())
        .map(|&row| FailedSolution { row, explanations: Vec::new() })
        .collect();
    if failed.is_empty() {
        return html! {};
    }

    let mut pictures = BoardPictures::new();
    add_explanations(&mut failed, view, &mut pictures);
    let shown = failed.iter().take_while(|solution| !solution.explanations.is_empty()).count();
    let max_listed = if failed.len() == 1 { usize::MAX } else { MAX_LISTED_FAILURES };
    html! {
        h2 { "Failures" }
        @for solution in &failed[..shown] { (render_solution(solution, max_listed)) }
        (render_omission_note(failed.len() - shown))
        (pictures.render_definitions())
    }
}

/// Renders explanations until the budget is used up. To share the space fairly, every solution gets
/// its smallest failure explained before any solution gets a second one.
fn add_explanations(failed: &mut [FailedSolution], view: View, pictures: &mut BoardPictures) {
    let expands_first = failed.len() <= MAX_EXPANDED_FAILURES;
    let most_failures = failed.iter().map(|solution| solution.row.data.failures.len()).max();
    let mut budget = ByteBudget::FAILURES;
    for rank in 0..most_failures.unwrap_or(0).max(1) {
        let is_first = rank == 0;
        for FailedSolution { row, explanations } in failed.iter_mut() {
            let details = row.data.failures.get(rank);
            if details.is_none() && !is_first {
                continue;
            }
            let explanation = html! {
                @if is_first { (render_heading(*row, view)) }
                @if let Some(details) = details {
                    (details.render(row.result.properties, pictures, is_first && expands_first))
                }
            };
            if !budget.try_spend(&explanation) {
                return;
            }
            explanations.push(explanation);
        }
    }
}

/// Renders the name of a failed solution, and what there is to say about it as a whole.
fn render_heading(row: Row, view: View) -> Markup {
    let result = row.result;
    let advice = strip_colors(&failure::advice(result).unwrap_or_default());
    html! {
        h3 id=(row.anchor()) {
            (row.name())
            @if let Some(origin) = row.origin().filter(|_| view == View::TableOfProblems) {
                small { "problem: " (problem::full_name(origin)) }
            }
        }
        @if let Some(error) = result.solution.build_error() {
            pre { (error) }
        } @else if result.contradiction().is_some() || row.data.failures.is_empty() {
            div { (summary::explain_result(result).unwrap_or_default()) }
        }
        @for line in advice.lines() { div { (line) } }
    }
}

fn render_solution(solution: &FailedSolution, max_listed: usize) -> Markup {
    let FailedSolution { row, explanations } = solution;
    let (listed, collapsed) = explanations.split_at(explanations.len().min(max_listed));
    let omitted = row.data.failure_count.saturating_sub(explanations.len());
    html! {
        @for explanation in listed { (explanation) }
        @if !collapsed.is_empty() {
            details.more {
                summary { (pluralize(collapsed.len(), "more failure")) }
                @for explanation in collapsed { (explanation) }
            }
        }
        @if omitted > 0 {
            p.note { (pluralize(omitted, "more failure")) " not shown; the smallest inputs come first." }
        }
    }
}
