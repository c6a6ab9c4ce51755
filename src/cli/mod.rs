//! The command line: from arguments to an exit code.
//!
//! `parse` and `settings` read flags, `resolve` turns them into plain data that says what to do,
//! and `commands` does it.

mod command;
mod commands;
mod flags;
mod open;
mod options;
mod parse;
mod reports;
mod resolve;
mod settings;
mod watch;

use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;
use clap::{ColorChoice, ValueEnum};

use crate::judge::Ending;
use crate::os;
use crate::report::{Console, console, show_builds};
use crate::spec::Format;
use crate::text::escape;
use crate::text::style::{DIM, paint};
use command::Command;
use commands::session::Session;
use flags::CommandLine;

pub fn main() -> ExitCode {
    let arguments = os::paths::expanded_arguments();
    let readable = parse::readable_flags(&arguments);
    let color = readable.flags.values("color").first();
    set_color(color.and_then(|name| ColorChoice::from_str(name.to_str()?, false).ok()));

    let ending = match parse::parse(arguments) {
        Ok(line) => reports::conclude(&line, execute(&line)),
        Err(error) if error.use_stderr() => {
            let ending = print_usage_error(&error);
            reports::requested(&readable).write(&ending);
            ending
        }
        Err(help) => print_help(&help).unwrap_or_else(|error| {
            console::error(&error);
            Ending::of_error(&error)
        }),
    };
    ending.exit_code().into()
}

fn execute(line: &CommandLine) -> Result<Ending> {
    if line.command == Command::Completions {
        return print_completions(line);
    }
    let session = Session::new(line, Default::default())?;
    let (options, settings) = (session.options(), &session.resolver.settings);
    set_color(options.color);
    if settings.path.is_some() {
        console::print_to_stderr(paint(DIM, &settings.announcement));
    }
    if !options.report_files().is_empty() {
        reports::requested(line).retire_earlier_files();
    }
    os::catch_interrupts()?;
    show_builds();
    if options.watch {
        return watch::execute(line, &session.resolver);
    }
    commands::execute(&session, &mut Default::default())
}

fn set_color(choice: Option<ColorChoice>) {
    match choice {
        Some(ColorChoice::Always) => anstream::ColorChoice::Always.write_global(),
        Some(ColorChoice::Never) => anstream::ColorChoice::Never.write_global(),
        Some(ColorChoice::Auto) | None => {}
    }
}

fn print_help(help: &clap::Error) -> Result<Ending> {
    let mut out = Console::for_format(Format::Human);
    write!(out, "{}", help.render().ansi())?;
    out.close().map(|()| Ending::Pass)
}

/// The message quotes arguments, and a shell's `*` can turn any file name into an argument. If one
/// has control characters, the message is printed escaped and without colours.
fn print_usage_error(error: &clap::Error) -> Ending {
    let message = error.render();
    let plain = message.to_string();
    let escaped: String = plain.lines().map(|line| escape::text(line) + "\n").collect();
    let safe_message = if escaped == plain { message.ansi().to_string() } else { escaped.clone() };
    console::print_to_stderr(safe_message.trim_end());
    Ending::Error(escaped.trim_start_matches("error: ").trim_end().to_owned())
}

fn print_completions(line: &CommandLine) -> Result<Ending> {
    let name = line.flags.values(options::PATHS)[0].to_string_lossy();
    let shell: clap_complete::Shell = name.parse().map_err(anyhow::Error::msg)?;
    let mut out = Console::plain();
    clap_complete::generate(shell, &mut parse::parser(None), "snakejudge", &mut out);
    out.close().map(|()| Ending::Pass)
}
