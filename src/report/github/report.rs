//! Collects the errors and warnings of a command, and publishes them to GitHub Actions at the end.

use anyhow::Result;

use super::annotation::Annotation;
use super::step_summary::{StepSummary, escape_markdown, inline_code};
use crate::judge::{Ending, FailedCase, Gap, Outcome, Results, Solution, SolutionResult};
use crate::program::Source;
use crate::report::console::Console;
use crate::report::reporter::Reporter;
use crate::report::{build_error, failure, problem, summary};
use crate::spec::View;
use crate::suite::{Case, ProtectedFiles, left_out, name_to_path};
use crate::text::style::strip_colors;
use crate::text::{Diagnostic, Severity, Span, escape};

/// GitHub shows at most this many annotations of each severity for one step.
const MAX_ANNOTATIONS: usize = 10;

/// The most rows of each severity in the step summary's table of errors and warnings.
const MAX_TABLE_ROWS: usize = 50;

/// The most cases that are named for each kind of change since the baseline.
const MAX_CHANGED_CASE_NAMES: usize = 50;

/// The size in bytes at which the table of solutions stops growing. It keeps the step summary
/// below GitHub's limit of 1 MiB.
const MAX_SOLUTION_TABLE_BYTES: usize = 900_000;

/// The reporter for `--format github`. It is used in addition to a terminal report.
pub struct GithubReporter {
    view: View,
    step_summary: Option<StepSummary>,
    errors: AnnotationList,
    warnings: AnnotationList,
    /// The Markdown rows of the table of solutions, if several are being judged. In the step
    /// summary, this table replaces the table of errors and warnings.
    solution_rows: Option<String>,
}

/// The annotations of one severity. All are counted, but only the first few are kept.
#[derive(Default)]
struct AnnotationList {
    count: usize,
    /// The workflow commands to print.
    commands: Vec<String>,
    /// The Markdown rows for the step summary.
    table_rows: String,
}

impl AnnotationList {
    /// Counts one more annotation. Returns true if it will be shown, in which case the caller must
    /// build it and pass it to [`push`](Self::push). This avoids formatting the many that are not.
    fn count_and_reserve(&mut self) -> bool {
        self.count += 1;
        self.count <= MAX_TABLE_ROWS
    }

    fn push(&mut self, annotation: &Annotation) {
        let mut location = escape::name(annotation.file);
        if let Some(span) = annotation.span {
            location += &format!(":{}", span.line);
        }
        self.table_rows += &format!(
            "| {} | {} | {} | {} |\n",
            annotation.severity.name(),
            inline_code(&location),
            annotation.title,
            inline_code(annotation.message)
        );

        if self.commands.len() < MAX_ANNOTATIONS {
            self.commands.push(annotation.to_command());
        }
    }

    /// Returns the number of annotations that have no row in the step summary.
    fn omitted_count(&self) -> usize {
        self.count.saturating_sub(MAX_TABLE_ROWS)
    }
}

impl GithubReporter {
    /// Creates the reporter. It opens the step summary immediately, so that a file that cannot be
    /// written is reported before any case is judged.
    pub fn open(protected_files: &mut ProtectedFiles, view: View) -> Result<GithubReporter> {
        Ok(GithubReporter {
            view,
            step_summary: StepSummary::open(protected_files)?,
            errors: AnnotationList::default(),
            warnings: AnnotationList::default(),
            solution_rows: view.is_table().then(String::new),
        })
    }

    fn is_table(&self) -> bool {
        self.view.is_table()
    }

    /// Adds an annotation for a diagnostic.
    pub fn add_diagnostic(&mut self, diagnostic: &Diagnostic) {
        let list = match diagnostic.severity {
            Severity::Error => &mut self.errors,
            Severity::Warning => &mut self.warnings,
        };
        if list.count_and_reserve() {
            list.push(&Annotation {
                severity: diagnostic.severity,
                file: &diagnostic.file,
                span: diagnostic.span(),
                title: diagnostic.code.name(),
                message: &diagnostic.message,
                details: &diagnostic.help,
            });
        }
    }

    /// Adds an error for a failed case. If a diagnostic explains the failure, the annotation points
    /// at its location.
    fn add_failed_case(&mut self, case: Case, outcome: &Outcome) {
        if !self.errors.count_and_reserve() {
            return;
        }
        let case_name = case.file().name();
        let mut annotation = Annotation {
            severity: Severity::Error,
            file: &case_name,
            span: None,
            title: if outcome.is_unexpected_pass() {
                failure::UNEXPECTED_PASS_NAME
            } else {
                outcome.verdict.name()
            },
            message: &failure::message(outcome),
            details: outcome.explanation.as_deref().unwrap_or_default(),
        };
        if let Some(diagnostic) = outcome.cause() {
            annotation.file = &diagnostic.file;
            annotation.span = diagnostic.span();
            annotation.details = &diagnostic.help;
        }
        self.errors.push(&annotation);
    }

    /// Adds an error for a solution as a whole. For a build error, the annotation points at the
    /// line that the compiler names.
    fn add_failed_solution(&mut self, result: &SolutionResult, reason: &str) {
        if !self.errors.count_and_reserve() {
            return;
        }
        let solution = result.solution;

        // A command has no source file to annotate, so its first failed case is used instead.
        let has_source_file = solution.source.as_ref().and_then(Source::path).is_some();
        let file = match &result.first_failure {
            Some(FailedCase { case, .. }) if !has_source_file => case.file().name(),
            _ => solution.name().to_vec(),
        };
        let mut annotation = Annotation {
            severity: Severity::Error,
            file: &file,
            span: None,
            title: result.verdict().name(),
            message: reason,
            details: result.likely_mistake.map_or("", |mistake| mistake.description),
        };
        if let Some(error) = solution.build_error() {
            let path = name_to_path(solution.name());
            let file_name = escape::path(path.file_name().unwrap_or_default().as_ref());
            let line = build_error::error_line_number(error, &file_name);
            annotation.span = line.map(|line| Span { line, ..Span::START });
            annotation.details = error;
        }
        self.errors.push(&annotation);
    }

    /// Adds an error for a case or a solution that was not judged.
    fn add_gap(&mut self, gap: &Gap) {
        if self.errors.count_and_reserve() {
            self.errors.push(&Annotation {
                severity: Severity::Error,
                file: &gap.name,
                span: None,
                title: gap.kind,
                message: &gap.reason,
                details: "",
            });
        }
    }

    /// Adds a row to the table of solutions, if there is such a table and it is not full.
    fn add_solution_row(&mut self, result: &SolutionResult, reason: Option<&str>) {
        let Some(rows) = &mut self.solution_rows else { return };
        if rows.len() >= MAX_SOLUTION_TABLE_BYTES {
            return;
        }
        if let (View::TableOfProblems, Some(origin)) = (self.view, &result.problem.origin) {
            *rows += &format!("| {} ", inline_code(&problem::full_name(origin)));
        }
        *rows += &format!(
            "| {} | {} | {}/{} | {} | {} |\n",
            inline_code(&result.solution.display_name()),
            result.verdict().name(),
            result.passed,
            result.total(),
            reason.map(inline_code).unwrap_or_default(),
            result.likely_mistake.map_or("", |mistake| mistake.description)
        );
        if rows.len() >= MAX_SOLUTION_TABLE_BYTES {
            *rows += "\nThe remaining rows are omitted to stay within GitHub's size limit.\n";
        }
    }

    /// Formats the step summary's table. Returns an empty string if there is nothing to list.
    fn format_table(&self) -> String {
        if let Some(rows) = &self.solution_rows {
            let header = "| Solution | Verdict | Passed | First failure | Likely mistake |";
            return match self.view {
                View::TableOfProblems => {
                    format!("\n| Problem {header}\n|---|---|---|---|---|---|\n{rows}")
                }
                _ => format!("\n{header}\n|---|---|---|---|---|\n{rows}"),
            };
        }
        if self.errors.count + self.warnings.count == 0 {
            return String::new();
        }

        let mut table = format!(
            "\n| Severity | Location | Type | Message |\n|---|---|---|---|\n{}{}",
            self.errors.table_rows, self.warnings.table_rows
        );
        let omitted = self.errors.omitted_count() + self.warnings.omitted_count();
        if omitted > 0 {
            table += &format!("\n{omitted} more not shown.\n");
        }
        table
    }

    /// Prints the annotations and writes the step summary, which has `headline` as its heading and
    /// `notes` below its table. Both may contain ANSI colours.
    pub fn publish(
        mut self,
        out: &mut Console,
        headline: &str,
        mut notes: Vec<String>,
        ending: &Ending,
    ) -> Result<()> {
        for command in self.errors.commands.iter().chain(&self.warnings.commands) {
            out.line(command);
        }
        let Some(step_summary) = self.step_summary.take() else { return Ok(()) };

        let heading = format!("\n### snakejudge: {}\n", escape_markdown(&strip_colors(headline)));
        let mut body = self.format_table();
        notes.extend(
            summary::start_of_error(ending.error().unwrap_or_default()).lines().map(String::from),
        );
        for note in notes {
            body += &format!("\n{}\n", inline_code(strip_colors(&note).trim()));
        }
        step_summary.append(&heading, &body)
    }
}

impl Reporter for GithubReporter {
    fn add_case(
        &mut self,
        _out: &mut Console,
        _solution: &Solution,
        case: Case,
        outcome: &Outcome,
    ) -> Result<()> {
        // A table has one annotation per solution rather than one per case.
        if self.is_table() {
            return Ok(());
        }
        if outcome.counts_as_failure() || outcome.is_unexpected_pass() {
            self.add_failed_case(case, outcome);
        }
        for diagnostic in &outcome.diagnostics {
            if diagnostic.severity == Severity::Warning {
                self.add_diagnostic(diagnostic);
            }
        }
        Ok(())
    }

    fn finish_solution(&mut self, _out: &mut Console, result: &SolutionResult) -> Result<()> {
        let reason = summary::explain_result(result);
        let cases_were_annotated = !self.is_table() && result.solution.build_error().is_none();
        if let Some(reason) = &reason
            && result.has_failed()
            && !cases_were_annotated
        {
            self.add_failed_solution(result, reason);
        }
        self.add_solution_row(result, reason.as_deref());
        Ok(())
    }

    fn finish(mut self: Box<Self>, out: &mut Console, results: &Results) -> Result<()> {
        for gap in results.gaps() {
            self.add_gap(&gap);
        }

        let headline = summary::title(results, self.view);
        let mut notes = summary::baseline_changes(results, MAX_CHANGED_CASE_NAMES);
        notes.extend(summary::few_boards_hint(results));
        notes.extend(summary::not_judged_lines(results.not_judged, MAX_TABLE_ROWS));
        notes.extend(left_out::summary_lines(&results.left_out()));
        self.publish(out, &headline, notes, &results.ending)
    }
}
