//! The `export` command, which writes clean copies of cases.

use anyhow::Result;

use crate::cli::args::ExportArgs;
use crate::cli::config::Settings;
use crate::cli::open;
use crate::cli::resolve::Resolver;
use crate::cli::status::Status;
use crate::judge::check::{CheckMode, check_suite};
use crate::judge::export::export_suite;
use crate::problem::Problem;
use crate::program::Runner;
use crate::report::check::CheckReport;
use crate::report::{self, Console, console};
use crate::suite::Suite;
use crate::suite::export::{self, Export};
use crate::text::words::pluralize;
use crate::text::{Severity, escape};
use crate::workers::Workers;

pub fn execute(args: &ExportArgs, settings: &Settings) -> Result<Status> {
    let spec = Resolver::new(settings).export(args)?;
    Export::ensure_destination_is_free(&spec.destination)?;
    let workers = Workers::new(spec.jobs);
    let suite = open::cases(&spec.problem, &workers)?;
    let problem = open::problem(&spec.problem, Some(&suite), &Runner::default(), &workers)?;

    let mut out = Console::with_colors();
    if print_errors(&mut out, &*problem, &suite, &workers)? > 0 {
        out.line("nothing was written");
        out.close()?;
        return Ok(Status::Failure);
    }

    let root = export::common_root(&spec.problem.cases.paths);
    let export = Export::new(&spec.destination, spec.output_extension)?;
    let totals = export_suite(&*problem, &suite, &workers, export, &root)?;
    if totals.unconverted_files > 0 {
        console::warning(format_args!(
            "{} could not be converted to UTF-8, because the encoding is unknown; `snakejudge \
             check --any-problem` names each such file",
            pluralize(totals.unconverted_files, "file")
        ));
    }
    report::print_left_out(&mut out, &suite.left_out);
    let destination = escape::path(&spec.destination);
    out.line(format_args!("wrote {} to {destination}", pluralize(totals.cases, "case")));
    out.close()?;
    Ok(Status::Success)
}

/// Checks the suite, prints its errors as `check` would, and returns their number. Warnings are not
/// printed, because they are about the originals and not about the copies.
fn print_errors(
    out: &mut Console,
    problem: &dyn Problem,
    suite: &Suite,
    workers: &Workers,
) -> Result<usize> {
    let mut report = CheckReport::text(None);
    let mode = CheckMode::ReportOnly;
    let totals = check_suite(problem, suite, workers, mode, &mut |mut checked, totals| {
        checked.diagnostics.retain(|diagnostic| diagnostic.severity == Severity::Error);
        report.add_case(out, checked, totals);
    })?;
    if totals.errors > 0 {
        report.finish(out, suite, &totals)?;
    }
    Ok(totals.errors)
}
