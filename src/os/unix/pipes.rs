//! Reads a program's standard output and standard error without ever blocking on either pipe.

use std::io::{self, PipeReader, Read};
use std::os::fd::{AsFd, BorrowedFd};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use crate::os::output::CapturedOutput;

/// The most bytes that one read takes from a pipe.
const CHUNK_SIZE: usize = 16 << 10;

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
pub struct OutputPipes {
    /// The pipe for each [`OutputStream`], or `None` once it has reached end of file.
    pipes: [Option<PipeReader>; 2],
    captured: CapturedOutput,
}

impl OutputPipes {
    /// Takes over the read ends of the two pipes.
    pub fn new(stdout: PipeReader, stderr: PipeReader) -> OutputPipes {
        OutputPipes { pipes: [Some(stdout), Some(stderr)], captured: CapturedOutput::default() }
    }

    /// Returns the descriptor to poll for `stream`, or `None` if it has reached end of file.
    pub fn descriptor(&self, stream: OutputStream) -> Option<BorrowedFd<'_>> {
        self.pipes[stream as usize].as_ref().map(AsFd::as_fd)
    }

    /// Returns the number of bytes of standard output that have been read so far.
    pub fn stdout_size(&self) -> u64 {
        self.captured.stdout_size()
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
        let mut buffer = [0; CHUNK_SIZE];
        let length = pipe.read(&mut buffer)?;
        if length == 0 {
            self.pipes[stream as usize] = None;
            return Ok(0);
        }

        match stream {
            OutputStream::Stdout => self.captured.stdout.extend_from_slice(&buffer[..length]),
            OutputStream::Stderr => self.captured.append_stderr(&buffer[..length]),
        }
        Ok(length as u64)
    }

    /// Reads the bytes that are still in the pipes, and returns all the output.
    ///
    /// Call it after the program's processes are dead. It does not wait for any more output.
    pub fn finish(mut self) -> io::Result<CapturedOutput> {
        for stream in [OutputStream::Stdout, OutputStream::Stderr] {
            let Some(descriptor) = self.descriptor(stream) else { continue };
            let mut remaining = rustix::io::ioctl_fionread(descriptor)?;
            while remaining > 0 && self.descriptor(stream).is_some() {
                remaining = remaining.saturating_sub(self.read_chunk(stream)?);
            }
        }
        Ok(self.captured)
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
