//! Defines [`Execution`], the result of running a program.

use std::time::Instant;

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
    /// When the run started, if any other program ran during it.
    pub parallel_since: Option<Instant>,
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
        let Execution { usage, stdout, origin, stderr, failure, parallel_since, interactor } = self;
        let stdout = stdout.into_bytes()?.into_owned();
        Ok(Execution { usage, stdout, origin, stderr, failure, parallel_since, interactor })
    }
}
