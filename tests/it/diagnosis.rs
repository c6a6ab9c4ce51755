//! Tests that a failing solution's mistake is either named rightly or not named at all.
//!
//! To name a mistake, snakejudge runs the solution on further boards.

use serde_json::{Value, json};

use crate::support::{
    Bug, FAILURE, SUCCESS, Sandbox, assert_contains, assert_not_contains, json_str, lines,
    project_path, solution_source,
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
fn every_known_mistake_is_named_whatever_the_number_of_cases() {
    let source = solution_source("mistakes.c");
    let Some(sandbox) = Sandbox::with_solution("gcc", "mistakes.c", &source) else { return };
    sandbox.run_tool("gcc -O1 mistakes.c -o mistakes");
    let grade = sandbox.run_json(SUCCESS, "grade builtin:");

    // Each mistake gets one of these numbers. The unit tests try every number with every mistake.
    let case_counts = [1, 2, 99, 100, 101].into_iter().cycle();
    for (mistake, count) in grade["mistakes"].as_array().unwrap().iter().zip(case_counts) {
        let id = json_str(&mistake["id"]);
        let expected = match id {
            "snakes-avoided" | "dp-1-pass" => json!(["snakes-avoided", "dp-1-pass"]),
            _ => json!([id]),
        };
        let solution = format!("-c './mistakes {id}' -t 20 -m 40");
        let report = sandbox.run_json(FAILURE, &format!("run builtin: x.in {solution}"));
        assert_eq!(report["summary"]["resembles"], expected, "{id}, all cases");

        let fail_fast = format!("run builtin: {solution} --fail-fast -j 1");
        assert_eq!(named_mistakes(&sandbox, &fail_fast), expected, "{id}, --fail-fast");

        let mut cases: Vec<&Value> = report["cases"].as_array().unwrap().iter().collect();
        cases.sort_by_key(|case| case["verdict"] == "pass");
        let names: Vec<&str> = cases[..count].iter().map(|case| json_str(&case["name"])).collect();
        let some_cases = format!("run {} {solution} -j 3", names.join(" "));
        assert_eq!(named_mistakes(&sandbox, &some_cases), expected, "{id}, {count} cases");
    }
}

#[test]
fn a_crash_names_no_mistake() {
    // The program crashes on just the boards on which `infinity-overflows` goes wrong.
    let bug = Bug::before_printing(
        "int count = rolls[100];
         for (int pass = 0; pass < 100; pass++)
           for (int from = 1; from < 100; from++)
             for (int to = from + 1; to <= from + 6 && to <= 100; to++)
               if (from == 1 || rolls[from]) rolls[jump_end[to] ? jump_end[to] : to] = count;
         for (int square = 2; square < 100; square++)
           if (!rolls[square] && !jump_end[square]) return 3;",
    );
    let Some(sandbox) = Sandbox::with_buggy_c_solution(bug) else { return };
    assert_eq!(named_mistakes(&sandbox, "run builtin: -s a.c -t 20"), json!([]));
    let report = sandbox.run_json(FAILURE, "stress -s a.c -t 20 --seed 1 --seconds 600");
    assert_eq!(report["counterexample"]["verdict"], "runtime-error");
    assert_eq!(report["counterexample"]["resembles"], json!([]));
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
    let meeting_place = Sandbox::open_to_programs();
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
