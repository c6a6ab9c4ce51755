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

/// The files under a directory, divided by whether they can be judged.
pub struct FoundSolutions {
    /// The source files in a known language.
    pub solutions: Vec<PathBuf>,
    /// The files that are not source code in any known language.
    pub unrecognised: Vec<PathBuf>,
}

/// Divides the files under `directory` into solutions and unrecognised files.
///
/// A Java file that only provides classes for another file is in neither list.
pub fn find_solutions(directory: &Path, custom_languages: &[Language]) -> Result<FoundSolutions> {
    let (mut solutions, unrecognised): (Vec<_>, Vec<_>) = list_visible_files(directory)?
        .into_iter()
        .partition(|path| Language::for_path(path, custom_languages).is_some());

    let support_files = recipes::java_support_files(&solutions);
    solutions.retain(|path| !support_files.contains(path));
    Ok(FoundSolutions { solutions, unrecognised })
}
