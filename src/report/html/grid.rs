//! Draws the grid, which has a strip for each solution and a cell for each case.

use maud::{Markup, html};

use super::budget::{ByteBudget, FittedItems};
use super::row::Row;
use super::status::CaseStatus;
use crate::text::escape;
use crate::text::words::pluralize;

/// A strip is laid out for at least this many cells, so that a few cells stay narrow.
const MIN_COLUMNS: usize = 30;

/// The number of characters after which the name of a case in a tooltip is truncated.
const MAX_TOOLTIP_NAME_CHARS: usize = 120;

/// How the cells of a strip are written.
#[derive(Clone, Copy)]
enum Cells {
    /// Each cell is an element of its own, with a tooltip that names its case.
    WithTooltips,
    /// All cells of one status share an element, which takes far fewer bytes.
    Combined,
}

/// Renders the section with the grid. A solution that was not judged on any case has no strip.
pub fn render_grid(rows: &[Row]) -> Markup {
    let was_judged = |row: &Row| row.data.statuses.iter().any(|&cell| cell != CaseStatus::Skipped);
    let rows: Vec<Row> = rows.iter().copied().filter(was_judged).collect();
    if rows.is_empty() {
        return html! {};
    }

    let mut strips = fit_strips(&rows, Cells::WithTooltips);
    if strips.omitted > 0 {
        strips = fit_strips(&rows, Cells::Combined);
    }
    html! {
        h2 { "Cases" }
        (render_legend(&rows))
        div.chart.grid { (strips.items) }
        (strips.omission_note())
        @if rows.iter().any(|row| row.data.cases_per_column > 1) {
            p.note { "Where a cell stands for several cases, it shows the worst result among them." }
        }
    }
}

/// Renders the strips that fit on the page. A line separates those of different problems, because
/// their columns have nothing to do with each other.
fn fit_strips(rows: &[Row], cells: Cells) -> FittedItems {
    let strips = rows.iter().enumerate().map(|(index, &row)| {
        let is_new_problem = index > 0 && rows[index - 1].origin() != row.origin();
        html! {
            @if is_new_problem { hr; }
            span.name { (row.name()) }
            (render_strip(row, cells))
            span.note {
                (pluralize(row.result.total(), "case"))
                @if row.data.cases_per_column > 1 { ", " (row.data.cases_per_column) " per cell" }
            }
        }
    });
    let mut budget = ByteBudget::GRID;
    budget.fit_items(strips)
}

/// Renders the legend, which explains only the colours that occur.
fn render_legend(rows: &[Row]) -> Markup {
    html! {
        p.legend {
            @for status in CaseStatus::ALL {
                @if rows.iter().any(|row| row.data.statuses.contains(&status)) {
                    span { b.(status.css_class()) { "■ " } (status.label()) }
                    " "
                }
            }
        }
    }
}

fn render_strip(row: Row, cells: Cells) -> Markup {
    let statuses = &row.data.statuses;
    let width = statuses.len().max(MIN_COLUMNS);
    html! {
        svg viewBox={ "0 0 " (width) " 4" } preserveAspectRatio="none" {
            @match cells {
                Cells::WithTooltips => {
                    @for (column, (&status, name)) in statuses.iter().zip(column_names(row)).enumerate() {
                        path.(status.css_class()) d=(cell_path(column, status)) {
                            title { (name) ": " (status.label()) }
                        }
                    }
                }
                Cells::Combined => {
                    @for status in CaseStatus::ALL {
                        @if statuses.contains(&status) {
                            path.(status.css_class()) d=(combined_cell_path(statuses, status)) {}
                        }
                    }
                }
            }
        }
    }
}

/// Returns the name of each column, which is that of its first case.
fn column_names(row: Row) -> Vec<String> {
    let suffix = if row.data.cases_per_column > 1 { " and following cases" } else { "" };
    let first_cases = row.result.problem.suite.cases().step_by(row.data.cases_per_column);
    first_cases
        .map(|case| escape::truncate(case.file().name(), MAX_TOOLTIP_NAME_CHARS) + suffix)
        .collect()
}

/// Returns the SVG path of one cell, in a row that is 4 units high. Failures are taller than other
/// cells, so that they can be recognised without seeing colour.
fn cell_path(column: usize, status: CaseStatus) -> String {
    let (top, height) = if status.is_failure() { (0, 4) } else { (1, 2) };
    format!("M{column} {top}h.85v{height}h-.85z")
}

/// Returns one SVG path for all the cells that have the status `wanted`.
fn combined_cell_path(statuses: &[CaseStatus], wanted: CaseStatus) -> String {
    let mut path = String::new();
    for (column, &status) in statuses.iter().enumerate() {
        if status == wanted {
            path += &cell_path(column, status);
        }
    }
    path
}
