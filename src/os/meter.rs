//! Adds up periodic samples of a running program into its resource usage.
//!
//! The hard part is to separate the time that a program spends sleeping, which counts against it,
//! from the time that it spends waiting on a busy machine, which does not. The meter never reads a
//! clock. Each sample carries its own time, so tests can simulate any schedule.

use std::time::Duration;

use super::process::{ProcessLimits, Usage};

/// The time between two samples of a running program. Its exit is noticed without this delay.
pub const SAMPLE_INTERVAL: Duration = Duration::from_millis(10);

/// The most time that is counted between two samples. A longer gap may mean that the whole machine
/// was paused, which is not the program's fault.
const MAX_COUNTED_GAP: Duration = Duration::from_millis(250);

/// A run counts as starved once it has lasted this many times
/// [`ProcessLimits::cpu_and_sleep_time`].
const STARVATION_FACTOR: u32 = 100;

const MIN_STARVATION_TIME: Duration = Duration::from_secs(600);

/// One measurement of all the processes of a program.
#[derive(Clone, Copy, Debug)]
pub struct UsageSample {
    pub wall: Duration,
    pub cpu: Option<Duration>,
    pub resident_memory: Option<u64>,
    pub activity: Activity,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    /// At least one thread was running, or was waiting for a CPU, a disk or the judge.
    Busy,
    Asleep {
        /// The total time that the threads have waited for a CPU since they started. It is zero
        /// if the operating system does not report it.
        run_queue_time: Duration,
    },
}

#[derive(Default)]
pub struct UsageMeter {
    /// The usage so far. Samples do not include the output size, so the caller updates that field.
    pub usage: Usage,
    previous_sample: Option<UsageSample>,
    /// The wall-clock time so far, with each gap between samples capped at [`MAX_COUNTED_GAP`].
    observed_time: Duration,
    /// For one side of a dialogue, whose sleep does not count towards its limits, the time asleep.
    uncounted_sleep: Option<Duration>,
}

impl UsageMeter {
    pub fn without_counting_sleep() -> UsageMeter {
        UsageMeter { uncounted_sleep: Some(Duration::ZERO), ..UsageMeter::default() }
    }

    #[cfg(unix)]
    pub fn measures_a_dialogue(&self) -> bool {
        self.uncounted_sleep.is_some()
    }

    pub fn usage_with_all_sleep(&self) -> Usage {
        Usage { sleep_time: self.uncounted_sleep.unwrap_or(self.usage.sleep_time), ..self.usage }
    }

    pub fn record(&mut self, sample: UsageSample) {
        if let Some(previous) = self.previous_sample.replace(sample) {
            let sleep_time = self.uncounted_sleep.as_mut().unwrap_or(&mut self.usage.sleep_time);
            *sleep_time += sleep_time_between(&previous, &sample);
        }
        self.observed_time += sample.wall.saturating_sub(self.usage.wall_time).min(MAX_COUNTED_GAP);
        self.usage.wall_time = sample.wall;
        self.usage.cpu_time = self.usage.cpu_time.max(sample.cpu);
        self.usage.peak_memory = self.usage.peak_memory.max(sample.resident_memory);
    }

    /// Returns true if the run has been delayed for so long that the judge would seem to hang if
    /// it went on waiting.
    pub fn is_starved(&self, limits: &ProcessLimits) -> bool {
        self.observed_time
            > (limits.cpu_and_sleep_time * STARVATION_FACTOR).max(MIN_STARVATION_TIME)
    }

    pub fn should_stop(&self, limits: &ProcessLimits) -> bool {
        limits.are_exceeded_by(&self.usage) || self.is_starved(limits)
    }
}

/// The program gets the benefit of the doubt: the result is zero unless both samples found it
/// asleep. A program that really sleeps is still caught, because every sample finds it asleep.
fn sleep_time_between(earlier: &UsageSample, later: &UsageSample) -> Duration {
    let (Activity::Asleep { run_queue_time: before }, Activity::Asleep { run_queue_time: after }) =
        (earlier.activity, later.activity)
    else {
        return Duration::ZERO;
    };

    let elapsed = later.wall - earlier.wall;
    let running = later.cpu.unwrap_or_default().saturating_sub(earlier.cpu.unwrap_or_default());
    let queued = after.saturating_sub(before);
    elapsed.saturating_sub(running + queued).min(MAX_COUNTED_GAP)
}

#[cfg(test)]
mod tests {
    use super::*;

    const LIMITS: ProcessLimits = ProcessLimits {
        cpu_time: ms(1300),
        cpu_and_sleep_time: ms(3000),
        memory_bytes: 1,
        stack_bytes: 1,
        output_bytes: 1,
    };

    const fn ms(milliseconds: u64) -> Duration {
        Duration::from_millis(milliseconds)
    }

    fn busy(wall_ms: u64, cpu_ms: u64) -> UsageSample {
        UsageSample {
            wall: ms(wall_ms),
            cpu: Some(ms(cpu_ms)),
            resident_memory: None,
            activity: Activity::Busy,
        }
    }

    fn asleep(wall_ms: u64, cpu_ms: u64, run_queue_ms: u64) -> UsageSample {
        let activity = Activity::Asleep { run_queue_time: ms(run_queue_ms) };
        UsageSample { activity, ..busy(wall_ms, cpu_ms) }
    }

    /// Simulates five minutes of a run, and returns the wall-clock time in milliseconds at which
    /// it first exceeds [`LIMITS`]. `sample_at` gives the sample for each wall-clock time.
    fn stop_time(interval_ms: u64, sample_at: impl Fn(u64) -> UsageSample) -> Option<u64> {
        let mut meter = UsageMeter::default();
        for wall_ms in (interval_ms..=300_000).step_by(interval_ms as usize) {
            meter.record(sample_at(wall_ms));
            if LIMITS.are_exceeded_by(&meter.usage) {
                return Some(wall_ms);
            }
        }
        None
    }

    #[test]
    fn a_sleeping_program_is_stopped_on_time_even_if_samples_are_rare() {
        assert_eq!(stop_time(10, |wall| asleep(wall, 0, 0)), Some(3020));
        assert_eq!(stop_time(200, |wall| asleep(wall, 0, 900)), Some(3400));
    }

    #[test]
    fn a_busy_program_is_stopped_when_its_cpu_time_is_used_up() {
        assert_eq!(stop_time(10, |wall| busy(wall, wall)), Some(1310));
        assert_eq!(stop_time(10, |wall| busy(wall, wall / 10)), Some(13_010));
    }

    #[test]
    fn time_spent_waiting_for_a_cpu_is_not_counted() {
        assert_eq!(stop_time(10, |wall| busy(wall, wall / 1000)), None);
        // This holds even if every sample happens to be taken during a short sleep.
        assert_eq!(stop_time(100, |wall| asleep(wall, wall / 1000, wall - wall / 500)), None);
    }

    #[test]
    fn a_long_pause_of_the_machine_counts_as_one_short_gap() {
        let mut meter = UsageMeter::default();
        meter.record(asleep(10, 1, 0));
        meter.record(asleep(3_600_000, 1, 0));

        assert_eq!(meter.usage.sleep_time, MAX_COUNTED_GAP);
        assert!(!meter.is_starved(&LIMITS));
    }

    #[test]
    fn a_program_that_never_gets_a_cpu_eventually_counts_as_starved() {
        let mut meter = UsageMeter::default();
        let starved_at_second = (1..3000).find(|second| {
            meter.record(busy(second * 1000, 0));
            meter.is_starved(&LIMITS)
        });

        assert!(starved_at_second.unwrap() >= 600);
    }
}
