//! The loader for Kattis problem packages, in the legacy format and in the current one.
//!
//! The format is specified at <https://www.kattis.com/problem-package-format/>. `table.rs` says
//! what becomes of each of its parts.

mod audit;
mod data;
mod expectations;
mod metadata;
mod programs;
mod submissions;
mod validators;
mod yaml;

use std::path::Path;

use anyhow::Result;

use crate::program::{BuildOptions, Language, Limit, RequestedLimits};
use crate::spec::{DerivedTimeLimit, ProblemKind, ProblemSpec};
use crate::suite::{CaseQuery, Inventory};
use audit::Audit;
pub use audit::Remarks;
use data::TestData;
pub use metadata::{DOMJUDGE_FILE, METADATA_FILE};
use metadata::{Metadata, TIME_LIMIT_FILE};
use submissions::Submissions;
use validators::Validators;

/// The files that hold the limits, the comparison and the expected verdicts.
const DEFINITION_FILES: [&str; 4] =
    [METADATA_FILE, DOMJUDGE_FILE, TIME_LIMIT_FILE, "submissions/submissions.yaml"];

/// The extensions of the format's other languages that need only an interpreter, with its name.
const INTERPRETERS: [(&str, &str); 5] =
    [("sh", "bash"), ("pm", "perl"), ("php", "php"), ("lua", "lua"), ("jl", "julia")];

/// Everything in the package that is ignored gets a remark.
pub fn load(root: &Path, inventory: &Inventory) -> Result<(ProblemSpec, Remarks)> {
    let mut audit = Audit::new(root, inventory);
    let metadata = Metadata::read(&mut audit)?;
    audit.check_entries(&audit::ROOT_ENTRIES, root)?;
    let data = TestData::read(&mut audit)?;
    let (helpers, validator_tests) =
        Validators::find(&metadata, &mut audit)?.plan(&data, &mut audit)?;
    let submissions = Submissions::find(&metadata, &mut audit)?;

    let derived_limit = DerivedTimeLimit {
        accepted_solutions: submissions.timed_accepted,
        other_solutions: submissions.timed_others,
        multiplier: metadata.time_multiplier,
        resolution: metadata.time_resolution,
    };
    let to_language = |(extension, interpreter): (&str, &str)| {
        Language::custom(extension, Vec::new(), vec![interpreter.into(), "{source}".into()])
    };
    let problem = ProblemSpec {
        kind: ProblemKind::External(helpers),
        cases: CaseQuery { paths: data.directories, is_in_package: true, ..CaseQuery::default() },
        not_generated: data.not_generated,
        validator_tests,
        limits: RequestedLimits {
            cpu_time: metadata.time_limit.map_or(Limit::LanguageDefault, Limit::Exact),
            memory_megabytes: Limit::Exact(metadata.memory_megabytes),
            output_megabytes: Some(metadata.output_megabytes),
        },
        derived_time_limit: metadata.time_limit.is_none().then_some(derived_limit),
        solutions: submissions.solutions,
        build_options: BuildOptions {
            detect_python_2: metadata.is_legacy,
            is_for_package: true,
            declarations: submissions.declarations,
            fallback_languages: INTERPRETERS.map(to_language).into(),
            ..BuildOptions::default()
        },
        definition_files: DEFINITION_FILES.map(|name| root.join(name)).into(),
        ..ProblemSpec::default()
    };
    Ok((problem, audit.finish(metadata.is_scoring)))
}
