//! A board: its jumps in the order they were listed, and a table to look them up.

use std::fmt;

use super::square::{Jump, Square};

const INLINE: usize = 2 * Board::MAX_PER_KIND;

/// A board that can be played, whether or not it keeps the problem's rules.
///
/// On a board that breaks them, a jump goes where it says in whichever list it stands, and only
/// a roll sets one off: arriving on a jump's start by another jump does not.
///
/// It displays as the problem's input: `N M`, then a line for each ladder and each snake.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    jumps: Jumps,
    ladders: usize,
    /// By square, the end of the jump that starts there. Meaningful only for `starts`.
    ends: [Square; 101],
    pub(super) starts: u128,
    /// Searched for once, since the rules and the answer both need it.
    pub(super) rolls: Option<u8>,
}

/// A board within the problem's bounds needs no allocation.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Jumps {
    Few([Jump; INLINE], usize),
    Many(Vec<Jump>),
}

impl Board {
    /// The most ladders, and the most snakes, that a valid board has.
    pub const MAX_PER_KIND: usize = 15;

    /// The board with these jumps.
    ///
    /// # Errors
    ///
    /// If two different jumps start on one square.
    pub fn new(ladders: &[Jump], snakes: &[Jump]) -> Result<Board, Conflict> {
        let all = || ladders.iter().chain(snakes).copied();
        let mut ends = [Square::START; 101];
        let mut starts = 0;
        for (jump, new) in all().enumerate() {
            let end = &mut ends[usize::from(new.start().get())];
            if starts & new.start().bit() != 0 && *end != new.end() {
                let earlier = all().take_while(|old| old.start() != new.start()).count();
                return Err(Conflict { jump, earlier });
            }
            *end = new.end();
            starts |= new.start().bit();
        }

        let count = ladders.len() + snakes.len();
        let jumps = if count <= INLINE {
            let mut few = [Jump::new(Square::START, Square::START); INLINE];
            few[..ladders.len()].copy_from_slice(ladders);
            few[ladders.len()..count].copy_from_slice(snakes);
            Jumps::Few(few, count)
        } else {
            Jumps::Many(all().collect())
        };
        let mut board = Board { jumps, ladders: ladders.len(), ends, starts, rolls: None };
        board.rolls = board.search();
        Ok(board)
    }

    /// The ladders and then the snakes. [`Conflict`] and [`Violation`](crate::Violation) name a
    /// jump by its index in this order.
    pub fn jumps(&self) -> &[Jump] {
        match &self.jumps {
            Jumps::Few(jumps, count) => &jumps[..*count],
            Jumps::Many(jumps) => jumps,
        }
    }

    /// The jumps that were listed as ladders.
    pub fn ladders(&self) -> &[Jump] {
        &self.jumps()[..self.ladders]
    }

    /// The jumps that were listed as snakes.
    pub fn snakes(&self) -> &[Jump] {
        &self.jumps()[self.ladders..]
    }

    /// Where the player stands after a roll lands on `landed`.
    pub fn destination(&self, landed: Square) -> Square {
        if self.starts & landed.bit() == 0 { landed } else { self.ends[usize::from(landed.get())] }
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} {}", self.ladders().len(), self.snakes().len())?;
        self.jumps().iter().try_for_each(|jump| writeln!(f, "{} {}", jump.start(), jump.end()))
    }
}

/// Two different jumps start on one square, so a roll that lands there has no outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conflict {
    jump: usize,
    earlier: usize,
}

impl Conflict {
    /// The index of the later jump.
    pub fn jump(&self) -> usize {
        self.jump
    }

    /// The index of the earlier jump.
    pub fn earlier(&self) -> usize {
        self.earlier
    }
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the jumps at index {} and {} start on the same square", self.earlier, self.jump)
    }
}

impl std::error::Error for Conflict {}
