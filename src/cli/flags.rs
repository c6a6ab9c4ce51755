//! Defines [`Flags`], the form in which the command line and settings files are merged.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use clap::{Arg, ArgMatches, Args, FromArgMatches};

use super::command::Command;
use super::options::{CONFLICTS, Options, PATHS};
use crate::os::paths::with_disk_case;

/// A parser for every flag, whichever commands have it.
static ALL_FLAGS: LazyLock<clap::Command> =
    LazyLock::new(|| Options::augment_args(clap::Command::new("").no_binary_name(true)));

pub fn declarations() -> impl Iterator<Item = &'static Arg> {
    ALL_FLAGS.get_arguments()
}

pub fn declaration(name: &str) -> Option<&'static Arg> {
    declarations().find(|flag| flag.get_long() == Some(name))
}

/// What the user has typed.
#[derive(Clone)]
pub struct CommandLine {
    pub command: Command,
    pub flags: Flags,
}

/// The flags that one source has given, by long name, with their values as text. A flag that takes
/// no value has an empty list.
#[derive(Clone, Default)]
pub struct Flags(BTreeMap<&'static str, Vec<OsString>>);

impl Flags {
    pub fn from_matches(matches: &ArgMatches) -> Flags {
        let values_of = |id: &str| matches.try_get_raw(id).ok().flatten();
        let mut flags = Flags::default();
        for flag in declarations() {
            let (id, name) = (flag.get_id().as_str(), flag.get_long().unwrap_or_default());
            let Some(values) = values_of(id) else { continue };
            if flag.get_action().takes_values() {
                flags.set(name, values);
            } else if matches.get_flag(id) {
                flags.switch_on(name);
            }
        }
        flags.set(PATHS, values_of(PATHS).into_iter().flatten());
        flags
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub fn first_of<'n>(&self, names: &[&'n str]) -> Option<&'n str> {
        names.iter().copied().find(|name| self.has(name))
    }

    pub fn values(&self, name: &str) -> &[OsString] {
        self.0.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn paths(&self, name: &str) -> impl Iterator<Item = &Path> {
        self.values(name).iter().map(Path::new)
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.0.keys().copied()
    }

    /// Replaces the values of a flag. Without any, the flag counts as not given.
    pub fn set(&mut self, name: &'static str, values: impl IntoIterator<Item: Into<OsString>>) {
        match values.into_iter().map(Into::into).collect::<Vec<_>>() {
            values if values.is_empty() => self.0.remove(name),
            values => self.0.insert(name, values),
        };
    }

    pub fn switch_on(&mut self, name: &'static str) {
        self.0.insert(name, Vec::new());
    }

    pub fn filtered(&self, keep: impl Fn(&str) -> bool) -> Flags {
        let kept = self.0.iter().filter(|(name, _)| keep(name));
        Flags(kept.map(|(&name, values)| (name, values.clone())).collect())
    }

    /// Whether these flags leave no room for `name` from a weaker source.
    pub fn replaces(&self, name: &str) -> bool {
        let mut conflicts = CONFLICTS.iter().filter(|pair| pair.contains(&name));
        self.has(name) || conflicts.any(|pair| self.first_of(pair).is_some())
    }

    /// Fills the gaps from `defaults`. A list is replaced as a whole, and never added to.
    pub fn or(mut self, defaults: &Flags) -> Flags {
        let mut missing = defaults.filtered(|name| !self.replaces(name));
        self.0.append(&mut missing.0);
        self
    }

    /// The flags as a user would type them, without the PATHs.
    pub fn to_arguments(&self) -> Vec<OsString> {
        let mut arguments = Vec::new();
        for (name, values) in self.0.iter().filter(|(name, _)| **name != PATHS) {
            let flag = OsString::from(format!("--{name}"));
            if values.is_empty() {
                arguments.push(flag.clone());
            }
            for value in values {
                if value.as_encoded_bytes().starts_with(b"-") {
                    arguments.push([&*flag, "=".as_ref(), value].into_iter().collect());
                } else {
                    arguments.extend([flag.clone(), value.clone()]);
                }
            }
        }
        arguments
    }

    pub fn parse(&self) -> Result<Options, clap::Error> {
        // Building a parser takes longer than judging a small suite.
        let mut options = match &self.to_arguments()[..] {
            [] => Options::default(),
            flags => Options::from_arg_matches(&ALL_FLAGS.clone().try_get_matches_from(flags)?)?,
        };
        options.paths = self.paths(PATHS).map(PathBuf::from).map(with_disk_case).collect();
        Ok(options)
    }
}
