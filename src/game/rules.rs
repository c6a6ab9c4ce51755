//! The rules that a valid board keeps.

use super::board::Board;
use super::square::Square;

/// A rule that a board breaks. `jump` and `earlier` index [`Board::jumps`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Violation {
    /// There are no ladders, or more than 15.
    LadderCount,
    /// There are no snakes, or more than 15.
    SnakeCount,
    /// A ladder does not go up, or a snake does not go down.
    #[non_exhaustive]
    Direction {
        /// The jump at fault.
        jump: usize,
    },
    /// A jump starts or ends on square 1 or 100.
    #[non_exhaustive]
    ReservedSquare {
        /// The jump at fault.
        jump: usize,
        /// Square 1 or 100.
        square: Square,
    },
    /// A jump starts or ends on a square that an earlier one uses.
    #[non_exhaustive]
    SharedSquare {
        /// The jump at fault.
        jump: usize,
        /// The first jump that uses the square.
        earlier: usize,
        /// The square they share.
        square: Square,
    },
    /// Square 100 cannot be reached.
    Unreachable,
}

impl Board {
    /// Every rule that the board breaks. A valid board gives an empty list.
    pub fn violations(&self) -> Vec<Violation> {
        let mut found = Vec::new();
        let allowed = 1..=Board::MAX_PER_KIND;
        if !allowed.contains(&self.ladders().len()) {
            found.push(Violation::LadderCount);
        }
        if !allowed.contains(&self.snakes().len()) {
            found.push(Violation::SnakeCount);
        }

        if !self.jumps_keep_the_rules() {
            self.list_faulty_jumps(&mut found);
        }
        if self.fewest_rolls().is_none() {
            found.push(Violation::Unreachable);
        }
        found
    }

    /// The quick test for the usual case: every jump goes its way, and each takes two free squares.
    fn jumps_keep_the_rules(&self) -> bool {
        let reserved = Square::START.bit() | Square::GOAL.bit();
        let used = self
            .jumps()
            .iter()
            .fold(reserved, |used, jump| used | jump.start().bit() | jump.end().bit());
        used.count_ones() as usize == 2 + 2 * self.jumps().len()
            && self.ladders().iter().all(|jump| jump.start() < jump.end())
            && self.snakes().iter().all(|jump| jump.start() > jump.end())
    }

    fn list_faulty_jumps(&self, found: &mut Vec<Violation>) {
        let mut first_user = [None; 101];
        for (jump, listed) in self.jumps().iter().enumerate() {
            let (start, end) = (listed.start(), listed.end());
            let is_ladder = jump < self.ladders().len();
            if start == end || (start < end) != is_ladder {
                found.push(Violation::Direction { jump });
            }
            for &square in &[start, end][..if start == end { 1 } else { 2 }] {
                let user = &mut first_user[usize::from(square.get())];
                if square == Square::START || square == Square::GOAL {
                    found.push(Violation::ReservedSquare { jump, square });
                } else if let Some(earlier) = *user {
                    found.push(Violation::SharedSquare { jump, earlier, square });
                } else {
                    *user = Some(jump);
                }
            }
        }
    }
}
