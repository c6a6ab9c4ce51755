//! Compares what a solution did on a board with what a known mistake would have made it do.
//!
//! No measured time is used here, only verdicts and outputs, so a busy machine changes nothing.

use std::ops::Range;

use snakejudge::Board;

use super::known_mistakes::{Mistake, Model};
use crate::problem::diagnosis::Behaviour;
use crate::snakes::route::correct_answer;

/// No solution, in any language, runs out of time or memory on this many queue entries. The count
/// is a lower bound, and a real queue can get some 40 times as many.
const ALWAYS_FAST_ENTRIES: u64 = 5_000;
/// Every solution runs out of time or memory on this many queue entries, even under limits that
/// are several times those of the problem.
const ALWAYS_SLOW_ENTRIES: u64 = 1_000_000_000;

/// A number outside this range cannot be the length of a route.
const PLAUSIBLE_ANSWERS: Range<i64> = 1..100;
/// What solutions often print on purpose when they find no route.
const NO_ROUTE_ANSWER: i64 = -1;

/// What a solution did on one board.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Observation {
    Correct,
    Wrong(i64),
    OutOfResources,
    /// It crashed, hung, or printed something other than a number.
    NoAnswer,
}

impl Observation {
    pub fn new(behaviour: &Behaviour, board: &Board) -> Observation {
        match behaviour {
            Behaviour::Printed(output) => {
                let number = str::from_utf8(output).ok().and_then(|text| text.trim().parse().ok());
                match number {
                    Some(number) if number == correct_answer(board) => Observation::Correct,
                    Some(number) => Observation::Wrong(number),
                    None => Observation::NoAnswer,
                }
            }
            Behaviour::OutOfResources => Observation::OutOfResources,
            Behaviour::OtherFailure => Observation::NoAnswer,
        }
    }
}

/// What a solution with a certain mistake can be seen to do on one board.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Expected {
    Correct,
    Wrong(i64),
    /// It finds no route, and may fail in any way.
    NoRoute,
    /// It prints a negative number that comes from an overflow.
    Overflow,
    OutOfResources,
    /// Whether it finishes depends on its language, its limits and the machine.
    DependsOnSpeed,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fit {
    /// A solution with the mistake would not have done that.
    Contradicts,
    /// A solution with the mistake could have done that, but so could many others.
    Compatible,
    /// The solution failed in the very way that the mistake predicts.
    Confirms,
}

impl Expected {
    /// `board` must be valid.
    pub fn new(mistake: &Mistake, board: &Board) -> Expected {
        match mistake.model {
            Model::WrongAnswer(solve) => match solve(board) {
                None => Self::NoRoute,
                rolls if rolls == board.fewest_rolls() => Self::Correct,
                Some(rolls) => Self::Wrong(rolls as i64),
            },
            Model::Overflow(overflows) if overflows(board) => Self::Overflow,
            Model::Overflow(_) => Self::Correct,
            Model::Exponential(count) => match count(board) {
                ..=ALWAYS_FAST_ENTRIES => Self::Correct,
                ALWAYS_SLOW_ENTRIES.. => Self::OutOfResources,
                _ => Self::DependsOnSpeed,
            },
        }
    }

    /// Returns true if one run is certain to contradict this expectation or `other`.
    pub fn excludes(self, other: Expected) -> bool {
        match (self, other) {
            (Self::DependsOnSpeed, _) | (_, Self::DependsOnSpeed) => false,
            (Self::NoRoute, other) | (other, Self::NoRoute) => other == Self::Correct,
            _ => self != other,
        }
    }

    /// A crash has too many possible causes to confirm any mistake.
    pub fn fit(self, observation: Observation) -> Fit {
        use Observation as Seen;
        match (self, observation) {
            (Expected::Wrong(expected), Seen::Wrong(seen)) if expected == seen => Fit::Confirms,
            (Expected::NoRoute, Seen::Wrong(seen)) if !PLAUSIBLE_ANSWERS.contains(&seen) => {
                Fit::Confirms
            }
            (Expected::Overflow, Seen::Wrong(..NO_ROUTE_ANSWER))
            | (Expected::OutOfResources, Seen::OutOfResources) => Fit::Confirms,

            (Expected::Correct, Seen::Correct)
            | (Expected::NoRoute, Seen::Wrong(_) | Seen::OutOfResources | Seen::NoAnswer)
            | (Expected::DependsOnSpeed, Seen::Correct | Seen::OutOfResources) => Fit::Compatible,

            _ => Fit::Contradicts,
        }
    }
}
