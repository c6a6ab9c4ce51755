//! The table of known mistakes.
//!
//! To add a mistake, add an entry here. The tests then require a built-in case that catches it,
//! and the same mistake in `tests/solutions/mistakes.c`.
//! `gen` aims at the mistakes in turn, so changing this table changes the boards for a given seed.

use snakejudge::Board;

use super::search::{
    GOAL, Roll, distances_from, solve_with_faces, solve_with_jumps, solve_with_optional_jumps,
};
use super::{queue_growth, wrong_solvers};
use crate::problem::diagnosis::LikelyMistake;
use Model::{Exponential, Overflow, WrongAnswer};

/// The most queue entries that any solution could process within the problem's limits. Each entry
/// has six moves to try, and at 8 bytes each they take more than twice the limit of 512 MB.
pub const MAX_QUEUE_ENTRIES: u64 = 200_000_000;

pub struct Mistake {
    /// The name in reports and in JSON. It must not change.
    pub id: &'static str,
    pub description: &'static str,
    /// It must work for every kind of solver that can behave like the model, such as Dijkstra's
    /// algorithm or a depth-first relaxation.
    pub advice: &'static str,
    pub model: Model,
}

/// Imitates a solution that makes one mistake.
pub enum Model {
    /// The function gives the answer that the solution prints, or `None` if it finds no route.
    WrongAnswer(fn(&Board) -> Option<usize>),
    /// The function says whether the solution's arithmetic overflows.
    Overflow(fn(&Board) -> bool),
    /// The solution is correct, but slow. The function counts its queue entries without running it.
    Exponential(fn(&Board) -> u64),
}

impl Mistake {
    pub fn is_exponential(&self) -> bool {
        matches!(self.model, Exponential(_))
    }

    pub fn queue_entries(&self, board: &Board) -> Option<u64> {
        let Exponential(count) = self.model else { return None };
        Some(count(board))
    }

    /// Returns true if a solution with this mistake is certain to fail on `board`.
    pub fn is_caught_by(&self, board: &Board) -> bool {
        match self.model {
            WrongAnswer(solve) => solve(board) != board.fewest_rolls(),
            Overflow(overflows) => overflows(board) && board.fewest_rolls().is_some(),
            Exponential(count) => count(board) > MAX_QUEUE_ENTRIES,
        }
    }
}

const DYNAMIC_PROGRAMMING_ADVICE: &str = "snakes go backwards, so use breadth-first search, or \
    keep the smallest distances and repeat the pass until none changes";

// These two do not say "visit each square once". That is wrong for a depth-first search, and for
// one in which a jump is a free move, because both can find a shorter route to a square later.
const REVISIT_ADVICE: &str = "store a square's distance as soon as you reach it, and continue \
    from that square again only if you reach it in strictly fewer rolls";
const JUMP_END_ADVICE: &str = "check the end of a ladder or snake like any other square: \
    continue from it only if it is new, or if you reach it in strictly fewer rolls";

/// Pairs of mistakes that give the same answer on every board, described by what they share.
pub const EQUIVALENT_MISTAKES: &[LikelyMistake] = &[LikelyMistake {
    id: "snakes-avoided",
    equivalent_id: Some("dp-1-pass"),
    description: "routes that go down a snake are never tried",
    advice: "try the rolls that land on a snake too, and use breadth-first search, because one \
             left-to-right pass cannot go back",
}];

/// Every known mistake, in the order in which `grade` lists them.
pub const MISTAKES: &[Mistake] = &[
    // These mistakes get a rule of the game wrong.
    Mistake {
        id: "snakes-ignored",
        description: "snakes are ignored",
        advice: "follow the M snakes too; they lead backwards, so use breadth-first search",
        model: WrongAnswer(|board| solve_with_jumps(board, |_, jump| jump.start() < jump.end())),
    },
    Mistake {
        id: "snakes-optional",
        description: "going down a snake is treated as optional",
        advice: "always follow a snake to its end, and never roll from its start",
        model: WrongAnswer(|board| solve_with_optional_jumps(board, Roll::takes_snake)),
    },
    Mistake {
        id: "snakes-avoided",
        description: "rolls that land on a snake are never tried",
        advice: "try those rolls too, with breadth-first search; going down can lead to a better \
                 ladder",
        model: WrongAnswer(wrong_solvers::avoid_snakes),
    },
    Mistake {
        id: "ladders-optional",
        description: "climbing a ladder is treated as optional",
        advice: "always follow a ladder to its end, and never roll from its start",
        model: WrongAnswer(|board| solve_with_optional_jumps(board, Roll::takes_ladder)),
    },
    Mistake {
        id: "jumps-optional",
        description: "ladders and snakes are both treated as optional",
        advice: "always follow a ladder or snake to its end, and never roll from its start",
        model: WrongAnswer(|board| solve_with_optional_jumps(board, Roll::takes_jump)),
    },
    Mistake {
        id: "jump-costs-a-roll",
        description: "following a ladder or snake counts as a roll",
        advice: "follow a ladder or snake as part of the roll that lands on it",
        model: WrongAnswer(wrong_solvers::count_jumps_as_rolls),
    },
    Mistake {
        id: "two-way-jumps",
        description: "ladders and snakes work in both directions",
        advice: "store each ladder and snake in one direction only, from start to end",
        model: WrongAnswer(wrong_solvers::follow_jumps_both_ways),
    },
    Mistake {
        id: "starts-on-0",
        description: "the player starts on square 0",
        advice: "start the search on square 1",
        model: WrongAnswer(|board| distances_from(board, 0)[GOAL]),
    },
    Mistake {
        id: "goal-is-99",
        description: "reaching square 99 counts as a win",
        advice: "stop on square 100, and give your arrays 101 elements",
        model: WrongAnswer(wrong_solvers::stop_at_99),
    },
    Mistake {
        id: "die-1-to-5",
        description: "the die has no 6",
        advice: "loop over the rolls from 1 to 6, including 6",
        model: WrongAnswer(|board| solve_with_faces(board, 1..=5)),
    },
    Mistake {
        id: "die-2-to-6",
        description: "the die has no 1",
        advice: "start the loop over the rolls at 1",
        model: WrongAnswer(|board| solve_with_faces(board, 2..=6)),
    },
    Mistake {
        id: "die-1-to-7",
        description: "the die has a 7",
        advice: "end the loop over the rolls at 6",
        model: WrongAnswer(|board| solve_with_faces(board, 1..=7)),
    },
    Mistake {
        id: "one-too-many",
        description: "the answer is off by one: it is one too high",
        advice: "count rolls, not squares: square 1 is 0 rolls away",
        model: WrongAnswer(|board| board.fewest_rolls().map(|rolls| rolls + 1)),
    },
    Mistake {
        id: "one-too-few",
        description: "the answer is off by one: it is one too low",
        advice: "also count the last roll, which reaches square 100",
        model: WrongAnswer(|board| board.fewest_rolls().map(|rolls| rolls.saturating_sub(1))),
    },
    // These mistakes handle the queue, the distances or the visited squares wrongly.
    Mistake {
        id: "jump-on-leaving",
        description: "a ladder or snake is followed only when its start leaves the queue",
        advice: "follow a ladder or snake as part of the roll, then check and queue its end",
        model: WrongAnswer(wrong_solvers::follow_jumps_when_dequeued),
    },
    Mistake {
        id: "free-jumps-at-back",
        description: "ladders and snakes are queued as free moves, so the first route found may \
                      be too long",
        advice: "follow a ladder or snake before queueing, so that every move costs one roll",
        model: WrongAnswer(wrong_solvers::queue_jumps_as_free_moves),
    },
    Mistake {
        id: "distance-overwritten",
        description: "the distance at the end of a ladder or snake is overwritten",
        advice: "replace a square's distance only with a smaller one, even after a ladder or \
                 snake",
        model: WrongAnswer(wrong_solvers::overwrite_jump_ends),
    },
    Mistake {
        id: "stays-if-end-visited",
        description: "a ladder or snake is ignored if its end has been visited",
        advice: "always follow the ladder or snake, and skip the roll if its end has already \
                 been reached in as few rolls",
        model: WrongAnswer(wrong_solvers::stay_if_jump_end_visited),
    },
    Mistake {
        id: "break-on-visited",
        description: "the loop over the rolls stops at a visited square",
        advice: "skip a visited square with `continue`, not `break`",
        model: WrongAnswer(wrong_solvers::break_on_visited_square),
    },
    Mistake {
        id: "highest-square-first",
        description: "the queue is ordered by square instead of by number of rolls",
        advice: "use a first-in, first-out queue, or order it by the fewest rolls",
        model: WrongAnswer(wrong_solvers::highest_square_first),
    },
    Mistake {
        id: "depth-first",
        description: "a depth-first search visits each square only once",
        advice: "use breadth-first search, with a queue",
        model: WrongAnswer(wrong_solvers::depth_first),
    },
    Mistake {
        id: "memoised-recursion",
        description: "a recursive search caches results that are wrong because of a cycle",
        advice: "use breadth-first search; snakes form cycles, so memoisation does not work",
        model: WrongAnswer(wrong_solvers::memoised_recursion),
    },
    // These mistakes take a shortcut that is not always valid.
    Mistake {
        id: "greedy",
        description: "only the roll that gets farthest is tried",
        advice: "try all six rolls from each square, with breadth-first search",
        model: WrongAnswer(wrong_solvers::greedy),
    },
    Mistake {
        id: "six-or-jump",
        description: "only the highest roll and rolls onto a ladder or snake are tried",
        advice: "try all six rolls, because a small roll can lead to a better ladder later",
        model: WrongAnswer(wrong_solvers::try_only_highest_face_and_jumps),
    },
    Mistake {
        id: "first-ladder-only",
        description: "the loop over the rolls stops at the first ladder",
        advice: "try all six rolls, even after one of them finds a ladder",
        model: WrongAnswer(wrong_solvers::stop_at_first_ladder),
    },
    Mistake {
        id: "short-ladders-ignored",
        description: "ladders that climb 6 squares or fewer are ignored",
        advice: "follow every ladder, however short it is",
        model: WrongAnswer(wrong_solvers::ignore_short_ladders),
    },
    Mistake {
        id: "at-most-17-rolls",
        description: "the answer is assumed to be at most 17, as on an empty board",
        advice: "use an upper bound of 100, because snakes can make the game longer",
        model: WrongAnswer(|board| board.fewest_rolls().map(|rolls| rolls.min(17))),
    },
    // These mistakes use dynamic programming, although the moves can form cycles.
    Mistake {
        id: "dp-1-pass",
        description: "dynamic programming makes only one left-to-right pass",
        advice: DYNAMIC_PROGRAMMING_ADVICE,
        model: WrongAnswer(|board| wrong_solvers::dynamic_programming(board, 1)),
    },
    Mistake {
        id: "dp-2-passes",
        description: "dynamic programming makes only two left-to-right passes",
        advice: DYNAMIC_PROGRAMMING_ADVICE,
        model: WrongAnswer(|board| wrong_solvers::dynamic_programming(board, 2)),
    },
    Mistake {
        id: "dp-3-passes",
        description: "dynamic programming makes only three left-to-right passes",
        advice: DYNAMIC_PROGRAMMING_ADVICE,
        model: WrongAnswer(|board| wrong_solvers::dynamic_programming(board, 3)),
    },
    Mistake {
        id: "dp-5-passes",
        description: "dynamic programming makes only five left-to-right passes",
        advice: DYNAMIC_PROGRAMMING_ADVICE,
        model: WrongAnswer(|board| wrong_solvers::dynamic_programming(board, 5)),
    },
    Mistake {
        id: "dp-10-passes",
        description: "dynamic programming makes only ten left-to-right passes",
        advice: DYNAMIC_PROGRAMMING_ADVICE,
        model: WrongAnswer(|board| wrong_solvers::dynamic_programming(board, 10)),
    },
    Mistake {
        id: "infinity-overflows",
        description: "infinity + 1 overflows on a square that cannot be reached",
        advice: "skip squares that were never reached, or use a smaller infinity, such as 1000",
        model: Overflow(wrong_solvers::overflows_infinity),
    },
    Mistake {
        id: "unreached-is-zero",
        description: "a square that cannot be reached counts as 0 rolls away",
        advice: "give unreached squares a large distance, such as 1000, instead of 0",
        model: WrongAnswer(wrong_solvers::treat_unreachable_as_zero),
    },
    // These mistakes lose jumps while reading or storing the board.
    Mistake {
        id: "first-line-skipped",
        description: "the first ladder is ignored",
        advice: "read and use all N ladders, including the first one",
        model: WrongAnswer(|board| solve_with_jumps(board, |index, _| index > 0)),
    },
    Mistake {
        id: "last-ladder-skipped",
        description: "the last ladder is ignored",
        advice: "read and use all N ladders, including the last one",
        model: WrongAnswer(|board| {
            solve_with_jumps(board, |index, _| index + 1 != board.ladders().len())
        }),
    },
    Mistake {
        id: "last-line-skipped",
        description: "the last snake is ignored",
        advice: "read and use all M snakes, including the one on the last line",
        model: WrongAnswer(|board| {
            solve_with_jumps(board, |index, _| index + 1 < board.jumps().len())
        }),
    },
    Mistake {
        id: "snake-loop-uses-n",
        description: "the loop over the snakes runs N times instead of M",
        advice: "run the loop over the snakes M times",
        model: WrongAnswer(|board| wrong_solvers::limit_snakes(board, board.ladders().len())),
    },
    Mistake {
        id: "ladder-loop-uses-m",
        description: "the loop over the ladders runs M times instead of N",
        advice: "run the loop over the ladders N times",
        model: WrongAnswer(|board| wrong_solvers::limit_ladders(board, board.snakes().len())),
    },
    Mistake {
        id: "room-for-15-jumps",
        description: "only 15 ladders and snakes are stored in total",
        advice: "make room for 30, or store them in an array indexed by square",
        model: WrongAnswer(|board| solve_with_jumps(board, |index, _| index < 15)),
    },
    Mistake {
        id: "room-for-14-ladders",
        description: "only 14 ladders are stored",
        advice: "make room for 15 ladders, or store them in an array indexed by square",
        model: WrongAnswer(|board| wrong_solvers::limit_ladders(board, 14)),
    },
    Mistake {
        id: "room-for-14-snakes",
        description: "only 14 snakes are stored",
        advice: "make room for 15 snakes, or store them in an array indexed by square",
        model: WrongAnswer(|board| wrong_solvers::limit_snakes(board, 14)),
    },
    Mistake {
        id: "assumes-sorted-input",
        description: "the ladders and snakes are assumed to be sorted",
        advice: "they can come in any order, so store them in an array indexed by square",
        model: WrongAnswer(wrong_solvers::assume_sorted_jumps),
    },
    Mistake {
        id: "row-ends-misplaced",
        description: "a 10×10 grid misses the ladders and snakes that start at the end of a row",
        advice: "use one array of 101 elements instead of a grid",
        model: WrongAnswer(|board| {
            solve_with_jumps(board, |_, jump| !jump.start().get().is_multiple_of(10))
        }),
    },
    Mistake {
        id: "jump-on-2-missed",
        description: "a ladder that starts on square 2 is ignored",
        advice: "check every square for a ladder or snake, starting from square 2",
        model: WrongAnswer(|board| solve_with_jumps(board, |_, jump| jump.start().get() != 2)),
    },
    // These mistakes give the right answer, but can take exponential time and memory.
    Mistake {
        id: "no-visited-check",
        description: "squares are never marked as visited",
        advice: REVISIT_ADVICE,
        model: Exponential(queue_growth::without_visited_check),
    },
    Mistake {
        id: "jump-ends-unchecked",
        description: "the end of a ladder or snake is queued even if it has been visited",
        advice: JUMP_END_ADVICE,
        model: Exponential(queue_growth::with_jump_ends_unchecked),
    },
    Mistake {
        id: "snake-ends-unchecked",
        description: "the end of a snake is queued even if it has been visited",
        advice: JUMP_END_ADVICE,
        model: Exponential(queue_growth::with_snake_ends_unchecked),
    },
    Mistake {
        id: "marked-too-late",
        description: "squares are marked as visited only when dequeued, or are queued again on a \
                      tie",
        advice: REVISIT_ADVICE,
        model: Exponential(queue_growth::with_ties_requeued),
    },
    Mistake {
        id: "plain-marked-too-late",
        description: "squares without a ladder or snake are marked as visited only when dequeued",
        advice: REVISIT_ADVICE,
        model: Exponential(queue_growth::with_plain_ties_requeued),
    },
];
