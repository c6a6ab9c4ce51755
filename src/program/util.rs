//! Shorthands for command lines and paths.

use std::path::{Path, PathBuf};

/// Builds a `Vec<OsString>` from strings and paths. `..list` inserts every item of a list:
///
/// ```text
/// os_strings!["gcc", ..&flags, source_path, "-o", &output_path]
/// ```
macro_rules! os_strings {
    (@push $strings:ident,) => {};
    (@push $strings:ident, ..$list:expr $(, $($rest:tt)*)?) => {
        $strings.extend($list.into_iter().map(std::ffi::OsString::from));
        $(os_strings!(@push $strings, $($rest)*);)?
    };
    (@push $strings:ident, $item:expr $(, $($rest:tt)*)?) => {
        os_strings!(@push $strings, ..[$item] $(, $($rest)*)?);
    };
    ($($items:tt)*) => {{
        let mut strings: Vec<std::ffi::OsString> = Vec::new();
        os_strings!(@push strings, $($items)*);
        strings
    }};
}
pub(super) use os_strings;

/// The sorted paths in a directory, or none if it cannot be read. An empty path is the current one.
pub fn entries_of(directory: &Path) -> Vec<PathBuf> {
    let entries = Path::new(".").join(directory).read_dir().into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = entries.map(|entry| directory.join(entry.file_name())).collect();
    paths.sort();
    paths
}

/// Puts `./` before a path that a tool would mistake for a flag (`-`) or a file of flags (`@`).
pub fn to_safe_argument(path: &Path) -> PathBuf {
    match path.as_os_str().as_encoded_bytes() {
        [b'-' | b'@', ..] => Path::new(".").join(path),
        _ => path.to_owned(),
    }
}
