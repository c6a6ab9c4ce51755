//! What the page knows about one solution, and how it looks. Every part of the page uses this, so
//! they all agree on what has failed.

use std::time::Duration;

use maud::{Markup, html};

use crate::judge::{Outcome, Solution, SolutionResult, SolutionStatus, Verdict, VerdictKind};
use crate::program::RunFailure;
use crate::report::quote::{self, QuoteLimits};
use crate::report::{failure, solution};
use crate::spec::ProblemOrigin;
use crate::suite::Case;
use crate::text::style::strip_colors;

/// In a larger suite, a column of the grid stands for several cases. The number is even, so that
/// the columns can be merged in pairs.
const MAX_COLUMNS: usize = 200;

/// The most failures that are kept for all solutions together. Each solution keeps at least one.
const MAX_KEPT_FAILURES: usize = 600;

/// The most cases in the chart of a single solution's times.
const MAX_TIMED_CASES: usize = 15;

/// The groups of verdicts that have a colour of their own, from the least to the most severe.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum CaseStatus {
    Pass,
    Skipped,
    /// The case is a known failure, or failed in a way that the expected verdicts permit.
    AllowedFailure,
    /// The case passed, but it or the solution was expected to fail.
    UnexpectedPass,
    BrokenCase,
    RuntimeError,
    LimitExceeded,
    WrongAnswer,
}

impl CaseStatus {
    fn of(solution: &Solution, outcome: &Outcome) -> CaseStatus {
        let expected = solution.expected_verdicts.as_ref();
        let is_permitted = expected.map(|expected| expected.permits(outcome.verdict.to_kattis()));
        match outcome.verdict {
            Verdict::Skipped => Self::Skipped,
            Verdict::Pass if outcome.is_expected_to_fail => Self::UnexpectedPass,
            Verdict::Pass if is_permitted == Some(false) => Self::UnexpectedPass,
            Verdict::Pass => Self::Pass,
            _ if outcome.is_known_failure() || is_permitted == Some(true) => Self::AllowedFailure,
            Verdict::WrongAnswer(_) => Self::WrongAnswer,
            Verdict::RunFailed(RunFailure::Crash(_)) => Self::RuntimeError,
            Verdict::RunFailed(_) => Self::LimitExceeded,
            _ => Self::BrokenCase,
        }
    }

    /// Whether the case counts against the solution.
    pub fn is_failure(self) -> bool {
        self > CaseStatus::AllowedFailure
    }

    /// Its class in `page.css`, and its name in the legend and in tooltips.
    pub fn class_and_label(self) -> (&'static str, &'static str) {
        match self {
            CaseStatus::Pass => ("good", "pass"),
            CaseStatus::Skipped => ("skip", "skipped"),
            CaseStatus::AllowedFailure => ("allowed", "allowed failure"),
            CaseStatus::UnexpectedPass => ("unexpected", "unexpected pass"),
            CaseStatus::BrokenCase => ("other", "could not be judged"),
            CaseStatus::RuntimeError => ("crash", "runtime error"),
            CaseStatus::LimitExceeded => ("slow", "limit exceeded"),
            CaseStatus::WrongAnswer => ("bad", "wrong answer"),
        }
    }

    pub fn css_class(self) -> &'static str {
        self.class_and_label().0
    }
}

/// The bounded amount of data that the page keeps about the cases of one solution.
#[derive(Default)]
pub struct SolutionData {
    case_count: usize,
    /// The most severe status in each column of the grid.
    pub statuses: Vec<CaseStatus>,
    /// The name, the time and the status of each, in decreasing order of time.
    pub slowest_cases: Vec<(String, Duration, CaseStatus)>,
    /// The number of cases that failed in a way that is not allowed.
    pub failure_count: usize,
    /// Those of them that have the smallest inputs, in increasing order of size.
    pub failures: Vec<KeptFailure>,
}

pub struct KeptFailure {
    input_size: usize,
    pub heading: Markup,
    /// The input, the diff and the rest of the explanation, as plain text.
    pub text: String,
    /// The input to draw, if the outcome kept all of it.
    pub whole_input: Option<Vec<u8>>,
    /// For an input with several boards, the index of the first board whose answer is wrong.
    pub board_index: usize,
}

impl KeptFailure {
    fn new(case: Case, outcome: &Outcome, status: CaseStatus) -> KeptFailure {
        let mut text = quote::input(outcome, QuoteLimits::DEFAULT);
        text += &failure::format_evidence(None, outcome, QuoteLimits::DEFAULT);
        text += outcome.explanation.as_deref().unwrap_or_default();
        KeptFailure {
            input_size: failure::input_size(outcome),
            heading: html! {
                (case.file().display_name()) ": "
                b.(status.css_class()) { (failure::verdict_label(outcome.verdict.kind())) } ": "
                (failure::message(outcome))
            },
            text: strip_colors(&text),
            whole_input: outcome.input.as_ref().and_then(|input| input.whole()).map(<[u8]>::to_vec),
            board_index: outcome.verdict.difference().map_or(0, |found| found.matched_units),
        }
    }
}

impl SolutionData {
    /// The more solutions the run has, the less is kept about each.
    pub fn add(&mut self, solution: &Solution, case: Case, outcome: &Outcome, solutions: usize) {
        let status = CaseStatus::of(solution, outcome);
        self.add_status(status);

        // The reference is not a program. It answers while the case is loaded.
        let is_timed =
            outcome.run.is_some() || (solution.source.is_none() && status != CaseStatus::Skipped);
        let time = outcome.measured_time();
        let rank = self.slowest_cases.partition_point(|&(_, other, _)| other >= time);
        if is_timed && solutions == 1 && rank < MAX_TIMED_CASES {
            self.slowest_cases.insert(rank, (case.file().display_name(), time, status));
            self.slowest_cases.truncate(MAX_TIMED_CASES);
        }

        if outcome.verdict.is_failure() && status.is_failure() {
            self.failure_count += 1;
            let max_kept = (MAX_KEPT_FAILURES / solutions).max(1);
            let input_size = failure::input_size(outcome);
            let rank = self.failures.partition_point(|other| other.input_size <= input_size);
            if rank < max_kept {
                self.failures.insert(rank, KeptFailure::new(case, outcome, status));
                self.failures.truncate(max_kept);
            }
        }
    }

    /// Marks the passes as unexpected if the solution failed although none of its cases did.
    pub fn finish(&mut self, result: &SolutionResult) {
        if result.contradiction().is_some() && result.failed == 0 {
            let timed = self.slowest_cases.iter_mut().map(|(.., status)| status);
            let passes =
                self.statuses.iter_mut().chain(timed).filter(|status| **status == CaseStatus::Pass);
            passes.for_each(|status| *status = CaseStatus::UnexpectedPass);
        }
    }

    pub fn cases_per_column(&self) -> usize {
        self.case_count.div_ceil(MAX_COLUMNS).next_power_of_two()
    }

    fn add_status(&mut self, status: CaseStatus) {
        if self.case_count == MAX_COLUMNS * self.cases_per_column() {
            self.statuses = self.statuses.chunks(2).map(|pair| pair[0].max(pair[1])).collect();
        }
        self.case_count += 1;
        let column = (self.case_count - 1) / self.cases_per_column();
        self.statuses.resize(column + 1, status);
        self.statuses[column] = self.statuses[column].max(status);
    }
}

pub struct Row<'a> {
    /// The `id` of the solution's heading in the section on failures.
    pub anchor: String,
    pub name: String,
    pub origin: Option<&'a ProblemOrigin>,
    pub result: &'a SolutionResult<'a>,
    pub data: SolutionData,
}

impl Row<'_> {
    /// The colour depends on what was expected of the solution, and not only on its verdict.
    pub fn css_class(&self) -> &'static str {
        use VerdictKind::{MemoryLimit, OutputLimit, RuntimeError, TimeLimit};
        match (self.result.status(), self.result.verdict()) {
            (SolutionStatus::Skipped, _) => "note",
            (SolutionStatus::Failed, RuntimeError) => "crash",
            (SolutionStatus::Failed, TimeLimit | MemoryLimit | OutputLimit) => "slow",
            (SolutionStatus::Failed, _) => "bad",
            _ if self.result.failed > 0 => "allowed",
            _ => "good",
        }
    }

    /// A mark tells passed from failed without the use of colour.
    pub fn render_verdict(&self) -> Markup {
        let verdict = self.result.verdict();
        let label = failure::verdict_label(verdict);
        let text = match self.result.status() {
            SolutionStatus::Failed if verdict == VerdictKind::Pass => "✗ unexpected pass".into(),
            SolutionStatus::Failed => format!("✗ {label}"),
            SolutionStatus::Passed | SolutionStatus::Unconfirmed => format!("✓ {label}"),
            SolutionStatus::Skipped => label,
        };
        let skipped = self.result.stopped_early().then_some("some cases skipped");
        html! {
            span.verdict.(self.css_class()) { (text) }
            @if let Some(remark) = solution::remark(self.result).or(skipped) { small { (remark) } }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_failure_stays_in_its_column_when_columns_are_merged() {
        for (case_count, cases_per_column) in [(200, 1), (201, 2), (400, 2), (1001, 8)] {
            for failing in [0, 199, case_count - 1] {
                let mut data = SolutionData::default();
                for case in 0..case_count {
                    let fails = case == failing;
                    data.add_status(if fails { CaseStatus::WrongAnswer } else { CaseStatus::Pass });
                }
                let mut expected =
                    vec![CaseStatus::Pass; usize::div_ceil(case_count, cases_per_column)];
                expected[failing / cases_per_column] = CaseStatus::WrongAnswer;
                assert!(data.statuses == expected, "case {failing} of {case_count}");
            }
        }
    }
}
