//! The protocol between the judge and a supervisor.
//!
//! A message is a sequence of frames. A frame is a length, as a little-endian `u64`, followed by
//! that many bytes. The first frame of a message is a JSON header, and the others are raw bytes.
//!
//! The judge sends a [`Request`], and the supervisor answers with a [`Reply`]. Paths are sent as
//! `OsString`s, because serde rejects a `PathBuf` that is not UTF-8.

use std::ffi::OsString;
use std::io::{self, Read, Write};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::os::process::{ProcessResult, ProcessSpec, Usage};
use crate::os::rights::Rights;

/// The command-line argument that makes this executable run as a supervisor.
pub const SUPERVISOR_FLAG: &str = "--internal-supervisor";

/// The header of a message from the judge.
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

/// Where a program's standard input comes from.
#[derive(Serialize, Deserialize)]
pub enum InputSource {
    NextFrame,
    File(OsString),
    /// The message carries two descriptors, which become standard input and standard output.
    Descriptors,
}

/// The header of a message from a supervisor.
#[derive(Serialize, Deserialize)]
pub enum Reply {
    Running(Usage),
    /// Two frames follow: standard output, if it is small, and standard error.
    Finished(ProcessResult, OutputPlace),
    /// The program could not be run, for this reason.
    Failed(String),
}

/// Where the standard output of a finished program is.
#[derive(Serialize, Deserialize)]
pub enum OutputPlace {
    NextFrame,
    /// The judge must delete this file.
    TemporaryFile(OsString),
    SameAsExpected,
}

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
