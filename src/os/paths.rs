//! Normalises the paths that users type on the command line.
//!
//! Windows shells do not expand wildcards, and on Windows and macOS one file can be named in
//! several ways. On Linux, the functions here return their input unchanged.

use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf, Prefix};

/// Returns the command-line arguments. The shell has already expanded any wildcards.
#[cfg(unix)]
pub fn expanded_arguments() -> Vec<OsString> {
    std::env::args_os().collect()
}

/// Returns the command-line arguments, with `*` and `?` expanded as a Unix shell would do it.
///
/// The `wild` crate is not used because it treats brackets as wildcards, lets `*` match names that
/// start with a dot, and silently skips unreadable directories, whose cases would go unjudged.
#[cfg(windows)]
pub fn expanded_arguments() -> Vec<OsString> {
    let expand = |argument: OsString| expand_wildcards(&argument).unwrap_or_else(|| vec![argument]);
    std::env::args_os().flat_map(expand).collect()
}

/// Returns the paths that `argument` matches, or `None` if it is a flag, is not a pattern or
/// matches nothing.
#[cfg(windows)]
fn expand_wildcards(argument: &OsStr) -> Option<Vec<OsString>> {
    // The question mark in a verbatim prefix is not a wildcard.
    let path = strip_verbatim_prefix(Path::new(argument));
    let pattern = path.to_str()?;
    if pattern.starts_with('-') || !pattern.contains(['*', '?']) {
        return None;
    }

    // Brackets are ordinary characters on Windows, so they are escaped for `glob`.
    let pattern = pattern.replace('[', "[[]");
    let options = glob::MatchOptions {
        case_sensitive: false,
        require_literal_separator: true,
        require_literal_leading_dot: true,
    };
    let mut paths = Vec::new();
    for entry in glob::glob_with(&pattern, options).ok()? {
        match entry {
            Ok(path) => paths.push(path.into()),
            // An unreadable directory becomes an argument, so that the command reports the error.
            Err(error) => paths.push(error.path().into()),
        }
    }
    if paths.is_empty() { None } else { Some(paths) }
}

/// Returns `path` with each existing component in the letter case that it has on disk.
///
/// Symbolic links are not resolved, and components that do not exist are kept as they were typed.
pub fn with_disk_case(path: PathBuf) -> PathBuf {
    if cfg!(target_os = "linux") {
        return path;
    }

    let mut corrected = PathBuf::new();
    for component in strip_verbatim_prefix(&path).components() {
        corrected.push(component);
        if let Component::Normal(typed_name) = component
            && let Ok(canonical_path) = corrected.canonicalize()
            && let Some(disk_name) = canonical_path.file_name()
            && equal_ignoring_case(disk_name, typed_name)
        {
            corrected.set_file_name(disk_name);
        }
    }
    corrected
}

fn equal_ignoring_case(left: &OsStr, right: &OsStr) -> bool {
    left.to_string_lossy().to_lowercase() == right.to_string_lossy().to_lowercase()
}

/// Removes the verbatim prefix `\\?\` from a Windows path, and makes its drive letter upper case.
///
/// Windows does not accept `/` as a separator after that prefix. Removing it is harmless, because
/// the standard library adds it again whenever a path is long enough to need it.
///
/// The `dunce` crate is not used because it keeps the prefix on network paths, on paths of over
/// 260 characters and on paths with wildcards, and all of those have to work here.
fn strip_verbatim_prefix(path: &Path) -> PathBuf {
    let mut components = path.components();
    let Some(Component::Prefix(prefix)) = components.next() else { return path.to_owned() };
    let plain_prefix = match prefix.kind() {
        Prefix::Disk(drive) | Prefix::VerbatimDisk(drive) => format!("{}:", drive as char),
        Prefix::VerbatimUNC(host, share) => format!(r"\\{}\{}", host.display(), share.display()),
        _ => return path.to_owned(),
    };

    let mut plain_path = PathBuf::from(plain_prefix);
    plain_path.extend(components);
    plain_path
}
