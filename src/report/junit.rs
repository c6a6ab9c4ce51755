//! A run as JUnit XML.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};
use tempfile::SpooledTempFile;

use super::style::plain;
use super::{Console, Reporter, Rerun, Summary, failure, spool, unspool};
use crate::judge::{Outcome, Verdict};
use crate::suite::Case;
use crate::suite::write::Draft;
use crate::text::escape;

/// The failures that get their route and rerun command. Later ones get their diff, if it fits.
const DETAILED: usize = 1000;

/// GitLab takes files under 30 MB.
const BUDGET: usize = 28_000_000;

/// The bytes of a failed case's tags, besides its name, folder, message and body.
const MARKUP: usize = 125;

pub struct Junit {
    destination: Draft,
    rerun: Rerun,
    /// The totals come first in the file, so the cases wait here.
    cases: Writer<BufWriter<SpooledTempFile>>,
    failures: usize,
    errors: usize,
    /// About how many bytes the failures so far take.
    spent: usize,
    to_come: usize,
}

impl Junit {
    pub fn open(path: &Path, rerun: Rerun, cases: usize) -> Result<Junit> {
        Ok(Junit {
            destination: Draft::for_report(path)?,
            rerun,
            cases: Writer::new(spool()),
            failures: 0,
            errors: 0,
            spent: 0,
            to_come: cases,
        })
    }

    fn write(&mut self, case: Case, outcome: &Outcome) -> io::Result<()> {
        let name = escape::unique(&case.file().name());
        let class = name
            .rsplit_once('/')
            .map(|(folder, _)| folder)
            .filter(|folder| !folder.is_empty())
            .unwrap_or(".");
        let time = format!("{:.6}", outcome.time.as_secs_f64());
        let line = outcome
            .cause()
            .filter(|cause| cause.file == case.file().name())
            .and_then(|cause| cause.finding.span());
        let line = line.map(|span| span.line.to_string());
        let attributes = [("name", &*name), ("classname", class), ("file", &name), ("time", &time)];
        let element = self
            .cases
            .create_element("testcase")
            .with_attributes(attributes)
            .with_attributes(line.as_deref().map(|line| ("line", line)));

        self.to_come = self.to_come.saturating_sub(1);
        match outcome.verdict {
            Verdict::Pass => element.write_empty()?,
            Verdict::Skipped => element
                .write_inner_content(|xml| xml.create_element("skipped").write_empty().map(drop))?,
            _ => {
                let message = failure::message(outcome);
                let bare = MARKUP + 2 * name.len() + class.len() + message.len();
                let body = plain(&if self.failures + self.errors < DETAILED {
                    failure::details(case, outcome, &self.rerun)
                } else if self.spent + bare * self.to_come < BUDGET {
                    failure::evidence(None, outcome)
                } else {
                    String::new()
                });
                self.spent += bare + body.len();
                // In JUnit's terms a failure is a wrong result, and an error a test that could not run.
                let broken =
                    matches!(outcome.verdict, Verdict::Broken(_) | Verdict::BadExpected(_));
                let (tag, count) = if broken {
                    ("error", &mut self.errors)
                } else {
                    ("failure", &mut self.failures)
                };
                *count += 1;
                element.write_inner_content(|xml| {
                    let attributes = [("type", outcome.verdict.name()), ("message", &message)];
                    xml.create_element(tag)
                        .with_attributes(attributes)
                        .write_text_content(BytesText::new(&body))
                        .map(drop)
                })?
            }
        };
        self.cases.get_mut().write_all(b"\n")
    }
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
        let cases = self.cases.into_inner();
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
