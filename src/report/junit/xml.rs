//! Writes the elements of a JUnit XML file.
//!
//! These functions escape XML markup but not control characters, and Jenkins rejects a whole file
//! for a single control character. Text from users must therefore pass through `text::escape`
//! before it gets here.

use std::io::{self, BufWriter, Write};
use std::time::Duration;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use crate::report::spool::{Spool, copy_spool};

/// A `<testcase>` element. An attribute that is `None` is omitted.
pub struct TestCaseElement<'a> {
    pub name: &'a str,
    pub class_name: &'a str,
    pub file: Option<&'a str>,
    pub time: Option<Duration>,
    /// The line of `file` that caused the failure.
    pub line: Option<usize>,
    pub status: TestStatus,
}

/// The result of a test, which decides the child of its `<testcase>` element.
pub enum TestStatus {
    Passed,
    /// The test has no result, for this reason if one is given.
    Skipped(Option<String>),
    /// The test ran and gave a wrong result.
    Failure(FailureElement),
    /// The test could not be run.
    Error(FailureElement),
}

/// The contents of a `<failure>` or an `<error>` element.
pub struct FailureElement {
    /// The verdict's name, which becomes the `type` attribute.
    pub verdict: &'static str,
    pub message: Option<String>,
    pub body: String,
}

/// The numbers of tests that a `<testsuite>` element declares.
#[derive(Default)]
pub struct TestCounts {
    pub tests: usize,
    pub failures: usize,
    pub errors: usize,
    pub skipped: usize,
}

impl TestCounts {
    /// Counts one test.
    pub fn add(&mut self, status: &TestStatus) {
        self.tests += 1;
        match status {
            TestStatus::Passed => {}
            TestStatus::Skipped(_) => self.skipped += 1,
            TestStatus::Failure(_) => self.failures += 1,
            TestStatus::Error(_) => self.errors += 1,
        }
    }
}

impl TestCaseElement<'_> {
    /// Returns the element as XML, followed by a newline.
    pub fn to_xml(&self) -> io::Result<Vec<u8>> {
        let mut xml = Writer::new(Vec::new());
        let mut element = xml
            .create_element("testcase")
            .with_attribute(("name", self.name))
            .with_attribute(("classname", self.class_name));
        if let Some(file) = self.file {
            element = element.with_attribute(("file", file));
        }
        if let Some(time) = self.time {
            element = element.with_attribute(("time", format_seconds(time).as_str()));
        }
        if let Some(line) = self.line {
            element = element.with_attribute(("line", line.to_string().as_str()));
        }

        match &self.status {
            TestStatus::Passed => element.write_empty()?,
            TestStatus::Skipped(reason) => {
                element.write_inner_content(|xml| write_skipped(xml, reason.as_deref()))?
            }
            TestStatus::Failure(failure) => {
                element.write_inner_content(|xml| write_failure(xml, "failure", failure))?
            }
            TestStatus::Error(failure) => {
                element.write_inner_content(|xml| write_failure(xml, "error", failure))?
            }
        };

        let mut bytes = xml.into_inner();
        bytes.push(b'\n');
        Ok(bytes)
    }
}

fn write_skipped(xml: &mut Writer<Vec<u8>>, reason: Option<&str>) -> io::Result<()> {
    let message = reason.map(|reason| ("message", reason));
    xml.create_element("skipped").with_attributes(message).write_empty()?;
    Ok(())
}

fn write_failure(xml: &mut Writer<Vec<u8>>, tag: &str, failure: &FailureElement) -> io::Result<()> {
    let mut element = xml.create_element(tag).with_attribute(("type", failure.verdict));
    if let Some(message) = &failure.message {
        element = element.with_attribute(("message", message.as_str()));
    }
    element.write_text_content(BytesText::new(&failure.body))?;
    Ok(())
}

/// Returns a `<system-out>` element, which may follow the last test of a suite.
pub fn system_out(text: &str) -> io::Result<Vec<u8>> {
    let mut xml = Writer::new(Vec::new());
    xml.create_element("system-out").write_text_content(BytesText::new(text))?;
    Ok(xml.into_inner())
}

/// Writes a whole file with a single test suite. `test_cases` holds its `<testcase>` elements.
pub fn write_document(
    file: impl Write,
    counts: &TestCounts,
    time: Duration,
    test_cases: Spool,
) -> io::Result<()> {
    let attribute_values = [
        ("name", "snakejudge".to_owned()),
        ("time", format_seconds(time)),
        ("tests", counts.tests.to_string()),
        ("failures", counts.failures.to_string()),
        ("errors", counts.errors.to_string()),
        ("skipped", counts.skipped.to_string()),
    ];
    let attributes = attribute_values.each_ref().map(|(name, value)| (*name, value.as_str()));

    let mut xml = Writer::new(BufWriter::new(file));
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.get_mut().write_all(b"\n")?;
    xml.create_element("testsuites").with_attributes(attributes).write_inner_content(|xml| {
        xml.create_element("testsuite").with_attributes(attributes).write_inner_content(|xml| {
            xml.get_mut().write_all(b"\n")?;
            copy_spool(test_cases, xml.get_mut())
        })?;
        Ok(())
    })?;
    xml.get_mut().write_all(b"\n")?;
    xml.get_mut().flush()
}

fn format_seconds(time: Duration) -> String {
    format!("{:.6}", time.as_secs_f64())
}
