//! A run as JUnit XML.

use std::io::{self, BufWriter, Write};

use anyhow::{Context, Result};
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};
use tempfile::SpooledTempFile;

use super::failure::Room;
use super::{Console, Reporter, Rerun, Summary, failure, spool, unspool};
use crate::judge::{Outcome, Verdict};
use crate::suite::write::Draft;
use crate::suite::{Case, Signature, Suite};
use crate::text::escape;
use crate::text::style::plain;

/// The failures that get their route and rerun command. Later ones get their diff, if it fits.
const DETAILED: usize = 1000;

/// GitLab takes files under 30 MB.
const BUDGET: isize = 29_000_000;

/// The bytes of a failed case's tags, besides its name, class, file, message and body.
const MARKUP: usize = 130;

/// How much is said of a case. Each step leaves out more, to stay within the budget.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Detail {
    All,
    Evidence,
    Message,
    NoFile,
    Verdict,
    NoClass,
}

pub struct Junit {
    destination: Draft,
    rerun: Rerun,
    /// The totals come first in the file, so the cases wait here.
    cases: BufWriter<SpooledTempFile>,
    failures: usize,
    errors: usize,
    /// The bytes that are left once each case to come has its [`least`].
    room: isize,
    /// The most that a case without a failure gets.
    for_passes: Detail,
}

/// The case's name, and its folder as a class. Jenkins takes `.` for an empty one.
fn names(case: Case) -> (String, String) {
    let name = escape::unique(&case.file().name());
    let folder = name.rsplit_once('/').map(|(folder, _)| folder.to_owned());
    let class = folder.filter(|folder| !folder.trim_matches('.').is_empty());
    (name, class.unwrap_or_else(|| "snakejudge".into()))
}

/// The bytes that are set aside for a case.
fn least(name: &str) -> isize {
    (MARKUP + quick_xml::escape::escape(name).len() + "snakejudge".len()) as isize
}

impl Junit {
    pub const SIGNATURE: Signature = Signature { ending: "xml", mark: "<testsuite" };

    pub fn new(destination: Draft, rerun: Rerun, suite: &Suite) -> Junit {
        let (mut room, mut extras) = (BUDGET, 0);
        for (name, class) in suite.cases().map(names) {
            room -= least(&name);
            extras += (name.len() + class.len()) as isize;
        }
        let for_passes = if extras < room { Detail::Message } else { Detail::NoFile };
        Junit { destination, rerun, cases: spool(), failures: 0, errors: 0, room, for_passes }
    }

    fn write(&mut self, case: Case, outcome: &Outcome) -> io::Result<()> {
        use Detail::*;
        let (name, class) = names(case);
        let most = match outcome.verdict.is_failure() {
            false => self.for_passes,
            true if self.failures + self.errors < DETAILED => All,
            true if self.for_passes == NoFile => NoFile,
            true => Evidence,
        };
        self.room += least(&name);
        let mut element = Vec::new();
        for detail in [All, Evidence, Message, NoFile, Verdict, NoClass] {
            if detail >= most && (element.is_empty() || element.len() as isize > self.room) {
                element = self.element(case, (&name, &class), outcome, detail)?;
            }
        }
        self.room -= element.len() as isize;
        if outcome.verdict.is_failure() {
            *if is_error(outcome) { &mut self.errors } else { &mut self.failures } += 1;
        }
        self.cases.write_all(&element)
    }

    fn element(
        &self,
        case: Case,
        (name, class): (&str, &str),
        outcome: &Outcome,
        detail: Detail,
    ) -> io::Result<Vec<u8>> {
        let class = if detail < Detail::NoClass { class } else { "snakejudge" };
        let time = format!("{:.6}", outcome.time.as_secs_f64());
        let cause = outcome.cause().filter(|cause| cause.file == case.file().name());
        let line = cause.and_then(|cause| cause.span()).map(|span| span.line.to_string());
        let has_file = detail < Detail::NoFile;
        let mut xml = Writer::new(Vec::new());
        let element = (xml.create_element("testcase"))
            .with_attributes([("name", name), ("classname", class)])
            .with_attributes(has_file.then_some(("file", name)))
            .with_attribute(("time", &*time))
            .with_attributes(line.as_deref().filter(|_| has_file).map(|line| ("line", line)));
        match outcome.verdict {
            Verdict::Pass => element.write_empty()?,
            Verdict::Skipped => element
                .write_inner_content(|xml| xml.create_element("skipped").write_empty().map(drop))?,
            _ => element.write_inner_content(|xml| {
                let message = (detail < Detail::Verdict).then(|| failure::message(outcome));
                let body = match detail {
                    Detail::All => failure::details(case, outcome, &self.rerun, Room::USUAL),
                    Detail::Evidence => failure::evidence(None, outcome, Room::USUAL),
                    _ => String::new(),
                };
                xml.create_element(if is_error(outcome) { "error" } else { "failure" })
                    .with_attribute(("type", outcome.verdict.name()))
                    .with_attributes(message.as_deref().map(|message| ("message", message)))
                    .write_text_content(BytesText::new(&plain(&body)))
                    .map(drop)
            })?,
        };
        xml.get_mut().push(b'\n');
        Ok(xml.into_inner())
    }
}

/// In JUnit's terms a failure is a wrong result, and an error a test that could not run.
fn is_error(outcome: &Outcome) -> bool {
    matches!(outcome.verdict, Verdict::Broken(_) | Verdict::BadExpected(_))
}

impl Reporter for Junit {
    fn case(&mut self, _: &mut Console, case: Case, outcome: &Outcome) -> Result<()> {
        self.write(case, outcome)
            .context("cannot write the JUnit report: its temporary file failed")
    }

    fn finish(self: Box<Self>, out: &mut Console, summary: &Summary) -> Result<()> {
        // The destination may be standard output itself.
        out.show();
        let counts = [summary.total(), self.failures, self.errors, summary.skipped]
            .map(|count| count.to_string());
        let time = format!("{:.6}", summary.time.as_secs_f64());
        let names = ["tests", "failures", "errors", "skipped"];
        let attributes = || {
            [("name", "snakejudge"), ("time", &time)]
                .into_iter()
                .chain(names.into_iter().zip(counts.iter().map(String::as_str)))
        };
        let cases = self.cases;
        self.destination.finish(|file| {
            let mut xml = Writer::new(BufWriter::new(file));
            xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
            xml.get_mut().write_all(b"\n")?;
            xml.create_element("testsuites").with_attributes(attributes()).write_inner_content(
                |xml| {
                    let cases = |xml: &mut Writer<BufWriter<_>>| {
                        xml.get_mut().write_all(b"\n")?;
                        unspool(cases, xml.get_mut())
                    };
                    xml.create_element("testsuite")
                        .with_attributes(attributes())
                        .write_inner_content(cases)
                        .map(drop)
                },
            )?;
            xml.get_mut().write_all(b"\n")?;
            xml.get_mut().flush()
        })
    }
}
