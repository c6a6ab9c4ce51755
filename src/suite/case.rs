//! Defines a test case and its files, both as they are stored and as other modules see them.

use std::path::PathBuf;

use super::directory::{Directory, DirectoryEntry, EntryRole, FileId, Requested};
use super::paths::name_to_path;
use crate::text::escape;

/// A test case. It borrows from its suite and is cheap to copy.
#[derive(Clone, Copy)]
pub enum Case<'a> {
    /// An input and its expected output.
    Pair { input: CaseFile<'a>, output: CaseFile<'a> },
    /// An input that has no expected output. This variant also stands for an unreadable directory
    /// or link, which may contain any number of inputs.
    InputOnly(CaseFile<'a>),
    /// An expected output that has no input.
    OutputOnly(CaseFile<'a>),
    /// An input that was read from standard input. The reference solution gives its expected
    /// output.
    Stdin(CaseFile<'a>),
}

/// The input or the expected output of a case, on disk or in an archive.
#[derive(Clone, Copy)]
pub struct CaseFile<'a> {
    pub(super) directory: &'a Directory,
    pub(super) entry: &'a DirectoryEntry,
}

/// The compact form in which a suite stores a [`Case`]. The variants have the same meanings.
#[derive(Clone, Copy)]
pub enum StoredCase {
    Pair { input: FileId, output: FileId },
    InputOnly(FileId),
    OutputOnly(FileId),
    Stdin(FileId),
}

impl<'a> Case<'a> {
    /// Returns the file that gives the case its name, which is the input if there is one.
    pub fn file(self) -> CaseFile<'a> {
        match self {
            Case::Pair { input: file, .. }
            | Case::InputOnly(file)
            | Case::OutputOnly(file)
            | Case::Stdin(file) => file,
        }
    }

    /// Returns the input, unless it is missing.
    pub fn input(self) -> Option<CaseFile<'a>> {
        match self {
            Case::Pair { input, .. } | Case::InputOnly(input) | Case::Stdin(input) => Some(input),
            Case::OutputOnly(_) => None,
        }
    }

    /// Returns the expected output, unless it is missing.
    pub fn output(self) -> Option<CaseFile<'a>> {
        match self {
            Case::Pair { output, .. } | Case::OutputOnly(output) => Some(output),
            Case::InputOnly(_) | Case::Stdin(_) => None,
        }
    }

    /// Returns the input and then the expected output, skipping whichever is missing.
    pub fn files(self) -> impl Iterator<Item = CaseFile<'a>> {
        self.input().into_iter().chain(self.output())
    }
}

impl<'a> CaseFile<'a> {
    /// Returns the path as reached from the command line, with `/` as the separator.
    pub fn name(self) -> Vec<u8> {
        self.name_parts().concat()
    }

    /// Returns the two halves of [`CaseFile::name`] without allocating: the directory, which is
    /// empty or ends in `/`, and the file name.
    pub fn name_parts(self) -> [&'a [u8]; 2] {
        [&self.directory.path, self.file_name()]
    }

    /// Returns the name, escaped so that it is safe to print.
    pub fn display_name(self) -> String {
        escape::name(&self.name())
    }

    /// Returns the name as a path. For a file in an archive, that path does not exist on disk.
    pub fn path(self) -> PathBuf {
        name_to_path(&self.name()).into_owned()
    }

    /// Returns true if this is not really an input or an output, but an unreadable directory or
    /// link that may contain cases.
    pub fn may_hide_cases(self) -> bool {
        self.entry.role == EntryRole::MayHideCases
    }

    /// Returns the last component of the name.
    pub(super) fn file_name(self) -> &'a [u8] {
        self.directory.name(self.entry)
    }

    /// Returns true if this is not a separate file on disk.
    pub(super) fn is_in_archive(self) -> bool {
        self.directory.archive.is_some()
    }

    /// Returns true if the user named this file, or a directory or archive that contains it.
    pub(super) fn is_requested(self) -> bool {
        self.entry.requested != Requested::No
    }

    /// Returns true if the file does not belong to any case so far.
    pub(super) fn is_unassigned(self) -> bool {
        self.entry.role == EntryRole::Unassigned
    }
}

impl FileId {
    /// Looks the file up in the list of directories that the id refers to.
    pub fn resolve(self, directories: &[Directory]) -> CaseFile<'_> {
        let directory = &directories[self.directory as usize];
        CaseFile { directory, entry: &directory.entries[self.entry as usize] }
    }
}

impl StoredCase {
    /// Looks the files of the case up in the list of directories that their ids refer to.
    pub fn resolve(self, directories: &[Directory]) -> Case<'_> {
        match self {
            StoredCase::Pair { input, output } => Case::Pair {
                input: input.resolve(directories),
                output: output.resolve(directories),
            },
            StoredCase::InputOnly(input) => Case::InputOnly(input.resolve(directories)),
            StoredCase::OutputOnly(output) => Case::OutputOnly(output.resolve(directories)),
            StoredCase::Stdin(input) => Case::Stdin(input.resolve(directories)),
        }
    }
}
