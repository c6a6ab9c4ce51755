//! Loaders for problem packages. A loader turns a directory into a [`ProblemSpec`].
//!
//! Only this module knows how a format names its files and settings. To add a format, write a
//! loader and add a row to [`FORMATS`].

mod files;
mod kattis;

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::spec::ProblemSpec;
use crate::text::escape;

/// A package format.
struct PackageFormat {
    /// A directory is in this format if it has a file of this name.
    marker_file: &'static str,
    /// Reads the directory. It adds a note to the list for everything that it ignores.
    load: fn(&Path, &mut Vec<String>) -> Result<ProblemSpec>,
}

/// The known formats. The first one that matches a directory is used.
const FORMATS: &[PackageFormat] =
    &[PackageFormat { marker_file: kattis::METADATA_FILE, load: kattis::load }];

/// Loads the package in `directory`, and adds to `notes` what the user should know about it. The
/// notes are safe to print.
pub fn load(directory: &Path, notes: &mut Vec<String>) -> Result<ProblemSpec> {
    // Without a leading `./`, cases have the same names as when they are given as a PATH.
    let root = directory.strip_prefix(".").unwrap_or(directory);
    load_any_format(root, notes)
        .with_context(|| format!("cannot judge the package {}", escape::path(directory)))
}

fn load_any_format(root: &Path, notes: &mut Vec<String>) -> Result<ProblemSpec> {
    ensure!(root.join(".").is_dir(), "there is no such directory");
    match FORMATS.iter().find(|format| root.join(format.marker_file).exists()) {
        Some(format) => (format.load)(root, notes),
        None => {
            let markers: Vec<&str> = FORMATS.iter().map(|format| format.marker_file).collect();
            bail!("it has no {}", markers.join(" or "))
        }
    }
}
