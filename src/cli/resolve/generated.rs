//! Recognises the directories that tools fill with source files which are nobody's solution.

use std::path::Path;

use crate::package::Listing;

const DIRECTORY_NAMES: [&str; 3] = ["node_modules", "__pycache__", "CMakeFiles"];

/// The files that mark any other such directory, such as Cargo's or a Python environment.
const MARKER_FILES: [&str; 2] = ["CACHEDIR.TAG", "pyvenv.cfg"];

/// Returns true if either the name of the directory or a marker file in it says so.
pub(super) fn is_generated(directory: &Path) -> bool {
    has_known_name(directory) || MARKER_FILES.iter().any(|name| directory.join(name).is_file())
}

pub(super) fn has_known_name(directory: &Path) -> bool {
    DIRECTORY_NAMES.iter().any(|name| directory.ends_with(name))
}

pub(super) fn has_marker_file(listing: &Listing) -> bool {
    MARKER_FILES.iter().any(|name| listing.has_file(name))
}
