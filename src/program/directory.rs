//! Lists the files in a directory.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use crate::suite::is_hidden;
use crate::text::escape;

/// Lists the files in `directory` and its subdirectories, skipping hidden files and directories.
///
/// The paths are in no particular order, and any leading `./` is removed.
pub fn list_visible_files(directory: &Path) -> Result<Vec<PathBuf>> {
    let entries = WalkDir::new(directory)
        .min_depth(1)
        .into_iter()
        .filter_entry(|entry| !is_hidden(entry.file_name().as_encoded_bytes()));

    let mut files = Vec::new();
    for entry in entries {
        let entry = entry
            .with_context(|| format!("cannot list all the files in {}", escape::path(directory)))?;
        if !entry.file_type().is_dir() {
            let path = entry.path();
            files.push(path.strip_prefix(".").unwrap_or(path).to_owned());
        }
    }
    Ok(files)
}
