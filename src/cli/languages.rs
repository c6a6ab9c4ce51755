//! The `[languages.ENDING]` tables of the settings file.

use anyhow::Result;

use super::config::{Config, Value};
use super::values::{megabytes, seconds};
use crate::program::Language;
use crate::text::shell;

const KEYS: [&str; 4] = ["build", "run", "time-limit", "memory-limit"];

/// Adds each command line to `programs`.
pub fn read(config: &Config, all: &Value, programs: &mut Vec<String>) -> Result<Vec<Language>> {
    let not_a_table = |value: &Value| {
        config.error(value.span(), "write a table such as [languages.py], with `run` in it")
    };
    let mut languages = Vec::new();
    for (name, language) in all.get_ref().as_table().ok_or_else(|| not_a_table(all))? {
        let extension = name.get_ref().trim_start_matches('.');
        if extension.is_empty() || extension.contains(['.', '/']) {
            return Err(config.error(name.span(), "name the last ending of a file, such as `py`"));
        }
        let table = language.get_ref().as_table().ok_or_else(|| not_a_table(language))?;
        if let Some(key) = table.keys().find(|key| !KEYS.contains(&key.get_ref().as_ref())) {
            return Err(config.unknown(key, KEYS.into_iter()));
        }
        let mut command = |key| {
            let value = table.get(key)?;
            programs.push(config.shown(&format!("languages.{extension}.{key}"), value));
            Some(words(config, value))
        };
        let build = command("build").transpose()?.unwrap_or_default();
        let run = command("run").ok_or_else(|| config.error(name.span(), "`run` is missing"))??;
        let mentions = |words: &[String], name| words.iter().any(|word| word.contains(name));
        let first = build.first().unwrap_or(&run[0]);
        let fault = match () {
            () if build.is_empty() && mentions(&run, "{out}") => "only `build` can make `{out}`",
            () if !mentions(&build, "{source}") && !mentions(&run, "{source}") => {
                "neither `build` nor `run` has `{source}` in it"
            }
            () if first.contains('{') => "start with a compiler or an interpreter",
            () => "",
        };
        if !fault.is_empty() {
            return Err(config.error(name.span(), fault));
        }

        let mut language = Language::custom(extension, build, run);
        let (time, memory) = &mut language.limits;
        for (key, value) in table {
            let wrong = |why| config.error(value.span(), why);
            match key.get_ref().as_ref() {
                "time-limit" => *time = seconds(&config.text_of(value, false)?).map_err(wrong)?,
                "memory-limit" => {
                    *memory = megabytes(&config.text_of(value, false)?).map_err(wrong)?
                }
                _ => {}
            }
        }
        languages.push(language);
    }
    Ok(languages)
}

/// The words of a command line, at least one. A tool with a folder is relative to the file.
fn words(config: &Config, value: &Value) -> Result<Vec<String>> {
    let words = shell::split(&config.text_of(value, true)?);
    let mut words = words.map_err(|error| config.error(value.span(), error.to_string()))?;
    let first =
        words.first_mut().ok_or_else(|| config.error(value.span(), "the command is empty"))?;
    if first.contains(std::path::is_separator) && !first.contains('{') {
        *first = std::path::absolute(config.resolve(first))?.to_string_lossy().into();
    }
    Ok(words)
}
