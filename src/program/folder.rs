//! The solutions in a folder.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::{Language, java};
use crate::suite::is_skipped;
use crate::text::escape;

/// Every file under `folder` that is not hidden.
pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let walk = WalkDir::new(folder).min_depth(1).into_iter();
    for entry in walk.filter_entry(|entry| !is_skipped(entry.file_name().as_encoded_bytes())) {
        let entry =
            entry.with_context(|| format!("cannot read all of {}", escape::path(folder)))?;
        if !entry.file_type().is_dir() {
            files.push(entry.path().strip_prefix(".").unwrap_or(entry.path()).to_owned());
        }
    }
    Ok(files)
}

/// The sources under `folder` that are solutions, and the files that are no known source.
pub fn solutions_in(folder: &Path, languages: &[Language]) -> Result<(Vec<PathBuf>, Vec<PathBuf>)> {
    let files = files_in(folder)?.into_iter();
    let (mut sources, others): (Vec<_>, _) =
        files.partition(|path| Language::of(path, languages).is_some());
    let serving = java::helpers(&sources);
    sources.retain(|source| !serving.contains(source));
    Ok((sources, others))
}
