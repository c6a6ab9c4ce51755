//! The result of building a source file.

use std::ffi::OsString;

use super::cache::Artifact;
use crate::os::EnvVar;

/// A command, and what it needs while it runs.
#[derive(Default)]
pub struct Runnable {
    pub words: Vec<OsString>,
    pub env: Vec<EnvVar>,
    pub artifact: Option<Artifact>,
    /// The same runtime with nothing to do. If that fails too, a crash is not the program's.
    pub runtime_check: Option<Vec<OsString>>,
    pub notes: Vec<String>,
}

impl Runnable {
    pub fn new(words: Vec<OsString>, artifact: Artifact) -> Runnable {
        Runnable { words, artifact: Some(artifact), ..Runnable::default() }
    }
}
