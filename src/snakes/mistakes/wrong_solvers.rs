//! Solvers that each make one known mistake, for the mistakes that take more than a line to model.
//!
//! A solver returns the answer that a solution with its mistake would print. It returns `None` if
//! that solution would find no route, crash, or never end.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::ops::RangeInclusive;

use snakejudge::Board;

use super::search::{
    Distances, GOAL, HIGHEST_FACE, PerSquare, START, destination, distances_from,
    initial_distances, landing_squares, next_squares, rolls_from, solve_with_jumps,
    solve_with_moves, solve_with_rolls, unreachable_squares,
};

pub fn avoid_snakes(board: &Board) -> Option<usize> {
    solve_with_rolls(board, |roll| (!roll.takes_snake()).then_some(roll.end))
}

pub fn count_jumps_as_rolls(board: &Board) -> Option<usize> {
    solve_with_moves(|from| separate_moves(board, from).0)
}

/// For solvers in which a jump is a move of its own, returns the squares that are one move away, and
/// the number of rolls that the move really takes.
fn separate_moves(board: &Board, from: usize) -> (RangeInclusive<usize>, usize) {
    let jump_end = destination(board, from);
    if jump_end == from { (landing_squares(from), 1) } else { (jump_end..=jump_end, 0) }
}

pub fn follow_jumps_both_ways(board: &Board) -> Option<usize> {
    solve_with_rolls(board, |roll| {
        let jump = board.jumps().iter().find(|jump| usize::from(jump.end().get()) == roll.landed);
        Some(jump.map_or(roll.end, |jump| jump.start().get().into()))
    })
}

pub fn stop_at_99(board: &Board) -> Option<usize> {
    solve_with_rolls(board, |roll| Some(if roll.end == 99 { GOAL } else { roll.end }))
}

pub fn try_only_highest_face_and_jumps(board: &Board) -> Option<usize> {
    solve_with_rolls(board, |roll| {
        (roll.face == HIGHEST_FACE || roll.landed == GOAL || roll.takes_jump()).then_some(roll.end)
    })
}

pub fn stop_at_first_ladder(board: &Board) -> Option<usize> {
    solve_with_moves(|from| {
        let first_ladder = rolls_from(board, from).find(|roll| roll.takes_ladder());
        let faces_tried = first_ladder.map_or(HIGHEST_FACE, |roll| roll.face);
        next_squares(board, from).take(faces_tried)
    })
}

pub fn ignore_short_ladders(board: &Board) -> Option<usize> {
    solve_with_jumps(board, |_, jump| {
        let height = usize::from(jump.end().get().saturating_sub(jump.start().get()));
        !(1..=HIGHEST_FACE).contains(&height)
    })
}

/// Loses every jump that does not start above all the earlier jumps in its list.
pub fn assume_sorted_jumps(board: &Board) -> Option<usize> {
    let ladder_count = board.ladders().len();
    solve_with_jumps(board, |index, jump| {
        let list_start = if index < ladder_count { 0 } else { ladder_count };
        board.jumps()[list_start..index].iter().all(|earlier| earlier.start() < jump.start())
    })
}

pub fn limit_ladders(board: &Board, limit: usize) -> Option<usize> {
    solve_with_jumps(board, |index, _| index < limit || index >= board.ladders().len())
}

pub fn limit_snakes(board: &Board, limit: usize) -> Option<usize> {
    solve_with_jumps(board, |index, _| index < board.ladders().len() + limit)
}

pub fn greedy(board: &Board) -> Option<usize> {
    // A walk that visits more squares than the board has is going round in a cycle.
    std::iter::successors(Some(START), |&from| next_squares(board, from).max())
        .take(GOAL)
        .position(|square| square == GOAL)
}

/// A route that takes a snake needs another pass, so any fixed number of passes can be too few.
pub fn dynamic_programming(board: &Board, pass_count: usize) -> Option<usize> {
    let mut distances = initial_distances(START);
    for _ in 0..pass_count {
        for from in START..GOAL {
            let Some(rolls) = distances[from] else { continue };
            for square in next_squares(board, from) {
                if distances[square].is_none_or(|best| rolls + 1 < best) {
                    distances[square] = Some(rolls + 1);
                }
            }
        }
    }
    distances[GOAL]
}

/// Returns true if a solver would add 1 to the "infinite" distance of an unreachable square.
pub fn overflows_infinity(board: &Board) -> bool {
    unreachable_squares(board).next().is_some()
}

/// Gives unreachable squares the distance 0, so that a route can start from any of them.
pub fn treat_unreachable_as_zero(board: &Board) -> Option<usize> {
    let starts = unreachable_squares(board).filter(|&square| square < GOAL).chain([START]);
    starts.filter_map(|start| distances_from(board, start)[GOAL]).min()
}

/// The state of a breadth-first search, for the solvers that update it wrongly.
struct SearchState {
    distances: Distances,
    queue: VecDeque<usize>,
}

impl SearchState {
    /// Calls `expand` with each square that leaves the queue and with that square's recorded
    /// distance. Returns the distance of square 100 at the time when it leaves the queue.
    fn run(mut expand: impl FnMut(&mut SearchState, usize, usize)) -> Option<usize> {
        let mut state =
            SearchState { distances: initial_distances(START), queue: VecDeque::from([START]) };
        while let Some(from) = state.queue.pop_front()
            && from != GOAL
        {
            let rolls = state.distances[from].unwrap_or(0);
            expand(&mut state, from, rolls);
        }
        state.distances[GOAL]
    }

    fn push(&mut self, square: usize, rolls: usize) {
        self.distances[square] = Some(rolls);
        self.queue.push_back(square);
    }

    /// Returns true if the square was new.
    fn visit(&mut self, square: usize, rolls: usize) -> bool {
        let is_new = self.distances[square].is_none();
        if is_new {
            self.push(square, rolls);
        }
        is_new
    }
}

/// Follows a jump only when its start leaves the queue. By then, a longer route may have visited
/// its end.
pub fn follow_jumps_when_dequeued(board: &Board) -> Option<usize> {
    SearchState::run(|state, from, rolls| {
        let (neighbours, cost) = separate_moves(board, from);
        for square in neighbours {
            state.visit(square, rolls + cost);
        }
    })
}

/// Works like [`follow_jumps_when_dequeued`], but queues a square again when it finds a shorter
/// route to it, and stops as soon as it first sees square 100.
pub fn queue_jumps_as_free_moves(board: &Board) -> Option<usize> {
    SearchState::run(|state, from, rolls| {
        let (neighbours, cost) = separate_moves(board, from);
        for square in neighbours {
            let is_shorter = state.distances[square].is_none_or(|best| rolls + cost < best);
            if is_shorter && state.distances[GOAL].is_none() {
                state.push(square, rolls + cost);
            }
        }
    })
}

/// Marks the squares that rolls land on as visited, and sets the distance at the end of a jump
/// even if that square already has a shorter one.
pub fn overwrite_jump_ends(board: &Board) -> Option<usize> {
    let mut landed_on: PerSquare<bool> = [false; GOAL + 1];
    SearchState::run(|state, from, rolls| {
        for roll in rolls_from(board, from) {
            if landed_on[roll.landed] {
                continue;
            }
            landed_on[roll.landed] = true;
            if !state.visit(roll.end, rolls + 1) && roll.takes_jump() {
                state.distances[roll.end] = Some(rolls + 1);
            }
        }
    })
}

pub fn stay_if_jump_end_visited(board: &Board) -> Option<usize> {
    SearchState::run(|state, from, rolls| {
        for roll in rolls_from(board, from) {
            if !state.visit(roll.end, rolls + 1) {
                state.visit(roll.landed, rolls + 1);
            }
        }
    })
}

/// Tries the faces from 6 downwards, and stops at the first one that ends on a visited square.
pub fn break_on_visited_square(board: &Board) -> Option<usize> {
    SearchState::run(|state, from, rolls| {
        for square in next_squares(board, from).rev() {
            if !state.visit(square, rolls + 1) {
                break;
            }
        }
    })
}

pub fn highest_square_first(board: &Board) -> Option<usize> {
    SearchState::run(|state, from, rolls| {
        for square in next_squares(board, from) {
            state.visit(square, rolls + 1);
        }
        state.queue.make_contiguous().sort_unstable_by_key(|&square| Reverse(square));
    })
}

/// Searches depth first, highest face first, and visits every square but 100 only once.
pub fn depth_first(board: &Board) -> Option<usize> {
    fn explore(board: &Board, from: usize, rolls: usize, distances: &mut Distances) {
        for square in next_squares(board, from).rev() {
            if distances[square].is_none_or(|best| square == GOAL && rolls + 1 < best) {
                distances[square] = Some(rolls + 1);
                explore(board, square, rolls + 1, distances);
            }
        }
    }

    let mut distances = initial_distances(START);
    explore(board, START, 0, &mut distances);
    distances[GOAL]
}

/// Recurses and caches each square's distance to the goal. A square that is still being explored
/// counts as having no route, and the results that depend on that are cached too.
pub fn memoised_recursion(board: &Board) -> Option<usize> {
    fn rolls_to_goal(
        board: &Board,
        from: usize,
        visited: &mut PerSquare<bool>,
        cache: &mut Distances,
    ) -> Option<usize> {
        if from != GOAL && !visited[from] {
            visited[from] = true;
            let best_next = next_squares(board, from)
                .filter_map(|square| rolls_to_goal(board, square, visited, cache))
                .min();
            cache[from] = best_next.map(|rolls| rolls + 1);
        }
        cache[from]
    }

    rolls_to_goal(board, START, &mut [false; GOAL + 1], &mut initial_distances(GOAL))
}
