//! Finds shortest routes by breadth-first search.
//!
//! Each level of the search is a set of squares held in a `u128`, so a few bit shifts advance the
//! whole level by one roll.

use super::board::Board;
use super::square::Square;

/// The set of all squares, in which bits 1 to 100 are set.
const ALL_SQUARES: u128 = (1 << 101) - 2;

/// One turn of the game: a roll of the die, and the jump that follows it, if any.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    from: Square,
    landed: Square,
    to: Square,
}

impl Move {
    /// Returns the square where the player stood before the roll.
    pub fn from(self) -> Square {
        self.from
    }

    /// Returns the number that was rolled, from 1 to 6.
    pub fn die(self) -> u8 {
        self.landed.get() - self.from.get()
    }

    /// Returns the square where the roll landed, before any jump.
    pub fn landed(self) -> Square {
        self.landed
    }

    /// Returns the square where the player stands after the roll and any jump.
    pub fn to(self) -> Square {
        self.to
    }
}

/// A shortest route from square 1 to some square. If there are several, it is unspecified which
/// one is chosen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Route {
    moves: Vec<Move>,
}

impl Route {
    /// Returns the moves in the order that they are played.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }
}

impl Board {
    /// Returns the fewest rolls that reach square 100, or `None` if it cannot be reached.
    pub fn fewest_rolls(&self) -> Option<usize> {
        self.fewest_rolls.map(usize::from)
    }

    /// Runs the search whose result [`Board::fewest_rolls`] returns.
    pub(super) fn compute_fewest_rolls(&self) -> Option<u8> {
        for (rolls, level) in (0..).zip(self.levels()) {
            if level & Square::GOAL.bit() != 0 {
                return Some(rolls);
            }
        }
        None
    }

    /// Returns a shortest route to square 100, or `None` if it cannot be reached.
    pub fn route(&self) -> Option<Route> {
        self.route_to(Square::GOAL)
    }

    /// Returns a shortest route that leaves the player standing on `target`, or `None` if there is
    /// no such route.
    pub fn route_to(&self, target: Square) -> Option<Route> {
        let levels: Vec<u128> = self.levels().collect();
        let rolls = levels.iter().position(|level| level & target.bit() != 0)?;

        // Walk backwards from the target, taking one move from each earlier level.
        let mut moves = Vec::with_capacity(rolls);
        let mut current = target;
        for &level in levels[..rolls].iter().rev() {
            let step = Square::iter_set(level)
                .flat_map(|from| self.moves_from(from))
                .filter(|step| step.to == current)
                .last()?;
            current = step.from;
            moves.push(step);
        }
        moves.reverse();
        Some(Route { moves })
    }

    /// Iterates over the squares on which the player can stand between rolls, in ascending order.
    pub fn reachable(&self) -> impl Iterator<Item = Square> + use<> {
        Square::iter_set(self.levels().fold(0, |reached, level| reached | level))
    }

    /// Iterates over the legal moves from a square, in ascending order of the number rolled.
    fn moves_from(&self, from: Square) -> impl Iterator<Item = Move> {
        Square::iter_set(landing_squares(from.bit())).map(move |landed| Move {
            from,
            landed,
            to: self.destination(landed),
        })
    }

    /// Iterates over the levels of the search. Level `n` is the set of squares that the player
    /// first stands on after `n` rolls.
    fn levels(&self) -> impl Iterator<Item = u128> {
        let mut visited = Square::START.bit();
        // A jump that was taken on an earlier level can only lead to a visited square.
        let mut untaken_jumps = self.jump_starts;
        std::iter::successors(Some(visited), move |&level| {
            let landed = landing_squares(level);

            // The player stays on a square that has no jump, and otherwise follows the jump.
            let mut next_level = landed & !self.jump_starts;
            for start in Square::iter_set(landed & untaken_jumps) {
                next_level |= self.destination(start).bit();
            }

            untaken_jumps &= !landed;
            next_level &= !visited;
            visited |= next_level;
            (next_level != 0).then_some(next_level)
        })
    }
}

/// Returns the set of squares on which one roll can land, starting from any square in `from`.
fn landing_squares(from: u128) -> u128 {
    let after_1_or_2 = from << 1 | from << 2;
    let after_3_or_4 = after_1_or_2 << 2;
    let after_5_or_6 = after_1_or_2 << 4;
    (after_1_or_2 | after_3_or_4 | after_5_or_6) & ALL_SQUARES
}
