//! Tests for the known mistakes, the built-in boards, the generator and the shrinker.

use std::collections::HashSet;
use std::path::Path;

use proptest::prelude::*;
use rand::SeedableRng;
use snakejudge::{Board, Jump, Square};

use super::anneal::{BoardRng, POINT, anneal, uniform_board};
use super::builtin_boards::builtin_boards;
use super::generate::{OBJECTIVES, generate_board, log2_points};
use super::known_mistakes::{MAX_QUEUE_ENTRIES, MISTAKES, Mistake, Model};
use super::queue_growth;
use super::search::{GOAL, START, rolls_from};
use super::shrink::{shrink_while, without_jumps};
use super::slow_boards::SLOW_BOARDS;
use crate::snakes::parse::parse_board;
use crate::spec::InputStyle;
use crate::text::tests::fixed_seed_config;

const MAX_SLOW_BOARD_JUMPS: usize = 11;

fn board_from_text(text: &str) -> Board {
    parse_board(text.as_bytes()).unwrap()
}

/// Generates `count` boards from seed 1, and returns the ids of the mistakes that they all miss.
fn mistakes_missed(kind: InputStyle, count: usize) -> Vec<&'static str> {
    let boards: Vec<Board> = (0..count).map(|index| generate_board(kind, 1, index).board).collect();
    MISTAKES
        .iter()
        .filter(|mistake| !boards.iter().any(|board| mistake.is_caught_by(board)))
        .map(|mistake| mistake.id)
        .collect()
}

#[test]
fn mistake_ids_are_unique() {
    let ids: HashSet<_> = MISTAKES.iter().map(|mistake| mistake.id).collect();
    assert_eq!(ids.len(), MISTAKES.len());
}

#[test]
fn each_mistake_is_wrong_on_one_valid_board_and_right_on_another() {
    assert!(builtin_boards().all(|board| board.violations().is_empty()));
    for mistake in MISTAKES {
        let id = mistake.id;
        let is_caught = |board| mistake.is_caught_by(board);
        assert!(builtin_boards().any(is_caught), "no built-in board catches {id}");

        let is_always_wrong = id.starts_with("one-too-");
        assert!(is_always_wrong || !builtin_boards().all(is_caught), "every board catches {id}");
    }
}

#[test]
fn a_small_slow_board_catches_each_exponential_mistake() {
    assert!(SLOW_BOARDS.is_sorted_by_key(|board| board.jumps().len()));
    for board in SLOW_BOARDS.iter() {
        assert!(board.violations().is_empty(), "{board}");
        assert!(board.jumps().len() <= MAX_SLOW_BOARD_JUMPS, "{board}");
    }
    for mistake in MISTAKES.iter().filter(|mistake| mistake.is_exponential()) {
        assert!(SLOW_BOARDS.iter().any(|board| mistake.is_caught_by(board)), "{}", mistake.id);
    }
}

#[test]
fn the_first_boards_of_a_stress_test_catch_every_mistake() {
    let missed = mistakes_missed(InputStyle::Mixed, 24);
    assert!(missed.is_empty(), "{missed:?}");
}

#[test]
fn a_hundred_hard_boards_catch_nearly_every_mistake() {
    let missed = mistakes_missed(InputStyle::Hard, 100);
    assert!(missed.len() <= 1, "{missed:?}");
}

#[test]
fn the_binary_embeds_every_file_in_the_cases_directory() {
    let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("cases");
    let groups = std::fs::read_dir(cases).unwrap().map(|group| group.unwrap().path());
    let file_count: usize = groups.map(|group| group.read_dir().unwrap().count()).sum();
    assert_eq!(2 * builtin_boards().count(), file_count,);
}

#[test]
fn a_builtin_board_reaches_the_highest_target_of_each_objective() {
    for objective in OBJECTIVES {
        let best_score = builtin_boards().map(objective.score).max();
        let highest_target = objective.target_points.end() * POINT;
        assert!(best_score >= Some(highest_target), "{}: {best_score:?}", objective.name);
    }
}

#[test]
fn counted_queue_entries_match_a_real_queue() {
    let board = board_from_text("1 2 20 70 5 3 6 4");
    let mut level = vec![START];
    let mut visited = HashSet::from([START]);
    let mut entries = 0;
    while !visited.contains(&GOAL) {
        entries += level.len() as u64;
        level = level
            .iter()
            .flat_map(|&from| rolls_from(&board, from))
            .filter(|roll| visited.insert(roll.end) || roll.takes_jump())
            .map(|roll| roll.end)
            .collect();
    }

    assert_eq!(queue_growth::with_jump_ends_unchecked(&board), entries);
    assert!((500..MAX_QUEUE_ENTRIES).contains(&entries));
}

proptest! {
    #![proptest_config(fixed_seed_config(200))]

    /// The models must not panic or go wrong on any playable board that a suite might hold.
    #[test]
    fn predictions_are_plausible_on_boards_that_break_the_rules(
        jumps in prop::collection::btree_map(1..=100_u8, 1..=100_u8, 0..100),
        ladder_count: prop::sample::Index,
    ) {
        let square = |number| Square::new(number).unwrap();
        let jumps: Vec<Jump> =
            jumps.into_iter().map(|(start, end)| Jump::new(square(start), square(end))).collect();
        let (ladders, snakes) = jumps.split_at(ladder_count.index(jumps.len() + 1));
        let board = Board::new(ladders, snakes).unwrap();

        for mistake in MISTAKES {
            let (rolls, entries) = match mistake.model {
                Model::WrongAnswer(solve) => (solve(&board), None),
                Model::Overflow(overflows) => {
                    overflows(&board);
                    continue;
                },
                Model::Exponential(count) => (board.fewest_rolls(), Some(count(&board))),
            };
            let Some(answer) = board.fewest_rolls() else { continue };
            match (mistake.id, entries) {
                // Each pass finds at least one more roll of a shortest route.
                ("dp-10-passes", _) if answer <= 10 => {
                    prop_assert_eq!(rolls, Some(answer));
                }
                // A player with more choices never needs more rolls.
                ("snakes-optional" | "ladders-optional" | "die-1-to-7", _) => {
                    prop_assert!(rolls.is_some_and(|rolls| rolls <= answer));
                }
                (_, Some(entries)) => prop_assert!(entries >= answer as u64),
                _ => {}
            }
        }
    }

    #[test]
    fn no_jump_can_be_removed_from_a_shrunk_board(seed: u64) {
        let board = uniform_board(&mut BoardRng::seed_from_u64(seed));
        let has_same_answer = |smaller: &Board| smaller.fewest_rolls() == board.fewest_rolls();

        let shrunk = shrink_while(board.clone(), has_same_answer);

        prop_assert!(has_same_answer(&shrunk));
        for index in 0..shrunk.jumps().len() {
            let smaller = without_jumps(&shrunk, index, 1);
            prop_assert!(!smaller.is_some_and(|smaller| has_same_answer(&smaller)));
        }
    }
}

/// Repeats the search that found the hardest built-in boards, and prints any board that beats them.
/// It fails only if it finds a longer game, because the `highest-answer` bound depends on that.
///
/// Run it with `cargo test --release -- --ignored --nocapture`.
#[test]
#[ignore = "searches for several minutes"]
fn a_long_search_finds_no_longer_game() {
    let longest_game = builtin_boards().filter_map(Board::fewest_rolls).max();
    for objective in OBJECTIVES {
        let score = objective.score;
        let best_builtin = builtin_boards().max_by_key(|board| score(board)).unwrap();
        for seed in 0..10 {
            let rng = &mut BoardRng::seed_from_u64(seed);
            let start = if seed < 4 { best_builtin.clone() } else { uniform_board(rng) };
            let found = anneal(start, objective.iterations * 400, rng, score);
            if score(&found) >= score(best_builtin) + POINT {
                println!("{}:\n{found}", objective.name);
            }
            assert!(found.fewest_rolls() <= longest_game, "{found}");
        }
    }
}

/// Repeats the search that found the slow boards, and prints any board that beats them.
#[test]
#[ignore = "searches for several minutes"]
fn a_long_search_finds_no_much_slower_small_board() {
    let start = board_from_text("1 1 98 99 3 2");
    for mistake in MISTAKES {
        // A mistake that even this trivial board catches needs no search.
        if mistake.is_exponential() && !mistake.is_caught_by(&start) {
            for max_jumps in 2..=MAX_SLOW_BOARD_JUMPS {
                search_for_slower_board(mistake, &start, max_jumps);
            }
        }
    }
}

fn search_for_slower_board(mistake: &Mistake, start: &Board, max_jumps: usize) {
    let score = |board: &Board| match mistake.queue_entries(board) {
        Some(entries) if board.jumps().len() <= max_jumps => log2_points(entries),
        _ => 0,
    };
    let search = |seed| {
        // Tripling the score makes the search less willing to accept a worse board.
        anneal(start.clone(), 40_000, &mut BoardRng::seed_from_u64(seed), |board| 3 * score(board))
    };
    let found = (0..4).map(search).max_by_key(score).unwrap();
    let known_score = SLOW_BOARDS.iter().map(score).max().unwrap_or(0);

    if score(&found) > known_score {
        let log2_entries = score(&found) as f64 / POINT as f64;
        let input = found.to_string().replace('\n', " ");
        println!("{} {max_jumps} {log2_entries}: {input:?}", mistake.id);
    }

    // An improvement matters only if the known boards are not slow enough already, and the new one
    // has 8 times as many entries as they do, and at least 2^23.
    let is_slow_enough = known_score >= log2_points(MAX_QUEUE_ENTRIES);
    let is_much_slower = score(&found) >= known_score.max(20 * POINT) + 3 * POINT;
    assert!(is_slow_enough || !is_much_slower, "{found}");
}
