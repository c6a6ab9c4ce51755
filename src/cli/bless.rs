//! `snakejudge bless`

use anyhow::{Result, ensure};

use super::flags::Cases;
use super::{Status, help};
use crate::judge::bless::{self, Options};
use crate::report::Console;
use crate::report::bless::BlessReport;
use crate::text::words::count;

/// Write missing expected outputs from the built-in solver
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
}

pub fn execute(Args { cases, force, dry_run }: Args) -> Result<Status> {
    let (suite, workers) = cases.find()?;
    let (mut out, mut report) = (Console::for_people(), BlessReport::new(dry_run));
    out.start_progress(suite.len());
    bless::suite(&suite, &workers, Options { force, dry_run }, |blessed| {
        report.case(&mut out, blessed);
        out.advance();
    });
    out.stop_progress();
    report.finish(&mut out, suite.len());
    out.close()?;
    ensure!(
        report.failed_writes == 0,
        "{} could not be written",
        count(report.failed_writes, "output")
    );
    Ok(Status::found(report.refused > 0))
}
