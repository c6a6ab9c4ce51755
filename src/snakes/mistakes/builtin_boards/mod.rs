//! The built-in cases, which are embedded in the binary, and their boards.
//!
//! The hardest of them took minutes of searching to find, so they are reused: `stress` tries them
//! first, `gen` starts from them when a fresh search falls short, and `grade --add` picks the
//! boards that it adds from them.

use std::cmp::Reverse;
use std::sync::LazyLock;

use include_dir::{Dir, File, include_dir};
use snakejudge::Board;

use super::known_mistakes::{MISTAKES, Mistake};
use super::queue_growth;
use super::slow_boards::SLOW_BOARDS;
use crate::snakes::parse::parse_board;
use crate::suite::BuiltinFile;

static CASES: Dir = include_dir!("$CARGO_MANIFEST_DIR/cases");

/// Any solution gets through fewer queue entries than this in a short time.
const QUICK_QUEUE_ENTRIES: u64 = 100_000;

#[derive(Clone)]
pub struct NamedBoard {
    pub name: &'static str,
    pub board: Board,
}

pub fn builtin_case_files() -> Vec<BuiltinFile> {
    let to_builtin = |file: &'static File| {
        Some(BuiltinFile { name: file.path().to_str()?, contents: file.contents() })
    };
    CASES.dirs().flat_map(Dir::files).filter_map(to_builtin).collect()
}

/// The basic ones come first, and those that can cost a whole time limit last.
static BUILTIN_CASES: LazyLock<Vec<NamedBoard>> = LazyLock::new(|| {
    let mut cases = Vec::new();
    for file in builtin_case_files() {
        if let Some(name) = file.name.strip_suffix(".in")
            && let Some(board) = parse_board(file.contents)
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

/// Finds the first quick board that catches the most of `mistakes`, if it catches any.
fn best_quick_board(cases: &[NamedBoard], mistakes: &[&Mistake]) -> Option<usize> {
    let count_caught =
        |board: &Board| mistakes.iter().filter(|mistake| mistake.is_caught_by(board)).count();
    let quick_cases = cases.iter().enumerate().filter(|(_, case)| is_quick(&case.board));
    let ranks = quick_cases.map(|(index, case)| (Reverse(count_caught(&case.board)), index));
    let (Reverse(caught), index) = ranks.min()?;
    (caught > 0).then_some(index)
}

/// Even a solution with a common exponential mistake finishes quickly on such a board.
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
