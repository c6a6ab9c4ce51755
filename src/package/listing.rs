//! Defines [`Listing`], the names in one directory.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Component, Path, PathBuf};

use crate::suite::{CPH_DIRECTORY, NaturalOrder, is_hidden};

/// The visible entries of a directory, in natural order. Making it opens no file, so that a search
/// of thousands of directories is quick.
pub struct Listing {
    /// The path without any `.` in it, so that cases have the same names as under a typed PATH.
    prefix: PathBuf,
    /// The entries that are not directories.
    pub files: Vec<OsString>,
    pub subdirectories: Vec<OsString>,
    /// Those of the subdirectories that are symbolic links.
    pub linked_subdirectories: Vec<OsString>,
    pub has_cph_directory: bool,
}

impl Listing {
    pub fn read(directory: &Path) -> io::Result<Listing> {
        let mut listing = Listing {
            prefix: directory.components().filter(|part| *part != Component::CurDir).collect(),
            files: Vec::new(),
            subdirectories: Vec::new(),
            linked_subdirectories: Vec::new(),
            has_cph_directory: false,
        };
        for entry in listing.directory().read_dir()? {
            let entry = entry?;
            let name = entry.file_name();
            let file_type = entry.file_type()?;
            let is_linked_directory = file_type.is_symlink() && entry.path().is_dir();
            if is_hidden(name.as_encoded_bytes()) {
                listing.has_cph_directory |= name == CPH_DIRECTORY && entry.path().is_dir();
            } else if is_linked_directory {
                listing.linked_subdirectories.push(name.clone());
                listing.subdirectories.push(name);
            } else if file_type.is_dir() {
                listing.subdirectories.push(name);
            } else {
                listing.files.push(name);
            }
        }
        for names in [&mut listing.files, &mut listing.subdirectories] {
            names.sort_unstable_by(|a, b| {
                NaturalOrder(a.as_encoded_bytes()).cmp(&NaturalOrder(b.as_encoded_bytes()))
            });
        }
        Ok(listing)
    }

    /// Returns the path of the directory.
    pub fn directory(&self) -> &Path {
        if self.prefix.as_os_str().is_empty() { Path::new(".") } else { &self.prefix }
    }

    /// Returns the path that the paths of the entries start with. It is empty for the current
    /// directory.
    pub fn prefix(&self) -> &Path {
        &self.prefix
    }

    /// Returns the path of an entry.
    pub fn path_of(&self, name: impl AsRef<Path>) -> PathBuf {
        self.prefix.join(name)
    }

    pub fn has_file(&self, name: impl AsRef<OsStr>) -> bool {
        self.files.iter().any(|file| file == name.as_ref())
    }
}
