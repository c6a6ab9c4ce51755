//! A record of the files that the builds of one run depended on, which `--watch` then watches.

use std::collections::{BTreeSet, HashMap};
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use crate::os::FileStamp;
use crate::suite::{canonical_path, looks_like_source};

/// A path, and the state that its file had at one moment. The file need not exist.
#[derive(Clone, Debug, PartialEq)]
pub struct StampedFile {
    pub path: PathBuf,
    stamp: Option<FileStamp>,
}

impl StampedFile {
    /// Call this before reading the file, so that a change during the read is noticed too.
    pub fn new(path: &Path) -> StampedFile {
        let metadata = path.metadata().ok().filter(Metadata::is_file);
        StampedFile { path: path.to_owned(), stamp: metadata.as_ref().map(FileStamp::from) }
    }

    pub fn has_changed(&self) -> bool {
        StampedFile::new(&self.path) != *self
    }
}

/// The inputs of all the builds of one run. Several threads may use it at once.
pub struct InputLog {
    started: SystemTime,
    state: Mutex<LogState>,
}

#[derive(Default)]
struct LogState {
    files: HashMap<PathBuf, StampedFile>,
    /// The directories in which any source file counts, each with the sources that it had.
    source_directories: HashMap<PathBuf, Vec<StampedFile>>,
    /// Whether a file was saved after the run started but before it was added.
    has_late_edit: bool,
}

impl Default for InputLog {
    fn default() -> InputLog {
        InputLog { started: SystemTime::now(), state: Mutex::default() }
    }
}

impl InputLog {
    /// Records that a build depends on `file`, or on its absence.
    pub(super) fn add_file(&self, file: &StampedFile) {
        // A tool may have read the file before it was stamped, and so have seen an older version.
        let this_run = self.started..=SystemTime::now();
        let modified = file.stamp.and_then(|stamp| stamp.modified);
        let is_late_edit = modified.is_some_and(|time| this_run.contains(&time));

        let mut state = self.lock();
        state.has_late_edit |= is_late_edit;
        state.files.entry(file.path.clone()).or_insert_with(|| file.clone());
    }

    /// Records that a build may depend on any source file in `directory`, including a future one.
    pub(super) fn add_sources_in(&self, directory: &Path) {
        let sources = stamp_sources_in(directory);
        self.lock().source_directories.entry(directory.to_owned()).or_insert(sources);
    }

    /// Returns true if building again might give a different program.
    pub fn has_changed(&self) -> bool {
        let state = self.lock();
        let mut directories = state.source_directories.iter();
        state.has_late_edit
            || state.files.values().any(StampedFile::has_changed)
            || directories.any(|(directory, sources)| stamp_sources_in(directory) != *sources)
    }

    /// Returns the directories in which such a change can happen.
    pub fn directories(&self) -> BTreeSet<PathBuf> {
        let state = self.lock();
        let mut directories: BTreeSet<PathBuf> = state.source_directories.keys().cloned().collect();
        for path in state.files.keys() {
            directories.insert(directory_of(path));
            // A symbolic link changes when its target does.
            directories.insert(directory_of(&canonical_path(path)));
        }
        directories
    }

    fn lock(&self) -> MutexGuard<'_, LogState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Returns the directory of a file. For a bare file name this is `./`, and not an empty path.
pub(super) fn directory_of(file: &Path) -> PathBuf {
    Path::new(".").join(file).with_file_name("")
}

fn stamp_sources_in(directory: &Path) -> Vec<StampedFile> {
    let Ok(entries) = directory.read_dir() else { return Vec::new() };
    let mut paths: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| looks_like_source(path));
    paths.sort();
    paths.iter().map(|path| StampedFile::new(path)).collect()
}
