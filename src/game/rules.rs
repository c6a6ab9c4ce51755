//! Checks a board against the constraints in the problem statement.

use super::board::Board;
use super::square::{SQUARE_TABLE_LENGTH, Square};

/// A rule that a board breaks. The `jump` and `earlier` fields are indices into [`Board::jumps`].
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
        /// The jump that breaks the rule.
        jump: usize,
    },
    /// A jump starts or ends on square 1 or 100.
    #[non_exhaustive]
    ReservedSquare {
        /// The jump that breaks the rule.
        jump: usize,
        /// The reserved square that it uses, which is 1 or 100.
        square: Square,
    },
    /// A jump starts or ends on a square that an earlier one uses.
    #[non_exhaustive]
    SharedSquare {
        /// The jump that breaks the rule.
        jump: usize,
        /// The first jump that uses the square.
        earlier: usize,
        /// The square that both jumps use.
        square: Square,
    },
    /// Square 100 cannot be reached.
    Unreachable,
}

impl Board {
    /// Returns every rule that the board breaks. The list is empty for a valid board.
    pub fn violations(&self) -> Vec<Violation> {
        let mut violations = Vec::new();
        let allowed_counts = 1..=Board::MAX_PER_KIND;
        if !allowed_counts.contains(&self.ladders().len()) {
            violations.push(Violation::LadderCount);
        }
        if !allowed_counts.contains(&self.snakes().len()) {
            violations.push(Violation::SnakeCount);
        }

        if !self.all_jumps_are_valid() {
            self.push_jump_violations(&mut violations);
        }
        if self.fewest_rolls().is_none() {
            violations.push(Violation::Unreachable);
        }
        violations
    }

    /// Returns true if every jump goes in the right direction and no square is used twice. This is
    /// a fast path, which lets valid boards skip [`Board::push_jump_violations`].
    fn all_jumps_are_valid(&self) -> bool {
        // Squares 1 and 100 count as used, so a jump that touches either is seen as a repeat.
        let mut used_squares = Square::START.bit() | Square::GOAL.bit();
        for jump in self.jumps() {
            used_squares |= jump.start().bit() | jump.end().bit();
        }
        let count_if_distinct = 2 + 2 * self.jumps().len();

        used_squares.count_ones() as usize == count_if_distinct
            && self.ladders().iter().all(|ladder| ladder.start() < ladder.end())
            && self.snakes().iter().all(|snake| snake.start() > snake.end())
    }

    /// Appends the violations of each jump, in input order.
    fn push_jump_violations(&self, violations: &mut Vec<Violation>) {
        let mut first_jump_on_square = [None; SQUARE_TABLE_LENGTH];
        for (index, jump) in self.jumps().iter().enumerate() {
            let start = jump.start();
            let end = jump.end();
            let is_ladder = index < self.ladders().len();
            let has_right_direction = if is_ladder { start < end } else { start > end };
            if !has_right_direction {
                violations.push(Violation::Direction { jump: index });
            }

            // A jump from a square to itself must not be reported as sharing that square.
            let squares: &[Square] = if start == end { &[start] } else { &[start, end] };
            for &square in squares {
                if square == Square::START || square == Square::GOAL {
                    violations.push(Violation::ReservedSquare { jump: index, square });
                } else if let Some(earlier) = first_jump_on_square[square.index()] {
                    violations.push(Violation::SharedSquare { jump: index, earlier, square });
                } else {
                    first_jump_on_square[square.index()] = Some(index);
                }
            }
        }
    }
}
