//! Turns the `[languages.EXTENSION]` tables of the settings file into languages.

use std::path::{self, Path};

use anyhow::Result;

use super::file::SettingsFile;
use super::keys::LanguageConfig;
use crate::cli::args::{Megabytes, Seconds};
use crate::program::Language;
use crate::text::shell;

/// Checks the table `[languages.NAME]`, and returns the language that it describes.
pub fn to_language(name: &str, config: &LanguageConfig, file: &SettingsFile) -> Result<Language> {
    let table_error = |message: &str| file.key_error(&["languages", name], message);
    let extension = name.trim_start_matches('.');
    if extension.is_empty() || extension.contains(['.', '/']) {
        return Err(table_error("name a single file extension, such as `py`"));
    }

    let build = match &config.build {
        Some(line) => split_command(line, &["languages", name, "build"], file)?,
        None => Vec::new(),
    };
    let run = match &config.run {
        Some(line) => split_command(line, &["languages", name, "run"], file)?,
        None => return Err(table_error(&format!("[languages.{name}] needs a `run` command"))),
    };
    check_placeholders(&build, &run).map_err(table_error)?;

    let mut language = Language::custom(extension, build, run);
    if let Some(Seconds(time)) = config.time_limit {
        language.default_limits.cpu_time = time;
    }
    if let Some(Megabytes(megabytes)) = config.memory_limit {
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
