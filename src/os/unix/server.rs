//! The main loop of a supervisor process. For each request from the judge, it starts a program,
//! collects its output, enforces its limits and replies with the result.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{ExitCode, ExitStatus};
use std::time::{Duration, Instant};

use rustix::process::Pid;

use super::descriptor_passing::DescriptorReceiver;
use super::kernel::{self, KillSwitch, WriteGuard};
use super::limit_evidence::Messages;
use super::pipes::{OutputPipes, OutputStream, ReadBuffer, poll_readable};
use super::process_tree::ProcessTree;
use super::rlimits::Rlimits;
use super::signals;
use super::spawner::{Spawner, spawn_and_drop, with_environment};
use super::wire::{self, Confinement, InputSource, OutputPlace, Reply, Request};
use crate::os::content::{CHUNK_BYTES, Storage, create_temporary_file};
use crate::os::interrupt::interrupted;
use crate::os::meter::{Activity, SAMPLE_INTERVAL, UsageMeter};
use crate::os::output::{CapturedOutput, CollectedOutput, OutputCollector};
use crate::os::process::{Exit, Interference, ProcessResult, ProcessSpec, input_file_error};

/// How long a supervisor expects the next request soon. After that, it waits in `read`.
const IDLE_WAIT: Duration = Duration::from_secs(1);

/// The output is not read during this time after a program starts. A short run then wakes its
/// supervisor only once, when it exits, and what it prints waits in the pipes.
const QUIET_TIME: Duration = Duration::from_millis(3);

/// If this process was started as a supervisor, serves the judge until it disconnects and returns
/// the exit code. Otherwise returns `None` at once.
pub fn run_supervisor_if_requested() -> Option<ExitCode> {
    if std::env::args_os().nth(1)? != wire::SUPERVISOR_FLAG {
        return None;
    }

    // The judge passes its socket as standard input.
    let Ok(stdin) = io::stdin().as_fd().try_clone_to_owned() else {
        return Some(ExitCode::FAILURE);
    };
    let judge_socket = UnixStream::from(stdin);

    let Err(error) = serve(&judge_socket);
    // Usually the error is that the judge has disconnected, and then this reply is lost.
    let _ = wire::send(&mut &judge_socket, &Reply::Failed(error.to_string()), &[]);
    Some(ExitCode::SUCCESS)
}

/// Handles requests until an error occurs. The judge closing the socket counts as an error.
fn serve(judge_socket: &UnixStream) -> io::Result<Infallible> {
    let mut server = Server::set_up(judge_socket)?;
    let mut buffer = [0; CHUNK_BYTES];
    loop {
        // Waiting in `read` would cost an extra wake-up when the judge takes the previous reply.
        if server.requests.buffer().is_empty() {
            poll_readable([Some(judge_socket.as_fd())], IDLE_WAIT)?;
        }
        if let Request::Run { spec, input, expected, confinement } =
            wire::receive_header(&mut server.requests)?
        {
            let slot = confinement.as_ref().map(|confinement| confinement.slot);
            if let Some(Confinement { slot, new_rights: Some(rights) }) = confinement {
                server.spawners.insert(slot, Spawner::start(rights)?);
            }
            let job = Job { spec: &spec, expected: expected.as_deref().map(Path::new), slot };
            let (result, stdout) = server.run_on_input(job, input, &mut buffer)?;
            server.send_result(result, stdout)?;
        }
    }
}

/// The state that a supervisor keeps between runs.
struct Server<'a> {
    requests: BufReader<DescriptorReceiver<'a>>,
    replies: BufWriter<&'a UnixStream>,
    /// Receives a byte for each SIGCHLD, so that `poll` can wait for a child to exit.
    sigchld_socket: UnixStream,
    rlimits: Rlimits,
    kill_switch: KillSwitch,
    spawners: BTreeMap<usize, Spawner>,
}

/// A program to run, and the file that its output is compared with as it arrives.
#[derive(Clone, Copy)]
struct Job<'a> {
    spec: &'a ProcessSpec,
    expected: Option<&'a Path>,
    /// The spawner that confines it.
    slot: Option<usize>,
}

/// The standard streams that a request gives a program.
struct ProgramStreams<'a> {
    stdin: OwnedFd,
    /// The pipe to another program. If there is none, standard output is captured.
    stdout: Option<OwnedFd>,
    /// Protects the file behind `stdin`, if it is not the program's own copy.
    write_guard: Option<&'a WriteGuard>,
}

impl ProgramStreams<'_> {
    fn new(stdin: impl Into<OwnedFd>, stdout: Option<OwnedFd>) -> Self {
        ProgramStreams { stdin: stdin.into(), stdout, write_guard: None }
    }
}

impl<'a> Server<'a> {
    /// Prepares the signal handlers and resource limits of this process for running programs.
    fn set_up(judge_socket: &'a UnixStream) -> io::Result<Server<'a>> {
        signals::reset_to_defaults();
        let (sigchld_socket, sigchld_sender) = UnixStream::pair()?;
        signal_hook::low_level::pipe::register(libc::SIGCHLD, sigchld_sender)?;
        signals::catch_interrupts()?;
        kernel::become_subreaper();

        let rlimits = Rlimits::raise_soft_limits();
        Ok(Server {
            requests: BufReader::new(DescriptorReceiver {
                socket: judge_socket,
                descriptors: Vec::new(),
            }),
            replies: BufWriter::new(judge_socket),
            sigchld_socket,
            rlimits,
            kill_switch: KillSwitch::new()?,
            spawners: BTreeMap::new(),
        })
    }

    /// Sets up the standard streams that `input` asks for, and runs the program.
    fn run_on_input(
        &mut self,
        job: Job,
        input: InputSource,
        buffer: &mut ReadBuffer,
    ) -> io::Result<(ProcessResult, CollectedOutput)> {
        // The input is a file rather than a pipe, because a program may leave it unread, open it
        // again as /dev/stdin, or map it into memory.
        let streams = match input {
            InputSource::File(path) => return self.run_on_file(job, File::open(path)?, buffer),
            InputSource::NextFrame => {
                let mut file = kernel::anonymous_file().map_err(input_file_error)?;
                wire::receive_frame(&mut self.requests, &mut file).map_err(input_file_error)?;
                file.rewind()?;
                ProgramStreams::new(file, None)
            }
            InputSource::Descriptors => {
                let descriptors = std::mem::take(&mut self.requests.get_mut().descriptors);
                let [stdin, stdout] = <[OwnedFd; 2]>::try_from(descriptors)
                    .map_err(|_| io::Error::other("its supervisor did not receive its pipes"))?;
                ProgramStreams::new(stdin, Some(stdout))
            }
        };
        self.run(job, streams, buffer)
    }

    /// Runs a program with `file` as its standard input. If the file cannot be protected, or a
    /// process tries to write it, the program is run on a copy instead.
    fn run_on_file(
        &mut self,
        job: Job,
        file: File,
        buffer: &mut ReadBuffer,
    ) -> io::Result<(ProcessResult, CollectedOutput)> {
        if job.slot.is_some() {
            // Landlock refuses the writer, and would refuse to open a copy as /dev/stdin.
            return self.run(job, ProgramStreams::new(file, None), buffer);
        }
        if let Some(guard) = WriteGuard::new(&file) {
            let stdin = file.try_clone()?.into();
            let streams = ProgramStreams { stdin, stdout: None, write_guard: Some(&guard) };
            let finished = self.run(job, streams, buffer)?;
            if !guard.has_stopped_a_writer() {
                return Ok(finished);
            }
        }
        let copy = private_copy(file).map_err(input_file_error)?;
        self.run(job, ProgramStreams::new(copy, None), buffer)
    }

    fn send_result(
        &mut self,
        mut result: ProcessResult,
        stdout: CollectedOutput,
    ) -> io::Result<()> {
        let (place, bytes) = match &stdout {
            CollectedOutput::SameAsExpected => (OutputPlace::SameAsExpected, &[][..]),
            CollectedOutput::Stored(Storage::Memory(bytes)) => (OutputPlace::NextFrame, &bytes[..]),
            CollectedOutput::Stored(Storage::File(path)) => {
                (OutputPlace::TemporaryFile(path.into()), &[][..])
            }
        };
        let stderr = std::mem::take(&mut result.output.stderr);
        wire::send(&mut self.replies, &Reply::Finished(result, place), &[bytes, &stderr])?;
        if let CollectedOutput::Stored(Storage::File(path)) = stdout {
            path.keep()?;
        }
        Ok(())
    }

    /// Runs one program until it exits or has to be killed. Its standard output is returned apart
    /// from the result.
    fn run(
        &mut self,
        Job { spec, expected, slot }: Job,
        streams: ProgramStreams,
        buffer: &mut ReadBuffer,
    ) -> io::Result<(ProcessResult, CollectedOutput)> {
        let limits = &spec.limits;
        let collector = OutputCollector::new(expected, limits.output_bytes)?;
        let mut command = spec.to_command()?;
        let (stdout_reader, stdout_writer, mut meter) = match streams.stdout {
            Some(writer) => (None, writer, UsageMeter::without_counting_sleep()),
            None => {
                let (reader, writer) = io::pipe()?;
                (Some(reader), writer.into(), UsageMeter::default())
            }
        };
        let (stderr_reader, stderr_writer) = io::pipe()?;
        let mut pipes = OutputPipes::new(stdout_reader, stderr_reader, collector, buffer);
        command.stdin(streams.stdin).stdout(stdout_writer).stderr(stderr_writer).process_group(0);
        self.rlimits.set_stack_size(limits.stack_bytes);

        let started = Instant::now();
        let main_pid = Pid::from_child(&with_environment(&spec.env, || match slot {
            Some(slot) => self.spawners[&slot].spawn(command),
            None => spawn_and_drop(command),
        })?);
        // From here on, an early return drops the tree, which kills the program.
        let mut process_tree = ProcessTree::new(main_pid);
        self.kill_switch.set_target(main_pid);

        self.monitor(
            &mut process_tree,
            &mut pipes,
            &mut meter,
            spec,
            started,
            streams.write_guard,
        )?;
        let mut usage = meter.usage;
        usage.wall_time = started.elapsed();
        let status = process_tree.finish(&mut usage)?;

        pipes.read_remainder()?;
        usage.output_bytes = pipes.stdout.size().max(spec.output_file_size());
        let OutputPipes { stdout, stderr, .. } = pipes;
        let stdout = stdout.finish_collecting()?;
        let messages = Messages::new(&stdout, &stderr);

        let interference = if status.success() {
            None
        } else if meter.is_starved(limits) {
            Some(Interference::Starved)
        } else if !limits.are_exceeded_by(&usage) {
            self.rlimits.explain_failure(status, &usage, spec, &messages)
        } else if process_tree.was_suspended() {
            Some(Interference::Suspended)
        } else if usage.cpu_and_sleep_time() > limits.cpu_and_sleep_time {
            self.rlimits.explain_hang(&messages)
        } else {
            None
        };
        let output = CapturedOutput { stderr, ..CapturedOutput::default() };
        Ok((ProcessResult { exit: describe_exit(status), usage, interference, output }, stdout))
    }

    /// Reads the program's output and samples its usage, until its main process exits, or the
    /// meter, the judge or the write guard says that it must be stopped.
    fn monitor(
        &mut self,
        process_tree: &mut ProcessTree,
        pipes: &mut OutputPipes,
        meter: &mut UsageMeter,
        spec: &ProcessSpec,
        started: Instant,
        write_guard: Option<&WriteGuard>,
    ) -> io::Result<()> {
        let limits = &spec.limits;
        let mut next_sample_time = SAMPLE_INTERVAL;
        while !meter.should_stop(limits) {
            let elapsed = started.elapsed();
            let reads_output = elapsed >= QUIET_TIME;
            let descriptors = [
                Some(self.replies.get_ref().as_fd()),
                Some(self.sigchld_socket.as_fd()),
                pipes.descriptor(OutputStream::Stdout).filter(|_| reads_output),
                pipes.descriptor(OutputStream::Stderr).filter(|_| reads_output),
            ];
            let wake_up_time = if reads_output { next_sample_time } else { QUIET_TIME };
            let timeout = wake_up_time.saturating_sub(elapsed);
            let [judge_has_sent, got_sigchld, stdout_is_readable, stderr_is_readable] =
                poll_readable(descriptors, timeout)?;
            if interrupted() {
                return Err(io::Error::other("its supervisor process was told to stop"));
            }

            if stdout_is_readable {
                pipes.read_chunk(OutputStream::Stdout)?;
                meter.usage.output_bytes = pipes.stdout.size();
            }
            if stderr_is_readable {
                pipes.read_chunk(OutputStream::Stderr)?;
            }

            if got_sigchld {
                let notification_count = self.sigchld_socket.read(&mut [0; 256])?;
                let has_exited = notification_count > 0 && process_tree.main_process_has_exited();
                // The write guard uses the same signal.
                if has_exited || write_guard.is_some_and(WriteGuard::has_stopped_a_writer) {
                    break;
                }
            }

            if started.elapsed() >= next_sample_time {
                let mut sample = process_tree.sample(started, &meter.usage);
                // A program that is blocked on a full pipe is waiting for the supervisor, so that
                // time must not count as sleep.
                if pipes.any_is_readable()? {
                    sample.activity = Activity::Busy;
                }
                meter.record(sample);
                meter.usage.output_bytes = pipes.stdout.size().max(spec.output_file_size());
                next_sample_time = sample.wall + process_tree.sample_interval(limits, meter);
            }

            // If the judge has disconnected, reading fails, and that ends the supervisor.
            if judge_has_sent || !self.requests.buffer().is_empty() {
                let Request::ReportUsage = wire::receive_header(&mut self.requests)? else { break };
                wire::send(&mut self.replies, &Reply::Running(meter.usage_with_all_sleep()), &[])?;
            }
        }
        Ok(())
    }
}

/// Copies all of a file to a temporary one that has no name.
fn private_copy(mut file: File) -> io::Result<File> {
    let mut copy = create_temporary_file()?.into_file();
    file.rewind()?;
    io::copy(&mut file, &mut copy)?;
    copy.rewind()?;
    Ok(copy)
}

/// Converts an exit status to an [`Exit`], naming the signal if one killed the process.
fn describe_exit(status: ExitStatus) -> Exit {
    let Some(signal) = status.signal() else {
        return Exit::Code(status.code().unwrap_or(-1));
    };
    match signal_hook::low_level::signal_name(signal) {
        Some(name) => Exit::Killed(format!("killed by {name} (signal {signal})")),
        None => Exit::Killed(format!("killed by signal {signal}")),
    }
}
