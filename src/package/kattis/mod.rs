//! The loader for Kattis problem packages, in the legacy format and in the current one.
//!
//! The format is specified at <https://www.kattis.com/problem-package-format/>. `table.rs` says
//! what becomes of each of its parts.

mod arguments;
mod audit;
mod data;
mod domjudge;
mod expectations;
mod languages;
mod limits;
mod pattern;
mod problem_type;
mod programs;
mod submissions;
mod table;
mod validator_tests;
mod validators;
mod version;
mod yaml;

use std::path::Path;

use anyhow::{Result, bail};
use serde_json::Value;

use super::remarks::Remarks;
use crate::program::{BuildOptions, Limit};
use crate::spec::{ExternalSpec, ProblemKind, ProblemSpec};
use crate::suite::{CaseQuery, Inventory};
use crate::text::escape;
use audit::Audit;
use data::TestData;
pub use domjudge::SETTINGS_FILE as DOMJUDGE_FILE;
use problem_type::ProblemType;
use validators::Validators;
use version::Version;

/// The file that describes a package.
pub const METADATA_FILE: &str = "problem.yaml";

/// The files that hold the limits, the comparison and the expected verdicts.
const DEFINITION_FILES: [&str; 4] =
    [METADATA_FILE, DOMJUDGE_FILE, limits::TIME_LIMIT_FILE, "submissions/submissions.yaml"];

/// Loads the package at `root`, and adds a remark for everything in it that is ignored.
pub fn load(root: &Path, inventory: &Inventory, remarks: &mut Remarks) -> Result<ProblemSpec> {
    let metadata = yaml::read(&root.join(METADATA_FILE), inventory)?;
    let domjudge_settings = domjudge::read_settings(root, inventory)?;
    let version = Version::of(&metadata)?;
    let problem_type = ProblemType::of(&metadata)?;

    let mut audit = Audit::new(root, inventory, remarks);
    check_metadata(&root.join(METADATA_FILE), &metadata, &mut audit)?;
    audit.check_keys(&table::DOMJUDGE_KEYS, &root.join(DOMJUDGE_FILE), &domjudge_settings)?;
    audit.check_entries(&table::ROOT_ENTRIES, root)?;

    let data = TestData::read(root, &mut audit)?;
    let validators = Validators::find(root, &metadata, &domjudge_settings, &mut audit)?;
    let validation = validator_tests::plan(root, &data, &validators, &mut audit)?;
    let helpers = ExternalSpec {
        validators: validation.on_every_case,
        ..validators.for_output(data.output_arguments()?)?
    };
    let mut submissions = submissions::load(&root.join("submissions"), version, &mut audit)?;
    let time_limit =
        limits::time_limit(root, &metadata, &domjudge_settings, &submissions, inventory)?;
    limits::set_margins(&mut submissions, &metadata, &time_limit)?;
    audit.finish(problem_type.is_scoring);

    Ok(ProblemSpec {
        cases: CaseQuery { paths: data.directories, is_in_package: true, ..CaseQuery::default() },
        not_generated: data.not_generated,
        validator_tests: validation.tests,
        time_limit,
        memory_limit: Limit::Exact(limits::memory_limit(&metadata)?),
        output_limit: Some(limits::output_limit(&metadata)?),
        solutions: submissions.solutions,
        build_options: BuildOptions {
            detect_python_2: version == Version::Legacy,
            is_for_package: true,
            declarations: submissions.declarations,
            fallback_languages: languages::interpreted_languages(),
            ..BuildOptions::default()
        },
        definition_files: DEFINITION_FILES.iter().map(|name| root.join(name)).collect(),
        ..ProblemSpec::new(ProblemKind::External(helpers))
    })
}

fn check_metadata(file: &Path, metadata: &Value, audit: &mut Audit) -> Result<()> {
    let limits = &metadata["limits"];
    let multipliers = &limits["time_multipliers"];
    for (key, value) in [("limits", limits), ("time_multipliers", multipliers)] {
        if !value.is_null() && !value.is_object() {
            bail!("{}: `{key}` must hold keys and values", escape::path(file));
        }
    }
    let is_limit = |key: &str| {
        table::LIMIT_KEYS
            .supported_names()
            .any(|known| known == key || known.replace('_', "") == key)
    };
    if let Some((key, _)) = yaml::entries(metadata).find(|(key, _)| is_limit(key)) {
        bail!("{}: `{key}` is read only under `limits`", escape::path(file));
    }
    audit.check_keys(&table::PROBLEM_KEYS, file, metadata)?;
    audit.check_keys(&table::LIMIT_KEYS, file, limits)?;
    audit.check_keys(&table::MULTIPLIER_KEYS, file, multipliers)
}
