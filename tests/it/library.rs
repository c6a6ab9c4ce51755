//! The library, against the second solver.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use snakejudge::{Board, Jump, Square, Violation};

use crate::second_solver;

fn board(pairs: &[(usize, usize)]) -> Option<Board> {
    let square = |number: usize| Square::new(number as u8).unwrap();
    let jumps = pairs.iter().map(|&(start, end)| Jump::new(square(start), square(end)));
    let (ladders, snakes): (Vec<_>, Vec<_>) = jumps.partition(|jump| jump.start() < jump.end());
    Board::new(&ladders, &snakes).ok()
}

/// Any jumps with different starts, from a few to a board full of them.
fn any_jumps() -> impl Strategy<Value = Vec<(usize, usize)>> {
    let jumps = |most| prop::collection::btree_map(1..=100_usize, 1..=100_usize, 0..most);
    prop_oneof![jumps(8), jumps(85)].prop_map(|jumps| jumps.into_iter().collect())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(16928),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_search_agrees_with_the_second_solver(jumps in any_jumps()) {
        let board = board(&jumps).unwrap();
        let answer = board.fewest_rolls().map_or(-1, |rolls| rolls as i64);
        prop_assert_eq!(answer, second_solver::answer(&jumps));
        prop_assert_eq!(board.violations().is_empty(), second_solver::is_valid(&board.to_string()));
    }

    #[test]
    fn every_route_is_legal_and_shortest(jumps in any_jumps()) {
        let board = board(&jumps).unwrap();
        prop_assert_eq!(board.route().map(|route| route.moves().len()), board.fewest_rolls());
        let farthest = board.reachable().last().unwrap();
        let mut at = 1;
        for step in board.route_to(farthest).unwrap().moves() {
            let landed = at + usize::from(step.die());
            prop_assert!((1..=6).contains(&step.die()));
            prop_assert_eq!(usize::from(step.from().get()), at);
            prop_assert_eq!(usize::from(step.landed().get()), landed);
            at = jumps.iter().find(|jump| jump.0 == landed).map_or(landed, |jump| jump.1);
            prop_assert_eq!(usize::from(step.to().get()), at);
        }
        prop_assert_eq!(at, usize::from(farthest.get()));
    }
}

#[test]
fn squares_are_1_to_100() {
    assert_eq!(
        [0, 1, 100, 101].map(Square::new),
        [None, Some(Square::START), Some(Square::GOAL), None]
    );
}

#[test]
fn only_different_jumps_from_one_square_conflict() {
    assert!(board(&[(5, 20), (5, 30)]).is_none());
    let twice = board(&[(5, 20), (5, 20), (40, 30)]).unwrap();
    assert!(matches!(twice.violations()[0], Violation::SharedSquare { jump: 1, earlier: 0, .. }));
}
