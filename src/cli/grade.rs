//! `snakejudge grade`

use std::path::PathBuf;

use anyhow::Result;

use super::flags::{Cases, Format};
use super::settings::game;
use super::{Status, help};
use crate::report;
use crate::snakes::hunt::generate::BoardKind;
use crate::suite::CaseWriter;

/// Measure which known mistakes a suite catches, and which bounds it reaches
#[derive(clap::Args)]
#[command(after_help = help!(
    "  snakejudge grade mine             See what the suite would let through
  snakejudge grade mine --add mine  Close the gaps",
    "Nothing is missed",
    "A mistake or a bound is missed; later releases may add to both lists"
))]
pub struct Args {
    #[command(flatten)]
    cases: Cases,

    /// Write a few small cases that close every gap to this folder
    #[arg(long, value_name = "DIR")]
    add: Option<PathBuf>,

    /// The form of the report
    #[arg(long, default_value = "human", value_parser = Format::up_to(Format::Json))]
    format: Format,
}

pub fn execute(args: Args) -> Result<Status> {
    let problem = game(BoardKind::Mixed);
    let (suite, workers) = args.cases.find(&problem)?;
    let mut grade = crate::judge::grade(&problem, &suite, &workers)?;
    if let Some(directory) = &args.add {
        grade.close_gaps(&mut CaseWriter::new(directory, &args.cases.layouts.layout)?)?;
    }
    let mut out = args.format.console();
    match args.format {
        Format::Json => report::grade::json(&mut out, &grade, &suite),
        _ => report::grade::human(&mut out, &grade, &suite),
    }
    out.close()?;
    Ok(Status::found(grade.gaps().next().is_some()))
}
