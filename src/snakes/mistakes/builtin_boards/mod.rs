//! The boards of the built-in cases.
//!
//! The hardest of them took minutes of searching to find, so they are reused: `stress` tries them
//! first, `gen` starts from them when a fresh search falls short, and `grade --add` picks the
//! boards that it adds from them.

use std::cmp::Reverse;
use std::sync::LazyLock;

use snakejudge::Board;

use super::known_mistakes::MISTAKES;
use super::mistake::Mistake;
use super::queue_growth;
use super::slow_boards::SLOW_BOARDS;
use crate::snakes::builtin_cases::builtin_case_files;
use crate::snakes::parse::parse_board;

/// Any solution gets through fewer queue entries than this in a short time.
const QUICK_QUEUE_ENTRIES: u64 = 100_000;

/// A board with a name that says what it tests.
#[derive(Clone)]
pub struct NamedBoard {
    pub name: &'static str,
    pub board: Board,
}

/// The built-in cases. The basic ones come first, and those that can cost a whole time limit last.
static BUILTIN_CASES: LazyLock<Vec<NamedBoard>> = LazyLock::new(|| {
    let mut cases = Vec::new();
    for file in builtin_case_files() {
        if let Some(name) = file.name.strip_suffix(".in")
            && let Some(board) = parse_board(file.contents).value
        {
            cases.push(NamedBoard { name, board });
        }
    }
    cases.sort_by_key(|NamedBoard { name, board }| {
        let is_slow = name.starts_with("explosions");
        let is_basic = name.starts_with("basics");
        (is_slow, !is_basic, board.fewest_rolls(), board.jumps().len(), *name)
    });
    cases
});

/// Returns the boards of the built-in cases, roughly from the simplest to the slowest.
pub fn builtin_boards() -> impl Iterator<Item = &'static Board> {
    BUILTIN_CASES.iter().map(|case| &case.board)
}

/// The boards that `stress` tries first, in order: a few quick boards that together catch the most
/// mistakes, then the small slow boards, and then the other built-in boards.
pub static STRESS_BOARDS: LazyLock<Vec<NamedBoard>> = LazyLock::new(|| {
    let mut remaining = BUILTIN_CASES.clone();
    let mut uncaught: Vec<&Mistake> =
        MISTAKES.iter().filter(|mistake| !mistake.is_exponential()).collect();

    let mut ordered = Vec::new();
    while let Some(index) = best_quick_board(&remaining, &uncaught) {
        let case = remaining.remove(index);
        uncaught.retain(|mistake| !mistake.is_caught_by(&case.board));
        ordered.push(case);
    }
    for board in SLOW_BOARDS.iter() {
        ordered.push(NamedBoard { name: "explosion", board: board.clone() });
    }
    ordered.extend(remaining);
    ordered
});

/// Returns the index of the first quick board that catches the most of `mistakes`, or `None` if no
/// quick board catches any.
fn best_quick_board(cases: &[NamedBoard], mistakes: &[&Mistake]) -> Option<usize> {
    let count_caught =
        |board: &Board| mistakes.iter().filter(|mistake| mistake.is_caught_by(board)).count();
    cases
        .iter()
        .enumerate()
        .filter(|(_, case)| is_quick(&case.board))
        .map(|(index, case)| (index, count_caught(&case.board)))
        .filter(|&(_, caught)| caught > 0)
        .min_by_key(|&(_, caught)| Reverse(caught))
        .map(|(index, _)| index)
}

/// Returns true if even a solution with a common exponential mistake finishes quickly on `board`.
fn is_quick(board: &Board) -> bool {
    queue_growth::with_ties_requeued(board) < QUICK_QUEUE_ENTRIES
        && queue_growth::with_jump_ends_unchecked(board) < QUICK_QUEUE_ENTRIES
}

#[cfg(test)]
mod relaxation_slips;
#[cfg(test)]
mod square_slips;
#[cfg(test)]
mod tests;
