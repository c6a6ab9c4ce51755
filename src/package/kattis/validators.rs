//! The input validators and the output validator of a Kattis package. The format's output
//! validator is what the rest of snakejudge calls a checker.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::arguments::to_words;
use super::version::Version;
use crate::package::files::visible_entries;
use crate::spec::{CheckerSpec, Convention, HelperSpec, ValidatorSpec};
use crate::text::compare::{Comparison, ComparisonMode};
use crate::text::{Tolerance, escape};

/// The directories of input validators. The second is the older name.
const INPUT_VALIDATOR_DIRECTORIES: [&str; 2] = ["input_validators", "input_format_validators"];

/// Returns the package's input validators. `arguments` is `None` if they differ between cases.
pub fn input_validators(
    root: &Path,
    arguments: Option<&Value>,
    notes: &mut Vec<String>,
) -> Vec<ValidatorSpec> {
    let Some(arguments) = arguments else {
        notes.push("its input validators are not run: their arguments differ between cases".into());
        return Vec::new();
    };
    let mut validators = Vec::new();
    for directory in INPUT_VALIDATOR_DIRECTORIES {
        for path in visible_entries(&root.join(directory)) {
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            let own_arguments = if arguments.is_object() { &arguments[&*name] } else { arguments };
            validators.push(ValidatorSpec {
                program: HelperSpec { arguments: to_words(own_arguments), path },
                convention: Convention::Kattis,
                is_optional: true,
            });
        }
    }
    validators
}

/// Returns the package's own output validators, or else the format's default comparison.
pub fn checker(
    root: &Path,
    metadata: &Value,
    version: Version,
    case_arguments: Vec<String>,
) -> Result<CheckerSpec> {
    let mut arguments = to_words(&metadata["validator_flags"]);
    arguments.extend(case_arguments);

    let mut paths = visible_entries(&root.join("output_validators"));
    let single_validator = root.join("output_validator");
    if single_validator.exists() {
        paths.push(single_validator);
    }

    // A legacy package must ask for its output validator. In the current format, it is enough that
    // the validator exists.
    let validation = metadata["validation"].as_str().unwrap_or_default();
    let asks_for_custom = validation.starts_with("custom");
    let is_custom = asks_for_custom || (version == Version::Current && !paths.is_empty());
    if !is_custom {
        return default_comparison(&arguments).map(CheckerSpec::Compare);
    }
    ensure!(!paths.is_empty(), "its validation is custom, but it has no output validator");
    let programs = paths.into_iter().map(|path| HelperSpec { path, arguments: arguments.clone() });
    Ok(CheckerSpec::Programs { programs: programs.collect(), convention: Convention::Kattis })
}

/// Returns the comparison that the format's default output validator makes with these arguments.
fn default_comparison(arguments: &[String]) -> Result<Comparison> {
    let mut comparison = Comparison { ignore_case: true, ..Comparison::default() };
    let mut arguments = arguments.iter();
    while let Some(flag) = arguments.next() {
        let mut next_number = || {
            let number = arguments.next().and_then(|word| word.parse::<f64>().ok());
            number
                .filter(|number| number.is_finite() && *number >= 0.0)
                .with_context(|| format!("{flag} needs a number"))
        };
        match flag.as_str() {
            "case_sensitive" => comparison.ignore_case = false,
            "space_change_sensitive" => comparison.mode = ComparisonMode::Exact,
            "float_tolerance" => comparison.tolerance = Some(Tolerance::new(next_number()?)),
            "float_absolute_tolerance" => {
                comparison.tolerance.get_or_insert_default().absolute = next_number()?;
            }
            "float_relative_tolerance" => {
                comparison.tolerance.get_or_insert_default().relative = next_number()?;
            }
            _ => bail!("the default output validator has no flag `{}`", escape::truncate(flag, 40)),
        }
    }
    Ok(comparison)
}
