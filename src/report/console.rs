//! Writes to standard output and standard error, with colours where the user wants them.

use std::fmt::Display;
use std::io::{self, Write};

use anstream::adapter::StripBytes;
use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, Result};

use super::progress::{ProgressBar, without_status_line};
use crate::os;
use crate::spec::Format;
use crate::suite::left_out::{self, LeftOutFile};
use crate::text::style::{BOLD, ERROR, WARNING, paint};

const MAX_BUFFERED_BYTES: usize = 64 << 10;

/// Buffered standard output, with an optional progress bar on standard error.
///
/// Writing never returns an error, because the work must go on so that the exit code still gives
/// the verdict. [`Console::close`] returns the first write error instead.
///
/// A console that is dropped without being closed discards its buffer. This is deliberate: after
/// an error, half a document is of no use.
pub struct Console {
    stdout: AutoStream<io::Stdout>,
    /// Removes colours as text enters the buffer. `AutoStream` could remove them itself, but it
    /// would make a separate system call for each piece of text between two colour codes.
    color_stripper: Option<StripBytes>,
    buffer: Vec<u8>,
    /// The first write error. Once it is set, further output is discarded.
    write_error: Option<io::Error>,
    progress_bar: Option<ProgressBar>,
}

impl Console {
    /// Colours are removed if standard output does not support them or the user has turned them off.
    pub fn for_format(format: Format) -> Console {
        let mut console = Console::plain();
        if !format.is_for_people() {
            return console;
        }
        match AutoStream::choice(&io::stdout()) {
            ColorChoice::Never => console.color_stripper = Some(StripBytes::new()),
            _ => console.stdout = AutoStream::always(io::stdout()),
        }
        console
    }

    /// Passes bytes through unchanged, for formats that have no colours.
    pub fn plain() -> Console {
        Console {
            stdout: AutoStream::always_ansi(io::stdout()),
            color_stripper: None,
            buffer: Vec::new(),
            write_error: None,
            progress_bar: None,
        }
    }

    pub fn line(&mut self, text: impl Display) {
        let _ = writeln!(self, "{text}");
    }

    /// Starts a progress bar of `total` steps, if standard error is a terminal.
    pub fn start_progress(&mut self, total: usize) {
        self.progress_bar = ProgressBar::start(total);
    }

    pub fn advance_progress(&mut self, steps: usize) {
        if let Some(bar) = &self.progress_bar {
            bar.update(steps, None);
        }
    }

    /// Shows a short ASCII text in place of the progress bar, for work that has no known length.
    pub fn show_status(&mut self, status: String) {
        if let Some(bar) = &self.progress_bar {
            bar.update(0, Some(status));
        }
    }

    pub fn stop_progress(&mut self) {
        self.progress_bar = None;
    }

    /// Any error is kept for [`Console::close`].
    pub fn flush_buffer(&mut self) {
        if self.write_error.is_none() && !self.buffer.is_empty() {
            let result = os::interruptible_write(|| {
                without_status_line(|| {
                    self.stdout.write_all(&self.buffer)?;
                    self.stdout.flush()
                })
            });
            self.write_error = result.err();
        }
        self.buffer.clear();
    }

    /// Flushes the buffer and returns the first write error. A broken pipe is not an error, since
    /// it only means that a reader such as `head` has seen enough.
    pub fn close(mut self) -> Result<()> {
        self.flush_buffer();
        match self.write_error.take() {
            Some(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(error).context("cannot write to standard output")
            }
            _ => Ok(()),
        }
    }
}

impl Write for Console {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.color_stripper {
            Some(stripper) => stripper.strip_next(bytes).for_each(|text| self.buffer.extend(text)),
            None => self.buffer.extend_from_slice(bytes),
        }
        if self.buffer.len() >= MAX_BUFFERED_BYTES {
            self.flush_buffer();
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.flush_buffer();
        Ok(())
    }
}

/// Names the files that may hold cases but were not judged. It belongs just before the totals.
pub fn print_left_out(out: &mut Console, files: &[LeftOutFile]) {
    left_out_lines(files).into_iter().for_each(|line| out.line(line));
}

pub(super) fn left_out_lines(files: &[LeftOutFile]) -> Vec<String> {
    let mut lines = left_out::summary_lines(files);
    if let Some(heading) = lines.first_mut() {
        *heading = paint(WARNING, &heading);
    }
    lines
}

/// A write error is ignored, as there is nowhere to report it.
pub fn print_to_stderr(text: impl Display) {
    let line = format!("{text}\n");
    let _ = without_status_line(|| anstream::stderr().write_all(line.as_bytes()));
}

pub fn warning(text: impl Display) {
    print_to_stderr(format_args!("{} {text}", paint(WARNING.bold(), "warning:")));
}

pub fn note(text: impl Display) {
    print_to_stderr(format_args!("{} {text}", paint(BOLD, "note:")));
}

pub fn error(error: &dyn Display) {
    print_to_stderr(format_args!("{} {error:#}", paint(ERROR.bold(), "error:")));
}
