//! What the standard library does not say of files, or do with them.

use std::fs::{self, DirBuilder, File, Metadata, Permissions};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};

use rustix::fs::{CWD, Mode, OFlags, openat, statvfs};

use super::kernel;
pub use super::kernel::read_ahead;

/// Gives `new` the owner and group of `old`, as far as this user may.
pub fn keep_owner(new: &File, old: &Metadata) {
    let _ = fchown(new, Some(old.uid()), Some(old.gid()))
        .or_else(|_| fchown(new, None, Some(old.gid())));
}

/// It does not ask for the user's record, for which a static binary would load foreign libraries.
pub fn cache_home() -> Option<PathBuf> {
    Some(Path::new(&std::env::var_os("HOME")?).join(".cache"))
}

/// The folders for temporary files, the preferred first.
pub fn temp_directories() -> Vec<PathBuf> {
    vec![std::env::temp_dir(), "/tmp".into(), "/var/tmp".into()]
}

/// Makes a folder, and those that lead to it, for this user alone.
pub fn create_private_directory(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)?;
    if path.metadata()?.mode() & 0o077 != 0 {
        let _ = fs::set_permissions(path, Permissions::from_mode(0o700));
    }
    Ok(())
}

/// Whether the folder's file system has room for a build, and lets it run.
pub fn can_hold_programs(directory: &Path) -> bool {
    const ROOM: u64 = 32 << 20;
    statvfs(directory).is_ok_and(|system| {
        // One that counts no blocks or no files has no bound on them.
        let has_room = system.f_blocks == 0 || system.f_bavail >= ROOM / system.f_frsize.max(1);
        let has_names = system.f_files == 0 || system.f_favail > 100;
        has_room && has_names && !kernel::forbids_programs(&system)
    })
}

/// Opens a file to read, in `folder` if one is given. It never waits, even if that is a pipe.
pub fn open_nonblocking(directory: Option<&File>, path: &Path) -> io::Result<File> {
    let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::NOCTTY | OFlags::CLOEXEC;
    Ok(openat(directory.map_or(CWD, AsFd::as_fd), path, flags, Mode::empty())?.into())
}

/// A handle that spares [`open_nonblocking`] a walk along the whole path.
pub fn open_directory(path: &Path) -> Option<File> {
    open_nonblocking(None, path).ok()
}

/// Whether it names one of this process's streams, whatever that leads to.
pub fn is_device(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|name| path.starts_with(name))
}

/// The path in a form that the system takes however long it is.
pub fn extended_length_path(path: &Path) -> PathBuf {
    path.to_owned()
}

pub fn has_hard_links(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.nlink() > 1)
}
