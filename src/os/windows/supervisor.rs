//! Runs a program on Windows, collects its output and enforces its limits.
//!
//! The interface is that of the Unix supervisor, but all the work happens inside the judge.

use std::fs::File;
use std::io::{self, PipeReader, Read, Seek, Write};
use std::process::{ExitCode, ExitStatus};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use bstr::ByteSlice;
use windows_sys::Win32::Foundation::{
    NTSTATUS, STATUS_ACCESS_VIOLATION, STATUS_BREAKPOINT, STATUS_CONTROL_C_EXIT,
    STATUS_DLL_NOT_FOUND, STATUS_ENTRYPOINT_NOT_FOUND, STATUS_HEAP_CORRUPTION,
    STATUS_ILLEGAL_INSTRUCTION, STATUS_INTEGER_DIVIDE_BY_ZERO, STATUS_INTEGER_OVERFLOW,
    STATUS_NO_MEMORY, STATUS_STACK_BUFFER_OVERRUN, STATUS_STACK_OVERFLOW,
};

use super::process_tree::ProcessTree;
use crate::os::cancel::CancellationToken;
use crate::os::meter::{SAMPLE_INTERVAL, UsageMeter};
use crate::os::output::CapturedOutput;
use crate::os::process::{
    Exit, Interference, ProcessLimits, ProcessResult, ProcessSpec, input_file_error,
};

/// How long the judge waits for its own Ctrl-Break after one has ended the program. The event goes
/// to every process on the console, and the judge may be the last to receive it.
const CTRL_BREAK_DELAY: Duration = Duration::from_millis(200);

/// The most bytes that one read takes from a pipe.
const CHUNK_SIZE: usize = 64 << 10;

/// Returns `None`, because on Windows this executable never runs as a separate supervisor process.
pub fn run_supervisor_if_requested() -> Option<ExitCode> {
    None
}

/// Runs one program at a time.
pub struct Supervisor {
    removed_variables: &'static [&'static str],
}

impl Supervisor {
    /// Creates a supervisor. Its programs inherit the judge's environment, except for the variables
    /// named in `removed_variables`.
    pub fn start(removed_variables: &'static [&'static str]) -> io::Result<Supervisor> {
        Ok(Supervisor { removed_variables })
    }

    /// Returns true, because a run leaves nothing behind that could affect the next one.
    pub fn is_reusable(&self) -> bool {
        true
    }

    /// Runs a program with `input` as its standard input, and waits for it to end.
    ///
    /// Returns `None` if `cancel` is cancelled before the run is over.
    pub fn run(
        &mut self,
        spec: &ProcessSpec,
        input: &[u8],
        cancel: &CancellationToken,
    ) -> io::Result<Option<ProcessResult>> {
        let limits = &spec.limits;
        let (stdout_reader, stdout_writer) = io::pipe()?;
        let (stderr_reader, stderr_writer) = io::pipe()?;
        let mut command = spec.to_command()?;
        for name in self.removed_variables {
            command.env_remove(name);
        }
        let stdin = create_input_file(input).map_err(input_file_error)?;
        command.stdin(stdin).stdout(stdout_writer).stderr(stderr_writer);

        // The scope waits for the reader threads, which end when the last process that can write
        // to their pipe is gone. The tree is dropped before that wait, which kills them all.
        let shared_output = SharedOutput::default();
        let (status, meter) = thread::scope(|scope| -> io::Result<_> {
            let mut process_tree = ProcessTree::start(command, limits)?;
            let read_stdout = || shared_output.read_stdout(stdout_reader, limits.output_bytes);
            let read_stderr = || shared_output.read_stderr(stderr_reader);
            thread::Builder::new().spawn_scoped(scope, read_stdout)?;
            thread::Builder::new().spawn_scoped(scope, read_stderr)?;

            let mut meter = monitor(&mut process_tree, &shared_output, limits, cancel);
            let status = process_tree.finish(&mut meter.usage)?;
            Ok((status, meter))
        })?;

        if status.code() == Some(STATUS_CONTROL_C_EXIT) {
            thread::sleep(CTRL_BREAK_DELAY);
        }
        if cancel.is_cancelled() {
            return Ok(None);
        }

        let mut output = shared_output.into_inner();
        let mut usage = meter.usage;
        usage.output_bytes = output.stdout_size();
        output.truncate_stdout_if_over(limits.output_bytes);
        // Runtimes on Windows write CRLF for each newline. They would not on an online judge.
        output.stdout = output.stdout.replace("\r\n", "\n");

        let interference = meter.is_starved(limits).then_some(Interference::Starved);
        Ok(Some(ProcessResult { exit: describe_exit(status), usage, interference, output }))
    }
}

/// Stores `input` in a temporary file. Writing to a pipe would block if the program never read it.
fn create_input_file(input: &[u8]) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    file.write_all(input)?;
    file.rewind()?;
    Ok(file)
}

/// Samples the program's usage until its main process exits, the meter says that it must be
/// stopped, or the run is cancelled.
fn monitor(
    process_tree: &mut ProcessTree,
    output: &SharedOutput,
    limits: &ProcessLimits,
    cancel: &CancellationToken,
) -> UsageMeter {
    let started = Instant::now();
    let mut meter = UsageMeter::default();
    while !meter.should_stop(limits) && !cancel.is_cancelled() {
        if process_tree.wait_for_main_process(SAMPLE_INTERVAL) {
            break;
        }
        meter.record(process_tree.sample(started, &meter.usage));
        meter.usage.output_bytes = output.lock().stdout_size();
    }
    meter.usage.wall_time = started.elapsed();
    meter
}

/// The output of a running program, shared between the two reader threads and the monitoring loop.
#[derive(Default)]
struct SharedOutput(Mutex<CapturedOutput>);

impl SharedOutput {
    fn lock(&self) -> MutexGuard<'_, CapturedOutput> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn into_inner(self) -> CapturedOutput {
        self.0.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    /// Reads standard output to its end. Once it is over `limit` bytes, the rest is discarded.
    fn read_stdout(&self, pipe: PipeReader, limit: u64) {
        for_each_chunk(pipe, |chunk| {
            let mut output = self.lock();
            if output.stdout_size() <= limit {
                output.stdout.extend_from_slice(chunk);
            }
        });
    }

    /// Reads standard error to its end.
    fn read_stderr(&self, pipe: PipeReader) {
        for_each_chunk(pipe, |chunk| self.lock().append_stderr(chunk));
    }
}

/// Passes everything that arrives on `pipe` to `consume`, until end of file or an error.
fn for_each_chunk(mut pipe: PipeReader, consume: impl Fn(&[u8])) {
    let mut buffer = vec![0; CHUNK_SIZE];
    while let Ok(length @ 1..) = pipe.read(&mut buffer) {
        consume(&buffer[..length]);
    }
}

/// Converts an exit status to an [`Exit`].
///
/// A process that crashes exits with the `NTSTATUS` code of the exception. The codes of system
/// errors have the form `0xC000xxxx`.
fn describe_exit(status: ExitStatus) -> Exit {
    let code = status.code().unwrap_or(-1);
    let is_system_error = (code as u32) >> 16 == 0xC000;
    match crash_name(code) {
        Some(name) => Exit::Killed(format!("crashed: {name} ({code:#X})")),
        None if is_system_error => Exit::Killed(format!("crashed with exception code {code:#X}")),
        None => Exit::Code(code),
    }
}

/// Returns a description of the crash that `code` stands for, if it is a common one.
fn crash_name(code: NTSTATUS) -> Option<&'static str> {
    Some(match code {
        STATUS_ACCESS_VIOLATION => "access violation",
        STATUS_STACK_OVERFLOW => "stack overflow",
        STATUS_INTEGER_DIVIDE_BY_ZERO => "division by zero",
        STATUS_INTEGER_OVERFLOW => "integer overflow in a division",
        STATUS_ILLEGAL_INSTRUCTION => "illegal instruction",
        STATUS_BREAKPOINT => "breakpoint",
        STATUS_HEAP_CORRUPTION => "heap corruption",
        STATUS_STACK_BUFFER_OVERRUN => "a call to abort, or a buffer overrun",
        STATUS_NO_MEMORY => "out of memory",
        STATUS_DLL_NOT_FOUND => "a DLL that it needs is missing",
        STATUS_ENTRYPOINT_NOT_FOUND => "a DLL that it needs has the wrong version",
        STATUS_CONTROL_C_EXIT => "Ctrl-C or Ctrl-Break",
        _ => return None,
    })
}
