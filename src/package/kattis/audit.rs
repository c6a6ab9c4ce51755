//! Compares what a package holds with tables of every file, directory and key of the format, so
//! that nothing is ignored silently.
//!
//! It covers the versions `legacy`, `legacy-icpc` and `2025-09` with its drafts, and the additions
//! of DOMjudge. A name that is not here is reported as unknown. `docs/packages.md` has the same
//! table.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::path::{Path, PathBuf};

use Treatment::{Irrelevant, Noted, Points, Refused, Supported, Unknown};
use anyhow::{Result, bail};
use serde_json::Value;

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

/// What becomes of one part of a package.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Treatment {
    /// The loader reads it, and reports any value that it cannot honour.
    Supported,
    /// It has no effect on judging.
    Irrelevant,
    /// It only affects the points, which are not computed. One note names all such keys.
    Points,
    /// It is ignored, and a note gives this reason.
    Noted(&'static str),
    /// Ignoring it could change a verdict, so the package is refused. The text names the feature.
    Refused(&'static str),
    /// The format does not define the name in this place.
    Unknown,
}

/// The names that may appear in one place. Each row has its names separated by spaces.
pub struct Table(&'static [(Treatment, &'static str)]);

impl Table {
    pub fn treatment_of(&self, name: &str) -> Treatment {
        let row = self.0.iter().find(|(_, names)| names.split(' ').any(|known| known == name));
        row.map_or(Unknown, |&(treatment, _)| treatment)
    }

    pub fn supported_names(&self) -> impl Iterator<Item = &'static str> {
        let rows = self.0.iter().filter(|(treatment, _)| *treatment == Supported);
        rows.flat_map(|(_, names)| names.split(' '))
    }
}

const STATIC_VALIDATION: Treatment = Refused("validating the source of a submission");

/// The entries of the package's own directory.
pub const ROOT_ENTRIES: Table = Table(&[
    (
        Supported,
        "problem.yaml domjudge-problem.ini data submissions generators input_validators \
         input_format_validators output_validator output_validators",
    ),
    (
        Irrelevant,
        "statement problem_statement problem.pdf problem.html problem.txt attachments solution \
         input_visualizer output_visualizer README.md",
    ),
    (Refused("adding files to every submission"), "include"),
    (STATIC_VALIDATION, "static_validator"),
    (Refused("a grader that computes its own scores"), "graders"),
]);

/// The entries of `data/`.
pub const DATA_ENTRIES: Table = Table(&[(
    Supported,
    "sample secret invalid_input invalid_output valid_output testdata.yaml test_group.yaml",
)]);

/// The keys of `problem.yaml`.
pub const PROBLEM_KEYS: Table = Table(&[
    (Supported, "problem_format_version type validation validator_flags limits"),
    (
        Irrelevant,
        "name uuid version author credits source source_url license rights_owner embargo_until \
         keywords",
    ),
    (Points, "grading scoring"),
    (Noted("a solution may be in any language"), "languages"),
    (Noted("a solution may always write files in its own directory"), "allow_file_writing"),
    (Refused("substituting constants into programs"), "constants"),
]);

/// The keys under `limits` in `problem.yaml`.
pub const LIMIT_KEYS: Table = Table(&[
    (
        Supported,
        "time_limit time_multiplier time_multipliers time_resolution time_safety_margin memory output",
    ),
    (Irrelevant, "validation_passes"),
    (Noted("the size of a solution is not limited"), "code"),
    (
        Noted("compilers and validators run under snakejudge's own limits"),
        "compilation_time compilation_memory validation_time validation_memory validation_output",
    ),
]);

/// The keys under `time_multipliers` in `problem.yaml`.
pub const MULTIPLIER_KEYS: Table = Table(&[(Supported, "ac_to_time_limit time_limit_to_tle")]);

/// The keys of the files that configure a test group or a single case.
pub const CASE_KEYS: Table = Table(&[
    (
        Supported,
        "input_validator_args input_validator_flags output_validator_args output_validator_flags",
    ),
    (Irrelevant, "hint description full_feedback input_visualizer_args output_visualizer_args"),
    (
        Points,
        "on_reject grading grader_flags accept_score reject_score range scoring max_score \
         score_aggregation require_pass",
    ),
    (Refused("passing arguments to a submission"), "args"),
    (STATIC_VALIDATION, "static_validation_score static_validator_args"),
]);

/// The keys under each pattern in `submissions.yaml`. [`CASE_RULES`] covers the others.
pub const SUBMISSION_KEYS: Table = Table(&[
    (Supported, "permitted required use_for_time_limit language entrypoint"),
    (Irrelevant, "authors model_solution"),
    (Points, "score"),
    (Noted("the messages of the output validator are not checked"), "message"),
]);

/// The treatment of a key in `submissions.yaml` that is a pattern for cases, such as `secret/*`.
pub const CASE_RULES: Treatment = Noted("rules for only some of the cases are not checked");

/// The keys of `domjudge-problem.ini`.
pub const DOMJUDGE_KEYS: Table = Table(&[
    (Supported, "timelimit special_compare special_run"),
    (Irrelevant, "name probid short-name externalid color points allow_submit allow_judge"),
]);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_has_every_name_in_a_row_for_its_treatment() {
        let manual = include_str!("../../../docs/packages.md");
        let tables = [
            ROOT_ENTRIES,
            DATA_ENTRIES,
            PROBLEM_KEYS,
            LIMIT_KEYS,
            MULTIPLIER_KEYS,
            CASE_KEYS,
            SUBMISSION_KEYS,
            DOMJUDGE_KEYS,
        ];
        for (treatment, names) in tables.iter().flat_map(|table| table.0) {
            let label = match treatment {
                Supported => "| Supported |",
                Irrelevant => "| Irrelevant |",
                Points | Noted(_) | Unknown => "| Note |",
                Refused(_) => "| Refused |",
            };
            let rows: String = manual.lines().filter(|line| line.contains(label)).collect();
            for name in names.split(' ') {
                let is_listed =
                    rows.contains(&format!("`{name}`")) || rows.contains(&format!("`{name}/`"));
                assert!(is_listed, "`{name}` is in no row with {label}");
            }
        }
    }
}
