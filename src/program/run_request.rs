//! Defines [`RunRequest`], the settings for a single run of a program.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use super::named_files::FileNames;
use super::prepared::Program;
use crate::os::{Content, ProcessSpec};

/// The settings that may differ between two runs of the same program.
#[derive(Clone, Copy)]
pub struct RunRequest<'a> {
    /// Extra arguments to append to the program's command line.
    pub arguments: &'a [OsString],
    /// What the program reads from standard input.
    pub input: &'a Content<'a>,
    /// The expected output, if there is one. The output limit is at least twice its size.
    pub expected: Option<&'a Content<'a>>,
    pub channel: Channel<'a>,
    /// The directory that a build step starts in. `None` means the judge's own.
    pub working_directory: Option<&'a Path>,
    /// A directory whose contents are copied to where the program starts.
    pub attached_files: Option<&'a Path>,
    /// A further directory that a confined program may change.
    pub writable: Option<&'a Path>,
    /// A lower CPU time limit for this run only. It cannot raise the program's own limit.
    pub time_limit_override: Option<Duration>,
    /// The output limit in bytes for this run only.
    pub output_limit_override: Option<u64>,
}

/// How a program gets its input and delivers its output.
#[derive(Clone, Copy)]
pub enum Channel<'a> {
    /// It uses standard input and standard output.
    Streams,
    /// It reads `input` from one file and writes another. It must start in a private directory.
    Files { names: &'a FileNames, input: &'a Content<'a> },
    /// Its standard input and output are connected to another program.
    Interactive(&'a Interactor<'a>),
}

/// The program at the other end of a dialogue.
#[derive(Clone, Copy)]
pub struct Interactor<'a> {
    pub program: &'a Program,
    pub arguments: &'a [OsString],
    /// The directory of the files that its arguments name.
    pub writable: &'a Path,
    /// The exit code with which it accepts the solution.
    pub accept_code: i32,
    /// Whether everything passes through the judge, which is slower.
    pub records_dialogue: bool,
}

impl RunRequest<'_> {
    /// Returns the process to start for this run of `program`.
    pub(super) fn process_spec(&self, program: &Program) -> ProcessSpec {
        let mut spec = program.spec.clone();
        spec.working_directory = self.working_directory.map(Path::to_owned);
        spec.argv.extend_from_slice(self.arguments);
        if let Channel::Files { names, .. } = self.channel {
            spec.output_file = Some(names.output.clone());
        }

        let limits = &mut spec.limits;
        let expected_size = self.expected.map_or(0, Content::size);
        let default_limit = limits.output_bytes.max(2 * expected_size);
        limits.output_bytes =
            self.output_limit_override.or(program.stated_output_limit).unwrap_or(default_limit);
        if let Some(time_limit) = self.time_limit_override {
            limits.cpu_time = limits.cpu_time.min(time_limit);
        }
        spec
    }
}

impl<'a> Interactor<'a> {
    pub(super) fn request(&self) -> RunRequest<'a> {
        RunRequest {
            arguments: self.arguments,
            writable: Some(self.writable),
            ..RunRequest::default()
        }
    }
}

impl Default for RunRequest<'_> {
    fn default() -> Self {
        RunRequest {
            arguments: &[],
            input: &Content::EMPTY,
            expected: None,
            channel: Channel::Streams,
            working_directory: None,
            attached_files: None,
            writable: None,
            time_limit_override: None,
            output_limit_override: None,
        }
    }
}
