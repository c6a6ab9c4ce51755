//! Reports a run as a JSON document, keeping none of its cases in memory.
//!
//! For a single solution, the document has a `cases` array. For a table it has a `solutions`
//! array, in which each solution has its own `cases` array.

use std::borrow::Cow;
use std::io::Write;
use std::ops::Not;
use std::time::Duration;

use anyhow::Result;
use bstr::ByteSlice;
use serde::Serialize;
use serde_json::{Value, json};

use super::{DiagnosticRecord, StreamingDocument, write_document};
use crate::judge::{Event, Outcome, Results, SolutionResult, SolutionStatus, TextPrefix};
use crate::report::console::Console;
use crate::report::quote::select_relevant_lines;
use crate::report::reporter::Reporter;
use crate::report::{failure, problem, solution, summary};
use crate::spec::{NotJudged, View};
use crate::suite::ReportSignature;
use crate::text::style::strip_colors;
use crate::text::{escape, path_to_name};

/// How much of a text is kept: characters for input and standard output, and bytes for standard
/// error.
const MAX_TEXT_LENGTH: usize = 2048;

/// The most lines and characters that are kept of a crash report in the middle of standard error.
const MAX_CRASH_REPORT_LINES: usize = 10;
const MAX_CRASH_REPORT_CHARS: usize = MAX_TEXT_LENGTH / 4;

const OMISSION_MARKER: &str = "\n…\n";

pub struct JsonReporter {
    view: View,
    document: StreamingDocument,
    /// Whether the item of a table's current solution has been started.
    is_in_solution: bool,
}

impl JsonReporter {
    pub const SIGNATURE: ReportSignature =
        &[r#"{"schema":1,"cases":["#, r#"{"schema":1,"solutions":["#, r#"{"schema":1,"status":""#];

    pub fn new(view: View) -> JsonReporter {
        let document = StreamingDocument::new(if view.is_table() { "solutions" } else { "cases" });
        JsonReporter { view, document, is_in_solution: false }
    }
}

impl Reporter for JsonReporter {
    fn handle(&mut self, _out: &mut Console, event: Event) -> Result<()> {
        if let Event::CaseFinished { result, .. } | Event::SolutionFinished(result) = event
            && self.view.is_table()
            && !std::mem::replace(&mut self.is_in_solution, true)
        {
            self.document.open_item(&escape::json_name(&result.solution.name), "cases")?;
        }
        match event {
            Event::CaseFinished { case, outcome, .. } => {
                self.document.push(&CaseRecord::new(&case.file().name(), outcome))?;
            }
            Event::SolutionFinished(result) if self.view.is_table() => {
                self.is_in_solution = false;
                self.document.close_item(&solution_fields(result, self.view))?;
            }
            _ => {}
        }
        Ok(())
    }

    fn finish(self: Box<Self>, out: &mut dyn Write, results: &Results) -> Result<()> {
        if results.is_empty() {
            let mut document = Vec::new();
            write_document(&mut document, json!({}), &results.ending);
            return Ok(out.write_all(&document)?);
        }
        let totals = match (self.view, &results.solutions[..]) {
            (View::SingleSolution, [result]) => solution_totals(result, results.time),
            _ => table_totals(results, self.view),
        };
        let not_judged = results.not_judged.iter().map(not_judged_record).collect();
        let mut fields = vec![("summary", totals), ("not_judged", not_judged)];
        fields.extend(results.changes.iter().map(|changes| ("changes", json!(changes))));
        let suites: Vec<_> = results.problems.iter().map(|problem| &*problem.suite).collect();
        self.document.finish(out, fields, &suites, &results.ending)
    }
}

fn solution_fields(result: &SolutionResult, view: View) -> Vec<(&'static str, Value)> {
    let message =
        result.solution.build_error().map(String::from).or_else(|| solution::explain(result));
    let mut fields = vec![
        ("verdict", json!(result.verdict().name())),
        ("complete", json!(result.is_complete())),
        ("message", json!(message.unwrap_or_default())),
        ("summary", solution_totals(result, result.time)),
    ];
    if view == View::TableOfProblems {
        let directory = problem::directory_name(result.problem.spec);
        fields.push(("problem", json!(escape::json_name(&directory))));
    }
    if let Some(expected_verdicts) = &result.solution.expected_verdicts {
        fields.push(("expected", json!(expected_verdicts.name)));
    }
    fields
}

fn solution_totals(result: &SolutionResult, time: Duration) -> Value {
    json!({
        "total": result.total(),
        "left_out": result.problem.suite.left_out.len(),
        "passed": result.passed,
        "failed": result.failed,
        "skipped": result.skipped,
        "known": result.known,
        "excluded": result.problem.suite.excluded_count,
        "seconds": time.as_secs_f64(),
        "resembles": solution::mistake_ids(result.likely_mistake),
        "hint": solution::file_io_hint(result).map(|hint| strip_colors(&hint)),
    })
}

fn table_totals(results: &Results, view: View) -> Value {
    let mut totals = json!({
        "solutions": results.solutions.len(),
        "passed": results.passed(),
        "failed": results.count(SolutionStatus::Failed),
        "skipped": results.count(SolutionStatus::Skipped),
        "known": results.solutions.iter().map(|result| result.known).sum::<usize>(),
        "excluded": summary::excluded_count(results, view),
        "left_out": results.left_out().len(),
        "seconds": results.time.as_secs_f64(),
    });
    if view == View::TableOfProblems {
        totals["problems"] = json!(summary::problem_count(results));
    }
    totals
}

fn not_judged_record(NotJudged { path, reason, is_failure }: &NotJudged) -> Value {
    json!({ "name": escape::json_name(&path_to_name(path)), "reason": reason, "fails": is_failure })
}

/// `expected` and `actual` are present if two outputs differ, and `message` if the case failed or
/// should have. `input`, `stdout` and `stderr` are present if it failed and a program ran.
#[derive(Serialize)]
struct CaseRecord<'a> {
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
    fn new(name: &'a [u8], outcome: &'a Outcome) -> CaseRecord<'a> {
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

fn truncate_text(text: &TextPrefix) -> String {
    let (head, ellipsis) = escape::first_chars(&text.bytes, MAX_TEXT_LENGTH);
    String::from_utf8_lossy(head).into_owned() + ellipsis
}

/// Keeps the end of standard error. If the lines that explain the failure come earlier than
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
