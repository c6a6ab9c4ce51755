//! Boards on which a search with a faulty visited check takes exponential time.
//!
//! Shrinking a board on which a solution is too slow would cost a whole time limit for every jump
//! that is removed. `stress` tries the small boards here instead.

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

/// On each of these boards, some exponential mistakes need more than a billion queue entries, and
/// the others at most a few thousand. `no-visited-check` is slow on all of them. They were found by
/// simulated annealing on the gap between the two counts.
const SEPARATING_INPUTS: &[&str] = &[
    // No other mistake is slow.
    "4 12 25 27 39 42 60 62 66 69 10 3 12 6 23 18 34 16 58 50 61 9 76 22 82 26 83 35 84 48 85 37 \
     86 44",
    // Only `marked-too-late` is slow.
    "15 5 8 12 19 25 20 24 26 30 32 37 38 43 39 44 46 50 57 63 64 69 71 75 76 81 83 87 84 86 88 \
     93 7 6 41 40 61 58 91 90 95 94",
    // Only `marked-too-late` and `plain-marked-too-late` are slow.
    "2 15 2 7 3 6 13 10 18 8 23 15 28 16 33 14 38 19 43 42 48 31 53 25 58 44 63 41 68 45 73 51 \
     78 32 83 35",
    // Only `jump-ends-unchecked` is slow.
    "6 13 7 12 8 13 9 11 10 15 19 20 54 56 6 5 14 4 16 2 17 3 63 62 76 66 77 75 87 25 94 65 95 \
     30 96 61 97 67 98 36",
    // Only `jump-ends-unchecked` and `snake-ends-unchecked` are slow.
    "2 10 40 43 73 75 7 5 8 6 9 4 10 3 11 2 18 14 34 23 62 48 74 38 88 59",
];

/// The small slow boards, from the fewest jumps to the most.
pub static SLOW_BOARDS: LazyLock<Vec<Board>> = LazyLock::new(|| parse_boards(INPUTS));

/// Boards that tell the exponential mistakes apart by a verdict, on a machine of any speed.
pub static SEPARATING_BOARDS: LazyLock<Vec<Board>> =
    LazyLock::new(|| parse_boards(SEPARATING_INPUTS));

fn parse_boards(inputs: &[&str]) -> Vec<Board> {
    inputs.iter().filter_map(|text| parse_board(text.as_bytes())).collect()
}

/// Removing one more jump from a small board is not worth waiting for another time limit.
pub fn is_small_board(input: &[u8]) -> bool {
    let Some(board) = parse_board(input) else { return true };
    SLOW_BOARDS.last().is_some_and(|largest| board.jumps().len() <= largest.jumps().len())
}
