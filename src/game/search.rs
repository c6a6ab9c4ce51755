//! Breadth-first search, a whole level at a time on 128-bit sets of squares.

use super::board::Board;
use super::square::Square;

/// Squares 1 to 100, as a set.
const ALL: u128 = (1 << 101) - 2;

/// One roll of the die.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    from: Square,
    landed: Square,
    to: Square,
}

impl Move {
    /// Where the player stood.
    pub fn from(self) -> Square {
        self.from
    }

    /// The face rolled, 1 to 6.
    pub fn die(self) -> u8 {
        self.landed.get() - self.from.get()
    }

    /// Where the roll landed.
    pub fn landed(self) -> Square {
        self.landed
    }

    /// Where the player stands afterwards: the end of a jump, or else where the roll landed.
    pub fn to(self) -> Square {
        self.to
    }
}

/// A shortest way from square 1 to some square. Which of several is not promised.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Route {
    moves: Vec<Move>,
}

impl Route {
    /// The rolls, in order.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }
}

impl Board {
    /// The fewest rolls that reach square 100, or `None` if it cannot be reached.
    pub fn fewest_rolls(&self) -> Option<usize> {
        self.rolls.map(usize::from)
    }

    pub(super) fn search(&self) -> Option<u8> {
        (0..)
            .zip(self.levels())
            .find(|(_, level)| level & Square::GOAL.bit() != 0)
            .map(|(rolls, _)| rolls)
    }

    /// A shortest route to square 100, or `None` if it cannot be reached.
    pub fn route(&self) -> Option<Route> {
        self.route_to(Square::GOAL)
    }

    /// A shortest route after which the player stands on `target`, if there is one.
    pub fn route_to(&self, target: Square) -> Option<Route> {
        let levels: Vec<u128> = self.levels().collect();
        let rolls = levels.iter().position(|level| level & target.bit() != 0)?;
        let mut moves = Vec::with_capacity(rolls);
        let mut to = target;
        for &level in levels[..rolls].iter().rev() {
            let step = Square::each_of(level)
                .flat_map(|from| self.moves_from(from))
                .filter(|step| step.to == to)
                .last()?;
            to = step.from;
            moves.push(step);
        }
        moves.reverse();
        Some(Route { moves })
    }

    /// The squares on which the player can stand between rolls, in rising order.
    pub fn reachable(&self) -> impl Iterator<Item = Square> + use<> {
        Square::each_of(self.levels().fold(0, |all, level| all | level))
    }

    fn moves_from(&self, from: Square) -> impl Iterator<Item = Move> {
        Square::each_of(one_roll(from.bit())).map(move |landed| Move {
            from,
            landed,
            to: self.destination(landed),
        })
    }

    /// The squares first reached after 0 rolls, after 1 roll, and so on.
    fn levels(&self) -> impl Iterator<Item = u128> {
        let mut seen = Square::START.bit();
        std::iter::successors(Some(seen), move |&level| {
            let landed = one_roll(level);
            let mut next = landed & !self.starts;
            for start in Square::each_of(landed & self.starts) {
                next |= self.destination(start).bit();
            }
            next &= !seen;
            seen |= next;
            (next != 0).then_some(next)
        })
    }
}

/// The squares on which one roll from any of `from` can land.
fn one_roll(from: u128) -> u128 {
    let one_or_two = from << 1 | from << 2;
    (one_or_two | one_or_two << 2 | one_or_two << 4) & ALL
}
