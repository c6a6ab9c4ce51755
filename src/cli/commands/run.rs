//! The commands `run` and `verify`, which execute a [`RunSpec`]: they prepare each problem, judge
//! all the solutions, and pass the results to the reports.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::{Result, bail};

use super::session::Session;
use crate::cli::open;
use crate::cli::resolve::Resolver;
use crate::judge::baseline::Baseline;
use crate::judge::{
    Ending, Event, Judge, OpenProblem, PreparedProblem, Results, Verdict, time_limit,
};
use crate::os;
use crate::problem::Problem;
use crate::program::{Limit, RequestedLimits, Source};
use crate::report::{self, RunReports, console};
use crate::spec::{ProblemSpec, RunSpec, View};
use crate::suite::{CaseGuard, Suite};
use crate::text::words::pluralize;
use crate::text::{escape, style};

/// The most problems whose tasks share the workers at one time.
const MAX_OPEN_PROBLEMS: usize = 32;

const MAX_RECENT_FAILURES: usize = 1000;

/// The names of the cases that failed the last time they ran. `--watch` runs these first.
pub type RecentFailures = HashSet<Vec<u8>>;

pub fn run(session: &Session, recent_failures: &mut RecentFailures) -> Result<Ending> {
    let spec = session.resolve(Resolver::run)?;
    if !session.options().list {
        return judge_and_report(spec, session, recent_failures);
    }
    let suites: Vec<&Suite> = spec.problems.iter().map(|problem| &*problem.suite).collect();
    report::print_case_names(&suites, session.format())?;
    Ok(Ending::Pass.unless_interrupted())
}

pub fn verify(session: &Session, recent_failures: &mut RecentFailures) -> Result<Ending> {
    if !session.options().list {
        return judge_and_report(session.resolve(Resolver::verify)?, session, recent_failures);
    }
    let list = session.resolve(Resolver::repository)?;
    list.errors.iter().for_each(|(_, error)| console::error(error));
    let ending = match list.errors.len() {
        0 => Ending::Pass,
        count => Ending::Error(format!("{} could not be opened", pluralize(count, "problem"))),
    }
    .unless_interrupted();
    let (names, is_verbose) = (list.solution_names(), session.options().verbose);
    report::print_solution_names(&names, is_verbose, &list.not_judged, session.format(), &ending)?;
    Ok(ending)
}

/// If the runner is cancelled by anything but the user, as it is when `--watch` sees a change, no
/// report is completed.
fn judge_and_report(
    mut spec: RunSpec,
    session: &Session,
    recent_failures: &mut RecentFailures,
) -> Result<Ending> {
    let (runner, workers) = (&*session.runner, &session.workers);
    let judge = Judge { runner, workers, strictness: spec.strictness, stop_rule: spec.stop_rule };
    // In a run of many problems, one that cannot be judged gets a row and does not stop the others.
    let has_rows_for_errors = spec.reports.view == View::TableOfProblems;
    for problem in spec.problems.iter_mut().filter(|_| !recent_failures.is_empty()) {
        Arc::make_mut(&mut problem.suite).move_to_front(recent_failures);
    }
    let spec = &spec;
    let problems: Vec<PreparedProblem> = spec.problems.iter().map(PreparedProblem::new).collect();
    let suites: Vec<&Suite> = problems.iter().map(|problem| &*problem.suite).collect();
    let mut baseline =
        spec.baseline.as_ref().map(|path| Baseline::read(path, &suites)).transpose()?;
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
                baseline.iter_mut().for_each(|baseline| baseline.add(case, outcome));
                if outcome.verdict.is_failure() && recent_failures.len() < MAX_RECENT_FAILURES {
                    recent_failures.insert(case.file().name());
                } else if matches!(outcome.verdict, Verdict::Pass) && !recent_failures.is_empty() {
                    recent_failures.remove(&case.file().name());
                }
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
    for prepared in problems.chunks(MAX_OPEN_PROBLEMS) {
        let batch: Vec<OpenProblem> = prepared.iter().map(|one| open_problem(one, judge)).collect();
        let guards = prepared.iter().flat_map(|one| guard_cases(one.spec, &one.suite).transpose());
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

    let queries = || Vec::from_iter(spec.problems.iter().map(|problem| problem.cases.clone()));
    let changes = baseline.filter(|_| !os::interrupted()).map(|earlier| earlier.finish(&queries()));
    let results = Results {
        problems: &problems,
        solutions,
        not_judged: &spec.not_judged,
        excluded_solutions: spec.excluded_solutions,
        strictness: spec.strictness,
        time: session.resolver.started.elapsed(),
        changes,
        ending: Ending::Interrupted,
    }
    .decide_ending(changed_case_error.map(|error| error.to_string()).or(run_error));
    reports.finish(&results)?;
    Ok(results.ending)
}

/// Opens a problem and settles its time limit. An error is recorded in `prepared`.
fn open_problem<'a>(prepared: &'a PreparedProblem, judge: Judge) -> OpenProblem<'a> {
    let definition = open::unbuilt_problem(prepared.spec, judge.runner);
    let mut problem = OpenProblem::new(prepared, definition.clone());
    match settle_limits(prepared.spec, definition, judge) {
        Ok(limits) => problem.limits = limits,
        Err(error) => prepared.set_error(&error),
    }
    problem
}

/// If the time limit has to be derived, that takes a run of its own, and a note gives the result.
pub fn settle_limits(
    spec: &ProblemSpec,
    definition: Arc<dyn Problem>,
    judge: Judge,
) -> Result<RequestedLimits> {
    let mut limits = spec.limits;
    if let Some(rule) = &spec.derived_time_limit
        && let Some(measured) = time_limit::measure(rule, spec, definition, judge)?
    {
        let place = spec.origin.as_ref().map(|origin| escape::path(&origin.directory) + ": ");
        let (place, limit) = (place.unwrap_or_default(), style::format_seconds(measured.limit));
        console::note(format_args!("{place}the time limit is {limit}: {}", measured.explanation));
        limits.cpu_time = Limit::Exact(measured.limit);
    }
    Ok(limits)
}

/// Starts to guard the cases, unless the system keeps every solution from changing them.
pub fn guard_cases<'a>(spec: &ProblemSpec, suite: &'a Suite) -> Result<Option<CaseGuard<'a>>> {
    let has_command =
        spec.solutions.iter().any(|solution| matches!(solution.source, Source::Command(_)));
    let is_needed = has_command || (!spec.solutions.is_empty() && !os::can_confine());
    is_needed.then(|| CaseGuard::new(suite, has_command)).transpose()
}
