//! The game as the harness sees it: bytes in, bytes out.

use snakejudge::Board;

use super::proof::proof;
use super::read::{answer_of, read_board};
use crate::text::Reading;
use crate::text::words::count;

/// What one input file holds.
#[derive(Clone, Debug)]
pub struct Input(pub(super) Board);

impl Input {
    /// The value is `None` exactly when a finding is of the kind that gives no answer.
    pub fn read(bytes: &[u8]) -> Reading<Option<Input>> {
        read_board(bytes).map(|board| board.map(Input))
    }

    pub fn boards(&self) -> &[Board] {
        std::slice::from_ref(&self.0)
    }

    /// The file in clean form.
    pub fn text(&self) -> Vec<u8> {
        self.0.to_string().into_bytes()
    }

    /// What a right solution prints.
    pub fn answer(&self) -> Vec<u8> {
        format!("{}\n", answer_of(&self.0)).into_bytes()
    }

    pub fn proof(&self) -> String {
        proof(&self.0)
    }

    /// Such as "3 jumps".
    pub fn size(&self) -> String {
        count(self.0.jumps().len(), "jump")
    }

    pub fn fingerprint(&self) -> Box<[u8]> {
        fingerprint(&self.0)
    }
}

/// What two boards share if they have the same jumps, in any order.
pub(super) fn fingerprint(board: &Board) -> Box<[u8]> {
    let mut jumps = board.jumps().to_vec();
    jumps.sort_unstable();
    jumps.dedup();
    jumps.iter().flat_map(|jump| [jump.start().get(), jump.end().get()]).collect()
}
