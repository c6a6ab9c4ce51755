//! Tests for `stress`, which searches for a board that a solution fails on and then shrinks it.

use serde_json::{Value, json};

use crate::support::{
    Bug, ERROR, FAILURE, SUCCESS, Sandbox, UNREACHABLE_LIMIT_SECONDS, assert_contains,
    assert_not_contains, assert_snapshot, json_str, second_solver,
};

/// Returns the arguments for a search that no deadline cuts short, so that its result is the same
/// on a slow machine.
fn stress_without_deadline(flags: &str) -> String {
    format!("stress --seconds {UNREACHABLE_LIMIT_SECONDS} {flags}")
}

/// Runs a search that must fail, and returns its counterexample after checking that it is valid.
#[track_caller]
fn find_counterexample(sandbox: &Sandbox, flags: &str) -> Value {
    let mut report = sandbox.run_json(FAILURE, &stress_without_deadline(flags));
    let counterexample = report["counterexample"].take();
    assert!(second_solver::is_valid(json_str(&counterexample["input"])), "{counterexample}");
    counterexample
}

#[test]
fn right_solution_has_no_counterexample() {
    let Some(sandbox) = Sandbox::with_right_c_solution() else { return };
    let output = sandbox.run(SUCCESS, &stress_without_deadline("-s a.c --count 150 --seed 3"));
    assert_eq!(output.stdout, "no counterexample in 150 boards (seed 3)\n");
}

#[test]
fn search_stops_at_its_deadline_but_tries_at_least_one_board() {
    let Some(sandbox) = Sandbox::with_right_c_solution() else { return };
    let error = sandbox.run(ERROR, "stress -s a.c -j 1 --count 1000000 --seconds 0.001").stderr;
    assert_contains(&error, "time ran out after");
    assert_not_contains(&error, "after 0 ");
}

#[test]
fn report_shows_the_shrunk_board_and_the_likely_mistake() {
    let Some(sandbox) = Sandbox::with_buggy_c_solution(Bug::IGNORES_SNAKES) else { return };
    let output = sandbox.run(FAILURE, &stress_without_deadline("-s a.c --seed 1"));
    assert_snapshot(&output.stdout, "stress");
}

#[test]
fn wrong_answer_is_shrunk_and_saved_under_the_name_of_its_mistake() {
    let Some(sandbox) = Sandbox::with_buggy_c_solution(Bug::READS_15_JUMPS) else { return };
    let counterexample = find_counterexample(&sandbox, "-s a.c --seed 1 --save found");
    assert_eq!(counterexample["verdict"], "wrong-answer");
    assert_eq!(counterexample["resembles"], json!(["room-for-15-jumps"]));

    // No board with fewer jumps can show this bug.
    let jumps = second_solver::parse_jumps(json_str(&counterexample["input"]));
    assert_eq!(jumps.len(), 16);
    assert_eq!(counterexample["expected"], second_solver::solve(&jumps).to_string());

    let verdicts = sandbox.verdicts(FAILURE, "found -s a.c");
    assert_eq!(verdicts, ["found/room-for-15-jumps.in wrong-answer"]);
}

#[test]
fn crash_is_shrunk() {
    let bug = Bug::before_printing("if (snakes > 2) return 1;");
    let Some(sandbox) = Sandbox::with_buggy_c_solution(bug) else { return };
    let counterexample = find_counterexample(&sandbox, "-s a.c -t 20 --seed 1");
    assert_eq!(counterexample["verdict"], "runtime-error");

    // One ladder and three snakes are the least that a valid board needs to cause this crash.
    assert!(json_str(&counterexample["input"]).starts_with("1 3\n"), "{counterexample}");
}

#[test]
fn exponential_search_is_shrunk_and_its_mistake_is_named() {
    let Some(sandbox) = Sandbox::with_buggy_c_solution(Bug::QUEUES_TIES) else { return };
    let counterexample = find_counterexample(&sandbox, "-s a.c -t 20 -m 40 --seed 1");
    assert_eq!(counterexample["verdict"], "memory-limit");
    let jumps = second_solver::parse_jumps(json_str(&counterexample["input"]));
    assert!(jumps.len() <= 4, "{counterexample}");

    // Wine measures only wall-clock time, by which the runs may be too slow to identify a mistake.
    let is_undecided = cfg!(windows) && counterexample["resembles"] == json!([]);
    if !is_undecided {
        assert_eq!(counterexample["resembles"], json!(["marked-too-late"]));
    }
}

#[test]
fn json_names_the_saved_case_and_the_same_case_is_not_saved_twice() {
    let sandbox = Sandbox::new();
    let arguments = stress_without_deadline("builtin: -c 'echo 0' --seed 1 --save s");
    let first_report = sandbox.run_json(FAILURE, &arguments);
    let saved_input = json_str(&first_report["saved"]);
    assert!(sandbox.path(saved_input).is_file());

    let second_report = sandbox.run_json(FAILURE, &arguments);
    assert_eq!(second_report["saved"], saved_input);
    assert_eq!(sandbox.list_files("s").len(), 2);
}
