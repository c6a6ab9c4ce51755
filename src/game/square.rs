//! Defines squares, and the jumps (ladders and snakes) between them.
//!
//! Inside this crate, a set of squares is a `u128` in which bit `n` stands for square `n`.

use std::fmt;

/// The length of an array that is indexed by square number. Index 0 is unused.
pub(super) const SQUARE_TABLE_LENGTH: usize = 101;

/// A square of the board, numbered from 1 to 100.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u8);

impl Square {
    /// Square 1, where the player starts.
    pub const START: Square = Square(1);
    /// Square 100, where the game is won.
    pub const GOAL: Square = Square(100);

    /// Returns the square with this number, or `None` if the number is not from 1 to 100.
    pub const fn new(number: u8) -> Option<Square> {
        match number {
            1..=100 => Some(Square(number)),
            _ => None,
        }
    }

    /// Returns the square's number.
    pub const fn get(self) -> u8 {
        self.0
    }

    /// Returns this square's index in an array of [`SQUARE_TABLE_LENGTH`] elements.
    pub(super) const fn index(self) -> usize {
        self.0 as usize
    }

    /// Returns the set that contains only this square.
    pub(crate) const fn bit(self) -> u128 {
        1 << self.0
    }

    /// Iterates over the squares in a set, in ascending order.
    pub(crate) fn iter_set(mut set: u128) -> impl Iterator<Item = Square> {
        std::iter::from_fn(move || {
            // An empty set has 128 trailing zeros, which is not a square and ends the iteration.
            let square = Square::new(set.trailing_zeros() as u8)?;
            // Clear the lowest set bit.
            set &= set - 1;
            Some(square)
        })
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A ladder or a snake.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Jump {
    start: Square,
    end: Square,
}

impl Jump {
    /// Creates a jump between any two squares. Use [`Board::violations`](crate::Board::violations)
    /// to find out whether the rules allow it.
    pub const fn new(start: Square, end: Square) -> Jump {
        Jump { start, end }
    }

    /// Returns the square where the jump starts: the foot of a ladder or the head of a snake.
    pub const fn start(self) -> Square {
        self.start
    }

    /// Returns the square that the jump takes the player to.
    pub const fn end(self) -> Square {
        self.end
    }
}
