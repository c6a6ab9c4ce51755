//! Runs a program on Windows, collects its output and enforces its limits.
//!
//! The interface is that of the Unix supervisor, but all the work happens inside the judge.

use std::fs::File;
use std::io::{self, PipeReader, Read, Seek};
use std::ops::ControlFlow;
use std::process::{ExitCode, ExitStatus};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread::{self, ScopedJoinHandle};
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::{
    NTSTATUS, STATUS_ACCESS_VIOLATION, STATUS_BREAKPOINT, STATUS_CONTROL_C_EXIT,
    STATUS_DLL_NOT_FOUND, STATUS_ENTRYPOINT_NOT_FOUND, STATUS_HEAP_CORRUPTION,
    STATUS_ILLEGAL_INSTRUCTION, STATUS_INTEGER_DIVIDE_BY_ZERO, STATUS_INTEGER_OVERFLOW,
    STATUS_NO_MEMORY, STATUS_STACK_BUFFER_OVERRUN, STATUS_STACK_OVERFLOW,
};

use super::process_tree::ProcessTree;
use crate::os::content::{CHUNK_BYTES, Content};
use crate::os::interrupt::CancellationToken;
use crate::os::meter::{SAMPLE_INTERVAL, UsageMeter};
use crate::os::output::{CapturedOutput, OutputCollector, append_stderr};
use crate::os::process::{
    Connection, Exit, Interference, ProcessResult, ProcessSpec, Streams, Usage, input_file_error,
};

/// How long the judge waits for its own Ctrl-Break after one has ended the program. The event goes
/// to every process on the console, and the judge may be the last to receive it.
const CTRL_BREAK_DELAY: Duration = Duration::from_millis(200);

/// Returns `None`, because on Windows this executable never runs as a separate supervisor process.
pub fn run_supervisor_if_requested() -> Option<ExitCode> {
    None
}

pub struct Supervisor;

impl Supervisor {
    pub fn start() -> io::Result<Supervisor> {
        Ok(Supervisor)
    }

    pub fn run(
        &mut self,
        spec: &ProcessSpec,
        streams: Streams,
        cancel: &CancellationToken,
    ) -> io::Result<Option<ProcessResult>> {
        let limits = &spec.limits;
        let mut command = spec.to_command()?;
        let (stderr_reader, stderr_writer) = io::pipe()?;
        command.stderr(stderr_writer);

        let stdout_size = AtomicU64::new(0);
        let mut monitor = Monitor {
            spec,
            meter: UsageMeter::default(),
            stdout_size: &stdout_size,
            observer: &|_| ControlFlow::Continue(()),
            cancel,
        };
        let (stdout_reader, expected) = match streams {
            Streams::Captured { input, expected } => {
                let (reader, writer) = io::pipe()?;
                command.stdin(open_input(input)?).stdout(writer);
                (Some(reader), expected)
            }
            Streams::Connected(Connection { stdin, stdout, observer }) => {
                command.stdin(stdin).stdout(stdout);
                monitor.meter = UsageMeter::without_counting_sleep();
                monitor.observer = observer;
                (None, None)
            }
        };

        let read_stdout = || {
            let mut collector =
                OutputCollector::new(expected.and_then(Content::path), limits.output_bytes)?;
            if let Some(pipe) = stdout_reader {
                for_each_chunk(pipe, |chunk| {
                    collector.append(chunk)?;
                    stdout_size.store(collector.size(), Relaxed);
                    Ok(())
                })?;
            }
            collector.finish(expected)
        };
        let read_stderr = || -> io::Result<Vec<u8>> {
            let mut stderr = Vec::new();
            for_each_chunk(stderr_reader, |chunk| {
                append_stderr(&mut stderr, chunk);
                Ok(())
            })?;
            Ok(stderr)
        };

        // The reader threads end when the last process that can write to their pipe is gone. After
        // an error, the tree is dropped before the scope waits for them, which kills them all.
        let (status, output) = thread::scope(|scope| -> io::Result<_> {
            let mut process_tree = ProcessTree::start(command, limits)?;
            let stdout = thread::Builder::new().spawn_scoped(scope, read_stdout)?;
            let stderr = thread::Builder::new().spawn_scoped(scope, read_stderr)?;

            monitor.watch(&mut process_tree);
            let status = process_tree.finish(&mut monitor.meter.usage)?;
            Ok((status, CapturedOutput { stdout: join(stdout)?, stderr: join(stderr)? }))
        })?;

        if status.code() == Some(STATUS_CONTROL_C_EXIT) {
            thread::sleep(CTRL_BREAK_DELAY);
        }
        if cancel.is_cancelled() {
            return Ok(None);
        }

        let usage = Usage { output_bytes: monitor.output_size(), ..monitor.meter.usage };
        let interference = monitor.meter.is_starved(limits).then_some(Interference::Starved);
        Ok(Some(ProcessResult { exit: describe_exit(status), usage, interference, output }))
    }
}

/// Returns a file that holds `input`. Writing to a pipe would block if the program never read it.
fn open_input(input: &Content) -> io::Result<File> {
    if let Some(path) = input.path() {
        return File::open(path);
    }
    let mut file = tempfile::tempfile().map_err(input_file_error)?;
    input.write_to(&mut file).map_err(input_file_error)?;
    file.rewind()?;
    Ok(file)
}

struct Monitor<'a> {
    spec: &'a ProcessSpec,
    meter: UsageMeter,
    /// The number of bytes that the thread for standard output has read.
    stdout_size: &'a AtomicU64,
    observer: &'a dyn Fn(Usage) -> ControlFlow<()>,
    cancel: &'a CancellationToken,
}

impl Monitor<'_> {
    /// Samples the program's usage until its main process exits, the meter or the observer says
    /// that it must be stopped, or the run is cancelled.
    fn watch(&mut self, process_tree: &mut ProcessTree) {
        let started = Instant::now();
        while !self.meter.should_stop(&self.spec.limits)
            && !self.cancel.is_cancelled()
            && !process_tree.wait_for_main_process(SAMPLE_INTERVAL)
        {
            self.meter.record(process_tree.sample(started, &self.meter.usage));
            self.meter.usage.output_bytes = self.output_size();
            if (self.observer)(self.meter.usage_with_all_sleep()).is_break() {
                break;
            }
        }
        self.meter.usage.wall_time = started.elapsed();
    }

    fn output_size(&self) -> u64 {
        self.stdout_size.load(Relaxed).max(self.spec.output_file_size())
    }
}

fn for_each_chunk(
    mut pipe: PipeReader,
    mut consume: impl FnMut(&[u8]) -> io::Result<()>,
) -> io::Result<()> {
    let mut buffer = vec![0; CHUNK_BYTES];
    while let Ok(length @ 1..) = pipe.read(&mut buffer) {
        consume(&buffer[..length])?;
    }
    Ok(())
}

fn join<T>(thread: ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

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
