//! Collects the files on disk under the user's paths, and the files nearby that they may pair with.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::archive::Archive;
use super::case::{Directory, FileId, FileRole, FileState, Requested, StoredCase};
use super::file_kind::{CPH_DIRECTORY, alphabetic_extension, is_compiled_program, is_hidden};
use super::inventory::{Inventory, Visit};
use super::layout::{Layouts, is_case_file_name};
use super::listed_case::ListedCase;
use super::paths::{directory_name, name_to_path, parent_directory};
use super::read::UnreadableReason;
use super::write::describe_leftover;
use crate::text::{escape, path_to_name};

/// The files that many programs and editors use for a run by hand. Directly in a problem directory
/// they are never a case, because the output is often that of a wrong solution.
const SCRATCH_FILES: [&str; 2] = ["input.txt", "output.txt"];

/// Collects the files that may belong to cases. It has further methods in `find_in_archives`.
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
    pub cph_directories: Vec<Vec<u8>>,
    pub warnings: Vec<String>,
    /// The names of the archives and CPH tests that have been added, so that none is added twice.
    pub added_archives: HashSet<Vec<u8>>,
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

    pub fn add_path(&mut self, path: &Path) -> Result<()> {
        let is_directory = self.inventory.ensure_exists(path)?;
        self.add_root(if is_directory { path } else { parent_directory(path) });
        if is_directory {
            return self.walk(path);
        }
        let file = self.request_file(path, Requested::ByName);
        self.fail_if_it_may_hide_cases(file);
        Ok(())
    }

    /// Adds the files directly in `path`, and those in subdirectories such as `in/` and `out/`.
    pub fn add_problem_directory(&mut self, path: &Path) {
        let index = self.list(path);
        let directory = &mut self.directories[index];
        for (file, state) in directory.entries.files.iter().zip(&mut directory.states) {
            if is_scratch_file(directory.entries.name(file)) {
                state.role = FileRole::Ignored;
            } else if state.role != FileRole::Ignored {
                state.requested = Requested::ViaDirectory;
            }
        }

        // Without a directory of inputs, `out/` is more likely to hold a compiler's output.
        let subdirectories = self.list_layout_subdirectories(path);
        let mut names = subdirectories.iter().map(|&index| &self.directories[index].lowercase_name);
        if names.any(|name| self.layouts.has_directory(name, |pair| pair.input)) {
            subdirectories.into_iter().for_each(|index| self.request_all_files(index));
        }
    }

    /// Adds a listed case. This must be called after all paths and directories have been added.
    pub fn add_listed_case(&mut self, case: &ListedCase) {
        match case {
            ListedCase::Input(path) => {
                let file = self.request_file(path, Requested::ViaDirectory);
                self.listed_inputs.push(file);
            }
            ListedCase::EmptyInput(path) => {
                let input = self.add_text(path, Vec::new());
                self.ready_cases.push(StoredCase::AnsweredByReference(input));
            }
            ListedCase::Printed { generator, expected } => {
                let input = self.add_lone_member(generator, Archive::Generated(generator.clone()));
                let mut case = StoredCase::AnsweredByReference(input);
                if let Some(path) = expected {
                    let output = self.request_file(path, Requested::ViaDirectory);
                    output.state(&mut self.directories).role = FileRole::InCase(0);
                    case = StoredCase::Pair { input, output };
                }
                self.ready_cases.push(case);
            }
            ListedCase::Seeded { generator, seeds } => {
                let archive = Archive::Generated(generator.clone());
                let directory = self.add_unpaired_directory(generator, Some(archive));
                for seed in seeds.clone() {
                    let name = [file_name(generator), format!("#{seed}").as_bytes()].concat();
                    let input = self.add_member(directory, &name, seed);
                    self.seeded_cases.push(StoredCase::AnsweredByReference(input));
                }
            }
        }
    }

    /// Adds a directory without requesting its files, together with those that may hold the other
    /// halves of its cases, such as `out/` for `in/`.
    pub fn add_root(&mut self, path: &Path) {
        let root = self.list(path);
        if !self.roots.insert(root) {
            return;
        }
        // A layout such as `{}.in=out/{}.out` pairs a directory with one of its subdirectories.
        let mut pairs = self.layouts.iter().flat_map(|layout| layout.directory_pairs);
        let has_nested_layout = pairs.any(|pair| pair.input.is_empty() != pair.output.is_empty());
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
    }

    /// Returns the index of the directory at `path`. A new directory is added without its files.
    pub fn add_directory(&mut self, path: &Path) -> usize {
        *self.index_by_path.entry(directory_name(path)).or_insert_with_key(|name| {
            self.directories.push(Directory::new(name.clone(), self.layouts.clone()));
            self.directories.len() - 1
        })
    }

    /// Adds a directory and its files without requesting them, unless it has been added before.
    fn list(&mut self, path: &Path) -> usize {
        let first_new_index = self.directories.len();
        let index = self.add_directory(path);
        if index != first_new_index {
            return index;
        }
        let listing = self.inventory.list_or_empty(path);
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
        index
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
        self.layouts.has_directory(name, |pair| pair.input)
            || self.layouts.has_directory(name, |pair| pair.output)
    }

    fn walk(&mut self, root: &Path) -> Result<()> {
        self.inventory.walk(&[root.into()], |visit| {
            match visit {
                Visit::Listed(listing) => {
                    let index = self.list(listing.directory());
                    self.request_all_files(index);
                    if listing.has_subdirectory(CPH_DIRECTORY) {
                        self.cph_directories.push(path_to_name(listing.path_of(CPH_DIRECTORY)));
                    }
                }
                // This fails as a case, so that the cases inside it are not overlooked.
                Visit::Unreadable(path, error) => {
                    let directory = self.add_unpaired_directory(&path, None);
                    let (requested, role) = (Requested::ViaDirectory, FileRole::MayHideCases);
                    let entry = self.directories[directory].push(file_name(&path), requested, role);
                    entry.unreadable = Some(UnreadableReason::Io(error.kind()));
                    self.ready_cases.push(StoredCase::InputOnly(FileId::new(directory, 0)));
                }
                Visit::Loop(path) => self.warn_of_link(&path, "to a directory that contains it"),
            }
            Ok(true)
        })
    }

    fn request_all_files(&mut self, directory: usize) {
        for index in 0..self.directories[directory].states.len() {
            let state = &mut self.directories[directory].states[index];
            if state.requested == Requested::No && state.role != FileRole::Ignored {
                state.requested = Requested::ViaDirectory;
                self.fail_if_it_may_hide_cases(FileId::new(directory, index));
            }
        }
    }

    /// Requests one file on disk. If it does not exist, its case fails when it is read.
    fn request_file(&mut self, path: &Path, requested: Requested) -> FileId {
        let name = file_name(path);
        let directory_index = self.list(parent_directory(path));
        let directory = &mut self.directories[directory_index];

        // The file system may ignore letter case, or the directory may not be listable.
        let index = (directory.entries.position(name).ok())
            .or_else(|| directory.names().position(|other| other.eq_ignore_ascii_case(name)))
            .unwrap_or_else(|| {
                let entry = directory.push(name, requested, FileRole::Unassigned);
                entry.unreadable = UnreadableReason::detect(path);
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
        // A file with the name of a case is paired as usual, and its case fails when it is read.
        if matches!(file.entry().unreadable, None | Some(UnreadableReason::NotRegular))
            || !file.is_unassigned()
            || is_case_file_name(&self.layouts, file.file_name())
        {
            return;
        }
        if alphabetic_extension(file.file_name()).is_some() && !file.is_requested_by_name() {
            self.warn_of_link(&file.path(), "that is broken or forms a loop");
        } else {
            id.state(&mut self.directories).role = FileRole::MayHideCases;
            self.ready_cases.push(StoredCase::InputOnly(id));
        }
    }

    /// Adds a file that seems to be at `path`, and that the caller makes a case from.
    pub fn add_text(&mut self, path: &Path, contents: Vec<u8>) -> FileId {
        self.add_lone_member(path, Archive::InMemory(vec![contents.into()]))
    }

    pub fn add_lone_member(&mut self, path: &Path, archive: Archive) -> FileId {
        let directory = self.add_unpaired_directory(path, Some(archive));
        self.add_member(directory, file_name(path), 0)
    }

    /// Adds a directory for files that seem to be beside `neighbour`, and that no layout pairs.
    fn add_unpaired_directory(&mut self, neighbour: &Path, archive: Option<Archive>) -> usize {
        let directory = self.directories.push_mut(Directory::default());
        directory.path = directory_name(neighbour.parent().unwrap_or(neighbour));
        Arc::make_mut(&mut directory.entries).archive = archive.map(Arc::new);
        self.directories.len() - 1
    }

    fn add_member(&mut self, index: usize, name: &[u8], archive_index: u32) -> FileId {
        let directory = &mut self.directories[index];
        let entry = directory.push(name, Requested::ViaDirectory, FileRole::InCase(0));
        entry.archive_index = archive_index;
        FileId::new(index, directory.states.len() - 1)
    }

    fn warn_of_link(&mut self, path: &Path, fault: &str) {
        self.warnings
            .push(format!("skipped {}: it is a symbolic link {fault}", escape::path(path)));
    }
}

pub fn is_scratch_file(name: &[u8]) -> bool {
    SCRATCH_FILES.iter().any(|scratch| name.eq_ignore_ascii_case(scratch.as_bytes()))
}

fn file_name(path: &Path) -> &[u8] {
    path.file_name().unwrap_or(path.as_os_str()).as_encoded_bytes()
}
