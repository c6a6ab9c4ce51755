//! The directories that solutions and helper programs start in.
//!
//! `link_plan` decides what a private directory holds, `private_directory` keeps it that way
//! between runs, and `relative_paths` lets a command work from there. `shared_files` notices
//! writes to the files that runs still have in common.

mod directory;
mod link_plan;
mod private_directory;
mod relative_paths;
mod shared_files;

pub use directory::WorkingDirectory;
