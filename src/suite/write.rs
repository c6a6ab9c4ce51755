//! Writes files atomically, so that a failure leaves each file either unchanged or complete.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

use super::paths::{follow_symlinks, is_stream, name_to_path, parent_directory};
use crate::os::{self, files};
use crate::text::{escape, path_to_name};

// A killed command leaves files with these names. They are hidden, so they are never cases.
const BACKUP_SUFFIX: &str = ".snakejudge-backup";
pub(super) const UNFINISHED_EXPORT_PREFIX: &str = ".snakejudge-export-";

/// A destination that is known to be writable. It is not changed until [`AtomicFile::finish`].
pub struct AtomicFile {
    /// The path as the user gave it, for error messages.
    path: PathBuf,
    /// The path with symbolic links followed. A temporary file will be renamed over it.
    target: PathBuf,
    /// A device or a pipe, such as `/dev/stdout`. It cannot be replaced, so it is written directly.
    stream: Option<File>,
}

impl AtomicFile {
    /// Creates any missing parent directories and checks that `path` can be written, so that a
    /// command can fail before it does its work.
    pub(super) fn new(path: &Path) -> Result<AtomicFile> {
        let mut file = AtomicFile { path: path.into(), target: path.into(), stream: None };
        if is_stream(path) {
            // Opening a named pipe blocks until it has a reader, so Ctrl-C must be able to end it.
            let stream = os::exit_on_interrupt(|| File::options().append(true).open(path));
            file.stream = Some(stream.with_context(|| cannot_write(path))?);
        } else {
            file.target = writable_target(path).with_context(|| cannot_write(path))?;
        }
        Ok(file)
    }

    /// Replaces a file for the time being. A stream is left alone, because it cannot be taken back.
    pub fn write_for_now(&self, write: impl FnOnce(&mut File) -> io::Result<()>) -> Result<()> {
        if self.stream.is_some() {
            return Ok(());
        }
        let target = files::extended_length_path(&self.target);
        let result = write_beside(&self.target, write).and_then(|file| Ok(file.persist(target)?));
        result.map(drop).with_context(|| cannot_write(&self.path))
    }

    /// A file that is replaced keeps its owner and its permissions.
    pub fn finish(mut self, write: impl FnOnce(&mut File) -> io::Result<()>) -> Result<()> {
        let Some(stream) = &mut self.stream else { return self.write_for_now(write) };
        os::interruptible_write(|| write(stream)).with_context(|| cannot_write(&self.path))
    }
}

fn writable_target(path: &Path) -> io::Result<PathBuf> {
    if path_to_name(path).last().is_none_or(|&last| last == b'/') {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    let target = follow_symlinks(path)?;
    ensure_not_read_only(&target)?;
    fs::create_dir_all(parent_directory(&target))?;
    // The temporary file only tests the directory, and is deleted at once.
    temp_file_beside(&target)?;
    Ok(target)
}

/// Writes a temporary file beside `path`. If that exists, it gets the same owner and permissions.
fn write_beside(
    path: &Path,
    write_contents: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<NamedTempFile> {
    let mut temp_file = temp_file_beside(path)?;
    let old_metadata = fs::metadata(path).ok();
    if let Some(metadata) = &old_metadata {
        files::copy_owner(temp_file.as_file(), metadata);
        temp_file.as_file().set_permissions(metadata.permissions())?;
    }
    write_contents(temp_file.as_file_mut())?;
    if old_metadata.is_some() {
        // Without this, a power cut could lose both the old contents and the new.
        temp_file.as_file().sync_data()?;
    }
    Ok(temp_file)
}

/// Fails if the file at `path` is read-only for any reason. A missing file is not an error.
///
/// Renaming a file over another needs no permission on the old one, so that would not fail.
pub fn ensure_replaceable(path: &Path) -> Result<()> {
    match ensure_not_read_only(path).and_then(|()| File::options().write(true).open(path)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        result => result.map(drop).with_context(|| cannot_write(path)),
    }
}

/// Fails if the file is marked as read-only, even for a user such as root, who could ignore that.
fn ensure_not_read_only(path: &Path) -> io::Result<()> {
    if path.metadata().is_ok_and(|metadata| metadata.permissions().readonly()) {
        return Err(io::Error::other("it is read-only; make it writable first"));
    }
    Ok(())
}

/// Replaces a file. Other hard links to the old file keep the old contents.
pub fn replace(path: &Path, contents: &[u8]) -> Result<()> {
    ensure_replaceable(path)?;
    AtomicFile::new(path)?.finish(|file| file.write_all(contents))
}

/// Works like [`replace`], but also changes the other hard links to the file. Use this when the new
/// contents mean the same as the old, and so are right under every name of the file.
///
/// A file with hard links must be overwritten in place, which is not atomic. So a backup of it
/// exists until it is complete again.
pub fn replace_keeping_hard_links(path: &Path, contents: &[u8]) -> Result<()> {
    if !files::has_hard_links(path) {
        return replace(path, contents);
    }
    ensure_replaceable(path)?;
    let old_contents = fs::read(path).with_context(|| cannot_write(path))?;
    let mut backup_name = OsString::from(".");
    backup_name.extend([path.file_name().unwrap_or_default(), BACKUP_SUFFIX.as_ref()]);
    let backup = path.with_file_name(backup_name);
    write_backup(path, &backup, &old_contents)
        .with_context(|| format!("cannot create the backup {}", escape::path(&backup)))
        .with_context(|| cannot_write(path))?;

    let result = overwrite_in_place(path, contents);
    if result.is_err() && overwrite_in_place(path, &old_contents).is_err() {
        return result.with_context(|| {
            format!("{}, whose old contents are in {}", cannot_write(path), escape::path(&backup))
        });
    }
    // If this fails, the next search for cases reports the backup.
    let _ = fs::remove_file(&backup);
    result.with_context(|| cannot_write(path))
}

/// Saves the `contents` of the file `original` on disk as `backup`, with the same permissions. An
/// earlier backup may be the only intact copy, so it is never replaced.
fn write_backup(original: &Path, backup: &Path, contents: &[u8]) -> io::Result<()> {
    let temp_file = write_beside(original, |file| file.write_all(contents))?;
    temp_file.persist_noclobber(files::extended_length_path(backup))?;
    if let Some(directory) = files::open_directory(parent_directory(backup)) {
        // This makes the name survive a power cut too. Some file systems do not support it.
        let _ = directory.sync_all();
    }
    Ok(())
}

fn overwrite_in_place(path: &Path, contents: &[u8]) -> io::Result<()> {
    let mut file = File::options().write(true).open(path)?;
    file.write_all(contents)?;
    file.set_len(contents.len() as u64)?;
    file.sync_data()
}

/// Fails if `path` already exists.
pub fn create_new(path: &Path, contents: &[u8]) -> Result<()> {
    create_all(&[(path, contents)])
}

/// Creates all the files or none. No file gets its name until all of them are complete.
pub(super) fn create_all(new_files: &[(&Path, &[u8])]) -> Result<()> {
    let write = |&(path, contents): &(&Path, &[u8])| {
        write_beside(path, |file| file.write_all(contents)).with_context(|| cannot_write(path))
    };
    let temp_files = new_files.iter().map(write).collect::<Result<Vec<_>>>()?;
    for (index, temp_file) in temp_files.into_iter().enumerate() {
        let (path, _) = new_files[index];
        if let Err(failure) = temp_file.persist_noclobber(files::extended_length_path(path)) {
            new_files[..index].iter().for_each(|(created, _)| drop(fs::remove_file(created)));
            return Err(failure.error).with_context(|| cannot_write(path));
        }
    }
    Ok(())
}

/// If `path` is a backup or an unfinished export, says so and says what to do about it.
pub(super) fn describe_leftover(path: &Path) -> Option<String> {
    let name = path.file_name()?.as_encoded_bytes();
    if name.starts_with(UNFINISHED_EXPORT_PREFIX.as_bytes()) {
        return Some(format!(
            "{} is from an `export` that has not finished; unless that is still running, delete it",
            escape::path(path)
        ));
    }
    let original_name = name.strip_prefix(b".")?.strip_suffix(BACKUP_SUFFIX.as_bytes())?;
    Some(format!(
        "{} may be damaged, because `check --fix` did not finish rewriting it; copy its backup {} \
         over it, and then delete the backup",
        escape::path(&path.with_file_name(&*name_to_path(original_name))),
        escape::path(path)
    ))
}

pub(super) fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", escape::path(path))
}

/// The file is hidden, so that it is never taken for a case if a kill leaves it behind.
pub(super) fn temp_file_beside(path: &Path) -> io::Result<NamedTempFile> {
    let path = files::extended_length_path(path);
    tempfile::Builder::new()
        .prefix(".snakejudge-")
        .make_in(parent_directory(&path), |temp_path| File::create_new(temp_path))
}
