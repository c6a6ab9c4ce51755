//! Atomic writes: a file is either as it was or complete.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

use super::magic_number::{follow_symlinks, parent_directory};
use super::protected_files::is_stream;
use crate::os::{self, files};
use crate::text::{escape, path_to_name};

/// A file in the making. Until it is finished, its destination is untouched.
pub struct AtomicFile {
    path: PathBuf,
    place: Place,
}

enum Place {
    /// A file that a hidden one beside it will replace.
    File(PathBuf),
    /// A device or pipe, such as `/dev/stdout`, which cannot be replaced.
    Stream(File),
}

impl AtomicFile {
    /// Fails now if `path` cannot be written. Makes the folders that lead to it.
    pub(super) fn new(path: &Path) -> Result<AtomicFile> {
        let open = || {
            if is_stream(path) {
                // A named pipe opens only once it has a reader.
                return os::exit_on_interrupt(|| File::options().append(true).open(path))
                    .map(Place::Stream);
            }
            if path_to_name(path).last().is_none_or(|&last| last == b'/') {
                return Err(io::ErrorKind::IsADirectory.into());
            }
            let target = follow_symlinks(path)?;
            fs::create_dir_all(parent_directory(&target))?;
            temp_file_beside(&target).map(|_| Place::File(target))
        };
        Ok(AtomicFile { place: open().with_context(|| cannot_write(path))?, path: path.to_owned() })
    }

    /// Puts what `fill` writes in place, with the owner and permissions of the file it replaces.
    pub fn finish(self, fill: impl FnOnce(&mut File) -> io::Result<()>) -> Result<()> {
        let finish = || match self.place {
            Place::Stream(mut stream) => os::interruptible_write(|| fill(&mut stream)),
            Place::File(target) => {
                let mut hidden = temp_file_beside(&target)?;
                let old = fs::metadata(&target).ok();
                if let Some(old) = &old {
                    files::keep_owner(hidden.as_file(), old);
                    hidden.as_file().set_permissions(old.permissions())?;
                }
                fill(hidden.as_file_mut())?;
                if old.is_some() {
                    // Or else a power cut could lose the old contents and the new.
                    hidden.as_file().sync_data()?;
                }
                hidden
                    .persist(files::extended_length_path(&target))
                    .map(drop)
                    .map_err(|failure| failure.error)
            }
        };
        finish().with_context(|| cannot_write(&self.path))
    }
}

pub fn replace(path: &Path, contents: &[u8]) -> Result<()> {
    AtomicFile::new(path)?.finish(|file| file.write_all(contents))
}

/// As [`replace`], for new contents that mean the same, and so suit every name of the file.
pub fn rewrite(path: &Path, contents: &[u8]) -> Result<()> {
    if !files::has_hard_links(path) {
        return replace(path, contents);
    }
    // Renaming would part it from its hard links. Blank lines pad it until it is cut to length.
    let overwrite = |bytes: &[u8], length: usize| {
        let mut file = File::options().write(true).open(path)?;
        file.write_all(&[bytes, &b"\n".repeat(length.saturating_sub(bytes.len()))].concat())?;
        file.set_len(bytes.len() as u64).and_then(|()| file.sync_data())
    };
    let rewrite =
        |old: Vec<u8>| overwrite(contents, old.len()).inspect_err(|_| drop(overwrite(&old, 0)));
    fs::read(path).and_then(rewrite).with_context(|| cannot_write(path))
}

/// Writes a file that must not exist yet.
pub fn create(path: &Path, contents: &[u8]) -> Result<()> {
    let create = || {
        let mut hidden = temp_file_beside(path)?;
        hidden.as_file_mut().write_all(contents)?;
        hidden
            .persist_noclobber(files::extended_length_path(path))
            .map(drop)
            .map_err(|failure| failure.error)
    };
    create().with_context(|| cannot_write(path))
}

pub(super) fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", escape::path(path))
}

/// Hidden, so that one left behind by a kill is never taken for a case.
pub(super) fn temp_file_beside(path: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new()
        .prefix(".snakejudge-")
        .make_in(parent_directory(&files::extended_length_path(path)), |hidden| {
            File::create_new(hidden)
        })
}
