//! What a path holds, where its name does not tell.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::folder::Obstacle;
use super::{layout, path_of};
use crate::os::files;

/// How executables start: ELF, Mach-O (64-bit, 32-bit, universal), Windows.
const EXECUTABLE_MARKS: [&[u8]; 5] =
    [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xce\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ\x90\0"];

pub fn obstacle_at(path: &Path) -> Option<Obstacle> {
    match fs::metadata(path) {
        Ok(metadata) => (!metadata.is_file()).then_some(Obstacle::NotRegular),
        Err(error) if error.kind() != io::ErrorKind::PermissionDenied && path.is_symlink() => {
            Some(Obstacle::DanglingLink)
        }
        Err(error) => Some(Obstacle::Failed(error.kind())),
    }
}

/// The first bytes of a file, or none if it cannot be read.
pub fn start_of(path: &Path, length: u64) -> Vec<u8> {
    let mut start = Vec::new();
    let _ =
        files::open_at_once(None, path).and_then(|file| file.take(length).read_to_end(&mut start));
    start
}

pub fn is_compiled(path: &Path) -> bool {
    starts_like_a_program(&start_of(path, 4))
}

pub fn starts_like_a_program(bytes: &[u8]) -> bool {
    EXECUTABLE_MARKS.iter().any(|mark| bytes.starts_with(mark))
}

/// Whether the file at the end of `path` has an input's name.
pub fn leads_to_an_input(path: &Path) -> bool {
    real(path).file_name().is_some_and(|name| layout::names_an_input(name.as_encoded_bytes()))
}

/// The inputs that lie beside the file at the end of `path`, and would take it for their output.
pub fn inputs_beside(path: &Path) -> Vec<PathBuf> {
    let path = real(path);
    let names = layout::inputs_for(path.file_name().unwrap_or_default().as_encoded_bytes());
    names.map(|name| path.with_file_name(&*path_of(&name))).filter(|input| input.exists()).collect()
}

/// The one name of a file that need not exist yet.
pub fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| {
        let path = through_links(path).unwrap_or_else(|_| path.to_owned());
        match path.file_name() {
            Some(name) if !path.is_symlink() => real(folder_of(&path)).join(name),
            _ => path,
        }
    })
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The file that `path` leads to, whether or not it exists.
pub fn through_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..40 {
        match fs::read_link(&path) {
            Ok(target) => path = folder_of(&path).join(target),
            Err(_) => return Ok(path),
        }
    }
    Err(io::Error::other("too many levels of symbolic links"))
}
