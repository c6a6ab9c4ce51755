//! Turns the outcome of one case into a JUnit test, at a given level of detail.

use super::xml::{FailureElement, TestCaseElement, TestStatus};
use crate::judge::{Outcome, Solution, Verdict};
use crate::report::failure::{self, QuoteLimits};
use crate::report::rerun::RerunArgs;
use crate::suite::Case;
use crate::text::style::strip_colors;

/// The class of a case that has no directory, or whose directory is omitted to save space.
pub const DEFAULT_CLASS_NAME: &str = "snakejudge";

const KNOWN_MESSAGE: &str = "known failure";

/// How much an element says about a case. Each level includes everything in the lower ones.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum DetailLevel {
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
    pub fn lower(self) -> Option<DetailLevel> {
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

/// The outcome of one solution on one case, with the names that identify it in the report.
pub struct CaseTest<'a> {
    pub name: &'a str,
    pub class_name: &'a str,
    pub solution: &'a Solution,
    pub case: Case<'a>,
    pub outcome: &'a Outcome,
    pub rerun: &'a RerunArgs,
    /// Whether the report has the cases of several solutions.
    pub is_in_table: bool,
}

impl CaseTest<'_> {
    pub fn to_element(&self, detail: DetailLevel) -> TestCaseElement<'_> {
        // In a table the class is always kept, because only it tells the solutions apart.
        let has_class = detail >= DetailLevel::ClassName || self.is_in_table;
        let has_location = detail >= DetailLevel::Location;
        let status = match self.outcome.verdict {
            _ if self.outcome.is_known_failure() => TestStatus::Skipped(Some(KNOWN_MESSAGE.into())),
            _ if self.outcome.is_unexpected_pass() => TestStatus::Failure(FailureElement {
                verdict: failure::UNEXPECTED_PASS_NAME,
                message: (detail >= DetailLevel::Message).then(|| failure::message(self.outcome)),
                body: String::new(),
            }),
            Verdict::Pass => TestStatus::Passed,
            Verdict::Skipped => TestStatus::Skipped(None),
            Verdict::WrongAnswer(_) | Verdict::RunFailed(_) => {
                TestStatus::Failure(self.build_failure(detail))
            }
            Verdict::BrokenCase(_)
            | Verdict::BadExpected(_)
            | Verdict::CheckerFailed(_)
            | Verdict::CannotRun(_) => TestStatus::Error(self.build_failure(detail)),
        };
        TestCaseElement {
            name: self.name,
            class_name: if has_class { self.class_name } else { DEFAULT_CLASS_NAME },
            file: has_location.then_some(self.name),
            time: Some(self.outcome.time),
            line: if has_location { self.error_line() } else { None },
            status,
        }
    }

    fn build_failure(&self, detail: DetailLevel) -> FailureElement {
        let body = match detail {
            DetailLevel::Full => {
                let rerun = self.rerun.with_solution(self.solution);
                failure::format_details(self.case, self.outcome, &rerun, QuoteLimits::DEFAULT)
            }
            DetailLevel::Evidence => {
                failure::format_evidence(None, self.outcome, QuoteLimits::DEFAULT)
            }
            _ => String::new(),
        };
        FailureElement {
            verdict: self.outcome.verdict.name(),
            message: (detail >= DetailLevel::Message).then(|| failure::message(self.outcome)),
            body: strip_colors(&body),
        }
    }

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

/// Returns the directory part of a case's name, for use as its class. A directory that is only
/// dots gives the default class, because Jenkins reads it as an empty class name.
pub fn directory_class_name(case_name: &str) -> &str {
    match case_name.rsplit_once('/') {
        Some((directory, _)) if !directory.trim_matches('.').is_empty() => directory,
        _ => DEFAULT_CLASS_NAME,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_class_is_the_directory_unless_that_is_only_dots() {
        assert_eq!(directory_class_name("cases/small/1.in"), "cases/small");
        assert_eq!(directory_class_name("../cases/1.in"), "../cases");
        for name in ["1.in", "./1.in", "../1.in", "/1.in"] {
            assert_eq!(directory_class_name(name), DEFAULT_CLASS_NAME, "{name}");
        }
    }
}
