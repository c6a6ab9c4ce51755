//! Measures, kills and reaps a running program and all its descendants.

use std::collections::HashMap;
use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use rustix::io::Errno;
use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::kernel;
use super::process_info::ProcessInfo;
use crate::os::meter::{Activity, SAMPLE_INTERVAL, UsageMeter, UsageSample};
use crate::os::process::{ProcessLimits, Usage};

const FAST_SAMPLING_FACTOR: u32 = 20;

/// A program whose limit is above this time is sampled this many times less often.
const GENEROUS_CPU_TIME: Duration = Duration::from_secs(30);
const SLOW_SAMPLING_FACTOR: u32 = 10;

const KILL_RETRY_INTERVAL: Duration = Duration::from_micros(200);

/// The main process of a program and all its descendants. Dropping the tree kills them.
///
/// It treats every child of the current process as part of the program, so only a supervisor can
/// use it, and only for one program at a time.
pub struct ProcessTree {
    main_pid: Pid,
    main_status: Option<ExitStatus>,
    /// The CPU time of the processes that the supervisor has reaped, including the processes that
    /// they reaped in turn.
    reaped_cpu: Duration,
    reaped_peak_memory: u64,
    /// The CPU time of each process when it was last sampled, keyed by its ID and start time. This
    /// is the only record of a finished process whose parent ignores SIGCHLD.
    last_sampled_cpu: HashMap<(Pid, u64), Duration>,
    any_ignored_sigchld: bool,
    /// Whether any sample found one of the processes stopped by a signal.
    pub was_suspended: bool,
    kill_attempted: bool,
}

#[derive(PartialEq, Eq)]
enum ReapResult {
    Reaped,
    AllStillRunning,
    NoChildren,
}

impl ProcessTree {
    /// The main process must be a child of this process, and the leader of its own process group.
    pub fn new(main_pid: Pid) -> ProcessTree {
        ProcessTree {
            main_pid,
            main_status: None,
            reaped_cpu: Duration::ZERO,
            reaped_peak_memory: 0,
            last_sampled_cpu: HashMap::new(),
            any_ignored_sigchld: false,
            was_suspended: false,
            kill_attempted: false,
        }
    }

    pub fn main_process_has_exited(&mut self) -> bool {
        while self.main_status.is_none() {
            if self.try_reap_child() != ReapResult::Reaped {
                return false;
            }
        }
        true
    }

    /// Whether the main process has exited and has left no descendant.
    pub fn has_ended(&mut self) -> bool {
        self.main_process_has_exited() && self.try_reap_child() == ReapResult::NoChildren
    }

    /// Returns the time to wait before the next sample.
    ///
    /// It is shorter once a process ignores SIGCHLD, because the children of that process can only
    /// be measured while they are alive. It is longer under generous limits, such as a compiler's,
    /// because sampling several processes takes about a tenth of a core. In a dialogue it is not
    /// longer, because the judge must notice soon that a program is waiting.
    pub fn sample_interval(&self, limits: &ProcessLimits, meter: &UsageMeter) -> Duration {
        if self.any_ignored_sigchld {
            SAMPLE_INTERVAL / FAST_SAMPLING_FACTOR
        } else if limits.cpu_time > GENEROUS_CPU_TIME && !meter.measures_a_dialogue() {
            SAMPLE_INTERVAL * SLOW_SAMPLING_FACTOR
        } else {
            SAMPLE_INTERVAL
        }
    }

    pub fn sample(&mut self, started: Instant, usage_so_far: &Usage) -> UsageSample {
        let processes = kernel::list_process_tree(self.main_pid);

        let mut accounted_cpu = self.reaped_cpu;
        for process in &processes {
            accounted_cpu += process.cpu + process.reaped_cpu;
            self.last_sampled_cpu.insert((process.pid, process.start_time), process.cpu);
            self.any_ignored_sigchld |= process.ignores_sigchld;
            self.was_suspended |= process.is_suspended;
        }
        // Each total can be too low. The kernel's accounts miss the children of a process that
        // ignores SIGCHLD, and the samples miss whatever a process used after its last sample.
        let cpu = accounted_cpu.max(self.last_sampled_cpu.values().sum());

        let resident_memory = Some(self.resident_memory(&processes, usage_so_far.peak_memory));
        let activity = if processes.iter().any(|process| process.is_busy) {
            Activity::Busy
        } else {
            Activity::Asleep { run_queue_time: processes.iter().map(kernel::run_queue_time).sum() }
        };
        UsageSample { wall: started.elapsed(), cpu: Some(cpu), resident_memory, activity }
    }

    /// A plain sum counts shared pages more than once. The exact figure is slow to get, so it is
    /// only read when the sum would set a new peak.
    fn resident_memory(&self, processes: &[ProcessInfo], peak_so_far: Option<u64>) -> u64 {
        let sum = processes.iter().map(|process| process.resident_memory).sum();
        if processes.len() <= 1 || peak_so_far.is_some_and(|peak| sum <= peak) {
            return sum;
        }

        let first_reading = read_memory(processes);
        let second_reading = read_memory(&kernel::list_process_tree(self.main_pid));
        // The shares of short-lived processes are lost, but no total is below its largest process.
        let largest = processes.iter().map(|process| process.resident_memory).max();
        memory_in_both(&first_reading, &second_reading).max(largest.unwrap_or(0))
    }

    pub fn finish(&mut self, usage: &mut Usage) -> io::Result<ExitStatus> {
        self.kill_all()?;
        usage.cpu_time = usage.cpu_time.max(Some(self.reaped_cpu));
        usage.peak_memory = usage.peak_memory.max(Some(self.reaped_peak_memory));
        Ok(self.main_status.unwrap_or(ExitStatus::from_raw(libc::SIGKILL)))
    }

    fn kill_all(&mut self) -> io::Result<()> {
        if std::mem::replace(&mut self.kill_attempted, true) {
            return Ok(());
        }

        let _ = kill_process_group(self.main_pid, Signal::KILL);
        // The supervisor adopts orphans, so it has children until the last descendant is gone.
        loop {
            match self.try_reap_child() {
                ReapResult::Reaped => {}
                ReapResult::NoChildren => return Ok(()),
                ReapResult::AllStillRunning => {
                    self.kill_each_process()?;
                    std::thread::sleep(KILL_RETRY_INTERVAL);
                }
            }
        }
    }

    /// Sends SIGKILL to each process by its ID, which also reaches those that left the group.
    fn kill_each_process(&self) -> io::Result<()> {
        let mut permission_denied = false;
        for process in kernel::list_process_tree(self.main_pid) {
            permission_denied |= kill_process(process.pid, Signal::KILL) == Err(Errno::PERM);
        }
        if permission_denied {
            let message = "it left a process running that you do not have permission to kill";
            return Err(io::Error::other(message));
        }
        Ok(())
    }

    #[expect(unsafe_code, reason = "Only `wait4` reports the time and memory of a single child.")]
    fn try_reap_child(&mut self) -> ReapResult {
        const ANY_CHILD: libc::pid_t = -1;

        let mut status = 0;
        // SAFETY: `rusage` contains only integers, so all zeros is a valid value.
        let mut rusage: libc::rusage = unsafe { std::mem::zeroed() };
        // SAFETY: Both pointers refer to live values of the types that `wait4` writes.
        let pid = unsafe { libc::wait4(ANY_CHILD, &mut status, libc::WNOHANG, &mut rusage) };
        if pid == 0 {
            return ReapResult::AllStillRunning;
        }
        if pid < 0 {
            // The signal handlers use SA_RESTART, so the only possible error is ECHILD.
            return ReapResult::NoChildren;
        }

        let peak_memory = rusage.ru_maxrss as u64 * kernel::MAX_RSS_UNIT;
        self.reaped_peak_memory = self.reaped_peak_memory.max(peak_memory);
        self.reaped_cpu += to_duration(rusage.ru_utime) + to_duration(rusage.ru_stime);
        if pid == self.main_pid.as_raw_pid() && self.main_status.is_none() {
            self.main_status = Some(ExitStatus::from_raw(status));
        }
        ReapResult::Reaped
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        let _ = self.kill_all();
    }
}

/// The share of each process in the resident memory of a program, in bytes.
type MemoryReading = HashMap<Pid, u64>;

fn read_memory(processes: &[ProcessInfo]) -> MemoryReading {
    processes.iter().map(|process| (process.pid, kernel::proportional_memory(process))).collect()
}

/// Adds up the lower of the two shares of each process that is in both readings.
///
/// The processes are read one after another. When one exits, its pages pass to the others, so one
/// reading can count them twice. A process that is still there for the second reading held its
/// pages throughout the first.
fn memory_in_both(first: &MemoryReading, second: &MemoryReading) -> u64 {
    first.iter().filter_map(|(pid, &share)| Some(share.min(*second.get(pid)?))).sum()
}

fn to_duration(time: libc::timeval) -> Duration {
    Duration::from_secs(time.tv_sec as u64) + Duration::from_micros(time.tv_usec as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pages_count_once_although_a_process_exits_during_each_reading() {
        let reading = |shares: &[(i32, u64)]| -> MemoryReading {
            shares.iter().map(|&(pid, share)| (Pid::from_raw(pid).unwrap(), share)).collect()
        };
        // Three processes share 60 bytes. Each child exits just after it has been read.
        let first = reading(&[(3, 20), (2, 30), (1, 30)]);
        let second = reading(&[(2, 30), (1, 60)]);
        assert_eq!(memory_in_both(&first, &second), 60);
    }
}
