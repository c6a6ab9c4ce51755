//! The macOS versions of the items in `linux` and `procfs`.
//!
//! macOS lacks several of the Linux features, so some of these do nothing. In particular, a process
//! that leaves its program's process group is neither measured nor killed.

use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::ptr;
use std::sync::LazyLock;
use std::time::Duration;

use rustix::fs::StatVfs;
use rustix::process::Pid;

use crate::os::process::{ProcessSpec, Rights};
use crate::os::unix::process_info::ProcessInfo;

/// The unit of `ru_maxrss`, in bytes. macOS reports that field in bytes.
pub const MAX_RSS_UNIT: u64 = 1;

const MAX_LISTED_PROCESSES: usize = 1024;

pub fn own_executable() -> io::Result<PathBuf> {
    std::env::current_exe()
}

pub fn anonymous_file() -> io::Result<File> {
    tempfile::tempfile()
}

pub fn can_confine() -> bool {
    false
}

pub fn confine_this_thread(_rights: &Rights) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Does nothing, because macOS has no subreapers. The usage of an orphan only counts as far as it
/// was sampled in the program's process group.
pub fn become_subreaper() {}

/// Returns an empty list. The list is only used to find adopted orphans, and there are none here.
pub fn own_children() -> Vec<Pid> {
    Vec::new()
}

/// Returns true, because on macOS the stack size of a new thread does not follow the stack limit.
pub fn can_reserve_thread_stacks(_bytes: u64) -> bool {
    true
}

/// Returns zero, because macOS does not count the processes that it kills when memory runs out.
pub fn oom_kill_count() -> u64 {
    0
}

/// Returns false, because `statvfs` does not report the `noexec` option on macOS.
pub fn is_mounted_noexec(_stats: &StatVfs) -> bool {
    false
}

/// Does nothing. On macOS, the judge keeps a slow disk busy only by reading on more threads.
pub fn read_ahead(_open: impl FnOnce() -> io::Result<File>, _bytes: u64) {}

/// A placeholder, because macOS cannot be asked to kill a process group when a pipe closes.
pub struct KillSwitch;

impl KillSwitch {
    pub fn new() -> io::Result<KillSwitch> {
        Ok(KillSwitch)
    }

    pub fn set_target(&self, _process_group: Pid) {}
}

/// Does nothing. On macOS, `/dev/stdin` duplicates the descriptor, which allows only reading.
pub struct WriteGuard;

impl WriteGuard {
    pub fn new(_file: &File) -> Option<WriteGuard> {
        Some(WriteGuard)
    }

    pub fn has_stopped_a_writer(&self) -> bool {
        false
    }
}

/// Returns zero, because macOS does not report how long a thread has waited for a CPU.
pub fn run_queue_time(_process: &ProcessInfo) -> Duration {
    Duration::ZERO
}

/// Returns all the resident memory, because macOS does not report which pages are shared.
pub fn proportional_memory(process: &ProcessInfo) -> u64 {
    process.resident_memory
}

/// Returns the main process of a program and the other members of its process group.
#[expect(unsafe_code, reason = "libproc has no safe interface.")]
pub fn list_process_tree(main_pid: Pid) -> Vec<ProcessInfo> {
    let mut group: [libc::pid_t; _] = [0; MAX_LISTED_PROCESSES];
    let size = size_of_val(&group) as libc::c_int;
    // SAFETY: The call writes at most `size` bytes of process IDs, and `group` has that size.
    unsafe { libc::proc_listpgrppids(main_pid.as_raw_pid(), group.as_mut_ptr().cast(), size) };

    // Unused entries are still zero, which `Pid::from_raw` rejects. The main process is added
    // separately, because it may have left the group.
    let other_pids = group.into_iter().filter_map(Pid::from_raw).filter(|&pid| pid != main_pid);
    other_pids.chain([main_pid]).filter_map(read_process).collect()
}

#[expect(unsafe_code, reason = "libproc has no safe interface.")]
fn read_process(pid: Pid) -> Option<ProcessInfo> {
    let raw_pid = pid.as_raw_pid();

    // SAFETY: The structure contains only integers, so all zeros is a valid value.
    let mut task: libc::proc_taskallinfo = unsafe { std::mem::zeroed() };
    let size = size_of_val(&task) as libc::c_int;
    // SAFETY: `PROC_PIDTASKALLINFO` writes a `proc_taskallinfo`, and `task` is one.
    unsafe {
        libc::proc_pidinfo(raw_pid, libc::PROC_PIDTASKALLINFO, 0, (&raw mut task).cast(), size)
    };

    // SAFETY: The structure contains only integers, so all zeros is a valid value.
    let mut rusage: libc::rusage_info_v2 = unsafe { std::mem::zeroed() };
    // SAFETY: `RUSAGE_INFO_V2` writes a `rusage_info_v2`, and `rusage` is one.
    let status =
        unsafe { libc::proc_pid_rusage(raw_pid, libc::RUSAGE_INFO_V2, (&raw mut rusage).cast()) };
    if status != 0 {
        return None;
    }

    Some(ProcessInfo {
        pid,
        start_time: rusage.ri_proc_start_abstime,
        cpu: ticks_to_duration(rusage.ri_user_time + rusage.ri_system_time),
        reaped_cpu: ticks_to_duration(rusage.ri_child_user_time + rusage.ri_child_system_time),
        resident_memory: rusage.ri_resident_size,
        ignores_sigchld: false,
        is_suspended: task.pbsd.pbi_status == libc::SSTOP,
        is_busy: task.ptinfo.pti_numrunning > 0,
    })
}

/// Converts the kernel's clock ticks, whose length depends on the processor, to a duration.
fn ticks_to_duration(ticks: u64) -> Duration {
    static TICKS_PER_SECOND: LazyLock<u64> = LazyLock::new(|| {
        // If the frequency is unknown, a tick is taken to be as short as on an Intel processor.
        // Samples may then be too low, but the final time comes from `wait4` and is still right.
        timebase_frequency().unwrap_or(1_000_000_000)
    });
    Duration::from_secs_f64(ticks as f64 / *TICKS_PER_SECOND as f64)
}

/// Returns the number of the kernel's clock ticks in a second.
///
/// `mach_timebase_info` cannot be used for this. Under Rosetta it describes the emulated Intel
/// clock, while the kernel still counts CPU time in Arm ticks, which are 41.7 times as long.
#[expect(unsafe_code, reason = "`sysctlbyname` has no safe interface.")]
fn timebase_frequency() -> Option<u64> {
    let mut frequency: u64 = 0;
    let mut size = size_of_val(&frequency);
    // SAFETY: The name ends with a NUL byte. The call writes at most `size` bytes, which is the
    // size of `frequency`, and it sets nothing because the new value is null.
    let status = unsafe {
        let name = c"hw.tbfrequency".as_ptr();
        libc::sysctlbyname(name, (&raw mut frequency).cast(), &mut size, ptr::null_mut(), 0)
    };
    (status == 0 && frequency > 0).then_some(frequency)
}

pub fn spawn(spec: &ProcessSpec, [stdin, stdout, stderr]: [OwnedFd; 3]) -> io::Result<Pid> {
    let mut command = spec.to_command()?;
    command.stdin(stdin).stdout(stdout).stderr(stderr).process_group(0);
    Ok(Pid::from_child(&command.spawn()?))
}
