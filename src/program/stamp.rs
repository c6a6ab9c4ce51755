//! Notices that a file has changed, without reading it again.

use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// A path, and the state that its file had at one moment. The file need not exist.
#[derive(Clone, Debug, PartialEq)]
pub struct StampedFile {
    pub path: PathBuf,
    stamp: Option<Stamp>,
}

/// The metadata that changes whenever a file is written or replaced.
#[derive(Clone, Debug, PartialEq)]
struct Stamp {
    size: u64,
    modified: Option<SystemTime>,
    /// The inode number and the status change time. Unlike the modification time, they cannot be
    /// set back, so they also reveal an edit that has been undone.
    #[cfg(unix)]
    status: (u64, i64, i64),
}

impl StampedFile {
    /// Records the present state of `path`. Do this before reading the file, so that a change
    /// during the read is noticed too.
    pub fn new(path: &Path) -> StampedFile {
        StampedFile { path: path.to_owned(), stamp: Stamp::of(path) }
    }

    /// Returns true if the file has been written, replaced, created or deleted since then.
    pub fn has_changed(&self) -> bool {
        Stamp::of(&self.path) != self.stamp
    }

    /// Returns the modification time that the file had.
    pub fn modified(&self) -> Option<SystemTime> {
        self.stamp.as_ref()?.modified
    }
}

impl Stamp {
    fn of(path: &Path) -> Option<Stamp> {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;

        let metadata = path.metadata().ok().filter(Metadata::is_file)?;
        Some(Stamp {
            size: metadata.len(),
            modified: metadata.modified().ok(),
            #[cfg(unix)]
            status: (metadata.ino(), metadata.ctime(), metadata.ctime_nsec()),
        })
    }
}
