//! The totals of a run.

use std::time::Duration;

use super::baseline::Changes;
use super::{BoardCounts, Outcome, Solution, Verdict};
use crate::problem::package::KattisVerdict;
use crate::program::RunFailure;
use crate::snakes::hunt::Mistake;
use crate::suite::{Case, CaseFile, Suite};

/// A whole run.
pub struct Results<'a> {
    pub suite: &'a Suite,
    /// One for each entrant.
    pub rows: Vec<Summary<'a>>,
    pub time: Duration,
    pub changes: Option<Changes>,
}

impl Results<'_> {
    pub fn failed(&self) -> usize {
        self.rows.iter().filter(|row| row.has_failed()).count()
    }

    pub fn passed(&self) -> usize {
        self.rows.iter().filter(|row| row.has_passed()).count()
    }

    pub fn is_all_well(&self) -> bool {
        self.failed() == 0 && self.changes.as_ref().is_none_or(|changes| changes.gone.is_empty())
    }
}

/// How one entrant did.
pub struct Summary<'a> {
    pub solution: &'a Solution,
    pub passed: usize,
    pub failed: usize,
    pub skipped: usize,
    /// That of its cases together.
    pub time: Duration,
    pub board_counts: BoardCounts,
    kattis_verdicts: Vec<KattisVerdict>,
    pub likely_mistake: Option<&'static Mistake>,
    pub first_failure: Option<(Case<'a>, Outcome)>,
    /// CPU time where a program ran, unless it `lacks_cpu_time`.
    pub slowest: Option<(Duration, CaseFile<'a>)>,
    pub lacks_cpu_time: bool,
    pub peak_memory: Option<(u64, CaseFile<'a>)>,
}

impl<'a> Summary<'a> {
    pub(super) fn new(solution: &'a Solution) -> Summary<'a> {
        Summary {
            solution,
            passed: 0,
            failed: 0,
            skipped: 0,
            time: Duration::ZERO,
            board_counts: BoardCounts::default(),
            kattis_verdicts: Vec::new(),
            likely_mistake: None,
            first_failure: None,
            slowest: None,
            lacks_cpu_time: false,
            peak_memory: None,
        }
    }

    pub(super) fn add(&mut self, case: Case<'a>, outcome: Outcome) {
        match outcome.verdict {
            Verdict::Pass => self.passed += 1,
            Verdict::Skipped => return self.skipped += 1,
            _ => self.failed += 1,
        }
        self.time += outcome.time;
        let kattis_verdict = match outcome.verdict {
            Verdict::Pass => KattisVerdict::Accepted,
            Verdict::WrongAnswer(_) => KattisVerdict::WrongAnswer,
            Verdict::Failed(RunFailure::Cpu { .. } | RunFailure::Clock { .. }) => {
                KattisVerdict::TimeLimit
            }
            Verdict::Failed(_) => KattisVerdict::RunTimeError,
            _ => KattisVerdict::Unjudged,
        };
        self.kattis_verdicts
            .extend((!self.kattis_verdicts.contains(&kattis_verdict)).then_some(kattis_verdict));
        match (&outcome.run, &self.solution.source) {
            (Some(run), _) => {
                self.lacks_cpu_time |= run.usage.cpu.is_none();
                keep_highest(&mut self.slowest, run.usage.time(), case.file());
                if let Some(peak) = run.usage.peak_memory {
                    keep_highest(&mut self.peak_memory, peak, case.file());
                }
            }
            (None, None) => keep_highest(&mut self.slowest, outcome.time, case.file()),
            (None, Some(_)) => {}
        }
        if outcome.verdict.is_failure() {
            self.first_failure.get_or_insert((case, outcome));
        }
    }

    pub fn total(&self) -> usize {
        self.passed + self.failed + self.skipped
    }

    pub fn verdict(&self) -> &'static str {
        match &self.first_failure {
            _ if self.solution.is_excused() => Verdict::Skipped.name(),
            _ if self.solution.build_error().is_some() => "compile-error",
            Some((_, outcome)) => outcome.verdict.name(),
            None if self.skipped > 0 => Verdict::Skipped.name(),
            None => Verdict::Pass.name(),
        }
    }

    pub fn has_failed(&self) -> bool {
        match &self.solution.expected_verdicts {
            _ if self.verdict() == Verdict::Skipped.name() => false,
            _ if self.solution.build_error().is_some() => true,
            Some(expected_verdicts) => !expected_verdicts.is_kept_by(&self.kattis_verdicts),
            None => self.failed > 0,
        }
    }

    /// A package's submission passes by doing what its folder promises.
    pub fn has_passed(&self) -> bool {
        !self.has_failed() && self.verdict() != Verdict::Skipped.name()
    }
}

fn keep_highest<'a, T: Ord>(highest: &mut Option<(T, CaseFile<'a>)>, value: T, file: CaseFile<'a>) {
    if highest.as_ref().is_none_or(|(known, _)| value > *known) {
        *highest = Some((value, file));
    }
}
