//! The operations for keeping a directory of links, for Unix.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::time::{Duration, SystemTime};

use crate::os::file_stamp::FileStamp;

/// Makes the file or directory `target`, which is an absolute path, available at `link`.
pub fn create(target: &Path, link: &Path) -> io::Result<()> {
    symlink(target, link)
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
