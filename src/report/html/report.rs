//! Collects the outcomes of a run, and writes the HTML page when the run ends.

use std::io::{self, Write};

use anyhow::Result;

use super::page::{Page, render_ending};
use super::solution_data::{PageLimits, SolutionData};
use crate::judge::{Ending, Outcome, PreparedProblem, Results, Solution, SolutionResult};
use crate::report::console::Console;
use crate::report::reporter::Reporter;
use crate::spec::View;
use crate::suite::write::AtomicFile;
use crate::suite::{Case, ReportSignature};

/// The reporter for `--html FILE`.
pub struct HtmlReporter {
    destination: AtomicFile,
    view: View,
    limits: PageLimits,
    finished_solutions: Vec<SolutionData>,
    current_solution: SolutionData,
}

impl HtmlReporter {
    pub const SIGNATURE: ReportSignature = &[r#"<meta name="generator" content="snakejudge "#];

    /// Writes the page of a run that has no results.
    pub fn write_ending(out: &mut dyn Write, ending: &Ending) -> io::Result<()> {
        out.write_all(render_ending(ending).0.as_bytes())
    }

    /// Creates the reporter for a run of `problems`.
    pub fn new(destination: AtomicFile, problems: &[PreparedProblem], view: View) -> HtmlReporter {
        let solution_count = problems.iter().map(|problem| problem.solutions.len()).sum();
        HtmlReporter {
            destination,
            view,
            limits: PageLimits::new(solution_count),
            finished_solutions: Vec::new(),
            current_solution: SolutionData::new(),
        }
    }
}

impl Reporter for HtmlReporter {
    fn add_case(
        &mut self,
        _out: &mut Console,
        solution: &Solution,
        case: Case,
        outcome: &Outcome,
    ) -> Result<()> {
        self.current_solution.add(solution, case, outcome, self.limits);
        Ok(())
    }

    fn finish_solution(&mut self, _out: &mut Console, result: &SolutionResult) -> Result<()> {
        let mut data = std::mem::replace(&mut self.current_solution, SolutionData::new());
        data.finish(result);
        self.finished_solutions.push(data);
        Ok(())
    }

    fn finish(self: Box<Self>, out: &mut Console, results: &Results) -> Result<()> {
        // The destination may be standard output itself, so earlier output must be flushed first.
        out.flush_buffer();
        let page = Page { view: self.view, results, solutions: &self.finished_solutions };
        let markup = page.render();
        self.destination.finish(|file| file.write_all(markup.0.as_bytes()))
    }
}
