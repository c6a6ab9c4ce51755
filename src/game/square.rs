//! Squares, and the jumps between them.

use std::fmt;

/// A square of the board, 1 to 100.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u8);

impl Square {
    /// Square 1, where the player starts.
    pub const START: Square = Square(1);
    /// Square 100, where the game is won.
    pub const GOAL: Square = Square(100);

    /// The square with this number, if the board has one.
    pub const fn new(number: u8) -> Option<Square> {
        match number {
            1..=100 => Some(Square(number)),
            _ => None,
        }
    }

    /// The square's number.
    pub const fn get(self) -> u8 {
        self.0
    }

    /// The set of only this square. In a set of squares, bit `n` stands for square `n`.
    pub(crate) const fn bit(self) -> u128 {
        1 << self.0
    }

    /// The squares of a set, in rising order.
    pub(crate) fn each_of(mut set: u128) -> impl Iterator<Item = Square> {
        std::iter::from_fn(move || {
            let square = Square::new(set.trailing_zeros() as u8)?;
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
    /// A jump between any two squares. [`Board::violations`](crate::Board::violations) says
    /// whether the rules allow it.
    pub const fn new(start: Square, end: Square) -> Jump {
        Jump { start, end }
    }

    /// The ladder's foot or the snake's head.
    pub const fn start(self) -> Square {
        self.start
    }

    /// Where the jump puts the player.
    pub const fn end(self) -> Square {
        self.end
    }
}
