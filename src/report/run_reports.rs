//! Opens all the reports of a run, and passes the run's events to each of them.

use anyhow::Result;

use super::console::{self, Console};
use super::csv::CsvReporter;
use super::github::GithubReporter;
use super::html::HtmlReporter;
use super::json::JsonReporter;
use super::junit::JunitReporter;
use super::notices::warn_about_reruns;
use super::problem;
use super::reporter::Reporter;
use super::rerun::RerunArgs;
use super::table::TableReporter;
use super::terminal::TerminalReporter;
use crate::judge::{Event, PreparedProblem, Results, Solution};
use crate::spec::{Format, ProblemSpec, ReportSpec, RunSpec, Verbosity, View};
use crate::suite::ProtectedFiles;
use crate::suite::write::AtomicFile;

/// The report on standard output, the report files, and the progress bar of one run.
pub struct RunReports<'a> {
    spec: &'a ReportSpec,
    problems: &'a [PreparedProblem],
    problem_specs: &'a [ProblemSpec],
    started_problem_count: usize,
    out: Console,
    /// They finish in this order. GitHub's annotations must come before the terminal's totals, and
    /// a report file, which may be standard output, after them.
    reporters: Vec<Box<dyn Reporter>>,
    /// The file for `--json`, until its report starts.
    json_file: Option<AtomicFile>,
    has_started_streams: bool,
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
        if let Some(path) = &spec.junit {
            let file = protected.prepare_report(path, JunitReporter::SIGNATURE)?;
            reporters.push(Box::new(JunitReporter::new(file, problems, spec.view)));
        }
        if let Some(path) = &spec.html {
            let file = protected.prepare_report(path, HtmlReporter::SIGNATURE)?;
            reporters.push(Box::new(HtmlReporter::new(file, problems, spec.view)));
        }
        let json_file = match &spec.json {
            Some(path) => Some(protected.prepare_report(path, JsonReporter::SIGNATURE)?),
            None => None,
        };

        let mut solutions = problems.iter().flat_map(|problem| &problem.solutions);
        let runs_programs = solutions.any(|solution| solution.source.is_some());
        let mut reports = RunReports {
            spec,
            problems,
            problem_specs: &run.problems,
            started_problem_count: 0,
            out: Console::for_format(spec.format),
            reporters,
            json_file,
            has_started_streams: false,
            is_live: spec.format.is_for_people() && runs_programs,
        };
        let case_runs =
            problems.iter().map(|problem| problem.solutions.len() * problem.suite.len());
        reports.out.start_progress(case_runs.sum());
        Ok(reports)
    }

    /// Starts the report on standard output and the one for `--json`.
    ///
    /// For a single solution this waits for the build. If that fails, these two are not written,
    /// but the JUnit, HTML and GitHub reports still are, so that CI shows the error.
    fn start_streams(&mut self, single_solution: Option<&Solution>) -> Result<()> {
        let ReportSpec { format, verbosity, view, .. } = *self.spec;
        self.has_started_streams = true;
        let out = &mut self.out;
        if let Some(file) = self.json_file.take() {
            self.reporters.push(Box::new(JsonReporter::start(out, Some(file), view)?));
        }

        let stdout_reporter: Box<dyn Reporter> = match (format, single_solution) {
            (Format::Json, _) => Box::new(JsonReporter::start(out, None, view)?),
            (Format::Csv, _) => Box::new(CsvReporter { view }),
            (Format::Human | Format::Github, None) => {
                Box::new(TableReporter::new(verbosity, view, self.problems.len()))
            }
            (Format::Human | Format::Github, Some(solution)) => {
                let problem = &self.problems[0];
                let rerun = RerunArgs::of(&self.problem_specs[0]);
                Box::new(TerminalReporter::new(verbosity, solution, problem.suite.len(), rerun))
            }
        };
        let position = if format == Format::Github { 1 } else { 0 };
        self.reporters.insert(position, stdout_reporter);
        Ok(())
    }

    /// Starts the streams of a table, unless that has been done. This waits for the first problem,
    /// so that nothing is printed if a helper program does not build.
    fn start_table(&mut self) -> Result<()> {
        if self.spec.view.is_table() && !self.has_started_streams {
            self.start_streams(None)?;
        }
        Ok(())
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
                self.start_table()?;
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
                    self.start_streams(Some(solution))?;
                }
            }
            Event::CaseFinished { solution, case, outcome } => {
                for reporter in &mut self.reporters {
                    reporter.add_case(&mut self.out, solution, case, outcome)?;
                }
                self.out.advance_progress(1);
            }
            Event::SolutionFinished(result) => {
                if let Some(shared_file) = &result.shared_file {
                    self.out.flush_buffer();
                    warn_about_reruns(&result.solution.display_name(), shared_file);
                }
                for reporter in &mut self.reporters {
                    reporter.finish_solution(&mut self.out, result)?;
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

    /// Completes every report. If one cannot be written, the others still are, and the first error
    /// is returned.
    pub fn finish(mut self, results: &Results) -> Result<()> {
        self.out.stop_progress();
        self.start_table()?;
        let mut outcome = Ok(());
        for reporter in self.reporters {
            let finished = reporter.finish(&mut self.out, results);
            outcome = outcome.and(finished);
        }
        let closed = self.out.close();
        outcome.and(closed)
    }
}
