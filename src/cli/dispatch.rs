//! The entry point: parses the command line, reads the settings, and calls the command.

use std::process::ExitCode;

use anyhow::Result;

use super::command::Command;
use super::options::PATHS;
use super::parse::{CommandLine, parse, print_help_or_error, readable_report_flags, set_color};
use super::parser::parser;
use super::reports::{self, conclude};
use super::resolve::Resolver;
use super::{commands, open};
use crate::judge::Ending;
use crate::os;
use crate::report::{Console, console, show_builds};
use crate::text::style::{DIM, paint};

pub fn main() -> ExitCode {
    let arguments = os::paths::expanded_arguments();
    let ending = match parse(arguments.clone()) {
        Ok(line) => conclude(&line, execute(&line)),
        Err(error) => {
            let ending = print_help_or_error(&error);
            if error.use_stderr() {
                reports::requested(&readable_report_flags(&arguments)).write(&ending);
            }
            ending
        }
    };
    ending.exit_code().into()
}

fn execute(line: &CommandLine) -> Result<Ending> {
    let execute_command = match line.command {
        Command::Run => commands::run::execute,
        Command::Verify => commands::verify::execute,
        Command::Add => commands::add::execute,
        Command::Check => commands::check::execute,
        Command::Bless => commands::bless::execute,
        Command::Export => commands::export::execute,
        Command::Solve => commands::solve::execute,
        Command::Gen => commands::generate::execute,
        Command::Stress => commands::stress::execute,
        Command::Grade => commands::grade::execute,
        Command::Completions => return print_completions(line),
    };
    let resolver = Resolver::new(line, open::inventory())?;
    if let Some(color) = resolver.options.color {
        set_color(color);
    }
    if resolver.settings.path.is_some() {
        console::print_to_stderr(paint(DIM, &resolver.settings.announcement));
    }
    if !resolver.options.report_files().is_empty() {
        reports::requested(line).retire_earlier_files();
    }
    os::catch_interrupts()?;
    show_builds();
    if resolver.options.watch {
        commands::watch::execute(line, &resolver)
    } else {
        execute_command(&resolver)
    }
}

fn print_completions(line: &CommandLine) -> Result<Ending> {
    let name = line.flags.values(PATHS)[0].to_string_lossy();
    let shell: clap_complete::Shell = name.parse().map_err(anyhow::Error::msg)?;
    let mut out = Console::plain();
    clap_complete::generate(shell, &mut parser(None), "snakejudge", &mut out);
    out.close()?;
    Ok(Ending::Pass)
}
