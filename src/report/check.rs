//! Reports the diagnostics that the `check` command found and the files that it fixed, as terminal
//! text or as JSON.

use anyhow::Result;
use serde_json::json;

use super::console::{self, Console};
use super::github::GithubReporter;
use super::json::{DiagnosticRecord, StreamingObject};
use super::notices::{OTHER_PROBLEM_EXAMPLES, print_left_out};
use super::snippet;
use super::spool::{Spool, copy_spool, new_spool};
use crate::judge::Ending;
use crate::judge::check::{CheckMode, CheckTotals, CheckedCase};
use crate::suite::{Suite, left_out};
use crate::text::style::{self, ERROR, SUCCESS, WARNING, paint};
use crate::text::words::{pluralize, skipped_suffix};
use crate::text::{Diagnostic, first_error};

/// The most items that are printed as text. The limit applies separately to cases with errors,
/// cases with only warnings, fixed files and failed writes.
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
            cases_with_errors: 0,
            cases_with_only_warnings: 0,
            pending: Vec::new(),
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
            CheckFormat::Text(report) => {
                report.add_case(checked.diagnostics);
                if totals.input_counts.has_valid_input() {
                    report.print_pending(out);
                }
            }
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
    cases_with_errors: usize,
    cases_with_only_warnings: usize,
    /// The diagnostics that have not been printed yet, grouped by case. They wait until a valid
    /// board has been seen, because advice about boards is useless for another problem's cases.
    pending: Vec<Vec<Diagnostic>>,
}

impl TextCheckReport {
    /// Counts a case, and queues its diagnostics unless enough cases of its kind are shown.
    fn add_case(&mut self, diagnostics: Vec<Diagnostic>) {
        if diagnostics.is_empty() {
            return;
        }
        if let Some(github) = &mut self.github {
            for diagnostic in &diagnostics {
                github.add_diagnostic(diagnostic);
            }
        }

        let case_count = if first_error(&diagnostics).is_some() {
            &mut self.cases_with_errors
        } else {
            &mut self.cases_with_only_warnings
        };
        *case_count += 1;
        if *case_count <= MAX_SHOWN {
            self.pending.push(diagnostics);
        }
    }

    fn print_pending(&mut self, out: &mut Console) {
        for diagnostic in self.pending.drain(..).flatten() {
            out.line(format_args!("{}\n", snippet::format_full(&diagnostic)));
        }
    }

    /// Prints one line for each of the first few pending errors, in place of all the details.
    fn print_example_errors(&self, out: &mut Console) {
        let errors = self.pending.iter().filter_map(|diagnostics| first_error(diagnostics));
        for error in errors.take(OTHER_PROBLEM_EXAMPLES) {
            out.line(snippet::format_one_line(error));
        }
        out.line("… check a single file to see its details, or use `--format json` to list every error\n");
    }

    fn finish(
        mut self,
        out: &mut Console,
        suite: &Suite,
        totals: &CheckTotals,
        ending: &Ending,
    ) -> Result<()> {
        let wrong_problem = totals.input_counts.wrong_problem();
        let shows_only_examples = wrong_problem.is_some_and(|evidence| evidence.is_clear);
        if shows_only_examples {
            self.print_example_errors(out);
        } else {
            self.print_pending(out);
        }
        if let Some(evidence) = wrong_problem {
            out.line(paint(WARNING, evidence.hint));
        }

        let omitted_cases = self.cases_with_errors.saturating_sub(MAX_SHOWN)
            + self.cases_with_only_warnings.saturating_sub(MAX_SHOWN);
        if omitted_cases > 0 && !shows_only_examples {
            out.line(format_args!(
                "… and errors or warnings in {}; `--format json` lists them all\n",
                pluralize(omitted_cases, "more case")
            ));
        }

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
