//! The commands that validate case files: `check`, and `export`, which then writes clean copies.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use super::session::Session;
use crate::cli::resolve::Resolver;
use crate::judge::Ending;
use crate::judge::check::{CheckMode, check_suite, test_validators};
use crate::judge::export::export_suite;
use crate::report::check::CheckReport;
use crate::report::{self, Console, GithubReporter, console};
use crate::spec::{Format, ProblemKind, ProblemSpec, ValidatorTest, ValidatorTests, View};
use crate::suite::export::{Export, common_root};
use crate::suite::{ProtectedFiles, canonical_path};
use crate::text::words::pluralize;
use crate::text::{Severity, escape};

pub fn check(session: &Session, out: &mut Console) -> Result<Ending> {
    let spec = &session.resolve(Resolver::problem)?;
    let options = session.options();
    let mode = match (options.fix, options.dry_run) {
        (true, true) => CheckMode::DryRun,
        (true, false) => CheckMode::Fix,
        (false, true) => bail!("--dry-run has no effect without --fix"),
        (false, false) => CheckMode::ReportOnly,
    };
    let (suite, workers) = (&*spec.suite, &session.workers);
    let problem = session.open(spec)?;

    let mut report = match session.format() {
        Format::Json => CheckReport::json(),
        Format::Github => {
            let files = session.resolver.input_files(std::slice::from_ref(spec));
            let mut protected = ProtectedFiles { suites: vec![suite], files };
            CheckReport::text(Some(GithubReporter::open(&mut protected, View::SingleSolution)?))
        }
        Format::Human | Format::Csv => CheckReport::text(None),
    };

    out.start_progress(suite.len());
    let mut totals = check_suite(&*problem, suite, workers, mode, &mut |checked, totals| {
        out.advance_progress(1);
        report.add_case(out, checked, totals)
    })?;
    out.stop_progress();
    for group in &spec.validator_tests {
        let mut tests = selected_tests(group, spec);
        tests.retain(|test| options.strict || !test.kind.is_only_for_strict());
        if tests.is_empty() {
            continue;
        }
        let problem = ProblemSpec {
            kind: ProblemKind::External(group.helpers.clone()),
            build_options: spec.build_options.clone(),
            suite: spec.suite.clone(),
            ..ProblemSpec::default()
        };
        let problem = session.open(&problem)?;
        test_validators(&*problem, &tests, workers, &mut totals, &mut |checked, totals| {
            report.add_case(out, checked, totals)
        })?;
    }
    let has_failed =
        totals.errors + suite.gap_count() > 0 || (options.strict && totals.warnings > 0);
    let ending = match totals.failed_writes {
        0 => Ending::failure_if(has_failed),
        count => Ending::Error(format!("{} could not be fixed", pluralize(count, "file")))
            .unless_interrupted(),
    };
    report.finish(out, suite, &totals, &ending)?;
    Ok(ending)
}

/// All the tests, or only those of the selected cases if the user has made a selection.
fn selected_tests<'a>(group: &'a ValidatorTests, problem: &ProblemSpec) -> Vec<&'a ValidatorTest> {
    if problem.own_suite.is_none() && problem.suite.deselected_count == 0 {
        return group.tests.iter().collect();
    }
    let selected: HashSet<PathBuf> =
        problem.suite.cases().map(|case| canonical_path(&case.file().path())).collect();
    group.tests.iter().filter(|test| selected.contains(&canonical_path(&test.input))).collect()
}

pub fn export(session: &Session, out: &mut Console) -> Result<Ending> {
    let options = session.options();
    let destination = options.to.as_ref().context("export needs a destination: give --to DEST")?;
    Export::ensure_destination_is_free(destination)?;
    let spec = session.resolve(Resolver::problem)?;
    let (suite, workers) = (&*spec.suite, &session.workers);
    let problem = session.open(&spec)?;

    let (mut report, mode) = (CheckReport::text(None), CheckMode::ReportOnly);
    let totals = check_suite(&*problem, suite, workers, mode, &mut |mut checked, totals| {
        // Warnings are about the originals, and not about the copies.
        checked.diagnostics.retain(|diagnostic| diagnostic.severity == Severity::Error);
        report.add_case(out, checked, totals)
    })?;
    if totals.errors + suite.gap_count() > 0 {
        report.finish(out, suite, &totals, &Ending::Fail)?;
        out.line("nothing was written");
        return Ok(Ending::Fail);
    }

    let root = common_root(&[&spec.cases.problem_directories[..], &spec.cases.paths].concat());
    let export = Export::new(destination, if options.ans { "ans" } else { "out" })?;
    let totals = export_suite(&*problem, suite, workers, export, &root)?;
    if totals.unconverted_files > 0 {
        console::warning(format_args!(
            "{} could not be converted to UTF-8, because the encoding is unknown; `snakejudge \
             check --any-problem` names each such file",
            pluralize(totals.unconverted_files, "file")
        ));
    }
    report::print_left_out(out, &suite.left_out);
    let destination = escape::path(destination);
    out.line(format_args!("wrote {} to {destination}", pluralize(totals.cases, "case")));
    Ok(Ending::Pass.unless_interrupted())
}
