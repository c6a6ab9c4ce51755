//! The `data/` directory of a package: its cases, and the signs that some are missing or misplaced.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use serde_json::Value;

use super::arguments::{Arguments, CaseSettings, PackageCase};
use super::audit::{Audit, list};
use super::programs::has_extension;
use super::table::{DATA_ENTRIES, ROOT_ENTRIES, Table};
use super::yaml;
use crate::package::files::file_name;
use crate::text::escape;
use crate::text::words::pluralize;

/// The groups whose cases are judged.
const JUDGED_GROUPS: [&str; 2] = ["sample", "secret"];

/// The file in which BAPCtools lists the cases that it generates.
const GENERATORS_FILE: &str = "generators/generators.yaml";

/// The keys in that file that give a case an input.
const INPUT_KEYS: [&str; 4] = ["generate", "copy", "in", "input"];

/// A directory that the format does not define is searched this deep for cases.
const MAX_SEARCH_DEPTH: usize = 3;

/// The cases that solutions are judged on.
pub struct TestData {
    pub directories: Vec<PathBuf>,
    pub cases: Vec<PackageCase>,
    /// The settings that everything under `data/` inherits.
    pub top_level: CaseSettings,
    /// Says which cases should have been generated but are not there. It is safe to print.
    pub not_generated: Option<String>,
}

impl TestData {
    pub fn read(root: &Path, audit: &mut Audit) -> Result<TestData> {
        let data = root.join("data");
        let mut directories = JUDGED_GROUPS.map(|group| data.join(group)).to_vec();
        directories.retain(|directory| directory.exists());

        let top_level = CaseSettings::default().in_group(&data, audit)?;
        let mut cases = Vec::new();
        for directory in &directories {
            cases.extend(top_level.cases_in(directory, audit)?);
        }
        let not_generated = find_cases_not_generated(root, &cases, audit);
        ensure!(
            !directories.is_empty(),
            "it has neither data/sample nor data/secret{}",
            if not_generated.is_some() { "; run its generators first" } else { "" }
        );

        // The search for cases fails if the directory exists but is empty.
        if not_generated.is_none() && !data.join("secret").exists() {
            audit.warn("there is no data/secret, so only the samples are judged");
        }
        // The samples of an interactive problem may be only transcripts for the statement.
        let samples = audit.entries(&data.join("sample"));
        if !cases.is_empty() && samples.iter().all(|path| has_extension(path, &["interaction"])) {
            directories.retain(|directory| !directory.ends_with("sample"));
        }
        audit.check_entries(&DATA_ENTRIES, &data)?;
        warn_about_misplaced_cases(root, audit);
        Ok(TestData { directories, cases, top_level, not_generated })
    }

    /// Returns the settings of the first case.
    pub fn first_settings(&self) -> &CaseSettings {
        self.cases.first().map_or(&self.top_level, |case| &case.settings)
    }

    /// Returns the arguments of the output validator, which must be the same for all the cases.
    pub fn output_arguments(&self) -> Result<&Arguments> {
        let shared = &self.first_settings().output;
        if let Some(case) = self.cases.iter().find(|case| case.settings.output != *shared) {
            bail!(
                "{} has other output validator arguments than earlier cases, which is not supported",
                escape::path(&case.input_file)
            );
        }
        Ok(shared)
    }
}

/// Describes the cases that the package's generators should have written, if they are missing.
fn find_cases_not_generated(
    root: &Path,
    cases: &[PackageCase],
    audit: &mut Audit,
) -> Option<String> {
    let count_in = |group: &str| {
        let directory = root.join("data").join(group);
        cases.iter().filter(|case| case.input_file.starts_with(&directory)).count()
    };
    let plan = yaml::read(&root.join(GENERATORS_FILE), audit.inventory).unwrap_or_else(|error| {
        audit.note(format_args!("cannot tell whether all the cases are generated: {error:#}"));
        Value::Null
    });
    for group in JUDGED_GROUPS.into_iter().rev() {
        let (planned, present) = (count_planned(&plan["data"][group]["data"]), count_in(group));
        if present < planned {
            return Some(format!(
                "{GENERATORS_FILE} lists {} for data/{group}, which has {present}; run the \
                 generators first",
                pluralize(planned, "case")
            ));
        }
    }

    let entries = [audit.entries(root), audit.entries(&root.join("data"))].concat();
    let generator = entries.iter().find(|path| file_name(path).starts_with("generat"))?;
    (count_in("secret") == 0)
        .then(|| format!("it has no cases; generate them first, with {}", audit.name_of(generator)))
}

/// Counts the cases in the `data` of a group in `generators.yaml`. That is a map from names to
/// cases and groups, or a list of such maps.
fn count_planned(data: &Value) -> usize {
    let count_entry = |(_, entry): (&String, &Value)| match entry {
        Value::Object(keys) if keys.contains_key("data") => count_planned(&entry["data"]),
        Value::Object(keys) if !INPUT_KEYS.iter().any(|&key| keys.contains_key(key)) => 0,
        _ => entry["count"]
            .as_str()
            .and_then(|count| count.parse::<u16>().ok())
            .map_or(1, usize::from),
    };
    match data {
        Value::Array(maps) => maps.iter().flat_map(yaml::entries).map(count_entry).sum(),
        _ => yaml::entries(data).map(count_entry).sum(),
    }
}

/// Warns of the inputs in `data/`, and the answers elsewhere, that are outside the known groups.
/// An input outside `data/` is usually one that a generator copies.
fn warn_about_misplaced_cases(root: &Path, audit: &mut Audit) {
    let mut places = BTreeSet::new();
    let mut search = |directory: &Path, table: &Table, extensions: &[&str]| {
        for path in audit.entries(directory) {
            let is_unknown = table.treatment_of(&file_name(&path)).is_none();
            if is_unknown && has_files_with_extension(&path, extensions, MAX_SEARCH_DEPTH, audit) {
                places.insert(audit.name_of(&path));
            }
        }
    };
    search(&root.join("data"), &DATA_ENTRIES, &["in"]);
    search(root, &ROOT_ENTRIES, &["ans"]);
    if !places.is_empty() {
        audit.warn(format_args!(
            "only the cases in data/sample and data/secret are judged, and not {}",
            list(places)
        ));
    }
}

/// Returns true if `path` is such a file, or a directory that holds one.
fn has_files_with_extension(path: &Path, extensions: &[&str], depth: usize, audit: &Audit) -> bool {
    let holds_one = |entry: &PathBuf| has_files_with_extension(entry, extensions, depth - 1, audit);
    has_extension(path, extensions) || (depth > 0 && audit.entries(path).iter().any(holds_one))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn planned_cases_are_counted_in_lists_maps_and_groups() {
        let data = json!([
            {"a": "gen.py 1"},
            {"b": {"in": "3"}},
            {"c": {"generate": "gen.py {seed}", "count": "3"}},
            {"group": {"data": {"d": null, "e": {"copy": "manual/e"}}}},
            {"only-included": {"include": ["a"]}},
            {"only-shown": {"interaction": "<1"}},
        ]);
        assert_eq!(super::count_planned(&data), 7);
    }
}
