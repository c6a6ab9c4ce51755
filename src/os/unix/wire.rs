//! What the judge and a supervisor say to each other.
//!
//! The job travels in the supervisor's arguments. Then, for each run, the judge sends one frame
//! of input and gets frames of output, ended by `Done` or `Failed`.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

use crate::os::{Exit, Job, Limits, Usage};

/// The first argument, which turns this executable into a supervisor.
const MARK: &str = "--internal-supervisor";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tag {
    Input,
    Stdout,
    Stderr,
    /// Holds an [`ending`].
    Done,
    /// Holds the reason why the program could not be run.
    Failed,
}

pub fn arguments(job: &Job) -> Vec<OsString> {
    let Limits { cpu, wall, memory, output } = job.limits;
    let numbers = [cpu.as_micros() as u64, wall.as_micros() as u64, memory, output];
    let numbers = numbers.map(|number| number.to_string().into());
    [MARK.into()].into_iter().chain(numbers).chain(job.words.iter().cloned()).collect()
}

/// The limits and the command, if these are the [`arguments`] of a supervisor.
pub fn parse_arguments(
    mut arguments: impl Iterator<Item = OsString>,
) -> Option<(Limits, Vec<OsString>)> {
    arguments.next().filter(|first| first == MARK)?;
    let mut number = || arguments.next()?.to_str()?.parse().ok();
    let (cpu, wall) = (Duration::from_micros(number()?), Duration::from_micros(number()?));
    Some((Limits { cpu, wall, memory: number()?, output: number()? }, arguments.collect()))
}

pub fn send(stream: &mut impl Write, tag: Tag, body: &[u8]) -> io::Result<()> {
    stream.write_all(&[tag as u8])?;
    stream.write_all(&(body.len() as u64).to_le_bytes())?;
    stream.write_all(body)
}

/// Starts on the next frame, and gives its body to be read.
pub fn receive<R: Read>(stream: &mut R) -> io::Result<(Tag, io::Take<&mut R>)> {
    let mut tag = [0];
    stream.read_exact(&mut tag)?;
    let tags = [Tag::Input, Tag::Stdout, Tag::Stderr, Tag::Done, Tag::Failed];
    let tag =
        tags.into_iter().find(|&known| known as u8 == tag[0]).ok_or(io::ErrorKind::InvalidData)?;
    let length = number(stream)?;
    Ok((tag, stream.take(length)))
}

pub fn ending(status: ExitStatus, usage: &Usage) -> Vec<u8> {
    let (cpu, wall) = (usage.cpu.as_micros() as u64, usage.wall.as_micros() as u64);
    [status.into_raw() as u64, cpu, wall, usage.peak, usage.output].map(u64::to_le_bytes).concat()
}

pub fn parse_ending(body: &mut impl Read) -> io::Result<(Exit, Usage)> {
    let status = ExitStatus::from_raw(number(body)? as i32);
    let exit = match status.signal() {
        Some(signal) => Exit::Signal(signal, signal_hook::low_level::signal_name(signal)),
        None => Exit::Code(status.code().unwrap_or(-1)),
    };
    let (cpu, wall) = (Duration::from_micros(number(body)?), Duration::from_micros(number(body)?));
    Ok((exit, Usage { cpu, wall, peak: number(body)?, output: number(body)? }))
}

fn number(stream: &mut impl Read) -> io::Result<u64> {
    let mut bytes = [0; 8];
    stream.read_exact(&mut bytes)?;
    Ok(u64::from_le_bytes(bytes))
}
