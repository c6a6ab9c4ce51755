//! Judging one solution on one case.

use std::time::Instant;

use anyhow::Result;

use super::load::{Readers, load};
use super::outcome::{Outcome, RunRecord, TextPrefix};
use super::prepared::PreparedProblem;
use super::verdict::Verdict;
use crate::problem::input::Input;
use crate::program::{Program, RunRequest, Runner};
use crate::spec::Strictness;
use crate::suite::Case;
use crate::text::{Code, Severity};

/// What stays the same for all the cases of one solution.
pub struct CaseJudge<'a> {
    pub problem: &'a PreparedProblem,
    /// The solution. If it is `None`, the reference's answer is judged against the expected output.
    pub program: Option<&'a Program>,
    pub runner: &'a Runner,
    pub strictness: Strictness,
}

impl CaseJudge<'_> {
    /// Judges one case. It is skipped if the run is cancelled. An error stops the whole run.
    pub fn judge(&self, case: Case, readers: &mut Readers) -> Result<Outcome> {
        let started = Instant::now();
        let mut outcome = match self.load_and_run(case, readers) {
            Ok(outcome) => outcome,
            Err(_) if self.runner.is_cancelled() => Outcome::new(Verdict::Skipped),
            Err(error) => return Err(error),
        };
        outcome.time = match &outcome.run {
            Some(run) => run.usage.wall_time,
            None => started.elapsed(),
        };
        Ok(outcome)
    }

    fn load_and_run(&self, case: Case, readers: &mut Readers) -> Result<Outcome> {
        let loaded = load(&*self.problem.definition, case, readers, self.strictness)?;
        let keeps_the_rules = !loaded.breaks_a_rule();
        let may_be_judged = keeps_the_rules || self.strictness == Strictness::Lenient;
        let mut diagnostics = loaded.diagnostics;

        let (Some(input), Some(expected), true) = (loaded.input, loaded.expected, may_be_judged)
        else {
            let error = diagnostics.iter().find(|found| found.severity == Severity::Error);
            let verdict = Verdict::BrokenCase(error.map_or(Code::Unreadable, |error| error.code));
            return Ok(Outcome { diagnostics, ..Outcome::new(verdict) });
        };

        let outcome = match (self.program, loaded.disagreement) {
            (None, None) => Outcome::new(Verdict::Pass),
            (None, Some(difference)) => {
                Outcome::with_input(Verdict::WrongAnswer(difference), &*input)
            }
            (Some(_), Some(difference)) if keeps_the_rules => {
                Outcome::with_input(Verdict::BadExpected(difference), &*input)
            }
            // The problem defines no answer for an input that breaks its rules. The expected file
            // decides for such an input, and a disagreement with the reference is only a warning.
            (Some(program), _) => {
                for diagnostic in &mut diagnostics {
                    diagnostic.severity = Severity::Warning;
                }
                self.run(program, case, &*input, &expected)?
            }
        };
        Ok(Outcome { diagnostics, ..outcome })
    }

    fn run(
        &self,
        program: &Program,
        case: Case,
        input: &dyn Input,
        expected: &[u8],
    ) -> Result<Outcome> {
        let directory = self.problem.attached_files(case);
        let request =
            RunRequest { working_directory: directory.as_deref(), ..RunRequest::default() };
        match run_and_check(program, input, expected, request, self.runner) {
            Err(error) if !self.runner.is_cancelled() => {
                Ok(Outcome::new(Verdict::CannotRun(format!("{error:#}"))))
            }
            result => result,
        }
    }
}

/// Runs a solution on an input and checks its output. The verdict is `Skipped` if the run is
/// cancelled. The input and the expected size of `request` are filled in here.
pub fn run_and_check(
    program: &Program,
    input: &dyn Input,
    expected: &[u8],
    request: RunRequest,
    runner: &Runner,
) -> Result<Outcome> {
    let request =
        RunRequest { input: &input.text(), expected_output_size: expected.len(), ..request };
    let Some(execution) = runner.run(program, request)? else {
        return Ok(Outcome::new(Verdict::Skipped));
    };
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
    };
    Ok(Outcome { run: Some(Box::new(run)), ..Outcome::with_input(verdict, input) })
}
