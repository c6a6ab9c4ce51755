//! The entry point: parses the command line, reads the settings, and calls the command.

use std::process::ExitCode;

use anyhow::Result;

use super::args::{self, Cli, Command};
use super::commands;
use super::config::Settings;
use super::status::{ERROR_EXIT_CODE, Status};
use crate::os;
use crate::report::{Console, console, show_builds};

pub fn main() -> ExitCode {
    let cli = match args::parse(os::paths::expanded_arguments()) {
        Ok(cli) => cli,
        Err(exit_code) => return exit_code,
    };
    let exit_code = match execute(cli) {
        Ok(status) => status as u8,
        Err(error) => {
            console::error(&error);
            ERROR_EXIT_CODE
        }
    };
    os::interrupt_exit_code().unwrap_or(exit_code).into()
}

fn execute(cli: Cli) -> Result<Status> {
    let settings = match cli.command {
        Command::Completions { .. } => Settings::default(),
        _ => Settings::load(&cli)?,
    };
    os::catch_interrupts()?;
    show_builds();
    match &cli.command {
        Command::Run(args) if args.watch => commands::watch::run(&cli, args, &settings),
        Command::Run(args) => commands::run::execute(args, &settings),
        Command::Verify(args) => commands::verify::execute(args, &settings),
        Command::Add(args) => commands::add::execute(args, &settings),
        Command::Check(args) if args.watch => commands::watch::check(&cli, args, &settings),
        Command::Check(args) => commands::check::execute(args, &settings),
        Command::Bless(args) => commands::bless::execute(args, &settings),
        Command::Export(args) => commands::export::execute(args, &settings),
        Command::Solve(args) => commands::solve::execute(args, &settings),
        Command::Gen(args) => commands::generate::execute(args, &settings),
        Command::Stress(args) => commands::stress::execute(args, &settings),
        Command::Grade(args) => commands::grade::execute(args, &settings),
        Command::Completions { shell } => {
            let mut out = Console::plain();
            clap_complete::generate(*shell, &mut args::parser(), "snakejudge", &mut out);
            out.close()?;
            Ok(Status::Success)
        }
    }
}
