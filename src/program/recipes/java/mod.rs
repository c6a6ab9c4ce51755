//! Builds Java and Kotlin.

mod compilation;
mod outline;
mod recipe;
mod sources;

pub use recipe::{build, build_kotlin};
pub use sources::{java_has_entry_point, java_support_files};
