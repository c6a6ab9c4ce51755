//! Manages the resource limits (`ulimit`) that programs inherit from their supervisor.
//!
//! A verdict should not depend on the user's shell settings, so the supervisor raises its soft
//! limits as far as it can. It cannot raise a hard limit. When there is evidence that one made
//! a run fail, the judge reports that instead of blaming the program.
//!
//! The kernel does not record that it refused a request, so the evidence is indirect: what the
//! program printed, the signal that ended it, and how close it came to the limit. An exit code
//! alone is never evidence, because compilers and checkers give their answers that way.

use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::ExitStatus;
use std::time::Duration;

use bstr::ByteSlice;
use elf::ElfStream;
use elf::abi::PT_LOAD;
use elf::endian::AnyEndian;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::files::open_nonblocking;
use super::kernel;
use crate::os::interrupt::SIGNAL_EXIT_CODE_BASE;
use crate::os::output::CapturedOutput;
use crate::os::process::{Interference, ProcessSpec, Usage};
use crate::os::stack::MAX_STACK_RLIMIT;

/// rustix represents the absence of a limit as `None`.
const UNLIMITED: Option<u64> = None;

const NORMAL_OPEN_FILES: u64 = 1024;

/// With a lower limit on open files than this, some runtimes crash as they start, with no message.
const MIN_OPEN_FILES: u64 = 32;

/// A limit on processes and threads is nearly always set. A program that reaches a limit of this
/// size or more has itself to blame.
const NORMAL_PROCESSES: u64 = 2048;

/// How much of each end of standard output is searched. The JVM prints its own errors there.
const STDOUT_BYTES_SEARCHED: usize = 4 << 10;

/// What runtimes and tools print when they are refused memory. All phrases are in lower case.
const ALLOCATION_FAILED: &[&str] = &[
    "std::bad_alloc",
    "memoryerror",
    "outofmemory",
    "out of memory",
    "insufficient memory",
    "not enough memory",
    "memory exhausted",
    "memory allocation",
    "allocation failed",
    "malloc failed",
    "cannot allocate",
    "can't allocate",
    "could not allocate",
    "failed to allocate",
    "unable to allocate",
    "could not reserve",
    "failed to reserve",
    "failed to map",
    "mmap failed",
    "fatal process oom",
    "error occurred during initialization of vm",
    "failed to create coreclr",
];

/// What they print when they cannot start a thread or a process. Either needs memory too.
const SPAWN_FAILED: &[&str] = &[
    "resource temporarily unavailable",
    "pthread_create",
    "uv_thread_create",
    "can't start new thread",
    "can't create thread",
    "couldn't create thread",
    "unable to create native thread",
    "failed to create new os thread",
    "cannot fork",
];

/// What they print when the stack that `ulimit -s` controls is full. Java and Go have their own.
const STACK_OVERFLOWED: &[&str] =
    &["has overflowed its stack", "stackoverflowexception", "stack level too deep"];

/// What they print when they cannot open a file. The dynamic loader gives only the error's number.
const OPEN_FAILED: &[&str] = &["too many open files", "shared object file: error 24"];

const WRITE_FAILED: &[&str] = &["file too large", "file size limit exceeded"];

/// What a compiler driver or a shell prints when a memory fault kills one of its children.
const CHILD_FAULTED: &[&str] = &["segmentation fault", "sigsegv"];

/// What it prints when one of its children is killed for its CPU time.
const CHILD_KILLED: &[&str] = &["killed", "sigkill", "cpu time limit exceeded"];

/// A line with one of these phrases is about the heap limit that the judge itself gave a runtime.
const OWN_HEAP_LIMIT_REACHED: &[&str] = &["java heap space", "requested array size", "heap limit"];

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

fn set_soft_limit(resource: Resource, requested: Option<u64>) {
    let maximum = hard_limit(resource);
    let current = requested.into_iter().chain(maximum).min();
    let _ = setrlimit(resource, Rlimit { current, maximum });
}

/// The hard limits of a process. `None` means that there is no limit.
#[derive(Default)]
struct HardLimits {
    /// The lower of the limits on virtual memory and on data size, with its `ulimit` flag.
    address_space: Option<(u64, &'static str)>,
    stack_bytes: Option<u64>,
    cpu_time: Option<Duration>,
    file_bytes: Option<u64>,
    open_files: Option<u64>,
    processes: Option<u64>,
}

struct FailedRun<'a> {
    signal: Option<libc::c_int>,
    usage: &'a Usage,
    /// The command, and the limits that it was meant to have.
    spec: &'a ProcessSpec,
    output: &'a CapturedOutput,
}

impl HardLimits {
    /// Returns the `ulimit` flag of a limit that probably made `run` fail.
    fn find_cause(&self, run: &FailedRun) -> Option<&'static str> {
        if let Some(flag) = self.find_reported_refusal(run.output) {
            Some(flag)
        } else if self.file_bytes.is_some() && run.signal == Some(libc::SIGXFSZ) {
            Some("-f")
        } else if self.cpu_time.is_some_and(|limit| run.ran_out_of_cpu_time(limit)) {
            Some("-t")
        } else if self.stack_bytes.is_some_and(|limit| run.ran_out_of_stack(limit)) {
            Some("-s")
        } else if is_below(self.open_files, MIN_OPEN_FILES) && run.crashed() {
            Some("-n")
        } else {
            let (limit, flag) = self.address_space?;
            run.ran_out_of_address_space(limit).then_some(flag)
        }
    }

    fn find_reported_refusal(&self, output: &CapturedOutput) -> Option<&'static str> {
        if self.file_bytes.is_some() && mentions(output, WRITE_FAILED) {
            Some("-f")
        } else if is_below(self.open_files, NORMAL_OPEN_FILES) && mentions(output, OPEN_FAILED) {
            Some("-n")
        } else if is_below(self.processes, NORMAL_PROCESSES) && mentions(output, SPAWN_FAILED) {
            Some("-u")
        } else {
            // Even a limit above the memory limit can be the cause, because programs reserve far
            // more memory than they use.
            let (_, flag) = self.address_space?;
            (mentions(output, ALLOCATION_FAILED) || mentions(output, SPAWN_FAILED)).then_some(flag)
        }
    }
}

fn is_below(limit: Option<u64>, threshold: u64) -> bool {
    limit.is_some_and(|limit| limit < threshold)
}

impl FailedRun<'_> {
    fn ran_out_of_cpu_time(&self, limit: Duration) -> bool {
        // The kernel checks the limit against a coarser clock than the one that it reports.
        let clock_error = Duration::from_secs(1).min(limit / 2);
        let was_killed = matches!(self.signal, Some(libc::SIGKILL | libc::SIGXCPU))
            || mentions(self.output, CHILD_KILLED);
        was_killed && self.usage.cpu_or_wall_time() >= limit - clock_error
    }

    /// Returns true if `limit` denied the program its full stack, and the program ended like one
    /// whose stack overflowed, after using enough memory to have filled the smaller stack.
    ///
    /// The kernel reports the larger of the program's peak and the supervisor's. So under a limit
    /// below the supervisor's size every memory fault counts, and the program is not blamed.
    fn ran_out_of_stack(&self, limit: u64) -> bool {
        limit < self.spec.limits.stack_bytes.min(MAX_STACK_RLIMIT)
            && self.peak_memory() >= limit
            && (self.had_memory_fault() || mentions(self.output, STACK_OVERFLOWED))
    }

    /// Returns true if the program may have failed to allocate memory without saying so.
    fn ran_out_of_address_space(&self, limit: u64) -> bool {
        // An allocation that doubles a buffer can fail when only half of the limit is in use. That
        // is too weak as evidence against a program that gave some other reason for failing.
        let suspicious_size =
            if self.output.stderr.is_empty() { limit / 2 } else { limit / 10 * 9 };
        if self.peak_memory() >= suspicious_size {
            return true;
        }

        // A program that uses the null result of `malloc` crashes like any other, and so does one
        // whose global arrays do not fit. Either is possible if the limit left it too little room.
        self.crashed()
            && limit.saturating_sub(self.executable_size()) < self.spec.limits.memory_bytes
    }

    fn executable_size(&self) -> u64 {
        let directory = self.spec.working_directory.clone().unwrap_or_default();
        let executable = self.spec.argv.first().map(|program| directory.join(program));
        executable.and_then(|path| loaded_size(&path)).unwrap_or(0)
    }

    fn crashed(&self) -> bool {
        self.had_memory_fault()
            || matches!(self.signal, Some(libc::SIGABRT | libc::SIGILL | libc::SIGTRAP))
    }

    fn had_memory_fault(&self) -> bool {
        matches!(self.signal, Some(libc::SIGSEGV | libc::SIGBUS))
            || mentions(self.output, CHILD_FAULTED)
    }

    fn peak_memory(&self) -> u64 {
        self.usage.peak_memory.unwrap_or(0)
    }
}

/// Returns true if an error message contains one of `phrases`, in any letter case.
fn mentions(output: &CapturedOutput, phrases: &[&str]) -> bool {
    // A runtime that is refused a resource fails before the program has printed enough for a file.
    let stdout = output.stdout.as_bytes().unwrap_or_default();
    let length = stdout.len().min(STDOUT_BYTES_SEARCHED);
    let parts = [&stdout[..length], &stdout[stdout.len() - length..], &output.stderr];
    parts.iter().flat_map(|part| part.lines()).filter(|line| !is_quoted_source(line)).any(|line| {
        let line = line.to_ascii_lowercase();
        let has_any = |phrases: &[&str]| phrases.iter().any(|phrase| line.contains_str(phrase));
        has_any(phrases) && !has_any(OWN_HEAP_LIMIT_REACHED)
    })
}

/// Returns true if `line` looks like source code that a compiler or a traceback quotes, which is
/// indented or follows its line number. C++ also indents the message of an uncaught exception.
fn is_quoted_source(line: &[u8]) -> bool {
    let is_indented = line.first().is_some_and(u8::is_ascii_whitespace);
    (is_indented || line.contains_str(" | ")) && !line.starts_with(b"  what():")
}

/// Returns the size of the code and the global variables of an ELF file.
fn loaded_size(executable: &Path) -> Option<u64> {
    let file = open_nonblocking(None, executable).ok()?;
    let elf = ElfStream::<AnyEndian, _>::open_stream(file).ok()?;
    let loaded = elf.segments().iter().filter(|segment| segment.p_type == PT_LOAD);
    Some(loaded.map(|segment| segment.p_memsz).fold(0, u64::saturating_add))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::os::process::ProcessLimits;

    const MB: u64 = 1 << 20;

    /// Explains a run that exited with an error after 2 s, having used 20 MB of its 128 MB.
    fn cause(hard_limits: &HardLimits, stderr: &str) -> Option<&'static str> {
        let time = Duration::from_secs(2);
        let limits = ProcessLimits {
            cpu_time: 2 * time,
            cpu_and_sleep_time: 2 * time,
            memory_bytes: 128 * MB,
            stack_bytes: 128 * MB,
            output_bytes: MB,
        };
        hard_limits.find_cause(&FailedRun {
            signal: None,
            usage: &Usage { cpu_time: Some(time), peak_memory: Some(20 * MB), ..Usage::default() },
            spec: &ProcessSpec {
                rights: None,
                argv: Vec::new(),
                env: Vec::new(),
                working_directory: None,
                limits,
                output_file: None,
            },
            output: &CapturedOutput { stderr: stderr.into(), ..CapturedOutput::default() },
        })
    }

    fn low_limits() -> HardLimits {
        HardLimits {
            address_space: Some((100 * MB, "-v")),
            stack_bytes: Some(8 * MB),
            cpu_time: Some(Duration::from_secs(2)),
            file_bytes: Some(MB),
            open_files: Some(20),
            processes: Some(20),
        }
    }

    #[test]
    fn a_message_is_evidence_only_if_its_resource_has_a_low_limit() {
        let normal_limits =
            HardLimits { open_files: Some(4096), processes: Some(60_000), ..HardLimits::default() };
        for (flag, message) in [
            ("-v", "fatal error: failed to reserve page summary memory"),
            ("-v", "virtual memory exhausted: Cannot allocate memory"),
            ("-u", "RuntimeError: can't start new thread"),
            ("-u", "terminate called after throwing\n  what():  Resource temporarily unavailable"),
            ("-t", "g++: fatal error: Killed signal terminated program cc1plus"),
            ("-s", "g++: internal compiler error: Segmentation fault signal terminated program"),
            (
                "-f",
                "collect2: fatal error: ld terminated with signal 25 [File size limit exceeded]",
            ),
            ("-n", "OSError: [Errno 24] Too many open files: 'a'"),
        ] {
            assert_eq!(cause(&low_limits(), message), Some(flag), "{message}");
            assert_eq!(cause(&normal_limits, message), None, "{message}");
        }
    }

    #[test]
    fn other_messages_are_not_evidence() {
        for message in [
            "",
            "a.c:3:9: error: expected ';'\n    3 | puts(\"out of memory\")",
            "error: expected `;`\n3 | panic!(\"out of memory\")",
            "Traceback (most recent call last):\n    assert x, 'out of memory'\nNameError: x",
            "Exception in thread \"main\" java.lang.OutOfMemoryError: Java heap space",
            "Exception in thread \"main\" java.lang.StackOverflowError",
        ] {
            assert_eq!(cause(&low_limits(), message), None, "{message}");
        }
    }
}
