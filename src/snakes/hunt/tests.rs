//! The table of mistakes and the built-in boards.

use std::collections::HashSet;
use std::path::Path;

use proptest::prelude::*;
use rand::SeedableRng;
use snakejudge::{Board, Jump, Square};

use super::anneal::{Random, anneal, uniform};
use super::builtin_boards::STRONG;
use super::generate::{self, BoardKind};
use super::known_mistakes::{MISTAKES, STEP_BUDGET};
use super::objectives::{GOALS, POINT, doublings};
use super::shrink::shrink_while;
use super::slow_boards::EXPLOSIONS;
use super::wrong_solvers::Guess;
use super::{anneal::valid_board, metrics};
use crate::snakes::read::read_board;

#[test]
fn each_mistake_is_wrong_on_one_valid_board_and_right_on_another() {
    assert!(STRONG.iter().all(|(_, board)| board.violations().is_empty()));
    for mistake in MISTAKES {
        let caught = STRONG.iter().filter(|(_, board)| mistake.is_caught_by(board)).count();
        let is_subtle = caught < STRONG.len() || mistake.id.starts_with("one-too-");
        assert!(0 < caught && is_subtle, "{} is caught by {caught}", mistake.id);
    }
    assert_eq!(
        MISTAKES.iter().map(|mistake| mistake.id).collect::<HashSet<_>>().len(),
        MISTAKES.len()
    );
}

#[test]
fn a_small_board_catches_each_mistake_that_explodes() {
    assert!(EXPLOSIONS.is_sorted_by_key(|board| board.jumps().len()));
    assert!(
        EXPLOSIONS.iter().all(|board| board.violations().is_empty() && board.jumps().len() < 12)
    );
    for mistake in MISTAKES.iter().filter(|mistake| mistake.explodes()) {
        assert!(EXPLOSIONS.iter().any(|board| mistake.is_caught_by(board)), "{}", mistake.id);
    }
}

#[test]
fn the_first_boards_of_a_stress_test_catch_every_mistake() {
    let boards: Vec<Board> =
        (0..24).map(|index| generate::board(BoardKind::Mixed, 1, index).1).collect();
    for mistake in MISTAKES {
        assert!(boards.iter().any(|board| mistake.is_caught_by(board)), "{}", mistake.id);
    }
}

#[test]
fn the_binary_carries_every_shipped_case() {
    let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("cases");
    let groups = std::fs::read_dir(cases).unwrap().map(|group| group.unwrap().path());
    let files: usize = groups.map(|group| group.read_dir().unwrap().count()).sum();
    assert_eq!(2 * STRONG.len(), files, "the build does not see new files: touch snakes/mod.rs");
}

#[test]
fn every_goal_can_be_reached_from_a_built_in_board() {
    for goal in GOALS {
        let best = STRONG.iter().map(|(_, board)| (goal.score)(board)).max();
        assert!(best >= Some(goal.aim.end() * POINT), "{}: {best:?}", goal.name);
    }
}

#[test]
fn counted_queue_entries_match_a_real_queue() {
    let board = read_board(b"1 2 20 70 5 3 6 4").value.unwrap();
    let (mut level, mut seen, mut entries) = (vec![1], HashSet::from([1]), 0);
    while !seen.contains(&100) {
        entries += level.len() as u64;
        let landings = level
            .iter()
            .flat_map(|&at| super::wrong_solvers::landings(at))
            .map(|landed| (landed, super::wrong_solvers::to(&board, landed)));
        level = landings
            .filter(|&(landed, end)| seen.insert(end) || end != landed)
            .map(|(_, end)| end)
            .collect();
    }
    assert_eq!(metrics::entries_with_jumps_unchecked(&board), entries);
    assert!((500..STEP_BUDGET).contains(&entries));
}

#[test]
fn a_hundred_hard_boards_catch_nearly_every_mistake() {
    let boards: Vec<Board> =
        (0..100).map(|index| generate::board(BoardKind::Hard, 1, index).1).collect();
    let missed: Vec<_> = MISTAKES
        .iter()
        .filter(|mistake| !boards.iter().any(|board| mistake.is_caught_by(board)))
        .map(|mistake| mistake.id)
        .collect();
    assert!(missed.len() <= 1, "{missed:?}");
}

proptest! {
    #![proptest_config(crate::text::tests::seeded(200))]

    /// `run -s` shows the solvers whatever boards a suite holds.
    #[test]
    fn the_solvers_keep_their_bounds_on_boards_that_break_the_rules(
        jumps in prop::collection::btree_map(1..=100_u8, 1..=100_u8, 0..100),
        split: prop::sample::Index,
    ) {
        let square = |number| Square::new(number).unwrap();
        let jumps: Vec<Jump> =
            jumps.into_iter().map(|(start, end)| Jump::new(square(start), square(end))).collect();
        let (ladders, snakes) = jumps.split_at(split.index(jumps.len() + 1));
        let board = Board::new(ladders, snakes).unwrap();
        let right = board.fewest_rolls();
        // Each pass finds at least the next roll, and a freer player is never slower.
        for mistake in MISTAKES {
            match (mistake.id, (mistake.solve)(&board), right) {
                ("dp-10-passes", guess, Some(..=10)) => prop_assert_eq!(guess, right.into()),
                ("snakes-optional" | "ladders-optional" | "die-1-to-7", guess, Some(right)) => {
                    prop_assert!(matches!(guess, Guess::Rolls(rolls) if rolls <= right));
                }
                (_, Guess::Steps(steps), Some(right)) => prop_assert!(steps >= right as u64),
                _ => {}
            }
        }
    }

    #[test]
    fn no_jump_can_be_dropped_from_a_shrunk_board(seed: u64) {
        let board = uniform(&mut Random::seed_from_u64(seed));
        let holds = |smaller: &Board| smaller.fewest_rolls() == board.fewest_rolls();
        let shrunk = shrink_while(board.clone(), holds);
        prop_assert!(holds(&shrunk));
        for dropped in 0..shrunk.jumps().len() {
            let jumps = shrunk.jumps();
            let smaller = valid_board(&[&jumps[..dropped], &jumps[dropped + 1..]].concat());
            prop_assert!(!smaller.is_some_and(|smaller| holds(&smaller)));
        }
    }
}

/// How the hardest shipped boards were found: `cargo test --release -- --ignored --nocapture`.
/// It prints the boards that score higher. Only a longer game fails it, as a bound rests on that.
#[test]
#[ignore = "a search of some minutes for boards that beat the built-in ones"]
fn no_long_search_finds_a_longer_game() {
    let longest = STRONG.iter().filter_map(|(_, board)| board.fewest_rolls()).max();
    for goal in GOALS {
        let (_, record) = STRONG.iter().max_by_key(|(_, board)| (goal.score)(board)).unwrap();
        for seed in 0..10 {
            let random = &mut Random::seed_from_u64(seed);
            let start = if seed < 4 { record.clone() } else { uniform(random) };
            let found = anneal(start, goal.effort * 400, random, goal.score);
            if (goal.score)(&found) >= (goal.score)(record) + POINT {
                println!("{}:\n{found}", goal.name);
            }
            assert!(found.fewest_rolls() <= longest, "{found}");
        }
    }
}

/// How the small explosions were found. It prints the boards that beat them.
#[test]
#[ignore = "a search of some minutes"]
fn no_long_search_finds_a_far_worse_small_explosion() {
    let start = read_board(b"1 1 98 99 3 2").value.unwrap();
    let slow =
        MISTAKES.iter().filter(|mistake| mistake.steps(&start).is_some_and(|it| it < STEP_BUDGET));
    for (mistake, size) in slow.flat_map(|mistake| (2..12).map(move |size| (mistake, size))) {
        let score = |board: &Board| {
            mistake.steps(board).filter(|_| board.jumps().len() <= size).map_or(0, doublings)
        };
        let search = |seed| {
            anneal(start.clone(), 40_000, &mut Random::seed_from_u64(seed), |it| 3 * score(it))
        };
        let found = (0..4).map(search).max_by_key(score).unwrap();
        let record = EXPLOSIONS.iter().map(score).max().unwrap_or(0);
        if score(&found) > record {
            println!(
                "{} {size} {}: {:?}",
                mistake.id,
                score(&found) as f64 / 16.0,
                found.to_string().replace('\n', " ")
            );
        }
        assert!(
            record >= doublings(STEP_BUDGET) || score(&found) < record.max(20 * POINT) + 3 * POINT,
            "{found}"
        );
    }
}
