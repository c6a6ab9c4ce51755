//! Estimates the size of a JUnit report before the run, so that every case is sure to fit.

use super::case_test::{DEFAULT_CLASS_NAME, directory_class_name};
use crate::judge::PreparedProblem;
use crate::spec::View;
use crate::text::escape;

/// The size in bytes that the report aims to stay within. GitLab only accepts files under 30 MB.
pub const MAX_FILE_BYTES: isize = 29_000_000;

/// The size in bytes of a failed case's markup, without its name, class, file, message and body.
const MARKUP_BYTES: isize = 130;

/// An estimate of the space that a report with one test per case needs.
pub struct SizeEstimate {
    /// The bytes for every test at the lowest level of detail.
    pub reserved_bytes: isize,
    /// The further bytes for giving every test a class and a `file` attribute.
    pub location_bytes: isize,
}

impl SizeEstimate {
    pub fn new(problems: &[PreparedProblem], view: View) -> SizeEstimate {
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

/// Returns the number of bytes that a failed case needs at the lowest level of detail.
pub fn reserved_bytes_for_case(case_name: &str) -> isize {
    MARKUP_BYTES + escaped_length(case_name) + DEFAULT_CLASS_NAME.len() as isize
}

/// Returns the length in bytes of `text` once it is escaped for XML.
pub fn escaped_length(text: &str) -> isize {
    quick_xml::escape::escape(text).len() as isize
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::report::junit::xml::{FailureElement, TestCaseElement, TestStatus};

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
