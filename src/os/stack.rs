//! Gives programs the large stack that online judges provide, so that deep recursion works.
//!
//! Each operating system decides the stack size differently:
//!
//! - Linux uses the stack resource limit, which the supervisor sets.
//! - macOS caps that limit at about 64 MB. A larger stack has to be requested from the linker.
//! - Windows only uses a field in the header of the executable.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

/// The highest stack resource limit that the judge sets, in bytes.
///
/// macOS accepts nothing higher. On Linux, each thread reserves as much address space as the
/// limit, so a huge limit would prevent threads from starting.
pub(super) const MAX_STACK_RLIMIT: u64 =
    if cfg!(target_os = "macos") { 65_520 << 10 } else { 4 << 30 };

/// True if the stack size is stored in the executable, so that changing it needs a new build.
pub const IS_SET_AT_BUILD_TIME: bool = !cfg!(target_os = "linux");

/// The largest stack that the macOS linker accepts for Arm, in bytes.
const MAX_MACOS_LINKER_STACK: u64 = 512 << 20;

const DEFAULT_WINDOWS_STACK: u64 = 1 << 20;

pub fn linker_flag(bytes: u64) -> Option<String> {
    let bytes = bytes.min(MAX_MACOS_LINKER_STACK);
    cfg!(target_os = "macos").then(|| format!("-Wl,-stack_size,{bytes:#x}"))
}

/// Raises the stack size of a Windows executable towards `bytes`. Other files are left unchanged.
///
/// It edits the header directly, so it works whichever linker made the executable.
pub fn enlarge_in_windows_executable(executable: &Path, bytes: u64) -> io::Result<()> {
    let Some(field) = StackReserveField::read(executable) else { return Ok(()) };
    let new_value = bytes.min(field.max_value).max(field.value);

    let mut file = File::options().write(true).open(executable)?;
    file.seek(SeekFrom::Start(field.offset as u64))?;
    file.write_all(&new_value.to_le_bytes()[..field.width])
}

/// Returns the stack size that an executable which the judge did not build, such as an
/// interpreter, really gets when the judge asks for `requested_bytes`.
pub fn effective_size(executable: &Path, requested_bytes: u64) -> u64 {
    if cfg!(windows) {
        StackReserveField::read(executable).map_or(DEFAULT_WINDOWS_STACK, |field| field.value)
    } else {
        requested_bytes.min(MAX_STACK_RLIMIT)
    }
}

/// The `SizeOfStackReserve` field in the header of a Windows executable.
struct StackReserveField {
    offset: usize,
    width: usize,
    value: u64,
    /// Every thread reserves the whole stack, which would soon exhaust a 32-bit address space.
    max_value: u64,
}

impl StackReserveField {
    fn read(executable: &Path) -> Option<StackReserveField> {
        /// Where the DOS header stores the position of the PE signature.
        const SIGNATURE_POINTER_OFFSET: usize = 0x3c;
        /// The distance from the PE signature to the optional header.
        const OPTIONAL_HEADER_OFFSET: usize = 24;
        /// The distance from the start of the optional header to the field.
        const FIELD_OFFSET: usize = 72;
        const MAGIC_32_BIT: u64 = 0x10b;
        const MAGIC_64_BIT: u64 = 0x20b;

        let mut headers = [0; 1024];
        File::open(executable).ok()?.read_exact(&mut headers).ok()?;
        let signature = read_little_endian(&headers, SIGNATURE_POINTER_OFFSET, 4)? as usize;
        if !headers.starts_with(b"MZ") || !headers.get(signature..)?.starts_with(b"PE\0\0") {
            return None;
        }

        let optional_header = signature + OPTIONAL_HEADER_OFFSET;
        let (width, max_value) = match read_little_endian(&headers, optional_header, 2)? {
            MAGIC_32_BIT => (4, 256 << 20),
            MAGIC_64_BIT => (8, 1 << 30),
            _ => return None,
        };
        let offset = optional_header + FIELD_OFFSET;
        let value = read_little_endian(&headers, offset, width)?;
        Some(StackReserveField { offset, width, value, max_value })
    }
}

fn read_little_endian(bytes: &[u8], offset: usize, width: usize) -> Option<u64> {
    let mut padded = [0; 8];
    padded[..width].copy_from_slice(bytes.get(offset..)?.get(..width)?);
    Some(u64::from_le_bytes(padded))
}

#[cfg(test)]
mod tests {
    use super::*;

    const MAGIC_32_BIT: u16 = 0x10b;
    const MAGIC_64_BIT: u16 = 0x20b;

    /// Returns a file with only the header fields that [`enlarge_in_windows_executable`] reads.
    fn executable_image(magic: u16, stack_size: u32) -> Vec<u8> {
        let mut image = vec![0; 2000];
        image[..2].copy_from_slice(b"MZ");
        image[0x3c] = 0x80; // This is the position of the signature.
        image[0x80..0x82].copy_from_slice(b"PE");
        image[0x98..0x9a].copy_from_slice(&magic.to_le_bytes());
        image[0xe0..0xe4].copy_from_slice(&stack_size.to_le_bytes());
        image[0xe8] = 7; // This belongs to a later field, which must not be overwritten.
        image
    }

    fn enlarged_to_512_mib(image: &[u8]) -> Vec<u8> {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("a.exe");
        std::fs::write(&path, image).unwrap();
        enlarge_in_windows_executable(&path, 512 << 20).unwrap();
        std::fs::read(&path).unwrap()
    }

    #[test]
    fn only_the_stack_size_of_a_windows_executable_changes() {
        let enlarged = enlarged_to_512_mib(&executable_image(MAGIC_64_BIT, 0));
        assert_eq!(enlarged, executable_image(MAGIC_64_BIT, 512 << 20));
    }

    #[test]
    fn a_32_bit_executable_gets_at_most_256_mib() {
        let enlarged = enlarged_to_512_mib(&executable_image(MAGIC_32_BIT, 0));
        assert_eq!(enlarged, executable_image(MAGIC_32_BIT, 256 << 20));
    }

    #[test]
    fn a_file_that_is_not_a_windows_executable_is_unchanged() {
        let mut script = executable_image(MAGIC_64_BIT, 0);
        script[..2].copy_from_slice(b"#!");
        assert_eq!(enlarged_to_512_mib(&script), script);
    }
}
