//! Builds the command line that runs one failed case again.

use std::ffi::OsString;

use crate::judge::{Solution, attached_files};
use crate::program::Source;
use crate::spec::{ProblemKind, ProblemSpec};
use crate::suite::{Case, name_to_path};
use crate::text::shell;

/// The command-line arguments that are needed to judge a case in the same way as the current run.
#[derive(Clone, Default)]
pub struct RerunArgs {
    arguments: Vec<OsString>,
    /// The further arguments that `run` has but `stress` does not.
    run_only_arguments: Vec<OsString>,
    /// Whether the problem has the validator and the reference that `stress` needs for shrinking.
    can_shrink: bool,
}

impl RerunArgs {
    pub(super) fn of(problem: &ProblemSpec) -> RerunArgs {
        let can_shrink = matches!(&problem.kind, ProblemKind::External(helpers)
            if helpers.reference.is_some() && !helpers.validators.is_empty());
        let (arguments, run_only_arguments) =
            (problem.rerun_flags.clone(), problem.run_only_flags.clone());
        RerunArgs { arguments, run_only_arguments, can_shrink }
    }

    /// Returns these arguments, preceded by the ones that select `solution`. The problem's
    /// reference needs no such arguments.
    pub(super) fn with_solution(&self, solution: &Solution) -> RerunArgs {
        let mut arguments: Vec<OsString> = match &solution.source {
            Some(Source::Command(command)) => vec!["-c".into(), command.into()],
            Some(source) => {
                vec!["-s".into(), name_to_path(&not_a_flag(source.name())).as_os_str().into()]
            }
            None => Vec::new(),
        };
        arguments.extend_from_slice(&self.arguments);
        let can_shrink = self.can_shrink && solution.source.is_some();
        RerunArgs { arguments, run_only_arguments: self.run_only_arguments.clone(), can_shrink }
    }

    /// Returns the command that runs only `case`, quoted so that it can be pasted into a shell.
    pub(super) fn command(&self, case: Case) -> String {
        format_command("run", case, &[&self.arguments[..], &self.run_only_arguments].concat())
    }

    /// Returns the command that shrinks `case`, if `stress` can do that.
    pub(super) fn shrink_command(&self, case: Case) -> Option<String> {
        let can_shrink = self.can_shrink && attached_files(case).is_none();
        can_shrink.then(|| format_command("stress", case, &self.arguments))
    }
}

fn format_command(subcommand: &str, case: Case, arguments: &[OsString]) -> String {
    let name = not_a_flag(case.file().name());
    let mut command = format!("snakejudge {subcommand} {}", shell::quote(&name[..]));
    for argument in arguments {
        command.push(' ');
        command += &shell::quote(argument.as_encoded_bytes());
    }
    command
}

/// Puts `./` before a name that would be read as a flag. A lone `-` means standard input.
fn not_a_flag(name: Vec<u8>) -> Vec<u8> {
    if name.starts_with(b"-") && name.len() > 1 { [b"./", &name[..]].concat() } else { name }
}
