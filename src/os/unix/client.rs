//! The judge's end of a supervisor.

use std::io::{self, BufReader, BufWriter, ErrorKind, Read, Write};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::Duration;

use rustix::process::{Pid, Signal, WaitOptions, kill_process, waitpid};

use super::kernel;
use super::wire::{self, Reply};
use crate::os::{CancellationToken, ProcessResult, ProcessSpec};

/// How soon a wish to stop is noticed.
const PATIENCE: Duration = Duration::from_millis(25);

/// A supervisor that has held more output than this would lend its size to the next program.
const SMALL_OUTPUT: usize = 256 << 10;

/// The judge's rightful children: those that it was started with, and its supervisors. Any other
/// was left to it by a supervisor that died.
static CHILDREN: LazyLock<Mutex<Vec<Pid>>> = LazyLock::new(|| {
    kernel::adopt_orphans();
    Mutex::new(kernel::own_children())
});

/// Runs one job after another. Dropping it ends whatever it is running.
pub struct Supervisor {
    process: Child,
    socket: UnixStream,
    spent: bool,
}

impl Supervisor {
    /// Its programs get the judge's environment without the variables in `hidden`.
    pub fn start(hidden: &[&str]) -> io::Result<Supervisor> {
        let (socket, theirs) = UnixStream::pair()?;
        socket.set_read_timeout(Some(PATIENCE))?;
        socket.set_write_timeout(Some(PATIENCE))?;
        let mut command = Command::new(kernel::own_executable()?);
        hidden.iter().for_each(|name| _ = command.env_remove(name));
        command.arg(wire::MARK).stdin(OwnedFd::from(theirs)).stdout(Stdio::null());
        let mut children = CHILDREN.lock().unwrap_or_else(PoisonError::into_inner);
        // Out of the judge's group, it survives whatever kills that and can clean up.
        let process = command.process_group(0).spawn()?;
        children.push(Pid::from_child(&process));
        Ok(Supervisor { process, socket, spent: false })
    }

    /// Runs the job on `input`. Gives `None` if it was cancelled first.
    pub fn run(
        &mut self,
        job: &ProcessSpec,
        input: &[u8],
        cancel: &CancellationToken,
    ) -> io::Result<Option<ProcessResult>> {
        let reply = self.exchange(job, input, cancel);
        self.spent = !matches!(&reply, Ok(Ok(run)) if run.printed.stdout.len() < SMALL_OUTPUT);
        match reply {
            Ok(reply) => reply.map(Some).map_err(io::Error::other),
            Err(_) if cancel.is_cancelled() => Ok(None),
            Err(_) => Err(io::Error::other("the process that watched it was killed")),
        }
    }

    /// Whether it must not be given another job.
    pub fn is_unusable(&self) -> bool {
        self.spent
    }

    fn exchange(
        &self,
        job: &ProcessSpec,
        input: &[u8],
        cancel: &CancellationToken,
    ) -> io::Result<Reply> {
        let socket = || Cancellable { socket: &self.socket, cancel };
        // If the supervisor gave up on the request, its reply says why.
        let _ = wire::send(&mut BufWriter::new(socket()), job, &[input]);
        let mut replies = BufReader::new(socket());
        let mut reply: Reply = wire::receive_head(&mut replies)?;
        if let Ok(ProcessResult { printed, .. }) = &mut reply {
            wire::receive(&mut replies, &mut printed.stdout)?;
            wire::receive(&mut replies, &mut printed.stderr)?;
        }
        Ok(reply)
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        let pid = Pid::from_child(&self.process);
        let _ = self.socket.shutdown(Shutdown::Both);
        let _ = kill_process(pid, Signal::CONT);
        let cleaned_up = self.process.wait().is_ok_and(|status| status.success());
        let mut children = CHILDREN.lock().unwrap_or_else(PoisonError::into_inner);
        children.retain(|&child| child != pid);
        if !cleaned_up {
            kill_all_but(&children);
        }
    }
}

/// Each death makes the next generation children of this process.
fn kill_all_but(spared: &[Pid]) {
    let kill = |pid: &Pid| {
        !spared.contains(pid)
            && kill_process(*pid, Signal::KILL).is_ok()
            && waitpid(Some(*pid), WaitOptions::empty()).is_ok()
    };
    while kernel::own_children().into_iter().filter(kill).count() > 0 {}
}

/// A socket whose reads and writes wait until they are cancelled.
struct Cancellable<'a> {
    socket: &'a UnixStream,
    cancel: &'a CancellationToken,
}

impl Cancellable<'_> {
    fn retry(&self, mut call: impl FnMut(&UnixStream) -> io::Result<usize>) -> io::Result<usize> {
        while !self.cancel.is_cancelled() {
            match call(self.socket) {
                Err(error)
                    if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
                result => return result,
            }
        }
        Err(ErrorKind::TimedOut.into())
    }
}

impl Read for Cancellable<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.retry(|mut socket| socket.read(buffer))
    }
}

impl Write for Cancellable<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.retry(|mut socket| socket.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
