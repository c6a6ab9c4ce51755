//! Reports a run as JUnit XML, which CI systems such as GitLab and Jenkins display.
//!
//! The file must stay below a size limit, yet list every case. Before the run, the smallest
//! possible element is therefore reserved for each case. The bytes that remain are spent on
//! details in the order of the cases, until they run out.

use std::io::Write;
use std::time::Duration;

use anyhow::{Context, Result};
use maud::html;

use super::console::Console;
use super::quote::QuoteLimits;
use super::reporter::Reporter;
use super::spool::{Spool, copy_spool, new_spool};
use super::{failure, solution, summary};
use crate::judge::{
    Event, Gap, Outcome, PreparedProblem, Results, SolutionResult, SolutionStatus, Verdict,
};
use crate::spec::View;
use crate::suite::{Case, ReportSignature};
use crate::text::escape;
use crate::text::style::strip_colors;

/// GitLab only accepts files under 30 MB.
const MAX_FILE_BYTES: isize = 29_000_000;

/// The size of a failed case's markup, without its name, class, file, message and body.
const MARKUP_BYTES: isize = 130;

/// Later failures have no input, no proof of the answer and no command that reruns them.
const MAX_FULLY_DETAILED_FAILURES: usize = 1000;

const MAX_NOT_JUDGED_FILES: usize = 500;

/// The class of a case that has no directory, or whose directory is omitted to save space.
const DEFAULT_CLASS: &str = "snakejudge";

/// A `<testcase>` element.
///
/// Its markup is escaped but control characters are not, and Jenkins rejects a whole file for one
/// of those. Text from users must therefore pass through `text::escape` first.
#[derive(Default)]
struct Test<'a> {
    name: &'a str,
    class: &'a str,
    file: Option<&'a str>,
    time: Option<Duration>,
    /// The line of `file` that caused the failure.
    line: Option<usize>,
    status: Status,
    message: Option<String>,
    body: String,
}

/// A failure is a wrong result, and an error is a test that could not run. Both hold their `type`.
#[derive(Clone, Copy, Default)]
enum Status {
    #[default]
    Passed,
    Skipped,
    Failure(&'static str),
    Error(&'static str),
}

impl Test<'_> {
    fn to_xml(&self) -> String {
        let Test { name, class, file, time, line, status, message, body } = self;
        let time = time.map(|time| format!("{:.6}", time.as_secs_f64()));
        let element = html! {
            testcase name=(name) classname=(class) file=[file] time=[time] line=[line] {
                @match status {
                    Status::Passed => {}
                    Status::Skipped => skipped message=[message] {}
                    Status::Failure(kind) => failure type=(kind) message=[message] { (body) }
                    Status::Error(kind) => error type=(kind) message=[message] { (body) }
                }
            }
        };
        element.0 + "\n"
    }

    /// Leaves out the least useful detail that remains, and says whether there was one.
    fn drop_a_detail(&mut self) -> bool {
        !std::mem::take(&mut self.body).is_empty()
            || (self.file.take(), self.line.take()) != (None, None)
            || self.message.take().is_some()
    }
}

/// How a run is divided into tests and classes.
#[derive(Clone, Copy, PartialEq)]
enum Grouping {
    CasesByDirectory,
    CasesBySolution,
    OneTestPerSolution,
}

#[derive(Default)]
struct Counts {
    tests: usize,
    failures: usize,
    errors: usize,
    skipped: usize,
}

pub struct JunitReporter {
    grouping: Grouping,
    /// The elements wait here, because their counts come first in the file.
    tests: Spool,
    counts: Counts,
    /// The bytes that are neither written nor reserved for a later case. It is negative if even
    /// the smallest elements exceed the limit.
    spare_bytes: isize,
    /// Whether there is enough space to give every case a class and a `file` attribute.
    has_space_for_locations: bool,
}

impl JunitReporter {
    pub const SIGNATURE: ReportSignature = &[r#"<testsuites name="snakejudge""#];

    pub fn new(problems: &[PreparedProblem], view: View) -> JunitReporter {
        let (mut reserved_bytes, mut location_bytes) = (0, 0);
        for PreparedProblem { suite, solutions, .. } in problems {
            for case in suite.cases() {
                let name = escape::unique_name(&case.file().name());
                reserved_bytes += solutions.len() as isize * reserved_bytes_for_case(&name);
                location_bytes += solutions.len() * (name.len() + directory_class(&name).len());
            }
            for solution in solutions.iter().filter(|_| view.is_table()) {
                let class = escape::unique_name(&solution.name);
                reserved_bytes += escaped_length(&class) * suite.len() as isize;
            }
        }
        // A package's submission may be expected to fail cases. CI must not count those.
        let mut solutions = problems.iter().flat_map(|problem| &problem.solutions);
        let expects_failures = solutions.any(|solution| solution.expected_verdicts.is_some());
        let (grouping, spare_bytes) = match MAX_FILE_BYTES - reserved_bytes {
            spare if !view.is_table() => (Grouping::CasesByDirectory, spare),
            spare if spare > 0 && !expects_failures => (Grouping::CasesBySolution, spare),
            _ => (Grouping::OneTestPerSolution, MAX_FILE_BYTES),
        };
        let has_space_for_locations = (location_bytes as isize) < spare_bytes;
        let (tests, counts) = (new_spool(), Counts::default());
        JunitReporter { grouping, tests, counts, spare_bytes, has_space_for_locations }
    }

    /// Writes a test with as much detail as fits.
    fn write(&mut self, mut test: Test) -> Result<()> {
        let mut xml = test.to_xml();
        while xml.len() as isize > self.spare_bytes && test.drop_a_detail() {
            xml = test.to_xml();
        }
        // In a table the class is always kept, because only it tells the solutions apart.
        if xml.len() as isize > self.spare_bytes && self.grouping == Grouping::CasesByDirectory {
            xml =
                Test { class: DEFAULT_CLASS, body: String::new(), message: None, ..test }.to_xml();
        }
        self.spare_bytes -= xml.len() as isize;
        self.counts.tests += 1;
        match test.status {
            Status::Passed => {}
            Status::Skipped => self.counts.skipped += 1,
            Status::Failure(_) => self.counts.failures += 1,
            Status::Error(_) => self.counts.errors += 1,
        }
        let written = self.tests.write_all(xml.as_bytes());
        written.context("cannot create the JUnit report: cannot write to its temporary file")
    }

    fn write_case(&mut self, result: &SolutionResult, case: Case, outcome: &Outcome) -> Result<()> {
        let raw_name = case.file().name();
        let name = &escape::unique_name(&raw_name);
        let is_in_table = self.grouping == Grouping::CasesBySolution;
        let solution_name = is_in_table.then(|| escape::unique_name(&result.solution.name));
        // This case may now use the bytes that were reserved for it.
        self.spare_bytes += reserved_bytes_for_case(name);
        self.spare_bytes += solution_name.as_deref().map_or(0, escaped_length);

        let class = solution_name.as_deref().unwrap_or_else(|| directory_class(name));
        let mut test = Test { name, class, time: Some(outcome.time), ..Test::default() };
        let (kind, message) = (failure::type_name(outcome), || Some(failure::message(outcome)));
        (test.status, test.message) = match outcome.verdict {
            _ if outcome.is_known_failure() => (Status::Skipped, Some("known failure".into())),
            Verdict::Pass if !outcome.is_unexpected_pass() => (Status::Passed, None),
            Verdict::Skipped => (Status::Skipped, None),
            Verdict::Pass | Verdict::WrongAnswer(_) | Verdict::RunFailed(_) => {
                (Status::Failure(kind), message())
            }
            _ => (Status::Error(kind), message()),
        };

        let is_fully_detailed = outcome.counts_as_failure()
            && self.counts.failures + self.counts.errors < MAX_FULLY_DETAILED_FAILURES;
        if is_fully_detailed || self.has_space_for_locations {
            let cause = outcome.cause().filter(|cause| cause.file == raw_name);
            test.line = cause.and_then(|cause| Some(cause.span()?.line));
            test.file = Some(name);
        }
        let limits = QuoteLimits::DEFAULT;
        if is_fully_detailed {
            test.body = strip_colors(&failure::format_details(result, case, outcome, limits));
        } else if outcome.counts_as_failure() && self.has_space_for_locations {
            test.body = strip_colors(&failure::format_evidence(None, outcome, limits));
        }
        self.write(test)
    }

    /// Writes one test that stands for a whole solution.
    fn write_solution(&mut self, result: &SolutionResult) -> Result<()> {
        let build_error = result.solution.build_error();
        let (kind, mut message) = (result.verdict().name(), solution::explain(result));
        let status = match result.status() {
            SolutionStatus::Passed => Status::Passed,
            SolutionStatus::Unconfirmed => {
                message = Some("unconfirmed, because not every case ran".into());
                Status::Skipped
            }
            SolutionStatus::Skipped => Status::Skipped,
            SolutionStatus::Failed if build_error.is_some() => Status::Error(kind),
            SolutionStatus::Failed => Status::Failure(kind),
        };
        let name = if build_error.is_some() { "build" } else { "all cases" };
        let class = &escape::unique_name(&result.solution.name);
        // GitLab shows only the body.
        let body = build_error.or(message.as_deref()).unwrap_or_default().to_owned();
        self.write(Test {
            name,
            class,
            file: Some(class),
            status,
            message,
            body,
            ..Test::default()
        })
    }

    /// Writes an error that belongs to no judged case.
    fn write_error(&mut self, name: &str, kind: &'static str, text: &str) -> Result<()> {
        let (class, status) = (directory_class(name), Status::Error(kind));
        let message = text.lines().next().map(String::from);
        self.write(Test { name, class, status, message, body: text.into(), ..Test::default() })
    }
}

impl Reporter for JunitReporter {
    fn handle(&mut self, _out: &mut Console, event: Event) -> Result<()> {
        let lists_cases = self.grouping != Grouping::OneTestPerSolution;
        match event {
            Event::CaseFinished { result, case, outcome } if lists_cases => {
                self.write_case(result, case, outcome)
            }
            // A solution that does not build has no cases, so it always needs a test of its own.
            Event::SolutionFinished(result)
                if !lists_cases || result.solution.build_error().is_some() =>
            {
                self.write_solution(result)
            }
            _ => Ok(()),
        }
    }

    fn finish(mut self: Box<Self>, out: &mut dyn Write, results: &Results) -> Result<()> {
        for Gap { name, kind, reason } in results.gaps() {
            self.write_error(&escape::unique_name(&name), kind, &reason)?;
        }
        // A build error has a test of its own.
        if let Some(error) = results.ending.error()
            && results.solutions.iter().all(|result| result.solution.build_error() != Some(error))
        {
            self.write_error("run", results.ending.status(), error)?;
        }

        let Counts { tests, failures, errors, skipped } = self.counts;
        let time = results.time.as_secs_f64();
        let counts = format!(
            r#"tests="{tests}" failures="{failures}" errors="{errors}" skipped="{skipped}""#
        );
        let attributes = format!(r#"name="snakejudge" time="{time:.6}" {counts}"#);
        writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        writeln!(out, "<testsuites {attributes}><testsuite {attributes}>")?;
        copy_spool(self.tests, out)?;
        let not_judged = summary::not_judged_lines(results.not_judged, MAX_NOT_JUDGED_FILES);
        if !not_judged.is_empty() {
            write!(out, "{}", html! { system-out { (strip_colors(&not_judged.join("\n"))) } }.0)?;
        }
        Ok(writeln!(out, "</testsuite></testsuites>")?)
    }
}

/// The size of a failed case that has no details.
fn reserved_bytes_for_case(name: &str) -> isize {
    MARKUP_BYTES + escaped_length(name) + DEFAULT_CLASS.len() as isize
}

fn escaped_length(text: &str) -> isize {
    html! { (text) }.0.len() as isize
}

/// A directory that is only dots gives the default class, because Jenkins reads it as an empty one.
fn directory_class(case_name: &str) -> &str {
    match case_name.rsplit_once('/') {
        Some((directory, _)) if !directory.trim_matches('.').is_empty() => directory,
        _ => DEFAULT_CLASS,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_class_is_the_directory_unless_that_is_only_dots() {
        assert_eq!(directory_class("cases/small/1.in"), "cases/small");
        assert_eq!(directory_class("../cases/1.in"), "../cases");
        for name in ["1.in", "./1.in", "../1.in", "/1.in"] {
            assert_eq!(directory_class(name), DEFAULT_CLASS, "{name}");
        }
    }

    #[test]
    fn the_reserved_bytes_hold_a_minimal_failure_whose_name_needs_escaping() {
        let name = &"<&\">".repeat(20);
        let (time, status) = (Some(Duration::from_secs(3600)), Status::Failure("runtime-error"));
        let test = Test { name, class: DEFAULT_CLASS, time, status, ..Test::default() };
        assert!(test.to_xml().len() as isize <= reserved_bytes_for_case(name));
    }
}
