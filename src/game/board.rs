//! Defines a board, which keeps its jumps both in input order and in a table indexed by square.

use std::fmt;

use super::square::{Jump, SQUARE_TABLE_LENGTH, Square};

/// The number of jumps that a board stores without allocating. Every valid board fits.
const INLINE_CAPACITY: usize = 2 * Board::MAX_PER_KIND;

/// A board that can be played, even if it breaks the problem's rules.
///
/// On a board that breaks the rules, a jump always leads from its start to its end, whether it was
/// listed as a ladder or as a snake. Jumps do not chain: if one jump ends where another starts, the
/// player stays there, because only a roll triggers a jump.
///
/// `Display` writes the board in the problem's input format: a line `N M`, and then one line for
/// each ladder and each snake.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    /// The ladders, followed by the snakes.
    jumps: JumpList,
    ladder_count: usize,
    /// The end of the jump that starts on each square. Only the entries for squares in
    /// `jump_starts` are meaningful.
    jump_ends: [Square; SQUARE_TABLE_LENGTH],
    /// The set of squares on which a jump starts.
    pub(super) jump_starts: u128,
    /// The answer. It is computed once, because both validation and judging need it.
    pub(super) fewest_rolls: Option<u8>,
}

/// A list of jumps that allocates only if it is longer than the problem's rules allow.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum JumpList {
    Inline { jumps: [Jump; INLINE_CAPACITY], length: usize },
    Heap(Vec<Jump>),
}

impl JumpList {
    fn concat(ladders: &[Jump], snakes: &[Jump]) -> JumpList {
        let length = ladders.len() + snakes.len();
        if length > INLINE_CAPACITY {
            return JumpList::Heap([ladders, snakes].concat());
        }

        let placeholder = Jump::new(Square::START, Square::START);
        let mut jumps = [placeholder; INLINE_CAPACITY];
        jumps[..ladders.len()].copy_from_slice(ladders);
        jumps[ladders.len()..length].copy_from_slice(snakes);
        JumpList::Inline { jumps, length }
    }

    fn as_slice(&self) -> &[Jump] {
        match self {
            JumpList::Inline { jumps, length } => &jumps[..*length],
            JumpList::Heap(jumps) => jumps,
        }
    }
}

impl Board {
    /// The maximum number of ladders on a valid board, which is also the maximum number of snakes.
    pub const MAX_PER_KIND: usize = 15;

    /// Creates a board with these jumps. Use [`Board::violations`] to check it against the rules.
    ///
    /// # Errors
    ///
    /// Returns a [`Conflict`] if two different jumps start on the same square.
    pub fn new(ladders: &[Jump], snakes: &[Jump]) -> Result<Board, Conflict> {
        let jumps = JumpList::concat(ladders, snakes);
        let mut jump_ends = [Square::START; SQUARE_TABLE_LENGTH];
        let mut jump_starts = 0;
        for (index, jump) in jumps.as_slice().iter().enumerate() {
            let start = jump.start();
            let is_start_used = jump_starts & start.bit() != 0;
            if is_start_used && jump_ends[start.index()] != jump.end() {
                let earlier = jumps.as_slice().iter().take_while(|it| it.start() != start).count();
                return Err(Conflict { jump: index, earlier });
            }
            jump_ends[start.index()] = jump.end();
            jump_starts |= start.bit();
        }

        let mut board = Board {
            jumps,
            ladder_count: ladders.len(),
            jump_ends,
            jump_starts,
            fewest_rolls: None,
        };
        board.fewest_rolls = board.compute_fewest_rolls();
        Ok(board)
    }

    /// Returns the ladders followed by the snakes. [`Conflict`] and [`Violation`](crate::Violation)
    /// identify a jump by its index in this slice.
    pub fn jumps(&self) -> &[Jump] {
        self.jumps.as_slice()
    }

    /// Returns the jumps that were listed as ladders.
    pub fn ladders(&self) -> &[Jump] {
        &self.jumps()[..self.ladder_count]
    }

    /// Returns the jumps that were listed as snakes.
    pub fn snakes(&self) -> &[Jump] {
        &self.jumps()[self.ladder_count..]
    }

    /// Returns where the player stands after a roll lands on `landed`. That is the end of the jump
    /// that starts there, or `landed` itself if no jump does.
    pub fn destination(&self, landed: Square) -> Square {
        if self.jump_starts & landed.bit() == 0 { landed } else { self.jump_ends[landed.index()] }
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} {}", self.ladders().len(), self.snakes().len())?;
        for jump in self.jumps() {
            writeln!(f, "{} {}", jump.start(), jump.end())?;
        }
        Ok(())
    }
}

/// The error for a board on which two different jumps start on the same square. Such a board cannot
/// be played, because the result of landing on that square is undefined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the jumps at index {earlier} and {jump} start on the same square")]
pub struct Conflict {
    jump: usize,
    earlier: usize,
}

impl Conflict {
    /// Returns the index of the later jump, counting the ladders first and then the snakes.
    pub fn jump(&self) -> usize {
        self.jump
    }

    /// Returns the index of the earlier jump, counting the ladders first and then the snakes.
    pub fn earlier(&self) -> usize {
        self.earlier
    }
}
