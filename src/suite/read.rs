//! Reads files without blocking on a pipe, and without letting endless input use up the memory.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use crate::os::files;
use crate::text::{Code, Diagnostic};

#[derive(Clone, Copy)]
pub struct SizeLimit {
    pub bytes: u64,
    /// The advice to show when a file is too large. It may be empty.
    pub help: &'static str,
}

/// No problem allows a larger case file than this.
pub const MAX_FILE_SIZE: SizeLimit = SizeLimit { bytes: 256 << 20, help: "" };

pub const MAX_SETTINGS_SIZE: SizeLimit = SizeLimit { bytes: 1 << 20, help: "" };

impl SizeLimit {
    pub(super) fn check(self, size: u64) -> Result<(), Diagnostic> {
        if size <= self.bytes {
            return Ok(());
        }
        let message = format!("the file is larger than {} MiB", self.bytes >> 20);
        Err(Diagnostic::new(Code::TooLarge, message, self.help))
    }
}

/// Opens a regular file, or any path under `/dev` or `/proc`.
///
/// Other special files are refused, because opening a named pipe blocks until it has a writer.
/// The pipes that a shell makes for `<(…)` already have one, and are under those two directories.
pub fn open_regular(path: &Path) -> io::Result<File> {
    if path.metadata()?.is_file() || path.starts_with("/dev") || path.starts_with("/proc") {
        File::open(path)
    } else if path.is_dir() {
        Err(io::Error::other("it is a directory"))
    } else {
        Err(io::Error::other("it is not a regular file"))
    }
}

/// Reads all of a stream, or fails as soon as it is longer than `limit`.
///
/// `stream` is the result of opening it, so that a failure to open becomes a diagnostic too.
pub fn read_limited(
    stream: io::Result<impl Read>,
    limit: SizeLimit,
) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::new();
    read_remainder(stream.map_err(cannot_read)?, &mut bytes, limit)?;
    Ok(bytes)
}

/// Appends the rest of a stream to `bytes`. The limit includes what `bytes` already contains.
pub fn read_remainder(
    stream: impl Read,
    bytes: &mut Vec<u8>,
    limit: SizeLimit,
) -> Result<(), Diagnostic> {
    // One byte more than the limit is enough to show that the stream is too long.
    let max_remainder = limit.bytes + 1 - bytes.len() as u64;
    stream.take(max_remainder).read_to_end(bytes).map_err(cannot_read)?;
    limit.check(bytes.len() as u64)
}

/// The result is empty if the file cannot be read.
pub fn read_prefix(path: &Path, length: u64) -> Vec<u8> {
    let mut prefix = Vec::new();
    if let Ok(file) = files::open_nonblocking(None, path) {
        let _ = file.take(length).read_to_end(&mut prefix);
    }
    prefix
}

/// The reason why a file must not be opened.
#[derive(Clone, Copy, Debug)]
pub enum UnreadableReason {
    /// The file is a pipe, a device or a socket, so opening it could block for ever. A symbolic
    /// link inside a zip archive also has this reason.
    NotRegular,
    DanglingLink,
    Io(io::ErrorKind),
}

impl UnreadableReason {
    /// Examines `path` without opening it. Returns `None` if it is a regular file.
    pub fn detect(path: &Path) -> Option<UnreadableReason> {
        match fs::metadata(path) {
            Ok(metadata) if metadata.is_file() => None,
            Ok(_) => Some(UnreadableReason::NotRegular),
            Err(error) if error.kind() != io::ErrorKind::PermissionDenied && path.is_symlink() => {
                Some(UnreadableReason::DanglingLink)
            }
            Err(error) => Some(UnreadableReason::Io(error.kind())),
        }
    }

    pub fn to_diagnostic(self) -> Diagnostic {
        match self {
            UnreadableReason::NotRegular => Diagnostic::new(
                Code::Unreadable,
                "this is not a regular file",
                "a case cannot be a pipe, a socket, a device, or a link inside an archive",
            ),
            UnreadableReason::DanglingLink => Diagnostic::new(
                Code::Unreadable,
                "the symbolic link is broken",
                "restore the file that it points to, or delete the link",
            ),
            UnreadableReason::Io(kind) => cannot_read(kind.into()),
        }
    }
}

pub fn cannot_read(error: io::Error) -> Diagnostic {
    Diagnostic::new(
        Code::Unreadable,
        format!("the file cannot be read: {error}"),
        "check that it exists and that you have permission to read it",
    )
}
