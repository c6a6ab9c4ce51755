//! The settings file, `snakejudge.toml`. It holds defaults for flags, and the user's languages.
//!
//! The file is a stored format, so a flag that has been released as a key can never be removed.

mod file;

use std::io::ErrorKind;
use std::path::{self, Path, PathBuf};

use anyhow::Result;
use toml::de::DeTable;

use super::flags::{CommandLine, Flags, declarations};
use super::options::{ABOUT_REPORTS, HELPERS, PATHS, WITHOUT_A_KEY, describes_a_problem};
use crate::program::Language;
use crate::suite::{Inventory, MAX_SETTINGS_SIZE};
use crate::text::{escape, shell};
pub use file::Scope;
use file::{Key, SettingsFile};

pub const FILE_NAME: &str = "snakejudge.toml";

/// The keys that, like those of helper programs, lead to a program or a file that decides a
/// verdict.
const ANNOUNCED_KEYS: [&str; 6] =
    ["solution", "command", "build-flags", "package", "library", "baseline"];

/// The keys that one file cannot set together, for a command that uses both.
const CONFLICTING_KEYS: [[&str; 2]; 3] =
    [["solution", "command"], ["quiet", "verbose"], ["fail-fast", "max-fail"]];

/// The contents of a settings file. They are all empty if there is none.
#[derive(Default)]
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
    pub fn read(
        path: &Path,
        scope: Scope,
        line: &CommandLine,
        inventory: &Inventory,
    ) -> Result<Settings> {
        let text = &inventory.read_text(path, MAX_SETTINGS_SIZE)?;
        Settings::parse(SettingsFile { path, text, scope }, line)
    }

    fn parse(file: SettingsFile, line: &CommandLine) -> Result<Settings> {
        let table = DeTable::parse(file.text).map_err(|error| {
            file.error_at(error.span().unwrap_or_default().start, error.message())
        })?;
        let mut names = Vec::from_iter(declarations().filter_map(|flag| flag.get_long()));
        names.retain(|name| !WITHOUT_A_KEY.contains(name));
        names.extend([PATHS, "languages"]);

        let mut settings = Settings { path: Some(file.path.into()), ..Settings::default() };
        settings.announcement = format!("settings from {}", escape::path(file.path));
        for key in file.keys(table.get_ref()) {
            if WITHOUT_A_KEY.contains(&key.name) {
                let message =
                    format!("`--{}` cannot be set in this file: give it as a flag", key.name);
                return Err(key.error(&message));
            }
            match key.known_name(&names)? {
                "languages" => {
                    key.inner_keys()?.iter().try_for_each(|table| settings.add_language(table))?
                }
                name => settings.add_flag(name, &key, line)?,
            }
        }
        Ok(settings)
    }

    fn add_flag(&mut self, name: &'static str, key: &Key, line: &CommandLine) -> Result<()> {
        let is_about_problem =
            describes_a_problem(name) || [PATHS, "filter", "exclude"].contains(&name);
        if key.file.scope == Scope::Problem && !is_about_problem {
            // The value is only checked.
            return key.add_to(&mut Flags::default(), name);
        }
        key.add_to(&mut self.flags, name)?;

        let is_used = |name: &&str| self.flags.has(name) && line.command.has_flag(name);
        if let Some(pair) = CONFLICTING_KEYS.iter().find(|pair| pair.iter().all(is_used)) {
            let other = if pair[0] == name { pair[1] } else { pair[0] };
            return Err(key.error(&format!("`{name}` cannot be set with `{other}`")));
        }
        let is_in_effect =
            self.flags.has(name) && line.command.uses(name) && !line.flags.replaces(name);
        if is_in_effect && (ANNOUNCED_KEYS.contains(&name) || HELPERS.contains(&name)) {
            self.announcement += &key.quote("");
        }
        Ok(())
    }

    fn add_language(&mut self, table: &Key) -> Result<()> {
        let (mut build, mut run) = (Vec::new(), Vec::new());
        let (mut time_limit, mut memory_limit) = (None, None);
        for key in table.inner_keys()? {
            match key.known_name(&["build", "run", "time-limit", "memory-limit"])? {
                "build" => build = self.read_command(&key, table)?,
                "run" => run = self.read_command(&key, table)?,
                name @ "time-limit" => time_limit = key.parse_as(name)?.time_limit,
                name => memory_limit = key.parse_as(name)?.memory_limit,
            }
        }
        let extension = table.name.trim_start_matches('.');
        if extension.is_empty() || extension.contains(['.', '/']) {
            return Err(table.error("name a single file extension, such as `py`"));
        }
        if run.is_empty() {
            return Err(table.error(&format!("[languages.{}] needs a `run` command", table.name)));
        }
        check_placeholders(&build, &run).map_err(|message| table.error(message))?;

        let mut language = Language::custom(extension, build, run);
        let limits = &mut language.default_limits;
        limits.cpu_time = time_limit.unwrap_or(limits.cpu_time);
        limits.memory_megabytes = memory_limit.unwrap_or(limits.memory_megabytes);
        self.languages.push(language);
        Ok(())
    }

    /// Announces a command of a language, and splits it into at least one word. If the first word
    /// is a path, it is relative to the settings file.
    fn read_command(&mut self, key: &Key, language: &Key) -> Result<Vec<String>> {
        self.announcement += &key.quote(&format!("languages.{}.", language.name));
        let line = key.parse_as("command")?.command.unwrap_or_default();
        let mut words = shell::split(&line).map_err(|error| key.value_error(&error.to_string()))?;
        let tool = words.first_mut().ok_or_else(|| key.value_error("the command is empty"))?;
        if tool.contains(path::is_separator) && !tool.contains('{') {
            *tool = path::absolute(key.file.resolve_path(tool))?.to_string_lossy().into_owned();
        }
        Ok(words)
    }
}

fn check_placeholders(build: &[String], run: &[String]) -> Result<(), &'static str> {
    let mentions = |words: &[String], text| words.iter().any(|word| word.contains(text));
    if build.is_empty() && mentions(run, "{out}") {
        Err("`run` uses `{out}`, but only `build` can make that file")
    } else if !mentions(build, "{source}") && !mentions(run, "{source}") {
        Err("neither `build` nor `run` has `{source}` in it")
    } else if build.first().or(run.first()).is_some_and(|tool| tool.contains('{')) {
        Err("the first command must start with a compiler or an interpreter")
    } else {
        Ok(())
    }
}

/// The keys about reports that the user's file has, whatever is wrong with the rest of it.
pub fn readable_report_keys(typed: &Flags, inventory: &Inventory) -> Flags {
    let mut flags = Flags::default();
    if let Some(path) = users_file(typed, inventory)
        && let Ok(text) = &inventory.read_text(path, MAX_SETTINGS_SIZE)
    {
        let (table, _) = DeTable::parse_recoverable(text);
        for key in (SettingsFile { path, text, scope: Scope::Command }).keys(table.get_ref()) {
            // A faulty key is left out.
            let _ = key.known_name(&ABOUT_REPORTS).and_then(|name| key.add_to(&mut flags, name));
        }
    }
    flags
}

/// The file that the `typed` flags select, if there is one.
pub fn users_file<'a>(typed: &'a Flags, inventory: &Inventory) -> Option<&'a Path> {
    let default = Path::new(FILE_NAME);
    let is_missing = || {
        let result = inventory.check_is_directory(default);
        result.is_err_and(|error| error.kind() == ErrorKind::NotFound)
    };
    let named = typed.paths("config").next();
    named.or_else(|| (!typed.has("no-config") && !is_missing()).then_some(default))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::command::Command;

    fn parse(text: &str) -> Flags {
        let file = SettingsFile { path: Path::new("ci/a.toml"), text, scope: Scope::Command };
        let line = CommandLine { command: Command::Solve, flags: Flags::default() };
        Settings::parse(file, &line).unwrap().flags
    }

    /// This file has every key of release 0.2.0. It must never be changed.
    #[test]
    fn a_file_with_every_released_key_still_opens() {
        let flags = parse(include_str!("../../../tests/fixtures/settings-0.2.0.toml"));
        assert_eq!(flags.parse().unwrap().seed, Some(u64::MAX));
        let path_keys: Vec<&str> = flags.names().filter(|name| file::holds_paths(name)).collect();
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
        assert_eq!(options.time_limit.unwrap().as_millis(), 500);
        assert_eq!(options.filter, ["1.10", "7", "x"]);
        assert_eq!(options.exclude, ["20"]);
        assert_eq!((options.memory_limit, options.seed), (Some(256), Some(16)));
    }
}
