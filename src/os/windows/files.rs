//! File operations that the standard library does not offer in a portable form, for Windows.
//!
//! Several of them exist only because Unix needs them. See `unix/files.rs` for their purpose.

use std::fs::{self, File, Metadata};
use std::io;
use std::os::windows::io::AsRawHandle;
use std::path::{self, Path, PathBuf};

use windows_sys::Win32::Storage::FileSystem::{
    BY_HANDLE_FILE_INFORMATION, GetFileInformationByHandle,
};

use crate::os::file_stamp::FileStamp;

/// Returns `usize::MAX`, because Windows has no practical limit on the number of open files.
pub fn open_file_limit() -> usize {
    usize::MAX
}

/// Does nothing, because a new file inherits its permissions from its directory.
pub fn copy_owner(_file: &File, _original: &Metadata) {}

pub fn default_cache_directory() -> Option<PathBuf> {
    std::env::var_os("LOCALAPPDATA").map(PathBuf::from)
}

/// Creates a directory and its missing parents. Inside a user's profile, they are already private.
pub fn create_private_directory(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)
}

/// Returns true if `directory` exists. Free space is not checked on Windows.
pub fn is_usable_for_builds(directory: &Path) -> bool {
    directory.is_dir()
}

/// Opens a file for reading. `_directory` is always `None`, because [`open_directory`] never
/// returns a handle.
pub fn open_nonblocking(_directory: Option<&File>, path: &Path) -> io::Result<File> {
    File::open(path)
}

/// Returns `None`, because on Windows the judge always opens files by their whole path.
pub fn open_directory(_path: &Path) -> Option<File> {
    None
}

/// Returns true if `path` names a device such as `NUL` or `CON`, which exist in every directory.
pub fn is_device(path: &Path) -> bool {
    const DEVICE_PREFIX: &[u8] = br"\\.\";

    path::absolute(path)
        .is_ok_and(|absolute| absolute.as_os_str().as_encoded_bytes().starts_with(DEVICE_PREFIX))
}

/// Returns `path` in the `\\?\` form, or unchanged if its parent directory cannot be resolved.
///
/// Only that form may be longer than 260 characters. The standard library converts paths by
/// itself, but the `tempfile` crate does not.
pub fn extended_length_path(path: &Path) -> PathBuf {
    // The file may not exist yet, so only its parent is resolved. Starting from "." gives a bare
    // file name a parent.
    if let Some(parent) = Path::new(".").join(path).parent()
        && let Ok(extended_parent) = parent.canonicalize()
        && let Some(file_name) = path.file_name()
    {
        extended_parent.join(file_name)
    } else {
        path.to_owned()
    }
}

#[expect(unsafe_code, reason = "The standard library has no stable link count on Windows.")]
pub fn has_hard_links(path: &Path) -> bool {
    let Ok(file) = File::open(path) else { return false };
    let mut information = BY_HANDLE_FILE_INFORMATION::default();
    // SAFETY: The handle is open, and the pointer refers to a live value of the type that the call
    // writes.
    unsafe { GetFileInformationByHandle(file.as_raw_handle(), &mut information) };
    information.nNumberOfLinks > 1
}

/// Does nothing. On Windows, the judge keeps a slow disk busy only by reading on more threads.
pub fn read_ahead(_open: impl FnOnce() -> io::Result<File>, _bytes: u64) {}

/// Does nothing, because Windows ignores the read-only attribute of a directory.
pub fn unlock_directory(_directory: &Path) -> io::Result<()> {
    Ok(())
}

/// FAT does not update the times of a directory, so its entries must always be listed.
pub fn seal_directory(_directory: &Path) -> Option<FileStamp> {
    None
}

/// Windows has no `/dev`.
pub fn link_to_devices(_directory: &Path) -> io::Result<()> {
    Ok(())
}
