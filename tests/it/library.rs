//! Tests for the public library. Most compare it with the independent solver in `support`.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use snakejudge::{Board, Jump, Square, Violation};

use crate::support::second_solver::{self, JumpPair};

/// Builds a board, or returns `None` if two of its jumps conflict.
fn build_board(pairs: &[JumpPair]) -> Option<Board> {
    let square = |number: usize| Square::new(u8::try_from(number).unwrap()).unwrap();
    let jumps = pairs.iter().map(|&(start, end)| Jump::new(square(start), square(end)));
    let (ladders, snakes): (Vec<_>, Vec<_>) = jumps.partition(|jump| jump.start() < jump.end());
    Board::new(&ladders, &snakes).ok()
}

fn square_number(square: Square) -> usize {
    usize::from(square.get())
}

/// Generates jumps that start on different squares. Half of the boards have only a few jumps, and
/// the others may be nearly full. They need not follow the problem's other rules.
fn arbitrary_jumps() -> impl Strategy<Value = Vec<JumpPair>> {
    let fewer_than = |limit| prop::collection::btree_map(1..=100_usize, 1..=100_usize, 0..limit);
    prop_oneof![fewer_than(8), fewer_than(85)].prop_map(|jumps| jumps.into_iter().collect())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(16928),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn answer_and_validity_agree_with_the_second_solver(jumps in arbitrary_jumps()) {
        let board = build_board(&jumps).unwrap();
        let answer = board.fewest_rolls().map_or(-1, |rolls| rolls as i64);
        prop_assert_eq!(answer, second_solver::solve(&jumps));
        prop_assert_eq!(board.violations().is_empty(), second_solver::is_valid(&board.to_string()));
    }

    #[test]
    fn routes_are_legal_and_shortest(jumps in arbitrary_jumps()) {
        let board = build_board(&jumps).unwrap();
        prop_assert_eq!(board.route().map(|route| route.moves().len()), board.fewest_rolls());

        // Replay the route to the farthest square, which exists even if the board cannot be won.
        let farthest = board.reachable().last().unwrap();
        let mut square = 1;
        for step in board.route_to(farthest).unwrap().moves() {
            prop_assert!((1..=6).contains(&step.die()));
            prop_assert_eq!(square_number(step.from()), square);

            let landed = square + usize::from(step.die());
            prop_assert_eq!(square_number(step.landed()), landed);

            square = second_solver::follow_jump(&jumps, landed);
            prop_assert_eq!(square_number(step.to()), square);
        }
        prop_assert_eq!(square, square_number(farthest));
    }
}

#[test]
fn squares_are_numbered_from_1_to_100() {
    assert_eq!(Square::new(0), None);
    assert_eq!(Square::new(1), Some(Square::START));
    assert_eq!(Square::new(100), Some(Square::GOAL));
    assert_eq!(Square::new(101), None);
}

#[test]
fn different_jumps_from_one_square_conflict() {
    assert!(build_board(&[(5, 20), (5, 30)]).is_none());
}

#[test]
fn repeated_jump_breaks_a_rule_but_does_not_conflict() {
    let board = build_board(&[(5, 20), (5, 20), (40, 30)]).unwrap();
    assert!(matches!(board.violations()[0], Violation::SharedSquare { jump: 1, earlier: 0, .. }));
}
