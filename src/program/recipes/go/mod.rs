//! Builds Go source.

mod packages;
mod recipe;
mod toolchain;

pub use recipe::build;
