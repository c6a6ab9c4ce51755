//! Decides how one solution looks, so that every part of the page agrees on whether it failed.

use maud::{Markup, html};

use super::solution_data::SolutionData;
use super::status::CaseStatus;
use crate::judge::{SolutionResult, SolutionStatus, VerdictKind};
use crate::report::failure;
use crate::spec::ProblemOrigin;

/// One solution, with everything that the page knows about it.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    /// The position in the table, counted from 1.
    pub number: usize,
    pub result: &'a SolutionResult<'a>,
    pub data: &'a SolutionData,
}

impl<'a> Row<'a> {
    pub fn name(self) -> String {
        self.result.solution.display_name()
    }

    pub fn origin(self) -> Option<&'a ProblemOrigin> {
        self.result.problem.origin.as_ref()
    }

    /// Returns the `id` of the solution's heading in the section on failures.
    pub fn anchor(self) -> String {
        format!("solution-{}", self.number)
    }

    /// Returns the class in `page.css` that gives the solution its colour. It depends on whether
    /// the solution did what was expected, and not only on its verdict.
    pub fn css_class(self) -> &'static str {
        match self.result.status() {
            SolutionStatus::Skipped => "note",
            SolutionStatus::Failed => {
                let first_failure = self.result.first_failure.as_ref();
                match first_failure.map(|first| CaseStatus::from_verdict(&first.outcome.verdict)) {
                    Some(status @ (CaseStatus::RuntimeError | CaseStatus::LimitExceeded)) => {
                        status.css_class()
                    }
                    _ => "bad",
                }
            }
            _ if self.result.failed > 0 => CaseStatus::AllowedFailure.css_class(),
            _ => CaseStatus::Pass.css_class(),
        }
    }

    /// Renders the verdict, after a mark that tells passed from failed without the use of colour.
    pub fn render_verdict(self) -> Markup {
        let verdict = self.result.verdict();
        let label = failure::verdict_kind_label(verdict);
        let text = match self.result.status() {
            SolutionStatus::Failed if verdict == VerdictKind::Pass => {
                "✗ unexpected pass".to_owned()
            }
            SolutionStatus::Failed => format!("✗ {label}"),
            SolutionStatus::Passed | SolutionStatus::Unconfirmed => format!("✓ {label}"),
            SolutionStatus::Skipped => label,
        };
        let remark = match self.result.status() {
            SolutionStatus::Passed if self.result.failed > 0 => Some("fails as expected"),
            SolutionStatus::Unconfirmed => Some("unconfirmed"),
            SolutionStatus::Passed if self.result.known > 0 => Some("with known failures"),
            _ if self.result.stopped_early() => Some("some cases skipped"),
            _ => None,
        };
        html! {
            span.verdict.(self.css_class()) { (text) }
            @if let Some(remark) = remark { small { (remark) } }
        }
    }
}
