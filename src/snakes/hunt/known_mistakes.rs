//! The table of known mistakes.

use snakejudge::Board;

use super::metrics;
use super::slow_boards::EXPLOSIONS;
use super::wrong_solvers::{
    self, Guess, declining, distances, knowing, landings, moves, passes, queue_entries, search, to,
    with_faces,
};

/// The queue entries that no program gets through within the limits: each is six moves to try,
/// and at 8 bytes they take more than twice 512 MB.
pub const STEP_BUDGET: u64 = 200_000_000;

/// A way to get the problem wrong, with a solver that does.
pub struct Mistake {
    pub id: &'static str,
    pub description: &'static str,
    /// How to mend it.
    pub advice: &'static str,
    pub solve: fn(&Board) -> Guess,
}

impl Mistake {
    /// Whether it gives right answers, in the end.
    pub fn explodes(&self) -> bool {
        self.steps(&EXPLOSIONS[0]).is_some()
    }

    /// `None` unless it [`explodes`](Mistake::explodes).
    pub fn steps(&self, board: &Board) -> Option<u64> {
        if let Guess::Steps(steps) = (self.solve)(board) { Some(steps) } else { None }
    }

    pub fn is_caught_by(&self, board: &Board) -> bool {
        match (self.solve)(board) {
            Guess::Steps(steps) => steps > STEP_BUDGET,
            guess => guess != board.fewest_rolls().into(),
        }
    }
}

const fn mistake(
    id: &'static str,
    description: &'static str,
    advice: &'static str,
    solve: fn(&Board) -> Guess,
) -> Mistake {
    Mistake { id, description, advice, solve }
}

const SEARCH: &str = "snakes lead back, so search breadth first, or repeat until nothing changes";

pub const MISTAKES: &[Mistake] = &[
    // The rules of the game.
    mistake(
        "snakes-ignored",
        "snakes are ignored",
        "read the M snakes too, and follow them as you follow ladders",
        |board| knowing(board, |_, jump| jump.start() < jump.end()),
    ),
    mistake(
        "snakes-optional",
        "a snake may be declined",
        "on a snake's head, queue only its tail",
        |board| declining(board, |start, end| end < start),
    ),
    mistake(
        "snakes-avoided",
        "snakes are stepped around, never taken",
        "follow snakes: going down can lead to a better ladder",
        |board| {
            search(|at| {
                landings(at)
                    .filter(|&landed| to(board, landed) >= landed)
                    .map(|landed| to(board, landed))
            })
        },
    ),
    mistake(
        "ladders-optional",
        "a ladder may be declined",
        "on a ladder's foot, queue only its top",
        |board| declining(board, |start, end| end > start),
    ),
    mistake(
        "jumps-optional",
        "ladders and snakes may both be declined",
        "on a jump's start, queue only its end, and not the square itself",
        |board| declining(board, |_, _| true),
    ),
    mistake(
        "jump-costs-a-roll",
        "following a jump counts as a roll",
        "follow the jump within the roll that lands on it",
        |board| {
            search(
                |at| if to(board, at) == at { landings(at) } else { to(board, at)..=to(board, at) },
            )
        },
    ),
    mistake(
        "two-way-jumps",
        "jumps work in both directions",
        "store each jump from its start to its end only",
        |board| {
            let back = |end| board.jumps().iter().find(|jump| usize::from(jump.end().get()) == end);
            search(|at| {
                landings(at).map(|landed| {
                    back(landed).map_or(to(board, landed), |jump| jump.start().get().into())
                })
            })
        },
    ),
    mistake(
        "starts-on-0",
        "the player starts on square 0",
        "start the search on square 1",
        |board| distances(0, |at| moves(board, at))[100].into(),
    ),
    mistake(
        "goal-is-99",
        "reaching square 99 counts as a win",
        "stop on square 100, and give your arrays 101 places",
        |board| search(|at| moves(board, at).map(|end| if end == 99 { 100 } else { end })),
    ),
    mistake("die-1-to-5", "the die has no 6", "let the loop over faces include 6", |board| {
        with_faces(board, 1..6)
    }),
    mistake("die-2-to-6", "the die has no 1", "let the loop over faces start at 1", |board| {
        with_faces(board, 2..7)
    }),
    mistake("die-1-to-7", "the die has a 7", "let the loop over faces end at 6", |board| {
        with_faces(board, 1..8)
    }),
    mistake(
        "one-too-many",
        "the answer is off by one: it is one too high",
        "count rolls, not squares: square 1 is 0 rolls away",
        |board| board.fewest_rolls().map(|rolls| rolls + 1).into(),
    ),
    mistake(
        "one-too-few",
        "the answer is off by one: it is one too low",
        "count the roll that reaches 100 too",
        |board| board.fewest_rolls().map(|rolls| rolls.saturating_sub(1)).into(),
    ),
    // The search's bookkeeping.
    mistake(
        "jump-on-leaving",
        "a jump is applied on leaving the queue, and the first visit wins",
        "follow the jump before you check and queue the square",
        wrong_solvers::jump_on_leaving,
    ),
    mistake(
        "free-jumps-at-back",
        "jumps go to the back of the queue as free moves, and the first sight of 100 wins",
        "follow the jump before you queue, so that every step costs one roll",
        wrong_solvers::free_jumps_at_the_back,
    ),
    mistake(
        "distance-overwritten",
        "the distance at a jump's end is overwritten",
        "set a square's distance only on its first visit, also after a jump",
        wrong_solvers::overwrites_jump_ends,
    ),
    mistake(
        "stays-if-end-visited",
        "a jump whose end was visited is treated as a plain square",
        "follow the jump first, and drop the move if its end was visited",
        wrong_solvers::stays_if_the_end_is_known,
    ),
    mistake(
        "break-on-visited",
        "the loop over faces stops at a visited square",
        "skip a visited square with `continue`, not `break`",
        wrong_solvers::stops_at_a_known_square,
    ),
    mistake(
        "highest-square-first",
        "the queue is ordered by square, not by rolls",
        "take squares first in, first out, or by the fewest rolls",
        wrong_solvers::highest_square_first,
    ),
    mistake(
        "depth-first",
        "depth-first search visits each square once",
        "search breadth first, with a queue",
        wrong_solvers::depth_first,
    ),
    mistake(
        "memoised-recursion",
        "recursion remembers results that a cycle cut short",
        "search breadth first: snakes make cycles, which spoil remembered results",
        wrong_solvers::memoised_recursion,
    ),
    // Shortcuts.
    mistake(
        "greedy",
        "the farthest move is always taken",
        "try all six faces from each square, breadth first",
        wrong_solvers::farthest_move,
    ),
    mistake(
        "six-or-jump",
        "only jumps and the highest face are tried",
        "try all six faces: a short step can set up a better jump",
        |board| {
            search(|at| {
                landings(at)
                    .filter(move |&landed| {
                        landed == *landings(at).end() || to(board, landed) != landed
                    })
                    .map(|landed| to(board, landed))
            })
        },
    ),
    mistake(
        "first-ladder-only",
        "the loop over faces stops at the first ladder",
        "go on through all six faces after a ladder",
        |board| {
            search(|at| {
                moves(board, at).take(
                    landings(at)
                        .position(|landed| to(board, landed) > landed)
                        .map_or(6, |index| index + 1),
                )
            })
        },
    ),
    mistake(
        "short-ladders-ignored",
        "ladders no longer than a roll are ignored",
        "follow every ladder, however short",
        |board| {
            knowing(board, |_, jump| {
                !(1..=6).contains(&jump.end().get().saturating_sub(jump.start().get()))
            })
        },
    ),
    mistake(
        "at-most-17-rolls",
        "no board is thought to take longer than an empty one",
        "start from a larger bound: snakes can make a game longer",
        |board| board.fewest_rolls().map(|rolls| rolls.min(17)).into(),
    ),
    // Dynamic programming.
    mistake("dp-1-pass", "dynamic programming in one left-to-right pass", SEARCH, |board| {
        passes(board, 1)
    }),
    mistake("dp-2-passes", "dynamic programming in two left-to-right passes", SEARCH, |board| {
        passes(board, 2)
    }),
    mistake("dp-3-passes", "dynamic programming in three left-to-right passes", SEARCH, |board| {
        passes(board, 3)
    }),
    mistake("dp-5-passes", "dynamic programming in five left-to-right passes", SEARCH, |board| {
        passes(board, 5)
    }),
    mistake("dp-10-passes", "dynamic programming in ten left-to-right passes", SEARCH, |board| {
        passes(board, 10)
    }),
    mistake(
        "infinity-overflows",
        "infinity + 1 overflows on a square that cannot be reached",
        "skip squares that were never reached, or use a smaller infinity",
        |board| {
            board.fewest_rolls().filter(|_| metrics::cut_off_squares(board).count() == 0).into()
        },
    ),
    mistake(
        "unreached-is-zero",
        "a square that cannot be reached counts as 0 rolls away",
        "mark unreached squares apart from those that are 0 rolls away",
        |board| {
            let starts = metrics::cut_off_squares(board).filter(|&square| square < 100).chain([1]);
            starts.filter_map(|start| distances(start, |at| moves(board, at))[100]).min().into()
        },
    ),
    // Reading and storing the board.
    mistake(
        "first-line-skipped",
        "the first ladder is lost",
        "start the loop over the jumps at the first one",
        |board| knowing(board, |index, _| index > 0),
    ),
    mistake(
        "last-ladder-skipped",
        "the last ladder is lost",
        "let the loop over ladders run N times",
        |board| knowing(board, |index, _| index + 1 != board.ladders().len()),
    ),
    mistake(
        "last-line-skipped",
        "the last snake is lost",
        "read N + M lines after the first, the last one too",
        |board| knowing(board, |index, _| index + 1 < board.jumps().len()),
    ),
    mistake(
        "snake-loop-uses-n",
        "the loop over snakes runs N times, not M",
        "let the loop over snakes run M times",
        |board| knowing(board, |index, _| index < 2 * board.ladders().len()),
    ),
    mistake(
        "ladder-loop-uses-m",
        "only the first M ladders are looked at",
        "let the loop over ladders run N times",
        |board| {
            knowing(board, |index, _| {
                !(board.snakes().len()..board.ladders().len()).contains(&index)
            })
        },
    ),
    mistake(
        "room-for-15-jumps",
        "there is room for 15 jumps in all",
        "make room for 30 jumps, or index them by square",
        |board| knowing(board, |index, _| index < 15),
    ),
    mistake(
        "room-for-14-ladders",
        "the fifteenth ladder is lost",
        "make room for 15 ladders, or index them by square",
        |board| knowing(board, |index, _| !(14..board.ladders().len()).contains(&index)),
    ),
    mistake(
        "room-for-14-snakes",
        "the fifteenth snake is lost",
        "make room for 15 snakes, or index them by square",
        |board| knowing(board, |index, _| index < board.ladders().len() + 14),
    ),
    mistake(
        "assumes-sorted-input",
        "jumps are taken to be listed in rising order",
        "index the jumps by square, as they come in any order",
        |board| {
            let first_of_kind =
                |index| if index < board.ladders().len() { 0 } else { board.ladders().len() };
            knowing(board, |index, jump| {
                board.jumps()[first_of_kind(index)..index]
                    .iter()
                    .all(|earlier| earlier.start() < jump.start())
            })
        },
    ),
    mistake(
        "row-ends-misplaced",
        "a 10×10 grid loses the jumps that start at a row's end",
        "use one array of 101 squares, not a grid",
        |board| knowing(board, |_, jump| !jump.start().get().is_multiple_of(10)),
    ),
    mistake(
        "jump-on-2-missed",
        "a jump that starts on square 2 is missed",
        "look for a jump on every square from 2 on",
        |board| knowing(board, |_, jump| jump.start().get() != 2),
    ),
    // Right answers that take exponential time and memory.
    mistake(
        "no-visited-check",
        "no square is marked as visited",
        "mark each square when you queue it, and never queue it again",
        |board| Guess::Steps(queue_entries(board, |_, _, _| true)),
    ),
    mistake(
        "jump-ends-unchecked",
        "a jump's end is queued with no visited check",
        "follow the jump first, then check and mark where it ends",
        |board| Guess::Steps(metrics::entries_with_jumps_unchecked(board)),
    ),
    mistake(
        "snake-ends-unchecked",
        "a snake's end is queued with no visited check",
        "check and mark a snake's tail as you do any other square",
        |board| Guess::Steps(metrics::entries_with_snakes_unchecked(board)),
    ),
    mistake(
        "marked-too-late",
        "squares are marked on leaving the queue, or ties are queued again",
        "mark a square when you queue it, and queue only unmarked ones",
        |board| Guess::Steps(metrics::entries_with_ties(board)),
    ),
    mistake(
        "plain-marked-too-late",
        "jump ends are marked in time, but plain squares only on leaving the queue",
        "mark plain squares too when you queue them",
        |board| Guess::Steps(metrics::entries_with_plain_ties(board)),
    ),
];
