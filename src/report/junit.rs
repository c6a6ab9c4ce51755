//! A run as JUnit XML.

use std::io::{self, BufWriter, Write};

use anyhow::{Context, Result};
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};
use tempfile::SpooledTempFile;

use super::console::Console;
use super::failure;
use super::failure::QuoteLimits;
use super::reporter::Reporter;
use super::rerun::Rerun;
use super::spool::copy_spool;
use super::spool::new_spool;
use super::summary;
use crate::judge::Summary;
use crate::judge::{Outcome, Results, Solution, Verdict};
use crate::suite::write::AtomicFile;
use crate::suite::{Case, FileSignature, Suite};
use crate::text::escape;
use crate::text::style::strip_colors;

/// The failures that get their route and rerun command. Later ones get their diff, if it fits.
const DETAILED: usize = 1000;

/// GitLab takes files under 30 MB.
const BUDGET: isize = 29_000_000;

/// The bytes of a failed case's tags, besides its name, class, file, message and body.
const MARKUP: usize = 130;

const NO_ROOM: &str = "cannot write the JUnit report: its temporary file failed";

/// How much is said of a case. Each step leaves out more, to stay within the budget.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Detail {
    All,
    Evidence,
    Message,
    NoFile,
    NoMessage,
    NoClass,
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    /// A case's class is its folder.
    One,
    /// Its class is the solution.
    Table,
    /// A table too large for that: each solution is one test.
    Rows,
}

pub struct Junit {
    destination: AtomicFile,
    rerun: Rerun,
    /// The totals come first in the file, so the cases wait here.
    cases: BufWriter<SpooledTempFile>,
    shape: Shape,
    tests: usize,
    skipped: usize,
    failures: usize,
    errors: usize,
    /// The bytes that are left once each case to come has its [`least`].
    room: isize,
    /// The most that a case without a failure gets.
    for_passes: Detail,
}

/// The case's name, and its folder as a class. Jenkins takes `.` for an empty one.
fn names(case: Case) -> (String, String) {
    let name = escape::unique_name(&case.file().name());
    let directory = name.rsplit_once('/').map(|(directory, _)| directory.to_owned());
    let class = directory.filter(|directory| !directory.trim_matches('.').is_empty());
    (name, class.unwrap_or_else(|| "snakejudge".into()))
}

/// The bytes that are set aside for a case.
fn least(name: &str) -> isize {
    (MARKUP + quick_xml::escape::escape(name).len() + "snakejudge".len()) as isize
}

impl Junit {
    pub const SIGNATURE: FileSignature = FileSignature { extension: "xml", mark: "<testsuite" };

    /// `table` has the entrants, if there are several.
    pub fn new(
        destination: AtomicFile,
        rerun: Rerun,
        suite: &Suite,
        table: Option<&[Solution]>,
    ) -> Junit {
        let (mut needed, mut extras) = (0, 0);
        for (name, class) in suite.cases().map(names) {
            needed += least(&name);
            extras += (name.len() + class.len()) as isize;
        }
        if let Some(solutions) = table {
            let classes = solutions
                .iter()
                .map(|solution| least(&escape::unique_name(solution.name())) - least(""));
            needed =
                needed * solutions.len() as isize + classes.sum::<isize>() * suite.len() as isize;
            extras *= solutions.len() as isize;
        }
        let (shape, room) = match table {
            None => (Shape::One, BUDGET - needed),
            // A package's submission is right to fail.
            Some(all) if all.iter().any(|it| it.expected_verdicts.is_some()) => {
                (Shape::Rows, BUDGET)
            }
            Some(_) if needed < BUDGET => (Shape::Table, BUDGET - needed),
            Some(_) => (Shape::Rows, BUDGET),
        };
        let for_passes = if extras < room { Detail::Message } else { Detail::NoFile };
        let (tests, skipped, failures, errors) = Default::default();
        Junit {
            destination,
            rerun,
            cases: new_spool(),
            shape,
            tests,
            skipped,
            failures,
            errors,
            room,
            for_passes,
        }
    }

    /// One test for a whole entrant.
    fn write_row(&mut self, row: &Summary) -> io::Result<()> {
        let (class, error) = (escape::unique_name(row.solution.name()), row.solution.build_error());
        let name = if error.is_some() { "build" } else { "all cases" };
        let mut xml = Writer::new(&mut self.cases);
        let test = xml.create_element("testcase").with_attributes([
            ("name", name),
            ("classname", &class),
            ("file", &class),
        ]);
        self.tests += 1;
        match summary::failure_reason(row).filter(|_| row.has_failed()) {
            None if row.has_passed() => test.write_empty()?,
            None => {
                self.skipped += 1;
                test.write_inner_content(|xml| {
                    xml.create_element("skipped").write_empty().map(drop)
                })?
            }
            Some(why) => test.write_inner_content(|xml| {
                *if error.is_some() { &mut self.errors } else { &mut self.failures } += 1;
                xml.create_element(if error.is_some() { "error" } else { "failure" })
                    .with_attributes([("type", row.verdict()), ("message", &why)])
                    .write_text_content(BytesText::new(error.unwrap_or_default()))
                    .map(drop)
            })?,
        };
        self.cases.write_all(b"\n")
    }

    fn write(&mut self, solution: &Solution, case: Case, outcome: &Outcome) -> io::Result<()> {
        use Detail::*;
        let (name, mut class) = names(case);
        if self.shape == Shape::Table {
            class = escape::unique_name(solution.name());
            self.room += least(&class) - least("");
        }
        self.tests += 1;
        self.skipped += usize::from(matches!(outcome.verdict, Verdict::Skipped));
        let most = match outcome.verdict.is_failure() {
            false => self.for_passes,
            true if self.failures + self.errors < DETAILED => All,
            true if self.for_passes == NoFile => NoFile,
            true => Evidence,
        };
        self.room += least(&name);
        let mut element = Vec::new();
        for detail in [All, Evidence, Message, NoFile, NoMessage, NoClass] {
            if detail >= most && (element.is_empty() || element.len() as isize > self.room) {
                element = self.element((solution, case), (&name, &class), outcome, detail)?;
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
        (solution, case): (&Solution, Case),
        (name, class): (&str, &str),
        outcome: &Outcome,
        detail: Detail,
    ) -> io::Result<Vec<u8>> {
        let class = if detail < Detail::NoClass || self.shape == Shape::Table {
            class
        } else {
            "snakejudge"
        };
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
                let message = (detail < Detail::NoMessage).then(|| failure::message(outcome));
                let body = match detail {
                    Detail::All => failure::format_details(
                        case,
                        outcome,
                        &self.rerun.with_solution(solution),
                        QuoteLimits::DEFAULT,
                    ),
                    Detail::Evidence => {
                        failure::format_evidence(None, outcome, QuoteLimits::DEFAULT)
                    }
                    _ => String::new(),
                };
                xml.create_element(if is_error(outcome) { "error" } else { "failure" })
                    .with_attribute(("type", outcome.verdict.name()))
                    .with_attributes(message.as_deref().map(|message| ("message", message)))
                    .write_text_content(BytesText::new(&strip_colors(&body)))
                    .map(drop)
            })?,
        };
        xml.get_mut().push(b'\n');
        Ok(xml.into_inner())
    }
}

/// In JUnit's terms a failure is a wrong result, and an error a test that could not run.
fn is_error(outcome: &Outcome) -> bool {
    matches!(
        outcome.verdict,
        Verdict::Broken(_) | Verdict::BadExpected(_) | Verdict::Unchecked(_) | Verdict::Trouble(_)
    )
}

impl Reporter for Junit {
    fn case(
        &mut self,
        _: &mut Console,
        solution: &Solution,
        case: Case,
        outcome: &Outcome,
    ) -> Result<()> {
        if self.shape == Shape::Rows {
            Ok(())
        } else {
            self.write(solution, case, outcome).context(NO_ROOM)
        }
    }

    fn row(&mut self, _: &mut Console, row: &Summary) -> Result<()> {
        let is_wanted = self.shape == Shape::Rows || row.solution.build_error().is_some();
        if is_wanted { self.write_row(row).context(NO_ROOM) } else { Ok(()) }
    }

    fn finish(self: Box<Self>, out: &mut Console, results: &Results) -> Result<()> {
        // The destination may be standard output itself.
        out.show();
        let counts =
            [self.tests, self.failures, self.errors, self.skipped].map(|count| count.to_string());
        let time = format!("{:.6}", results.time.as_secs_f64());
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
                        copy_spool(cases, xml.get_mut())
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
