//! Which part of the time on the clock is a program's own. It is told the time, and reads none.

use std::time::Duration;

use super::process::{ProcessLimits, Usage};

/// How often a running program is looked at. Its exit is noticed at once.
pub const TICK: Duration = Duration::from_millis(10);

/// Of a longer gap between two looks only this much counts: the whole machine may have stood still.
const LONGEST_GAP: Duration = Duration::from_millis(250);

/// A run is given up once it has taken this many times its limit on the clock, and ten minutes.
const HOPELESS: u32 = 100;

/// One look at a program's processes.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    /// Since the start.
    pub wall: Duration,
    pub cpu: Option<Duration>,
    pub resident: Option<u64>,
    pub activity: Activity,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    /// Some thread has a core or waits for one, for a disk or for the judge.
    Busy,
    /// `queued` is how long its threads have waited for a core so far, where the system says.
    Asleep { queued: Duration },
}

#[derive(Default)]
pub struct Meter {
    pub usage: Usage,
    last: Option<Sample>,
    /// The time on the clock, less the gaps in which nobody looked.
    watched: Duration,
}

impl Meter {
    pub fn add(&mut self, now: Sample) {
        // In doubt the time is not the program's. One that sleeps is seen asleep again and again.
        if let Some(last) = self.last.replace(now)
            && let Activity::Asleep { queued: before } = last.activity
            && let Activity::Asleep { queued } = now.activity
        {
            let running = now.cpu.unwrap_or_default().saturating_sub(last.cpu.unwrap_or_default());
            let awake = running + queued.saturating_sub(before);
            self.usage.asleep += (now.wall - last.wall).saturating_sub(awake).min(LONGEST_GAP);
        }
        self.watched += now.wall.saturating_sub(self.usage.wall).min(LONGEST_GAP);
        self.usage.wall = now.wall;
        self.usage.cpu = self.usage.cpu.max(now.cpu);
        self.usage.peak_memory = self.usage.peak_memory.max(now.resident);
    }

    /// Whether the run has been held up for so long that waiting for it would be a hang.
    pub fn is_hopeless(&self, limits: &ProcessLimits) -> bool {
        self.watched > (limits.clock * HOPELESS).max(Duration::from_secs(600))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const fn ms(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    const LIMITS: ProcessLimits =
        ProcessLimits { cpu: ms(1300), clock: ms(3000), memory: 1, stack: 1, output: 1 };

    /// When a program is stopped. `look` gives its CPU time and activity for a time on the clock.
    fn stopped_at(gap: u64, look: impl Fn(u64) -> (u64, Activity)) -> Option<u64> {
        let mut meter = Meter::default();
        (1..=300_000 / gap).map(|step| step * gap).find(|&wall| {
            let (cpu, activity) = look(wall);
            meter.add(Sample { wall: ms(wall), cpu: Some(ms(cpu)), resident: None, activity });
            LIMITS.exceeded_by(&meter.usage)
        })
    }

    fn asleep(queued: u64) -> Activity {
        Activity::Asleep { queued: ms(queued) }
    }

    #[test]
    fn a_sleeper_is_stopped_on_time_however_slow_the_looks() {
        assert_eq!(stopped_at(10, |_| (0, asleep(0))), Some(3020));
        assert_eq!(stopped_at(200, |_| (0, asleep(900))), Some(3400));
    }

    #[test]
    fn a_loop_is_stopped_when_it_has_had_its_cpu_time() {
        assert_eq!(stopped_at(10, |wall| (wall, Activity::Busy)), Some(1310));
        assert_eq!(stopped_at(10, |wall| (wall / 10, Activity::Busy)), Some(13_010));
    }

    #[test]
    fn waiting_for_a_core_is_free() {
        assert_eq!(stopped_at(10, |wall| (wall / 1000, Activity::Busy)), None);
        // Even if every look happens to find it in a short nap.
        assert_eq!(stopped_at(100, |wall| (wall / 1000, asleep(wall - wall / 500))), None);
    }

    #[test]
    fn a_machine_that_stood_still_costs_a_moment() {
        let mut meter = Meter::default();
        for wall in [10, 3_600_000] {
            meter.add(Sample {
                wall: ms(wall),
                cpu: Some(ms(1)),
                resident: None,
                activity: asleep(0),
            });
        }
        assert_eq!(meter.usage.asleep, LONGEST_GAP);
        assert!(!meter.is_hopeless(&LIMITS));
    }

    #[test]
    fn a_run_that_never_gets_a_core_is_given_up() {
        let mut meter = Meter::default();
        let hopeless = (1..).map(|second| second * 1000).find(|&wall| {
            meter.add(Sample {
                wall: ms(wall),
                cpu: Some(ms(0)),
                resident: None,
                activity: Activity::Busy,
            });
            meter.is_hopeless(&LIMITS)
        });
        assert!((600_000..3_000_000).contains(&hopeless.unwrap()));
    }
}
