//! The results of a run: for each problem and each solution, the totals over its cases.

use std::time::Duration;

use super::baseline::Changes;
use super::ending::Ending;
use super::load::InputValidity;
use super::outcome::{Outcome, Verdict, VerdictKind};
use super::prepared::{BuildFault, OpenProblem, PreparedProblem, Solution};
use crate::problem::Properties;
use crate::problem::diagnosis::LikelyMistake;
use crate::spec::{KattisVerdict, NotJudged, Strictness};
use crate::suite::Case;
use crate::suite::left_out::LeftOutFile;
use crate::text::path_to_name;

pub struct Results<'a> {
    pub problems: &'a [PreparedProblem<'a>],
    /// One result for each solution, in the order of the problems.
    pub solutions: Vec<SolutionResult<'a>>,
    pub not_judged: &'a [NotJudged],
    /// See [`RunSpec::excluded_solutions`](crate::spec::RunSpec::excluded_solutions).
    pub excluded_solutions: usize,
    pub strictness: Strictness,
    /// The wall-clock time of the run, including builds and diagnosis.
    pub time: Duration,
    /// What has changed since the baseline, if the user named one.
    pub changes: Option<Changes>,
    /// Whether the run as a whole has passed. [`Results::decide_ending`] sets it.
    pub ending: Ending,
}

impl Results<'_> {
    /// The results of a command that has ended before it could judge anything.
    pub fn empty(ending: Ending) -> Self {
        Results {
            problems: &[],
            solutions: Vec::new(),
            not_judged: &[],
            excluded_solutions: 0,
            strictness: Strictness::Lenient,
            time: Duration::ZERO,
            changes: None,
            ending,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.problems.is_empty() && self.ending.error().is_some()
    }

    /// The files that may hold cases but were not judged.
    pub fn left_out(&self) -> Vec<LeftOutFile> {
        self.problems.iter().flat_map(|problem| problem.suite.left_out.clone()).collect()
    }

    pub fn count(&self, status: SolutionStatus) -> usize {
        self.solutions.iter().filter(|result| result.status() == status).count()
    }

    /// Counts the solutions that did what was expected on all the cases that ran.
    pub fn passed(&self) -> usize {
        self.solutions.iter().filter(|result| result.has_passed()).count()
    }

    /// Everything that fails the run because it was not judged.
    pub fn gaps(&self) -> Vec<Gap> {
        let mut gaps = Vec::new();
        for name in self.changes.iter().flat_map(|changes| &changes.gone) {
            let reason = "this case is in the baseline but is missing from this run".into();
            gaps.push(Gap { name: name.clone().into(), kind: "gone", reason });
        }
        let mut add = |name, reason| gaps.push(Gap { name, kind: "not-judged", reason });
        for file in self.left_out().into_iter().filter(|file| file.is_failure) {
            add(file.name, file.advice);
        }
        for file in self.not_judged.iter().filter(|file| file.is_failure) {
            add(path_to_name(&file.path), file.reason.clone());
        }
        for result in &self.solutions {
            if self.strictness == Strictness::Strict && result.solution.is_unavailable() {
                let reason = "--strict needs it, but its compiler or interpreter is not installed";
                add(result.solution.name.clone(), reason.into());
            }
        }
        gaps
    }

    /// `error` says why the run could not do its whole job, if it could not.
    pub fn decide_ending(mut self, error: Option<String>) -> Self {
        let has_no_toolchain = !self.solutions.is_empty()
            && self.solutions.iter().all(|result| result.solution.is_unavailable());
        let has_failed = self.count(SolutionStatus::Failed) > 0 || !self.gaps().is_empty();
        let no_toolchain =
            has_no_toolchain.then(|| "no submission can be judged on this machine".into());
        self.ending = match error.or(no_toolchain) {
            Some(message) => Ending::Error(message).unless_interrupted(),
            None => Ending::failure_if(has_failed),
        };
        self
    }
}

/// A case or a solution that was not judged, where that fails the run.
pub struct Gap {
    /// The name of the file. It is not escaped.
    pub name: Vec<u8>,
    /// What reports show in place of a verdict's name: `gone` or `not-judged`.
    pub kind: &'static str,
    /// The text is safe to print.
    pub reason: String,
}

/// How one solution did on the cases of its problem.
pub struct SolutionResult<'a> {
    pub problem: &'a PreparedProblem<'a>,
    pub properties: &'static Properties,
    pub solution: &'a Solution,
    pub passed: usize,
    pub failed: usize,
    pub skipped: usize,
    /// The number of known failures, which `failed` does not include.
    pub known: usize,
    /// The number of limit cases that were dropped. No other count includes them.
    pub dropped: usize,
    /// The cases that passed although they are listed as known failures.
    pub unexpected_passes: Vec<Case<'a>>,
    /// The sum of the times of its cases.
    pub time: Duration,
    pub inputs: InputValidity,
    pub likely_mistake: Option<LikelyMistake>,
    pub first_failure: Option<FailedCase<'a>>,
    /// The slowest case. For a program this is CPU time, unless `lacks_cpu_time` is set.
    pub slowest: Option<(Duration, Case<'a>)>,
    /// Whether the system did not measure the CPU time of some run.
    pub lacks_cpu_time: bool,
    /// The case that needed the most memory, in bytes.
    pub peak_memory: Option<(u64, Case<'a>)>,
    /// The remaining fields are compared with the solution's expected verdicts, if it has any.
    seen_verdicts: Vec<KattisVerdict>,
    first_forbidden: Option<FailedCase<'a>>,
    /// The failure that comes first in the format's order, in which `10.in` is before `2.in`.
    deciding_failure: Option<FailedCase<'a>>,
}

pub struct FailedCase<'a> {
    pub case: Case<'a>,
    pub outcome: Outcome,
}

/// Whether a solution did what was expected. Unless a package says otherwise, it is expected to
/// pass every case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SolutionStatus {
    Passed,
    /// Only some of the cases ran, and none of them contradicts the expectation.
    Unconfirmed,
    Failed,
    /// The solution cannot run on this machine, or the run stopped before any case failed.
    Skipped,
}

/// How a solution contradicts its expected verdicts.
pub enum Contradiction<'r, 'a> {
    /// This case got a verdict that is not permitted.
    Forbidden(&'r FailedCase<'a>),
    /// Every case ran, and none got one of these required verdicts.
    Missing(&'r [KattisVerdict]),
}

impl<'a> SolutionResult<'a> {
    pub(super) fn new(problem: &OpenProblem<'a>, solution: &'a Solution) -> SolutionResult<'a> {
        SolutionResult {
            problem: problem.prepared,
            properties: problem.definition.properties(),
            solution,
            passed: 0,
            failed: 0,
            skipped: 0,
            known: 0,
            dropped: 0,
            unexpected_passes: Vec::new(),
            time: Duration::ZERO,
            inputs: InputValidity::new(&*problem.definition),
            likely_mistake: None,
            first_failure: None,
            slowest: None,
            lacks_cpu_time: false,
            peak_memory: None,
            seen_verdicts: Vec::new(),
            first_forbidden: None,
            deciding_failure: None,
        }
    }

    pub(super) fn add(&mut self, case: Case<'a>, outcome: Outcome) {
        match outcome.verdict {
            Verdict::Skipped => {
                self.skipped += 1;
                return;
            }
            Verdict::Pass => self.passed += 1,
            _ if outcome.is_known_failure() => self.known += 1,
            _ => self.failed += 1,
        }
        if outcome.is_unexpected_pass() {
            self.unexpected_passes.push(case);
        }
        self.time += outcome.time;
        self.inputs.add(&outcome.diagnostics);
        if outcome.run.is_some() || self.solution.source.is_none() {
            keep_highest(&mut self.slowest, outcome.measured_time(), case);
        }
        if let Some(run) = &outcome.run {
            self.lacks_cpu_time |= run.usage.cpu_time.is_none();
            if let Some(bytes) = run.usage.peak_memory {
                keep_highest(&mut self.peak_memory, bytes, case);
            }
        }
        self.add_verdict(case, &outcome);
        if outcome.counts_as_failure() && self.first_failure.is_none() {
            self.first_failure = Some(FailedCase { case, outcome });
        }
    }

    fn add_verdict(&mut self, case: Case<'a>, outcome: &Outcome) {
        let Some(expected) = &self.solution.expected_verdicts else { return };
        let verdict = outcome.verdict.to_kattis();
        if !self.seen_verdicts.contains(&verdict) {
            self.seen_verdicts.push(verdict);
        }
        let comes_first = |other: &FailedCase| case.file().path() < other.case.file().path();
        if outcome.counts_as_failure() && self.deciding_failure.as_ref().is_none_or(comes_first) {
            self.deciding_failure = Some(FailedCase { case, outcome: outcome.clone() });
        }
        let is_forbidden = expected.is_refuted_by(verdict) && !outcome.is_known_failure();
        if is_forbidden && self.first_forbidden.is_none() {
            self.first_forbidden = Some(FailedCase { case, outcome: outcome.clone() });
        }
    }

    pub fn total(&self) -> usize {
        self.passed + self.failed + self.skipped + self.known
    }

    /// It is false if any case of the problem was skipped, filtered out or left to another shard.
    pub fn is_complete(&self) -> bool {
        self.problem.has_all_cases && self.skipped == 0
    }

    /// Whether the solution failed and its remaining cases were skipped, so that it might
    /// have passed more.
    pub fn stopped_early(&self) -> bool {
        self.failed > 0 && self.skipped > 0
    }

    /// The verdict of a solution as a whole is that of its first failure.
    pub fn verdict(&self) -> VerdictKind {
        match (self.solution.build_failure(), &self.first_failure) {
            _ if self.solution.is_missing() => VerdictKind::Skipped,
            (Some((BuildFault::Unavailable, _)), _) => VerdictKind::Skipped,
            (Some((BuildFault::Solution, _)), _) => VerdictKind::CompileError,
            (Some(_), _) => VerdictKind::JudgeError,
            (None, Some(failure)) => failure.outcome.verdict.kind(),
            (None, None) if self.skipped > 0 => VerdictKind::Skipped,
            (None, None) => VerdictKind::Pass,
        }
    }

    pub fn contradiction(&self) -> Option<Contradiction<'_, 'a>> {
        let expected = self.solution.expected_verdicts.as_ref()?;
        if let Some(failure) = &self.first_forbidden {
            return Some(Contradiction::Forbidden(failure));
        }
        // One of the cases that did not run might have given the required verdict.
        if !self.is_complete() {
            return None;
        }
        if let Some(failure) = &self.deciding_failure
            && !expected.permits(failure.outcome.verdict.to_kattis())
        {
            return Some(Contradiction::Forbidden(failure));
        }
        expected.unmet_requirement(&self.seen_verdicts).map(Contradiction::Missing)
    }

    pub fn status(&self) -> SolutionStatus {
        let is_contradicted = match self.solution.expected_verdicts {
            Some(_) => self.contradiction().is_some(),
            None => self.failed > 0,
        };
        match self.verdict() {
            _ if !self.unexpected_passes.is_empty() => SolutionStatus::Failed,
            VerdictKind::Skipped => SolutionStatus::Skipped,
            _ if self.solution.build_error().is_some() => SolutionStatus::Failed,
            _ if is_contradicted => SolutionStatus::Failed,
            _ if self.is_complete() => SolutionStatus::Passed,
            _ => SolutionStatus::Unconfirmed,
        }
    }

    pub fn has_failed(&self) -> bool {
        self.status() == SolutionStatus::Failed
    }

    pub fn has_passed(&self) -> bool {
        matches!(self.status(), SolutionStatus::Passed | SolutionStatus::Unconfirmed)
    }
}

fn keep_highest<'a, T: Ord>(highest: &mut Option<(T, Case<'a>)>, value: T, case: Case<'a>) {
    if highest.as_ref().is_none_or(|(earlier, _)| value > *earlier) {
        *highest = Some((value, case));
    }
}
