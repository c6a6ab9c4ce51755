//! `snakejudge gen`

use std::num::NonZeroU32;
use std::path::PathBuf;

use anyhow::Result;

use super::flags::{Jobs, Layouts, fresh_seed};
use super::settings::game;
use super::{Status, help};
use crate::judge::generate;
use crate::report::Console;
use crate::snakes::hunt::generate::Boards;
use crate::suite::NewCases;
use crate::text::escape;
use crate::text::words::count;

/// Generate distinct valid boards with their answers
#[derive(clap::Args)]
#[command(after_help = help!(
    "  snakejudge gen hard --count 1000
  snakejudge gen plain --kind uniform --seed 7",
    "The cases were written",
))]
pub struct Args {
    /// The folder to add them to; files in it are never touched
    dir: PathBuf,

    /// How many cases
    #[arg(long, value_name = "N", default_value = "100")]
    count: NonZeroU32,

    /// What kind of boards
    #[arg(long, default_value = "hard")]
    kind: Boards,

    /// The same seed and version give the same files [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    #[command(flatten)]
    layouts: Layouts,

    #[command(flatten)]
    jobs: Jobs,
}

pub fn execute(args: Args) -> Result<Status> {
    let (seed, wanted) = (args.seed.unwrap_or_else(fresh_seed), args.count.get() as usize);
    let mut folder = NewCases::new(&args.dir, &args.layouts.layout)?;
    let mut out = Console::for_people();
    let (problem, workers) = (game(args.kind), args.jobs.workers());
    out.start_progress(wanted);
    let written =
        generate::cases(&problem, (seed, wanted), &mut folder, &workers, || out.advance(1))?;
    out.stop_progress();
    out.line(format_args!(
        "wrote {} to {} (seed {seed})",
        count(written, "case"),
        escape::path(&args.dir)
    ));
    out.close().map(|()| Status::AllWell)
}
