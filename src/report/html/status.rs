//! Groups verdicts into the few statuses that the page distinguishes by colour.

use crate::judge::Verdict;
use crate::program::RunFailure;

/// The status of a case, ordered from the least to the most severe. Where one cell of a chart
/// stands for several cases, it shows the most severe status among them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum CaseStatus {
    Pass,
    Skipped,
    /// The case could not be judged, through no fault of the solution.
    BrokenCase,
    RuntimeError,
    LimitExceeded,
    WrongAnswer,
}

impl CaseStatus {
    /// Every status, in the order of the legend.
    pub const ALL: [CaseStatus; 6] = [
        CaseStatus::Pass,
        CaseStatus::Skipped,
        CaseStatus::BrokenCase,
        CaseStatus::RuntimeError,
        CaseStatus::LimitExceeded,
        CaseStatus::WrongAnswer,
    ];

    /// Returns the status that `verdict` belongs to.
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

    /// Returns true unless the case passed or was skipped.
    pub fn is_failure(self) -> bool {
        !matches!(self, CaseStatus::Pass | CaseStatus::Skipped)
    }

    /// Returns the class in `page.css` that gives this status its colour.
    pub fn css_class(self) -> &'static str {
        match self {
            CaseStatus::Pass => "good",
            CaseStatus::Skipped => "skip",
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
            CaseStatus::BrokenCase => "could not be judged",
            CaseStatus::RuntimeError => "runtime error",
            CaseStatus::LimitExceeded => "limit exceeded",
            CaseStatus::WrongAnswer => "wrong answer",
        }
    }
}
