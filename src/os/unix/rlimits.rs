//! Manages the resource limits (`ulimit`) that programs inherit from their supervisor.
//!
//! A verdict should not depend on the user's shell settings, so the supervisor raises its soft
//! limits as far as it can. It cannot raise a hard limit. When there is evidence that one made
//! a run fail, the judge reports that instead of blaming the program.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::kernel;
use super::limit_evidence::{FailedRun, HardLimits, NORMAL_OPEN_FILES};
use crate::os::interrupt::SIGNAL_EXIT_CODE_BASE;
use crate::os::output::CapturedOutput;
use crate::os::process::{Interference, ProcessSpec, Usage};
use crate::os::stack::MAX_STACK_RLIMIT;

/// rustix represents the absence of a limit as `None`.
const UNLIMITED: Option<u64> = None;

pub fn open_file_limit() -> usize {
    getrlimit(Resource::Nofile).current.map_or(usize::MAX, |limit| limit as usize)
}

pub struct Rlimits {
    /// The stack size of the previous run, which saves setting the same limit again.
    stack_size: u64,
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
        // A higher limit would slow down programs that close every possible descriptor.
        if getrlimit(Nofile).current.is_some_and(|limit| limit < NORMAL_OPEN_FILES) {
            set_soft_limit(Nofile, Some(NORMAL_OPEN_FILES));
        }
        set_soft_limit(Core, Some(0));
        Rlimits { stack_size: 0, oom_kill_count: kernel::oom_kill_count() }
    }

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
        let is_unlimited = reservation_may_fail && hard_limit(Resource::Stack) == UNLIMITED;
        set_soft_limit(Resource::Stack, if is_unlimited { UNLIMITED } else { Some(bytes) });
    }

    /// Returns what, other than the program itself, may have made it end with the failure `status`.
    pub fn explain_failure(
        &mut self,
        status: ExitStatus,
        usage: &Usage,
        spec: &ProcessSpec,
        output: &CapturedOutput,
    ) -> Option<Interference> {
        // If the program was run through a shell, its signal shows in the exit code of the shell.
        let signal_in_code = status.code().map(|code| code - i32::from(SIGNAL_EXIT_CODE_BASE));
        let signal = status.signal().or(signal_in_code.filter(|&signal| signal > 0));
        if signal == Some(libc::SIGKILL) && self.oom_killer_ran_since_last_check() {
            return Some(Interference::OutOfMemory);
        }

        hard_limits().find_cause(&FailedRun { signal, usage, spec, output }).map(inherited_limit)
    }

    /// A program may wait for ever for a thread or a process that was refused a resource.
    pub fn explain_hang(output: &CapturedOutput) -> Option<Interference> {
        hard_limits().find_reported_refusal(output).map(inherited_limit)
    }

    fn oom_killer_ran_since_last_check(&mut self) -> bool {
        let previous_count = self.oom_kill_count;
        self.oom_kill_count = kernel::oom_kill_count();
        self.oom_kill_count > previous_count
    }
}

fn inherited_limit(ulimit_flag: &str) -> Interference {
    Interference::InheritedLimit(format!("ulimit {ulimit_flag}"))
}

fn hard_limits() -> HardLimits {
    HardLimits {
        address_space: address_space_limit(),
        stack_bytes: hard_limit(Resource::Stack),
        cpu_time: hard_limit(Resource::Cpu).map(Duration::from_secs),
        file_bytes: hard_limit(Resource::Fsize),
        open_files: hard_limit(Resource::Nofile),
        processes: hard_limit(Resource::Nproc),
    }
}

fn address_space_limit() -> Option<(u64, &'static str)> {
    let limits = [(Resource::As, "-v"), (Resource::Data, "-d")];
    limits.into_iter().filter_map(|(resource, flag)| Some((hard_limit(resource)?, flag))).min()
}

fn hard_limit(resource: Resource) -> Option<u64> {
    getrlimit(resource).maximum
}

/// Sets the soft limit on `resource` to `requested`, or to the hard limit if that is lower.
fn set_soft_limit(resource: Resource, requested: Option<u64>) {
    let maximum = hard_limit(resource);
    let current = requested.into_iter().chain(maximum).min();
    let _ = setrlimit(resource, Rlimit { current, maximum });
}
