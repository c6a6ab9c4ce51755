//! Draws the page's two SVG charts: the grid of solutions against cases, and the bar chart of
//! times.

use std::time::Duration;

use maud::{Markup, html};

use super::status::CaseStatus;
use crate::text::style;

/// A row of the grid is laid out for at least this many cells, so that a few cells stay narrow.
const MIN_GRID_COLUMNS: usize = 40;

/// The bar chart is laid out for at least this many bars. With more bars than this, they are too
/// narrow to have labels.
const MIN_BAR_SLOTS: usize = 20;

/// The fraction of its slot that a bar fills. The rest is the gap to the next bar.
const BAR_FILL: f64 = 0.8;

/// The number of powers of ten that the vertical axis covers.
const AXIS_DECADES: i32 = 4;

// The following are percentages of the bar chart's size, measured from its top left corner.

/// Where the bars and the grid lines start. The axis labels are to the left of it.
const PLOT_LEFT: f64 = 14.0;
const PLOT_WIDTH: f64 = 100.0 - PLOT_LEFT;
/// The position of the highest grid line, which stands for the top of the scale.
const SCALE_TOP: f64 = 14.0;
/// The position of the bottom of every bar.
const BASELINE: f64 = 98.0;
/// The range for the top of a bar. It keeps very long bars inside the chart, and very short ones
/// visible.
const HIGHEST_BAR_TOP: f64 = 4.0;
const LOWEST_BAR_TOP: f64 = 97.0;

/// Renders the legend that explains the colour of each status.
pub fn render_legend() -> Markup {
    html! {
        p.legend {
            @for status in CaseStatus::ALL {
                span { b.(status.css_class()) { "■ " } (status.label()) }
                " "
            }
        }
    }
}

/// Renders one solution's row of the grid.
///
/// With `column_names`, each cell is an element of its own with a tooltip. Without them, all cells
/// of one status share an element, which takes far fewer bytes.
pub fn render_grid_row(statuses: &[CaseStatus], column_names: Option<&[String]>) -> Markup {
    let width = statuses.len().max(MIN_GRID_COLUMNS);
    html! {
        svg viewBox={ "0 0 " (width) " 4" } preserveAspectRatio="none" {
            @if let Some(names) = column_names {
                @for (column, (&status, name)) in statuses.iter().zip(names).enumerate() {
                    path.(status.css_class()) d=(cell_path(column, status)) {
                        title { (name) ": " (status.label()) }
                    }
                }
            } @else {
                @for status in CaseStatus::ALL {
                    @if statuses.contains(&status) {
                        path.(status.css_class()) d=(combined_cell_path(statuses, status)) {}
                    }
                }
            }
        }
    }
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

/// One bar of the chart of times.
pub struct TimeBar {
    /// The bar's time divided by the time at the top of the scale. It can be more than 1.
    pub fraction: f64,
    pub status: CaseStatus,
    /// The text of the tooltip, and of the label if the bar has one.
    pub title: String,
}

/// What the top of the bar chart's scale stands for.
#[derive(Clone, Copy)]
pub enum TimeScale {
    /// The time limit of the only solution.
    Limit(Duration),
    /// The longest time of the only solution, which has no time limit.
    Longest(Duration),
    /// Each bar is a solution, measured against its own time limit. The axis shows percentages.
    PercentOfLimit,
}

impl TimeScale {
    /// Returns the axis label for the given fraction of the top of the scale.
    fn axis_label(self, fraction: f64) -> String {
        match self {
            TimeScale::Limit(top) | TimeScale::Longest(top) => {
                style::format_duration(top.mul_f64(fraction))
            }
            TimeScale::PercentOfLimit => format!("{}%", (fraction * 1e3).round() / 10.0),
        }
    }
}

/// Renders a bar chart of times with a logarithmic vertical axis.
pub fn render_time_chart(bars: &[TimeBar], scale: TimeScale) -> Markup {
    let top_is_limit = !matches!(scale, TimeScale::Longest(_));
    let has_labels = matches!(scale, TimeScale::PercentOfLimit) && bars.len() <= MIN_BAR_SLOTS;
    let slot_width = PLOT_WIDTH / bars.len().max(MIN_BAR_SLOTS) as f64;
    let slot_to_x = |slot: f64| format_percent(PLOT_LEFT + slot_width * slot);
    html! {
        svg.plot role="img" aria-label="Times" {
            @for decade in 0..AXIS_DECADES {
                @let fraction = 0.1_f64.powi(decade);
                @let y = format_percent(fraction_to_y(fraction));
                line.limit[top_is_limit && decade == 0] x1="14%" x2="100%" y1=(y) y2=(y) {}
                text x="13%" y=(y) dy="4" text-anchor="end" { (scale.axis_label(fraction)) }
            }
            @if top_is_limit {
                text x="100%" y="14%" dy="-6" text-anchor="end" { "limit" }
            }
            @for (index, bar) in bars.iter().enumerate() {
                @let top = fraction_to_y(bar.fraction);
                rect.(bar.status.css_class())
                    x=(slot_to_x(index as f64))
                    y=(format_percent(top))
                    width=(format_percent(slot_width * BAR_FILL))
                    height=(format_percent(BASELINE - top))
                {
                    title { (bar.title) }
                }
                @if has_labels {
                    text.label x=(slot_to_x(index as f64 + BAR_FILL / 2.0)) y="96%" { (bar.title) }
                }
            }
        }
    }
}

/// Converts a fraction of the top of the scale to a vertical position, as a percentage.
fn fraction_to_y(fraction: f64) -> f64 {
    let axis_height = BASELINE - SCALE_TOP;
    let y = SCALE_TOP - axis_height * libm::log10(fraction) / f64::from(AXIS_DECADES);
    y.clamp(HIGHEST_BAR_TOP, LOWEST_BAR_TOP)
}

fn format_percent(percent: f64) -> String {
    format!("{percent:.2}%")
}
