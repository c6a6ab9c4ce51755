//! Where each square lies when the board is drawn as a 10×10 grid.

use snakejudge::Square;

/// The number of rows, which is also the number of columns.
pub const GRID_SIZE: u8 = 10;

/// A place in the grid. Positions sort in reading order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct GridPosition {
    /// The row, counted from 0 at the top.
    pub row: u8,
    /// The column, counted from 0 at the left.
    pub column: u8,
}

impl GridPosition {
    /// Returns the position of `square`. As on a real board, square 1 is at the bottom left, and
    /// each row runs in the opposite direction to the row below it.
    pub fn of(square: Square) -> GridPosition {
        let index = square.get() - 1;
        let row_from_bottom = index / GRID_SIZE;
        let offset = index % GRID_SIZE;
        let runs_rightwards = row_from_bottom.is_multiple_of(2);
        GridPosition {
            row: GRID_SIZE - 1 - row_from_bottom,
            column: if runs_rightwards { offset } else { GRID_SIZE - 1 - offset },
        }
    }
}

/// Returns the squares from 1 to 100, in order.
pub fn all_squares() -> impl Iterator<Item = Square> {
    (Square::START.get()..=Square::GOAL.get()).filter_map(Square::new)
}
