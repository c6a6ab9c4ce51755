//! Turns resolved flags back into words, for the command that reruns one failed case.

use std::ffi::{OsStr, OsString};

use clap::ValueEnum;

use super::problem::path_flags;
use crate::cli::args::{Epsilon, LimitArgs, Megabytes, ProblemArgs, Seconds};
use crate::cli::config::Settings;
use crate::suite::Layout;

/// The flags of a rerun command, in the order in which they are added.
pub(super) struct RerunFlags(Vec<OsString>);

impl RerunFlags {
    /// Starts with the flags that choose the settings file and pair the cases.
    pub fn new(settings: &Settings, layouts: &[Layout]) -> RerunFlags {
        let mut flags = RerunFlags(settings.file_choice_flags.clone());
        for layout in layouts {
            flags.add_value("--layout", layout.flag_value);
        }
        flags
    }

    /// Adds the limits and the build flags. The report adds the solution itself.
    pub fn add_limit_flags(&mut self, flags: &LimitArgs) {
        if let Some(Seconds(time)) = flags.time_limit {
            self.add_value("-t", time.as_secs_f64().to_string());
        }
        if let Some(Megabytes(megabytes)) = flags.memory_limit {
            self.add_value("-m", megabytes.to_string());
        }
        if let Some(build_flags) = &flags.build_flags {
            self.add_value("--build-flags", build_flags);
        }
        self.add_switch("--sanitize", flags.sanitize);
    }

    pub fn add_problem_flags(&mut self, flags: &ProblemArgs) {
        if let Some(mode) = flags.compare.and_then(|mode| mode.to_possible_value()) {
            self.add_value("--compare", mode.get_name());
        }
        if let Some(Epsilon(epsilon)) = flags.tolerance {
            self.add_value("--tolerance", format!("{epsilon:e}"));
        }
        for (flag, path) in path_flags(flags) {
            self.add_value(&format!("--{}", flag.name()), path);
        }
        if let Some(names) = &flags.file_io {
            self.add_value("--file-io", names.flag_value());
        }
        self.add_switch("--any-problem", flags.any_problem);
        self.add_switch("--ignore-case", flags.ignore_case);
    }

    pub fn into_arguments(self) -> Vec<OsString> {
        self.0
    }

    fn add_switch(&mut self, flag: &str, is_on: bool) {
        if is_on {
            self.0.push(flag.into());
        }
    }

    fn add_value(&mut self, flag: &str, value: impl AsRef<OsStr>) {
        self.0.extend([flag.into(), value.as_ref().to_owned()]);
    }
}
