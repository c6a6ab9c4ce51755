//! Writes to standard output and standard error, with colours where the user wants them.

use std::fmt::Display;
use std::io::{self, Write};

use anstream::adapter::StripBytes;
use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, Result};

use super::progress::{ProgressBar, without_status_line};
use crate::os;
use crate::spec::Format;
use crate::text::style::{BOLD, ERROR, WARNING, paint};

/// The number of buffered bytes at which a [`Console`] flushes by itself.
const FLUSH_THRESHOLD: usize = 64 << 10;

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
    /// Returns the console that suits a report in `format`.
    pub fn for_format(format: Format) -> Console {
        if format.is_for_people() { Console::with_colors() } else { Console::plain() }
    }

    /// Creates a console for coloured text. The colours are removed if standard output does not
    /// support them or the user has turned them off.
    pub fn with_colors() -> Console {
        let wants_color = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        if wants_color {
            Console::new(ColorChoice::Always, None)
        } else {
            Console::new(ColorChoice::AlwaysAnsi, Some(StripBytes::new()))
        }
    }

    /// Creates a console that passes bytes through unchanged, for formats that have no colours.
    pub fn plain() -> Console {
        Console::new(ColorChoice::AlwaysAnsi, None)
    }

    /// With `ColorChoice::AlwaysAnsi`, the stream itself does no filtering.
    fn new(color_choice: ColorChoice, color_stripper: Option<StripBytes>) -> Console {
        Console {
            stdout: AutoStream::new(io::stdout(), color_choice),
            color_stripper,
            buffer: Vec::new(),
            write_error: None,
            progress_bar: None,
        }
    }

    /// Writes `text` and a newline.
    pub fn line(&mut self, text: impl Display) {
        let _ = writeln!(self, "{text}");
    }

    /// Starts a progress bar of `total` steps, if standard error is a terminal.
    pub fn start_progress(&mut self, total: usize) {
        self.progress_bar = ProgressBar::start(total);
    }

    /// Advances the progress bar, if there is one.
    pub fn advance_progress(&mut self, steps: usize) {
        if let Some(progress_bar) = &mut self.progress_bar {
            progress_bar.advance(steps);
        }
    }

    /// Shows a short ASCII text in place of the progress bar, if there is one.
    pub fn show_status(&mut self, status: impl Display) {
        if let Some(progress_bar) = &mut self.progress_bar {
            progress_bar.show_status(status);
        }
    }

    /// Erases the progress bar and stops drawing it.
    pub fn stop_progress(&mut self) {
        self.progress_bar = None;
    }

    /// Flushes the buffer to standard output. Any error is kept for [`Console::close`].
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
            Some(stripper) => {
                for plain_text in stripper.strip_next(bytes) {
                    self.buffer.extend_from_slice(plain_text);
                }
            }
            None => self.buffer.extend_from_slice(bytes),
        }
        if self.buffer.len() >= FLUSH_THRESHOLD {
            self.flush_buffer();
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.flush_buffer();
        Ok(())
    }
}

/// Prints a line to standard error. A write error is ignored, as there is nowhere to report it.
pub fn print_to_stderr(text: impl Display) {
    let line = format!("{text}\n");
    let _ = without_status_line(|| anstream::stderr().write_all(line.as_bytes()));
}

/// Prints `warning: <text>` to standard error.
pub fn warning(text: impl Display) {
    print_to_stderr(format_args!("{} {text}", paint(WARNING.bold(), "warning:")));
}

/// Prints `note: <text>` to standard error.
pub fn note(text: impl Display) {
    print_to_stderr(format_args!("{} {text}", paint(BOLD, "note:")));
}

/// Prints `error: <error>` to standard error, followed by the error's chain of causes.
pub fn error(error: &dyn Display) {
    print_to_stderr(format_args!("{} {error:#}", paint(ERROR.bold(), "error:")));
}
