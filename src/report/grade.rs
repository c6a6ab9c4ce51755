//! A suite's grade.

use serde_json::json;

use super::console::Console;
use super::json;
use crate::snakes::hunt::grade::{Grade, Row, Task};
use crate::suite::Suite;
use crate::text::escape;
use crate::text::style::{ERROR, SUCCESS, paint};
use crate::text::words::{count, skipped_suffix};

fn split(grade: &Grade) -> (Vec<&Row>, Vec<&Row>) {
    grade.rows.iter().partition(|row| matches!(row.task, Task::Catch(_)))
}

fn done(rows: &[&Row]) -> usize {
    rows.iter().filter(|row| row.done_by.is_some()).count()
}

pub fn human(out: &mut Console, grade: &Grade, suite: &Suite) {
    let (mistakes, bounds) = split(grade);
    let width = grade.rows.iter().map(|row| row.task.id().len()).max().unwrap_or(0);
    for (rows, verb) in [(&mistakes, "caught "), (&bounds, "reached")] {
        for Row { task, done_by } in rows {
            let (mark, about) = match done_by {
                Some(case) => (paint(SUCCESS, verb), escape::name(case)),
                None => (paint(ERROR.bold(), "MISSED "), task.description().to_owned()),
            };
            out.line(format_args!("{mark} {:width$}  {about}", task.id()));
        }
        out.line("");
    }
    for name in &grade.added {
        out.line(format_args!("{} {}", paint(SUCCESS, "added"), escape::name(name)));
    }
    if grade.invalid > 0 {
        out.line(format_args!(
            "left out {} with errors; `snakejudge check` says why",
            count(grade.invalid, "case")
        ));
    }
    if grade.skipped == 0 && grade.gaps().next().is_some() {
        out.line("`--add DIR` writes cases that close the gaps");
    }
    super::notices::show_left_out(out, suite);
    let (caught, reached) = (done(&mistakes), done(&bounds));
    out.line(format_args!(
        "{}: {caught} of {} mistakes caught, {reached} of {} bounds reached{}",
        count(grade.valid, "valid case"),
        mistakes.len(),
        bounds.len(),
        skipped_suffix(grade.skipped)
    ));
}

pub fn json(out: &mut Console, grade: &Grade, suite: &Suite) {
    let (mistakes, bounds) = split(grade);
    let mistake = |Row { task, done_by }: &&Row| {
        let caught_by = done_by.as_deref().map(escape::json_name);
        json!({"id": task.id(), "description": task.description(), "caught_by": caught_by})
    };
    let bound = |Row { task, done_by }: &&Row| {
        let reached = done_by.is_some();
        json!({"id": task.id(), "description": task.description(), "reached": reached})
    };
    let body = json!({
        "summary": {"caught": done(&mistakes), "total": mistakes.len(), "skipped": grade.skipped},
        "mistakes": mistakes.iter().map(mistake).collect::<Vec<_>>(),
        "bounds": bounds.iter().map(bound).collect::<Vec<_>>(),
        "added": grade.added.iter().map(|name| escape::json_name(name)).collect::<Vec<_>>(),
        "warnings": suite.warnings,
        "left_out": json::left_out_records(suite),
    });
    json::document(out, body);
}
