//! Reports the result of the `grade` command: which known mistakes a suite catches, and which of
//! the problem's bounds it reaches.

use serde_json::{Value, json};

use super::mistakes::grade::{Grade, Row, Task};
use crate::report::{Console, json, show_left_out};
use crate::suite::Suite;
use crate::text::escape;
use crate::text::style::{ERROR, SUCCESS, paint};
use crate::text::words::{pluralize, skipped_suffix};

/// The width of the first column, which holds "caught", "reached" or "MISSED".
const STATUS_WIDTH: usize = 7;

/// Prints the grade as terminal text: a line for each mistake and each bound, and then the totals.
pub fn human(out: &mut Console, grade: &Grade, suite: &Suite) {
    let (mistakes, bounds) = split_mistakes_and_bounds(grade);
    let id_width = grade.rows.iter().map(|row| row.task.id().len()).max().unwrap_or(0);
    print_rows(out, &mistakes, "caught", id_width);
    print_rows(out, &bounds, "reached", id_width);

    for name in &grade.added {
        out.line(format_args!("{} {}", paint(SUCCESS, "added"), escape::name(name)));
    }
    if grade.invalid > 0 {
        out.line(format_args!(
            "ignored {} with errors; run `snakejudge check` to see the errors",
            pluralize(grade.invalid, "case")
        ));
    }
    if grade.skipped == 0 && grade.gaps().next().is_some() {
        out.line("use `--add DIR` to write cases for the mistakes and bounds that were missed");
    }

    show_left_out(out, &suite.left_out);
    out.line(format_args!(
        "{}: {} of {} mistakes caught, {} of {} bounds reached{}",
        pluralize(grade.valid, "valid case"),
        count_covered(&mistakes),
        mistakes.len(),
        count_covered(&bounds),
        bounds.len(),
        skipped_suffix(grade.skipped)
    ));
}

/// Prints one section of the grade. A covered row shows `covered_label` and the case that covers
/// it. A missed row shows its description.
fn print_rows(out: &mut Console, rows: &[&Row], covered_label: &str, id_width: usize) {
    for row in rows {
        let (color, label, detail) = match &row.done_by {
            Some(case) => (SUCCESS, covered_label, escape::name(case)),
            None => (ERROR.bold(), "MISSED", row.task.description().to_owned()),
        };
        let status = paint(color, format!("{label:STATUS_WIDTH$}"));
        out.line(format_args!("{status} {:id_width$}  {detail}", row.task.id()));
    }
    out.line("");
}

/// Prints the grade as a JSON document.
pub fn json(out: &mut Console, grade: &Grade, suite: &Suite) {
    let (mistakes, bounds) = split_mistakes_and_bounds(grade);
    let body = json!({
        "summary": {
            "caught": count_covered(&mistakes),
            "total": mistakes.len(),
            "skipped": grade.skipped,
        },
        "mistakes": mistakes.into_iter().map(mistake_to_json).collect::<Vec<_>>(),
        "bounds": bounds.into_iter().map(bound_to_json).collect::<Vec<_>>(),
        "added": grade.added.iter().map(|name| escape::json_name(name)).collect::<Vec<_>>(),
        "warnings": suite.warnings,
        "left_out": json::left_out_records(&suite.left_out),
    });
    json::document(out, body);
}

fn mistake_to_json(row: &Row) -> Value {
    json!({
        "id": row.task.id(),
        "description": row.task.description(),
        "caught_by": row.done_by.as_deref().map(escape::json_name),
    })
}

fn bound_to_json(row: &Row) -> Value {
    json!({
        "id": row.task.id(),
        "description": row.task.description(),
        "reached": row.done_by.is_some(),
    })
}

fn split_mistakes_and_bounds(grade: &Grade) -> (Vec<&Row>, Vec<&Row>) {
    grade.rows.iter().partition(|row| matches!(row.task, Task::Catch(_)))
}

/// Counts the mistakes that some case catches, or the bounds that some case reaches.
fn count_covered(rows: &[&Row]) -> usize {
    rows.iter().filter(|row| row.done_by.is_some()).count()
}
