//! What the judge and a supervisor say to each other, in frames of a length and that many bytes.
//!
//! A request is a [`ProcessSpec`](crate::os::Job) as JSON, then the input. A reply is a [`Reply`] as JSON,
//! then standard output, then standard error.

use std::io::{self, Read, Write};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::os::ProcessResult;

/// The only argument of a supervisor.
pub const MARK: &str = "--internal-supervisor";

/// An error says why the program could not be run.
pub type Reply = Result<ProcessResult, String>;

pub fn send(stream: &mut impl Write, head: &impl Serialize, bodies: &[&[u8]]) -> io::Result<()> {
    for frame in [&*serde_json::to_vec(head)?].iter().chain(bodies) {
        stream.write_all(&(frame.len() as u64).to_le_bytes())?;
        stream.write_all(frame)?;
    }
    stream.flush()
}

pub fn receive_head<T: DeserializeOwned>(stream: &mut impl Read) -> io::Result<T> {
    let mut json = Vec::new();
    receive(stream, &mut json)?;
    Ok(serde_json::from_slice(&json)?)
}

/// Copies the next frame. One that is cut short is an error.
pub fn receive(stream: &mut impl Read, to: &mut impl Write) -> io::Result<()> {
    let mut length = [0; 8];
    stream.read_exact(&mut length)?;
    let length = u64::from_le_bytes(length);
    // As trait objects, or `copy` asks the system about both ends for each frame.
    let (from, to): (&mut dyn Read, &mut dyn Write) = (&mut stream.take(length), to);
    if io::copy(from, to)? == length { Ok(()) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
}
