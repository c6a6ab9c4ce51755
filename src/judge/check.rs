//! The work of `check`: finding everything that is wrong with a suite's files, and fixing their
//! formatting on request.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Mutex;

use anyhow::Result;

use super::load::{self, InputValidity, Readers};
use crate::os::{Content, files};
use crate::problem::Problem;
use crate::problem::input::{Input, Review};
use crate::spec::{Strictness, ValidatorTest, ValidatorTestKind};
use crate::suite::{Case, Suite, open_regular, read_limited, write};
use crate::text::{Code, Diagnostic, Severity, normalize_for_judging, path_to_name};
use crate::workers::{ItemCost, Workers};

/// Whether `check` may change files.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum CheckMode {
    #[default]
    ReportOnly,
    /// The files that need a fix are named, but not written.
    DryRun,
    Fix,
}

pub struct CheckedCase {
    /// The diagnostics that remain after any fixes.
    pub diagnostics: Vec<Diagnostic>,
    /// For each file that needed a fix, its name or the reason why it could not be written.
    pub fixes: Vec<Result<String>>,
}

/// The totals over the cases that have been checked.
#[derive(Default)]
pub struct CheckTotals {
    pub mode: CheckMode,
    pub cases: usize,
    pub errors: usize,
    pub warnings: usize,
    pub fixed_files: usize,
    pub failed_writes: usize,
    pub inputs: InputValidity,
}

impl CheckTotals {
    fn add(&mut self, CheckedCase { diagnostics, fixes }: &CheckedCase) {
        let errors = diagnostics.iter().filter(|found| found.severity == Severity::Error).count();
        self.errors += errors;
        self.warnings += diagnostics.len() - errors;
        self.fixed_files += fixes.iter().filter(|fix| fix.is_ok()).count();
        self.failed_writes += fixes.iter().filter(|fix| fix.is_err()).count();
    }
}

/// Checks the cases until the user interrupts, and passes each to `report` in the suite's order,
/// together with the totals so far.
pub fn check_suite(
    problem: &dyn Problem,
    suite: &Suite,
    workers: &Workers,
    mode: CheckMode,
    report: &mut (dyn FnMut(CheckedCase, &CheckTotals) -> Result<()> + Send),
) -> Result<CheckTotals> {
    if mode != CheckMode::ReportOnly {
        suite.ensure_writable()?;
    }
    // A file with hard links is rewritten in place, and may belong to several cases. Such cases
    // take turns, so that no worker reads a file that another has half written.
    let hard_link_lock = Mutex::new(());
    let check_case = |readers: &mut Readers, index| {
        let case = suite.case(index);
        let must_take_turns =
            mode == CheckMode::Fix && case.files().any(|file| files::has_hard_links(&file.path()));
        let _turn = must_take_turns.then(|| hard_link_lock.lock());
        let fixes = match mode {
            CheckMode::Fix | CheckMode::DryRun => fix_case(problem, case, readers, mode)?,
            CheckMode::ReportOnly => Vec::new(),
        };
        let loaded = load::load(problem, case, readers, Strictness::Pedantic)?;
        // A generator may well print a small input twice, and there is no file to delete.
        let stored_input = loaded.input.filter(|_| case.file().generator_call().is_none());
        let fingerprint = stored_input.map(|input| input.fingerprint()).transpose()?;
        Ok((CheckedCase { diagnostics: loaded.diagnostics, fixes }, fingerprint))
    };

    let mut totals =
        CheckTotals { mode, inputs: InputValidity::new(problem), ..CheckTotals::default() };
    let mut first_case_by_fingerprint = HashMap::new();
    let cost = load::cost(problem, suite);
    workers.run_until_interrupted(suite.len(), cost, check_case, |index, result| {
        let (mut checked, fingerprint) = result;
        let first = fingerprint.map(|key| *first_case_by_fingerprint.entry(key).or_insert(index));
        if let Some(first) = first.filter(|&first| first != index) {
            let original = suite.case(first).file().display_name();
            let message = format!("{} {original}", problem.properties().duplicate_message);
            let warning =
                Diagnostic::new(Code::DuplicateBoard, message, "change or delete one of the two");
            let name = suite.case(index).file().name();
            checked.diagnostics.extend(load::classify(warning, name, Strictness::Pedantic));
        }
        totals.cases += 1;
        totals.inputs.add(&checked.diagnostics);
        totals.add(&checked);
        report(checked, &totals)
    })?;
    Ok(totals)
}

/// Rewrites the files of a case in clean form, and returns one entry for each file that needed it.
fn fix_case(
    problem: &dyn Problem,
    case: Case,
    readers: &mut Readers,
    mode: CheckMode,
) -> Result<Vec<Result<String>>> {
    // The files of a case that may belong to a different problem must stay as they are. Such an
    // input may parse by accident, but is unlikely to keep the rules or to have our answer.
    let loaded = load::load(problem, case, readers, Strictness::Lenient)?;
    let output_fits = loaded.is_confirmed() || loaded.lacks_an_output();
    if loaded.input.is_none() || (loaded.breaks_a_rule() && !output_fits) {
        return Ok(Vec::new());
    }
    drop(loaded);

    let size_limit = problem.properties().size_limit;
    let input = case.input().and_then(|file| readers.input.read_bytes(file, size_limit));
    let expected = case.output().and_then(|file| readers.output.read_bytes(file, size_limit));
    let fixed = problem.fix(input.as_deref(), expected.as_deref());

    let mut fixes = Vec::new();
    for (file, contents) in [(case.input(), fixed.input), (case.output(), fixed.expected)] {
        if let (Some(file), Some(contents)) = (file, contents) {
            let result = match mode {
                CheckMode::Fix => write::replace_keeping_hard_links(&file.path(), &contents),
                _ => write::ensure_replaceable(&file.path()),
            };
            fixes.push(result.map(|()| file.display_name()));
        }
    }
    Ok(fixes)
}

/// Runs a package's tests of its validators, and reports them like cases. They add to the errors
/// and warnings in `totals`, but not to its cases.
pub fn test_validators(
    problem: &dyn Problem,
    tests: &[&ValidatorTest],
    workers: &Workers,
    totals: &mut CheckTotals,
    report: &mut (dyn FnMut(CheckedCase, &CheckTotals) -> Result<()> + Send),
) -> Result<()> {
    let run = |(): &mut (), index: usize| run_validator_test(problem, tests[index]);
    workers.run_until_interrupted(tests.len(), ItemCost::ProgramRun, run, |_, diagnostic| {
        let checked = CheckedCase { diagnostics: Vec::from_iter(diagnostic), fixes: Vec::new() };
        totals.add(&checked);
        report(checked, totals)
    })
}

/// A test that passes has no diagnostic.
fn run_validator_test(problem: &dyn Problem, test: &ValidatorTest) -> Result<Option<Diagnostic>> {
    if test.kind.is_only_for_strict() && !test.expected.exists() {
        let message = "the package format needs this input's answer in a file that ends in .ans";
        let diagnostic = Diagnostic::new(Code::MissingOutput, message, "rename the .out file");
        // A case with no expected output at all has been reported already.
        let has_output = test.input.with_extension("out").exists();
        return Ok(in_file(&test.input, diagnostic).filter(|_| has_output));
    }
    if test.kind == ValidatorTestKind::HasAnswer {
        return Ok(None);
    }
    let read = |path| read_limited(open_regular(path), problem.properties().size_limit);
    let bytes = match read(&test.input) {
        Ok(bytes) => bytes,
        Err(diagnostic) => return Ok(in_file(&test.input, diagnostic)),
    };
    if test.kind == ValidatorTestKind::InvalidInput {
        return Ok(match problem.rejection_as_stored(bytes.into())? {
            None => Some(invalid_input_was_accepted(problem, test)),
            Some(reason) if reason.code == Code::Rejected => None,
            // A validator that crashes has not rejected the input.
            Some(failure) => in_file(&test.input, failure),
        });
    }
    let mut parsed = problem.parse_input(bytes[..].into())?;
    match parsed.value {
        // The last diagnostic is the reason.
        None => Ok(parsed.diagnostics.pop().and_then(|reason| in_file(&test.input, reason))),
        Some(_) if test.kind == ValidatorTestKind::ValidInput => Ok(None),
        Some(input) => check_output(problem, &*input, test),
    }
}

fn invalid_input_was_accepted(problem: &dyn Problem, test: &ValidatorTest) -> Diagnostic {
    let (severity, message, help) = if problem.has_validator() {
        let message = "this input must be rejected, but every input validator accepts it";
        let help = "fix the validator or, if the input is valid, move it out of invalid_input/";
        (Severity::Error, message, help)
    } else {
        let message =
            "this input must be rejected, but no input validator that can run here rejects it";
        let help = "add an input validator, or install the tool that the package's own needs";
        (Severity::Warning, message, help)
    };
    let file = path_to_name(&test.input);
    Diagnostic { severity, file, ..Diagnostic::new(Code::JudgeError, message, help) }
}

fn check_output(
    problem: &dyn Problem,
    input: &dyn Input,
    test: &ValidatorTest,
) -> Result<Option<Diagnostic>> {
    let read = |path| read_limited(open_regular(path), problem.properties().size_limit);
    let (expected, output) = match (read(&test.expected), read(&test.output)) {
        (Ok(expected), Ok(output)) => (expected, output),
        (Err(diagnostic), _) => return Ok(in_file(&test.expected, diagnostic)),
        (_, Err(diagnostic)) => return Ok(in_file(&test.output, diagnostic)),
    };
    let is_valid = test.kind != ValidatorTestKind::InvalidOutput;
    let expected = Content::Bytes(normalize_for_judging(&expected));
    let review = input.review_output(&expected, &output[..].into());
    let message = match review.map(Review::into_difference) {
        Err(error) => return Ok(in_file(&test.output, error.into_diagnostic()?)),
        Ok(Some(difference)) if is_valid => {
            format!("this output must be accepted, but it is rejected: {}", difference.message)
        }
        Ok(None) if !is_valid => "this output must be rejected, but it is accepted".to_owned(),
        Ok(_) => return Ok(None),
    };
    let help = "fix the output validator or its arguments, or else this file";
    Ok(in_file(&test.output, Diagnostic::new(Code::JudgeError, message, help)))
}

/// Gives a diagnostic its file and its severity.
fn in_file(path: &Path, diagnostic: Diagnostic) -> Option<Diagnostic> {
    load::classify(diagnostic, path_to_name(path), Strictness::Pedantic)
}
