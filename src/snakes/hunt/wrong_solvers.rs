//! The wrong solvers behind the table of mistakes. Squares are plain numbers here, as they are
//! in the programs that these stand for.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use snakejudge::{Board, Jump, Square};

/// What a solver does with a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guess {
    Rolls(usize),
    /// It finds no route, or its arithmetic breaks: it prints nonsense, crashes or never ends.
    Lost,
    /// It is right in the end, after at least this many queue entries.
    Steps(u64),
}

impl From<Option<usize>> for Guess {
    fn from(rolls: Option<usize>) -> Guess {
        rolls.map_or(Guess::Lost, Guess::Rolls)
    }
}

/// The fewest rolls known for each square.
type Table = [Option<usize>; 101];

fn table_from(start: usize) -> Table {
    std::array::from_fn(|square| (square == start).then_some(0))
}

/// The squares on which a roll from `at` can land.
pub fn landings(at: usize) -> RangeInclusive<usize> {
    at + 1..=(at + 6).min(100)
}

/// Where a roll that lands on `landed` ends.
pub fn to(board: &Board, landed: usize) -> usize {
    Square::new(landed as u8).map_or(landed, |square| board.destination(square).get().into())
}

/// The right moves from `at`.
pub fn moves(board: &Board, at: usize) -> impl DoubleEndedIterator<Item = usize> {
    landings(at).map(|landed| to(board, landed))
}

/// A sound breadth-first search over the moves that `next` allows.
pub fn distances<I: IntoIterator<Item = usize>>(start: usize, next: impl Fn(usize) -> I) -> Table {
    let mut table = table_from(start);
    let mut queue = VecDeque::with_capacity(100);
    queue.push_back((start, 0));
    while let Some((at, rolls)) = queue.pop_front() {
        for square in next(at) {
            if table[square].is_none() {
                table[square] = Some(rolls + 1);
                queue.push_back((square, rolls + 1));
            }
        }
    }
    table
}

pub fn search<I: IntoIterator<Item = usize>>(next: impl Fn(usize) -> I) -> Guess {
    distances(1, next)[100].into()
}

pub fn with_faces(board: &Board, faces: impl Iterator<Item = usize> + Clone) -> Guess {
    search(|at| {
        faces.clone().filter(move |face| at + face <= 100).map(move |face| to(board, at + face))
    })
}

/// A right solver that knows only the jumps that `known` accepts, by index and value.
pub fn knowing(board: &Board, known: impl Fn(usize, Jump) -> bool) -> Guess {
    let jumps: Vec<Jump> = (0..)
        .zip(board.jumps())
        .filter(|&(index, &jump)| known(index, jump))
        .map(|(_, &jump)| jump)
        .collect();
    Board::new(&jumps, &[]).ok().and_then(|board| board.fewest_rolls()).into()
}

/// The player may stay on a jump's start if `optional` accepts its start and end.
pub fn declining(board: &Board, optional: fn(usize, usize) -> bool) -> Guess {
    search(|at| {
        moves(board, at).chain(landings(at).filter(|&landed| optional(landed, to(board, landed))))
    })
}

/// Dynamic programming from left to right, `count` times over.
pub fn passes(board: &Board, count: usize) -> Guess {
    let mut best = table_from(1);
    for at in (0..count).flat_map(|_| 1..100) {
        let Some(rolls) = best[at] else { continue };
        for next in moves(board, at) {
            best[next] = Some(best[next].map_or(rolls + 1, |known| known.min(rolls + 1)));
        }
    }
    best[100].into()
}

/// The length of the queue's history when `again` lets a square in although it is known. It is
/// told where the roll landed and ended, and whether this route ties with the square's best.
///
/// Entries are counted a level at a time, so a billion take microseconds. The last level is left
/// out, which makes the count a floor however early the program stops.
pub fn queue_entries(board: &Board, again: impl Fn(usize, usize, bool) -> bool) -> u64 {
    let (mut first_seen, mut level, mut total) = (table_from(1), [0_u64; 101], 1_u64);
    level[1] = 1;
    for rolls in 1..board.fewest_rolls().unwrap_or(100) {
        let mut next = [0_u64; 101];
        for at in (1..100).filter(|&at| level[at] > 0) {
            for landed in landings(at) {
                let end = to(board, landed);
                let is_new = first_seen[end].is_none();
                let ties = *first_seen[end].get_or_insert(rolls) == rolls;
                next[end] = next[end].saturating_add(if again(landed, end, ties) {
                    level[at]
                } else {
                    is_new.into()
                });
            }
        }
        level = next;
        total = level.iter().fold(total, |total, &entries| total.saturating_add(entries));
    }
    total
}

/// A search in which `expand` does the bookkeeping for each square taken from the queue, with
/// its recorded distance. The answer is the distance of 100 when it is first taken.
fn by_hand(mut expand: impl FnMut(usize, usize, &mut Table, &mut VecDeque<usize>)) -> Guess {
    let (mut table, mut queue) = (table_from(1), VecDeque::from([1]));
    while let Some(at) = queue.pop_front().filter(|&at| at != 100) {
        expand(at, table[at].unwrap_or(0), &mut table, &mut queue);
    }
    table[100].into()
}

/// Records and queues `square` if it is new, and says whether it was.
fn visit(square: usize, rolls: usize, table: &mut Table, queue: &mut VecDeque<usize>) -> bool {
    let is_new = table[square].is_none();
    if is_new {
        table[square] = Some(rolls);
        queue.push_back(square);
    }
    is_new
}

pub fn jump_on_leaving(board: &Board) -> Guess {
    by_hand(|at, rolls, table, queue| match to(board, at) {
        end if end != at => _ = visit(end, rolls, table, queue),
        _ => landings(at).for_each(|landed| _ = visit(landed, rolls + 1, table, queue)),
    })
}

/// Like [`jump_on_leaving`], but a square is queued again when a shorter way to it turns up.
pub fn free_jumps_at_the_back(board: &Board) -> Guess {
    by_hand(|at, rolls, table, queue| {
        let (next, rolls) = match to(board, at) {
            end if end != at => (end..=end, rolls),
            _ => (landings(at), rolls + 1),
        };
        for square in next {
            if table[100].is_none() && table[square].is_none_or(|known| rolls < known) {
                table[square] = Some(rolls);
                queue.push_back(square);
            }
        }
    })
}

pub fn overwrites_jump_ends(board: &Board) -> Guess {
    let mut landed_on = [false; 101];
    by_hand(|at, rolls, table, queue| {
        for landed in
            landings(at).filter(|&landed| !std::mem::replace(&mut landed_on[landed], true))
        {
            let end = to(board, landed);
            if !visit(end, rolls + 1, table, queue) && end != landed {
                table[end] = Some(rolls + 1);
            }
        }
    })
}

pub fn stays_if_the_end_is_known(board: &Board) -> Guess {
    by_hand(|at, rolls, table, queue| {
        for landed in landings(at) {
            let _ = visit(to(board, landed), rolls + 1, table, queue)
                || visit(landed, rolls + 1, table, queue);
        }
    })
}

/// Tries the faces from 6 down, and takes a known square to mean that the lower ones are known.
pub fn stops_at_a_known_square(board: &Board) -> Guess {
    by_hand(|at, rolls, table, queue| {
        _ = moves(board, at).rev().all(|end| visit(end, rolls + 1, table, queue))
    })
}

pub fn highest_square_first(board: &Board) -> Guess {
    by_hand(|at, rolls, table, queue| {
        moves(board, at).for_each(|end| _ = visit(end, rolls + 1, table, queue));
        queue.make_contiguous().sort_unstable_by(|a, b| b.cmp(a));
    })
}

pub fn farthest_move(board: &Board) -> Guess {
    std::iter::successors(Some(1), |&at| moves(board, at).max())
        .take(100)
        .position(|at| at == 100)
        .into()
}

/// Recursion that remembers each square's result, even one found while a cycle was cut short.
pub fn memoised_recursion(board: &Board) -> Guess {
    fn rest(board: &Board, at: usize, memo: &mut [Option<Option<usize>>; 101]) -> Option<usize> {
        if let Some(known) = memo[at] {
            return known;
        }
        memo[at] = Some(None);
        let best = moves(board, at)
            .filter_map(|next| rest(board, next, memo))
            .min()
            .map(|rolls| rolls + 1);
        *memo[at].insert(best)
    }
    rest(board, 1, &mut std::array::from_fn(|square| (square == 100).then_some(Some(0)))).into()
}

pub fn depth_first(board: &Board) -> Guess {
    fn walk(board: &Board, at: usize, rolls: usize, table: &mut Table) {
        for next in moves(board, at).rev() {
            if table[next].is_none_or(|known| next == 100 && rolls + 1 < known) {
                table[next] = Some(rolls + 1);
                walk(board, next, rolls + 1, table);
            }
        }
    }
    let mut table = table_from(1);
    walk(board, 1, 0, &mut table);
    table[100].into()
}
