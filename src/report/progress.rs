//! Draws the status line on standard error. It holds a progress bar, or names the programs that are
//! being built while the bar stands still.
//!
//! The line is redrawn with a carriage return alone, so it must never wrap. It is therefore much
//! shorter than the screen is wide, because a Windows console may wrap a full line. The bar is also
//! plain ASCII, because a Korean console draws block characters two columns wide.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use crate::program::observe_builds;

/// The time before anything appears, so that a short run or a cached build shows nothing at all.
const INITIAL_DELAY: Duration = Duration::from_millis(400);

/// The minimum time between two redraws of the bar.
const REDRAW_INTERVAL: Duration = Duration::from_millis(50);

/// The time between two redraws of the text about builds.
const BUILD_REDRAW_INTERVAL: Duration = Duration::from_millis(200);

/// The text about builds replaces the bar once the bar has not moved for this long.
const STALLED_BAR_TIME: Duration = Duration::from_secs(1);

/// The number of columns between the bar's brackets.
const BAR_WIDTH: usize = 30;

/// The number of characters that are shown from the end of a program's name.
const MAX_NAME_CHARS: usize = 20;

static STATUS_LINE: Mutex<StatusLine> = Mutex::new(StatusLine {
    drawn_width: 0,
    bar_drawn_at: None,
    builds: None,
    has_redraw_thread: false,
});

struct StatusLine {
    /// The number of columns that the line may occupy on the screen, or 0 if it is not visible.
    drawn_width: usize,
    /// When the bar was last drawn. It is `None` once other text has taken its place.
    bar_drawn_at: Option<Instant>,
    builds: Option<Builds>,
    has_redraw_thread: bool,
}

/// The builds that are under way.
struct Builds {
    description: String,
    /// The last time at which there were none.
    since: Instant,
}

impl StatusLine {
    fn lock() -> MutexGuard<'static, StatusLine> {
        STATUS_LINE.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn draw(&mut self, text: &str) {
        // A character outside ASCII may be two columns wide.
        let width = text.chars().map(|c| if c.is_ascii() { 1 } else { 2 }).sum();
        if width < self.drawn_width || !text.is_ascii() {
            self.erase();
        }
        let _ = io::stderr().write_all(format!("{text}\r").as_bytes());
        self.drawn_width = width;
    }

    fn erase(&mut self) {
        let width = std::mem::take(&mut self.drawn_width);
        if width > 0 {
            let _ = io::stderr().write_all(format!("{:width$}\r", "").as_bytes());
        }
    }
}

/// Erases the status line, and keeps it off the screen while `print` runs. The next redraw brings
/// it back.
pub fn without_status_line<T>(print: impl FnOnce() -> T) -> T {
    let mut line = StatusLine::lock();
    line.erase();
    print()
}

/// Shows every later build that takes a noticeable time, if standard error is a terminal.
pub fn show_builds() {
    if io::stderr().is_terminal() {
        observe_builds(update_builds);
    }
}

fn update_builds(names: &[String]) {
    let mut line = StatusLine::lock();
    let Some((first, others)) = names.split_first() else {
        line.builds = None;
        if line.bar_drawn_at.is_none() {
            line.erase();
        }
        return;
    };

    let mut description = match first.char_indices().nth_back(MAX_NAME_CHARS) {
        Some((offset, cut)) => format!("building ...{}", &first[offset + cut.len_utf8()..]),
        None => format!("building {first}"),
    };
    if !others.is_empty() {
        description += &format!(" and {} more", others.len());
    }
    let since = line.builds.as_ref().map_or_else(Instant::now, |builds| builds.since);
    line.builds = Some(Builds { description, since });
    if !line.has_redraw_thread {
        line.has_redraw_thread = thread::Builder::new().spawn(redraw_builds).is_ok();
    }
}

/// Keeps the text about builds up to date, until there are none.
fn redraw_builds() {
    loop {
        thread::sleep(BUILD_REDRAW_INTERVAL);
        let mut line = StatusLine::lock();
        let Some(Builds { description, since }) = &line.builds else {
            line.has_redraw_thread = false;
            return;
        };
        let is_bar_moving = line.bar_drawn_at.is_some_and(|time| time.elapsed() < STALLED_BAR_TIME);
        if since.elapsed() >= INITIAL_DELAY && !is_bar_moving {
            let text = format!("{description} ({} s)", since.elapsed().as_secs());
            line.draw(&text);
            line.bar_drawn_at = None;
        }
    }
}

/// A progress bar, which erases itself when it is dropped.
pub struct ProgressBar {
    started: Instant,
    /// When the next redraw is due, measured from `started`.
    next_redraw: Duration,
    completed_steps: usize,
    total_steps: usize,
}

impl ProgressBar {
    /// Starts a progress bar. Returns `None` if standard error is not a terminal.
    pub fn start(total_steps: usize) -> Option<ProgressBar> {
        io::stderr().is_terminal().then(|| ProgressBar {
            started: Instant::now(),
            next_redraw: INITIAL_DELAY,
            completed_steps: 0,
            total_steps,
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
            let text = format!("{} {} s", format(self), elapsed.as_secs());
            let mut line = StatusLine::lock();
            line.draw(&text);
            line.bar_drawn_at = Some(Instant::now());
            self.next_redraw = elapsed + REDRAW_INTERVAL;
        }
    }

    fn format_bar(&self) -> String {
        let ProgressBar { completed_steps, total_steps, .. } = *self;
        let filled_width = (completed_steps * BAR_WIDTH / total_steps.max(1)).min(BAR_WIDTH);
        let bar = "=".repeat(filled_width);
        format!("[{bar:BAR_WIDTH$}] {completed_steps}/{total_steps}")
    }
}

impl Drop for ProgressBar {
    fn drop(&mut self) {
        StatusLine::lock().erase();
    }
}
