//! The totals of a run.

use std::time::Duration;

use super::baseline::Changes;
use super::{Entrant, Likeness, Outcome, Verdict};
use crate::problem::package::Ending;
use crate::program::Fault;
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
    pub entrant: &'a Entrant,
    pub passed: usize,
    pub failed: usize,
    pub skipped: usize,
    /// That of its cases together.
    pub time: Duration,
    pub likeness: Likeness,
    endings: Vec<Ending>,
    pub resembles: Option<&'static Mistake>,
    pub first_failure: Option<(Case<'a>, Outcome)>,
    /// CPU time where a program ran, unless it `lacks_cpu_time`.
    pub slowest: Option<(Duration, CaseFile<'a>)>,
    pub lacks_cpu_time: bool,
    pub hungriest: Option<(u64, CaseFile<'a>)>,
}

impl<'a> Summary<'a> {
    pub(super) fn new(entrant: &'a Entrant) -> Summary<'a> {
        Summary {
            entrant,
            passed: 0,
            failed: 0,
            skipped: 0,
            time: Duration::ZERO,
            likeness: Likeness::default(),
            endings: Vec::new(),
            resembles: None,
            first_failure: None,
            slowest: None,
            lacks_cpu_time: false,
            hungriest: None,
        }
    }

    pub(super) fn add(&mut self, case: Case<'a>, outcome: Outcome) {
        match outcome.verdict {
            Verdict::Pass => self.passed += 1,
            Verdict::Skipped => return self.skipped += 1,
            _ => self.failed += 1,
        }
        self.time += outcome.time;
        let ending = match outcome.verdict {
            Verdict::Pass => Ending::Accepted,
            Verdict::WrongAnswer(_) => Ending::WrongAnswer,
            Verdict::Faulted(Fault::Cpu { .. } | Fault::Clock { .. }) => Ending::TimeLimit,
            Verdict::Faulted(_) => Ending::RunTimeError,
            _ => Ending::Unjudged,
        };
        self.endings.extend((!self.endings.contains(&ending)).then_some(ending));
        match (&outcome.run, &self.entrant.source) {
            (Some(run), _) => {
                self.lacks_cpu_time |= run.usage.cpu.is_none();
                keep_highest(&mut self.slowest, run.usage.time(), case.file());
                if let Some(peak) = run.usage.peak {
                    keep_highest(&mut self.hungriest, peak, case.file());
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
            _ if self.entrant.is_excused() => Verdict::Skipped.name(),
            _ if self.entrant.build_error().is_some() => "compile-error",
            Some((_, outcome)) => outcome.verdict.name(),
            None if self.skipped > 0 => Verdict::Skipped.name(),
            None => Verdict::Pass.name(),
        }
    }

    pub fn has_failed(&self) -> bool {
        match &self.entrant.promise {
            _ if self.verdict() == Verdict::Skipped.name() => false,
            _ if self.entrant.build_error().is_some() => true,
            Some(promise) => !promise.is_kept_by(&self.endings),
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
