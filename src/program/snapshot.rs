//! A private copy of a build's inputs, which no later edit and no neighbouring file can affect.

use std::fs;
use std::path::{self, Component, Path, PathBuf};

use anyhow::{Result, ensure};

use super::cache::{self, Artifact};
use super::inputs::BuildInputs;
use crate::text::escape;

/// A temporary directory that mirrors the file system, but has only the inputs of one build.
///
/// Each file is at its whole absolute path below that directory, so relative paths between the
/// files, such as `../lib/util.rs`, work as they do for the originals.
pub struct Snapshot {
    /// The directory is deleted when this is dropped.
    pub directory: Artifact,
}

impl Snapshot {
    /// Writes the files that `inputs` has read so far.
    pub fn of(inputs: &BuildInputs) -> Result<Snapshot> {
        let files = inputs.contents();
        let directory = cache::build_uncached(&|root| {
            for (path, contents) in &files {
                let copy = mirror(root, path)?;
                // Two paths can have the same copy if one goes through a symbolic link and `..`.
                let is_taken = fs::read(&copy).is_ok_and(|other| *other != **contents);
                ensure!(!is_taken, "{} cannot be told from another file", escape::path(path));
                fs::write(copy, contents)?;
            }
            Ok(())
        })?;
        Ok(Snapshot { directory })
    }

    /// Returns the path that the copy of `original` has.
    pub fn path_of(&self, original: &Path) -> Result<PathBuf> {
        mirror(&self.directory.path, original)
    }
}

/// Returns the place for `original` under `root`, and creates the directories on the way there.
fn mirror(root: &Path, original: &Path) -> Result<PathBuf> {
    let mut copy = root.to_owned();
    for component in path::absolute(original)?.components() {
        fs::create_dir_all(&copy)?;
        match component {
            Component::Normal(name) => copy.push(name),
            // A Windows prefix such as `C:` becomes a directory `C`.
            Component::Prefix(prefix) => {
                let prefix = prefix.as_os_str().to_string_lossy();
                copy.push(prefix.replace(|character: char| !character.is_alphanumeric(), ""));
            }
            Component::ParentDir if copy != root => drop(copy.pop()),
            Component::ParentDir | Component::RootDir | Component::CurDir => {}
        }
    }
    Ok(copy)
}
