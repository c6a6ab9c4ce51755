//! The `data/` directory of a package: its cases, the arguments that they give to the validators,
//! and the signs that some cases are missing or misplaced.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use serde_json::Value;

use super::audit::{Audit, CASE_KEYS, DATA_ENTRIES, ROOT_ENTRIES, Treatment, list};
use super::yaml::{self, to_words};
use crate::package::files::{entries, file_name, has_extension};
use crate::suite::ATTACHED_FILES_EXTENSION;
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

/// The files that configure a test group, in the legacy format and in the current one.
const GROUP_FILES: [&str; 2] = ["testdata.yaml", "test_group.yaml"];

/// Test groups are not followed deeper than this, which also ends a loop of symbolic links.
const MAX_GROUP_DEPTH: usize = 10;

/// The arguments for the input validators or for the output validators.
#[derive(Clone, Default, PartialEq)]
pub struct Arguments {
    /// The arguments of every validator that has none of its own.
    pub common: Vec<String>,
    pub by_name: BTreeMap<String, Vec<String>>,
}

/// The arguments in effect for a group or a case.
#[derive(Clone, Default)]
pub struct CaseSettings {
    pub input: Arguments,
    pub output: Arguments,
}

pub struct PackageCase {
    pub input_file: PathBuf,
    pub settings: CaseSettings,
}

impl Arguments {
    pub fn for_program(&self, path: &Path) -> Vec<String> {
        let own = self.by_name.iter().find(|(name, _)| has_name(path, name));
        own.map_or(&self.common, |(_, arguments)| arguments).clone()
    }

    /// Reads a list of words, or the legacy map with the keys `name` and `flags`.
    fn for_output(value: &Value) -> Arguments {
        let named = value["name"].as_str().map(|name| (name.to_owned(), to_words(&value["flags"])));
        let common = if named.is_none() { to_words(value) } else { Vec::new() };
        Arguments { common, by_name: named.into_iter().collect() }
    }

    /// Reads the same forms, or a map from each validator's name to its arguments.
    fn for_input(value: &Value) -> Arguments {
        let is_legacy_map = value["name"].is_string()
            && entries(value).all(|(key, _)| key == "name" || key == "flags");
        if is_legacy_map || !value.is_object() {
            return Arguments::for_output(value);
        }
        let by_name = entries(value).map(|(name, words)| (name.clone(), to_words(words)));
        Arguments { by_name: by_name.collect(), ..Arguments::default() }
    }
}

/// Returns true if the program at `path` has this name, with or without its extension.
pub fn has_name(path: &Path, name: &str) -> bool {
    [path.file_name(), path.file_stem()].contains(&Some(name.as_ref()))
}

impl CaseSettings {
    /// Lists the cases under `directory`, which inherit these settings.
    pub fn cases_in(
        &self,
        directory: &Path,
        depth: usize,
        audit: &mut Audit,
    ) -> Result<Vec<PackageCase>> {
        ensure!(depth < MAX_GROUP_DEPTH, "{} is nested too deeply", escape::path(directory));
        let group = self.in_group(directory, audit)?;
        let mut cases = Vec::new();
        for path in audit.entries(directory) {
            let yaml = path.with_extension("yaml");
            if has_extension(&path, &["in"]) {
                let settings = group.clone().overridden_by(&yaml, audit)?;
                cases.push(PackageCase { input_file: path, settings });
            } else if has_extension(&path, &["yaml", "yml"]) {
                let has_known_stem = GROUP_FILES.iter().any(|name| yaml.ends_with(name))
                    || path.with_extension("in").exists();
                if has_known_stem && !yaml.exists() {
                    bail!("{} is not read; give it the extension .yaml", escape::path(&path));
                } else if !has_known_stem || path != yaml {
                    audit.ignore_path(&path, "it configures neither a test group nor a case");
                }
            } else if !has_extension(&path, &[ATTACHED_FILES_EXTENSION]) && path.is_dir() {
                cases.extend(group.cases_in(&path, depth + 1, audit)?);
            }
        }
        Ok(cases)
    }

    fn in_group(&self, directory: &Path, audit: &mut Audit) -> Result<CaseSettings> {
        let mut files = GROUP_FILES.iter().map(|name| directory.join(name));
        files.try_fold(self.clone(), |settings, file| settings.overridden_by(&file, audit))
    }

    fn overridden_by(self, path: &Path, audit: &mut Audit) -> Result<CaseSettings> {
        let file = yaml::read(path, audit.inventory)?;
        audit.check_keys(&CASE_KEYS, path, &file)?;
        ensure!(
            file["grading"] != "custom",
            "{} has `grading: custom`, and a grader that computes its own scores is not supported",
            escape::path(path)
        );
        // The keys end in `_args` in the current format, and in `_flags` in the legacy one.
        let output = file.get("output_validator_args").or(file.get("output_validator_flags"));
        let input = file.get("input_validator_args").or(file.get("input_validator_flags"));
        Ok(CaseSettings {
            output: output.map_or(self.output, Arguments::for_output),
            input: input.map_or(self.input, Arguments::for_input),
        })
    }
}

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
    pub fn read(audit: &mut Audit) -> Result<TestData> {
        let data = audit.root.join("data");
        let mut directories = JUDGED_GROUPS.map(|group| data.join(group)).to_vec();
        directories.retain(|directory| directory.exists());

        let top_level = CaseSettings::default().in_group(&data, audit)?;
        let mut cases = Vec::new();
        for directory in &directories {
            cases.extend(top_level.cases_in(directory, 0, audit)?);
        }
        let not_generated = find_cases_not_generated(&cases, audit);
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
        warn_about_misplaced_cases(audit);
        Ok(TestData { directories, cases, top_level, not_generated })
    }

    pub fn first_settings(&self) -> &CaseSettings {
        self.cases.first().map_or(&self.top_level, |case| &case.settings)
    }
}

/// Describes the cases that the package's generators should have written, if they are missing.
fn find_cases_not_generated(cases: &[PackageCase], audit: &mut Audit) -> Option<String> {
    let root = audit.root;
    let count_in = |group: &str| {
        let directory = root.join("data").join(group);
        cases.iter().filter(|case| case.input_file.starts_with(&directory)).count()
    };
    let plan = yaml::read(&root.join(GENERATORS_FILE), audit.inventory).unwrap_or_else(|error| {
        audit.note(format!("cannot tell whether all the cases are generated: {error:#}"));
        Value::Null
    });
    for group in JUDGED_GROUPS.into_iter().rev() {
        let (planned, present) = (count_planned(&plan["data"][group]["data"]), count_in(group));
        if present < planned {
            let plan =
                format!("{GENERATORS_FILE} lists {} for data/{group}", pluralize(planned, "case"));
            return Some(format!("{plan}, which has {present}; run the generators first"));
        }
    }

    let paths = [audit.entries(root), audit.entries(&root.join("data"))].concat();
    let generator = paths.iter().find(|path| file_name(path).starts_with("generat"))?;
    (count_in("secret") == 0)
        .then(|| format!("it has no cases; generate them first, with {}", audit.name_of(generator)))
}

/// Counts the cases in the `data` of a group in `generators.yaml`. That is a map from names to
/// cases and groups, or a list of such maps.
fn count_planned(data: &Value) -> usize {
    let count_entry = |(_, entry): (&String, &Value)| match entry {
        Value::Object(keys) if keys.contains_key("data") => count_planned(&entry["data"]),
        Value::Object(keys) if !INPUT_KEYS.iter().any(|&key| keys.contains_key(key)) => 0,
        _ => entry["count"].as_str().unwrap_or_default().parse::<u16>().map_or(1, usize::from),
    };
    match data {
        Value::Array(maps) => maps.iter().flat_map(entries).map(count_entry).sum(),
        _ => entries(data).map(count_entry).sum(),
    }
}

/// Warns of the inputs in `data/`, and the answers elsewhere, that are outside the known groups.
/// An input outside `data/` is usually one that a generator copies.
fn warn_about_misplaced_cases(audit: &mut Audit) {
    let mut places = BTreeSet::new();
    let data = audit.root.join("data");
    let searches = [(&*data, DATA_ENTRIES, "in"), (audit.root, ROOT_ENTRIES, "ans")];
    for (directory, table, extension) in searches {
        for path in audit.entries(directory) {
            let is_unknown = table.treatment_of(&file_name(&path)) == Treatment::Unknown;
            if is_unknown && is_or_holds(&path, extension, MAX_SEARCH_DEPTH, audit) {
                places.insert(audit.name_of(&path));
            }
        }
    }
    if !places.is_empty() {
        let places = list(&places);
        audit.warn(format!(
            "only the cases in data/sample and data/secret are judged, and not {places}"
        ));
    }
}

fn is_or_holds(path: &Path, extension: &str, depth: usize, audit: &Audit) -> bool {
    let holds_one = |entry: &PathBuf| is_or_holds(entry, extension, depth - 1, audit);
    has_extension(path, &[extension]) || (depth > 0 && audit.entries(path).iter().any(holds_one))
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
