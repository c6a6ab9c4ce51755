//! Parses the command line. `snakejudge PATH` is short for `snakejudge run PATH`.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{Args, ColorChoice, FromArgMatches, Subcommand, ValueEnum};

use super::commands::{Cli, Command};
use super::help::{parser, short_run_help_parser};
use super::shared::GlobalArgs;
use super::solution_commands::RunArgs;
use crate::cli::status::ERROR_EXIT_CODE;
use crate::os::paths::with_disk_case;
use crate::report::{Console, console};
use crate::text::escape;

/// Parses the arguments, of which the first is the program's name.
///
/// If they ask for help or are invalid, this prints the help or the error and returns the exit
/// code.
pub fn parse(mut arguments: Vec<OsString>) -> Result<Cli, ExitCode> {
    apply_color_flag(&arguments);
    let is_short_form = !names_a_command(&arguments);
    if is_short_form {
        arguments.insert(arguments.len().min(1), "run".into());
    }

    let cli = match run_without_flags(&arguments) {
        Some(cli) => cli,
        None => parse_with_clap(&arguments).map_err(|error| print_help_or_error(&error))?,
    };

    if is_short_form
        && let Command::Run(args) = &cli.command
        && let Some(message) = args.cases.paths.first().and_then(|path| misplaced_command(path))
    {
        return Err(print_help_or_error(&parser().error(ErrorKind::InvalidSubcommand, message)));
    }
    Ok(cli)
}

/// Recognises `run` with nothing but PATHs. That is the most common command line, and building a
/// parser for it would take longer than judging a small suite.
fn run_without_flags(arguments: &[OsString]) -> Option<Cli> {
    let [_program, command, paths @ ..] = arguments else { return None };
    let is_plain_path = |path: &OsString| !matches!(path.as_encoded_bytes(), [] | [b'-', ..]);
    if command != "run" || !paths.iter().all(is_plain_path) {
        return None;
    }
    let mut args = RunArgs::default();
    args.cases.paths = paths.iter().map(|path| with_disk_case(path.into())).collect();
    Some(Cli { command: Command::Run(Box::new(args)), global: GlobalArgs::default() })
}

/// The parser for all commands takes longer still to build, so it is used only if the arguments are
/// not a valid `run` command.
fn parse_with_clap(arguments: &[OsString]) -> Result<Cli, clap::Error> {
    let matches = run_only_parser()
        .try_get_matches_from(arguments)
        .or_else(|_| full_parser_for(arguments).try_get_matches_from(arguments))?;
    Cli::from_arg_matches(&matches)
}

fn full_parser_for(arguments: &[OsString]) -> clap::Command {
    match arguments {
        [_program, command, rest @ ..] if command == "run" && rest.contains(&"-h".into()) => {
            short_run_help_parser()
        }
        _ => parser(),
    }
}

fn run_only_parser() -> clap::Command {
    let run = RunArgs::augment_args(clap::Command::new("run"));
    GlobalArgs::augment_args(clap::Command::new("")).subcommand(run).subcommand_required(true)
}

/// Returns true if the first argument after any global flags is a command, `--help` or `--version`.
fn names_a_command(arguments: &[OsString]) -> bool {
    let mut arguments = arguments.iter().skip(1).map(|argument| argument.to_string_lossy());
    while let Some(argument) = arguments.next() {
        match &*argument {
            "--color" | "--config" => drop(arguments.next()),
            "--no-config" => {}
            flag if flag.starts_with("--color=") || flag.starts_with("--config=") => {}
            "-h" | "--help" | "-V" | "--version" => return true,
            word => return is_command_name(word),
        }
    }
    false
}

fn is_command_name(word: &str) -> bool {
    word == "help" || Command::has_subcommand(word)
}

/// Returns an error message if the first PATH of the short form may be a command that is misspelt
/// or in the wrong place.
fn misplaced_command(path: &Path) -> Option<String> {
    let name = escape::path(path);
    if is_command_name(&name) {
        return Some(format!(
            "flags must come after the command: write `snakejudge {name} …`, \
             or `./{name}` for a directory"
        ));
    }
    let is_plain_word = name != "-" && !name.contains(['/', '#', ':']);
    let is_missing =
        || path.symlink_metadata().is_err_and(|error| error.kind() == io::ErrorKind::NotFound);
    (is_plain_word && is_missing())
        .then(|| format!("cannot find a file, directory or command named `{name}`"))
}

/// Turns colour on or off for standard output and standard error.
pub fn set_color(choice: ColorChoice) {
    let choice = match choice {
        ColorChoice::Auto => anstream::ColorChoice::Auto,
        ColorChoice::Always => anstream::ColorChoice::Always,
        ColorChoice::Never => anstream::ColorChoice::Never,
    };
    choice.write_global();
}

/// Applies `--color` before clap parses anything, so that it also affects help and usage errors.
fn apply_color_flag(arguments: &[OsString]) {
    let arguments = arguments.iter().map(|argument| argument.to_str().unwrap_or_default());
    let mut previous = "";
    for argument in arguments.take_while(|&argument| argument != "--") {
        let value =
            if previous == "--color" { Some(argument) } else { argument.strip_prefix("--color=") };
        if let Some(choice) = value.and_then(|value| ColorChoice::from_str(value, false).ok()) {
            set_color(choice);
        }
        previous = argument;
    }
}

fn print_help_or_error(error: &clap::Error) -> ExitCode {
    let message = error.render();
    if !error.use_stderr() {
        let mut out = Console::with_colors();
        // The console keeps a write error until it is closed.
        let _ = write!(out, "{}", message.ansi());
        return match out.close() {
            Ok(()) => ExitCode::SUCCESS,
            Err(error) => {
                console::error(&error);
                ERROR_EXIT_CODE.into()
            }
        };
    }

    // The message quotes arguments, and a shell's `*` can turn any file name into an argument. If
    // one has control characters, the message is printed escaped and without colours.
    let plain = message.to_string();
    let escaped: String = plain.lines().map(|line| escape::text(line) + "\n").collect();
    let safe_message = if escaped == plain { message.ansi().to_string() } else { escaped };
    console::print_to_stderr(safe_message.trim_end());
    ERROR_EXIT_CODE.into()
}
