//! Draws a progress bar on standard error.
//!
//! The bar is redrawn with a carriage return alone, so it must never wrap. It is therefore much
//! shorter than a line, because a Windows console may wrap a full line. It is also plain ASCII,
//! because a Korean console draws block characters two columns wide.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

/// The time before the bar first appears, so that a short run shows no bar at all.
const INITIAL_DELAY: Duration = Duration::from_millis(400);

/// The minimum time between two redraws.
const REDRAW_INTERVAL: Duration = Duration::from_millis(50);

/// The number of columns between the bar's brackets.
const BAR_WIDTH: usize = 30;

/// A progress bar, which erases itself when it is dropped.
pub struct ProgressBar {
    started: Instant,
    /// When the next redraw is due, measured from `started`.
    next_redraw: Duration,
    completed_steps: usize,
    total_steps: usize,
    /// The number of columns that the bar occupies on the screen, or 0 if it is not visible.
    drawn_width: usize,
}

impl ProgressBar {
    /// Starts a progress bar. Returns `None` if standard error is not a terminal.
    pub fn start(total_steps: usize) -> Option<ProgressBar> {
        io::stderr().is_terminal().then(|| ProgressBar {
            started: Instant::now(),
            next_redraw: INITIAL_DELAY,
            completed_steps: 0,
            total_steps,
            drawn_width: 0,
        })
    }

    /// Counts `steps` more steps as completed, and redraws the bar if a redraw is due.
    pub fn advance(&mut self, steps: usize) {
        self.completed_steps += steps;
        self.redraw_if_due(ProgressBar::format_bar);
    }

    /// Shows a short ASCII text in place of the bar, for work that has no known length.
    pub fn show_status(&mut self, status: impl Display) {
        self.redraw_if_due(|_| status.to_string());
    }

    fn redraw_if_due(&mut self, format: impl FnOnce(&ProgressBar) -> String) {
        let elapsed = self.started.elapsed();
        if elapsed >= self.next_redraw {
            let line = format!("{} {} s", format(self), elapsed.as_secs());
            // The padding covers the end of a longer line before it.
            let width = self.drawn_width.max(line.len());
            let _ = io::stderr().write_all(format!("{line:width$}\r").as_bytes());
            self.drawn_width = width;
            self.next_redraw = elapsed + REDRAW_INTERVAL;
        }
    }

    fn format_bar(&self) -> String {
        let ProgressBar { completed_steps, total_steps, .. } = *self;
        let filled_width = (completed_steps * BAR_WIDTH / total_steps.max(1)).min(BAR_WIDTH);
        let bar = "=".repeat(filled_width);
        format!("[{bar:BAR_WIDTH$}] {completed_steps}/{total_steps}")
    }

    /// Erases the bar so that other output can be printed. The next redraw brings it back.
    pub fn clear(&mut self) {
        let width = std::mem::take(&mut self.drawn_width);
        if width > 0 {
            let _ = io::stderr().write_all(format!("{:width$}\r", "").as_bytes());
        }
    }
}

impl Drop for ProgressBar {
    fn drop(&mut self) {
        self.clear();
    }
}
