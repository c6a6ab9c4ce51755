//! `snakejudge run`

use std::mem::take;
use std::path::Path;
use std::time::Instant;

use anyhow::{Result, bail, ensure};

use super::flags::{Cases, CiFormat, Parts, Solution, USUAL, find};
use super::settings::{Context, Settings};
use super::values::Destination;
use super::{Status, help};
use crate::judge::{Judge, Policy};
use crate::program::{Language, Runner, Source};
use crate::report::{
    self, Console, Github, Human, Json, Junit, Reporter, Rerun, Verbosity, console,
};
use crate::suite::{CARRIED, InUse, Shard, take_sources};
use crate::text::escape;

/// Judge cases, with the built-in solver or your solution (the default command)
#[derive(clap::Args)]
#[command(after_help = help!(
    "  snakejudge run cases                     Check the expected outputs
  snakejudge run cases -s 16928.java       Judge a solution
  snakejudge run --shard 2/4 --junit r.xml One of four CI jobs
  snakejudge run 1000 --any-problem -c 'ruby sum.rb'",
    "Every case passed",
    "A case failed"
))]
pub struct Args {
    #[command(flatten)]
    pub cases: Cases,

    /// Show only failures and the summary
    #[arg(short, long, conflicts_with = "verbose")]
    quiet: bool,

    /// Show every case and every detail
    #[arg(short, long)]
    verbose: bool,

    /// Fail a board that breaks a rule of the problem
    #[arg(long)]
    strict: bool,

    /// Print the names of the cases, and judge nothing
    #[arg(long)]
    list: bool,

    /// Start no case after the first failure
    #[arg(long)]
    fail_fast: bool,

    /// Judge part K of N, split by a fixed hash of the name
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,

    /// The form of the report [default: github on GitHub Actions, else human]
    #[arg(long)]
    format: Option<CiFormat>,

    /// Also write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    junit: Option<Destination>,

    #[command(flatten)]
    solution: Solution,

    #[command(flatten)]
    parts: Parts,
}

pub fn execute(mut args: Args, context: &Context) -> Result<Status> {
    let is_carried = args.take_solutions(context)?;
    let settings = Settings::new(take(&mut args.solution), take(&mut args.parts), context)?;
    let rerun = settings.rerun(&args.cases.layouts.layout, args.strict);
    let started = Instant::now();
    let problem = settings.problem();
    let workers = args.cases.jobs.workers();
    if is_carried {
        console::note(
            "there is no `cases` folder here, so these are the cases that snakejudge carries",
        );
    } else if let (Some(Source::File(path)), true) =
        (&settings.source, args.lacks_the_usual_cases(context))
    {
        let name = escape::shell(path.as_os_str().as_encoded_bytes());
        bail!(
            "cannot find cases; for the cases that snakejudge carries, write `snakejudge {name}`"
        );
    }
    let suite = find(&args.cases.query(&problem, args.shard), &workers)?;
    if args.list {
        return report::list(&suite).map(|()| Status::AllWell);
    }
    let format = CiFormat::or_default(args.format);
    let mut in_use = InUse { suite: Some(&suite), files: settings.files() };
    let junit =
        args.junit.as_ref().map(|path| in_use.draft(&path.0, Junit::SIGNATURE)).transpose()?;
    let junit = junit.map(|draft| Junit::new(draft, rerun.clone(), &suite));
    let github = (format == CiFormat::Github).then(|| Github::open(&mut in_use)).transpose()?;

    let finding = started.elapsed();
    let runner = Runner::default();
    let program = settings.program(&problem, &runner)?;

    let judge = Judge {
        problem: &problem,
        program: program.as_ref(),
        runner: &runner,
        policy: if args.strict { Policy::Strict } else { Policy::Lenient },
        fail_fast: args.fail_fast,
    };

    let mut out = format.console();
    let mut reporters: Vec<Box<dyn Reporter>> = Vec::new();
    reporters.extend(github.map(|github| Box::new(github) as _));
    reporters.push(args.screen(format, &mut out, &judge, suite.len(), rerun));
    reporters.extend(junit.map(|junit| Box::new(junit) as _));

    out.start_progress(suite.len());
    let mut summary = judge.suite(&suite, &workers, |case, outcome| {
        reporters.iter_mut().try_for_each(|reporter| reporter.case(&mut out, case, outcome))?;
        if program.is_some() && format != CiFormat::Json {
            out.show();
        }
        out.advance();
        Ok(())
    })?;
    out.stop_progress();
    summary.time += finding;

    // One report that cannot be written must not cost the others.
    let finished: Vec<Result<()>> =
        reporters.into_iter().map(|reporter| reporter.finish(&mut out, &summary)).collect();
    finished.into_iter().chain([out.close()]).collect::<Result<()>>()?;
    Ok(Status::found(summary.failed > 0))
}

impl Args {
    /// Makes solutions of the source files among the PATHs, and says whether that leaves the cases
    /// that the binary carries.
    fn take_solutions(&mut self, context: &Context) -> Result<bool> {
        let is_source = |path: &Path| Language::of(path, &context.languages).is_some();
        let sources = take_sources(&mut self.cases.paths, is_source);
        if sources.is_empty() {
            return Ok(false);
        }
        let is_typed = context.was_typed("solution") || context.was_typed("command");
        ensure!(sources.len() == 1 && !is_typed, "name one solution");
        (self.solution.solution, self.solution.command) = (sources.into_iter().next(), None);
        if !self.cases.paths.is_empty() {
            return Ok(false);
        }
        let is_carried =
            context.paths.is_empty() && !Path::new(USUAL).is_dir() && !self.parts.any_problem;
        self.cases.paths = match &context.paths[..] {
            [] => vec![if is_carried { CARRIED } else { USUAL }.into()],
            paths => paths.to_vec(),
        };
        Ok(is_carried)
    }

    fn lacks_the_usual_cases(&self, context: &Context) -> bool {
        !context.was_typed("paths") && context.paths.is_empty() && !Path::new(USUAL).exists()
    }

    fn screen(
        &self,
        format: CiFormat,
        out: &mut Console,
        judge: &Judge,
        cases: usize,
        rerun: Rerun,
    ) -> Box<dyn Reporter> {
        let verbosity = match (self.quiet, self.verbose) {
            (true, _) => Verbosity::Quiet,
            (_, true) => Verbosity::Verbose,
            _ => Verbosity::Normal,
        };
        match format {
            CiFormat::Json => Box::new(Json::start(out)),
            CiFormat::Human | CiFormat::Github => {
                Box::new(Human::new(verbosity, judge, cases, rerun))
            }
        }
    }
}
