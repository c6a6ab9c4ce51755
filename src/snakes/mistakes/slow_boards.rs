//! Small boards on which a search with a faulty visited check takes exponential time.
//!
//! Shrinking a board on which a solution is too slow would cost a whole time limit for every jump
//! that is removed. `stress` tries these boards instead.

use std::sync::LazyLock;

use snakejudge::Board;

use crate::snakes::parse::parse_board;

/// For each exponential mistake and for several numbers of jumps, this holds the board with the
/// most queue entries that a long search has found. That search is an ignored test in `tests.rs`.
const INPUTS: &[&str] = &[
    "1 1 49 54 25 24",
    "1 2 7 8 10 6 9 5",
    "2 1 61 66 26 31 43 42",
    "1 3 91 94 7 4 8 5 6 3",
    "3 1 20 25 44 49 62 67 79 78",
    "1 4 91 93 6 3 8 5 7 4 9 2",
    "1 4 2 7 37 16 53 47 64 55 48 3",
    "5 1 55 60 26 30 14 19 73 78 43 48 31 28",
    "1 6 3 7 31 26 41 12 63 14 68 58 36 19 52 20",
    "7 1 56 61 8 13 20 25 32 37 79 84 68 72 44 49 67 66",
    "1 8 2 7 72 42 46 13 30 3 25 18 41 24 51 11 62 49 67 64",
    "1 10 2 7 25 8 56 22 51 49 61 43 71 48 30 9 76 62 66 45 35 3 40 4",
];

/// The slow boards, from the fewest jumps to the most.
pub static SLOW_BOARDS: LazyLock<Vec<Board>> =
    LazyLock::new(|| INPUTS.iter().filter_map(|text| parse_board(text.as_bytes()).value).collect());

/// Returns true if `input` has no more jumps than the largest slow board, or is not a board.
/// Removing one more jump from such an input is not worth waiting for another time limit.
pub fn is_small_board(input: &[u8]) -> bool {
    let Some(board) = parse_board(input).value else { return true };
    SLOW_BOARDS.last().is_some_and(|largest| board.jumps().len() <= largest.jumps().len())
}
