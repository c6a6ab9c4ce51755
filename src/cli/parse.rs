//! Parses the command line, and builds its help pages. `snakejudge PATH` is short for
//! `snakejudge run PATH`.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use clap::builder::PossibleValuesParser;
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ValueEnum, value_parser};

use super::command::{Command, GLOBAL_FLAGS, split_section};
use super::flags::{CommandLine, Flags, declaration};
use super::options::{ABOUT_REPORTS, CONFLICTS, PATHS};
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

const USAGE: &str = "snakejudge [run] [OPTIONS] [PATH]...\n       snakejudge <COMMAND> [OPTIONS]";

const EXAMPLES: [&str; 8] = [
    "snakejudge cases            Judge a directory of .in/.out pairs",
    "snakejudge 16928.cpp        Judge your own solution",
    "snakejudge stress 16928.py  Find a board that your solution gets wrong",
    "snakejudge add              Paste a case of your own",
    "snakejudge check mine       Validate the cases that you wrote",
    "snakejudge cases -s class   Judge a directory or zip of solutions",
    "snakejudge verify           Judge every solution in a repository",
    "snakejudge run -h           Show the main options for judging",
];

const EXIT_CODES: [&str; 2] =
    ["Success", "A case failed, a file has an error, or a counterexample was found"];

const SHORT_RUN_FOOTER: &str = "\
Examples:
  snakejudge main.py       Judge your solution
  snakejudge mine main.py  Judge it on the cases in mine/
  snakejudge run --help    Show all the options and the exit codes";

const SHORT_TEMPLATE: &str = "\
{about}

Commands:
{subcommands}

Examples:
  snakejudge cases          Judge a directory of .in/.out pairs
  snakejudge cases main.py  Judge your solution on them
  snakejudge 16928.cpp      Judge it on the built-in cases
  snakejudge run -h         Show the main options
  snakejudge --help         Show more examples, and the exit codes";

const PROBLEM_DIRECTORIES: &str = "\
The names in a problem directory:
  1.in, 1.out, tests/                   Cases
  correct*, rejected*                   Solutions that must pass, or must fail
  generator*, singlegen*                Programs that print inputs
  validator.*, checker.*, interactor.*  Programs that check inputs and outputs
  metadata.yaml, snakejudge.toml        Limits and settings
  problem.yaml                          A Kattis package

";

/// A parser for only one command is quicker to build.
pub fn parser(only: Option<Command>) -> clap::Command {
    let commands = only.as_ref().map_or(Command::value_variants(), std::slice::from_ref);
    clap::Command::new("snakejudge")
        .version(env!("CARGO_PKG_VERSION"))
        .about("A fast, strict judge for Snakes and Ladders (Baekjoon 16928)")
        .override_usage(USAGE)
        .after_help(PROBLEM_DIRECTORIES.to_owned() + &footer(&EXAMPLES, &EXIT_CODES))
        .subcommand_required(true)
        .subcommands(commands.iter().filter_map(|&command| subcommand(command)))
        .args(flags_in(&[GLOBAL_FLAGS], Command::Run).map(|flag| flag.global(true)))
}

/// The parser for `-h` and `run -h`. Their help fits a terminal of 80 by 24, so that the flags
/// which a beginner needs do not scroll out of sight.
fn short_help_parser() -> clap::Command {
    let shorten = |flag: Arg| match flag.get_help_heading() {
        Some(_) => flag.hide(true),
        None if flag.is_positional() => flag.help("Directories of cases, and your source file"),
        None => flag,
    };
    (parser(None).help_template(SHORT_TEMPLATE).mut_args(shorten))
        .mut_subcommand("run", |run| run.after_help(SHORT_RUN_FOOTER).mut_args(shorten))
}

fn subcommand(command: Command) -> Option<clap::Command> {
    let (variant, usage) = (command.to_possible_value()?, command.usage());
    let argument = Arg::new(PATHS)
        .value_name(usage.argument.trim_matches(['[', ']', '.']))
        .help(usage.argument_help)
        .required(!usage.argument.starts_with('['))
        .action(if usage.argument.ends_with("...") { ArgAction::Append } else { ArgAction::Set });
    let argument = match command {
        Command::Completions => argument.value_parser(value_parser!(clap_complete::Shell)),
        _ => argument.value_parser(value_parser!(PathBuf)),
    };
    let directories = if command.uses("library") { PROBLEM_DIRECTORIES } else { "" };
    let parser = clap::Command::new(variant.get_name().to_owned())
        .about(variant.get_help()?.clone())
        .after_help(directories.to_owned() + &footer(usage.examples, usage.exit_codes));
    Some(parser.arg(argument).args(flags_in(usage.sections, command)))
}

fn flags_in(sections: &'static [&str], command: Command) -> impl Iterator<Item = Arg> {
    let to_flag = move |heading: &'static str, name: &str| {
        let mut flag = declaration(name)?.clone();
        if heading != "Options" {
            flag = flag.help_heading(heading);
        }
        if let Some(help) = command.own_help(name) {
            flag = flag.help(help);
        }
        if name == "format" {
            let formats = command.formats().iter().filter_map(ValueEnum::to_possible_value);
            flag = flag.value_parser(PossibleValuesParser::new(formats));
        }
        let conflicts =
            CONFLICTS.iter().filter(|[first, other]| *first == name && command.has_flag(other));
        Some(flag.conflicts_with_all(conflicts.map(|[_, other]| other.replace('-', "_"))))
    };
    let flags = sections.iter().flat_map(move |section| {
        let (heading, names) = split_section(section);
        names.filter_map(move |name| to_flag(heading, name))
    });
    flags.enumerate().map(|(position, flag)| flag.display_order(position))
}

fn footer(examples: &[&str], exit_codes: &[&str]) -> String {
    let mut text = format!("Examples:\n  {}\n\nExit codes:\n", examples.join("\n  "));
    for (code, meaning) in exit_codes.iter().enumerate() {
        text += &format!("  {code}    {meaning}\n");
    }
    text + "  2    The command could not do its job; standard error says why\n  130  Interrupted by Ctrl-C"
}

#[cfg(test)]
mod tests {
    #[test]
    fn clap_accepts_the_declarations() {
        super::parser(None).debug_assert();
    }
}
