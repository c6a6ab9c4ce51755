//! The `bless` command, which writes expected outputs.

use anyhow::{Result, ensure};

use super::remarks::resolved;
use crate::cli::open;
use crate::cli::resolve::Resolver;
use crate::judge::Ending;
use crate::judge::bless::{BlessOptions, bless_suite};
use crate::program::Runner;
use crate::report::{self, Console};
use crate::text::words::pluralize;
use crate::workers::Workers;

pub fn execute(resolver: &Resolver) -> Result<Ending> {
    let spec = resolved(resolver, Resolver::problem)?;
    let has_answers = spec.kind.helpers().is_none_or(|helpers| helpers.reference.is_some());
    ensure!(has_answers, "to write the outputs of another problem, give --reference FILE");
    let options = BlessOptions { force: resolver.options.force, dry_run: resolver.options.dry_run };
    let (suite, workers) = (&*spec.suite, Workers::new(resolver.options.jobs));
    let problem = open::problem(&spec, &Runner::default(), &workers)?;

    let mut out = Console::with_colors();
    out.start_progress(suite.len());
    let totals = bless_suite(&*problem, suite, &workers, options, |blessed| {
        report::bless::print_case(&mut out, blessed, options);
        out.advance_progress(1);
    })?;
    out.stop_progress();
    report::bless::print_totals(&mut out, &totals, suite, options);
    out.close()?;

    let failed_writes = totals.failed_writes;
    ensure!(failed_writes == 0, "{} could not be written", pluralize(failed_writes, "output"));
    Ok(Ending::failure_if(totals.refused > 0))
}
