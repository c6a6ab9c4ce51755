//! Reads the keys of a settings file as flags, and checks each value as its flag would. Every error
//! has the line and column that it is about.

use std::any::TypeId;
use std::error::Error as _;
use std::path::{Path, PathBuf};

use anyhow::{Error, Result, anyhow};
use clap::ArgAction;
use clap::error::{ContextKind, ContextValue};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::cli::flags::{Flags, declaration};
use crate::cli::options::{OUTPUTS, Options, PATHS};
use crate::suite::{BUILTIN_PREFIX, canonical_path, collapse_dot_dot};
use crate::text::escape;

/// The number of characters of an error message that are shown. It may quote the user's text.
const MAX_MESSAGE_LENGTH: usize = 300;

/// What a settings file is read for.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    /// It supplies defaults for the whole command.
    Command,
    /// Only its keys that describe the problem in its directory are used.
    Problem,
}

#[derive(Clone, Copy)]
pub struct SettingsFile<'a> {
    pub path: &'a Path,
    pub text: &'a str,
    pub scope: Scope,
}

pub struct Key<'a> {
    pub file: SettingsFile<'a>,
    pub name: &'a str,
    offset: usize,
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> SettingsFile<'a> {
    /// The keys of one of its tables, in the order of the text.
    pub fn keys(self, table: &'a DeTable<'a>) -> Vec<Key<'a>> {
        let mut keys = Vec::new();
        for (name, value) in table {
            keys.push(Key { file: self, name: name.get_ref(), offset: name.span().start, value });
        }
        keys.sort_by_key(|key| key.offset);
        keys
    }

    /// Converts a path that is relative to the file into one that is relative to the current
    /// directory. `dir/..` is removed where that is safe, so that cases keep their usual names.
    ///
    /// A first component `~` stands for the home directory, as it does in a shell.
    pub fn resolve_path(self, path: &str) -> PathBuf {
        if let (Ok(rest), Some(home)) = (Path::new(path).strip_prefix("~"), std::env::home_dir()) {
            return home.components().chain(rest.components()).collect();
        }
        let resolved = collapse_dot_dot(&self.path.with_file_name("").join(path));
        if resolved.as_os_str().is_empty() { PathBuf::from(".") } else { resolved }
    }

    pub fn error_at(self, offset: usize, message: &str) -> Error {
        let before = &self.text[..self.text.floor_char_boundary(offset)];
        let line = before.matches('\n').count() + 1;
        let column = before.chars().rev().take_while(|&character| character != '\n').count() + 1;
        let message = escape::truncate(message, MAX_MESSAGE_LENGTH);
        anyhow!("{}:{line}:{column}: {message}", escape::path(self.path))
    }
}

impl<'a> Key<'a> {
    pub fn known_name(&self, known_names: &[&'static str]) -> Result<&'static str> {
        let name = self.name;
        known_names.iter().copied().find(|known| *known == name).ok_or_else(|| {
            let advice =
                close_match(name, known_names).map(|key| format!("; did you mean `{key}`?"));
            self.error(&format!("unknown key `{name}`{}", advice.unwrap_or_default()))
        })
    }

    /// The keys of `languages`, or of one language.
    pub fn inner_keys(&self) -> Result<Vec<Key<'a>>> {
        let advice = "write a table such as [languages.py], with `run` in it";
        Ok(self.file.keys(self.value.get_ref().as_table().ok_or_else(|| self.invalid(advice))?))
    }

    /// Adds the value to `flags` as that of the flag `name`.
    pub fn add_to(&self, flags: &mut Flags, name: &'static str) -> Result<()> {
        if declaration(name).is_some_and(|flag| !flag.get_action().takes_values()) {
            let value = self.value.get_ref().as_bool();
            if value.ok_or_else(|| self.invalid("write `true` or `false`"))? {
                flags.switch_on(name);
            }
        } else if holds_paths(name) {
            let texts = self.texts(name)?;
            if texts.is_empty() && name == PATHS {
                return Err(self.value_error("name at least one path"));
            }
            let paths = texts.iter().map(|text| self.to_path(text));
            flags.set(name, paths.collect::<Result<Vec<_>>>()?);
        } else {
            self.parse_as(name)?;
            flags.set(name, self.texts(name)?);
        }
        Ok(())
    }

    /// Parses the value as if it were the only flag, `name`.
    pub fn parse_as(&self, name: &'static str) -> Result<Options> {
        let mut flags = Flags::default();
        flags.set(name, self.texts(name)?);
        // clap's own message would speak of a flag.
        flags.parse().map_err(|error| {
            self.invalid(&match (error.source(), error.get(ContextKind::ValidValue)) {
                (Some(cause), _) => cause.to_string(),
                (_, Some(ContextValue::Strings(all))) => format!("choose from {}", all.join(", ")),
                _ => error.kind().to_string(),
            })
        })
    }

    fn texts(&self, name: &str) -> Result<Vec<String>> {
        let is_list =
            declaration(name).is_none_or(|flag| matches!(flag.get_action(), ArgAction::Append));
        let texts: Option<Vec<String>> = match self.value.get_ref().as_array().filter(|_| is_list) {
            Some(items) => items.iter().map(|item| to_text(item.get_ref(), name)).collect(),
            None => to_text(self.value.get_ref(), name).map(|text| vec![text]),
        };
        let advice = if is_list { "give a string or a list of strings" } else { "give a string" };
        let texts = texts.ok_or_else(|| self.invalid(advice))?;
        if texts.iter().any(|text| text.contains(char::REPLACEMENT_CHARACTER)) {
            return Err(self.value_error("this value is not valid UTF-8; save the file as UTF-8"));
        }
        Ok(texts)
    }

    fn to_path(&self, text: &str) -> Result<PathBuf> {
        let is_output = OUTPUTS.contains(&self.name);
        if text.is_empty() && !is_output {
            return Err(self.value_error("a path cannot be empty"));
        }
        if text == "-" || text.starts_with(BUILTIN_PREFIX) {
            return Ok(text.into());
        }
        // A repository's settings file must not be able to overwrite files outside it.
        let real_path = |text| canonical_path(&self.file.resolve_path(text));
        let is_written = is_output && self.file.scope == Scope::Command;
        if is_written && !real_path(text).starts_with(real_path(".")) {
            let message = "a report file must be inside the directory of this settings file";
            return Err(self.value_error(message));
        }
        Ok(self.file.resolve_path(text))
    }

    /// An indented line with `key = value` as the file has it. It is safe to print.
    pub fn quote(&self, table: &str) -> String {
        let line = format!("{table}{} = {}", self.name, &self.file.text[self.value.span()]);
        format!("\n  {}", escape::full_name(line.as_bytes()))
    }

    pub fn error(&self, message: &str) -> Error {
        self.file.error_at(self.offset, message)
    }

    pub fn value_error(&self, message: &str) -> Error {
        self.file.error_at(self.value.span().start, message)
    }

    fn invalid(&self, cause: &str) -> Error {
        self.value_error(&format!("invalid value for `{}`: {cause}", self.name))
    }
}

pub fn holds_paths(name: &str) -> bool {
    let path_type = TypeId::of::<PathBuf>();
    declaration(name).is_none_or(|flag| flag.get_value_parser().type_id() == path_type)
}

fn to_text(value: &DeValue, name: &str) -> Option<String> {
    // `filter = 1.10` means the text "1.10".
    let keeps_digits = ["filter", "exclude"].contains(&name);
    Some(match value {
        DeValue::String(text) => text.to_string(),
        _ if holds_paths(name) => return None,
        DeValue::Integer(number) if keeps_digits => number.to_string(),
        DeValue::Float(number) if keeps_digits => number.to_string(),
        DeValue::Integer(number) => {
            i128::from_str_radix(number.as_str(), number.radix()).ok()?.to_string()
        }
        DeValue::Float(number) => number.as_str().parse::<f64>().ok()?.to_string(),
        _ => return None,
    })
}

/// Finds the key that `name` is probably a misspelling or the start of.
fn close_match<'k>(name: &str, known_keys: &[&'k str]) -> Option<&'k str> {
    let name = name.to_lowercase().replace('_', "-");
    let edits = |known: &&str| strsim::damerau_levenshtein(&name, known);
    let is_close = |known: &&str| {
        3 * edits(known) <= known.len() || (name.len() >= 3 && known.starts_with(&name))
    };
    known_keys.iter().copied().filter(is_close).min_by_key(edits)
}
