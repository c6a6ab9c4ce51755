//! A run with all its settings resolved: from cases to reports.

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, bail};

use super::Status;
use super::flags::{RunFormat, find};
use super::settings::Settings;
use super::values::Destination;
use crate::judge::baseline::Baseline;
use crate::judge::{Entrant, Event, Judge, Policy, Verdict};
use crate::os;
use crate::problem::Problem;
use crate::program::Runner;
use crate::report::{
    Console, Csv, Github, Html, Human, Json, Junit, Reporter, Rerun, Table, Verbosity, console,
};
use crate::suite::write::Draft;
use crate::suite::{InUse, Query, Suite};
use crate::workers::Workers;

/// The most failures that the next run starts with.
const REMEMBERED: usize = 1000;

type Reporters<'a> = Vec<Box<dyn Reporter + 'a>>;

pub struct Plan<'a> {
    pub settings: Settings<'a>,
    pub problem: Problem,
    pub query: Query,
    pub workers: Workers,
    pub policy: Policy,
    pub max_fail: usize,
    pub rerun: Rerun,
    pub format: RunFormat,
    pub verbosity: Verbosity,
    pub junit: Option<Destination>,
    pub html: Option<Destination>,
    pub json: Option<Destination>,
    pub baseline: Option<PathBuf>,
}

impl Plan<'_> {
    /// The cases named in `failed` run first, and it is brought up to date. A run that is cancelled
    /// by anything but the user writes no report.
    pub fn judge(&self, runner: &Runner, failed: &mut HashSet<Vec<u8>>) -> Result<Status> {
        let started = Instant::now();
        let mut suite = find(&self.query, &self.workers)?;
        suite.bring_forward(failed);
        let mut baseline =
            self.baseline.as_ref().map(|path| Baseline::read(path, &suite)).transpose()?;
        let mut entrants: Vec<_> =
            self.settings.sources.iter().cloned().map(Entrant::new).collect();
        entrants.extend(entrants.is_empty().then(Entrant::default));
        let is_a_table = self.settings.is_a_table();
        let mut out = if self.format.is_for_people() {
            Console::for_people()
        } else {
            Console::for_programs()
        };
        let (mut reporters, json) = self.open_files(&suite, &entrants)?;
        let finding = started.elapsed();

        let (problem, workshop) = (&self.problem, &self.settings.workshop);
        let judge = Judge {
            problem,
            workshop,
            runner,
            policy: self.policy,
            max_fail: self.max_fail,
            is_a_table,
        };
        // A solution that is judged alone and does not build is an error, of which CI must hear.
        let alone = entrants.first().filter(|_| !is_a_table);
        let unbuilt =
            alone.filter(|entrant| judge.build(entrant).is_none()).and_then(Entrant::build_error);
        if unbuilt.is_none() {
            if let Some(draft) = json {
                reporters.push(Box::new(Json::start(&mut out, Some(draft), &suite, is_a_table)?));
            }
            reporters.insert(
                usize::from(self.format == RunFormat::Github),
                self.screen(&mut out, &suite, alone)?,
            );
        }

        let (mut trouble, is_live) =
            (None, self.format.is_for_people() && entrants[0].source.is_some());
        out.start_progress(entrants.len() * (suite.len() + 1));
        let mut results = judge.suite(&suite, &entrants, &self.workers, |event| {
            match event {
                Event::Built(entrant) => {
                    entrant.program().iter().flat_map(|it| &it.notes).for_each(console::note);
                    out.advance(1);
                }
                Event::Case(entrant, case, outcome) => {
                    reporters
                        .iter_mut()
                        .try_for_each(|it| it.case(&mut out, entrant, case, outcome))?;
                    baseline.iter_mut().for_each(|baseline| baseline.add(case, outcome));
                    match outcome.verdict {
                        Verdict::Pass if !failed.is_empty() => {
                            _ = failed.remove(&case.file().name())
                        }
                        Verdict::Pass | Verdict::Skipped => {}
                        _ => failed.extend((failed.len() < REMEMBERED).then(|| case.file().name())),
                    }
                    trouble = trouble.take().or_else(|| outcome.trouble().map(str::to_owned));
                    out.advance(1);
                }
                Event::Row(row) => {
                    reporters.iter_mut().try_for_each(|it| it.row(&mut out, row))?;
                    out.advance(if row.entrant.build_error().is_some() { row.total() } else { 0 });
                }
            }
            if is_live {
                out.show();
            }
            Ok(())
        })?;
        out.stop_progress();
        results.time += finding;
        let is_whole = unbuilt.is_none() && !os::interrupted();
        results.changes =
            baseline.filter(|_| is_whole).map(|baseline| baseline.finish(&self.query));
        if runner.is_cancelled() && !os::interrupted() {
            return Ok(Status::FoundSomething);
        }

        // One report that cannot be written must not cost the others.
        let finished: Vec<Result<()>> =
            reporters.into_iter().map(|reporter| reporter.finish(&mut out, &results)).collect();
        finished.into_iter().chain([out.close()]).collect::<Result<()>>()?;
        match unbuilt.or(trouble.as_deref()) {
            Some(cause) => bail!("{cause}"),
            None => Ok(Status::found(!results.is_all_well())),
        }
    }

    /// The reports that go elsewhere than to the screen, and the file for JSON. Fails now if one
    /// cannot be written.
    fn open_files(
        &self,
        suite: &Suite,
        entrants: &[Entrant],
    ) -> Result<(Reporters<'_>, Option<Draft>)> {
        let files = self.settings.files().into_iter().chain(self.baseline.clone()).collect();
        let (mut in_use, is_a_table) =
            (InUse { suite: Some(suite), files }, self.settings.is_a_table());
        let mut reporters: Reporters = Vec::new();
        if self.format == RunFormat::Github {
            reporters.push(Box::new(Github::open(&mut in_use, is_a_table)?));
        }
        let mut draft = |path: &Option<Destination>, signature| {
            path.as_ref().map(|Destination(path)| in_use.draft(path, signature)).transpose()
        };
        if let Some(draft) = draft(&self.junit, Junit::SIGNATURE)? {
            let table = is_a_table.then_some(entrants);
            reporters.push(Box::new(Junit::new(draft, self.rerun.clone(), suite, table)));
        }
        if let Some(draft) = draft(&self.html, Html::SIGNATURE)? {
            reporters.push(Box::new(Html::new(draft, &self.problem, suite.len(), entrants.len())));
        }
        Ok((reporters, draft(&self.json, Json::SIGNATURE)?))
    }

    fn screen(
        &self,
        out: &mut Console,
        suite: &Suite,
        alone: Option<&Entrant>,
    ) -> Result<Box<dyn Reporter>> {
        let rerun = self.rerun.clone();
        Ok(match (self.format, alone) {
            (RunFormat::Json, _) => Box::new(Json::start(out, None, suite, alone.is_none())?),
            (RunFormat::Csv, _) => Box::new(Csv),
            (_, Some(entrant)) => Box::new(Human::new(self.verbosity, entrant, suite.len(), rerun)),
            (_, None) => Box::new(Table::start(out, self.verbosity, rerun)),
        })
    }
}
