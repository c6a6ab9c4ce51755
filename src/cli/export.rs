//! `snakejudge export`

use anyhow::{Context as _, Result};

use super::flags::Cases;
use super::parts::ProblemArgs;
use super::settings::Context;
use super::values::Destination;
use super::{Status, help};
use crate::judge::check::{self, Checked};
use crate::judge::export;
use crate::report::check::CheckReport;
use crate::report::{self, Console};
use crate::suite::export::{Export, root};
use crate::text::words::count;
use crate::text::{Severity, escape};

/// Write clean copies of cases, for another judge
#[derive(clap::Args)]
#[command(after_help = help!(
    "  snakejudge export mine --to clean
  snakejudge export mine --to tests.zip --ans",
    "The copies were written",
    "A case has an error, and nothing was written"
))]
pub struct Args {
    #[command(flatten)]
    cases: Cases,

    /// A new or empty folder, or a new .zip
    #[arg(long, value_name = "DEST")]
    to: Option<Destination>,

    /// Name the outputs .ans, not .out
    #[arg(long)]
    ans: bool,

    #[command(flatten)]
    parts: ProblemArgs,
}

pub fn execute(args: Args, context: &Context) -> Result<Status> {
    let Destination(to) = args.to.context("export needs a destination: give --to DEST")?;
    Export::check(&to)?;
    let problem = args.parts.plain_problem(context)?;
    let (suite, workers) = args.cases.find(&problem)?;

    let (mut out, mut errors) = (Console::for_people(), CheckReport::human(None));
    let totals =
        check::suite(&problem, &suite, &workers, false, |mut checked: Checked, totals| {
            checked.diagnostics.retain(|diagnostic| diagnostic.severity == Severity::Error);
            errors.case(&mut out, checked, totals);
        })?;
    if totals.errors > 0 {
        errors.finish(&mut out, &suite, &totals)?;
        out.line("nothing was written");
    } else {
        let destination = (Export::new(&to)?, if args.ans { "ans" } else { "out" });
        let written =
            export::suite(&problem, (&suite, &root(&args.cases.paths)), destination, &workers)?;
        report::show_left_out(&mut out, &suite);
        out.line(format_args!("wrote {} to {}", count(written, "case"), escape::path(&to)));
    }
    out.close().map(|()| Status::found(totals.errors > 0))
}
