//! Diagnoses simulated solutions after many different sets of cases.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use snakejudge::Board;

use super::*;
use crate::snakes::mistakes::anneal::{BoardRng, uniform_board};
use crate::snakes::mistakes::builtin_boards::builtin_boards;
use crate::snakes::mistakes::known_mistakes::Model;
use crate::snakes::mistakes::search::unreachable_squares;
use crate::snakes::route::correct_answer;

/// The most queue entries that a very slow and a very fast solution get through.
const SLOW_MACHINE: u64 = 6_000;
const FAST_MACHINE: u64 = 900_000_000;

type Solution<'a> = &'a dyn Fn(&Board) -> Behaviour;

fn printed(number: impl ToString) -> Behaviour {
    Behaviour::Printed(number.to_string().into_bytes())
}

fn mistake_named(id: &str) -> &'static Mistake {
    MISTAKES.iter().find(|mistake| mistake.id == id).unwrap()
}

/// Does what a solution with `mistake` does, if it can get through `max_entries` queue entries.
fn simulate(mistake: &Mistake, max_entries: u64, board: &Board) -> Behaviour {
    match mistake.model {
        Model::WrongAnswer(solve) => solve(board).map_or(printed(-1), printed),
        Model::Overflow(overflows) if overflows(board) => printed(i32::MIN + 5),
        Model::Exponential(count) if count(board) > max_entries => Behaviour::OutOfResources,
        _ => printed(correct_answer(board)),
    }
}

/// Returns the id under which `mistake` is named.
fn reported_id(mistake: &Mistake) -> &'static str {
    let both = EQUIVALENT_MISTAKES.iter().find(|both| both.equivalent_id == Some(mistake.id));
    both.map_or(mistake.id, |both| both.id)
}

fn fails(solution: Solution, board: &Board) -> bool {
    Observation::new(&solution(board), board) != Observation::Correct
}

/// The result of a diagnosis, and the boards that it ran the solution on.
struct Diagnosed {
    id: Option<&'static str>,
    probes: Vec<Board>,
}

fn diagnose<'a>(solution: Solution, cases: impl IntoIterator<Item = &'a Board>) -> Diagnosed {
    let mut evidence = Evidence::default();
    for board in cases {
        evidence.record(&clean_text(board), &solution(board));
    }
    let mut probes = Vec::new();
    let mistake = evidence.find_mistake(&mut |input| {
        let board = parse_board(input).unwrap();
        assert!(board.violations().is_empty(), "{board}");
        let behaviour = solution(&board);
        probes.push(board);
        Ok(Some(behaviour))
    });
    Diagnosed { id: mistake.unwrap().map(|mistake| mistake.id), probes }
}

/// Diagnoses a solution from the first built-in board that it fails.
fn diagnose_first_failure(solution: Solution) -> Diagnosed {
    diagnose(solution, [builtin_boards().find(|board| fails(solution, board)).unwrap()])
}

#[test]
fn every_mistake_is_named_after_any_cases_that_include_a_failure() {
    let rng = &mut BoardRng::seed_from_u64(1);
    let mut boards: Vec<Board> = builtin_boards().cloned().collect();
    boards.extend((0..50).map(|_| uniform_board(rng)));

    for mistake in MISTAKES {
        let solution = &|board: &Board| simulate(mistake, FAST_MACHINE, board);
        let failing: Vec<&Board> = boards.iter().filter(|board| fails(solution, board)).collect();
        for count in [1, 2, 3, 99, 100, 101, boards.len(), rng.random_range(4..99)] {
            let mut cases: Vec<&Board> = boards.sample(rng, count - 1).collect();
            cases.push(failing.choose(rng).unwrap());
            assert_eq!(diagnose(solution, cases).id, Some(reported_id(mistake)), "{count} cases");
        }
    }
}

#[test]
fn equivalent_mistakes_agree_on_every_board() {
    let rng = &mut BoardRng::seed_from_u64(1);
    for board in builtin_boards().cloned().chain((0..300).map(|_| uniform_board(rng))) {
        for both in EQUIVALENT_MISTAKES {
            let (first, second) =
                (mistake_named(both.id), mistake_named(both.equivalent_id.unwrap()));
            assert_eq!(Expected::new(first, &board), Expected::new(second, &board), "{board}");
        }
    }
}

#[test]
fn speed_changes_neither_the_probes_nor_the_name_and_few_probes_are_slow() {
    for mistake in MISTAKES.iter().filter(|mistake| mistake.is_exponential()) {
        let on_fast_machine = &|board: &Board| simulate(mistake, FAST_MACHINE, board);
        let on_slow_machine = &|board: &Board| simulate(mistake, SLOW_MACHINE, board);
        let case = builtin_boards().find(|board| fails(on_fast_machine, board));

        let (fast, slow) = (diagnose(on_fast_machine, case), diagnose(on_slow_machine, case));
        assert_eq!((fast.id, slow.id), (Some(mistake.id), Some(mistake.id)));
        assert_eq!(fast.probes, slow.probes, "{}", mistake.id);
        let slow_probes = slow.probes.iter().filter(|board| fails(on_slow_machine, board)).count();
        assert!(slow_probes <= 2, "{}: {slow_probes}", mistake.id);
    }
}

#[test]
fn a_case_that_the_mistake_does_not_explain_keeps_the_name_but_cannot_earn_it() {
    let odd_board = uniform_board(&mut BoardRng::seed_from_u64(1));
    let solution = &|board: &Board| {
        if *board == odd_board {
            return printed(77);
        }
        simulate(mistake_named("snakes-ignored"), FAST_MACHINE, board)
    };
    let mut cases: Vec<&Board> = builtin_boards().collect();
    cases.push(&odd_board);
    assert_eq!(diagnose(solution, cases).id, Some("snakes-ignored"));
    assert_eq!(diagnose(solution, [&odd_board]).id, None);
}

#[test]
fn a_solution_that_passes_its_cases_is_not_run_again() {
    let diagnosed = diagnose(&|board| printed(correct_answer(board)), builtin_boards().take(3));
    assert_eq!((diagnosed.id, diagnosed.probes.len()), (None, 0));
}

#[test]
fn crashes_alone_name_no_mistake() {
    for mistake in MISTAKES {
        let solution = &|board: &Board| {
            if mistake.is_caught_by(board) {
                Behaviour::OtherFailure
            } else {
                printed(correct_answer(board))
            }
        };
        assert_eq!(diagnose(solution, builtin_boards()).id, None, "{}", mistake.id);
    }
}

#[test]
fn an_overflow_is_named_only_for_a_number_that_overflowed() {
    for (output, expected) in
        [("-1", None), ("0", None), ("1000000000", None), ("-32760", Some("infinity-overflows"))]
    {
        let solution = &|board: &Board| match unreachable_squares(board).next() {
            Some(_) => printed(output),
            None => printed(correct_answer(board)),
        };
        assert_eq!(diagnose_first_failure(solution).id, expected, "{output}");
    }
}

#[test]
fn wrong_answers_name_a_mistake_even_if_the_solution_crashes_or_hangs_without_a_route() {
    for id in ["greedy", "snakes-avoided", "dp-2-passes"] {
        for failure in [|| Behaviour::OtherFailure, || Behaviour::OutOfResources, || printed(99)] {
            let mistake = mistake_named(id);
            let solution = &|board: &Board| match Expected::new(mistake, board) {
                Expected::NoRoute => failure(),
                _ => simulate(mistake, FAST_MACHINE, board),
            };
            assert_eq!(diagnose(solution, builtin_boards()).id, Some(id));
            assert_eq!(diagnose_first_failure(solution).id, Some(id));
        }
    }
}
