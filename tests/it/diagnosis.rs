//! Tests that a failing solution's mistake is either named rightly or not named at all.
//!
//! To name a mistake, snakejudge runs the solution on further boards.

use serde_json::{Value, json};

use crate::support::{
    Bug, FAILURE, Sandbox, assert_contains, assert_not_contains, lines, project_path,
};

/// The words with which a report introduces the mistake.
const MISTAKE_LABEL: &str = "likely mistake";

/// Runs snakejudge, which must fail, and returns the ids of the mistakes that it names.
#[track_caller]
fn named_mistakes(sandbox: &Sandbox, arguments: &str) -> Value {
    sandbox.run_json(FAILURE, arguments)["summary"]["resembles"].take()
}

/// Judges a solution with `bug` on the built-in cases until its first failure, and asserts which
/// mistakes are named.
#[track_caller]
fn assert_diagnosis(bug: Bug, limits: &str, expected: &[&str]) {
    let Some(sandbox) = Sandbox::with_buggy_c_solution(bug) else { return };
    let mistakes = named_mistakes(&sandbox, &format!("a.c --fail-fast -j 1 {limits}"));
    assert_eq!(mistakes, json!(expected), "{bug:?}");
}

#[test]
fn one_failure_is_enough_to_name_a_mistake_that_gives_wrong_answers() {
    assert_diagnosis(Bug::IGNORES_SNAKES, "-t 20", &["snakes-ignored"]);
    assert_diagnosis(Bug::READS_15_JUMPS, "-t 20", &["room-for-15-jumps"]);
    assert_diagnosis(Bug::before_printing("rolls[100]++;"), "-t 20", &["one-too-many"]);
}

#[test]
fn one_failure_is_enough_to_name_a_mistake_that_makes_the_search_exponential() {
    assert_diagnosis(Bug::QUEUES_TIES, "-t 20 -m 40", &["marked-too-late"]);
}

#[test]
fn unknown_mistake_is_not_named() {
    assert_diagnosis(Bug::before_printing("rolls[100] += ladders == 2;"), "-t 20", &[]);
    assert_diagnosis(Bug::before_printing("while (ladders > 1);"), "-t 0.3", &[]);
}

#[test]
fn mistake_is_named_after_a_run_on_a_directory_of_cases() {
    let Some(sandbox) = Sandbox::with_buggy_c_solution(Bug::IGNORES_SNAKES) else { return };
    let run = format!("run '{}'", project_path("cases"));
    assert_eq!(named_mistakes(&sandbox, &format!("{run} -s a.c")), json!(["snakes-ignored"]));
    assert_contains(&sandbox.run(FAILURE, &format!("{run} -s a.c")).stdout, MISTAKE_LABEL);
    assert_eq!(named_mistakes(&sandbox, &format!("{run} -c 'echo 4'")), json!([]));
}

#[test]
fn no_mistake_is_named_for_a_program_that_never_prints_a_number() {
    let sandbox = Sandbox::new();
    // Six snakes in a row make some squares unreachable. Several known mistakes crash or print
    // nonsense on such a board, so this one failure fits them.
    sandbox.write_case("x", lines("1 6/40 70/50 10/51 11/52 12/53 13/54 14/55 15"), "12\n");
    for (flags, verdict) in [
        ("-c false", "runtime-error"),
        ("-c 'echo hello'", "wrong-answer"),
        ("-c 'act hang' -t 0.2", "time-limit"),
    ] {
        let output = sandbox.run(FAILURE, &format!("x.in {flags} --json r.json"));
        assert_not_contains(&output.stdout, MISTAKE_LABEL);

        let report: Value = serde_json::from_str(&sandbox.read("r.json")).unwrap();
        assert_eq!(report["cases"][0]["verdict"], verdict);
        assert_eq!(report["summary"]["resembles"], json!([]), "{flags}");
    }
}

#[test]
fn no_mistake_is_named_for_failing_only_a_board_that_cannot_be_won() {
    let sandbox = Sandbox::new();
    sandbox.write_case("s/walled", lines("1 6/2 3/94 4/95 5/96 6/97 7/98 8/99 9"), "-1\n");
    assert_eq!(named_mistakes(&sandbox, "s -c 'echo 0'"), json!([]));
}

#[test]
fn diagnoses_of_several_solutions_run_in_parallel_and_count_in_the_reported_time() {
    // Each solution passes the one case's input through quickly. On any other input, which only a
    // diagnosis gives it, it waits until the other solution has got that far too.
    let sandbox = Sandbox::new();
    sandbox.write_case("x", lines("1 1/2 99/50 3"), "2\n");
    // They meet outside the sandbox, because a write to a shared file there makes runs take turns.
    let meeting_place = Sandbox::new();
    for (name, other) in [("a", "b"), ("b", "a")] {
        let place = meeting_place.root().display();
        let script = format!(
            "if-contains - '2 99' echo 3; if-contains - '2 99' exit 0; \
             echo > '{place}/{name}.started'; wait-for '{place}/{other}.started'; \
             sleep 0.1; echo > '{place}/{name}.met'; echo 3"
        );
        sandbox.write_program(name, &script);
    }

    let report = sandbox.run_json(FAILURE, "x.in -s a -s b -j 2 -t 20");
    assert!(meeting_place.exists("a.met") && meeting_place.exists("b.met"));
    assert!(report["summary"]["seconds"].as_f64().unwrap() >= 0.1, "{report}");
}
