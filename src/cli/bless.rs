//! `snakejudge bless`

use anyhow::{Result, ensure};

use super::flags::Cases;
use super::parts::ProblemArgs;
use super::settings::Context;
use super::{Status, help};
use crate::judge::bless::{self, Options};
use crate::report::{self, Console};
use crate::text::words::count;

/// Write missing expected outputs from the built-in solver or a reference
#[derive(clap::Args)]
#[command(after_help = help!(
    "  snakejudge bless mine                    Write the outputs that are missing
  snakejudge bless mine --force --dry-run  See which would be replaced too",
    "Every case has its right output",
    "An output disagrees and was kept, or a case is broken"
))]
pub struct Args {
    #[command(flatten)]
    cases: Cases,

    /// Also replace outputs that disagree with the solver
    #[arg(long)]
    force: bool,

    /// Only say what would be written
    #[arg(long)]
    dry_run: bool,

    #[command(flatten)]
    parts: ProblemArgs,
}

pub fn execute(Args { cases, force, dry_run, parts }: Args, context: &Context) -> Result<Status> {
    let problem = parts.plain_problem(context)?;
    ensure!(problem.reference.is_some(), "another problem needs a --reference");
    let (suite, workers) = cases.find(&problem)?;
    let mut out = Console::for_people();
    out.start_progress(suite.len());
    let totals = bless::suite(&problem, &suite, &workers, Options { force, dry_run }, |blessed| {
        report::bless::case(&mut out, blessed, dry_run);
        out.advance(1);
    })?;
    out.stop_progress();
    report::bless::finish(&mut out, &totals, &suite, dry_run);
    out.close()?;
    let failed = totals.failed_writes;
    ensure!(failed == 0, "{} could not be written", count(failed, "output"));
    Ok(Status::found(totals.refused > 0))
}
