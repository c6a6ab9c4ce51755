//! Systems other than Linux and macOS: everything works but running a program.

use std::io;
use std::process::ExitCode;

use super::{Cancel, Finished, Job};

pub enum Supervisor {}

impl Supervisor {
    pub fn start(_: &[&str]) -> io::Result<Supervisor> {
        Err(unsupported())
    }

    pub fn run(&mut self, _: &Job, _: &[u8], _: &Cancel) -> io::Result<Option<Finished>> {
        match *self {}
    }

    pub fn is_spent(&self) -> bool {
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

pub fn interrupts() -> Vec<i32> {
    vec![signal_hook::consts::SIGINT]
}

pub fn watch_for_stalls(_: &[i32]) -> io::Result<()> {
    Ok(())
}

pub mod files {
    use std::fs::{File, Metadata};
    use std::io;
    use std::path::Path;

    pub fn keep_owner(_: &File, _: &Metadata) {}

    pub fn create_private_folder(path: &Path) -> io::Result<()> {
        std::fs::create_dir_all(path)
    }

    pub fn can_hold_programs(_: &Path) -> bool {
        true
    }

    pub fn open_at_once(_: Option<&File>, path: &Path) -> io::Result<File> {
        File::open(path)
    }

    pub fn open_folder(_: &Path) -> Option<File> {
        None
    }

    pub fn has_other_names(_: &Metadata) -> bool {
        false
    }
}
