//! The extreme inputs that a good suite should include, such as the most snakes that the problem
//! allows. `snakejudge grade` checks a suite for each of them.

use snakejudge::Board;

use super::metrics;

/// One extreme of the problem's constraints or of its answers.
pub struct Bound {
    /// The name in reports and in JSON. It must not change.
    pub id: &'static str,
    /// Tells the user what kind of board reaches the bound.
    pub description: &'static str,
    /// Returns true if a valid board reaches the bound.
    pub is_reached_by: fn(&Board) -> bool,
}

/// Every bound, in the order in which `grade` lists them.
pub const BOUNDS: &[Bound] = &[
    Bound {
        id: "n-1",
        description: "the board has only one ladder",
        is_reached_by: |board| board.ladders().len() == 1,
    },
    Bound {
        id: "n-15",
        description: "the board has 15 ladders",
        is_reached_by: |board| board.ladders().len() == 15,
    },
    Bound {
        id: "m-1",
        description: "the board has only one snake",
        is_reached_by: |board| board.snakes().len() == 1,
    },
    Bound {
        id: "m-15",
        description: "the board has 15 snakes",
        is_reached_by: |board| board.snakes().len() == 15,
    },
    Bound {
        id: "full-board",
        description: "the board has 15 ladders and 15 snakes",
        is_reached_by: |board| board.jumps().len() == 30,
    },
    Bound {
        id: "ladder-from-2",
        description: "a ladder starts on square 2",
        is_reached_by: |board| has_jump(board, |start, _| start == 2),
    },
    Bound {
        id: "ladder-to-99",
        description: "a ladder ends on square 99",
        is_reached_by: |board| has_jump(board, |_, end| end == 99),
    },
    Bound {
        id: "snake-from-99",
        description: "a snake starts on square 99",
        is_reached_by: |board| has_jump(board, |start, _| start == 99),
    },
    Bound {
        id: "snake-to-2",
        description: "a snake ends on square 2",
        is_reached_by: |board| has_jump(board, |_, end| end == 2),
    },
    Bound {
        id: "shortest-ladder",
        description: "a ladder climbs one square",
        is_reached_by: |board| has_jump(board, |start, end| start + 1 == end),
    },
    Bound {
        id: "shortest-snake",
        description: "a snake drops one square",
        is_reached_by: |board| has_jump(board, |start, end| start == end + 1),
    },
    Bound {
        id: "wall",
        description: "six consecutive squares each start a ladder or snake",
        is_reached_by: |board| metrics::longest_wall(board) >= 6,
    },
    Bound {
        id: "lowest-answer",
        description: "the answer is 2, the lowest possible",
        is_reached_by: |board| metrics::rolls_needed(board) == 2,
    },
    Bound {
        id: "highest-answer",
        description: "the answer is at least 23, the highest known",
        is_reached_by: |board| metrics::rolls_needed(board) >= 23,
    },
];

/// Returns true if `predicate` accepts the start and the end of one of the board's jumps.
fn has_jump(board: &Board, predicate: fn(u8, u8) -> bool) -> bool {
    board.jumps().iter().any(|jump| predicate(jump.start().get(), jump.end().get()))
}
