//! Tests for problems other than Snakes and Ladders. The user supplies their helper programs: a
//! generator, a reference solution, a validator and a checker.

use std::fs;

use crate::support::{
    ERROR, FAILURE, PYTHON, SUCCESS, Sandbox, UNREACHABLE_LIMIT_SECONDS, assert_contains,
    diagnostic_positions, has_tool, json_str, project_path,
};

/// Returns a sandbox with a copy of `tests/example`, or `None` if Python is missing. The problem is
/// the maximum subarray sum, and `fast.py` is wrong when every number is negative.
fn sandbox_with_example() -> Option<Sandbox> {
    let sandbox = has_tool(PYTHON).then(Sandbox::new)?;
    for file in fs::read_dir(project_path("tests/example")).unwrap() {
        let file = file.unwrap();
        sandbox.write(file.file_name(), fs::read(file.path()).unwrap());
    }
    Some(sandbox)
}

#[test]
fn example_leads_from_no_cases_to_a_saved_counterexample() {
    let Some(sandbox) = sandbox_with_example() else { return };
    let stress =
        format!("stress -s fast.py --seed 1 --seconds {UNREACHABLE_LIMIT_SECONDS} --save cases");
    let counterexample = sandbox.run_json(FAILURE, &stress)["counterexample"].take();
    assert!(json_str(&counterexample["expected"]).starts_with('-'), "{counterexample}");
    assert_eq!(counterexample["actual"], "0");

    sandbox.run(SUCCESS, "gen cases --count 5 --seed 1");
    assert_contains(&sandbox.run(SUCCESS, "run").stdout, "6 passed, 0 failed");
    assert_contains(
        &sandbox.run(FAILURE, "fast.py").stdout,
        "snakejudge run cases/wrong-answer.in -s fast.py\n",
    );
}

#[test]
fn validator_and_reference_check_the_users_cases() {
    let Some(sandbox) = sandbox_with_example() else { return };
    sandbox.write("cases/mine.in", "\u{feff}2\r\n3 4\r\n");
    sandbox.run(SUCCESS, "bless");
    sandbox.write_case("cases/short", "2\n3\n", "3\n");
    sandbox.write_case("cases/wrong", "1\n33\n", "4\n");

    // The diagnostics are about whole files, so they have no line or column.
    assert_eq!(
        diagnostic_positions(&sandbox.run_json(FAILURE, "check")),
        [
            "encoding null:null",
            "line-ending null:null",
            "rejected null:null",
            "wrong-output null:null"
        ]
    );
    assert_eq!(
        sandbox.verdicts(FAILURE, "cases/mine.in cases/short.in cases/wrong.in fast.py"),
        ["cases/mine.in pass", "cases/short.in invalid-input", "cases/wrong.in bad-expected"]
    );
}

#[test]
fn bless_needs_a_reference() {
    let sandbox = Sandbox::new();
    sandbox.write_case("x", "1\n", "1\n");
    assert_contains(&sandbox.run(ERROR, "bless x.in --any-problem").stderr, "give --reference");
}

#[test]
fn checker_gets_the_input_the_output_and_the_expected_output_in_that_order() {
    let sandbox = Sandbox::new();
    sandbox.write_case("x", "question", "expected");
    sandbox.write_program(
        "checker",
        "if-contains $1 question if-contains $2 printed if-contains $3 expected exit 0
         if-same $2 $3 exit 0
         echo not so >&2
         exit 2",
    );
    sandbox.run(SUCCESS, "x.in -c 'act printf printed' --checker checker");
    let output = sandbox.run(FAILURE, "x.in -c 'act printf other' --checker checker");
    assert_contains(&output.stdout, "wrong answer: not so");
}

/// Returns a sandbox with four helper programs, two of which are broken.
fn sandbox_with_broken_helpers() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_program("exits-3", "echo broken >&2; exit 3");
    sandbox.write_program("crashes", "crash");
    sandbox.write_program("prints-seed", "echo $1");
    sandbox.write_program("prints-1", "echo 1");
    sandbox
}

#[test]
fn broken_helper_program_gives_a_judge_error_and_not_a_verdict_on_the_solution() {
    let sandbox = sandbox_with_broken_helpers();
    sandbox.write_case("x", "question", "expected");
    for helper in
        ["--checker exits-3", "--checker crashes", "--validator crashes", "--reference exits-3"]
    {
        let verdicts =
            sandbox.verdicts(FAILURE, &format!("x.in -c 'act printf expected' {helper}"));
        assert_eq!(verdicts, ["x.in judge-error"], "{helper}");
    }
}

#[test]
fn broken_or_missing_helper_program_stops_gen_and_stress_with_an_error() {
    let sandbox = sandbox_with_broken_helpers();
    for (helpers, message) in [
        (
            "--generator exits-3 --reference prints-1",
            "the generator exits-3 failed: exited with code 3: broken",
        ),
        ("--generator prints-seed --reference crashes", "the reference crashes failed"),
        (
            "--generator prints-seed --reference prints-1 --validator exits-3",
            "exits-3 rejects it: broken",
        ),
    ] {
        for command in ["gen g", "stress -c 'echo 1'"] {
            assert_contains(&sandbox.run(ERROR, &format!("{command} {helpers}")).stderr, message);
        }
    }

    assert_contains(&sandbox.run(ERROR, "gen g --reference prints-1").stderr, "give --generator");
    let helpers = "--generator prints-seed --reference prints-1 --checker exits-3";
    assert_contains(&sandbox.run(ERROR, &format!("stress -c 'echo 1' {helpers}")).stderr, "broken");
}

#[test]
fn generator_that_repeats_one_input_is_an_error() {
    let sandbox = sandbox_with_broken_helpers();
    let output = sandbox.run(ERROR, "gen g --generator prints-1 --reference prints-1");
    assert_contains(&output.stderr, "only 1 different");
}

#[test]
fn helper_that_a_command_would_not_run_is_a_usage_error() {
    let sandbox = Sandbox::new();
    sandbox.write_case("s/x", "any text\n", "any text\n");
    sandbox.write_program("reject", "exit 1");
    sandbox.write_program("repeat", "cat");
    for command in ["export s --to copy", "bless s --reference repeat"] {
        let output = sandbox.run(ERROR, &format!("{command} --validator reject"));
        assert_contains(&output.stderr, "unexpected argument '--validator'");
    }
}
