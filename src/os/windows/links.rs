//! The operations for keeping a directory of links, for Windows. See `unix/links.rs` for their
//! purpose.

use std::fs::{self, File};
use std::io;
use std::os::windows::ffi::OsStrExt;
use std::os::windows::fs::{OpenOptionsExt, symlink_dir, symlink_file};
use std::os::windows::io::AsRawHandle;
use std::path::Path;
use std::ptr;

use walkdir::WalkDir;
use windows_sys::Win32::Storage::FileSystem::{
    FILE_FLAG_BACKUP_SEMANTICS, FILE_FLAG_OPEN_REPARSE_POINT,
};
use windows_sys::Win32::System::IO::DeviceIoControl;

use super::ffi::check_success;
use crate::os::file_stamp::FileStamp;

/// A directory that cannot be linked is copied only if it has at most this many entries.
const MAX_COPIED_ENTRIES: usize = 1000;

/// Makes the file or directory `target`, which is an absolute path, available at `link`.
///
/// Symbolic links need a privilege that most users lack. A file then gets a hard link and a
/// directory a junction. Where the file system allows neither, they are copied.
pub fn create(target: &Path, link: &Path) -> io::Result<()> {
    // Wine reports success for a symbolic link that it has not made.
    let is_made = |result: io::Result<()>| result.is_ok() && link.is_symlink();
    if !target.is_dir() {
        if is_made(symlink_file(target, link)) {
            return Ok(());
        }
        return hard_link_or_copy(target, link);
    }

    if is_made(symlink_dir(target, link)) {
        return Ok(());
    }
    if is_made(create_junction(target, link)) && link.is_dir() {
        return Ok(());
    }
    // A failed junction leaves its directory behind.
    let _ = fs::remove_dir(link);
    copy_small_tree(target, link)
}

/// Does nothing, because Windows ignores the read-only attribute of a directory.
pub fn unlock_directory(_directory: &Path) -> io::Result<()> {
    Ok(())
}

/// Returns `None`. FAT does not update the times of a directory, and a copy can change without
/// its directory changing, so the entries themselves must be checked.
pub fn seal_directory(_directory: &Path) -> Option<FileStamp> {
    None
}

fn hard_link_or_copy(target: &Path, link: &Path) -> io::Result<()> {
    fs::hard_link(target, link).or_else(|_| fs::copy(target, link).map(drop))
}

fn copy_small_tree(source: &Path, destination: &Path) -> io::Result<()> {
    let entries: Vec<_> =
        WalkDir::new(source).into_iter().flatten().take(MAX_COPIED_ENTRIES + 1).collect();
    if entries.len() > MAX_COPIED_ENTRIES {
        return Err(io::Error::other("it cannot be linked, and is too large to copy"));
    }
    for entry in entries {
        let copy = destination.join(entry.path().strip_prefix(source).map_err(io::Error::other)?);
        if entry.path().is_dir() {
            fs::create_dir_all(copy)?;
        } else {
            hard_link_or_copy(entry.path(), &copy)?;
        }
    }
    Ok(())
}

#[expect(unsafe_code, reason = "The standard library has no stable way to create a junction.")]
fn create_junction(target: &Path, link: &Path) -> io::Result<()> {
    const FSCTL_SET_REPARSE_POINT: u32 = 0x0009_00A4;

    let data = mount_point_data(target)?;
    fs::create_dir(link)?;
    let directory = File::options()
        .write(true)
        .custom_flags(FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT)
        .open(link)?;
    let mut bytes_returned = 0;
    // SAFETY: The handle is open, the input pointer refers to as many bytes as are stated, there is
    // no output buffer, and the call is synchronous.
    check_success(unsafe {
        DeviceIoControl(
            directory.as_raw_handle(),
            FSCTL_SET_REPARSE_POINT,
            data.as_ptr().cast(),
            size_of_val(&data[..]) as u32,
            ptr::null_mut(),
            0,
            &mut bytes_returned,
            ptr::null_mut(),
        )
    })
}

/// Returns the `REPARSE_DATA_BUFFER` of a junction that leads to `target`, as 16-bit words.
fn mount_point_data(target: &Path) -> io::Result<Vec<u16>> {
    const IO_REPARSE_TAG_MOUNT_POINT: [u16; 2] = [0x0003, 0xA000];
    const RESERVED: u16 = 0;
    /// The size of the four fields that locate the names, and of the null after each name.
    const OVERHEAD_BYTES: u16 = 12;

    // A canonical path starts with `\\?\`, and the kernel's form of it with `\??\`.
    let mut name: Vec<u16> = target.canonicalize()?.as_os_str().encode_wide().collect();
    name[1] = b'?'.into();
    let name_bytes = u16::try_from(size_of_val(&name[..])).map_err(io::Error::other)?;

    let header = [name_bytes.saturating_add(OVERHEAD_BYTES), RESERVED];
    let name_offset_and_length = [0, name_bytes];
    let print_name_offset_and_length = [name_bytes.saturating_add(2), 0];
    Ok([
        &IO_REPARSE_TAG_MOUNT_POINT[..],
        &header,
        &name_offset_and_length,
        &print_name_offset_and_length,
        &name,
        &[0, 0],
    ]
    .concat())
}
