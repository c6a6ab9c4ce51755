//! Decides how a dialogue ends, from the exits and the usage of its two programs.
//!
//! When one program dies, the other usually fails soon afterwards, at the end of its input or on a
//! broken pipe. Which of the two exits is noticed first would depend on the load of the machine. So
//! the judge keeps the pipes open, and a program sees the end of its input only when the referee
//! allows it. The referee never reads a clock, so tests can simulate any order of events.

use std::time::Duration;

use crate::os::Usage;

/// How long both programs must still wait, after the pipes were released, to count as deadlocked.
const GRACE_PERIOD: Duration = Duration::from_millis(250);

/// The most sleep that one report can add. A longer gap means that the judge itself was stopped.
const MAX_SLEEP_PER_REPORT: Duration = Duration::from_millis(250);

/// After the solution has failed, the interactor has read everything once this many reports have
/// found it asleep. The first two may describe a moment before the failure.
const REPORTS_THAT_SHOW_WAITING: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Solution,
    Interactor,
}

impl Side {
    pub fn other(self) -> Side {
        match self {
            Side::Solution => Side::Interactor,
            Side::Interactor => Side::Solution,
        }
    }
}

/// Why a dialogue is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    BothEnded,
    /// This program is stopped because the other one has failed.
    Stop(Side),
    /// This program was left alone, and then slept for so long that it passed its limit.
    SleptTooLong {
        side: Side,
        sleep_time: Duration,
    },
    /// Both programs waited until the solution's limit was reached.
    Deadlock,
    /// The solution printed more than its limit.
    OutputLimit,
    /// One of the programs could not be run.
    Aborted,
}

#[derive(Clone, Copy, Debug)]
enum Phase {
    BothRunning,
    /// The programs have waited for each other nearly until the limit. One of them may have closed
    /// its output on purpose, so the judge no longer keeps the pipes open.
    Released {
        idle_time: Duration,
    },
    /// The interactor may still reject something that the solution printed before it failed.
    SolutionFailed {
        sleepy_reports: u32,
    },
    /// The other program has succeeded.
    Alone {
        side: Side,
        sleep_time: Duration,
    },
    Over(Decision),
}

struct Record {
    /// The limit on its CPU time and sleep together.
    limit: Duration,
    usage: Usage,
    has_ended: bool,
}

pub struct Referee {
    /// The record of each [`Side`].
    records: [Record; 2],
    phase: Phase,
}

impl Referee {
    /// The limits are those on CPU time and sleep together.
    pub fn new(solution_limit: Duration, interactor_limit: Duration) -> Referee {
        let to_record = |limit| Record { limit, usage: Usage::default(), has_ended: false };
        Referee {
            records: [solution_limit, interactor_limit].map(to_record),
            phase: Phase::BothRunning,
        }
    }

    pub fn observe(&mut self, side: Side, usage: Usage) {
        let earlier = std::mem::replace(&mut self.records[side as usize].usage, usage);
        let new_sleep = usage.sleep_time.saturating_sub(earlier.sleep_time);
        let idle_time = self.idle_time();

        self.phase = match self.phase {
            Phase::BothRunning if self.is_over_limit(Side::Solution, idle_time + GRACE_PERIOD) => {
                Phase::Released { idle_time }
            }
            Phase::Released { idle_time: earlier } if idle_time > earlier + GRACE_PERIOD => {
                Phase::Over(Decision::Deadlock)
            }
            // A system that does not measure CPU time does not detect sleep either.
            Phase::SolutionFailed { sleepy_reports }
                if !new_sleep.is_zero() || usage.cpu_time.is_none() =>
            {
                match sleepy_reports + 1 {
                    REPORTS_THAT_SHOW_WAITING => Phase::Over(Decision::Stop(Side::Interactor)),
                    sleepy_reports => Phase::SolutionFailed { sleepy_reports },
                }
            }
            Phase::Alone { side, sleep_time } => {
                let sleep_time = sleep_time + new_sleep.min(MAX_SLEEP_PER_REPORT);
                if self.is_over_limit(side, sleep_time) {
                    Phase::Over(Decision::SleptTooLong { side, sleep_time })
                } else {
                    Phase::Alone { side, sleep_time }
                }
            }
            phase => phase,
        };
    }

    /// An interactor has succeeded if it has accepted.
    pub fn end(&mut self, side: Side, has_succeeded: bool) {
        self.records[side as usize].has_ended = true;
        self.phase = match (self.phase, side) {
            (Phase::Over(decision), _) => Phase::Over(decision),
            (Phase::SolutionFailed { .. } | Phase::Alone { .. }, _) => {
                Phase::Over(Decision::BothEnded)
            }
            (_, Side::Solution) if has_succeeded => {
                Phase::Alone { side: Side::Interactor, sleep_time: Duration::ZERO }
            }
            (_, Side::Interactor) if has_succeeded => {
                Phase::Alone { side: Side::Solution, sleep_time: self.idle_time() }
            }
            (Phase::BothRunning, Side::Solution) => Phase::SolutionFailed { sleepy_reports: 0 },
            _ => Phase::Over(Decision::Stop(side.other())),
        };
    }

    /// Ends the dialogue for a reason that the referee cannot see, unless it is over already.
    pub fn interrupt(&mut self, decision: Decision) {
        self.phase = Phase::Over(self.decision().unwrap_or(decision));
    }

    /// Once there is one, any program that is still running must stop.
    pub fn decision(&self) -> Option<Decision> {
        match self.phase {
            Phase::Over(decision) => Some(decision),
            _ => None,
        }
    }

    /// Whether the judge must still keep open the pipe to which `side` writes.
    pub fn holds_output_of(&self, side: Side) -> bool {
        match self.phase {
            Phase::BothRunning | Phase::SolutionFailed { .. } => true,
            Phase::Released { .. } => false,
            Phase::Alone { side: survivor, .. } => side == survivor,
            Phase::Over(_) => self.records.iter().any(|record| !record.has_ended),
        }
    }

    /// The least time for which both programs must have been asleep at once.
    ///
    /// Only this counts as the solution's sleep, so it is never charged for the interactor's work.
    /// If one report is out of date, the result is too low, and never too high.
    fn idle_time(&self) -> Duration {
        let [first, second] = self.records.each_ref().map(|record| record.usage);
        (first.sleep_time + second.sleep_time).saturating_sub(first.wall_time.max(second.wall_time))
    }

    fn is_over_limit(&self, side: Side, sleep_time: Duration) -> bool {
        let Record { limit, usage, .. } = &self.records[side as usize];
        usage.cpu_time.unwrap_or_default() + sleep_time > *limit
    }
}

#[cfg(test)]
mod tests {
    use super::Side::{Interactor, Solution};
    use super::*;

    fn referee() -> Referee {
        Referee::new(Duration::from_secs(3), Duration::from_secs(61))
    }

    fn usage(wall_ms: u64, sleep_ms: u64) -> Usage {
        Usage {
            cpu_time: Some(Duration::ZERO),
            sleep_time: Duration::from_millis(sleep_ms),
            wall_time: Duration::from_millis(wall_ms),
            ..Usage::default()
        }
    }

    /// Reports every 10 ms for 100 s, and returns the time of the decision if there is one.
    /// `sleep_at` gives a side's sleep so far, or `None` if that side reports nothing.
    fn decision_time(
        referee: &mut Referee,
        sleep_at: impl Fn(Side, u64) -> Option<u64>,
    ) -> Option<u64> {
        (10..100_000).step_by(10).find(|&wall_ms| {
            for side in [Solution, Interactor] {
                if let Some(sleep_ms) = sleep_at(side, wall_ms) {
                    referee.observe(side, usage(wall_ms, sleep_ms));
                }
            }
            referee.decision().is_some()
        })
    }

    #[test]
    fn two_waiting_programs_are_released_and_then_deadlocked_at_the_limit() {
        let mut referee = referee();
        assert_eq!(decision_time(&mut referee, |_, wall| (wall < 2900).then_some(wall)), None);
        assert!(!referee.holds_output_of(Interactor));
        assert_eq!(decision_time(&mut referee, |_, wall| Some(wall)), Some(3020));
        assert_eq!(referee.decision(), Some(Decision::Deadlock));
    }

    #[test]
    fn waiting_for_a_busy_or_unheard_interactor_is_not_a_deadlock() {
        let busy = |side, wall| Some(if side == Solution { wall } else { 0 });
        let taking_turns = |_, wall: u64| Some(wall / 2);
        let unheard = |side, wall| (side == Solution || wall < 500).then_some(wall);
        assert_eq!(decision_time(&mut referee(), busy), None);
        assert_eq!(decision_time(&mut referee(), taking_turns), None);
        assert_eq!(decision_time(&mut referee(), unheard), None);
    }

    #[test]
    fn a_rejection_stops_the_solution_before_it_sees_the_end_of_its_input() {
        let mut referee = referee();
        referee.end(Interactor, false);
        assert_eq!(referee.decision(), Some(Decision::Stop(Solution)));
        assert!(referee.holds_output_of(Interactor));
        referee.end(Solution, false);
        assert!(!referee.holds_output_of(Interactor));
    }

    #[test]
    fn after_a_crash_the_interactor_runs_until_it_waits_or_ends() {
        let mut waiting = referee();
        waiting.end(Solution, false);
        let busy_for_a_minute =
            |side, wall: u64| (side == Interactor).then_some(wall.saturating_sub(60_000));
        assert_eq!(decision_time(&mut waiting, busy_for_a_minute), Some(60_030));
        assert_eq!(waiting.decision(), Some(Decision::Stop(Interactor)));
        assert!(waiting.holds_output_of(Solution));

        let mut rejecting = referee();
        rejecting.end(Solution, false);
        rejecting.end(Interactor, false);
        assert_eq!(rejecting.decision(), Some(Decision::BothEnded));
    }

    #[test]
    fn a_program_that_is_left_alone_has_its_own_limit() {
        for (side, time) in [(Solution, 3010), (Interactor, 61_010)] {
            let mut referee = referee();
            referee.end(side.other(), true);
            assert!(!referee.holds_output_of(side.other()));
            let sleeps = |reporter, wall| (reporter == side).then_some(wall);
            assert_eq!(decision_time(&mut referee, sleeps), Some(time));
        }
    }

    #[test]
    fn a_pause_of_the_judge_is_not_charged_to_a_program_that_is_left_alone() {
        let mut referee = referee();
        referee.end(Interactor, true);
        referee.observe(Solution, usage(3_600_000, 3_600_000));
        assert_eq!(referee.decision(), None);
    }
}
