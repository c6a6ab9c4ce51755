//! Reports which known mistakes a suite catches, and which of the problem's bounds it reaches.

use serde_json::json;

use super::mistakes::grade::{Grade, Requirement};
use crate::judge::Ending;
use crate::report::{Console, json, print_left_out};
use crate::suite::Suite;
use crate::text::escape;
use crate::text::style::{ERROR, SUCCESS, paint};
use crate::text::words::{pluralize, skipped_suffix};

pub fn print_text(out: &mut Console, grade: &Grade, suite: &Suite) {
    let (mistakes, bounds) = grade.mistakes_and_bounds();
    let id_width = mistakes.iter().chain(bounds).map(|row| row.id.len()).max().unwrap_or(0);
    for (requirements, status_if_met) in [(mistakes, "caught "), (bounds, "reached")] {
        for Requirement { id, description, met_by, .. } in requirements {
            let (status, detail) = match met_by {
                Some(case) => (paint(SUCCESS, status_if_met), escape::name(case)),
                None => (paint(ERROR.bold(), "MISSED "), description.to_string()),
            };
            out.line(format_args!("{status} {id:id_width$}  {detail}"));
        }
        out.line("");
    }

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
        count_met(mistakes),
        mistakes.len(),
        count_met(bounds),
        bounds.len(),
        skipped_suffix(grade.skipped_cases)
    ));
}

pub fn print_json(out: &mut Console, grade: &Grade, suite: &Suite, ending: &Ending) {
    let (mistakes, bounds) = grade.mistakes_and_bounds();
    let mistake_json = |Requirement { id, description, met_by, .. }: &Requirement| {
        let caught_by = met_by.as_deref().map(escape::json_name);
        json!({"id": id, "description": description, "caught_by": caught_by})
    };
    let bound_json = |Requirement { id, description, met_by, .. }: &Requirement| json!({"id": id, "description": description, "reached": met_by.is_some()});
    let body = json!({
        "summary": {
            "caught": count_met(mistakes),
            "total": mistakes.len(),
            "skipped": grade.skipped_cases,
        },
        "mistakes": mistakes.iter().map(mistake_json).collect::<Vec<_>>(),
        "bounds": bounds.iter().map(bound_json).collect::<Vec<_>>(),
        "added": grade.added_files.iter().map(|name| escape::json_name(name)).collect::<Vec<_>>(),
        "warnings": suite.warnings,
        "left_out": json::left_out_records(&suite.left_out),
    });
    json::write_document(out, body, ending);
}

fn count_met(requirements: &[Requirement]) -> usize {
    requirements.iter().filter(|requirement| requirement.met_by.is_some()).count()
}
