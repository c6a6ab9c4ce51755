//! Running a solution on one input, and checking its output.

use anyhow::Result;

use super::outcome::{Outcome, RunRecord, TextPrefix};
use super::verdict::Verdict;
use crate::problem::input::Input;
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
    ///
    /// A run that may have failed because another run wrote a shared file is repeated alone.
    pub fn run_and_check(
        &self,
        input: &dyn Input,
        expected: &[u8],
        request: RunRequest,
    ) -> Result<Outcome> {
        let SolutionRunner { program, directory, runner } = *self;
        let request =
            RunRequest { input: &input.text(), expected_output_size: expected.len(), ..request };

        let execution = runner.run_in(directory, program, request)?;
        let parallel_since = execution.as_ref().and_then(|execution| execution.parallel_since);
        let outcome = check(execution, input, expected)?;
        if outcome.verdict.is_failure()
            && let Some(start) = parallel_since
            && let Some(shared_file) = directory.shared_file_written_since(start)
        {
            let execution = runner.run_alone_in(directory, program, request)?;
            let mut outcome = check(execution, input, expected)?;
            if let Some(run) = &mut outcome.run {
                run.shared_file = Some(shared_file);
            }
            return Ok(outcome);
        }
        Ok(outcome)
    }
}

fn check(execution: Option<Execution>, input: &dyn Input, expected: &[u8]) -> Result<Outcome> {
    let Some(execution) = execution else { return Ok(Outcome::new(Verdict::Skipped)) };
    let verdict = match execution.failure {
        Some(failure) => Verdict::RunFailed(failure),
        None => match input.check_output(expected, &execution.stdout) {
            Ok(None) => Verdict::Pass,
            Ok(Some(difference)) => Verdict::WrongAnswer(Box::new(difference)),
            Err(error) => Verdict::CheckerFailed(error.into_diagnostic()?.message),
        },
    };
    let run = RunRecord {
        usage: execution.usage,
        stdout: TextPrefix::of(&execution.stdout),
        stderr: execution.stderr,
        shared_file: None,
    };
    Ok(Outcome { run: Some(Box::new(run)), ..Outcome::with_input(verdict, input) })
}
