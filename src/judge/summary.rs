//! The totals of a run.

use std::time::Duration;

use super::{Likeness, Outcome, Verdict};
use crate::program::Program;
use crate::snakes::hunt::Mistake;
use crate::suite::{Case, CaseFile, Suite};

pub struct Summary<'a> {
    pub passed: usize,
    pub failed: usize,
    pub skipped: usize,
    pub time: Duration,
    pub likeness: Likeness,
    pub resembles: Option<&'static Mistake>,
    pub suite: &'a Suite,
    pub program: Option<&'a Program>,
    /// CPU time where a program ran.
    pub slowest: Option<(Duration, CaseFile<'a>)>,
    pub hungriest: Option<(u64, CaseFile<'a>)>,
}

impl<'a> Summary<'a> {
    pub fn new(suite: &'a Suite, program: Option<&'a Program>) -> Summary<'a> {
        let (passed, failed, skipped, time, likeness, resembles, slowest, hungriest) =
            Default::default();
        Summary {
            suite,
            program,
            passed,
            failed,
            skipped,
            time,
            likeness,
            resembles,
            slowest,
            hungriest,
        }
    }

    pub fn add(&mut self, case: Case<'a>, outcome: &Outcome) {
        match outcome.verdict {
            Verdict::Pass => self.passed += 1,
            Verdict::Skipped => return self.skipped += 1,
            _ => self.failed += 1,
        }
        match (&outcome.run, self.program) {
            (Some(run), _) => {
                keep_highest(&mut self.slowest, run.usage.cpu, case.file());
                keep_highest(&mut self.hungriest, run.usage.peak, case.file());
            }
            (None, None) => keep_highest(&mut self.slowest, outcome.time, case.file()),
            (None, Some(_)) => {}
        }
    }

    pub fn total(&self) -> usize {
        self.passed + self.failed + self.skipped
    }
}

fn keep_highest<'a, T: Ord>(highest: &mut Option<(T, CaseFile<'a>)>, value: T, file: CaseFile<'a>) {
    if highest.as_ref().is_none_or(|(known, _)| value > *known) {
        *highest = Some((value, file));
    }
}
