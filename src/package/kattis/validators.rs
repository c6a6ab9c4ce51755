//! The input validators and the output validator of a package, and the tests that `check` runs on
//! them. The format's output validator is what the rest of snakejudge calls a checker.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use super::audit::{Audit, quote};
use super::data::{Arguments, CaseSettings, PackageCase, TestData, has_name};
use super::metadata::Metadata;
use super::programs::{gives_scores, single_program, validators_in};
use crate::spec::ValidatorTestKind::{
    self, HasAnswer, InvalidInput, InvalidOutput, SampleAnswer, ValidInput, ValidOutput,
};
use crate::spec::{
    CheckerSpec, Convention, ExternalSpec, HelperSpec, Io, ValidatorSpec, ValidatorTest,
    ValidatorTests,
};
use crate::suite::ATTACHED_FILES_EXTENSION;
use crate::text::compare::{Comparison, ComparisonMode};
use crate::text::{Tolerance, escape};

/// The directories under `data/` that hold tests of the validators.
const TEST_DIRECTORIES: [(&str, ValidatorTestKind); 3] = [
    ("invalid_input", InvalidInput),
    ("invalid_output", InvalidOutput),
    ("valid_output", ValidOutput),
];

/// The validators of a package, without the arguments that its cases give them.
pub struct Validators<'a> {
    input: Vec<PathBuf>,
    /// If there are none, the format's default comparison applies.
    output: Vec<PathBuf>,
    metadata: &'a Metadata,
}

impl<'a> Validators<'a> {
    pub fn find(metadata: &'a Metadata, audit: &mut Audit) -> Result<Validators<'a>> {
        let root = audit.root;
        let mut input = validators_in(&root.join("input_validators"), &["sh"], audit);
        input.extend(validators_in(&root.join("input_format_validators"), &["sh"], audit));
        let mut output = validators_in(&root.join("output_validators"), &["sh", "py"], audit);
        output.extend(single_program(&root.join("output_validator"), audit));

        // A legacy package must ask for its output validator. In the current format, it is enough
        // that the validator exists.
        if let Some(request) = &metadata.validator_request {
            ensure!(
                !output.is_empty(),
                "{request}, but it has no output validator; put that program in output_validators/"
            );
        } else if metadata.is_legacy {
            for path in output.drain(..) {
                let cause = "problem.yaml does not say `validation: custom`";
                audit.warn(format!("{} is not used, because {cause}", audit.name_of(&path)));
            }
        }
        if let Some(path) = output.iter().find(|path| metadata.is_scoring && gives_scores(path)) {
            bail!(
                "its output validator {} gives partial scores, and scoring is supported only if \
                 each case is right or wrong",
                audit.name_of(path)
            );
        }
        Ok(Validators { input, output, metadata })
    }

    /// Returns the programs that run on every case, and the tests that only `check` runs.
    pub fn plan(
        &self,
        data: &TestData,
        audit: &mut Audit,
    ) -> Result<(ExternalSpec, Vec<ValidatorTests>)> {
        let first = data.first_settings();
        if let Some(case) = data.cases.iter().find(|case| case.settings.output != first.output) {
            bail!(
                "{} has other output validator arguments than earlier cases, which is not supported",
                escape::path(&case.input_file)
            );
        }
        let (shared, varying): (Vec<_>, Vec<_>) = self.input.iter().cloned().partition(|path| {
            let arguments = first.input.for_program(path);
            data.cases.iter().all(|case| case.settings.input.for_program(path) == arguments)
        });
        for path in &varying {
            let cause = "its arguments differ between cases";
            audit.note(format!(
                "only `snakejudge check` runs {}, because {cause}",
                audit.name_of(path)
            ));
        }
        self.note_what_validators_do_not_get(&data.cases, audit);

        let mut tests = Vec::new();
        if !varying.is_empty() {
            tests =
                group_tests(&data.cases, ValidInput, |case| Ok(input_validators(&varying, case)))?;
        }
        for (name, kind) in TEST_DIRECTORIES {
            let directory = audit.root.join("data").join(name);
            let cases = data.top_level.cases_in(&directory, 0, audit)?;
            if self.metadata.is_interactive && kind != InvalidInput && !cases.is_empty() {
                audit.ignore_path(&directory, "an interactive problem has no outputs to test");
                continue;
            }
            tests.extend(group_tests(&cases, kind, |case| match kind {
                InvalidInput => Ok(input_validators(&self.input, case)),
                _ => self.all_helpers(&self.input, case),
            })?);
        }
        if !self.metadata.is_interactive {
            let samples = audit.root.join("data/sample");
            let to_test = |case: &PackageCase| {
                let is_sample = case.input_file.starts_with(&samples);
                test_of(case, if is_sample { SampleAnswer } else { HasAnswer })
            };
            let helpers = self.all_helpers(&[], first)?;
            tests.push(ValidatorTests { helpers, tests: data.cases.iter().map(to_test).collect() });
        }
        Ok((self.all_helpers(&shared, first)?, tests))
    }

    fn note_what_validators_do_not_get(&self, cases: &[PackageCase], audit: &mut Audit) {
        for name in cases.iter().flat_map(|case| case.settings.input.by_name.keys()) {
            if !self.input.iter().any(|path| has_name(path, name)) {
                let arguments = format!("the arguments for {}", quote(name));
                audit.ignore(arguments, "there is no input validator of that name");
            }
        }
        let mut attached =
            cases.iter().map(|case| case.input_file.with_extension(ATTACHED_FILES_EXTENSION));
        if !self.input.is_empty()
            && let Some(directory) = attached.find(|directory| directory.is_dir())
        {
            audit.note(format!(
                "the input validators do not get the files of a case, such as those in {}",
                audit.name_of(&directory)
            ));
        }
    }

    /// These input validators, and whatever judges an output.
    fn all_helpers(&self, input: &[PathBuf], settings: &CaseSettings) -> Result<ExternalSpec> {
        let Metadata { validator_flags, is_interactive, is_scoring, .. } = self.metadata;
        let Arguments { common, by_name } = &settings.output;
        let mut spec = input_validators(input, settings);
        if self.output.is_empty() {
            let words = validator_flags.iter().chain(common).chain(by_name.values().flatten());
            spec.checker = default_comparison(words).map(CheckerSpec::Compare).context(
                "problem.yaml, or a YAML file under data, has invalid output validator arguments",
            )?;
            return Ok(spec);
        }

        // Arguments for a named output validator also select it.
        let mut paths = self.output.clone();
        for name in by_name.keys() {
            paths.retain(|path| has_name(path, name));
            ensure!(!paths.is_empty(), "it has no output validator named {}", quote(name));
        }
        let to_program = |path: PathBuf| HelperSpec {
            arguments: [validator_flags.clone(), settings.output.for_program(&path)].concat(),
            ..path.into()
        };
        let programs: Vec<_> = paths.into_iter().map(to_program).collect();
        let convention = if *is_scoring { Convention::KattisScoring } else { Convention::Kattis };
        match &programs[..] {
            _ if !is_interactive => spec.checker = CheckerSpec::Programs { programs, convention },
            [program] => spec.io = Io::Interactive { program: program.clone(), convention },
            _ => bail!("it is interactive, but it has more than one output validator"),
        }
        Ok(spec)
    }
}

fn input_validators(paths: &[PathBuf], settings: &CaseSettings) -> ExternalSpec {
    let to_validator = |path: &PathBuf| ValidatorSpec {
        program: HelperSpec { arguments: settings.input.for_program(path), ..path.clone().into() },
        convention: Convention::Kattis,
        is_optional: true,
    };
    ExternalSpec { validators: paths.iter().map(to_validator).collect(), ..ExternalSpec::default() }
}

fn test_of(case: &PackageCase, kind: ValidatorTestKind) -> ValidatorTest {
    let input = case.input_file.clone();
    let (expected, mut output) = (input.with_extension("ans"), input.with_extension("out"));
    // A sample shows its answer, unless it has another output for the statement.
    if kind == SampleAnswer && !output.exists() {
        output = expected.clone();
    }
    ValidatorTest { kind, input, expected, output }
}

/// Puts together the tests that have the same programs and arguments.
fn group_tests(
    cases: &[PackageCase],
    kind: ValidatorTestKind,
    helpers_for: impl Fn(&CaseSettings) -> Result<ExternalSpec>,
) -> Result<Vec<ValidatorTests>> {
    let mut groups: Vec<ValidatorTests> = Vec::new();
    for case in cases {
        let (helpers, test) = (helpers_for(&case.settings)?, test_of(case, kind));
        match groups.iter_mut().find(|group| group.helpers == helpers) {
            Some(group) => group.tests.push(test),
            None => groups.push(ValidatorTests { helpers, tests: vec![test] }),
        }
    }
    Ok(groups)
}

/// Returns the comparison that the format's default output validator makes with these arguments.
fn default_comparison<'a>(mut arguments: impl Iterator<Item = &'a String>) -> Result<Comparison> {
    let mut comparison =
        Comparison { mode: ComparisonMode::Tokens, tolerance: None, ignore_case: true };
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
