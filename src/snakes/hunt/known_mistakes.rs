//! The table of known mistakes.
//!
//! To add a mistake, add an entry here. The tests then require a built-in case that catches it.
//! `gen` aims at the mistakes in turn, so changing this table changes the boards for a given seed.

use super::mistake::Mistake;
use super::mistake::MistakeModel::{Exponential, WrongAnswer};
use super::search::{
    GOAL, Roll, distances_from, solve_with_faces, solve_with_jumps, solve_with_optional_jumps,
};
use super::{queue_growth, wrong_solvers};

const DYNAMIC_PROGRAMMING_ADVICE: &str =
    "snakes lead back, so search breadth first, or repeat until nothing changes";

/// Every known mistake, in the order in which `grade` lists them.
pub const MISTAKES: &[Mistake] = &[
    // These mistakes get a rule of the game wrong.
    Mistake {
        id: "snakes-ignored",
        description: "snakes are ignored",
        advice: "read the M snakes too, and follow them as you follow ladders",
        model: WrongAnswer(|board| solve_with_jumps(board, |_, jump| jump.start() < jump.end())),
    },
    Mistake {
        id: "snakes-optional",
        description: "a snake may be declined",
        advice: "on a snake's head, queue only its tail",
        model: WrongAnswer(|board| solve_with_optional_jumps(board, Roll::takes_snake)),
    },
    Mistake {
        id: "snakes-avoided",
        description: "snakes are stepped around, never taken",
        advice: "follow snakes: going down can lead to a better ladder",
        model: WrongAnswer(wrong_solvers::avoid_snakes),
    },
    Mistake {
        id: "ladders-optional",
        description: "a ladder may be declined",
        advice: "on a ladder's foot, queue only its top",
        model: WrongAnswer(|board| solve_with_optional_jumps(board, Roll::takes_ladder)),
    },
    Mistake {
        id: "jumps-optional",
        description: "ladders and snakes may both be declined",
        advice: "on a jump's start, queue only its end, and not the square itself",
        model: WrongAnswer(|board| solve_with_optional_jumps(board, Roll::takes_jump)),
    },
    Mistake {
        id: "jump-costs-a-roll",
        description: "following a jump counts as a roll",
        advice: "follow the jump within the roll that lands on it",
        model: WrongAnswer(wrong_solvers::count_jumps_as_rolls),
    },
    Mistake {
        id: "two-way-jumps",
        description: "jumps work in both directions",
        advice: "store each jump from its start to its end only",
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
        advice: "stop on square 100, and give your arrays 101 places",
        model: WrongAnswer(wrong_solvers::stop_at_99),
    },
    Mistake {
        id: "die-1-to-5",
        description: "the die has no 6",
        advice: "let the loop over faces include 6",
        model: WrongAnswer(|board| solve_with_faces(board, 1..=5)),
    },
    Mistake {
        id: "die-2-to-6",
        description: "the die has no 1",
        advice: "let the loop over faces start at 1",
        model: WrongAnswer(|board| solve_with_faces(board, 2..=6)),
    },
    Mistake {
        id: "die-1-to-7",
        description: "the die has a 7",
        advice: "let the loop over faces end at 6",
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
        advice: "count the roll that reaches 100 too",
        model: WrongAnswer(|board| board.fewest_rolls().map(|rolls| rolls.saturating_sub(1))),
    },
    // These mistakes handle the queue, the distances or the visited squares wrongly.
    Mistake {
        id: "jump-on-leaving",
        description: "a jump is applied on leaving the queue, and the first visit wins",
        advice: "follow the jump before you check and queue the square",
        model: WrongAnswer(wrong_solvers::follow_jumps_when_dequeued),
    },
    Mistake {
        id: "free-jumps-at-back",
        description: "jumps go to the back of the queue as free moves, and the first sight of 100 wins",
        advice: "follow the jump before you queue, so that every step costs one roll",
        model: WrongAnswer(wrong_solvers::queue_jumps_as_free_moves),
    },
    Mistake {
        id: "distance-overwritten",
        description: "the distance at a jump's end is overwritten",
        advice: "set a square's distance only on its first visit, also after a jump",
        model: WrongAnswer(wrong_solvers::overwrite_jump_ends),
    },
    Mistake {
        id: "stays-if-end-visited",
        description: "a jump whose end was visited is treated as a plain square",
        advice: "follow the jump first, and drop the move if its end was visited",
        model: WrongAnswer(wrong_solvers::stay_if_jump_end_visited),
    },
    Mistake {
        id: "break-on-visited",
        description: "the loop over faces stops at a visited square",
        advice: "skip a visited square with `continue`, not `break`",
        model: WrongAnswer(wrong_solvers::break_on_visited_square),
    },
    Mistake {
        id: "highest-square-first",
        description: "the queue is ordered by square, not by rolls",
        advice: "take squares first in, first out, or by the fewest rolls",
        model: WrongAnswer(wrong_solvers::highest_square_first),
    },
    Mistake {
        id: "depth-first",
        description: "depth-first search visits each square once",
        advice: "search breadth first, with a queue",
        model: WrongAnswer(wrong_solvers::depth_first),
    },
    Mistake {
        id: "memoised-recursion",
        description: "recursion remembers results that a cycle cut short",
        advice: "search breadth first: snakes make cycles, which spoil remembered results",
        model: WrongAnswer(wrong_solvers::memoised_recursion),
    },
    // These mistakes take a shortcut that is not always valid.
    Mistake {
        id: "greedy",
        description: "the farthest move is always taken",
        advice: "try all six faces from each square, breadth first",
        model: WrongAnswer(wrong_solvers::greedy),
    },
    Mistake {
        id: "six-or-jump",
        description: "only jumps and the highest face are tried",
        advice: "try all six faces: a short step can set up a better jump",
        model: WrongAnswer(wrong_solvers::try_only_highest_face_and_jumps),
    },
    Mistake {
        id: "first-ladder-only",
        description: "the loop over faces stops at the first ladder",
        advice: "go on through all six faces after a ladder",
        model: WrongAnswer(wrong_solvers::stop_at_first_ladder),
    },
    Mistake {
        id: "short-ladders-ignored",
        description: "ladders no longer than a roll are ignored",
        advice: "follow every ladder, however short",
        model: WrongAnswer(wrong_solvers::ignore_short_ladders),
    },
    Mistake {
        id: "at-most-17-rolls",
        description: "no board is thought to take longer than an empty one",
        advice: "start from a larger bound: snakes can make a game longer",
        model: WrongAnswer(|board| board.fewest_rolls().map(|rolls| rolls.min(17))),
    },
    // These mistakes use dynamic programming, although the moves can form cycles.
    Mistake {
        id: "dp-1-pass",
        description: "dynamic programming in one left-to-right pass",
        advice: DYNAMIC_PROGRAMMING_ADVICE,
        model: WrongAnswer(|board| wrong_solvers::dynamic_programming(board, 1)),
    },
    Mistake {
        id: "dp-2-passes",
        description: "dynamic programming in two left-to-right passes",
        advice: DYNAMIC_PROGRAMMING_ADVICE,
        model: WrongAnswer(|board| wrong_solvers::dynamic_programming(board, 2)),
    },
    Mistake {
        id: "dp-3-passes",
        description: "dynamic programming in three left-to-right passes",
        advice: DYNAMIC_PROGRAMMING_ADVICE,
        model: WrongAnswer(|board| wrong_solvers::dynamic_programming(board, 3)),
    },
    Mistake {
        id: "dp-5-passes",
        description: "dynamic programming in five left-to-right passes",
        advice: DYNAMIC_PROGRAMMING_ADVICE,
        model: WrongAnswer(|board| wrong_solvers::dynamic_programming(board, 5)),
    },
    Mistake {
        id: "dp-10-passes",
        description: "dynamic programming in ten left-to-right passes",
        advice: DYNAMIC_PROGRAMMING_ADVICE,
        model: WrongAnswer(|board| wrong_solvers::dynamic_programming(board, 10)),
    },
    Mistake {
        id: "infinity-overflows",
        description: "infinity + 1 overflows on a square that cannot be reached",
        advice: "skip squares that were never reached, or use a smaller infinity",
        model: WrongAnswer(wrong_solvers::overflow_infinity),
    },
    Mistake {
        id: "unreached-is-zero",
        description: "a square that cannot be reached counts as 0 rolls away",
        advice: "mark unreached squares apart from those that are 0 rolls away",
        model: WrongAnswer(wrong_solvers::treat_unreachable_as_zero),
    },
    // These mistakes lose jumps while reading or storing the board.
    Mistake {
        id: "first-line-skipped",
        description: "the first ladder is lost",
        advice: "start the loop over the jumps at the first one",
        model: WrongAnswer(|board| solve_with_jumps(board, |index, _| index > 0)),
    },
    Mistake {
        id: "last-ladder-skipped",
        description: "the last ladder is lost",
        advice: "let the loop over ladders run N times",
        model: WrongAnswer(|board| {
            solve_with_jumps(board, |index, _| index + 1 != board.ladders().len())
        }),
    },
    Mistake {
        id: "last-line-skipped",
        description: "the last snake is lost",
        advice: "read N + M lines after the first, the last one too",
        model: WrongAnswer(|board| {
            solve_with_jumps(board, |index, _| index + 1 < board.jumps().len())
        }),
    },
    Mistake {
        id: "snake-loop-uses-n",
        description: "the loop over snakes runs N times, not M",
        advice: "let the loop over snakes run M times",
        model: WrongAnswer(|board| wrong_solvers::limit_snakes(board, board.ladders().len())),
    },
    Mistake {
        id: "ladder-loop-uses-m",
        description: "only the first M ladders are looked at",
        advice: "let the loop over ladders run N times",
        model: WrongAnswer(|board| wrong_solvers::limit_ladders(board, board.snakes().len())),
    },
    Mistake {
        id: "room-for-15-jumps",
        description: "there is room for 15 jumps in all",
        advice: "make room for 30 jumps, or index them by square",
        model: WrongAnswer(|board| solve_with_jumps(board, |index, _| index < 15)),
    },
    Mistake {
        id: "room-for-14-ladders",
        description: "the fifteenth ladder is lost",
        advice: "make room for 15 ladders, or index them by square",
        model: WrongAnswer(|board| wrong_solvers::limit_ladders(board, 14)),
    },
    Mistake {
        id: "room-for-14-snakes",
        description: "the fifteenth snake is lost",
        advice: "make room for 15 snakes, or index them by square",
        model: WrongAnswer(|board| wrong_solvers::limit_snakes(board, 14)),
    },
    Mistake {
        id: "assumes-sorted-input",
        description: "jumps are taken to be listed in rising order",
        advice: "index the jumps by square, as they come in any order",
        model: WrongAnswer(wrong_solvers::assume_sorted_jumps),
    },
    Mistake {
        id: "row-ends-misplaced",
        description: "a 10×10 grid loses the jumps that start at a row's end",
        advice: "use one array of 101 squares, not a grid",
        model: WrongAnswer(|board| {
            solve_with_jumps(board, |_, jump| !jump.start().get().is_multiple_of(10))
        }),
    },
    Mistake {
        id: "jump-on-2-missed",
        description: "a jump that starts on square 2 is missed",
        advice: "look for a jump on every square from 2 on",
        model: WrongAnswer(|board| solve_with_jumps(board, |_, jump| jump.start().get() != 2)),
    },
    // These mistakes give the right answer, but can take exponential time and memory.
    Mistake {
        id: "no-visited-check",
        description: "no square is marked as visited",
        advice: "mark each square when you queue it, and never queue it again",
        model: Exponential(queue_growth::without_visited_check),
    },
    Mistake {
        id: "jump-ends-unchecked",
        description: "a jump's end is queued with no visited check",
        advice: "follow the jump first, then check and mark where it ends",
        model: Exponential(queue_growth::with_jump_ends_unchecked),
    },
    Mistake {
        id: "snake-ends-unchecked",
        description: "a snake's end is queued with no visited check",
        advice: "check and mark a snake's tail as you do any other square",
        model: Exponential(queue_growth::with_snake_ends_unchecked),
    },
    Mistake {
        id: "marked-too-late",
        description: "squares are marked on leaving the queue, or ties are queued again",
        advice: "mark a square when you queue it, and queue only unmarked ones",
        model: Exponential(queue_growth::with_ties_requeued),
    },
    Mistake {
        id: "plain-marked-too-late",
        description: "jump ends are marked in time, but plain squares only on leaving the queue",
        advice: "mark plain squares too when you queue them",
        model: Exponential(queue_growth::with_plain_ties_requeued),
    },
];
