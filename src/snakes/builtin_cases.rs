//! Embeds the `cases` directory in the binary.
//!
//! Cargo does not notice when a file is added to that directory. Touch this file to rebuild.

use include_dir::{Dir, include_dir};

static CASES: Dir = include_dir!("$CARGO_MANIFEST_DIR/cases");

/// Returns the name and the contents of every file of the built-in cases. A name is the file's
/// path inside the `cases` directory.
pub fn shipped() -> Vec<(&'static str, &'static [u8])> {
    let files = CASES.dirs().flat_map(Dir::files);
    files.filter_map(|file| Some((file.path().to_str()?, file.contents()))).collect()
}
