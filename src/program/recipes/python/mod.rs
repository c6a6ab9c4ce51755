//! Prepares Python source to run.

mod imports;
mod recipe;
mod version;

pub use recipe::{build, python_environment};
pub use version::looks_like_python_2;
