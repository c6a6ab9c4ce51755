//! The main loop of a supervisor process. For each request from the judge, it starts a program,
//! collects its output, enforces its limits and replies with the result.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::fs::File;
use std::io::{self, BufReader, BufWriter, PipeReader, Read, Seek};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::PathBuf;
use std::process::{ExitCode, ExitStatus};
use std::time::{Duration, Instant};

use rustix::process::Pid;

use super::kernel::{self, KillSwitch, WriteGuard};
use super::process_tree::ProcessTree;
use super::rlimits::Rlimits;
use super::signals;
use super::spawner::{Spawner, spawn_and_drop, with_environment};
use super::wire::{
    self, Confinement, DescriptorReceiver, InputSource, OutputPlace, Reply, Request, poll_readable,
};
use crate::os::content::{CHUNK_BYTES, Content, create_temporary_file};
use crate::os::interrupt::interrupted;
use crate::os::meter::{Activity, SAMPLE_INTERVAL, UsageMeter};
use crate::os::output::{CapturedOutput, OutputCollector, append_stderr};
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
    loop {
        // Waiting in `read` would cost an extra wake-up when the judge takes the previous reply.
        if server.requests.buffer().is_empty() {
            poll_readable([Some(judge_socket.as_fd())], IDLE_WAIT)?;
        }
        let request = wire::receive_header(&mut server.requests)?;
        let Request::Run { spec, input, expected, confinement } = request else { continue };

        let slot = confinement.as_ref().map(|confinement| confinement.slot);
        if let Some(Confinement { slot, new_rights: Some(rights) }) = confinement {
            server.spawners.insert(slot, Spawner::start(rights)?);
        }
        let open =
            |path: PathBuf| path.metadata().map(|file| Content::of_file(path, (&file).into()));
        let expected = expected.map(PathBuf::from).map(open).transpose()?;
        let job = Job { spec: &spec, expected: expected.as_ref(), slot, write_guard: None };
        let result = server.run_on_input(job, input)?;
        server.send_result(result, job)?;
    }
}

struct Server<'a> {
    requests: BufReader<DescriptorReceiver<'a>>,
    replies: BufWriter<&'a UnixStream>,
    /// Receives a byte for each SIGCHLD, so that `poll` can wait for a child to exit.
    sigchld_socket: UnixStream,
    rlimits: Rlimits,
    kill_switch: KillSwitch,
    spawners: BTreeMap<usize, Spawner>,
    read_buffer: Vec<u8>,
}

#[derive(Clone, Copy)]
struct Job<'a> {
    spec: &'a ProcessSpec,
    /// A large expected output, which the output is compared with as it arrives.
    expected: Option<&'a Content<'a>>,
    /// The spawner that confines the program.
    slot: Option<usize>,
    /// Protects the file behind standard input, if that is not the program's own copy.
    write_guard: Option<&'a WriteGuard>,
}

/// A running program. Its output is held until it ends instead of being forwarded, so it never has
/// to wait for a judge that is stopped or busy.
struct Run {
    started: Instant,
    process_tree: ProcessTree,
    meter: UsageMeter,
    stdout_pipe: OutputPipe,
    stderr_pipe: OutputPipe,
    stdout: OutputCollector,
    stderr: Vec<u8>,
}

impl<'a> Server<'a> {
    fn set_up(socket: &'a UnixStream) -> io::Result<Server<'a>> {
        signals::reset_to_defaults();
        let (sigchld_socket, sigchld_sender) = UnixStream::pair()?;
        signal_hook::low_level::pipe::register(libc::SIGCHLD, sigchld_sender)?;
        signals::catch_interrupts()?;
        kernel::become_subreaper();

        Ok(Server {
            rlimits: Rlimits::raise_soft_limits(),
            requests: BufReader::new(DescriptorReceiver { socket, descriptors: Vec::new() }),
            replies: BufWriter::new(socket),
            sigchld_socket,
            kill_switch: KillSwitch::new()?,
            spawners: BTreeMap::new(),
            read_buffer: vec![0; CHUNK_BYTES],
        })
    }

    /// The input is a file rather than a pipe, because a program may leave it unread, open it again
    /// as /dev/stdin, or map it into memory.
    fn run_on_input(&mut self, job: Job, input: InputSource) -> io::Result<ProcessResult> {
        match input {
            InputSource::NextFrame => {
                let mut file = kernel::anonymous_file().map_err(input_file_error)?;
                wire::receive_frame(&mut self.requests, &mut file).map_err(input_file_error)?;
                file.rewind()?;
                self.run(job, file.into(), None)
            }
            // Landlock refuses a writer, and would refuse to open a copy as /dev/stdin.
            InputSource::File(path) if job.slot.is_some() => {
                self.run(job, File::open(path)?.into(), None)
            }
            InputSource::File(path) => self.run_on_guarded_file(job, File::open(path)?),
            InputSource::Descriptors => {
                let descriptors = std::mem::take(&mut self.requests.get_mut().descriptors);
                let [stdin, stdout] = <[OwnedFd; 2]>::try_from(descriptors)
                    .map_err(|_| io::Error::other("its supervisor did not receive its pipes"))?;
                self.run(job, stdin, Some(stdout))
            }
        }
    }

    /// If the file cannot be protected, or a process tries to write it, the program is run on a
    /// copy instead.
    fn run_on_guarded_file(&mut self, job: Job, file: File) -> io::Result<ProcessResult> {
        if let Some(guard) = WriteGuard::new(&file) {
            let guarded_job = Job { write_guard: Some(&guard), ..job };
            let result = self.run(guarded_job, file.try_clone()?.into(), None)?;
            if !guard.has_stopped_a_writer() {
                return Ok(result);
            }
        }
        self.run(job, private_copy(file).map_err(input_file_error)?.into(), None)
    }

    fn send_result(&mut self, mut result: ProcessResult, job: Job) -> io::Result<()> {
        let CapturedOutput { stdout, stderr } = std::mem::take(&mut result.output);
        let place = match stdout.path() {
            None => OutputPlace::NextFrame,
            path if path == job.expected.and_then(Content::path) => OutputPlace::SameAsExpected,
            Some(path) => OutputPlace::TemporaryFile(path.into()),
        };
        let bodies = [stdout.as_bytes().unwrap_or_default(), &stderr];
        wire::send(&mut self.replies, &Reply::Finished(result, place), &bodies)?;
        stdout.keep_file();
        Ok(())
    }

    /// `stdout` is the pipe to another program. Without one, standard output is captured.
    fn run(
        &mut self,
        job: Job,
        stdin: OwnedFd,
        stdout: Option<OwnedFd>,
    ) -> io::Result<ProcessResult> {
        let (spec, limits) = (job.spec, &job.spec.limits);
        let collector =
            OutputCollector::new(job.expected.and_then(Content::path), limits.output_bytes)?;
        let mut command = spec.to_command()?;
        let (stdout_reader, stdout_writer, meter) = match stdout {
            Some(writer) => (None, writer, UsageMeter::without_counting_sleep()),
            None => {
                let (reader, writer) = io::pipe()?;
                (Some(reader), writer.into(), UsageMeter::default())
            }
        };
        let (stderr_reader, stderr_writer) = io::pipe()?;
        command.stdin(stdin).stdout(stdout_writer).stderr(stderr_writer).process_group(0);
        self.rlimits.set_stack_size(limits.stack_bytes);

        let started = Instant::now();
        let main_pid = Pid::from_child(&with_environment(&spec.env, || match job.slot {
            Some(slot) => self.spawners[&slot].spawn(command),
            None => spawn_and_drop(command),
        })?);
        // From here on, an early return drops the tree, which kills the program.
        let mut run = Run {
            started,
            process_tree: ProcessTree::new(main_pid),
            meter,
            stdout_pipe: OutputPipe(stdout_reader),
            stderr_pipe: OutputPipe(Some(stderr_reader)),
            stdout: collector,
            stderr: Vec::new(),
        };
        self.kill_switch.set_target(main_pid);

        self.monitor(&mut run, job)?;
        let mut usage = run.meter.usage;
        usage.wall_time = started.elapsed();
        let status = run.process_tree.finish(&mut usage)?;

        run.stdout.append(&run.stdout_pipe.read_remainder()?)?;
        append_stderr(&mut run.stderr, &run.stderr_pipe.read_remainder()?);
        usage.output_bytes = run.stdout.size().max(spec.output_file_size());
        let output =
            CapturedOutput { stdout: run.stdout.finish(job.expected)?, stderr: run.stderr };

        let interference = if status.success() {
            None
        } else if run.meter.is_starved(limits) {
            Some(Interference::Starved)
        } else if !limits.are_exceeded_by(&usage) {
            self.rlimits.explain_failure(status, &usage, spec, &output)
        } else if run.process_tree.was_suspended {
            Some(Interference::Suspended)
        } else if usage.cpu_and_sleep_time() > limits.cpu_and_sleep_time {
            Rlimits::explain_hang(&output)
        } else {
            None
        };
        Ok(ProcessResult { exit: describe_exit(status), usage, interference, output })
    }

    /// Reads the program's output and samples its usage, until its main process exits, or the
    /// meter, the judge or the write guard says that it must be stopped.
    fn monitor(&mut self, run: &mut Run, Job { spec, write_guard, .. }: Job) -> io::Result<()> {
        let Run { started, process_tree, meter, stdout_pipe, stderr_pipe, stdout, stderr } = run;
        let limits = &spec.limits;
        let mut next_sample_time = SAMPLE_INTERVAL;
        while !meter.should_stop(limits) {
            let elapsed = started.elapsed();
            let reads_output = elapsed >= QUIET_TIME;
            let descriptors = [
                Some(self.replies.get_ref().as_fd()),
                Some(self.sigchld_socket.as_fd()),
                stdout_pipe.descriptor().filter(|_| reads_output),
                stderr_pipe.descriptor().filter(|_| reads_output),
            ];
            let wake_up_time = if reads_output { next_sample_time } else { QUIET_TIME };
            let timeout = wake_up_time.saturating_sub(elapsed);
            let [judge_has_sent, got_sigchld, stdout_is_readable, stderr_is_readable] =
                poll_readable(descriptors, timeout)?;
            if interrupted() {
                return Err(io::Error::other("its supervisor process was told to stop"));
            }

            if stdout_is_readable {
                stdout.append(stdout_pipe.read_chunk(&mut self.read_buffer)?)?;
                meter.usage.output_bytes = stdout.size();
            }
            if stderr_is_readable {
                append_stderr(stderr, stderr_pipe.read_chunk(&mut self.read_buffer)?);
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
                let mut sample = process_tree.sample(*started, &meter.usage);
                // A program that is blocked on a full pipe is waiting for the supervisor, so that
                // time must not count as sleep.
                let pipes = [stdout_pipe.descriptor(), stderr_pipe.descriptor()];
                if poll_readable(pipes, Duration::ZERO)?.contains(&true) {
                    sample.activity = Activity::Busy;
                }
                meter.record(sample);
                meter.usage.output_bytes = stdout.size().max(spec.output_file_size());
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

/// The read end of a pipe, until it reaches end of file. Reading it never blocks.
struct OutputPipe(Option<PipeReader>);

impl OutputPipe {
    fn descriptor(&self) -> Option<BorrowedFd<'_>> {
        self.0.as_ref().map(AsFd::as_fd)
    }

    /// The pipe must be readable.
    fn read_chunk<'a>(&mut self, buffer: &'a mut [u8]) -> io::Result<&'a [u8]> {
        let length = self.0.as_mut().map_or(Ok(0), |pipe| pipe.read(buffer))?;
        if length == 0 {
            self.0 = None;
        }
        Ok(&buffer[..length])
    }

    /// Reads what is in the pipe now, without waiting for more.
    fn read_remainder(&mut self) -> io::Result<Vec<u8>> {
        let Some(pipe) = &mut self.0 else { return Ok(Vec::new()) };
        let length = rustix::io::ioctl_fionread(&pipe)?;
        let mut bytes = Vec::with_capacity(length as usize);
        pipe.take(length).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

fn private_copy(mut file: File) -> io::Result<File> {
    let mut copy = create_temporary_file()?.into_file();
    file.rewind()?;
    io::copy(&mut file, &mut copy)?;
    copy.rewind()?;
    Ok(copy)
}

fn describe_exit(status: ExitStatus) -> Exit {
    let Some(signal) = status.signal() else {
        return Exit::Code(status.code().unwrap_or(-1));
    };
    match signal_hook::low_level::signal_name(signal) {
        Some(name) => Exit::Killed(format!("killed by {name} (signal {signal})")),
        None => Exit::Killed(format!("killed by signal {signal}")),
    }
}
