//! Detects changes to the files that a run depends on.
//!
//! The operating system's events only wake the watcher. Whether anything has changed is decided by
//! looking at the files. So it does not matter how an editor saves a file, and a report or a
//! solution's scratch file never starts a new run.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use bstr::ByteSlice;
use notify::{Event, EventKind, RecursiveMode, Watcher};

use crate::program::list_visible_files;
use crate::suite::{Case, CaseQuery, canonical_path, is_c_header, looks_like_source, read_prefix};
use crate::workers::Workers;

/// How long to wait after an event, so that an editor can finish saving.
const SETTLE_TIME: Duration = Duration::from_millis(40);

/// How often to look at the files if the operating system does not report changes.
const POLL_INTERVAL: Duration = Duration::from_millis(500);

/// How much of a source file is searched for the names of other source files.
const MAX_SOURCE_BYTES: u64 = 1 << 20;

/// A shorter file name appears in almost any source by accident.
const MIN_MENTIONED_NAME_LENGTH: usize = 3;

/// The files that a run depends on.
#[derive(Clone)]
pub struct WatchedFiles {
    /// The settings file, the programs, and the directories of programs.
    pub paths: Vec<PathBuf>,
    pub case_queries: Vec<CaseQuery>,
}

/// The state of the watched files at one moment.
pub struct Snapshot {
    /// A hash of the name, size and timestamps of every file.
    pub hash: u64,
    /// The directories in which one of the files can change.
    directories: BTreeSet<PathBuf>,
}

/// The files and directories that have been found so far for a snapshot.
#[derive(Default)]
struct Listing {
    files: Vec<PathBuf>,
    directories: BTreeSet<PathBuf>,
    case_count: usize,
}

impl WatchedFiles {
    pub fn snapshot(&self) -> Snapshot {
        let mut listing = Listing::default();
        for path in &self.paths {
            listing.add_program(path);
        }
        for query in &self.case_queries {
            listing.add_cases(query);
        }

        let mut hasher = DefaultHasher::new();
        listing.case_count.hash(&mut hasher);
        for file in &listing.files {
            file.hash(&mut hasher);
            if let Ok(metadata) = file.metadata()
                && metadata.is_file()
            {
                (metadata.len(), metadata.modified().ok(), metadata.created().ok())
                    .hash(&mut hasher);
            }
        }
        Snapshot { hash: hasher.finish(), directories: listing.directories }
    }

    /// Blocks until the hash of a snapshot differs from `hash_before`.
    pub fn wait_for_a_change(&self, hash_before: u64) {
        let (event_sender, events) = mpsc::sync_channel(1);
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            let is_only_a_read =
                event.is_ok_and(|event| matches!(event.kind, EventKind::Access(_)));
            if !is_only_a_read {
                // If the channel is full, the watcher is about to wake anyway.
                let _ = event_sender.try_send(());
            }
        })
        .ok();

        let mut watched_directories = BTreeSet::new();
        loop {
            let Snapshot { hash, directories } = self.snapshot();
            if hash != hash_before {
                return;
            }
            if directories != watched_directories {
                for directory in directories.difference(&watched_directories) {
                    // If one directory cannot be watched, polling takes over for all of them.
                    watcher.take_if(|watcher| {
                        directory.is_dir()
                            && watcher.watch(directory, RecursiveMode::NonRecursive).is_err()
                    });
                }
                // Look again at once, in case something changed before the watch was set up.
                watched_directories = directories;
            } else if watcher.is_some() && events.recv().is_ok() {
                std::thread::sleep(SETTLE_TIME);
            } else {
                std::thread::sleep(POLL_INTERVAL);
            }
        }
    }
}

impl Listing {
    /// Adds a file with the sources that it may use, or all the sources in a directory.
    fn add_program(&mut self, path: &Path) {
        let mut files = if path.is_dir() {
            self.directories.insert(path.to_owned());
            let mut files = list_visible_files(path).unwrap_or_default();
            files.retain(|file| looks_like_source(file));
            files
        } else {
            let mut files = sources_used_by(path);
            files.push(path.to_owned());
            files
        };
        files.sort();
        for file in files {
            self.add_file(file);
        }
    }

    fn add_cases(&mut self, query: &CaseQuery) {
        // A path may not exist yet, or may lead into an archive, so its ancestors count too.
        for ancestor in query.paths.iter().flat_map(|path| path.ancestors()) {
            let from_here = Path::new(".").join(ancestor);
            if from_here.is_file() {
                self.add_file(ancestor.to_owned());
            } else if from_here.is_dir() {
                self.directories.insert(from_here);
            }
        }

        let Ok(suite) = query.find(&Workers::new(Some(NonZeroUsize::MIN)), |_| ()) else { return };
        self.case_count += suite.len();
        self.directories.extend(suite.searched_directories());
        // An output with no input was probably written by a solution, and its contents do not
        // change the result.
        for case in suite.cases().filter(|case| !matches!(case, Case::OutputOnly(_))) {
            let files = [case.input(), case.output()].into_iter().flatten();
            self.files.extend(files.map(|file| file.path()));
        }
    }

    /// Adds a file and its directory. For a symbolic link, it also adds the target's directory.
    fn add_file(&mut self, file: PathBuf) {
        self.directories.insert(Path::new(".").join(&file).with_file_name(""));
        self.directories.insert(canonical_path(&file).with_file_name(""));
        self.files.push(file);
    }
}

/// Returns the sources beside `file` that it may use: all headers, and those that it mentions.
fn sources_used_by(file: &Path) -> Vec<PathBuf> {
    if !looks_like_source(file) {
        return Vec::new();
    }
    let Ok(entries) = Path::new(".").join(file).with_file_name("").read_dir() else {
        return Vec::new();
    };
    let text = read_prefix(file, MAX_SOURCE_BYTES);
    let is_mentioned = |path: &Path| {
        let stem = path.file_stem().unwrap_or_default().as_encoded_bytes();
        stem.len() >= MIN_MENTIONED_NAME_LENGTH && text.contains_str(stem)
    };
    let neighbours = entries.flatten().map(|entry| entry.path());
    neighbours
        .filter(|path| looks_like_source(path) && (is_c_header(path) || is_mentioned(path)))
        .collect()
}
