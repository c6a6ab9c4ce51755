//! The files of one folder, with their names packed together.

use std::sync::Arc;

use super::archive::Archive;
use super::template::Template;
use super::unreadable::UnreadableReason;

#[derive(Default)]
pub struct Directory {
    /// Empty for the current folder, or else ending in `/`.
    pub path: Vec<u8>,
    /// The `path` of the directory that contains this one.
    pub parent_path: Vec<u8>,
    /// The last component of the path, in lower case.
    pub lowercase_name: Vec<u8>,
    /// Where its files are, if not on disk.
    pub archive: Option<Arc<Archive>>,
    names: Vec<u8>,
    pub entries: Vec<DirectoryEntry>,
    /// Whether every file in it is among the entries.
    pub listed: bool,
    /// How the outputs of its inputs are named.
    pub naming_patterns: Vec<NamingPattern>,
}

pub struct DirectoryEntry {
    /// Its index in the folder's pack.
    pub archive_index: u32,
    start: u32,
    length: u16,
    pub obstacle: Option<UnreadableReason>,
    pub requested: Requested,
    pub role: EntryRole,
}

/// How the user's paths reach an entry.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Requested {
    /// They do not: it is only a possible partner.
    No,
    ViaDirectory,
    ByName,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EntryRole {
    /// It is no part of a case, so far.
    Unassigned,
    /// It is part of a case in the layout of this index.
    InCase(u16),
    /// It cannot be read, and may hide any number of cases.
    MayHideCases,
}

/// An entry, by its folder's index and its own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct FileId {
    pub directory: u32,
    pub entry: u32,
}

/// One way in which a folder's inputs have outputs.
pub struct NamingPattern {
    pub input: Template,
    pub output: Template,
    /// The index of the folder that the outputs are in.
    pub home: usize,
    /// How many pairs keep to it, and the input of the last.
    pub pairs: usize,
    pub last: FileId,
}

impl FileId {
    pub fn new(directory: usize, entry: usize) -> FileId {
        FileId { directory: directory as u32, entry: entry as u32 }
    }
}

impl Directory {
    pub fn push(
        &mut self,
        name: &[u8],
        obstacle: Option<UnreadableReason>,
        requested: Requested,
    ) -> &mut DirectoryEntry {
        let (start, length) = (self.names.len() as u32, name.len() as u16);
        self.names.extend_from_slice(name);
        self.entries.push_mut(DirectoryEntry {
            archive_index: 0,
            start,
            length,
            obstacle,
            requested,
            role: EntryRole::Unassigned,
        })
    }

    pub fn name(&self, entry: &DirectoryEntry) -> &[u8] {
        &self.names[entry.start as usize..][..usize::from(entry.length)]
    }
}
