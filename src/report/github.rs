//! GitHub Actions' annotations and step summary.

use std::fs::File;
use std::io::Write;
use std::path::{self, PathBuf};

use anyhow::{Context, Result};

use super::{Console, Reporter, Summary, failure};
use crate::judge::Outcome;
use crate::suite::{Case, InUse, Suite, left_out, path_of};
use crate::text::style::plain;
use crate::text::{Finding, Severity, Span, escape};

/// A step shows this many annotations of each severity.
const ANNOTATIONS: usize = 10;

/// The rows of the summary's table, for each severity.
const ROWS: usize = 50;

/// GitHub drops a summary of this size or more.
const SUMMARY_LIMIT: u64 = 1 << 20;

pub struct Github {
    summary: Option<(File, PathBuf)>,
    errors: Tally,
    warnings: Tally,
}

#[derive(Default)]
struct Tally {
    count: usize,
    annotations: Vec<String>,
    rows: String,
}

struct Note<'a> {
    file: &'a [u8],
    span: Option<Span>,
    title: &'a str,
    message: &'a str,
    /// More lines for the annotation.
    more: &'a str,
}

impl Github {
    /// Fails now if the step summary cannot be written.
    pub fn open(in_use: &mut InUse) -> Result<Github> {
        let mut open = |path: PathBuf| {
            in_use.claim(&path, path.metadata().is_ok_and(|old| old.len() > 0))?;
            anyhow::Ok((
                File::options()
                    .create(true)
                    .append(true)
                    .open(&path)
                    .with_context(|| summary_failed(&path))?,
                path,
            ))
        };
        let path = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty());
        Ok(Github {
            summary: path.map(|path| open(path.into())).transpose()?,
            errors: Tally::default(),
            warnings: Tally::default(),
        })
    }

    pub(super) fn finding(&mut self, finding: &Finding) {
        let Finding { severity, file, .. } = finding;
        let tally =
            if *severity == Severity::Error { &mut self.errors } else { &mut self.warnings };
        if tally.count_one() {
            tally.add(
                *severity,
                &Note {
                    file,
                    span: finding.span(),
                    title: finding.code.name(),
                    message: &finding.message,
                    more: &finding.help,
                },
            );
        }
    }

    pub(super) fn close(self, out: &mut Console, headline: &str, suite: &Suite) -> Result<()> {
        self.errors
            .annotations
            .iter()
            .chain(&self.warnings.annotations)
            .for_each(|annotation| out.line(annotation));
        let Some((mut file, path)) = self.summary else { return Ok(()) };

        let heading = format!("\n### snakejudge: {}\n", plain(headline));
        let mut table = String::new();
        if self.errors.count + self.warnings.count > 0 {
            table = format!(
                "\n| | Where | What | Why |\n|---|---|---|---|\n{}{}",
                self.errors.rows, self.warnings.rows
            );
        }
        let left_out =
            self.errors.count.saturating_sub(ROWS) + self.warnings.count.saturating_sub(ROWS);
        if left_out > 0 {
            table += &format!("\nAnd {left_out} more.\n");
        }
        for line in left_out::lines(&suite.left_out) {
            table += &format!("\n{}\n", code(line.trim()));
        }
        let mut append = || {
            let room = SUMMARY_LIMIT.saturating_sub(file.metadata()?.len());
            let fitting = [heading.clone() + &table, heading.clone()]
                .into_iter()
                .find(|text| (text.len() as u64) < room);
            file.write_all(fitting.unwrap_or_default().as_bytes())
        };
        append().with_context(|| summary_failed(&path))
    }
}

impl Tally {
    /// Says whether there is room to show the note that it counts.
    fn count_one(&mut self) -> bool {
        self.count += 1;
        self.count <= ROWS
    }

    fn add(&mut self, severity: Severity, Note { file, span, title, message, more }: &Note) {
        let line = span.map(|span| format!(":{}", span.line)).unwrap_or_default();
        self.rows += &format!(
            "| {} | {} | {title} | {} |\n",
            severity.name(),
            code(&(escape::name(file) + &line)),
            code(message)
        );
        if self.annotations.len() < ANNOTATIONS {
            let Span { line, column, .. } = span.unwrap_or(Span::START);
            let (file, text) =
                (property(&in_workspace(file)), data(format!("{message}\n{more}").trim_end()));
            self.annotations.push(format!(
                "::{} file={file},line={line},col={column},title={}::{text}",
                severity.name(),
                property(title)
            ));
        }
    }
}

impl Reporter for Github {
    fn case(&mut self, _: &mut Console, case: Case, outcome: &Outcome) -> Result<()> {
        if outcome.verdict.is_failure() && self.errors.count_one() {
            let cause = outcome.cause();
            let proof = outcome.proof.as_deref().unwrap_or_default();
            let note = Note {
                file: &cause.map_or_else(|| case.file().name(), |cause| cause.file.clone()),
                span: cause.and_then(|cause| cause.span()),
                title: outcome.verdict.name(),
                message: &failure::message(outcome),
                more: cause.map_or(proof, |cause| &cause.help),
            };
            self.errors.add(Severity::Error, &note);
        }
        let warnings =
            outcome.findings.iter().filter(|finding| finding.severity == Severity::Warning);
        warnings.for_each(|finding| self.finding(finding));
        Ok(())
    }

    fn finish(self: Box<Self>, out: &mut Console, summary: &Summary) -> Result<()> {
        self.close(out, &super::summary::headline(summary), summary.suite)
    }
}

fn summary_failed(path: &path::Path) -> String {
    format!("cannot write the step summary {}", escape::path(path))
}

/// Annotations find a file by its path from the repository's root, wherever the step runs.
fn in_workspace(name: &[u8]) -> String {
    let from_root = || {
        let root = PathBuf::from(std::env::var_os("GITHUB_WORKSPACE")?).canonicalize().ok()?;
        let path = path_of(name);
        let folder = path::absolute(&path).ok()?.parent()?.canonicalize().ok()?;
        Some(folder.strip_prefix(root).ok()?.join(path.file_name()?))
    };
    from_root().map_or_else(
        || escape::label(name),
        |path| escape::label(path.as_os_str().as_encoded_bytes()),
    )
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

/// Text as code in a table's cell, with nothing left in it that Markdown or HTML would act on.
fn code(text: &str) -> String {
    let inert = |c: char| {
        if "&<>|`*_[]\\~$".contains(c) { format!("&#{};", u32::from(c)) } else { c.to_string() }
    };
    format!("<code>{}</code>", text.chars().map(inert).collect::<String>())
}
