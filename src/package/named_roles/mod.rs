//! The loader for a directory in which the names of the files give their roles.
//!
//! The names are those of the testcase.ac repository, and a learner's directory with a few pairs
//! beside a source file is the simplest such directory.

mod load;
mod metadata;
mod roles;
mod solutions;

pub use load::{GENERATED_CASE_COUNT, case_directories, is_case_directory, load, stored_cases};
pub use metadata::FILE_NAME as METADATA_FILE;
pub use roles::{Role, is_source, programs_with, role_of, unnamed_sources};
pub use solutions::{DirectorySolutions, solutions};
