//! Draws the status line on standard error. It holds a progress bar, or names the programs that are
//! being built while the bar stands still.
//!
//! The line is redrawn with a carriage return alone, so it must never wrap. It is therefore much
//! shorter than the screen is wide, because a Windows console may wrap a full line. The bar is also
//! plain ASCII, because a Korean console draws block characters two columns wide.

use std::io::{self, IsTerminal, Write};
use std::sync::{LazyLock, Mutex, MutexGuard};
use std::thread;
use std::time::{Duration, Instant};

use crate::os::lock;
use crate::program::observe_builds;

/// The time before anything appears, so that a short run or a cached build shows nothing at all.
const INITIAL_DELAY: Duration = Duration::from_millis(400);
const REDRAW_INTERVAL: Duration = Duration::from_millis(100);

/// The text about builds replaces the bar once the bar has not moved for this long.
const STALLED_BAR_TIME: Duration = Duration::from_secs(1);

const BAR_WIDTH: usize = 30;

/// The number of characters that are shown from the end of a program's name.
const MAX_NAME_CHARS: usize = 20;

#[derive(Default)]
struct StatusLine {
    /// The number of columns that the line may occupy on the screen, or 0 if it is not visible.
    drawn_width: usize,
    bar: Option<Bar>,
    /// What is being built, and the last time at which nothing was.
    builds: Option<(String, Instant)>,
    has_redraw_thread: bool,
}

struct Bar {
    started: Instant,
    moved: Option<Instant>,
    completed: usize,
    total: usize,
    /// A text that is shown in its place.
    status: Option<String>,
}

impl StatusLine {
    fn lock() -> MutexGuard<'static, StatusLine> {
        static LINE: LazyLock<Mutex<StatusLine>> = LazyLock::new(Mutex::default);
        lock(&LINE)
    }

    fn start_redrawing(&mut self) {
        if !self.has_redraw_thread {
            self.has_redraw_thread = thread::Builder::new().spawn(redraw_until_idle).is_ok();
        }
    }

    fn text(&self) -> Option<String> {
        let bar = self.bar.as_ref().filter(|bar| bar.started.elapsed() >= INITIAL_DELAY);
        let still_time = bar.and_then(|bar| bar.moved).map(|time| time.elapsed());
        if let Some((names, since)) = &self.builds
            && since.elapsed() >= INITIAL_DELAY
            && still_time.is_none_or(|time| time >= STALLED_BAR_TIME)
        {
            return Some(format!("building {names} ({} s)", since.elapsed().as_secs()));
        }
        let Bar { started, completed, total, status, .. } =
            bar.filter(|bar| bar.moved.is_some())?;
        let filled = "=".repeat(completed * BAR_WIDTH / total.max(&1));
        let bar = format!("[{filled:BAR_WIDTH$}] {completed}/{total}");
        Some(format!("{} {} s", status.as_ref().unwrap_or(&bar), started.elapsed().as_secs()))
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

fn redraw_until_idle() {
    loop {
        thread::sleep(REDRAW_INTERVAL);
        let mut line = StatusLine::lock();
        if let Some(text) = line.text() {
            line.draw(&text);
        } else if line.bar.is_none() && line.builds.is_none() {
            line.has_redraw_thread = false;
            return;
        }
    }
}

/// Keeps the status line off the screen while `print` runs. The next redraw brings it back.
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
    let since = line.builds.take().map_or_else(Instant::now, |(_, since)| since);
    let Some((first, others)) = names.split_first() else { return line.erase() };
    let mut description = match first.char_indices().nth_back(MAX_NAME_CHARS) {
        Some((offset, cut)) => format!("...{}", &first[offset + cut.len_utf8()..]),
        None => first.clone(),
    };
    if !others.is_empty() {
        description += &format!(" and {} more", others.len());
    }
    line.builds = Some((description, since));
    line.start_redrawing();
}

/// The bar is shown until this is dropped.
pub struct ProgressBar(());

impl ProgressBar {
    /// There is no bar unless standard error is a terminal.
    pub fn start(total: usize) -> Option<ProgressBar> {
        io::stderr().is_terminal().then(|| {
            let mut line = StatusLine::lock();
            let started = Instant::now();
            line.bar = Some(Bar { started, moved: None, completed: 0, total, status: None });
            line.start_redrawing();
            ProgressBar(())
        })
    }

    pub fn update(&self, steps: usize, status: Option<String>) {
        if let Some(bar) = &mut StatusLine::lock().bar {
            bar.completed = bar.total.min(bar.completed + steps);
            bar.moved = Some(Instant::now());
            bar.status = status;
        }
    }
}

impl Drop for ProgressBar {
    fn drop(&mut self) {
        let mut line = StatusLine::lock();
        line.bar = None;
        line.erase();
    }
}
