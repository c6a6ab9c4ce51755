//! The keys of the settings file.
//!
//! The file is a stored format, so a key that has been released can never be removed or change its
//! meaning. A new flag gets a key only when a field is added here.

use std::collections::BTreeMap;
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;

use serde::Deserialize;

use super::values::{choice, count, list, parsed};
use crate::cli::args::{Epsilon, Megabytes, Seconds};
use crate::program::FileNames;
use crate::spec::{Format, InputStyle};
use crate::suite::{Layout, Shard};
use crate::text::compare::ComparisonMode;

/// The contents of a settings file. Each key has the meaning of the flag with the same name.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Config {
    // Choosing cases.
    #[serde(deserialize_with = "list")]
    pub paths: Vec<PathBuf>,
    #[serde(deserialize_with = "list")]
    pub layout: Vec<Layout>,
    #[serde(deserialize_with = "list")]
    pub filter: Vec<String>,
    #[serde(deserialize_with = "list")]
    pub exclude: Vec<String>,
    #[serde(deserialize_with = "parsed")]
    pub shard: Option<Shard>,

    // Running.
    #[serde(deserialize_with = "count")]
    pub jobs: Option<NonZeroUsize>,
    pub strict: bool,
    pub fail_fast: bool,
    #[serde(deserialize_with = "count")]
    pub max_fail: Option<NonZeroUsize>,
    #[serde(deserialize_with = "count")]
    pub repeat: Option<NonZeroUsize>,
    #[serde(deserialize_with = "list")]
    pub known_failure: Vec<PathBuf>,

    // The solution.
    #[serde(deserialize_with = "list")]
    pub solution: Vec<PathBuf>,
    pub command: Option<String>,
    #[serde(deserialize_with = "parsed")]
    pub time_limit: Option<Seconds>,
    #[serde(deserialize_with = "parsed")]
    pub memory_limit: Option<Megabytes>,
    pub build_flags: Option<String>,
    pub sanitize: bool,
    /// The user's languages, by file extension. This key has no flag.
    pub languages: BTreeMap<String, LanguageConfig>,

    // The problem.
    pub any_problem: bool,
    #[serde(deserialize_with = "choice")]
    pub compare: Option<ComparisonMode>,
    #[serde(deserialize_with = "parsed")]
    pub tolerance: Option<Epsilon>,
    pub ignore_case: bool,
    pub checker: Option<PathBuf>,
    pub interactor: Option<PathBuf>,
    #[serde(deserialize_with = "parsed")]
    pub file_io: Option<FileNames>,
    pub validator: Option<PathBuf>,
    pub reference: Option<PathBuf>,
    pub generator: Option<PathBuf>,
    pub package: Option<PathBuf>,
    pub library: Option<PathBuf>,

    // Reports.
    #[serde(deserialize_with = "choice")]
    pub color: Option<clap::ColorChoice>,
    #[serde(deserialize_with = "choice")]
    pub format: Option<Format>,
    pub quiet: bool,
    pub verbose: bool,
    pub junit: Option<PathBuf>,
    pub html: Option<PathBuf>,
    pub json: Option<PathBuf>,
    pub baseline: Option<PathBuf>,

    // `gen` and `stress`.
    #[serde(deserialize_with = "count")]
    pub count: Option<NonZeroU32>,
    #[serde(deserialize_with = "parsed")]
    pub seed: Option<u64>,
    #[serde(deserialize_with = "choice")]
    pub kind: Option<InputStyle>,
    #[serde(deserialize_with = "parsed")]
    pub seconds: Option<Seconds>,

    // `export`.
    pub to: Option<PathBuf>,
    pub ans: bool,

    // `solve`.
    pub explain: bool,
    pub svg: Option<PathBuf>,
}

/// One `[languages.EXTENSION]` table.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[serde(expecting = "a table such as [languages.py], with `run` in it")]
pub struct LanguageConfig {
    pub build: Option<String>,
    pub run: Option<String>,
    #[serde(deserialize_with = "parsed")]
    pub time_limit: Option<Seconds>,
    #[serde(deserialize_with = "parsed")]
    pub memory_limit: Option<Megabytes>,
}

/// The flags that deliberately have no key. They change what a command does, so the user must ask
/// for them each time.
pub const FLAGS_WITHOUT_A_KEY: [&str; 10] =
    ["fix", "force", "dry-run", "add", "save", "list", "watch", "config", "no-config", "help"];

/// A key whose value is a path or a list of paths.
pub struct PathKey<'a> {
    pub name: &'static str,
    pub paths: &'a mut [PathBuf],
    /// Whether a command writes to the path.
    pub is_output: bool,
}

impl Config {
    /// Returns every key that holds paths. These paths are relative to the settings file.
    pub fn path_keys(&mut self) -> [PathKey<'_>; 16] {
        let input = |name, paths| PathKey { name, paths, is_output: false };
        let output = |name, paths| PathKey { name, paths, is_output: true };
        [
            input("paths", &mut self.paths[..]),
            input("solution", &mut self.solution[..]),
            input("checker", self.checker.as_mut_slice()),
            input("interactor", self.interactor.as_mut_slice()),
            input("validator", self.validator.as_mut_slice()),
            input("reference", self.reference.as_mut_slice()),
            input("generator", self.generator.as_mut_slice()),
            input("package", self.package.as_mut_slice()),
            input("library", self.library.as_mut_slice()),
            input("known-failure", &mut self.known_failure[..]),
            input("baseline", self.baseline.as_mut_slice()),
            output("junit", self.junit.as_mut_slice()),
            output("html", self.html.as_mut_slice()),
            output("json", self.json.as_mut_slice()),
            output("to", self.to.as_mut_slice()),
            output("svg", self.svg.as_mut_slice()),
        ]
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::path::Path;

    use super::*;
    use crate::cli::args::parser;
    use crate::cli::config::file::SettingsFile;
    use crate::cli::config::values::key_names;

    fn parse(text: &str) -> Config {
        SettingsFile::parse(Path::new("ci/a.toml"), text).unwrap().to_config().unwrap()
    }

    #[test]
    fn every_flag_has_a_key_or_is_listed_as_having_none() {
        let parser = parser();
        let commands = parser.get_subcommands().chain([&parser]);
        let flags = commands.flat_map(|command| command.get_arguments());
        let mut expected: BTreeSet<&str> = flags.filter_map(|flag| flag.get_long()).collect();
        expected.retain(|flag| !FLAGS_WITHOUT_A_KEY.contains(flag));
        expected.extend(["paths", "languages"]);
        assert_eq!(key_names::<Config>().iter().copied().collect::<BTreeSet<_>>(), expected);
    }

    /// This file has every key of release 0.2.0. It must never be changed.
    #[test]
    fn a_file_with_every_released_key_still_opens() {
        let mut config = parse(include_str!("../../../tests/fixtures/settings-0.2.0.toml"));
        assert_eq!(config.seed, Some(u64::MAX));
        assert_eq!(config.languages["py"].run.as_deref(), Some("pypy3 {source}"));
        let is_released =
            |key: &PathKey| !["library", "known-failure", "interactor"].contains(&key.name);
        for key in config.path_keys().into_iter().filter(is_released) {
            assert_eq!(key.paths, [Path::new("ci").join(key.name)]);
        }
    }

    #[test]
    fn numbers_may_be_quoted_and_a_number_in_a_filter_keeps_its_digits() {
        let config = parse("jobs = '3'\ntime-limit = '0.5'\nfilter = [1.10, 7, 'x']\nexclude = 20");
        assert_eq!(config.jobs.unwrap().get(), 3);
        assert_eq!(config.time_limit.unwrap().0.as_millis(), 500);
        assert_eq!(config.filter, ["1.10", "7", "x"]);
        assert_eq!(config.exclude, ["20"]);
    }
}
