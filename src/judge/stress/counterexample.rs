//! The stages of `stress`: find a failing input, reduce it, and diagnose the solution.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::search::{Deadline, Match, Searcher, Trial};
use super::stored_cases::load_candidate;
use crate::judge::outcome::Outcome;
use crate::judge::solution_runner::SolutionRunner;
use crate::judge::verdict::Verdict;
use crate::problem::diagnosis::LikelyMistake;
use crate::problem::{Problem, Shrinker};
use crate::program::{Program, RunFailure};
use crate::spec::InputStyle;
use crate::suite::Suite;
use crate::workers::Workers;

/// How long the search for a shorter failing input goes on, for a problem that has no shrinker.
const SHORTER_INPUT_SEARCH_TIME: Duration = Duration::from_secs(3);

#[derive(Clone, Copy)]
pub struct StressOptions {
    pub seed: u64,
    /// The most inputs to try.
    pub count: usize,
    /// Whether inputs can be generated once the stored cases have been tried.
    pub can_generate: bool,
    /// The time for the search. Shrinking may take as long again.
    pub time: Duration,
}

impl StressOptions {
    /// Returns the number of inputs that a search tries if none of them fails.
    pub fn input_count(self, cases: &Suite) -> usize {
        if self.can_generate { self.count } else { self.count.min(cases.len()) }
    }
}

#[derive(Default)]
pub struct StressResult {
    /// The number of inputs that were tried, up to and including the first failure.
    pub tried: usize,
    pub counterexample: Option<Counterexample>,
    /// The first shared file because of which an input was rerun alone.
    pub shared_file: Option<String>,
}

/// The smallest failing input that was found.
pub struct Counterexample {
    pub trial: Trial,
    pub reduction: Reduction,
    pub likely_mistake: Option<LikelyMistake>,
}

/// How a counterexample was made smaller.
#[derive(Clone, Copy)]
pub enum Reduction {
    /// Shrinking ran to its end.
    Shrunk,
    /// Shrinking ran out of time or was interrupted.
    PartlyShrunk,
    /// The problem has no shrinker, so this is the shortest failing input that was generated.
    ShortestGenerated,
}

/// Searches for a counterexample, and calls `on_input_tried` for each input of the search.
///
/// It tries `cases` first. An error is never the solution's fault.
pub fn stress(
    problem: &dyn Problem,
    cases: &Suite,
    solution: SolutionRunner,
    options: StressOptions,
    workers: &Workers,
    mut on_input_tried: impl FnMut() + Send,
) -> Result<StressResult> {
    let diagnosis = problem.start_diagnosis();
    let mut searcher = Searcher { problem, solution, workers, diagnosis, shared_file: None };

    let mut tried = 0;
    let first_failure = searcher.search(
        options.input_count(cases),
        &|index| match index.checked_sub(cases.len()) {
            None => load_candidate(problem, cases.case(index)),
            Some(index) => Ok(Some(generate(problem, options, index)?.into())),
        },
        Deadline::Soft(Instant::now() + options.time),
        &mut |outcome| {
            tried += 1;
            on_input_tried();
            outcome.verdict.is_failure()
        },
    )?;

    let counterexample = match (first_failure, problem.shrinker()) {
        (None, _) => None,
        (Some(failure), Some(shrinker)) => {
            Some(shrink(&mut searcher, shrinker, failure.trial, options.time)?)
        }
        (Some(Match { index, trial }), None) => {
            let next_index = (index + 1).saturating_sub(cases.len());
            Some(find_shortest(&mut searcher, trial, next_index, options)?)
        }
    };
    Ok(StressResult { tried, counterexample, shared_file: searcher.shared_file })
}

fn generate(problem: &dyn Problem, options: StressOptions, index: usize) -> Result<Vec<u8>> {
    Ok(problem.generate(InputStyle::Mixed, options.seed, index)?.text)
}

/// Goes on generating inputs from `next_index` for a short time, and keeps the shortest one that
/// fails.
fn find_shortest(
    searcher: &mut Searcher,
    mut shortest: Trial,
    mut next_index: usize,
    options: StressOptions,
) -> Result<Counterexample> {
    let problem = searcher.problem;
    let end = Instant::now() + options.time.min(SHORTER_INPUT_SEARCH_TIME);
    let end_index = next_index + options.count;
    while options.can_generate && Instant::now() < end {
        let shorter_input_at = |offset| {
            let input = generate(problem, options, next_index + offset)?;
            Ok((input.len() < shortest.input.len()).then(|| input.into()))
        };
        let found = searcher.search(
            end_index - next_index,
            &shorter_input_at,
            Deadline::Hard(end),
            &mut |outcome| outcome.verdict.is_failure(),
        )?;
        let Some(found) = found else { break };
        next_index += found.index + 1;
        shortest = found.trial;
    }
    Ok(Counterexample {
        trial: shortest,
        reduction: Reduction::ShortestGenerated,
        likely_mistake: searcher.diagnose()?,
    })
}

/// Shrinks a failing input for at most `time`, keeping its verdict.
fn shrink(
    searcher: &mut Searcher,
    shrinker: &dyn Shrinker,
    mut trial: Trial,
    time: Duration,
) -> Result<Counterexample> {
    let SolutionRunner { program, runner, .. } = searcher.solution;
    let reduction_at = |end: Instant| {
        let has_time_left = Instant::now() < end && !runner.is_cancelled();
        if has_time_left { Reduction::Shrunk } else { Reduction::PartlyShrunk }
    };

    let mut end = Instant::now() + time;
    if trial.outcome.verdict.is_out_of_resources() {
        // Every failing candidate costs a whole time limit. So the diagnosis comes first, and
        // proposes the few small inputs that are likely to fail.
        let likely_mistake = searcher.diagnose()?;
        end = Instant::now() + time;
        let diagnosis = searcher.diagnosis.as_ref();
        if let Some(inputs) = diagnosis.and_then(|known| known.smaller_slow_inputs(&trial.input)) {
            let mut is_too_slow = |outcome: &Outcome| {
                outcome.verdict.is_out_of_resources() && !is_borderline(program, outcome)
            };
            if let Some(found) = searcher.search_list(&inputs, end, &mut is_too_slow)? {
                trial = found.trial;
            }
            if shrinker.is_small(&trial.input) {
                return Ok(Counterexample { trial, reduction: reduction_at(end), likely_mistake });
            }
        }
    }

    let verdict = trial.outcome.verdict.kind();
    let mut fails_in_the_same_way =
        |outcome: &Outcome| outcome.verdict.kind() == verdict && !is_borderline(program, outcome);
    shrinker.shrink(&trial.input.clone(), &mut |candidates| {
        let Some(found) = searcher.search_list(candidates, end, &mut fails_in_the_same_way)? else {
            return Ok(None);
        };
        trial = found.trial;
        Ok(Some(found.index))
    })?;

    let reduction = reduction_at(end);
    Ok(Counterexample { trial, reduction, likely_mistake: searcher.diagnose()? })
}

/// Returns true if a run passed the time limit by so little that the same input might pass the next
/// time. Such an input is a poor counterexample.
fn is_borderline(program: &Program, outcome: &Outcome) -> bool {
    matches!(
        outcome.verdict,
        Verdict::RunFailed(RunFailure::CpuTimeLimit { is_cpu_time_measured: true, .. })
    ) && outcome.run.as_ref().is_some_and(|run| program.is_near_miss(&run.usage))
}
