//! The entry point: parses the command line, reads the settings, and calls the command.

use std::process::ExitCode;

use anyhow::Result;

use super::command::Command;
use super::options::PATHS;
use super::parse::{CommandLine, parse, print_help_or_error, set_color};
use super::parser::parser;
use super::resolve::Resolver;
use super::status::{ERROR_EXIT_CODE, Status};
use super::{commands, open};
use crate::os;
use crate::report::{Console, console, show_builds};
use crate::text::style::{DIM, paint};

pub fn main() -> ExitCode {
    let line = match parse(os::paths::expanded_arguments()) {
        Ok(line) => line,
        Err(error) => return print_help_or_error(&error),
    };
    let exit_code = match execute(&line) {
        Ok(status) => status as u8,
        Err(error) => {
            console::error(&error);
            ERROR_EXIT_CODE
        }
    };
    os::interrupt_exit_code().unwrap_or(exit_code).into()
}

fn execute(line: &CommandLine) -> Result<Status> {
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
    os::catch_interrupts()?;
    show_builds();
    if resolver.options.watch {
        commands::watch::execute(line, &resolver)
    } else {
        execute_command(&resolver)
    }
}

fn print_completions(line: &CommandLine) -> Result<Status> {
    let name = line.flags.values(PATHS)[0].to_string_lossy();
    let shell: clap_complete::Shell = name.parse().map_err(anyhow::Error::msg)?;
    let mut out = Console::plain();
    clap_complete::generate(shell, &mut parser(None), "snakejudge", &mut out);
    out.close()?;
    Ok(Status::Success)
}
