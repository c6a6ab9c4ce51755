//! Prepares Python source to run.

mod entry_point;
mod imports;
mod recipe;
mod version;

pub use entry_point::{has_entry_point, may_hide_entry_point};
pub use imports::module_paths;
pub use recipe::{build, python_environment};
pub use version::looks_like_python_2;
