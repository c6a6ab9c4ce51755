//! Collects the files on disk under the user's paths, and the files nearby that they may pair with.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow};

use super::case::StoredCase;
use super::directory::{Directory, FileId, FileRole, FileState, Requested};
use super::file_kind::{CPH_DIRECTORY, alphabetic_extension, is_hidden};
use super::inventory::{Inventory, Visit};
use super::layout::{Layouts, is_case_file_name};
use super::leftovers::describe_leftover;
use super::listing::Listing;
use super::magic_number::is_compiled_program;
use super::paths::{directory_name, name_to_path, parent_directory};
use super::unreadable::UnreadableReason;
use crate::text::escape;
use crate::text::words::describe_path_error;

/// Collects the files that may belong to cases. It has further methods in `find_in_archives` and
/// `find_in_problems`.
pub struct Finder<'a> {
    pub inventory: &'a Inventory,
    pub layouts: Layouts,
    pub directories: Vec<Directory>,
    /// The cases that need no pairing: CPH tests, standard input, and unreadable directories.
    pub ready_cases: Vec<StoredCase>,
    /// The generated cases that have a seed. They come last, because a failure on a sample is
    /// easier to understand.
    pub seeded_cases: Vec<StoredCase>,
    /// The files that are inputs even if no layout matches them.
    pub listed_inputs: Vec<FileId>,
    /// The directories of CPH files that the search has passed, because they are hidden.
    pub cph_directories: Vec<PathBuf>,
    pub warnings: Vec<String>,
    /// The names of the archives and CPH tests that have been added, so that none is added twice.
    pub added_archives: HashSet<Vec<u8>>,
    /// Maps [`Directory::path`] to the index in `directories`.
    index_by_path: HashMap<Vec<u8>, usize>,
    /// The indices of the directories that the user named, or named files in.
    roots: HashSet<usize>,
}

impl<'a> Finder<'a> {
    pub fn new(inventory: &'a Inventory, layouts: Layouts) -> Finder<'a> {
        Finder {
            inventory,
            layouts,
            directories: Vec::new(),
            ready_cases: Vec::new(),
            seeded_cases: Vec::new(),
            listed_inputs: Vec::new(),
            cph_directories: Vec::new(),
            warnings: Vec::new(),
            added_archives: HashSet::new(),
            index_by_path: HashMap::new(),
            roots: HashSet::new(),
        }
    }

    /// Adds a file, or a directory with everything below it. Fails if `path` does not exist.
    pub fn add_path(&mut self, path: &Path) -> Result<()> {
        let is_directory = (self.inventory.check_is_directory(path))
            .map_err(|error| anyhow!(describe_path_error(path, &error)))?;
        self.add_root(if is_directory { path } else { parent_directory(path) });
        if is_directory {
            return self.walk(path);
        }
        let file = self.request_file(path, Requested::ByName);
        self.fail_if_it_may_hide_cases(file);
        Ok(())
    }

    /// Adds a directory without requesting its files, together with those that may hold the other
    /// halves of its cases, such as `out/` for `in/`.
    pub fn add_root(&mut self, path: &Path) -> usize {
        let root = self.list(path);
        if !self.roots.insert(root) {
            return root;
        }
        // A layout such as `{}.in=out/{}.out` pairs a directory with one of its subdirectories.
        let has_nested_layout = (self.layouts.iter().flat_map(|layout| &layout.directory_pairs))
            .any(|pair| pair.input.is_empty() != pair.output.is_empty());
        if self.is_layout_directory(&self.directories[root].lowercase_name) {
            let parent = name_to_path(&self.directories[root].parent_path).into_owned();
            self.list_layout_subdirectories(&parent);
            if has_nested_layout {
                self.list(&parent);
            }
        }
        if has_nested_layout {
            self.list_layout_subdirectories(path);
        }
        root
    }

    /// Returns the index of the directory at `path`. A new directory is added without its files.
    pub fn add_directory(&mut self, path: &Path) -> usize {
        *self.index_by_path.entry(directory_name(path)).or_insert_with_key(|name| {
            self.directories.push(Directory::new(name.clone(), self.layouts.clone()));
            self.directories.len() - 1
        })
    }

    /// Adds a directory and its files without requesting them, unless it has been added before.
    pub fn list(&mut self, path: &Path) -> usize {
        let first_new_index = self.directories.len();
        let index = self.add_directory(path);
        if index == first_new_index {
            self.fill(index, &self.inventory.list_or_empty(path));
        }
        index
    }

    fn fill(&mut self, index: usize, listing: &Listing) {
        let directory = &mut self.directories[index];
        directory.entries = Arc::clone(&listing.entries);
        directory.real_path = Some(listing.real_path.clone());
        let state_of = |name: &[u8]| {
            // A compiled `a.out` would look like the expected output of a case.
            let is_ignored = is_hidden(name)
                || (name == b"a.out" && is_compiled_program(&listing.path_of("a.out")));
            let role = if is_ignored { FileRole::Ignored } else { FileRole::Unassigned };
            FileState { requested: Requested::No, role }
        };
        directory.states = directory.names().map(state_of).collect();

        let subdirectories = listing.entries.subdirectories.iter();
        let subdirectories = subdirectories.map(|entry| Path::new(&entry.name).into());
        for name in listing.files_starting_with(".").chain(subdirectories) {
            self.warnings.extend(describe_leftover(&listing.path_of(name)));
        }
    }

    /// Lists each subdirectory of `path` that a layout names, such as `in/` and `out/`, and returns
    /// their indices.
    pub fn list_layout_subdirectories(&mut self, path: &Path) -> Vec<usize> {
        let listing = self.inventory.list_or_empty(path);
        let mut indices = Vec::new();
        for name in listing.subdirectories() {
            if self.is_layout_directory(name.as_os_str().as_encoded_bytes()) {
                indices.push(self.list(&listing.path_of(name)));
            }
        }
        indices
    }

    fn is_layout_directory(&self, name: &[u8]) -> bool {
        self.layouts.iter().flat_map(|layout| &layout.directory_pairs).any(|pair| {
            name.eq_ignore_ascii_case(pair.input.as_bytes())
                || name.eq_ignore_ascii_case(pair.output.as_bytes())
        })
    }

    fn walk(&mut self, root: &Path) -> Result<()> {
        self.inventory.walk(&[root.into()], |visit| {
            match visit {
                Visit::Listed(listing) => {
                    let index = self.list(listing.directory());
                    self.request_all_files(index);
                    if listing.has_subdirectory(CPH_DIRECTORY) {
                        self.cph_directories.push(listing.path_of(CPH_DIRECTORY));
                    }
                }
                Visit::Unreadable(path, error) => self.add_unreadable_directory(&path, &error),
                Visit::Loop(path) => {
                    self.warn_skipped(
                        &path,
                        "it is a symbolic link to a directory that contains it",
                    );
                }
            }
            Ok(true)
        })
    }

    pub fn request_all_files(&mut self, directory: usize) {
        for index in 0..self.directories[directory].states.len() {
            let state = &mut self.directories[directory].states[index];
            if state.requested == Requested::No && state.role != FileRole::Ignored {
                state.requested = Requested::ViaDirectory;
                self.fail_if_it_may_hide_cases(FileId::new(directory, index));
            }
        }
    }

    /// Requests one file on disk. If it does not exist, its case fails when it is read.
    pub fn request_file(&mut self, path: &Path, requested: Requested) -> FileId {
        let name = path.file_name().unwrap_or(path.as_os_str()).as_encoded_bytes();
        let directory_index = self.list(parent_directory(path));
        let directory = &mut self.directories[directory_index];

        // The file system may ignore letter case, or the directory may not be listable.
        let index = (directory.entries.position(name).ok())
            .or_else(|| directory.names().position(|other| other.eq_ignore_ascii_case(name)))
            .unwrap_or_else(|| {
                let state = FileState { requested, role: FileRole::Unassigned };
                directory.push(name, UnreadableReason::detect(path), state);
                directory.states.len() - 1
            });
        let state = &mut directory.states[index];
        state.requested = requested;
        if state.role == FileRole::Ignored {
            state.role = FileRole::Unassigned;
        }
        if is_hidden(name) {
            // The other half of a hidden case is hidden too.
            for (file, state) in directory.entries.files.iter().zip(&mut directory.states) {
                if is_hidden(directory.entries.name(file)) {
                    state.role = FileRole::Unassigned;
                }
            }
        }
        FileId::new(directory_index, index)
    }

    /// Adds a failing case for a broken link that may have led to a directory of cases. One called
    /// `notes.md` led to a file, but one called `more` or `set.v2` may not have.
    fn fail_if_it_may_hide_cases(&mut self, id: FileId) {
        let file = id.resolve(&self.directories);
        let is_broken = matches!(
            file.entry().unreadable,
            Some(UnreadableReason::DanglingLink | UnreadableReason::Io(_))
        );
        // A file with the name of a case is paired as usual, and its case fails when it is read.
        if !is_broken || !file.is_unassigned() || is_case_file_name(&self.layouts, file.file_name())
        {
            return;
        }
        if alphabetic_extension(file.file_name()).is_some() && !file.is_requested_by_name() {
            self.warn_skipped(&file.path(), "it is a symbolic link that is broken or forms a loop");
        } else {
            id.state(&mut self.directories).role = FileRole::MayHideCases;
            self.ready_cases.push(StoredCase::InputOnly(id));
        }
    }

    /// Adds a failing case, so that the cases inside the directory are not overlooked.
    pub fn add_unreadable_directory(&mut self, path: &Path, error: &io::Error) {
        let directory = self.add_unpaired_directory(path, None);
        let name = path.file_name().unwrap_or(path.as_os_str()).as_encoded_bytes();
        let state = FileState { requested: Requested::ViaDirectory, role: FileRole::MayHideCases };
        self.directories[directory].push(name, Some(UnreadableReason::Io(error.kind())), state);
        self.ready_cases.push(StoredCase::InputOnly(FileId::new(directory, 0)));
    }

    fn warn_skipped(&mut self, path: &Path, reason: &str) {
        self.warnings.push(format!("skipped {}: {reason}", escape::path(path)));
    }
}
