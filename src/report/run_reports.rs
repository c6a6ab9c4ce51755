//! Opens all the reports of a run, and passes the run's events to each of them.

use anyhow::Result;

use super::console::{self, Console};
use super::csv::CsvReporter;
use super::early_ending::{signature, write_ending};
use super::github::GithubReporter;
use super::html::HtmlReporter;
use super::json::JsonReporter;
use super::junit::JunitReporter;
use super::reporter::Reporter;
use super::rerun::RerunArgs;
use super::table::TableReporter;
use super::terminal::TerminalReporter;
use super::{problem, summary};
use crate::judge::{Ending, Event, PreparedProblem, Results, Solution};
use crate::spec::{FileFormat, Format, ProblemSpec, ReportSpec, RunSpec, Verbosity, View};
use crate::suite::ProtectedFiles;

/// The report on standard output, the report files, and the progress bar of one run.
pub struct RunReports<'a> {
    spec: &'a ReportSpec,
    problems: &'a [PreparedProblem],
    problem_specs: &'a [ProblemSpec],
    started_problem_count: usize,
    out: Console,
    /// They finish in this order. GitHub's annotations must come before the terminal's totals, and
    /// a report file, which may be standard output, after them. JSON for standard output is last,
    /// because it has to report a file that cannot be written.
    reporters: Vec<Box<dyn Reporter>>,
    has_started_printing: bool,
    /// Whether output is flushed after every event, so that a person can follow a slow run.
    is_live: bool,
}

impl<'a> RunReports<'a> {
    /// Opens the report files, so that one that cannot be written fails before any case runs.
    pub fn open(run: &'a RunSpec, problems: &'a [PreparedProblem]) -> Result<RunReports<'a>> {
        let spec = &run.reports;
        let mut protected = ProtectedFiles {
            suites: problems.iter().map(|problem| &*problem.suite).collect(),
            files: run.input_files.iter().chain(&run.baseline).cloned().collect(),
        };

        let mut reporters: Vec<Box<dyn Reporter>> = Vec::new();
        if spec.format == Format::Github {
            reporters.push(Box::new(GithubReporter::open(&mut protected, spec.view)?));
        }
        for (format, path) in &spec.files {
            let file = protected.prepare_report(path, signature(*format))?;
            file.write_for_now(|file| write_ending(*format, file, &Ending::Interrupted))?;
            reporters.push(match format {
                FileFormat::Junit => Box::new(JunitReporter::new(file, problems, spec.view)),
                FileFormat::Html => Box::new(HtmlReporter::new(file, problems, spec.view)),
                FileFormat::Json => Box::new(JsonReporter::start(Some(file), spec.view)?),
            });
        }
        if spec.format == Format::Json {
            reporters.push(Box::new(JsonReporter::start(None, spec.view)?));
        }

        let mut solutions = problems.iter().flat_map(|problem| &problem.solutions);
        let runs_programs = solutions.any(|solution| solution.source.is_some());
        let mut reports = RunReports {
            spec,
            problems,
            problem_specs: &run.problems,
            started_problem_count: 0,
            out: Console::for_format(spec.format),
            reporters,
            has_started_printing: false,
            is_live: spec.format.is_for_people() && runs_programs,
        };
        let case_runs =
            problems.iter().map(|problem| problem.solutions.len() * problem.suite.len());
        reports.out.start_progress(case_runs.sum());
        Ok(reports)
    }

    /// Starts the report for people, or the CSV. It waits for the build of a single solution, and
    /// for the first problem of a table, so that nothing is printed before an error.
    fn start_printing(&mut self, single_solution: Option<&Solution>) {
        let ReportSpec { format, verbosity, view, .. } = *self.spec;
        if std::mem::replace(&mut self.has_started_printing, true) {
            return;
        }
        let stdout_reporter: Box<dyn Reporter> = match (format, single_solution) {
            (Format::Json, _) => return,
            (Format::Csv, _) => Box::new(CsvReporter { view }),
            (Format::Human | Format::Github, None) => {
                Box::new(TableReporter::new(verbosity, view, self.problems.len()))
            }
            (Format::Human | Format::Github, Some(solution)) => {
                let rerun = RerunArgs::of(&self.problem_specs[0]);
                TerminalReporter::open(verbosity, solution, rerun)
            }
        };
        let position = if format == Format::Github { 1 } else { 0 };
        self.reporters.insert(position, stdout_reporter);
    }

    /// Passes one event to every report.
    pub fn handle(&mut self, event: Event) -> Result<()> {
        match event {
            Event::ProblemStarted(_) => {
                let spec = &self.problem_specs[self.started_problem_count];
                if self.spec.verbosity == Verbosity::Verbose
                    && self.spec.view != View::TableOfProblems
                    && let Some(heading) =
                        problem::heading(spec).filter(|_| spec.kind.helpers().is_some())
                {
                    console::print_to_stderr(heading);
                }
                if self.spec.view.is_table() {
                    self.start_printing(None);
                }
                for reporter in &mut self.reporters {
                    reporter.start_problem(spec);
                }
                self.started_problem_count += 1;
            }
            Event::Built(solution) => {
                for note in solution.program().iter().flat_map(|program| &program.build_notes) {
                    console::note(note);
                }
                if self.spec.view == View::SingleSolution && solution.build_error().is_none() {
                    self.start_printing(Some(solution));
                }
            }
            Event::CaseFinished { solution, case, outcome } => {
                for reporter in &mut self.reporters {
                    reporter.add_case(&mut self.out, solution, case, outcome)?;
                }
                self.out.advance_progress(1);
            }
            Event::CaseDropped(_) => self.out.advance_progress(1),
            Event::SolutionFinished(result) => {
                for reporter in &mut self.reporters {
                    reporter.finish_solution(&mut self.out, result)?;
                }
                for note in summary::notes(result) {
                    self.out.flush_buffer();
                    console::note(note);
                }
                if result.solution.build_error().is_some() {
                    self.out.advance_progress(result.total());
                }
            }
        }
        if self.is_live {
            self.out.flush_buffer();
        }
        Ok(())
    }

    /// Completes every report. After an error, the caller must report that in their place.
    pub fn finish(mut self, results: &Results) -> Result<()> {
        self.out.stop_progress();
        if self.spec.view.is_table() {
            self.start_printing(None);
        }
        for reporter in self.reporters {
            reporter.finish(&mut self.out, results).inspect_err(|_| self.out.flush_buffer())?;
        }
        self.out.close()
    }
}
