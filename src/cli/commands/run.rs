//! The `run` command, which executes a [`RunSpec`]: it prepares each problem, judges all the
//! solutions, and passes the results to the reports.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::{Result, bail};

use super::limits;
use super::remarks::resolved;
use crate::cli::open;
use crate::cli::resolve::Resolver;
use crate::judge::Ending;
use crate::judge::baseline::Baseline;
use crate::judge::{Event, Judge, OpenProblem, PreparedProblem, Results, Verdict};
use crate::os;
use crate::program::Runner;
use crate::report::{self, RunReports, console};
use crate::spec::{ProblemSpec, RunSpec, View};
use crate::suite::{Case, CaseGuard, Suite};
use crate::workers::Workers;

/// The most problems whose tasks share the workers at one time.
const MAX_OPEN_PROBLEMS: usize = 32;

pub fn execute(resolver: &Resolver) -> Result<Ending> {
    let spec = resolved(resolver, Resolver::run)?;
    if resolver.options.list {
        let suites: Vec<&Suite> = spec.problems.iter().map(|problem| &*problem.suite).collect();
        report::print_case_names(&suites, resolver.format())?;
        return Ok(Ending::Pass.unless_interrupted());
    }
    judge_and_report(spec, resolver, &Runner::default(), &mut RecentFailures::default())
}

/// The names of the cases that failed the last time they ran. `--watch` runs these first.
#[derive(Default)]
pub struct RecentFailures(HashSet<Vec<u8>>);

impl RecentFailures {
    const MAX_NAMES: usize = 1000;

    fn update(&mut self, case: Case, verdict: &Verdict) {
        if verdict.is_failure() && self.0.len() < RecentFailures::MAX_NAMES {
            self.0.insert(case.file().name());
        } else if matches!(verdict, Verdict::Pass) && !self.0.is_empty() {
            self.0.remove(&case.file().name());
        }
    }
}

/// Executes a run and writes its reports.
///
/// If `runner` is cancelled by anything but the user, as it is when `--watch` sees a change, no
/// report is completed.
pub fn judge_and_report(
    mut spec: RunSpec,
    resolver: &Resolver,
    runner: &Runner,
    recent_failures: &mut RecentFailures,
) -> Result<Ending> {
    let started = resolver.started;
    let workers = &Workers::new(resolver.options.jobs);
    let judge = Judge { runner, workers, strictness: spec.strictness, stop_rule: spec.stop_rule };
    // In a run of many problems, one that cannot be judged gets a row and does not stop the others.
    let has_rows_for_errors = spec.reports.view == View::TableOfProblems;
    for problem in spec.problems.iter_mut().filter(|_| !recent_failures.0.is_empty()) {
        Arc::make_mut(&mut problem.suite).move_to_front(&recent_failures.0);
    }
    let spec = &spec;
    let problems: Vec<PreparedProblem> = spec.problems.iter().map(PreparedProblem::new).collect();
    let suites: Vec<&Suite> = problems.iter().map(|problem| &*problem.suite).collect();
    let mut baseline = match &spec.baseline {
        Some(path) => Some(Baseline::read(path, &suites)?),
        None => None,
    };
    let mut reports = RunReports::open(spec, &problems)?;

    // The first reason why the run as a whole could not do its job.
    let mut run_error: Option<String> = None;
    let is_single_solution = spec.reports.view == View::SingleSolution;
    let mut on_event = |event: Event| {
        match event {
            Event::ProblemStarted(problem) => {
                if let Some(error) = problem.error().filter(|_| !has_rows_for_errors) {
                    bail!("{error}");
                }
            }
            // In a table, a solution's own build error is only one failed row.
            Event::Built(solution) if is_single_solution || solution.has_judge_error() => {
                if let Some(error) = solution.build_error() {
                    run_error.get_or_insert_with(|| error.to_owned());
                    baseline = None;
                }
            }
            Event::CaseFinished { case, outcome, .. } => {
                if let Verdict::CannotRun(cause) = &outcome.verdict {
                    // In a table, the other solutions may still be able to run.
                    if is_single_solution {
                        bail!("{cause}");
                    }
                    run_error.get_or_insert_with(|| cause.clone());
                }
                if let Some(baseline) = &mut baseline {
                    baseline.add(case, outcome);
                }
                recent_failures.update(case, &outcome.verdict);
            }
            Event::CaseDropped(case) => {
                baseline.iter_mut().for_each(|baseline| baseline.forget(case))
            }
            Event::Built(_) | Event::SolutionFinished(_) => {}
        }
        reports.handle(event)
    };

    let mut solutions = Vec::new();
    let mut changed_case_error = None;
    let batches = spec.problems.chunks(MAX_OPEN_PROBLEMS).zip(problems.chunks(MAX_OPEN_PROBLEMS));
    for (specs, prepared) in batches {
        let open_one = |(spec, prepared)| open_problem(spec, prepared, judge);
        let batch: Vec<OpenProblem> = specs.iter().zip(prepared).map(open_one).collect();
        let guards = specs.iter().flat_map(|spec| spec.guard(&spec.suite).transpose());
        let guards = guards.collect::<Result<Vec<_>>>()?;
        let judged = judge.run(&batch, &mut on_event);
        if let Err(error) = guards.into_iter().try_for_each(CaseGuard::finish) {
            // An interrupt hides the error, but the user must still learn where the backup is.
            if os::interrupted() {
                console::error(&error);
            }
            changed_case_error.get_or_insert(error);
        }
        solutions.extend(judged.map_err(|error| changed_case_error.take().unwrap_or(error))?);
    }
    if runner.is_cancelled() && !os::interrupted() {
        return Ok(Ending::Fail);
    }

    let changes = baseline.filter(|_| !os::interrupted()).map(|baseline| {
        let queries = spec.problems.iter().map(|problem| problem.cases.clone());
        baseline.finish(&queries.collect::<Vec<_>>())
    });
    let results = Results {
        problems: &problems,
        solutions,
        not_judged: &spec.not_judged,
        excluded_solutions: spec.excluded_solutions,
        strictness: spec.strictness,
        time: started.elapsed(),
        changes,
        ending: Ending::Interrupted,
    }
    .decide_ending(changed_case_error.map(|error| error.to_string()).or(run_error));
    reports.finish(&results)?;
    Ok(results.ending)
}

/// Opens a problem and settles its time limit. An error is recorded in `prepared`.
fn open_problem<'a>(
    spec: &ProblemSpec,
    prepared: &'a PreparedProblem,
    judge: Judge,
) -> OpenProblem<'a> {
    let definition = open::unbuilt_problem(spec, judge.runner);
    let mut problem = OpenProblem::new(spec, prepared, definition.clone());
    match limits::settle(spec, definition, judge) {
        Ok(limits) => problem.limits = limits,
        Err(error) => prepared.set_error(&error),
    }
    problem
}
