//! Reads a source file only to see how it relates to its neighbours. A build reads its files
//! through `BuildInputs` instead.

use std::path::{Component, Path, PathBuf};

use crate::suite::{SizeLimit, open_regular, read_limited};
use crate::text::decode;

const SIZE_LIMIT: SizeLimit = SizeLimit { bytes: 16 << 20, help: "" };

/// Returns `None` if the file cannot be read, which its build will report.
pub fn read_source_text(path: &Path) -> Option<String> {
    let bytes = read_limited(open_regular(path), SIZE_LIMIT).ok()?;
    Some(decode(&bytes).0.into_owned())
}

/// Joins each line that ends in a backslash to the next, as C and Python do.
pub fn join_continued_lines(source: &str) -> String {
    source.replace("\\\r\n", " ").replace("\\\n", " ")
}

/// Returns the directory of a file. It is empty for the current directory, so that joining a name
/// to it adds no `./`.
pub fn parent_of(file: &Path) -> PathBuf {
    file.parent().unwrap_or(file).to_owned()
}

/// Removes `.` and `NAME/..` from a path, so that two references to one file compare equal.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() && !normal.is_symlink() => {
                normal.pop();
            }
            _ => normal.push(component),
        }
    }
    normal
}
