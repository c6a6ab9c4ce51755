//! Tells a failure of the machine or the judge from a fault in the program that is being built.

use std::{fmt, io};

/// What compilers print when the machine, and not the source, has stopped them.
pub(super) const SYMPTOMS: [&str; 11] = [
    "No space left on device",
    "no space left on device",
    "There is not enough space on the disk",
    "Disk quota exceeded",
    "File size limit exceeded",
    "Read-only file system",
    "Input/output error",
    "Too many open files",
    "Cannot allocate memory",
    "Killed signal terminated program",
    "Resource temporarily unavailable",
];

/// An error that says nothing about the program, such as a full disk. It holds the message.
#[derive(Debug)]
pub struct MachineError(pub String);

impl fmt::Display for MachineError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for MachineError {}

/// Returns true if the error of a build is not the program's fault.
///
/// That includes every I/O error, because those come from the judge's own files. An input that
/// cannot be read is reported without one.
pub fn is_machine_error(error: &anyhow::Error) -> bool {
    error.chain().any(|cause| cause.is::<MachineError>() || cause.is::<io::Error>())
}
