//! Colours and units.

use std::fmt::Display;
use std::time::Duration;

use anstyle::{AnsiColor, Style};

pub const SUCCESS: Style = AnsiColor::Green.on_default();
pub const ERROR: Style = AnsiColor::Red.on_default();
pub const WARNING: Style = AnsiColor::Yellow.on_default();
pub const ROUTE: Style = AnsiColor::Cyan.on_default().bold();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();

pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

/// A count in a summary, which stands out unless it is zero.
pub fn tally(number: usize, style: Style, text: String) -> String {
    if number > 0 { paint(style, text) } else { text }
}

/// The text without its colours, for a report that is not a terminal's.
pub fn strip_colors(painted: &str) -> String {
    anstream::adapter::strip_str(painted).to_string()
}

pub fn indent(text: &str) -> String {
    text.lines().flat_map(|line| ["  ", line, "\n"]).collect()
}

/// Such as "14 µs", "1.9 ms" or "1.25 s".
pub fn time(time: Duration) -> String {
    match time.as_micros() {
        // Windows counts CPU time in steps of 15.6 ms.
        _ if cfg!(windows) && time.is_zero() => "<16 ms".into(),
        micros @ ..1_000 => format!("{micros} µs"),
        micros @ ..10_000 => format!("{:.1} ms", micros as f64 / 1e3),
        ..1_000_000 => format!("{} ms", time.as_millis()),
        _ => format!("{:.2} s", time.as_secs_f64()),
    }
}

/// A limit as the user would give it.
pub fn seconds(limit: Duration) -> String {
    format!("{} s", limit.as_millis() as f64 / 1e3)
}

pub fn megabytes(bytes: u64) -> String {
    format!("{:.1} MB", bytes as f64 / f64::from(1 << 20)).replace(".0 ", " ")
}
