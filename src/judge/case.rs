//! Judging one solution on one case: running it, and checking its output.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::load::{LoadedCase, Readers, is_rule_violation, load};
use super::outcome::{Outcome, RunRecord, TextPrefix, Verdict, VerdictKind};
use super::prepared::OpenProblem;
use crate::os::Content;
use crate::problem::input::{
    FinishedRun, Input, Review, RunResult, SolutionRun, rejection_by_program,
};
use crate::program::{Execution, OutputOrigin, Program, RunRequest, Runner};
use crate::spec::Strictness;
use crate::suite::{ATTACHED_FILES_EXTENSION, Case};
use crate::text::{Code, Diagnostic, Severity, escape, first_error};

/// What stays the same for all the cases of one solution.
pub struct CaseJudge<'a> {
    pub problem: &'a OpenProblem<'a>,
    /// The solution. If it is `None`, the reference's answer is judged against the expected output.
    pub solution: Option<SolutionRunner<'a>>,
    pub runner: &'a Runner,
    pub strictness: Strictness,
}

impl CaseJudge<'_> {
    /// A case is skipped if the run is cancelled, and has no outcome if it is a limit
    /// case that is dropped. An error stops the whole run.
    pub fn judge(&self, index: usize, readers: &mut Readers) -> Result<Option<Outcome>> {
        let case = self.problem.prepared.suite.case(index);
        let started = Instant::now();
        let judged = match load(&*self.problem.definition, case, readers, self.strictness) {
            Ok(loaded) if loaded.is_dropped => return Ok(None),
            loaded => loaded.and_then(|loaded| self.judge_loaded(case, loaded)),
        };
        let mut outcome = match judged {
            Ok(outcome) => outcome,
            Err(_) if self.runner.is_cancelled() => Outcome::new(Verdict::Skipped),
            Err(error) => return Err(error),
        };
        outcome.time =
            outcome.run.as_ref().map_or_else(|| started.elapsed(), |run| run.usage.wall_time);
        outcome.is_expected_to_fail = self.problem.known_failures.contains(&index);
        Ok(Some(outcome))
    }

    fn judge_loaded(&self, case: Case, loaded: LoadedCase) -> Result<Outcome> {
        let keeps_the_rules = !loaded.breaks_a_rule();
        let may_be_judged = keeps_the_rules || self.strictness == Strictness::Lenient;
        let mut diagnostics = loaded.diagnostics;

        let expected = loaded.expected.filter(|_| may_be_judged);
        let (Some(input), Some(expected)) = (&loaded.input, expected) else {
            let code = first_error(&diagnostics).map_or(Code::Unreadable, |error| error.code);
            let verdict = Verdict::BrokenCase(code);
            let outcome = match (self.solution, &loaded.input) {
                (Some(solution), Some(input)) if code == Code::MissingOutput => {
                    self.run(solution, case, |solution| solution.run_unchecked(&**input, verdict))?
                }
                _ => Outcome::new(verdict),
            };
            return Ok(Outcome { diagnostics, ..outcome });
        };
        let input = &**input;

        let mut outcome = match (self.solution, loaded.disagreement) {
            (None, None) => Outcome::new(Verdict::Pass),
            (None, Some(difference)) => {
                Outcome::with_input(Verdict::WrongAnswer(difference), input)
            }
            (Some(_), Some(difference)) if keeps_the_rules => {
                Outcome::with_input(Verdict::BadExpected(difference), input)
            }
            // The problem defines no answer for an input that breaks its rules, so the expected
            // file cannot be blamed, and no solution can be either.
            (Some(_), Some(_)) => {
                diagnostics.iter_mut().for_each(|found| found.severity = Severity::Warning);
                let code =
                    promote(&mut diagnostics, is_rule_violation).unwrap_or(Code::WrongOutput);
                Outcome::new(Verdict::BrokenCase(code))
            }
            (Some(solution), None) => self.run(solution, case, |solution| {
                let repeats = self.problem.prepared.spec.repeats.unwrap_or(NonZeroUsize::MIN);
                let has_expected = case.output().is_some() || expected.size() > 0;
                let outcome =
                    solution.run_repeatedly(repeats, input, has_expected.then_some(&expected));
                ensure_unchanged(&input.text()).and(ensure_unchanged(&expected)).and(outcome)
            })?,
        };
        // A reference that has answered, or a validator, shows that odd characters are intended.
        if loaded.answer.is_none() && !self.problem.definition.has_validator() {
            blame_debris(&mut outcome, &mut diagnostics, case);
        }
        if !outcome.verdict.is_failure() {
            // These are kept only to explain a failure.
            diagnostics.retain(|diagnostic| !diagnostic.affects_judging);
        }
        Ok(Outcome { diagnostics, ..outcome })
    }

    /// Calls `run` with the solution set to get the files that are attached to `case`.
    fn run(
        &self,
        solution: SolutionRunner,
        case: Case,
        run: impl FnOnce(SolutionRunner) -> Result<Outcome>,
    ) -> Result<Outcome> {
        let attached_files = attached_files(case);
        match run(SolutionRunner { attached_files: attached_files.as_deref(), ..solution }) {
            Err(error) if !self.runner.is_cancelled() => {
                Ok(Outcome::new(Verdict::CannotRun(format!("{error:#}"))))
            }
            result => result,
        }
    }
}

/// Blames the case for a failure that something like an invisible space in it would explain.
fn blame_debris(outcome: &mut Outcome, diagnostics: &mut [Diagnostic], case: Case) {
    let is_debris = |found: &Diagnostic| found.affects_judging && found.code != Code::Encoding;
    let is_in_input = |found: &Diagnostic| is_debris(found) && found.file == case.file().name();
    if matches!(outcome.verdict.kind(), VerdictKind::WrongAnswer | VerdictKind::RuntimeError)
        && let Some(code) = promote(diagnostics, is_in_input)
    {
        outcome.verdict = Verdict::BrokenCase(code);
    } else if let Verdict::WrongAnswer(difference) = &outcome.verdict
        && promote(diagnostics, is_debris).is_some()
    {
        outcome.verdict = Verdict::BadExpected(difference.clone());
    }
}

/// Makes the first such diagnostic the cause of the failure, and returns its code.
fn promote(diagnostics: &mut [Diagnostic], is_cause: impl Fn(&Diagnostic) -> bool) -> Option<Code> {
    let cause = diagnostics.iter_mut().find(|found| is_cause(found))?;
    cause.severity = Severity::Error;
    Some(cause.code)
}

/// Fails if `text` is a large file that has changed. Such a file is read during and after the run.
fn ensure_unchanged(text: &Content) -> Result<()> {
    if let Some(path) = text.changed_file() {
        bail!(
            "the case file {} was changed or deleted during the run, so the results cannot be \
             trusted",
            escape::path(path)
        );
    }
    Ok(())
}

/// The directory of the files that are attached to `case`, if it has one.
pub fn attached_files(case: Case) -> Option<PathBuf> {
    let directory = case.file().path().with_extension(ATTACHED_FILES_EXTENSION);
    directory.is_dir().then_some(directory)
}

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
