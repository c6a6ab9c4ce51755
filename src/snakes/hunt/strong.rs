//! The shipped cases, built in so that an installed binary has them.
//!
//! The hardest took minutes of search. `stress` tries them first, `gen` sets out from them, and
//! `grade --add` picks from them.

use std::sync::LazyLock;

use snakejudge::Board;

use crate::snakes::read::read_board;

/// Each case's name under `cases/` and its board, in the order that `stress` tries them.
pub static STRONG: LazyLock<Vec<(&str, Board)>> = LazyLock::new(|| {
    let case = |line: &'static str| {
        let (name, numbers) = line.split_once(' ')?;
        Some((name, read_board(numbers.as_bytes()).value?))
    };
    include_str!("strong.txt").lines().filter_map(case).collect()
});
