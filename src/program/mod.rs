//! Builds programs and runs them under a judge's time, memory and output limits.
//!
//! A program may be a solution, or a helper program such as a checker or a validator.
//!
//! 1. The user names it with a [`Source`]: a file, a directory or a command line.
//! 2. [`BuildOptions::prepare`] builds it if necessary and returns a [`Program`]. The table of
//!    languages is in `language.rs`, the build steps for each language are in `recipes/`, and
//!    finished builds are kept by `cache.rs`. `inputs.rs` explains how a build knows its files.
//! 3. [`Runner::run`] runs the `Program` on one input and reports any [`RunFailure`]. A solution
//!    or a helper program starts in a private directory, as `sandbox.rs` describes.

mod build_options;
pub mod cache;
mod directory;
mod errors;
mod executable;
mod execution;
mod file_io_hint;
mod inputs;
mod interaction;
mod language;
mod launcher;
mod limits;
mod outline;
mod output_cache;
mod prepare;
mod prepared;
mod private_directory;
mod recipes;
mod run_request;
mod runner;
mod sandbox;
mod source;
mod tool;
mod unpacked;
mod util;

pub use build_options::{BuildOptions, ProgramDeclaration};
pub use directory::list_visible_files;
pub use errors::{MachineError, MissingToolchain, is_machine_error};
pub use execution::{DENIAL_ADVICE, Execution, OutputOrigin, RunFailure};
pub use inputs::InputLog;
pub use language::Language;
pub use limits::{Limit, RequestedLimits};
pub use outline::{SourceUse, classify_sources};
pub use output_cache::OutputCache;
pub use prepare::observe_builds;
pub use prepared::{Program, Pypy};
pub use run_request::{Channel, FileNames, Interactor, RunRequest};
pub use runner::Runner;
pub use source::{Source, Submission};
pub use unpacked::{UnpackedArchive, UnpackedTotals};
