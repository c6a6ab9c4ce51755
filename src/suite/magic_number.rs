//! Reads the first bytes of a file, to recognise files whose names do not show what they are.

use std::io::Read;
use std::path::Path;

use crate::os::files;

/// The number of bytes that [`has_executable_magic`] needs.
pub const MAGIC_LENGTH: u64 = 4;

/// The bytes that each format of executable starts with.
const EXECUTABLE_MAGIC_NUMBERS: [&[u8]; 5] = [
    b"\x7fELF",          // ELF
    b"\xcf\xfa\xed\xfe", // 64-bit Mach-O
    b"\xce\xfa\xed\xfe", // 32-bit Mach-O
    b"\xca\xfe\xba\xbe", // Universal Mach-O
    b"MZ\x90\0",         // Windows
];

/// Returns up to `length` bytes from the start of a file. The result is empty if the file cannot
/// be read.
pub fn read_prefix(path: &Path, length: u64) -> Vec<u8> {
    let mut prefix = Vec::new();
    if let Ok(file) = files::open_nonblocking(None, path) {
        let _ = file.take(length).read_to_end(&mut prefix);
    }
    prefix
}

/// Returns true if the file is a native executable for Linux, macOS or Windows.
pub fn is_compiled_program(path: &Path) -> bool {
    has_executable_magic(&read_prefix(path, MAGIC_LENGTH))
}

/// Returns true for a native executable, and for a script that names its interpreter.
pub fn is_program(path: &Path) -> bool {
    let start = read_prefix(path, MAGIC_LENGTH);
    has_executable_magic(&start) || start.starts_with(b"#!/")
}

/// Returns true if `bytes` starts like a native executable for Linux, macOS or Windows.
pub fn has_executable_magic(bytes: &[u8]) -> bool {
    EXECUTABLE_MAGIC_NUMBERS.iter().any(|magic| bytes.starts_with(magic))
}
