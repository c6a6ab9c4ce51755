//! `snakejudge stress`

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::flags::{Format, Jobs, Layouts, SolutionArgs, fresh_seed};
use super::parts::ProblemArgs;
use super::settings::{Context, Settings};
use super::values::seconds;
use super::{Status, help};
use crate::judge::stress::{Counterexample, Plan, Stressed, stress};
use crate::problem::Checker;
use crate::program::Runner;
use crate::report;
use crate::suite::CaseWriter;

/// Find a small board that your solution gets wrong
#[derive(clap::Args)]
#[command(
    after_help = help!(
        "  snakejudge stress -s 16928.cpp
  snakejudge stress -s 16928.py --seconds 120 --save mine",
        "No counterexample was found",
        "A counterexample was found"
    )
)]
pub struct Args {
    /// Stop after this many boards
    #[arg(long, value_name = "N", default_value = "1000")]
    count: NonZeroU32,

    /// Stop after this long; shrinking may take as long again
    #[arg(long, value_name = "S", default_value = "30", value_parser = seconds)]
    seconds: Duration,

    /// Repeat the run that had this seed [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Add the counterexample to this folder as a case
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,

    /// The form of the report
    #[arg(long, default_value = "human", value_parser = Format::up_to(Format::Json))]
    format: Format,

    #[command(flatten)]
    layouts: Layouts,

    #[command(flatten)]
    jobs: Jobs,

    #[command(flatten)]
    solution: SolutionArgs,

    #[command(flatten)]
    parts: ProblemArgs,
}

pub fn execute(args: Args, context: &Context) -> Result<Status> {
    let runner = Runner::default();
    let settings = Settings::new(args.solution, args.parts, context)?;
    let ([source], false) = (&settings.sources[..], settings.is_a_table()) else {
        bail!("stress needs one solution: give --solution FILE or --command CMD");
    };
    let problem = settings.parts.problem(context, (None, true), settings.limits, &runner)?;
    let can_tell = problem.reference.is_some() || matches!(problem.checker, Checker::Programs(..));
    ensure!(
        problem.generator.is_some() && can_tell,
        "another problem needs a --generator, and a --reference or a --checker"
    );
    let program = match settings.build_options.prepare(source, problem.limits, &runner) {
        // Nothing will run, and the report should say so.
        Err(_) if runner.is_cancelled() => None,
        program => Some(program?),
    };
    program.iter().flat_map(|program| &program.notes).for_each(report::console::note);
    let directory =
        args.save.as_deref().map(|path| CaseWriter::new(path, &args.layouts.layout)).transpose()?;
    let plan = Plan {
        seed: args.seed.unwrap_or_else(fresh_seed),
        count: args.count.get() as usize,
        time: args.seconds,
    };

    let mut out = args.format.console();
    out.start_progress(plan.count);
    let stressed = match &program {
        Some(program) => {
            stress(&problem, program, &plan, &runner, &args.jobs.workers(), || out.advance(1))?
        }
        None => Stressed::default(),
    };
    out.stop_progress();

    let save = |(mut directory, found): (CaseWriter, &Counterexample)| {
        let stem =
            found.likely_mistake.map_or(found.trial.outcome.verdict.name(), |mistake| mistake.id);
        let (input, answer) = (&found.trial.input, &found.trial.answer);
        directory.find(input, answer).map_or_else(|| directory.add(stem, input, answer), Ok)
    };
    // The counterexample is shown even if it cannot be saved.
    let saved = directory.zip(stressed.counterexample.as_ref()).map(save).transpose();
    let name = saved.as_ref().ok().and_then(Option::as_deref);
    match args.format {
        Format::Json => report::stress::json(&mut out, plan.seed, &stressed, name),
        _ => report::stress::human(&mut out, (&problem, plan.seed), &stressed, name),
    }
    out.close()?;
    saved.map(|_| Status::found(stressed.counterexample.is_some()))
}
