//! A user's solution: building it, and running it under a judge's limits.

mod build_options;
mod build_request;
mod bundle;
mod cache;
mod directory;
mod executable;
mod file_io_hint;
mod language;
mod limits;
mod os_strings;
mod prepare;
mod prepared;
mod recipes;
mod run_failure;
mod run_request;
mod runnable;
mod runner;
mod source;
mod tool;
mod tool_output;

pub use build_options::BuildOptions;
pub use directory::{files_in, solutions_in};
pub use language::Language;
pub use limits::Limits;
pub use prepared::Program;
pub use run_failure::RunFailure;
pub use run_request::RunRequest;
pub use runner::Runner;
pub use source::Source;
pub use tool::MissingToolchain;
