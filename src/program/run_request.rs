//! The settings for a single run of a program.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

/// What differs between two runs of one program.
#[derive(Clone, Copy, Default)]
pub struct RunRequest<'a> {
    pub arguments: &'a [OsString],
    pub input: &'a [u8],
    /// The size of a right output. The limit on output is never near it.
    pub expected_size: usize,
    /// Where it starts, if not in the current folder.
    pub directory: Option<&'a Path>,
    /// A limit on CPU time for this run alone, if it is under the program's.
    pub time_limit_override: Option<Duration>,
}
