//! Searching for an input that a program gets wrong, and shrinking it.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::diagnose::diagnose;
use super::run::attempt;
use super::{Outcome, Verdict, generate};
use crate::problem::Problem;
use crate::program::{Program, RunFailure, RunRequest, Runner};
use crate::snakes::hunt::{Evidence, Mistake, is_small};
use crate::workers::{Cost, Workers};

/// How long the search for a shorter input goes on.
const SEARCHING_ON: Duration = Duration::from_secs(3);

pub struct Plan {
    pub seed: u64,
    pub count: usize,
    /// For the search, and as much again for shrinking.
    pub time: Duration,
}

#[derive(Default)]
pub struct Stressed {
    pub tried: usize,
    pub counterexample: Option<Counterexample>,
}

/// A program's run on a generated input.
pub struct Trial {
    pub input: Vec<u8>,
    /// The input's size, in the problem's own terms.
    pub size: String,
    pub answer: Vec<u8>,
    pub outcome: Outcome,
}

pub struct Counterexample {
    pub trial: Trial,
    /// Whether shrinking ran to its end.
    pub minimal: bool,
    pub likely_mistake: Option<&'static Mistake>,
}

/// Calls `progress` for each input of the search. An error is the judge's own.
pub fn stress(
    problem: &Problem,
    program: &Program,
    plan: &Plan,
    runner: &Runner,
    workers: &Workers,
    mut progress: impl FnMut() + Send,
) -> Result<Stressed> {
    let mut hunter = Hunter { problem, program, runner, workers, evidence: problem.evidence() };
    let input_at = |index| Ok(problem.generate(plan.seed, index)?.1);
    let (mut tried, deadline) = (0, Deadline::Soft(Instant::now() + plan.time));
    let found = hunter.first(
        plan.count,
        |index| input_at(index).map(Some),
        deadline,
        |outcome| {
            tried += 1;
            progress();
            outcome.verdict.is_failure()
        },
    )?;
    let Some((mut index, mut trial)) = found else {
        return Ok(Stressed { tried, counterexample: None });
    };
    // An unknown format cannot be shrunk, but a shorter input may turn up.
    let (end, last) = (Instant::now() + plan.time.min(SEARCHING_ON), index + plan.count);
    while !problem.is_the_game() && Instant::now() < end {
        let shorter = |step| {
            input_at(index + 1 + step).map(|it| (it.len() < trial.input.len()).then_some(it))
        };
        let found = hunter
            .first(last - index, shorter, Deadline::Hard(end), |it| it.verdict.is_failure())?;
        let Some((step, shorter)) = found else { break };
        (index, trial) = (index + 1 + step, shorter);
    }
    let counterexample = Some(hunter.study(trial, plan.time)?);
    Ok(Stressed { tried, counterexample })
}

#[derive(Clone, Copy)]
enum Deadline {
    /// No run starts after it. One under way may finish, since it may be the time limit sought.
    Soft(Instant),
    Hard(Instant),
}

enum Try {
    Ran(Box<Trial>),
    NoInput,
    TooLate,
}

struct Hunter<'a> {
    problem: &'a Problem,
    program: &'a Program,
    runner: &'a Runner,
    workers: &'a Workers,
    evidence: Option<Evidence>,
}

impl Hunter<'_> {
    fn study(&mut self, mut trial: Trial, time: Duration) -> Result<Counterexample> {
        let (problem, program) = (self.problem, self.program);
        // An input on the very edge of the time limit would pass the next time it is run.
        let on_the_edge = |smaller: &Outcome| {
            matches!(smaller.verdict, Verdict::Failed(RunFailure::Cpu { is_measured: true, .. }))
                && smaller
                    .run
                    .as_ref()
                    .is_some_and(|run| program.barely_exceeds_time_limit(&run.usage))
        };
        let mut end = Instant::now() + time;
        if trial.outcome.is_exhausted() {
            // Each failure costs a whole limit, so step counts choose what to try.
            let likely_mistake = diagnose(problem, program, self.evidence.as_mut(), self.runner)?;
            end = Instant::now() + time;
            if let Some(smaller) =
                self.evidence.as_ref().and_then(|it| it.small_explosions(&trial.input))
            {
                let found =
                    self.first_of(&smaller, end, |it| it.is_exhausted() && !on_the_edge(it))?;
                trial = found.map_or(trial, |(_, smaller)| smaller);
                if is_small(&trial.input) {
                    return Ok(Counterexample {
                        trial,
                        minimal: self.is_before(end),
                        likely_mistake,
                    });
                }
            }
        }
        let verdict = trial.outcome.verdict.name();
        let fails_alike =
            |smaller: &Outcome| smaller.verdict.name() == verdict && !on_the_edge(smaller);
        problem.shrink(trial.input.clone(), |candidates| {
            let found = self.first_of(candidates, end, fails_alike)?;
            anyhow::Ok(found.map(|(index, smaller)| {
                trial = smaller;
                index
            }))
        })?;
        let minimal = self.is_before(end);

        let likely_mistake = diagnose(problem, program, self.evidence.as_mut(), self.runner)?;
        Ok(Counterexample { trial, minimal, likely_mistake })
    }

    fn is_before(&self, end: Instant) -> bool {
        Instant::now() < end && !self.runner.is_cancelled()
    }

    fn first_of(
        &mut self,
        inputs: &[Vec<u8>],
        end: Instant,
        wanted: impl FnMut(&Outcome) -> bool + Send,
    ) -> Result<Option<(usize, Trial)>> {
        self.first(
            inputs.len(),
            |index| Ok(Some(inputs[index].clone())),
            Deadline::Hard(end),
            wanted,
        )
    }

    /// Runs the program on those of `count` inputs that are there, and gives the first whose outcome is `wanted`.
    fn first(
        &mut self,
        count: usize,
        input_at: impl Fn(usize) -> Result<Option<Vec<u8>>> + Sync,
        deadline: Deadline,
        mut wanted: impl FnMut(&Outcome) -> bool + Send,
    ) -> Result<Option<(usize, Trial)>> {
        let (Deadline::Soft(end) | Deadline::Hard(end)) = deadline;
        let runner = self.runner.child(matches!(deadline, Deadline::Hard(_)).then_some(end));
        let Hunter { problem, program, .. } = *self;
        let work = |(): &mut (), index| {
            // The first input of a search always runs: "no counterexample" must rest on something.
            if index > 0 && Instant::now() >= end {
                return Ok(Try::TooLate);
            }
            let Some(text) = input_at(index)? else { return Ok(Try::NoInput) };
            let (input, answer) = generate::solve(problem, &text)?;
            let outcome =
                attempt(problem, program, (&input, &answer), RunRequest::default(), &runner)?;
            if let Verdict::Unchecked(cause) = outcome.verdict {
                bail!(cause);
            }
            Ok(match outcome.verdict {
                Verdict::Skipped => Try::TooLate,
                _ => Try::Ran(Box::new(Trial {
                    input: input.text().into(),
                    size: input.size(),
                    answer,
                    outcome,
                })),
            })
        };
        let result =
            self.workers.run_in_order(count, Cost::Run, work, |index, tried: Result<Try>| {
                let found = match tried {
                    Ok(Try::NoInput) => return ControlFlow::Continue(()),
                    Ok(Try::Ran(trial)) => {
                        self.evidence
                            .iter_mut()
                            .for_each(|evidence| trial.outcome.record(evidence));
                        if !wanted(&trial.outcome) {
                            return ControlFlow::Continue(());
                        }
                        Ok(Some((index, *trial)))
                    }
                    other => other.map(|_| None),
                };
                runner.cancel();
                ControlFlow::Break(found)
            });
        result.filter(|it| it.is_ok() || !self.runner.is_cancelled()).unwrap_or(Ok(None))
    }
}
