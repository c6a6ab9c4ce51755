//! What Linux does its own way.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::DirEntryExt;
use std::path::PathBuf;
use std::time::Duration;

use bstr::ByteSlice;
use rustix::fs::{MemfdFlags, memfd_create};
use rustix::process::{Pid, getpid, set_child_subreaper};

/// `ru_maxrss` counts KiB.
pub const MAX_RSS_UNIT: u64 = 1024;

/// This executable, even if its file has been replaced since it started.
pub fn own_executable() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

pub fn anonymous_file() -> io::Result<File> {
    Ok(memfd_create("input", MemfdFlags::CLOEXEC)?.into())
}

/// Makes a program's orphans children of this process, so that what they used can be counted.
pub fn adopt_orphans() {
    let _ = set_child_subreaper(Some(getpid()));
}

/// The resident bytes of some processes, with each shared page counted once. It is slow.
pub fn resident_once(processes: &[Pid]) -> Option<u64> {
    let share = |pid: &Pid| {
        let totals = fs::read_to_string(format!("/proc/{pid}/smaps_rollup")).ok()?;
        let (_, rest) = totals.split_once("\nPss:")?;
        rest.split_whitespace().next()?.parse::<u64>().ok()
    };
    processes.iter().filter_map(share).reduce(|a, b| a + b).map(|kibibytes| kibibytes << 10)
}

/// Finds a program's processes in `/proc`.
#[derive(Default)]
pub struct Watch {
    /// Other people's processes, which need not be read again. The inode tells a process from a
    /// later one with its number.
    strangers: HashSet<(Pid, u64)>,
}

impl Watch {
    /// Brings `members` up to date with the group of `leader` and its members' children. Gives
    /// their CPU time and resident bytes.
    pub fn look(&mut self, leader: Pid, members: &mut Vec<Pid>) -> (Duration, u64) {
        let known = std::mem::take(members);
        let strangers = std::mem::take(&mut self.strangers);
        let (mut ticks, mut pages) = (0, 0);
        for entry in fs::read_dir("/proc").into_iter().flatten().flatten() {
            let Some(pid) =
                entry.file_name().to_str().and_then(|name| Pid::from_raw(name.parse().ok()?))
            else {
                continue;
            };
            let identity = (pid, entry.ino());
            let belongs = |stat: &Stat| {
                pid == leader
                    || stat.group == Some(leader)
                    || known.contains(&pid)
                    || stat.parent.is_some_and(|parent| members.contains(&parent))
            };
            let unknown = pid == leader || !strangers.contains(&identity);
            match unknown.then(|| Stat::of(pid)).flatten().filter(belongs) {
                Some(stat) => {
                    members.push(pid);
                    ticks += stat.ticks;
                    pages += stat.pages;
                }
                None => drop(self.strangers.insert(identity)),
            }
        }
        let cpu = Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second());
        (cpu, pages * rustix::param::page_size() as u64)
    }
}

struct Stat {
    parent: Option<Pid>,
    group: Option<Pid>,
    /// CPU time, with that of the children it has reaped.
    ticks: u64,
    pages: u64,
}

impl Stat {
    fn of(pid: Pid) -> Option<Stat> {
        let line = fs::read(format!("/proc/{pid}/stat")).ok()?;
        // The second field is a name in brackets that may hold anything.
        let (_, rest) = line.rsplit_once_str(")")?;
        let fields: Vec<&str> = rest.to_str().ok()?.split_whitespace().collect();
        // Numbered as in proc_pid_stat(5).
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        let pid = |number| Pid::from_raw(field(number)?.try_into().ok()?);
        Some(Stat {
            parent: pid(4),
            group: pid(5),
            ticks: (14..=17).filter_map(field).sum(),
            pages: field(24)?,
        })
    }
}
