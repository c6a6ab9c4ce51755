//! The stages of `stress`: find a failing input, reduce it, and diagnose the solution.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::search::{
    Candidate, Deadline, Match, Progress, Searcher, Trial, hash_of, is_borderline,
};
use super::shrink_text::TextShrinker;
use super::stored_cases::load_candidate;
use crate::judge::outcome::Outcome;
use crate::judge::solution_runner::SolutionRunner;
use crate::problem::diagnosis::LikelyMistake;
use crate::problem::{Problem, Shrinker};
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
    /// Returns the number of inputs that a search tries if none of them fails.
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
    /// The argument that made a generator program print the input, before it was shrunk.
    pub generator_seed: Option<u64>,
    pub reduction: Reduction,
    /// The work of shrinking with a validator, if that was done.
    pub effort: Option<ShrinkingEffort>,
    pub likely_mistake: Option<LikelyMistake>,
}

impl Counterexample {
    /// Returns the result of a problem's own [`Shrinker`].
    fn of_own_shrinker(
        trial: Trial,
        reduction: Reduction,
        likely_mistake: Option<LikelyMistake>,
    ) -> Counterexample {
        Counterexample { trial, generator_seed: None, reduction, effort: None, likely_mistake }
    }
}

/// Where shrinking started, and how much work it took.
#[derive(Clone, Copy)]
pub struct ShrinkingEffort {
    pub original_bytes: usize,
    pub candidates: usize,
}

/// The helper program that a problem lacks for shrinking.
#[derive(Clone, Copy)]
pub enum MissingHelper {
    Validator,
    Reference,
}

/// How a counterexample was made smaller.
#[derive(Clone, Copy)]
pub enum Reduction {
    /// Shrinking ran to its end.
    Shrunk,
    /// Shrinking ran out of time or was interrupted.
    PartlyShrunk,
    /// Shrinking is not possible, so this is the shortest failing input that was generated.
    ShortestGenerated(MissingHelper),
}

/// Searches for a counterexample, and makes it small.
///
/// It tries `cases` first, and `limit_cases` last, because a small counterexample is quicker to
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

    let mut tried = 0;
    let mut inputs = HashSet::new();
    let mut seed_count = 0;
    let mut seeded_inputs = HashSet::new();
    let mut first_failure = searcher.search(
        options.input_count(cases),
        &|index| match index.checked_sub(cases.len()) {
            None => load_candidate(problem, cases.case(index)),
            Some(index) => Ok(Some(generate(problem, options, index)?)),
        },
        Deadline::Soft(Instant::now() + options.time),
        &mut |trial| {
            tried += 1;
            let hash = hash_of(&trial.input);
            inputs.insert(hash);
            if trial.generator_seed.is_some() {
                seed_count += 1;
                seeded_inputs.insert(hash);
            }
            on_progress(Progress::InputTried);
            trial.outcome.verdict.is_failure()
        },
    )?;

    if first_failure.is_none() {
        let candidate = |index| {
            let found = load_candidate(problem, limit_cases.case(index))?;
            Ok(found.map(|candidate| Candidate { generator_seed: None, ..candidate }))
        };
        let deadline = Deadline::Soft(Instant::now() + options.time);
        first_failure = searcher.search(limit_cases.len(), &candidate, deadline, &mut |trial| {
            tried += 1;
            inputs.insert(hash_of(&trial.input));
            trial.outcome.verdict.is_failure()
        })?;
    }

    let counterexample = match (first_failure, problem.shrinker()) {
        (None, _) => {
            ensure!(
                seed_count < MIN_SEEDS_FOR_ONE_INPUT || seeded_inputs.len() > 1,
                "the generator printed the same input for all {seed_count} seeds, so the search \
                 shows nothing; it must take its random seed from its first argument"
            );
            None
        }
        (Some(failure), Some(shrinker)) => {
            Some(shrink_with_own_shrinker(&mut searcher, shrinker, failure.trial, options.time)?)
        }
        (Some(Match { index, trial }), None) => {
            // Smaller inputs have no expected output. If a generated input has been judged without
            // a reference, the checker needs none. On a stored case, it may have relied on one.
            let can_check =
                problem.has_reference() || problem.is_interactive() || index >= cases.len();
            Some(if problem.has_validator() && can_check {
                shrink_with_validator(&searcher, trial, options.time, &mut on_progress)?
            } else {
                let missing = if problem.has_validator() {
                    MissingHelper::Reference
                } else {
                    MissingHelper::Validator
                };
                let next_index = (index + 1).saturating_sub(cases.len());
                find_shortest(&mut searcher, trial, next_index, options, missing)?
            })
        }
    };
    Ok(StressResult { tried, distinct: inputs.len(), counterexample })
}

fn generate(problem: &dyn Problem, options: StressOptions, index: usize) -> Result<Candidate> {
    Ok(problem.generate(InputStyle::Mixed, options.seed, index)?.into())
}

/// Shrinks a failing input for at most `time`, with the help of the problem's validator.
fn shrink_with_validator(
    searcher: &Searcher,
    failure: Trial,
    time: Duration,
    on_progress: &mut (dyn FnMut(Progress) + Send),
) -> Result<Counterexample> {
    let (generator_seed, original_bytes) = (failure.generator_seed, failure.input.len());
    let mut shrinker = TextShrinker::new(searcher, failure, on_progress);
    shrinker.run(time)?;
    Ok(Counterexample {
        generator_seed,
        reduction: if shrinker.is_complete { Reduction::Shrunk } else { Reduction::PartlyShrunk },
        effort: Some(ShrinkingEffort { original_bytes, candidates: shrinker.tried }),
        trial: shrinker.best,
        likely_mistake: None,
    })
}

/// Goes on generating inputs from `next_index` for a short time, and keeps the shortest one that
/// fails.
fn find_shortest(
    searcher: &mut Searcher,
    mut shortest: Trial,
    mut next_index: usize,
    options: StressOptions,
    missing: MissingHelper,
) -> Result<Counterexample> {
    let problem = searcher.problem;
    let end = Instant::now() + options.time.min(SHORTER_INPUT_SEARCH_TIME);
    let end_index = next_index + options.count;
    while options.can_generate && Instant::now() < end {
        let shorter_input_at = |offset| {
            let input = generate(problem, options, next_index + offset)?;
            Ok((input.text.len() < shortest.input.len()).then_some(input))
        };
        let found = searcher.search(
            end_index - next_index,
            &shorter_input_at,
            Deadline::Hard(end),
            &mut |trial| trial.outcome.verdict.is_failure(),
        )?;
        let Some(found) = found else { break };
        next_index += found.index + 1;
        shortest = found.trial;
    }
    Ok(Counterexample {
        generator_seed: shortest.generator_seed,
        trial: shortest,
        reduction: Reduction::ShortestGenerated(missing),
        effort: None,
        likely_mistake: searcher.diagnose()?,
    })
}

/// Shrinks a failing input for at most `time` with the problem's own shrinker, keeping its verdict.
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
            let mut is_too_slow = |outcome: &Outcome| {
                outcome.verdict.is_out_of_resources() && !is_borderline(program, outcome)
            };
            if let Some(found) = searcher.search_list(&inputs, end, &mut is_too_slow)? {
                trial = found.trial;
            }
            if shrinker.is_small(&trial.input) {
                return Ok(Counterexample::of_own_shrinker(
                    trial,
                    reduction_at(end),
                    likely_mistake,
                ));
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
    Ok(Counterexample::of_own_shrinker(trial, reduction, searcher.diagnose()?))
}
