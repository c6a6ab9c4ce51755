//! The loader for a directory in which the names of the files give their roles.
//!
//! The names are those of the testcase.ac repository, and a learner's directory with a few pairs
//! beside a source file is the simplest such directory.

mod load;
mod metadata;
mod roles;
mod solutions;

pub use load::{GENERATED_CASE_COUNT, is_case_directory, is_clearly_a_problem, load, stored_cases};
pub use roles::{Role, role_of};
pub use solutions::{DirectorySolutions, solutions};
