//! Renders the section that explains why each failed solution failed.

use std::collections::HashMap;

use maud::{Markup, PreEscaped, html};

use super::budget::{ByteBudget, render_omission_note};
use super::row::{KeptFailure, Row};
use crate::problem::{Picture, Properties};
use crate::report::{problem, solution};
use crate::spec::View;
use crate::text::style::strip_colors;
use crate::text::words::pluralize;

/// If at most this many solutions failed, the smallest failure of each starts expanded.
const MAX_EXPANDED_FAILURES: usize = 3;

/// If several solutions failed, each lists this many failures, and the others start collapsed.
const MAX_LISTED_FAILURES: usize = 3;

pub fn render_failures(failed: &[&Row], view: View) -> Markup {
    if failed.is_empty() {
        return html! {};
    }
    let mut pictures =
        Pictures { ids: HashMap::new(), definitions: String::new(), budget: ByteBudget::PICTURES };
    let mut explained = fit_explanations(failed, view, &mut pictures);
    explained.retain(|explanations| !explanations.is_empty());
    let max_listed = if failed.len() == 1 { usize::MAX } else { MAX_LISTED_FAILURES };
    html! {
        h2 { "Failures" }
        @for (row, explanations) in failed.iter().zip(&explained) {
            @let (listed, collapsed) = explanations.split_at(explanations.len().min(max_listed));
            @for explanation in listed { (explanation) }
            @if !collapsed.is_empty() {
                details.more {
                    summary { (pluralize(collapsed.len(), "more failure")) }
                    @for explanation in collapsed { (explanation) }
                }
            }
            @let omitted = row.data.failure_count.saturating_sub(explanations.len());
            @if omitted > 0 {
                p.note { (pluralize(omitted, "more failure")) " not shown; the smallest inputs come first." }
            }
        }
        (render_omission_note(failed.len() - explained.len()))
        svg width="0" height="0" { defs { (PreEscaped(pictures.definitions)) } }
    }
}

/// Renders the explanations of each solution until the budget is used up. To share the space
/// fairly, every solution gets its heading and its smallest failure before any gets a second one.
fn fit_explanations(failed: &[&Row], view: View, pictures: &mut Pictures) -> Vec<Vec<Markup>> {
    let mut explained = vec![Vec::new(); failed.len()];
    let most_failures = failed.iter().map(|row| row.data.failures.len()).fold(1, usize::max);
    let mut budget = ByteBudget::FAILURES;
    for rank in 0..most_failures {
        let is_open = rank == 0 && failed.len() <= MAX_EXPANDED_FAILURES;
        for (row, explanations) in failed.iter().zip(&mut explained) {
            let explanation = html! {
                @if rank == 0 { (render_heading(row, view)) }
                @if let Some(failure) = row.data.failures.get(rank) {
                    (render_failure(failure, pictures.render(failure, row.result.properties), is_open))
                }
            };
            if !budget.try_spend(&explanation) {
                return explained;
            }
            explanations.extend(Some(explanation).filter(|markup| !markup.0.is_empty()));
        }
    }
    explained
}

/// Names a failed solution, with what there is to say about it as a whole.
fn render_heading(Row { anchor, name, origin, result, data }: &Row, view: View) -> Markup {
    let advice = strip_colors(&solution::advice(result).unwrap_or_default());
    html! {
        h3 id=(anchor) {
            (name)
            @if let Some(origin) = origin.filter(|_| view == View::TableOfProblems) {
                small { "problem: " (problem::full_name(origin)) }
            }
        }
        @if let Some(error) = result.solution.build_error() {
            pre { (error) }
        } @else if result.contradiction().is_some() || data.failures.is_empty() {
            div { (solution::explain(result).unwrap_or_default()) }
        }
        @for line in advice.lines() { div { (line) } }
    }
}

fn render_failure(failure: &KeptFailure, picture: Markup, is_open: bool) -> Markup {
    html! {
        details open[is_open] {
            summary { (failure.heading) }
            div.evidence {
                pre {
                    @for line in failure.text.lines() {
                        @match line.chars().next() {
                            Some('-') => span.bad { (line) },
                            Some('+') => span.good { (line) },
                            _ => (line),
                        }
                        "\n"
                    }
                }
                (picture)
            }
        }
    }
}

/// Each picture is defined once, and every failure on that board refers to the definition.
struct Pictures {
    /// The key is the SVG source.
    ids: HashMap<String, String>,
    definitions: String,
    budget: ByteBudget,
}

impl Pictures {
    /// Refers to the picture of a failure's board, and defines it if it is new.
    fn render(&mut self, failure: &KeptFailure, problem: &Properties) -> Markup {
        let input = failure.whole_input.as_ref();
        let picture = input.and_then(|input| (problem.draw)(input, failure.board_index));
        let Some(Picture { svg, width, height }) = picture else { return html! {} };
        if !self.ids.contains_key(&svg) {
            let id = format!("board-{}", self.ids.len());
            let definition = html! { g id=(id) { (PreEscaped(&svg)) } };
            if !self.budget.try_spend(&definition) {
                return html! { p.note { "The picture of this board is omitted to limit the size of this page." } };
            }
            self.definitions += &definition.0;
            self.ids.insert(svg.clone(), id);
        }
        html! {
            svg role="img" aria-label="The board" viewBox={ "0 0 " (width) " " (height) } {
                use href={ "#" (self.ids[&svg]) } {}
            }
        }
    }
}
