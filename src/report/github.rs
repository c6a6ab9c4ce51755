//! Reports to GitHub Actions, through annotations on standard output and the step summary, which is
//! the Markdown file that GitHub shows on the page of a workflow run.

use std::fs::File;
use std::io::{self, Write};
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result};

use super::console::Console;
use super::reporter::Reporter;
use super::{build_error, failure, problem, solution, summary};
use crate::judge::{Ending, Event, Gap, Outcome, Results, SolutionResult};
use crate::program::Source;
use crate::spec::View;
use crate::suite::{Case, ProtectedFiles, left_out, name_to_path};
use crate::text::style::strip_colors;
use crate::text::{Diagnostic, Severity, Span, escape, path_to_name};

/// GitHub shows at most this many annotations of each severity for one step.
const MAX_ANNOTATIONS: usize = 10;

/// The most items of one kind that the step summary lists.
const MAX_LISTED: usize = 50;

/// GitHub discards a step summary of this many bytes or more.
const SIZE_LIMIT: u64 = 1 << 20;
const MAX_SOLUTION_TABLE_BYTES: usize = 900_000;

/// The characters that have a special meaning in HTML or in GitHub's Markdown.
const SPECIAL_CHARACTERS: &str = "&<>|`*_[]\\~$";

/// It is used in addition to a terminal report.
pub struct GithubReporter {
    view: View,
    step_summary: Option<(File, PathBuf)>,
    /// The first [`MAX_LISTED`] of each severity.
    errors: Vec<Annotation>,
    warnings: Vec<Annotation>,
    omitted: usize,
    /// If several solutions are judged, their table replaces that of the errors and warnings.
    solution_rows: String,
}

/// An error or a warning that GitHub shows next to a line of a file.
#[derive(Default)]
struct Annotation {
    file: Vec<u8>,
    span: Option<Span>,
    /// A verdict name or a diagnostic code.
    title: &'static str,
    message: String,
    /// Further lines, which the step summary leaves out.
    details: String,
}

impl GithubReporter {
    /// Opens the step summary at once, so that a file that cannot be written is reported before any
    /// case is judged.
    pub fn open(protected_files: &mut ProtectedFiles, view: View) -> Result<GithubReporter> {
        let mut step_summary = None;
        if let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty())
        {
            let path = PathBuf::from(path);
            let has_contents = path.metadata().is_ok_and(|metadata| metadata.len() > 0);
            protected_files.reserve(&path, has_contents)?;
            let file = File::options().create(true).append(true).open(&path);
            step_summary = Some((file.with_context(|| cannot_write(&path))?, path));
        }
        let (errors, warnings, solution_rows) = Default::default();
        Ok(GithubReporter { view, step_summary, errors, warnings, omitted: 0, solution_rows })
    }

    fn add(&mut self, severity: Severity, annotation: impl FnOnce() -> Annotation) {
        let list = if severity == Severity::Error { &mut self.errors } else { &mut self.warnings };
        if list.len() < MAX_LISTED {
            list.push(annotation());
        } else {
            self.omitted += 1;
        }
    }

    pub(super) fn add_diagnostic(&mut self, diagnostic: &Diagnostic) {
        self.add(diagnostic.severity, || Annotation::of_diagnostic(diagnostic));
    }

    fn add_solution_row(&mut self, result: &SolutionResult) {
        let rows = &mut self.solution_rows;
        if rows.len() >= MAX_SOLUTION_TABLE_BYTES {
            return;
        }
        if let (View::TableOfProblems, Some(origin)) = (self.view, &result.problem.spec.origin) {
            *rows += &format!("| {} ", inline_code(&problem::full_name(origin)));
        }
        *rows += &format!(
            "| {} | {} | {}/{} | {} | {} |\n",
            inline_code(&result.solution.display_name()),
            result.verdict().name(),
            result.passed,
            result.total(),
            solution::explain(result).as_deref().map(inline_code).unwrap_or_default(),
            result.likely_mistake.map_or("", |mistake| mistake.description)
        );
        if rows.len() >= MAX_SOLUTION_TABLE_BYTES {
            *rows += "\nThe remaining rows are omitted to stay within GitHub's size limit.\n";
        }
    }

    /// Prints the annotations and writes the step summary, which has `headline` as its heading and
    /// `notes` below its table.
    pub(super) fn publish(
        self,
        out: &mut dyn Write,
        headline: &str,
        mut notes: Vec<String>,
        ending: &Ending,
    ) -> Result<()> {
        let mut rows = String::new();
        for (severity, annotations) in [("error", self.errors), ("warning", self.warnings)] {
            for annotation in annotations.iter().take(MAX_ANNOTATIONS) {
                writeln!(out, "{}", annotation.to_command(severity))?;
            }
            rows.extend(annotations.iter().map(|annotation| annotation.to_row(severity)));
        }
        let Some((file, path)) = self.step_summary else { return Ok(()) };

        if self.omitted > 0 {
            rows += &format!("\n{} more not shown.\n", self.omitted);
        }
        let columns =
            ["Problem", "Solution", "Verdict", "Passed", "First failure", "Likely mistake"];
        let mut body = match self.view {
            View::TableOfProblems => format_table(&columns, &self.solution_rows),
            View::Table => format_table(&columns[1..], &self.solution_rows),
            View::SingleSolution if rows.is_empty() => rows,
            View::SingleSolution => {
                format_table(&["Severity", "Location", "Type", "Message"], &rows)
            }
        };
        let error = summary::start_of_error(ending.error().unwrap_or_default());
        notes.extend(error.lines().map(String::from));
        for note in notes {
            body += &format!("\n{}\n", inline_code(strip_colors(&note).trim()));
        }
        let heading = format!("\n### snakejudge: {}\n", escape_markdown(&strip_colors(headline)));
        append_what_fits(file, &heading, &body).with_context(|| cannot_write(&path))
    }
}

impl Reporter for GithubReporter {
    fn handle(&mut self, _out: &mut Console, event: Event) -> Result<()> {
        // A table has one annotation per solution rather than one per case.
        match event {
            Event::CaseFinished { case, outcome, .. } if !self.view.is_table() => {
                if outcome.counts_as_failure() || outcome.is_unexpected_pass() {
                    self.add(Severity::Error, || Annotation::of_case(case, outcome));
                }
                let is_warning = |found: &&Diagnostic| found.severity == Severity::Warning;
                outcome
                    .diagnostics
                    .iter()
                    .filter(is_warning)
                    .for_each(|found| self.add_diagnostic(found));
            }
            Event::SolutionFinished(result) => {
                if result.has_failed()
                    && (self.view.is_table() || result.solution.build_error().is_some())
                {
                    self.add(Severity::Error, || Annotation::of_solution(result));
                }
                self.add_solution_row(result);
            }
            _ => {}
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>, out: &mut dyn Write, results: &Results) -> Result<()> {
        for Gap { name: file, kind: title, reason: message } in results.gaps() {
            self.add(Severity::Error, || Annotation { file, title, message, ..Default::default() });
        }
        let headline = summary::title(results, self.view);
        let mut notes = summary::baseline_changes(results, MAX_LISTED);
        notes.extend(summary::few_boards_hint(results));
        notes.extend(summary::not_judged_lines(results.not_judged, MAX_LISTED));
        notes.extend(left_out::summary_lines(&results.left_out()));
        self.publish(out, &headline, notes, &results.ending)
    }
}

impl Annotation {
    fn of_diagnostic(diagnostic: &Diagnostic) -> Annotation {
        Annotation {
            file: diagnostic.file.clone(),
            span: diagnostic.span(),
            title: diagnostic.code.name(),
            message: diagnostic.message.clone(),
            details: diagnostic.help.clone(),
        }
    }

    /// If a diagnostic explains the failure, the annotation points at its location.
    fn of_case(case: Case, outcome: &Outcome) -> Annotation {
        let (title, message) = (failure::type_name(outcome), failure::message(outcome));
        let details = outcome.explanation.clone().unwrap_or_default();
        match outcome.cause() {
            Some(cause) => Annotation { title, message, ..Annotation::of_diagnostic(cause) },
            None => Annotation { file: case.file().name(), span: None, title, message, details },
        }
    }

    /// For a build error, the annotation points at the line that the compiler names.
    fn of_solution(result: &SolutionResult) -> Annotation {
        // A command has no source file to annotate, so its first failed case is used instead.
        let path = result.solution.source.as_ref().and_then(Source::path);
        let file = match &result.first_failure {
            Some(failure) if path.is_none() => failure.case.file().name(),
            _ => result.solution.name.clone(),
        };
        let build_error = result.solution.build_error();
        let line = build_error.zip(path.and_then(Path::file_name)).and_then(|(error, name)| {
            build_error::error_line_number(error, &escape::path(name.as_ref()))
        });
        let mistake = result.likely_mistake.map(|mistake| mistake.description);
        Annotation {
            file,
            span: line.map(|line| Span { line, ..Span::START }),
            title: result.verdict().name(),
            message: solution::explain(result).unwrap_or_default(),
            details: build_error.or(mistake).unwrap_or_default().to_owned(),
        }
    }

    /// Formats the workflow command, such as `::error file=1.in,line=2,col=1,title=empty::…`.
    fn to_command(&self, severity: &str) -> String {
        let name = workspace_relative_name(&self.file);
        let file = escape_property(&escape::full_name(name.as_ref().unwrap_or(&self.file)));
        let Span { line, column, .. } = self.span.unwrap_or(Span::START);
        let title = escape_property(self.title);
        let text = escape_data(format!("{}\n{}", self.message, self.details).trim_end());
        format!("::{severity} file={file},line={line},col={column},title={title}::{text}")
    }

    fn to_row(&self, severity: &str) -> String {
        let line = self.span.map(|span| format!(":{}", span.line)).unwrap_or_default();
        let location = inline_code(&(escape::name(&self.file) + &line));
        format!("| {severity} | {location} | {} | {} |\n", self.title, inline_code(&self.message))
    }
}

/// GitHub looks a file up from the repository's root, whatever directory the step runs in. A file
/// outside the repository has no such name.
fn workspace_relative_name(name: &[u8]) -> Option<Vec<u8>> {
    let workspace = PathBuf::from(std::env::var_os("GITHUB_WORKSPACE")?).canonicalize().ok()?;
    let path = name_to_path(name);
    let directory = path::absolute(&path).ok()?.parent()?.canonicalize().ok()?;
    Some(path_to_name(directory.strip_prefix(workspace).ok()?.join(path.file_name()?)))
}

/// Escapes the message of a workflow command, which must fit on one line.
fn escape_data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

/// Escapes the value of a property of a workflow command, which `:` or `,` would otherwise end.
fn escape_property(text: &str) -> String {
    escape_data(text).replace(':', "%3A").replace(',', "%2C")
}

/// If the file would reach GitHub's size limit, this appends only the heading, or even nothing.
fn append_what_fits(mut file: File, heading: &str, body: &str) -> io::Result<()> {
    // Earlier commands in the same step may have written to the file already.
    let old_length = file.metadata()?.len();
    let whole_text = format!("{heading}{body}");
    let fits = |text: &&str| old_length + (text.len() as u64) < SIZE_LIMIT;
    let text = [&whole_text, heading].into_iter().find(fits).unwrap_or_default();
    // Half of a table would also break the text that is appended after it.
    file.write_all(text.as_bytes()).inspect_err(|_| _ = file.set_len(old_length))
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write the step summary {}", escape::path(path))
}

fn format_table(columns: &[&str], rows: &str) -> String {
    format!("\n| {} |\n{}|\n{rows}", columns.join(" | "), "|---".repeat(columns.len()))
}

/// The result is safe inside a table cell.
fn inline_code(text: &str) -> String {
    format!("<code>{}</code>", escape_markdown(text))
}

fn escape_markdown(text: &str) -> String {
    let escape = |c: char| match c {
        _ if SPECIAL_CHARACTERS.contains(c) => format!("&#{};", u32::from(c)),
        _ => c.to_string(),
    };
    text.chars().map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn separators_and_line_breaks_cannot_end_a_command_early() {
        let annotation = Annotation {
            file: b"no-such-directory/a,b.in".into(),
            span: Some(Span { line: 2, column: 5, width: 1 }),
            title: "x::y",
            message: "100%, twice: %0A".into(),
            details: "first\r\nsecond\n".into(),
        };
        assert_eq!(
            annotation.to_command("warning"),
            "::warning file=no-such-directory/a%2Cb.in,line=2,col=5,title=x%3A%3Ay\
             ::100%25, twice: %250A%0Afirst%0D%0Asecond"
        );
    }

    /// Appends a heading and a body to a step summary that is `free_bytes` short of the size
    /// limit, and returns what was added.
    fn append_with_free_bytes(free_bytes: usize) -> String {
        let earlier_text = "x".repeat(SIZE_LIMIT as usize - free_bytes);
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("summary.md");
        std::fs::write(&path, &earlier_text).unwrap();

        let file = File::options().append(true).open(&path).unwrap();
        append_what_fits(file, "head", "body").unwrap();
        std::fs::read_to_string(&path).unwrap().split_off(earlier_text.len())
    }

    #[test]
    fn the_file_never_reaches_the_size_limit() {
        assert_eq!(append_with_free_bytes(9), "headbody");
        assert_eq!(append_with_free_bytes(8), "head");
        assert_eq!(append_with_free_bytes(4), "");
    }

    #[test]
    fn inline_code_cannot_close_its_tag_or_its_table_cell() {
        assert_eq!(inline_code("a|</code>&"), "<code>a&#124;&#60;/code&#62;&#38;</code>");
    }
}
