//! Arguments in, exit code out. Each command has a file.

mod bless;
mod check;
mod config;
mod export;
mod flags;
mod generate;
mod grade;
mod languages;
mod parse;
mod parts;
mod plan;
mod run;
mod settings;
mod solve;
mod stress;
mod values;
mod watch;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

use self::settings::Context;
use crate::os;
use crate::report::{Console, console};

/// The end of a help page: the examples, then what each exit code means to the command.
macro_rules! help {
    ($examples:literal, $well:literal, $($found:literal)?) => {
        concat!(
            "Examples:\n", $examples,
            "\n\nExit codes:\n  0    ", $well, "\n", $("  1    ", $found, "\n",)?
            "  2    The job could not be done; standard error says why\n  130  Ctrl-C"
        )
    };
}
use help;

/// A fast, strict judge for Snakes and Ladders (Baekjoon 16928)
#[derive(Parser)]
#[command(
    name = "snakejudge",
    version,
    override_usage = "snakejudge [run] [OPTIONS] [PATH]...\n       snakejudge <COMMAND> [OPTIONS]",
    after_help = help!(
        "  snakejudge cases                  Judge a folder of .in/.out pairs
  snakejudge 16928.cpp              Judge your own solution
  snakejudge stress -s 16928.py     Find a board that it gets wrong
  snakejudge check mine             Validate cases that you wrote
  snakejudge run --help             The options of the first two",
        "All is well",
        "It found something: a failed case, an error in a file, a counterexample"
    )
)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    #[command(flatten)]
    global: Global,
}

/// The flags of every command.
#[derive(clap::Args)]
#[command(next_help_heading = "Colour and settings")]
struct Global {
    /// When to use colour; `auto` heeds NO_COLOR
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", display_order = 100)]
    color: clap::ColorChoice,

    /// Take defaults from this file [default: snakejudge.toml, if it is there]
    #[arg(long, global = true, value_name = "FILE", display_order = 101)]
    config: Option<PathBuf>,

    /// Take no defaults from a file
    #[arg(long, global = true, conflicts_with = "config", display_order = 102)]
    no_config: bool,
}

#[derive(Subcommand)]
enum Command {
    Run(Box<run::Args>),
    Check(check::Args),
    Bless(bless::Args),
    Export(export::Args),
    Solve(solve::Args),
    Gen(generate::Args),
    Stress(stress::Args),
    Grade(grade::Args),
    /// Print a completion script for a shell
    #[command(after_help = help!(
        "  snakejudge completions bash > ~/.local/share/bash-completion/completions/snakejudge
  snakejudge completions fish > ~/.config/fish/completions/snakejudge.fish",
        "The script was printed",
    ))]
    Completions {
        /// The shell to complete for
        shell: clap_complete::Shell,
    },
}

/// How a command that did its job ended.
#[derive(Clone, Copy)]
enum Status {
    AllWell = 0,
    FoundSomething = 1,
}

impl Status {
    fn found(something: bool) -> Status {
        if something { Status::FoundSomething } else { Status::AllWell }
    }
}

/// The exit code of a command that could not do its job.
const TROUBLE: u8 = 2;

pub fn main() -> ExitCode {
    let words = os::paths::arguments();
    let result = match parse::arguments(words.clone()) {
        Ok((command, context)) => execute(command, context, &words),
        Err(exit) => return exit,
    };
    let code = result.map_or_else(
        |error| {
            console::error(&error);
            TROUBLE
        },
        |status| status as u8,
    );
    os::interrupt_exit_code().unwrap_or(code).into()
}

fn execute(command: Command, context: Context, words: &[OsString]) -> Result<Status> {
    os::catch_interrupts()?;
    match command {
        Command::Run(args) if args.watch => watch::execute(*args, context, words),
        Command::Run(args) => run::execute(*args, &context),
        Command::Check(args) => check::execute(args, &context),
        Command::Bless(args) => bless::execute(args, &context),
        Command::Export(args) => export::execute(args, &context),
        Command::Solve(args) => solve::execute(args, &context),
        Command::Gen(args) => generate::execute(args, &context),
        Command::Stress(args) => stress::execute(args, &context),
        Command::Grade(args) => grade::execute(args),
        Command::Completions { shell } => {
            let mut out = Console::for_programs();
            clap_complete::generate(shell, &mut parse::parser(), "snakejudge", &mut out);
            out.close().map(|()| Status::AllWell)
        }
    }
}
