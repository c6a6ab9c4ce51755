//! Solvers that lower each square's distance whenever they find a shorter route to it, with one
//! slip in that step.

use std::collections::VecDeque;

use snakejudge::Board;

use crate::snakes::mistakes::search::{GOAL, PerSquare, START, destination, landing_squares};

/// The distance of a square that has not been reached.
const UNREACHED: usize = 1_000_000;

/// The order in which a solver visits the squares whose distances it has lowered.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    /// It recurses at once, and reads the current square's distance from the table for each face.
    Recursion,
    /// It recurses at once, and passes the distance as an argument.
    RecursionWithArgument,
    Stack,
    Queue,
    /// It visits the lowest square first, like a pass that goes back after a snake.
    LowestFirst,
}

impl Order {
    fn is_recursive(self) -> bool {
        matches!(self, Order::Recursion | Order::RecursionWithArgument)
    }
}

/// The order in which a solver tries the faces of the die.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Faces {
    Rising,
    Falling,
}

/// The moment at which a solver passes the distance of a jump's start to the jump's end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum JumpTiming {
    OnLanding,
    OnVisit,
}

/// The way in which a square is reached. Solvers often have a separate branch for each.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arrival {
    PlainSquare,
    LadderStart,
    LadderEnd,
    SnakeStart,
    SnakeEnd,
}

/// What a solver does wrong when it reaches a square.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slip {
    /// It stores the new distance and visits the square, even if the old distance is better.
    Overwrites,
    /// It always stores the new distance, but visits the square only if that is an improvement.
    OverwritesWithoutVisit,
    /// Its comparison is off by one, so it ignores a route that is only one roll shorter.
    PrunesTooMuch,
    /// It keeps the first distance that it finds.
    KeepsFirstDistance,
    /// It stores a better distance, but does not visit the square again.
    VisitsOnce,
}

/// A solver that makes `slip` in the branches for `arrivals`, and is correct otherwise.
#[derive(Clone, Copy, Debug)]
pub struct Relaxation {
    pub order: Order,
    pub faces: Faces,
    pub jump_timing: JumpTiming,
    pub slip: Slip,
    pub arrivals: &'static [Arrival],
}

impl Relaxation {
    /// Returns every combination of a solver's shape, a slip and the branches that have the slip.
    pub fn all() -> Vec<Relaxation> {
        use {Arrival::*, Order::*, Slip::*};
        const SLIPS: [Slip; 5] =
            [Overwrites, OverwritesWithoutVisit, PrunesTooMuch, KeepsFirstDistance, VisitsOnce];
        const BRANCHES: [&[Arrival]; 7] = [
            &[PlainSquare],
            &[LadderStart],
            &[SnakeStart],
            &[LadderStart, SnakeStart],
            &[LadderEnd],
            &[SnakeEnd],
            &[LadderEnd, SnakeEnd],
        ];

        let mut all = Vec::new();
        for order in [Recursion, RecursionWithArgument, Stack, Queue, LowestFirst] {
            for faces in [Faces::Rising, Faces::Falling] {
                for jump_timing in [JumpTiming::OnLanding, JumpTiming::OnVisit] {
                    for slip in SLIPS {
                        let with_slip_in =
                            |arrivals| Relaxation { order, faces, jump_timing, slip, arrivals };
                        all.extend(BRANCHES.map(with_slip_in));
                    }
                }
            }
        }
        // A solver that visits a plain square after every roll takes exponential time.
        all.retain(|solver| solver.slip != Overwrites || solver.arrivals != [PlainSquare]);
        // Recursion visits a square on landing, so the two timings are the same solver.
        all.retain(|solver| {
            !solver.order.is_recursive() || solver.jump_timing == JumpTiming::OnLanding
        });
        all
    }

    /// Returns true if the slip cannot change an answer in a solver of this shape.
    pub fn is_harmless(self) -> bool {
        let jumps_on_landing = self.jump_timing == JumpTiming::OnLanding;
        if !matches!(self.slip, Slip::Overwrites | Slip::OverwritesWithoutVisit) {
            // This is a breadth-first search, so the first distance is already the best.
            return self.order == Order::Queue && jumps_on_landing;
        }
        match self.arrivals {
            // The distance of a jump's start is used at once, and never again.
            [Arrival::LadderStart | Arrival::SnakeStart, ..] => jumps_on_landing,
            // When the snake is followed, the rolls from its tail have all been made.
            [Arrival::SnakeEnd] if self.order == Order::LowestFirst => !jumps_on_landing,
            // The rolls from a jump's end do not read the distance that is overwritten.
            [Arrival::LadderEnd | Arrival::SnakeEnd, ..] => {
                self.order == Order::RecursionWithArgument
            }
            _ => false,
        }
    }

    /// Returns the solver's answer, or `None` if it finds no route.
    pub fn solve(self, board: &Board) -> Option<usize> {
        let mut search =
            Search { solver: self, board, best: [UNREACHED; GOAL + 1], pending: VecDeque::new() };
        search.best[START] = 0;
        search.visit(START);
        while let Some(square) = search.next_pending() {
            search.visit(square);
        }
        Some(search.best[GOAL]).filter(|&rolls| rolls < UNREACHED)
    }
}

/// The state of one [`Relaxation`] on one board.
struct Search<'a> {
    solver: Relaxation,
    board: &'a Board,
    best: PerSquare<usize>,
    /// The squares that a solver without recursion has yet to visit.
    pending: VecDeque<usize>,
}

impl Search<'_> {
    fn next_pending(&mut self) -> Option<usize> {
        match self.solver.order {
            Order::Queue => self.pending.pop_front(),
            Order::LowestFirst => {
                let lowest = self.pending.iter().copied().min()?;
                self.pending.retain(|&square| square != lowest);
                Some(lowest)
            }
            Order::Stack | Order::Recursion | Order::RecursionWithArgument => {
                self.pending.pop_back()
            }
        }
    }

    /// Follows the jump that starts on `square`, or makes every roll from it if none does.
    fn visit(&mut self, square: usize) {
        let rolls_on_entry = self.best[square];
        let end = destination(self.board, square);
        if end != square {
            let arrival = if end > square { Arrival::LadderEnd } else { Arrival::SnakeEnd };
            return self.relax(end, rolls_on_entry, arrival);
        }

        let mut landings = landing_squares(square);
        while let Some(landed) = match self.solver.faces {
            Faces::Rising => landings.next(),
            Faces::Falling => landings.next_back(),
        } {
            let rolls = match self.solver.order {
                Order::RecursionWithArgument => rolls_on_entry,
                _ => self.best[square],
            };
            let arrival = match destination(self.board, landed) {
                end if end > landed => Arrival::LadderStart,
                end if end < landed => Arrival::SnakeStart,
                _ => Arrival::PlainSquare,
            };
            self.relax(landed, rolls + 1, arrival);
        }
    }

    /// Handles a route that reaches `square` in `rolls` rolls.
    fn relax(&mut self, square: usize, rolls: usize, arrival: Arrival) {
        let Relaxation { order, jump_timing, slip, arrivals, .. } = self.solver;
        let slip = arrivals.contains(&arrival).then_some(slip);
        let old_rolls = self.best[square];
        let is_first = old_rolls == UNREACHED;
        let is_accepted = match slip {
            Some(Slip::Overwrites) => true,
            Some(Slip::PrunesTooMuch) => rolls + 1 < old_rolls,
            Some(Slip::KeepsFirstDistance) => is_first,
            _ => rolls < old_rolls,
        };
        if is_accepted || slip == Some(Slip::OverwritesWithoutVisit) {
            self.best[square] = rolls;
        }
        if !is_accepted || (slip == Some(Slip::VisitsOnce) && !is_first) {
            return;
        }

        let starts_jump = matches!(arrival, Arrival::LadderStart | Arrival::SnakeStart);
        if order.is_recursive() || (starts_jump && jump_timing == JumpTiming::OnLanding) {
            self.visit(square);
        } else {
            self.pending.push_back(square);
        }
    }
}
