//! The totals of a run.

use std::time::Duration;

use crate::judge::{Outcome, Verdict};
use crate::program::Program;
use crate::snakes::hunt::Mistake;
use crate::suite::{Case, CaseFile};
use crate::text::style::{self, BAD, DOUBT, GOOD};

#[derive(Default)]
pub struct Summary<'a> {
    pub passed: usize,
    pub failed: usize,
    pub skipped: usize,
    pub time: Duration,
    pub resembles: Vec<&'static Mistake>,
    pub warnings: &'a [String],
    program: Option<&'a Program>,
    /// CPU time where a program ran.
    slowest: Option<(Duration, CaseFile<'a>)>,
    hungriest: Option<(u64, CaseFile<'a>)>,
}

impl<'a> Summary<'a> {
    pub fn new(program: Option<&'a Program>) -> Summary<'a> {
        Summary { program, ..Summary::default() }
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

    /// Such as "41 passed, 1 failed in 1.9 ms".
    pub(super) fn headline(&self) -> String {
        let part = |count, word, color| style::tally(count, color, format!("{count} {word}"));
        let skipped = if self.skipped > 0 {
            format!(", {}", part(self.skipped, "skipped", DOUBT))
        } else {
            String::new()
        };
        let (passed, failed) =
            (part(self.passed, "passed", GOOD), part(self.failed, "failed", BAD.bold()));
        format!("{passed}, {failed}{skipped} in {}", style::time(self.time))
    }

    /// The headline with the slowest case and, for a program, the most memory.
    pub(super) fn in_full(&self) -> String {
        let headline = self.headline();
        match (self.slowest, self.program.zip(self.hungriest)) {
            (Some((time, slowest)), Some((program, (peak, hungriest)))) => format!(
                "slowest:     {} of {} CPU, {}\nmost memory: {} of {}, {}\n{headline}",
                style::time(time),
                style::seconds(program.time_limit),
                slowest.shown(),
                style::megabytes(peak),
                style::megabytes(program.memory_limit()),
                hungriest.shown()
            ),
            (Some((time, slowest)), None) => {
                format!("{headline} (slowest: {}, {})", slowest.shown(), style::time(time))
            }
            (None, _) => headline,
        }
    }
}

fn keep_highest<'a, T: Ord>(highest: &mut Option<(T, CaseFile<'a>)>, value: T, file: CaseFile<'a>) {
    if highest.as_ref().is_none_or(|(known, _)| value > *known) {
        *highest = Some((value, file));
    }
}
