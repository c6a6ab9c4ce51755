//! Wrappers for system calls that only Linux has. The code that reads `/proc` is in `procfs`.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, PipeReader, PipeWriter};
use std::num::NonZeroU64;
use std::os::fd::{AsFd, AsRawFd};
use std::path::PathBuf;
use std::sync::LazyLock;

use landlock::{
    ABI, Access, AccessFs, AccessNet, BitFlags, CompatLevel, Compatible, PathBeneath, Ruleset,
    RulesetAttr, RulesetCreatedAttr, RulesetError,
};
use rustix::fs::{
    Advice, MemfdFlags, Mode, OFlags, StatVfs, StatVfsMountFlags, fadvise, fcntl_setfl,
    memfd_create, open,
};
use rustix::io::{FdFlags, fcntl_setfd};
use rustix::process::{Pid, getpid, set_child_subreaper};

use crate::os::process::Rights;

/// The unit of `ru_maxrss`, in bytes. Linux reports that field in KiB.
pub const MAX_RSS_UNIT: u64 = 1024;

/// The `fcntl` command that chooses the signal for a file's events. The `libc` crate lacks it.
const F_SETSIG: libc::c_int = 10;

/// Returns a path that runs this executable, even if its file has been replaced since it started.
pub fn own_executable() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

/// Creates a file that has no name and disappears when it is closed. It is in memory if possible.
pub fn anonymous_file() -> io::Result<File> {
    memfd_create("input", MemfdFlags::CLOEXEC).map(File::from).or_else(|_| tempfile::tempfile())
}

/// Makes this process the parent of any of its descendants that become orphans, so that none of
/// them can escape being measured and killed.
pub fn become_subreaper() {
    let _ = set_child_subreaper(Some(getpid()));
}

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
    pub fn new() -> io::Result<KillSwitch> {
        let (reader, writer) = io::pipe()?;
        // Clearing the close-on-exec flag lets programs inherit the read end.
        fcntl_setfd(&reader, FdFlags::empty())?;
        fcntl(&reader, F_SETSIG, libc::SIGKILL);
        let _ = fcntl_setfl(&reader, OFlags::ASYNC);
        Ok(KillSwitch { reader, _writer: writer })
    }

    pub fn set_target(&self, process_group: Pid) {
        // A negative owner means a process group rather than a single process.
        fcntl(&self.reader, libc::F_SETOWN, -process_group.as_raw_pid());
    }
}

/// Protects a file that a program gets as its standard input.
///
/// Opening `/dev/stdin` opens the file behind it again, so a program that does this for writing
/// would empty the file. The guard is a read lease: any process that opens the file for writing has
/// to wait, and this process receives SIGCHLD. The lease ends when the guard and every other
/// descriptor of the open file are closed.
pub struct WriteGuard(File);

impl WriteGuard {
    /// Returns `None` if the kernel grants no lease, as for another user's file or one on NFS.
    pub fn new(file: &File) -> Option<WriteGuard> {
        let file = file.try_clone().ok()?;
        let is_granted = fcntl(&file, F_SETSIG, libc::SIGCHLD) == 0
            && fcntl(&file, libc::F_SETLEASE, libc::F_RDLCK) == 0;
        is_granted.then_some(WriteGuard(file))
    }

    pub fn has_stopped_a_writer(&self) -> bool {
        fcntl(&self.0, libc::F_GETLEASE, 0) != libc::F_RDLCK
    }
}

#[expect(unsafe_code, reason = "The commands for signals and leases have no safe interface.")]
fn fcntl(file: impl AsFd, command: libc::c_int, value: libc::c_int) -> libc::c_int {
    // SAFETY: The descriptor is open, and no command that is passed here takes a pointer.
    unsafe { libc::fcntl(file.as_fd().as_raw_fd(), command, value) }
}

pub fn can_confine() -> bool {
    static HAS_LANDLOCK: LazyLock<bool> = LazyLock::new(|| {
        let ruleset = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
        ruleset.handle_access(AccessFs::ReadFile).and_then(Ruleset::create).is_ok()
    });
    *HAS_LANDLOCK
}

/// Confines this thread, and the processes that it starts, with Landlock. Whatever the running kernel
/// lacks is left out: files need Linux 5.13, truncation 6.2 and TCP 6.7.
pub fn confine_this_thread(rights: &Rights) -> io::Result<()> {
    restrict(rights).map_err(|error| io::Error::other(format!("cannot confine it: {error}")))
}

fn restrict(Rights { writable, readable, also_readable }: &Rights) -> Result<(), RulesetError> {
    let everywhere = [OsString::from("/")];
    let read = BitFlags::from(AccessFs::ReadFile);
    let write = AccessFs::from_write(ABI::V3);

    let mut ruleset = Ruleset::default().handle_access(read | write)?;
    if writable.is_some() {
        ruleset = ruleset.handle_access(AccessNet::from_all(ABI::V4))?;
    }
    let mut ruleset = ruleset.create()?;
    let grants = [
        (readable.as_deref().map_or(&everywhere[..], |paths| paths), read),
        (also_readable, read),
        writable.as_deref().map_or((&everywhere[..], write), |paths| (paths, read | write)),
    ];
    for (paths, access) in grants {
        // A path that has gone needs no rule, and a link must not open up what it leads to.
        let flags = OFlags::PATH | OFlags::NOFOLLOW | OFlags::CLOEXEC;
        for file in paths.iter().flat_map(|path| open(path, flags, Mode::empty())) {
            ruleset = ruleset.add_rule(PathBeneath::new(file, access))?;
        }
    }
    ruleset.restrict_self().map(drop)
}
