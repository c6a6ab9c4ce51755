//! Writes cases to a new directory or zip archive, and removes it again unless it is completed.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use flate2::Compression;
use flate2::write::DeflateEncoder;
use rawzip::{CompressionMethod, ZipArchiveWriter};
use tempfile::TempPath;

pub use super::export_names::common_root;
use super::file_kind::{FileKind, path_kind};
use super::paths::parent_directory;
use super::write::{cannot_write, temp_file_beside};
use crate::os::files;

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
    Directory(CreatedPaths),
    /// An archive that is written to `temp_path` and renamed when it is complete.
    Zip {
        writer: Box<ZipWriter>,
        temp_path: TempPath,
    },
}

type ZipWriter = ZipArchiveWriter<BufWriter<File>>;

impl Export {
    /// Fails if `path` exists and is not an empty directory.
    pub fn ensure_destination_is_free(path: &Path) -> Result<()> {
        let is_available = path.symlink_metadata().is_err()
            || path.read_dir().is_ok_and(|mut entries| entries.next().is_none());
        ensure!(
            is_available,
            "{}: it already exists and is not an empty directory",
            cannot_write(path)
        );
        Ok(())
    }

    /// Starts an export to a zip archive if `path` ends in `.zip`, and otherwise to a directory.
    pub fn new(path: &Path, output_extension: &'static str) -> Result<Export> {
        Export::ensure_destination_is_free(path)?;
        let target = if path_kind(path) == Some(FileKind::Zip) && !path.is_dir() {
            ExportTarget::new_zip(path).with_context(|| cannot_write(path))?
        } else {
            ExportTarget::Directory(CreatedPaths::default())
        };
        Ok(Export { path: path.to_owned(), target, output_extension, used_stems: HashSet::new() })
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
            ExportTarget::Directory(created) => Ok(created.write(self.path.join(name), contents)?),
            ExportTarget::Zip { writer, .. } => write_zip_member(writer, name, contents),
        }
    }
}

impl ExportTarget {
    fn new_zip(path: &Path) -> io::Result<ExportTarget> {
        fs::create_dir_all(parent_directory(path))?;
        let (file, temp_path) = temp_file_beside(path)?.into_parts();
        let writer = Box::new(ZipArchiveWriter::new(BufWriter::new(file)));
        Ok(ExportTarget::Zip { writer, temp_path })
    }

    fn finish(self, path: &Path) -> Result<()> {
        match self {
            ExportTarget::Directory(created) => created.keep(),
            ExportTarget::Zip { writer, temp_path } => {
                writer.finish()?.flush()?;
                temp_path.persist_noclobber(files::extended_length_path(path))?;
            }
        }
        Ok(())
    }
}

fn write_zip_member(archive: &mut ZipWriter, name: &str, contents: &[u8]) -> Result<()> {
    let (mut entry, config) = archive
        .new_file(name)
        .unix_permissions(ZIP_FILE_MODE)
        .compression_method(CompressionMethod::DEFLATE)
        .start()?;
    let mut writer = config.wrap(DeflateEncoder::new(&mut entry, Compression::default()));
    writer.write_all(contents)?;

    let (encoder, descriptor) = writer.finish()?;
    encoder.finish()?;
    entry.finish(descriptor)?;
    Ok(())
}

/// The files and directories that an export has created, in order. Dropping this deletes them.
#[derive(Default)]
struct CreatedPaths {
    paths: Vec<PathBuf>,
}

impl CreatedPaths {
    /// Writes a new file and creates its missing parent directories, recording all of them.
    fn write(&mut self, path: PathBuf, contents: &[u8]) -> io::Result<()> {
        let parent = parent_directory(&path);
        let missing_directories: Vec<&Path> =
            parent.ancestors().take_while(|ancestor| !ancestor.exists()).collect();
        self.paths.extend(missing_directories.into_iter().rev().map(Path::to_owned));
        fs::create_dir_all(parent)?;

        let mut file = File::create_new(&path)?;
        self.paths.push(path);
        file.write_all(contents)
    }

    /// Gives up the paths without deleting them.
    fn keep(mut self) {
        self.paths.clear();
    }
}

impl Drop for CreatedPaths {
    fn drop(&mut self) {
        for path in self.paths.iter().rev() {
            let _ = fs::remove_file(path).or_else(|_| fs::remove_dir(path));
        }
    }
}
