//! What Linux does its own way.

use std::fs::{self, File};
use std::io::{self, PipeReader, PipeWriter};
use std::num::NonZeroU64;
use std::os::fd::AsRawFd;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;

use bstr::ByteSlice;
use rustix::fs::{Advice, MemfdFlags, OFlags, fadvise, fcntl_setfl, memfd_create};
use rustix::io::{FdFlags, fcntl_setfd};
use rustix::param::{clock_ticks_per_second, page_size};
use rustix::process::{Pid, getpid, set_child_subreaper};

use crate::os::unix::process_tree::Process;

/// `ru_maxrss` counts KiB.
pub const MAX_RSS_UNIT: u64 = 1024;

/// This executable, even if its file has been replaced since it started.
pub fn own_executable() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

pub fn anonymous_file() -> io::Result<File> {
    memfd_create("input", MemfdFlags::CLOEXEC).map(File::from).or_else(|_| tempfile::tempfile())
}

/// Makes the orphans among this process's descendants its children, so that none gets away.
pub fn adopt_orphans() {
    let _ = set_child_subreaper(Some(getpid()));
}

/// Whether the system would let several threads each reserve this much.
pub fn can_reserve(bytes: u64) -> bool {
    static MOST: LazyLock<u64> = LazyLock::new(|| {
        let strict = number_after("/proc/sys/vm/overcommit_memory", "") == Some(2);
        let half = number_after("/proc/meminfo", "MemTotal:").map_or(u64::MAX, |all| all << 9);
        if strict { 0 } else { half }
    });
    bytes < *MOST
}

/// How many processes the system has killed for want of memory.
pub fn killed_for_memory() -> u64 {
    number_after("/proc/vmstat", "\noom_kill").unwrap_or(0)
}

fn number_after(file: &str, label: &str) -> Option<u64> {
    fs::read_to_string(file).ok()?.split_once(label)?.1.split_whitespace().next()?.parse().ok()
}

/// A pipe whose closing makes the system kill a program's group, even if the judge and its
/// supervisor are both killed. Programs inherit one end; only the supervisor has the other.
pub struct Lifeline(PipeReader, #[expect(dead_code, reason = "it is only held")] PipeWriter);

impl Lifeline {
    pub fn new() -> io::Result<Lifeline> {
        const F_SETSIG: libc::c_int = 10;
        let (theirs, ours) = io::pipe()?;
        fcntl_setfd(&theirs, FdFlags::empty())?;
        let lifeline = Lifeline(theirs, ours);
        lifeline.control(F_SETSIG, libc::SIGKILL);
        let _ = fcntl_setfl(&lifeline.0, OFlags::ASYNC);
        Ok(lifeline)
    }

    pub fn tie(&self, leader: Pid) {
        self.control(libc::F_SETOWN, -leader.as_raw_pid());
    }

    #[expect(unsafe_code, reason = "these two commands have no safe interface")]
    fn control(&self, command: libc::c_int, value: libc::c_int) {
        // SAFETY: the descriptor is open, and both commands take a plain number.
        unsafe { libc::fcntl(self.0.as_raw_fd(), command, value) };
    }
}

/// What else is known of a process.
pub struct Detail {
    /// The folders in `/proc` of its living threads.
    threads: Vec<String>,
}

impl Detail {
    /// How long its threads have waited for a core so far.
    pub fn queued(&self) -> Duration {
        let queued = |thread: &String| {
            let figures = fs::read_to_string(format!("{thread}/schedstat")).ok()?;
            figures.split_whitespace().nth(1)?.parse().ok().map(Duration::from_nanos)
        };
        self.threads.iter().filter_map(queued).sum()
    }
}

/// Every descendant of this process, parents first.
pub fn process_tree(_leader: Pid) -> Vec<Process> {
    let mut found: Vec<Process> = Vec::new();
    let mut waiting: Vec<_> = own_children().into_iter().map(|pid| (pid, None)).collect();
    while let Some((pid, parent_size)) = waiting.pop() {
        let Some(whole) = Stat::at(&format!("/proc/{pid}")) else { continue };
        if found.iter().any(|process| process.pid == pid) {
            continue;
        }
        // A leader that called `pthread_exit` is a zombie, and shows neither state nor memory.
        let stat = |thread: String| Some((Stat::at(&thread).filter(Stat::is_alive)?, thread));
        let (stats, threads): (Vec<Stat>, Vec<String>) =
            threads_of(pid).into_iter().filter_map(stat).unzip();
        let size = stats.first().map(|stat| (stat.field(23), stat.field(24)));
        waiting.extend(children_of(pid, &threads).into_iter().map(|child| (child, size)));

        const NOT_YET_EXECUTED: u64 = 0x40;
        let borrows = whole.field(9) & NOT_YET_EXECUTED != 0 && size == parent_size;
        let ticks = |first| {
            let ticks = whole.field(first) + whole.field(first + 1);
            Duration::from_millis(ticks * 1000 / clock_ticks_per_second())
        };
        found.push(Process {
            pid,
            start: whole.field(22),
            cpu: exact_cpu(pid).unwrap_or_else(|| ticks(14)),
            reaped_cpu: ticks(16),
            resident: size.filter(|_| !borrows).map_or(0, |(_, pages)| pages * page_size() as u64),
            ignores_children: whole.field(33) & 1 << (libc::SIGCHLD - 1) != 0,
            suspended: whole.state() == "T",
            busy: stats.iter().any(|stat| matches!(stat.state(), "R" | "D")),
            detail: Detail { threads },
        });
    }
    found
}

/// The resident bytes of some processes, with each shared page counted once. It is slow.
pub fn resident_once(processes: &[Process]) -> u64 {
    let share = |process: &Process| {
        let totals = format!("{}/smaps_rollup", process.detail.threads.first()?);
        Some(number_after(&totals, "\nPss:").map_or(process.resident, |kibibytes| kibibytes << 10))
    };
    processes.iter().filter(|process| process.resident > 0).filter_map(share).sum()
}

pub fn own_children() -> Vec<Pid> {
    children_of(getpid(), &threads_of(getpid()))
}

fn threads_of(pid: Pid) -> Vec<String> {
    let directory = format!("/proc/{pid}/task");
    numbered(&directory).map(|thread| format!("{directory}/{thread}")).collect()
}

fn children_of(pid: Pid, threads: &[String]) -> Vec<Pid> {
    // Not every kernel keeps these lists.
    if !fs::exists("/proc/thread-self/children").unwrap_or(false) {
        let parent = |child: &Pid| Stat::at(&format!("/proc/{child}")).map(|stat| stat.field(4));
        let pid = u64::try_from(pid.as_raw_pid()).ok();
        return numbered("/proc").filter(|child| parent(child) == pid).collect();
    }
    let list = |thread: &String| fs::read_to_string(format!("{thread}/children")).ok();
    let lists: String = threads.iter().filter_map(list).collect();
    lists.split_whitespace().filter_map(|child| Pid::from_raw(child.parse().ok()?)).collect()
}

fn numbered(directory: &str) -> impl Iterator<Item = Pid> + use<> {
    let entries = fs::read_dir(directory).into_iter().flatten().flatten();
    entries.filter_map(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?))
}

#[expect(unsafe_code, reason = "/proc rounds CPU time to 10 ms, and its clock does not")]
fn exact_cpu(pid: Pid) -> Option<Duration> {
    let (mut clock, mut time) = (0, libc::timespec { tv_sec: 0, tv_nsec: 0 });
    // SAFETY: both pointers lead to live values of the types that the calls write.
    let known = unsafe {
        libc::clock_getcpuclockid(pid.as_raw_pid(), &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0
    };
    known.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

/// The fields of a `stat` file that follow the name.
struct Stat(Vec<String>);

impl Stat {
    fn at(directory: &str) -> Option<Stat> {
        let line = fs::read(format!("{directory}/stat")).ok()?;
        // The name is in brackets, and may hold anything.
        let (_, rest) = line.rsplit_once_str(")")?;
        Some(Stat(rest.to_str().ok()?.split_whitespace().take(31).map(Into::into).collect()))
    }

    fn state(&self) -> &str {
        self.0.first().map_or("", |state| state)
    }

    fn is_alive(&self) -> bool {
        !matches!(self.state(), "Z" | "X")
    }

    /// Numbered as in proc_pid_stat(5).
    fn field(&self, number: usize) -> u64 {
        self.0.get(number - 3).and_then(|field| field.parse().ok()).unwrap_or(0)
    }
}

pub fn forbids_programs(system: &rustix::fs::StatVfs) -> bool {
    system.f_flag.contains(rustix::fs::StatVfsMountFlags::NOEXEC)
}

/// Has the disk start on the first bytes of a file, without waiting for it.
pub fn read_ahead(open: impl FnOnce() -> io::Result<File>, bytes: u64) {
    let _ = open().map(|file| fadvise(file, 0, NonZeroU64::new(bytes), Advice::WillNeed));
}
