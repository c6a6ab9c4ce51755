//! The protocol between the judge and a supervisor.
//!
//! A message is a sequence of frames. A frame is a length, as a little-endian `u64`, followed by
//! that many bytes. The first frame of a message is a header, and the others are raw bytes.
//!
//! The judge sends a [`Request`], and the supervisor answers with a [`Reply`]. Paths are sent as
//! `OsString`s, because serde rejects a `PathBuf` that is not UTF-8.

use std::ffi::OsString;
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::os::process::{ProcessResult, ProcessSpec, Rights, Usage};

pub const SUPERVISOR_FLAG: &str = "--internal-supervisor";

#[derive(Serialize, Deserialize)]
#[expect(clippy::large_enum_variant, reason = "Only one request exists at a time.")]
pub enum Request {
    Run {
        spec: ProcessSpec,
        input: InputSource,
        /// The path of a large expected output.
        expected: Option<OsString>,
        confinement: Option<Confinement>,
    },
    /// Asks for a [`Reply::Running`]. It is ignored if the run has just ended.
    ReportUsage,
    /// Kills the program. It is ignored if the run has just ended.
    Stop,
}

/// The number of sets of rights that a supervisor keeps: enough for a solution and its helpers.
pub const SLOT_COUNT: usize = 4;

/// Names the slot whose rights a run gets, after `new_rights` have replaced what it held.
#[derive(Serialize, Deserialize)]
pub struct Confinement {
    pub slot: usize,
    pub new_rights: Option<Rights>,
}

#[derive(Serialize, Deserialize)]
pub enum InputSource {
    NextFrame,
    File(OsString),
    /// The message carries two descriptors, which become standard input and standard output.
    Descriptors,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    Running(Usage),
    /// Two frames follow: standard output, if it is small, and standard error.
    Finished(ProcessResult, OutputPlace),
    Failed(String),
}

#[derive(Serialize, Deserialize)]
pub enum OutputPlace {
    NextFrame,
    /// The judge must delete this file.
    TemporaryFile(OsString),
    SameAsExpected,
}

pub fn send(stream: &mut impl Write, header: &impl Serialize, bodies: &[&[u8]]) -> io::Result<()> {
    let header = postcard::to_stdvec(header).map_err(io::Error::other)?;
    for frame in [&header[..]].iter().chain(bodies) {
        stream.write_all(&(frame.len() as u64).to_le_bytes())?;
        stream.write_all(frame)?;
    }
    stream.flush()
}

pub fn receive_header<T: DeserializeOwned>(stream: &mut impl Read) -> io::Result<T> {
    let mut header = Vec::new();
    receive_frame(stream, &mut header)?;
    postcard::from_bytes(&header).map_err(io::Error::other)
}

pub fn receive_frame(stream: &mut impl Read, destination: &mut dyn Write) -> io::Result<()> {
    let mut length = [0; 8];
    stream.read_exact(&mut length)?;
    let length = u64::from_le_bytes(length);

    // Both ends are trait objects on purpose. With concrete types, `io::copy` would make system
    // calls for every frame to find out whether the kernel can do the copying.
    let contents: &mut dyn Read = &mut stream.take(length);
    if io::copy(contents, destination)? < length {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    Ok(())
}

/// The space for the control message that carries a standard input and a standard output.
const CONTROL_BYTES: usize = rustix::cmsg_space!(ScmRights(2));

/// Sends two descriptors together with the start of `bytes`, and returns how many bytes were sent.
pub fn send_with_descriptors(
    socket: &UnixStream,
    bytes: &[u8],
    descriptors: &[BorrowedFd; 2],
) -> io::Result<usize> {
    let mut space = [MaybeUninit::uninit(); CONTROL_BYTES];
    let mut control = SendAncillaryBuffer::new(&mut space);
    control.push(SendAncillaryMessage::ScmRights(descriptors));
    Ok(sendmsg(socket, &[IoSlice::new(bytes)], &mut control, SendFlags::empty())?)
}

pub struct DescriptorReceiver<'a> {
    pub socket: &'a UnixStream,
    pub descriptors: Vec<OwnedFd>,
}

impl Read for DescriptorReceiver<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut space = [MaybeUninit::uninit(); CONTROL_BYTES];
        let mut control = RecvAncillaryBuffer::new(&mut space);
        let received = retry_on_intr(|| {
            recvmsg(self.socket, &mut [IoSliceMut::new(buffer)], &mut control, RecvFlags::empty())
        })?;
        for message in control.drain() {
            let RecvAncillaryMessage::ScmRights(descriptors) = message else { continue };
            for descriptor in descriptors {
                // A program must have these pipes only as its standard streams.
                fcntl_setfd(&descriptor, FdFlags::CLOEXEC)?;
                self.descriptors.push(descriptor);
            }
        }
        Ok(received.bytes)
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
