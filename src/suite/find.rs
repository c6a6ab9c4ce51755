//! Walking the user's paths for the files in them, and for their possible partners.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Result, anyhow, ensure};
use walkdir::cursor::Cursor;

use super::case::StoredCase;
use super::directory::{Directory, EntryRole, FileId, Requested};
use super::file_kind::{extension, is_hidden};
use super::layout;
use super::layout::Layout;
use super::magic_number::is_compiled_program;
use super::paths::{directory_name, name_to_path};
use super::unreadable::UnreadableReason;
use crate::os;
use crate::text::escape;

/// Deep trees must not use up the open files.
const OPEN_FOLDERS: usize = 8;

/// A few links can lead into one folder in a billion ways.
const MOST_VISITS: usize = 1000;

#[derive(Default)]
pub struct Finder<'a> {
    pub layouts: &'a [Layout],
    pub directories: Vec<Directory>,
    /// The cases that need no layout.
    pub ready_cases: Vec<StoredCase>,
    pub warnings: Vec<String>,
    /// The names of the packs that have been added.
    pub packs: HashSet<Vec<u8>>,
    by_path: HashMap<Vec<u8>, usize>,
    /// The folders of the user's paths, each with the files in it that were named.
    starts: BTreeMap<usize, BTreeSet<Vec<u8>>>,
    visits: HashMap<PathBuf, usize>,
}

impl<'a> Finder<'a> {
    pub fn new(layouts: &'a [Layout]) -> Finder<'a> {
        Finder { layouts, ..Finder::default() }
    }

    pub fn add(&mut self, path: &Path) -> Result<()> {
        fs::symlink_metadata(path)
            .map_err(|error| anyhow!("cannot find {}: {error}", escape::path(path)))?;
        if path.is_dir() {
            return self.walk(path);
        }
        let (directory, name) = self.split(path);
        self.starts.entry(directory).or_default().insert(name.to_vec());
        Ok(())
    }

    /// Adds the files of one folder, and of those in it that its layouts name.
    pub fn add_shallow(&mut self, path: &Path) {
        let directory = self.directory(path);
        self.starts.entry(directory).or_default();
        self.list_places_in(path);
    }

    /// A case may lie partly outside the user's paths: beside a named file, or in a sister folder.
    pub fn list_possible_partners(&mut self) {
        let places = || self.layouts.iter().flat_map(|layout| &layout.directory_pairs);
        let has_one_sided = places().any(|pair| pair.input.is_empty() != pair.output.is_empty());
        for (start, named) in std::mem::take(&mut self.starts) {
            self.list(start);
            self.name(start, named);
            let parent = self.directories[start].parent_path.clone();
            let name = self.directories[start].lowercase_name.clone();
            if self.is_a_place(&name) {
                self.list_places_in(&name_to_path(&parent));
                if has_one_sided {
                    let parent = self.directory(&name_to_path(&parent));
                    self.list(parent);
                }
            }
            if has_one_sided {
                self.list_places_in(&name_to_path(&self.directories[start].path.clone()));
            }
        }
    }

    /// The index of the folder at `path`, which is added if it is new.
    pub fn directory(&mut self, path: &Path) -> usize {
        *self.by_path.entry(directory_name(path)).or_insert_with_key(|name| {
            self.directories.push(Directory::new(name.clone()));
            self.directories.len() - 1
        })
    }

    fn walk(&mut self, root: &Path) -> Result<()> {
        let mut cursor =
            Cursor::builder().follow_links(true).max_open(OPEN_FOLDERS).min_depth(1).build(root);
        let mut open = vec![self.directory(root)];
        self.starts.entry(open[0]).or_default();
        if !self.directories[open[0]].start_listing() {
            return Ok(());
        }
        while !os::interrupted()
            && let Some(next) = cursor.next()
        {
            let entry = match &next {
                Ok(entry) => entry.dir_entry(),
                Err(error) => {
                    self.failed(error.path().unwrap_or(root), error);
                    continue;
                }
            };
            let (name, home) = (entry.file_name().as_encoded_bytes(), open[entry.depth() - 1]);
            match (entry.file_type().is_dir(), is_hidden(name)) {
                (true, true) => {
                    if name == b".cph" {
                        self.file(home, name, None, Requested::ViaDirectory);
                    }
                    cursor.skip_current_dir();
                }
                (true, false) => {
                    if entry.path_is_symlink() {
                        self.count_a_visit(entry.path())?;
                    }
                    let directory = self.directory(entry.path());
                    open.truncate(entry.depth());
                    open.push(directory);
                    if !self.directories[directory].start_listing() {
                        cursor.skip_current_dir();
                    }
                }
                (false, true) => {}
                (false, false) => {
                    let obstacle =
                        (!entry.file_type().is_file()).then_some(UnreadableReason::NotRegular);
                    self.file(home, name, obstacle, Requested::ViaDirectory);
                }
            }
        }
        Ok(())
    }

    fn count_a_visit(&mut self, link: &Path) -> Result<()> {
        let Ok(canonical_path) = link.canonicalize() else { return Ok(()) };
        let visits = self.visits.entry(canonical_path.clone()).or_default();
        *visits += 1;
        ensure!(
            *visits <= MOST_VISITS,
            "links lead into {} more than {MOST_VISITS} times, last as {}: name that folder itself",
            escape::path(&canonical_path),
            escape::path(link)
        );
        Ok(())
    }

    /// Marks the files of a folder that were named by themselves.
    fn name(&mut self, index: usize, mut names: BTreeSet<Vec<u8>>) {
        let directory = &mut self.directories[index];
        for position in 0..if names.is_empty() { 0 } else { directory.entries.len() } {
            if names.remove(directory.name(&directory.entries[position])) {
                directory.entries[position].requested = Requested::ByName;
            }
        }
        for name in names {
            let directory = &mut self.directories[index];
            let path = name_to_path(&[&directory.path, &name[..]].concat()).into_owned();
            // It exists and is not listed so: the file system may not mind letter case.
            let is_it = |entry| directory.name(entry).eq_ignore_ascii_case(&name);
            match directory.entries.iter().position(is_it) {
                Some(position) => directory.entries[position].requested = Requested::ByName,
                None => self.file(index, &name, UnreadableReason::detect(&path), Requested::ByName),
            }
        }
        for position in 0..self.directories[index].entries.len() {
            let (directory, file) = (&self.directories[index], FileId::new(index, position));
            let entry = &directory.entries[position];
            if (entry.requested, entry.role) == (Requested::ByName, EntryRole::Unassigned)
                && !matches!(entry.unreadable, None | Some(UnreadableReason::NotRegular))
                && !layout::is_case_file_name(self.layouts, directory.name(entry))
            {
                self.hides(file);
            }
        }
    }

    fn is_a_place(&self, name: &[u8]) -> bool {
        let places = self.layouts.iter().flat_map(|layout| &layout.directory_pairs);
        places
            .flat_map(|pair| [pair.input, pair.output])
            .any(|place| name.eq_ignore_ascii_case(place.as_bytes()))
    }

    fn list_places_in(&mut self, path: &Path) {
        for entry in fs::read_dir(path).into_iter().flatten().flatten() {
            if self.is_a_place(entry.file_name().as_encoded_bytes()) && entry.path().is_dir() {
                let sister = self.directory(&entry.path());
                self.list(sister);
            }
        }
    }

    fn list(&mut self, directory: usize) {
        if !self.directories[directory].start_listing() {
            return;
        }
        let path = name_to_path(&self.directories[directory].path).into_owned();
        let entries = match fs::read_dir(&path) {
            Ok(entries) => entries.flatten(),
            Err(error) => return self.warn(&path, &error.to_string()),
        };
        for entry in entries {
            let regular = entry.file_type().is_ok_and(|kind| kind.is_file());
            if regular || !entry.path().is_dir() {
                let obstacle = if regular { None } else { UnreadableReason::detect(&entry.path()) };
                self.file(directory, entry.file_name().as_encoded_bytes(), obstacle, Requested::No);
            }
        }
    }

    fn file(
        &mut self,
        directory: usize,
        name: &[u8],
        obstacle: Option<UnreadableReason>,
        requested: Requested,
    ) {
        let directory = &mut self.directories[directory];
        if !(name.eq_ignore_ascii_case(b"a.out")
            && is_compiled_program(&name_to_path(&[&directory.path, name].concat())))
        {
            directory.push(name, obstacle, requested);
        }
    }

    fn hides(&mut self, file: FileId) {
        self.directories[file.directory as usize].entries[file.entry as usize].role =
            EntryRole::MayHideCases;
        self.ready_cases.push(StoredCase::InputOnly(file));
    }

    /// What the walk could not read fails as a case, unless it plainly hides none.
    fn failed(&mut self, path: &Path, error: &walkdir::Error) {
        let (directory, name) = self.split(path);
        let Some(kind) = error.io_error().map(io::Error::kind) else {
            return self.warn(path, "the link leads back to a folder above it");
        };
        let is_folder = path.is_dir();
        if !is_folder && is_hidden(name) {
            return;
        }
        let obstacle = UnreadableReason::detect(path)
            .filter(|_| !is_folder)
            .unwrap_or(UnreadableReason::Io(kind));
        let file = FileId::new(directory, self.directories[directory].entries.len());
        self.directories[directory].push(name, Some(obstacle), Requested::ViaDirectory);
        let loops = !matches!(kind, io::ErrorKind::NotFound | io::ErrorKind::PermissionDenied);
        match () {
            () if is_folder => self.hides(file),
            () if layout::is_case_file_name(self.layouts, name) => {}
            () if path.is_symlink() && (loops || has_a_file_ending(name)) => {
                self.warn(path, "the link dangles or loops");
            }
            () => self.hides(file),
        }
    }

    fn split<'p>(&mut self, path: &'p Path) -> (usize, &'p [u8]) {
        match (path.parent(), path.file_name()) {
            (Some(parent), Some(name)) => (self.directory(parent), name.as_encoded_bytes()),
            _ => (self.directory(Path::new("")), path.as_os_str().as_encoded_bytes()),
        }
    }

    pub fn warn(&mut self, path: &Path, why: &str) {
        self.warnings.push(format!("skipped {}: {why}", escape::path(path)));
    }
}

/// True of `notes.md`, but not of `more` or `set.v2`, which may have been folders of cases.
fn has_a_file_ending(name: &[u8]) -> bool {
    extension(name).is_some_and(|extension| extension.iter().all(u8::is_ascii_alphabetic))
}
