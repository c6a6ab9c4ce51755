//! The work of `stress`: finding an input that a solution gets wrong, making it small, and
//! diagnosing the solution.

mod search;
mod shrink_text;

use std::collections::HashSet;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use search::{Deadline, Match, Searcher, is_borderline, try_case, try_generated};
pub use search::{Progress, Trial};
use shrink_text::TextShrinker;

use super::case::SolutionRunner;
use super::outcome::Outcome;
use crate::problem::diagnosis::LikelyMistake;
use crate::problem::{Problem, Shrinker};
use crate::program::cache::hash_of;
use crate::spec::InputStyle;
use crate::suite::Suite;
use crate::workers::Workers;

/// How long the search for a shorter failing input goes on, for a problem that has no shrinker.
const SHORTER_INPUT_SEARCH_TIME: Duration = Duration::from_secs(3);

/// If this many seeds all give one input, the generator is taken to ignore its seed.
const MIN_SEEDS_FOR_ONE_INPUT: usize = 10;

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
    /// The number of inputs that a search tries if none of them fails.
    pub fn input_count(self, cases: &Suite) -> usize {
        if self.can_generate { self.count } else { self.count.min(cases.len()) }
    }
}

#[derive(Default)]
pub struct StressResult {
    /// The number of inputs that were tried, up to and including the first failure.
    pub tried: usize,
    /// The number of different inputs among those.
    pub distinct: usize,
    pub counterexample: Option<Counterexample>,
}

/// The smallest failing input that was found.
pub struct Counterexample {
    pub trial: Trial,
    pub reduction: Reduction,
    /// After shrinking with a validator, the original size in bytes and the number of candidates.
    pub effort: Option<(usize, usize)>,
    pub likely_mistake: Option<LikelyMistake>,
}

/// How a counterexample was made smaller.
#[derive(Clone, Copy)]
pub enum Reduction {
    Shrunk,
    /// Shrinking ran out of time or was interrupted.
    PartlyShrunk,
    /// Without one of these helper programs, the shortest failing input that was generated is kept.
    NeedsValidator,
    NeedsReference,
}

/// Tries `cases` first, and `limit_cases` last, because a small counterexample is quicker to
/// shrink. An error is never the solution's fault.
pub fn stress(
    problem: &dyn Problem,
    cases: &Suite,
    limit_cases: &Suite,
    solution: SolutionRunner,
    options: StressOptions,
    workers: &Workers,
    mut on_progress: impl FnMut(Progress) + Send,
) -> Result<StressResult> {
    let diagnosis = problem.start_diagnosis();
    let mut searcher = Searcher { problem, solution, workers, diagnosis };

    let (mut tried, mut inputs) = (0, HashSet::new());
    let (mut seed_count, mut seeded_inputs) = (0, HashSet::new());
    let mut fails = |trial: &Trial| {
        let hash = hash_of(&trial.input);
        tried += 1;
        inputs.insert(hash);
        if trial.generator_seed.is_some() {
            seed_count += 1;
            seeded_inputs.insert(hash);
        }
        on_progress(Progress::InputTried);
        trial.outcome.verdict.is_failure()
    };
    let try_input = |solution: SolutionRunner, index: usize| match index.checked_sub(cases.len()) {
        None => try_case(problem, solution, cases.case(index)),
        Some(index) => {
            let input = problem.generate(InputStyle::Mixed, options.seed, index)?;
            try_generated(problem, solution, &input.text, input.generator_seed).map(Some)
        }
    };
    let try_limit_case = |solution: SolutionRunner, index| {
        let trial = try_case(problem, solution, limit_cases.case(index))?;
        Ok(trial.map(|trial| Trial { generator_seed: None, ..trial }))
    };
    let deadline = || Deadline::Soft(Instant::now() + options.time);
    let mut failure =
        searcher.search(options.input_count(cases), &try_input, deadline(), &mut fails)?;
    if failure.is_none() {
        failure = searcher.search(limit_cases.len(), &try_limit_case, deadline(), &mut fails)?;
    }

    let distinct = inputs.len();
    let Some(Match { index, trial }) = failure else {
        ensure!(
            seed_count < MIN_SEEDS_FOR_ONE_INPUT || seeded_inputs.len() > 1,
            "the generator printed the same input for all {seed_count} seeds, so the search shows \
             nothing; it must take its random seed from its first argument"
        );
        return Ok(StressResult { tried, distinct, counterexample: None });
    };

    // Smaller inputs have no expected output. If a generated input has been judged without a
    // reference, the checker needs none. On a stored case, it may have relied on one.
    let can_check = problem.has_reference() || problem.is_interactive() || index >= cases.len();
    let counterexample = match problem.shrinker() {
        Some(shrinker) => shrink_with_own_shrinker(&mut searcher, shrinker, trial, options.time)?,
        None if problem.has_validator() && can_check => {
            shrink_with_validator(&searcher, trial, options.time, &mut on_progress)?
        }
        None => {
            find_shortest(&mut searcher, trial, (index + 1).saturating_sub(cases.len()), options)?
        }
    };
    Ok(StressResult { tried, distinct, counterexample: Some(counterexample) })
}

fn shrink_with_validator(
    searcher: &Searcher,
    best: Trial,
    time: Duration,
    on_progress: &mut (dyn FnMut(Progress) + Send),
) -> Result<Counterexample> {
    let (generator_seed, original_bytes) = (best.generator_seed, best.input.len());
    let mut shrinker = TextShrinker { searcher, on_progress, best, tried: 0, is_complete: true };
    shrinker.run(time)?;
    Ok(Counterexample {
        reduction: if shrinker.is_complete { Reduction::Shrunk } else { Reduction::PartlyShrunk },
        effort: Some((original_bytes, shrinker.tried)),
        trial: Trial { generator_seed, ..shrinker.best },
        likely_mistake: None,
    })
}

/// Goes on generating inputs from `next_index` for a short time, and keeps the shortest one that
/// fails.
fn find_shortest(
    searcher: &mut Searcher,
    mut trial: Trial,
    mut next_index: usize,
    options: StressOptions,
) -> Result<Counterexample> {
    let problem = searcher.problem;
    let end = Instant::now() + options.time.min(SHORTER_INPUT_SEARCH_TIME);
    let end_index = next_index + options.count;
    while options.can_generate && Instant::now() < end {
        let try_if_shorter = |solution: SolutionRunner, offset| {
            let input = problem.generate(InputStyle::Mixed, options.seed, next_index + offset)?;
            (input.text.len() < trial.input.len())
                .then(|| try_generated(problem, solution, &input.text, input.generator_seed))
                .transpose()
        };
        let fails = &mut |trial: &Trial| trial.outcome.verdict.is_failure();
        let found =
            searcher.search(end_index - next_index, &try_if_shorter, Deadline::Hard(end), fails)?;
        let Some(found) = found else { break };
        next_index += found.index + 1;
        trial = found.trial;
    }
    let reduction =
        if problem.has_validator() { Reduction::NeedsReference } else { Reduction::NeedsValidator };
    Ok(Counterexample { trial, reduction, effort: None, likely_mistake: searcher.diagnose()? })
}

/// Shrinks a failing input for at most `time`, keeping its verdict.
fn shrink_with_own_shrinker(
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
            let is_too_slow = |outcome: &Outcome| {
                outcome.verdict.is_out_of_resources() && !is_borderline(program, outcome)
            };
            trial =
                searcher.search_list(&inputs, end, is_too_slow)?.map_or(trial, |found| found.trial);
            if shrinker.is_small(&trial.input) {
                let reduction = reduction_at(end);
                return Ok(Counterexample { trial, reduction, effort: None, likely_mistake });
            }
        }
    }

    let verdict = trial.outcome.verdict.kind();
    let fails_in_the_same_way =
        |outcome: &Outcome| outcome.verdict.kind() == verdict && !is_borderline(program, outcome);
    shrinker.shrink(&trial.input.clone(), &mut |candidates| {
        let Some(found) = searcher.search_list(candidates, end, fails_in_the_same_way)? else {
            return Ok(None);
        };
        trial = found.trial;
        Ok(Some(found.index))
    })?;
    let reduction = reduction_at(end);
    Ok(Counterexample { trial, reduction, effort: None, likely_mistake: searcher.diagnose()? })
}
