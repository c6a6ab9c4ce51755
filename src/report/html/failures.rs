//! The failures that the page explains, and their pictures.

use std::collections::HashMap;

use maud::{Markup, PreEscaped, html};

use super::Budget;
use super::charts::Mark;
use crate::judge::Outcome;
use crate::problem::Problem;
use crate::report::failure::{self, QuoteLimits};
use crate::suite::Case;
use crate::text::style::strip_colors;

pub struct Failure {
    /// That of its input.
    pub size: usize,
    heading: Markup,
    text: String,
    /// The input and the index of the wrong answer in it, where a picture would help.
    subject: Option<(Vec<u8>, usize)>,
}

impl Failure {
    pub fn size_of(outcome: &Outcome) -> usize {
        outcome.input.as_ref().map_or(0, |input| input.size)
    }

    pub fn new(case: Case, outcome: &Outcome) -> Failure {
        let evidence = failure::format_evidence(None, outcome, QuoteLimits::DEFAULT);
        let proof = outcome.proof.as_deref().unwrap_or_default();
        let index = outcome.verdict.difference().map_or(0, |difference| difference.index);
        Failure {
            size: Failure::size_of(outcome),
            heading: html! {
                (case.file().display_name()) ": " b.(Mark::of(&outcome.verdict).class()) { (failure::verdict_label(outcome)) }
                ": " (failure::message(outcome))
            },
            text: strip_colors(
                &(failure::quote_input(outcome, QuoteLimits::DEFAULT) + &evidence + proof),
            ),
            subject: outcome
                .input
                .as_ref()
                .and_then(|input| Some((input.whole()?.to_vec(), index))),
        }
    }

    pub fn markup(&self, pictures: &mut Pictures, is_open: bool) -> Markup {
        let class = |line: &str| match line.as_bytes() {
            [b'-', ..] => Some("bad"),
            [b'+', ..] => Some("good"),
            _ => None,
        };
        html! {
            details open[is_open] {
                summary { (self.heading) }
                div {
                    pre { @for line in self.text.lines() {
                        @if let Some(class) = class(line) { span.(class) { (line) } } @else { (line) } "\n"
                    } }
                    @if let Some((input, index)) = &self.subject { (pictures.of(input, *index)) }
                }
            }
        }
    }
}

/// Each picture is in the page once, however many failures show it.
pub struct Pictures<'a> {
    problem: &'a Problem,
    uses: HashMap<String, Markup>,
    pub definitions: String,
    budget: Budget,
}

impl Pictures<'_> {
    pub fn new(problem: &Problem, budget: Budget) -> Pictures<'_> {
        Pictures { problem, uses: HashMap::new(), definitions: String::new(), budget }
    }

    fn of(&mut self, input: &[u8], index: usize) -> Markup {
        let Some((picture, (width, height))) = self.problem.picture(input, index) else {
            return html! {};
        };
        if let Some(known) = self.uses.get(&picture) {
            return known.clone();
        }
        let id = format!("board-{}", self.uses.len());
        let Some(definition) = self.budget.fit(html! { g id=(id) { (PreEscaped(&picture)) } })
        else {
            return html! { p.note { "There is no room for a picture of this board." } };
        };
        self.definitions += &definition.0;
        let size = format!("0 0 {width} {height}");
        let shown = html! { svg role="img" aria-label="The board" viewBox=(size) {
            use href={ "#" (id) } {}
        } };
        self.uses.entry(picture).or_insert(shown).clone()
    }
}
