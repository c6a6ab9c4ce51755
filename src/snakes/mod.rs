//! All that knows the game: reading and mending boards, proofs, pictures and known mistakes.

pub mod explain;
pub mod hunt;
mod input;
pub mod picture;
mod proof;
mod read;

use include_dir::{Dir, include_dir};

use crate::suite::SizeLimit;
pub use input::BoardFile;
pub use read::{fix_answer, fix_board, read_answer, wrong_output};

/// The largest file of a board or its answer.
pub const SIZE_LIMIT: SizeLimit =
    SizeLimit { bytes: 1 << 20, help: "a board takes under 200 bytes" };

/// The name and the contents of each file of the shipped suite, which the binary carries.
pub fn shipped() -> Vec<(&'static str, &'static [u8])> {
    static CASES: Dir = include_dir!("$CARGO_MANIFEST_DIR/cases");
    let files = CASES.dirs().flat_map(Dir::files);
    files.filter_map(|file| Some((file.path().to_str()?, file.contents()))).collect()
}
