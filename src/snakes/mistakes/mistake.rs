//! A known mistake, and the model that predicts what a solution with that mistake does on a board.

use snakejudge::Board;

/// The most queue entries that any solution could process within the problem's limits. Each entry
/// has six moves to try, and at 8 bytes each they take more than twice the limit of 512 MB.
pub const MAX_QUEUE_ENTRIES: u64 = 200_000_000;

/// A common way to get the problem wrong.
pub struct Mistake {
    /// The name in reports and in JSON. It must not change.
    pub id: &'static str,
    /// Tells the user what the solution does wrong.
    pub description: &'static str,
    /// Tells the user how to fix the solution. It must work for every kind of solver that can
    /// behave like the model, such as Dijkstra's algorithm or a depth-first relaxation.
    pub advice: &'static str,
    pub(super) model: MistakeModel,
}

/// Imitates a solution that makes one mistake.
pub enum MistakeModel {
    /// The solution can print a wrong answer. The function returns the answer that it prints, or
    /// `None` for [`Prediction::NoRoute`].
    WrongAnswer(fn(&Board) -> Option<usize>),
    /// The solution's arithmetic overflows on the boards for which the function returns true.
    Overflow(fn(&Board) -> bool),
    /// The solution is correct, but can take exponential time and memory. The function counts its
    /// queue entries without running it.
    Exponential(fn(&Board) -> u64),
}

/// What a solution with a certain mistake would do on a certain board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prediction {
    /// It prints this number of rolls.
    Rolls(usize),
    /// It finds no route. It may print nonsense, crash or never end.
    NoRoute,
    /// Its arithmetic overflows, so it prints a negative number.
    Overflow,
    /// It prints the correct answer, after at least this many queue entries.
    QueueEntries(u64),
}

impl From<Option<usize>> for Prediction {
    fn from(rolls: Option<usize>) -> Prediction {
        rolls.map_or(Prediction::NoRoute, Prediction::Rolls)
    }
}

impl Mistake {
    /// Predicts what a solution with this mistake does on `board`.
    pub(super) fn predict(&self, board: &Board) -> Prediction {
        match self.model {
            MistakeModel::WrongAnswer(solve) => solve(board).into(),
            MistakeModel::Overflow(overflows) if overflows(board) => Prediction::Overflow,
            MistakeModel::Overflow(_) => board.fewest_rolls().into(),
            MistakeModel::Exponential(count) => Prediction::QueueEntries(count(board)),
        }
    }

    /// Returns true if this mistake makes a solution slow rather than wrong.
    pub(super) fn is_exponential(&self) -> bool {
        matches!(self.model, MistakeModel::Exponential(_))
    }

    /// Returns the number of queue entries on `board`, or `None` if the mistake is not exponential.
    pub(super) fn queue_entries(&self, board: &Board) -> Option<u64> {
        match self.model {
            MistakeModel::WrongAnswer(_) | MistakeModel::Overflow(_) => None,
            MistakeModel::Exponential(count) => Some(count(board)),
        }
    }

    /// Returns true if a solution with this mistake is certain to fail on `board`.
    pub(super) fn is_caught_by(&self, board: &Board) -> bool {
        match self.model {
            MistakeModel::WrongAnswer(solve) => solve(board) != board.fewest_rolls(),
            MistakeModel::Overflow(overflows) => overflows(board) && board.fewest_rolls().is_some(),
            MistakeModel::Exponential(count) => count(board) > MAX_QUEUE_ENTRIES,
        }
    }
}
