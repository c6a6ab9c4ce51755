//! Prepares Python source to run.

mod entry_point;
mod recipe;
mod version;

pub use entry_point::{has_entry_point, imported_words, may_hide_entry_point};
pub use recipe::{build, python_environment};
pub use version::looks_like_python_2;
