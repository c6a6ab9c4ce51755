//! Decides whether a hard resource limit that the judge inherited made a run fail.
//!
//! The kernel does not record that it refused a request, so the evidence is indirect: what the
//! program printed, the signal that ended it, and how close it came to the limit. An exit code
//! alone is never evidence, because compilers and checkers give their answers that way.

use std::time::Duration;

use bstr::ByteSlice;

use super::elf;
use crate::os::content::Storage;
use crate::os::output::CollectedOutput;
use crate::os::process::{ProcessSpec, Usage};
use crate::os::stack::MAX_STACK_RLIMIT;

/// The number of open files that programs normally expect to be allowed.
pub const NORMAL_OPEN_FILES: u64 = 1024;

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

/// What they print when a file cannot grow.
const WRITE_FAILED: &[&str] = &["file too large", "file size limit exceeded"];

/// What a compiler driver or a shell prints when a memory fault kills one of its children.
const CHILD_FAULTED: &[&str] = &["segmentation fault", "sigsegv"];

/// What it prints when one of its children is killed for its CPU time.
const CHILD_KILLED: &[&str] = &["killed", "sigkill", "cpu time limit exceeded"];

/// A line with one of these phrases is about the heap limit that the judge itself gave a runtime.
const OWN_HEAP_LIMIT_REACHED: &[&str] = &["java heap space", "requested array size", "heap limit"];

/// The hard limits of a process. `None` means that there is no limit.
#[derive(Default)]
pub struct HardLimits {
    pub address_space: Option<AddressSpaceLimit>,
    pub stack_bytes: Option<u64>,
    pub cpu_time: Option<Duration>,
    pub file_bytes: Option<u64>,
    pub open_files: Option<u64>,
    pub processes: Option<u64>,
}

/// A hard limit on how much memory a process may map. Limits are ordered by their size.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct AddressSpaceLimit {
    pub bytes: u64,
    /// The flag of `ulimit` that controls this limit.
    pub ulimit_flag: &'static str,
}

/// What is known about a run that failed.
pub struct FailedRun<'a> {
    /// The signal that ended the program, or `None` if it exited.
    pub signal: Option<libc::c_int>,
    pub usage: &'a Usage,
    /// The command, and the limits that it was meant to have.
    pub spec: &'a ProcessSpec,
    pub messages: &'a Messages<'a>,
}

impl HardLimits {
    /// Returns the `ulimit` flag of a limit that probably made `run` fail.
    pub fn find_cause(&self, run: &FailedRun) -> Option<&'static str> {
        let messages = run.messages;
        if let Some(flag) = self.find_reported_refusal(messages) {
            Some(flag)
        } else if self.file_bytes.is_some() && run.signal == Some(libc::SIGXFSZ) {
            Some("-f")
        } else if self.cpu_time.is_some_and(|limit| run.ran_out_of_cpu_time(limit, messages)) {
            Some("-t")
        } else if self.stack_bytes.is_some_and(|limit| run.ran_out_of_stack(limit, messages)) {
            Some("-s")
        } else if is_below(self.open_files, MIN_OPEN_FILES) && run.crashed(messages) {
            Some("-n")
        } else {
            let limit = self.address_space?;
            run.ran_out_of_address_space(limit.bytes, messages).then_some(limit.ulimit_flag)
        }
    }

    /// Returns the `ulimit` flag of a limit that probably left a program waiting until it was
    /// stopped, such as for a thread that had failed.
    pub fn find_cause_of_hang(&self, messages: &Messages) -> Option<&'static str> {
        self.find_reported_refusal(messages)
    }

    /// Looks for a message that the program was refused a resource on which there is a limit.
    fn find_reported_refusal(&self, messages: &Messages) -> Option<&'static str> {
        if self.file_bytes.is_some() && messages.mention(WRITE_FAILED) {
            Some("-f")
        } else if is_below(self.open_files, NORMAL_OPEN_FILES) && messages.mention(OPEN_FAILED) {
            Some("-n")
        } else if is_below(self.processes, NORMAL_PROCESSES) && messages.mention(SPAWN_FAILED) {
            Some("-u")
        } else {
            // Even a limit above the memory limit can be the cause, because programs reserve far
            // more memory than they use.
            let limit = self.address_space?;
            let was_refused = messages.mention(ALLOCATION_FAILED) || messages.mention(SPAWN_FAILED);
            was_refused.then_some(limit.ulimit_flag)
        }
    }
}

fn is_below(limit: Option<u64>, threshold: u64) -> bool {
    limit.is_some_and(|limit| limit < threshold)
}

impl FailedRun<'_> {
    /// Returns true if a process was killed at about the time when it reached `limit`.
    fn ran_out_of_cpu_time(&self, limit: Duration, messages: &Messages) -> bool {
        // The kernel checks the limit against a coarser clock than the one that it reports.
        let clock_error = Duration::from_secs(1).min(limit / 2);
        let was_killed = matches!(self.signal, Some(libc::SIGKILL | libc::SIGXCPU))
            || messages.mention(CHILD_KILLED);
        was_killed && self.usage.cpu_or_wall_time() >= limit - clock_error
    }

    /// Returns true if `limit` denied the program its full stack, and the program ended like one
    /// whose stack overflowed, after using enough memory to have filled the smaller stack.
    fn ran_out_of_stack(&self, limit: u64, messages: &Messages) -> bool {
        limit < self.spec.limits.stack_bytes.min(MAX_STACK_RLIMIT)
            && self.peak_memory() >= limit
            && (self.had_memory_fault(messages) || messages.mention(STACK_OVERFLOWED))
    }

    /// Returns true if the program may have failed to allocate memory without saying so.
    fn ran_out_of_address_space(&self, limit: u64, messages: &Messages) -> bool {
        // An allocation that doubles a buffer can fail when only half of the limit is in use. That
        // is too weak as evidence against a program that gave some other reason for failing.
        let suspicious_size = if messages.stderr.is_empty() { limit / 2 } else { limit / 10 * 9 };
        if self.peak_memory() >= suspicious_size {
            return true;
        }

        // A program that uses the null result of `malloc` crashes like any other, and so does one
        // whose global arrays do not fit. Either is possible if the limit left it too little room.
        self.crashed(messages)
            && limit.saturating_sub(self.executable_size()) < self.spec.limits.memory_bytes
    }

    /// Returns the address space that the executable takes up, or zero if that is unknown.
    fn executable_size(&self) -> u64 {
        let directory = self.spec.working_directory.clone().unwrap_or_default();
        let executable = self.spec.argv.first().map(|program| directory.join(program));
        executable.and_then(|path| elf::loaded_size(&path)).unwrap_or(0)
    }

    /// Returns true if the program ended with a memory fault or a failed assertion.
    fn crashed(&self, messages: &Messages) -> bool {
        self.had_memory_fault(messages)
            || matches!(self.signal, Some(libc::SIGABRT | libc::SIGILL | libc::SIGTRAP))
    }

    fn had_memory_fault(&self, messages: &Messages) -> bool {
        matches!(self.signal, Some(libc::SIGSEGV | libc::SIGBUS)) || messages.mention(CHILD_FAULTED)
    }

    fn peak_memory(&self) -> u64 {
        self.usage.peak_memory.unwrap_or(0)
    }
}

/// The parts of a program's output that may hold an error message.
pub struct Messages<'a> {
    stderr: &'a [u8],
    stdout_ends: [&'a [u8]; 2],
}

impl<'a> Messages<'a> {
    pub fn new(stdout: &'a CollectedOutput, stderr: &'a [u8]) -> Messages<'a> {
        let stdout: &[u8] = match stdout {
            CollectedOutput::Stored(Storage::Memory(bytes)) => bytes,
            // A runtime that is refused a resource fails before the program has printed much.
            CollectedOutput::Stored(Storage::File(_)) | CollectedOutput::SameAsExpected => &[],
        };
        let length = stdout.len().min(STDOUT_BYTES_SEARCHED);
        Messages { stderr, stdout_ends: [&stdout[..length], &stdout[stdout.len() - length..]] }
    }

    /// Returns true if a message contains one of `phrases`, in any letter case.
    fn mention(&self, phrases: &[&str]) -> bool {
        let lines = self.stdout_ends.iter().chain([&self.stderr]).flat_map(|part| part.lines());
        lines.filter(|line| !is_quoted_source(line)).any(|line| {
            let line = line.to_ascii_lowercase();
            let has_any = |phrases: &[&str]| phrases.iter().any(|phrase| line.contains_str(phrase));
            has_any(phrases) && !has_any(OWN_HEAP_LIMIT_REACHED)
        })
    }
}

/// Returns true if `line` looks like source code that a compiler or a traceback quotes, which is
/// indented or follows its line number. C++ also indents the message of an uncaught exception.
fn is_quoted_source(line: &[u8]) -> bool {
    let is_indented = line.first().is_some_and(u8::is_ascii_whitespace);
    (is_indented || line.contains_str(" | ")) && !line.starts_with(b"  what():")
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
            messages: &Messages::new(&CollectedOutput::SameAsExpected, stderr.as_bytes()),
        })
    }

    fn low_limits() -> HardLimits {
        HardLimits {
            address_space: Some(AddressSpaceLimit { bytes: 100 * MB, ulimit_flag: "-v" }),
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
