//! Draws the chart of times, which has a horizontal bar for each case or for each solution.

use std::time::Duration;

use maud::{Markup, html};

use super::row::Row;
use crate::text::style;

/// The most solutions in the chart.
const MAX_SOLUTION_BARS: usize = 30;

/// The scale includes the time limit once a bar reaches this fraction of it. Below that, the bars
/// would be too short to compare.
const MIN_FRACTION_TO_SHOW_LIMIT: f64 = 0.1;

struct Bar {
    name: String,
    css_class: &'static str,
    time: Duration,
    /// Either every bar of a chart has a time limit, or none has.
    limit: Option<Duration>,
}

impl Bar {
    /// Returns the time as a fraction of the limit, or in seconds if there is no limit.
    fn length(&self) -> f64 {
        self.time.div_duration_f64(self.limit.unwrap_or(Duration::from_secs(1)))
    }
}

/// Renders the slowest cases of a single solution, or else the slowest case of each solution.
pub fn render_times(rows: &[Row]) -> Markup {
    match rows {
        [row] => render_case_times(*row),
        _ => render_solution_times(rows),
    }
}

fn render_case_times(row: Row) -> Markup {
    let bars: Vec<Bar> = (row.data.slowest_cases.iter())
        .map(|case| Bar {
            name: case.name.clone(),
            css_class: case.status.css_class(),
            time: case.time,
            limit: time_limit(row),
        })
        .collect();
    let title = match row.result.total() {
        total if total > bars.len() => format!("The slowest cases ({} of {total})", bars.len()),
        _ => "Time of each case".to_owned(),
    };
    render_chart(&title, &bars)
}

fn render_solution_times(rows: &[Row]) -> Markup {
    let mut bars: Vec<Bar> = rows.iter().filter_map(|&row| solution_bar(row)).collect();
    bars.sort_by(|a, b| b.length().total_cmp(&a.length()));
    let title = if bars.len() > MAX_SOLUTION_BARS {
        format!("The solutions closest to their time limit ({MAX_SOLUTION_BARS} of {})", bars.len())
    } else {
        "Slowest case of each solution".to_owned()
    };
    bars.truncate(MAX_SOLUTION_BARS);
    render_chart(&title, &bars)
}

/// Returns the bar for a solution's slowest case, or `None` if it never ran as a program.
fn solution_bar(row: Row) -> Option<Bar> {
    let (time, limit) = (row.result.slowest?.value, time_limit(row)?);
    Some(Bar { name: row.name(), css_class: row.css_class(), time, limit: Some(limit) })
}

/// Returns the solution's time limit, or `None` if it is not a program that was built.
fn time_limit(row: Row) -> Option<Duration> {
    row.result.solution.program().map(|program| program.time_limit)
}

/// Renders a section with `bars`, of which the longest must come first, or nothing without any.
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
