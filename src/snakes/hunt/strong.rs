//! The boards of the shipped cases.
//!
//! The hardest took minutes of search. `stress` tries them first, `gen` sets out from them, and
//! `grade --add` picks from them.

use std::sync::LazyLock;

use snakejudge::Board;

use crate::snakes::read::read_board;
use crate::snakes::shipped;

/// Each case's name and its board, in the order that `stress` tries them: the basics first, and
/// last those that may cost a whole time limit.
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
