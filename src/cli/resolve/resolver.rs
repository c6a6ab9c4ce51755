//! The context in which a command line is resolved, and the rules that several commands share.

use std::hash::{BuildHasher, RandomState};
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::{Path, PathBuf};

use crate::cli::args::JobArgs;
use crate::cli::config::Settings;
use crate::program::Language;
use crate::report::console;
use crate::spec::Format;
use crate::suite::looks_like_source;

/// The directory of cases that is used when no PATH is given.
pub const DEFAULT_CASES_DIR: &str = "cases";

/// Resolves command lines. It has one public method for each command.
pub struct Resolver<'a> {
    pub(super) settings: &'a Settings,
    pub(super) environment: Environment,
    pub(super) notify: &'a dyn Fn(Notice),
}

/// The facts about the surroundings that change a default.
#[derive(Clone, Copy)]
pub(super) struct Environment {
    pub is_github_actions: bool,
    /// Whether the current directory contains [`DEFAULT_CASES_DIR`].
    pub has_cases_directory: bool,
}

/// Something that the user should know about the command line. The text is safe to print.
#[derive(Debug, PartialEq)]
pub(super) enum Notice {
    Note(String),
    Warning(String),
}

impl Resolver<'_> {
    /// Returns a resolver that prints its notes and warnings on standard error.
    pub fn new(settings: &Settings) -> Resolver<'_> {
        let environment = Environment {
            is_github_actions: std::env::var_os("GITHUB_ACTIONS")
                .is_some_and(|value| value == "true"),
            has_cases_directory: Path::new(DEFAULT_CASES_DIR).is_dir(),
        };
        Resolver { settings, environment, notify: &print_notice }
    }

    pub(super) fn note(&self, text: String) {
        (self.notify)(Notice::Note(text));
    }

    pub(super) fn warn(&self, text: String) {
        (self.notify)(Notice::Warning(text));
    }

    /// Warns that a flag which the user typed has no effect. A setting never gets this warning,
    /// because one settings file serves every command.
    pub(super) fn warn_ignored(&self, flag: &str, reason: &str) {
        self.warn(format!("--{flag} is ignored: {reason}"));
    }

    /// Returns true if a path has the extension of a programming language.
    pub(super) fn is_source_file(&self, path: &Path) -> bool {
        looks_like_source(path) || Language::for_path(path, &self.settings.languages).is_some()
    }

    pub(super) fn jobs(&self, args: &JobArgs) -> Option<NonZeroUsize> {
        args.jobs.or(self.settings.config.jobs)
    }

    pub(super) fn count(&self, typed: Option<NonZeroU32>) -> Option<usize> {
        typed.or(self.settings.config.count).map(|count| count.get() as usize)
    }

    pub(super) fn seed(&self, typed: Option<u64>) -> u64 {
        // A random seed is below 2^32, so that every JSON reader keeps it exact.
        let random_seed = || RandomState::new().hash_one(()) >> 32;
        typed.or(self.settings.config.seed).unwrap_or_else(random_seed)
    }

    /// Chooses a format for a command that has the `supported` ones. A setting that names any other
    /// format is meant for a different command.
    pub(super) fn format(&self, typed: Option<Format>, supported: &[Format]) -> Format {
        let from_environment = self.environment.is_github_actions.then_some(Format::Github);
        let preferences = [typed, self.settings.config.format, from_environment];
        let mut preferences = preferences.into_iter().flatten();
        preferences.find(|format| supported.contains(format)).unwrap_or(Format::Human)
    }

    /// Returns the settings file and `others`: the files that a command reads and must not
    /// overwrite.
    pub(super) fn input_files(&self, others: Vec<PathBuf>) -> Vec<PathBuf> {
        self.settings.path.iter().cloned().chain(others).collect()
    }
}

fn print_notice(notice: Notice) {
    match notice {
        Notice::Note(text) => console::note(text),
        Notice::Warning(text) => console::warning(text),
    }
}

/// Returns the value of the flag if it was typed, and otherwise that of the setting.
pub(super) fn flag_or_setting<T: Clone>(flag: &Option<T>, setting: &Option<T>) -> Option<T> {
    flag.as_ref().or(setting.as_ref()).cloned()
}

/// Does the same for a flag that can be repeated. Typed values replace the setting's list and never
/// add to it.
pub(super) fn flags_or_setting<T: Clone>(flags: &[T], setting: &[T]) -> Vec<T> {
    if flags.is_empty() { setting.to_vec() } else { flags.to_vec() }
}
