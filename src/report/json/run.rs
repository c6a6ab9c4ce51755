//! A run as JSON.

use std::borrow::Cow;
use std::io::{self, BufWriter, Write};
use std::time::Duration;

use anyhow::Result;
use bstr::ByteSlice;
use serde::Serialize;
use serde_json::{Value, json};
use tempfile::SpooledTempFile;

use super::{DiagnosticRecord, Stream, ids};
use crate::judge::{Outcome, Results, Solution, Summary, TextPrefix};
use crate::report::console::Console;
use crate::report::failure;
use crate::report::reporter::Reporter;
use crate::report::spool::copy_spool;
use crate::report::spool::new_spool;
use crate::report::stderr::select_relevant_lines;
use crate::report::summary;
use crate::suite::write::AtomicFile;
use crate::suite::{Case, FileSignature, Suite};
use crate::text::escape;

/// How much of an input or an output is kept.
const TEXT_LENGTH: usize = 2048;

#[derive(Serialize)]
struct CaseRecord<'a> {
    name: Cow<'a, str>,
    verdict: &'static str,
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

fn start(text: &TextPrefix) -> String {
    let (start, ellipsis) = escape::head(&text.bytes, TEXT_LENGTH);
    String::from_utf8_lossy(start).into_owned() + ellipsis
}

/// The end of standard error, after the part that says why if that is not in it.
fn why(stderr: &[u8]) -> String {
    let end = escape::tail(stderr, TEXT_LENGTH);
    let gist: Vec<&[u8]> = select_relevant_lines(stderr, 10).lines;
    let gist = gist.join(&b'\n');
    let start = escape::head(&gist, TEXT_LENGTH / 4).0;
    let text = match end.len() == stderr.len() || end.contains_str(start) {
        true => end.to_vec(),
        false => [
            start,
            "\n…\n".as_bytes(),
            escape::tail(end, TEXT_LENGTH.saturating_sub(start.len() + 5)),
        ]
        .concat(),
    };
    String::from_utf8_lossy(&text).into()
}

impl<'a> CaseRecord<'a> {
    fn new(name: &'a [u8], outcome: &'a Outcome) -> CaseRecord<'a> {
        let (run, difference, failed) =
            (outcome.run.as_ref(), outcome.verdict.difference(), outcome.verdict.is_failure());
        CaseRecord {
            name: escape::json_name(name),
            verdict: outcome.verdict.name(),
            seconds: outcome.time.as_secs_f64(),
            cpu_seconds: run.and_then(|run| run.usage.cpu).map(|cpu| cpu.as_secs_f64()),
            peak_bytes: run.and_then(|run| run.usage.peak_memory),
            expected: difference.map(|difference| &*difference.expected.sample),
            actual: difference.map(|difference| &*difference.actual.sample),
            message: failed.then(|| failure::message(outcome)),
            input: run.filter(|_| failed).and(outcome.input.as_ref()).map(start),
            stdout: run.filter(|_| failed).map(|run| start(&run.stdout)),
            stderr: run.filter(|_| failed).map(|run| why(&run.stderr)),
            diagnostics: outcome.diagnostics.iter().map(Into::into).collect(),
        }
    }
}

pub struct Json {
    /// Where it goes, if not to the console, and the text until then.
    file: Option<(AtomicFile, BufWriter<SpooledTempFile>)>,
    /// In a table, the list of rows.
    rows: Option<Stream>,
    /// The list of the entrant at hand, once it has begun.
    cases: Option<Stream>,
    left_out: usize,
}

impl Json {
    pub const SIGNATURE: FileSignature = FileSignature { extension: "json", mark: "{\"schema\":" };

    pub fn start(
        out: &mut Console,
        file: Option<AtomicFile>,
        suite: &Suite,
        is_a_table: bool,
    ) -> Result<Json> {
        let mut file = file.map(|draft| (draft, new_spool()));
        let list =
            Stream::start(sink(&mut file, out), if is_a_table { "solutions" } else { "cases" })?;
        let (rows, cases) = if is_a_table { (Some(list), None) } else { (None, Some(list)) };
        Ok(Json { file, rows, cases, left_out: suite.left_out.len() })
    }

    fn begin(&mut self, out: &mut Console, solution: &Solution) -> io::Result<()> {
        if let (Some(rows), None) = (&mut self.rows, &self.cases) {
            let out = sink(&mut self.file, out);
            rows.separate(out)?;
            self.cases =
                Some(Stream::after(out, ("name", &escape::json_name(solution.name())), "cases")?);
        }
        Ok(())
    }

    fn totals(&self, summary: &Summary, time: Duration) -> Value {
        json!({
            "total": summary.total(),
            "left_out": self.left_out,
            "passed": summary.passed,
            "failed": summary.failed,
            "skipped": summary.skipped,
            "seconds": time.as_secs_f64(),
            "resembles": ids(summary.likely_mistake),
        })
    }
}

fn sink<'a>(
    file: &'a mut Option<(AtomicFile, BufWriter<SpooledTempFile>)>,
    out: &'a mut Console,
) -> &'a mut dyn Write {
    match file {
        Some((_, text)) => text,
        None => out,
    }
}

impl Reporter for Json {
    fn case(
        &mut self,
        out: &mut Console,
        solution: &Solution,
        case: Case,
        outcome: &Outcome,
    ) -> Result<()> {
        self.begin(out, solution)?;
        if let Some(cases) = &mut self.cases {
            cases
                .item(sink(&mut self.file, out), &CaseRecord::new(&case.file().name(), outcome))?;
        }
        Ok(())
    }

    fn row(&mut self, out: &mut Console, row: &Summary) -> Result<()> {
        if self.rows.is_some() {
            self.begin(out, row.solution)?;
            self.cases = None;
            let message = row
                .solution
                .build_error()
                .map(str::to_owned)
                .or_else(|| summary::failure_reason(row));
            let fields = [
                ("verdict", json!(row.verdict())),
                ("message", json!(message.unwrap_or_default())),
                ("summary", self.totals(row, row.time)),
            ];
            let expected = row
                .solution
                .expected_verdicts
                .as_ref()
                .map(|expected_verdicts| ("expected", json!(expected_verdicts.directory)));
            Stream::end(sink(&mut self.file, out), &[&fields[..], expected.as_slice()].concat())?;
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>, out: &mut Console, results: &Results) -> Result<()> {
        let totals = match &results.rows[..] {
            [only] if self.rows.is_none() => self.totals(only, results.time),
            rows => json!({
                "solutions": rows.len(),
                "passed": results.passed(),
                "failed": results.failed(),
                "skipped": rows.len() - results.passed() - results.failed(),
                "left_out": self.left_out,
                "seconds": results.time.as_secs_f64(),
            }),
        };
        let changes = results.changes.as_ref().map(|changes| ("changes", json!(changes)));
        let fields = [("summary", totals)].into_iter().chain(changes).collect();
        Stream::finish(sink(&mut self.file, out), fields, results.suite)?;
        let Some((draft, text)) = self.file else { return Ok(()) };
        // The destination may be standard output itself.
        out.show();
        draft.finish(|file| copy_spool(text, file))
    }
}
