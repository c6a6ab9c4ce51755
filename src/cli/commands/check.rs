//! The `check` command, which validates case files and fixes their formatting.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Result, bail};

use super::remarks::resolved;
use crate::cli::open;
use crate::cli::resolve::Resolver;
use crate::judge::Ending;
use crate::judge::check::{CheckMode, check_suite, test_validators};
use crate::program::Runner;
use crate::report::check::CheckReport;
use crate::report::{Console, GithubReporter};
use crate::spec::{Format, ProblemKind, ProblemSpec, ValidatorTest, ValidatorTests, View};
use crate::suite::{ProtectedFiles, canonical_path};
use crate::text::words::pluralize;
use crate::workers::Workers;

pub fn execute(resolver: &Resolver) -> Result<Ending> {
    check_and_report(resolver, &resolved(resolver, Resolver::problem)?, &Runner::default())
}

pub fn check_and_report(
    resolver: &Resolver,
    spec: &ProblemSpec,
    runner: &Runner,
) -> Result<Ending> {
    let options = &resolver.options;
    let mode = match (options.fix, options.dry_run) {
        (true, true) => CheckMode::DryRun,
        (true, false) => CheckMode::Fix,
        (false, true) => bail!("--dry-run has no effect without --fix"),
        (false, false) => CheckMode::ReportOnly,
    };
    let (suite, workers) = (&*spec.suite, Workers::new(options.jobs));
    let problem = open::problem(spec, runner, &workers)?;

    let mut out = Console::for_format(resolver.format());
    let mut report = match resolver.format() {
        Format::Json => CheckReport::json()?,
        Format::Github => {
            let mut protected = ProtectedFiles {
                suites: vec![suite],
                files: resolver.input_files(std::slice::from_ref(spec)),
            };
            CheckReport::text(Some(GithubReporter::open(&mut protected, View::SingleSolution)?))
        }
        Format::Human | Format::Csv => CheckReport::text(None),
    };

    out.start_progress(suite.len());
    let mut totals = check_suite(&*problem, suite, &workers, mode, &mut |checked, totals| {
        out.advance_progress(1);
        report.add_case(&mut out, checked, totals)
    })?;
    out.stop_progress();
    for group in &spec.validator_tests {
        let mut tests = selected_tests(group, spec);
        tests.retain(|test| options.strict || !test.kind.is_only_for_strict());
        if tests.is_empty() {
            continue;
        }
        let kind = ProblemKind::External(group.helpers.clone());
        let problem = ProblemSpec {
            build_options: spec.build_options.clone(),
            suite: spec.suite.clone(),
            ..ProblemSpec::new(kind)
        };
        let problem = open::problem(&problem, runner, &workers)?;
        test_validators(&*problem, &tests, &workers, &mut totals, &mut |checked, totals| {
            report.add_case(&mut out, checked, totals)
        })?;
    }
    let ending = match totals.failed_writes {
        0 => Ending::failure_if(
            totals.errors + suite.gap_count() > 0 || (options.strict && totals.warnings > 0),
        ),
        count => Ending::Error(format!("{} could not be fixed", pluralize(count, "file")))
            .unless_interrupted(),
    };
    report.finish(&mut out, suite, &totals, &ending)?;
    out.close()?;
    Ok(ending)
}

/// Returns all the tests, or only those of the selected cases if the user has made a selection.
fn selected_tests<'a>(group: &'a ValidatorTests, problem: &ProblemSpec) -> Vec<&'a ValidatorTest> {
    if problem.own_suite.is_none() && problem.suite.deselected_count == 0 {
        return group.tests.iter().collect();
    }
    let selected: HashSet<PathBuf> =
        problem.suite.cases().map(|case| canonical_path(&case.file().path())).collect();
    group.tests.iter().filter(|test| selected.contains(&canonical_path(&test.input))).collect()
}
