//! What a path holds, where its name does not tell.

use std::fs;
use std::io::{self, Read};
use std::path::Path;

use super::folder::Obstacle;
use super::layout::{Pattern, Role};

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

/// The path must be a regular file's.
pub fn is_compiled(path: &Path) -> bool {
    let mut start = [0; 4];
    fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && EXECUTABLE_MARKS.contains(&&start[..])
}

/// Whether writing to `path` would replace a file with an input's name, perhaps through a link.
pub fn leads_to_an_input(path: &Path) -> bool {
    let pattern = || Pattern::of(path.canonicalize().ok()?.file_name()?.as_encoded_bytes());
    pattern().map(Pattern::role) == Some(Role::Input)
}
