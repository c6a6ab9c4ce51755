//! Runs a program, collects its output and holds it to its limits.

use std::io::{self, PipeReader, Read, Seek, Write};
use std::process::ExitStatus;
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use bstr::ByteSlice;
use windows_sys::Win32::Foundation::*;

use super::process_tree::ProcessTree;
use crate::os::meter::{SAMPLE_INTERVAL, UsageMeter};
use crate::os::output::CapturedOutput;
use crate::os::process::input_file_error;
use crate::os::{CancellationToken, Exit, Interference, ProcessLimits, ProcessResult, ProcessSpec};

const CRASHES: [(NTSTATUS, &str); 12] = [
    (STATUS_ACCESS_VIOLATION, "access violation"),
    (STATUS_STACK_OVERFLOW, "stack overflow"),
    (STATUS_INTEGER_DIVIDE_BY_ZERO, "division by zero"),
    (STATUS_INTEGER_OVERFLOW, "overflow in a division"),
    (STATUS_ILLEGAL_INSTRUCTION, "illegal instruction"),
    (STATUS_BREAKPOINT, "breakpoint"),
    (STATUS_HEAP_CORRUPTION, "heap corruption"),
    (STATUS_STACK_BUFFER_OVERRUN, "abort, or a buffer overrun"),
    (STATUS_NO_MEMORY, "out of memory"),
    (STATUS_DLL_NOT_FOUND, "a DLL that it needs is missing"),
    (STATUS_ENTRYPOINT_NOT_FOUND, "a DLL that it needs is of another version"),
    (STATUS_CONTROL_C_EXIT, "Ctrl-C or Ctrl-Break"),
];

/// Runs one job after another.
pub struct Supervisor {
    hidden: &'static [&'static str],
}

impl Supervisor {
    /// Its programs get the judge's environment without the variables in `hidden`.
    pub fn start(hidden: &'static [&'static str]) -> io::Result<Supervisor> {
        Ok(Supervisor { hidden })
    }

    /// Whether it must not be given another job.
    pub fn is_unusable(&self) -> bool {
        false
    }

    /// Runs the job on `input`. Gives `None` if it was cancelled first.
    pub fn run(
        &mut self,
        job: &ProcessSpec,
        input: &[u8],
        cancel: &CancellationToken,
    ) -> io::Result<Option<ProcessResult>> {
        let ((stdout, stdout_end), (stderr, stderr_end)) = (io::pipe()?, io::pipe()?);
        let (limits, mut command) = (&job.limits, job.to_command()?);
        self.hidden.iter().for_each(|name| _ = command.env_remove(name));
        // A file, not a pipe: the program may never read it.
        let mut stdin = tempfile::tempfile().map_err(input_file_error)?;
        stdin.write_all(input).and_then(|()| stdin.rewind()).map_err(input_file_error)?;
        command.stdin(stdin).stdout(stdout_end).stderr(stderr_end);

        let printed = Mutex::new(CapturedOutput::default());
        let lock = || printed.lock().unwrap_or_else(PoisonError::into_inner);
        let keep = |bytes: &[u8]| {
            let stdout = &mut lock().stdout;
            if stdout.len() as u64 <= limits.output {
                stdout.extend_from_slice(bytes);
            }
        };
        // The readers end when the last writer does, and every way out of `watch` kills them all.
        let (status, meter) = thread::scope(|scope| {
            let process_tree = ProcessTree::start(command, limits)?;
            thread::Builder::new().spawn_scoped(scope, || drain(stdout, keep))?;
            thread::Builder::new()
                .spawn_scoped(scope, || drain(stderr, |it| lock().append_stderr(it)))?;
            watch(process_tree, limits, cancel, || lock().stdout.len() as u64)
        })?;
        // Ctrl-Break reaches every process of the console, and may reach the judge last.
        if status.code() == Some(STATUS_CONTROL_C_EXIT) {
            thread::sleep(Duration::from_millis(200));
        }

        let (mut printed, mut usage) = (std::mem::take(&mut *lock()), meter.usage);
        usage.output = printed.stdout_size();
        printed.truncate_stdout_if_over(limits.output);
        // Runtimes here put CR before each LF that a program prints. A judge's would not.
        printed.stdout = printed.stdout.replace("\r\n", "\n");
        let interference = meter.is_starved(limits).then_some(Interference::Starved);
        Ok((!cancel.is_cancelled()).then(|| ProcessResult {
            exit: exit(status),
            usage,
            interference,
            printed,
        }))
    }
}

fn watch(
    mut process_tree: ProcessTree,
    limits: &ProcessLimits,
    cancel: &CancellationToken,
    output: impl Fn() -> u64,
) -> io::Result<(ExitStatus, UsageMeter)> {
    let (started, mut meter) = (Instant::now(), UsageMeter::default());
    while !meter.should_stop(limits)
        && !cancel.is_cancelled()
        && !process_tree.has_ended(SAMPLE_INTERVAL)
    {
        meter.record(process_tree.look(started, &meter.usage));
        meter.usage.output = output();
    }
    meter.usage.wall = started.elapsed();
    Ok((process_tree.end(&mut meter.usage)?, meter))
}

fn drain(mut pipe: PipeReader, keep: impl Fn(&[u8])) {
    let mut buffer = vec![0; 64 << 10];
    while let Ok(length @ 1..) = pipe.read(&mut buffer) {
        keep(&buffer[..length]);
    }
}

/// A crash ends a process with the exception's code, in the range of the system's errors.
fn exit(status: ExitStatus) -> Exit {
    let code = status.code().unwrap_or(-1);
    match CRASHES.iter().find(|&&(known, _)| known == code) {
        Some((_, name)) => Exit::Killed(format!("crashed: {name} ({code:#X})")),
        None if code as u32 >> 16 == 0xC000 => Exit::Killed(format!("crashed with {code:#X}")),
        None => Exit::Code(code),
    }
}
