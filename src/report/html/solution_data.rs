//! Condenses the outcomes of one solution into the bounded amount of data that the page shows.

use std::time::Duration;

use super::failures::FailureDetails;
use super::status::CaseStatus;
use crate::judge::Outcome;
use crate::report::failure;
use crate::suite::Case;

/// The most columns in a chart of cases. In a larger suite, a column stands for several cases.
pub const MAX_COLUMNS: usize = 200;

/// The most failures that are kept for all solutions together. Each solution keeps at least one,
/// even if that exceeds this limit.
const MAX_KEPT_FAILURES: usize = 600;

/// How much data is kept for each solution.
#[derive(Clone, Copy)]
pub struct PageLimits {
    /// The number of consecutive cases that share a column.
    pub cases_per_column: usize,
    /// The most failures that each solution keeps.
    pub failures_per_solution: usize,
}

impl PageLimits {
    /// Chooses the limits for a run of the given size.
    pub fn new(case_count: usize, solution_count: usize) -> PageLimits {
        PageLimits {
            cases_per_column: case_count.div_ceil(MAX_COLUMNS).max(1),
            failures_per_solution: (MAX_KEPT_FAILURES / solution_count.max(1)).max(1),
        }
    }
}

/// What the page shows about the cases of one solution.
#[derive(Default)]
pub struct SolutionData {
    case_count: usize,
    /// The most severe status in each column.
    pub statuses: Vec<CaseStatus>,
    /// The longest time in each column.
    pub times: Vec<Duration>,
    /// The failures with the smallest inputs, in increasing order of size.
    pub failures: Vec<FailureDetails>,
}

impl SolutionData {
    /// Adds the outcome of the next case.
    pub fn add(&mut self, case: Case, outcome: &Outcome, limits: PageLimits) {
        let column = self.case_count / limits.cases_per_column;
        self.case_count += 1;
        self.statuses.resize(column + 1, CaseStatus::Pass);
        self.times.resize(column + 1, Duration::ZERO);

        let status = CaseStatus::from_verdict(&outcome.verdict);
        let time = outcome.run.as_ref().map_or(outcome.time, |run| run.usage.cpu_or_wall_time());
        self.statuses[column] = self.statuses[column].max(status);
        self.times[column] = self.times[column].max(time);

        if outcome.verdict.is_failure() {
            let input_size = failure::input_size(outcome);
            let rank = self.failures.partition_point(|other| other.input_size <= input_size);
            if rank < limits.failures_per_solution {
                self.failures.insert(rank, FailureDetails::new(case, outcome));
                self.failures.truncate(limits.failures_per_solution);
            }
        }
    }
}
