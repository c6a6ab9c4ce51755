//! Breadth-first searches that mishandle exactly one square.

use std::ops::RangeInclusive;

use snakejudge::Board;

use crate::snakes::mistakes::search::{GOAL, Roll, rolls_from, solve_with_moves};

/// A way to mishandle one square.
#[derive(Clone, Copy, Debug)]
pub enum SquareSlip {
    /// No roll can land on the square.
    NoLanding,
    /// No roll can land on the square, unless a jump starts there.
    NoPlainLanding,
    /// A roll is discarded if it takes a jump that starts on the square.
    NoJumpFrom,
    /// A roll is discarded if it takes a jump that ends on the square.
    NoJumpTo,
    /// No roll is made from the square.
    NeverExpanded,
    /// The player stays on the square instead of taking the jump that starts there.
    IgnoresJumpFrom,
    /// The player stays where the roll lands instead of taking a jump that ends on the square.
    IgnoresJumpTo,
}

impl SquareSlip {
    pub const ALL: [SquareSlip; 7] = [
        SquareSlip::NoLanding,
        SquareSlip::NoPlainLanding,
        SquareSlip::NoJumpFrom,
        SquareSlip::NoJumpTo,
        SquareSlip::NeverExpanded,
        SquareSlip::IgnoresJumpFrom,
        SquareSlip::IgnoresJumpTo,
    ];

    /// Returns the squares on which the slip can change the answer for a valid board.
    pub fn harmful_squares(self) -> RangeInclusive<usize> {
        match self {
            SquareSlip::NoLanding | SquareSlip::NoPlainLanding => 2..=GOAL,
            SquareSlip::NeverExpanded | SquareSlip::IgnoresJumpTo => 2..=99,
            // If a snake starts on 99, one of the squares 94 to 98 starts none. A roll that can
            // land on 99 can land there or on 100 instead, which is at least as good.
            SquareSlip::NoJumpFrom | SquareSlip::IgnoresJumpFrom => 2..=98,
            // The first roll reaches the squares up to 7 without a jump.
            SquareSlip::NoJumpTo => 8..=99,
        }
    }

    /// Solves the board with this slip on `square`.
    pub fn solve(self, square: usize, board: &Board) -> Option<usize> {
        solve_with_moves(|from| {
            rolls_from(board, from).filter_map(move |roll| self.end_of(roll, square))
        })
    }

    /// Returns the square on which a roll ends with this slip on `square`, or `None` if the roll
    /// is discarded.
    fn end_of(self, roll: Roll, square: usize) -> Option<usize> {
        let jumps_to_square = roll.takes_jump() && roll.end == square;
        match self {
            SquareSlip::NoLanding if roll.landed == square => None,
            SquareSlip::NoPlainLanding if roll.landed == square && !roll.takes_jump() => None,
            SquareSlip::NoJumpFrom if roll.landed == square && roll.takes_jump() => None,
            SquareSlip::NoJumpTo if jumps_to_square => None,
            SquareSlip::NeverExpanded if roll.landed - roll.face == square => None,
            SquareSlip::IgnoresJumpFrom if roll.landed == square => Some(roll.landed),
            SquareSlip::IgnoresJumpTo if jumps_to_square => Some(roll.landed),
            _ => Some(roll.end),
        }
    }
}
