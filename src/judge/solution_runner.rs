//! Running a solution on one input, and checking its output.

use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::Result;

use super::outcome::{Outcome, RunRecord, TextPrefix, Verdict, VerdictKind};
use crate::os::Content;
use crate::problem::input::{
    FinishedRun, Input, Review, RunResult, SolutionRun, rejection_by_program,
};
use crate::program::{Execution, OutputOrigin, Program, RunRequest, Runner};

/// Recording a dialogue takes a second run. After a failure that took longer than this, that is
/// done only a few times for each solution.
const QUICK_RUN_TIME: Duration = Duration::from_millis(500);
const MAX_SLOW_RECORDINGS: u32 = 5;

/// A built solution, with the settings for its runs.
#[derive(Clone, Copy)]
pub struct SolutionRunner<'a> {
    pub program: &'a Program,
    pub attached_files: Option<&'a Path>,
    pub runner: &'a Runner,
    /// A lower CPU time limit than the program's own.
    pub time_limit_override: Option<Duration>,
}

impl<'a> SolutionRunner<'a> {
    pub fn new(program: &'a Program, runner: &'a Runner) -> Self {
        SolutionRunner { program, attached_files: None, runner, time_limit_override: None }
    }

    /// Runs the solution on a generated input and checks its output. `answer` is empty if there is
    /// none. The verdict is `Skipped` if the run is cancelled.
    pub fn run_and_check(&self, input: &dyn Input, answer: &Content) -> Result<Outcome> {
        self.run_repeatedly(NonZeroUsize::MIN, input, (answer.size() > 0).then_some(answer))
    }

    /// Runs and checks the solution `count` times, and returns the first failure if there is one.
    pub fn run_repeatedly(
        &self,
        count: NonZeroUsize,
        input: &dyn Input,
        expected: Option<&Content>,
    ) -> Result<Outcome> {
        let attempt =
            |records_dialogue| check(self.run(input, expected, records_dialogue)?, input, expected);
        let mut outcome = attempt(false)?;
        for _ in 1..count.get() {
            let next = attempt(false)?;
            let is_cancelled = matches!(next.verdict, Verdict::Skipped);
            outcome = combine(outcome, next);
            if is_cancelled {
                break;
            }
        }
        if self.should_record_dialogue(&outcome) {
            outcome = add_dialogue(outcome, attempt(true)?);
        }
        Ok(outcome)
    }

    /// Runs the solution on an input that has no expected output, to show what it prints.
    pub fn run_unchecked(&self, input: &dyn Input, verdict: Verdict) -> Result<Outcome> {
        let Some(FinishedRun { execution, .. }) = self.run(input, None, false)? else {
            return Ok(Outcome::new(verdict));
        };
        let explanation =
            execution.failure.as_ref().map(|failure| format!("the solution failed: {failure}"));
        Ok(Outcome { explanation, ..outcome_of_run(execution, verdict, String::new(), input) })
    }

    fn run(
        &self,
        input: &dyn Input,
        expected: Option<&Content>,
        records_dialogue: bool,
    ) -> Result<Option<FinishedRun>> {
        let SolutionRunner { program, attached_files, runner, time_limit_override } = *self;
        let start = &|request: RunRequest| {
            runner.run(program, RunRequest { attached_files, time_limit_override, ..request })
        };
        input.run_solution(SolutionRun { start, expected, records_dialogue })
    }

    fn should_record_dialogue(&self, outcome: &Outcome) -> bool {
        let Some(run) = &outcome.run else { return false };
        run.origin == OutputOrigin::Dialogue
            && outcome.verdict.is_failure()
            && self.time_limit_override.is_none()
            && (run.usage.wall_time < QUICK_RUN_TIME
                || outcome.verdict.kind() == VerdictKind::JudgeError
                || self.program.slow_recordings.fetch_add(1, Relaxed) < MAX_SLOW_RECORDINGS)
    }
}

/// Adds the dialogue of a second run to the outcome of the first, if both failed in the same way.
fn add_dialogue(mut outcome: Outcome, recorded: Outcome) -> Outcome {
    let (first_kind, second_kind) = (outcome.verdict.kind(), recorded.verdict.kind());
    let exceeds_output_limit = second_kind == VerdictKind::OutputLimit;
    // Only a recorded run counts the solution's output. Too much of it can make an interactor run
    // out of time or memory, and that is the solution's fault.
    if exceeds_output_limit && first_kind == VerdictKind::JudgeError {
        return recorded;
    }
    if let (Some(run), Some(recorded_run)) = (&mut outcome.run, recorded.run)
        && (first_kind == second_kind || exceeds_output_limit)
    {
        run.stdout = recorded_run.stdout;
    }
    outcome
}

/// Keeps the first failure, or else the slowest pass.
fn combine(earlier: Outcome, next: Outcome) -> Outcome {
    let is_skipped = matches!(next.verdict, Verdict::Skipped);
    let is_flaky =
        earlier.is_flaky || (!is_skipped && earlier.verdict.kind() != next.verdict.kind());
    let is_quicker = next.measured_time() < earlier.measured_time();
    let keeps_earlier =
        earlier.verdict.is_failure() || (matches!(next.verdict, Verdict::Pass) && is_quicker);
    Outcome { is_flaky, ..if keeps_earlier { earlier } else { next } }
}

/// Gives a run its verdict, by checking its output if it has not failed already.
fn check(
    finished: Option<FinishedRun>,
    input: &dyn Input,
    expected: Option<&Content>,
) -> Result<Outcome> {
    let Some(FinishedRun { execution, result }) = finished else {
        return Ok(Outcome::new(Verdict::Skipped));
    };
    let mut checker_message = String::new();
    let mut pass = |message| {
        checker_message = message;
        Verdict::Pass
    };
    let verdict = match result {
        RunResult::Failed(failure) => Verdict::RunFailed(failure),
        RunResult::Accepted(message) => pass(message),
        RunResult::Rejected(message) => Verdict::WrongAnswer(
            rejection_by_program(message, &Content::EMPTY, &Content::EMPTY)?.into(),
        ),
        RunResult::InteractorFailed(diagnostic) => Verdict::CheckerFailed(diagnostic.message),
        RunResult::Output(output) => {
            match input.review_output(expected.unwrap_or(&Content::EMPTY), &output) {
                Ok(Review::Accepted { checker_message }) => pass(checker_message),
                Ok(Review::Rejected(mut difference)) => {
                    if expected.is_none() && execution.origin == OutputOrigin::Dialogue {
                        difference.message +=
                            " (the case has no expected output, so the checker got an empty file)";
                    }
                    Verdict::WrongAnswer(difference)
                }
                Err(error) => Verdict::CheckerFailed(error.into_diagnostic()?.message),
            }
        }
    };
    Ok(outcome_of_run(execution, verdict, checker_message, input))
}

fn outcome_of_run(
    execution: Execution,
    verdict: Verdict,
    checker_message: String,
    input: &dyn Input,
) -> Outcome {
    let Execution { usage, stdout, origin, stderr, was_denied, .. } = execution;
    let stdout = TextPrefix::of(&stdout);
    let run = RunRecord { usage, stdout, origin, stderr, checker_message, was_denied };
    Outcome { run: Some(Box::new(run)), ..Outcome::with_input(verdict, input) }
}
