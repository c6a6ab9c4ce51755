//! Passes the ends of pipes from the judge to a supervisor, over their socket.

use std::io::{self, IoSlice, IoSliceMut, Read};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};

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

/// Reads from a socket, and keeps any descriptors that arrive with the bytes.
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
