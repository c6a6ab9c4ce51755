//! Condenses the outcomes of one solution into the bounded amount of data that the page shows.

use std::time::Duration;

use super::failure_details::FailureDetails;
use super::status::CaseStatus;
use crate::judge::{Outcome, Solution, SolutionResult};
use crate::report::failure;
use crate::suite::Case;

/// The most columns in the grid. In a larger suite, a column stands for several cases. The number
/// is even, so that the columns can be merged in pairs.
const MAX_COLUMNS: usize = 200;

/// The most failures that are kept for all solutions together. Each solution keeps at least one,
/// even if that exceeds this limit.
const MAX_KEPT_FAILURES: usize = 600;

/// The most cases in the chart of a single solution's times.
const MAX_TIMED_CASES: usize = 15;

/// How much data is kept for each solution.
#[derive(Clone, Copy)]
pub struct PageLimits {
    failures: usize,
    slowest_cases: usize,
}

impl PageLimits {
    /// Chooses the limits for a run of this many solutions.
    pub fn new(solution_count: usize) -> PageLimits {
        PageLimits {
            failures: (MAX_KEPT_FAILURES / solution_count.max(1)).max(1),
            slowest_cases: if solution_count == 1 { MAX_TIMED_CASES } else { 0 },
        }
    }
}

/// The time that a solution took on one case.
pub struct TimedCase {
    /// The name in a form that is safe to print.
    pub name: String,
    pub time: Duration,
    pub status: CaseStatus,
}

/// What the page shows about the cases of one solution.
pub struct SolutionData {
    case_count: usize,
    /// The number of consecutive cases that share a column.
    pub cases_per_column: usize,
    /// The most severe status in each column.
    pub statuses: Vec<CaseStatus>,
    /// The slowest cases, in decreasing order of time.
    pub slowest_cases: Vec<TimedCase>,
    /// The number of cases that failed in a way that is not allowed.
    pub failure_count: usize,
    /// Those of them that have the smallest inputs, in increasing order of size.
    pub failures: Vec<FailureDetails>,
}

impl SolutionData {
    /// Creates the data of a solution that has no outcomes yet.
    pub fn new() -> SolutionData {
        SolutionData {
            case_count: 0,
            cases_per_column: 1,
            statuses: Vec::new(),
            slowest_cases: Vec::new(),
            failure_count: 0,
            failures: Vec::new(),
        }
    }

    /// Adds the outcome of the next case.
    pub fn add(&mut self, solution: &Solution, case: Case, outcome: &Outcome, limits: PageLimits) {
        let status = CaseStatus::of(solution, outcome);
        self.add_status(status);

        if let Some(time) = measured_time(solution, outcome) {
            let rank = self.slowest_cases.partition_point(|other| other.time >= time);
            if rank < limits.slowest_cases {
                let name = case.file().display_name();
                self.slowest_cases.insert(rank, TimedCase { name, time, status });
                self.slowest_cases.truncate(limits.slowest_cases);
            }
        }

        if outcome.verdict.is_failure() && status.is_failure() {
            self.failure_count += 1;
            let input_size = failure::input_size(outcome);
            let rank = self.failures.partition_point(|other| other.input_size <= input_size);
            if rank < limits.failures {
                self.failures.insert(rank, FailureDetails::new(case, outcome));
                self.failures.truncate(limits.failures);
            }
        }
    }

    /// Marks the passes as unexpected if the solution failed although none of its cases did.
    pub fn finish(&mut self, result: &SolutionResult) {
        if result.contradiction().is_none() || result.failed > 0 {
            return;
        }
        let timed_statuses = self.slowest_cases.iter_mut().map(|case| &mut case.status);
        for status in self.statuses.iter_mut().chain(timed_statuses) {
            if *status == CaseStatus::Pass {
                *status = CaseStatus::UnexpectedPass;
            }
        }
    }

    fn add_status(&mut self, status: CaseStatus) {
        if self.case_count == MAX_COLUMNS * self.cases_per_column {
            self.statuses = self.statuses.chunks(2).map(|pair| pair[0].max(pair[1])).collect();
            self.cases_per_column *= 2;
        }
        let column = self.case_count / self.cases_per_column;
        self.case_count += 1;
        self.statuses.resize(column + 1, status);
        self.statuses[column] = self.statuses[column].max(status);
    }
}

/// Returns the time of the solution on a case, or `None` if it did not run.
fn measured_time(solution: &Solution, outcome: &Outcome) -> Option<Duration> {
    match &outcome.run {
        Some(run) => Some(run.usage.cpu_or_wall_time()),
        None if CaseStatus::from_verdict(&outcome.verdict) == CaseStatus::Skipped => None,
        // The reference is not a program. It answers while the case is loaded.
        None => solution.source.is_none().then_some(outcome.time),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_failure_stays_in_its_column_when_columns_are_merged() {
        for (case_count, cases_per_column) in [(200, 1), (201, 2), (400, 2), (1001, 8)] {
            for failing in [0, 199, case_count - 1] {
                let mut data = SolutionData::new();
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
