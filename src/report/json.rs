//! A run as JSON, and what the other commands' JSON shares with it.

use std::borrow::Cow;
use std::io::{self, Write};

use anyhow::Result;
use bstr::ByteSlice;
use serde::Serialize;
use serde_json::ser::Formatter;
use serde_json::{Serializer, json};

use super::{Console, Reporter, Summary, failure};
use crate::judge::{Head, Outcome};
use crate::snakes::hunt::Mistake;
use crate::suite::{Case, Suite};
use crate::text::{Finding, escape};

/// How much of an input or an output is kept.
const TEXT_LENGTH: usize = 2048;

const SCHEMA: u32 = 1;

/// Writes one document: the schema, then the fields of `body`.
pub fn document(out: &mut Console, body: impl Serialize) {
    #[derive(Serialize)]
    struct Document<T> {
        schema: u32,
        #[serde(flatten)]
        body: T,
    }
    write(out, &Document { schema: SCHEMA, body });
    out.line("");
}

/// A document whose one long list is written as it comes, an item to a line.
pub struct Stream {
    separator: &'static [u8],
}

impl Stream {
    pub fn start(out: &mut Console, list: &str) -> Stream {
        let _ = write!(out, "{{\"schema\":{SCHEMA},\"{list}\":[");
        Stream { separator: b"\n" }
    }

    pub fn item(&mut self, out: &mut Console, item: &impl Serialize) {
        let _ = out.write_all(std::mem::replace(&mut self.separator, b",\n"));
        write(out, item);
    }

    pub fn finish(self, out: &mut Console, summary: &impl Serialize, suite: &Suite) {
        let _ = out.write_all(b"\n],\"summary\":");
        write(out, summary);
        let _ = out.write_all(b",\"warnings\":");
        write(out, &suite.warnings);
        let _ = out.write_all(b",\"left_out\":");
        write(out, &left_out(suite));
        out.line("}");
    }
}

fn write(out: &mut Console, value: &impl Serialize) {
    // The console keeps its errors for the end, and these types have none of their own.
    let _ = value.serialize(&mut Serializer::with_formatter(out, Inert));
}

/// Also escapes what JSON allows but a log would act on: GitHub's `##[`, DEL and the C1 controls.
struct Inert;

impl Formatter for Inert {
    #[inline]
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        writer: &mut W,
        fragment: &str,
    ) -> io::Result<()> {
        if fragment.bytes().fold(true, |harmless, byte| harmless & (byte != b'#') & (byte < 0x7f)) {
            return writer.write_all(fragment.as_bytes());
        }
        fragment.char_indices().try_for_each(|(at, c)| {
            if c.is_control() || (c == '[' && fragment[..at].ends_with("##")) {
                write!(writer, "\\u{:04x}", u32::from(c))
            } else {
                write!(writer, "{c}")
            }
        })
    }
}

/// A name as it is, or escaped if it is not UTF-8.
pub fn name(name: &[u8]) -> Cow<'_, str> {
    str::from_utf8(name).map_or_else(|_| escape::unique(name).into(), Cow::from)
}

pub fn left_out(suite: &Suite) -> Vec<impl Serialize> {
    #[derive(Serialize)]
    struct Record<'a> {
        name: Cow<'a, str>,
        advice: &'a str,
    }
    suite
        .left_out
        .iter()
        .map(|file| Record { name: name(&file.name), advice: &file.advice })
        .collect()
}

pub fn ids(mistakes: Option<&Mistake>) -> Vec<&'static str> {
    mistakes.iter().map(|mistake| mistake.id).collect()
}

#[derive(Serialize)]
pub struct FindingRecord<'a> {
    severity: &'static str,
    code: &'static str,
    file: Cow<'a, str>,
    line: Option<usize>,
    column: Option<usize>,
    message: &'a str,
}

impl<'a> From<&'a Finding> for FindingRecord<'a> {
    fn from(finding: &'a Finding) -> Self {
        let Finding { severity, file, .. } = finding;
        let (line, column) = finding.span().map(|span| (span.line, span.column)).unzip();
        FindingRecord {
            severity: severity.name(),
            code: finding.code.name(),
            file: name(file),
            line,
            column,
            message: &finding.message,
        }
    }
}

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
    diagnostics: Vec<FindingRecord<'a>>,
}

fn start(text: &Head) -> String {
    let (start, ellipsis) = escape::head(&text.bytes, TEXT_LENGTH);
    String::from_utf8_lossy(start).into_owned() + ellipsis
}

/// The end of standard error, after the part that says why if that is not in it.
fn why(stderr: &[u8]) -> String {
    let end = escape::tail(stderr, TEXT_LENGTH);
    let gist: Vec<&[u8]> = super::stderr::gist(stderr, 10).into_iter().flatten().collect();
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

pub struct Json(Stream);

impl Json {
    pub fn start(out: &mut Console) -> Json {
        Json(Stream::start(out, "cases"))
    }
}

impl Reporter for Json {
    fn case(&mut self, out: &mut Console, case: Case, outcome: &Outcome) -> Result<()> {
        let (run, difference, failed) =
            (outcome.run.as_ref(), outcome.verdict.difference(), outcome.verdict.is_failure());
        let full_name = case.file().name();
        let record = CaseRecord {
            name: name(&full_name),
            verdict: outcome.verdict.name(),
            seconds: outcome.time.as_secs_f64(),
            cpu_seconds: run.map(|run| run.usage.cpu.as_secs_f64()),
            peak_bytes: run.map(|run| run.usage.peak),
            expected: difference.map(|difference| &*difference.expected.sample),
            actual: difference.map(|difference| &*difference.actual.sample),
            message: failed.then(|| failure::message(outcome)),
            input: run.filter(|_| failed).and(outcome.input.as_ref()).map(start),
            stdout: run.filter(|_| failed).map(|run| start(&run.stdout)),
            stderr: run.filter(|_| failed).map(|run| why(&run.stderr)),
            diagnostics: outcome.findings.iter().map(Into::into).collect(),
        };
        self.0.item(out, &record);
        Ok(())
    }

    fn finish(self: Box<Self>, out: &mut Console, summary: &Summary) -> Result<()> {
        let totals = json!({
            "total": summary.total(),
            "left_out": summary.suite.left_out.len(),
            "passed": summary.passed,
            "failed": summary.failed,
            "skipped": summary.skipped,
            "seconds": summary.time.as_secs_f64(),
            "resembles": ids(summary.resembles),
        });
        self.0.finish(out, &totals, summary.suite);
        Ok(())
    }
}
