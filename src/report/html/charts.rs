//! Draws the grid, which has a strip for each solution and a cell for each case, and the chart of
//! times.

use std::collections::BTreeSet;
use std::time::Duration;

use maud::{Markup, html};

use super::budget::{ByteBudget, render_omission_note};
use super::row::{CaseStatus, Row};
use crate::text::words::pluralize;
use crate::text::{escape, style};

/// A strip is laid out for at least this many cells, so that a few cells stay narrow.
const MIN_COLUMNS: usize = 30;

const MAX_TOOLTIP_NAME_CHARS: usize = 120;
const MAX_SOLUTION_BARS: usize = 30;

/// The scale includes the time limit once a bar reaches this fraction of it. Below that, the bars
/// would be too short to compare.
const MIN_FRACTION_TO_SHOW_LIMIT: f64 = 0.1;

/// A solution that was not judged on any case has no strip.
pub fn render_grid(rows: &[Row]) -> Markup {
    let was_judged = |row: &&Row| row.data.statuses.iter().any(|&cell| cell != CaseStatus::Skipped);
    let rows: Vec<&Row> = rows.iter().filter(was_judged).collect();
    if rows.is_empty() {
        return html! {};
    }

    let (mut strips, mut omitted) = fit_strips(&rows, cells_with_tooltips);
    if omitted > 0 {
        (strips, omitted) = fit_strips(&rows, combined_cells);
    }
    let statuses: BTreeSet<_> = rows.iter().flat_map(|row| &row.data.statuses).collect();
    html! {
        h2 { "Cases" }
        p.legend {
            @for (class, label) in statuses.iter().map(|status| status.class_and_label()) {
                span { b.(class) { "■ " } (label) } " "
            }
        }
        div.chart.grid { (strips) }
        (render_omission_note(omitted))
        @if rows.iter().any(|row| row.data.cases_per_column() > 1) {
            p.note { "Where a cell stands for several cases, it shows the worst result among them." }
        }
    }
}

/// A line separates the strips of different problems, because their columns have nothing to do with
/// each other.
fn fit_strips(rows: &[&Row], render_cells: fn(&Row) -> Markup) -> (Markup, usize) {
    let mut budget = ByteBudget::GRID;
    budget.fit_items(rows.iter().enumerate().map(|(index, row)| {
        let width = row.data.statuses.len().max(MIN_COLUMNS);
        html! {
            @if index > 0 && rows[index - 1].origin != row.origin { hr; }
            span.name { (row.name) }
            svg viewBox={ "0 0 " (width) " 4" } preserveAspectRatio="none" { (render_cells(row)) }
            span.note {
                (pluralize(row.result.total(), "case"))
                @if row.data.cases_per_column() > 1 { ", " (row.data.cases_per_column()) " per cell" }
            }
        }
    }))
}

fn cells_with_tooltips(row: &Row) -> Markup {
    let first_cases = row.result.problem.suite.cases().step_by(row.data.cases_per_column());
    html! {
        @for (column, (&status, case)) in row.data.statuses.iter().zip(first_cases).enumerate() {
            @let (class, label) = status.class_and_label();
            path.(class) d=(cell_path(column, status)) {
                title {
                    (escape::truncate(case.file().name(), MAX_TOOLTIP_NAME_CHARS))
                    @if row.data.cases_per_column() > 1 { " and following cases" }
                    ": " (label)
                }
            }
        }
    }
}

/// All the cells of one status share an element, which takes far fewer bytes.
fn combined_cells(row: &Row) -> Markup {
    let statuses = &row.data.statuses;
    html! {
        @for &status in BTreeSet::from_iter(statuses) {
            @let columns = (0..statuses.len()).filter(|&column| statuses[column] == status);
            path.(status.css_class()) d={ @for column in columns { (cell_path(column, status)) } } {}
        }
    }
}

/// A strip is 4 units high. Failures are taller than other cells, so that they can be recognised
/// without seeing colour.
fn cell_path(column: usize, status: CaseStatus) -> String {
    let (top, height) = if status.is_failure() { (0, 4) } else { (1, 2) };
    format!("M{column} {top}h.85v{height}h-.85z")
}

struct Bar<'a> {
    name: &'a str,
    css_class: &'static str,
    time: Duration,
    /// Either every bar of a chart has a time limit, or none has.
    limit: Option<Duration>,
}

impl Bar<'_> {
    /// The time as a fraction of the limit, or in seconds if there is no limit.
    fn length(&self) -> f64 {
        self.time.div_duration_f64(self.limit.unwrap_or(Duration::from_secs(1)))
    }
}

/// Shows the slowest cases of a single solution, or else the slowest case of each solution.
pub fn render_times(rows: &[Row]) -> Markup {
    let limit_of = |row: &Row| row.result.solution.program().map(|program| program.time_limit);
    let mut bars = Vec::new();
    let title = if let [row] = rows {
        for &(ref name, time, status) in &row.data.slowest_cases {
            bars.push(Bar { name, css_class: status.css_class(), time, limit: limit_of(row) });
        }
        match row.result.total() {
            total if total > bars.len() => format!("The slowest cases ({} of {total})", bars.len()),
            _ => "Time of each case".to_owned(),
        }
    } else {
        for row in rows {
            if let (Some((time, _)), limit @ Some(_)) = (row.result.slowest, limit_of(row)) {
                bars.push(Bar { name: &row.name, css_class: row.css_class(), time, limit });
            }
        }
        bars.sort_by(|a, b| b.length().total_cmp(&a.length()));
        match bars.len() {
            ..=MAX_SOLUTION_BARS => "Slowest case of each solution".to_owned(),
            total => format!(
                "The solutions closest to their time limit ({MAX_SOLUTION_BARS} of {total})"
            ),
        }
    };
    bars.truncate(MAX_SOLUTION_BARS);
    render_chart(&title, &bars)
}

/// The longest bar must come first.
fn render_chart(title: &str, bars: &[Bar]) -> Markup {
    let Some(longest) = bars.first() else { return html! {} };
    let shows_limit = longest.limit.is_some() && longest.length() >= MIN_FRACTION_TO_SHOW_LIMIT;
    // The scale must not be zero, which a coarse clock can give for every time.
    let full_length = longest.length().max(if shows_limit { 1.0 } else { f64::MIN_POSITIVE });
    let percent = |length: f64| format!("{:.1}%", 100.0 * length / full_length);
    html! {
        h2 { (title) }
        @if shows_limit {
            p.note { "Each bar is a share of the time limit, which is the dashed line." }
        } @else if longest.limit.is_some() {
            p.note { "All times are far below the time limit, so the longest bar sets the scale." }
        }
        div.chart.times {
            @for bar in bars {
                span.name { (bar.name) }
                div.track {
                    div.bar.(bar.css_class) style={ "width:" (percent(bar.length())) } {}
                    @if shows_limit { div.limit style={ "width:" (percent(1.0)) } {} }
                }
                span {
                    (style::format_duration(bar.time))
                    @if let Some(limit) = bar.limit {
                        span.note { " of " (style::format_seconds(limit)) }
                    }
                }
            }
        }
    }
}
