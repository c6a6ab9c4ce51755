//! Defines [`FileStamp`], which shows whether a file has changed without reading it.

use std::fs::Metadata;
use std::path::Path;
use std::time::SystemTime;

/// The metadata of a file that changes when the file is written or replaced.
///
/// The stamp of a directory changes when an entry is added to it or removed from it. Two changes
/// within one tick of the file system's clock may leave the same stamp.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileStamp {
    pub size: u64,
    pub modified: Option<SystemTime>,
    #[cfg(unix)]
    device_and_inode: (u64, u64),
    /// Unlike the modification time, this cannot be set back.
    #[cfg(unix)]
    status_changed: (i64, i64),
}

impl FileStamp {
    pub fn of(path: &Path) -> Option<FileStamp> {
        path.metadata().ok().as_ref().map(FileStamp::from)
    }

    /// For a symbolic link, this describes the link itself.
    pub fn without_following(path: &Path) -> Option<FileStamp> {
        path.symlink_metadata().ok().as_ref().map(FileStamp::from)
    }
}

impl From<&Metadata> for FileStamp {
    fn from(metadata: &Metadata) -> FileStamp {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;

        FileStamp {
            size: metadata.len(),
            modified: metadata.modified().ok(),
            #[cfg(unix)]
            device_and_inode: (metadata.dev(), metadata.ino()),
            #[cfg(unix)]
            status_changed: (metadata.ctime(), metadata.ctime_nsec()),
        }
    }
}
