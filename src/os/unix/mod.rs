//! Linux and macOS.
//!
//! Programs are started by a supervisor: this executable run again, one for each worker. It
//! stays small, because a child's peak memory counts that of the process that spawned it. And it
//! outlives a killed judge long enough to kill the program.

mod allowance;
mod client;
mod family;
mod server;
mod signals;
mod wire;

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
mod kernel;

use std::fs::{self, DirBuilder, File, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt, fchown};
use std::path::Path;

use rustix::fs::statvfs;
use rustix::process::{Resource, getrlimit};

pub use client::Supervisor;
pub use server::supervise_if_asked;
pub use signals::{interrupts, watch_for_stalls};

pub fn refuse_if_unsupported() -> io::Result<()> {
    Ok(())
}

pub fn open_file_limit() -> usize {
    getrlimit(Resource::Nofile).current.map_or(usize::MAX, |limit| limit as usize)
}

/// Gives `new` the owner and group of `old`, as far as this user may.
pub fn keep_owner(new: &File, old: &Metadata) {
    let _ = fchown(new, Some(old.uid()), Some(old.gid()))
        .or_else(|_| fchown(new, None, Some(old.gid())));
}

/// Makes a folder, and those that lead to it, for this user alone.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)?;
    if path.metadata()?.mode() & 0o077 != 0 {
        let _ = fs::set_permissions(path, Permissions::from_mode(0o700));
    }
    Ok(())
}

/// Whether the folder's file system has room for a build, and lets it run.
pub fn can_hold_programs(folder: &Path) -> bool {
    const ROOM: u64 = 32 << 20;
    statvfs(folder).is_ok_and(|system| {
        // One that counts no blocks or no files has no bound on them.
        let has_room = system.f_blocks == 0 || system.f_bavail >= ROOM / system.f_frsize.max(1);
        let has_names = system.f_files == 0 || system.f_favail > 100;
        has_room && has_names && !kernel::forbids_programs(&system)
    })
}
