//! Builds Java and Kotlin.

mod compilation;
mod outline;
mod recipe;
mod sources;

pub use recipe::{build, build_kotlin};
pub use sources::java_support_files;
