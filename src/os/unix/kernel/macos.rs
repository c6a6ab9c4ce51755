//! What macOS does its own way.

use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::time::Duration;

use rustix::process::Pid;

use crate::os::unix::process_tree::Process;

/// `ru_maxrss` counts bytes.
pub const MAX_RSS_UNIT: u64 = 1;

pub fn own_executable() -> io::Result<PathBuf> {
    std::env::current_exe()
}

pub fn anonymous_file() -> io::Result<File> {
    tempfile::tempfile()
}

/// macOS has no way to. Orphans count only as far as they were seen in the program's group.
pub fn adopt_orphans() {}

pub fn own_children() -> Vec<Pid> {
    Vec::new()
}

/// Threads do not take their size from the limit on the stack here.
pub fn can_reserve(_: u64) -> bool {
    true
}

/// macOS keeps no such count.
pub fn killed_for_memory() -> u64 {
    0
}

/// macOS cannot be told to kill a group when a pipe closes.
pub struct Lifeline;

impl Lifeline {
    pub fn new() -> io::Result<Lifeline> {
        Ok(Lifeline)
    }

    pub fn tie(&self, _: Pid) {}
}

/// macOS tells no more of a process.
pub struct Detail;

impl Detail {
    pub fn queued(&self) -> Duration {
        Duration::ZERO
    }
}

/// The leader and its group.
#[expect(unsafe_code, reason = "libproc has no safe interface")]
pub fn process_tree(leader: Pid) -> Vec<Process> {
    let mut pids: [libc::pid_t; 1024] = [0; 1024];
    let size = size_of_val(&pids) as libc::c_int;
    // SAFETY: the call writes at most `size` bytes of process ids into `pids`.
    unsafe { libc::proc_listpgrppids(leader.as_raw_pid(), pids.as_mut_ptr().cast(), size) };
    let others = pids.into_iter().filter_map(Pid::from_raw).filter(|&pid| pid != leader);
    others.chain([leader]).filter_map(process).collect()
}

#[expect(unsafe_code, reason = "libproc has no safe interface")]
#[allow(deprecated, reason = "libc points to a whole crate for the clock's unit")]
fn process(pid: Pid) -> Option<Process> {
    let mut unit = libc::mach_timebase_info { numer: 1, denom: 1 };
    // SAFETY: both structures hold only integers, for which all zeros is a value.
    let (mut used, mut all): (libc::rusage_info_v2, libc::proc_taskallinfo) =
        unsafe { std::mem::zeroed() };
    let (raw, size) = (pid.as_raw_pid(), size_of_val(&all) as libc::c_int);
    // SAFETY: each pointer leads to a live value of the type that its call and flavour write.
    let known = unsafe {
        libc::mach_timebase_info(&mut unit);
        libc::proc_pidinfo(raw, libc::PROC_PIDTASKALLINFO, 0, (&raw mut all).cast(), size);
        libc::proc_pid_rusage(raw, libc::RUSAGE_INFO_V2, (&raw mut used).cast()) == 0
    };
    let time = |units: u64| Duration::from_nanos(units) * unit.numer / unit.denom.max(1);
    known.then(|| Process {
        pid,
        start: used.ri_proc_start_abstime,
        cpu: time(used.ri_user_time + used.ri_system_time),
        reaped_cpu: time(used.ri_child_user_time + used.ri_child_system_time),
        resident: used.ri_resident_size,
        ignores_children: false,
        suspended: all.pbsd.pbi_status == libc::SSTOP,
        busy: all.ptinfo.pti_numrunning > 0,
        detail: Detail,
    })
}

/// macOS does not tell which pages are shared.
pub fn resident_once(processes: &[Process]) -> u64 {
    processes.iter().map(|process| process.resident).sum()
}

/// `statvfs` does not tell here.
pub fn forbids_programs(_: &rustix::fs::StatVfs) -> bool {
    false
}

/// Here only more readers keep a disk busy.
pub fn read_ahead(_: impl FnOnce() -> io::Result<File>, _: u64) {}
