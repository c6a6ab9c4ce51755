//! Parses the text of a settings file, and gives every error the line and column that it is about.

use std::path::{Component, Path, PathBuf};

use anyhow::{Error, Result, anyhow};
use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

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

    pub fn parse_what_is_valid(path: &'a Path, text: &'a str) -> SettingsFile<'a> {
        SettingsFile { path, text, table: DeTable::parse_recoverable(text).0 }
    }

    pub fn value(&self, key_path: &[&str]) -> Option<&DeValue<'a>> {
        self.entry(key_path).map(|(_, value)| value.get_ref())
    }

    /// Checks the keys of the table at `table_path`, which is empty for the top level.
    pub fn reject_unknown_keys(&self, table_path: &[&str], known_keys: &[&str]) -> Result<()> {
        let table =
            self.value(table_path).and_then(DeValue::as_table).unwrap_or(self.table.get_ref());
        let unknown_keys = table.keys().filter(|key| !known_keys.contains(&&**key.get_ref()));
        let Some(key) = unknown_keys.min_by_key(|key| key.span().start) else { return Ok(()) };

        let name: &str = key.get_ref();
        let message = match close_match(name, known_keys) {
            Some(known) => format!("unknown key `{name}`; did you mean `{known}`?"),
            None => format!("unknown key `{name}`"),
        };
        Err(error_at(self.path, self.text, key.span().start, &message))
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

    pub fn invalid_value(&self, key_path: &[&str], cause: &str) -> Error {
        let key = key_path.last().unwrap_or(&"");
        self.value_error(key_path, &format!("invalid value for `{key}`: {cause}"))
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

fn error_at(path: &Path, text: &str, offset: usize, message: &str) -> Error {
    let before = &text[..text.floor_char_boundary(offset)];
    let line = before.matches('\n').count() + 1;
    let column = before.chars().rev().take_while(|&character| character != '\n').count() + 1;
    let message = escape::truncate(message, MAX_MESSAGE_LENGTH);
    anyhow!("{}:{line}:{column}: {message}", escape::path(path))
}
