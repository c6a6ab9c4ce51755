//! Stores the list of files in one directory.
//!
//! A million cases must fit in memory, so all file names of a directory share one buffer, and
//! everything else refers to a file by a small [`FileId`].

use std::collections::BTreeMap;
use std::mem;
use std::sync::Arc;

use super::archive::Archive;
use super::natural_order::NaturalOrder;
use super::paths::{directory_name, name_to_path};
use super::template::Template;
use super::unreadable::UnreadableReason;
use crate::workers::Workers;

/// A directory on disk or inside an archive, and the files that have been found in it.
#[derive(Default)]
pub struct Directory {
    /// The text that the names of its files start with. It is empty for the current directory, and
    /// otherwise ends in `/`.
    pub path: Vec<u8>,
    /// The `path` of the directory that contains this one.
    pub parent_path: Vec<u8>,
    /// The last component of the path, in lower case. It is empty for the directories that hold
    /// CPH tests or standard input, whose files are not paired by name.
    pub lowercase_name: Vec<u8>,
    /// The archive that contains the files, or `None` if they are on disk.
    pub archive: Option<Arc<Archive>>,
    /// The names of all entries, one after another.
    names: Vec<u8>,
    pub entries: Vec<DirectoryEntry>,
    /// True once the directory has been read from disk, so that it is not read twice.
    is_listed: bool,
    /// The ways in which the inputs in this directory have been paired with outputs.
    pub naming_patterns: Vec<NamingPattern>,
    /// Maps the name of each file that almost has a partner to advice that is safe to print.
    pub rename_advice: BTreeMap<Vec<u8>, String>,
}

/// One file in a [`Directory`].
#[derive(Clone, Copy)]
pub struct DirectoryEntry {
    /// The index of the file in the directory's archive, if there is one.
    pub archive_index: u32,
    name_start: u32,
    name_length: u16,
    /// The reason why the file must not be opened, if there is one.
    pub unreadable: Option<UnreadableReason>,
    pub requested: Requested,
    pub role: EntryRole,
}

/// Says whether the user asked for a file, and how.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Requested {
    /// The file is listed only because it may be the other half of a requested case.
    No,
    /// The file is inside a directory or an archive that the user named.
    ViaDirectory,
    /// The user named the file itself.
    ByName,
}

/// The part that a file plays in the suite.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EntryRole {
    /// The file does not belong to any case so far.
    Unassigned,
    /// The file belongs to a case in the layout with this index.
    InCase(u16),
    /// The entry is an unreadable directory or link, which may contain any number of cases.
    MayHideCases,
    /// The file is named like a case file, but is never part of a case.
    Scratch,
}

/// Identifies a file by the index of its directory and the index of its entry there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct FileId {
    pub directory: u32,
    pub entry: u32,
}

/// One way in which the inputs of a directory and their outputs are named, such as `{}.in` with
/// `{}.ans`. New files are named after the most common pattern.
pub struct NamingPattern {
    pub input: Template,
    pub output: Template,
    /// The index of the directory that contains the outputs.
    pub output_directory: usize,
    /// The number of pairs that follow this pattern.
    pub pair_count: usize,
    /// The input of the last of those pairs, in natural order.
    pub last_input: FileId,
}

impl FileId {
    /// Identifies the entry with index `entry` in the directory with index `directory`.
    pub fn new(directory: usize, entry: usize) -> FileId {
        FileId { directory: directory as u32, entry: entry as u32 }
    }

    /// Records the part that this file plays in the suite.
    pub fn set_role(self, directories: &mut [Directory], role: EntryRole) {
        directories[self.directory as usize].entries[self.entry as usize].role = role;
    }
}

impl Directory {
    /// Creates a directory with no files. `path` must be a result of [`directory_name`].
    pub fn new(path: Vec<u8>) -> Directory {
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
        Directory { path, parent_path, lowercase_name: name, ..Directory::default() }
    }

    /// Creates a directory for files in `archive` that are not paired by name.
    pub fn without_pairing(path: Vec<u8>, archive: Archive) -> Directory {
        Directory { path, archive: Some(Arc::new(archive)), ..Directory::default() }
    }

    /// Marks the directory as listed. Returns false if it was already, and so must be skipped.
    pub fn start_listing(&mut self) -> bool {
        !mem::replace(&mut self.is_listed, true)
    }

    /// Adds a file that belongs to no case yet, and returns its entry.
    pub fn push(
        &mut self,
        name: &[u8],
        unreadable: Option<UnreadableReason>,
        requested: Requested,
    ) -> &mut DirectoryEntry {
        let name_start = self.names.len() as u32;
        self.names.extend_from_slice(name);
        self.entries.push_mut(DirectoryEntry {
            archive_index: 0,
            name_start,
            name_length: name.len() as u16,
            unreadable,
            requested,
            role: EntryRole::Unassigned,
        })
    }

    /// Puts the entries and their names roughly in natural order, which makes every [`FileId`] of
    /// this directory invalid.
    ///
    /// A file system lists names in a random order. Every later step goes through them in natural
    /// order, and in a large directory it would miss the processor's cache for each file.
    pub fn sort_entries(&mut self, workers: &Workers) {
        let names = self.entries.iter().map(|entry| self.name(entry));
        let prefix_length = NaturalOrder::shared_prefix_length(names);
        let mut keyed: Vec<_> = self.entries.iter().map(|entry| (0, *entry)).collect();
        workers.update_each(&mut keyed, |(key, entry)| {
            *key = NaturalOrder(&self.name(entry)[prefix_length..]).sort_key();
        });
        workers.sort(&mut keyed, |(left, _), (right, _)| left.cmp(right));

        let mut names = Vec::with_capacity(self.names.len());
        for (index, (_, entry)) in keyed.iter().enumerate() {
            self.entries[index] = DirectoryEntry { name_start: names.len() as u32, ..*entry };
            names.extend_from_slice(self.name(entry));
        }
        self.names = names;
    }

    /// Returns the file name of one of this directory's entries.
    pub fn name(&self, entry: &DirectoryEntry) -> &[u8] {
        &self.names[entry.name_start as usize..][..usize::from(entry.name_length)]
    }
}
