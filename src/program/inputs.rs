//! The user's files that a build uses.
//!
//! Every recipe finds the files that a program really uses, and reads them only through
//! [`BuildInputs`]. That one set is the cache key and the text that is compiled, and `--watch`
//! watches it through the [`InputLog`].

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::{self, Metadata};
use std::path::{self, Component, Path, PathBuf};
use std::rc::Rc;
use std::sync::Mutex;
use std::time::SystemTime;

use anyhow::{Result, anyhow, ensure};
use bstr::ByteSlice;

use super::cache::{self, Artifact};
use super::util::entries_of;
use crate::os::{FileStamp, lock};
use crate::suite::{
    SizeLimit, canonical_path, looks_like_source, open_regular, parent_directory, read_limited,
};
use crate::text::escape;

const SIZE_LIMIT: SizeLimit = SizeLimit { bytes: 256 << 20, help: "" };

/// A path, and the state that its file had at one moment. The file need not exist.
#[derive(Clone, PartialEq)]
pub struct StampedFile {
    pub path: PathBuf,
    stamp: Option<FileStamp>,
}

impl StampedFile {
    fn new(path: &Path) -> StampedFile {
        let metadata = path.metadata().ok().filter(Metadata::is_file);
        StampedFile { path: path.to_owned(), stamp: metadata.as_ref().map(FileStamp::from) }
    }

    pub fn has_changed(&self) -> bool {
        StampedFile::new(&self.path) != *self
    }
}

/// The inputs of all the builds of one run.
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
    /// Whether building again might give a different program.
    pub fn has_changed(&self) -> bool {
        let state = lock(&self.state);
        let mut directories = state.source_directories.iter();
        state.has_late_edit
            || state.files.values().any(StampedFile::has_changed)
            || directories.any(|(directory, sources)| stamp_sources_in(directory) != *sources)
    }

    /// The directories in which such a change can happen.
    pub fn directories(&self) -> BTreeSet<PathBuf> {
        let state = lock(&self.state);
        // A symbolic link changes when its target does.
        let files = state.files.keys().flat_map(|path| [path.clone(), canonical_path(path)]);
        let parents = files.map(|file| parent_directory(&file).to_owned());
        parents.chain(state.source_directories.keys().cloned()).collect()
    }
}

fn stamp_sources_in(directory: &Path) -> Vec<StampedFile> {
    let paths = entries_of(directory);
    paths.iter().filter(|path| looks_like_source(path)).map(|path| StampedFile::new(path)).collect()
}

/// The files that one build has read.
pub struct BuildInputs<'a> {
    contents: RefCell<BTreeMap<PathBuf, Rc<[u8]>>>,
    /// The first state of every path that has been read or watched.
    stamps: RefCell<BTreeMap<PathBuf, StampedFile>>,
    /// Whether the build is known to read no other file of the user's. If not, it is not cached.
    pub is_complete: Cell<bool>,
    log: &'a InputLog,
}

impl<'a> BuildInputs<'a> {
    pub fn new(log: &'a InputLog) -> BuildInputs<'a> {
        let (contents, stamps) = Default::default();
        BuildInputs { contents, stamps, is_complete: Cell::new(true), log }
    }

    /// Each file is read only once, so its bytes stay the same even if the user saves it.
    pub fn read(&self, path: &Path) -> Result<Rc<[u8]>> {
        if let Some(contents) = self.contents.borrow().get(path) {
            return Ok(contents.clone());
        }
        // The stamp comes first, so that a change during the read is noticed too.
        self.watch(path);
        let contents: Rc<[u8]> = read_limited(open_regular(path), SIZE_LIMIT)
            .map_err(|diagnostic| anyhow!("{}: {}", escape::path(path), diagnostic.message))?
            .into();
        self.contents.borrow_mut().insert(path.to_owned(), contents.clone());
        Ok(contents)
    }

    /// This is for a file that would be used if it existed, or that each run reads in place.
    pub fn watch(&self, path: &Path) {
        let file = StampedFile::new(path);
        // A tool may have read the file before it was stamped, and so have seen an older version.
        let this_run = self.log.started..=SystemTime::now();
        let modified = file.stamp.and_then(|stamp| stamp.modified);

        let mut log = lock(&self.log.state);
        log.has_late_edit |= modified.is_some_and(|time| this_run.contains(&time));
        log.files.entry(path.to_owned()).or_insert_with(|| file.clone());
        self.stamps.borrow_mut().entry(path.to_owned()).or_insert(file);
    }

    /// A source file that is added to the directory later counts too.
    pub fn watch_sources_in(&self, directory: &Path) {
        let sources = stamp_sources_in(directory);
        lock(&self.log.state).source_directories.entry(directory.to_owned()).or_insert(sources);
    }

    pub fn contents(&self) -> BTreeMap<PathBuf, Rc<[u8]>> {
        self.contents.borrow().clone()
    }

    pub fn stamps(&self) -> Vec<StampedFile> {
        self.stamps.borrow().values().cloned().collect()
    }

    pub fn contains_text(&self, text: &str) -> bool {
        self.contents.borrow().values().any(|contents| contents.contains_str(text))
    }

    pub fn copy(&self, original: &Path, copy: &Path) -> Result<()> {
        fs::create_dir_all(copy.with_file_name(""))?;
        fs::write(copy, self.read(original)?)?;
        if let Ok(metadata) = original.metadata() {
            fs::set_permissions(copy, metadata.permissions())?;
        }
        Ok(())
    }

    /// Copies the inputs to a directory in which no later edit and no neighbour can affect them.
    pub fn snapshot(&self) -> Result<Artifact> {
        cache::build_uncached(&|root| {
            for (path, contents) in self.contents() {
                let copy = path_in_snapshot(root, &path)?;
                // Two paths can have the same copy if one goes through a symbolic link and `..`.
                let is_taken = fs::read(&copy).is_ok_and(|other| *other != *contents);
                ensure!(!is_taken, "{} cannot be told from another file", escape::path(&path));
                fs::write(copy, contents)?;
            }
            Ok(())
        })
    }
}

/// A copy is at the whole absolute path of its original below `root`. The directories on the way
/// are created, so that a path such as `../lib/util.rs` works as it does for the originals.
pub fn path_in_snapshot(root: &Path, original: &Path) -> Result<PathBuf> {
    let mut copy = root.to_owned();
    for component in path::absolute(original)?.components() {
        fs::create_dir_all(&copy)?;
        match component {
            Component::Normal(name) => copy.push(name),
            // A Windows prefix such as `C:` becomes a directory `C`.
            Component::Prefix(prefix) => {
                let prefix = prefix.as_os_str().to_string_lossy();
                copy.push(prefix.replace(|character: char| !character.is_alphanumeric(), ""));
            }
            Component::ParentDir if copy != root => drop(copy.pop()),
            Component::ParentDir | Component::RootDir | Component::CurDir => {}
        }
    }
    Ok(copy)
}
