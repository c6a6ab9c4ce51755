//! Opens all the reports of a run, and passes the run's events to each of them.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;

use super::console::{self, Console};
use super::csv::CsvReporter;
use super::github::GithubReporter;
use super::html::HtmlReporter;
use super::json::run::JsonReporter;
use super::junit::JunitReporter;
use super::reporter::Reporter;
use super::table::TableReporter;
use super::{problem, solution, terminal};
use crate::judge::{Ending, Event, PreparedProblem, Results};
use crate::spec::{FileFormat, Format, ReportSpec, RunSpec, Verbosity, View};
use crate::suite::write::AtomicFile;
use crate::suite::{ProtectedFiles, ReportSignature, is_earlier_report};

/// The report on standard output, the report files, and the progress bar of one run.
pub struct RunReports<'a> {
    spec: &'a ReportSpec,
    out: Console,
    /// They finish in this order. GitHub's annotations must come before the terminal's totals, and
    /// a report file, which may be standard output, after them. JSON for standard output is last,
    /// because it has to report a file that cannot be written.
    reports: Vec<(Box<dyn Reporter>, Option<AtomicFile>)>,
    /// Whether output is flushed after every event, so that a person can follow a slow run.
    is_live: bool,
}

impl<'a> RunReports<'a> {
    /// Opens the report files, so that one that cannot be written fails before any case runs.
    pub fn open(run: &'a RunSpec, problems: &[PreparedProblem]) -> Result<RunReports<'a>> {
        let spec @ &ReportSpec { format, verbosity, view, .. } = &run.reports;
        let mut protected = ProtectedFiles {
            suites: problems.iter().map(|problem| &*problem.suite).collect(),
            files: run.input_files.iter().chain(&run.baseline).cloned().collect(),
        };

        let mut reports: Vec<(Box<dyn Reporter>, _)> = Vec::new();
        if format == Format::Github {
            reports.push((Box::new(GithubReporter::open(&mut protected, view)?), None));
        }
        match format {
            Format::Json => {}
            Format::Csv => reports.push((Box::new(CsvReporter { view }), None)),
            _ if !view.is_table() => reports.push((terminal::reporter(verbosity), None)),
            _ => reports.push((Box::new(TableReporter::new(spec, problems.len())), None)),
        }
        for (format, path) in &spec.files {
            let file = protected.prepare_report(path, signature(*format))?;
            file.write_for_now(|file| write_ending(*format, file, &Ending::Interrupted))?;
            reports.push((file_reporter(*format, problems, view), Some(file)));
        }
        if format == Format::Json {
            reports.push((Box::new(JsonReporter::new(view)), None));
        }

        let mut solutions = problems.iter().flat_map(|problem| &problem.solutions);
        let is_live = format.is_for_people() && solutions.any(|solution| solution.source.is_some());
        let runs = problems.iter().map(|problem| problem.solutions.len() * problem.suite.len());
        let mut out = Console::for_format(format);
        out.start_progress(runs.sum());
        Ok(RunReports { spec, out, reports, is_live })
    }

    pub fn handle(&mut self, event: Event) -> Result<()> {
        for (reporter, _) in &mut self.reports {
            reporter.handle(&mut self.out, event)?;
        }
        match event {
            Event::ProblemStarted(PreparedProblem { spec, .. }) => {
                if self.spec.verbosity == Verbosity::Verbose
                    && self.spec.view != View::TableOfProblems
                    && spec.kind.helpers().is_some()
                    && let Some(heading) = problem::heading(spec)
                {
                    console::print_to_stderr(heading);
                }
            }
            Event::Built(solution) => {
                solution
                    .program()
                    .iter()
                    .flat_map(|built| &built.build_notes)
                    .for_each(console::note);
            }
            Event::CaseFinished { .. } | Event::CaseDropped(_) => self.out.advance_progress(1),
            Event::SolutionFinished(result) => {
                for note in solution::notes(result) {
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

    /// After an error, the caller must report that in place of the reports.
    pub fn finish(mut self, results: &Results) -> Result<()> {
        self.out.stop_progress();
        for (reporter, file) in self.reports {
            let result = match file {
                Some(file) => {
                    file.finish(|out| reporter.finish(out, results).map_err(io::Error::other))
                }
                None => reporter.finish(&mut self.out, results),
            };
            // The next report's file may be standard output itself.
            self.out.flush_buffer();
            result?;
        }
        self.out.close()
    }
}

/// The reports that a command has been asked for, as far as that is known without its cases. They
/// are written even if it has no results, so that no report of an earlier run stays in its place.
pub struct RequestedReports {
    pub format: Format,
    pub files: Vec<(FileFormat, PathBuf)>,
    /// The files that no report may replace, such as the baseline.
    pub protected: Vec<PathBuf>,
}

impl RequestedReports {
    /// Replaces each earlier report with one that says that this run has not finished. That is what
    /// stays if the process is killed.
    pub fn retire_earlier_files(mut self) {
        self.files.retain(|(format, path)| is_earlier_report(path, signature(*format)));
        RequestedReports { format: Format::Human, ..self }.write(&Ending::Interrupted);
    }

    /// Writes every report that can be written. The command is already ending in an error, so a
    /// further one is not reported.
    pub fn write(self, ending: &Ending) {
        let mut protected = ProtectedFiles { suites: Vec::new(), files: self.protected };
        let mut out = Console::plain();
        if self.format == Format::Json {
            let _ = write_ending(FileFormat::Json, &mut out, ending);
        } else if self.format == Format::Github
            && let Ok(github) = GithubReporter::open(&mut protected, View::SingleSolution)
        {
            let _ = Box::new(github).finish(&mut out, &Results::empty(ending.clone()));
        }
        out.flush_buffer();
        for (format, path) in self.files {
            let file = protected.prepare_report(&path, signature(format));
            let _ = file.and_then(|file| file.finish(|file| write_ending(format, file, ending)));
        }
    }
}

fn signature(format: FileFormat) -> ReportSignature {
    match format {
        FileFormat::Junit => JunitReporter::SIGNATURE,
        FileFormat::Html => HtmlReporter::SIGNATURE,
        FileFormat::Json => JsonReporter::SIGNATURE,
    }
}

fn file_reporter(
    format: FileFormat,
    problems: &[PreparedProblem],
    view: View,
) -> Box<dyn Reporter> {
    match format {
        FileFormat::Junit => Box::new(JunitReporter::new(problems, view)),
        FileFormat::Html => Box::new(HtmlReporter::new(problems, view)),
        FileFormat::Json => Box::new(JsonReporter::new(view)),
    }
}

/// Writes the report of a command that has no results.
fn write_ending(format: FileFormat, out: &mut dyn Write, ending: &Ending) -> io::Result<()> {
    let reporter = file_reporter(format, &[], View::SingleSolution);
    reporter.finish(out, &Results::empty(ending.clone())).map_err(io::Error::other)
}
