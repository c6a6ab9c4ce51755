//! What `check` found.

use anyhow::Result;
use serde_json::json;

use super::console;
use super::console::Console;
use super::github::Github;
use super::json::{DiagnosticRecord, StreamingObject};
use super::notices::OTHER_PROBLEM_EXAMPLES;
use super::notices::OTHER_PROBLEM_HINT;
use super::snippet;
use crate::judge::check::{Checked, Totals};
use crate::suite::{Suite, left_out};
use crate::text::style::{self, ERROR, SUCCESS, WARNING, paint};
use crate::text::words::{count, skipped_suffix};
use crate::text::{Diagnostic, Severity};

/// A person is shown this many cases with errors, and as many with only warnings or mendings.
const SHOWN: usize = 100;

pub struct CheckReport {
    form: Form,
    mended: usize,
    failed_writes: usize,
    /// The findings to show, which wait until it is known that these cases are boards.
    held: Vec<Vec<Diagnostic>>,
}

enum Form {
    Human { github: Option<Box<Github>>, with_errors: usize, with_warnings: usize },
    Json(StreamingObject),
}

impl CheckReport {
    pub fn human(github: Option<Github>) -> CheckReport {
        CheckReport::new(Form::Human {
            github: github.map(Box::new),
            with_errors: 0,
            with_warnings: 0,
        })
    }

    pub fn json(out: &mut Console) -> Result<CheckReport> {
        Ok(CheckReport::new(Form::Json(StreamingObject::start_document(out, "diagnostics")?)))
    }

    fn new(form: Form) -> CheckReport {
        CheckReport { form, mended: 0, failed_writes: 0, held: Vec::new() }
    }

    pub fn case(
        &mut self,
        out: &mut Console,
        Checked { diagnostics, mended }: Checked,
        totals: &Totals,
    ) {
        let has_errors =
            diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error);
        for file in mended {
            *if file.is_ok() { &mut self.mended } else { &mut self.failed_writes } += 1;
            match (file, &self.form) {
                (Ok(name), Form::Human { .. }) if self.mended <= SHOWN => {
                    out.line(format_args!("{} {name}", paint(SUCCESS, "mended")))
                }
                (Err(error), _) if self.failed_writes <= SHOWN => console::error(&error),
                _ => {}
            }
        }
        match &mut self.form {
            Form::Json(stream) => diagnostics.iter().for_each(|diagnostic| {
                _ = stream.write_item(out, &DiagnosticRecord::from(diagnostic))
            }),
            Form::Human { .. } if diagnostics.is_empty() => {}
            Form::Human { github, with_errors, with_warnings } => {
                let cases_like_it = if has_errors { with_errors } else { with_warnings };
                *cases_like_it += 1;
                if let Some(github) = github {
                    diagnostics.iter().for_each(|diagnostic| github.add_diagnostic(diagnostic));
                }
                self.held.extend((*cases_like_it <= SHOWN).then_some(diagnostics));
            }
        }
        if totals.board_counts.has_seen_a_board() {
            show(out, self.held.drain(..));
        }
    }

    pub fn finish(self, out: &mut Console, suite: &Suite, totals: &Totals) -> Result<()> {
        let skipped = suite.len() - totals.cases;
        let (github, left_out) = match self.form {
            Form::Json(_) => {
                let summary = json!({
                    "cases": totals.cases,
                    "errors": totals.errors,
                    "warnings": totals.warnings,
                    "skipped": skipped,
                    "left_out": suite.left_out.len(),
                });
                return Ok(StreamingObject::end_document(out, vec![("summary", summary)], suite)?);
            }
            Form::Human { github, with_errors, with_warnings } => {
                (github, with_errors.saturating_sub(SHOWN) + with_warnings.saturating_sub(SHOWN))
            }
        };
        let strangers = totals.board_counts.strangers();
        if strangers > 1 {
            let is_error = |diagnostic: &&Diagnostic| diagnostic.severity == Severity::Error;
            let causes =
                self.held.iter().filter_map(|diagnostics| diagnostics.iter().find(is_error));
            causes
                .take(OTHER_PROBLEM_EXAMPLES)
                .for_each(|cause| out.line(snippet::one_line(cause)));
            out.line("… name one file for its details, or use `--format json` for all\n");
        } else {
            show(out, self.held);
        }
        if strangers > 0 {
            out.line(paint(WARNING, OTHER_PROBLEM_HINT));
        }
        if left_out > 0 && strangers <= 1 {
            out.line(format_args!(
                "… and findings in {}; `--format json` lists them all\n",
                count(left_out, "more case")
            ));
        }
        let tally = |number, noun, color| style::tally(number, color, count(number, noun));
        let mut headline = format!(
            "{} checked: {}, {}",
            count(totals.cases, "case"),
            tally(totals.errors, "error", ERROR.bold()),
            tally(totals.warnings, "warning", WARNING.bold())
        );
        if totals.mended > 0 {
            headline += &format!(", {} mended", count(totals.mended, "file"));
        }
        if totals.failed_writes > 0 {
            headline += &format!(", {} not written", count(totals.failed_writes, "file"));
        }
        headline += &skipped_suffix(skipped);
        let closed = github.map_or(Ok(()), |github| {
            github.publish(out, &headline, left_out::lines(&suite.left_out))
        });
        super::notices::show_left_out(out, suite);
        out.line(headline);
        closed
    }
}

fn show(out: &mut Console, cases: impl IntoIterator<Item = Vec<Diagnostic>>) {
    for diagnostic in cases.into_iter().flatten() {
        out.line(format_args!("{}\n", snippet::in_full(&diagnostic)));
    }
}
