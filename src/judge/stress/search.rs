//! Runs a solution on a sequence of inputs in parallel, and stops at the first one of interest.

use std::ops::ControlFlow;
use std::time::Instant;

use anyhow::{Result, anyhow, bail};

use crate::judge::case::{SolutionRunner, attached_files};
use crate::judge::diagnose::{diagnose, record};
use crate::judge::generate::solve_generated;
use crate::judge::load::{Readers, load};
use crate::judge::outcome::{Outcome, Verdict};
use crate::os::Content;
use crate::problem::Problem;
use crate::problem::diagnosis::{Diagnosis, LikelyMistake};
use crate::problem::input::Input;
use crate::program::{Program, RunFailure};
use crate::spec::Strictness;
use crate::suite::Case;
use crate::text::{Code, Severity};
use crate::workers::{ItemCost, Workers};

/// One run of the solution on one input.
#[derive(Clone)]
pub struct Trial {
    pub input: Vec<u8>,
    /// The size of the input in the problem's own terms, such as "3 jumps".
    pub size: String,
    /// The reference's answer.
    pub answer: Vec<u8>,
    pub outcome: Outcome,
    /// The argument that made a generator program print the input, before it was shrunk.
    pub generator_seed: Option<u64>,
}

impl Trial {
    pub(super) fn run(
        solution: SolutionRunner,
        input: &dyn Input,
        answer: Content,
    ) -> Result<Trial> {
        let outcome = solution.run_and_check(input, &answer)?;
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
    InputTried,
    /// The best input has this size, after this number of candidates.
    Shrinking {
        bytes: usize,
        candidates: usize,
    },
}

/// The trial that a search was looking for, and the index of its input.
pub struct Match {
    pub index: usize,
    pub trial: Trial,
}

#[derive(Clone, Copy)]
pub enum Deadline {
    /// No run starts after this time. A run that has started may finish, because it may be the
    /// timeout that the search is looking for.
    Soft(Instant),
    /// Runs are stopped at this time.
    Hard(Instant),
}

/// Runs the solution on the input at an index, or returns `None` to pass over that index.
pub type TrialSource<'a> = dyn Fn(SolutionRunner, usize) -> Result<Option<Trial>> + Sync + 'a;

/// Runs searches for one solution, and collects the evidence for its diagnosis along the way.
pub struct Searcher<'a> {
    pub problem: &'a dyn Problem,
    pub solution: SolutionRunner<'a>,
    pub workers: &'a Workers,
    pub diagnosis: Option<Box<dyn Diagnosis>>,
}

impl Searcher<'_> {
    /// Finds the first of `inputs` whose outcome passes `is_match`, before `end`.
    pub fn search_list(
        &mut self,
        inputs: &[Vec<u8>],
        end: Instant,
        is_match: impl Fn(&Outcome) -> bool + Sync,
    ) -> Result<Option<Match>> {
        let problem = self.problem;
        let try_input = |solution: SolutionRunner, index: usize| {
            try_generated(problem, solution, &inputs[index], None).map(Some)
        };
        let is_match = &mut |trial: &Trial| is_match(&trial.outcome);
        self.search(inputs.len(), &try_input, Deadline::Hard(end), is_match)
    }

    /// Tries the indices below `count`, up to the first whose trial passes `is_match`. That sees
    /// the trials in order.
    pub fn search(
        &mut self,
        count: usize,
        try_input: &TrialSource,
        deadline: Deadline,
        is_match: &mut (dyn FnMut(&Trial) -> bool + Send),
    ) -> Result<Option<Match>> {
        let (end, runner) = match deadline {
            Deadline::Soft(end) => (end, self.solution.runner.child(None)),
            Deadline::Hard(end) => (end, self.solution.runner.child(Some(end))),
        };
        let solution = SolutionRunner { runner: &runner, ..self.solution };
        // The first input always runs, so that "no counterexample" rests on at least one run.
        let try_in_time = |(): &mut (), index| {
            (index == 0 || Instant::now() < end).then(|| try_input(solution, index))
        };
        let consume = |index, attempt: Option<Result<Option<Trial>>>| {
            let result = match attempt {
                None => Ok(None),
                Some(Err(error)) => Err(error),
                Some(Ok(None)) => return ControlFlow::Continue(()),
                Some(Ok(Some(trial))) => match &trial.outcome.verdict {
                    Verdict::Skipped => Ok(None),
                    Verdict::CheckerFailed(cause) => Err(anyhow!("{cause}")),
                    _ => {
                        if let Some(diagnosis) = &mut self.diagnosis {
                            record(&mut **diagnosis, &trial.outcome);
                        }
                        if !is_match(&trial) {
                            return ControlFlow::Continue(());
                        }
                        Ok(Some(Match { index, trial }))
                    }
                },
            };
            // The runs on later inputs are no longer needed.
            runner.cancel();
            ControlFlow::Break(result)
        };
        match self.workers.run_in_order(count, ItemCost::ProgramRun, try_in_time, consume) {
            // An interrupt also stops helper programs, and that is not an error to report.
            Some(Err(_)) if self.solution.runner.is_cancelled() => Ok(None),
            result => result.unwrap_or(Ok(None)),
        }
    }

    pub fn diagnose(&mut self) -> Result<Option<LikelyMistake>> {
        match &mut self.diagnosis {
            Some(diagnosis) => diagnose(self.problem, self.solution, &mut **diagnosis),
            None => Ok(None),
        }
    }
}

pub fn try_generated(
    problem: &dyn Problem,
    solution: SolutionRunner,
    text: &[u8],
    generator_seed: Option<u64>,
) -> Result<Trial> {
    let solved = solve_generated(problem, text)?;
    Ok(Trial { generator_seed, ..Trial::run(solution, &*solved.input, solved.answer)? })
}

/// There is no trial if the case is no use as a counterexample: it has no expected output, it breaks
/// a rule of the problem, or a solution needs further files to run on it.
///
/// Any other fault in the case is an error, because a search must not rest on a broken case.
pub fn try_case(
    problem: &dyn Problem,
    solution: SolutionRunner,
    case: Case,
) -> Result<Option<Trial>> {
    let mut readers = Readers::default();
    let loaded = load(problem, case, &mut readers, Strictness::Lenient)?;
    if loaded.breaks_a_rule() || attached_files(case).is_some() {
        return Ok(None);
    }
    let mut errors = loaded.diagnostics.iter().filter(|found| found.severity == Severity::Error);
    if let Some(error) = errors.find(|error| error.code != Code::MissingOutput) {
        bail!("the case {} cannot be used: {}", case.file().display_name(), error.message);
    }
    let Some((input, expected)) = loaded.input.zip(loaded.expected.or(loaded.answer)) else {
        return Ok(None);
    };
    let seed = case.file().generator_call().and_then(|call| call.seed);
    let generator_seed = seed.map(|seed| seed.get().into());
    Ok(Some(Trial { generator_seed, ..Trial::run(solution, &*input, expected)? }))
}

/// Whether a run passed the time limit by so little that the same input might pass the next
/// time. Such an input is a poor counterexample.
pub fn is_borderline(program: &Program, outcome: &Outcome) -> bool {
    matches!(
        outcome.verdict,
        Verdict::RunFailed(RunFailure::CpuTimeLimit { is_cpu_time_measured: true, .. })
    ) && outcome.run.as_ref().is_some_and(|run| program.is_near_miss(&run.usage))
}
