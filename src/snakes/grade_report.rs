//! Reports the result of the `grade` command: which known mistakes a suite catches, and which of
//! the problem's bounds it reaches.

use serde_json::{Value, json};

use super::mistakes::grade::{Grade, Requirement, RequirementResult};
use crate::judge::Ending;
use crate::report::{Console, json, print_left_out};
use crate::suite::Suite;
use crate::text::escape;
use crate::text::style::{ERROR, SUCCESS, paint};
use crate::text::words::{pluralize, skipped_suffix};

/// The width of the first column, which holds "caught", "reached" or "MISSED".
const STATUS_WIDTH: usize = 7;

/// Prints the grade as terminal text: a line for each mistake and each bound, and then the totals.
pub fn print_text(out: &mut Console, grade: &Grade, suite: &Suite) {
    let (mistakes, bounds) = split_mistakes_and_bounds(grade);
    let id_width =
        grade.results.iter().map(|result| result.requirement.id().len()).max().unwrap_or(0);
    print_section(out, &mistakes, "caught", id_width);
    print_section(out, &bounds, "reached", id_width);

    for name in &grade.added_files {
        out.line(format_args!("{} {}", paint(SUCCESS, "added"), escape::name(name)));
    }
    if grade.invalid_cases > 0 {
        out.line(format_args!(
            "ignored {} with errors; run `snakejudge check` to see the errors",
            pluralize(grade.invalid_cases, "case")
        ));
    }
    if grade.skipped_cases == 0 && grade.gaps().next().is_some() {
        out.line("use `--add DIR` to write cases for the mistakes and bounds that were missed");
    }

    print_left_out(out, &suite.left_out);
    out.line(format_args!(
        "{}: {} of {} mistakes caught, {} of {} bounds reached{}",
        pluralize(grade.valid_cases, "valid case"),
        count_covered(&mistakes),
        mistakes.len(),
        count_covered(&bounds),
        bounds.len(),
        skipped_suffix(grade.skipped_cases)
    ));
}

/// Prints one section of the grade. A requirement that is met shows `covered_label` and the case
/// that meets it. One that is missed shows its description.
fn print_section(
    out: &mut Console,
    results: &[&RequirementResult],
    covered_label: &str,
    id_width: usize,
) {
    for result in results {
        let (color, label, detail) = match &result.met_by {
            Some(case) => (SUCCESS, covered_label, escape::name(case)),
            None => (ERROR.bold(), "MISSED", result.requirement.description().to_owned()),
        };
        let status = paint(color, format!("{label:STATUS_WIDTH$}"));
        out.line(format_args!("{status} {:id_width$}  {detail}", result.requirement.id()));
    }
    out.line("");
}

/// Prints the grade as a JSON document.
pub fn print_json(out: &mut Console, grade: &Grade, suite: &Suite, ending: &Ending) {
    let (mistakes, bounds) = split_mistakes_and_bounds(grade);
    let body = json!({
        "summary": {
            "caught": count_covered(&mistakes),
            "total": mistakes.len(),
            "skipped": grade.skipped_cases,
        },
        "mistakes": mistakes.into_iter().map(mistake_to_json).collect::<Vec<_>>(),
        "bounds": bounds.into_iter().map(bound_to_json).collect::<Vec<_>>(),
        "added": grade.added_files.iter().map(|name| escape::json_name(name)).collect::<Vec<_>>(),
        "warnings": suite.warnings,
        "left_out": json::left_out_records(&suite.left_out),
    });
    json::write_document(out, body, ending);
}

fn mistake_to_json(result: &RequirementResult) -> Value {
    json!({
        "id": result.requirement.id(),
        "description": result.requirement.description(),
        "caught_by": result.met_by.as_deref().map(escape::json_name),
    })
}

fn bound_to_json(result: &RequirementResult) -> Value {
    json!({
        "id": result.requirement.id(),
        "description": result.requirement.description(),
        "reached": result.met_by.is_some(),
    })
}

fn split_mistakes_and_bounds(grade: &Grade) -> (Vec<&RequirementResult>, Vec<&RequirementResult>) {
    grade
        .results
        .iter()
        .partition(|result| matches!(result.requirement, Requirement::CatchMistake(_)))
}

/// Counts the mistakes that some case catches, or the bounds that some case reaches.
fn count_covered(results: &[&RequirementResult]) -> usize {
    results.iter().filter(|result| result.met_by.is_some()).count()
}
