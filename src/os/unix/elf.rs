//! Reads from a Linux executable how much address space it needs before it can start.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::Path;

/// How a 64-bit, little-endian ELF file starts.
const MAGIC: [u8; 6] = *b"\x7fELF\x02\x01";

/// The offsets of `e_phoff` and `e_phnum` in the file header, as described in elf(5).
const TABLE_POSITION_OFFSET: u64 = 32;
const SEGMENT_COUNT_OFFSET: u64 = 56;

/// The size of a program header, which describes one segment, and the offset of its `p_memsz`.
const PROGRAM_HEADER_SIZE: u64 = 56;
const MEMORY_SIZE_OFFSET: u64 = 40;

/// The `p_type` of a segment that is loaded into memory.
const PT_LOAD: u32 = 1;

/// Returns the size in bytes of the code and the global variables of `executable`, or `None` if it
/// is not a 64-bit ELF file.
pub fn loaded_size(executable: &Path) -> Option<u64> {
    if !executable.is_file() {
        return None;
    }
    let file = File::open(executable).ok()?;
    if read_at(&file, 0)? != MAGIC {
        return None;
    }

    let table_position = u64::from_le_bytes(read_at(&file, TABLE_POSITION_OFFSET)?);
    let segment_count = u16::from_le_bytes(read_at(&file, SEGMENT_COUNT_OFFSET)?);
    let mut total: u64 = 0;
    for index in 0..u64::from(segment_count) {
        let header = table_position.checked_add(index * PROGRAM_HEADER_SIZE)?;
        if u32::from_le_bytes(read_at(&file, header)?) == PT_LOAD {
            let size = u64::from_le_bytes(read_at(&file, header + MEMORY_SIZE_OFFSET)?);
            total = total.saturating_add(size);
        }
    }
    Some(total)
}

fn read_at<const N: usize>(file: &File, offset: u64) -> Option<[u8; N]> {
    let mut bytes = [0; N];
    file.read_exact_at(&mut bytes, offset).ok()?;
    Some(bytes)
}
