//! Turns the `[languages.EXTENSION]` tables of the settings file into languages.

use std::path::{self, Path};

use anyhow::Result;

use super::file::SettingsFile;
use super::keys::read_values;
use crate::cli::values::{Megabytes, Seconds};
use crate::program::Language;
use crate::text::shell;

const KEYS: [&str; 4] = ["build", "run", "time-limit", "memory-limit"];

const NOT_A_TABLE: &str = "write a table such as [languages.py], with `run` in it";

pub fn names<'f>(file: &'f SettingsFile) -> Result<Vec<&'f str>> {
    let Some(value) = file.value(&["languages"]) else { return Ok(Vec::new()) };
    let table = value.as_table().ok_or_else(|| file.invalid_value(&["languages"], NOT_A_TABLE))?;
    Ok(table.keys().map(|key| &**key.get_ref()).collect())
}

/// Checks the table `[languages.NAME]`, and returns the language that it describes.
pub fn to_language(name: &str, file: &SettingsFile) -> Result<Language> {
    let table_path = ["languages", name];
    if file.value(&table_path).is_some_and(|value| value.as_table().is_none()) {
        return Err(file.invalid_value(&table_path, NOT_A_TABLE));
    }
    file.reject_unknown_keys(&table_path, &KEYS)?;
    let table_error = |message: &str| file.key_error(&table_path, message);
    let extension = name.trim_start_matches('.');
    if extension.is_empty() || extension.contains(['.', '/']) {
        return Err(table_error("name a single file extension, such as `py`"));
    }

    let command = |key| {
        let key_path = ["languages", name, key];
        let line = read_values("command", file, &key_path)?.pop();
        line.map(|line| split_command(&line, &key_path, file)).transpose()
    };
    let build = command("build")?.unwrap_or_default();
    let Some(run) = command("run")? else {
        return Err(table_error(&format!("[languages.{name}] needs a `run` command")));
    };
    check_placeholders(&build, &run).map_err(table_error)?;

    let limit = |key| anyhow::Ok(read_values(key, file, &["languages", name, key])?.concat());
    let mut language = Language::custom(extension, build, run);
    if let Ok(Seconds(time)) = limit("time-limit")?.parse() {
        language.default_limits.cpu_time = time;
    }
    if let Ok(Megabytes(megabytes)) = limit("memory-limit")?.parse() {
        language.default_limits.memory_megabytes = megabytes;
    }
    Ok(language)
}

/// Splits a command into at least one word. If the first word is a path, it is relative to the
/// settings file.
fn split_command(line: &str, key_path: &[&str], file: &SettingsFile) -> Result<Vec<String>> {
    let mut words =
        shell::split(line).map_err(|error| file.value_error(key_path, &error.to_string()))?;
    let Some(tool) = words.first_mut() else {
        return Err(file.value_error(key_path, "the command is empty"));
    };
    if tool.contains(path::is_separator) && !tool.contains('{') {
        *tool = path::absolute(file.resolve_path(Path::new(tool)))?.to_string_lossy().into_owned();
    }
    Ok(words)
}

/// Checks that the two commands use `{source}` and `{out}` in a way that can work.
fn check_placeholders(build: &[String], run: &[String]) -> Result<(), &'static str> {
    let mentions =
        |words: &[String], placeholder| words.iter().any(|word| word.contains(placeholder));
    let first_tool = build.first().or(run.first());
    if build.is_empty() && mentions(run, "{out}") {
        Err("`run` uses `{out}`, but only `build` can make that file")
    } else if !mentions(build, "{source}") && !mentions(run, "{source}") {
        Err("neither `build` nor `run` has `{source}` in it")
    } else if first_tool.is_some_and(|tool| tool.contains('{')) {
        Err("the first command must start with a compiler or an interpreter")
    } else {
        Ok(())
    }
}
