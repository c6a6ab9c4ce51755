//! The judge's side of the connection to a supervisor. It starts the supervisor, sends it programs
//! to run, and cleans up if the supervisor dies.

use std::ffi::OsString;
use std::io::{self, BufReader, BufWriter, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::net::Shutdown;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use rustix::process::{Pid, Signal, WaitOptions, kill_process, waitpid};
use tempfile::TempPath;

use super::kernel;
use super::wire::{
    self, Confinement, InputSource, OutputPlace, Reply, Request, SLOT_COUNT, poll_readable,
};
use crate::os::content::Content;
use crate::os::interrupt::CancellationToken;
use crate::os::lock;
use crate::os::meter::SAMPLE_INTERVAL;
use crate::os::process::{Connection, ProcessResult, ProcessSpec, Rights, Streams};

const CANCELLATION_CHECK_INTERVAL: Duration = Duration::from_millis(25);

/// The children that the judge is supposed to have: its supervisors, and any children that it
/// already had when it started. Every other child is an orphan left by a supervisor that died.
static KNOWN_CHILDREN: LazyLock<Mutex<Vec<Pid>>> = LazyLock::new(|| {
    kernel::become_subreaper();
    Mutex::new(kernel::own_children())
});

/// Creates a pipe that no supervisor inherits.
///
/// On macOS, a new pipe can be inherited for a moment. The lock keeps supervisors from starting
/// then.
pub fn create_pipe() -> io::Result<(PipeReader, PipeWriter)> {
    let _no_supervisor_starts = lock(&KNOWN_CHILDREN);
    io::pipe()
}

/// A handle to a supervisor process, which runs one program at a time.
///
/// Dropping the handle ends the supervisor and any program that it is running.
pub struct Supervisor {
    process: Child,
    socket: UnixStream,
    /// The rights in the supervisor's slots, from the least recently used.
    slots: Vec<(usize, Rights)>,
}

impl Supervisor {
    pub fn start() -> io::Result<Supervisor> {
        let (socket, supervisor_socket) = UnixStream::pair()?;
        socket.set_write_timeout(Some(CANCELLATION_CHECK_INTERVAL))?;

        let mut command = Command::new(kernel::own_executable()?);
        command.arg(wire::SUPERVISOR_FLAG);
        command.stdin(OwnedFd::from(supervisor_socket)).stdout(Stdio::null());
        // In its own process group, the supervisor survives a signal to the judge's group and can
        // clean up afterwards.
        command.process_group(0);

        // The lock is taken first, so that no other thread mistakes the new child for an orphan.
        let mut known_children = lock(&KNOWN_CHILDREN);
        let process = command.spawn()?;
        known_children.push(Pid::from_child(&process));
        Ok(Supervisor { process, socket, slots: Vec::new() })
    }

    /// Returns `None` if `cancel` is cancelled before the result arrives. The supervisor can be used
    /// again only if there is a result.
    pub fn run(
        &mut self,
        spec: &ProcessSpec,
        streams: Streams,
        cancel: &CancellationToken,
    ) -> io::Result<Option<ProcessResult>> {
        let confinement = spec.rights.as_ref().map(|rights| self.slot_for(rights));
        let request =
            |input, expected| Request::Run { spec: spec.clone(), input, expected, confinement };
        let socket = CancellableSocket { socket: &self.socket, cancel };
        let reply = match streams {
            Streams::Captured { input, expected } => {
                let path_of = |content: &Content| content.path().map(OsString::from);
                let source = path_of(input).map_or(InputSource::NextFrame, InputSource::File);
                let request = request(source, expected.and_then(path_of));
                // Sending fails if the supervisor gave up on the request, and its reply says why.
                let bodies = input.as_bytes();
                let _ = wire::send(&mut BufWriter::new(socket), &request, bodies.as_slice());
                let reader = &mut BufReader::new(socket);
                wire::receive_header(reader)
                    .and_then(|reply| receive_result(reply, reader, expected))
            }
            Streams::Connected(connection) => {
                run_connected(socket, &request(InputSource::Descriptors, None), connection)
            }
        };
        match reply {
            Ok(reply) => reply.map(Some).map_err(io::Error::other),
            Err(_) if cancel.is_cancelled() => Ok(None),
            Err(_) => Err(io::Error::other("its supervisor process was killed")),
        }
    }

    fn slot_for(&mut self, rights: &Rights) -> Confinement {
        let known = self.slots.iter().position(|(_, held)| held == rights);
        let slot = match known.or((self.slots.len() == SLOT_COUNT).then_some(0)) {
            Some(position) => self.slots.remove(position).0,
            None => self.slots.len(),
        };
        self.slots.push((slot, rights.clone()));
        Confinement { slot, new_rights: known.is_none().then(|| rights.clone()) }
    }
}

/// The result of a run, or the supervisor's reason why there is none. An `io::Error` around it
/// means that the connection was lost or that the wait was cancelled.
type FinalReply = Result<ProcessResult, String>;

/// The judge asks for each report of the usage. If they came unasked, they would fill the socket
/// while the judge is stopped, and then block the supervisor.
fn run_connected(
    mut socket: CancellableSocket,
    request: &Request,
    Connection { stdin, stdout, observer }: Connection,
) -> io::Result<FinalReply> {
    let mut message = Vec::new();
    wire::send(&mut message, request, &[])?;
    let pipes = [stdin.as_fd(), stdout.as_fd()];
    let sent_bytes = socket
        .retry_until_cancelled(|socket| wire::send_with_descriptors(socket, &message, &pipes))?;
    socket.write_all(&message[sent_bytes..])?;
    drop((stdin, stdout));

    let mut reader = BufReader::new(socket);
    let mut next_request = Request::ReportUsage;
    loop {
        let has_reply = !reader.buffer().is_empty()
            || poll_readable([Some(socket.socket.as_fd())], SAMPLE_INTERVAL)? == [true];
        if !has_reply {
            let _ = wire::send(&mut BufWriter::new(socket), &next_request, &[]);
        }
        match wire::receive_header(&mut reader)? {
            Reply::Running(usage) if observer(usage).is_break() => next_request = Request::Stop,
            Reply::Running(_) => {}
            reply => return receive_result(reply, &mut reader, None),
        }
    }
}

fn receive_result(
    reply: Reply,
    reader: &mut impl Read,
    expected: Option<&Content>,
) -> io::Result<FinalReply> {
    let (mut result, place) = match reply {
        Reply::Finished(result, place) => (result, place),
        Reply::Failed(reason) => return Ok(Err(reason)),
        Reply::Running(_) => return Err(ErrorKind::InvalidData.into()),
    };
    // The file is adopted first, so that it is deleted even if the frames never arrive.
    let file = match (place, expected) {
        (OutputPlace::NextFrame, _) => None,
        (OutputPlace::TemporaryFile(path), _) => {
            Some(Content::of_temporary_file(TempPath::try_from_path(path)?)?)
        }
        (OutputPlace::SameAsExpected, Some(Content::File(file))) => {
            Some(Content::File(file.clone()))
        }
        (OutputPlace::SameAsExpected, _) => return Err(ErrorKind::InvalidData.into()),
    };
    let mut bytes = Vec::new();
    wire::receive_frame(reader, &mut bytes)?;
    wire::receive_frame(reader, &mut result.output.stderr)?;
    result.output.stdout = file.unwrap_or(bytes.into());
    Ok(Ok(result))
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        // Closing the socket tells the supervisor to kill its program and exit. It may have been
        // stopped, in which case it needs SIGCONT to notice.
        let pid = Pid::from_child(&self.process);
        let _ = self.socket.shutdown(Shutdown::Both);
        let _ = kill_process(pid, Signal::CONT);
        let exited_cleanly = self.process.wait().is_ok_and(|status| status.success());

        let mut known_children = lock(&KNOWN_CHILDREN);
        known_children.retain(|&child| child != pid);
        if !exited_cleanly {
            kill_orphans(&known_children);
        }
    }
}

fn kill_orphans(known_children: &[Pid]) {
    // The children of a killed process become children of the judge, so this repeats once for
    // each generation.
    let mut killed_any = true;
    while killed_any {
        killed_any = false;
        for child in kernel::own_children() {
            if !known_children.contains(&child)
                && kill_process(child, Signal::KILL).is_ok()
                && waitpid(Some(child), WaitOptions::empty()).is_ok()
            {
                killed_any = true;
            }
        }
    }
}

/// A socket whose reads and writes block until they make progress or the token is cancelled.
#[derive(Clone, Copy)]
struct CancellableSocket<'a> {
    /// The socket must have a write timeout, because the token is only checked between attempts.
    socket: &'a UnixStream,
    cancel: &'a CancellationToken,
}

impl CancellableSocket<'_> {
    fn retry_until_cancelled(
        &self,
        mut operation: impl FnMut(&UnixStream) -> io::Result<usize>,
    ) -> io::Result<usize> {
        while !self.cancel.is_cancelled() {
            match operation(self.socket) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => continue,
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                result => return result,
            }
        }
        Err(ErrorKind::TimedOut.into())
    }
}

impl Read for CancellableSocket<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.retry_until_cancelled(|mut socket| {
            // A thread that waits in `read` is also woken when the supervisor takes the request from
            // the socket. One that waits in `poll` is not, which makes short runs cheaper.
            match poll_readable([Some(socket.as_fd())], CANCELLATION_CHECK_INTERVAL)? {
                [true] => socket.read(buffer),
                [false] => Err(ErrorKind::WouldBlock.into()),
            }
        })
    }
}

impl Write for CancellableSocket<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.retry_until_cancelled(|mut socket| socket.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
