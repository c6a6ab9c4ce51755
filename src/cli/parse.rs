//! The command line, with the bare form `snakejudge PATH` made into `snakejudge run PATH`.

use std::ffi::OsString;
use std::io::ErrorKind::NotFound;
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use anstream::ColorChoice;
use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{ArgMatches, Args, CommandFactory, FromArgMatches, Id, Subcommand};

use super::config::Config;
use super::settings::Context;
use super::{Cli, Command, Global, TROUBLE, parts, run};
use crate::report::{Console, console};
use crate::text::escape;
use crate::text::style::{DIM, paint};

/// The flags that may stand before a command's name, and how many words each takes.
const GLOBAL: [(&str, usize); 3] = [("--color", 2), ("--config", 2), ("--no-config", 1)];

pub fn parser() -> clap::Command {
    Cli::command().mut_subcommands(parts::shows).mut_subcommand("run", run::grouped)
}

/// The command, or the exit code after printing help or an error.
pub fn arguments(mut words: Vec<OsString>) -> Result<(Command, Context), ExitCode> {
    set_color(&words);
    let mut first = 1.min(words.len());
    while let Some(word) = words.get(first).map(|word| word.to_string_lossy())
        && let Some((flag, length)) = GLOBAL.iter().find(|(flag, _)| word.starts_with(flag))
    {
        first = words.len().min(first + if word == *flag { *length } else { 1 });
    }
    let bare = !words.get(first).and_then(|word| word.to_str()).is_some_and(|word| {
        is_command(word) || ["-h", "--help", "-V", "--version"].contains(&word)
    });
    if bare {
        words.insert(1.min(words.len()), "run".into());
    }

    // Describing every command takes as long as judging a small suite, so `run` is tried alone.
    let run = run::Args::augment_args(clap::Command::new("run"));
    let quick =
        Global::augment_args(clap::Command::new("")).subcommand(run).subcommand_required(true);
    let typed =
        quick.try_get_matches_from(&words).or_else(|_| parser().try_get_matches_from(&words));
    let typed = typed.map_err(|error| report(&error))?;
    let (cli, context) = with_config(&words, &typed).map_err(|error| {
        console::error(&error);
        ExitCode::from(TROUBLE)
    })?;
    let is_typed = context.was_typed("paths");
    if let (true, Command::Run(args)) = (bare && is_typed, &cli.command)
        && let Some(message) = args.cases.paths.first().and_then(|path| meant_as_a_command(path))
    {
        return Err(report(&parser().error(ErrorKind::InvalidSubcommand, message)));
    }
    Ok((cli.command, context))
}

/// If there is a settings file, parses the words again with its keys as the flags' defaults.
fn with_config(words: &[OsString], all_typed: &ArgMatches) -> anyhow::Result<(Cli, Context)> {
    let cli = Cli::from_arg_matches(all_typed)?;
    let (name, typed) = all_typed.subcommand().unwrap_or(("", all_typed));
    let is_typed = |id: &&Id| typed.value_source(id.as_str()) == Some(ValueSource::CommandLine);
    let mut context = Context {
        command: name.into(),
        typed: typed.ids().filter(is_typed).cloned().collect(),
        ..Context::default()
    };
    if cli.global.no_config || name == "completions" {
        context.config_flags.push("--no-config".into());
        return Ok((cli, context));
    }
    context
        .config_flags
        .extend(cli.global.config.iter().flat_map(|path| ["--config".into(), path.into()]));
    let Some(config) = Config::read(cli.global.config.as_deref())? else {
        return Ok((cli, context));
    };

    let mut all = parser();
    all.build();
    let applied = config.apply(&all, all.find_subcommand(name).unwrap_or(&all), typed)?;
    let mut parser = self::parser();
    for (id, values) in applied.defaults {
        let set = |command: clap::Command| command.mut_arg(&id, |flag| flag.default_values(values));
        let is_global = parser.get_arguments().any(|flag| *flag.get_id() == id);
        parser = if is_global { set(parser) } else { parser.mut_subcommand(name, set) };
    }
    let cli = Cli::from_arg_matches(&parser.try_get_matches_from(words)?)?;
    set_color(&[format!("--color={}", cli.global.color).into()]);
    let programs: String = applied.programs.iter().map(|key| format!("\n  {key}")).collect();
    console::aside(paint(DIM, format!("settings from {}{programs}", escape::path(&config.path))));
    Ok((
        cli,
        Context {
            config: Some(config.path),
            languages: applied.languages,
            paths: applied.paths,
            ..context
        },
    ))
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
    let is_a_word = name != "-" && !name.contains(['/', '#', ':']);
    let is_missing =
        is_a_word && path.symlink_metadata().is_err_and(|error| error.kind() == NotFound);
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
