//! A temporary directory that one run at a time starts in.

use std::ffi::OsString;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::os::{FileStamp, files, private_temp_directory};
use crate::suite::canonical_path;

/// A directory that is deleted on drop, with whatever a program has left in it.
pub struct PrivateDirectory {
    /// The directory around `path`, which catches what an unconfined program writes to `..`.
    container: PathBuf,
    pub path: PathBuf,
    /// The stamps that the two have for as long as they are untouched, if the system has such.
    seals: [Option<FileStamp>; 2],
}

impl PrivateDirectory {
    pub fn new() -> io::Result<PrivateDirectory> {
        let container = private_temp_directory()?.keep();
        let mut directory =
            PrivateDirectory { path: container.join("run"), container, seals: [None; 2] };
        directory.empty()?;
        Ok(directory)
    }

    /// Undoes whatever a run did. If it did nothing, this takes two system calls.
    pub fn empty(&mut self) -> io::Result<()> {
        let directories = [&*self.container, &self.path];
        if self.seals[0].is_some() && directories.map(FileStamp::without_following) == self.seals {
            return Ok(());
        }
        // The directory itself stays, because the rights of confined runs refer to it.
        for directory in directories {
            if !is_real_directory(directory) {
                remove(directory)?;
                fs::create_dir(directory)?;
            }
            files::unlock_directory(directory)?;
            for entry in fs::read_dir(directory)? {
                let path = entry?.path();
                if path != self.path {
                    remove(&path)?;
                }
            }
        }
        self.seals = directories.map(files::seal_directory);
        Ok(())
    }
}

impl Drop for PrivateDirectory {
    fn drop(&mut self) {
        let _ = remove(&self.container);
    }
}

/// A path such as `..` has a name only once it is resolved.
pub fn name_of_copy(path: &Path) -> OsString {
    path.file_name().unwrap_or(canonical_path(path).file_name().unwrap_or_default()).into()
}

/// Copies a file, or all that a directory holds. A symbolic link becomes a copy of its target, so
/// that nothing can be written through it.
pub fn copy_tree(source: &Path, destination: &Path) -> io::Result<()> {
    if source.is_file() {
        return fs::copy(source, destination).map(drop);
    }
    for entry in WalkDir::new(source).follow_links(true) {
        let entry = entry?;
        let copy = destination.join(entry.path().strip_prefix(source).map_err(io::Error::other)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(copy)?;
        } else if entry.file_type().is_file() {
            fs::copy(entry.path(), copy)?;
        }
    }
    Ok(())
}

fn is_real_directory(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|metadata| metadata.is_dir())
}

/// Removes whatever is at `path`, even if it is read-only. It never follows a link.
pub fn remove(path: &Path) -> io::Result<()> {
    let result = if is_real_directory(path) {
        fs::remove_dir_all(path).or_else(|_| {
            unlock_tree(path);
            fs::remove_dir_all(path)
        })
    } else {
        // On Windows, a link to a directory is removed as a directory.
        fs::remove_file(path).or_else(|_| fs::remove_dir(path))
    };
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        result => result,
    }
}

/// Unlocks every directory of a tree. `WalkDir` cannot do this, because it opens a directory before
/// it yields it.
fn unlock_tree(root: &Path) {
    let mut pending = vec![root.to_owned()];
    while let Some(directory) = pending.pop() {
        let _ = files::unlock_directory(&directory);
        let entries = fs::read_dir(&directory).into_iter().flatten().flatten();
        pending.extend(entries.map(|entry| entry.path()).filter(|path| is_real_directory(path)));
    }
}
