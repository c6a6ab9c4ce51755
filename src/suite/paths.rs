//! Converts between paths and the names of cases, and resolves symbolic links.

use std::borrow::Cow;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use bstr::{ByteSlice, ByteVec};

use crate::os::files;

/// The longest chain of symbolic links that is followed. Linux has the same limit.
const MAX_SYMLINK_DEPTH: usize = 40;

/// Converts the name of a case file or of its directory to a path. An empty name means the current
/// directory.
pub fn name_to_path(name: &[u8]) -> Cow<'_, Path> {
    if name.is_empty() { Path::new(".").into() } else { name.to_path_lossy() }
}

/// Converts a name to UTF-8 by writing each invalid byte as `%XX`. This guesses no encoding, loses
/// no bytes, and gives a name that every system accepts.
pub fn percent_encode_invalid(name: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(name) {
        return text.into();
    }
    let mut encoded = String::new();
    for chunk in name.utf8_chunks() {
        encoded += chunk.valid();
        for byte in chunk.invalid() {
            encoded += &format!("%{byte:02X}");
        }
    }
    encoded.into()
}

/// Returns the text that the names of the cases in this directory start with.
///
/// Both `./cases/` and `cases` give `cases/`. The current directory gives an empty name.
pub fn directory_name(path: &Path) -> Vec<u8> {
    let mut name = Vec::new();
    for component in path.components() {
        if !matches!(component, Component::CurDir | Component::RootDir) {
            name.extend_from_slice(&Vec::from_os_str_lossy(component.as_os_str()));
        }
        if !matches!(component, Component::CurDir | Component::Prefix(_)) {
            name.push(b'/');
        }
    }
    name
}

/// Returns `path` in the form that case names use, without a `/` at the end.
pub fn normalized_name(path: &Path) -> Vec<u8> {
    let mut name = directory_name(path);
    name.pop();
    name
}

/// Returns the directory that contains `path`. For a bare file name, that is `.`.
pub fn parent_directory(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Unlike [`parent_directory`], this is empty for a bare file name, so that a name that is joined
/// to it gets no `./`.
pub fn parent_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// Removes `./` and `NAME/..`, so that two relative paths to one file compare equal.
pub fn normalize(path: &Path) -> PathBuf {
    collapse_dot_dot(without_dot(path))
}

pub fn without_dot(path: &Path) -> &Path {
    path.strip_prefix(".").unwrap_or(path)
}

/// Removes each `NAME/..`, unless NAME is a symbolic link.
pub fn collapse_dot_dot(path: &Path) -> PathBuf {
    let mut direct = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir && direct.file_name().is_some() && !direct.is_symlink() {
            direct.pop();
        } else {
            direct.push(part);
        }
    }
    direct
}

/// Returns the absolute path with all symbolic links resolved.
///
/// Unlike [`Path::canonicalize`], this also works for a file that does not exist yet.
pub fn canonical_path(path: &Path) -> PathBuf {
    if let Ok(canonical) = path.canonicalize() {
        return canonical;
    }
    let target = follow_symlinks(path).unwrap_or_else(|_| path.to_owned());
    match target.file_name() {
        Some(name) if !target.is_symlink() => canonical_path(parent_directory(&target)).join(name),
        _ => target,
    }
}

/// Follows `path` for as long as it is a symbolic link. The final target does not have to exist.
pub fn follow_symlinks(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_SYMLINK_DEPTH {
        match fs::read_link(&path) {
            Ok(target) => path = parent_directory(&path).join(target),
            Err(_) => return Ok(path),
        }
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

/// Returns true if `path` exists and is not a regular file, such as a pipe or `/dev/stdout`. Such
/// a file must be written to directly, because it cannot be replaced.
pub fn is_stream(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| !metadata.is_file()) || files::is_device(path)
}
