//! What a path holds, where its name does not tell.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::directory::UnreadableReason;
use super::{layout, name_to_path};
use crate::os::files;

/// How executables start: ELF, Mach-O (64-bit, 32-bit, universal), Windows.
const EXECUTABLE_MARKS: [&[u8]; 5] =
    [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xce\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ\x90\0"];

pub fn obstacle_at(path: &Path) -> Option<UnreadableReason> {
    match fs::metadata(path) {
        Ok(metadata) => (!metadata.is_file()).then_some(UnreadableReason::NotRegular),
        Err(error) if error.kind() != io::ErrorKind::PermissionDenied && path.is_symlink() => {
            Some(UnreadableReason::DanglingLink)
        }
        Err(error) => Some(UnreadableReason::Io(error.kind())),
    }
}

/// The first bytes of a file, or none if it cannot be read.
pub fn read_prefix(path: &Path, length: u64) -> Vec<u8> {
    let mut start = Vec::new();
    let _ = files::open_nonblocking(None, path)
        .and_then(|file| file.take(length).read_to_end(&mut start));
    start
}

pub fn is_compiled_program(path: &Path) -> bool {
    has_executable_magic(&read_prefix(path, 4))
}

pub fn has_executable_magic(bytes: &[u8]) -> bool {
    EXECUTABLE_MARKS.iter().any(|mark| bytes.starts_with(mark))
}

/// Whether the file at the end of `path` has an input's name.
pub fn resolves_to_input(path: &Path) -> bool {
    canonical_path(path)
        .file_name()
        .is_some_and(|name| layout::names_an_input(name.as_encoded_bytes()))
}

/// The inputs that lie beside the file at the end of `path`, and would take it for their output.
pub fn inputs_beside(path: &Path) -> Vec<PathBuf> {
    let path = canonical_path(path);
    let names = layout::inputs_for(path.file_name().unwrap_or_default().as_encoded_bytes());
    names
        .map(|name| path.with_file_name(&*name_to_path(&name)))
        .filter(|input| input.exists())
        .collect()
}

/// The one name of a file that need not exist yet.
pub fn canonical_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| {
        let path = follow_symlinks(path).unwrap_or_else(|_| path.to_owned());
        match path.file_name() {
            Some(name) if !path.is_symlink() => canonical_path(parent_directory(&path)).join(name),
            _ => path,
        }
    })
}

pub fn parent_directory(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The file that `path` leads to, whether or not it exists.
pub fn follow_symlinks(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..40 {
        match fs::read_link(&path) {
            Ok(target) => path = parent_directory(&path).join(target),
            Err(_) => return Ok(path),
        }
    }
    Err(io::Error::other("too many levels of symbolic links"))
}
