//! The complete parser, with the flags arranged as `--help` shows them.

use clap::{Arg, Command, CommandFactory};

use super::commands::Cli;
use super::shared::UnusedFlags;

/// A heading in the help of `run`, and the field names of the flags under it.
struct HelpSection {
    heading: Option<&'static str>,
    flags: &'static [&'static str],
}

/// The sections in the help of `run`. The first has all that a beginner needs.
const RUN_SECTIONS: [HelpSection; 5] = [
    HelpSection { heading: None, flags: &["solution", "watch", "time_limit", "verbose", "filter"] },
    HelpSection {
        heading: Some("Solution options"),
        flags: &["command", "memory_limit", "build_flags", "sanitize", "compare"],
    },
    HelpSection {
        heading: Some("Choosing cases"),
        flags: &[
            "exclude",
            "layout",
            "list",
            "shard",
            "strict",
            "fail_fast",
            "max_fail",
            "known_failure",
            "repeat",
            "jobs",
        ],
    },
    HelpSection {
        heading: Some("Reports"),
        flags: &["quiet", "format", "junit", "html", "json", "baseline"],
    },
    HelpSection {
        heading: Some("Other problems"),
        flags: &[
            "any_problem",
            "tolerance",
            "ignore_case",
            "checker",
            "interactor",
            "file_io",
            "validator",
            "reference",
            "generator",
            "package",
            "library",
        ],
    },
];

/// The end of the help that `run -h` prints.
const SHORT_RUN_FOOTER: &str = "\
Examples:
  snakejudge main.py       Judge your solution
  snakejudge mine main.py  Judge it on the cases in mine/
  snakejudge run --help    Show all the options and the exit codes";

/// Returns the parser for all commands.
pub fn parser() -> Command {
    Cli::command()
        .mut_subcommands(hide_unused_flags)
        .mut_subcommand("run", arrange_run_help)
        .mut_subcommand("export", adjust_export_help)
}

/// Returns the parser for `run -h`. Its help fits a terminal of 80 by 24, so that the flags which a
/// beginner needs do not scroll out of sight. It accepts the same arguments as [`parser`].
pub fn short_run_help_parser() -> Command {
    let is_basic = |arg: &Arg| RUN_SECTIONS[0].flags.contains(&arg.get_id().as_str());
    parser().mut_args(|global| global.hide(true)).mut_subcommand("run", |run| {
        run.after_help(SHORT_RUN_FOOTER).mut_args(|arg| {
            if arg.is_positional() {
                arg.help("Directories of cases, and your source file [default: cases]")
            } else {
                let is_hidden = !is_basic(&arg);
                arg.hide(is_hidden)
            }
        })
    })
}

fn hide_unused_flags(command: Command) -> Command {
    let name = command.get_name();
    let Some(unused) = UnusedFlags::ALL.into_iter().find(|unused| unused.command == name) else {
        return command;
    };
    command.mut_args(|arg| {
        let is_unused = unused.flags.iter().any(|flag| arg.get_long() == Some(flag.name()));
        arg.hide(is_unused)
    })
}

fn arrange_run_help(mut command: Command) -> Command {
    // clap orders headings by their first flags, and `mut_arg` moves a flag to the end of the list.
    let mut position = 0;
    for section in RUN_SECTIONS {
        for flag in section.flags {
            command = command
                .mut_arg(flag, |arg| arg.help_heading(section.heading).display_order(position));
            position += 1;
        }
    }
    command.mut_arg("paths", |arg| {
        arg.help(
            "Directories, case files, .zip or .prob files, builtin: for the built-in cases, - for \
             standard input, or the source file of a solution [default: cases]",
        )
    })
}

/// `export` shows none of the flags that imply `--any-problem`, so its help does not mention them.
fn adjust_export_help(command: Command) -> Command {
    command.mut_arg("any_problem", |arg| arg.help("The cases are not Snakes and Ladders boards"))
}
