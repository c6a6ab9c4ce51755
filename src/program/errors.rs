//! The errors of a build or a run that are not the program's fault.

use std::io;

use bstr::ByteSlice;

use crate::text::escape;

const MAX_EXCERPT_LINES: usize = 60;
const MAX_EXCERPT_LINE_LENGTH: usize = 300;

/// An error that says nothing about the program, such as a full disk.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct MachineError(pub String);

/// The program may be correct, but its tool is not installed or its language is not known.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct MissingToolchain(pub String);

/// Every I/O error counts, because those come from the judge's own files. An input that cannot be
/// read is reported without one.
pub fn is_machine_error(error: &anyhow::Error) -> bool {
    error.chain().any(|cause| cause.is::<MachineError>() || cause.is::<io::Error>())
}

pub fn is_fault_of_source(error: &anyhow::Error) -> bool {
    !is_machine_error(error) && !error.is::<MissingToolchain>()
}

/// The first lines that a failed tool printed, in a form that is safe to print.
pub fn error_excerpt(stdout: &[u8], stderr: &[u8]) -> String {
    // Some tools report their errors on standard output.
    let output = if stderr.trim_ascii().is_empty() { stdout } else { stderr };
    let mut lines = output.trim_ascii_end().lines();
    let shown = lines.by_ref().take(MAX_EXCERPT_LINES);
    let mut excerpt: Vec<String> =
        shown.map(|line| escape::error_line(line, MAX_EXCERPT_LINE_LENGTH)).collect();
    excerpt.extend(lines.next().map(|_| "…".to_owned()));
    excerpt.join("\n")
}
