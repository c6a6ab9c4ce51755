//! Decides which tests a JUnit report has, and how much it says about each.
//!
//! The file must stay below a size limit, yet list every case. Before the run, the smallest
//! possible element is therefore reserved for each case. The bytes that remain are spent on
//! details in the order of the cases, until they run out.

use std::io::{self, Write};

use anyhow::{Context, Result};

use super::xml::{
    FailureElement, TestCaseElement, TestCounts, TestStatus, system_out, write_document,
};
use crate::judge::{
    Gap, Outcome, PreparedProblem, Results, Solution, SolutionResult, SolutionStatus, Verdict,
};
use crate::report::console::Console;
use crate::report::failure::{self, QuoteLimits};
use crate::report::reporter::Reporter;
use crate::report::rerun::RerunArgs;
use crate::report::spool::{Spool, new_spool};
use crate::report::summary;
use crate::spec::{ProblemSpec, View};
use crate::suite::write::AtomicFile;
use crate::suite::{Case, ReportSignature};
use crate::text::escape;
use crate::text::style::strip_colors;

/// The size in bytes that the report aims to stay within. GitLab only accepts files under 30 MB.
const MAX_FILE_BYTES: isize = 29_000_000;

/// The size in bytes of a failed case's markup, without its name, class, file, message and body.
const MARKUP_BYTES: isize = 130;

/// The most failures that get [`DetailLevel::Full`].
const MAX_FULLY_DETAILED_FAILURES: usize = 1000;

/// The most files that are named as not judged.
const MAX_NOT_JUDGED_FILES: usize = 500;

/// The class of a case that has no directory, or whose directory is omitted to save space.
const DEFAULT_CLASS_NAME: &str = "snakejudge";

const UNCONFIRMED_MESSAGE: &str = "unconfirmed, because not every case ran";

const KNOWN_MESSAGE: &str = "known failure";

const SPOOL_ERROR: &str = "cannot create the JUnit report: cannot write to its temporary file";

/// How much an element says about a case. Each level includes everything in the lower ones.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum DetailLevel {
    /// Has only the name, the time and the verdict.
    Minimal,
    /// Adds the case's directory as its class.
    ClassName,
    /// Adds the one-line message of a failure.
    Message,
    /// Adds the `file` and `line` attributes.
    Location,
    /// Adds the diff, the diagnostics and the program's output.
    Evidence,
    /// Adds the input, the route that proves the answer, and the command that reruns the case.
    Full,
}

impl DetailLevel {
    /// Returns the next lower level, or `None` for the lowest.
    fn lower(self) -> Option<DetailLevel> {
        match self {
            DetailLevel::Full => Some(DetailLevel::Evidence),
            DetailLevel::Evidence => Some(DetailLevel::Location),
            DetailLevel::Location => Some(DetailLevel::Message),
            DetailLevel::Message => Some(DetailLevel::ClassName),
            DetailLevel::ClassName => Some(DetailLevel::Minimal),
            DetailLevel::Minimal => None,
        }
    }
}

/// How a run is divided into JUnit tests and classes.
#[derive(Clone, Copy, PartialEq)]
enum TestGrouping {
    /// There is one solution. Each case is a test, and its class is its directory.
    CasesByDirectory,
    /// There are several solutions. Each case is a test, and its class is the solution.
    CasesBySolution,
    /// Each solution is a single test.
    OneTestPerSolution,
}

/// The reporter for `--junit FILE`.
pub struct JunitReporter {
    destination: AtomicFile,
    rerun: RerunArgs,
    grouping: TestGrouping,
    /// The `<testcase>` elements so far. They wait here because the counts come first in the file.
    test_cases: Spool,
    counts: TestCounts,
    /// The bytes that are neither written nor reserved for a later case. It is negative if even
    /// the smallest elements exceed the limit.
    spare_bytes: isize,
    /// Whether there is enough space to give every case a class and a `file` attribute.
    has_space_for_locations: bool,
}

impl JunitReporter {
    /// Identifies an earlier JUnit report, which may be overwritten.
    pub const SIGNATURE: ReportSignature =
        ReportSignature { extension: "xml", marker: "<testsuite" };

    /// Creates the reporter for a run of `problems`.
    pub fn new(destination: AtomicFile, problems: &[PreparedProblem], view: View) -> JunitReporter {
        let size = SizeEstimate::new(problems, view);
        // A package's submission may be expected to fail cases. CI must not count those.
        let mut solutions = problems.iter().flat_map(|problem| &problem.solutions);
        let expects_failures = solutions.any(|solution| solution.expected_verdicts.is_some());
        let grouping = match view {
            View::SingleSolution => TestGrouping::CasesByDirectory,
            _ if expects_failures || size.reserved_bytes >= MAX_FILE_BYTES => {
                TestGrouping::OneTestPerSolution
            }
            _ => TestGrouping::CasesBySolution,
        };
        let spare_bytes = match grouping {
            TestGrouping::OneTestPerSolution => MAX_FILE_BYTES,
            _ => MAX_FILE_BYTES - size.reserved_bytes,
        };
        JunitReporter {
            destination,
            rerun: RerunArgs::default(),
            grouping,
            test_cases: new_spool(),
            counts: TestCounts::default(),
            spare_bytes,
            has_space_for_locations: size.location_bytes < spare_bytes,
        }
    }

    /// Writes one test that stands for a whole solution.
    fn write_solution(&mut self, result: &SolutionResult) -> io::Result<()> {
        let build_error = result.solution.build_error();
        let explanation = summary::explain_result(result);
        let status = match result.status() {
            SolutionStatus::Passed => TestStatus::Passed,
            SolutionStatus::Unconfirmed => TestStatus::Skipped(Some(UNCONFIRMED_MESSAGE.into())),
            SolutionStatus::Skipped => TestStatus::Skipped(explanation),
            SolutionStatus::Failed => {
                let failure = FailureElement {
                    verdict: result.verdict().name(),
                    message: explanation,
                    body: build_error.unwrap_or_default().to_owned(),
                };
                match build_error {
                    Some(_) => TestStatus::Error(failure),
                    None => TestStatus::Failure(failure),
                }
            }
        };

        let solution_name = escape::unique_name(result.solution.name());
        let element = TestCaseElement {
            name: if build_error.is_some() { "build" } else { "all cases" },
            class_name: &solution_name,
            file: Some(&solution_name),
            time: None,
            line: None,
            status,
        };
        self.counts.add(&element.status);
        self.test_cases.write_all(&element.to_xml()?)
    }

    /// Writes an error for a case or a solution that was not judged.
    fn write_gap(&mut self, Gap { name, kind, reason }: Gap) -> io::Result<()> {
        let name = escape::unique_name(&name);
        let message = Some(reason).filter(|_| self.spare_bytes > 0);
        let element = TestCaseElement {
            name: &name,
            class_name: directory_class_name(&name),
            file: None,
            time: None,
            line: None,
            status: TestStatus::Error(FailureElement {
                verdict: kind,
                message,
                body: String::new(),
            }),
        };
        let xml = element.to_xml()?;
        self.spare_bytes -= xml.len() as isize;
        self.counts.add(&element.status);
        self.test_cases.write_all(&xml)
    }

    /// Writes the test for one case, at the highest level of detail that fits.
    fn write_case(&mut self, solution: &Solution, case: Case, outcome: &Outcome) -> io::Result<()> {
        // This case may now use the bytes that were reserved for it.
        let name = escape::unique_name(&case.file().name());
        self.spare_bytes += reserved_bytes_for_case(&name);
        let solution_name;
        let class_name = if self.grouping == TestGrouping::CasesBySolution {
            solution_name = escape::unique_name(solution.name());
            self.spare_bytes += escaped_length(&solution_name);
            &solution_name
        } else {
            directory_class_name(&name)
        };

        let test = CaseTest { name: &name, class_name, solution, case, outcome };
        let mut detail = self.highest_detail_level(outcome);
        loop {
            let element = self.build_element(&test, detail);
            let xml = element.to_xml()?;
            let size = xml.len() as isize;
            if size > self.spare_bytes
                && let Some(lower) = detail.lower()
            {
                detail = lower;
                continue;
            }

            self.spare_bytes -= size;
            self.counts.add(&element.status);
            return self.test_cases.write_all(&xml);
        }
    }

    /// Returns the level of detail that the next case gets if there is enough space.
    fn highest_detail_level(&self, outcome: &Outcome) -> DetailLevel {
        let has_failed = outcome.verdict.is_failure();
        if has_failed && self.counts.failures + self.counts.errors < MAX_FULLY_DETAILED_FAILURES {
            DetailLevel::Full
        } else if !self.has_space_for_locations {
            DetailLevel::Message
        } else if has_failed {
            DetailLevel::Evidence
        } else {
            DetailLevel::Location
        }
    }

    fn build_element<'a>(&self, test: &CaseTest<'a>, detail: DetailLevel) -> TestCaseElement<'a> {
        // In a table the class is always kept, because only it tells the solutions apart.
        let has_class =
            detail >= DetailLevel::ClassName || self.grouping == TestGrouping::CasesBySolution;
        let has_location = detail >= DetailLevel::Location;
        let status = match test.outcome.verdict {
            _ if test.outcome.is_known_failure() => TestStatus::Skipped(Some(KNOWN_MESSAGE.into())),
            _ if test.outcome.is_unexpected_pass() => TestStatus::Failure(FailureElement {
                verdict: "unexpected-pass",
                message: (detail >= DetailLevel::Message).then(|| failure::message(test.outcome)),
                body: String::new(),
            }),
            Verdict::Pass => TestStatus::Passed,
            Verdict::Skipped => TestStatus::Skipped(None),
            Verdict::WrongAnswer(_) | Verdict::RunFailed(_) => {
                TestStatus::Failure(self.build_failure(test, detail))
            }
            Verdict::BrokenCase(_)
            | Verdict::BadExpected(_)
            | Verdict::CheckerFailed(_)
            | Verdict::CannotRun(_) => TestStatus::Error(self.build_failure(test, detail)),
        };
        TestCaseElement {
            name: test.name,
            class_name: if has_class { test.class_name } else { DEFAULT_CLASS_NAME },
            file: has_location.then_some(test.name),
            time: Some(test.outcome.time),
            line: if has_location { test.error_line() } else { None },
            status,
        }
    }

    fn build_failure(&self, test: &CaseTest, detail: DetailLevel) -> FailureElement {
        let body = match detail {
            DetailLevel::Full => {
                let rerun = self.rerun.with_solution(test.solution);
                failure::format_details(test.case, test.outcome, &rerun, QuoteLimits::DEFAULT)
            }
            DetailLevel::Evidence => {
                failure::format_evidence(None, test.outcome, QuoteLimits::DEFAULT)
            }
            _ => String::new(),
        };
        FailureElement {
            verdict: test.outcome.verdict.name(),
            message: (detail >= DetailLevel::Message).then(|| failure::message(test.outcome)),
            body: strip_colors(&body),
        }
    }
}

impl Reporter for JunitReporter {
    fn start_problem(&mut self, problem: &ProblemSpec) {
        self.rerun = RerunArgs::of(problem);
    }

    fn add_case(
        &mut self,
        _out: &mut Console,
        solution: &Solution,
        case: Case,
        outcome: &Outcome,
    ) -> Result<()> {
        if self.grouping != TestGrouping::OneTestPerSolution {
            self.write_case(solution, case, outcome).context(SPOOL_ERROR)?;
        }
        Ok(())
    }

    fn finish_solution(&mut self, _out: &mut Console, result: &SolutionResult) -> Result<()> {
        // A solution that does not build has no cases, so it always needs a test of its own.
        if self.grouping == TestGrouping::OneTestPerSolution
            || result.solution.build_error().is_some()
        {
            self.write_solution(result).context(SPOOL_ERROR)?;
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>, out: &mut Console, results: &Results) -> Result<()> {
        for gap in results.gaps() {
            self.write_gap(gap).context(SPOOL_ERROR)?;
        }
        if !results.not_judged.is_empty() {
            let lines = summary::not_judged_lines(results.not_judged, MAX_NOT_JUDGED_FILES);
            let element = system_out(&strip_colors(&lines.join("\n")))?;
            self.test_cases.write_all(&element).context(SPOOL_ERROR)?;
        }
        // The destination may be standard output itself, so earlier output must be flushed first.
        out.flush_buffer();
        let JunitReporter { destination, counts, test_cases, .. } = *self;
        destination.finish(|file| write_document(file, &counts, results.time, test_cases))
    }
}

/// The outcome of one solution on one case, with the names that identify it in the report.
struct CaseTest<'a> {
    name: &'a str,
    class_name: &'a str,
    solution: &'a Solution,
    case: Case<'a>,
    outcome: &'a Outcome,
}

impl CaseTest<'_> {
    /// Returns the line of the error that made the case fail, if it is in the file that the test is
    /// named after.
    fn error_line(&self) -> Option<usize> {
        let error = self.outcome.cause()?;
        if error.file != self.case.file().name() {
            return None;
        }
        Some(error.span()?.line)
    }
}

/// An estimate of the space that a report with one test per case needs.
struct SizeEstimate {
    /// The bytes for every test at [`DetailLevel::Minimal`].
    reserved_bytes: isize,
    /// The further bytes for giving every test a class and a `file` attribute.
    location_bytes: isize,
}

impl SizeEstimate {
    fn new(problems: &[PreparedProblem], view: View) -> SizeEstimate {
        let mut size = SizeEstimate { reserved_bytes: 0, location_bytes: 0 };
        for PreparedProblem { suite, solutions, .. } in problems {
            // Every case is repeated for each solution.
            let repeats = solutions.len() as isize;
            for case in suite.cases() {
                let name = escape::unique_name(&case.file().name());
                size.reserved_bytes += repeats * reserved_bytes_for_case(&name);
                size.location_bytes +=
                    repeats * (name.len() + directory_class_name(&name).len()) as isize;
            }
            // In a table, every test has its solution's name as its class.
            if view.is_table() {
                for solution in solutions {
                    let class_name = escape::unique_name(solution.name());
                    size.reserved_bytes += escaped_length(&class_name) * suite.len() as isize;
                }
            }
        }
        size
    }
}

/// Returns the directory part of a case's name, for use as its class. A directory that is only
/// dots gives the default class, because Jenkins reads it as an empty class name.
fn directory_class_name(case_name: &str) -> &str {
    match case_name.rsplit_once('/') {
        Some((directory, _)) if !directory.trim_matches('.').is_empty() => directory,
        _ => DEFAULT_CLASS_NAME,
    }
}

/// Returns the number of bytes that a failed case needs at [`DetailLevel::Minimal`].
fn reserved_bytes_for_case(case_name: &str) -> isize {
    MARKUP_BYTES + escaped_length(case_name) + DEFAULT_CLASS_NAME.len() as isize
}

/// Returns the length in bytes of `text` once it is escaped for XML.
fn escaped_length(text: &str) -> isize {
    quick_xml::escape::escape(text).len() as isize
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn the_class_is_the_directory_unless_that_is_only_dots() {
        assert_eq!(directory_class_name("cases/small/1.in"), "cases/small");
        assert_eq!(directory_class_name("../cases/1.in"), "../cases");
        for name in ["1.in", "./1.in", "../1.in", "/1.in"] {
            assert_eq!(directory_class_name(name), DEFAULT_CLASS_NAME, "{name}");
        }
    }

    #[test]
    fn the_reserved_bytes_hold_a_minimal_failure_whose_name_needs_escaping() {
        let name = "<&\">".repeat(20);
        let element = TestCaseElement {
            name: &name,
            class_name: DEFAULT_CLASS_NAME,
            file: None,
            time: Some(Duration::from_secs(3600)),
            line: None,
            status: TestStatus::Failure(FailureElement {
                verdict: "runtime-error",
                message: None,
                body: String::new(),
            }),
        };
        assert!(element.to_xml().unwrap().len() as isize <= reserved_bytes_for_case(&name));
    }
}
