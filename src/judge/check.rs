//! The work of `check`: finding everything that is wrong with a suite's files, and fixing their
//! formatting on request.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Mutex;

use anyhow::Result;

use super::input_counts::InputCounts;
use super::load::{self, Readers};
use super::validator_tests;
use crate::os::files;
use crate::problem::Problem;
use crate::spec::{Strictness, ValidatorTest};
use crate::suite::{Case, CaseFile, CaseReader, Suite, write};
use crate::text::{Code, Diagnostic, Severity};
use crate::workers::{ItemCost, Workers};

/// Whether `check` may change files.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CheckMode {
    ReportOnly,
    /// The files that need a fix are named, but not written.
    DryRun,
    Fix,
}

/// What `check` found in one case.
pub struct CheckedCase {
    /// The diagnostics that remain after any fixes.
    pub diagnostics: Vec<Diagnostic>,
    /// For each file that needed a fix, its name or the reason why it could not be written.
    pub fixes: Vec<Result<String>>,
}

/// The totals over the cases that have been checked.
pub struct CheckTotals {
    pub mode: CheckMode,
    pub cases: usize,
    pub errors: usize,
    pub warnings: usize,
    pub fixed_files: usize,
    pub failed_writes: usize,
    pub input_counts: InputCounts,
}

impl CheckTotals {
    fn new(problem: &dyn Problem, mode: CheckMode) -> CheckTotals {
        CheckTotals {
            mode,
            cases: 0,
            errors: 0,
            warnings: 0,
            fixed_files: 0,
            failed_writes: 0,
            input_counts: InputCounts::new(problem),
        }
    }

    fn add(&mut self, checked: &CheckedCase) {
        self.cases += 1;
        self.input_counts.add(&checked.diagnostics);
        self.count_results(checked);
    }

    fn count_results(&mut self, checked: &CheckedCase) {
        for diagnostic in &checked.diagnostics {
            match diagnostic.severity {
                Severity::Error => self.errors += 1,
                Severity::Warning => self.warnings += 1,
            }
        }
        for fix in &checked.fixes {
            match fix {
                Ok(_) => self.fixed_files += 1,
                Err(_) => self.failed_writes += 1,
            }
        }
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
        let _turn = (mode == CheckMode::Fix && has_hard_links(case)).then(|| hard_link_lock.lock());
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

    let mut totals = CheckTotals::new(problem, mode);
    let mut first_case_by_fingerprint = HashMap::new();
    let cost = load::cost(problem, suite);
    workers.run_until_interrupted(suite.len(), cost, check_case, |index, result| {
        let (mut checked, fingerprint) = result;
        if let Some(fingerprint) = fingerprint {
            let first = *first_case_by_fingerprint.entry(fingerprint).or_insert(index);
            if first != index {
                checked.diagnostics.extend(duplicate_warning(
                    problem,
                    suite.case(index),
                    suite.case(first),
                ));
            }
        }
        totals.add(&checked);
        report(checked, &totals)
    })?;
    Ok(totals)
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
    let run = |(): &mut (), index: usize| validator_tests::run(problem, tests[index]);
    workers.run_until_interrupted(tests.len(), ItemCost::ProgramRun, run, |_, diagnostic| {
        let checked = CheckedCase { diagnostics: Vec::from_iter(diagnostic), fixes: Vec::new() };
        totals.count_results(&checked);
        report(checked, totals)
    })?;
    Ok(())
}

fn has_hard_links(case: Case) -> bool {
    case.files().any(|file| files::has_hard_links(&file.path()))
}

fn duplicate_warning(problem: &dyn Problem, case: Case, original: Case) -> Option<Diagnostic> {
    let message =
        format!("{} {}", problem.properties().duplicate_message, original.file().display_name());
    let diagnostic =
        Diagnostic::new(Code::DuplicateBoard, message, "change or delete one of the two");
    load::classify(diagnostic, case.file().name(), Strictness::Pedantic)
}

/// Rewrites the files of a case in clean form, and returns one entry for each file that needed it.
fn fix_case(
    problem: &dyn Problem,
    case: Case,
    readers: &mut Readers,
    mode: CheckMode,
) -> Result<Vec<Result<String>>> {
    if !is_safe_to_fix(problem, case, readers)? {
        return Ok(Vec::new());
    }
    let input = read_if_possible(problem, case.input(), &mut readers.input);
    let expected = read_if_possible(problem, case.output(), &mut readers.output);
    let fixed = problem.fix(input.as_deref(), expected.as_deref());

    let mut fixes = Vec::new();
    for (file, contents) in [(case.input(), fixed.input), (case.output(), fixed.expected)] {
        if let (Some(file), Some(contents)) = (file, contents) {
            let result = match mode {
                CheckMode::Fix => write::replace_keeping_hard_links(&file.path(), &contents),
                CheckMode::DryRun | CheckMode::ReportOnly => {
                    write::ensure_replaceable(&file.path())
                }
            };
            fixes.push(result.map(|()| file.display_name()));
        }
    }
    Ok(fixes)
}

/// Returns false for a case that may belong to a different problem, whose files must stay as they
/// are. Such an input may parse by accident, but is unlikely to keep the rules or have our answer.
fn is_safe_to_fix(problem: &dyn Problem, case: Case, readers: &mut Readers) -> Result<bool> {
    let loaded = load::load(problem, case, readers, Strictness::Lenient)?;
    let output_fits = loaded.is_confirmed() || loaded.lacks_an_output();
    Ok(loaded.input.is_some() && (output_fits || !loaded.breaks_a_rule()))
}

fn read_if_possible<'a>(
    problem: &dyn Problem,
    file: Option<CaseFile>,
    reader: &'a mut CaseReader,
) -> Option<Cow<'a, [u8]>> {
    reader.read_bytes(file?, problem.properties().size_limit)
}
