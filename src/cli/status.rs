//! The exit codes.

/// The exit code of a command that could not do its job.
pub const ERROR_EXIT_CODE: u8 = 2;

/// The result of a command that did its job. The values are the exit codes.
#[derive(Clone, Copy)]
pub enum Status {
    Success = 0,
    /// The command found a failed case, an error in a file, or a counterexample.
    Failure = 1,
}

impl Status {
    pub fn failure_if(has_failed: bool) -> Status {
        if has_failed { Status::Failure } else { Status::Success }
    }
}
