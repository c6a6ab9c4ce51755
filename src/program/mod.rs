//! Builds programs and runs them under a judge's time, memory and output limits.
//!
//! A program may be a solution, or a helper program such as a checker or a validator. It goes
//! through three stages:
//!
//! 1. The user names it with a [`Source`]: a file, a directory or a command line.
//! 2. [`BuildOptions::prepare`] builds it if necessary and returns a [`Program`]. The table of
//!    languages is in `language.rs`, the build steps for each language are in `recipes/`, and
//!    finished builds are kept by `cache.rs`. `inputs.rs` explains how a build knows its files.
//! 3. [`Runner::run`] runs the `Program` on one input and reports any [`RunFailure`]. A solution
//!    or a helper program starts in a private directory, as `sandbox.rs` describes.

mod active_builds;
mod build_options;
mod build_request;
mod bundle;
pub mod cache;
mod compiler_warnings;
mod directory;
mod encoding_note;
mod errors;
mod executable;
mod execution;
mod file_io_hint;
mod input_log;
mod inputs;
mod interaction;
mod language;
mod launcher;
mod limits;
mod output_cache;
mod prepare;
mod prepared;
mod private_directory;
mod recipes;
mod run_request;
mod runner;
mod sandbox;
mod shim;
mod snapshot;
mod source;
mod submission;
mod tool;
mod unpacked;
mod util;

pub use active_builds::observe_builds;
pub use build_options::{BuildOptions, ProgramDeclaration};
pub use directory::list_visible_files;
pub use errors::MissingToolchain;
pub use errors::{MachineError, is_machine_error};
pub use execution::RunFailure;
pub use execution::{DENIAL_ADVICE, Execution, OutputOrigin};
pub use input_log::InputLog;
pub use language::Language;
pub use limits::{LanguageLimits, Limit, RequestedLimits};
pub use output_cache::OutputCache;
pub use prepared::{Program, Pypy};
pub use recipes::{SourceUse, classify_sources};
pub use run_request::FileNames;
pub use run_request::{Channel, Interactor, RunRequest};
pub use runner::Runner;
pub use source::Source;
pub use submission::Submission;
pub use unpacked::{UnpackedArchive, UnpackedTotals};
