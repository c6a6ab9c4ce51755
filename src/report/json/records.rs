//! Defines the JSON objects for cases, diagnostics and files that were left out.
//!
//! The field names are part of the public output format, so they must not change.

use std::borrow::Cow;
use std::ops::Not;

use bstr::ByteSlice;
use serde::Serialize;

use crate::judge::{Outcome, TextPrefix};
use crate::problem::diagnosis::LikelyMistake;
use crate::report::failure;
use crate::report::stderr::select_relevant_lines;
use crate::suite::left_out::LeftOutFile;
use crate::text::{Diagnostic, escape};

/// How much of a text is kept: characters for input and standard output, and bytes for standard
/// error.
const MAX_TEXT_LENGTH: usize = 2048;

/// The most lines and characters that are kept of a crash report in the middle of standard error.
const MAX_CRASH_REPORT_LINES: usize = 10;
const MAX_CRASH_REPORT_CHARS: usize = MAX_TEXT_LENGTH / 4;

/// The text that stands for the omitted part of standard error.
const OMISSION_MARKER: &str = "\n…\n";

/// The outcome of one case.
///
/// `expected` and `actual` are present if two outputs differ, and `message` if the case failed or
/// should have. `input`, `stdout` and `stderr` are present if it failed and a program ran.
#[derive(Serialize)]
pub struct CaseRecord<'a> {
    name: Cow<'a, str>,
    verdict: &'static str,
    #[serde(skip_serializing_if = "Not::not")]
    known: bool,
    #[serde(skip_serializing_if = "Not::not")]
    flaky: bool,
    seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    cpu_seconds: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    peak_bytes: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    expected: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    actual: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    input: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stdout: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stderr: Option<String>,
    diagnostics: Vec<DiagnosticRecord<'a>>,
}

impl<'a> CaseRecord<'a> {
    /// Creates the record of the case called `name`.
    pub fn new(name: &'a [u8], outcome: &'a Outcome) -> CaseRecord<'a> {
        let run = outcome.run.as_ref();
        let difference = outcome.verdict.difference();
        let has_failed = outcome.verdict.is_failure();
        let failed_run = run.filter(|_| has_failed);
        CaseRecord {
            name: escape::json_name(name),
            verdict: outcome.verdict.name(),
            known: outcome.is_known_failure(),
            flaky: outcome.is_flaky,
            seconds: outcome.time.as_secs_f64(),
            cpu_seconds: run.and_then(|run| run.usage.cpu_time).map(|cpu| cpu.as_secs_f64()),
            peak_bytes: run.and_then(|run| run.usage.peak_memory),
            expected: difference.map(|difference| difference.expected.preview.as_str()),
            actual: difference.map(|difference| difference.actual.preview.as_str()),
            message: (has_failed || outcome.is_unexpected_pass())
                .then(|| failure::message(outcome)),
            input: failed_run.and(outcome.input.as_ref()).map(truncate_text),
            stdout: failed_run.map(|run| truncate_text(&run.stdout)),
            stderr: failed_run.map(|run| truncate_stderr(&run.stderr)),
            diagnostics: outcome.diagnostics.iter().map(DiagnosticRecord::from).collect(),
        }
    }
}

/// Returns the start of `text`, followed by an ellipsis if there is more.
fn truncate_text(text: &TextPrefix) -> String {
    let (head, ellipsis) = escape::first_chars(&text.bytes, MAX_TEXT_LENGTH);
    String::from_utf8_lossy(head).into_owned() + ellipsis
}

/// Returns the end of standard error. If the lines that explain the failure come earlier than
/// that, they are put in front and the end is shortened to make space for them.
fn truncate_stderr(stderr: &[u8]) -> String {
    let tail = escape::last_bytes(stderr, MAX_TEXT_LENGTH);
    let relevant_lines = select_relevant_lines(stderr, MAX_CRASH_REPORT_LINES).lines.join(&b'\n');
    let (crash_report, _) = escape::first_chars(&relevant_lines, MAX_CRASH_REPORT_CHARS);
    if tail.len() == stderr.len() || tail.contains_str(crash_report) {
        return String::from_utf8_lossy(tail).into_owned();
    }

    let tail_length = MAX_TEXT_LENGTH.saturating_sub(crash_report.len() + OMISSION_MARKER.len());
    let text =
        [crash_report, OMISSION_MARKER.as_bytes(), escape::last_bytes(tail, tail_length)].concat();
    String::from_utf8_lossy(&text).into_owned()
}

/// One diagnostic. `line` and `column` are `null` if it is about a whole file.
#[derive(Serialize)]
pub struct DiagnosticRecord<'a> {
    severity: &'static str,
    code: &'static str,
    file: Cow<'a, str>,
    line: Option<usize>,
    column: Option<usize>,
    message: &'a str,
}

impl<'a> From<&'a Diagnostic> for DiagnosticRecord<'a> {
    fn from(diagnostic: &'a Diagnostic) -> Self {
        let span = diagnostic.span();
        DiagnosticRecord {
            severity: diagnostic.severity.name(),
            code: diagnostic.code.name(),
            file: escape::json_name(&diagnostic.file),
            line: span.map(|span| span.line),
            column: span.map(|span| span.column),
            message: &diagnostic.message,
        }
    }
}

/// A file that may hold cases but was not judged, with advice on how to include it.
#[derive(Serialize)]
pub struct LeftOutRecord<'a> {
    name: Cow<'a, str>,
    advice: &'a str,
    fails: bool,
}

/// Returns the value of a document's `left_out` field.
pub fn left_out_records(files: &[LeftOutFile]) -> Vec<LeftOutRecord<'_>> {
    files
        .iter()
        .map(|file| LeftOutRecord {
            name: escape::json_name(&file.name),
            advice: &file.advice,
            fails: file.is_failure,
        })
        .collect()
}

/// Returns the value of a `resembles` field: an array that holds the id of the likely mistake and
/// that of any equivalent one, or is empty.
pub fn mistake_ids(likely_mistake: Option<LikelyMistake>) -> Vec<&'static str> {
    match likely_mistake {
        Some(mistake) => [mistake.id].into_iter().chain(mistake.equivalent_id).collect(),
        None => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_stderr_keeps_its_crash_report_and_its_end_within_the_limit() {
        let stderr = format!("debug\npanic: index out of range\n{}end", "프레임\n".repeat(1000));
        let text = truncate_stderr(stderr.as_bytes());

        assert!(text.starts_with("panic: index out of range\n"));
        assert!(text.contains(OMISSION_MARKER));
        assert!(text.ends_with("end"));
        assert!(text.len() <= MAX_TEXT_LENGTH, "{} bytes", text.len());
        assert!(!text.contains(char::REPLACEMENT_CHARACTER), "a character was cut in half");
    }
}
