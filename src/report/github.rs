//! GitHub Actions' annotations and step summary.

use std::fs::File;
use std::io::Write;
use std::path::{self, PathBuf};

use anyhow::{Context, Result};

use super::console::Console;
use super::failure;
use super::reporter::Reporter;
use super::summary;
use crate::judge::Summary;
use crate::judge::{Outcome, Results, Solution};
use crate::program::Source;
use crate::suite::{Case, ProtectedFiles, left_out, name_to_path};
use crate::text::style::strip_colors;
use crate::text::{Diagnostic, Severity, Span, escape, path_to_name};

/// A step shows this many annotations of each severity.
const ANNOTATIONS: usize = 10;

/// The rows of the summary's table, for each severity.
const ROWS: usize = 50;

/// The bytes of a table of solutions, beyond which the rest are left out.
const TABLE_LIMIT: usize = 900_000;

/// GitHub drops a summary of this size or more.
const SUMMARY_LIMIT: u64 = 1 << 20;

pub struct Github {
    summary: Option<(File, PathBuf)>,
    errors: Tally,
    warnings: Tally,
    /// In a table, its rows so far, which stand in place of the failed cases.
    solutions: Option<String>,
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
    pub fn open(protected_files: &mut ProtectedFiles, is_a_table: bool) -> Result<Github> {
        let mut open = |path: PathBuf| {
            protected_files.claim(&path, path.metadata().is_ok_and(|old| old.len() > 0))?;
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
            solutions: is_a_table.then(String::new),
        })
    }

    pub(super) fn diagnostic(&mut self, diagnostic: &Diagnostic) {
        let Diagnostic { severity, file, .. } = diagnostic;
        let tally =
            if *severity == Severity::Error { &mut self.errors } else { &mut self.warnings };
        if tally.count_one() {
            tally.add(
                *severity,
                &Note {
                    file,
                    span: diagnostic.span(),
                    title: diagnostic.code.name(),
                    message: &diagnostic.message,
                    more: &diagnostic.help,
                },
            );
        }
    }

    pub(super) fn close(self, out: &mut Console, headline: &str, notes: Vec<String>) -> Result<()> {
        self.errors
            .annotations
            .iter()
            .chain(&self.warnings.annotations)
            .for_each(|annotation| out.line(annotation));
        let Some((mut file, path)) = self.summary else { return Ok(()) };

        let heading = format!("\n### snakejudge: {}\n", inert(&strip_colors(headline)));
        let mut table = String::new();
        if let Some(rows) = &self.solutions {
            let header = "| Solution | Verdict | Passed | First failure | Likely mistake |";
            table = format!("\n{header}\n|---|---|---|---|---|\n{rows}");
        } else if self.errors.count + self.warnings.count > 0 {
            table = format!(
                "\n| | Where | What | Why |\n|---|---|---|---|\n{}{}",
                self.errors.rows, self.warnings.rows
            );
        }
        let left_out =
            self.errors.count.saturating_sub(ROWS) + self.warnings.count.saturating_sub(ROWS);
        if left_out > 0 && self.solutions.is_none() {
            table += &format!("\nAnd {left_out} more.\n");
        }
        for line in notes {
            table += &format!("\n{}\n", code(strip_colors(&line).trim()));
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
    fn case(&mut self, _: &mut Console, _: &Solution, case: Case, outcome: &Outcome) -> Result<()> {
        if self.solutions.is_some() {
            return Ok(());
        }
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
        let warnings = outcome
            .diagnostics
            .iter()
            .filter(|diagnostic| diagnostic.severity == Severity::Warning);
        warnings.for_each(|diagnostic| self.diagnostic(diagnostic));
        Ok(())
    }

    fn row(&mut self, _: &mut Console, row: &Summary) -> Result<()> {
        let (name, why) = (row.solution.name(), summary::failure_reason(row));
        let error = row.solution.build_error();
        if let Some(message) = why
            .as_ref()
            .filter(|_| row.has_failed() && (error.is_some() || self.solutions.is_some()))
            && self.errors.count_one()
        {
            let file = escape::path(name_to_path(name).file_name().unwrap_or_default().as_ref());
            let line = error.and_then(|error| super::build_error::error_line_number(error, &file));
            let is_a_file = matches!(row.solution.source, Some(Source::File(_)));
            let case = row
                .first_failure
                .as_ref()
                .filter(|_| !is_a_file)
                .map(|(case, _)| case.file().name());
            let note = Note {
                file: case.as_deref().unwrap_or(name),
                span: line.map(|line| Span { line, ..Span::START }),
                title: row.verdict(),
                message,
                more: error
                    .or(row.likely_mistake.map(|mistake| mistake.description))
                    .unwrap_or_default(),
            };
            self.errors.add(Severity::Error, &note);
        }
        if let Some(rows) = self.solutions.as_mut().filter(|rows| rows.len() < TABLE_LIMIT) {
            *rows += &format!(
                "| {} | {} | {}/{} | {} | {} |\n",
                code(&row.solution.display_name()),
                row.verdict(),
                row.passed,
                row.total(),
                why.map(|why| code(&why)).unwrap_or_default(),
                row.likely_mistake.map_or("", |mistake| mistake.description)
            );
            *rows +=
                if rows.len() < TABLE_LIMIT { "" } else { "\nThere is no room for more rows.\n" };
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>, out: &mut Console, results: &Results) -> Result<()> {
        for name in results.changes.iter().flat_map(|changes| &changes.gone) {
            if self.errors.count_one() {
                let message = "the baseline has this case, and this run does not";
                let note =
                    Note { file: name.as_bytes(), span: None, title: "gone", message, more: "" };
                self.errors.add(Severity::Error, &note);
            }
        }
        let notes =
            [summary::baseline_changes(results, ROWS), left_out::lines(&results.suite.left_out)];
        let headline = summary::headline(results, self.solutions.is_some());
        self.close(out, &headline, notes.concat())
    }
}

fn summary_failed(path: &path::Path) -> String {
    format!("cannot write the step summary {}", escape::path(path))
}

/// Annotations find a file by its path from the repository's root, wherever the step runs.
fn in_workspace(name: &[u8]) -> String {
    let from_root = || {
        let root = PathBuf::from(std::env::var_os("GITHUB_WORKSPACE")?).canonicalize().ok()?;
        let path = name_to_path(name);
        let directory = path::absolute(&path).ok()?.parent()?.canonicalize().ok()?;
        Some(directory.strip_prefix(root).ok()?.join(path.file_name()?))
    };
    from_root()
        .map_or_else(|| escape::full_name(name), |path| escape::full_name(&path_to_name(path)))
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

/// Text as code in a table's cell, with nothing left in it that Markdown or HTML would act on.
fn code(text: &str) -> String {
    format!("<code>{}</code>", inert(text))
}

fn inert(text: &str) -> String {
    let inert = |c: char| {
        if "&<>|`*_[]\\~$".contains(c) { format!("&#{};", u32::from(c)) } else { c.to_string() }
    };
    text.chars().map(inert).collect()
}
