//! How the user names a program.

use std::path::PathBuf;

use crate::text::{path_to_name, shell};

/// How the user names a solution.
#[derive(Clone, PartialEq)]
pub enum Source {
    File(PathBuf),
    Command(String),
}

impl Source {
    pub fn name(&self) -> Vec<u8> {
        match self {
            Source::File(path) => path_to_name(path),
            Source::Command(line) => line.clone().into(),
        }
    }

    /// The file, or each word of the command that may name one.
    pub fn files(&self) -> Vec<PathBuf> {
        match self {
            Source::File(path) => vec![path.clone()],
            Source::Command(line) => {
                shell::split(line).into_iter().flatten().map(PathBuf::from).collect()
            }
        }
    }
}
