//! The `bless` command, which writes expected outputs.

use anyhow::{Result, ensure};

use crate::cli::args::BlessArgs;
use crate::cli::config::Settings;
use crate::cli::open;
use crate::cli::resolve::Resolver;
use crate::cli::status::Status;
use crate::judge::bless::bless_suite;
use crate::program::Runner;
use crate::report::{self, Console};
use crate::text::words::pluralize;
use crate::workers::Workers;

pub fn execute(args: &BlessArgs, settings: &Settings) -> Result<Status> {
    let spec = Resolver::new(settings).bless(args)?;
    let workers = Workers::new(spec.jobs);
    let suite = open::cases(&spec.problem, &workers)?;
    let problem = open::problem(&spec.problem, Some(&suite), &Runner::default(), &workers)?;

    let mut out = Console::with_colors();
    out.start_progress(suite.len());
    let totals = bless_suite(&*problem, &suite, &workers, spec.options, |blessed| {
        report::bless::print_case(&mut out, blessed, spec.options);
        out.advance_progress(1);
    })?;
    out.stop_progress();
    report::bless::print_totals(&mut out, &totals, &suite, spec.options);
    out.close()?;

    let failed_writes = totals.failed_writes;
    ensure!(failed_writes == 0, "{} could not be written", pluralize(failed_writes, "output"));
    Ok(Status::failure_if(totals.refused > 0))
}
