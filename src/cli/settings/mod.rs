//! The settings file, `snakejudge.toml`. It holds defaults for flags, and the user's languages.
//!
//! The file is a stored format, so a flag that has been released as a key can never be removed.

mod file;
mod keys;
mod languages;

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::command::Command;
use super::flags::Flags;
use super::options::{ABOUT_REPORTS, PROBLEM_KEYS};
use crate::program::Language;
use crate::suite::{Inventory, MAX_SETTINGS_SIZE};
use crate::text::escape;
use file::SettingsFile;
pub use keys::Scope;

pub const FILE_NAME: &str = "snakejudge.toml";

/// The keys that lead to a program, or to another file that decides a verdict.
const ANNOUNCED_KEYS: [&str; 11] = [
    "solution",
    "command",
    "build-flags",
    "package",
    "generator",
    "reference",
    "validator",
    "checker",
    "interactor",
    "library",
    "baseline",
];

/// The keys that one file cannot set together, for a command that uses both.
const CONFLICTING_KEYS: [[&str; 2]; 3] =
    [["solution", "command"], ["quiet", "verbose"], ["fail-fast", "max-fail"]];

/// The contents of a settings file. They are all empty if there is none.
#[derive(Clone, Default)]
pub struct Settings {
    pub path: Option<PathBuf>,
    /// Their paths are relative to the current directory.
    pub flags: Flags,
    pub languages: Vec<Language>,
    /// Names the file and the programs in it. The file can make snakejudge run any program, so the
    /// user is always told about it.
    pub announcement: String,
}

impl Settings {
    /// Reads the file that the `typed` flags select, if there is one.
    pub fn of_user(command: Command, typed: &Flags, inventory: &Inventory) -> Result<Settings> {
        match users_file(typed, inventory) {
            Some(path) => Settings::read(path, Scope::Command, command, typed, inventory),
            None => Ok(Settings::default()),
        }
    }

    pub fn read(
        path: &Path,
        scope: Scope,
        command: Command,
        typed: &Flags,
        inventory: &Inventory,
    ) -> Result<Settings> {
        let text = inventory.read_text(path, MAX_SETTINGS_SIZE)?;
        let file = SettingsFile::parse(path, &text)?;
        let mut flags = keys::to_flags(&file, scope)?;
        if scope == Scope::Problem {
            flags = flags.filtered(|name| PROBLEM_KEYS.contains(&name));
        }
        for mut keys in CONFLICTING_KEYS {
            if keys.iter().all(|key| flags.has(key) && command.has_flag(key)) {
                keys.sort_by_key(|key| file.key_offset(&[key]));
                let [first, second] = keys;
                let message = format!("`{second}` cannot be set with `{first}`");
                return Err(file.key_error(&[second], &message));
            }
        }

        let is_in_effect = |key: &&str| flags.has(key) && command.uses(key) && !typed.replaces(key);
        let mut lines = vec![format!("settings from {}", escape::path(path))];
        lines.extend(
            ANNOUNCED_KEYS.into_iter().filter(is_in_effect).flat_map(|key| file.quote(&[key])),
        );
        let mut languages = Vec::new();
        for name in languages::names(&file)? {
            languages.push(languages::to_language(name, &file)?);
            lines.extend(
                ["build", "run"].iter().flat_map(|key| file.quote(&["languages", name, key])),
            );
        }
        Ok(Settings { path: Some(path.into()), flags, languages, announcement: lines.join("\n  ") })
    }
}

/// The keys about reports that the user's file has, whatever is wrong with the rest of it.
pub fn readable_report_keys(typed: &Flags, inventory: &Inventory) -> Flags {
    let mut flags = Flags::default();
    if let Some(path) = users_file(typed, inventory)
        && let Ok(text) = inventory.read_text(path, MAX_SETTINGS_SIZE)
    {
        let file = SettingsFile::parse_what_is_valid(path, &text);
        for name in ABOUT_REPORTS {
            // A faulty key is left out.
            let _ = keys::read_key(name, &file, Scope::Command, &mut flags);
        }
    }
    flags
}

fn users_file<'a>(typed: &'a Flags, inventory: &Inventory) -> Option<&'a Path> {
    let is_missing = || {
        let result = inventory.check_is_directory(Path::new(FILE_NAME));
        result.is_err_and(|error| error.kind() == std::io::ErrorKind::NotFound)
    };
    match typed.values("config") {
        [path] => Some(Path::new(path)),
        _ if typed.has("no-config") || is_missing() => None,
        _ => Some(Path::new(FILE_NAME)),
    }
}
