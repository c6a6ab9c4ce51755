//! Measures the properties that make a board hard to solve correctly.

use std::collections::VecDeque;

use snakejudge::Board;

use super::search::{
    GOAL, HIGHEST_FACE, PerSquare, Roll, START, destination, rolls_from, solve_with_faces,
    solve_with_jumps, solve_with_optional_jumps,
};

/// Returns the board's answer, or 0 if it cannot be won.
pub fn rolls_needed(board: &Board) -> usize {
    board.fewest_rolls().unwrap_or(0)
}

/// Returns the fewest snakes that a shortest route takes.
pub fn snakes_needed(board: &Board) -> usize {
    fewest_matching_rolls(board, Roll::takes_snake)
}

/// Returns the fewest ladders that a shortest route takes.
pub fn ladders_needed(board: &Board) -> usize {
    fewest_matching_rolls(board, Roll::takes_ladder)
}

/// Returns the fewest rolls on a shortest route that are below 6 and yet take no jump.
pub fn short_rolls_needed(board: &Board) -> usize {
    fewest_matching_rolls(board, |roll| roll.face < HIGHEST_FACE && !roll.takes_jump())
}

/// The cost of a route. Routes are compared by their length first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct RouteCost {
    rolls: usize,
    matching_rolls: usize,
}

/// Counts the rolls that `matches` accepts on each shortest route, and returns the lowest count.
/// It returns 0 if the board cannot be won.
fn fewest_matching_rolls(board: &Board, matches: fn(Roll) -> bool) -> usize {
    const UNREACHED: RouteCost = RouteCost { rolls: usize::MAX, matching_rolls: 0 };

    let mut best: PerSquare<RouteCost> = [UNREACHED; GOAL + 1];
    best[START] = RouteCost { rolls: 0, matching_rolls: 0 };
    let mut queue = VecDeque::with_capacity(GOAL);
    queue.push_back(START);

    while let Some(from) = queue.pop_front() {
        let cost_so_far = best[from];
        for roll in rolls_from(board, from) {
            if best[roll.end] == UNREACHED {
                queue.push_back(roll.end);
            }
            let cost = RouteCost {
                rolls: cost_so_far.rolls + 1,
                matching_rolls: cost_so_far.matching_rolls + usize::from(matches(roll)),
            };
            best[roll.end] = best[roll.end].min(cost);
        }
    }
    best[GOAL].matching_rolls
}

/// Counts the faces of the die that would change the answer if they were missing.
pub fn faces_needed(board: &Board) -> usize {
    let is_needed = |&missing_face: &usize| {
        let other_faces = (1..=HIGHEST_FACE).filter(|&face| face != missing_face);
        solve_with_faces(board, other_faces) != board.fewest_rolls()
    };
    (1..=HIGHEST_FACE).filter(is_needed).count()
}

/// Counts the jumps that would change the answer if they were missing.
pub fn jumps_affecting_answer(board: &Board) -> usize {
    let affects_answer = |&missing_index: &usize| {
        solve_with_jumps(board, |index, _| index != missing_index) != board.fewest_rolls()
    };
    (0..board.jumps().len()).filter(affects_answer).count()
}

/// Returns how many rolls the player would save if climbing a ladder were optional.
pub fn rolls_lost_to_ladders(board: &Board) -> usize {
    rolls_saved_if_optional(board, Roll::takes_ladder)
}

/// Returns how many rolls the player would save if going down a snake were optional.
pub fn rolls_lost_to_snakes(board: &Board) -> usize {
    rolls_saved_if_optional(board, Roll::takes_snake)
}

fn rolls_saved_if_optional(board: &Board, is_optional: fn(Roll) -> bool) -> usize {
    solve_with_optional_jumps(board, is_optional)
        .map_or(0, |rolls| rolls_needed(board).saturating_sub(rolls))
}

/// Returns the length of the longest wall, which is a run of consecutive squares that all start a
/// jump. The player cannot roll past a wall of six.
pub fn longest_wall(board: &Board) -> usize {
    let mut longest = 0;
    let mut current = 0;
    for square in START..=GOAL {
        let starts_jump = destination(board, square) != square;
        current = if starts_jump { current + 1 } else { 0 };
        longest = longest.max(current);
    }
    longest
}
