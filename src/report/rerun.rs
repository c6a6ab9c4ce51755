//! Builds the command line that runs one failed case again.

use std::ffi::OsString;

use crate::judge::Solution;
use crate::program::Source;
use crate::spec::ProblemSpec;
use crate::suite::{Case, name_to_path};
use crate::text::{path_to_name, shell};

/// The command-line arguments that are needed to judge a case in the same way as the current run.
#[derive(Clone, Default)]
pub struct RerunArgs {
    arguments: Vec<OsString>,
}

impl RerunArgs {
    pub(super) fn of(problem: &ProblemSpec) -> RerunArgs {
        RerunArgs { arguments: problem.rerun_flags.clone() }
    }

    /// Returns these arguments, preceded by the ones that select `solution`. The problem's
    /// reference needs no such arguments.
    pub(super) fn with_solution(&self, solution: &Solution) -> RerunArgs {
        let mut arguments: Vec<OsString> = match &solution.source {
            Some(Source::Path(path)) => {
                vec!["-s".into(), name_to_path(&not_a_flag(path_to_name(path))).as_os_str().into()]
            }
            Some(Source::Command(command)) => vec!["-c".into(), command.into()],
            None => Vec::new(),
        };
        arguments.extend_from_slice(&self.arguments);
        RerunArgs { arguments }
    }

    /// Returns the command that runs only `case`, quoted so that it can be pasted into a shell.
    pub(super) fn command(&self, case: Case) -> String {
        let name = not_a_flag(case.file().name());
        let mut command = format!("snakejudge run {}", shell::quote(&name[..]));
        for argument in &self.arguments {
            command.push(' ');
            command += &shell::quote(argument.as_encoded_bytes());
        }
        command
    }
}

/// Puts `./` before a name that would be read as a flag. A lone `-` means standard input.
fn not_a_flag(name: Vec<u8>) -> Vec<u8> {
    if name.starts_with(b"-") && name.len() > 1 { [b"./", &name[..]].concat() } else { name }
}
