//! Loaders for problem directories. A loader turns a directory into a
//! [`ProblemSpec`](crate::spec::ProblemSpec).
//!
//! Only this module knows how a format names its files and settings. To add a format, write a
//! loader and add a row to the table in `formats.rs`.

pub mod cph;
mod files;
mod formats;
mod kattis;
pub mod library;
mod listing;
pub mod named_roles;
mod remarks;

pub use formats::{is_package, load_package};
pub use listing::Listing;
pub use remarks::Remarks;
