//! Parses the command line. `snakejudge PATH` is short for `snakejudge run PATH`.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;

use clap::error::ErrorKind;
use clap::{ColorChoice, ValueEnum};

use super::command::Command;
use super::flags::Flags;
use super::options::{ABOUT_REPORTS, PATHS};
use super::parser::{parser, short_help_parser};
use crate::judge::Ending;
use crate::report::{Console, console};
use crate::text::escape;

/// What the user has typed.
#[derive(Clone)]
pub struct CommandLine {
    pub command: Command,
    pub flags: Flags,
}

/// Parses the arguments, of which the first is the program's name. A request for help is an error
/// too, as it is in clap.
pub fn parse(mut arguments: Vec<OsString>) -> Result<CommandLine, clap::Error> {
    apply_color_flag(&arguments);
    let first_word = first_word(&arguments);
    let asks_for_help = ["help", "-h", "--help", "-V", "--version"].contains(&&*first_word);
    let command = Command::named(&first_word).or((!asks_for_help).then_some(Command::Run));
    let is_short_form = command == Some(Command::Run) && first_word != "run";
    if is_short_form {
        arguments.insert(arguments.len().min(1), "run".into());
    }

    let flags = match &arguments[..] {
        // This is the most common command line, and building a parser for it would take longer
        // than judging a small suite.
        [_, run, paths @ ..] if run == "run" && paths.iter().all(is_plain_path) => {
            let mut flags = Flags::default();
            flags.set(PATHS, paths);
            flags
        }
        [_, run, rest @ ..] if run == "run" && rest.contains(&"-h".into()) => {
            parse_flags(short_help_parser(), &arguments)?
        }
        [_, flag] if flag == "-h" => parse_flags(short_help_parser(), &arguments)?,
        _ => parse_flags(parser(command), &arguments)?,
    };
    if is_short_form
        && let Some(message) =
            flags.values(PATHS).first().and_then(|path| misplaced_command(path.as_ref()))
    {
        return Err(parser(None).error(ErrorKind::InvalidSubcommand, message));
    }
    Ok(CommandLine { command: command.unwrap_or(Command::Run), flags })
}

/// Picks the flags about reports out of arguments that clap has rejected.
pub fn readable_report_flags(arguments: &[OsString]) -> CommandLine {
    let mut flags = Flags::default();
    let mut rest = arguments.iter().take_while(|argument| *argument != "--").peekable();
    while let Some(argument) = rest.next() {
        let Some(flag) = argument.to_str().and_then(|text| text.strip_prefix("--")) else {
            continue;
        };
        let (name, attached) =
            flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value.into())));
        if let Some(name) = ABOUT_REPORTS.into_iter().chain(["config"]).find(|known| *known == name)
        {
            flags.set(name, attached.or_else(|| rest.next_if(|next| is_plain_path(next)).cloned()));
        } else if let Some(name) = ["list", "no-config"].into_iter().find(|known| *known == name) {
            flags.switch_on(name);
        }
    }
    CommandLine { command: Command::named(&first_word(arguments)).unwrap_or(Command::Run), flags }
}

fn is_plain_path(argument: &OsString) -> bool {
    !matches!(argument.as_encoded_bytes(), [] | [b'-', ..])
}

fn parse_flags(parser: clap::Command, arguments: &[OsString]) -> Result<Flags, clap::Error> {
    let matches = parser.try_get_matches_from(arguments)?;
    Ok(Flags::from_matches(matches.subcommand().map_or(&matches, |(_, matches)| matches)))
}

/// Returns the first argument after any global flags.
fn first_word(arguments: &[OsString]) -> String {
    let mut arguments = arguments.iter().skip(1).map(|argument| argument.to_string_lossy());
    while let Some(argument) = arguments.next() {
        match &*argument {
            "--color" | "--config" => drop(arguments.next()),
            "--no-config" => {}
            flag if flag.starts_with("--color=") || flag.starts_with("--config=") => {}
            word => return word.to_owned(),
        }
    }
    String::new()
}

/// Returns an error message if the first PATH of the short form may be a command that is misspelt
/// or in the wrong place.
fn misplaced_command(path: &Path) -> Option<String> {
    let name = escape::path(path);
    if name == "help" || Command::named(&name).is_some() {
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

pub fn print_help_or_error(error: &clap::Error) -> Ending {
    let message = error.render();
    if !error.use_stderr() {
        let mut out = Console::with_colors();
        // The console keeps a write error until it is closed.
        let _ = write!(out, "{}", message.ansi());
        return match out.close() {
            Ok(()) => Ending::Pass,
            Err(error) => {
                console::error(&error);
                Ending::of_error(&error)
            }
        };
    }

    // The message quotes arguments, and a shell's `*` can turn any file name into an argument. If
    // one has control characters, the message is printed escaped and without colours.
    let plain = message.to_string();
    let escaped: String = plain.lines().map(|line| escape::text(line) + "\n").collect();
    let safe_message = if escaped == plain { message.ansi().to_string() } else { escaped.clone() };
    console::print_to_stderr(safe_message.trim_end());
    Ending::Error(escaped.trim_start_matches("error: ").trim_end().to_owned())
}
