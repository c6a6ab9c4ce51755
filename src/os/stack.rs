//! A judge's large stack. Linux takes its size from a limit that the supervisor sets, macOS caps
//! that limit unless the executable asks for more, and Windows reads only the executable.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

/// The highest limit that macOS takes. On Linux each thread reserves as much as the limit, and
/// cannot start if that is absurd.
pub(super) const LARGEST_LIMIT: u64 =
    if cfg!(target_os = "macos") { 65_520 << 10 } else { 4 << 30 };

/// Whether a build depends on the stack that it is to have.
pub const IS_SET_AT_BUILD_TIME: bool = !cfg!(target_os = "linux");

/// What to tell the linker, where it must be told.
pub fn linker_flag(bytes: u64) -> Option<String> {
    // For Arm it refuses more.
    cfg!(target_os = "macos").then(|| format!("-Wl,-stack_size,{:#x}", bytes.min(512 << 20)))
}

/// Gives a Windows executable this much, whichever linker made it. Any other is left alone.
pub fn enlarge(executable: &Path, bytes: u64) -> io::Result<()> {
    let Some(Reserve { at, width, bytes: before }) = Reserve::of(executable) else { return Ok(()) };
    // Every thread reserves as much, and 32 bits of addresses are soon used up.
    let bytes = bytes.min(if width == 4 { 256 << 20 } else { 1 << 30 }).max(before);
    let mut file = File::options().write(true).open(executable)?;
    file.seek(SeekFrom::Start(at))?;
    file.write_all(&bytes.to_le_bytes()[..width])
}

/// What an executable that the judge did not build gets, when so many `bytes` are asked for.
pub fn of(executable: &Path, bytes: u64) -> u64 {
    const USUAL_ON_WINDOWS: u64 = 1 << 20;
    match cfg!(windows) {
        true => Reserve::of(executable).map_or(USUAL_ON_WINDOWS, |reserve| reserve.bytes),
        false => bytes.min(LARGEST_LIMIT),
    }
}

/// The field `SizeOfStackReserve` of a Windows executable.
struct Reserve {
    at: u64,
    width: usize,
    bytes: u64,
}

impl Reserve {
    fn of(executable: &Path) -> Option<Reserve> {
        let mut start = [0; 1024];
        File::open(executable).ok()?.read_exact(&mut start).ok()?;
        let number = |at: usize, width| {
            let bytes = start.get(at..)?.get(..width)?.iter().rev();
            Some(bytes.fold(0, |number, &byte| number << 8 | u64::from(byte)))
        };
        let signature = number(0x3c, 4).filter(|_| start.starts_with(b"MZ"))? as usize;
        let header = start.get(signature..)?.starts_with(b"PE\0\0").then_some(signature + 24)?;
        let width = match number(header, 2)? {
            0x10b => 4,
            0x20b => 8,
            _ => return None,
        };
        Some(Reserve { at: header as u64 + 72, width, bytes: number(header + 72, width)? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_reserve_of_a_windows_executable_changes() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("a.exe");
        for (start, kind, reserve) in [(b"MZ", 1, 0x10), (b"MZ", 2, 0x20), (b"#!", 2, 0)] {
            let mut image = vec![0; 2000];
            image[..2].copy_from_slice(start);
            (image[0x3c], image[0x80], image[0x81]) = (0x80, b'P', b'E');
            (image[0x98], image[0x99], image[0xe8]) = (0x0b, kind, 7);
            std::fs::write(&path, &image).unwrap();
            enlarge(&path, 512 << 20).unwrap();
            image[0xe3] = reserve;
            assert_eq!(std::fs::read(&path).unwrap(), image);
        }
    }
}
