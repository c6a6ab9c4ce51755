//! Boards from a seed. Each depends only on the seed and its index, so `-j` changes nothing.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use snakejudge::Board;

use super::anneal::{Random, anneal, uniform};
use super::builtin_boards::{MOST_TELLING_FIRST, STRONG};
use super::known_mistakes::{MISTAKES, Mistake};
use super::objectives::{GOALS, POINT};
use crate::snakes::board_file::BoardFile;

/// After one board for each goal come this many for mistakes of the table, taken in turn.
const MISTAKES_PER_ROUND: usize = 8;
const MISTAKE_EFFORT: u32 = 300;

/// One board in so many is uniform, in case the hard ones share a blind spot.
const UNIFORM_EVERY: usize = 7;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoardKind {
    Hard,
    Uniform,
    /// The shipped ones, then hard ones and a few that are uniform.
    Mixed,
}

/// The input at `index` of a seed's, with a word on what it tests.
pub fn input(boards: BoardKind, seed: u64, index: usize) -> (&'static str, Vec<u8>) {
    let (purpose, board) = board(boards, seed, index);
    (purpose, BoardFile::One(board).text())
}

pub(super) fn board(kind: BoardKind, seed: u64, index: usize) -> (&'static str, Board) {
    let base = Random::seed_from_u64(seed).random::<u64>();
    let random = &mut Random::seed_from_u64(base.wrapping_add(index as u64));
    match (kind, (kind == BoardKind::Mixed).then(|| MOST_TELLING_FIRST.get(index)).flatten()) {
        (_, Some(&(name, board))) => return (name, board.clone()),
        (BoardKind::Mixed, None) if !index.is_multiple_of(UNIFORM_EVERY) => {}
        (BoardKind::Mixed | BoardKind::Uniform, _) => return ("uniform", uniform(random)),
        (BoardKind::Hard, _) => {}
    }

    let (round, turn) =
        (index / (GOALS.len() + MISTAKES_PER_ROUND), index % (GOALS.len() + MISTAKES_PER_ROUND));
    if let Some(goal) = GOALS.get(turn) {
        let aim = random.random_range(goal.aim.clone()) * POINT;
        return (goal.name, aim_for(aim, goal.effort, random, goal.score));
    }
    let mistake = &MISTAKES[(round * MISTAKES_PER_ROUND + turn - GOALS.len()) % MISTAKES.len()];
    (mistake.id, catching(mistake, random))
}

/// A fresh board that exposes `mistake`.
pub(super) fn catching(mistake: &Mistake, random: &mut Random) -> Board {
    let caught = 8 * POINT;
    let score = |board: &Board| if mistake.is_caught_by(board) { caught } else { 0 };
    aim_for(caught, MISTAKE_EFFORT, random, score)
}

/// A board that scores `aim`, or as near as is known. One found from scratch is more of a
/// novelty; failing that, a shipped board is changed as much as its score allows.
pub(super) fn aim_for(
    aim: i64,
    effort: u32,
    random: &mut Random,
    score: impl Fn(&Board) -> i64,
) -> Board {
    let capped = |board: &Board| score(board).min(aim);
    let fresh = anneal(uniform(random), effort, random, capped);
    if capped(&fresh) == aim {
        return fresh;
    }
    let scored: Vec<(i64, &Board)> = STRONG
        .iter()
        .map(|(_, board)| board)
        .chain([&fresh])
        .map(|board| (capped(board), board))
        .collect();
    let top = scored.iter().map(|&(points, _)| points).max();
    let best: Vec<&Board> = scored
        .iter()
        .filter(|&&(points, _)| Some(points) == top)
        .map(|&(_, board)| board)
        .collect();
    anneal(best.choose(random).map_or(&fresh, |board| board).clone(), effort, random, capped)
}
