//! Describes why a file cannot be read as part of a case.

use std::path::Path;
use std::{fs, io};

use crate::text::{Code, Diagnostic};

/// The reason why a file must not be opened.
#[derive(Clone, Copy, Debug)]
pub enum UnreadableReason {
    /// The file is a pipe, a device or a socket, so opening it could block for ever. A symbolic
    /// link inside a zip archive also has this reason.
    NotRegular,
    /// The file is a symbolic link whose target is missing, or that is part of a loop.
    DanglingLink,
    /// The operating system reported this error for the file.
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

    /// Returns the diagnostic that explains this reason to the user.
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

/// Returns the diagnostic for a file that could not be opened or read.
pub fn cannot_read(error: io::Error) -> Diagnostic {
    Diagnostic::new(
        Code::Unreadable,
        format!("the file cannot be read: {error}"),
        "check that it exists and that you have permission to read it",
    )
}
