//! Standard output and standard error.

use std::fmt::Display;
use std::io::{self, Write};

use anstream::adapter::StripBytes;
use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, Result};

use super::progress::Progress;
use crate::os;
use crate::text::style::{BOLD, ERROR, WARNING, paint};

const BUFFER: usize = 64 << 10;

/// Buffered standard output, with a progress bar on standard error.
///
/// A failed write does not stop the work, since the exit code must still be the verdict.
/// [`Console::close`] reports it, unless it was only a closed pipe. Without that call, what has
/// not been shown is dropped: after an error, half a document helps nobody.
pub struct Console {
    stream: AutoStream<io::Stdout>,
    /// Drops colours on the way into the buffer. The stream would, with a system call for each.
    stripper: Option<StripBytes>,
    buffer: Vec<u8>,
    failure: Option<io::Error>,
    progress: Option<Progress>,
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
            progress: None,
        }
    }

    pub fn line(&mut self, text: impl Display) {
        let _ = writeln!(self, "{text}");
    }

    pub fn start_progress(&mut self, total: usize) {
        self.progress = Progress::start(total);
    }

    pub fn advance(&mut self, steps: usize) {
        self.progress.iter_mut().for_each(|progress| progress.advance(steps));
    }

    pub fn stop_progress(&mut self) {
        self.progress = None;
    }

    /// Shows what has been written so far.
    pub fn show(&mut self) {
        if self.failure.is_none() && !self.buffer.is_empty() {
            self.progress.iter_mut().for_each(Progress::clear);
            let write = || self.stream.write_all(&self.buffer).and_then(|()| self.stream.flush());
            self.failure = os::interruptible_write(write).err();
        }
        self.buffer.clear();
    }

    pub fn close(mut self) -> Result<()> {
        self.show();
        let failure = self.failure.take().filter(|error| error.kind() != io::ErrorKind::BrokenPipe);
        failure.map_or(Ok(()), Err).context("cannot write to standard output")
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
    aside(format_args!("{} {text}", paint(WARNING.bold(), "warning:")));
}

pub fn note(text: impl Display) {
    aside(format_args!("{} {text}", paint(BOLD, "note:")));
}

pub fn error(error: &anyhow::Error) {
    aside(format_args!("{} {error:#}", paint(ERROR.bold(), "error:")));
}
