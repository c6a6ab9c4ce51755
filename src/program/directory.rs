//! Lists the files in a directory, and picks out the ones that are solutions.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::language::Language;
use super::recipes;
use crate::suite::is_hidden;
use crate::text::escape;

/// Lists the files in `directory` and its subdirectories, skipping hidden files and directories.
///
/// The paths are in no particular order, and any leading `./` is removed.
pub fn files_in(directory: &Path) -> Result<Vec<PathBuf>> {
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

/// Returns two lists of the files under `directory`: first the solutions, and then the files that
/// are not source code in any known language.
///
/// A Java file that only provides classes for another file is in neither list.
pub fn solutions_in(
    directory: &Path,
    custom_languages: &[Language],
) -> Result<(Vec<PathBuf>, Vec<PathBuf>)> {
    let (mut solutions, unrecognised): (Vec<_>, Vec<_>) = files_in(directory)?
        .into_iter()
        .partition(|path| Language::for_path(path, custom_languages).is_some());

    let support_files = recipes::java_support_files(&solutions);
    solutions.retain(|path| !support_files.contains(path));
    Ok((solutions, unrecognised))
}
