//! Shrinks a counterexample to a problem that has a validator.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::candidates::{CandidateLog, CandidateTest};
use super::search::{Progress, Searcher, Trial, is_borderline};
use crate::judge::outcome::Outcome;
use crate::judge::solution_runner::SolutionRunner;
use crate::judge::verdict::{Verdict, VerdictKind};
use crate::os::Content;
use crate::problem::Problem;
use crate::problem::input::Input;
use crate::problem::shrink::{SearchResult, reduce};
use crate::program::RunFailure;

/// While a timeout is shrunk, the time limit is divided by this.
const SHORT_LIMIT_DIVISOR: u32 = 20;

/// The bounds of that shorter limit. It must leave time for a language's runtime to start.
const MIN_SHORT_LIMIT: Duration = Duration::from_millis(100);
const MAX_SHORT_LIMIT: Duration = Duration::from_millis(400);

/// The number of candidates that are kept under the shorter limit before one may be confirmed. The
/// number is multiplied by this again after each confirmation.
const CONFIRMATION_INTERVAL: usize = 8;

/// The state of shrinking one counterexample.
pub struct TextShrinker<'a> {
    searcher: &'a Searcher<'a>,
    on_progress: &'a mut (dyn FnMut(Progress) + Send),
    /// The simplest input that is known to fail with the original verdict.
    pub best: Trial,
    /// The number of candidates that were tried.
    pub tried: usize,
    /// Whether shrinking ended because no candidate helped.
    pub is_complete: bool,
}

impl<'a> TextShrinker<'a> {
    pub fn new(
        searcher: &'a Searcher<'a>,
        failure: Trial,
        on_progress: &'a mut (dyn FnMut(Progress) + Send),
    ) -> TextShrinker<'a> {
        TextShrinker { searcher, on_progress, best: failure, tried: 0, is_complete: true }
    }

    /// Shrinks for at most `time`. If that runs out, the searcher's runner is cancelled, because
    /// nothing else stops a helper program that hangs on a candidate.
    pub fn run(&mut self, time: Duration) -> Result<()> {
        let runner = self.searcher.solution.runner;
        let (finished, wait_for_finish) = mpsc::channel::<()>();
        thread::scope(|scope| {
            scope.spawn(move || {
                if wait_for_finish.recv_timeout(time) == Err(RecvTimeoutError::Timeout) {
                    runner.cancel();
                }
            });
            let result = match self.best.outcome.verdict.kind() {
                VerdictKind::TimeLimit => self.shrink_timeout(time),
                _ => self.shrink_failure(),
            };
            drop(finished);
            self.is_complete &= !runner.is_cancelled();
            result.or_else(|error| if runner.is_cancelled() { Ok(()) } else { Err(error) })
        })
    }

    fn shrink_failure(&mut self) -> Result<()> {
        let Searcher { problem, solution, .. } = *self.searcher;
        let verdict = self.best.outcome.verdict.kind();
        let test = |text: &[u8]| {
            let run = |input: &_, answer: &Content| solution.run_and_check(input, answer);
            let trial = try_candidate(problem, text, run)?;
            Ok(trial.filter(|trial| trial.outcome.verdict.kind() == verdict))
        };
        self.reduce(&test, &mut |shrinker, trial| {
            shrinker.best = trial;
            Ok(Continue(()))
        })
    }

    /// Shrinks under a much shorter time limit, and then confirms the result under the real one.
    /// For a solution that is stuck in a loop, that takes a single full timeout.
    fn shrink_timeout(&mut self, time: Duration) -> Result<()> {
        let Searcher { problem, solution, .. } = *self.searcher;
        let limit = solution.program.time_limit;
        let short_limit = (limit / SHORT_LIMIT_DIVISOR).clamp(MIN_SHORT_LIMIT, MAX_SHORT_LIMIT);
        let is_asleep = matches!(
            self.best.outcome.verdict,
            Verdict::RunFailed(RunFailure::WallClockLimit { .. } | RunFailure::Deadlock { .. })
        );
        let confirmation_time = (2 * self.best.outcome.time.max(limit)).min(time / 2);
        let end = Instant::now() + (time - confirmation_time);

        // A run that nearly reaches the short limit suggests that the solution is only slow. Its
        // smaller inputs then pass under the real limit, and further shrinking is wasted.
        let seems_only_slow = AtomicBool::new(false);
        let test = |text: &[u8]| {
            let trial = try_candidate(problem, text, |input, answer| {
                // A sleeping program uses no CPU time, so it is stopped by the clock.
                let runner =
                    solution.runner.child(is_asleep.then(|| Instant::now() + 2 * short_limit));
                let time_limit_override = Some(short_limit);
                SolutionRunner { runner: &runner, time_limit_override, ..solution }
                    .run_and_check(input, answer)
            })?;
            Ok(trial.filter(|Trial { outcome, .. }| match outcome.verdict.kind() {
                VerdictKind::TimeLimit => true,
                VerdictKind::Skipped => !solution.runner.is_cancelled(),
                _ => {
                    let time = outcome.run.as_ref().map(|run| run.usage.cpu_or_wall_time());
                    seems_only_slow.fetch_or(time > Some(short_limit / 3), SeqCst);
                    false
                }
            }))
        };

        let mut unconfirmed = Vec::new();
        let mut interval = CONFIRMATION_INTERVAL;
        self.reduce(&test, &mut |shrinker, trial| {
            unconfirmed.push(trial.input);
            if Instant::now() >= end {
                shrinker.is_complete = false;
                return Ok(Break(()));
            }
            if unconfirmed.len() < interval || !seems_only_slow.swap(false, SeqCst) {
                return Ok(Continue(()));
            }
            interval *= CONFIRMATION_INTERVAL;
            let still_times_out = shrinker.confirm(&std::mem::take(&mut unconfirmed))?;
            Ok(if still_times_out { Continue(()) } else { Break(()) })
        })?;
        self.confirm(&unconfirmed).map(drop)
    }

    /// Keeps the last of these ever simpler inputs that times out under the real limit, and finds
    /// it by bisection. Returns true if that is the very last one.
    fn confirm(&mut self, inputs: &[Vec<u8>]) -> Result<bool> {
        let Searcher { problem, solution, .. } = *self.searcher;
        let mut undecided = 0..inputs.len();
        let mut index = inputs.len().saturating_sub(1);
        while !undecided.is_empty() {
            let run = |input: &_, answer: &Content| solution.run_and_check(input, answer);
            let trial = try_candidate(problem, &inputs[index], run)?.filter(|trial| {
                trial.outcome.verdict.kind() == VerdictKind::TimeLimit
                    && !is_borderline(solution.program, &trial.outcome)
            });
            match trial {
                Some(trial) => {
                    self.best = trial;
                    undecided.start = index + 1;
                }
                None => undecided.end = index,
            }
            index = undecided.start.midpoint(undecided.end);
        }
        Ok(undecided.start == inputs.len())
    }

    /// Runs the reducer. `keep` receives each simpler trial, and returns whether to go on.
    fn reduce(
        &mut self,
        test: &CandidateTest,
        keep: &mut dyn FnMut(&mut Self, Trial) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let Searcher { workers, solution: SolutionRunner { runner, .. }, .. } = *self.searcher;
        let log = CandidateLog::default();
        let mut bytes = self.best.input.len();
        reduce(&self.best.input.clone(), &mut |candidates| {
            let TextShrinker { tried, on_progress, .. } = self;
            let found = log.search(candidates, test, workers, runner, &mut || {
                *tried += 1;
                on_progress(Progress::Shrinking { bytes, candidates: *tried });
            })?;
            let Some(found) = found else {
                return Ok(if runner.is_cancelled() {
                    SearchResult::Stopped
                } else {
                    SearchResult::NotFound
                });
            };
            let text = found.trial.input.clone();
            bytes = text.len();
            Ok(match keep(self, found.trial)? {
                Continue(()) => SearchResult::Found { index: found.index, text },
                Break(()) => SearchResult::Stopped,
            })
        })
    }
}

/// Judges the solution on a candidate by calling `run` with the input and its answer. Returns
/// `None` if the validator rejects the candidate, or if the validator or the reference fails on it.
fn try_candidate<'a>(
    problem: &'a dyn Problem,
    text: &'a [u8],
    run: impl FnOnce(&(dyn Input + 'a), &Content) -> Result<Outcome>,
) -> Result<Option<Trial>> {
    let Some(input) = problem.parse_input(text.into())?.value else { return Ok(None) };
    // An edit can make a text that is changed on loading, for example by joining CR and LF.
    if input.text().to_bytes()? != text {
        return Ok(None);
    }
    let answer = match input.answer() {
        Ok(answer) => answer.unwrap_or_default(),
        Err(error) => return error.into_diagnostic().map(|_| None),
    };
    let outcome = run(&*input, &answer)?;
    Trial::new(&*input, answer, outcome).map(Some)
}
