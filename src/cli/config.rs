//! `snakejudge.toml`: defaults for flags, and the user's languages.
//!
//! Keys are looked up among the flags as clap knows them, so a new flag needs nothing here.

use std::any::TypeId;
use std::error::Error;
use std::ffi::OsString;
use std::io::ErrorKind::NotFound;
use std::ops::Range;
use std::path::{Component, Path, PathBuf};

use anyhow::{Result, anyhow};
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Command};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::values::Destination;
use crate::program::Language;
use crate::suite::{BUILTIN_PREFIX, SizeLimit, canonical_path, open_regular, read_limited};
use crate::text::{decode, escape};

pub const NAME: &str = "snakejudge.toml";
const SIZE_LIMIT: SizeLimit = SizeLimit { bytes: 1 << 20, help: "" };

/// The flags that change what a command does, and so must be asked for each time.
const NO_KEY: &[&str] =
    &["fix", "force", "dry-run", "add", "save", "list", "watch", "config", "no-config", "help"];

pub type Value<'a> = Spanned<DeValue<'a>>;

/// The text of a settings file.
pub struct Config {
    pub path: PathBuf,
    text: String,
}

/// What a file means for one command line.
#[derive(Default)]
pub struct Applied {
    /// The id of each flag that gets a default, and its values.
    pub defaults: Vec<(clap::Id, Vec<OsString>)>,
    pub languages: Vec<Language>,
    /// Its `paths`, whether or not the command line has any.
    pub paths: Vec<PathBuf>,
    /// What it says of programs, as `key = value`.
    pub programs: Vec<String>,
}

impl Config {
    /// The file that was named, or else the usual one if it is there.
    pub fn read(named: Option<&Path>) -> Result<Option<Config>> {
        let path = named.unwrap_or(Path::new(NAME));
        if named.is_none() && path.symlink_metadata().is_err_and(|error| error.kind() == NotFound) {
            return Ok(None);
        }
        let bytes = read_limited(open_regular(path), SIZE_LIMIT)
            .map_err(|diagnostic| anyhow!("{}: {}", escape::path(path), diagnostic.message))?;
        Ok(Some(Config { path: path.to_owned(), text: decode(&bytes).0.into_owned() }))
    }

    /// Checks the whole file against `all` commands, and gives what holds for `command`, whose
    /// command line is `typed`.
    pub fn apply(&self, all: &Command, command: &Command, typed: &ArgMatches) -> Result<Applied> {
        let table = DeTable::parse(&self.text)
            .map_err(|error| self.error(error.span().unwrap_or(0..0), error.message()))?;
        let mut entries: Vec<_> = table.get_ref().iter().collect();
        entries.sort_by_key(|(key, _)| key.span().start);

        let (mut applied, mut taken) = (Applied::default(), Vec::new());
        for (key, value) in entries {
            let name: &str = key.get_ref();
            if name == "languages" {
                applied.languages = super::languages::read(self, value, &mut applied.programs)?;
                continue;
            }
            let flags = || all.get_subcommands().flat_map(Command::get_arguments);
            let mut tries = flags()
                .filter(|flag| key_of(flag) == Some(name))
                .map(|flag| self.values(flag, value));
            let first = tries.next().ok_or_else(|| match NO_KEY.contains(&name) {
                true => self.error(key.span(), format!("`--{name}` has no key: give it as a flag")),
                false => self.unknown(key, flags().filter_map(key_of).chain(["languages"])),
            })?;
            first.or_else(|error| tries.find_map(Result::ok).ok_or(error))?;

            let flag = command.get_arguments().find(|flag| key_of(flag) == Some(name));
            let Some((flag, Ok(values))) = flag.map(|flag| (flag, self.values(flag, value))) else {
                continue;
            };
            let is_rival = |other: &&Arg| {
                let against = |one, other| command.get_arg_conflicts_with(one).contains(&other);
                against(flag, *other) || against(*other, flag)
            };
            let is_typed = |flag: &Arg| {
                typed.value_source(flag.get_id().as_str()) == Some(ValueSource::CommandLine)
            };
            if values.is_empty() {
                continue;
            }
            if let Some(rival) = taken.iter().copied().find(is_rival).and_then(key_of) {
                return Err(
                    self.error(key.span(), format!("`{name}` cannot be set with `{rival}`"))
                );
            }
            taken.push(flag);
            if flag.is_positional() {
                applied.paths = values.iter().map(PathBuf::from).collect();
            }
            if !is_typed(flag) && !command.get_arguments().filter(is_rival).any(is_typed) {
                if (takes::<PathBuf>(flag) || takes::<String>(flag)) && !flag.is_positional() {
                    applied.programs.push(self.shown(name, value));
                }
                applied.defaults.push((flag.get_id().clone(), values));
            }
        }
        Ok(applied)
    }

    /// A key's value as the flag's own. There are none for a switch that is off.
    fn values(&self, flag: &Arg, value: &Value) -> Result<Vec<OsString>> {
        let is_list = matches!(flag.get_action(), ArgAction::Append);
        match value.get_ref() {
            DeValue::Array(items) if items.is_empty() && flag.is_positional() => {
                Err(self.error(value.span(), "name at least one path"))
            }
            DeValue::Array(items) if is_list => {
                items.iter().map(|item| self.word(flag, item)).collect()
            }
            _ if flag.get_action().takes_values() => Ok(vec![self.word(flag, value)?]),
            DeValue::Boolean(on) => Ok(on.then(|| "true".into()).into_iter().collect()),
            _ => Err(self.error(value.span(), "this must be true or false")),
        }
    }

    fn word(&self, flag: &Arg, value: &Value) -> Result<OsString> {
        let is_path = takes::<PathBuf>(flag) || takes::<Destination>(flag);
        let text = self.text_of(value, is_path || takes::<String>(flag))?;
        let alone = Arg::new("value").long("value").value_parser(flag.get_value_parser().clone());
        let parsed =
            Command::new("").arg(alone).try_get_matches_from(["", &format!("--value={text}")]);
        if let Err(error) = parsed {
            let choices = flag.get_possible_values();
            let choices: Vec<&str> = choices.iter().map(|choice| choice.get_name()).collect();
            let why = match error.source() {
                Some(cause) => cause.to_string(),
                None if choices.is_empty() => error.kind().to_string(),
                None => format!("choose from {}", choices.join(", ")),
            };
            let key = key_of(flag).unwrap_or_default();
            return Err(
                self.error(value.span(), format!("`{text}` is no value for `{key}`: {why}"))
            );
        }
        if !is_path || text == "-" || text.starts_with(BUILTIN_PREFIX) {
            return Ok(text.into());
        }
        let path = self.resolve(&text);
        if takes::<Destination>(flag)
            && !canonical_path(&path).starts_with(canonical_path(&self.resolve(".")))
        {
            return Err(self.error(value.span(), "a report must stay under this file's folder"));
        }
        Ok(path.into())
    }

    /// A string or, unless it `must_be_text`, a number.
    pub fn text_of(&self, value: &Value, must_be_text: bool) -> Result<String> {
        match value.get_ref() {
            DeValue::String(text) => Ok(text.to_string()),
            DeValue::Integer(number) if !must_be_text => Ok(number.to_string()),
            DeValue::Float(number) if !must_be_text => Ok(number.to_string()),
            other => {
                let wanted =
                    if must_be_text { "text in quotes" } else { "a number, or text in quotes" };
                Err(self.error(
                    value.span(),
                    format!("this must be {wanted}, not this {}", other.type_str()),
                ))
            }
        }
    }

    /// A path in the file as one from the current folder, so that cases keep their usual names.
    pub fn resolve(&self, path: &str) -> PathBuf {
        let joined = self.path.with_file_name("").join(path);
        let mut short = PathBuf::new();
        for part in joined.components() {
            if part == Component::ParentDir && short.file_name().is_some() && !short.is_symlink() {
                short.pop();
            } else {
                short.push(part);
            }
        }
        if short.as_os_str().is_empty() { ".".into() } else { short }
    }

    pub fn shown(&self, key: &str, value: &Value) -> String {
        escape::full_name(format!("{key} = {}", &self.text[value.span()]).as_bytes())
    }

    pub fn unknown<'k>(
        &self,
        key: &Spanned<impl AsRef<str>>,
        known: impl Iterator<Item = &'k str>,
    ) -> anyhow::Error {
        let name = key.get_ref().as_ref();
        let nearest = known.max_by_key(|known| (strsim::jaro_winkler(name, known) * 1e6) as u32);
        let nearest = nearest.unwrap_or_default();
        self.error(key.span(), format!("there is no key `{name}`; the nearest is `{nearest}`"))
    }

    pub fn error(&self, at: Range<usize>, message: impl AsRef<str>) -> anyhow::Error {
        let before = &self.text[..self.text.floor_char_boundary(at.start)];
        let line = before.matches('\n').count() + 1;
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        anyhow!(
            "{}:{line}:{column}: {}",
            escape::path(&self.path),
            escape::truncate(message.as_ref(), 300)
        )
    }
}

fn key_of(flag: &Arg) -> Option<&str> {
    let positional = (flag.get_id() == "paths").then_some("paths");
    flag.get_long().or(positional).filter(|name| !NO_KEY.contains(name))
}

fn takes<T: 'static>(flag: &Arg) -> bool {
    flag.get_value_parser().type_id() == TypeId::of::<T>()
}
