//! Walking the user's paths for files with a case's name.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use anyhow::{Result, anyhow};
use bstr::{ByteSlice, ByteVec};
use walkdir::cursor::Cursor;

use super::folder::{Folder, Obstacle};
use super::layout::{self, Pattern, Role};
use super::path_of;
use super::probe::{is_compiled, obstacle_at};
use crate::os;
use crate::text::escape;

/// Deep trees must not use up the open files.
const OPEN_FOLDERS: usize = 8;

/// The folders that hold the files reached by `paths` and their possible partners, and warnings.
pub fn folders(paths: &[PathBuf]) -> Result<(Vec<Folder>, Vec<String>)> {
    let mut finder = Finder::default();
    let mut starts = Vec::new();
    for path in paths {
        fs::symlink_metadata(path)
            .map_err(|error| anyhow!("cannot find {}: {error}", escape::path(path)))?;
        let (found_before, is_folder) = (finder.found, path.is_dir());
        starts.push(if is_folder { finder.walk(path) } else { finder.one_file(path) });
        // With a single path, the caller makes this an error.
        if is_folder && finder.found == found_before && paths.len() > 1 && !os::interrupted() {
            finder.warn(path, "it holds no cases");
        }
    }
    starts.sort_unstable();
    starts.dedup();
    for start in starts {
        finder.partners_of(start);
    }
    Ok((finder.folders, finder.warnings))
}

#[derive(Default)]
struct Finder {
    folders: Vec<Folder>,
    by_path: HashMap<Vec<u8>, usize>,
    /// How many entries have been added, those met twice included.
    found: usize,
    warnings: Vec<String>,
}

impl Finder {
    /// The index of the folder at `path`, which is added if it is new.
    fn folder(&mut self, path: &Path) -> usize {
        let name = folder_name(path);
        *self.by_path.entry(name).or_insert_with_key(|name| {
            let mut folder = Folder::new(name);
            folder.side = side_of(path_of(name).as_ref());
            self.folders.push(folder);
            self.folders.len() - 1
        })
    }

    /// Adds everything under `root`, and returns its index.
    fn walk(&mut self, root: &Path) -> usize {
        let mut cursor =
            Cursor::builder().follow_links(true).max_open(OPEN_FOLDERS).min_depth(1).build(root);
        let mut open = vec![self.folder(root)];
        self.folders[open[0]].listed = true;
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
            let name = entry.file_name().as_encoded_bytes();
            match (entry.file_type().is_dir(), is_skipped(name)) {
                (true, true) => cursor.skip_current_dir(),
                (true, false) => {
                    let folder = self.folder(entry.path());
                    self.folders[folder].listed = true;
                    open.truncate(entry.depth());
                    open.push(folder);
                }
                (false, true) => {}
                (false, false) => {
                    let obstacle = (!entry.file_type().is_file()).then_some(Obstacle::NotRegular);
                    self.file(open[entry.depth() - 1], name, obstacle, true);
                }
            }
        }
        open[0]
    }

    /// Adds a file that was named by itself, and returns the index of its folder.
    fn one_file(&mut self, path: &Path) -> usize {
        let (folder, name) = self.split(path);
        match obstacle_at(path) {
            obstacle if Pattern::of(name).is_some() => self.file(folder, name, obstacle, true),
            Some(Obstacle::NotRegular) | None => self.warn(path, "its name is not that of a case"),
            obstacle => self.add(folder, name, None, obstacle, true),
        }
        folder
    }

    /// A case may lie partly outside the user's paths: beside a named file, or in a sibling folder.
    fn partners_of(&mut self, start: usize) {
        self.list(start);
        let Some((_, parent)) = self.folders[start].side.clone() else { return };
        for entry in fs::read_dir(path_of(&parent)).into_iter().flatten().flatten() {
            if layout::side(entry.file_name().as_encoded_bytes()).is_some() && entry.path().is_dir()
            {
                let sibling = self.folder(&entry.path());
                self.list(sibling);
            }
        }
    }

    fn list(&mut self, folder: usize) {
        if std::mem::replace(&mut self.folders[folder].listed, true) {
            return;
        }
        let path = path_of(&self.folders[folder].path).into_owned();
        let entries = match fs::read_dir(&path) {
            Ok(entries) => entries.flatten(),
            Err(error) => return self.warn(&path, &error.to_string()),
        };
        for entry in entries {
            let regular = entry.file_type().is_ok_and(|kind| kind.is_file());
            if regular || !entry.path().is_dir() {
                let obstacle = if regular { None } else { obstacle_at(&entry.path()) };
                self.file(folder, entry.file_name().as_encoded_bytes(), obstacle, false);
            }
        }
    }

    fn file(&mut self, folder: usize, name: &[u8], obstacle: Option<Obstacle>, wanted: bool) {
        let Some(pattern) = Pattern::of(name) else { return };
        if !(name.eq_ignore_ascii_case(b"a.out")
            && obstacle.is_none()
            && is_compiled(&path_of(&[&self.folders[folder].path, name].concat())))
        {
            self.add(folder, name, Some(pattern), obstacle, wanted);
        }
    }

    fn add(
        &mut self,
        folder: usize,
        name: &[u8],
        pattern: Option<Pattern>,
        obstacle: Option<Obstacle>,
        wanted: bool,
    ) {
        self.found += 1;
        self.folders[folder].push(name, pattern, obstacle, wanted);
    }

    /// What the walk could not read fails as a case, unless it plainly hides none.
    fn failed(&mut self, path: &Path, error: &walkdir::Error) {
        let (folder, name) = self.split(path);
        let Some(kind) = error.io_error().map(io::Error::kind) else {
            return self.warn(path, "the link leads back to a folder above it");
        };
        if path.is_dir() {
            return self.add(folder, name, None, Some(Obstacle::Failed(kind)), true);
        }
        if is_skipped(name) {
            return;
        }
        let pattern = Pattern::of(name);
        let loops = !matches!(kind, io::ErrorKind::NotFound | io::ErrorKind::PermissionDenied);
        if pattern.is_none() && path.is_symlink() && (loops || has_a_file_ending(name)) {
            return self.warn(path, "the link dangles or loops");
        }
        let obstacle = obstacle_at(path).unwrap_or(Obstacle::Failed(kind));
        self.add(folder, name, pattern, Some(obstacle), true);
    }

    fn split<'a>(&mut self, path: &'a Path) -> (usize, &'a [u8]) {
        match (path.parent(), path.file_name()) {
            (Some(parent), Some(name)) => (self.folder(parent), name.as_encoded_bytes()),
            _ => (self.folder(Path::new("")), path.as_os_str().as_encoded_bytes()),
        }
    }

    fn warn(&mut self, path: &Path, why: &str) {
        self.warnings.push(format!("skipped {}: {why}", escape::path(path)));
    }
}

/// A folder's part in its cases' names. `./cases/` and `cases` give the same.
pub fn folder_name(path: &Path) -> Vec<u8> {
    let mut name = Vec::new();
    for component in path.components() {
        if !matches!(component, Component::CurDir | Component::RootDir) {
            name.extend_from_slice(&Vec::from_os_str_lossy(component.as_os_str()));
        }
        if !matches!(component, Component::CurDir | Component::Prefix(_)) {
            name.push(b'/');
        }
    }
    name
}

fn side_of(folder: &Path) -> Option<(Role, Vec<u8>)> {
    let (name, parent) = match folder.file_name() {
        Some(name) => (name.to_owned(), folder.parent()?.to_owned()),
        None => (folder.canonicalize().ok()?.file_name()?.to_owned(), folder.join("..")),
    };
    Some((layout::side(name.as_encoded_bytes())?, folder_name(&parent)))
}

fn is_skipped(name: &[u8]) -> bool {
    name.starts_with(b".") || name == b"__MACOSX"
}

/// True of `notes.md`, but not of `more` or `set.v2`, which may have been folders of cases.
fn has_a_file_ending(name: &[u8]) -> bool {
    name.rsplit_once_str(".").is_some_and(|(_, ending)| ending.iter().all(u8::is_ascii_alphabetic))
}
