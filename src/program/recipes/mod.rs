//! The recipes that turn a source file into a command, one for each language.
//!
//! Every recipe takes a `BuildRequest` and returns a `Program`. For an interpreted language, the
//! "build" is a syntax check. [`build`] chooses the recipe for a file.

mod c;
mod commands;
mod csharp;
mod dispatch;
mod entry_point;
mod go;
mod java;
mod libraries;
mod module_search;
mod node;
mod python;
mod ruby;
mod rust;
mod source_text;
mod tokens;

pub use c::ProgramFiles;
pub use dispatch::build;
pub use entry_point::{SourceUse, classify_sources};
pub use java::java_support_files;
pub use node::node_environment;
pub use python::looks_like_python_2;
