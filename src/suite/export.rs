//! A new folder or zip archive of cases, which is either complete or not there.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bstr::ByteSlice;
use flate2::write::DeflateEncoder;
use rawzip::{CompressionMethod, ZipArchiveWriter};
use tempfile::TempPath;

use super::case::Case;
use super::collection::Suite;
use super::file_kind::{FileKind, file_kind};
use super::find_in_archives::BUILTIN_PREFIX;
use super::paths::{directory_name, parent_directory};
use super::write::{cannot_write, temp_file_beside};
use crate::os::files;

pub struct Export {
    path: PathBuf,
    target: Target,
    /// The stems in use, in lower case, as some file systems compare names.
    taken: HashSet<String>,
}

enum Target {
    Directory(Made),
    Zip(Box<ZipArchiveWriter<BufWriter<File>>>, TempPath),
}

/// The files and folders made so far, in order. Dropping it deletes them.
#[derive(Default)]
struct Made(Vec<PathBuf>);

impl Drop for Made {
    fn drop(&mut self) {
        for path in self.0.iter().rev() {
            let _ = fs::remove_file(path).or_else(|_| fs::remove_dir(path));
        }
    }
}

impl Made {
    fn write(&mut self, path: PathBuf, contents: &[u8]) -> io::Result<()> {
        let missing: Vec<_> =
            parent_directory(&path).ancestors().take_while(|it| !it.exists()).collect();
        self.0.extend(missing.into_iter().rev().map(Path::to_owned));
        fs::create_dir_all(parent_directory(&path))?;
        let mut file = File::create_new(&path)?;
        self.0.push(path);
        file.write_all(contents)
    }
}

impl Export {
    /// Fails unless `path` is free, or an empty folder.
    pub fn check(path: &Path) -> Result<()> {
        let is_free = path.symlink_metadata().is_err()
            || path.read_dir().is_ok_and(|mut entries| entries.next().is_none());
        ensure!(is_free, "{}: it is there already, and is no empty folder", cannot_write(path));
        Ok(())
    }

    pub fn new(path: &Path) -> Result<Export> {
        Export::check(path)?;
        let name = path.file_name().unwrap_or_default().as_encoded_bytes();
        let target = if file_kind(name) == Some(FileKind::Zip) && !path.is_dir() {
            let hidden =
                fs::create_dir_all(parent_directory(path)).and_then(|()| temp_file_beside(path));
            let (file, hidden) = hidden.with_context(|| cannot_write(path))?.into_parts();
            Target::Zip(Box::new(ZipArchiveWriter::new(BufWriter::new(file))), hidden)
        } else {
            Target::Directory(Made::default())
        };
        Ok(Export { path: path.to_owned(), target, taken: HashSet::new() })
    }

    /// Adds files with these endings as `stem`, or `stem-2` and so on.
    pub fn add(&mut self, stem: &str, files: [(&str, &[u8]); 2]) -> Result<()> {
        let mut stems = [stem.to_owned()].into_iter().chain((2..).map(|n| format!("{stem}-{n}")));
        let stem = stems.find(|stem| self.taken.insert(stem.to_lowercase())).unwrap_or_default();
        let add = |(extension, contents): (&str, &[u8])| {
            let name = format!("{stem}.{extension}");
            match &mut self.target {
                Target::Directory(made) => made.write(self.path.join(name), contents)?,
                Target::Zip(archive, _) => {
                    let file = archive.new_file(&name).unix_permissions(0o100_644);
                    let (mut entry, config) =
                        file.compression_method(CompressionMethod::DEFLATE).start()?;
                    let mut writer =
                        config.wrap(DeflateEncoder::new(&mut entry, Default::default()));
                    writer.write_all(contents)?;
                    let (encoder, descriptor) = writer.finish()?;
                    encoder.finish()?;
                    entry.finish(descriptor)?;
                }
            }
            anyhow::Ok(())
        };
        files.into_iter().try_for_each(add).with_context(|| cannot_write(&self.path))
    }

    pub fn finish(self) -> Result<()> {
        let finish = || match self.target {
            Target::Directory(mut made) => {
                made.0.clear();
                anyhow::Ok(())
            }
            Target::Zip(archive, hidden) => {
                archive.finish()?.flush()?;
                Ok(hidden.persist_noclobber(files::extended_length_path(&self.path))?)
            }
        };
        finish().with_context(|| cannot_write(&self.path))
    }
}

/// The deepest folder that holds all of `paths`, as its cases' names start.
pub fn root(paths: &[PathBuf]) -> Vec<u8> {
    let directory = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().as_encoded_bytes();
        if name.starts_with(BUILTIN_PREFIX.as_bytes()) {
            return if name == BUILTIN_PREFIX.as_bytes() {
                name.to_vec()
            } else {
                directory_name(path)
            };
        }
        let holds_cases = path.is_dir() || file_kind(name) == Some(FileKind::Zip);
        directory_name(if holds_cases { path } else { parent_directory(path) })
    };
    let shared = |a: Vec<u8>, b: Vec<u8>| {
        let parts =
            a.split_inclusive(|&byte| byte == b'/').zip(b.split_inclusive(|&byte| byte == b'/'));
        parts.take_while(|(a, b)| a == b).flat_map(|(part, _)| part).copied().collect()
    };
    paths.iter().map(directory).reduce(shared).unwrap_or_default()
}

impl Suite {
    /// A case's folders below `root` and its stem, in letters that every system takes in a name.
    pub fn export_stem(&self, case: Case, root: &[u8]) -> String {
        let (file, name) = (case.file(), case.file().file_name());
        // `in/` is no group.
        let is_apart = case
            .output()
            .is_some_and(|output| !output.directory.path.starts_with(&file.directory.path));
        let directory = if is_apart { &file.directory.parent_path } else { &file.directory.path };
        let groups = directory.strip_prefix(root).unwrap_or_default().split_str("/");
        let stem = match self.layout_of(file).input.stem_of(name) {
            Some([stem, b""]) if stem == name => [b".txt", &b".in"[..]]
                .iter()
                .find_map(|it| name.strip_suffix(*it))
                .unwrap_or(name)
                .to_vec(),
            Some([stem, b""]) => stem.to_vec(),
            Some(both) => both.join(&b'-'),
            None => name.to_vec(),
        };
        let tame = |part: &[u8]| {
            let part = part
                .to_str_lossy()
                .replace(|c: char| c.is_control() || r#"\:*?"<>|"#.contains(c), "_");
            let part = part.trim_start_matches(['.', '-', '_']).trim_end_matches(['.', ' ']);
            if names_a_device(part) { format!("case-{part}") } else { part.to_owned() }
        };
        let stem = Some(tame(&stem)).filter(|stem| !stem.is_empty()).unwrap_or_else(|| "1".into());
        let parts: Vec<String> =
            groups.map(tame).filter(|group| !group.is_empty()).chain([stem]).collect();
        parts.join("/")
    }
}

/// On Windows, whatever its ending.
fn names_a_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().to_ascii_lowercase();
    matches!(
        stem.as_bytes(),
        b"aux"
            | b"con"
            | b"nul"
            | b"prn"
            | [b'c', b'o', b'm', b'1'..=b'9']
            | [b'l', b'p', b't', b'1'..=b'9']
    )
}
