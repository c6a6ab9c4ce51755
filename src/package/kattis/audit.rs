//! Compares what a package holds with the [tables](super::table), so that nothing is ignored
//! silently.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde_json::Value;

use super::table::{Table, Treatment};
use super::yaml;
use crate::package::files::file_name;
use crate::package::misspelling::reject_misspelt_key;
use crate::package::remarks::Remarks;
use crate::spec::NotJudged;
use crate::suite::Inventory;
use crate::text::escape;
use crate::text::words::abbreviated_list;

/// The most names that one note lists.
const MAX_LISTED_NAMES: usize = 30;

/// The number of characters after which a key or a value is truncated in a message.
const MAX_QUOTED_CHARS: usize = 60;

const NOT_IN_THE_FORMAT: &str = "not part of the package format";

/// The file that holds snakejudge's own settings. It gets a note of its own.
const SETTINGS_FILE: &str = "snakejudge.toml";

/// Collects the parts of one package that are not used.
pub struct Audit<'a> {
    root: &'a Path,
    pub inventory: &'a Inventory,
    remarks: &'a mut Remarks,
    /// For each reason, the names that are ignored. A key in many files is thus reported once.
    ignored: BTreeMap<&'static str, BTreeSet<String>>,
    /// The keys that only affect the points.
    points_keys: BTreeSet<String>,
}

impl<'a> Audit<'a> {
    pub fn new(root: &'a Path, inventory: &'a Inventory, remarks: &'a mut Remarks) -> Audit<'a> {
        Audit { root, inventory, remarks, ignored: BTreeMap::new(), points_keys: BTreeSet::new() }
    }

    /// The visible files and subdirectories, in natural order. A missing directory has none.
    pub fn entries(&self, directory: &Path) -> Vec<PathBuf> {
        self.inventory.list_or_empty(directory).paths()
    }

    /// Examines the keys of `map`, which is a part of `file`.
    pub fn check_keys(&mut self, table: &Table, file: &Path, map: &Value) -> Result<()> {
        for (key, value) in yaml::entries(map) {
            let treatment = table.treatment_of(key);
            if treatment.is_none() {
                reject_misspelt_key(file, key, table.supported_names())?;
            }
            // An empty value turns a feature off.
            if treatment.is_none() || !is_empty(value) {
                self.check_key(treatment, file, key)?;
            }
        }
        Ok(())
    }

    /// Applies the treatment of one key in `file`. An unknown key has none.
    pub fn check_key(
        &mut self,
        treatment: Option<Treatment>,
        file: &Path,
        key: &str,
    ) -> Result<()> {
        let key = quote(key);
        match treatment {
            Some(Treatment::Supported | Treatment::Irrelevant) => {}
            Some(Treatment::Points) => drop(self.points_keys.insert(key)),
            Some(Treatment::Noted(reason)) => self.ignore(key, reason),
            Some(Treatment::Refused(feature)) => {
                bail!("{} has {key}, and {feature} is not supported", escape::path(file));
            }
            None => self.ignore(format!("{key} in {}", self.name_of(file)), NOT_IN_THE_FORMAT),
        }
        Ok(())
    }

    /// Examines the entries of `directory`.
    pub fn check_entries(&mut self, table: &Table, directory: &Path) -> Result<()> {
        for path in self.entries(directory) {
            let name = file_name(&path);
            if name == SETTINGS_FILE || (path.is_dir() && self.entries(&path).is_empty()) {
                continue;
            }
            match table.treatment_of(&name) {
                Some(Treatment::Refused(feature)) if path.is_dir() => {
                    bail!("it has {}, and {feature} is not supported", self.name_of(&path));
                }
                Some(Treatment::Supported | Treatment::Irrelevant) => {}
                _ => self.ignore_path(&path, NOT_IN_THE_FORMAT),
            }
        }
        Ok(())
    }

    /// Records that something is ignored. The name must be safe to print.
    pub fn ignore(&mut self, name: String, reason: &'static str) {
        self.ignored.entry(reason).or_default().insert(name);
    }

    /// Records that a file or a directory is ignored.
    pub fn ignore_path(&mut self, path: &Path, reason: &'static str) {
        self.ignore(self.name_of(path), reason);
    }

    /// Records that a submission is left out.
    pub fn leave_out(&mut self, path: PathBuf, reason: String) {
        self.remarks.not_judged.push(NotJudged { path, reason, is_failure: false });
    }

    pub fn note(&mut self, text: impl Display) {
        self.remarks.notes.push(self.with_place(text));
    }

    pub fn warn(&mut self, text: impl Display) {
        self.remarks.warnings.push(self.with_place(text));
    }

    /// Returns the path of a part of the package from its root, safe to print.
    pub fn name_of(&self, path: &Path) -> String {
        let slash = if path.is_dir() { "/" } else { "" };
        escape::path(path.strip_prefix(self.root).unwrap_or(path)) + slash
    }

    /// Turns what has been recorded into notes.
    pub fn finish(mut self, is_scoring: bool) {
        let keys = std::mem::take(&mut self.points_keys);
        if is_scoring || !keys.is_empty() {
            let mut text =
                "each case is judged as right or wrong, and points are not computed".to_owned();
            if !keys.is_empty() {
                text += &format!("; ignoring {}", list(keys));
            }
            self.note(text);
        }
        for (reason, names) in std::mem::take(&mut self.ignored) {
            self.note(format_args!("ignoring {}: {reason}", list(names)));
        }
    }

    /// One command may open many packages, so each remark names its own.
    fn with_place(&self, text: impl Display) -> String {
        if self.root.as_os_str().is_empty() {
            text.to_string()
        } else {
            format!("{}: {text}", escape::path(self.root))
        }
    }
}

/// Returns a key or a value from a package in backticks, safe to print.
pub fn quote(text: &str) -> String {
    format!("`{}`", escape::truncate(text, MAX_QUOTED_CHARS))
}

/// Joins names that are safe to print.
pub fn list(names: BTreeSet<String>) -> String {
    abbreviated_list(names.into_iter(), MAX_LISTED_NAMES)
}

fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.trim().is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(entries) => entries.is_empty(),
        Value::Bool(_) | Value::Number(_) => false,
    }
}
