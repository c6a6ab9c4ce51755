//! The main loop of a supervisor process. For each request from the judge, it starts a program,
//! collects its output, enforces its limits and replies with the result.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::env;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufReader, BufWriter, PipeReader, Read, Seek};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{ExitCode, ExitStatus};
use std::time::{Duration, Instant};

use super::confined_thread::ConfinedThread;
use super::kernel::{self, KillSwitch, WriteGuard};
use super::process_tree::ProcessTree;
use super::rlimits::Rlimits;
use super::signals;
use super::wire::{
    self, Confinement, DescriptorReceiver, InputSource, OutputPlace, Reply, Request, poll_readable,
};
use crate::os::content::{CHUNK_BYTES, Content, MAX_BYTES_IN_MEMORY, create_temporary_file};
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
    if env::args_os().nth(1)? != wire::SUPERVISOR_FLAG {
        return None;
    }

    // The judge passes its socket as standard input.
    let Ok(stdin) = io::stdin().as_fd().try_clone_to_owned() else {
        return Some(ExitCode::FAILURE);
    };
    let mut judge_socket: &UnixStream = Box::leak(Box::new(UnixStream::from(stdin)));

    let Err(error) = serve(judge_socket);
    // Usually the error is that the judge has disconnected, and then this reply is lost.
    let _ = wire::send(&mut judge_socket, &Reply::Failed(error.to_string()), &[]);
    Some(ExitCode::SUCCESS)
}

/// Handles requests until an error occurs. The judge closing the socket counts as an error.
fn serve(judge_socket: &'static UnixStream) -> io::Result<Infallible> {
    let mut server = Server::set_up(judge_socket)?;
    let mut threads = BTreeMap::new();
    let mut step = Step::Start(server.receive_job()?);
    loop {
        match &mut step {
            Step::Start(Job { confinement: Some(Confinement { slot, new_rights }), .. }) => {
                if let Some(rights) = new_rights.take() {
                    threads.insert(*slot, ConfinedThread::start(rights, serve_short_runs)?);
                }
                (server, step) = threads[slot].call((server, step))?;
            }
            _ => step = server.advance(step)?,
        }
    }
}

/// A confined thread keeps the server for as long as it has the rights for each step, because
/// changing threads would take a twentieth of the time of a short run.
fn serve_short_runs((mut server, mut step): (Server, Step)) -> io::Result<(Server, Step)> {
    let own_slot = step.slot_with_unchanged_rights();
    loop {
        step = server.advance(step)?;
        let has_rights = match &mut step {
            Step::Start(_) => step.slot_with_unchanged_rights() == own_slot,
            Step::Finish(job, run) => job.expected.is_none() && server.ends_at_once(run)?,
        };
        if !has_rights {
            return Ok((server, step));
        }
    }
}

#[expect(clippy::large_enum_variant, reason = "Only one step exists at a time.")]
enum Step {
    Start(Job),
    Finish(Job, Run),
}

impl Step {
    fn slot_with_unchanged_rights(&self) -> Option<usize> {
        let (Step::Start(job) | Step::Finish(job, _)) = self;
        job.confinement.as_ref().filter(|it| it.new_rights.is_none()).map(|it| it.slot)
    }
}

struct Server {
    requests: BufReader<DescriptorReceiver<'static>>,
    replies: BufWriter<&'static UnixStream>,
    /// Receives a byte for each SIGCHLD, so that `poll` can wait for a child to exit.
    sigchld_socket: UnixStream,
    rlimits: Rlimits,
    kill_switch: KillSwitch,
    read_buffer: Vec<u8>,
}

struct Job {
    spec: ProcessSpec,
    input: InputSource,
    /// A large expected output, which the output is compared with as it arrives.
    expected: Option<Content<'static>>,
    confinement: Option<Confinement>,
}

/// A running program, which is killed if this is dropped. Its output is held until it ends instead
/// of being forwarded, so it never has to wait for a judge that is stopped or busy.
struct Run {
    started: Instant,
    process_tree: ProcessTree,
    meter: UsageMeter,
    stdout_pipe: OutputPipe,
    stderr_pipe: OutputPipe,
    stderr: Vec<u8>,
    /// Protects the file behind standard input, if that is not the program's own copy.
    write_guard: Option<WriteGuard>,
}

impl Server {
    fn set_up(socket: &'static UnixStream) -> io::Result<Server> {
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
            read_buffer: vec![0; CHUNK_BYTES],
        })
    }

    fn receive_job(&mut self) -> io::Result<Job> {
        loop {
            // Waiting in `read` would cost an extra wake-up when the judge takes the last reply.
            if self.requests.buffer().is_empty() {
                poll_readable([Some(self.replies.get_ref().as_fd())], IDLE_WAIT)?;
            }
            let request = wire::receive_header(&mut self.requests)?;
            let Request::Run { spec, input, expected, confinement } = request else { continue };
            let open =
                |path: PathBuf| path.metadata().map(|file| Content::of_file(path, (&file).into()));
            let expected = expected.map(PathBuf::from).map(open).transpose()?;
            return Ok(Job { spec, input, expected, confinement });
        }
    }

    fn advance(&mut self, step: Step) -> io::Result<Step> {
        let (job, mut run) = match step {
            Step::Start(job) => return self.start(&job).map(|run| Step::Finish(job, run)),
            Step::Finish(job, run) => (job, run),
        };
        let mut result = self.finish(&job, &mut run)?;
        // If a process has tried to write the input, the program is run again on a copy.
        if let InputSource::File(path) = &job.input
            && run.write_guard.take().is_some_and(|guard| guard.has_stopped_a_writer())
        {
            let mut run = self.spawn(&job.spec, private_copy(path)?.into(), None)?;
            result = self.finish(&job, &mut run)?;
        }
        self.send_result(result, &job)?;
        self.receive_job().map(Step::Start)
    }

    /// The input is a file rather than a pipe, because a program may leave it unread, open it again
    /// as /dev/stdin, or map it into memory.
    fn start(&mut self, job: &Job) -> io::Result<Run> {
        match &job.input {
            InputSource::NextFrame => {
                let mut file = kernel::anonymous_file().map_err(input_file_error)?;
                wire::receive_frame(&mut self.requests, &mut file).map_err(input_file_error)?;
                file.rewind()?;
                self.spawn(&job.spec, file.into(), None)
            }
            // Landlock refuses a writer, and would refuse to open a copy as /dev/stdin.
            InputSource::File(path) if job.confinement.is_some() => {
                self.spawn(&job.spec, File::open(path)?.into(), None)
            }
            InputSource::File(path) => {
                let file = File::open(path)?;
                let write_guard = WriteGuard::new(&file);
                let stdin = if write_guard.is_some() { file } else { private_copy(path)? };
                Ok(Run { write_guard, ..self.spawn(&job.spec, stdin.into(), None)? })
            }
            InputSource::Descriptors => {
                let descriptors = std::mem::take(&mut self.requests.get_mut().descriptors);
                let [stdin, stdout] = <[OwnedFd; 2]>::try_from(descriptors)
                    .map_err(|_| io::Error::other("its supervisor did not receive its pipes"))?;
                self.spawn(&job.spec, stdin, Some(stdout))
            }
        }
    }

    /// Whether the run ends within the quiet time, with an output that needs no temporary file.
    fn ends_at_once(&self, run: &mut Run) -> io::Result<bool> {
        Ok(poll_readable([Some(self.sigchld_socket.as_fd())], QUIET_TIME)? == [true]
            && run.process_tree.has_ended()
            && run.stdout_pipe.waiting_bytes()? <= MAX_BYTES_IN_MEMORY as u64)
    }

    fn send_result(&mut self, mut result: ProcessResult, job: &Job) -> io::Result<()> {
        let CapturedOutput { stdout, stderr } = std::mem::take(&mut result.output);
        let place = match stdout.path() {
            None => OutputPlace::NextFrame,
            path if path == job.expected.as_ref().and_then(Content::path) => {
                OutputPlace::SameAsExpected
            }
            Some(path) => OutputPlace::TemporaryFile(path.into()),
        };
        let bodies = [stdout.as_bytes().unwrap_or_default(), &stderr];
        wire::send(&mut self.replies, &Reply::Finished(result, place), &bodies)?;
        stdout.keep_file();
        Ok(())
    }

    /// `stdout` is the pipe to another program. Without one, standard output is captured.
    fn spawn(
        &mut self,
        spec: &ProcessSpec,
        stdin: OwnedFd,
        stdout: Option<OwnedFd>,
    ) -> io::Result<Run> {
        let (stdout_reader, stdout_writer, meter) = match stdout {
            Some(writer) => (None, writer, UsageMeter::without_counting_sleep()),
            None => {
                let (reader, writer) = io::pipe()?;
                (Some(reader), writer.into(), UsageMeter::default())
            }
        };
        let (stderr_reader, stderr_writer) = io::pipe()?;
        self.rlimits.set_stack_size(spec.limits.stack_bytes);

        let started = Instant::now();
        let main_pid = kernel::spawn(spec, [stdin, stdout_writer, stderr_writer.into()])?;
        self.kill_switch.set_target(main_pid);
        Ok(Run {
            started,
            process_tree: ProcessTree::new(main_pid),
            meter,
            stdout_pipe: OutputPipe(stdout_reader),
            stderr_pipe: OutputPipe(Some(stderr_reader)),
            stderr: Vec::new(),
            write_guard: None,
        })
    }

    fn finish(&mut self, job: &Job, run: &mut Run) -> io::Result<ProcessResult> {
        let (spec, limits, expected) = (&job.spec, &job.spec.limits, job.expected.as_ref());
        let mut stdout =
            OutputCollector::new(expected.and_then(Content::path), limits.output_bytes)?;
        self.monitor(run, spec, &mut stdout)?;

        let mut usage = run.meter.usage;
        usage.wall_time = run.started.elapsed();
        let status = run.process_tree.finish(&mut usage)?;

        stdout.append(&run.stdout_pipe.read_remainder()?)?;
        append_stderr(&mut run.stderr, &run.stderr_pipe.read_remainder()?);
        usage.output_bytes = stdout.size().max(spec.output_file_size());
        let output = CapturedOutput {
            stdout: stdout.finish(expected)?,
            stderr: std::mem::take(&mut run.stderr),
        };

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
    fn monitor(
        &mut self,
        run: &mut Run,
        spec: &ProcessSpec,
        stdout: &mut OutputCollector,
    ) -> io::Result<()> {
        let Run { started, process_tree, meter, stdout_pipe, stderr_pipe, stderr, write_guard } =
            run;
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
                if has_exited || write_guard.as_ref().is_some_and(WriteGuard::has_stopped_a_writer)
                {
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

    fn waiting_bytes(&self) -> io::Result<u64> {
        Ok(self.0.as_ref().map_or(Ok(0), rustix::io::ioctl_fionread)?)
    }

    /// Reads what is in the pipe now, without waiting for more.
    fn read_remainder(&mut self) -> io::Result<Vec<u8>> {
        let length = self.waiting_bytes()?;
        let Some(pipe) = &mut self.0 else { return Ok(Vec::new()) };
        let mut bytes = Vec::with_capacity(length as usize);
        pipe.take(length).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

fn private_copy(path: &OsString) -> io::Result<File> {
    let mut copy = create_temporary_file().map_err(input_file_error)?.into_file();
    io::copy(&mut File::open(path)?, &mut copy).map_err(input_file_error)?;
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
