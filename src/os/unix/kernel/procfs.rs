//! Reads the state of processes and of the machine's memory from `/proc` on Linux.
//!
//! A process can exit at any moment while it is being read, so a missing file is never an error.

use std::fs;
use std::sync::LazyLock;
use std::time::Duration;

use bstr::ByteSlice;
use rustix::param::{clock_ticks_per_second, page_size};
use rustix::process::{Pid, getpid};

use crate::os::unix::process_info::ProcessInfo;

/// Where the process file system is mounted. Tests pass another directory as `root`.
const PROC: &str = "/proc";

/// Returns every descendant of the current process, with each parent before its children.
///
/// The program's main process is not needed to find them, because the supervisor adopts orphans.
pub fn list_process_tree(_main_pid: Pid) -> Vec<ProcessInfo> {
    descendants_of(PROC, getpid())
}

fn descendants_of(root: &str, ancestor: Pid) -> Vec<ProcessInfo> {
    let children = children_of(root, ancestor, &thread_directories(root, ancestor));
    let mut pending: Vec<_> = children.into_iter().map(|pid| (pid, None)).collect();
    let mut processes: Vec<ProcessInfo> = Vec::new();
    while let Some((pid, parent_memory)) = pending.pop() {
        let Some(stat) = Stat::read(&format!("{root}/{pid}")) else { continue };
        // A process is listed twice if it gets a new parent during this walk.
        if processes.iter().any(|process| process.pid == pid) {
            continue;
        }

        // State and memory must come from the threads. If the main thread has called `pthread_exit`,
        // the process shows as a zombie with no memory, although other threads still run.
        let (live_directories, live_threads): (Vec<_>, Vec<_>) = thread_directories(root, pid)
            .into_iter()
            .filter_map(|directory| Stat::read(&directory).map(|thread| (directory, thread)))
            .filter(|(_, thread)| !thread.has_exited)
            .unzip();
        let memory = live_threads.first().map(|thread| thread.memory);
        for child in children_of(root, pid, &live_directories) {
            pending.push((child, memory));
        }

        // A child of `vfork` reports the memory of its parent until it calls `exec`.
        let shares_parent_memory = stat.has_forked_without_exec && memory == parent_memory;
        let resident_pages = match memory {
            Some(memory) if !shares_parent_memory => memory.resident_pages,
            _ => 0,
        };
        processes.push(ProcessInfo {
            pid,
            start_time: stat.start_time,
            cpu: precise_cpu_time(pid).unwrap_or(stat.cpu),
            reaped_cpu: stat.reaped_cpu,
            resident_memory: resident_pages * page_size() as u64,
            ignores_sigchld: stat.ignores_sigchld,
            is_suspended: stat.is_stopped,
            is_busy: live_threads.iter().any(|thread| thread.is_busy),
            thread_directories: live_directories,
        });
    }
    processes
}

pub fn own_children() -> Vec<Pid> {
    let pid = getpid();
    children_of(PROC, pid, &thread_directories(PROC, pid))
}

pub fn run_queue_time(process: &ProcessInfo) -> Duration {
    let time_of_thread = |directory: &String| {
        let schedstat = fs::read_to_string(format!("{directory}/schedstat")).ok()?;
        let nanoseconds = schedstat.split_whitespace().nth(1)?.parse().ok()?;
        Some(Duration::from_nanos(nanoseconds))
    };
    process.thread_directories.iter().filter_map(time_of_thread).sum()
}

/// Returns the resident memory of a process in bytes, with each page divided among the processes
/// that share it. This is its proportional set size (PSS), which the kernel is slow to compute.
pub fn proportional_memory(process: &ProcessInfo) -> u64 {
    if process.resident_memory > 0
        && let Some(directory) = process.thread_directories.first()
        && let Some(kibibytes) = read_number_after(&format!("{directory}/smaps_rollup"), "\nPss:")
    {
        return kibibytes * 1024;
    }
    process.resident_memory
}

/// Returns true if the kernel would let several threads each reserve a stack of `bytes`.
pub fn can_reserve_thread_stacks(bytes: u64) -> bool {
    /// In this mode of `vm.overcommit_memory`, reserved memory counts as if it were all in use.
    const NEVER_OVERCOMMIT: u64 = 2;

    static RESERVATION_LIMIT: LazyLock<u64> = LazyLock::new(|| {
        if read_number_after("/proc/sys/vm/overcommit_memory", "") == Some(NEVER_OVERCOMMIT) {
            return 0;
        }
        let total = read_number_after("/proc/meminfo", "MemTotal:");
        total.map_or(u64::MAX, |kibibytes| kibibytes * 1024 / 2)
    });
    bytes < *RESERVATION_LIMIT
}

/// Returns how many processes the kernel has killed since boot because memory ran out.
pub fn oom_kill_count() -> u64 {
    read_number_after("/proc/vmstat", "\noom_kill").unwrap_or(0)
}

fn read_number_after(path: &str, label: &str) -> Option<u64> {
    // A `status` file starts with the name of the process, which need not be UTF-8.
    let contents = fs::read(path).ok()?;
    let (_, after_label) = contents.split_once_str(label)?;
    after_label.to_str_lossy().split_whitespace().next()?.parse().ok()
}

fn thread_directories(root: &str, pid: Pid) -> Vec<String> {
    let directory = format!("{root}/{pid}/task");
    ids_in(&directory).map(|thread_id| format!("{directory}/{thread_id}")).collect()
}

fn children_of(root: &str, pid: Pid, thread_directories: &[String]) -> Vec<Pid> {
    let mut children = listed_children(root, pid, thread_directories);
    // gVisor also lists every thread of a child. The directory of a thread reports the time and
    // memory of its whole process, which would then be counted once for each thread.
    children.retain(|&child| is_process(root, child));
    children
}

fn is_process(root: &str, id: Pid) -> bool {
    read_number_after(&format!("{root}/{id}/status"), "\nTgid:") == Some(id.as_raw_pid() as u64)
}

/// Returns the IDs that the kernel gives as children of a process. It has a list for each thread.
fn listed_children(root: &str, pid: Pid, thread_directories: &[String]) -> Vec<Pid> {
    // Some kernels are built without those lists, and then every process has to be checked.
    if !fs::exists(format!("{root}/thread-self/children")).unwrap_or(false) {
        let is_child = |candidate: &Pid| {
            Stat::read(&format!("{root}/{candidate}"))
                .is_some_and(|stat| stat.parent == pid.as_raw_pid() as u64)
        };
        return ids_in(root).filter(is_child).collect();
    }

    let mut children = Vec::new();
    for directory in thread_directories {
        if let Ok(list) = fs::read_to_string(format!("{directory}/children")) {
            children.extend(list.split_whitespace().filter_map(parse_pid));
        }
    }
    children
}

fn ids_in(directory: &str) -> impl Iterator<Item = Pid> + use<> {
    let readable_entries = fs::read_dir(directory).into_iter().flatten().flatten();
    readable_entries.filter_map(|entry| parse_pid(entry.file_name().to_str()?))
}

fn parse_pid(text: &str) -> Option<Pid> {
    Pid::from_raw(text.parse().ok()?)
}

/// Returns the CPU time of a process from its CPU clock. `/proc` rounds the same figure to 10 ms.
#[expect(unsafe_code, reason = "The CPU clock of another process has no safe interface.")]
fn precise_cpu_time(pid: Pid) -> Option<Duration> {
    let mut clock_id = 0;
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: Both pointers refer to live values of the types that the calls write.
    let succeeded = unsafe {
        libc::clock_getcpuclockid(pid.as_raw_pid(), &mut clock_id) == 0
            && libc::clock_gettime(clock_id, &mut time) == 0
    };
    succeeded.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct MemorySize {
    virtual_bytes: u64,
    resident_pages: u64,
}

struct Stat {
    has_exited: bool,
    is_busy: bool,
    is_stopped: bool,
    parent: u64,
    has_forked_without_exec: bool,
    cpu: Duration,
    reaped_cpu: Duration,
    start_time: u64,
    memory: MemorySize,
    ignores_sigchld: bool,
}

impl Stat {
    fn read(directory: &str) -> Option<Stat> {
        const PF_FORKNOEXEC: u64 = 0x40;

        let line = fs::read(format!("{directory}/stat")).ok()?;
        // The second field is the command name in parentheses. It can contain any bytes, including
        // spaces and more parentheses.
        let (_, after_name) = line.rsplit_once_str(")")?;
        let fields: Vec<&str> = after_name.to_str().ok()?.split_whitespace().collect();
        // The fields are numbered as in proc_pid_stat(5).
        let text = |field: usize| fields.get(field - 3).copied().unwrap_or_default();
        let number = |field| text(field).parse::<u64>().unwrap_or(0);
        Some(Stat {
            has_exited: matches!(text(3), "Z" | "X"),
            is_busy: matches!(text(3), "R" | "D"),
            is_stopped: text(3) == "T",
            parent: number(4),
            has_forked_without_exec: number(9) & PF_FORKNOEXEC != 0,
            cpu: ticks_to_duration(number(14) + number(15)),
            reaped_cpu: ticks_to_duration(number(16) + number(17)),
            start_time: number(22),
            memory: MemorySize { virtual_bytes: number(23), resident_pages: number(24) },
            ignores_sigchld: number(33) & (1 << (libc::SIGCHLD - 1)) != 0,
        })
    }
}

fn ticks_to_duration(ticks: u64) -> Duration {
    Duration::from_millis(ticks * 1000 / clock_ticks_per_second())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The IDs are above the highest that Linux uses, so no real process has their CPU clocks.
    const SUPERVISOR: i32 = 5_000_000;
    const PROGRAM: [i32; 3] = [5_000_010, 5_000_011, 5_000_012];
    const ITS_CHILD: [i32; 2] = [5_000_020, 5_000_021];

    /// The CPU time in ticks, and the resident memory in pages, of each fake process.
    const USAGE: u64 = 40;

    fn write(path: String, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(path.rsplit_once('/').unwrap().0).unwrap();
        fs::write(path, contents).unwrap();
    }

    /// Writes a process as gVisor shows it. Its ID is the first of `threads`, and each thread has a
    /// top-level directory that describes the whole process.
    fn write_process(root: &str, parent: i32, threads: &[i32], children: &[i32]) {
        // These are the state, the parent, the user time and the resident memory.
        let mut fields = vec!["0".to_owned(); 34];
        fields[3] = "S".to_owned();
        fields[4] = parent.to_string();
        fields[14] = USAGE.to_string();
        fields[24] = USAGE.to_string();
        let fields = fields[3..].join(" ");

        let pid = threads[0];
        for id in threads {
            let status = [b"Name:\t\xff\n", format!("Tgid:\t{pid}\n").as_bytes()].concat();
            write(format!("{root}/{id}/status"), status);
            write(format!("{root}/{id}/stat"), format!("{id} (java) {fields}"));
            for thread in threads {
                let stat = format!("{thread} (java) {fields}");
                write(format!("{root}/{id}/task/{thread}/stat"), stat);
            }
        }
        let children: Vec<String> = children.iter().map(i32::to_string).collect();
        write(format!("{root}/{pid}/task/{pid}/children"), children.join(" "));
    }

    #[test]
    fn threads_that_are_listed_as_children_are_not_counted_as_processes() {
        for has_lists_of_children in [true, false] {
            let directory = tempfile::tempdir().unwrap();
            let root = directory.path().to_str().unwrap();
            write_process(root, 1, &[SUPERVISOR], &PROGRAM);
            write_process(root, SUPERVISOR, &PROGRAM, &ITS_CHILD);
            write_process(root, PROGRAM[0], &ITS_CHILD, &[]);
            if has_lists_of_children {
                write(format!("{root}/thread-self/children"), "");
            }

            let processes = descendants_of(root, Pid::from_raw(SUPERVISOR).unwrap());
            let pids: Vec<i32> = processes.iter().map(|process| process.pid.as_raw_pid()).collect();
            assert_eq!(pids, [PROGRAM[0], ITS_CHILD[0]]);
            let cpu: Duration = processes.iter().map(|process| process.cpu).sum();
            assert_eq!(cpu, ticks_to_duration(2 * USAGE));
            let memory: u64 = processes.iter().map(proportional_memory).sum();
            assert_eq!(memory, 2 * USAGE * page_size() as u64);
        }
    }
}
