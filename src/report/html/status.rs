//! Groups verdicts into the few statuses that the page distinguishes by colour.

use crate::judge::{Outcome, Solution, Verdict};
use crate::program::RunFailure;

/// The status of a case, ordered from the least to the most severe. Where one cell of a chart
/// stands for several cases, it shows the most severe status among them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum CaseStatus {
    Pass,
    Skipped,
    /// The case is a known failure, or failed in a way that the expected verdicts permit.
    AllowedFailure,
    /// The case passed, but it or the solution was expected to fail.
    UnexpectedPass,
    /// The case could not be judged, through no fault of the solution.
    BrokenCase,
    RuntimeError,
    LimitExceeded,
    WrongAnswer,
}

impl CaseStatus {
    /// Every status, in the order of the legend.
    pub const ALL: [CaseStatus; 8] = [
        CaseStatus::Pass,
        CaseStatus::Skipped,
        CaseStatus::AllowedFailure,
        CaseStatus::UnexpectedPass,
        CaseStatus::BrokenCase,
        CaseStatus::RuntimeError,
        CaseStatus::LimitExceeded,
        CaseStatus::WrongAnswer,
    ];

    /// Returns the status of a case on which `solution` had `outcome`.
    pub fn of(solution: &Solution, outcome: &Outcome) -> CaseStatus {
        if outcome.is_known_failure() {
            return CaseStatus::AllowedFailure;
        }
        if outcome.is_unexpected_pass() {
            return CaseStatus::UnexpectedPass;
        }
        let verdict = &outcome.verdict;
        let status = CaseStatus::from_verdict(verdict);
        let Some(expected) = &solution.expected_verdicts else { return status };
        match status {
            CaseStatus::Skipped => status,
            CaseStatus::Pass if expected.permits(verdict.to_kattis()) => status,
            CaseStatus::Pass => CaseStatus::UnexpectedPass,
            _ if expected.permits(verdict.to_kattis()) => CaseStatus::AllowedFailure,
            _ => status,
        }
    }

    /// Returns the status that `verdict` belongs to if the case is expected to pass.
    pub fn from_verdict(verdict: &Verdict) -> CaseStatus {
        match verdict {
            Verdict::Pass => CaseStatus::Pass,
            Verdict::Skipped => CaseStatus::Skipped,
            Verdict::WrongAnswer(_) => CaseStatus::WrongAnswer,
            Verdict::RunFailed(RunFailure::Crash(_)) => CaseStatus::RuntimeError,
            Verdict::RunFailed(_) => CaseStatus::LimitExceeded,
            _ => CaseStatus::BrokenCase,
        }
    }

    /// Returns true if the case counts against the solution.
    pub fn is_failure(self) -> bool {
        !matches!(self, CaseStatus::Pass | CaseStatus::Skipped | CaseStatus::AllowedFailure)
    }

    /// Returns the class in `page.css` that gives this status its colour.
    pub fn css_class(self) -> &'static str {
        match self {
            CaseStatus::Pass => "good",
            CaseStatus::Skipped => "skip",
            CaseStatus::AllowedFailure => "allowed",
            CaseStatus::UnexpectedPass => "unexpected",
            CaseStatus::BrokenCase => "other",
            CaseStatus::RuntimeError => "crash",
            CaseStatus::LimitExceeded => "slow",
            CaseStatus::WrongAnswer => "bad",
        }
    }

    /// Returns the text for the legend and for tooltips.
    pub fn label(self) -> &'static str {
        match self {
            CaseStatus::Pass => "pass",
            CaseStatus::Skipped => "skipped",
            CaseStatus::AllowedFailure => "allowed failure",
            CaseStatus::UnexpectedPass => "unexpected pass",
            CaseStatus::BrokenCase => "could not be judged",
            CaseStatus::RuntimeError => "runtime error",
            CaseStatus::LimitExceeded => "limit exceeded",
            CaseStatus::WrongAnswer => "wrong answer",
        }
    }
}
