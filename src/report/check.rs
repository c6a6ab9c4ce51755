//! Reports the diagnostics that the `check` command found and the files that it fixed, as terminal
//! text or as JSON.

use std::io::Write;

use anyhow::Result;
use serde_json::json;

use super::console::{self, Console};
use super::github::GithubReporter;
use super::json::{DiagnosticRecord, StreamingObject};
use super::notices::print_left_out;
use super::screen::{self, SCREEN_ROWS};
use super::snippet;
use super::spool::{Spool, copy_spool, new_spool};
use crate::judge::Ending;
use crate::judge::check::{CheckMode, CheckTotals, CheckedCase};
use crate::suite::{Suite, left_out};
use crate::text::style::{self, ERROR, SUCCESS, WARNING, paint};
use crate::text::words::{pluralize, skipped_suffix};
use crate::text::{Diagnostic, Severity};

/// The most items that are printed as text. The limit applies separately to errors,
/// warnings, fixed files and failed writes.
const MAX_SHOWN: usize = 100;

/// The report of the `check` command. Call [`CheckReport::add_case`] for each case in order, and
/// then [`CheckReport::finish`].
pub struct CheckReport {
    format: CheckFormat,
    fixed_files: usize,
    failed_writes: usize,
}

enum CheckFormat {
    Text(TextCheckReport),
    /// The document waits until it is complete, so that an error never leaves half of one.
    Json(StreamingObject, Spool),
}

impl CheckReport {
    /// Creates a report for the terminal. With `github`, it also writes annotations and a step
    /// summary.
    pub fn text(github: Option<GithubReporter>) -> CheckReport {
        CheckReport::new(CheckFormat::Text(TextCheckReport {
            github: github.map(Box::new),
            errors: Vec::new(),
            warnings: Vec::new(),
            case_count: 0,
        }))
    }

    /// Creates a JSON report and writes the start of its document.
    pub fn json() -> Result<CheckReport> {
        let mut spool = new_spool();
        let document = StreamingObject::start_document(&mut spool, "diagnostics")?;
        Ok(CheckReport::new(CheckFormat::Json(document, spool)))
    }

    fn new(format: CheckFormat) -> CheckReport {
        CheckReport { format, fixed_files: 0, failed_writes: 0 }
    }

    /// Reports one case. `totals` covers the cases that have been checked so far.
    pub fn add_case(
        &mut self,
        out: &mut Console,
        checked: CheckedCase,
        totals: &CheckTotals,
    ) -> Result<()> {
        for fix in checked.fixes {
            self.report_fix(out, fix, totals.mode);
        }

        match &mut self.format {
            CheckFormat::Text(report) => report.add_case(checked.diagnostics),
            CheckFormat::Json(document, spool) => {
                for diagnostic in &checked.diagnostics {
                    document.write_item(spool, &DiagnosticRecord::from(diagnostic))?;
                }
            }
        }
        Ok(())
    }

    /// Reports an attempt to fix a file. `fix` holds the file's name, or the write error.
    fn report_fix(&mut self, out: &mut Console, fix: Result<String>, mode: CheckMode) {
        match fix {
            Ok(name) => {
                self.fixed_files += 1;
                if self.fixed_files <= MAX_SHOWN && matches!(self.format, CheckFormat::Text(_)) {
                    let action = if mode == CheckMode::DryRun { "would fix" } else { "fixed" };
                    out.line(format_args!("{} {name}", paint(SUCCESS, action)));
                }
            }
            Err(error) => {
                self.failed_writes += 1;
                if self.failed_writes <= MAX_SHOWN {
                    console::error(&error);
                }
            }
        }
    }

    /// Completes the report with the totals.
    pub fn finish(
        self,
        out: &mut Console,
        suite: &Suite,
        totals: &CheckTotals,
        ending: &Ending,
    ) -> Result<()> {
        match self.format {
            CheckFormat::Text(report) => report.finish(out, suite, totals, ending),
            CheckFormat::Json(_, mut spool) => {
                let summary = json!({
                    "cases": totals.cases,
                    "errors": totals.errors,
                    "warnings": totals.warnings,
                    "skipped": suite.len() - totals.cases,
                    "excluded": suite.excluded_count,
                    "left_out": suite.left_out.len(),
                });
                let fields = vec![("summary", summary)];
                StreamingObject::end_document(
                    &mut spool,
                    fields,
                    &suite.warnings,
                    &suite.left_out,
                    ending,
                )?;
                Ok(copy_spool(spool, out)?)
            }
        }
    }
}

/// The state of a `check` report that is printed as text.
struct TextCheckReport {
    github: Option<Box<GithubReporter>>,
    /// The first [`MAX_SHOWN`] of each severity.
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
    /// The number of cases that have any.
    case_count: usize,
}

impl TextCheckReport {
    fn add_case(&mut self, diagnostics: Vec<Diagnostic>) {
        self.case_count += usize::from(!diagnostics.is_empty());
        for diagnostic in diagnostics {
            if let Some(github) = &mut self.github {
                github.add_diagnostic(&diagnostic);
            }
            let kept = match diagnostic.severity {
                Severity::Error => &mut self.errors,
                Severity::Warning => &mut self.warnings,
            };
            if kept.len() < MAX_SHOWN {
                kept.push(diagnostic);
            }
        }
    }

    /// Errors come last, where they stay in sight. If the details are about several cases and do not
    /// fit the screen, each diagnostic gets one line.
    fn format_diagnostics(&self, totals: &CheckTotals, mut rows: usize) -> String {
        let all = self.warnings.iter().chain(&self.errors);
        let details: String = all.map(|found| snippet::format_full(found) + "\n\n").collect();
        if self.case_count <= 1 || screen::rows_of(&details) <= rows {
            return details;
        }
        rows = rows.saturating_sub(2);
        let mut fit = |diagnostics: &[Diagnostic], count, noun| {
            let lines: Vec<String> = diagnostics.iter().map(snippet::format_one_line).collect();
            screen::fit(&lines, count, &mut rows, noun, "`--format json` lists them all")
        };
        let errors = fit(&self.errors, totals.errors, "error");
        let warnings = if self.warnings.is_empty() {
            Vec::new()
        } else {
            fit(&self.warnings, totals.warnings, "warning")
        };
        [warnings, errors].concat().join("\n")
            + "\n\n`snakejudge check FILE` shows how to fix one case\n"
    }

    fn finish(
        self,
        out: &mut Console,
        suite: &Suite,
        totals: &CheckTotals,
        ending: &Ending,
    ) -> Result<()> {
        let hint = totals.input_counts.wrong_problem_hint().map(|hint| paint(WARNING, hint) + "\n");
        let hint = hint.unwrap_or_default();
        let closing = hint.clone() + &left_out::summary_lines(&suite.left_out).join("\n");
        let rows = SCREEN_ROWS.saturating_sub(screen::rows_of(&closing) + 1);
        write!(out, "{}{hint}", self.format_diagnostics(totals, rows))?;

        // The totals are printed even if GitHub's step summary cannot be written.
        let headline = format_headline(totals, suite);
        let github_result = match self.github {
            Some(github) => {
                github.publish(out, &headline, left_out::summary_lines(&suite.left_out), ending)
            }
            None => Ok(()),
        };
        print_left_out(out, &suite.left_out);
        out.line(headline);
        github_result
    }
}

/// Formats a line such as "42 cases checked: 1 error, 0 warnings".
fn format_headline(totals: &CheckTotals, suite: &Suite) -> String {
    let format_count =
        |number, noun, color| style::paint_if_nonzero(number, color, pluralize(number, noun));
    let mut headline = format!(
        "{} checked: {}, {}",
        pluralize(totals.cases, "case"),
        format_count(totals.errors, "error", ERROR.bold()),
        format_count(totals.warnings, "warning", WARNING.bold())
    );
    if totals.fixed_files > 0 {
        let action = if totals.mode == CheckMode::DryRun { "would be fixed" } else { "fixed" };
        headline += &format!(", {} {action}", pluralize(totals.fixed_files, "file"));
    }
    if totals.failed_writes > 0 {
        headline += &format!(", {} could not be written", pluralize(totals.failed_writes, "file"));
    }
    if suite.gap_count() > 0 {
        headline +=
            &format!(", {}", paint(ERROR.bold(), format!("{} not checked", suite.gap_count())));
    }
    headline + &skipped_suffix(suite.len() - totals.cases)
}
