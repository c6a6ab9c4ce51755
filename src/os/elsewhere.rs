//! Systems other than Linux and macOS: everything works but running a program.

use std::fs::{File, Metadata};
use std::io;
use std::process::ExitCode;

use super::{Finished, Job};

pub enum Supervisor {}

impl Supervisor {
    pub fn start(_: &Job) -> io::Result<Supervisor> {
        Err(unsupported())
    }

    pub fn run(&mut self, _: &[u8], _: &dyn Fn() -> bool) -> io::Result<Option<Finished>> {
        match *self {}
    }
}

fn unsupported() -> io::Error {
    io::Error::other("running a program needs Linux or macOS; on Windows, use WSL")
}

pub fn refuse_if_unsupported() -> io::Result<()> {
    Err(unsupported())
}

pub fn supervise_if_asked() -> Option<ExitCode> {
    None
}

pub fn open_file_limit() -> usize {
    usize::MAX
}

pub fn keep_owner(_: &File, _: &Metadata) {}

pub fn handle_signals(_: [i32; 2], _: fn()) -> io::Result<()> {
    Ok(())
}
