//! The second half of the pipeline: run and check. Also a suite of cases in parallel.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::diagnose::diagnose;
use super::load::{Policy, Readers, load};
use super::outcome::{Outcome, RunRecord, TextPrefix, Verdict};
use super::solution::Unbuilt;
use super::{Results, Solution, Summary};
use crate::problem::{Input, Problem};
use crate::program::{BuildOptions, Program, RunRequest, Runner};
use crate::suite::{Case, Suite};
use crate::text::{Code, Severity};
use crate::workers::{Cost, Workers};

pub struct Judge<'a> {
    pub problem: &'a Problem,
    pub build_options: &'a BuildOptions,
    pub runner: &'a Runner,
    pub policy: Policy,
    /// An entrant's other cases are skipped after so many failures.
    pub max_fail: usize,
    /// Whether trouble in running one entrant is that one's `judge-error`, and not the run's end.
    pub is_a_table: bool,
    /// Whether a program starts in `X.files/`, where a case `X.in` has one.
    pub is_a_package: bool,
}

/// What a run tells its reports, in order.
pub enum Event<'e, 'a> {
    Built(&'a Solution),
    Case(&'a Solution, Case<'a>, &'e Outcome),
    Row(&'e Summary<'a>),
}

/// A piece of a run's work.
#[derive(Clone, Copy)]
enum Step {
    Build,
    Case(usize),
    Sum,
}

impl Judge<'_> {
    /// Builds an entrant, unless that was done or is cancelled.
    pub fn build<'e>(&self, solution: &'e Solution) -> Option<&'e Program> {
        let source = solution.source.as_ref()?;
        let built = solution.built.get_or_init(|| {
            match self.build_options.prepare(source, self.problem.limits, self.runner) {
                Err(_) if self.runner.is_cancelled() => None,
                built => Some(built.map_err(Unbuilt::from)),
            }
        });
        built.as_ref()?.as_ref().ok()
    }

    /// Builds and judges every entrant, all in one pool. An error is the judge's own.
    pub fn suite<'a>(
        &self,
        suite: &'a Suite,
        solutions: &'a [Solution],
        workers: &Workers,
        mut report: impl FnMut(Event<'_, 'a>) -> Result<()> + Send,
    ) -> Result<Results<'a>> {
        let steps = suite.len() + 1;
        let step = |index: usize| match index.checked_sub(solutions.len()) {
            None => (index, Step::Build),
            Some(index) if index % steps == suite.len() => (index / steps, Step::Sum),
            Some(index) => (index / steps, Step::Case(index % steps)),
        };
        let failures: Vec<AtomicUsize> = solutions.iter().map(|_| AtomicUsize::new(0)).collect();
        let work = |readers: &mut Readers, index| {
            let (row, step) = step(index);
            let (program, failures) = (self.build(&solutions[row]), &failures[row]);
            let is_ready = program.is_some() || solutions[row].source.is_none();
            let is_wanted = failures.load(Relaxed) < self.max_fail && !self.runner.is_cancelled();
            let (Step::Case(index), true) = (step, is_ready && is_wanted) else {
                return Ok(Outcome::new(Verdict::Skipped));
            };
            let started = Instant::now();
            let outcome = match self.case(program, suite.case(index), readers) {
                Err(_) if self.runner.is_cancelled() => Outcome::new(Verdict::Skipped),
                outcome => outcome?,
            };
            failures.fetch_add(outcome.verdict.is_failure().into(), Relaxed);
            let time = outcome.run.as_ref().map_or_else(|| started.elapsed(), |run| run.usage.wall);
            Ok(Outcome { time, ..outcome })
        };

        let (mut evidence, mut time) = (self.problem.evidence(), Duration::ZERO);
        let (mut rows, mut lap): (Vec<_>, _) =
            (solutions.iter().map(Summary::new).collect(), Instant::now());
        let mut take = |(row, step): (usize, Step), outcome: Outcome| {
            let (solution, summary) = (&solutions[row], &mut rows[row]);
            match step {
                Step::Build => report(Event::Built(solution))?,
                Step::Case(_) if solution.build_error().is_some() => summary.skipped += 1,
                Step::Case(index) => {
                    if self.problem.is_the_game() && !matches!(outcome.verdict, Verdict::Skipped) {
                        summary.board_counts.add(&outcome.diagnostics);
                    }
                    evidence.iter_mut().for_each(|evidence| outcome.record(evidence));
                    report(Event::Case(solution, suite.case(index), &outcome))?;
                    summary.add(suite.case(index), outcome);
                }
                Step::Sum => {
                    time += lap.elapsed();
                    let mut evidence = std::mem::replace(&mut evidence, self.problem.evidence());
                    if let Some(program) = solution.program() {
                        // Trouble on a further board costs only the diagnosis.
                        summary.likely_mistake =
                            diagnose(self.problem, program, evidence.as_mut(), self.runner)
                                .unwrap_or(None);
                    }
                    report(Event::Row(summary))?;
                    lap = Instant::now();
                }
            }
            anyhow::Ok(())
        };
        let has_programs = solutions.iter().any(|solution| solution.source.is_some());
        let cost = if has_programs { Cost::Run } else { self.problem.cost(suite) };
        let error = workers.run_in_order(
            solutions.len() * (steps + 1),
            cost,
            work,
            |index, outcome: Result<_>| {
                let taken = outcome.and_then(|outcome| take(step(index), outcome));
                taken.map_or_else(ControlFlow::Break, ControlFlow::Continue)
            },
        );
        error.map_or(Ok(Results { suite, rows, time, changes: None }), Err)
    }

    fn case(
        &self,
        program: Option<&Program>,
        case: Case,
        readers: &mut Readers,
    ) -> Result<Outcome> {
        let loaded = load(self.problem, case, readers, self.policy)?;
        let (is_valid, mut diagnostics) = (!loaded.breaks_a_rule(), loaded.diagnostics);
        let input = loaded.input.filter(|_| is_valid || self.policy == Policy::Lenient);
        let (Some(input), Some(expected)) = (input, loaded.expected) else {
            let cause =
                diagnostics.iter().find(|diagnostic| diagnostic.severity == Severity::Error);
            let verdict = Verdict::Broken(cause.map_or(Code::Unreadable, |cause| cause.code));
            return Ok(Outcome { diagnostics, ..Outcome::new(verdict) });
        };

        let outcome = match (program, loaded.dispute) {
            (None, None) => Outcome::new(Verdict::Pass),
            (None, Some(dispute)) => {
                Outcome::new(Verdict::WrongAnswer(dispute)).on(&input, &input.text())
            }
            (Some(_), Some(dispute)) if is_valid => {
                Outcome::new(Verdict::BadExpected(dispute)).on(&input, &input.text())
            }
            // Beyond the rules the problem promises no answer, so there the expected file decides.
            (Some(program), _) => {
                diagnostics
                    .iter_mut()
                    .for_each(|diagnostic| diagnostic.severity = Severity::Warning);
                let files = self.is_a_package.then(|| case.file().path().with_extension("files"));
                let how = RunRequest {
                    directory: files.as_deref().filter(|it| it.is_dir()),
                    ..RunRequest::default()
                };
                match attempt(self.problem, program, (&input, &expected), how, self.runner) {
                    Err(cause) if self.is_a_table && !self.runner.is_cancelled() => {
                        Outcome::new(Verdict::Trouble(format!("{cause:#}")))
                    }
                    outcome => outcome?,
                }
            }
        };
        Ok(Outcome { diagnostics, ..outcome })
    }
}

/// Runs a program on an input and checks its output. Skipped if it is cancelled.
pub fn attempt(
    problem: &Problem,
    program: &Program,
    (input, expected): (&Input, &[u8]),
    how: RunRequest,
    runner: &Runner,
) -> Result<Outcome> {
    let call = RunRequest { input: &input.text(), expected_size: expected.len(), ..how };
    let Some(run) = runner.run(program, call)? else {
        return Ok(Outcome::new(Verdict::Skipped));
    };
    let checked =
        run.fault.is_none().then(|| problem.check(input, expected, &run.stdout)).transpose()?;
    let verdict = match (run.fault, checked) {
        (Some(fault), _) => Verdict::Failed(fault),
        (_, Some(Err(diagnostic))) => Verdict::Unchecked(diagnostic.message),
        (_, Some(Ok(Some(difference)))) => Verdict::WrongAnswer(Box::new(difference)),
        (_, Some(Ok(None)) | None) => Verdict::Pass,
    };
    let run =
        RunRecord { usage: run.usage, stdout: TextPrefix::of(&run.stdout), stderr: run.stderr };
    Ok(Outcome { run: Some(Box::new(run)), ..Outcome::new(verdict) }.on(input, call.input))
}
