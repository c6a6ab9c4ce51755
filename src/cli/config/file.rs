//! Parses the text of a settings file, and gives every error the line and column that it is about.

use std::path::{Component, Path, PathBuf};

use anyhow::{Error, Result, anyhow};
use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue, Deserializer};

use super::keys::{Config, FLAGS_WITHOUT_A_KEY, LanguageConfig, PathKey};
use super::values::key_names;
use crate::suite::{BUILTIN_PREFIX, canonical_path};
use crate::text::escape;

/// The number of characters of an error message that are shown. It may quote the user's text.
const MAX_MESSAGE_LENGTH: usize = 300;

/// A key of the file, and its value.
type Entry<'t, 'a> = (&'t Spanned<DeString<'a>>, &'t Spanned<DeValue<'a>>);

/// A settings file that is valid TOML.
///
/// Its methods name a key by its path, such as `["languages", "py", "run"]`.
pub struct SettingsFile<'a> {
    path: &'a Path,
    text: &'a str,
    table: Spanned<DeTable<'a>>,
}

impl<'a> SettingsFile<'a> {
    pub fn parse(path: &'a Path, text: &'a str) -> Result<SettingsFile<'a>> {
        match DeTable::parse(text) {
            Ok(table) => Ok(SettingsFile { path, text, table }),
            Err(error) => {
                let offset = error.span().unwrap_or_default().start;
                Err(error_at(path, text, offset, error.message()))
            }
        }
    }

    /// Checks every key, and returns the settings with their paths relative to the current
    /// directory.
    pub fn to_config(&self) -> Result<Config> {
        let mut config = self.deserialize()?;
        for key in config.path_keys() {
            self.resolve_paths(key)?;
        }
        Ok(config)
    }

    /// Does the same for the file of a problem directory, whose keys for reports are never used.
    pub fn to_problem_config(&self) -> Result<Config> {
        let mut config = self.deserialize()?;
        for key in config.path_keys().into_iter().filter(|key| !key.is_output) {
            self.resolve_paths(key)?;
        }
        Ok(config)
    }

    fn deserialize(&self) -> Result<Config> {
        self.reject_unknown_keys()?;
        if let Some(offset) = self.table.get_ref().values().find_map(find_undecoded_string) {
            let message = "this value is not valid UTF-8; save the file as UTF-8";
            return Err(error_at(self.path, self.text, offset, message));
        }
        let mut table = self.table.clone();
        for key in ["filter", "exclude"] {
            if let Some(value) = table.get_mut().get_mut(key) {
                numbers_to_strings(value.get_mut());
            }
        }
        let config = Config::deserialize(Deserializer::from(table)).map_err(|error| {
            let offset = error.span().unwrap_or_default().start;
            let message = match key_at(self.table.get_ref(), offset) {
                Some(key) => format!("invalid value for `{key}`: {}", error.message()),
                None => error.message().to_owned(),
            };
            error_at(self.path, self.text, offset, &message)
        })?;

        if config.paths.is_empty() && self.entry(&["paths"]).is_some() {
            return Err(self.value_error(&["paths"], "name at least one path"));
        }
        Ok(config)
    }

    fn reject_unknown_keys(&self) -> Result<()> {
        let table = self.table.get_ref();
        self.reject_keys_other_than(table, key_names::<Config>())?;
        let languages = table.get("languages").and_then(|value| value.get_ref().as_table());
        for language in languages.into_iter().flat_map(DeTable::values) {
            if let Some(language) = language.get_ref().as_table() {
                self.reject_keys_other_than(language, key_names::<LanguageConfig>())?;
            }
        }
        Ok(())
    }

    /// serde would also reject an unknown key, but it would list every key instead of suggesting
    /// one.
    fn reject_keys_other_than(&self, table: &DeTable, known_keys: &[&str]) -> Result<()> {
        let unknown_keys = table.keys().filter(|key| !known_keys.contains(&&**key.get_ref()));
        let Some(key) = unknown_keys.min_by_key(|key| key.span().start) else { return Ok(()) };

        let name: &str = key.get_ref();
        let message = if FLAGS_WITHOUT_A_KEY.contains(&name) {
            format!("`--{name}` cannot be set in this file: give it as a flag")
        } else if let Some(known) = close_match(name, known_keys) {
            format!("unknown key `{name}`; did you mean `{known}`?")
        } else {
            format!("unknown key `{name}`")
        };
        Err(error_at(self.path, self.text, key.span().start, &message))
    }

    fn resolve_paths(&self, key: PathKey) -> Result<()> {
        for path in key.paths {
            let text = path.to_string_lossy();
            if text.is_empty() && !key.is_output {
                return Err(self.value_error(&[key.name], "a path cannot be empty"));
            }
            if text == "-" || text.starts_with(BUILTIN_PREFIX) {
                continue;
            }
            *path = self.resolve_path(path);

            // A repository's settings file must not be able to overwrite files outside it.
            let directory = || canonical_path(&self.resolve_path(Path::new(".")));
            if key.is_output && !canonical_path(path).starts_with(directory()) {
                let message =
                    "a report file must be inside the directory that contains this settings file";
                return Err(self.value_error(&[key.name], message));
            }
        }
        Ok(())
    }

    /// Converts a path that is relative to the file into one that is relative to the current
    /// directory. `dir/..` is removed where that is safe, so that cases keep their usual names.
    ///
    /// A first component `~` stands for the home directory, as it does in a shell.
    pub fn resolve_path(&self, path: &Path) -> PathBuf {
        if let Ok(rest) = path.strip_prefix("~")
            && let Some(home) = std::env::home_dir()
        {
            return home.components().chain(rest.components()).collect();
        }
        let mut resolved = PathBuf::new();
        for component in self.path.with_file_name("").join(path).components() {
            let ends_in_real_directory =
                || resolved.file_name().is_some() && !resolved.is_symlink();
            if component == Component::ParentDir && ends_in_real_directory() {
                resolved.pop();
            } else {
                resolved.push(component);
            }
        }
        if resolved.as_os_str().is_empty() { PathBuf::from(".") } else { resolved }
    }

    /// Returns `key = value` as the file has it, in a form that is safe to print.
    pub fn quote(&self, key_path: &[&str]) -> Option<String> {
        let (_, value) = self.entry(key_path)?;
        let line = format!("{} = {}", key_path.join("."), &self.text[value.span()]);
        Some(escape::full_name(line.as_bytes()))
    }

    /// Returns the offset of a key in the text, or 0 if the file does not have it.
    pub fn key_offset(&self, key_path: &[&str]) -> usize {
        self.entry(key_path).map_or(0, |(key, _)| key.span().start)
    }

    /// Returns an error that points at a key.
    pub fn key_error(&self, key_path: &[&str], message: &str) -> Error {
        error_at(self.path, self.text, self.key_offset(key_path), message)
    }

    /// Returns an error that points at the value of a key.
    pub fn value_error(&self, key_path: &[&str], message: &str) -> Error {
        let offset = self.entry(key_path).map_or(0, |(_, value)| value.span().start);
        error_at(self.path, self.text, offset, message)
    }

    fn entry(&self, key_path: &[&str]) -> Option<Entry<'_, 'a>> {
        let (last_key, outer_keys) = key_path.split_last()?;
        let mut table = self.table.get_ref();
        for key in outer_keys {
            table = table.get(*key)?.get_ref().as_table()?;
        }
        table.get_key_value(*last_key)
    }
}

/// Returns the key that `name` is probably a misspelling or the start of.
fn close_match<'k>(name: &str, known_keys: &[&'k str]) -> Option<&'k str> {
    let name = name.to_lowercase().replace('_', "-");
    let edits = |known: &&str| strsim::damerau_levenshtein(&name, known);
    let is_close = |known: &&str| {
        3 * edits(known) <= known.len() || (name.len() >= 3 && known.starts_with(&name))
    };
    known_keys.iter().copied().filter(is_close).min_by_key(edits)
}

/// Replaces numbers by their digits as written, so that `filter = 1.10` means the text "1.10".
fn numbers_to_strings(value: &mut DeValue) {
    match value {
        DeValue::Integer(number) => *value = DeValue::String(number.to_string().into()),
        DeValue::Float(number) => *value = DeValue::String(number.to_string().into()),
        DeValue::Array(items) => {
            for item in items.iter_mut() {
                numbers_to_strings(item.get_mut());
            }
        }
        _ => {}
    }
}

/// Returns the innermost key whose value contains `offset`.
fn key_at<'t>(table: &'t DeTable, offset: usize) -> Option<&'t str> {
    table.iter().find_map(|(key, value)| {
        let inner_key = value.get_ref().as_table().and_then(|inner| key_at(inner, offset));
        inner_key.or_else(|| value.span().contains(&offset).then_some(&**key.get_ref()))
    })
}

fn error_at(path: &Path, text: &str, offset: usize, message: &str) -> Error {
    let before = &text[..text.floor_char_boundary(offset)];
    let line = before.matches('\n').count() + 1;
    let column = before.chars().rev().take_while(|&character| character != '\n').count() + 1;
    let message = escape::truncate(message, MAX_MESSAGE_LENGTH);
    anyhow!("{}:{line}:{column}: {message}", escape::path(path))
}

/// Returns the offset of a string in `value` that had bytes which could not be decoded. Such bytes
/// are harmless only in a comment.
fn find_undecoded_string(value: &Spanned<DeValue>) -> Option<usize> {
    match value.get_ref() {
        DeValue::String(text) if text.contains(char::REPLACEMENT_CHARACTER) => {
            Some(value.span().start)
        }
        DeValue::Array(items) => items.iter().find_map(find_undecoded_string),
        DeValue::Table(table) => table.values().find_map(find_undecoded_string),
        _ => None,
    }
}
