//! Renders the explanation of a failed case, with a picture of its board.

use std::collections::HashMap;

use maud::{Markup, PreEscaped, html};

use super::budget::ByteBudget;
use super::status::CaseStatus;
use crate::judge::Outcome;
use crate::problem::{Picture, Properties};
use crate::report::failure::{self, QuoteLimits};
use crate::suite::Case;
use crate::text::style::strip_colors;

/// What the page needs to explain one failed case.
pub struct FailureDetails {
    /// The size of the case's input in bytes.
    pub input_size: usize,
    heading: Markup,
    /// The input, the diff and the rest of the explanation, as plain text.
    text: String,
    /// The input to draw, if the outcome kept all of it.
    whole_input: Option<Vec<u8>>,
    /// For an input with several boards, the index of the first board whose answer is wrong.
    board_index: usize,
}

impl FailureDetails {
    /// Copies what is needed from the outcome of a failed case.
    pub fn new(case: Case, outcome: &Outcome) -> FailureDetails {
        let status = CaseStatus::from_verdict(&outcome.verdict);
        let heading = html! {
            (case.file().display_name()) ": "
            b.(status.css_class()) { (failure::verdict_label(outcome)) } ": "
            (failure::message(outcome))
        };

        let mut text = failure::quote_input(outcome, QuoteLimits::DEFAULT);
        text += &failure::format_evidence(None, outcome, QuoteLimits::DEFAULT);
        text += outcome.explanation.as_deref().unwrap_or_default();

        FailureDetails {
            input_size: failure::input_size(outcome),
            heading,
            text: strip_colors(&text),
            whole_input: outcome.input.as_ref().and_then(|input| input.whole()).map(<[u8]>::to_vec),
            board_index: outcome
                .verdict
                .difference()
                .map_or(0, |difference| difference.matched_units),
        }
    }

    /// Renders the failure as a collapsible section, which starts expanded if `is_open` is true.
    pub fn render(
        &self,
        problem: &Properties,
        pictures: &mut BoardPictures,
        is_open: bool,
    ) -> Markup {
        html! {
            details open[is_open] {
                summary { (self.heading) }
                div.evidence {
                    pre {
                        @for line in self.text.lines() { (render_line(line)) "\n" }
                    }
                    @if let Some(input) = &self.whole_input {
                        (pictures.render(problem, input, self.board_index))
                    }
                }
            }
        }
    }
}

/// Renders one line of an explanation, in colour if it is a changed line of a diff.
fn render_line(line: &str) -> Markup {
    html! {
        @if line.starts_with('-') {
            span.bad { (line) }
        } @else if line.starts_with('+') {
            span.good { (line) }
        } @else {
            (line)
        }
    }
}

/// The pictures of boards in a page. Each picture is defined once, and every failure on that board
/// refers to the definition.
pub struct BoardPictures {
    /// Maps the SVG source of each defined picture to the markup that refers to it.
    references: HashMap<String, Markup>,
    definitions: String,
    budget: ByteBudget,
}

impl BoardPictures {
    /// Creates an empty set of pictures.
    pub fn new() -> BoardPictures {
        BoardPictures {
            references: HashMap::new(),
            definitions: String::new(),
            budget: ByteBudget::PICTURES,
        }
    }

    /// Renders a reference to the picture of a board, and defines the picture if it is new.
    /// Renders nothing if the input cannot be drawn.
    fn render(&mut self, problem: &Properties, input: &[u8], board_index: usize) -> Markup {
        let Some(Picture { svg, width, height }) = (problem.draw)(input, board_index) else {
            return html! {};
        };
        if let Some(reference) = self.references.get(&svg) {
            return reference.clone();
        }

        let id = format!("board-{}", self.references.len());
        let definition = html! { g id=(id) { (PreEscaped(&svg)) } };
        if !self.budget.try_spend(&definition) {
            return html! { p.note { "The picture of this board is omitted to limit the size of this page." } };
        }
        self.definitions += &definition.0;

        let view_box = format!("0 0 {width} {height}");
        let reference = html! {
            svg role="img" aria-label="The board" viewBox=(view_box) {
                use href={ "#" (id) } {}
            }
        };
        self.references.insert(svg, reference.clone());
        reference
    }

    /// Renders the invisible element that holds the definitions. The page must include it once.
    pub fn render_definitions(&self) -> Markup {
        html! { svg width="0" height="0" { defs { (PreEscaped(&self.definitions)) } } }
    }
}
