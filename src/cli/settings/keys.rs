//! Turns the keys of a settings file into flags, and checks each value as its flag would.

use std::any::TypeId;
use std::error::Error;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::ArgAction;
use clap::error::{ContextKind, ContextValue};
use toml::de::DeValue;

use super::file::SettingsFile;
use crate::cli::flags::{Flags, declaration, declarations};
use crate::cli::options::{OUTPUTS, PATHS, WITHOUT_A_KEY};
use crate::suite::{BUILTIN_PREFIX, canonical_path};

/// What a settings file is read for.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    /// It supplies defaults for the whole command.
    Command,
    /// Only its keys that describe the problem in its directory are used.
    Problem,
}

pub fn to_flags(file: &SettingsFile, scope: Scope) -> Result<Flags> {
    let flag_names = declarations().filter_map(|flag| flag.get_long());
    let names: Vec<&'static str> =
        flag_names.filter(|name| !WITHOUT_A_KEY.contains(name)).chain([PATHS]).collect();
    if let Some(name) = WITHOUT_A_KEY.iter().find(|name| file.value(&[name]).is_some()) {
        let message = format!("`--{name}` cannot be set in this file: give it as a flag");
        return Err(file.key_error(&[name], &message));
    }
    file.reject_unknown_keys(&[], &[&names[..], &["languages"]].concat())?;

    let mut flags = Flags::default();
    for name in names {
        read_key(name, file, scope, &mut flags)?;
    }
    Ok(flags)
}

/// Adds one key to `flags`, if the file has it.
pub fn read_key(
    name: &'static str,
    file: &SettingsFile,
    scope: Scope,
    flags: &mut Flags,
) -> Result<()> {
    let Some(value) = file.value(&[name]) else { return Ok(()) };
    if declaration(name).is_some_and(|flag| !flag.get_action().takes_values()) {
        match value {
            DeValue::Boolean(true) => flags.switch_on(name),
            DeValue::Boolean(false) => {}
            _ => return Err(file.invalid_value(&[name], "write `true` or `false`")),
        }
        return Ok(());
    }
    let texts = read_values(name, file, &[name])?;
    if !holds_paths(name) {
        flags.set(name, texts);
    } else if texts.is_empty() && name == PATHS {
        return Err(file.value_error(&[name], "name at least one path"));
    } else {
        let paths = texts.iter().map(|text| to_path(file, name, text, scope));
        flags.set(name, paths.collect::<Result<Vec<_>>>()?);
    }
    Ok(())
}

/// Reads a key whose values have the syntax of the flag `name`.
pub fn read_values(
    name: &'static str,
    file: &SettingsFile,
    key_path: &[&str],
) -> Result<Vec<String>> {
    let is_list =
        declaration(name).is_none_or(|flag| matches!(flag.get_action(), ArgAction::Append));
    let items: Vec<&DeValue> = match file.value(key_path) {
        Some(DeValue::Array(items)) if is_list => items.iter().map(|item| item.get_ref()).collect(),
        value => value.into_iter().collect(),
    };
    let expected = if is_list { "a string or a list of strings" } else { "a string" };
    let texts: Option<Vec<String>> = items.iter().map(|item| to_text(item, name)).collect();
    let texts = texts.ok_or_else(|| file.invalid_value(key_path, &format!("give {expected}")))?;
    if texts.iter().any(|text| text.contains(char::REPLACEMENT_CHARACTER)) {
        let message = "this value is not valid UTF-8; save the file as UTF-8";
        return Err(file.value_error(key_path, message));
    }

    let mut flags = Flags::default();
    flags.set(name, &texts);
    match flags.parse() {
        Err(error) if !holds_paths(name) => Err(file.invalid_value(key_path, &describe(&error))),
        _ => Ok(texts),
    }
}

fn holds_paths(name: &str) -> bool {
    declaration(name)
        .is_none_or(|flag| flag.get_value_parser().type_id() == TypeId::of::<PathBuf>())
}

fn to_text(value: &DeValue, name: &str) -> Option<String> {
    // `filter = 1.10` means the text "1.10".
    let keeps_digits = ["filter", "exclude"].contains(&name);
    match value {
        DeValue::String(text) => Some(text.to_string()),
        _ if holds_paths(name) => None,
        DeValue::Integer(number) if keeps_digits => Some(number.to_string()),
        DeValue::Float(number) if keeps_digits => Some(number.to_string()),
        DeValue::Integer(number) => {
            Some(i128::from_str_radix(number.as_str(), number.radix()).ok()?.to_string())
        }
        DeValue::Float(number) => Some(number.as_str().parse::<f64>().ok()?.to_string()),
        _ => None,
    }
}

/// Says what is wrong with a value. clap's own message would speak of a flag.
fn describe(error: &clap::Error) -> String {
    match (error.source(), error.get(ContextKind::ValidValue)) {
        (Some(cause), _) => cause.to_string(),
        (None, Some(ContextValue::Strings(values))) => format!("choose from {}", values.join(", ")),
        (None, _) => error.kind().to_string(),
    }
}

fn to_path(file: &SettingsFile, name: &str, text: &str, scope: Scope) -> Result<OsString> {
    let is_output = OUTPUTS.contains(&name);
    if text.is_empty() && !is_output {
        return Err(file.value_error(&[name], "a path cannot be empty"));
    }
    if text == "-" || text.starts_with(BUILTIN_PREFIX) {
        return Ok(text.into());
    }
    let path = file.resolve_path(Path::new(text));

    // A repository's settings file must not be able to overwrite files outside it.
    let directory = || canonical_path(&file.resolve_path(Path::new(".")));
    if is_output && scope == Scope::Command && !canonical_path(&path).starts_with(directory()) {
        let message = "a report file must be inside the directory that contains this settings file";
        return Err(file.value_error(&[name], message));
    }
    Ok(path.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Flags {
        to_flags(&SettingsFile::parse(Path::new("ci/a.toml"), text).unwrap(), Scope::Command)
            .unwrap()
    }

    /// This file has every key of release 0.2.0. It must never be changed.
    #[test]
    fn a_file_with_every_released_key_still_opens() {
        let flags = parse(include_str!("../../../tests/fixtures/settings-0.2.0.toml"));
        assert_eq!(flags.parse().unwrap().seed, Some(u64::MAX));
        let path_keys: Vec<&str> = flags.names().filter(|name| holds_paths(name)).collect();
        assert_eq!(path_keys.len(), 13);
        for name in path_keys {
            assert_eq!(flags.values(name), [Path::new("ci").join(name)]);
        }
    }

    #[test]
    fn numbers_may_be_quoted_and_a_number_in_a_filter_keeps_its_digits() {
        let text = "jobs = '3'\ntime-limit = '0.5'\nfilter = [1.10, 7, 'x']\nexclude = 20\n\
                    memory-limit = 256.0\nseed = 0x1_0";
        let options = parse(text).parse().unwrap();
        assert_eq!(options.jobs.unwrap().get(), 3);
        assert_eq!(options.time_limit.unwrap().0.as_millis(), 500);
        assert_eq!(options.filter, ["1.10", "7", "x"]);
        assert_eq!(options.exclude, ["20"]);
        assert_eq!((options.memory_limit.unwrap().0, options.seed), (256, Some(16)));
    }
}
