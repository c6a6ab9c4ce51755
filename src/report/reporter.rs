//! Defines the interface that every output format of the `run` command implements.

use anyhow::Result;

use super::console::Console;
use crate::judge::{Outcome, Results, Solution, SolutionResult};
use crate::spec::ProblemSpec;
use crate::suite::Case;

/// Writes the report of a run in one format.
///
/// For each solution in turn, the caller passes every outcome to [`Reporter::add_case`], once and
/// in order, and then calls [`Reporter::finish_solution`]. A suite can have 100,000 cases, so a
/// reporter should keep few outcomes in memory, or none.
pub trait Reporter: Send {
    /// Receives a problem, before anything about its solutions.
    fn start_problem(&mut self, _spec: &ProblemSpec) {}

    /// Receives the outcome of one solution on one case.
    fn add_case(
        &mut self,
        _out: &mut Console,
        _solution: &Solution,
        _case: Case,
        _outcome: &Outcome,
    ) -> Result<()> {
        Ok(())
    }

    /// Receives the totals of one solution, after all of its cases.
    fn finish_solution(&mut self, _out: &mut Console, _result: &SolutionResult) -> Result<()> {
        Ok(())
    }

    /// Completes the report, after the last solution.
    fn finish(self: Box<Self>, out: &mut Console, results: &Results) -> Result<()>;
}
