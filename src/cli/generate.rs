//! `snakejudge gen`

use std::num::NonZeroU32;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::flags::{Jobs, Layouts, fresh_seed};
use super::parts::ProblemArgs;
use super::settings::{Context, game};
use super::{Status, help};
use crate::judge::generate;
use crate::report::Console;
use crate::snakes::hunt::generate::BoardKind;
use crate::suite::CaseWriter;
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
    kind: BoardKind,

    /// The same seed and version give the same files [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    #[command(flatten)]
    layouts: Layouts,

    #[command(flatten)]
    jobs: Jobs,

    #[command(flatten)]
    parts: ProblemArgs,
}

pub fn execute(args: Args, context: &Context) -> Result<Status> {
    let (seed, wanted) = (args.seed.unwrap_or_else(fresh_seed), args.count.get() as usize);
    let problem = if args.parts.is_the_game() {
        game(args.kind)
    } else {
        args.parts.plain_problem(context)?
    };
    ensure!(
        problem.generator.is_some() && problem.reference.is_some(),
        "another problem needs a --generator and a --reference"
    );
    let mut directory = CaseWriter::new(&args.dir, &args.layouts.layout)?;
    let mut out = Console::for_people();
    let workers = args.jobs.workers();
    out.start_progress(wanted);
    let written =
        generate::cases(&problem, (seed, wanted), &mut directory, &workers, || out.advance(1))?;
    out.stop_progress();
    out.line(format_args!(
        "wrote {} to {} (seed {seed})",
        count(written, "case"),
        escape::path(&args.dir)
    ));
    out.close().map(|()| Status::AllWell)
}
