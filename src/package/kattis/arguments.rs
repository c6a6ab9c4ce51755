//! The arguments that a package passes to its validators. Every test group and every case can set
//! its own.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::Value;

use super::audit::Audit;
use super::table::CASE_KEYS;
use super::yaml::{self, to_words};
use crate::suite::ATTACHED_FILES_EXTENSION;
use crate::text::escape;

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
#[derive(Clone, Default, PartialEq)]
pub struct CaseSettings {
    pub input: Arguments,
    pub output: Arguments,
}

/// A case of a package.
pub struct PackageCase {
    pub input_file: PathBuf,
    pub settings: CaseSettings,
}

impl Arguments {
    /// Returns the arguments for the validator at `path`.
    pub fn for_program(&self, path: &Path) -> Vec<String> {
        let own = self.by_name.iter().find(|(name, _)| has_name(path, name));
        own.map_or(&self.common, |(_, arguments)| arguments).clone()
    }

    /// Reads a list of words, or the legacy map with the keys `name` and `flags`.
    fn for_output(value: &Value) -> Arguments {
        match value["name"].as_str() {
            Some(name) => {
                let by_name = [(name.to_owned(), to_words(&value["flags"]))].into();
                Arguments { by_name, ..Arguments::default() }
            }
            None => Arguments { common: to_words(value), ..Arguments::default() },
        }
    }

    /// Reads the same forms, or a map from each validator's name to its arguments.
    fn for_input(value: &Value) -> Arguments {
        let is_legacy_map = value["name"].is_string()
            && yaml::entries(value).all(|(key, _)| key == "name" || key == "flags");
        if is_legacy_map || !value.is_object() {
            return Arguments::for_output(value);
        }
        let by_name = yaml::entries(value).map(|(name, words)| (name.clone(), to_words(words)));
        Arguments { by_name: by_name.collect(), ..Arguments::default() }
    }
}

/// Returns true if the program at `path` has this name, with or without its extension.
pub fn has_name(path: &Path, name: &str) -> bool {
    [path.file_name(), path.file_stem()].contains(&Some(name.as_ref()))
}

impl CaseSettings {
    /// Returns these settings, changed by those of the test group in `directory`.
    pub fn in_group(mut self, directory: &Path, audit: &mut Audit) -> Result<CaseSettings> {
        for name in GROUP_FILES {
            self = self.overridden_by(&directory.join(name), audit)?;
        }
        Ok(self)
    }

    /// Lists the cases under `directory`, which inherit these settings.
    pub fn cases_in(&self, directory: &Path, audit: &mut Audit) -> Result<Vec<PackageCase>> {
        self.cases_at_depth(directory, 0, audit)
    }

    fn cases_at_depth(
        &self,
        directory: &Path,
        depth: usize,
        audit: &mut Audit,
    ) -> Result<Vec<PackageCase>> {
        ensure!(depth < MAX_GROUP_DEPTH, "{} is nested too deeply", escape::path(directory));
        let group = self.clone().in_group(directory, audit)?;
        let mut cases = Vec::new();
        for path in audit.entries(directory) {
            let extension = path.extension().unwrap_or_default();
            if extension == "in" {
                let settings = group.clone().overridden_by(&path.with_extension("yaml"), audit)?;
                cases.push(PackageCase { input_file: path, settings });
            } else if extension == "yaml" || extension == "yml" {
                let is_read = GROUP_FILES.iter().any(|name| path.ends_with(name))
                    || (extension == "yaml" && path.with_extension("in").exists());
                let yaml = path.with_extension("yaml");
                let is_misspelt = !is_read
                    && !yaml.exists()
                    && (GROUP_FILES.iter().any(|name| yaml.ends_with(name))
                        || path.with_extension("in").exists());
                ensure!(
                    !is_misspelt,
                    "{} is not read; give it the extension .yaml",
                    escape::path(&path)
                );
                if !is_read {
                    audit.ignore_path(&path, "it configures neither a test group nor a case");
                }
            } else if extension != ATTACHED_FILES_EXTENSION && path.is_dir() {
                cases.extend(group.cases_at_depth(&path, depth + 1, audit)?);
            }
        }
        Ok(cases)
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
