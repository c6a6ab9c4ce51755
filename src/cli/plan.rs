//! A run with all its settings resolved: from cases to reports.

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, bail, ensure};

use super::Status;
use super::flags::{Format, find};
use super::settings::Settings;
use super::values::Destination;
use crate::judge::baseline::Baseline;
use crate::judge::{Event, Judge, Policy, Solution, TRIAL_LIMIT, Verdict};
use crate::os;
use crate::problem::Problem;
use crate::problem::package::{FILES, Package};
use crate::program::{Limits, Runner, Source};
use crate::report::{
    Console, Csv, Github, Html, Human, Json, Junit, Reporter, Rerun, Table, Verbosity, console,
};
use crate::suite::write::AtomicFile;
use crate::suite::{CaseQuery, ProtectedFiles, Selection, Suite};
use crate::text::style;
use crate::workers::Workers;

/// The most failures that the next run starts with.
const REMEMBERED: usize = 1000;

type Reporters<'a> = Vec<Box<dyn Reporter + 'a>>;

pub struct Plan<'a> {
    pub settings: Settings<'a>,
    pub package: Option<Package>,
    pub query: CaseQuery,
    pub workers: Workers,
    pub policy: Policy,
    pub max_fail: usize,
    pub rerun: Rerun,
    pub format: Format,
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
        suite.move_to_front(failed);
        let mut baseline =
            self.baseline.as_ref().map(|path| Baseline::read(path, &suite)).transpose()?;
        let diagnostic = started.elapsed();
        let problem = self.problem(&suite, runner)?;
        let solutions = self.solutions(&problem)?;
        let is_a_table = self.settings.is_a_table();
        let mut out = self.format.console();
        let (mut reporters, json) = self.open_files(&problem, &suite, &solutions)?;

        let judge = self.judge_of(&problem, runner);
        // A solution that is judged alone and does not build is an error, of which CI must hear.
        let alone = solutions.first().filter(|_| !is_a_table);
        let unbuilt = alone
            .filter(|solution| judge.build(solution).is_none())
            .and_then(Solution::build_error);
        if unbuilt.is_none() {
            if let Some(draft) = json {
                reporters.push(Box::new(Json::start(&mut out, Some(draft), &suite, is_a_table)?));
            }
            reporters.insert(
                usize::from(self.format == Format::Github),
                self.screen(&mut out, &suite, alone)?,
            );
        }

        let (mut trouble, is_live) =
            (None, self.format.is_for_people() && solutions[0].source.is_some());
        out.start_progress(solutions.len() * suite.len());
        let mut results = judge.suite(&suite, &solutions, &self.workers, |event| {
            match event {
                Event::Built(solution) => {
                    solution.program().iter().flat_map(|it| &it.notes).for_each(console::note);
                }
                Event::Case(solution, case, outcome) => {
                    reporters
                        .iter_mut()
                        .try_for_each(|it| it.case(&mut out, solution, case, outcome))?;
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
                    out.advance(if row.solution.build_error().is_some() { row.total() } else { 0 });
                }
            }
            if is_live {
                out.show();
            }
            Ok(())
        })?;
        out.stop_progress();
        results.time += diagnostic;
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
        let excused = solutions.iter().filter(|solution| solution.is_excused()).count();
        match unbuilt.or(trouble.as_deref()) {
            Some(cause) => bail!("{cause}"),
            None if excused == solutions.len() => {
                bail!("no submission can be judged on this machine")
            }
            None => Ok(Status::found(
                !results.is_all_well() || (excused > 0 && self.policy == Policy::Strict),
            )),
        }
    }

    fn judge_of<'j>(&'j self, problem: &'j Problem, runner: &'j Runner) -> Judge<'j> {
        Judge {
            problem,
            runner,
            build_options: &self.settings.build_options,
            policy: self.policy,
            max_fail: self.max_fail,
            is_a_table: self.settings.is_a_table(),
            is_a_package: self.package.is_some(),
        }
    }

    /// With its programs built, and for a package with its limits settled.
    fn problem(&self, suite: &Suite, runner: &Runner) -> Result<Problem> {
        let Settings { parts, context, limits, .. } = &self.settings;
        let package = (self.package.as_ref(), self.policy == Policy::Strict);
        let mut problem = parts.problem(context, package, *limits, runner)?;
        let Some(package) = &self.package else { return Ok(problem) };
        let megabytes = limits.megabytes.or(Some(package.megabytes));
        problem.limits = Limits { time: Some(TRIAL_LIMIT), megabytes };
        let (time, origin) = match (limits.time, package.time_limit) {
            (Some(time), _) => (time, "from --time-limit".into()),
            (_, Some((time, file))) => (time, format!("from {file}")),
            // On all the cases, so that it is the same whichever are asked for.
            _ => {
                let whole = self.query_of_all(package).find(&self.workers, |_| ());
                self.judge_of(&problem, runner).time_limit(
                    package,
                    whole.as_ref().unwrap_or(suite),
                    &self.workers,
                )?
            }
        };
        console::note(format_args!("the time limit is {}: {origin}", style::seconds(time)));
        problem.limits.time = Some(time);
        Ok(problem)
    }

    fn query_of_all(&self, package: &Package) -> CaseQuery {
        let selection = Selection { excluded: vec![FILES.into()], ..Selection::default() };
        CaseQuery { paths: package.data.clone(), selection, ..self.query.clone() }
    }

    fn solutions(&self, problem: &Problem) -> Result<Vec<Solution>> {
        let own = |source: &Source| Solution::new(source.clone(), None);
        Ok(match (&self.settings.sources[..], &self.package) {
            ([], None) => vec![Solution::reference(problem)],
            ([], Some(Package { submissions, .. })) => {
                ensure!(!submissions.is_empty(), "the package has no submissions: name a solution");
                let filed = submissions.iter().cloned();
                filed
                    .map(|(path, expected_verdicts)| {
                        Solution::new(Source::File(path), Some(expected_verdicts))
                    })
                    .collect()
            }
            (sources, _) => sources.iter().map(own).collect(),
        })
    }

    /// The reports that go elsewhere than to the screen, and the file for JSON. Fails now if one
    /// cannot be written.
    fn open_files<'p>(
        &self,
        problem: &'p Problem,
        suite: &Suite,
        solutions: &[Solution],
    ) -> Result<(Reporters<'p>, Option<AtomicFile>)> {
        let files = self.settings.files().into_iter().chain(self.baseline.clone()).collect();
        let (mut protected_files, is_a_table) =
            (ProtectedFiles { suite: Some(suite), files }, self.settings.is_a_table());
        let mut reporters: Reporters = Vec::new();
        if self.format == Format::Github {
            reporters.push(Box::new(Github::open(&mut protected_files, is_a_table)?));
        }
        let mut draft = |path: &Option<Destination>, signature| {
            path.as_ref()
                .map(|Destination(path)| protected_files.draft(path, signature))
                .transpose()
        };
        if let Some(draft) = draft(&self.junit, Junit::SIGNATURE)? {
            let table = is_a_table.then_some(solutions);
            reporters.push(Box::new(Junit::new(draft, self.rerun.clone(), suite, table)));
        }
        if let Some(draft) = draft(&self.html, Html::SIGNATURE)? {
            reporters.push(Box::new(Html::new(draft, problem, suite.len(), solutions.len())));
        }
        Ok((reporters, draft(&self.json, Json::SIGNATURE)?))
    }

    fn screen(
        &self,
        out: &mut Console,
        suite: &Suite,
        alone: Option<&Solution>,
    ) -> Result<Box<dyn Reporter>> {
        let rerun = self.rerun.clone();
        Ok(match (self.format, alone) {
            (Format::Json, _) => Box::new(Json::start(out, None, suite, alone.is_none())?),
            (Format::Csv, _) => Box::new(Csv),
            (_, Some(solution)) => {
                Box::new(Human::new(self.verbosity, solution, suite.len(), rerun))
            }
            (_, None) => Box::new(Table::start(out, self.verbosity, rerun)),
        })
    }
}
