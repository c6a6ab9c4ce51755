//! Defines [`PrivateDirectory`], a temporary directory that one run at a time starts in.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::link_plan::LinkPlan;
use crate::os::{FileStamp, files, links};

/// A directory that is deleted on drop, with whatever a program has left in it.
pub struct PrivateDirectory {
    /// The directory around `path`, which catches what a program writes to `..`.
    container: PathBuf,
    path: PathBuf,
    /// The container, `path` and the directories of the plan. Each comes after its parent.
    directories: Vec<SealedDirectory>,
    /// The stamp that each link had when it was made.
    links: HashMap<PathBuf, FileStamp>,
}

struct SealedDirectory {
    path: PathBuf,
    /// The stamp that the directory has for as long as it is untouched, if the system has one.
    seal: Option<FileStamp>,
}

impl PrivateDirectory {
    /// Creates a directory that holds what `plan` lists.
    pub fn new(plan: &LinkPlan) -> io::Result<PrivateDirectory> {
        let container = create_container()?;
        let path = container.join("run");
        let directories = [container.clone(), path.clone()]
            .into_iter()
            .chain(plan.directories.iter().map(|directory| path.join(directory)))
            .map(|path| SealedDirectory { path, seal: None })
            .collect();

        let mut directory =
            PrivateDirectory { container, path, directories, links: HashMap::new() };
        directory.reset(plan)?;
        Ok(directory)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Undoes whatever a run did to the directory. `plan` must be the one that it was made with.
    ///
    /// If the run did nothing, this takes one system call for each directory.
    pub fn reset(&mut self, plan: &LinkPlan) -> io::Result<()> {
        let is_untouched = |directory: &SealedDirectory| {
            directory.seal.is_some()
                && FileStamp::without_following(&directory.path) == directory.seal
        };
        if self.directories.iter().all(is_untouched) {
            return Ok(());
        }

        self.links = self.remove_all_but_intact_links()?;
        for link in &plan.links {
            let path = self.path.join(&link.path);
            if self.links.contains_key(&path) {
                continue;
            }
            match links::create(&link.target, &path) {
                Ok(()) => {
                    let stamp = FileStamp::from(&path.symlink_metadata()?);
                    self.links.insert(path, stamp);
                }
                // Windows has entries that can be neither linked nor copied, such as locked files.
                Err(error) if cfg!(windows) && error.kind() != io::ErrorKind::StorageFull => {}
                Err(error) => return Err(error),
            }
        }
        for directory in &mut self.directories {
            directory.seal = links::seal_directory(&directory.path);
        }
        Ok(())
    }

    /// Restores the directories, and returns the links that are still as they were made.
    fn remove_all_but_intact_links(&self) -> io::Result<HashMap<PathBuf, FileStamp>> {
        let wanted: HashSet<&Path> = self.directories.iter().map(|each| &*each.path).collect();
        let mut intact_links = HashMap::new();
        for SealedDirectory { path: directory, .. } in &self.directories {
            if !is_real_directory(directory) {
                remove(directory)?;
                fs::create_dir(directory)?;
            }
            links::unlock_directory(directory)?;

            for entry in fs::read_dir(directory)? {
                let path = entry?.path();
                if let Some(&stamp) = self.links.get(&path)
                    && FileStamp::without_following(&path) == Some(stamp)
                {
                    intact_links.insert(path, stamp);
                } else if !wanted.contains(&*path) {
                    remove(&path)?;
                }
            }
        }
        Ok(intact_links)
    }

    /// Copies everything in `source` into the directory. A symbolic link becomes a copy of its
    /// target, so that nothing can be written through it.
    pub fn copy_from(&self, source: &Path) -> io::Result<()> {
        for entry in WalkDir::new(source).min_depth(1).follow_links(true) {
            let entry = entry?;
            let copy = self.path.join(entry.path().strip_prefix(source).map_err(io::Error::other)?);
            if entry.file_type().is_dir() {
                fs::create_dir(copy)?;
            } else if entry.file_type().is_file() {
                fs::copy(entry.path(), copy)?;
            }
        }
        Ok(())
    }
}

impl Drop for PrivateDirectory {
    fn drop(&mut self) {
        let _ = remove(&self.container);
    }
}

/// Creates a new directory in the first temporary directory that allows it.
fn create_container() -> io::Result<PathBuf> {
    let mut first_error = None;
    for parent in files::temp_directories() {
        match tempfile::Builder::new().prefix("snakejudge-run-").tempdir_in(parent) {
            Ok(directory) => return std::path::absolute(directory.keep()),
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }
    Err(first_error.unwrap_or_else(|| io::ErrorKind::NotFound.into()))
}

/// Returns true for a directory, but not for a link to one.
fn is_real_directory(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|metadata| metadata.is_dir())
}

/// Removes whatever is at `path`, even if it is read-only. It never follows a link.
fn remove(path: &Path) -> io::Result<()> {
    let result = if is_real_directory(path) {
        fs::remove_dir_all(path).or_else(|_| {
            unlock_tree(path);
            fs::remove_dir_all(path)
        })
    } else {
        // On Windows, a link to a directory is removed as a directory.
        fs::remove_file(path).or_else(|_| fs::remove_dir(path))
    };
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        result => result,
    }
}

/// Unlocks every directory of a tree. `WalkDir` cannot do this, because it opens a directory before
/// it yields it.
fn unlock_tree(root: &Path) {
    let mut pending = vec![root.to_owned()];
    while let Some(directory) = pending.pop() {
        let _ = links::unlock_directory(&directory);
        let entries = fs::read_dir(&directory).into_iter().flatten().flatten();
        pending.extend(entries.map(|entry| entry.path()).filter(|path| is_real_directory(path)));
    }
}
