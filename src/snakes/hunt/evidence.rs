//! Which known mistake a program's answers fit, and which board to try next to be sure of it.

use std::collections::HashSet;
use std::time::Duration;

use rand::SeedableRng;
use snakejudge::Board;

use super::anneal::Random;
use super::builtin_boards::STRONG;
use super::generate::{aim_for, catching};
use super::known_mistakes::{MISTAKES, Mistake};
use super::objectives::{POINT, doublings};
use super::slow_boards::EXPLOSIONS;
use super::wrong_solvers::Guess;
use crate::snakes::board_file::fingerprint;
use crate::snakes::read::read_board;
use crate::snakes::route::correct_answer;

/// No language runs out of time or memory on so few queue entries.
const SURELY_QUICK: u64 = 20_000;
/// No language gets through more queue entries in a microsecond.
const FASTEST: u128 = 400;
/// So many take long enough to be noticed in any language.
const TELLING: u64 = 100_000_000;

/// The changes tried in search of a board that tells two mistakes apart.
const EFFORT: u32 = 3000;

/// The boards that a mistake must fit before it is named, and how many are tried if time allows.
const RUNS: (usize, usize) = (8, 30);
/// The same for the wrong answers among them.
const FAILURES: (usize, usize) = (2, 4);

/// What a program did on the valid boards that it ran on.
#[derive(Default)]
pub struct Evidence {
    /// The runs that are not weighed yet, since a program that never fails needs none of this.
    runs: Vec<(Board, Observation)>,
    boards: HashSet<Box<[u8]>>,
    failures: usize,
    /// The mistakes that fit so far, from the first failure on.
    suspects: Vec<&'static Mistake>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Observation {
    /// It printed this, and took so much CPU time.
    Number(i64, Duration),
    /// It ran out of CPU time or memory.
    Exhausted,
    /// It crashed, or printed something else.
    Nonsense,
    /// It waited or flooded, as no known mistake does.
    Runaway,
}

impl Evidence {
    pub fn add(&mut self, input: &[u8], seen: Observation) {
        let is_settled = self.failures > 0 && self.suspects.is_empty();
        let board = (!is_settled).then(|| read_board(input).value).flatten();
        let Some(board) = board.filter(|board| board.violations().is_empty()) else { return };
        let is_new = self.boards.insert(fingerprint(&board));
        if is_new
            && !matches!(seen, Observation::Number(number, _) if number == correct_answer(&board))
        {
            if self.failures == 0 {
                self.suspects = MISTAKES.iter().collect();
            }
            self.failures += 1;
        }
        self.runs.push((board, seen));
        if self.failures > 0 {
            for (board, seen) in self.runs.drain(..) {
                self.suspects.retain(|mistake| fits(mistake, &board, seen));
            }
        }
    }

    /// The input that would teach the most, or `None` if there is no more to learn.
    pub fn next_probe(&self) -> Option<Vec<u8>> {
        let suspect = *self.suspects.first()?;
        let is_new = |board: &Board| !self.boards.contains(&fingerprint(board));
        let untried = || STRONG.iter().map(|(_, board)| board).filter(|board| is_new(board));
        let random = &mut Random::seed_from_u64(self.boards.len() as u64);
        let telling = untried().map(|board| (self.pairs_told_apart(board), board)).rev();
        let board = match (telling.max_by_key(|&(pairs, _)| pairs), self.suspects.get(1)) {
            (Some((1.., board)), _) => board.clone(),
            (_, Some(rival)) => {
                let score =
                    |board: &Board| contrast((suspect.solve)(board), (rival.solve)(board), board);
                Some(aim_for(0, EFFORT, random, score))
                    .filter(|board| score(board) == 0 && is_new(board))?
            }
            _ if self.failures < FAILURES.1 && !suspect.explodes() => {
                let shipped = untried().find(|board| suspect.is_caught_by(board)).cloned();
                shipped.or_else(|| Some(catching(suspect, random)).filter(is_new))?
            }
            _ if self.boards.len() < RUNS.1 => {
                let is_quick = |board: &&Board| suspect.steps(board) < Some(SURELY_QUICK);
                // From all over the suite, where the next ones would be much alike.
                let quick: Vec<&Board> = untried().filter(is_quick).collect();
                quick[(self.boards.len() * 37).checked_rem(quick.len())?].clone()
            }
            _ => return None,
        };
        Some(board.to_string().into_bytes())
    }

    /// The one mistake that fits every run, if there were enough of them.
    pub fn likely_mistake(&self) -> Option<&'static Mistake> {
        let [suspect] = self.suspects[..] else { return None };
        (self.boards.len() >= RUNS.0 && (self.failures >= FAILURES.0 || suspect.explodes()))
            .then_some(suspect)
    }

    /// If the program seems to explode: inputs with fewer jumps than `failed` that it may not get
    /// through, the smallest first. It is `None` if its trouble may be another.
    pub fn small_explosions(&self, failed: &[u8]) -> Option<Vec<Vec<u8>>> {
        let size = |board: &Board| board.jumps().len();
        let failed = size(&read_board(failed).value?);
        let steps = |board: &Board| self.suspects.iter().filter_map(|it| it.steps(board)).max();
        steps(&EXPLOSIONS[0])?;
        // One is worth a run only if it has more steps than all before it.
        let mut most = Some(SURELY_QUICK);
        let worse = EXPLOSIONS.iter().filter(|board| {
            let steps = steps(board);
            let is_worse = steps > most;
            most = most.max(steps);
            is_worse && size(board) < failed && !self.boards.contains(&fingerprint(board))
        });
        Some(worse.map(|board| board.to_string().into_bytes()).collect())
    }

    fn pairs_told_apart(&self, board: &Board) -> usize {
        let guesses: Vec<Guess> =
            self.suspects.iter().map(|mistake| (mistake.solve)(board)).collect();
        let differs_from_earlier = |index: usize| {
            guesses[..index]
                .iter()
                .filter(|&&other| contrast(guesses[index], other, board) == 0)
                .count()
        };
        (0..guesses.len()).map(differs_from_earlier).sum()
    }
}

/// Zero if one run on `board` tells the two guesses apart, and less the further it is from that.
fn contrast(a: Guess, b: Guess, board: &Board) -> i64 {
    let differs = match (a, b) {
        (Guess::Steps(a), Guess::Steps(b)) => {
            let too_slow = doublings(a.min(b)) - doublings(SURELY_QUICK) + 1;
            let too_quick = doublings(TELLING) - doublings(a.max(b));
            return -too_slow.max(0) - too_quick.max(0);
        }
        (Guess::Steps(_), other) | (other, Guess::Steps(_)) => other != board.fewest_rolls().into(),
        _ => a != b,
    };
    if differs { 0 } else { -8 * POINT }
}

fn fits(mistake: &Mistake, board: &Board, seen: Observation) -> bool {
    match ((mistake.solve)(board), seen) {
        (Guess::Rolls(rolls), Observation::Number(number, _)) => number == rolls as i64,
        (Guess::Lost, Observation::Number(number, _)) => !(1..100).contains(&number),
        (Guess::Lost, Observation::Nonsense) => true,
        (Guess::Steps(steps), Observation::Number(number, cpu)) => {
            number == correct_answer(board)
                && u128::from(steps) < FASTEST * (cpu.as_micros() + 10_000)
        }
        (Guess::Steps(steps), Observation::Exhausted) => steps > SURELY_QUICK,
        _ => false,
    }
}
