//! Runs a solution on a sequence of inputs in parallel, and stops at the first one of interest.

use std::hash::{DefaultHasher, Hasher};
use std::ops::ControlFlow;
use std::time::Instant;

use anyhow::{Context, Result, bail};

use crate::judge::diagnose::{diagnose, record};
use crate::judge::generate::{SolvedInput, solve_generated};
use crate::judge::outcome::Outcome;
use crate::judge::solution_runner::SolutionRunner;
use crate::judge::verdict::Verdict;
use crate::os::Content;
use crate::problem::diagnosis::{Diagnosis, LikelyMistake};
use crate::problem::input::Input;
use crate::problem::{GeneratedInput, Problem};
use crate::program::{Program, RunFailure};
use crate::workers::{ItemCost, Workers};

/// One run of the solution on a generated input.
#[derive(Clone)]
pub struct Trial {
    pub input: Vec<u8>,
    /// The size of the input in the problem's own terms, such as "3 jumps".
    pub size: String,
    /// The reference's answer.
    pub answer: Vec<u8>,
    pub outcome: Outcome,
    /// The argument that made a generator program print the input.
    pub generator_seed: Option<u64>,
}

impl Trial {
    pub(super) fn new(input: &dyn Input, answer: Content, outcome: Outcome) -> Result<Trial> {
        Ok(Trial {
            input: input.text().into_bytes()?.into_owned(),
            size: input.describe_size(),
            answer: answer.into_bytes()?.into_owned(),
            outcome,
            generator_seed: None,
        })
    }
}

/// A step of the work that can be shown to the user.
#[derive(Clone, Copy)]
pub enum Progress {
    /// The search has tried another input.
    InputTried,
    /// The best input has this size, after this number of candidates.
    Shrinking { bytes: usize, candidates: usize },
}

/// The trial that a search was looking for, and the index of its input.
pub struct Match {
    pub index: usize,
    pub trial: Trial,
}

/// When a search ends.
#[derive(Clone, Copy)]
pub enum Deadline {
    /// No run starts after this time. A run that has started may finish, because it may be the
    /// timeout that the search is looking for.
    Soft(Instant),
    /// Runs are stopped at this time.
    Hard(Instant),
}

/// An input to try.
pub struct Candidate {
    pub text: Vec<u8>,
    /// The stored expected output, if the input is that of a case. Otherwise the reference answers.
    pub expected: Option<Vec<u8>>,
    /// The argument that made a generator program print it.
    pub generator_seed: Option<u64>,
}

impl From<Vec<u8>> for Candidate {
    fn from(text: Vec<u8>) -> Candidate {
        Candidate { text, expected: None, generator_seed: None }
    }
}

impl From<GeneratedInput> for Candidate {
    fn from(GeneratedInput { text, generator_seed, .. }: GeneratedInput) -> Candidate {
        Candidate { text, expected: None, generator_seed }
    }
}

/// Returns the input at an index, or `None` if the search should pass over that index.
pub type CandidateSource<'a> = dyn Fn(usize) -> Result<Option<Candidate>> + Sync + 'a;

/// Decides whether an outcome is the one that a search is looking for. It sees outcomes in order.
pub type OutcomeTest<'a> = dyn FnMut(&Outcome) -> bool + Send + 'a;

/// Does the same for a whole trial.
pub type TrialTest<'a> = dyn FnMut(&Trial) -> bool + Send + 'a;

/// What became of one index of a search.
enum InputResult {
    Ran(Box<Trial>),
    NoInput,
    OutOfTime,
}

/// Runs searches for one solution, and collects the evidence for its diagnosis along the way.
pub struct Searcher<'a> {
    pub problem: &'a dyn Problem,
    pub solution: SolutionRunner<'a>,
    pub workers: &'a Workers,
    pub diagnosis: Option<Box<dyn Diagnosis>>,
}

impl Searcher<'_> {
    /// Returns the first of `inputs` whose outcome passes `is_match`, if one is found before `end`.
    pub fn search_list(
        &mut self,
        inputs: &[Vec<u8>],
        end: Instant,
        is_match: &mut OutcomeTest,
    ) -> Result<Option<Match>> {
        let input_at = |index: usize| Ok(Some(inputs[index].clone().into()));
        self.search(inputs.len(), &input_at, Deadline::Hard(end), &mut |trial| {
            is_match(&trial.outcome)
        })
    }

    /// Tries the indices below `count`, and returns the first whose trial passes `is_match`.
    pub fn search(
        &mut self,
        count: usize,
        input_at: &CandidateSource,
        deadline: Deadline,
        is_match: &mut TrialTest,
    ) -> Result<Option<Match>> {
        let (end, runner) = match deadline {
            Deadline::Soft(end) => (end, self.solution.runner.child(None)),
            Deadline::Hard(end) => (end, self.solution.runner.child(Some(end))),
        };
        let problem = self.problem;
        let solution = SolutionRunner { runner: &runner, ..self.solution };
        let attempt = |(): &mut (), index| {
            // The first input always runs, so that "no counterexample" rests on at least one run.
            if index > 0 && Instant::now() >= end {
                return Ok(InputResult::OutOfTime);
            }
            match input_at(index)? {
                Some(candidate) => try_input(problem, solution, &candidate),
                None => Ok(InputResult::NoInput),
            }
        };

        let result =
            self.workers.run_in_order(count, ItemCost::ProgramRun, attempt, |index, attempt| {
                let result = match attempt {
                    Ok(InputResult::NoInput) => return ControlFlow::Continue(()),
                    Ok(InputResult::Ran(trial)) => {
                        if let Some(diagnosis) = &mut self.diagnosis {
                            record(&mut **diagnosis, &trial.outcome);
                        }
                        if !is_match(&trial) {
                            return ControlFlow::Continue(());
                        }
                        Ok(Some(Match { index, trial: *trial }))
                    }
                    Ok(InputResult::OutOfTime) => Ok(None),
                    Err(error) => Err(error),
                };
                // The runs on later inputs are no longer needed.
                runner.cancel();
                ControlFlow::Break(result)
            });

        match result {
            // An interrupt also stops helper programs, and that is not an error to report.
            Some(Err(_)) if self.solution.runner.is_cancelled() => Ok(None),
            Some(result) => result,
            None => Ok(None),
        }
    }

    /// Completes the diagnosis, if the problem has one.
    pub fn diagnose(&mut self) -> Result<Option<LikelyMistake>> {
        match &mut self.diagnosis {
            Some(diagnosis) => diagnose(self.problem, self.solution, &mut **diagnosis),
            None => Ok(None),
        }
    }
}

fn try_input(
    problem: &dyn Problem,
    solution: SolutionRunner,
    candidate: &Candidate,
) -> Result<InputResult> {
    let solved = match &candidate.expected {
        Some(expected) => {
            let input = problem.parse_input(candidate.text[..].into())?.value;
            let input =
                input.context("the validator has rejected an input that it accepted before")?;
            SolvedInput { input, answer: expected.clone().into() }
        }
        None => solve_generated(problem, &candidate.text)?,
    };
    let input = &*solved.input;
    let outcome = solution.run_and_check(input, &solved.answer)?;
    match outcome.verdict {
        Verdict::CheckerFailed(cause) => bail!(cause),
        Verdict::Skipped => Ok(InputResult::OutOfTime),
        _ => Ok(InputResult::Ran(Box::new(Trial {
            generator_seed: candidate.generator_seed,
            ..Trial::new(input, solved.answer, outcome)?
        }))),
    }
}

/// Returns true if a run passed the time limit by so little that the same input might pass the next
/// time. Such an input is a poor counterexample.
pub fn is_borderline(program: &Program, outcome: &Outcome) -> bool {
    matches!(
        outcome.verdict,
        Verdict::RunFailed(RunFailure::CpuTimeLimit { is_cpu_time_measured: true, .. })
    ) && outcome.run.as_ref().is_some_and(|run| program.is_near_miss(&run.usage))
}

/// Returns a hash that stands for an input.
pub fn hash_of(text: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(text);
    hasher.finish()
}
