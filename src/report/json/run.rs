//! Reports a run as a JSON document, keeping none of its cases in memory.
//!
//! For a single solution, the document has a `cases` array. For a table it has a `solutions`
//! array, in which each solution has its own `cases` array.

use std::io::{self, Write};
use std::time::Duration;

use anyhow::Result;
use serde_json::{Value, json};

use super::records::{CaseRecord, mistake_ids};
use super::writer::{StreamingObject, write_document_to};
use crate::judge::{Ending, Outcome, Results, Solution, SolutionResult, SolutionStatus};
use crate::report::console::Console;
use crate::report::reporter::Reporter;
use crate::report::spool::{Spool, copy_spool, new_spool};
use crate::report::{failure, problem, summary};
use crate::spec::{NotJudged, View};
use crate::suite::write::AtomicFile;
use crate::suite::{Case, ReportSignature};
use crate::text::style::strip_colors;
use crate::text::{escape, path_to_name};

/// The reporter for `--format json` and `--json FILE`.
pub struct JsonReporter {
    view: View,
    /// It is `None` for standard output.
    file: Option<AtomicFile>,
    /// The document waits here until it is complete, so that an error never leaves half of one.
    spool: Spool,
    /// The object that holds the `solutions` array. It exists only for a table.
    solutions: Option<StreamingObject>,
    /// The object that holds the open `cases` array. In a table, it is `None` between solutions.
    cases: Option<StreamingObject>,
}

impl JsonReporter {
    pub const SIGNATURE: ReportSignature =
        &[r#"{"schema":1,"cases":["#, r#"{"schema":1,"solutions":["#, r#"{"schema":1,"status":""#];

    pub fn start(file: Option<AtomicFile>, view: View) -> Result<JsonReporter> {
        let mut report =
            JsonReporter { view, file, spool: new_spool(), solutions: None, cases: None };
        if view.is_table() {
            report.solutions =
                Some(StreamingObject::start_document(&mut report.spool, "solutions")?);
        } else {
            report.cases = Some(StreamingObject::start_document(&mut report.spool, "cases")?);
        }
        Ok(report)
    }

    /// Writes the report of a run that has no results.
    pub fn write_ending(out: &mut dyn Write, ending: &Ending) -> io::Result<()> {
        write_document_to(out, json!({}), ending)
    }

    fn is_table(&self) -> bool {
        self.solutions.is_some()
    }

    /// In a table, starts the object for `solution` unless it has already been started.
    fn ensure_solution_started(&mut self, solution: &Solution) -> io::Result<()> {
        if let Some(solutions) = &mut self.solutions
            && self.cases.is_none()
        {
            let writer = &mut self.spool;
            solutions.start_item(writer)?;
            let name = escape::json_name(solution.name());
            self.cases = Some(StreamingObject::start(writer, "name", &name, "cases")?);
        }
        Ok(())
    }

    /// Returns the `summary` field of a whole table, which counts solutions.
    fn table_totals(&self, results: &Results) -> Value {
        json!({
            "solutions": results.solutions.len(),
            "passed": results.passed(),
            "failed": results.count(SolutionStatus::Failed),
            "skipped": results.count(SolutionStatus::Skipped),
            "known": results.solutions.iter().map(|result| result.known).sum::<usize>(),
            "excluded": summary::excluded_count(results, self.view),
            "left_out": results.left_out().len(),
            "seconds": results.time.as_secs_f64(),
        })
    }
}

impl Reporter for JsonReporter {
    fn add_case(
        &mut self,
        _out: &mut Console,
        solution: &Solution,
        case: Case,
        outcome: &Outcome,
    ) -> Result<()> {
        self.ensure_solution_started(solution)?;
        if let Some(cases) = &mut self.cases {
            let name = case.file().name();
            cases.write_item(&mut self.spool, &CaseRecord::new(&name, outcome))?;
        }
        Ok(())
    }

    fn finish_solution(&mut self, _out: &mut Console, result: &SolutionResult) -> Result<()> {
        if !self.is_table() {
            return Ok(());
        }
        // A solution that does not build has no cases, so its object has not been started yet.
        self.ensure_solution_started(result.solution)?;
        self.cases = None;

        let message = match result.solution.build_error() {
            Some(error) => error.to_owned(),
            None => summary::explain_result(result).unwrap_or_default(),
        };
        let mut fields = vec![
            ("verdict", json!(result.verdict().name())),
            ("complete", json!(result.is_complete())),
            ("message", json!(message)),
            ("summary", solution_totals(result, result.time)),
        ];
        if self.view == View::TableOfProblems {
            let directory = problem::directory_name(result.problem.origin.as_ref());
            fields.push(("problem", json!(escape::json_name(&directory))));
        }
        if let Some(expected_verdicts) = &result.solution.expected_verdicts {
            fields.push(("expected", json!(expected_verdicts.name)));
        }
        Ok(StreamingObject::end(&mut self.spool, &fields)?)
    }

    fn finish(mut self: Box<Self>, out: &mut Console, results: &Results) -> Result<()> {
        let mut totals = match &results.solutions[..] {
            [result] if !self.is_table() => solution_totals(result, results.time),
            _ => self.table_totals(results),
        };
        let mut fields = Vec::new();
        if self.view == View::TableOfProblems {
            totals["problems"] = json!(results.problem_count());
        }
        fields.push(("not_judged", results.not_judged.iter().map(not_judged_record).collect()));
        fields.insert(0, ("summary", totals));
        if let Some(changes) = &results.changes {
            fields.push(("changes", json!(changes)));
        }
        let writer = &mut self.spool;
        StreamingObject::end_document(
            writer,
            fields,
            &results.warnings(),
            &results.left_out(),
            &results.ending,
        )?;

        let JsonReporter { file, spool, .. } = *self;
        match file {
            Some(file) => {
                // The file may be standard output itself, so earlier output must be flushed first.
                out.flush_buffer();
                file.finish(|writer| copy_spool(spool, writer))
            }
            None => Ok(copy_spool(spool, out)?),
        }
    }
}

/// Returns the `summary` field of one solution, which counts cases.
fn solution_totals(result: &SolutionResult, time: Duration) -> Value {
    json!({
        "total": result.total(),
        "left_out": result.problem.suite.left_out.len(),
        "passed": result.passed,
        "failed": result.failed,
        "skipped": result.skipped,
        "known": result.known,
        "excluded": result.problem.suite.excluded_count,
        "seconds": time.as_secs_f64(),
        "resembles": mistake_ids(result.likely_mistake),
        "hint": failure::file_io_hint(result).map(|hint| strip_colors(&hint)),
    })
}

fn not_judged_record(NotJudged { path, reason, is_failure }: &NotJudged) -> Value {
    json!({ "name": escape::json_name(&path_to_name(path)), "reason": reason, "fails": is_failure })
}
