//! Reads a program's standard output and standard error without ever blocking on either pipe.

use std::io::{self, PipeReader, Read};
use std::os::fd::{AsFd, BorrowedFd};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use crate::os::content::CHUNK_BYTES;
use crate::os::output::{OutputCollector, append_stderr};

/// One of the two output streams of a program.
#[derive(Clone, Copy)]
pub enum OutputStream {
    Stdout,
    Stderr,
}

/// The read ends of a program's output pipes, and what has been read from them.
///
/// The supervisor holds the output until the run ends instead of forwarding it, so the program
/// never has to wait for a judge that is stopped or busy.
pub struct OutputPipes<'a> {
    /// The pipe for each [`OutputStream`], or `None` once it has reached end of file.
    pipes: [Option<PipeReader>; 2],
    buffer: &'a mut ReadBuffer,
    pub stdout: OutputCollector,
    pub stderr: Vec<u8>,
}

/// The space that one read from a pipe can fill.
pub type ReadBuffer = [u8; CHUNK_BYTES];

impl<'a> OutputPipes<'a> {
    /// Takes over the read ends of the pipes. There is none for a standard output that leads to
    /// another program.
    pub fn new(
        stdout_pipe: Option<PipeReader>,
        stderr_pipe: PipeReader,
        stdout: OutputCollector,
        buffer: &'a mut ReadBuffer,
    ) -> OutputPipes<'a> {
        OutputPipes { pipes: [stdout_pipe, Some(stderr_pipe)], buffer, stdout, stderr: Vec::new() }
    }

    /// Returns the descriptor to poll for `stream`, or `None` if it has reached end of file.
    pub fn descriptor(&self, stream: OutputStream) -> Option<BorrowedFd<'_>> {
        self.pipes[stream as usize].as_ref().map(AsFd::as_fd)
    }

    /// Returns true if either pipe can be read at this moment.
    pub fn any_is_readable(&self) -> io::Result<bool> {
        let descriptors =
            [self.descriptor(OutputStream::Stdout), self.descriptor(OutputStream::Stderr)];
        Ok(poll_readable(descriptors, Duration::ZERO)?.contains(&true))
    }

    /// Reads once from `stream`, which must be readable, and returns the number of bytes read.
    pub fn read_chunk(&mut self, stream: OutputStream) -> io::Result<u64> {
        let Some(pipe) = &mut self.pipes[stream as usize] else {
            return Ok(0);
        };
        let length = pipe.read(self.buffer)?;
        if length == 0 {
            self.pipes[stream as usize] = None;
            return Ok(0);
        }

        match stream {
            OutputStream::Stdout => self.stdout.append(&self.buffer[..length])?,
            OutputStream::Stderr => append_stderr(&mut self.stderr, &self.buffer[..length]),
        }
        Ok(length as u64)
    }

    /// Reads the bytes that are still in the pipes.
    ///
    /// Call it after the program's processes are dead. It does not wait for any more output.
    pub fn read_remainder(&mut self) -> io::Result<()> {
        for stream in [OutputStream::Stdout, OutputStream::Stderr] {
            let Some(descriptor) = self.descriptor(stream) else { continue };
            let mut remaining = rustix::io::ioctl_fionread(descriptor)?;
            while remaining > 0 && self.descriptor(stream).is_some() {
                remaining = remaining.saturating_sub(self.read_chunk(stream)?);
            }
        }
        Ok(())
    }
}

/// Waits up to `timeout` until one of `descriptors` has data or has been closed at its other end.
///
/// Returns whether that is so for each descriptor. An entry of `None` always gives `false`.
pub fn poll_readable<const N: usize>(
    descriptors: [Option<BorrowedFd>; N],
    timeout: Duration,
) -> io::Result<[bool; N]> {
    let mut poll_entries: Vec<PollFd> =
        descriptors.iter().flatten().map(|fd| PollFd::new(fd, PollFlags::IN)).collect();
    let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
    rustix::io::retry_on_intr(|| poll(&mut poll_entries, Some(&timeout)))?;

    // There is one poll entry for each descriptor that is not `None`, in the same order.
    let mut readiness = poll_entries.iter().map(|entry| !entry.revents().is_empty());
    Ok(descriptors.map(|fd| fd.is_some() && readiness.next() == Some(true)))
}
