//! Unpacks a zip archive of solutions into a private temporary directory.
//!
//! Only regular files and directories are created, and [`Zip`] has already made their names unable
//! to lead outside the temporary one. Users never see it: they know a file as `a.zip/main.py`.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use tempfile::TempDir;

use super::errors::MachineError;
use super::language::Language;
use crate::os::private_temp_directory;
use crate::suite::{Inflater, Zip, is_zip, name_to_path};
use crate::text::escape;

/// The limits for one archive, together with the archives inside it.
const MAX_BYTES: u64 = 256 << 20;
const MAX_FILES: usize = 50_000;

/// A larger file is left in the archive, unless it is a source file or another archive.
const MAX_OTHER_FILE_BYTES: u64 = 16 << 20;

const NO_ROOM: [ErrorKind; 3] =
    [ErrorKind::StorageFull, ErrorKind::QuotaExceeded, ErrorKind::FileTooLarge];

/// What has been unpacked from one archive and from the archives inside it.
#[derive(Default)]
pub struct UnpackedTotals {
    bytes: u64,
    files: usize,
}

/// The files of an archive. They are deleted when this is dropped.
pub struct UnpackedArchive {
    /// The path by which the user knows the archive. It may lead into another archive.
    name: PathBuf,
    directory: TempDir,
    pub omitted: Vec<OmittedMember>,
}

/// A file that is in an archive, but not in its directory.
pub struct OmittedMember {
    /// The path that it would have had.
    pub path: PathBuf,
    pub reason: &'static str,
}

impl UnpackedArchive {
    /// Unpacks the archive at `path`, which the user knows as `name`.
    ///
    /// The error is a [`MachineError`] if the archive is not at fault.
    pub fn unpack(
        path: &Path,
        name: &Path,
        languages: &[Language],
        totals: &mut UnpackedTotals,
    ) -> Result<UnpackedArchive> {
        let (zip, members) = Zip::open(path)?;
        totals.files += members.len();
        ensure!(totals.files <= MAX_FILES, "it has more than {MAX_FILES} files");

        let machine_error = |error: io::Error| {
            let name = escape::path(name);
            MachineError(format!("cannot unpack {name} to a temporary directory: {error}"))
        };
        let directory = private_temp_directory().map_err(machine_error)?;
        let mut archive = UnpackedArchive { name: name.into(), directory, omitted: Vec::new() };
        let mut inflater = Inflater::default();
        for (index, member) in members.iter().enumerate() {
            let path = archive.directory().join(name_to_path(&member.name));
            let cannot_unpack = || format!("{} cannot be unpacked", escape::name(&member.name));
            ensure!(path.starts_with(archive.directory()), cannot_unpack());
            let is_needed = is_zip(&path) || Language::for_path(&path, languages).is_some();
            let max_bytes = if is_needed { MAX_BYTES } else { MAX_OTHER_FILE_BYTES };
            let mut contents = Vec::new();
            let reason = if member.unreadable.is_some() {
                "it is a symbolic link"
            } else if zip.read(index, max_bytes, &mut inflater, &mut contents).is_err() {
                "it is damaged, and cannot be unpacked"
            } else if totals.add(&contents)? > max_bytes {
                "it is too large to unpack"
            } else {
                match write_new_file(&path, &contents) {
                    Ok(()) => continue,
                    Err(error) if NO_ROOM.contains(&error.kind()) => bail!(machine_error(error)),
                    Err(_) => "its name cannot be used on this system",
                }
            };
            archive.omitted.push(OmittedMember { path, reason });
        }
        for name in zip.directories.iter().take(MAX_FILES) {
            let path = archive.directory().join(name_to_path(name));
            if path.starts_with(archive.directory()) {
                // Only an empty directory is still missing, so a failure loses no file.
                let _ = fs::create_dir_all(path);
            }
        }
        Ok(archive)
    }

    pub fn directory(&self) -> &Path {
        self.directory.path()
    }

    /// The path by which the user knows a path in [`UnpackedArchive::directory`].
    pub fn name_of(&self, copy: &Path) -> PathBuf {
        let inside = copy.strip_prefix(self.directory()).unwrap_or(copy);
        self.name.components().chain(inside.components()).collect()
    }
}

impl UnpackedTotals {
    /// Returns the size of the one file.
    fn add(&mut self, contents: &[u8]) -> Result<u64> {
        self.bytes += contents.len() as u64;
        ensure!(self.bytes <= MAX_BYTES, "it unpacks to more than {} MiB", MAX_BYTES >> 20);
        Ok(contents.len() as u64)
    }
}

/// Fails if the file exists, as it does when two names differ only in case on some systems.
fn write_new_file(path: &Path, contents: &[u8]) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    File::create_new(path)?.write_all(contents)
}
