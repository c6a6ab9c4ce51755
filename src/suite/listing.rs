//! Defines [`Listing`], the names in one directory.

use std::borrow::Cow;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::archive::Archive;
use super::file_kind::{FileKind, is_hidden, path_kind};
use super::natural_order::{NaturalOrder, sort_with_keys};
use super::paths::name_to_path;
use super::read::UnreadableReason;
use crate::workers::Workers;

/// What a directory holds, as reached by one path. It is cheap to clone.
#[derive(Clone)]
pub struct Listing {
    /// The path without any `.` in it, so that it is empty for the current directory.
    pub(super) prefix: PathBuf,
    pub(super) real_path: Arc<Path>,
    pub(super) entries: Arc<Entries>,
}

/// The entries of a directory, including the hidden ones.
///
/// A million cases must fit in memory, so the names of the files share one buffer.
#[derive(Clone, Default)]
pub struct Entries {
    names: Vec<u8>,
    /// Everything that is not a directory or a link to one.
    pub files: Vec<FileEntry>,
    pub subdirectories: Vec<Subdirectory>,
    /// The archive that holds the files, or `None` if they are on disk.
    pub archive: Option<Arc<Archive>>,
}

#[derive(Clone, Copy)]
pub struct FileEntry {
    pub archive_index: u32,
    name_start: u32,
    name_length: u16,
    pub unreadable: Option<UnreadableReason>,
}

#[derive(Clone)]
pub struct Subdirectory {
    pub name: OsString,
    pub is_link: bool,
}

impl Listing {
    pub fn directory(&self) -> &Path {
        if self.prefix.as_os_str().is_empty() { Path::new(".") } else { &self.prefix }
    }

    /// The start of the path of every entry. It is empty for the current directory.
    pub fn prefix(&self) -> &Path {
        &self.prefix
    }

    /// The absolute path without symbolic links, which is the same however the directory is reached.
    pub fn real_path(&self) -> &Path {
        &self.real_path
    }

    pub fn path_of(&self, name: impl AsRef<Path>) -> PathBuf {
        self.prefix.join(name)
    }

    /// This and the other lists are in natural order, and have no hidden names.
    pub fn files(&self) -> impl Iterator<Item = Cow<'_, Path>> {
        self.files_starting_with("").filter(|name| !is_hidden(name.as_os_str().as_encoded_bytes()))
    }

    /// Finds names without reading all of them. `start` must not end in a digit, because natural
    /// order does not keep such names together.
    pub fn files_starting_with(&self, start: &str) -> impl Iterator<Item = Cow<'_, Path>> {
        let entries = &*self.entries;
        let following =
            &entries.files[entries.position(start.as_bytes()).unwrap_or_else(|at| at)..];
        let names = following.iter().map(|file| entries.name(file));
        names.take_while(move |name| name.starts_with(start.as_bytes())).map(name_to_path)
    }

    pub fn subdirectories(&self) -> impl Iterator<Item = &Path> {
        let names = self.entries.subdirectories.iter().map(|subdirectory| &subdirectory.name);
        names.filter(|name| !is_hidden(name.as_encoded_bytes())).map(Path::new)
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        let mut names: Vec<_> = self.files().chain(self.subdirectories().map(Cow::from)).collect();
        names.sort_by(|left, right| order_of(left.as_os_str()).cmp(&order_of(right.as_os_str())));
        names.iter().map(|name| self.path_of(name)).collect()
    }

    /// The paths of the CPH editor extension's files, which are usually hidden.
    pub fn cph_files(&self) -> impl Iterator<Item = PathBuf> {
        // macOS keeps the attributes of a hidden file in another one whose name starts with `._.`.
        let is_cph_file = |name: &Cow<Path>| {
            path_kind(name) == Some(FileKind::Cph) && !name.to_string_lossy().starts_with("._.")
        };
        self.files_starting_with("").filter(is_cph_file).map(|name| self.path_of(name))
    }

    /// The files that a tool such as Cargo or pip has put here are nobody's solution.
    pub fn is_filled_by_a_tool(&self) -> bool {
        ["node_modules", "__pycache__", "CMakeFiles"].iter().any(|name| self.prefix.ends_with(name))
            || ["CACHEDIR.TAG", "pyvenv.cfg"].iter().any(|name| self.has_file(name))
    }

    pub fn has_file(&self, name: impl AsRef<Path>) -> bool {
        self.entries.position(name.as_ref().as_os_str().as_encoded_bytes()).is_ok()
    }

    pub fn has_broken_link(&self, name: &str) -> bool {
        let position = self.entries.position(name.as_bytes());
        position.is_ok_and(|position| self.entries.files[position].unreadable.is_some())
    }

    pub fn has_subdirectory(&self, name: impl AsRef<Path>) -> bool {
        self.entries.subdirectory(name.as_ref()).is_some()
    }
}

impl Entries {
    pub fn push_file(
        &mut self,
        name: &[u8],
        unreadable: Option<UnreadableReason>,
    ) -> &mut FileEntry {
        let (name_start, name_length) = (self.names.len() as u32, name.len() as u16);
        self.names.extend_from_slice(name);
        self.files.push_mut(FileEntry { archive_index: 0, name_start, name_length, unreadable })
    }

    pub fn name(&self, file: &FileEntry) -> &[u8] {
        &self.names[file.name_start as usize..][..usize::from(file.name_length)]
    }

    /// Searches the sorted files, as [`slice::binary_search`] does.
    pub fn position(&self, name: &[u8]) -> Result<usize, usize> {
        self.files.binary_search_by(|file| NaturalOrder(self.name(file)).cmp(&NaturalOrder(name)))
    }

    pub fn subdirectory(&self, name: &Path) -> Option<&Subdirectory> {
        let name = order_of(name.as_os_str());
        let position =
            self.subdirectories.binary_search_by(|other| order_of(&other.name).cmp(&name));
        Some(&self.subdirectories[position.ok()?])
    }

    /// Puts the entries in natural order. The buffer of names is reordered too, because every later
    /// step would otherwise miss the processor's cache for each file of a large directory.
    pub fn sort(&mut self, workers: &Workers) {
        self.subdirectories
            .sort_unstable_by(|left, right| order_of(&left.name).cmp(&order_of(&right.name)));

        let mut keyed: Vec<_> = self.files.iter().map(|file| (0, *file)).collect();
        let order = |file: &FileEntry| NaturalOrder(self.name(file));
        sort_with_keys(&mut keyed, workers, |file| self.name(file), |a, b| order(a).cmp(&order(b)));

        let mut names = Vec::with_capacity(self.names.len());
        for (index, (_, file)) in keyed.iter().enumerate() {
            self.files[index] = FileEntry { name_start: names.len() as u32, ..*file };
            names.extend_from_slice(self.name(file));
        }
        self.names = names;
    }
}

fn order_of(name: &OsStr) -> NaturalOrder<'_> {
    NaturalOrder(name.as_encoded_bytes())
}
