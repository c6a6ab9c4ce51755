//! Standard output and standard error.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use anstream::adapter::StripBytes;
use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};

use crate::os;
use crate::text::style::{BAD, DOUBT, STRONG, paint};

const BUFFER: usize = 64 << 10;

/// A run shorter than this gets no progress bar.
const LONG_RUN: Duration = Duration::from_millis(400);

/// Buffered standard output, with a progress bar on standard error.
///
/// A failed write does not stop the work, since the exit code must still be the verdict.
/// [`Console::close`] reports it, unless it was only a closed pipe.
pub struct Console {
    stream: AutoStream<io::Stdout>,
    /// Drops colours on the way into the buffer. The stream would, with a system call for each.
    stripper: Option<StripBytes>,
    buffer: Vec<u8>,
    failure: Option<io::Error>,
    progress: Progress,
}

enum Progress {
    Off,
    Waiting { since: Instant, done: u64, total: u64 },
    Shown(ProgressBar),
}

impl Console {
    /// For text whose colours are dropped where the user does not want them.
    pub fn for_people() -> Console {
        let wants_color = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        if wants_color {
            Console::with(ColorChoice::Always, None)
        } else {
            Console::with(ColorChoice::AlwaysAnsi, Some(StripBytes::new()))
        }
    }

    /// For text that has no colours, and so needs no filtering.
    pub fn for_programs() -> Console {
        Console::with(ColorChoice::AlwaysAnsi, None)
    }

    fn with(colors: ColorChoice, stripper: Option<StripBytes>) -> Console {
        Console {
            stream: AutoStream::new(io::stdout(), colors),
            stripper,
            buffer: Vec::new(),
            failure: None,
            progress: Progress::Off,
        }
    }

    pub fn line(&mut self, text: impl Display) {
        let _ = writeln!(self, "{text}");
    }

    pub fn start_progress(&mut self, total: usize) {
        if io::stderr().is_terminal() {
            self.progress =
                Progress::Waiting { since: Instant::now(), done: 0, total: total as u64 };
        }
    }

    pub fn advance(&mut self, steps: usize) {
        let steps = steps as u64;
        match &mut self.progress {
            Progress::Off => {}
            Progress::Shown(bar) => bar.inc(steps),
            Progress::Waiting { since, done, .. } if since.elapsed() < LONG_RUN => *done += steps,
            Progress::Waiting { since, done, total } => {
                let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {elapsed}")
                    .unwrap_or(ProgressStyle::default_bar());
                let bar = ProgressBar::new(*total).with_style(style).with_elapsed(since.elapsed());
                bar.set_position(*done + steps);
                self.progress = Progress::Shown(bar);
            }
        }
    }

    pub fn stop_progress(&mut self) {
        if let Progress::Shown(bar) = std::mem::replace(&mut self.progress, Progress::Off) {
            bar.finish_and_clear();
        }
    }

    /// Shows what has been written so far.
    pub fn show(&mut self) {
        let mut write = || {
            os::may_stall(|| self.stream.write_all(&self.buffer).and_then(|()| self.stream.flush()))
                .err()
        };
        if self.failure.is_none() && !self.buffer.is_empty() {
            self.failure = match &self.progress {
                Progress::Shown(bar) => bar.suspend(write),
                _ => write(),
            };
        }
        self.buffer.clear();
    }

    pub fn close(mut self) -> Result<()> {
        self.show();
        let failure = self.failure.take().filter(|error| error.kind() != io::ErrorKind::BrokenPipe);
        failure.map_or(Ok(()), Err).context("cannot write to standard output")
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        // What has not been shown is dropped: after an error, half a document helps nobody.
        self.stop_progress();
    }
}

impl Write for Console {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.stripper {
            Some(stripper) => {
                stripper.strip_next(bytes).for_each(|plain| self.buffer.extend_from_slice(plain))
            }
            None => self.buffer.extend_from_slice(bytes),
        }
        if self.buffer.len() >= BUFFER {
            self.show();
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.show();
        Ok(())
    }
}

/// A line on standard error. If that is closed too, there is nobody left to tell.
pub fn aside(text: impl Display) {
    let _ = anstream::stderr().write_all(format!("{text}\n").as_bytes());
}

pub fn warning(text: impl Display) {
    aside(format_args!("{} {text}", paint(DOUBT.bold(), "warning:")));
}

pub fn note(text: impl Display) {
    aside(format_args!("{} {text}", paint(STRONG, "note:")));
}

pub fn error(error: &anyhow::Error) {
    aside(format_args!("{} {error:#}", paint(BAD.bold(), "error:")));
}
