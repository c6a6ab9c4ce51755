//! Writes cases to a new directory or zip archive, which has a hidden name until it is complete.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use bstr::ByteSlice;
use flate2::Compression;
use flate2::write::DeflateEncoder;
use rawzip::time::UtcDateTime;
use rawzip::{CompressionMethod, ZipArchiveWriter};
use tempfile::{TempDir, TempPath};

use super::case::{Case, Directory};
use super::file_kind::is_zip;
use super::find_in_archives::BUILTIN_PREFIX;
use super::layout::Template;
use super::paths::{directory_name, parent_directory, percent_encode_invalid};
use super::write::{UNFINISHED_EXPORT_PREFIX, cannot_write, describe_leftover};
use crate::os::files;

/// The Unix time of every file in an exported archive, which is fixed so that exports are
/// reproducible. It is 2 January 1980: zip has no dates before that year, in any time zone.
const ZIP_FILE_TIME: i64 = 315_619_200;

/// The Unix mode of a file in an exported archive: a regular file with permissions `rw-r--r--`.
const ZIP_FILE_MODE: u32 = 0o100_644;

/// The printable characters that Windows does not allow in a file name, other than `/`.
const FORBIDDEN_CHARACTERS: &str = r#"\:*?"<>|"#;

/// An export in progress. Dropping it before [`Export::finish`] deletes what it has written.
pub struct Export {
    path: PathBuf,
    target: ExportTarget,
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
        let entries = path.read_dir().map(|entries| entries.flatten().collect::<Vec<_>>());
        if path.symlink_metadata().is_err() || entries.as_ref().is_ok_and(Vec::is_empty) {
            return Ok(());
        }
        if let Some(advice) = entries.iter().flatten().find_map(|at| describe_leftover(&at.path()))
        {
            bail!("{}: it is not empty: {advice}", cannot_write(path));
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

    /// If `stem` is already in use, the case is called `stem-2`, `stem-3` and so on.
    pub fn add_case(&mut self, stem: &str, input: &[u8], output: &[u8]) -> Result<()> {
        let mut unique_stem = stem.to_owned();
        let mut number = 1;
        while !self.used_stems.insert(unique_stem.to_lowercase()) {
            number += 1;
            unique_stem = format!("{stem}-{number}");
        }
        for (extension, contents) in [("in", input), (self.output_extension, output)] {
            self.write_file(&format!("{unique_stem}.{extension}"), contents)
                .with_context(|| cannot_write(&self.path))?;
        }
        Ok(())
    }

    pub fn finish(self) -> Result<()> {
        self.target.finish(&self.path).with_context(|| cannot_write(&self.path))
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

        if is_zip(path) && !path.is_dir() {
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
    let names = from.read_dir()?.map(|entry| Ok(entry?.file_name()));
    let mut names = names.collect::<io::Result<Vec<_>>>()?;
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

/// Returns the deepest directory that contains all of `paths`, as a prefix of the cases' names.
pub fn common_root(paths: &[PathBuf]) -> Vec<u8> {
    paths.iter().map(|path| case_name_prefix(path)).reduce(common_directory).unwrap_or_default()
}

fn case_name_prefix(path: &Path) -> Vec<u8> {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    if name == BUILTIN_PREFIX.as_bytes() {
        // No `/` follows this prefix in the names of the built-in cases.
        return name.to_vec();
    }
    let contains_cases =
        name.starts_with(BUILTIN_PREFIX.as_bytes()) || path.is_dir() || is_zip(path);
    directory_name(if contains_cases { path } else { parent_directory(path) })
}

fn common_directory(mut left: Vec<u8>, right: Vec<u8>) -> Vec<u8> {
    while !right.starts_with(&left) {
        left.pop();
        left.truncate(left.rfind_byte(b'/').map_or(0, |slash| slash + 1));
    }
    left
}

impl Case<'_> {
    /// Returns the path of the case in an export, without an extension.
    ///
    /// It consists of the case's directories below `root` and the stem of its file name.
    pub fn export_stem(self, root: &[u8]) -> String {
        let file = self.file();
        // A directory such as `in/` only separates inputs from outputs. It is not a group of cases.
        let Directory { path, parent_path, .. } = file.directory;
        let is_group = self.output().is_none_or(|output| output.directory.path.starts_with(path));
        let group_path = if is_group { path } else { parent_path };

        let groups = group_path.strip_prefix(root).unwrap_or_default().split_str("/");
        let mut components: Vec<String> =
            groups.map(portable_name).filter(|group| !group.is_empty()).collect();

        let stem = portable_name(&input_stem(file.file_name(), &file.layout().input));
        components.push(if stem.is_empty() { "1".into() } else { stem });
        components.join("/")
    }
}

fn input_stem(name: &[u8], template: &Template) -> Vec<u8> {
    match template.stem_of(name) {
        // The template has no fixed text, so the stem still includes any extension.
        Some([stem, b""]) if stem == name => {
            stem.strip_suffix(b".txt").or(stem.strip_suffix(b".in")).unwrap_or(stem).to_vec()
        }
        Some([stem, b""]) => stem.to_vec(),
        Some(both_parts) => both_parts.join(&b'-'),
        None => name.to_vec(),
    }
}

/// Changes one path component so that every system accepts it, and so that it is not hidden and
/// does not look like an option. The result may be empty.
fn portable_name(name: &[u8]) -> String {
    let is_forbidden = |c: char| c.is_control() || FORBIDDEN_CHARACTERS.contains(c);
    let name = percent_encode_invalid(name).replace(is_forbidden, "_");
    let name = name.trim_start_matches(['.', '-', '_']).trim_end_matches(['.', ' ']);
    // Windows reserves the names of devices, with any extension.
    let is_device = match name.split('.').next().unwrap_or_default().to_lowercase().as_bytes() {
        [port @ .., b'1'..=b'9'] => matches!(port, b"com" | b"lpt"),
        stem => matches!(stem, b"aux" | b"con" | b"nul" | b"prn"),
    };
    if is_device { format!("case-{name}") } else { name.to_owned() }
}
