//! A program's process group: measuring it, killing it and collecting what it used.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::kernel::{self, Watch};
use crate::os::Usage;

/// How long killed children get to be gone, so that their time and memory can be counted.
const GRACE: Duration = Duration::from_millis(500);

pub struct Group {
    leader: Pid,
    /// Set once the leader has been reaped.
    status: Option<ExitStatus>,
    /// The processes at the last look, which includes children that left the group.
    members: Vec<Pid>,
    reaped: Usage,
    killed: bool,
}

impl Group {
    pub fn new(leader: Pid) -> Group {
        Group { leader, status: None, members: Vec::new(), reaped: Usage::default(), killed: false }
    }

    pub fn leader_has_ended(&mut self) -> bool {
        self.reap_leader(libc::WNOHANG);
        self.status.is_some()
    }

    /// Raises `usage` to what the living processes have used together.
    pub fn look(&mut self, watch: &mut Watch, usage: &mut Usage) {
        let (cpu, resident) = watch.look(self.leader, &mut self.members);
        usage.cpu = usage.cpu.max(cpu);
        if resident > usage.peak {
            // The sum counts the pages that a fork shares once for each process.
            let exact = (self.members.len() > 1).then(|| kernel::resident_once(&self.members));
            usage.peak = usage.peak.max(exact.flatten().unwrap_or(resident));
        }
    }

    /// Kills what is left, raises `usage` to the final figures, and gives the leader's status.
    pub fn end(mut self, usage: &mut Usage) -> ExitStatus {
        self.kill();
        self.reap_leader(0);
        let killed = Instant::now();
        loop {
            match wait(-self.leader.as_raw_pid(), libc::WNOHANG, &mut self.reaped) {
                Waited::Ended(_) => {}
                Waited::Running if killed.elapsed() < GRACE => {
                    std::thread::sleep(Duration::from_micros(200))
                }
                Waited::Running | Waited::NoChild => break,
            }
        }
        // Orphans that left this or an earlier group count for nobody.
        while let Waited::Ended(_) = wait(-1, libc::WNOHANG, &mut Usage::default()) {}
        usage.cpu = usage.cpu.max(self.reaped.cpu);
        usage.peak = usage.peak.max(self.reaped.peak);
        self.status.unwrap_or(ExitStatus::from_raw(libc::SIGKILL))
    }

    fn reap_leader(&mut self, options: libc::c_int) {
        if self.status.is_none()
            && let Waited::Ended(status) = wait(self.leader.as_raw_pid(), options, &mut self.reaped)
        {
            self.status = Some(status);
        }
    }

    fn kill(&mut self) {
        if std::mem::replace(&mut self.killed, true) {
            return;
        }
        let _ = kill_process_group(self.leader, Signal::KILL);
        // The leader's number is another process's to take once it has been reaped.
        let others = self.members.iter().filter(|&&member| member != self.leader);
        for &member in others.chain(self.status.is_none().then_some(&self.leader)) {
            let _ = kill_process(member, Signal::KILL);
        }
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.kill();
        self.reap_leader(0);
    }
}

enum Waited {
    Ended(ExitStatus),
    Running,
    NoChild,
}

/// `wait4`, adding what the reaped process used to `total`.
#[expect(unsafe_code, reason = "only wait4 gives one child's time and memory")]
fn wait(which: libc::pid_t, options: libc::c_int, total: &mut Usage) -> Waited {
    let mut status = 0;
    // SAFETY: `rusage` holds only integers, for which all zeros is a value.
    let mut used: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: both pointers lead to live values of the types that wait4 writes.
    match unsafe { libc::wait4(which, &mut status, options, &mut used) } {
        0 => Waited::Running,
        // Signal handlers restart the call, so the one error left is that there is no such child.
        ..0 => Waited::NoChild,
        _ => {
            let time =
                |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
            total.cpu += time(used.ru_utime) + time(used.ru_stime);
            total.peak = total.peak.max(used.ru_maxrss as u64 * kernel::MAX_RSS_UNIT);
            Waited::Ended(ExitStatus::from_raw(status))
        }
    }
}
