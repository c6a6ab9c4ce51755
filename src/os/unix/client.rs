//! The judge's end of a supervisor.

use std::io::{self, BufReader, BufWriter, ErrorKind, Read, Write};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use super::kernel;
use super::wire::{self, Tag};
use crate::os::{Finished, Job};

/// How soon a wish to stop is noticed.
const PATIENCE: Duration = Duration::from_millis(25);

/// The bytes kept from the start of standard error, and from its end.
const STDERR_KEPT: usize = 16 << 10;

/// Runs one job, any number of times. Dropping it ends whatever it is running.
pub struct Supervisor {
    process: Child,
    socket: UnixStream,
}

impl Supervisor {
    pub fn start(job: &Job) -> io::Result<Supervisor> {
        let (socket, theirs) = UnixStream::pair()?;
        socket.set_read_timeout(Some(PATIENCE))?;
        let process = Command::new(kernel::own_executable()?)
            .args(wire::arguments(job))
            .envs(job.env.iter().copied())
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            // Out of the judge's group, it survives whatever kills that and can clean up.
            .process_group(0)
            .spawn()?;
        Ok(Supervisor { process, socket })
    }

    /// Runs the job on `input`. Gives `None` if `stop` came true first; after that, or an error,
    /// the supervisor is of no further use.
    pub fn run(&mut self, input: &[u8], stop: &dyn Fn() -> bool) -> io::Result<Option<Finished>> {
        match self.exchange(input, stop) {
            Ok(finished) => Ok(Some(finished)),
            Err(_) if stop() => Ok(None),
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => {
                Err(io::Error::other("the process that watched it was killed"))
            }
            Err(error) => Err(error),
        }
    }

    fn exchange(&self, input: &[u8], stop: &dyn Fn() -> bool) -> io::Result<Finished> {
        let mut request = BufWriter::new(&self.socket);
        wire::send(&mut request, Tag::Input, input)?;
        request.flush()?;

        let mut replies = BufReader::new(Stoppable { socket: &self.socket, stop });
        let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
        loop {
            let (tag, mut body) = wire::receive(&mut replies)?;
            match tag {
                Tag::Stdout => drop(body.read_to_end(&mut stdout)?),
                Tag::Stderr => {
                    body.read_to_end(&mut stderr)?;
                    if stderr.len() > 2 * STDERR_KEPT {
                        stderr.drain(STDERR_KEPT..stderr.len() - STDERR_KEPT);
                    }
                }
                Tag::Done => {
                    let (exit, usage) = wire::parse_ending(&mut body)?;
                    return Ok(Finished { exit, usage, stdout, stderr });
                }
                Tag::Failed | Tag::Input => {
                    return Err(io::Error::other(io::read_to_string(body)?));
                }
            }
        }
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        let _ = self.socket.shutdown(Shutdown::Both);
        let _ = self.process.wait();
    }
}

/// A socket whose reads wait for as long as `stop` is false.
struct Stoppable<'a> {
    socket: &'a UnixStream,
    stop: &'a dyn Fn() -> bool,
}

impl Read for Stoppable<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while !(self.stop)() {
            match self.socket.read(buffer) {
                Err(error)
                    if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
                result => return result,
            }
        }
        Err(ErrorKind::TimedOut.into())
    }
}
