//! Which known mistakes a program's answers fit.

use snakejudge::Board;

use super::mistakes::{MISTAKES, Mistake, STEP_BUDGET};
use super::solvers::Guess;
use super::strong::STRONG;
use crate::snakes::read::{answer_of, read_board};

/// Step counts are floors and languages differ in speed, so between these either result fits.
const SURELY_QUICK: u64 = 10_000;
const SURELY_TOO_SLOW: u64 = 20 * STEP_BUDGET;

/// What a program did on each board that it ran on.
#[derive(Default)]
pub struct Evidence {
    /// The failures that may point to a mistake.
    failed: Vec<(Board, Seen)>,
    others: Vec<(Board, Seen)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Seen {
    Number(i64),
    /// It ran out of CPU time or memory.
    Exhausted,
    Other,
}

impl Evidence {
    pub fn add(&mut self, input: &[u8], seen: Seen, failed: bool) {
        let Some(board) = read_board(input).value else { return };
        // A board that cannot be won may rule a mistake out, but nearly all fit a failure on it.
        let points_to_none =
            seen == Seen::Number(answer_of(&board)) || !failed || board.fewest_rolls().is_none();
        if points_to_none { &mut self.others } else { &mut self.failed }.push((board, seen));
    }

    /// The mistakes that fit every run. None does unless the program gave a wrong result.
    fn not_ruled_out(&self) -> Vec<&'static Mistake> {
        let fits_all =
            |mistake: &&Mistake| self.runs().all(|(board, seen)| fits(mistake, board, *seen));
        MISTAKES.iter().filter(|_| !self.failed.is_empty()).filter(fits_all).collect()
    }

    /// The same, unless all that the program ever did was crash or print something else.
    pub fn resembles(&self) -> Vec<&'static Mistake> {
        let says_something = self.runs().any(|(_, seen)| *seen != Seen::Other);
        if says_something { self.not_ruled_out() } else { Vec::new() }
    }

    /// Further inputs that may rule out some of the mistakes that fit so far.
    pub fn probes(&self) -> Vec<Vec<u8>> {
        let boards = if self.not_ruled_out().is_empty() { &[] } else { &STRONG[..] };
        boards.iter().map(|(_, board)| board.to_string().into_bytes()).collect()
    }

    fn runs(&self) -> impl Iterator<Item = &(Board, Seen)> {
        self.failed.iter().chain(&self.others)
    }
}

fn fits(mistake: &Mistake, board: &Board, seen: Seen) -> bool {
    match ((mistake.solve)(board), seen) {
        (Guess::Rolls(rolls), _) => seen == Seen::Number(rolls as i64),
        (Guess::Lost, Seen::Number(number)) => !(1..100).contains(&number),
        (Guess::Lost, _) => true,
        (Guess::Steps(steps), Seen::Number(number)) => {
            number == answer_of(board) && steps < SURELY_TOO_SLOW
        }
        (Guess::Steps(steps), Seen::Exhausted) => steps > SURELY_QUICK,
        (Guess::Steps(_), Seen::Other) => false,
    }
}
