//! Parses the command line. `snakejudge PATH` is short for `snakejudge run PATH`.

use std::ffi::OsString;
use std::io;
use std::path::Path;

use clap::error::ErrorKind;

use super::command::Command;
use super::flags::{CommandLine, Flags};
use super::options::{ABOUT_REPORTS, PATHS};
use super::parser::{parser, short_help_parser};
use crate::text::escape;

/// Parses the arguments, of which the first is the program's name. A request for help is an error
/// too, as it is in clap.
pub fn parse(mut arguments: Vec<OsString>) -> Result<CommandLine, clap::Error> {
    let first_word = first_word(&arguments);
    let asks_for_help = ["help", "-h", "--help", "-V", "--version"].contains(&&*first_word);
    let command = Command::named(&first_word).or((!asks_for_help).then_some(Command::Run));
    let is_short_form = command == Some(Command::Run) && first_word != "run";
    if is_short_form {
        arguments.insert(arguments.len().min(1), "run".into());
    }

    let parse_with = |parser: clap::Command| {
        let matches = parser.try_get_matches_from(&arguments);
        matches.map(|all| Flags::from_matches(all.subcommand().map_or(&all, |(_, own)| own)))
    };
    let flags = match &arguments[..] {
        // This is the most common command line, and building a parser for it would take longer
        // than judging a small suite.
        [_, run, paths @ ..] if run == "run" && paths.iter().all(is_plain_path) => {
            let mut flags = Flags::default();
            flags.set(PATHS, paths);
            flags
        }
        [_, run, rest @ ..] if run == "run" && rest.contains(&"-h".into()) => {
            parse_with(short_help_parser())?
        }
        [_, flag] if flag == "-h" => parse_with(short_help_parser())?,
        _ => parse_with(parser(command))?,
    };
    let first_path = flags.paths(PATHS).next().filter(|_| is_short_form);
    if let Some(message) = first_path.and_then(misplaced_command) {
        return Err(parser(None).error(ErrorKind::InvalidSubcommand, message));
    }
    Ok(CommandLine { command: command.unwrap_or(Command::Run), flags })
}

/// Picks out the flags that also apply to help and to usage errors, whatever is wrong with the
/// rest.
pub fn readable_flags(arguments: &[OsString]) -> CommandLine {
    let mut flags = Flags::default();
    let mut rest = arguments.iter().take_while(|argument| *argument != "--").peekable();
    while let Some(argument) = rest.next() {
        let flag = argument.to_str().and_then(|text| text.strip_prefix("--")).unwrap_or_default();
        let (name, attached) =
            flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value.into())));
        let among = |names: &[&'static str]| names.iter().copied().find(|known| *known == name);
        if let Some(name) = among(&ABOUT_REPORTS).or(among(&["config", "color"])) {
            flags.set(name, attached.or_else(|| rest.next_if(|next| is_plain_path(next)).cloned()));
        } else if let Some(name) = among(&["list", "no-config"]) {
            flags.switch_on(name);
        }
    }
    CommandLine { command: Command::named(&first_word(arguments)).unwrap_or(Command::Run), flags }
}

fn is_plain_path(argument: &OsString) -> bool {
    !matches!(argument.as_encoded_bytes(), [] | [b'-', ..])
}

/// The first argument after any global flags.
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

/// Gives an error message if the first PATH of the short form may be a command that is misspelt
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
