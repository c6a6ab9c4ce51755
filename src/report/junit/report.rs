//! Decides which tests a JUnit report has, and how much it says about each.
//!
//! The file must stay below a size limit, yet list every case. Before the run, the smallest
//! possible element is therefore reserved for each case. The bytes that remain are spent on
//! details in the order of the cases, until they run out.

use std::io::{self, Write};
use std::time::Duration;

use anyhow::{Context, Result};

use super::case_test::{CaseTest, DetailLevel, directory_class_name};
use super::size::{MAX_FILE_BYTES, SizeEstimate, escaped_length, reserved_bytes_for_case};
use super::xml::{
    FailureElement, TestCaseElement, TestCounts, TestStatus, system_out, write_document,
};
use crate::judge::{
    Ending, Gap, Outcome, PreparedProblem, Results, Solution, SolutionResult, SolutionStatus,
};
use crate::report::console::Console;
use crate::report::reporter::Reporter;
use crate::report::rerun::RerunArgs;
use crate::report::spool::{Spool, new_spool};
use crate::report::summary;
use crate::spec::{ProblemSpec, View};
use crate::suite::write::AtomicFile;
use crate::suite::{Case, ReportSignature};
use crate::text::escape;
use crate::text::style::strip_colors;

/// The most failures that get [`DetailLevel::Full`].
const MAX_FULLY_DETAILED_FAILURES: usize = 1000;

/// The most files that are named as not judged.
const MAX_NOT_JUDGED_FILES: usize = 500;

const UNCONFIRMED_MESSAGE: &str = "unconfirmed, because not every case ran";

const SPOOL_ERROR: &str = "cannot create the JUnit report: cannot write to its temporary file";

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
    pub const SIGNATURE: ReportSignature = &[r#"<testsuites name="snakejudge""#];

    /// Writes the report of a run that has no results.
    pub fn write_ending(out: &mut dyn Write, ending: &Ending) -> io::Result<()> {
        let (mut counts, mut test_cases) = (TestCounts::default(), new_spool());
        write_run_error(ending, &mut counts, &mut test_cases)?;
        write_document(out, &counts, Duration::ZERO, test_cases)
    }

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
                    // GitLab shows only the body.
                    body: build_error.or(explanation.as_deref()).unwrap_or_default().to_owned(),
                    message: explanation,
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
                body: message.clone().unwrap_or_default(),
                message,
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
        let is_in_table = self.grouping == TestGrouping::CasesBySolution;
        let class_name = if is_in_table {
            solution_name = escape::unique_name(solution.name());
            self.spare_bytes += escaped_length(&solution_name);
            &solution_name
        } else {
            directory_class_name(&name)
        };

        let rerun = &self.rerun;
        let test =
            CaseTest { name: &name, class_name, solution, case, outcome, rerun, is_in_table };
        let mut detail = self.highest_detail_level(outcome);
        loop {
            let element = test.to_element(detail);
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
}

/// Writes an error if the run has not done its whole job.
fn write_run_error(
    ending: &Ending,
    counts: &mut TestCounts,
    test_cases: &mut Spool,
) -> io::Result<()> {
    let Some(error) = ending.error() else { return Ok(()) };
    let message = error.lines().next().map(str::to_owned);
    let status =
        TestStatus::Error(FailureElement { verdict: ending.status(), message, body: error.into() });
    counts.add(&status);
    let element = TestCaseElement {
        name: "run",
        class_name: "snakejudge",
        file: None,
        time: None,
        line: None,
        status,
    };
    test_cases.write_all(&element.to_xml()?)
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
        // A build error has a test of its own.
        let mut build_errors =
            results.solutions.iter().filter_map(|result| result.solution.build_error());
        if !build_errors.any(|error| Some(error) == results.ending.error()) {
            write_run_error(&results.ending, &mut self.counts, &mut self.test_cases)
                .context(SPOOL_ERROR)?;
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
