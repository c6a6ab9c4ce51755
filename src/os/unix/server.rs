//! The supervisor process: starts the program, relays its output and holds it to its limits.

use std::ffi::OsString;
use std::io::{self, BufReader, BufWriter, PipeReader, Read, Seek, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Resource, Rlimit, getrlimit, setrlimit};

use super::kernel::{self, Watch};
use super::reap::Group;
use super::wire::{self, Tag};
use crate::os::{self, Limits, Usage};

/// How often a running program's time and memory are looked at. Its exit is noticed at once.
const TICK: Duration = Duration::from_millis(10);

/// How long a process that left the group may keep the pipes full after the program has ended.
const DRAIN: Duration = Duration::from_millis(100);

/// Each thread reserves as much as the limit on the stack, and cannot start if that is absurd.
const LARGEST_STACK: u64 = 4 << 30;

/// Serves the judge on standard input and gives an exit code, if this process is a supervisor.
pub fn supervise_if_asked() -> Option<ExitCode> {
    let (limits, words) = wire::parse_arguments(std::env::args_os().skip(1))?;
    let Ok(judge) = io::stdin().as_fd().try_clone_to_owned().map(UnixStream::from) else {
        return Some(ExitCode::FAILURE);
    };
    let Err(error) = serve(&judge, limits, &words);
    // The usual error is that the judge has hung up, and then nobody hears this.
    let _ = wire::send(&mut &judge, Tag::Failed, error.to_string().as_bytes());
    Some(ExitCode::SUCCESS)
}

fn serve(
    judge: &UnixStream,
    limits: Limits,
    words: &[OsString],
) -> io::Result<std::convert::Infallible> {
    let (program, arguments) = words.split_first().ok_or(io::ErrorKind::InvalidInput)?;
    let (child_ended, notifier) = UnixStream::pair()?;
    signal_hook::low_level::pipe::register(libc::SIGCHLD, notifier)?;
    os::catch_interrupts()?;
    kernel::adopt_orphans();
    // Programs inherit these: a judge's large stack, and no core files in the user's folder.
    set_limit(Resource::Stack, limits.memory.min(LARGEST_STACK));
    set_limit(Resource::Core, 0);

    let mut requests = BufReader::new(judge);
    let mut server =
        Server { judge: BufWriter::new(judge), child_ended, limits, watch: Watch::default() };
    loop {
        let (_, mut input) = wire::receive(&mut requests)?;
        // A file, not a pipe: the program may never read it, open it as /dev/stdin, or map it.
        let mut stdin = kernel::anonymous_file()?;
        io::copy(&mut input, &mut stdin)?;
        stdin.rewind()?;
        let mut command = Command::new(program);
        command.args(arguments).stdin(stdin).process_group(0);
        server.run(command)?;
    }
}

fn set_limit(resource: Resource, wanted: u64) {
    let maximum = getrlimit(resource).maximum;
    let _ = setrlimit(
        resource,
        Rlimit { current: Some(wanted.min(maximum.unwrap_or(u64::MAX))), maximum },
    );
}

struct Server<'a> {
    judge: BufWriter<&'a UnixStream>,
    child_ended: UnixStream,
    limits: Limits,
    watch: Watch,
}

/// The program's standard output and standard error, for as long as they are open.
type Pipes = [(Tag, Option<PipeReader>); 2];

impl Server<'_> {
    fn run(&mut self, mut command: Command) -> io::Result<()> {
        let ((stdout, stdout_end), (stderr, stderr_end)) = (io::pipe()?, io::pipe()?);
        let mut pipes = [(Tag::Stdout, Some(stdout)), (Tag::Stderr, Some(stderr))];
        let mut started = Instant::now();
        let leader = Pid::from_child(&command.stdout(stdout_end).stderr(stderr_end).spawn()?);
        // From here on, any way out of this function kills the group.
        let mut group = Group::new(leader);
        drop(command);

        let mut usage = Usage::default();
        let mut next_look = TICK;
        loop {
            let patience = next_look.saturating_sub(usage.wall);
            let news = self.relay(&mut pipes, &mut usage, patience)?;
            started += news.stalled;
            usage.wall = started.elapsed();
            if news.child_ended && group.leader_has_ended() {
                break;
            }
            if usage.wall >= next_look {
                next_look = usage.wall + TICK;
                group.look(&mut self.watch, &mut usage);
            }
            if self.limits.exceeded_by(&usage) {
                break;
            }
        }
        let status = group.end(&mut usage);

        // Everything that the group wrote is in the pipes by now, so there is no need to wait.
        let drain = Instant::now();
        while pipes.iter().any(|(_, pipe)| pipe.is_some()) && drain.elapsed() < DRAIN {
            if !self.relay(&mut pipes, &mut usage, Duration::ZERO)?.output {
                break;
            }
        }
        wire::send(&mut self.judge, Tag::Done, &wire::ending(status, &usage))?;
        self.judge.flush()
    }

    /// Waits up to `patience` for something to happen, and passes on any output.
    fn relay(
        &mut self,
        pipes: &mut Pipes,
        usage: &mut Usage,
        patience: Duration,
    ) -> io::Result<News> {
        let open = |index: usize| pipes[index].1.as_ref().map(AsFd::as_fd);
        let watched =
            [Some(self.judge.get_ref().as_fd()), Some(self.child_ended.as_fd()), open(0), open(1)];
        let [hung_up, child_ended, readable @ ..] = wait_for(watched, patience)?;
        if hung_up || os::interrupted() {
            return Err(io::Error::other("the process that watched it was told to stop"));
        }

        let mut buffer = [0; 16 << 10];
        if child_ended {
            let _ = self.child_ended.read(&mut buffer)?;
        }
        let passing_on = Instant::now();
        for ((tag, slot), readable) in pipes.iter_mut().zip(readable) {
            let Some(pipe) = slot.as_mut().filter(|_| readable) else { continue };
            let length = pipe.read(&mut buffer)?;
            if *tag == Tag::Stdout {
                usage.output += length as u64;
            }
            if length == 0 {
                *slot = None;
            } else if usage.output <= self.limits.output {
                wire::send(&mut self.judge, *tag, &buffer[..length])?;
            }
        }
        let stalled = passing_on.elapsed().saturating_sub(TICK);
        Ok(News { child_ended, output: readable.contains(&true), stalled })
    }
}

struct News {
    child_ended: bool,
    output: bool,
    /// How long the judge took no output, as after Ctrl-Z. That is not the program's time.
    stalled: Duration,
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
