//! Terminal colours, and the formatting of times and sizes for display.

use std::fmt::Display;
use std::time::Duration;

use anstyle::{AnsiColor, Style};

pub const SUCCESS: Style = AnsiColor::Green.on_default();
pub const ERROR: Style = AnsiColor::Red.on_default();
pub const WARNING: Style = AnsiColor::Yellow.on_default();
/// The style of the shortest route in a drawing of a board.
pub const ROUTE: Style = AnsiColor::Cyan.on_default().bold();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();

/// Sizes are labelled "MB" as on online judges, but the unit is 1,048,576 bytes.
const BYTES_PER_MEGABYTE: f64 = 1024.0 * 1024.0;

pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

pub fn paint_if_nonzero(count: usize, style: Style, text: String) -> String {
    if count > 0 { paint(style, text) } else { text }
}

pub fn strip_colors(styled: &str) -> String {
    anstream::adapter::strip_str(styled).to_string()
}

pub fn indent(text: &str) -> String {
    text.lines().flat_map(|line| ["  ", line, "\n"]).collect()
}

/// Formats a measured time in a suitable unit, such as "14 µs", "1.9 ms" or "1.25 s".
pub fn format_duration(duration: Duration) -> String {
    // Windows counts CPU time in steps of 15.6 ms, so zero only means less than one step.
    if cfg!(windows) && duration.is_zero() {
        return "<16 ms".into();
    }
    match duration.as_micros() {
        micros @ ..1_000 => format!("{micros} µs"),
        micros @ ..10_000 => format!("{:.1} ms", micros as f64 / 1e3),
        ..1_000_000 => format!("{} ms", duration.as_millis()),
        _ => format!("{:.2} s", duration.as_secs_f64()),
    }
}

pub fn format_seconds(limit: Duration) -> String {
    format!("{} s", limit.as_millis() as f64 / 1e3)
}

/// Formats a size with at most one decimal place, such as "1.5 MB" or "512 MB".
pub fn format_megabytes(bytes: u64) -> String {
    format!("{:.1} MB", bytes as f64 / BYTES_PER_MEGABYTE).replace(".0 ", " ")
}

/// Returns the start of a line in a list of which only some items fail the run.
pub fn failure_mark(is_failure: bool) -> String {
    if is_failure { paint(ERROR.bold(), "FAIL") + " " } else { String::new() }
}
