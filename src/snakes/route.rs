//! The correct answer for a board, and the route that shows it to be correct.

use std::cmp::Ordering;

use snakejudge::{Board, Move, Route, Square};

use crate::text::words::pluralize;

/// Returns the number that a correct solution prints: the fewest rolls that reach square 100, or
/// -1 if it cannot be reached.
pub fn correct_answer(board: &Board) -> i64 {
    board.fewest_rolls().map_or(-1, |rolls| rolls as i64)
}

/// Returns the highest square on which the player can stand between two rolls.
pub fn farthest_square(board: &Board) -> Square {
    board.reachable().last().unwrap_or(Square::START)
}

/// Returns a sentence that shows why the board's answer is correct. It gives a shortest route or,
/// if there is none, the square where the player gets stuck.
pub fn justify_answer(board: &Board) -> String {
    let Some(route) = board.route() else {
        let farthest = farthest_square(board);
        return format!("no route reaches 100: the player gets no further than {farthest}");
    };
    let rolls = pluralize(route.moves().len(), "roll");
    format!("the shortest route takes {rolls}: {}", format_route(&route))
}

/// Formats a route on one line, such as "1 → 2 ↑60 → 61 ↓20 → 21 ↑99 → 100".
fn format_route(route: &Route) -> String {
    let mut text = Square::START.to_string();
    for step in route.moves() {
        text += &format!(" → {}", step.landed());
        match step.to().cmp(&step.landed()) {
            Ordering::Greater => text += &format!(" ↑{}", step.to()),
            Ordering::Less => text += &format!(" ↓{}", step.to()),
            Ordering::Equal => {}
        }
    }
    text
}

/// The route to show on a drawing of a board. It is a shortest route to square 100 or, if there
/// is none, to the farthest square that the player can reach.
pub struct BestRoute {
    /// The rolls, in order.
    pub moves: Vec<Move>,
    /// A title that says where the route ends and how many rolls it takes.
    pub headline: String,
}

impl BestRoute {
    /// Finds the route to show for `board`.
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

    /// Returns true if the route starts on `square`, lands on it, or jumps to it.
    pub fn visits(&self, square: Square) -> bool {
        square == Square::START
            || self.moves.iter().any(|step| step.landed() == square || step.to() == square)
    }

    /// Returns the number of the roll that lands on `square`, if any. The first roll is number 1.
    pub fn roll_landing_on(&self, square: Square) -> Option<usize> {
        self.moves.iter().position(|step| step.landed() == square).map(|index| index + 1)
    }
}
