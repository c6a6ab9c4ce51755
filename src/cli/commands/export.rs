//! The `export` command, which writes clean copies of cases.

use anyhow::{Context, Result};

use super::remarks::resolved;
use crate::cli::open;
use crate::cli::resolve::Resolver;
use crate::judge::Ending;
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

pub fn execute(resolver: &Resolver) -> Result<Ending> {
    let options = &resolver.options;
    let destination = options.to.as_ref().context("export needs a destination: give --to DEST")?;
    Export::ensure_destination_is_free(destination)?;
    let spec = resolved(resolver, Resolver::problem)?;
    let (suite, workers) = (&*spec.suite, Workers::new(options.jobs));
    let problem = open::problem(&spec, &Runner::default(), &workers)?;

    let mut out = Console::with_colors();
    if print_errors(&mut out, &*problem, suite, &workers)? > 0 {
        out.line("nothing was written");
        out.close()?;
        return Ok(Ending::Fail);
    }

    let root =
        export::common_root(&[&spec.cases.problem_directories[..], &spec.cases.paths].concat());
    let export = Export::new(destination, if options.ans { "ans" } else { "out" })?;
    let totals = export_suite(&*problem, suite, &workers, export, &root)?;
    if totals.unconverted_files > 0 {
        console::warning(format_args!(
            "{} could not be converted to UTF-8, because the encoding is unknown; `snakejudge \
             check --any-problem` names each such file",
            pluralize(totals.unconverted_files, "file")
        ));
    }
    report::print_left_out(&mut out, &suite.left_out);
    let destination = escape::path(destination);
    out.line(format_args!("wrote {} to {destination}", pluralize(totals.cases, "case")));
    out.close()?;
    Ok(Ending::Pass.unless_interrupted())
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
        report.add_case(out, checked, totals)
    })?;
    let error_count = totals.errors + suite.gap_count();
    if error_count > 0 {
        report.finish(out, suite, &totals, &Ending::Fail)?;
    }
    Ok(error_count)
}
