//! The boards of the shipped cases.
//!
//! The hardest took minutes of search. `stress` tries them first, `gen` sets out from them, and
//! `grade --add` picks from them.

use std::sync::LazyLock;

use snakejudge::Board;

use super::known_mistakes::{MISTAKES, Mistake};
use super::metrics::{entries_with_jumps_unchecked, entries_with_ties};
use super::slow_boards::EXPLOSIONS;
use crate::snakes::builtin_cases::shipped;
use crate::snakes::read::read_board;

/// No program is kept long by so many steps.
const QUICK: u64 = 100_000;

/// Each case's name and its board: the basics first, and last those that may cost a whole time
/// limit.
pub static STRONG: LazyLock<Vec<(&str, Board)>> = LazyLock::new(|| {
    let case = |(name, bytes): (&'static str, _)| {
        Some((name.strip_suffix(".in")?, read_board(bytes).value?))
    };
    let mut cases: Vec<_> = shipped().into_iter().filter_map(case).collect();
    cases.sort_by_key(|(name, board)| {
        let group = (name.starts_with("explosions"), !name.starts_with("basics"));
        (group, board.fewest_rolls(), board.jumps().len(), *name)
    });
    cases
});

/// The order of `stress`: a few quick boards that catch the most mistakes, then the small
/// explosions, then the other shipped boards.
pub static MOST_TELLING_FIRST: LazyLock<Vec<(&str, &Board)>> = LazyLock::new(|| {
    let mut rest: Vec<_> = STRONG.iter().map(|(name, board)| (*name, board)).collect();
    let mut uncaught: Vec<&Mistake> = MISTAKES.iter().filter(|it| !it.explodes()).collect();
    let mut first = Vec::new();
    loop {
        let worth = |board: &Board| {
            let is_quick =
                entries_with_ties(board).max(entries_with_jumps_unchecked(board)) < QUICK;
            uncaught.iter().filter(|mistake| is_quick && mistake.is_caught_by(board)).count()
        };
        let Some((1.., best)) =
            (0..rest.len()).rev().map(|at| (worth(rest[at].1), at)).max_by_key(|it| it.0)
        else {
            break;
        };
        uncaught.retain(|mistake| !mistake.is_caught_by(rest[best].1));
        first.push(rest.remove(best));
    }
    first
        .into_iter()
        .chain(EXPLOSIONS.iter().map(|board| ("explosion", board)))
        .chain(rest)
        .collect()
});
