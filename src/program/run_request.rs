//! The settings that may differ between two runs of one program.

use std::ffi::OsString;
use std::path::Path;
use std::str::FromStr;
use std::time::Duration;

use super::prepared::Program;
use crate::os::{Content, EnvChange, ProcessSpec};

/// These make a program colour its output even when it is not writing to a terminal.
const COLOUR_VARIABLES: [&str; 6] =
    ["FORCE_COLOR", "CLICOLOR", "CLICOLOR_FORCE", "COLORTERM", "PY_COLORS", "PYTHON_COLORS"];

#[derive(Clone, Copy)]
pub struct RunRequest<'a> {
    /// They come after the program's own.
    pub arguments: &'a [OsString],
    pub input: &'a Content<'a>,
    /// The default output limit is at least twice its size.
    pub expected: Option<&'a Content<'a>>,
    pub channel: Channel<'a>,
    /// The directory that a build step starts in. `None` means the judge's own.
    pub working_directory: Option<&'a Path>,
    /// A directory whose contents are copied to where the program starts.
    pub attached_files: Option<&'a Path>,
    /// A further directory that a confined program may change.
    pub writable: Option<&'a Path>,
    /// It cannot raise the program's own limit.
    pub time_limit_override: Option<Duration>,
    pub output_limit_override: Option<u64>,
}

/// How a program gets its input and delivers its output.
#[derive(Clone, Copy)]
pub enum Channel<'a> {
    Streams,
    Files { names: &'a FileNames, input: &'a Content<'a> },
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

/// The names of the two files in the program's working directory.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FileNames {
    pub input: String,
    pub output: String,
}

impl RunRequest<'_> {
    pub(super) fn process_spec(&self, program: &Program) -> ProcessSpec {
        let mut limits = program.limits();
        let default_limit = limits.output_bytes.max(2 * self.expected.map_or(0, Content::size));
        limits.output_bytes =
            self.output_limit_override.or(program.stated_output_limit).unwrap_or(default_limit);
        limits.cpu_time = limits.cpu_time.min(self.time_limit_override.unwrap_or(Duration::MAX));
        ProcessSpec {
            argv: [&program.argv, self.arguments].concat(),
            env: [&COLOUR_VARIABLES.map(EnvChange::remove), &program.env[..]].concat(),
            working_directory: self.working_directory.map(Path::to_owned),
            limits,
            output_file: match self.channel {
                Channel::Files { names, .. } => Some(names.output.clone()),
                _ => None,
            },
            rights: None,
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

impl FileNames {
    /// The value of `--file-io` that names these files.
    pub fn flag_value(&self) -> String {
        format!("{},{}", self.input, self.output)
    }
}

impl FromStr for FileNames {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<FileNames, Self::Err> {
        let names: Vec<&str> = text.split(',').map(str::trim).collect();
        let is_plain = |name: &str| {
            !matches!(name, "" | "." | "..")
                && !name.contains(|c: char| c.is_control() || matches!(c, '/' | '\\' | ':'))
        };
        match names[..] {
            [input, output] if !is_plain(input) || !is_plain(output) => {
                Err("give the names of two files without a directory, such as input.txt,output.txt")
            }
            [input, output] if input.eq_ignore_ascii_case(output) => {
                Err("the input and the output need different names")
            }
            [input, output] => Ok(FileNames { input: input.into(), output: output.into() }),
            _ => Err("give two file names with a comma between them, such as input.txt,output.txt"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::FileNames;

    #[test]
    fn only_two_different_plain_names_are_accepted() {
        assert_eq!("a.in, a.out".parse::<FileNames>().unwrap().flag_value(), "a.in,a.out");
        for bad in ["a.in", "a,b,c", "a,", "a,A", "../a,b", "a,/b", "a,..", "a,c:b", "a\\b,c"] {
            assert!(bad.parse::<FileNames>().is_err(), "{bad}");
        }
    }
}
