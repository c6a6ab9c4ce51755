//! Compares what a package holds with the [tables](super::table), so that nothing is ignored
//! silently.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde_json::Value;

use super::table::{Table, Treatment};
use crate::package::files::{entries, file_name, reject_misspelt_key};
use crate::spec::NotJudged;
use crate::suite::Inventory;
use crate::text::escape;
use crate::text::words::abbreviated_list;

/// The most names that one note lists.
const MAX_LISTED_NAMES: usize = 30;

/// The number of characters after which a key or a value is truncated in a message.
const MAX_QUOTED_CHARS: usize = 60;

const UNKNOWN: &str = "not part of the package format";

/// The parts of a package that are not used. All the texts are safe to print.
#[derive(Default)]
pub struct Remarks {
    pub notes: Vec<String>,
    /// These are about parts that the author probably meant to take part in judging.
    pub warnings: Vec<String>,
    /// The submissions that are left out, because no verdict is expected of them.
    pub not_judged: Vec<NotJudged>,
}

/// Collects the parts of one package that are not used.
pub struct Audit<'a> {
    pub root: &'a Path,
    pub inventory: &'a Inventory,
    remarks: Remarks,
    /// For each reason, the names that are ignored. A key in many files is thus reported once.
    ignored: BTreeMap<&'static str, BTreeSet<String>>,
    /// The keys that only affect the points.
    points_keys: BTreeSet<String>,
}

impl<'a> Audit<'a> {
    pub fn new(root: &'a Path, inventory: &'a Inventory) -> Audit<'a> {
        let (remarks, ignored, points_keys) = Default::default();
        Audit { root, inventory, remarks, ignored, points_keys }
    }

    /// The visible files and subdirectories, in natural order. A missing directory has none.
    pub fn entries(&self, directory: &Path) -> Vec<PathBuf> {
        self.inventory.list_or_empty(directory).paths()
    }

    /// Examines the keys of `map`, which is a part of `file`.
    pub fn check_keys(&mut self, table: &Table, file: &Path, map: &Value) -> Result<()> {
        for (key, value) in entries(map) {
            match table.treatment_of(key) {
                Treatment::Unknown => reject_misspelt_key(file, key, table.supported_names())?,
                // An empty value turns a feature off.
                _ if is_empty(value) => continue,
                _ => {}
            }
            self.check_key(table.treatment_of(key), file, key)?;
        }
        Ok(())
    }

    pub fn check_key(&mut self, treatment: Treatment, file: &Path, key: &str) -> Result<()> {
        let key = quote(key);
        match treatment {
            Treatment::Supported | Treatment::Irrelevant => {}
            Treatment::Points => drop(self.points_keys.insert(key)),
            Treatment::Noted(reason) => self.ignore(key, reason),
            Treatment::Refused(feature) => {
                bail!("{} has {key}, and {feature} is not supported", escape::path(file));
            }
            Treatment::Unknown => self.ignore(format!("{key} in {}", self.name_of(file)), UNKNOWN),
        }
        Ok(())
    }

    pub fn check_entries(&mut self, table: &Table, directory: &Path) -> Result<()> {
        for path in self.entries(directory) {
            match table.treatment_of(&file_name(&path)) {
                Treatment::Supported | Treatment::Irrelevant => {}
                // The settings file gets a note of its own.
                _ if path.ends_with("snakejudge.toml") => {}
                _ if path.is_dir() && self.entries(&path).is_empty() => {}
                Treatment::Refused(feature) if path.is_dir() => {
                    bail!("it has {}, and {feature} is not supported", self.name_of(&path));
                }
                _ => self.ignore_path(&path, UNKNOWN),
            }
        }
        Ok(())
    }

    /// The name must be safe to print.
    pub fn ignore(&mut self, name: String, reason: &'static str) {
        self.ignored.entry(reason).or_default().insert(name);
    }

    pub fn ignore_path(&mut self, path: &Path, reason: &'static str) {
        self.ignore(self.name_of(path), reason);
    }

    pub fn leave_out(&mut self, path: PathBuf, reason: String) {
        self.remarks.not_judged.push(NotJudged { path, reason, is_failure: false });
    }

    pub fn note(&mut self, text: impl Display) {
        self.remarks.notes.push(self.with_place(text));
    }

    pub fn warn(&mut self, text: impl Display) {
        self.remarks.warnings.push(self.with_place(text));
    }

    /// The path of a part of the package from its root, safe to print.
    pub fn name_of(&self, path: &Path) -> String {
        let slash = if path.is_dir() { "/" } else { "" };
        escape::path(path.strip_prefix(self.root).unwrap_or(path)) + slash
    }

    pub fn finish(mut self, is_scoring: bool) -> Remarks {
        const NO_POINTS: &str =
            "each case is judged as right or wrong, and points are not computed";
        if !self.points_keys.is_empty() {
            self.note(format!("{NO_POINTS}; ignoring {}", list(&self.points_keys)));
        } else if is_scoring {
            self.note(NO_POINTS);
        }
        for (reason, names) in std::mem::take(&mut self.ignored) {
            self.note(format!("ignoring {}: {reason}", list(&names)));
        }
        self.remarks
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

/// The result is safe to print.
pub fn quote(text: &str) -> String {
    format!("`{}`", escape::truncate(text, MAX_QUOTED_CHARS))
}

/// Joins names that are safe to print.
pub fn list(names: &BTreeSet<String>) -> String {
    abbreviated_list(names.iter().cloned(), MAX_LISTED_NAMES)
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
