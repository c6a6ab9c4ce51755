//! All that knows the game: reading and mending boards, proofs, pictures and known mistakes.

mod board_file;
pub mod explain;
pub mod hunt;
pub mod picture;
mod read;
mod route;

use include_dir::{Dir, include_dir};

use crate::suite::SizeLimit;
pub use board_file::BoardFile;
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
