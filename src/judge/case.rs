//! Judging one solution on one case.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, bail};

use super::load::{LoadedCase, Readers, is_rule_violation, load};
use super::outcome::{Outcome, Verdict, VerdictKind};
use super::prepared::OpenProblem;
use super::solution_runner::SolutionRunner;
use crate::os::Content;
use crate::program::Runner;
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
