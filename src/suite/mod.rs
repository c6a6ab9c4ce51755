//! Finds, pairs, reads and writes the files of test cases.
//!
//! [`CaseQuery::find`] turns the paths on the command line into a [`Suite`] in three steps:
//!
//! 1. `find` and `find_in_archives` collect the files under those paths. They learn
//!    what a directory holds from the [`Inventory`], as every other part of a command does.
//! 2. `pair` matches each input with its expected output, using the naming rules in `layout`.
//! 3. `left_out` reports the files that belong to no case.
//!
//! [`CaseReader`] then reads the cases. [`CaseWriter`], [`export`] and [`mod@write`] write them.
//!
//! The *name* of a case file is its path as reached from the command line, stored as bytes with
//! `/` as the separator on every system. [`name_to_path`] converts a name to a path.

mod archive;
mod case;
mod case_guard;
mod case_reader;
mod case_writer;
mod collection;
pub mod export;
mod file_kind;
mod find;
mod find_in_archives;
mod inventory;
mod layout;
pub mod left_out;
mod listed_case;
mod natural_order;
mod pair;
mod paths;
mod protected_files;
mod query;
mod read;
mod secrets;
pub mod write;
mod zip;

pub use case::{Case, CaseFile, GeneratorCall};
pub use case_guard::CaseGuard;
pub use case_reader::{CaseReader, ReadError};
pub use case_writer::CaseWriter;
pub use collection::{Selection, Shard, Suite};
pub use file_kind::{
    CPH_DIRECTORY, FileKind, has_executable_magic, is_c_header, is_compiled_program, is_hidden,
    is_non_case_file, is_program, is_shell_script, is_unsupported_archive, is_zip,
    looks_like_source, path_kind,
};
pub use find_in_archives::BUILTIN_PREFIX;
pub use inventory::{BuiltinFile, Disk, Inventory, Listing, Visit};
pub use layout::{Layout, Layouts, is_case_file_name};
pub use listed_case::ListedCase;
pub use natural_order::NaturalOrder;
pub use paths::{
    canonical_path, collapse_dot_dot, directory_name, name_to_path, normalize, parent_directory,
    parent_of, without_dot,
};
pub use protected_files::{
    OutputOwners, Protected, ProtectedFiles, ReportSignature, is_earlier_report,
};
pub use query::{ATTACHED_FILES_EXTENSION, CaseQuery};
pub use read::{
    MAX_FILE_SIZE, MAX_SETTINGS_SIZE, SizeLimit, open_regular, read_limited, read_prefix,
};
pub use secrets::{LargeDirectories, Secrets};
pub use zip::{Inflater, Zip};
#[cfg(test)]
pub use {
    archive::Archive,
    inventory::{Entries, FileSystem, Subdirectory},
};
