//! What macOS does its own way.

use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::time::Duration;

use rustix::process::Pid;

/// `ru_maxrss` counts bytes.
pub const MAX_RSS_UNIT: u64 = 1;

pub fn own_executable() -> io::Result<PathBuf> {
    std::env::current_exe()
}

pub fn anonymous_file() -> io::Result<File> {
    tempfile::tempfile()
}

/// macOS has no way to. Orphans count only as far as the watch has seen them.
pub fn adopt_orphans() {}

/// macOS does not tell which pages are shared.
pub fn resident_once(_: &[Pid]) -> Option<u64> {
    None
}

/// Finds a program's processes with libproc.
pub struct Watch {
    /// Nanoseconds for each unit of CPU time, as a fraction.
    timebase: (u64, u64),
}

impl Default for Watch {
    #[expect(unsafe_code, reason = "the clock's unit has no safe interface")]
    #[allow(deprecated, reason = "libc points to a whole crate for this one call")]
    fn default() -> Watch {
        let mut base = libc::mach_timebase_info { numer: 1, denom: 1 };
        // SAFETY: the pointer leads to a live value of the type that the call writes.
        unsafe { libc::mach_timebase_info(&mut base) };
        Watch { timebase: (base.numer.into(), base.denom.max(1).into()) }
    }
}

impl Watch {
    /// Brings `members` up to date with the group of `leader`. Gives their CPU time and resident
    /// bytes.
    #[expect(unsafe_code, reason = "libproc has no safe interface")]
    pub fn look(&mut self, leader: Pid, members: &mut Vec<Pid>) -> (Duration, u64) {
        let mut pids: [libc::pid_t; 1024] = [0; 1024];
        let size = size_of_val(&pids) as libc::c_int;
        // SAFETY: the call writes at most `size` bytes of process ids into `pids`.
        unsafe { libc::proc_listpgrppids(leader.as_raw_pid(), pids.as_mut_ptr().cast(), size) };
        *members = pids.into_iter().filter_map(Pid::from_raw).collect();

        let (mut time, mut resident) = (0, 0);
        for member in members.iter() {
            // SAFETY: the structure holds only integers, for which all zeros is a value.
            let mut info: libc::rusage_info_v2 = unsafe { std::mem::zeroed() };
            // SAFETY: `info` is the structure that this flavour writes. On failure it stays zero.
            unsafe {
                libc::proc_pid_rusage(
                    member.as_raw_pid(),
                    libc::RUSAGE_INFO_V2,
                    (&raw mut info).cast(),
                )
            };
            time += info.ri_user_time
                + info.ri_system_time
                + info.ri_child_user_time
                + info.ri_child_system_time;
            resident += info.ri_resident_size;
        }
        (Duration::from_nanos(time * self.timebase.0 / self.timebase.1), resident)
    }
}
