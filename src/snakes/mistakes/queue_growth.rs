//! Counts the queue entries of breadth-first searches that queue a square more than once.
//!
//! Such a search finds the right answer, but its queue can grow exponentially. The entries are
//! counted one level of the search at a time, so counting a billion of them takes microseconds.

use snakejudge::Board;

use super::search::{GOAL, PerSquare, Roll, START, initial_distances, rolls_from};

/// The number of levels to count on a board that cannot be won, where the search never ends.
const MAX_LEVELS: usize = 100;

pub fn without_visited_check(board: &Board) -> u64 {
    count_entries(board, |_, _| true)
}

pub fn with_jump_ends_unchecked(board: &Board) -> u64 {
    count_entries(board, |roll, _| roll.takes_jump())
}

pub fn with_snake_ends_unchecked(board: &Board) -> u64 {
    count_entries(board, |roll, _| roll.takes_snake())
}

/// A square is queued once for every shortest route to it if it is marked as visited only when it
/// leaves the queue.
pub fn with_ties_requeued(board: &Board) -> u64 {
    count_entries(board, |_, is_shortest| is_shortest)
}

/// Here the ends of jumps are marked in time.
pub fn with_plain_ties_requeued(board: &Board) -> u64 {
    count_entries(board, |roll, is_shortest| is_shortest && !roll.takes_jump())
}

/// Counts the entries that a search ever puts in its queue.
///
/// `skips_visited_check` says whether the search queues the end of a roll even if it has been
/// queued before. Its second argument is true if the roll completes a shortest route to that end.
///
/// The level that holds square 100 is left out. The count is therefore a lower bound, however
/// early in that level the real solution stops.
fn count_entries(board: &Board, skips_visited_check: impl Fn(Roll, bool) -> bool) -> u64 {
    let mut distances = initial_distances(START);
    // `level` holds how many times each square is in the queue after the same number of rolls.
    let mut level: PerSquare<u64> = [0; GOAL + 1];
    level[START] = 1;
    let mut total = 1_u64;

    for rolls in 1..board.fewest_rolls().unwrap_or(MAX_LEVELS) {
        let mut next_level: PerSquare<u64> = [0; GOAL + 1];
        for from in (START..GOAL).filter(|&from| level[from] > 0) {
            for roll in rolls_from(board, from) {
                let is_first_visit = distances[roll.end].is_none();
                let is_shortest = *distances[roll.end].get_or_insert(rolls) == rolls;
                let entries = if skips_visited_check(roll, is_shortest) {
                    level[from]
                } else {
                    u64::from(is_first_visit)
                };
                next_level[roll.end] = next_level[roll.end].saturating_add(entries);
            }
        }
        level = next_level;
        total = level.iter().fold(total, |sum, &entries| sum.saturating_add(entries));
    }
    total
}
