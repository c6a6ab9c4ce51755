//! The protocol between the judge and a supervisor.
//!
//! A message is a sequence of frames. A frame is a length, as a little-endian `u64`, followed by
//! that many bytes. The first frame of a message is a JSON header, and the others are raw bytes.
//!
//! | Message | Header | Further frames |
//! |---|---|---|
//! | Request | [`ProcessSpec`](crate::os::process::ProcessSpec) | standard input |
//! | Reply | [`Reply`] | standard output and standard error, unless the reply is an error |

use std::io::{self, Read, Write};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::os::process::ProcessResult;

/// The command-line argument that makes this executable run as a supervisor.
pub const SUPERVISOR_FLAG: &str = "--internal-supervisor";

/// The header of a reply: the result of the run, or a message that says why there is none.
pub type Reply = Result<ProcessResult, String>;

/// Sends one message, and flushes the stream.
pub fn send(stream: &mut impl Write, header: &impl Serialize, bodies: &[&[u8]]) -> io::Result<()> {
    send_frame(stream, &serde_json::to_vec(header)?)?;
    for body in bodies {
        send_frame(stream, body)?;
    }
    stream.flush()
}

fn send_frame(stream: &mut impl Write, bytes: &[u8]) -> io::Result<()> {
    stream.write_all(&(bytes.len() as u64).to_le_bytes())?;
    stream.write_all(bytes)
}

/// Reads the next frame and parses it as a JSON header.
pub fn receive_header<T: DeserializeOwned>(stream: &mut impl Read) -> io::Result<T> {
    let mut json = Vec::new();
    receive_frame(stream, &mut json)?;
    Ok(serde_json::from_slice(&json)?)
}

/// Copies the contents of the next frame to `destination`. A truncated frame is an error.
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
