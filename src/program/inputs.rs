//! The set of the user's files that one build uses.
//!
//! Every recipe finds the files that a program really uses, and reads them only through
//! [`BuildInputs`]. That one set then serves three purposes:
//!
//! - Its contents are the cache key.
//! - The build uses the same bytes, usually from a [`Snapshot`](super::snapshot::Snapshot).
//! - `--watch` watches its files, through the [`InputLog`].

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Result, anyhow};
use bstr::ByteSlice;

use super::input_log::{InputLog, StampedFile, directory_of};
use crate::suite::{SizeLimit, open_regular, read_limited};
use crate::text::escape;

const SIZE_LIMIT: SizeLimit = SizeLimit { bytes: 256 << 20, help: "" };

/// The contents of some files, by the paths under which they were read.
pub type FileContents = BTreeMap<PathBuf, Rc<[u8]>>;

/// The files that one build has read.
pub struct BuildInputs<'a> {
    contents: RefCell<FileContents>,
    /// The first state of every path that has been read or watched.
    stamps: RefCell<BTreeMap<PathBuf, StampedFile>>,
    /// Whether the build is known to read no other file of the user's.
    is_complete: Cell<bool>,
    log: &'a InputLog,
}

impl<'a> BuildInputs<'a> {
    pub fn new(log: &'a InputLog) -> BuildInputs<'a> {
        BuildInputs {
            contents: RefCell::default(),
            stamps: RefCell::default(),
            is_complete: Cell::new(true),
            log,
        }
    }

    /// Adds a file to the set, and returns its contents. Each file is read only once, so every call
    /// returns the same bytes even if the user saves the file in between.
    pub fn read(&self, path: &Path) -> Result<Rc<[u8]>> {
        if let Some(contents) = self.contents.borrow().get(path) {
            return Ok(contents.clone());
        }
        self.watch(path);
        let contents: Rc<[u8]> = read_limited(open_regular(path), SIZE_LIMIT)
            .map_err(|diagnostic| anyhow!("{}: {}", escape::path(path), diagnostic.message))?
            .into();
        self.contents.borrow_mut().insert(path.to_owned(), contents.clone());
        Ok(contents)
    }

    /// Makes `--watch` watch a path whose contents are not in the set, and returns its state.
    ///
    /// This is for a file that does not exist but would be used if it did, and for a file that the
    /// program reads in place each time it runs.
    pub fn watch(&self, path: &Path) -> StampedFile {
        let file = StampedFile::new(path);
        self.log.add_file(&file);
        self.stamps.borrow_mut().entry(path.to_owned()).or_insert_with(|| file.clone());
        file
    }

    /// Makes `--watch` watch every source file in `directory`, including a future one.
    pub fn watch_sources_in(&self, directory: &Path) {
        self.log.add_sources_in(directory);
    }

    /// Makes `--watch` watch every source file beside the known inputs. A build that fails may not
    /// have got far enough to name the file that is at fault.
    pub fn watch_neighbours(&self) {
        for path in self.contents.borrow().keys() {
            self.log.add_sources_in(&directory_of(path));
        }
    }

    /// Records that the build may read files that are not in the set. It is then not cached.
    pub fn mark_incomplete(&self) {
        self.is_complete.set(false);
    }

    /// Returns true unless [`BuildInputs::mark_incomplete`] has been called.
    pub fn is_complete(&self) -> bool {
        self.is_complete.get()
    }

    /// Returns the files that have been read so far.
    pub fn contents(&self) -> FileContents {
        self.contents.borrow().clone()
    }

    /// Returns the state that each path had when it was first read or watched.
    pub fn stamps(&self) -> Vec<StampedFile> {
        self.stamps.borrow().values().cloned().collect()
    }

    /// Returns true if one of the files contains `text`.
    pub fn contains_text(&self, text: &str) -> bool {
        self.contents.borrow().values().any(|contents| contents.contains_str(text))
    }
}
