//! Manages the resource limits (`ulimit`) that programs inherit from their supervisor.
//!
//! A verdict should not depend on the user's shell settings, so the supervisor raises its soft
//! limits as far as it can. It cannot raise a hard limit. When one may have caused a crash, the
//! judge reports that instead of blaming the program.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::kernel;
use crate::os::interrupt::SIGNAL_EXIT_CODE_BASE;
use crate::os::process::{Interference, ProcessLimits, Usage};
use crate::os::stack::MAX_STACK_RLIMIT;

/// The number of open files that programs normally expect to be allowed. The limit is not raised
/// further, because that would slow down programs that close every possible descriptor.
const MIN_OPEN_FILES: u64 = 1024;

/// rustix represents the absence of a limit as `None`.
const UNLIMITED: Option<u64> = None;

/// Returns the number of files that this process may have open at once.
pub fn open_file_limit() -> usize {
    getrlimit(Resource::Nofile).current.map_or(usize::MAX, |limit| limit as usize)
}

/// The resource limits of a supervisor process.
pub struct Rlimits {
    /// The stack size of the previous run, which saves setting the same limit again.
    stack_size: u64,
    /// The value of [`kernel::oom_kill_count`] when it was last read.
    oom_kill_count: u64,
}

impl Rlimits {
    /// Raises the soft limits of this process that could make a correct program fail, and turns
    /// off core dumps, which would litter the user's directory.
    pub fn raise_soft_limits() -> Rlimits {
        use Resource::{As, Core, Cpu, Data, Fsize, Nofile, Nproc};

        for resource in [As, Cpu, Data, Fsize, Nproc] {
            set_soft_limit(resource, UNLIMITED);
        }
        if getrlimit(Nofile).current.is_some_and(|limit| limit < MIN_OPEN_FILES) {
            set_soft_limit(Nofile, Some(MIN_OPEN_FILES));
        }
        set_soft_limit(Core, Some(0));
        Rlimits { stack_size: 0, oom_kill_count: kernel::oom_kill_count() }
    }

    /// Lets the programs that are started from now on use a stack of `bytes`.
    pub fn set_stack_size(&mut self, bytes: u64) {
        let bytes = bytes.min(MAX_STACK_RLIMIT);
        if bytes == self.stack_size {
            return;
        }
        self.stack_size = bytes;

        // Each thread reserves as much address space as the stack limit, but only a few MB if the
        // stack is unlimited. So where a large reservation could stop a thread from starting, the
        // stack is made unlimited. The memory limit still bounds it.
        let reservation_may_fail =
            address_space_limit().is_some() || !kernel::can_reserve_thread_stacks(bytes);
        if reservation_may_fail && hard_limit(Resource::Stack) == UNLIMITED {
            set_soft_limit(Resource::Stack, UNLIMITED);
        } else {
            set_soft_limit(Resource::Stack, Some(bytes));
        }
    }

    /// Returns what, other than the program itself, may have made it end with the failure `status`.
    pub fn explain_failure(
        &mut self,
        status: ExitStatus,
        usage: &Usage,
        limits: &ProcessLimits,
    ) -> Option<Interference> {
        // If the program was run through a shell, its signal shows in the exit code of the shell.
        let signal = match status.signal() {
            Some(signal) => signal,
            None => status.code()? - i32::from(SIGNAL_EXIT_CODE_BASE),
        };
        if signal == libc::SIGKILL && self.oom_killer_ran_since_last_check() {
            return Some(Interference::OutOfMemory);
        }

        let ulimit_flag = match signal {
            libc::SIGKILL | libc::SIGXCPU if reached_hard_cpu_limit(usage) => "-t",
            libc::SIGXFSZ if hard_limit(Resource::Fsize).is_some() => "-f",
            libc::SIGSEGV | libc::SIGBUS | libc::SIGABRT
                if may_have_reached_hard_stack_limit(usage, limits) =>
            {
                "-s"
            }
            // A failed allocation can end a program in any way.
            _ => {
                address_space_limit().filter(|limit| limit.bytes < limits.memory_bytes)?.ulimit_flag
            }
        };
        Some(Interference::InheritedLimit(format!("ulimit {ulimit_flag}")))
    }

    fn oom_killer_ran_since_last_check(&mut self) -> bool {
        let previous_count = self.oom_kill_count;
        self.oom_kill_count = kernel::oom_kill_count();
        self.oom_kill_count > previous_count
    }
}

/// Returns true if the program's CPU time, rounded up to a whole second, reached the hard limit.
fn reached_hard_cpu_limit(usage: &Usage) -> bool {
    let seconds_used = usage.cpu_or_wall_time().as_secs() + 1;
    hard_limit(Resource::Cpu).is_some_and(|limit| limit <= seconds_used)
}

/// Returns true if the hard limit denied the program its full stack, and the program used enough
/// memory to have filled the smaller stack.
fn may_have_reached_hard_stack_limit(usage: &Usage, limits: &ProcessLimits) -> bool {
    let Some(limit) = hard_limit(Resource::Stack) else {
        return false;
    };
    limit < limits.stack_bytes.min(MAX_STACK_RLIMIT)
        && usage.peak_memory.is_some_and(|peak| peak >= limit)
}

/// A hard limit on how much memory a process may map. Limits are ordered by their size.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct AddressSpaceLimit {
    bytes: u64,
    /// The flag of `ulimit` that controls this limit.
    ulimit_flag: &'static str,
}

/// Returns the lower of the hard limits on virtual memory and on data size, if either is set.
fn address_space_limit() -> Option<AddressSpaceLimit> {
    [(Resource::As, "-v"), (Resource::Data, "-d")]
        .into_iter()
        .filter_map(|(resource, ulimit_flag)| {
            Some(AddressSpaceLimit { bytes: hard_limit(resource)?, ulimit_flag })
        })
        .min()
}

/// Returns the hard limit on `resource`, or [`UNLIMITED`].
fn hard_limit(resource: Resource) -> Option<u64> {
    getrlimit(resource).maximum
}

/// Sets the soft limit on `resource` to `requested`, or to the hard limit if that is lower.
fn set_soft_limit(resource: Resource, requested: Option<u64>) {
    let maximum = hard_limit(resource);
    let current = match (requested, maximum) {
        (Some(requested), Some(maximum)) => Some(requested.min(maximum)),
        (limit, UNLIMITED) | (UNLIMITED, limit) => limit,
    };
    let _ = setrlimit(resource, Rlimit { current, maximum });
}
