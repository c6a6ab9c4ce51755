//! Shrinks a counterexample to a problem that has a validator.

use std::collections::HashMap;
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::search::{Match, Progress, Searcher, Trial, is_borderline};
use crate::judge::case::SolutionRunner;
use crate::judge::outcome::{Verdict, VerdictKind};
use crate::os::lock;
use crate::problem::Problem;
use crate::problem::shrink::{Candidates, SearchResult, is_simpler, reduce};
use crate::program::RunFailure;
use crate::program::cache::hash_of;
use crate::workers::ItemCost;

/// While a timeout is shrunk, the time limit is divided by this.
const SHORT_LIMIT_DIVISOR: u32 = 20;

/// The bounds of that shorter limit. It must leave time for a language's runtime to start.
const MIN_SHORT_LIMIT: Duration = Duration::from_millis(100);
const MAX_SHORT_LIMIT: Duration = Duration::from_millis(400);

/// The number of candidates that are kept under the shorter limit before one may be confirmed. The
/// number is multiplied by this again after each confirmation.
const CONFIRMATION_INTERVAL: usize = 8;

/// Runs the programs on a candidate, and returns the trial if the candidate is to be kept.
type CandidateTest<'a> = dyn Fn(&[u8]) -> Result<Option<Trial>> + Sync + 'a;

pub struct TextShrinker<'a> {
    pub searcher: &'a Searcher<'a>,
    pub on_progress: &'a mut (dyn FnMut(Progress) + Send),
    /// The simplest input that is known to fail with the original verdict.
    pub best: Trial,
    /// The number of candidates that were tried.
    pub tried: usize,
    /// Whether shrinking ended because no candidate helped.
    pub is_complete: bool,
}

impl TextShrinker<'_> {
    /// Shrinks for at most `time`. If that runs out, the searcher's runner is cancelled, because
    /// nothing else stops a helper program that hangs on a candidate.
    pub fn run(&mut self, time: Duration) -> Result<()> {
        let runner = self.searcher.solution.runner;
        runner.cancel_at(Instant::now() + time);
        let result = match self.best.outcome.verdict.kind() {
            VerdictKind::TimeLimit => self.shrink_timeout(time),
            _ => self.shrink_failure(),
        };
        self.is_complete &= !runner.is_cancelled();
        result.or_else(|error| if runner.is_cancelled() { Ok(()) } else { Err(error) })
    }

    fn shrink_failure(&mut self) -> Result<()> {
        let Searcher { problem, solution, .. } = *self.searcher;
        let verdict = self.best.outcome.verdict.kind();
        let test = |text: &[u8]| {
            let trial = try_candidate(problem, solution, text, None)?;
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

        let hurried = SolutionRunner { time_limit_override: Some(short_limit), ..solution };
        // A sleeping program uses no CPU time, so it is stopped by the clock.
        let wall_limit = is_asleep.then_some(2 * short_limit);
        // A run that nearly reaches the short limit suggests that the solution is only slow. Its
        // smaller inputs then pass under the real limit, and further shrinking is wasted.
        let seems_only_slow = AtomicBool::new(false);
        let test = |text: &[u8]| {
            let trial = try_candidate(problem, hurried, text, wall_limit)?;
            Ok(trial.filter(|Trial { outcome, .. }| match outcome.verdict.kind() {
                VerdictKind::TimeLimit => true,
                VerdictKind::Skipped => !solution.runner.is_cancelled(),
                _ => {
                    seems_only_slow.fetch_or(outcome.measured_time() > short_limit / 3, SeqCst);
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
    /// it by bisection. The result says whether that is the very last one.
    fn confirm(&mut self, inputs: &[Vec<u8>]) -> Result<bool> {
        let Searcher { problem, solution, .. } = *self.searcher;
        let mut undecided = 0..inputs.len();
        let mut index = inputs.len().saturating_sub(1);
        while !undecided.is_empty() {
            let trial = try_candidate(problem, solution, &inputs[index], None)?.filter(|trial| {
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
        let runner = self.searcher.solution.runner;
        let log = CandidateLog::default();
        let mut bytes = self.best.input.len();
        reduce(&self.best.input.clone(), &mut |candidates| {
            let Match { index, trial } = match self.search(candidates, test, &log, bytes)? {
                Some(found) => found,
                None if runner.is_cancelled() => return Ok(SearchResult::Stopped),
                None => return Ok(SearchResult::NotFound),
            };
            let text = trial.input.clone();
            bytes = text.len();
            log.forget_trials_from(&text);
            Ok(match keep(self, trial)? {
                Continue(()) => SearchResult::Found { index, text },
                Break(()) => SearchResult::Stopped,
            })
        })
    }

    /// Finds the first candidate that `test` keeps. Workers run ahead of it, and their results are
    /// recorded, but the number of workers does not change what is kept.
    fn search(
        &mut self,
        candidates: Candidates,
        test: &CandidateTest,
        log: &CandidateLog,
        bytes: usize,
    ) -> Result<Option<Match>> {
        let Searcher { workers, solution: SolutionRunner { runner, .. }, .. } = *self.searcher;
        let first_failing = AtomicUsize::new(usize::MAX);
        let attempt = |(): &mut (), index: usize| {
            let is_needed = index <= first_failing.load(SeqCst) && !runner.is_cancelled();
            let Some(text) = is_needed.then_some(index).and_then(candidates.make) else {
                return Ok((false, None));
            };
            let (is_new, trial) = log.try_once(&text, test)?;
            if trial.is_some() {
                first_failing.fetch_min(index, SeqCst);
            }
            Ok((is_new, trial))
        };
        let consume = |index, attempt: Result<(bool, Option<Trial>)>| {
            if matches!(attempt, Ok((true, _))) {
                self.tried += 1;
                (self.on_progress)(Progress::Shrinking { bytes, candidates: self.tried });
            }
            match attempt {
                Ok((_, Some(trial))) => Break(Ok(Some(Match { index, trial }))),
                // Cancelling also stops helper programs, and that is not an error to report.
                _ if runner.is_cancelled() => Break(Ok(None)),
                Ok(_) => Continue(()),
                Err(error) => Break(Err(error)),
            }
        };
        workers
            .run_in_order(candidates.count, ItemCost::ProgramRun, attempt, consume)
            .unwrap_or(Ok(None))
    }
}

/// There is no trial if the validator rejects the candidate, or if it or the reference fails.
fn try_candidate(
    problem: &dyn Problem,
    solution: SolutionRunner,
    text: &[u8],
    wall_limit: Option<Duration>,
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
    let runner = &solution.runner.child(wall_limit.map(|limit| Instant::now() + limit));
    Trial::run(SolutionRunner { runner, ..solution }, &*input, answer).map(Some)
}

/// The results of all the candidates so far, by the hash of their text, so that none runs twice.
/// A record is locked while its candidate runs.
#[derive(Default)]
struct CandidateLog(Mutex<HashMap<u64, Arc<Mutex<CandidateRecord>>>>);

#[derive(Default)]
struct CandidateRecord {
    was_tried: bool,
    /// It is kept while the candidate fails and is simpler than the best input.
    trial: Option<Trial>,
}

impl CandidateLog {
    /// The first part of the result says whether the candidate is new.
    fn try_once(&self, text: &[u8], test: &CandidateTest) -> Result<(bool, Option<Trial>)> {
        let record = lock(&self.0).entry(hash_of(&text)).or_default().clone();
        let mut record = lock(&record);
        let is_new = !record.was_tried;
        if is_new {
            *record = CandidateRecord { was_tried: true, trial: test(text)? };
        }
        Ok((is_new, record.trial.clone()))
    }

    /// Frees the trials that are no simpler than `best`, because they can never be kept.
    fn forget_trials_from(&self, best: &[u8]) {
        for record in lock(&self.0).values() {
            lock(record).trial.take_if(|trial| !is_simpler(&trial.input, best));
        }
    }
}
