//! Tests that the built-in boards catch two whole families of slips.

use super::builtin_boards;
use super::relaxation_slips::Relaxation;
use super::square_slips::SquareSlip;
use crate::snakes::mistakes::search::{GOAL, START};

#[test]
fn a_slip_on_one_square_is_caught_wherever_it_can_change_an_answer() {
    for slip in SquareSlip::ALL {
        let is_caught = |&square: &usize| {
            builtin_boards().any(|board| slip.solve(square, board) != board.fewest_rolls())
        };
        let caught: Vec<usize> = (START + 1..=GOAL).filter(is_caught).collect();
        assert_eq!(caught, Vec::from_iter(slip.harmful_squares()), "{slip:?}");
    }
}

#[test]
fn every_harmful_slip_in_a_relaxation_is_caught() {
    let mut missed = Relaxation::all();
    missed.retain(|solver| !solver.is_harmless());
    assert_eq!(missed.len(), 426, "docs/cases.md quotes this number");

    for board in builtin_boards() {
        let answer = board.fewest_rolls();
        missed.retain(|solver| solver.solve(board) == answer);
    }
    assert!(missed.is_empty(), "{missed:#?}");
}

/// This shows that the other relaxations fail because of their slips, and not because of a fault
/// in the code that they share. Each solver gets one board, which keeps the test quick.
#[test]
fn relaxations_without_a_harmful_slip_are_correct() {
    let boards: Vec<_> = builtin_boards().collect();
    for (mut solver, board) in Relaxation::all().into_iter().zip(boards.iter().cycle()) {
        if !solver.is_harmless() {
            solver.arrivals = &[];
        }
        assert_eq!(solver.solve(board), board.fewest_rolls(), "{solver:?} on\n{board}");
    }
}
