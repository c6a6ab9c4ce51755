//! `snakejudge run`

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::flags::{Cases, DEFAULT_CASES_DIR, Format, SolutionArgs, find};
use super::parts::ProblemArgs;
use super::plan::Plan;
use super::settings::{Context, Settings};
use super::values::Destination;
use super::{Status, help};
use crate::judge::Policy;
use crate::program::{Language, Runner, Source};
use crate::report::{self, Verbosity, console};
use crate::suite::{BUILTIN_PREFIX, Shard, take_sources};
use crate::text::{path_to_name, shell};

/// Judge cases, with the built-in solver or your solution (the default command)
#[derive(clap::Args)]
#[command(after_help = help!(
    "  snakejudge run cases                     Check the expected outputs
  snakejudge 16928.java                    Judge a solution
  snakejudge 16928.py --watch              Judge it whenever it is saved
  snakejudge run -s handed-in --html r.html
  snakejudge run --shard 2/4 --junit r.xml One of four CI jobs
  snakejudge run 1000 --any-problem -c \"ruby sum.rb\"",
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

    /// Judge again whenever the solution, a case or the settings change
    #[arg(long, conflicts_with = "list")]
    pub watch: bool,

    /// Start no case after the first failure
    #[arg(long)]
    fail_fast: bool,

    /// Skip a solution's other cases after N failures
    #[arg(long, value_name = "N", conflicts_with = "fail_fast")]
    max_fail: Option<NonZeroUsize>,

    /// Judge part K of N, split by a fixed hash of the name
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,

    /// The form of the report [default: github on GitHub Actions, else human]
    #[arg(long)]
    format: Option<Format>,

    /// Also write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    junit: Option<Destination>,

    /// Also write the report as one page
    #[arg(long, value_name = "FILE")]
    html: Option<Destination>,

    /// Also write the JSON report
    #[arg(long, value_name = "FILE")]
    json: Option<Destination>,

    /// Say what has changed since the run of this JSON report; a lost case fails
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,

    #[command(flatten)]
    solution: SolutionArgs,

    #[command(flatten)]
    parts: ProblemArgs,
}

/// The headings of the help and their flags, in order. The first has all that a beginner needs.
const GROUPS: [(Option<&str>, &str); 5] = [
    (None, "solution watch time_limit verbose filter"),
    (Some("More on your solution"), "command memory_limit build_flags sanitize compare"),
    (Some("Choosing cases"), "exclude layout list shard strict fail_fast max_fail jobs"),
    (Some("Reports"), "quiet format junit html json baseline"),
    (
        Some("Another problem"),
        "any_problem tolerance ignore_case checker validator reference generator package",
    ),
];

pub fn grouped(command: clap::Command) -> clap::Command {
    let flags =
        GROUPS.iter().flat_map(|&(heading, ids)| ids.split(' ').map(move |id| (heading, id)));
    // Changing a flag moves it to the end, and headings come in the order of their first flags.
    flags.enumerate().fold(command, |command, (place, (heading, id))| {
        command.mut_arg(id, |flag| flag.help_heading(heading).display_order(place))
    })
}

pub fn execute(args: Args, context: &Context) -> Result<Status> {
    let (list, plan) = (args.list, args.plan(context)?);
    if list {
        return report::list(&find(&plan.query, &plan.workers)?).map(|()| Status::AllWell);
    }
    plan.judge(&Runner::default(), &mut HashSet::new())
}

impl Args {
    pub fn plan(mut self, context: &Context) -> Result<Plan<'_>> {
        let is_carried = self.take_solutions(context);
        let package = self.parts.open_package()?;
        let lacks_cases = package.is_none()
            && !context.was_typed("paths")
            && context.paths.is_empty()
            && !Path::new(DEFAULT_CASES_DIR).exists();
        let mut settings = Settings::new(self.solution, self.parts, context)?;
        settings.build_options.detects_python_2 =
            package.as_ref().is_some_and(|package| package.is_legacy);
        if is_carried {
            console::note("no `cases` folder here: using the cases that snakejudge carries");
        } else if let (Some(Source::File(path)), true) = (settings.sources.first(), lacks_cases) {
            let name = shell::quote(&path_to_name(path));
            let form = if settings.is_a_table() {
                "give `builtin:` as the PATH".into()
            } else {
                format!("write `snakejudge {name}`")
            };
            bail!("cannot find cases; for those that snakejudge carries, {form}");
        }
        ensure!(self.baseline.is_none() || !settings.is_a_table(), "--baseline takes one solution");
        Ok(Plan {
            query: match &package {
                Some(package) => self.cases.query_of(package, context, self.shard),
                None => self.cases.query(settings.parts.is_the_game(), self.shard),
            },
            workers: self.cases.jobs.workers(),
            rerun: settings.rerun(&self.cases.layouts.layout, self.strict),
            policy: if self.strict { Policy::Strict } else { Policy::Lenient },
            max_fail: self
                .max_fail
                .map_or(if self.fail_fast { 1 } else { usize::MAX }, NonZeroUsize::get),
            format: self.format.unwrap_or_else(Format::usual),
            verbosity: match (self.quiet, self.verbose) {
                (true, _) => Verbosity::Quiet,
                (_, true) => Verbosity::Verbose,
                _ => Verbosity::Normal,
            },
            junit: self.junit,
            json: self.json,
            html: self.html,
            baseline: self.baseline,
            settings,
            package,
        })
    }

    /// Makes solutions of the source files among the PATHs, and says whether that leaves the cases
    /// that the binary carries.
    fn take_solutions(&mut self, context: &Context) -> bool {
        let is_source = |path: &Path| Language::for_path(path, &context.languages).is_some();
        let sources = take_sources(&mut self.cases.paths, is_source);
        if sources.is_empty() {
            return false;
        }
        // These replace what the settings file names.
        self.solution.solution.retain(|_| context.was_typed("solution"));
        self.solution.command.take_if(|_| !context.was_typed("command"));
        self.solution.solution.extend(sources);
        if !self.cases.paths.is_empty() || self.parts.package.is_some() {
            return false;
        }
        let is_carried = context.paths.is_empty()
            && !Path::new(DEFAULT_CASES_DIR).is_dir()
            && self.parts.is_the_game();
        self.cases.paths = match &context.paths[..] {
            [] => vec![if is_carried { BUILTIN_PREFIX } else { DEFAULT_CASES_DIR }.into()],
            paths => paths.to_vec(),
        };
        is_carried
    }
}
