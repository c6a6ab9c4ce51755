//! The command line, with the bare form `snakejudge PATH` made into `snakejudge run PATH`.

use std::ffi::OsString;
use std::io::ErrorKind::NotFound;
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use anstream::ColorChoice;
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};

use super::{Cli, Command, TROUBLE};
use crate::report::{Console, console};
use crate::text::escape;

/// The command, or the exit code after printing help or a usage error.
pub fn arguments(mut words: Vec<OsString>) -> Result<Command, ExitCode> {
    set_color(&words);
    let mut first = 1.min(words.len());
    while let Some(flag) =
        words.get(first).and_then(|word| word.to_str()).filter(|word| word.starts_with("--color"))
    {
        first = words.len().min(first + if flag == "--color" { 2 } else { 1 });
    }
    let bare = !words.get(first).and_then(|word| word.to_str()).is_some_and(|word| {
        is_command(word) || ["-h", "--help", "-V", "--version"].contains(&word)
    });
    if bare {
        words.insert(1.min(words.len()), "run".into());
    }

    let cli = Cli::try_parse_from(words).map_err(|error| report(&error))?;
    if let (true, Command::Run(args)) = (bare, &cli.command)
        && let Some(message) = args.cases.paths.first().and_then(|path| meant_as_a_command(path))
    {
        return Err(report(&Cli::command().error(ErrorKind::InvalidSubcommand, message)));
    }
    Ok(cli.command)
}

/// What to say if the bare form's first path may be a misplaced or mistyped command.
fn meant_as_a_command(path: &Path) -> Option<String> {
    let name = escape::path(path);
    if is_command(&name) {
        return Some(format!(
            "flags follow the command's name: write `snakejudge {name} …`, \
             or `./{name}` for a folder"
        ));
    }
    let is_missing = path.symlink_metadata().is_err_and(|error| error.kind() == NotFound);
    is_missing.then(|| format!("cannot find {name}: there is no such file, folder or command"))
}

fn is_command(word: &str) -> bool {
    word == "help" || Command::has_subcommand(word)
}

/// Done before parsing, so that it holds for help and for usage errors too.
fn set_color(words: &[OsString]) {
    let words: Vec<&str> = words
        .iter()
        .map(|word| word.to_str().unwrap_or_default())
        .take_while(|&word| word != "--")
        .collect();
    for (index, word) in words.iter().enumerate() {
        match if *word == "--color" {
            words.get(index + 1).copied()
        } else {
            word.strip_prefix("--color=")
        } {
            Some("always") => ColorChoice::Always.write_global(),
            Some("never") => ColorChoice::Never.write_global(),
            Some("auto") => ColorChoice::Auto.write_global(),
            _ => {}
        }
    }
}

fn report(error: &clap::Error) -> ExitCode {
    let message = error.render();
    if !error.use_stderr() {
        let mut out = Console::for_people();
        let _ = write!(out, "{}", message.ansi());
        return out
            .close()
            .inspect_err(console::error)
            .map_or(TROUBLE.into(), |()| ExitCode::SUCCESS);
    }
    // The message quotes arguments, and a shell's `*` makes arguments of anybody's file names.
    let plain = message.to_string();
    let inert: String = plain.lines().map(|line| escape::text(line) + "\n").collect();
    console::aside(if inert == plain { message.ansi().to_string() } else { inert }.trim_end());
    TROUBLE.into()
}
