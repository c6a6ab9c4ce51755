//! The `check` command, which validates case files and fixes their formatting.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::cli::args::CheckArgs;
use crate::cli::config::Settings;
use crate::cli::open;
use crate::cli::resolve::{CheckSpec, Resolver};
use crate::cli::status::Status;
use crate::judge::check::{check_suite, test_validators};
use crate::program::Runner;
use crate::report::check::CheckReport;
use crate::report::{self, Console, GithubReporter};
use crate::spec::{Format, ProblemKind, ProblemSpec, ValidatorTest, ValidatorTests, View};
use crate::suite::{ProtectedFiles, Suite, canonical_path};
use crate::text::words::pluralize;
use crate::workers::Workers;

pub fn execute(args: &CheckArgs, settings: &Settings) -> Result<Status> {
    check_and_report(&Resolver::new(settings).check(args)?, &Runner::default())
}

pub fn check_and_report(spec: &CheckSpec, runner: &Runner) -> Result<Status> {
    let workers = Workers::new(spec.jobs);
    let suite = open::cases(&spec.problem, &workers)?;
    report::note_problem(&spec.problem);
    let problem = open::problem(&spec.problem, Some(&suite), runner, &workers)?;

    let mut out = Console::for_format(spec.format);
    let mut report = match spec.format {
        Format::Json => CheckReport::json(&mut out)?,
        Format::Github => {
            let mut protected =
                ProtectedFiles { suites: vec![&suite], files: spec.input_files.clone() };
            CheckReport::text(Some(GithubReporter::open(&mut protected, View::SingleSolution)?))
        }
        Format::Human | Format::Csv => CheckReport::text(None),
    };

    out.start_progress(suite.len());
    let mut totals =
        check_suite(&*problem, &suite, &workers, spec.mode, &mut |checked, totals| {
            report.add_case(&mut out, checked, totals);
            out.advance_progress(1);
        })?;
    out.stop_progress();
    for group in &spec.problem.validator_tests {
        let tests = selected_tests(group, &spec.problem, &suite);
        if tests.is_empty() {
            continue;
        }
        let kind = ProblemKind::External(group.helpers.clone());
        let problem = ProblemSpec {
            build_options: spec.problem.build_options.clone(),
            ..ProblemSpec::new(kind)
        };
        let problem = open::problem(&problem, Some(&suite), runner, &workers)?;
        test_validators(&*problem, &tests, &workers, &mut totals, &mut |checked, totals| {
            report.add_case(&mut out, checked, totals);
        })?;
    }
    report.finish(&mut out, &suite, &totals)?;
    out.close()?;

    ensure!(
        totals.failed_writes == 0,
        "{} could not be fixed",
        pluralize(totals.failed_writes, "file")
    );
    Ok(Status::failure_if(totals.errors > 0 || (spec.fails_on_warnings && totals.warnings > 0)))
}

/// Returns all the tests, or only those of the selected cases if the user has made a selection.
fn selected_tests<'a>(
    group: &'a ValidatorTests,
    problem: &ProblemSpec,
    suite: &Suite,
) -> Vec<&'a ValidatorTest> {
    if problem.cases.replaced_cases.is_none() && suite.deselected_count() == 0 {
        return group.tests.iter().collect();
    }
    let selected: HashSet<PathBuf> =
        suite.cases().map(|case| canonical_path(&case.file().path())).collect();
    group.tests.iter().filter(|test| selected.contains(&canonical_path(&test.input))).collect()
}
