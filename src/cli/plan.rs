//! A run with all its settings resolved: from cases to reports.

use std::collections::HashSet;
use std::time::Instant;

use anyhow::Result;

use super::Status;
use super::flags::{CiFormat, find};
use super::settings::Settings;
use super::values::Destination;
use crate::judge::{Judge, Policy, Verdict};
use crate::os;
use crate::problem::Problem;
use crate::program::Runner;
use crate::report::{Github, Human, Json, Junit, Reporter, Rerun, Verbosity};
use crate::suite::{InUse, Query};
use crate::workers::Workers;

/// The most failures that the next run starts with.
const REMEMBERED: usize = 1000;

pub struct Plan<'a> {
    pub settings: Settings<'a>,
    pub problem: Problem,
    pub query: Query,
    pub workers: Workers,
    pub policy: Policy,
    pub fail_fast: bool,
    pub rerun: Rerun,
    pub format: CiFormat,
    pub verbosity: Verbosity,
    pub junit: Option<Destination>,
}

impl Plan<'_> {
    /// The cases named in `failed` run first, and it is brought up to date. A run that is cancelled
    /// by anything but the user writes no report.
    pub fn judge(&self, runner: &Runner, failed: &mut HashSet<Vec<u8>>) -> Result<Status> {
        let started = Instant::now();
        let mut suite = find(&self.query, &self.workers)?;
        suite.bring_forward(failed);
        let mut in_use = InUse { suite: Some(&suite), files: self.settings.files() };
        let junit =
            self.junit.as_ref().map(|path| in_use.draft(&path.0, Junit::SIGNATURE)).transpose()?;
        let github =
            (self.format == CiFormat::Github).then(|| Github::open(&mut in_use)).transpose()?;
        let finding = started.elapsed();

        let program = self.settings.program(&self.problem, runner)?;
        let judge = Judge {
            problem: &self.problem,
            program: program.as_ref(),
            runner,
            policy: self.policy,
            fail_fast: self.fail_fast,
        };
        let mut out = self.format.console();
        let mut reporters: Vec<Box<dyn Reporter>> = Vec::new();
        reporters.extend(github.map(|github| Box::new(github) as _));
        reporters.push(match self.format {
            CiFormat::Json => Box::new(Json::start(&mut out)),
            _ => Box::new(Human::new(self.verbosity, &judge, suite.len(), self.rerun.clone())),
        });
        reporters.extend(
            junit.map(|draft| Box::new(Junit::new(draft, self.rerun.clone(), &suite)) as _),
        );

        out.start_progress(suite.len());
        let mut summary = judge.suite(&suite, &self.workers, |case, outcome| {
            reporters.iter_mut().try_for_each(|reporter| reporter.case(&mut out, case, outcome))?;
            if program.is_some() && self.format != CiFormat::Json {
                out.show();
            }
            match outcome.verdict {
                Verdict::Pass if !failed.is_empty() => _ = failed.remove(&case.file().name()),
                Verdict::Pass | Verdict::Skipped => {}
                _ => failed.extend((failed.len() < REMEMBERED).then(|| case.file().name())),
            }
            out.advance();
            Ok(())
        })?;
        out.stop_progress();
        summary.time += finding;
        if runner.is_cancelled() && !os::interrupted() {
            return Ok(Status::FoundSomething);
        }

        // One report that cannot be written must not cost the others.
        let finished: Vec<Result<()>> =
            reporters.into_iter().map(|reporter| reporter.finish(&mut out, &summary)).collect();
        finished.into_iter().chain([out.close()]).collect::<Result<()>>()?;
        Ok(Status::found(summary.failed > 0))
    }
}
