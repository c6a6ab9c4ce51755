//! Defines [`Inventory`], which tells a command what each directory holds.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use anyhow::{Result, anyhow, ensure};
use walkdir::cursor::{Dir, ReadDirBuffer};

use super::archive::Archive;
use super::file_kind::{FileKind, is_hidden, path_kind};
use super::natural_order::{NaturalOrder, sorted_by_name};
use super::paths::name_to_path;
use super::read::{SizeLimit, UnreadableReason, open_regular, read_limited};
use crate::os;
use crate::text::words::describe_path_error;
use crate::text::{Diagnostic, decode, escape};
use crate::workers::Workers;

/// The most times that symbolic links may lead a walk into the same directory. Without a limit, a
/// few links could give billions of paths to it.
const MAX_LINK_VISITS: usize = 1000;

pub struct BuiltinFile {
    /// The file's path among the built-in cases.
    pub name: &'static str,
    pub contents: &'static [u8],
}

/// The questions that an [`Inventory`] asks the operating system. Tests answer them from memory.
pub trait FileSystem {
    fn read_directory(&self, path: &Path) -> io::Result<Entries>;
    fn real_path(&self, path: &Path) -> io::Result<PathBuf>;
    /// Fails if nothing is at `path`. A broken link counts as a file.
    fn is_directory(&self, path: &Path) -> io::Result<bool>;
    fn read_file(&self, path: &Path, limit: SizeLimit) -> Result<Vec<u8>, Diagnostic>;
}

/// The directories that a command has looked into. Each is read once, when it is first needed.
pub struct Inventory {
    /// They sort large directories.
    workers: Workers,
    pub(super) builtin_files: fn() -> Vec<BuiltinFile>,
    file_system: Box<dyn FileSystem>,
    by_prefix: RefCell<HashMap<PathBuf, Listing>>,
    by_real_path: RefCell<HashMap<Arc<Path>, Arc<Entries>>>,
}

pub enum Visit {
    Listed(Listing),
    Unreadable(PathBuf, io::Error),
    /// A link to a directory that contains it, which is not followed.
    Loop(PathBuf),
}

struct Pending {
    path: PathBuf,
    /// The real paths of the directories in which a link was followed on the way here.
    link_places: Vec<Arc<Path>>,
}

impl Inventory {
    pub fn new(
        file_system: Box<dyn FileSystem>,
        builtin_files: fn() -> Vec<BuiltinFile>,
    ) -> Inventory {
        let workers = Workers::new(None);
        let (by_prefix, by_real_path) = Default::default();
        Inventory { workers, builtin_files, file_system, by_prefix, by_real_path }
    }

    pub fn list(&self, directory: &Path) -> io::Result<Listing> {
        let prefix: PathBuf =
            directory.components().filter(|part| *part != Component::CurDir).collect();
        if let Some(listing) = self.by_prefix.borrow().get(&prefix) {
            return Ok(listing.clone());
        }

        let path = if prefix.as_os_str().is_empty() { Path::new(".") } else { &prefix };
        let real_path: Arc<Path> = self.real_path(path)?.into();
        let known_entries = self.by_real_path.borrow().get(&real_path).cloned();
        let entries = match known_entries {
            Some(entries) => entries,
            None => {
                let mut entries = self.file_system.read_directory(path)?;
                entries.sort(&self.workers);
                Arc::new(entries)
            }
        };
        self.by_real_path.borrow_mut().insert(real_path.clone(), entries.clone());
        let listing = Listing { prefix: prefix.clone(), real_path, entries };
        self.by_prefix.borrow_mut().insert(prefix, listing.clone());
        Ok(listing)
    }

    /// Lists a directory that need not exist. If it cannot be read, it counts as empty.
    pub fn list_or_empty(&self, directory: &Path) -> Listing {
        self.list(directory).unwrap_or_else(|_| Listing {
            prefix: directory.into(),
            real_path: directory.into(),
            entries: Arc::default(),
        })
    }

    /// Resolves symbolic links. The system does so one component at a time, which is slow in a deep
    /// tree, so the listing of the parent is used if there is one.
    pub fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        if let (Some(parent), Some(name)) = (path.parent(), path.file_name())
            && let Some(parent) = self.by_prefix.borrow().get(parent)
            && parent.entries.subdirectory(name.as_ref()).is_some_and(|entry| !entry.is_link)
        {
            return Ok(parent.real_path.join(name));
        }
        self.file_system.real_path(path)
    }

    /// Fails if nothing is at `path`.
    pub fn check_is_directory(&self, path: &Path) -> io::Result<bool> {
        self.file_system.is_directory(path)
    }

    /// Gives true for a directory. The error is meant for the user who typed `path`.
    pub fn ensure_exists(&self, path: &Path) -> Result<bool> {
        self.check_is_directory(path).map_err(|error| anyhow!(describe_path_error(path, &error)))
    }

    pub fn is_directory(&self, path: &Path) -> bool {
        self.check_is_directory(path).unwrap_or(false)
    }

    pub fn read_text(&self, path: &Path, limit: SizeLimit) -> Result<String> {
        let bytes = (self.file_system.read_file(path, limit))
            .map_err(|diagnostic| anyhow!("{}: {}", escape::path(path), diagnostic.message))?;
        Ok(decode(&bytes).0.into_owned())
    }

    pub fn listed_directories(&self) -> Vec<PathBuf> {
        self.by_real_path.borrow().keys().map(|path| path.to_path_buf()).collect()
    }

    /// Visits `roots`, and the visible subdirectories of each directory for which `visit` returns
    /// true. It stops early if the user interrupts.
    ///
    /// A symbolic link is followed unless it leads to a directory that contains it. Links come
    /// last, so a directory with several names is first visited by its own.
    pub fn walk(
        &self,
        roots: &[PathBuf],
        mut visit: impl FnMut(Visit) -> Result<bool>,
    ) -> Result<()> {
        let to_pending = |root: &PathBuf| Pending { path: root.clone(), link_places: Vec::new() };
        let mut stack: Vec<Pending> = roots.iter().rev().map(to_pending).collect();
        let mut links = Vec::new();
        let mut link_visits: HashMap<Arc<Path>, usize> = HashMap::new();

        while !os::interrupted() {
            let is_link = stack.is_empty();
            let Some(Pending { path, link_places }) = stack.pop().or_else(|| links.pop()) else {
                break;
            };
            let is_loop = |target: PathBuf| link_places.iter().any(|at| at.starts_with(&target));
            if is_link && self.real_path(&path).is_ok_and(is_loop) {
                visit(Visit::Loop(path))?;
                continue;
            }
            let listing = match self.list(&path) {
                Ok(listing) => listing,
                Err(error) => {
                    visit(Visit::Unreadable(path, error))?;
                    continue;
                }
            };
            if !visit(Visit::Listed(listing.clone()))? {
                continue;
            }

            let visits = link_visits.entry(listing.real_path.clone()).or_default();
            *visits += usize::from(is_link);
            ensure!(
                *visits <= MAX_LINK_VISITS,
                "symbolic links lead to {} more than {MAX_LINK_VISITS} times, most recently \
                 through {}; give the path of that directory directly",
                escape::path(&listing.real_path),
                escape::path(&path)
            );
            for Subdirectory { name, is_link } in listing.entries.subdirectories.iter().rev() {
                let mut next =
                    Pending { path: listing.path_of(name), link_places: link_places.clone() };
                if is_hidden(name.as_encoded_bytes()) {
                    continue;
                } else if *is_link {
                    next.link_places.push(listing.real_path.clone());
                    links.push(next);
                } else {
                    stack.push(next);
                }
            }
        }
        Ok(())
    }
}

pub struct Disk;

impl FileSystem for Disk {
    fn read_directory(&self, path: &Path) -> io::Result<Entries> {
        let mut entries = Entries::default();
        let mut reader = Dir::open(path)?.read_dir(ReadDirBuffer::new())?;
        while !os::interrupted()
            && let Some(entry) = reader.next()
        {
            let entry = entry?;
            let (name, file_type) = (entry.file_name(), entry.file_type());
            if file_type.is_file() {
                entries.push_file(name.as_encoded_bytes(), None);
            } else if file_type.is_dir() || path.join(name).is_dir() {
                let is_link = file_type.is_symlink();
                entries.subdirectories.push(Subdirectory { name: name.into(), is_link });
            } else {
                let unreadable = UnreadableReason::detect(&path.join(name));
                entries.push_file(name.as_encoded_bytes(), unreadable);
            }
        }
        Ok(entries)
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        // This fails on some drives of Windows, and below a directory that cannot be entered.
        path.canonicalize().or_else(|_| std::path::absolute(path))
    }

    fn is_directory(&self, path: &Path) -> io::Result<bool> {
        Ok(fs::metadata(path).or_else(|_| fs::symlink_metadata(path))?.is_dir())
    }

    fn read_file(&self, path: &Path, limit: SizeLimit) -> Result<Vec<u8>, Diagnostic> {
        read_limited(open_regular(path), limit)
    }
}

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

    #[inline]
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

        let files = std::mem::take(&mut self.files);
        let mut files = sorted_by_name(files, workers, |file| self.name(file));

        let mut names = Vec::with_capacity(self.names.len());
        for file in &mut files {
            let name_start = names.len() as u32;
            names.extend_from_slice(self.name(file));
            file.name_start = name_start;
        }
        self.files = files;
        self.names = names;
    }
}

fn order_of(name: &OsStr) -> NaturalOrder<'_> {
    NaturalOrder(name.as_encoded_bytes())
}
