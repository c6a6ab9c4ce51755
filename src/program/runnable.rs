//! Defines [`Runnable`], the result that every language's recipe returns.

use std::ffi::OsString;

use super::cache::Artifact;
use super::input_log::StampedFile;
use crate::os::EnvChange;

/// The command that starts a built program, and everything that it needs while it runs.
///
/// Adding limits and a name to this makes a [`Program`](super::prepared::Program).
#[derive(Default)]
pub struct Runnable {
    /// The executable, followed by its arguments.
    pub argv: Vec<OsString>,
    /// The environment variables to set or remove.
    pub env: Vec<EnvChange>,
    /// The user's files that the command reads again each time it runs. If one of them changes, the
    /// results would be those of two different programs, so the run stops.
    pub files_read_in_place: Vec<StampedFile>,
    /// The built files that the command needs. They may be deleted when this field is dropped.
    pub artifact: Option<Artifact>,
    /// A command that starts the language's runtime without the program. If this command fails
    /// too, a crash is not the program's fault.
    pub runtime_check: Option<Vec<OsString>>,
    /// Notes for the user about how the program was built.
    pub build_notes: Vec<String>,
}

impl Runnable {
    /// Creates a runnable whose command line, `argv`, uses the files in `artifact`.
    pub fn new(argv: Vec<OsString>, artifact: Artifact) -> Runnable {
        Runnable { argv, artifact: Some(artifact), ..Runnable::default() }
    }
}
