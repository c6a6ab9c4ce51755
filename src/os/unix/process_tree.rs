//! A program and its descendants: measuring them, killing them and collecting what they used.

use std::collections::HashMap;
use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use rustix::io::Errno;
use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::kernel;
use crate::os::Usage;
use crate::os::meter::{Activity, SAMPLE_INTERVAL, UsageSample};

pub struct Process {
    pub pid: Pid,
    /// Tells it from a later process with its number.
    pub start: u64,
    pub cpu: Duration,
    /// That of the children that it has reaped.
    pub reaped_cpu: Duration,
    /// Zero while it borrows its parent's memory, between `vfork` and `exec`.
    pub resident: u64,
    pub ignores_children: bool,
    pub suspended: bool,
    /// Whether some thread has a core, or waits for one or for a disk.
    pub busy: bool,
    pub detail: kernel::Detail,
}

pub struct ProcessTree {
    leader: Pid,
    /// Set once the leader has been reaped.
    status: Option<ExitStatus>,
    /// What the children of this process used, with all that they reaped.
    reaped_cpu: Duration,
    reaped_peak: u64,
    /// The CPU time of each process when it was last seen, by its number and start. It is all that
    /// remains of one whose parent ignores SIGCHLD.
    seen: HashMap<(Pid, u64), Duration>,
    ignores_children: bool,
    ended: bool,
    pub was_suspended: bool,
}

impl ProcessTree {
    pub fn new(leader: Pid) -> ProcessTree {
        let (status, reaped_cpu, reaped_peak, seen, ignores_children, ended, was_suspended) =
            Default::default();
        ProcessTree {
            leader,
            status,
            reaped_cpu,
            reaped_peak,
            seen,
            ignores_children,
            ended,
            was_suspended,
        }
    }

    /// Whether the leader has.
    pub fn has_ended(&mut self) -> bool {
        while self.status.is_none() && self.reap() == Reaped::One {}
        self.status.is_some()
    }

    /// The time until the next look. Children that leave no record must be seen alive.
    pub fn tick(&self) -> Duration {
        if self.ignores_children { SAMPLE_INTERVAL / 20 } else { SAMPLE_INTERVAL }
    }

    /// Memory is measured with care only where it may be more than `peak`.
    pub fn look(&mut self, started: Instant, peak: Option<u64>) -> UsageSample {
        let processes = kernel::process_tree(self.leader);
        let mut living = self.reaped_cpu;
        for process in &processes {
            living += process.cpu + process.reaped_cpu;
            self.seen.insert((process.pid, process.start), process.cpu);
            self.ignores_children |= process.ignores_children;
            self.was_suspended |= process.suspended;
        }
        let mut resident = processes.iter().map(|process| process.resident).sum();
        if Some(resident) > peak && processes.len() > 1 {
            // A process that starts or ends while the others are read spoils one reading, not two.
            let again = || kernel::resident_once(&kernel::process_tree(self.leader));
            resident = kernel::resident_once(&processes).min(again());
        }
        let asleep = |process: &Process| (!process.busy).then(|| process.detail.queued());
        let queued: Option<Duration> = processes.iter().map(asleep).sum();
        UsageSample {
            wall: started.elapsed(),
            cpu: Some(living.max(self.seen.values().sum())),
            resident_memory: Some(resident),
            activity: queued
                .map_or(Activity::Busy, |queued| Activity::Asleep { run_queue_time: queued }),
        }
    }

    /// Kills what is left, raises `usage` to the final figures, and gives the leader's status.
    pub fn end(&mut self, usage: &mut Usage) -> io::Result<ExitStatus> {
        self.kill()?;
        usage.cpu = usage.cpu.max(Some(self.reaped_cpu));
        usage.peak_memory = usage.peak_memory.max(Some(self.reaped_peak));
        Ok(self.status.unwrap_or(ExitStatus::from_raw(libc::SIGKILL)))
    }

    /// Orphans become children of this process, so it has children until the last is gone.
    fn kill(&mut self) -> io::Result<()> {
        if std::mem::replace(&mut self.ended, true) {
            return Ok(());
        }
        let _ = kill_process_group(self.leader, Signal::KILL);
        loop {
            match self.reap() {
                Reaped::One => continue,
                Reaped::NoChild => return Ok(()),
                Reaped::NotYet => {}
            }
            let kill = |process: &Process| kill_process(process.pid, Signal::KILL);
            let refused = |process: &&Process| kill(process) == Err(Errno::PERM);
            if kernel::process_tree(self.leader).iter().filter(refused).count() > 0 {
                return Err(io::Error::other("it left a process that this user may not stop"));
            }
            std::thread::sleep(Duration::from_micros(200));
        }
    }

    /// Takes the record of any child that has ended.
    #[expect(unsafe_code, reason = "only wait4 gives one child's time and memory")]
    fn reap(&mut self) -> Reaped {
        let mut status = 0;
        // SAFETY: `rusage` holds only integers, for which all zeros is a value.
        let mut used: libc::rusage = unsafe { std::mem::zeroed() };
        // SAFETY: both pointers lead to live values of the types that wait4 writes.
        let pid = match unsafe { libc::wait4(-1, &mut status, libc::WNOHANG, &mut used) } {
            0 => return Reaped::NotYet,
            // Signal handlers restart the call, so the one error left is that there is no child.
            ..0 => return Reaped::NoChild,
            pid => pid,
        };
        let time =
            |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
        self.reaped_cpu += time(used.ru_utime) + time(used.ru_stime);
        self.reaped_peak = self.reaped_peak.max(used.ru_maxrss as u64 * kernel::MAX_RSS_UNIT);
        if pid == self.leader.as_raw_pid() {
            self.status.get_or_insert(ExitStatus::from_raw(status));
        }
        Reaped::One
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        let _ = self.kill();
    }
}

#[derive(PartialEq, Eq)]
enum Reaped {
    One,
    NotYet,
    NoChild,
}
