//! Notices writes to the files that parallel runs have in common.
//!
//! The files are listed once before the first run, and looked at again only when a run has failed.
//! Only a limited number are watched, because a directory may hold any number.

use std::collections::{BTreeMap, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use crate::os::FileStamp;
use crate::suite::{CaseLocations, canonical_path, is_hidden};
use crate::text::escape;

/// The most entries that are watched at the top level, in each subdirectory, and in all the
/// subdirectories together.
const MAX_TOP_LEVEL_ENTRIES: usize = 1000;
const MAX_ENTRIES_PER_SUBDIRECTORY: usize = 40;
const MAX_NESTED_ENTRIES: usize = 200;

/// A file may be written again for this long without getting a new modification time. FAT, the
/// coarsest file system in use, counts in steps of this size.
const TIMESTAMP_RESOLUTION: Duration = Duration::from_secs(2);

/// The start of the names of the files that the judge writes its reports to.
const OWN_FILE_PREFIX: &str = ".snakejudge-";

/// The files that the runs in one working directory have in common.
pub struct SharedFiles {
    scope: Scope,
    cases: Arc<CaseLocations>,
    state: OnceLock<Mutex<WatchState>>,
}

enum Scope {
    /// Runs start in this directory.
    Directory(PathBuf),
    /// Runs start in private directories with links to these paths.
    LinkTargets(Vec<PathBuf>),
}

struct WatchState {
    stamps: Stamps,
    last_write: Option<Write>,
}

type Stamps = BTreeMap<PathBuf, FileStamp>;

struct Write {
    noticed_at: Instant,
    /// Names the file, or its directory. It is safe to print.
    description: String,
}

impl SharedFiles {
    /// Watches the canonical path `directory`, including the creation of files in it.
    pub fn in_directory(directory: PathBuf, cases: Arc<CaseLocations>) -> SharedFiles {
        SharedFiles { scope: Scope::Directory(directory), cases, state: OnceLock::new() }
    }

    /// Watches the files and directories that links lead to.
    pub fn behind_links(targets: Vec<PathBuf>, cases: Arc<CaseLocations>) -> SharedFiles {
        SharedFiles { scope: Scope::LinkTargets(targets), cases, state: OnceLock::new() }
    }

    /// Records the state of the files, unless that has been done. Call it before every run.
    pub fn start_watching(&self) {
        self.state.get_or_init(|| Mutex::new(WatchState { stamps: self.scan(), last_write: None }));
    }

    /// Describes a file that may have been written since `start`, if there is one.
    ///
    /// A write is dated by when it is noticed, so this can report one that came earlier. It does
    /// not depend on the clock of a file server.
    pub fn written_since(&self, start: Instant) -> Option<String> {
        let mut state = self.state.get()?.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(write) = &state.last_write
            && start <= write.noticed_at + TIMESTAMP_RESOLUTION
        {
            return Some(write.description.clone());
        }
        if state.stamps.iter().all(|(path, &stamp)| FileStamp::of(path) == Some(stamp)) {
            return None;
        }

        let stamps = self.scan();
        let description = describe_change(&state.stamps, &stamps);
        let write = Write { noticed_at: Instant::now(), description: description.clone() };
        *state = WatchState { stamps, last_write: Some(write) };
        Some(description)
    }

    /// Returns the stamps of the files and directories to watch, which are the least nested ones.
    fn scan(&self) -> Stamps {
        let mut scan = Scan::default();
        let top_level = match &self.scope {
            Scope::Directory(directory) => {
                if let Some(stamp) = FileStamp::of(directory) {
                    scan.stamps.insert(directory.clone(), stamp);
                }
                self.list(directory, usize::MAX)
            }
            Scope::LinkTargets(targets) => targets.clone(),
        };
        for path in likeliest_scratch_files(top_level) {
            scan.add(path);
        }

        let mut remaining = MAX_NESTED_ENTRIES;
        while remaining > 0
            && let Some(directory) = scan.unlisted_directories.pop_front()
        {
            let entries = self.list(&directory, remaining.min(MAX_ENTRIES_PER_SUBDIRECTORY));
            // An empty directory counts too, because listing it takes time.
            remaining -= entries.len().max(1);
            for path in entries {
                scan.add(path);
            }
        }
        scan.stamps
    }

    /// Returns those of the first `limit` entries of a directory that are not cases.
    fn list(&self, directory: &Path, limit: usize) -> Vec<PathBuf> {
        let is_case_file = self.cases.case_files_in(directory);
        let entries = fs::read_dir(directory).into_iter().flatten().flatten().take(limit);
        entries.filter(|entry| !is_case_file(&entry.file_name())).map(|e| e.path()).collect()
    }
}

#[derive(Default)]
struct Scan {
    stamps: Stamps,
    unlisted_directories: VecDeque<PathBuf>,
}

impl Scan {
    /// Watches `path`, unless it is something that the judge or other tools write all the time.
    fn add(&mut self, path: PathBuf) {
        let Ok(metadata) = path.metadata() else { return };
        let stamp = FileStamp::from(&metadata);
        let name = path.file_name().unwrap_or_default().as_encoded_bytes();
        let is_watched = if metadata.is_dir() {
            !is_hidden(name)
        } else {
            metadata.is_file()
                && !stamp.is_own_output()
                && !name.starts_with(OWN_FILE_PREFIX.as_bytes())
        };

        if is_watched {
            if metadata.is_dir() {
                self.unlisted_directories.push_back(path.clone());
            }
            self.stamps.insert(path, stamp);
        }
    }
}

/// Cuts a list down to the number that is watched. A scratch file rarely has a numbered name.
fn likeliest_scratch_files(mut paths: Vec<PathBuf>) -> Vec<PathBuf> {
    paths.sort_by_cached_key(|path| {
        path.file_name().unwrap_or_default().as_encoded_bytes().iter().any(u8::is_ascii_digit)
    });
    paths.truncate(MAX_TOP_LEVEL_ENTRIES);
    paths
}

/// Names a file that changed. For a file that was created and deleted again, only its directory is
/// known.
fn describe_change(before: &Stamps, after: &Stamps) -> String {
    let changed = after.keys().chain(before.keys()).filter(|&p| before.get(p) != after.get(p));
    let Some(path) = changed.min_by_key(|path| path.is_dir()) else { return "a file".to_owned() };

    let shown = path.strip_prefix(canonical_path(Path::new("."))).unwrap_or(path);
    if shown.as_os_str().is_empty() {
        "a file in the current directory".to_owned()
    } else if path.is_dir() {
        format!("a file in {}", escape::path(shown))
    } else {
        escape::path(shown)
    }
}
