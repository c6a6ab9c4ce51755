//! Writes cases to a new directory or zip archive, which has a hidden name until it is complete.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use flate2::Compression;
use flate2::write::DeflateEncoder;
use rawzip::time::UtcDateTime;
use rawzip::{CompressionMethod, ZipArchiveWriter};
use tempfile::{TempDir, TempPath};

pub use super::export_names::common_root;
use super::file_kind::{FileKind, path_kind};
use super::leftovers::{UNFINISHED_EXPORT_PREFIX, describe_leftover};
use super::paths::parent_directory;
use super::write::cannot_write;
use crate::os::files;

/// The Unix time of every file in an exported archive, which is fixed so that exports are
/// reproducible. It is 2 January 1980: zip has no dates before that year, in any time zone.
const ZIP_FILE_TIME: i64 = 315_619_200;

/// The Unix mode of a file in an exported archive: a regular file with permissions `rw-r--r--`.
const ZIP_FILE_MODE: u32 = 0o100_644;

/// An export in progress. Dropping it before [`Export::finish`] deletes what it has written.
pub struct Export {
    path: PathBuf,
    target: ExportTarget,
    /// The extension of the expected outputs, without the dot.
    output_extension: &'static str,
    /// The stems that are in use. They are in lower case, because some file systems ignore case.
    used_stems: HashSet<String>,
}

enum ExportTarget {
    /// A hidden directory that holds the files until all of them are complete.
    Directory(TempDir),
    /// An archive that is written to `temp_path` and renamed when it is complete.
    Zip { writer: Box<ZipWriter>, temp_path: TempPath },
}

type ZipWriter = ZipArchiveWriter<BufWriter<File>>;

impl Export {
    /// Fails if `path` exists and is not an empty directory.
    pub fn ensure_destination_is_free(path: &Path) -> Result<()> {
        if path.symlink_metadata().is_err() {
            return Ok(());
        }
        if let Ok(entries) = path.read_dir() {
            let entries: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
            if entries.is_empty() {
                return Ok(());
            }
            if let Some(advice) = entries.iter().find_map(|entry| describe_leftover(entry)) {
                bail!("{}: it is not empty: {advice}", cannot_write(path));
            }
        }
        bail!("{}: it already exists and is not an empty directory", cannot_write(path))
    }

    /// Starts an export to a zip archive if `path` ends in `.zip`, and otherwise to a directory.
    pub fn new(path: &Path, output_extension: &'static str) -> Result<Export> {
        Export::ensure_destination_is_free(path)?;
        let target = ExportTarget::new(path).with_context(|| cannot_write(path))?;
        // Collecting the components drops a final `/.`, which cannot be the target of a rename.
        let path = path.components().collect();
        Ok(Export { path, target, output_extension, used_stems: HashSet::new() })
    }

    /// Adds the input and the expected output of a case.
    ///
    /// If `stem` is already in use, the case is called `stem-2`, `stem-3` and so on.
    pub fn add_case(&mut self, stem: &str, input: &[u8], output: &[u8]) -> Result<()> {
        let stem = self.reserve_stem(stem);
        for (extension, contents) in [("in", input), (self.output_extension, output)] {
            self.write_file(&format!("{stem}.{extension}"), contents)
                .with_context(|| cannot_write(&self.path))?;
        }
        Ok(())
    }

    /// Completes the export, so that its files are kept.
    pub fn finish(self) -> Result<()> {
        self.target.finish(&self.path).with_context(|| cannot_write(&self.path))
    }

    /// Returns `stem`, with a number added if that is needed to make it unique.
    fn reserve_stem(&mut self, stem: &str) -> String {
        let mut unique_stem = stem.to_owned();
        let mut number = 1;
        while !self.used_stems.insert(unique_stem.to_lowercase()) {
            number += 1;
            unique_stem = format!("{stem}-{number}");
        }
        unique_stem
    }

    fn write_file(&mut self, name: &str, contents: &[u8]) -> Result<()> {
        match &mut self.target {
            ExportTarget::Directory(directory) => {
                let path = directory.path().join(name);
                fs::create_dir_all(parent_directory(&path))?;
                Ok(File::create_new(path)?.write_all(contents)?)
            }
            ExportTarget::Zip { writer, .. } => write_zip_member(writer, name, contents),
        }
    }
}

impl ExportTarget {
    fn new(path: &Path) -> io::Result<ExportTarget> {
        // A rename works only within one file system, so the export is written as near to `path`
        // as possible. Missing directories are created at the end, so that a failure leaves none.
        let nearest = path.ancestors().find(|ancestor| ancestor.exists()).unwrap_or(Path::new("."));
        let mut builder = tempfile::Builder::new();
        builder.prefix(UNFINISHED_EXPORT_PREFIX);

        if path_kind(path) == Some(FileKind::Zip) && !path.is_dir() {
            let directory = files::extended_length_path(nearest);
            let (file, temp_path) =
                builder.make_in(directory, |temp_path| File::create_new(temp_path))?.into_parts();
            let writer = Box::new(ZipArchiveWriter::new(BufWriter::new(file)));
            Ok(ExportTarget::Zip { writer, temp_path })
        } else {
            Ok(ExportTarget::Directory(builder.tempdir_in(nearest)?))
        }
    }

    fn finish(self, path: &Path) -> Result<()> {
        fs::create_dir_all(parent_directory(path))?;
        match self {
            // An existing directory is not replaced, because it may be a mount point or a shell's
            // current directory, or have permissions of its own.
            ExportTarget::Directory(directory) if path.is_dir() => {
                move_entries(directory.path(), path)?;
            }
            ExportTarget::Directory(mut directory) => {
                fs::rename(directory.path(), path)?;
                directory.disable_cleanup(true);
            }
            ExportTarget::Zip { writer, temp_path } => {
                let mut file = writer.finish()?;
                file.flush()?;
                // Some file systems report a full disk only now.
                file.get_ref().sync_data()?;
                temp_path.persist_noclobber(files::extended_length_path(path))?;
            }
        }
        Ok(())
    }
}

/// Moves everything in the directory `from` into the directory `to`. If that fails, it moves back
/// what it has moved.
fn move_entries(from: &Path, to: &Path) -> io::Result<()> {
    let mut names = Vec::new();
    for entry in from.read_dir()? {
        names.push(entry?.file_name());
    }
    // This moves the two files of a case one right after the other.
    names.sort();

    for (index, name) in names.iter().enumerate() {
        let result = match to.join(name).symlink_metadata() {
            Ok(_) => Err(io::ErrorKind::AlreadyExists.into()),
            Err(_) => fs::rename(from.join(name), to.join(name)),
        };
        if result.is_err() {
            for name in &names[..index] {
                let _ = fs::rename(to.join(name), from.join(name));
            }
            return result;
        }
    }
    Ok(())
}

fn write_zip_member(archive: &mut ZipWriter, name: &str, contents: &[u8]) -> Result<()> {
    let (mut entry, config) = archive
        .new_file(name)
        .unix_permissions(ZIP_FILE_MODE)
        .last_modified(UtcDateTime::from_unix(ZIP_FILE_TIME))
        .compression_method(CompressionMethod::DEFLATE)
        .start()?;
    let mut writer = config.wrap(DeflateEncoder::new(&mut entry, Compression::default()));
    writer.write_all(contents)?;

    let (encoder, descriptor) = writer.finish()?;
    encoder.finish()?;
    entry.finish(descriptor)?;
    Ok(())
}
