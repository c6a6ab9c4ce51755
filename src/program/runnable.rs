//! The result of building a source file.

use std::ffi::OsString;

use super::cache::Built;
use crate::os::EnvVar;

/// A command, and what it needs while it runs.
#[derive(Default)]
pub struct Runnable {
    pub words: Vec<OsString>,
    pub env: Vec<EnvVar>,
    pub built: Option<Built>,
    /// The same runtime with nothing to do. If that fails too, a crash is not the program's.
    pub idle: Option<Vec<OsString>>,
    pub notes: Vec<String>,
}

impl Runnable {
    pub fn of(words: Vec<OsString>, built: Built) -> Runnable {
        Runnable { words, built: Some(built), ..Runnable::default() }
    }
}
