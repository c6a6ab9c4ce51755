//! The solutions in a folder.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::language::Language;
use super::recipes;
use crate::suite::is_hidden;
use crate::text::escape;

/// Every file under `folder` that is not hidden.
pub fn files_in(directory: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let walk = WalkDir::new(directory).min_depth(1).into_iter();
    for entry in walk.filter_entry(|entry| !is_hidden(entry.file_name().as_encoded_bytes())) {
        let entry =
            entry.with_context(|| format!("cannot read all of {}", escape::path(directory)))?;
        if !entry.file_type().is_dir() {
            files.push(entry.path().strip_prefix(".").unwrap_or(entry.path()).to_owned());
        }
    }
    Ok(files)
}

/// The sources under `folder` that are solutions, and the files that are no known source.
pub fn solutions_in(
    directory: &Path,
    languages: &[Language],
) -> Result<(Vec<PathBuf>, Vec<PathBuf>)> {
    let files = files_in(directory)?.into_iter();
    let (mut sources, others): (Vec<_>, _) =
        files.partition(|path| Language::for_path(path, languages).is_some());
    let serving = recipes::java_support_files(&sources);
    sources.retain(|source| !serving.contains(source));
    Ok((sources, others))
}
