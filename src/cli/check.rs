//! `snakejudge check`

use anyhow::{Result, ensure};

use super::flags::{Cases, Format, find};
use super::parts::ProblemArgs;
use super::settings::Context;
use super::{Status, help};
use crate::judge::check;
use crate::program::{Limits, Runner};
use crate::report::Github;
use crate::report::check::CheckReport;
use crate::suite::ProtectedFiles;
use crate::text::words::count;

/// Validate case files, and say how to mend them
#[derive(clap::Args)]
#[command(after_help = help!(
    "  snakejudge check mine/3.in       Everything that is wrong with one case
  snakejudge check --fix           Mend line ends, spacing and encodings
  snakejudge check --strict        Fail on warnings too",
    "No errors",
    "A file has an error, or with --strict a warning"
))]
pub struct Args {
    #[command(flatten)]
    cases: Cases,

    /// Rewrite files into clean form; no value changes and no word is removed
    #[arg(long)]
    fix: bool,

    /// Fail on warnings too
    #[arg(long)]
    strict: bool,

    /// The form of the report [default: github on GitHub Actions, else human]
    #[arg(long, value_parser = Format::up_to(Format::Github))]
    format: Option<Format>,

    #[command(flatten)]
    parts: ProblemArgs,
}

pub fn execute(args: Args, context: &Context) -> Result<Status> {
    let package = args.parts.open_package()?;
    let problem = args.parts.problem(
        context,
        (package.as_ref(), args.strict),
        Limits::default(),
        &Runner::default(),
    )?;
    let query = match &package {
        Some(package) => args.cases.query_of(package, context, None),
        None => args.cases.query(problem.is_the_game(), None),
    };
    let workers = args.cases.jobs.workers();
    let suite = find(&query, &workers)?;
    let format = args.format.unwrap_or_else(Format::usual);
    let mut out = format.console();
    let mut report = match format {
        Format::Github => CheckReport::human(Some(Github::open(
            &mut ProtectedFiles { suite: Some(&suite), files: context.files(args.parts.files()) },
            false,
        )?)),
        Format::Json => CheckReport::json(&mut out)?,
        _ => CheckReport::human(None),
    };

    out.start_progress(suite.len());
    let totals = check::suite(&problem, &suite, &workers, args.fix, |checked, totals| {
        report.case(&mut out, checked, totals);
        out.advance(1);
    })?;
    out.stop_progress();

    report.finish(&mut out, &suite, &totals)?;
    out.close()?;
    let failed = totals.failed_writes;
    ensure!(failed == 0, "{} could not be mended, and stayed as before", count(failed, "file"));
    Ok(Status::found(totals.errors > 0 || (args.strict && totals.warnings > 0)))
}
