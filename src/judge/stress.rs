//! Searching for a board that a program gets wrong, and shrinking it.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use anyhow::Result;
use snakejudge::Board;

use crate::judge::{Outcome, Verdict, judge_board};
use crate::program::{Fault, Program, Runner};
use crate::snakes::hunt::generate::{self, Boards};
use crate::snakes::hunt::shrink::shrink;
use crate::snakes::hunt::strong::STRONG;
use crate::snakes::hunt::{Evidence, Mistake};
use crate::workers::Workers;

/// One board in so many is uniform, in case the hard ones share a blind spot.
const UNIFORM_EVERY: usize = 7;

/// The most time spent on telling apart the mistakes that a program resembles.
const PROBING: Duration = Duration::from_secs(2);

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

pub struct Counterexample {
    pub board: Board,
    pub outcome: Outcome,
    /// Whether shrinking ran to its end.
    pub minimal: bool,
    pub resembles: Vec<&'static Mistake>,
}

/// Calls `progress` for each board of the search. An error is the judge's own.
pub fn stress(
    program: &Program,
    plan: &Plan,
    runner: &Runner,
    workers: &Workers,
    mut progress: impl FnMut() + Send,
) -> Result<Stressed> {
    let mut hunter = Hunter { program, runner, workers, evidence: Evidence::default() };
    let board_at = |index: usize| match STRONG.get(index) {
        Some((_, board)) => board.clone(),
        None => {
            generate::board(
                if index.is_multiple_of(UNIFORM_EVERY) { Boards::Uniform } else { Boards::Hard },
                plan.seed,
                index,
            )
            .1
        }
    };
    let mut tried = 0;
    let found = hunter.first(
        plan.count,
        board_at,
        Deadline::Soft(Instant::now() + plan.time),
        |outcome| {
            tried += 1;
            progress();
            outcome.verdict.is_failure()
        },
    )?;
    let counterexample = found
        .map(|(index, outcome)| hunter.study(board_at(index), outcome, plan.time))
        .transpose()?;
    Ok(Stressed { tried, counterexample })
}

#[derive(Clone, Copy)]
enum Deadline {
    /// No run starts after it. One under way may finish, since it may be the time limit sought.
    Soft(Instant),
    Hard(Instant),
}

struct Hunter<'a> {
    program: &'a Program,
    runner: &'a Runner,
    workers: &'a Workers,
    evidence: Evidence,
}

impl Hunter<'_> {
    fn study(
        &mut self,
        board: Board,
        mut outcome: Outcome,
        time: Duration,
    ) -> Result<Counterexample> {
        let (program, end) = (self.program, Instant::now() + time);
        let verdict = outcome.verdict.name();
        // A board on the very edge of the time limit would pass the next time it is run.
        let on_the_edge = |smaller: &Outcome| {
            matches!(smaller.verdict, Verdict::Faulted(Fault::Cpu { .. }))
                && smaller.run.as_ref().is_some_and(|run| program.is_near_miss(&run.usage))
        };
        let board = shrink(board, |candidates| {
            let fails_alike =
                |smaller: &Outcome| smaller.verdict.name() == verdict && !on_the_edge(smaller);
            let found = self.first(
                candidates.len(),
                |index| candidates[index].clone(),
                Deadline::Hard(end),
                fails_alike,
            )?;
            anyhow::Ok(found.map(|(index, smaller)| {
                outcome = smaller;
                index
            }))
        })?;
        let minimal = Instant::now() < end && !self.runner.is_cancelled();

        if !self.evidence.not_ruled_out().is_empty() {
            let end = Deadline::Hard(end.min(Instant::now() + PROBING));
            self.first(STRONG.len(), |index| STRONG[index].1.clone(), end, |_| false)?;
        }
        Ok(Counterexample { board, outcome, minimal, resembles: self.evidence.resembles() })
    }

    /// Runs the program on `count` boards, and gives the first whose outcome is `wanted`.
    fn first(
        &mut self,
        count: usize,
        board_at: impl Fn(usize) -> Board + Sync,
        deadline: Deadline,
        mut wanted: impl FnMut(&Outcome) -> bool + Send,
    ) -> Result<Option<(usize, Outcome)>> {
        let (Deadline::Soft(end) | Deadline::Hard(end)) = deadline;
        let runner = self.runner.part(matches!(deadline, Deadline::Hard(_)).then_some(end));
        let program = self.program;
        let work = |(): &mut (), index| {
            // The first board of a search always runs: "no counterexample" must rest on something.
            if index > 0 && Instant::now() >= end {
                Ok(Outcome::new(Verdict::Skipped))
            } else {
                judge_board(program, &board_at(index), &runner)
            }
        };
        let result = self.workers.in_order(count, 1, work, |index, outcome| {
            let result = match outcome {
                Ok(Outcome { verdict: Verdict::Skipped, .. }) => Ok(None),
                Ok(outcome) => {
                    self.evidence.add(&outcome);
                    if !wanted(&outcome) {
                        return ControlFlow::Continue(());
                    }
                    Ok(Some((index, outcome)))
                }
                Err(error) => Err(error),
            };
            runner.cancel();
            ControlFlow::Break(result)
        });
        result.unwrap_or(Ok(None))
    }
}
