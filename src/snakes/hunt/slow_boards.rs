//! Small boards on which a search with a gap in its marks takes exponential time.

use std::sync::LazyLock;

use snakejudge::Board;

use crate::snakes::read::read_board;

/// For each such mistake and some numbers of jumps, the board with the most steps that a long
/// search has found. They are in order of size.
const BOARDS: &[&str] = &[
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

pub static EXPLOSIONS: LazyLock<Vec<Board>> =
    LazyLock::new(|| BOARDS.iter().filter_map(|text| read_board(text.as_bytes()).value).collect());

/// Whether a board is no larger than these. To drop one of its jumps is not worth a time limit.
pub fn is_small(input: &[u8]) -> bool {
    let size = |board: &Board| board.jumps().len();
    read_board(input).value.as_ref().map(size) <= EXPLOSIONS.last().map(size)
}
