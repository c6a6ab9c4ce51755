//! The results of a run: for each problem and each solution, the totals over its cases.

use std::collections::HashSet;
use std::time::Duration;

use super::baseline::Changes;
use super::ending::Ending;
use super::input_counts::InputCounts;
use super::open::OpenProblem;
use super::outcome::Outcome;
use super::prepared::PreparedProblem;
use super::solution::Solution;
use super::verdict::{Verdict, VerdictKind};
use crate::problem::Properties;
use crate::problem::diagnosis::LikelyMistake;
use crate::spec::{KattisVerdict, NotJudged, Strictness};
use crate::suite::left_out::LeftOutFile;
use crate::suite::{Case, CaseFile};
use crate::text::path_to_name;

/// The results of a whole run.
pub struct Results<'a> {
    pub problems: &'a [PreparedProblem],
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
    /// Returns the number of selected cases in all the problems.
    pub fn case_count(&self) -> usize {
        let solutions = self.solutions.chunk_by(|a, b| std::ptr::eq(a.problem, b.problem));
        solutions.flat_map(|same| same.iter().map(SolutionResult::total).min()).sum()
    }

    /// Returns the number of different problems. Solutions in several directories may share one.
    pub fn problem_count(&self) -> usize {
        self.problems.iter().map(|problem| &problem.origin).collect::<HashSet<_>>().len()
    }

    /// Returns the files that may hold cases but were not judged.
    pub fn left_out(&self) -> Vec<LeftOutFile> {
        self.problems.iter().flat_map(|problem| problem.suite.left_out.clone()).collect()
    }

    /// Returns the warnings from the search for cases.
    pub fn warnings(&self) -> Vec<String> {
        self.problems.iter().flat_map(|problem| problem.suite.warnings.clone()).collect()
    }

    /// Counts the solutions that have this status.
    pub fn count(&self, status: SolutionStatus) -> usize {
        self.solutions.iter().filter(|result| result.status() == status).count()
    }

    /// Counts the solutions that did what was expected on all the cases that ran.
    pub fn passed(&self) -> usize {
        self.solutions.iter().filter(|result| result.has_passed()).count()
    }

    /// Returns the number of cases that the filters have dropped in all the problems.
    pub fn excluded_cases(&self) -> usize {
        self.problems.iter().map(|problem| problem.suite.excluded_count).sum()
    }

    /// Returns everything that fails the run because it was not judged.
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
                add(result.solution.name().to_vec(), reason.into());
            }
        }
        gaps
    }

    /// Decides the ending. `error` says why the run could not do its whole job, if it could not.
    pub fn decide_ending(mut self, error: Option<String>) -> Self {
        let is_unavailable = |result: &SolutionResult| result.solution.is_unavailable();
        let has_no_toolchain =
            !self.solutions.is_empty() && self.solutions.iter().all(is_unavailable);
        let error = error
            .or(has_no_toolchain.then(|| "no submission can be judged on this machine".into()));
        self.ending = match error {
            Some(message) => Ending::Error(message).unless_interrupted(),
            None => Ending::failure_if(
                self.count(SolutionStatus::Failed) > 0 || !self.gaps().is_empty(),
            ),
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
    pub problem: &'a PreparedProblem,
    pub properties: &'static Properties,
    pub solution: &'a Solution,
    /// The numbers of cases that passed, failed and were skipped.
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
    pub input_counts: InputCounts,
    pub likely_mistake: Option<LikelyMistake>,
    pub first_failure: Option<FailedCase<'a>>,
    /// The slowest case. For a program this is CPU time, unless `lacks_cpu_time` is set.
    pub slowest: Option<Highest<'a, Duration>>,
    /// Whether the system did not measure the CPU time of some run.
    pub lacks_cpu_time: bool,
    /// The case that needed the most memory, in bytes.
    pub peak_memory: Option<Highest<'a, u64>>,
    verdicts: VerdictTally<'a>,
}

/// A case that failed, with its outcome.
#[derive(Clone)]
pub struct FailedCase<'a> {
    pub case: Case<'a>,
    pub outcome: Outcome,
}

/// The highest value of a measurement, and the case that had it.
#[derive(Clone, Copy)]
pub struct Highest<'a, T> {
    pub value: T,
    pub case: CaseFile<'a>,
}

/// What is needed to compare a solution with its expected verdicts.
#[derive(Default)]
struct VerdictTally<'a> {
    /// Each verdict that some case had.
    seen: Vec<KattisVerdict>,
    /// The first case with a verdict that is not permitted.
    first_forbidden: Option<FailedCase<'a>>,
    /// The failure that comes first in the format's order, in which `10.in` is before `2.in`.
    deciding_failure: Option<FailedCase<'a>>,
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
            input_counts: InputCounts::new(&*problem.definition),
            likely_mistake: None,
            first_failure: None,
            slowest: None,
            lacks_cpu_time: false,
            peak_memory: None,
            verdicts: VerdictTally::default(),
        }
    }

    /// Adds the outcome of the next case.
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
        self.input_counts.add(&outcome.diagnostics);
        self.add_usage(case.file(), &outcome);
        self.add_verdict(case, &outcome);
        if outcome.counts_as_failure() && self.first_failure.is_none() {
            self.first_failure = Some(FailedCase { case, outcome });
        }
    }

    fn add_usage(&mut self, case: CaseFile<'a>, outcome: &Outcome) {
        if let Some(run) = &outcome.run {
            self.lacks_cpu_time |= run.usage.cpu_time.is_none();
            keep_highest(&mut self.slowest, run.usage.cpu_or_wall_time(), case);
            if let Some(bytes) = run.usage.peak_memory {
                keep_highest(&mut self.peak_memory, bytes, case);
            }
        } else if self.solution.source.is_none() {
            keep_highest(&mut self.slowest, outcome.time, case);
        }
    }

    fn add_verdict(&mut self, case: Case<'a>, outcome: &Outcome) {
        let Some(expected) = &self.solution.expected_verdicts else { return };
        let verdict = outcome.verdict.to_kattis();
        if !self.verdicts.seen.contains(&verdict) {
            self.verdicts.seen.push(verdict);
        }
        let deciding = &mut self.verdicts.deciding_failure;
        if outcome.counts_as_failure()
            && deciding
                .as_ref()
                .is_none_or(|earlier| case.file().path() < earlier.case.file().path())
        {
            *deciding = Some(FailedCase { case, outcome: outcome.clone() });
        }
        let is_forbidden = expected.is_refuted_by(verdict) && !outcome.is_known_failure();
        if is_forbidden && self.verdicts.first_forbidden.is_none() {
            self.verdicts.first_forbidden = Some(FailedCase { case, outcome: outcome.clone() });
        }
    }

    /// Returns the number of cases, including skipped ones.
    pub fn total(&self) -> usize {
        self.passed + self.failed + self.skipped + self.known
    }

    /// Returns false if any case of the problem was skipped, filtered out or left to another shard.
    pub fn is_complete(&self) -> bool {
        self.problem.has_all_cases && self.skipped == 0
    }

    /// Returns true if the solution failed and its remaining cases were skipped, so that it might
    /// have passed more.
    pub fn stopped_early(&self) -> bool {
        self.failed > 0 && self.skipped > 0
    }

    /// Returns the verdict of the solution as a whole, which is that of its first failure.
    pub fn verdict(&self) -> VerdictKind {
        if self.solution.is_unavailable() || self.solution.is_missing() {
            VerdictKind::Skipped
        } else if self.solution.has_judge_error() || self.solution.lacks_a_toolchain() {
            VerdictKind::JudgeError
        } else if self.solution.build_error().is_some() {
            VerdictKind::CompileError
        } else if let Some(failure) = &self.first_failure {
            failure.outcome.verdict.kind()
        } else if self.skipped > 0 {
            VerdictKind::Skipped
        } else {
            VerdictKind::Pass
        }
    }

    /// Returns how the cases that ran contradict the solution's expected verdicts, if they do.
    pub fn contradiction(&self) -> Option<Contradiction<'_, 'a>> {
        let expected = self.solution.expected_verdicts.as_ref()?;
        if let Some(failure) = &self.verdicts.first_forbidden {
            return Some(Contradiction::Forbidden(failure));
        }
        // One of the cases that did not run might have given the required verdict.
        if !self.is_complete() {
            return None;
        }
        if let Some(failure) = &self.verdicts.deciding_failure
            && !expected.permits(failure.outcome.verdict.to_kattis())
        {
            return Some(Contradiction::Forbidden(failure));
        }
        expected.unmet_requirement(&self.verdicts.seen).map(Contradiction::Missing)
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

    /// Returns true if the solution did what was expected on all the cases that ran.
    pub fn has_passed(&self) -> bool {
        matches!(self.status(), SolutionStatus::Passed | SolutionStatus::Unconfirmed)
    }
}

fn keep_highest<'a, T: Ord>(highest: &mut Option<Highest<'a, T>>, value: T, case: CaseFile<'a>) {
    if highest.as_ref().is_none_or(|highest| value > highest.value) {
        *highest = Some(Highest { value, case });
    }
}
