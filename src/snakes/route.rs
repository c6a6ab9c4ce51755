//! The correct answer for a board, the route that shows it to be correct, and what the text drawing
//! and the picture of that route share.

use snakejudge::{Board, Move, Square};

use crate::text::words::pluralize;

/// A correct solution prints -1 if square 100 cannot be reached.
pub fn correct_answer(board: &Board) -> i64 {
    board.fewest_rolls().map_or(-1, |rolls| rolls as i64)
}

/// The highest square on which the player can stand between two rolls.
pub fn farthest_square(board: &Board) -> Square {
    board.reachable().last().unwrap_or(Square::START)
}

pub fn justify_answer(board: &Board) -> String {
    let Some(route) = board.route() else {
        let farthest = farthest_square(board);
        return format!("no route reaches 100: the player gets no further than {farthest}");
    };
    let rolls = pluralize(route.moves().len(), "roll");
    let mut text = format!("the shortest route takes {rolls}: {}", Square::START);
    for step in route.moves() {
        text += &format!(" → {}", step.landed());
        if step.to() != step.landed() {
            text += &format!(" {}", jump_label(step.landed(), step.to()));
        }
    }
    text
}

pub fn jump_label(start: Square, end: Square) -> String {
    format!("{}{end}", if end > start { '↑' } else { '↓' })
}

/// The number of rows in a drawing, and also of columns.
pub const GRID_SIZE: u8 = 10;

/// Returns the row and the column, counted from the top left. As on a real board, square 1 is at the
/// bottom left, and each row runs in the opposite direction to the row below it.
pub fn grid_position(square: Square) -> (u8, u8) {
    let index = square.get() - 1;
    let (row_from_bottom, offset) = (index / GRID_SIZE, index % GRID_SIZE);
    let column = if row_from_bottom.is_multiple_of(2) { offset } else { GRID_SIZE - 1 - offset };
    (GRID_SIZE - 1 - row_from_bottom, column)
}

pub fn all_squares() -> impl Iterator<Item = Square> {
    (Square::START.get()..=Square::GOAL.get()).filter_map(Square::new)
}

/// The route to show on a drawing of a board. It is a shortest route to square 100 or, if there
/// is none, to the farthest square that the player can reach.
pub struct BestRoute {
    pub moves: Vec<Move>,
    pub headline: String,
}

impl BestRoute {
    pub fn find(board: &Board) -> BestRoute {
        let farthest = farthest_square(board);
        let moves =
            board.route_to(farthest).map(|route| route.moves().to_vec()).unwrap_or_default();

        let rolls = pluralize(moves.len(), "roll");
        let headline = if farthest == Square::GOAL {
            format!("From 1 to 100 in {rolls}")
        } else {
            format!("100 cannot be reached: the player gets as far as {farthest}, in {rolls}")
        };
        BestRoute { moves, headline }
    }

    pub fn visits(&self, square: Square) -> bool {
        square == Square::START
            || self.moves.iter().any(|step| step.landed() == square || step.to() == square)
    }

    /// The first roll is number 1.
    pub fn roll_landing_on(&self, square: Square) -> Option<usize> {
        self.moves.iter().position(|step| step.landed() == square).map(|index| index + 1)
    }
}
