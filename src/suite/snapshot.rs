//! Defines [`CaseSnapshot`], which notices that a case file was overwritten during a run.

use std::collections::HashMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::case::{Case, CaseFile};
use super::collection::Suite;
use super::paths::name_to_path;
use crate::os::FileStamp;
use crate::text::escape;

/// The most files that are watched. Watching all of a large suite would slow down every run.
const MAX_FILES: usize = 200;

/// The most files whose contents are kept, and the size of the largest one in bytes.
const MAX_COPIES: usize = 32;
const MAX_COPY_BYTES: u64 = 1 << 20;

/// The state of a suite's files before any program ran. Of a large suite, it covers the files that
/// a program is most likely to write.
#[derive(Default)]
pub struct CaseSnapshot {
    /// The stamp of each file on disk, by its name.
    stamps: HashMap<Vec<u8>, FileStamp>,
    /// The contents of the likeliest few, by their names.
    copies: HashMap<Vec<u8>, Vec<u8>>,
}

impl CaseSnapshot {
    /// Records the files of the selected cases, and of any others in the current directory.
    pub fn take(suite: &Suite) -> CaseSnapshot {
        let is_in_current_directory = |file: &CaseFile| file.directory.path.is_empty();
        let unselected = suite.selected_and_unselected_cases().skip(suite.len());
        let mut files: Vec<CaseFile> = (suite.cases().flat_map(Case::files))
            .chain(unselected.flat_map(Case::files).filter(is_in_current_directory))
            .filter(|file| !file.is_in_archive() && file.entry().unreadable.is_none())
            .collect();
        // A program that writes a file has its name built in, and that is rarely a numbered one.
        files.sort_by_cached_key(|file| {
            (!is_in_current_directory(file), file.file_name().iter().any(u8::is_ascii_digit))
        });

        let mut snapshot = CaseSnapshot::default();
        for name in files.into_iter().take(MAX_FILES).map(CaseFile::name) {
            let path = name_to_path(&name);
            let Some(stamp) = FileStamp::of(&path) else { continue };
            if snapshot.copies.len() < MAX_COPIES
                && let Some(contents) = read_small_file(&path, stamp)
            {
                snapshot.copies.insert(name.clone(), contents);
            }
            snapshot.stamps.insert(name, stamp);
        }
        snapshot
    }

    /// Fails if a file of `case` has changed.
    pub fn ensure_case_is_unchanged(&self, case: Case) -> Result<()> {
        case.files().try_for_each(|file| self.ensure_unchanged(&file.name()))
    }

    /// Fails if any of the files has changed.
    pub fn ensure_all_unchanged(&self) -> Result<()> {
        self.stamps.keys().try_for_each(|name| self.ensure_unchanged(name))
    }

    /// A file that has gone is no error here, because its case can then never pass.
    fn ensure_unchanged(&self, name: &[u8]) -> Result<()> {
        let Some(&earlier) = self.stamps.get(name) else { return Ok(()) };
        let path = name_to_path(name);
        let Some(stamp) = FileStamp::of(&path).filter(|&stamp| stamp != earlier) else {
            return Ok(());
        };
        let copy = self.copies.get(name);
        if !path.is_file() || (copy.is_some() && read_small_file(&path, stamp).as_ref() == copy) {
            return Ok(());
        }

        // The user may have edited the file on purpose, so it is not restored.
        let backup = match copy.map(|contents| save_backup(&path, contents)) {
            Some(Ok(backup)) => format!("\nIts earlier contents are in {}", escape::path(&backup)),
            _ => String::new(),
        };
        bail!(
            "the case file {} was overwritten during the run, so the results cannot be trusted; if \
             the solution wrote it, restore it and give the solution's file another name{backup}",
            escape::name(name)
        )
    }
}

fn read_small_file(path: &Path, stamp: FileStamp) -> Option<Vec<u8>> {
    let is_small_file = stamp.size() <= MAX_COPY_BYTES && path.is_file();
    if is_small_file { fs::read(path).ok() } else { None }
}

/// Writes `contents` to a temporary file that outlasts the judge, and returns its path.
fn save_backup(original: &Path, contents: &[u8]) -> io::Result<PathBuf> {
    let directory = tempfile::Builder::new().prefix("snakejudge-backup-").tempdir()?;
    let name = original.file_name().unwrap_or_default();
    fs::write(directory.path().join(name), contents)?;
    Ok(directory.keep().join(name))
}
