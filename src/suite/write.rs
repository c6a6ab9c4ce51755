//! Writes files atomically, so that a failure leaves each file either unchanged or complete.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

use super::paths::{follow_symlinks, is_stream, parent_directory};
use crate::os::{self, files};
use crate::text::{escape, path_to_name};

/// A destination that is known to be writable. It is not changed until [`AtomicFile::finish`].
pub struct AtomicFile {
    /// The path as the user gave it, for error messages.
    path: PathBuf,
    target: WriteTarget,
}

enum WriteTarget {
    /// A regular file, with symbolic links followed. A temporary file will be renamed over it.
    File(PathBuf),
    /// A device or a pipe, such as `/dev/stdout`. It cannot be replaced, so it is written directly.
    Stream(File),
}

impl AtomicFile {
    /// Creates any missing parent directories and checks that `path` can be written, so that a
    /// command can fail before it does its work.
    pub(super) fn new(path: &Path) -> Result<AtomicFile> {
        let target = WriteTarget::open(path).with_context(|| cannot_write(path))?;
        Ok(AtomicFile { path: path.to_owned(), target })
    }

    /// Calls `write_contents` and puts the result in place. A file that is replaced keeps its owner
    /// and its permissions.
    pub fn finish(self, write_contents: impl FnOnce(&mut File) -> io::Result<()>) -> Result<()> {
        let result = match self.target {
            WriteTarget::Stream(mut stream) => {
                os::interruptible_write(|| write_contents(&mut stream))
            }
            WriteTarget::File(target) => write_and_rename(&target, write_contents),
        };
        result.with_context(|| cannot_write(&self.path))
    }
}

impl WriteTarget {
    fn open(path: &Path) -> io::Result<WriteTarget> {
        if is_stream(path) {
            // Opening a named pipe blocks until it has a reader, so Ctrl-C must be able to end it.
            let stream = os::exit_on_interrupt(|| File::options().append(true).open(path))?;
            return Ok(WriteTarget::Stream(stream));
        }
        if path_to_name(path).last().is_none_or(|&last| last == b'/') {
            return Err(io::ErrorKind::IsADirectory.into());
        }

        let target = follow_symlinks(path)?;
        fs::create_dir_all(parent_directory(&target))?;
        // The temporary file only tests the directory, and is deleted at once.
        temp_file_beside(&target)?;
        Ok(WriteTarget::File(target))
    }
}

/// Writes a temporary file and renames it to `target`.
fn write_and_rename(
    target: &Path,
    write_contents: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<()> {
    let mut temp_file = temp_file_beside(target)?;
    let old_metadata = fs::metadata(target).ok();
    if let Some(metadata) = &old_metadata {
        files::copy_owner(temp_file.as_file(), metadata);
        temp_file.as_file().set_permissions(metadata.permissions())?;
    }

    write_contents(temp_file.as_file_mut())?;
    if old_metadata.is_some() {
        // Without this, a power cut could lose both the old contents and the new.
        temp_file.as_file().sync_data()?;
    }
    temp_file.persist(files::extended_length_path(target))?;
    Ok(())
}

/// Creates or replaces a file. Other hard links to the old file keep the old contents.
pub fn replace(path: &Path, contents: &[u8]) -> Result<()> {
    AtomicFile::new(path)?.finish(|file| file.write_all(contents))
}

/// Works like [`replace`], but also changes the other hard links to the file. Use this when the new
/// contents mean the same as the old, and so are right under every name of the file.
///
/// A file with hard links must be overwritten in place, which is not atomic. If that fails, this
/// tries to restore the old contents.
pub fn replace_keeping_hard_links(path: &Path, contents: &[u8]) -> Result<()> {
    if !files::has_hard_links(path) {
        return replace(path, contents);
    }

    let old_contents = fs::read(path).with_context(|| cannot_write(path))?;
    let result = overwrite_in_place(path, contents, old_contents.len());
    if result.is_err() {
        let _ = overwrite_in_place(path, &old_contents, 0);
    }
    result.with_context(|| cannot_write(path))
}

/// Overwrites a file without replacing it.
///
/// The contents are first padded with blank lines to `padded_length`, so that no old text remains
/// if the program stops before the file has been truncated.
fn overwrite_in_place(path: &Path, contents: &[u8], padded_length: usize) -> io::Result<()> {
    let mut file = File::options().write(true).open(path)?;
    let padding = b"\n".repeat(padded_length.saturating_sub(contents.len()));
    file.write_all(&[contents, &padding].concat())?;
    file.set_len(contents.len() as u64)?;
    file.sync_data()
}

/// Writes a new file. Fails if `path` already exists.
pub fn create_new(path: &Path, contents: &[u8]) -> Result<()> {
    write_new_file(path, contents).with_context(|| cannot_write(path))
}

fn write_new_file(path: &Path, contents: &[u8]) -> io::Result<()> {
    let mut temp_file = temp_file_beside(path)?;
    temp_file.as_file_mut().write_all(contents)?;
    temp_file.persist_noclobber(files::extended_length_path(path))?;
    Ok(())
}

/// Returns the start of every error message about writing `path`.
pub(super) fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", escape::path(path))
}

/// Creates a temporary file in the same directory as `path`.
///
/// The file is hidden, so that it is never mistaken for a case if the program is killed and leaves
/// it behind.
pub(super) fn temp_file_beside(path: &Path) -> io::Result<NamedTempFile> {
    let path = files::extended_length_path(path);
    tempfile::Builder::new()
        .prefix(".snakejudge-")
        .make_in(parent_directory(&path), |temp_path| File::create_new(temp_path))
}
