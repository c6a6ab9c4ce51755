//! The limits that a supervisor inherits and its programs would: lifting them, and owning up to
//! those that cannot be lifted.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::kernel;
use crate::os::stack::MAX_STACK_RLIMIT;
use crate::os::{Interference, ProcessLimits, Usage};

/// The open files that programs are used to. Far more would slow those that close them all.
const OPEN_FILES: u64 = 1024;

pub struct Rlimits {
    /// What the last job asked for.
    stack: u64,
    killed_for_memory: u64,
}

impl Rlimits {
    pub fn lifted() -> Rlimits {
        use Resource::{As, Cpu, Data, Fsize, Nproc};
        [As, Cpu, Data, Fsize, Nproc].into_iter().for_each(|resource| set(resource, None));
        if getrlimit(Resource::Nofile).current.is_some_and(|files| files < OPEN_FILES) {
            set(Resource::Nofile, Some(OPEN_FILES));
        }
        // No core files in the user's folder.
        set(Resource::Core, Some(0));
        Rlimits { stack: 0, killed_for_memory: kernel::killed_for_memory() }
    }

    pub fn set_stack(&mut self, stack: u64) {
        let stack = stack.min(MAX_STACK_RLIMIT);
        if std::mem::replace(&mut self.stack, stack) == stack {
            return;
        }
        // Each thread reserves as much as the limit, or a few MB if there is none. Where that
        // could keep one from starting, the limit on memory bounds the stack instead.
        let scarce = address_space().is_some() || !kernel::can_reserve(stack);
        set(Resource::Stack, Some(stack).filter(|_| !scarce || hard(Resource::Stack).is_some()));
    }

    /// What may have caused a crash, other than the program.
    pub fn interference(
        &mut self,
        status: ExitStatus,
        usage: &Usage,
        limits: &ProcessLimits,
    ) -> Option<Interference> {
        // A shell reports its child's signal as 128 more.
        let signal = status.signal().or(status.code().map(|code| code - 128));
        let below = |resource, wanted: u64| hard(resource).is_some_and(|most| most <= wanted);
        let command = match signal? {
            libc::SIGKILL if self.memory_ran_out() => return Some(Interference::OutOfMemory),
            libc::SIGKILL | libc::SIGXCPU if below(Resource::Cpu, usage.time().as_secs() + 1) => {
                "-t"
            }
            libc::SIGXFSZ if hard(Resource::Fsize).is_some() => "-f",
            libc::SIGSEGV | libc::SIGBUS | libc::SIGABRT
                if below(
                    Resource::Stack,
                    usage.peak_memory?.min(limits.stack.min(MAX_STACK_RLIMIT) - 1),
                ) =>
            {
                "-s"
            }
            _ => address_space().filter(|&(most, _)| most < limits.memory)?.1,
        };
        Some(Interference::Inherited(format!("ulimit {command}")))
    }

    fn memory_ran_out(&mut self) -> bool {
        let now = kernel::killed_for_memory();
        std::mem::replace(&mut self.killed_for_memory, now) < now
    }
}

/// The tighter limit on what a process may map, and its flag.
fn address_space() -> Option<(u64, &'static str)> {
    let limits = [(Resource::As, "-v"), (Resource::Data, "-d")];
    limits.into_iter().filter_map(|(resource, flag)| Some((hard(resource)?, flag))).min()
}

/// `None` is no limit, here and below.
fn hard(resource: Resource) -> Option<u64> {
    getrlimit(resource).maximum
}

fn set(resource: Resource, wanted: Option<u64>) {
    let maximum = hard(resource);
    let current = wanted.into_iter().chain(maximum).min();
    let _ = setrlimit(resource, Rlimit { current, maximum });
}
