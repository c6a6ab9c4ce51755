//! Wrappers for system calls that only Linux has. The code that reads `/proc` is in `procfs`.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter};
use std::num::NonZeroU64;
use std::os::fd::AsRawFd;
use std::path::PathBuf;

use rustix::fs::{
    Advice, MemfdFlags, OFlags, StatVfs, StatVfsMountFlags, fadvise, fcntl_setfl, memfd_create,
};
use rustix::io::{FdFlags, fcntl_setfd};
use rustix::process::{Pid, getpid, set_child_subreaper};

/// The unit of `ru_maxrss`, in bytes. Linux reports that field in KiB.
pub const MAX_RSS_UNIT: u64 = 1024;

/// Returns a path that runs this executable, even if its file has been replaced since it started.
pub fn own_executable() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

/// Creates a file that has no name and disappears when it is closed. It is in memory if possible.
pub fn anonymous_file() -> io::Result<File> {
    match memfd_create("input", MemfdFlags::CLOEXEC) {
        Ok(descriptor) => Ok(File::from(descriptor)),
        Err(_) => tempfile::tempfile(),
    }
}

/// Makes this process the parent of any of its descendants that become orphans, so that none of
/// them can escape being measured and killed.
pub fn become_subreaper() {
    let _ = set_child_subreaper(Some(getpid()));
}

/// Returns true if the file system is mounted with the `noexec` option.
pub fn is_mounted_noexec(stats: &StatVfs) -> bool {
    stats.f_flag.contains(StatVfsMountFlags::NOEXEC)
}

/// Asks the kernel to start loading the first `bytes` of a file from disk, and does not wait.
///
/// It takes a function that opens the file, so that systems without read-ahead can skip opening it.
pub fn read_ahead(open: impl FnOnce() -> io::Result<File>, bytes: u64) {
    if let Ok(file) = open() {
        let _ = fadvise(file, 0, NonZeroU64::new(bytes), Advice::WillNeed);
    }
}

/// Makes the kernel kill a program's process group when its supervisor dies. This works even if
/// the judge and the supervisor are both killed with SIGKILL.
///
/// It is a pipe whose read end is set up for signal-driven I/O, with SIGKILL as the signal.
/// Programs inherit the read end, and only the supervisor has the write end. The kernel sends the
/// signal when the write end is closed.
pub struct KillSwitch {
    reader: PipeReader,
    _writer: PipeWriter,
}

impl KillSwitch {
    /// Creates the pipe. It kills nothing until [`KillSwitch::set_target`] is called.
    pub fn new() -> io::Result<KillSwitch> {
        /// The `fcntl` command that chooses the signal. The `libc` crate does not define it.
        const F_SETSIG: libc::c_int = 10;

        let (reader, writer) = io::pipe()?;
        // Clearing the close-on-exec flag lets programs inherit the read end.
        fcntl_setfd(&reader, FdFlags::empty())?;

        let kill_switch = KillSwitch { reader, _writer: writer };
        kill_switch.fcntl(F_SETSIG, libc::SIGKILL);
        let _ = fcntl_setfl(&kill_switch.reader, OFlags::ASYNC);
        Ok(kill_switch)
    }

    /// Chooses the process group to kill, in place of the previous one.
    pub fn set_target(&self, process_group: Pid) {
        // A negative owner means a process group rather than a single process.
        self.fcntl(libc::F_SETOWN, -process_group.as_raw_pid());
    }

    #[expect(unsafe_code, reason = "F_SETSIG and F_SETOWN have no safe interface.")]
    fn fcntl(&self, command: libc::c_int, value: libc::c_int) {
        // SAFETY: The descriptor is open, and both commands that are passed here take an integer
        // rather than a pointer.
        unsafe { libc::fcntl(self.reader.as_raw_fd(), command, value) };
    }
}
