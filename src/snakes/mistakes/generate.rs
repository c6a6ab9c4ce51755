//! Generates boards for `snakejudge gen` and `snakejudge stress`.
//!
//! Each board depends only on the seed and on its own index, so the number of threads does not
//! affect the result.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use snakejudge::Board;

use super::anneal::{BoardRng, POINT, Score, anneal, uniform_board};
use super::builtin_boards::{NamedBoard, STRESS_BOARDS, builtin_boards};
use super::known_mistakes::{MISTAKES, Mistake};
use super::objectives::OBJECTIVES;
use crate::spec::InputStyle;

/// Hard boards come in rounds. A round has one board for each objective, followed by this many
/// boards for known mistakes. Each round continues with the next mistakes in the table.
const MISTAKES_PER_ROUND: usize = 8;

/// The number of annealing steps in the search for a board that catches one mistake.
const MISTAKE_ITERATIONS: u32 = 300;

/// The score of a board that catches the mistake. It is so far above zero that annealing practically
/// never steps back to a board that does not.
const CAUGHT: Score = 8 * POINT;

/// In a mixed sequence, one board in this many is uniform, in case the hard boards all miss the
/// same mistake.
const UNIFORM_INTERVAL: usize = 7;

pub fn generate_board(style: InputStyle, seed: u64, index: usize) -> NamedBoard {
    // The seed is scrambled first, or else consecutive seeds would share most of their boards.
    let scrambled_seed = BoardRng::seed_from_u64(seed).random::<u64>();
    let rng = &mut BoardRng::seed_from_u64(scrambled_seed.wrapping_add(index as u64));

    match style {
        InputStyle::Mixed if index < STRESS_BOARDS.len() => STRESS_BOARDS[index].clone(),
        InputStyle::Mixed if !index.is_multiple_of(UNIFORM_INTERVAL) => hard_board(index, rng),
        InputStyle::Hard => hard_board(index, rng),
        _ => NamedBoard { name: "uniform", board: uniform_board(rng) },
    }
}

fn hard_board(index: usize, rng: &mut BoardRng) -> NamedBoard {
    let round_length = OBJECTIVES.len() + MISTAKES_PER_ROUND;
    let round = index / round_length;
    let position = index % round_length;

    if let Some(objective) = OBJECTIVES.get(position) {
        let target = rng.random_range(objective.target_points.clone()) * POINT;
        let board = find_board_with_score(target, objective.iterations, rng, objective.score);
        return NamedBoard { name: objective.name, board };
    }

    let mistake_number = round * MISTAKES_PER_ROUND + position - OBJECTIVES.len();
    let mistake = &MISTAKES[mistake_number % MISTAKES.len()];
    NamedBoard { name: mistake.id, board: find_board_catching(mistake, rng) }
}

pub fn find_board_catching(mistake: &Mistake, rng: &mut BoardRng) -> Board {
    let score = |board: &Board| if mistake.is_caught_by(board) { CAUGHT } else { 0 };
    find_board_with_score(CAUGHT, MISTAKE_ITERATIONS, rng, score)
}

/// Searches for a board that scores at least `target`, and otherwise returns the closest found.
///
/// It first starts from a random board, which gives the most variety. If that falls short, it
/// starts again from one of the best boards known, and changes it as far as the score allows.
fn find_board_with_score(
    target: Score,
    iterations: u32,
    rng: &mut BoardRng,
    score: impl Fn(&Board) -> Score,
) -> Board {
    let capped_score = |board: &Board| score(board).min(target);
    let fresh = anneal(uniform_board(rng), iterations, rng, capped_score);
    let fresh_score = capped_score(&fresh);
    if fresh_score == target {
        return fresh;
    }

    let mut candidates: Vec<(&Board, Score)> =
        builtin_boards().map(|board| (board, capped_score(board))).collect();
    candidates.push((&fresh, fresh_score));
    let best_score = candidates.iter().map(|&(_, score)| score).max();
    candidates.retain(|&(_, score)| Some(score) == best_score);

    let start = candidates.choose(rng).map_or(&fresh, |&(board, _)| board);
    anneal(start.clone(), iterations, rng, capped_score)
}
