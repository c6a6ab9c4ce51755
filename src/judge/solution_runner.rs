//! Running a solution on one input, and checking its output.

use std::num::NonZeroUsize;

use anyhow::Result;

use super::outcome::{Outcome, RunRecord, TextPrefix};
use super::verdict::Verdict;
use crate::os::Content;
use crate::problem::input::{Input, Review};
use crate::program::{Execution, Program, RunRequest, Runner, WorkingDirectory};

/// A built solution, with the directory that it starts in.
#[derive(Clone, Copy)]
pub struct SolutionRunner<'a> {
    pub program: &'a Program,
    pub directory: &'a WorkingDirectory,
    pub runner: &'a Runner,
}

impl SolutionRunner<'_> {
    /// Runs the solution on an input and checks its output. The verdict is `Skipped` if the run is
    /// cancelled. The input and the expected size of `request` are filled in here.
    pub fn run_and_check(
        &self,
        input: &dyn Input,
        expected: &Content,
        request: RunRequest,
    ) -> Result<Outcome> {
        self.run_repeatedly(NonZeroUsize::MIN, input, expected, request)
    }

    /// Does the same `count` times, and returns the first failure if there is one.
    ///
    /// If a run may have failed because another run wrote a shared file, all are repeated alone.
    pub fn run_repeatedly(
        &self,
        count: NonZeroUsize,
        input: &dyn Input,
        expected: &Content,
        request: RunRequest,
    ) -> Result<Outcome> {
        let SolutionRunner { program, directory, runner } = *self;
        let request = RunRequest { input: &input.text(), expected: Some(expected), ..request };

        let mut combined = None;
        let mut shared_file = None;
        let mut finished_runs = 0;
        while finished_runs < count.get() {
            let execution = match shared_file {
                None => runner.run_in(directory, program, request)?,
                Some(_) => runner.run_alone_in(directory, program, request)?,
            };
            let parallel_since = execution.as_ref().and_then(|execution| execution.parallel_since);
            let outcome = check(execution, input, expected)?;
            if outcome.verdict.is_failure()
                && let Some(start) = parallel_since
                && let Some(written_file) = directory.shared_file_written_since(start)
            {
                (shared_file, combined, finished_runs) = (Some(written_file), None, 0);
                continue;
            }

            let is_cancelled = matches!(outcome.verdict, Verdict::Skipped);
            combined = Some(combine(combined, outcome));
            finished_runs += 1;
            if is_cancelled {
                break;
            }
        }

        let mut outcome = combined.unwrap_or(Outcome::new(Verdict::Skipped));
        if let Some(run) = &mut outcome.run {
            run.shared_file = shared_file;
        }
        Ok(outcome)
    }

    /// Runs the solution on an input that has no expected output, to show what it prints.
    pub fn run_unchecked(&self, input: &dyn Input, verdict: Verdict) -> Result<Outcome> {
        let request = RunRequest { input: &input.text(), ..RunRequest::default() };
        let Some(execution) = self.runner.run_in(self.directory, self.program, request)? else {
            return Ok(Outcome::new(verdict));
        };
        let explanation =
            execution.failure.as_ref().map(|failure| format!("the solution failed: {failure}"));
        Ok(Outcome { explanation, ..outcome_of_run(execution, verdict, input) })
    }
}

/// Combines the outcome of the earlier runs with that of the next. The result is the first failure,
/// or else the slowest pass.
fn combine(earlier: Option<Outcome>, next: Outcome) -> Outcome {
    let Some(earlier) = earlier else { return next };
    let is_skipped = matches!(next.verdict, Verdict::Skipped);
    let is_flaky =
        earlier.is_flaky || (!is_skipped && earlier.verdict.kind() != next.verdict.kind());
    let time_of = |outcome: &Outcome| outcome.run.as_ref().map(|run| run.usage.cpu_or_wall_time());
    let keeps_earlier = earlier.verdict.is_failure()
        || (matches!(next.verdict, Verdict::Pass) && time_of(&next) < time_of(&earlier));
    Outcome { is_flaky, ..if keeps_earlier { earlier } else { next } }
}

fn check(execution: Option<Execution>, input: &dyn Input, expected: &Content) -> Result<Outcome> {
    let Some(execution) = execution else { return Ok(Outcome::new(Verdict::Skipped)) };
    let mut checker_message = String::new();
    let verdict = match &execution.failure {
        Some(failure) => Verdict::RunFailed(failure.clone()),
        None => match input.review_output(expected, &execution.stdout) {
            Ok(Review::Accepted { checker_message: message }) => {
                checker_message = message;
                Verdict::Pass
            }
            Ok(Review::Rejected(difference)) => Verdict::WrongAnswer(difference),
            Err(error) => Verdict::CheckerFailed(error.into_diagnostic()?.message),
        },
    };
    let mut outcome = outcome_of_run(execution, verdict, input);
    if let Some(run) = &mut outcome.run {
        run.checker_message = checker_message;
    }
    Ok(outcome)
}

fn outcome_of_run(execution: Execution, verdict: Verdict, input: &dyn Input) -> Outcome {
    let run = RunRecord {
        usage: execution.usage,
        stdout: TextPrefix::of(&execution.stdout),
        stderr: execution.stderr,
        checker_message: String::new(),
        shared_file: None,
    };
    Outcome { run: Some(Box::new(run)), ..Outcome::with_input(verdict, input) }
}
