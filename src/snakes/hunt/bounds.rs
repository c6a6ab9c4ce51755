//! The edges of the problem that a good suite reaches.

use snakejudge::Board;

use super::metrics::{self, rolls};

pub struct Bound {
    pub id: &'static str,
    pub description: &'static str,
    pub is_reached_by: fn(&Board) -> bool,
}

const fn bound(
    id: &'static str,
    description: &'static str,
    is_reached_by: fn(&Board) -> bool,
) -> Bound {
    Bound { id, description, is_reached_by }
}

fn has_jump(board: &Board, such: fn(u8, u8) -> bool) -> bool {
    board.jumps().iter().any(|jump| such(jump.start().get(), jump.end().get()))
}

pub const BOUNDS: &[Bound] = &[
    bound("n-1", "one ladder", |board| board.ladders().len() == 1),
    bound("n-15", "15 ladders", |board| board.ladders().len() == 15),
    bound("m-1", "one snake", |board| board.snakes().len() == 1),
    bound("m-15", "15 snakes", |board| board.snakes().len() == 15),
    bound("full-board", "15 ladders and 15 snakes at once", |board| board.jumps().len() == 30),
    bound("ladder-from-2", "a ladder starts on square 2", |board| {
        has_jump(board, |start, _| start == 2)
    }),
    bound("ladder-to-99", "a ladder ends on square 99", |board| {
        has_jump(board, |_, end| end == 99)
    }),
    bound("snake-from-99", "a snake starts on square 99", |board| {
        has_jump(board, |start, _| start == 99)
    }),
    bound("snake-to-2", "a snake ends on square 2", |board| has_jump(board, |_, end| end == 2)),
    bound("shortest-ladder", "a ladder climbs one square", |board| {
        has_jump(board, |start, end| start + 1 == end)
    }),
    bound("shortest-snake", "a snake drops one square", |board| {
        has_jump(board, |start, end| start == end + 1)
    }),
    bound("wall", "six jumps start side by side", |board| metrics::longest_wall(board) >= 6),
    bound("lowest-answer", "the answer is 2", |board| rolls(board) == 2),
    bound("highest-answer", "the answer is 23, the highest known, or more", |board| {
        rolls(board) >= 23
    }),
];
