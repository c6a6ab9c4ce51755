//! Prepares JavaScript source to run with Node.js.

mod imports;
mod recipe;

pub use imports::find_imports;
pub use recipe::{build, node_environment, node_source_environment};
