//! Defines [`RunRequest`], the settings for a single run of a program.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use crate::os::Content;

/// The settings that may differ between two runs of the same program.
#[derive(Clone, Copy)]
pub struct RunRequest<'a> {
    /// Extra arguments to append to the program's command line.
    pub arguments: &'a [OsString],
    /// What the program reads from standard input.
    pub input: &'a Content<'a>,
    /// The expected output, if there is one. The output limit is at least twice its size.
    pub expected: Option<&'a Content<'a>>,
    /// The directory that a build step starts in. `None` means the judge's own. Solutions and
    /// helper programs get theirs from `Runner::run_in` instead.
    pub working_directory: Option<&'a Path>,
    /// A lower CPU time limit for this run only. It cannot raise the program's own limit.
    pub time_limit_override: Option<Duration>,
    /// The output limit in bytes for this run only.
    pub output_limit_override: Option<u64>,
}

impl Default for RunRequest<'_> {
    fn default() -> Self {
        RunRequest {
            arguments: &[],
            input: &Content::EMPTY,
            expected: None,
            working_directory: None,
            time_limit_override: None,
            output_limit_override: None,
        }
    }
}
