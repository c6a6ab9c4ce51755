//! Works out which known mistake a failing solution makes.
//!
//! Every result of the solution rules out the mistakes that would have given another result. The
//! mistakes that are left are called suspects. [`Evidence`] keeps track of them, and chooses
//! more boards to run until one suspect is left and has been tested enough to be named.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::ops::Range;
use std::time::Duration;

use rand::SeedableRng;
use snakejudge::Board;

use super::builtin_boards::builtin_boards;
use super::generate::{find_board_catching, find_board_with_score};
use super::known_mistakes::MISTAKES;
use super::mistake::{Mistake, Prediction};
use super::random_board::BoardRng;
use super::score::{PASS_FAIL_GAP, Score, log2_points};
use super::slow_boards::SLOW_BOARDS;
use crate::problem::diagnosis::{Behaviour, Diagnosis, LikelyMistake};
use crate::snakes::board_file::fingerprint;
use crate::snakes::parse::parse_board;
use crate::snakes::route::correct_answer;

/// No solution, in any language, runs out of time or memory on this many queue entries.
const ALWAYS_FAST_ENTRIES: u64 = 20_000;
/// Any solution, in any language, takes a noticeable time for this many queue entries.
const ALWAYS_SLOW_ENTRIES: u64 = 100_000_000;
/// No solution, in any language, processes queue entries faster than this.
const MAX_ENTRIES_PER_MICROSECOND: u128 = 400;
/// This is added to a measured time, which can be a little too low.
const TIMING_MARGIN_MICROSECONDS: u128 = 10_000;

/// A number outside this range cannot be the length of a route.
const PLAUSIBLE_ANSWERS: Range<i64> = 1..100;

/// The number of annealing steps in the search for a board that tells two mistakes apart.
const SEARCH_ITERATIONS: u32 = 3000;

/// A mistake is named only if it fits the results on this many different boards.
const MIN_BOARDS: usize = 8;
/// If time allows, the last suspect is tested on this many boards.
const TARGET_BOARDS: usize = 30;
/// A mistake that gives wrong answers is named only if it explains this many failures.
const MIN_FAILURES: usize = 2;
/// If time allows, such a mistake is tested until it has explained this many failures.
const TARGET_FAILURES: usize = 4;

/// The step through the built-in boards when testing the last suspect. Neighbouring boards are
/// much alike, so this spreads the tests over the whole suite.
const BOARD_STRIDE: usize = 37;

/// The results of one solution on valid boards, and the mistakes that would explain them.
#[derive(Default)]
pub struct Evidence {
    /// The results that have not been compared with the mistakes yet. That work is put off until
    /// the first failure, because a correct solution never needs it.
    pending: Vec<(Board, Observation)>,
    /// The fingerprints of the boards that the solution has run on.
    tried_boards: HashSet<Box<[u8]>>,
    /// The number of different boards on which it failed.
    failure_count: usize,
    /// The mistakes that fit every result so far. This is empty until the first failure.
    suspects: Vec<&'static Mistake>,
}

/// What a solution did on one board.
#[derive(Clone, Copy, PartialEq)]
enum Observation {
    /// It printed a number and exited normally.
    Number {
        value: i64,
        cpu_time: Duration,
    },
    OutOfTimeOrMemory,
    /// It crashed, or printed something other than a number.
    CrashOrNonNumber,
    /// It was stopped for waiting too long or printing too much. No known mistake does that.
    NeverFinished,
}

impl From<&Behaviour> for Observation {
    fn from(behaviour: &Behaviour) -> Observation {
        match behaviour {
            Behaviour::Finished { output, cpu_time } => {
                let text = output.as_deref().and_then(|output| str::from_utf8(output).ok());
                match text.and_then(|text| text.trim().parse().ok()) {
                    Some(value) => Observation::Number { value, cpu_time: *cpu_time },
                    None => Observation::CrashOrNonNumber,
                }
            }
            Behaviour::OutOfResources => Observation::OutOfTimeOrMemory,
            Behaviour::Crashed => Observation::CrashOrNonNumber,
            Behaviour::NeverFinished => Observation::NeverFinished,
        }
    }
}

impl Diagnosis for Evidence {
    /// Ignores an input that is not one valid board.
    fn record(&mut self, input: &[u8], behaviour: &Behaviour) {
        let observation = Observation::from(behaviour);
        let all_mistakes_ruled_out = self.failure_count > 0 && self.suspects.is_empty();
        if all_mistakes_ruled_out {
            return;
        }
        let Some(board) = parse_board(input).value else { return };
        if !board.violations().is_empty() {
            return;
        }

        let is_new = self.tried_boards.insert(fingerprint(&board));
        let answer = correct_answer(&board);
        let is_correct =
            matches!(observation, Observation::Number { value, .. } if value == answer);
        if is_new && !is_correct {
            if self.failure_count == 0 {
                self.suspects = MISTAKES.iter().collect();
            }
            self.failure_count += 1;
        }

        self.pending.push((board, observation));
        if self.failure_count > 0 {
            for (board, observation) in self.pending.drain(..) {
                self.suspects.retain(|mistake| explains(mistake, &board, observation));
            }
        }
    }

    fn next_input(&self) -> Option<Vec<u8>> {
        let rng = &mut BoardRng::seed_from_u64(self.tried_boards.len() as u64);
        let board = match self.suspects[..] {
            [] => None,
            [suspect] => self.board_to_confirm(suspect, rng),
            [first, second, ..] => self
                .most_distinguishing_builtin_board()
                .or_else(|| self.search_for_distinguishing_board(first, second, rng)),
        }?;
        Some(board.to_string().into_bytes())
    }

    /// Returns the mistake that fits every result, if it is the only one that does and there are
    /// enough results to be confident.
    fn likely_mistake(&self) -> Option<LikelyMistake> {
        let [suspect] = self.suspects[..] else { return None };
        let has_enough_boards = self.tried_boards.len() >= MIN_BOARDS;
        let has_enough_failures = self.failure_count >= MIN_FAILURES || suspect.is_exponential();
        let Mistake { id, description, advice, .. } = *suspect;
        (has_enough_boards && has_enough_failures).then_some(LikelyMistake {
            id,
            description,
            advice,
        })
    }

    /// Returns untried inputs that have fewer jumps than `failed_input` and on which the solution
    /// may also exceed its limits, the smallest first.
    ///
    /// Returns `None` if no exponential mistake is suspected, or if `failed_input` is not a board.
    fn smaller_slow_inputs(&self, failed_input: &[u8]) -> Option<Vec<Vec<u8>>> {
        let failed_size = parse_board(failed_input).value?.jumps().len();

        let mut inputs = Vec::new();
        let mut most_entries = ALWAYS_FAST_ENTRIES;
        for board in SLOW_BOARDS.iter() {
            let entries =
                self.suspects.iter().filter_map(|mistake| mistake.queue_entries(board)).max()?;
            // A board is worth a run only if it is slower than every board before it.
            if entries <= most_entries {
                continue;
            }
            most_entries = entries;
            if board.jumps().len() < failed_size && self.is_untried(board) {
                inputs.push(board.to_string().into_bytes());
            }
        }
        Some(inputs)
    }
}

impl Evidence {
    fn is_untried(&self, board: &Board) -> bool {
        !self.tried_boards.contains(&fingerprint(board))
    }

    fn untried_builtin_boards(&self) -> impl Iterator<Item = &'static Board> {
        builtin_boards().filter(|board| self.is_untried(board))
    }

    /// Returns the first untried built-in board that tells the most pairs of suspects apart, or
    /// `None` if no such board tells any apart.
    fn most_distinguishing_builtin_board(&self) -> Option<Board> {
        self.untried_builtin_boards()
            .map(|board| (board, self.count_distinguished_pairs(board)))
            .filter(|&(_, pairs)| pairs > 0)
            .min_by_key(|&(_, pairs)| Reverse(pairs))
            .map(|(board, _)| board.clone())
    }

    /// Counts the pairs of suspects that one run on `board` would tell apart.
    fn count_distinguished_pairs(&self, board: &Board) -> usize {
        let predictions: Vec<Prediction> =
            self.suspects.iter().map(|mistake| mistake.predict(board)).collect();
        let mut pairs = 0;
        for (index, &prediction) in predictions.iter().enumerate() {
            for &earlier in &predictions[..index] {
                if distinction_score(prediction, earlier, board) == DISTINGUISHABLE {
                    pairs += 1;
                }
            }
        }
        pairs
    }

    /// Searches for an untried board that tells two mistakes apart.
    fn search_for_distinguishing_board(
        &self,
        first: &Mistake,
        second: &Mistake,
        rng: &mut BoardRng,
    ) -> Option<Board> {
        let score =
            |board: &Board| distinction_score(first.predict(board), second.predict(board), board);
        let board = find_board_with_score(DISTINGUISHABLE, SEARCH_ITERATIONS, rng, score);
        (score(&board) == DISTINGUISHABLE && self.is_untried(&board)).then_some(board)
    }

    /// Returns an untried board that tests the only remaining suspect further, or `None` if it has
    /// been tested enough. Boards on which the solution should fail come first.
    fn board_to_confirm(&self, suspect: &Mistake, rng: &mut BoardRng) -> Option<Board> {
        if self.failure_count < TARGET_FAILURES && !suspect.is_exponential() {
            let builtin = self.untried_builtin_boards().find(|board| suspect.is_caught_by(board));
            if let Some(board) = builtin {
                return Some(board.clone());
            }
            let board = find_board_catching(suspect, rng);
            return self.is_untried(&board).then_some(board);
        }
        if self.tried_boards.len() >= TARGET_BOARDS {
            return None;
        }

        let is_fast = |board: &&Board| {
            suspect.queue_entries(board).is_none_or(|entries| entries < ALWAYS_FAST_ENTRIES)
        };
        let fast_boards: Vec<&Board> = self.untried_builtin_boards().filter(is_fast).collect();
        let index = (self.tried_boards.len() * BOARD_STRIDE).checked_rem(fast_boards.len())?;
        Some(fast_boards[index].clone())
    }
}

/// The highest [`distinction_score`]. It means that a single run tells two predictions apart.
const DISTINGUISHABLE: Score = 0;

/// Scores how close one run on `board` comes to showing which of two predictions is right.
fn distinction_score(first: Prediction, second: Prediction, board: &Board) -> Score {
    use Prediction::QueueEntries;
    let outputs_differ = match (first, second) {
        (QueueEntries(first), QueueEntries(second)) => {
            return timing_distinction_score(first.min(second), first.max(second));
        }
        (QueueEntries(_), other) | (other, QueueEntries(_)) => other != board.fewest_rolls().into(),
        _ => first != second,
    };
    if outputs_differ { DISTINGUISHABLE } else { DISTINGUISHABLE - PASS_FAIL_GAP }
}

/// Two exponential mistakes print the same answer, so they can be told apart only on a board where
/// one is always fast and the other always slow. Each loses points for its distance from that.
fn timing_distinction_score(fewer_entries: u64, more_entries: u64) -> Score {
    let excess = log2_points(fewer_entries) - log2_points(ALWAYS_FAST_ENTRIES) + 1;
    let shortfall = log2_points(ALWAYS_SLOW_ENTRIES) - log2_points(more_entries);
    DISTINGUISHABLE - excess.max(0) - shortfall.max(0)
}

/// Returns true if a solution with `mistake` could have done what was observed on `board`.
fn explains(mistake: &Mistake, board: &Board, observation: Observation) -> bool {
    match (mistake.predict(board), observation) {
        (Prediction::Rolls(rolls), Observation::Number { value: number, .. }) => {
            number == rolls as i64
        }
        (Prediction::NoRoute, Observation::Number { value: number, .. }) => {
            !PLAUSIBLE_ANSWERS.contains(&number)
        }
        (Prediction::NoRoute, Observation::CrashOrNonNumber) => true,
        (Prediction::QueueEntries(entries), Observation::Number { value: number, cpu_time }) => {
            let microseconds = cpu_time.as_micros() + TIMING_MARGIN_MICROSECONDS;
            let had_enough_time = u128::from(entries) < MAX_ENTRIES_PER_MICROSECOND * microseconds;
            number == correct_answer(board) && had_enough_time
        }
        (Prediction::QueueEntries(entries), Observation::OutOfTimeOrMemory) => {
            entries > ALWAYS_FAST_ENTRIES
        }
        _ => false,
    }
}
