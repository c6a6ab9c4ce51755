//! Renders the table, which has one row for each solution.

use maud::{Markup, html};

use super::budget::ByteBudget;
use super::row::Row;
use crate::report::{problem, summary};
use crate::spec::View;
use crate::text::style;

const COLUMN_TITLES: [&str; 5] = ["Solution", "Verdict", "Passed", "Slowest", "Memory"];

/// Renders the table. The rows of a problem that has a directory follow a heading that names it.
pub fn render_table(rows: &[Row], view: View) -> Markup {
    let mut previous_origin = None;
    let rendered = rows.iter().map(|&row| {
        let origin = row.origin();
        let is_new_problem = std::mem::replace(&mut previous_origin, origin) != origin;
        html! {
            @if let Some(origin) = origin.filter(|_| is_new_problem && view.is_table()) {
                tr.problem { th colspan=(COLUMN_TITLES.len()) { (problem::full_name(origin)) } }
            }
            (render_row(row))
        }
    });
    let mut budget = ByteBudget::TABLE;
    let body = budget.fit_items(rendered);
    html! {
        table {
            thead { tr { @for title in COLUMN_TITLES { th { (title) } } } }
            tbody { (body.items) }
        }
        (body.omission_note())
    }
}

fn render_row(row: Row) -> Markup {
    let result = row.result;
    html! {
        tr {
            td {
                span.name { (row.name()) }
                @if let Some(reason) = summary::explain_result(result) {
                    small { (reason) }
                }
                @if let Some(mistake) = result.likely_mistake {
                    small { "likely mistake: " (mistake.description) }
                }
            }
            td { (row.render_verdict()) }
            td { @if result.total() > 0 { (result.passed) "/" (result.total()) } }
            td { @if let Some(slowest) = result.slowest { (style::format_duration(slowest.value)) } }
            td { @if let Some(peak) = result.peak_memory { (style::format_megabytes(peak.value)) } }
        }
    }
}
