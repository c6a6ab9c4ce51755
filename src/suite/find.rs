//! Lists the files on disk under the user's paths, and the files nearby that they may pair with.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::{fs, io, mem};

use anyhow::{Result, anyhow, ensure};
use walkdir::cursor::Cursor;

use super::case::StoredCase;
use super::directory::{Directory, EntryRole, FileId, Requested};
use super::file_kind::{CPH_DIRECTORY, alphabetic_extension, is_hidden};
use super::layout::{Layout, is_case_file_name};
use super::leftovers::describe_leftover;
use super::magic_number::is_compiled_program;
use super::paths::{directory_name, name_to_path};
use super::unreadable::UnreadableReason;
use crate::os;
use crate::text::escape;
use crate::text::words::describe_path_error;
use crate::workers::Workers;

/// The most directories that are open at once, so that a deep tree cannot use up the file
/// descriptors.
const MAX_OPEN_DIRECTORIES: usize = 8;

/// The most times that symbolic links may lead into the same directory. Without a limit, a few
/// links could give billions of paths to it.
const MAX_SYMLINK_VISITS: usize = 1000;

/// The files of a smaller directory fit in the processor's cache, so their order does not matter.
const MIN_FILES_TO_SORT: usize = 4096;

/// Collects the files that may belong to cases. It has further methods in `find_in_archives` and
/// `find_in_problems`.
#[derive(Default)]
pub struct Finder<'a> {
    pub layouts: &'a [Layout],
    pub directories: Vec<Directory>,
    /// The cases that need no pairing: CPH tests, standard input, and unreadable directories.
    pub ready_cases: Vec<StoredCase>,
    /// The generated cases that have a seed. They come last, because a failure on a sample is
    /// easier to understand.
    pub seeded_cases: Vec<StoredCase>,
    /// The files that are inputs even if no layout matches them.
    pub listed_inputs: Vec<FileId>,
    /// Messages about the things that were skipped.
    pub warnings: Vec<String>,
    /// The names of the archives and CPH tests that have been added, so that none is added twice.
    pub added_archives: HashSet<Vec<u8>>,
    /// Maps [`Directory::path`] to the index in `directories`.
    index_by_path: HashMap<Vec<u8>, usize>,
    /// Maps the index of each directory that the user named, or named files in, to the names of
    /// those files.
    roots: BTreeMap<usize, BTreeSet<Vec<u8>>>,
    /// Counts how often symbolic links have led to each canonical path.
    symlink_visits: HashMap<PathBuf, usize>,
}

impl<'a> Finder<'a> {
    /// Creates a finder that has no files yet.
    pub fn new(layouts: &'a [Layout]) -> Finder<'a> {
        Finder { layouts, ..Finder::default() }
    }

    /// Adds a file, or a directory with everything below it. Fails if `path` does not exist.
    pub fn add_path(&mut self, path: &Path) -> Result<()> {
        fs::symlink_metadata(path).map_err(|error| anyhow!(describe_path_error(path, &error)))?;
        if path.is_dir() {
            return self.walk(path);
        }
        let (directory, name) = self.add_parent_of(path);
        self.roots.entry(directory).or_default().insert(name.to_vec());
        Ok(())
    }

    /// Adds one directory, and only those of its subdirectories that a layout names, such as `in/`.
    pub fn add_shallow(&mut self, path: &Path) {
        let directory = self.add_directory(path);
        self.roots.entry(directory).or_default();
        self.list_layout_subdirectories(path);
    }

    /// Lists the files outside the user's paths that may be the other half of a case. They can be
    /// beside a file that the user named, or in a related directory, such as `out/` for `in/`.
    ///
    /// This must be called after all paths have been added.
    pub fn list_possible_partners(&mut self) {
        // A layout such as `{}.in=out/{}.out` pairs a directory with one of its subdirectories.
        let has_nested_layout = self
            .layouts
            .iter()
            .flat_map(|layout| &layout.directory_pairs)
            .any(|pair| pair.input.is_empty() != pair.output.is_empty());

        for (root, named_files) in mem::take(&mut self.roots) {
            self.list(root);
            self.request_named_files(root, named_files);
            self.fail_unreadable_named_files(root);

            if self.is_layout_directory(&self.directories[root].lowercase_name) {
                let parent_path = name_to_path(&self.directories[root].parent_path).into_owned();
                self.list_layout_subdirectories(&parent_path);
                if has_nested_layout {
                    let parent = self.add_directory(&parent_path);
                    self.list(parent);
                }
            }
            if has_nested_layout {
                let root_path = name_to_path(&self.directories[root].path).into_owned();
                self.list_layout_subdirectories(&root_path);
            }
        }
    }

    /// Sorts the files of large directories, which makes judging them faster. It does nothing once
    /// the finder refers to a file by its position.
    pub fn sort_large_directories(&mut self, workers: &Workers) {
        if self.ready_cases.len() + self.seeded_cases.len() + self.listed_inputs.len() > 0 {
            return;
        }
        for directory in &mut self.directories {
            if directory.entries.len() >= MIN_FILES_TO_SORT {
                directory.sort_entries(workers);
            }
        }
    }

    /// Returns the index of the directory at `path`. A new directory is added without its files.
    pub fn add_directory(&mut self, path: &Path) -> usize {
        *self.index_by_path.entry(directory_name(path)).or_insert_with_key(|name| {
            self.directories.push(Directory::new(name.clone()));
            self.directories.len() - 1
        })
    }

    /// Adds the directory that contains `path`. Returns its index and the file name of `path`.
    pub fn add_parent_of<'p>(&mut self, path: &'p Path) -> (usize, &'p [u8]) {
        match (path.parent(), path.file_name()) {
            (Some(parent), Some(name)) => (self.add_directory(parent), name.as_encoded_bytes()),
            _ => (self.add_directory(Path::new("")), path.as_os_str().as_encoded_bytes()),
        }
    }

    /// Adds a file to a directory, unless it is a compiled program called `a.out`, which would
    /// otherwise look like the expected output of a case.
    fn add_file(
        &mut self,
        directory: usize,
        name: &[u8],
        unreadable: Option<UnreadableReason>,
        requested: Requested,
    ) {
        let directory = &mut self.directories[directory];
        let is_compiler_output = name.eq_ignore_ascii_case(b"a.out")
            && is_compiled_program(&name_to_path(&[&directory.path, name].concat()));
        if !is_compiler_output {
            directory.push(name, unreadable, requested);
        }
    }

    /// Adds every visible file below `root`, following symbolic links.
    fn walk(&mut self, root: &Path) -> Result<()> {
        let mut cursor = Cursor::builder()
            .follow_links(true)
            .max_open(MAX_OPEN_DIRECTORIES)
            .min_depth(1)
            .build(root);
        let root_index = self.add_directory(root);
        self.roots.entry(root_index).or_default();
        if !self.directories[root_index].start_listing() {
            return Ok(());
        }

        // The indices of the directories from `root` down to the current one.
        let mut ancestors = vec![root_index];
        while !os::interrupted()
            && let Some(next) = cursor.next()
        {
            let entry = match &next {
                Ok(entry) => entry.dir_entry(),
                Err(error) => {
                    self.record_walk_error(error.path().unwrap_or(root), error);
                    continue;
                }
            };
            let name = entry.file_name().as_encoded_bytes();
            let parent = ancestors[entry.depth() - 1];
            if is_hidden(name) {
                self.warnings.extend(describe_leftover(entry.path()));
            }

            if !entry.file_type().is_dir() {
                if !is_hidden(name) {
                    let is_regular = entry.file_type().is_file();
                    let unreadable = (!is_regular).then_some(UnreadableReason::NotRegular);
                    self.add_file(parent, name, unreadable, Requested::ViaDirectory);
                }
            } else if is_hidden(name) {
                // CPH's directory is listed like a file, so that the user is told it was left out.
                if name == CPH_DIRECTORY.as_bytes() {
                    self.add_file(parent, name, None, Requested::ViaDirectory);
                }
                cursor.skip_current_dir();
            } else {
                if entry.path_is_symlink() {
                    self.count_symlink_visit(entry.path())?;
                }
                let directory = self.add_directory(entry.path());
                ancestors.truncate(entry.depth());
                ancestors.push(directory);
                if !self.directories[directory].start_listing() {
                    cursor.skip_current_dir();
                }
            }
        }
        Ok(())
    }

    /// Fails once symbolic links have led to the target of `link` too many times.
    fn count_symlink_visit(&mut self, link: &Path) -> Result<()> {
        let Ok(target) = link.canonicalize() else { return Ok(()) };
        let visits = self.symlink_visits.entry(target.clone()).or_default();
        *visits += 1;
        ensure!(
            *visits <= MAX_SYMLINK_VISITS,
            "symbolic links lead to {} more than {MAX_SYMLINK_VISITS} times, most recently through \
             {}; give the path of that directory directly",
            escape::path(&target),
            escape::path(link)
        );
        Ok(())
    }

    /// Records an entry that the walk could not read. It becomes a failing case, unless it clearly
    /// cannot contain any cases.
    fn record_walk_error(&mut self, path: &Path, error: &walkdir::Error) {
        let (directory, name) = self.add_parent_of(path);
        let Some(error_kind) = error.io_error().map(io::Error::kind) else {
            // The only error of a walk that is not an I/O error is a loop of links.
            return self
                .warn_skipped(path, "it is a symbolic link to a directory that contains it");
        };
        let is_directory = path.is_dir();
        if !is_directory && is_hidden(name) {
            return;
        }

        let reason = match UnreadableReason::detect(path) {
            Some(reason) if !is_directory => reason,
            _ => UnreadableReason::Io(error_kind),
        };
        let file = FileId::new(directory, self.directories[directory].entries.len());
        self.directories[directory].push(name, Some(reason), Requested::ViaDirectory);

        if is_directory {
            return self.add_unreadable_case(file);
        }
        if is_case_file_name(self.layouts, name) {
            // The file is paired as usual, and its case fails when it is read.
            return;
        }
        // A broken link called `notes.md` pointed to a file, but one called `more` or `set.v2` may
        // have pointed to a directory of cases.
        let is_loop =
            !matches!(error_kind, io::ErrorKind::NotFound | io::ErrorKind::PermissionDenied);
        if path.is_symlink() && (is_loop || alphabetic_extension(name).is_some()) {
            self.warn_skipped(path, "it is a symbolic link that is broken or forms a loop");
        } else {
            self.add_unreadable_case(file);
        }
    }

    /// Marks the files with these names, in the directory with this index, as named by the user.
    fn request_named_files(&mut self, index: usize, mut names: BTreeSet<Vec<u8>>) {
        if names.is_empty() {
            return;
        }
        let directory = &mut self.directories[index];
        for position in 0..directory.entries.len() {
            if names.remove(directory.name(&directory.entries[position])) {
                directory.entries[position].requested = Requested::ByName;
            }
        }

        // The remaining files exist but were not listed under these exact names. The file system
        // may ignore letter case, or the directory may not be listable.
        for name in names {
            let directory = &mut self.directories[index];
            let position = directory
                .entries
                .iter()
                .position(|entry| directory.name(entry).eq_ignore_ascii_case(&name));
            if let Some(position) = position {
                directory.entries[position].requested = Requested::ByName;
            } else {
                let full_name = [&directory.path[..], &name].concat();
                let unreadable = UnreadableReason::detect(&name_to_path(&full_name));
                self.add_file(index, &name, unreadable, Requested::ByName);
            }
        }
    }

    /// Adds a failing case for each path that the user named in this directory and that could be a
    /// directory of cases but cannot be examined, such as a broken link.
    fn fail_unreadable_named_files(&mut self, index: usize) {
        for position in 0..self.directories[index].entries.len() {
            let directory = &self.directories[index];
            let entry = &directory.entries[position];
            if entry.requested == Requested::ByName
                && entry.role == EntryRole::Unassigned
                && matches!(
                    entry.unreadable,
                    Some(UnreadableReason::DanglingLink | UnreadableReason::Io(_))
                )
                && !is_case_file_name(self.layouts, directory.name(entry))
            {
                self.add_unreadable_case(FileId::new(index, position));
            }
        }
    }

    /// Adds a failing case for an unreadable entry, so that cases inside it are not overlooked.
    fn add_unreadable_case(&mut self, file: FileId) {
        file.set_role(&mut self.directories, EntryRole::MayHideCases);
        self.ready_cases.push(StoredCase::InputOnly(file));
    }

    /// Returns true if a layout uses this name for a directory of inputs or outputs.
    fn is_layout_directory(&self, name: &[u8]) -> bool {
        self.layouts.iter().flat_map(|layout| &layout.directory_pairs).any(|pair| {
            name.eq_ignore_ascii_case(pair.input.as_bytes())
                || name.eq_ignore_ascii_case(pair.output.as_bytes())
        })
    }

    /// Lists each subdirectory of `path` that a layout names, such as `in/` and `out/`, and returns
    /// their indices.
    pub fn list_layout_subdirectories(&mut self, path: &Path) -> Vec<usize> {
        let Ok(entries) = fs::read_dir(path) else { return Vec::new() };
        let mut subdirectories = Vec::new();
        for entry in entries.flatten() {
            if self.is_layout_directory(entry.file_name().as_encoded_bytes())
                && entry.path().is_dir()
            {
                let subdirectory = self.add_directory(&entry.path());
                self.list(subdirectory);
                subdirectories.push(subdirectory);
            }
        }
        subdirectories
    }

    /// Adds the files directly inside a directory as not requested, unless it is already listed.
    pub fn list(&mut self, directory: usize) {
        if !self.directories[directory].start_listing() {
            return;
        }
        let path = name_to_path(&self.directories[directory].path).into_owned();
        let entries = match fs::read_dir(&path) {
            Ok(entries) => entries,
            Err(error) => return self.warn_skipped(&path, &error.to_string()),
        };

        for entry in entries.flatten() {
            let name = entry.file_name();
            if is_hidden(name.as_encoded_bytes()) {
                self.warnings.extend(describe_leftover(&entry.path()));
            }
            let unreadable = if entry.file_type().is_ok_and(|file_type| file_type.is_file()) {
                None
            } else if entry.path().is_dir() {
                continue;
            } else {
                UnreadableReason::detect(&entry.path())
            };
            self.add_file(directory, name.as_encoded_bytes(), unreadable, Requested::No);
        }
    }

    fn warn_skipped(&mut self, path: &Path, reason: &str) {
        self.warnings.push(format!("skipped {}: {reason}", escape::path(path)));
    }
}
