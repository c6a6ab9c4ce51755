//! Records what a search for cases has made of each file in one directory.
//!
//! A million cases must fit in memory, so a file is referred to by a small [`FileId`].

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::layout::Layouts;
use super::listing::{Entries, FileEntry};
use super::paths::{directory_name, name_to_path};
use super::template::Template;
use super::unreadable::UnreadableReason;

/// A directory on disk or inside an archive.
#[derive(Default)]
pub struct Directory {
    /// The text that the names of its files start with. It is empty for the current directory, and
    /// otherwise ends in `/`.
    pub path: Vec<u8>,
    pub parent_path: Vec<u8>,
    /// Where it is on disk, without any symbolic link.
    pub real_path: Option<Arc<Path>>,
    /// The last component of the path, in lower case. It is empty if the files are not paired by
    /// name, as the tests of a CPH file are not.
    pub lowercase_name: Vec<u8>,
    pub entries: Arc<Entries>,
    /// One for each file of `entries`.
    pub states: Vec<FileState>,
    pub layouts: Layouts,
    /// The ways in which the inputs in this directory have been paired with outputs.
    pub naming_patterns: Vec<NamingPattern>,
    /// Where the outputs of a layout go if not here, such as `out/` for `in/`, by its index.
    pub separate_output_paths: BTreeMap<u16, Vec<u8>>,
    /// Maps the name of each file that almost has a partner to advice that is safe to print.
    pub rename_advice: BTreeMap<Vec<u8>, String>,
}

#[derive(Clone, Copy)]
pub struct FileState {
    pub requested: Requested,
    pub role: FileRole,
}

/// Says whether the user asked for a file, and how.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Requested {
    /// The file is listed only because it may be the other half of a requested case.
    No,
    ViaDirectory,
    ByName,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FileRole {
    /// The file does not belong to any case so far.
    Unassigned,
    /// The file belongs to a case in the layout with this index.
    InCase(u16),
    /// The entry is an unreadable directory or link, which may contain any number of cases.
    MayHideCases,
    /// The file is never part of a case, whatever its name suggests.
    Ignored,
}

/// Identifies a file by the index of its directory and its index there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct FileId {
    pub directory: u32,
    pub index: u32,
}

/// One way in which the inputs of a directory and their outputs are named, such as `{}.in` with
/// `{}.ans`. New files are named after the most common pattern.
pub struct NamingPattern {
    pub input: Template,
    pub output: Template,
    /// The [`Directory::path`] of the outputs.
    pub output_path: Vec<u8>,
    pub pair_count: usize,
    /// The index of the input of the last pair, in natural order.
    pub last_input: usize,
}

impl FileId {
    pub fn new(directory: usize, index: usize) -> FileId {
        FileId { directory: directory as u32, index: index as u32 }
    }

    pub fn state(self, directories: &mut [Directory]) -> &mut FileState {
        &mut directories[self.directory as usize].states[self.index as usize]
    }
}

impl Directory {
    /// Creates a directory with no files. `path` must be a result of [`directory_name`].
    pub fn new(path: Vec<u8>, layouts: Layouts) -> Directory {
        let location = name_to_path(&path);
        let parent_path;
        let name;
        if let Some(parent) = location.parent()
            && let Some(last_component) = location.file_name()
        {
            parent_path = directory_name(parent);
            name = last_component.as_encoded_bytes().to_ascii_lowercase();
        } else if let Ok(canonical) = location.canonicalize()
            && let Some(last_component) = canonical.file_name()
        {
            // The path is `.` or ends in `..`, so only the file system knows the name.
            parent_path = directory_name(&location.join(".."));
            name = last_component.as_encoded_bytes().to_ascii_lowercase();
        } else {
            // The root has no parent and no name, so it gets a name that no layout can use.
            parent_path = path.clone();
            name = b"/".to_vec();
        }
        Directory { path, parent_path, lowercase_name: name, layouts, ..Directory::default() }
    }

    /// Adds a file that no listing of the disk has.
    pub fn push(
        &mut self,
        name: &[u8],
        unreadable: Option<UnreadableReason>,
        state: FileState,
    ) -> &mut FileEntry {
        self.states.push(state);
        Arc::make_mut(&mut self.entries).push_file(name, unreadable)
    }

    pub fn name(&self, index: usize) -> &[u8] {
        self.entries.name(&self.entries.files[index])
    }

    pub fn names(&self) -> impl Iterator<Item = &[u8]> {
        self.entries.files.iter().map(|file| self.entries.name(file))
    }
}
