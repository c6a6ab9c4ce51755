//! The supervisor process: starts a program, collects its output and holds it to its limits.

use std::convert::Infallible;
use std::io::{self, BufReader, BufWriter, PipeReader, Read, Seek};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitCode, ExitStatus};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::Pid;

use super::kernel::{self, Lifeline};
use super::process_tree::ProcessTree;
use super::rlimits::Rlimits;
use super::signals;
use super::wire::{self, Reply};
use crate::os::meter::{Activity, SAMPLE_INTERVAL, UsageMeter};
use crate::os::output::CapturedOutput;
use crate::os::process::input_file_error;
use crate::os::{self, Exit, Interference, ProcessResult, ProcessSpec};

/// Serves the judge on standard input and gives an exit code, if this process is a supervisor.
pub fn run_supervisor_if_requested() -> Option<ExitCode> {
    std::env::args_os().nth(1).filter(|first| first == wire::MARK)?;
    let Ok(judge) = io::stdin().as_fd().try_clone_to_owned().map(UnixStream::from) else {
        return Some(ExitCode::FAILURE);
    };
    let Err(error) = serve(&judge);
    // The usual error is that the judge has hung up, and then nobody hears this.
    let _ = wire::send(&mut &judge, &Reply::Err(error.to_string()), &[]);
    Some(ExitCode::SUCCESS)
}

fn serve(judge: &UnixStream) -> io::Result<Infallible> {
    signals::reset();
    let (child_ended, notifier) = UnixStream::pair()?;
    signal_hook::low_level::pipe::register(libc::SIGCHLD, notifier)?;
    os::catch_interrupts()?;
    kernel::adopt_orphans();

    let mut server =
        Server { judge, child_ended, rlimits: Rlimits::lifted(), lifeline: Lifeline::new()? };
    let (mut requests, mut replies) = (BufReader::new(judge), BufWriter::new(judge));
    loop {
        let job: ProcessSpec = wire::receive_head(&mut requests)?;
        // A file, not a pipe: the program may never read it, open it as /dev/stdin, or map it.
        let mut stdin = kernel::anonymous_file().map_err(input_file_error)?;
        wire::receive(&mut requests, &mut stdin).map_err(input_file_error)?;
        stdin.rewind()?;

        let mut command = job.to_command()?;
        command.stdin(stdin).process_group(0);
        let finished = server.run(command, &job)?;
        let CapturedOutput { stdout, stderr } = &finished.printed;
        wire::send(&mut replies, &Ok::<_, String>(&finished), &[stdout, stderr])?;
    }
}

struct Server<'a> {
    judge: &'a UnixStream,
    child_ended: UnixStream,
    rlimits: Rlimits,
    lifeline: Lifeline,
}

impl Server<'_> {
    fn run(
        &mut self,
        mut command: Command,
        ProcessSpec { limits, .. }: &ProcessSpec,
    ) -> io::Result<ProcessResult> {
        let ((stdout, stdout_end), (stderr, stderr_end)) = (io::pipe()?, io::pipe()?);
        let mut output =
            Output { pipes: [Some(stdout), Some(stderr)], printed: CapturedOutput::default() };
        self.rlimits.set_stack(limits.stack);
        let started = Instant::now();
        let leader = Pid::from_child(&command.stdout(stdout_end).stderr(stderr_end).spawn()?);
        // From here on, any way out of this function kills them all.
        let mut process_tree = ProcessTree::new(leader);
        self.lifeline.tie(leader);
        drop(command);

        let (mut meter, mut next_look) = (UsageMeter::default(), SAMPLE_INTERVAL);
        while !meter.should_stop(limits) {
            let [stdout, stderr] = output.open();
            let watched =
                [Some(self.judge.as_fd()), Some(self.child_ended.as_fd()), stdout, stderr];
            let [hung_up, child_ended, readable @ ..] =
                wait_for(watched, next_look.saturating_sub(started.elapsed()))?;
            if hung_up || os::interrupted() {
                return Err(io::Error::other("the process that watched it was told to stop"));
            }
            output.read(readable)?;
            meter.usage.output = output.printed.stdout.len() as u64;
            if child_ended && self.child_ended.read(&mut [0; 256])? > 0 && process_tree.has_ended()
            {
                break;
            }
            if started.elapsed() >= next_look {
                let mut sample = process_tree.look(started, meter.usage.peak_memory);
                // It may be asleep on a full pipe, and then it is waiting for this process.
                if wait_for(output.open(), Duration::ZERO)?.contains(&true) {
                    sample.activity = Activity::Busy;
                }
                meter.record(sample);
                next_look = sample.wall + process_tree.tick();
            }
        }

        let (hopeless, mut usage) = (meter.is_starved(limits), meter.usage);
        usage.wall = started.elapsed();
        let status = process_tree.end(&mut usage)?;
        let mut printed = output.rest()?;
        usage.output = printed.stdout_size();
        printed.truncate_stdout_if_over(limits.output);
        let interference = match status.success() {
            true => None,
            false if hopeless => Some(Interference::Starved),
            false if limits.exceeded_by(&usage) => {
                process_tree.was_suspended.then_some(Interference::Suspended)
            }
            false => self.rlimits.interference(status, &usage, limits),
        };
        Ok(ProcessResult { exit: exit(status), usage, interference, printed })
    }
}

fn exit(status: ExitStatus) -> Exit {
    let Some(signal) = status.signal() else { return Exit::Code(status.code().unwrap_or(-1)) };
    Exit::Killed(match signal_hook::low_level::signal_name(signal) {
        Some(name) => format!("killed by {name} (signal {signal})"),
        None => format!("killed by signal {signal}"),
    })
}

/// It is kept here until the run ends, so that a judge that is stopped holds nothing up.
struct Output {
    /// Standard output and standard error, for as long as they are open.
    pipes: [Option<PipeReader>; 2],
    printed: CapturedOutput,
}

impl Output {
    fn open(&self) -> [Option<BorrowedFd<'_>>; 2] {
        self.pipes.each_ref().map(|pipe| pipe.as_ref().map(AsFd::as_fd))
    }

    fn read(&mut self, readable: [bool; 2]) -> io::Result<()> {
        (0..2)
            .filter(|&index| readable[index])
            .try_for_each(|index| self.read_once(index).map(drop))
    }

    fn read_once(&mut self, index: usize) -> io::Result<u64> {
        let (Some(pipe), mut buffer) = (&mut self.pipes[index], [0; 16 << 10]) else {
            return Ok(0);
        };
        let length = pipe.read(&mut buffer)?;
        match index {
            _ if length == 0 => self.pipes[index] = None,
            0 => self.printed.stdout.extend_from_slice(&buffer[..length]),
            _ => self.printed.append_stderr(&buffer[..length]),
        }
        Ok(length as u64)
    }

    /// Every writer is dead by now, so what the pipes hold is all that there is.
    fn rest(mut self) -> io::Result<CapturedOutput> {
        for index in 0..2 {
            let mut left = self.pipes[index].as_ref().map_or(Ok(0), rustix::io::ioctl_fionread)?;
            while left > 0 && self.pipes[index].is_some() {
                left = left.saturating_sub(self.read_once(index)?);
            }
        }
        Ok(self.printed)
    }
}

/// Which of `files` can be read or have closed, after waiting up to `patience` for one.
fn wait_for<const N: usize>(
    files: [Option<BorrowedFd>; N],
    patience: Duration,
) -> io::Result<[bool; N]> {
    let mut polled: Vec<PollFd> =
        files.iter().flatten().map(|file| PollFd::new(file, PollFlags::IN)).collect();
    let patience = Timespec::try_from(patience).map_err(io::Error::other)?;
    rustix::io::retry_on_intr(|| poll(&mut polled, Some(&patience)))?;
    let mut ready = polled.iter().map(|file| !file.revents().is_empty());
    Ok(files.map(|file| file.is_some() && ready.next() == Some(true)))
}
