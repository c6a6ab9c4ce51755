//! Defines [`RunRequest`], the settings for a single run of a program.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

/// The settings that may differ between two runs of the same program.
#[derive(Clone, Copy, Default)]
pub struct RunRequest<'a> {
    /// Extra arguments to append to the program's command line.
    pub arguments: &'a [OsString],
    /// The bytes that the program reads from standard input.
    pub input: &'a [u8],
    /// The size of the expected output in bytes. The output limit is at least twice this size.
    pub expected_output_size: usize,
    /// The directory that a build step starts in. `None` means the judge's own. Solutions and
    /// helper programs get theirs from `Runner::run_in` instead.
    pub working_directory: Option<&'a Path>,
    /// A lower CPU time limit for this run only. It cannot raise the program's own limit.
    pub time_limit_override: Option<Duration>,
}
