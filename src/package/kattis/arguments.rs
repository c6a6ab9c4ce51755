//! The arguments that a package passes to its validators.
//!
//! The format lets every test group and every case set its own. Only arguments that are the same
//! for all cases are supported.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use serde_json::Value;

use crate::package::files::{read_yaml_map, visible_entries};
use crate::spec::ATTACHED_FILES_EXTENSION;
use crate::text::escape;

/// The files that configure a test group, in the legacy format and in the current one.
const GROUP_FILES: [&str; 2] = ["testdata.yaml", "test_group.yaml"];

/// Test groups are not followed deeper than this, which also ends a loop of symbolic links.
const MAX_GROUP_DEPTH: usize = 10;

/// The arguments that all the cases of a package share.
pub struct SharedArguments {
    /// For the output validator.
    pub output: Vec<String>,
    /// For the input validators: one list, or a map from each validator's name to its list. It is
    /// `None` if the cases differ.
    pub input: Option<Value>,
}

/// The arguments in effect for a group or a case, as they are written in YAML.
#[derive(Clone, Default)]
struct Arguments {
    output: Value,
    input: Value,
}

/// Reads the arguments of every case under `case_directories`.
pub fn shared_by_cases(root: &Path, case_directories: &[PathBuf]) -> Result<SharedArguments> {
    let top_level = Arguments::default().overridden_by_group(&root.join("data"))?;
    let mut cases = Vec::new();
    for directory in case_directories {
        collect_cases(directory, top_level.clone(), 0, &mut cases)?;
    }

    let first = cases.first().map_or(&top_level, |(_, arguments)| arguments);
    let output = to_words(&first.output);
    if let Some((path, _)) = cases.iter().find(|(_, case)| to_words(&case.output) != output) {
        bail!(
            "{} has other output validator arguments than earlier cases, which is not supported",
            escape::path(path)
        );
    }
    let input_is_shared = cases.iter().all(|(_, case)| case.input == first.input);
    Ok(SharedArguments { output, input: input_is_shared.then(|| first.input.clone()) })
}

/// Converts a YAML value to a list of words. The format allows a string of words, a list, or a map
/// of switches.
pub fn to_words(value: &Value) -> Vec<String> {
    let to_word = |item: &Value| item.as_str().map_or_else(|| item.to_string(), str::to_owned);
    match value {
        Value::Null => Vec::new(),
        Value::String(text) => text.split_whitespace().map(str::to_owned).collect(),
        Value::Array(items) => items.iter().map(to_word).collect(),
        Value::Object(switches) => {
            let enabled = switches.iter().filter(|(_, value)| **value != Value::Bool(false));
            enabled.map(|(name, _)| name.clone()).collect()
        }
        Value::Bool(_) | Value::Number(_) => vec![to_word(value)],
    }
}

/// Adds the path and the arguments of each case under `directory` to `cases`.
fn collect_cases(
    directory: &Path,
    inherited: Arguments,
    depth: usize,
    cases: &mut Vec<(PathBuf, Arguments)>,
) -> Result<()> {
    ensure!(depth < MAX_GROUP_DEPTH, "{} is nested too deeply", escape::path(directory));
    let group = inherited.overridden_by_group(directory)?;
    for path in visible_entries(directory) {
        let extension = path.extension().unwrap_or_default();
        if extension == "in" {
            let arguments = group.clone().overridden_by_file(&path.with_extension("yaml"))?;
            cases.push((path, arguments));
        } else if extension != ATTACHED_FILES_EXTENSION && path.is_dir() {
            collect_cases(&path, group.clone(), depth + 1, cases)?;
        }
    }
    Ok(())
}

impl Arguments {
    fn overridden_by_group(mut self, directory: &Path) -> Result<Arguments> {
        for name in GROUP_FILES {
            self = self.overridden_by_file(&directory.join(name))?;
        }
        Ok(self)
    }

    fn overridden_by_file(self, path: &Path) -> Result<Arguments> {
        let file = read_yaml_map(path)?;
        ensure!(
            to_words(&file["args"]).is_empty(),
            "{} gives submissions `args`, which is not supported",
            escape::path(path)
        );
        // The keys end in `_args` in the current format, and in `_flags` in the legacy one.
        let output = file.get("output_validator_args").or(file.get("output_validator_flags"));
        let input = file.get("input_validator_args").or(file.get("input_validator_flags"));
        Ok(Arguments {
            output: output.cloned().unwrap_or(self.output),
            input: input.cloned().unwrap_or(self.input),
        })
    }
}
