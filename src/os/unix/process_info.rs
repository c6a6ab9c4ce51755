//! The facts that the kernel reports about one process, in a form common to Linux and macOS.

use std::time::Duration;

use rustix::process::Pid;

pub struct ProcessInfo {
    pub pid: Pid,
    /// When the process started, in the kernel's own units. It distinguishes the process from a
    /// later one that reuses its ID.
    pub start_time: u64,
    pub cpu: Duration,
    pub reaped_cpu: Duration,
    /// The resident memory in bytes. It is zero between `vfork` and `exec`, while the process
    /// shares the memory of its parent.
    pub resident_memory: u64,
    /// True if the process ignores SIGCHLD. The kernel then discards the resource usage of its
    /// children when they exit.
    pub ignores_sigchld: bool,
    /// True if a signal such as SIGSTOP has stopped the process.
    pub is_suspended: bool,
    /// True if some thread is running, or is waiting for a CPU or a disk.
    pub is_busy: bool,
    /// The directories under `/proc` that describe the live threads of the process.
    #[cfg(target_os = "linux")]
    pub thread_directories: Vec<String>,
}
