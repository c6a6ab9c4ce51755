//! The `check` command, which validates case files and fixes their formatting.

use anyhow::{Result, ensure};

use crate::cli::args::CheckArgs;
use crate::cli::config::Settings;
use crate::cli::open;
use crate::cli::resolve::{CheckSpec, Resolver};
use crate::cli::status::Status;
use crate::judge::check::check_suite;
use crate::program::Runner;
use crate::report::check::CheckReport;
use crate::report::{self, Console, GithubReporter};
use crate::spec::{Format, View};
use crate::suite::ProtectedFiles;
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
    let totals = check_suite(&*problem, &suite, &workers, spec.mode, &mut |checked, totals| {
        report.add_case(&mut out, checked, totals);
        out.advance_progress(1);
    })?;
    out.stop_progress();
    report.finish(&mut out, &suite, &totals)?;
    out.close()?;

    ensure!(
        totals.failed_writes == 0,
        "{} could not be fixed",
        pluralize(totals.failed_writes, "file")
    );
    Ok(Status::failure_if(totals.errors > 0 || (spec.fails_on_warnings && totals.warnings > 0)))
}
