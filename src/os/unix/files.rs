//! File operations that the standard library does not offer in a portable form, for Unix.

use std::fs::{self, DirBuilder, File, Metadata, Permissions};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt, fchown, symlink};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use rustix::fs::{CWD, Mode, OFlags, openat, statvfs};

use super::kernel;
pub use super::kernel::read_ahead;
use crate::os::file_stamp::FileStamp;

/// Gives `file` the owner and group of `original`, as far as the current user is allowed to.
pub fn copy_owner(file: &File, original: &Metadata) {
    if fchown(file, Some(original.uid()), Some(original.gid())).is_err() {
        // Only root can change the owner, but other users may be able to change the group.
        let _ = fchown(file, None, Some(original.gid()));
    }
}

/// This does not fall back on the password database. To read that, a statically linked binary would
/// load shared libraries that may not match its own C library.
pub fn default_cache_directory() -> Option<PathBuf> {
    let home = std::env::var_os("HOME")?;
    Some(Path::new(&home).join(".cache"))
}

/// Creates a directory and its missing parents so that only the current user can access them.
///
/// If the directory already exists, other users lose their access to it where that is possible.
pub fn create_private_directory(path: &Path) -> io::Result<()> {
    const OWNER_ONLY: u32 = 0o700;
    const GROUP_AND_OTHERS: u32 = 0o077;

    DirBuilder::new().recursive(true).mode(OWNER_ONLY).create(path)?;
    if path.metadata()?.mode() & GROUP_AND_OTHERS != 0 {
        let _ = fs::set_permissions(path, Permissions::from_mode(OWNER_ONLY));
    }
    Ok(())
}

/// Returns true if the file system of `directory` has room for a build and allows programs to be
/// executed from it.
pub fn is_usable_for_builds(directory: &Path) -> bool {
    const MIN_FREE_BYTES: u64 = 32 << 20;
    const MIN_FREE_INODES: u64 = 100;

    let Ok(stats) = statvfs(directory) else { return false };
    // A file system that reports a total of zero blocks or inodes has no limit on them.
    let has_space = stats.f_blocks == 0 || stats.f_bavail >= MIN_FREE_BYTES / stats.f_frsize.max(1);
    let has_inodes = stats.f_files == 0 || stats.f_favail > MIN_FREE_INODES;
    has_space && has_inodes && !kernel::is_mounted_noexec(&stats)
}

/// Opens a file for reading without ever blocking, even if it is a named pipe with no writer.
///
/// A relative `path` is resolved from `directory` if one is given.
pub fn open_nonblocking(directory: Option<&File>, path: &Path) -> io::Result<File> {
    let base = directory.map_or(CWD, AsFd::as_fd);
    let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::NOCTTY | OFlags::CLOEXEC;
    Ok(openat(base, path, flags, Mode::empty())?.into())
}

/// Opens a directory to pass to [`open_nonblocking`], so that the kernel does not have to resolve
/// the whole path again for each file in it.
pub fn open_directory(path: &Path) -> Option<File> {
    open_nonblocking(None, path).ok()
}

/// Returns true if `path` names an open stream of this process, such as `/dev/stdout`, even when
/// that stream is redirected to a regular file.
pub fn is_device(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|prefix| path.starts_with(prefix))
}

/// Only Windows needs a special form for long paths.
pub fn extended_length_path(path: &Path) -> PathBuf {
    path.to_owned()
}

pub fn has_hard_links(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| metadata.nlink() > 1)
}

/// Lets the current user list and change a directory, whatever a program did to its permissions.
pub fn unlock_directory(directory: &Path) -> io::Result<()> {
    fs::set_permissions(directory, Permissions::from_mode(0o700))
}

/// Returns a stamp that the directory keeps only until an entry is added, removed or renamed.
///
/// The modification time is set to a date long ago, so that even a change in the same tick of the
/// clock shows.
pub fn seal_directory(directory: &Path) -> Option<FileStamp> {
    const YEAR_2001: Duration = Duration::from_secs(1_000_000_000);

    File::open(directory).ok()?.set_modified(SystemTime::UNIX_EPOCH + YEAR_2001).ok()?;
    FileStamp::without_following(directory)
}

/// Makes `./dev/stdin` work in `directory`, as it does on Baekjoon, whose programs start in `/`.
pub fn link_to_devices(directory: &Path) -> io::Result<()> {
    symlink("/dev", directory.join("dev"))
}
