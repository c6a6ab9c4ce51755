//! Telling when two boards are the same.

use snakejudge::{Board, Jump};

/// What two boards share if they have the same jumps, in any order.
#[derive(PartialEq, Eq, Hash)]
pub struct JumpSet(Box<[Jump]>);

impl JumpSet {
    pub fn of(board: &Board) -> JumpSet {
        let mut jumps = board.jumps().to_vec();
        jumps.sort_unstable();
        jumps.dedup();
        JumpSet(jumps.into())
    }
}
