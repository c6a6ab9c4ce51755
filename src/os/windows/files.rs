//! What the standard library does not say of files, or do with them. See its namesake for Unix.

use std::fs::{self, File, Metadata};
use std::io;
use std::os::windows::io::AsRawHandle;
use std::path::{self, Path, PathBuf};

use windows_sys::Win32::Storage::FileSystem::{
    BY_HANDLE_FILE_INFORMATION, GetFileInformationByHandle,
};

/// A new file takes its rights from its folder.
pub fn keep_owner(_: &File, _: &Metadata) {}

pub fn cache_home() -> Option<PathBuf> {
    std::env::var_os("LOCALAPPDATA").map(PathBuf::from)
}

pub fn temp_directories() -> Vec<PathBuf> {
    vec![std::env::temp_dir()]
}

/// The folders under a user's own are private already.
pub fn create_private_directory(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)
}

pub fn can_hold_programs(directory: &Path) -> bool {
    directory.is_dir()
}

pub fn open_nonblocking(_: Option<&File>, path: &Path) -> io::Result<File> {
    File::open(path)
}

pub fn open_directory(_: &Path) -> Option<File> {
    None
}

/// `NUL` and `CON` are in every folder.
pub fn is_device(path: &Path) -> bool {
    path::absolute(path).is_ok_and(|path| path.as_os_str().as_encoded_bytes().starts_with(br"\\.\"))
}

/// Only this form may have over 260 characters, and `tempfile` does not make it by itself.
pub fn extended_length_path(path: &Path) -> PathBuf {
    let long =
        || Some(Path::new(".").join(path).parent()?.canonicalize().ok()?.join(path.file_name()?));
    long().unwrap_or_else(|| path.to_owned())
}

#[expect(unsafe_code, reason = "the standard library does not count links here")]
pub fn has_hard_links(path: &Path) -> bool {
    let mut about = BY_HANDLE_FILE_INFORMATION::default();
    // SAFETY: the pointer leads to a live value of the type that the call writes.
    let _ = File::open(path)
        .map(|file| unsafe { GetFileInformationByHandle(file.as_raw_handle(), &mut about) });
    about.nNumberOfLinks > 1
}

/// Here only more readers keep a disk busy.
pub fn read_ahead(_: impl FnOnce() -> io::Result<File>, _: u64) {}
