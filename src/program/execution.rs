//! Defines [`Execution`], the result of running a program.

use anyhow::Result;

use super::run_failure::RunFailure;
use crate::os::{Content, Exit, Usage};

/// The result of one finished run of a program.
#[derive(Debug)]
pub struct Execution<Output = Content<'static>> {
    /// The time and memory that the run used.
    pub usage: Usage,
    /// What the program printed, up to about the output limit. `origin` says where it printed it.
    pub stdout: Output,
    pub origin: OutputOrigin,
    /// The standard error. If it was long, only its start and its end are kept.
    pub stderr: Vec<u8>,
    /// Why the run failed, or `None` if it exited with code 0 within its limits.
    pub failure: Option<RunFailure>,
    /// Whether it failed in a private directory, and complained of a file or a connection.
    pub was_denied: bool,
    /// The run of the interactor, if there was one that did not have to be stopped.
    pub interactor: Option<Box<Execution>>,
}

/// Where the output of a run comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutputOrigin {
    StandardOutput,
    File,
    /// It is standard output, because the program did not write its output file.
    InsteadOfFile,
    /// It is the end of the dialogue with an interactor, or empty if that was not recorded.
    Dialogue,
}

impl Execution {
    /// Returns the code that the program exited with, or the reason why it did not exit by itself.
    pub fn exit_code(&self) -> Result<i32, &RunFailure> {
        match &self.failure {
            None => Ok(0),
            Some(RunFailure::Crash(Exit::Code(code))) => Ok(*code),
            Some(failure) => Err(failure),
        }
    }

    /// Reads the output into memory.
    pub fn into_memory(self) -> Result<Execution<Vec<u8>>> {
        let Execution { usage, stdout, origin, stderr, failure, was_denied, interactor } = self;
        let stdout = stdout.into_bytes()?.into_owned();
        Ok(Execution { usage, stdout, origin, stderr, failure, was_denied, interactor })
    }
}

/// What a report adds to the failure of a run that [`Execution::was_denied`] something.
pub const DENIAL_ADVICE: &str = "it runs confined, in an empty directory; `--files PATH` gives it a copy of a \
     file, and `-c CMD` is not confined";
