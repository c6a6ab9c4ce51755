//! Defines a test case, its files, and what a search has made of each file in a directory.
//!
//! A million cases must fit in memory, so a suite refers to a file by a small [`FileId`]. Other
//! modules see it as a [`CaseFile`].

use std::borrow::Borrow;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::archive::Archive;
use super::inventory::{Entries, FileEntry};
use super::layout::{Layout, Layouts, Template};
use super::paths::{directory_name, name_to_path};
use crate::text::escape;

/// A test case. It borrows from its suite and is cheap to copy.
pub type Case<'a> = CaseOf<CaseFile<'a>>;

pub type StoredCase = CaseOf<FileId>;

/// `InputOnly` also stands for an unreadable directory or link, which may contain any number of
/// inputs. `AnsweredByReference` is an input that needs no output file, such as a generated one.
#[derive(Clone, Copy)]
pub enum CaseOf<F> {
    Pair { input: F, output: F },
    InputOnly(F),
    OutputOnly(F),
    AnsweredByReference(F),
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
    pub naming_patterns: Vec<NamingPattern>,
    /// Where the outputs of a layout go if not here, such as `out/` for `in/`, by its index.
    pub separate_output_paths: BTreeMap<u16, Vec<u8>>,
    /// Maps the index of each file that almost has a partner to advice that is safe to print.
    pub rename_advice: BTreeMap<usize, String>,
}

#[derive(Clone, Copy)]
pub struct FileState {
    pub requested: Requested,
    pub role: FileRole,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Requested {
    /// The file is listed only because it may be the other half of a requested case.
    No,
    ViaDirectory,
    ByName,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FileRole {
    Unassigned,
    /// The file belongs to a case in the layout with this index.
    InCase(u16),
    /// The entry is an unreadable directory or link, which may contain any number of cases.
    MayHideCases,
    /// The file is never part of a case, whatever its name suggests.
    Ignored,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct FileId {
    pub directory: u32,
    pub index: u32,
}

/// One way in which the inputs of a directory and their outputs are named, such as `{}.in` with
/// `{}.ans`. New files are named after the most common pattern.
#[derive(Clone)]
pub struct NamingPattern {
    pub input: Template,
    pub output: Template,
    /// The [`Directory::path`] of the inputs.
    pub input_path: Vec<u8>,
    pub output_path: Vec<u8>,
    pub pair_count: usize,
    /// The file name of the last input in natural order. Numbered names continue from it.
    pub last_input_name: Vec<u8>,
}

impl<F: Copy> CaseOf<F> {
    /// The file that gives the case its name, which is the input if there is one.
    pub fn file(self) -> F {
        match self {
            Self::Pair { input: file, .. } | Self::AnsweredByReference(file) => file,
            Self::InputOnly(file) | Self::OutputOnly(file) => file,
        }
    }

    pub fn input(self) -> Option<F> {
        (!matches!(self, Self::OutputOnly(_))).then(|| self.file())
    }

    pub fn output(self) -> Option<F> {
        match self {
            Self::Pair { output, .. } | Self::OutputOnly(output) => Some(output),
            Self::InputOnly(_) | Self::AnsweredByReference(_) => None,
        }
    }

    pub fn files(self) -> impl Iterator<Item = F> {
        self.input().into_iter().chain(self.output())
    }

    pub(super) fn map<T>(self, to: impl Fn(F) -> T) -> CaseOf<T> {
        match self {
            Self::Pair { input, output } => CaseOf::Pair { input: to(input), output: to(output) },
            Self::InputOnly(file) => CaseOf::InputOnly(to(file)),
            Self::OutputOnly(file) => CaseOf::OutputOnly(to(file)),
            Self::AnsweredByReference(file) => CaseOf::AnsweredByReference(to(file)),
        }
    }
}

impl StoredCase {
    pub(super) fn resolve(self, directories: &[impl Borrow<Directory>]) -> Case<'_> {
        self.map(|file| file.resolve(directories))
    }
}

impl Case<'_> {
    /// The name of the expected output, or the name that a new one should get. That follows the
    /// other pairs in the directory if there are any, and otherwise the input's layout.
    pub fn output_name(self) -> Vec<u8> {
        if let Some(output) = self.output() {
            return output.name();
        }
        let input = self.file();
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
    pub fn name(self) -> Vec<u8> {
        self.name_parts().concat()
    }

    /// The [`Directory::path`] and the file name, without allocating.
    pub fn name_parts(self) -> [&'a [u8]; 2] {
        [&self.directory.path, self.file_name()]
    }

    /// The name, escaped so that it is safe to print.
    pub fn display_name(self) -> String {
        escape::name(&self.name())
    }

    /// For a file in an archive, this path does not exist on disk.
    pub fn path(self) -> PathBuf {
        name_to_path(&self.name()).into_owned()
    }

    /// Such a file is really an unreadable directory or link.
    pub fn may_hide_cases(self) -> bool {
        self.state().role == FileRole::MayHideCases
    }

    pub fn generator_call(self) -> Option<GeneratorCall<'a>> {
        let Archive::Generated(generator) = self.archive()? else { return None };
        Some(GeneratorCall { generator, seed: NonZeroU32::new(self.entry().archive_index) })
    }

    pub fn rename_advice(self) -> Option<&'a str> {
        self.directory.rename_advice.get(&self.index).map(String::as_str)
    }

    #[inline]
    pub fn file_name(self) -> &'a [u8] {
        self.directory.name(self.index)
    }

    pub fn is_in_archive(self) -> bool {
        self.archive().is_some()
    }

    /// Whether the user named this file, or a directory or archive that contains it.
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

    fn most_common_pattern(self) -> Option<&'a NamingPattern> {
        // A pattern that matches every name says nothing about an input such as `x.in`, which has
        // a more specific layout.
        let allows_any_name = self.layout().input.matches_any_name();
        (self.directory.naming_patterns.iter())
            .filter(|pattern| pattern.input.match_name(self.file_name()).is_some())
            .filter(|pattern| allows_any_name || !pattern.input.matches_any_name())
            .min_by_key(|pattern| Reverse(pattern.pair_count))
    }

    pub(super) fn is_unassigned(self) -> bool {
        self.state().role == FileRole::Unassigned
    }
}

impl FileId {
    pub fn new(directory: usize, index: usize) -> FileId {
        FileId { directory: directory as u32, index: index as u32 }
    }

    #[inline]
    pub fn resolve(self, directories: &[impl Borrow<Directory>]) -> CaseFile<'_> {
        let directory = directories[self.directory as usize].borrow();
        CaseFile { directory, index: self.index as usize }
    }

    pub fn state(self, directories: &mut [Directory]) -> &mut FileState {
        &mut directories[self.directory as usize].states[self.index as usize]
    }
}

impl Directory {
    /// `path` must be a result of [`directory_name`].
    pub fn new(path: Vec<u8>, layouts: Layouts) -> Directory {
        let location = name_to_path(&path);
        let name_of = |path: &Path| Some(path.file_name()?.as_encoded_bytes().to_ascii_lowercase());
        let (parent_path, lowercase_name) = if let Some(name) = name_of(&location) {
            (directory_name(location.parent().unwrap_or(&location)), name)
        } else if let Some(name) = location.canonicalize().ok().as_deref().and_then(name_of) {
            // The path is `.` or ends in `..`, so only the file system knows the name.
            (directory_name(&location.join("..")), name)
        } else {
            // The root has no parent and no name, so it gets a name that no layout can use.
            (path.clone(), b"/".to_vec())
        };
        Directory { path, parent_path, lowercase_name, layouts, ..Directory::default() }
    }

    /// Adds a file that no listing of the disk has.
    pub fn push(&mut self, name: &[u8], requested: Requested, role: FileRole) -> &mut FileEntry {
        self.states.push(FileState { requested, role });
        Arc::make_mut(&mut self.entries).push_file(name, None)
    }

    pub fn files(&self) -> impl Iterator<Item = CaseFile<'_>> {
        (0..self.states.len()).map(|index| CaseFile { directory: self, index })
    }

    #[inline]
    pub fn name(&self, index: usize) -> &[u8] {
        self.entries.name(&self.entries.files[index])
    }

    pub fn names(&self) -> impl Iterator<Item = &[u8]> {
        self.entries.files.iter().map(|file| self.entries.name(file))
    }
}
