//! The loader for Kattis problem packages, in the legacy format and in the current one.
//!
//! The format is specified at <https://www.kattis.com/problem-package-format/>.

mod arguments;
mod limits;
mod pattern;
mod submissions;
mod validators;
mod version;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use serde_json::Value;

use super::files::{read_yaml_map, visible_entries};
use crate::program::{BuildOptions, Limit};
use crate::spec::{CaseSpec, ExternalSpec, ProblemKind, ProblemSpec};
use crate::text::escape;
pub use limits::DOMJUDGE_FILE;
use version::Version;

/// The file that describes a package.
pub const METADATA_FILE: &str = "problem.yaml";

/// The files that hold the limits, the comparison and the expected verdicts.
const DEFINITION_FILES: [&str; 4] =
    [METADATA_FILE, DOMJUDGE_FILE, limits::TIME_LIMIT_FILE, "submissions/submissions.yaml"];

/// The values of `type` and `validation` that describe a problem which can be judged.
const SUPPORTED_TYPES: [&str; 3] = ["pass-fail", "default", "custom"];

/// Directories whose contents would change the verdicts, but are not used here.
const UNSUPPORTED_DIRECTORIES: [&str; 3] = ["include", "static_validator", "graders"];

/// Loads the package at `root`, and adds a note for everything in it that is ignored.
pub fn load(root: &Path, notes: &mut Vec<String>) -> Result<ProblemSpec> {
    let metadata = read_yaml_map(&root.join(METADATA_FILE))?;
    let version = Version::of(&metadata)?;
    reject_unsupported_features(root, &metadata)?;

    let case_directories = case_directories(root)?;
    let arguments = arguments::shared_by_cases(root, &case_directories)?;
    let helpers = ExternalSpec {
        checker: validators::checker(root, &metadata, version, arguments.output)?,
        validators: validators::input_validators(root, arguments.input.as_ref(), notes),
        ..ExternalSpec::default()
    };
    let solutions = submissions::load(&root.join("submissions"), version, notes)?;

    Ok(ProblemSpec {
        cases: CaseSpec {
            paths: case_directories,
            ignores_attached_files: true,
            ..CaseSpec::default()
        },
        time_limit: limits::time_limit(root, &metadata, version, &solutions)?,
        memory_limit: Limit::Exact(limits::memory_limit(&metadata)?),
        output_limit: limits::output_limit(&metadata)?,
        solutions,
        build_options: BuildOptions {
            detect_python_2: version == Version::Legacy,
            avoids_rebuilds: true,
            ..BuildOptions::default()
        },
        definition_files: DEFINITION_FILES.iter().map(|name| root.join(name)).collect(),
        ..ProblemSpec::new(ProblemKind::External(helpers))
    })
}

fn case_directories(root: &Path) -> Result<Vec<PathBuf>> {
    let mut directories = vec![root.join("data").join("sample"), root.join("data").join("secret")];
    directories.retain(|directory| directory.exists());
    ensure!(!directories.is_empty(), "it has neither data/sample nor data/secret");
    Ok(directories)
}

/// Fails for a package that would get wrong verdicts if its extra features were ignored.
fn reject_unsupported_features(root: &Path, metadata: &Value) -> Result<()> {
    let mut types = arguments::to_words(&metadata["type"]);
    types.extend(arguments::to_words(&metadata["validation"]));
    if let Some(name) = types.iter().find(|name| !SUPPORTED_TYPES.contains(&name.as_str())) {
        // The legacy format says `validation: custom score` for a scoring problem.
        let name = if name == "score" { "scoring" } else { name };
        bail!(
            "its type is {}, and only pass-fail problems can be judged",
            escape::truncate(name, 40)
        );
    }

    if metadata["constants"].as_object().is_some_and(|constants| !constants.is_empty()) {
        bail!("it has `constants`, and substituting them into its programs is not supported");
    }
    for directory in UNSUPPORTED_DIRECTORIES {
        let is_unused = visible_entries(&root.join(directory)).is_empty();
        ensure!(is_unused, "it has {directory}/, which is not supported");
    }
    Ok(())
}
