//! Reports the diagnostics that the `check` command found and the files that it fixed, as terminal
//! text or as JSON.

use std::io::Write;

use anyhow::Result;
use serde_json::json;

use super::console::{self, Console, print_left_out};
use super::github::GithubReporter;
use super::json::{DiagnosticRecord, StreamingDocument};
use super::screen::{self, SCREEN_ROWS};
use super::{snippet, summary};
use crate::judge::Ending;
use crate::judge::check::{CheckMode, CheckTotals, CheckedCase};
use crate::suite::{Suite, left_out};
use crate::text::style::{self, ERROR, SUCCESS, WARNING, paint};
use crate::text::words::{pluralize, skipped_suffix};
use crate::text::{Diagnostic, Severity};

/// The most items that are printed as text. The limit applies separately to errors,
/// warnings, fixed files and failed writes.
const MAX_SHOWN: usize = 100;

#[derive(Default)]
pub struct CheckReport {
    /// If this is set, nothing is printed as text.
    json: Option<StreamingDocument>,
    github: Option<GithubReporter>,
    /// The first [`MAX_SHOWN`] of each severity.
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
    /// The number of cases that have any.
    case_count: usize,
}

impl CheckReport {
    /// With `github`, it also writes annotations and a step summary.
    pub fn text(github: Option<GithubReporter>) -> CheckReport {
        CheckReport { github, ..CheckReport::default() }
    }

    pub fn json() -> CheckReport {
        CheckReport { json: Some(StreamingDocument::new("diagnostics")), ..Default::default() }
    }

    /// `totals` covers the cases that have been checked so far, including this one.
    pub fn add_case(
        &mut self,
        out: &mut Console,
        checked: CheckedCase,
        totals: &CheckTotals,
    ) -> Result<()> {
        let action = if totals.mode == CheckMode::DryRun { "would fix" } else { "fixed" };
        for fix in checked.fixes {
            match fix {
                Ok(name) if totals.fixed_files <= MAX_SHOWN && self.json.is_none() => {
                    out.line(format_args!("{} {name}", paint(SUCCESS, action)));
                }
                Err(error) if totals.failed_writes <= MAX_SHOWN => console::error(&error),
                _ => {}
            }
        }

        self.case_count += usize::from(!checked.diagnostics.is_empty());
        for diagnostic in checked.diagnostics {
            if let Some(github) = &mut self.github {
                github.add_diagnostic(&diagnostic);
            }
            match (&mut self.json, diagnostic.severity) {
                (Some(document), _) => document.push(&DiagnosticRecord::from(&diagnostic))?,
                (None, Severity::Error) => self.errors.push(diagnostic),
                (None, Severity::Warning) => self.warnings.push(diagnostic),
            }
        }
        self.errors.truncate(MAX_SHOWN);
        self.warnings.truncate(MAX_SHOWN);
        Ok(())
    }

    /// Errors come last, where they stay in sight. If the details are about several cases and do
    /// not fit the screen, each diagnostic gets one line.
    fn format_diagnostics(&self, totals: &CheckTotals, mut rows: usize) -> String {
        let all = self.warnings.iter().chain(&self.errors);
        let details: String = all.map(|found| snippet::format_full(found) + "\n\n").collect();
        if self.case_count <= 1 || screen::rows_of(&details) <= rows {
            return details;
        }
        rows = rows.saturating_sub(2);
        let mut fit = |diagnostics: &[Diagnostic], count, noun| {
            let lines: Vec<String> = diagnostics.iter().map(snippet::format_one_line).collect();
            // `export` counts warnings but does not report them.
            let count = if lines.is_empty() { 0 } else { count };
            screen::fit(&lines, count, &mut rows, noun, "`--format json` lists them all")
        };
        let errors = fit(&self.errors, totals.errors, "error");
        let warnings = fit(&self.warnings, totals.warnings, "warning");
        [warnings, errors].concat().join("\n")
            + "\n\n`snakejudge check FILE` shows how to fix one case\n"
    }

    pub fn finish(
        self,
        out: &mut Console,
        suite: &Suite,
        totals: &CheckTotals,
        ending: &Ending,
    ) -> Result<()> {
        if let Some(document) = self.json {
            let summary = json!({
                "cases": totals.cases,
                "errors": totals.errors,
                "warnings": totals.warnings,
                "skipped": suite.len() - totals.cases,
                "excluded": suite.excluded_count,
                "left_out": suite.left_out.len(),
            });
            return document.finish(out, vec![("summary", summary)], &[suite], ending);
        }

        let hint = totals.inputs.wrong_problem_hint().map(|hint| paint(WARNING, hint) + "\n");
        let hint = hint.unwrap_or_default();
        let left_out = left_out::summary_lines(&suite.left_out);
        let rows =
            SCREEN_ROWS.saturating_sub(screen::rows_of(&(hint.clone() + &left_out.join("\n"))) + 1);
        write!(out, "{}{hint}", self.format_diagnostics(totals, rows))?;

        // The totals are printed even if GitHub's step summary cannot be written.
        let headline = format_headline(totals, suite);
        let published = self.github.map(|github| github.publish(out, &headline, left_out, ending));
        print_left_out(out, &suite.left_out);
        out.line(headline);
        published.unwrap_or(Ok(()))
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
    headline += &summary::further_count(suite.gap_count(), "not checked", ERROR.bold());
    headline + &skipped_suffix(suite.len() - totals.cases)
}
