//! What makes a board hard, as numbers.

use snakejudge::Board;

use super::wrong_solvers::{
    Guess, declining, distances, knowing, landings, moves, queue_entries, to, with_faces,
};

pub fn rolls(board: &Board) -> usize {
    board.fewest_rolls().unwrap_or(0)
}

/// The fewest moves that `counts` accepts, by their face and where they land and end, on any
/// shortest route.
fn needed(board: &Board, counts: fn(usize, usize, usize) -> bool) -> usize {
    let (mut best, mut queue) = ([(usize::MAX, 0); 101], Vec::with_capacity(100));
    best[1] = (0, 0);
    queue.push(1);
    for next in 0.. {
        let Some(&at) = queue.get(next) else { break };
        let (rolls, taken) = best[at];
        for landed in landings(at) {
            let end = to(board, landed);
            if best[end].0 == usize::MAX {
                queue.push(end);
            }
            best[end] =
                best[end].min((rolls + 1, taken + usize::from(counts(landed - at, landed, end))));
        }
    }
    best[100].1
}

pub fn snakes_needed(board: &Board) -> usize {
    needed(board, |_, landed, end| end < landed)
}

pub fn ladders_needed(board: &Board) -> usize {
    needed(board, |_, landed, end| end > landed)
}

/// The moves of a shortest route that must be short although they take no jump.
pub fn short_steps_needed(board: &Board) -> usize {
    needed(board, |face, landed, end| face < 6 && end == landed)
}

/// How many die faces the shortest routes cannot do without.
pub fn faces_needed(board: &Board) -> usize {
    let right = board.fewest_rolls().into();
    (1..=6)
        .filter(|&spared| with_faces(board, (1..=6).filter(|&face| face != spared)) != right)
        .count()
}

/// How many jumps would change the answer by their absence.
pub fn lines_that_matter(board: &Board) -> usize {
    let right = board.fewest_rolls().into();
    (0..board.jumps().len())
        .filter(|&lost| knowing(board, |index, _| index != lost) != right)
        .count()
}

fn rolls_saved(board: &Board, guess: Guess) -> usize {
    if let Guess::Rolls(fewer) = guess { rolls(board).saturating_sub(fewer) } else { 0 }
}

/// The rolls that it costs to be forced up ladders.
pub fn cost_of_ladders(board: &Board) -> usize {
    rolls_saved(board, declining(board, |start, end| end > start))
}

/// The rolls that it costs to be forced down snakes.
pub fn cost_of_snakes(board: &Board) -> usize {
    rolls_saved(board, declining(board, |start, end| end < start))
}

/// The most neighbouring squares that all start a jump. Six cannot be walked past.
pub fn longest_wall(board: &Board) -> usize {
    (1..=100)
        .scan(0, |run, square| {
            *run = if to(board, square) == square { 0 } else { *run + 1 };
            Some(*run)
        })
        .max()
        .unwrap_or(0)
}

/// The plain squares on which the player can never stand.
pub fn cut_off_squares(board: &Board) -> impl Iterator<Item = usize> {
    let table = distances(1, |at| moves(board, at));
    (1..=100).filter(move |&square| table[square].is_none() && to(board, square) == square)
}

pub fn entries_with_ties(board: &Board) -> u64 {
    queue_entries(board, |_, _, ties| ties)
}

pub fn entries_with_plain_ties(board: &Board) -> u64 {
    queue_entries(board, |landed, end, ties| ties && end == landed)
}

pub fn entries_with_jumps_unchecked(board: &Board) -> u64 {
    queue_entries(board, |landed, end, _| end != landed)
}

pub fn entries_with_snakes_unchecked(board: &Board) -> u64 {
    queue_entries(board, |landed, end, _| end < landed)
}
