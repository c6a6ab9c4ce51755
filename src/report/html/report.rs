//! Collects the outcomes of a run, and writes the HTML page when the run ends.

use std::io::Write;

use anyhow::Result;

use super::page::Page;
use super::solution_data::{PageLimits, SolutionData};
use crate::judge::{Outcome, Results, Solution, Summary};
use crate::problem::Problem;
use crate::report::console::Console;
use crate::report::reporter::Reporter;
use crate::suite::write::AtomicFile;
use crate::suite::{Case, FileSignature};

/// The reporter for `--html FILE`.
pub struct Html<'a> {
    destination: AtomicFile,
    problem: &'a Problem,
    limits: PageLimits,
    finished_solutions: Vec<SolutionData>,
    current_solution: SolutionData,
}

impl Html<'_> {
    /// Identifies an earlier HTML report, which may be overwritten.
    pub const SIGNATURE: FileSignature =
        FileSignature { extension: "html", mark: "content=\"snakejudge" };

    /// Creates the reporter for a run of `solution_count` solutions on `case_count` cases.
    pub fn new(
        destination: AtomicFile,
        problem: &Problem,
        case_count: usize,
        solution_count: usize,
    ) -> Html<'_> {
        Html {
            destination,
            problem,
            limits: PageLimits::new(case_count, solution_count),
            finished_solutions: Vec::new(),
            current_solution: SolutionData::default(),
        }
    }
}

impl Reporter for Html<'_> {
    fn case(
        &mut self,
        _out: &mut Console,
        _solution: &Solution,
        case: Case,
        outcome: &Outcome,
    ) -> Result<()> {
        self.current_solution.add(case, outcome, self.limits);
        Ok(())
    }

    fn row(&mut self, _out: &mut Console, _summary: &Summary) -> Result<()> {
        self.finished_solutions.push(std::mem::take(&mut self.current_solution));
        Ok(())
    }

    fn finish(self: Box<Self>, out: &mut Console, results: &Results) -> Result<()> {
        // The destination may be standard output itself, so earlier output must be flushed first.
        out.show();
        let page = Page {
            problem: self.problem,
            results,
            solutions: &self.finished_solutions,
            limits: self.limits,
        };
        let markup = page.render();
        self.destination.finish(|file| file.write_all(markup.0.as_bytes()))
    }
}
