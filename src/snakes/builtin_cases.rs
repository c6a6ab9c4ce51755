//! Embeds the `cases` directory in the binary.
//!
//! Cargo does not notice when a file is added to that directory. Touch this file to rebuild.

use include_dir::{Dir, include_dir};

use crate::suite::BuiltinFile;

static CASES: Dir = include_dir!("$CARGO_MANIFEST_DIR/cases");

/// Returns every file of the built-in cases, named by its path inside the `cases` directory.
pub fn builtin_case_files() -> Vec<BuiltinFile> {
    let files = CASES.dirs().flat_map(Dir::files);
    files
        .filter_map(|file| {
            Some(BuiltinFile { name: file.path().to_str()?, contents: file.contents() })
        })
        .collect()
}
