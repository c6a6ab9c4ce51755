//! Searching for an input that a program gets wrong, and shrinking it.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::diagnose::diagnose;
use super::run::attempt;
use super::{Outcome, Verdict, generate};
use crate::problem::Problem;
use crate::program::{Call, Fault, Program, Runner};
use crate::snakes::hunt::{Evidence, Mistake};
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
    pub resembles: Option<&'static Mistake>,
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
    let mut hunter = Hunter {
        problem,
        program,
        runner,
        workers,
        evidence: problem.evidence(),
        too_long: usize::MAX,
    };
    let input_at = |index| Ok(problem.generate(plan.seed, index)?.1);
    let (mut tried, deadline) = (0, Deadline::Soft(Instant::now() + plan.time));
    let found = hunter.first(plan.count, input_at, deadline, |outcome| {
        tried += 1;
        progress();
        outcome.verdict.is_failure()
    })?;
    let Some((mut index, mut trial)) = found else {
        return Ok(Stressed { tried, counterexample: None });
    };
    // An unknown format cannot be shrunk, but a shorter input may turn up.
    let (end, last) = (Instant::now() + plan.time.min(SEARCHING_ON), index + plan.count);
    while !problem.is_the_game() && Instant::now() < end {
        hunter.too_long = trial.input.len();
        let further = |step| input_at(index + 1 + step);
        let Some((step, shorter)) =
            hunter
                .first(last - index, further, Deadline::Hard(end), |it| it.verdict.is_failure())?
        else {
            break;
        };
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

struct Hunter<'a> {
    problem: &'a Problem,
    program: &'a Program,
    runner: &'a Runner,
    workers: &'a Workers,
    evidence: Option<Evidence>,
    /// An input of this size or more is not worth a run.
    too_long: usize,
}

impl Hunter<'_> {
    fn study(&mut self, mut trial: Trial, time: Duration) -> Result<Counterexample> {
        let (problem, program, end) = (self.problem, self.program, Instant::now() + time);
        let verdict = trial.outcome.verdict.name();
        // An input on the very edge of the time limit would pass the next time it is run.
        let on_the_edge = |smaller: &Outcome| {
            matches!(smaller.verdict, Verdict::Faulted(Fault::Cpu { is_measured: true, .. }))
                && smaller.run.as_ref().is_some_and(|run| program.is_near_miss(&run.usage))
        };
        let fails_alike =
            |smaller: &Outcome| smaller.verdict.name() == verdict && !on_the_edge(smaller);
        problem.shrink(trial.input.clone(), |candidates| {
            let found = self.first_of(candidates, end, fails_alike)?;
            anyhow::Ok(found.map(|(index, smaller)| {
                trial = smaller;
                index
            }))
        })?;
        let minimal = Instant::now() < end && !self.runner.is_cancelled();

        let resembles = diagnose(problem, program, self.evidence.take(), self.runner)?;
        Ok(Counterexample { trial, minimal, resembles })
    }

    fn first_of(
        &mut self,
        inputs: &[Vec<u8>],
        end: Instant,
        wanted: impl FnMut(&Outcome) -> bool + Send,
    ) -> Result<Option<(usize, Trial)>> {
        self.first(inputs.len(), |index| Ok(inputs[index].clone()), Deadline::Hard(end), wanted)
    }

    /// Runs the program on `count` inputs, and gives the first whose outcome is `wanted`.
    fn first(
        &mut self,
        count: usize,
        input_at: impl Fn(usize) -> Result<Vec<u8>> + Sync,
        deadline: Deadline,
        mut wanted: impl FnMut(&Outcome) -> bool + Send,
    ) -> Result<Option<(usize, Trial)>> {
        let (Deadline::Soft(end) | Deadline::Hard(end)) = deadline;
        let runner = self.runner.part(matches!(deadline, Deadline::Hard(_)).then_some(end));
        let Hunter { problem, program, too_long, .. } = *self;
        let work = |(): &mut (), index| {
            // The first input of a search always runs: "no counterexample" must rest on something.
            if index > 0 && Instant::now() >= end {
                return Ok(None);
            }
            let text = input_at(index)?;
            if text.len() >= too_long {
                let (input, size, answer) = Default::default();
                return Ok(Some(Trial {
                    input,
                    size,
                    answer,
                    outcome: Outcome::new(Verdict::Skipped),
                }));
            }
            let (input, answer) = generate::solve(problem, &text)?;
            let outcome = attempt(problem, program, (&input, &answer), Call::default(), &runner)?;
            if let Verdict::Unchecked(cause) = outcome.verdict {
                bail!(cause);
            }
            let ran = !matches!(outcome.verdict, Verdict::Skipped);
            Ok(ran.then(|| Trial {
                input: input.text().into(),
                size: input.size(),
                answer,
                outcome,
            }))
        };
        let result =
            self.workers.in_order(count, Cost::Run, work, |index, trial: Result<Option<Trial>>| {
                if let Ok(Some(Trial { outcome, .. })) = &trial {
                    self.evidence.iter_mut().for_each(|evidence| outcome.testify(evidence));
                    if !wanted(outcome) {
                        return ControlFlow::Continue(());
                    }
                }
                runner.cancel();
                ControlFlow::Break(trial.map(|trial| Some((index, trial?))))
            });
        result.filter(|it| it.is_ok() || !self.runner.is_cancelled()).unwrap_or(Ok(None))
    }
}
