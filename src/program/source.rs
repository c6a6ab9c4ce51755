//! Defines [`Source`], which is how the user names a program before it is built.

use std::path::{Path, PathBuf};

use super::submission::Submission;
use crate::text::{path_to_name, shell};

/// A program as the user named it.
#[derive(Clone, PartialEq)]
pub enum Source {
    /// A source file, an executable, or a directory that holds the files of one program.
    Path(PathBuf),
    /// A command line. It is split into words as a shell would split it, but no shell is started.
    Command(String),
    Submitted(Submission),
    /// A student's directory or archive that has no program. The reason is safe to print.
    Missing {
        name: PathBuf,
        reason: String,
    },
}

impl Source {
    /// Returns the name that reports use for the program. Escape it before printing it.
    pub fn name(&self) -> Vec<u8> {
        match self {
            Source::Path(name)
            | Source::Submitted(Submission { name, .. })
            | Source::Missing { name, .. } => path_to_name(name),
            Source::Command(line) => line.clone().into(),
        }
    }

    /// Returns the path by which the user knows the program, which may lead into an archive.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Source::Path(path) => Some(path),
            Source::Submitted(file) => Some(&file.name),
            Source::Command(_) | Source::Missing { .. } => None,
        }
    }

    /// Returns true if there is no program.
    pub fn is_missing(&self) -> bool {
        matches!(self, Source::Missing { .. })
    }

    /// Returns the paths of the files that may be part of the program.
    ///
    /// For a command line this is every word, since any word may name a file. The paths need not
    /// exist.
    pub fn candidate_files(&self) -> Vec<PathBuf> {
        match self {
            Source::Path(path) => vec![path.clone()],
            Source::Submitted(file) => {
                file.name.ancestors().filter(|path| path.is_file()).map(Path::to_owned).collect()
            }
            Source::Missing { .. } => Vec::new(),
            Source::Command(line) => {
                let words = shell::split(line).unwrap_or_default();
                words.into_iter().map(PathBuf::from).collect()
            }
        }
    }
}
