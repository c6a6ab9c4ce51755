//! Defines a test case and its files, both as they are stored and as other modules see them.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use super::archive::Archive;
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
    /// An input whose expected output is the reference solution's answer, such as a generated one.
    AnsweredByReference(CaseFile<'a>),
}

/// The input or the expected output of a case, on disk or in an archive.
#[derive(Clone, Copy)]
pub struct CaseFile<'a> {
    pub(super) directory: &'a Directory,
    pub(super) entry: &'a DirectoryEntry,
}

/// The run of a generator that prints an input.
#[derive(Clone, Copy)]
pub struct GeneratorCall<'a> {
    pub generator: &'a Path,
    /// The only argument, if there is one.
    pub seed: Option<NonZeroU32>,
}

/// The compact form in which a suite stores a [`Case`]. The variants have the same meanings.
#[derive(Clone, Copy)]
pub enum StoredCase {
    Pair { input: FileId, output: FileId },
    InputOnly(FileId),
    OutputOnly(FileId),
    AnsweredByReference(FileId),
}

impl<'a> Case<'a> {
    /// Returns the file that gives the case its name, which is the input if there is one.
    pub fn file(self) -> CaseFile<'a> {
        match self {
            Case::Pair { input: file, .. }
            | Case::InputOnly(file)
            | Case::OutputOnly(file)
            | Case::AnsweredByReference(file) => file,
        }
    }

    /// Returns the input, unless it is missing.
    pub fn input(self) -> Option<CaseFile<'a>> {
        match self {
            Case::Pair { input, .. }
            | Case::InputOnly(input)
            | Case::AnsweredByReference(input) => Some(input),
            Case::OutputOnly(_) => None,
        }
    }

    /// Returns the expected output, unless it is missing.
    pub fn output(self) -> Option<CaseFile<'a>> {
        match self {
            Case::Pair { output, .. } | Case::OutputOnly(output) => Some(output),
            Case::InputOnly(_) | Case::AnsweredByReference(_) => None,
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

    /// Returns how to generate the contents, if they are not stored anywhere.
    pub fn generator_call(self) -> Option<GeneratorCall<'a>> {
        let Archive::Generated(generator) = self.directory.archive.as_deref()? else { return None };
        Some(GeneratorCall { generator, seed: NonZeroU32::new(self.entry.archive_index) })
    }

    /// Returns advice to rename this file or another one, if the two would then be a pair.
    pub fn rename_advice(self) -> Option<&'a str> {
        self.directory.rename_advice.get(self.file_name()).map(String::as_str)
    }

    /// Returns the last component of the name.
    pub(super) fn file_name(self) -> &'a [u8] {
        self.directory.name(self.entry)
    }

    /// Returns true if this is not a separate file on disk.
    pub fn is_in_archive(self) -> bool {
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
            StoredCase::AnsweredByReference(input) => {
                Case::AnsweredByReference(input.resolve(directories))
            }
        }
    }
}
