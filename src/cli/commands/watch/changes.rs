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
use std::time::{Duration, Instant};

use notify::{Event, EventKind, RecursiveMode, Watcher};

use crate::cli::open;
use crate::package;
use crate::package::named_roles::{self, Role, role_of};
use crate::program::{InputLog, list_visible_files};
use crate::suite::{CPH_DIRECTORY, Case, CaseQuery, canonical_path, looks_like_source};
use crate::workers::Workers;

/// How long to wait after an event, so that an editor can finish saving.
const SETTLE_TIME: Duration = Duration::from_millis(40);

/// How often to look at the files even if no event arrives. Some file systems, such as NFS, accept
/// a watch and then report nothing, and a watch also ends when its directory is deleted.
const MIN_POLL_INTERVAL: Duration = Duration::from_millis(500);

/// Between two looks at a large suite, the watcher waits this many times as long as one look takes.
const POLL_INTERVAL_FACTOR: u32 = 20;

/// The files that a run is known to depend on before it starts. Its builds then find the others.
#[derive(Clone)]
pub struct WatchedFiles {
    /// The settings file, the programs, and the directories of programs.
    pub paths: Vec<PathBuf>,
    pub case_queries: Vec<CaseQuery>,
    /// The directories in which a new place for cases, such as `tests`, would change the run.
    pub problem_directories: Vec<PathBuf>,
}

/// The state of the watched files at one moment.
pub struct FileStates {
    /// A hash of the name, size and timestamps of every file.
    pub hash: u64,
    /// The directories in which one of the files can change.
    directories: BTreeSet<PathBuf>,
}

/// The files and directories that have been found so far.
#[derive(Default)]
struct FoundFiles {
    files: Vec<PathBuf>,
    directories: BTreeSet<PathBuf>,
    case_count: usize,
}

impl WatchedFiles {
    pub fn file_states(&self) -> FileStates {
        let mut found = FoundFiles::default();
        for path in &self.paths {
            found.add_program(path);
        }
        for query in &self.case_queries {
            found.add_cases(query);
        }
        for directory in &self.problem_directories {
            found.add_problem_directory(directory);
        }

        let mut hasher = DefaultHasher::new();
        found.case_count.hash(&mut hasher);
        for file in &found.files {
            file.hash(&mut hasher);
            if let Ok(metadata) = file.metadata()
                && metadata.is_file()
            {
                (metadata.len(), metadata.modified().ok(), metadata.created().ok())
                    .hash(&mut hasher);
            }
        }
        FileStates { hash: hasher.finish(), directories: found.directories }
    }

    /// Blocks until the hash of the files' states differs from `hash_before`, or until one of the
    /// files in `build_inputs` changes. That log may still be growing.
    pub fn wait_for_a_change(&self, hash_before: u64, build_inputs: &InputLog) {
        let (event_sender, events) = mpsc::sync_channel(1);
        // The channel stays open even if no watcher can be created, so that waiting on it works.
        let _open_channel = event_sender.clone();
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            let is_only_a_read =
                event.is_ok_and(|event| matches!(event.kind, EventKind::Access(_)));
            if !is_only_a_read {
                // If the channel is full, the watcher is about to wake anyway.
                let _ = event_sender.try_send(());
            }
        });

        let mut watched_directories = BTreeSet::new();
        loop {
            let started = Instant::now();
            let FileStates { hash, mut directories } = self.file_states();
            if hash != hash_before || build_inputs.has_changed() {
                return;
            }
            let poll_interval = MIN_POLL_INTERVAL.max(started.elapsed() * POLL_INTERVAL_FACTOR);

            directories.extend(build_inputs.directories());
            if directories != watched_directories {
                if let Ok(watcher) = &mut watcher {
                    for directory in directories.difference(&watched_directories) {
                        // Polling covers a directory that cannot be watched.
                        let _ = watcher.watch(directory, RecursiveMode::NonRecursive);
                    }
                }
                // Look again at once, in case something changed before the watch was set up.
                watched_directories = directories;
            } else if events.recv_timeout(poll_interval).is_ok() {
                std::thread::sleep(SETTLE_TIME);
            }
        }
    }
}

impl FoundFiles {
    /// Adds a file, or all the sources in a directory.
    fn add_program(&mut self, path: &Path) {
        if !path.is_dir() {
            self.add_file(path.to_owned());
            return;
        }
        self.directories.insert(path.to_owned());
        let mut files = list_visible_files(path).unwrap_or_default();
        files.retain(|file| looks_like_source(file));
        files.sort();
        for file in files {
            self.add_file(file);
        }
    }

    fn add_problem_directory(&mut self, directory: &Path) {
        let Ok(entries) = package::Listing::read(directory) else { return };
        let mut cases = named_roles::stored_cases(&entries);
        if entries.has_cph_directory {
            cases.paths.push(entries.path_of(CPH_DIRECTORY));
        }
        self.directories.insert(directory.to_owned());
        self.add_cases(&open::case_query(&cases));
        let programs = entries.files.iter().filter(|name| role_of(name) != Role::Other);
        self.files.extend(programs.map(|name| entries.path_of(name)));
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
