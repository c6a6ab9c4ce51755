//! Decides which input validators run on every case, and lists the tests that only `check` runs.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::arguments::has_name;
use super::arguments::{CaseSettings, PackageCase};
use super::audit::{Audit, quote};
use super::data::TestData;
use super::validators::{Validators, input_validators};
use crate::spec::{ExternalSpec, ValidatorSpec, ValidatorTest, ValidatorTestKind, ValidatorTests};
use crate::suite::ATTACHED_FILES_EXTENSION;

/// The directories under `data/` that hold tests of the validators.
const TEST_DIRECTORIES: [(&str, ValidatorTestKind); 3] = [
    ("invalid_input", ValidatorTestKind::InvalidInput),
    ("invalid_output", ValidatorTestKind::InvalidOutput),
    ("valid_output", ValidatorTestKind::ValidOutput),
];

/// How the inputs of a package and its validators are checked.
pub struct Validation {
    /// The input validators whose arguments are the same for all the cases.
    pub on_every_case: Vec<ValidatorSpec>,
    pub tests: Vec<ValidatorTests>,
}

pub fn plan(
    root: &Path,
    data: &TestData,
    validators: &Validators,
    audit: &mut Audit,
) -> Result<Validation> {
    let first = &data.first_settings().input;
    let has_shared_arguments = |path: &PathBuf| {
        let shared = first.for_program(path);
        data.cases.iter().all(|case| case.settings.input.for_program(path) == shared)
    };
    let (shared, varying): (Vec<_>, Vec<_>) =
        validators.input.iter().cloned().partition(has_shared_arguments);
    for path in &varying {
        audit.note(format_args!(
            "only `snakejudge check` runs {}, because its arguments differ between cases",
            audit.name_of(path)
        ));
    }
    note_what_validators_do_not_get(&data.cases, validators, audit);

    let mut tests = Vec::new();
    if !varying.is_empty() {
        for group in group_by_settings(&data.cases, ValidatorTestKind::ValidInput) {
            let validators = input_validators(&varying, &group.settings.input);
            let helpers = ExternalSpec { validators, ..ExternalSpec::default() };
            tests.push(ValidatorTests { helpers, tests: group.tests });
        }
    }
    for (name, kind) in TEST_DIRECTORIES {
        let directory = root.join("data").join(name);
        let cases = data.top_level.cases_in(&directory, audit)?;
        if validators.is_interactive && kind != ValidatorTestKind::InvalidInput && !cases.is_empty()
        {
            audit.ignore_path(&directory, "an interactive problem has no outputs to test");
            continue;
        }
        for group in group_by_settings(&cases, kind) {
            let mut helpers = ExternalSpec {
                validators: input_validators(&validators.input, &group.settings.input),
                ..ExternalSpec::default()
            };
            if kind != ValidatorTestKind::InvalidInput {
                helpers.checker = validators.checker(&group.settings.output)?;
            }
            tests.push(ValidatorTests { helpers, tests: group.tests });
        }
    }
    if !validators.is_interactive {
        let samples = root.join("data/sample");
        let to_test = |case: &PackageCase| {
            let (input, answer) = (case.input_file.clone(), case.input_file.with_extension("ans"));
            let kind = if input.starts_with(&samples) {
                ValidatorTestKind::SampleAnswer
            } else {
                ValidatorTestKind::HasAnswer
            };
            // In the current format, a sample may show another output than its answer.
            let output = Some(input.with_extension("out"))
                .filter(|path| kind == ValidatorTestKind::SampleAnswer && path.exists());
            ValidatorTest {
                kind,
                output: output.unwrap_or(answer.clone()),
                expected: answer,
                input,
            }
        };
        let helpers = validators.for_output(data.output_arguments()?)?;
        tests.push(ValidatorTests { helpers, tests: data.cases.iter().map(to_test).collect() });
    }
    Ok(Validation { on_every_case: input_validators(&shared, first), tests })
}

fn note_what_validators_do_not_get(
    cases: &[PackageCase],
    validators: &Validators,
    audit: &mut Audit,
) {
    for name in cases.iter().flat_map(|case| case.settings.input.by_name.keys()) {
        if !validators.input.iter().any(|path| has_name(path, name)) {
            let arguments = format!("the arguments for {}", quote(name));
            audit.ignore(arguments, "there is no input validator of that name");
        }
    }
    let mut attached =
        cases.iter().map(|case| case.input_file.with_extension(ATTACHED_FILES_EXTENSION));
    if !validators.input.is_empty()
        && let Some(directory) = attached.find(|directory| directory.is_dir())
    {
        audit.note(format_args!(
            "the input validators do not get the files of a case, such as those in {}",
            audit.name_of(&directory)
        ));
    }
}

/// Tests that have the same settings.
struct TestGroup<'a> {
    settings: &'a CaseSettings,
    tests: Vec<ValidatorTest>,
}

fn group_by_settings(cases: &[PackageCase], kind: ValidatorTestKind) -> Vec<TestGroup<'_>> {
    let mut groups: Vec<TestGroup> = Vec::new();
    for PackageCase { input_file, settings } in cases {
        let test = ValidatorTest {
            kind,
            input: input_file.clone(),
            expected: input_file.with_extension("ans"),
            output: input_file.with_extension("out"),
        };
        match groups.iter_mut().find(|group| group.settings == settings) {
            Some(group) => group.tests.push(test),
            None => groups.push(TestGroup { settings, tests: vec![test] }),
        }
    }
    groups
}
