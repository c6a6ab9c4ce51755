//! Defines a test case and its files, both as they are stored and as other modules see them.

use std::borrow::Borrow;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use super::archive::Archive;
use super::directory::{Directory, FileId, FileRole, FileState, NamingPattern, Requested};
use super::layout::Layout;
use super::listing::FileEntry;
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
    pub(super) index: usize,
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

    /// The name of the expected output, or the name that a new one should get. That follows the
    /// other pairs in the directory if there are any, and otherwise the input's layout.
    pub fn output_name(self) -> Vec<u8> {
        let input = match self {
            Case::Pair { output, .. } | Case::OutputOnly(output) => return output.name(),
            Case::InputOnly(input) | Case::AnsweredByReference(input) => input,
        };
        let (directory, input_template, output_template) = match input.most_common_pattern() {
            Some(pattern) => (&pattern.output_path, &pattern.input, &pattern.output),
            None => {
                let separate = input.directory.separate_output_paths.get(&input.layout_index());
                let layout = input.layout();
                (separate.unwrap_or(&input.directory.path), &layout.input, &layout.default_output)
            }
        };
        let file_name = output_template.partner_name(input_template, input.file_name());
        [&directory[..], &file_name.unwrap_or_default()].concat()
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
        self.state().role == FileRole::MayHideCases
    }

    /// Returns how to generate the contents, if they are not stored anywhere.
    pub fn generator_call(self) -> Option<GeneratorCall<'a>> {
        let Archive::Generated(generator) = self.archive()? else { return None };
        Some(GeneratorCall { generator, seed: NonZeroU32::new(self.entry().archive_index) })
    }

    /// Returns advice to rename this file or another one, if the two would then be a pair.
    pub fn rename_advice(self) -> Option<&'a str> {
        self.directory.rename_advice.get(self.file_name()).map(String::as_str)
    }

    /// Returns the last component of the name.
    pub fn file_name(self) -> &'a [u8] {
        self.directory.name(self.index)
    }

    /// Returns true if this is not a separate file on disk.
    pub fn is_in_archive(self) -> bool {
        self.archive().is_some()
    }

    /// Returns true if the user named this file, or a directory or archive that contains it.
    pub(super) fn is_requested(self) -> bool {
        self.state().requested != Requested::No
    }

    pub fn is_requested_by_name(self) -> bool {
        self.state().requested == Requested::ByName
    }

    pub(super) fn entry(self) -> &'a FileEntry {
        &self.directory.entries.files[self.index]
    }

    pub(super) fn archive(self) -> Option<&'a Archive> {
        self.directory.entries.archive.as_deref()
    }

    fn state(self) -> FileState {
        self.directory.states[self.index]
    }

    /// The layout that matched the file, or the first one if none did.
    pub(super) fn layout(self) -> &'a Layout {
        &self.directory.layouts[usize::from(self.layout_index())]
    }

    fn layout_index(self) -> u16 {
        if let FileRole::InCase(index) = self.state().role { index } else { 0 }
    }

    /// Returns the naming pattern that matches this input and has the most pairs in its directory.
    fn most_common_pattern(self) -> Option<&'a NamingPattern> {
        // A pattern that matches every name says nothing about an input such as `x.in`, which has
        // a more specific layout.
        let allows_any_name = self.layout().input.matches_any_name();
        (self.directory.naming_patterns.iter())
            .filter(|pattern| pattern.input.match_name(self.file_name()).is_some())
            .filter(|pattern| allows_any_name || !pattern.input.matches_any_name())
            // `max_by_key` returns the last of equal items, and the first should win.
            .rev()
            .max_by_key(|pattern| pattern.pair_count)
    }

    /// Returns true if the file does not belong to any case so far.
    pub(super) fn is_unassigned(self) -> bool {
        self.state().role == FileRole::Unassigned
    }
}

impl FileId {
    /// Looks the file up in the list of directories that the id refers to.
    pub fn resolve(self, directories: &[impl Borrow<Directory>]) -> CaseFile<'_> {
        let directory = directories[self.directory as usize].borrow();
        CaseFile { directory, index: self.index as usize }
    }
}

impl StoredCase {
    /// Adjusts the ids after `count` directories have been put in front of the case's own.
    pub fn shifted(self, count: usize) -> StoredCase {
        let shift = |file: FileId| FileId { directory: file.directory + count as u32, ..file };
        match self {
            StoredCase::Pair { input, output } => {
                StoredCase::Pair { input: shift(input), output: shift(output) }
            }
            StoredCase::InputOnly(file) => StoredCase::InputOnly(shift(file)),
            StoredCase::OutputOnly(file) => StoredCase::OutputOnly(shift(file)),
            StoredCase::AnsweredByReference(file) => StoredCase::AnsweredByReference(shift(file)),
        }
    }

    /// Looks the files of the case up in the list of directories that their ids refer to.
    pub fn resolve(self, directories: &[impl Borrow<Directory>]) -> Case<'_> {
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
