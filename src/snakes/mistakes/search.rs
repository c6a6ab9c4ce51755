//! A correct breadth-first search in which the rules of the game can be replaced. The wrong
//! solvers and the board metrics are built from it.
//!
//! Squares are plain numbers here, as they are in the solutions that are being modelled. A solver
//! returns the fewest rolls that it finds, or `None` if it finds no route.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use snakejudge::{Board, Jump, Square};

pub const START: usize = Square::START.get() as usize;
pub const GOAL: usize = Square::GOAL.get() as usize;
pub const HIGHEST_FACE: usize = 6;

pub type PerSquare<T> = [T; GOAL + 1];

/// The number of rolls to each square, or `None` for a square that has not been reached.
pub type Distances = PerSquare<Option<usize>>;

/// One roll of the die under the correct rules.
#[derive(Clone, Copy)]
pub struct Roll {
    pub face: usize,
    pub landed: usize,
    /// The square on which the player stands afterwards, having followed any jump.
    pub end: usize,
}

impl Roll {
    pub fn takes_ladder(self) -> bool {
        self.end > self.landed
    }

    pub fn takes_snake(self) -> bool {
        self.end < self.landed
    }

    pub fn takes_jump(self) -> bool {
        self.end != self.landed
    }
}

pub fn landing_squares(from: usize) -> RangeInclusive<usize> {
    from + 1..=(from + HIGHEST_FACE).min(GOAL)
}

pub fn destination(board: &Board, landed: usize) -> usize {
    Square::new(landed as u8).map_or(landed, |square| board.destination(square).get().into())
}

/// They go from the lowest face to the highest.
pub fn rolls_from(board: &Board, from: usize) -> impl DoubleEndedIterator<Item = Roll> {
    let roll = move |landed| Roll { face: landed - from, landed, end: destination(board, landed) };
    landing_squares(from).map(roll)
}

pub fn next_squares(board: &Board, from: usize) -> impl DoubleEndedIterator<Item = usize> {
    rolls_from(board, from).map(|roll| roll.end)
}

pub fn initial_distances(start: usize) -> Distances {
    let mut distances = [None; GOAL + 1];
    distances[start] = Some(0);
    distances
}

fn breadth_first<I: IntoIterator<Item = usize>>(
    start: usize,
    neighbours: impl Fn(usize) -> I,
) -> Distances {
    let mut distances = initial_distances(start);
    let mut queue = VecDeque::with_capacity(GOAL);
    queue.push_back((start, 0));
    while let Some((from, rolls)) = queue.pop_front() {
        for square in neighbours(from) {
            if distances[square].is_none() {
                distances[square] = Some(rolls + 1);
                queue.push_back((square, rolls + 1));
            }
        }
    }
    distances
}

pub fn distances_from(board: &Board, start: usize) -> Distances {
    breadth_first(start, |from| next_squares(board, from))
}

/// Returns the squares that start no jump and on which the player can still never stand.
pub fn unreachable_squares(board: &Board) -> impl Iterator<Item = usize> {
    let distances = distances_from(board, START);
    (START..=GOAL)
        .filter(move |&square| distances[square].is_none() && destination(board, square) == square)
}

/// `neighbours` gives the squares that are one roll away from a square.
pub fn solve_with_moves<I: IntoIterator<Item = usize>>(
    neighbours: impl Fn(usize) -> I,
) -> Option<usize> {
    breadth_first(START, neighbours)[GOAL]
}

pub fn solve_with_faces(
    board: &Board,
    faces: impl Iterator<Item = usize> + Clone,
) -> Option<usize> {
    solve_with_moves(|from| {
        let landings = faces.clone().map(move |face| from + face);
        landings.filter(|&landed| landed <= GOAL).map(|landed| destination(board, landed))
    })
}

/// `end_of` gives the square on which a roll ends, or `None` if the roll is never tried.
pub fn solve_with_rolls(board: &Board, end_of: impl Fn(Roll) -> Option<usize>) -> Option<usize> {
    solve_with_moves(|from| rolls_from(board, from).filter_map(&end_of))
}

/// `keep` is also given the index in [`Board::jumps`].
pub fn solve_with_jumps(board: &Board, keep: impl Fn(usize, Jump) -> bool) -> Option<usize> {
    let kept = board.jumps().iter().enumerate().filter(|&(index, &jump)| keep(index, jump));
    let jumps: Vec<Jump> = kept.map(|(_, &jump)| jump).collect();
    // The answer does not depend on whether a jump is listed as a ladder or as a snake.
    Board::new(&jumps, &[]).ok()?.fewest_rolls()
}

/// After an optional roll, the player may stay where it lands instead of following the jump.
pub fn solve_with_optional_jumps(board: &Board, is_optional: fn(Roll) -> bool) -> Option<usize> {
    solve_with_moves(|from| {
        let optional_rolls = rolls_from(board, from).filter(|&roll| is_optional(roll));
        next_squares(board, from).chain(optional_rolls.map(|roll| roll.landed))
    })
}
