//! Tests for `--package`, which reads a Kattis problem package.

use crate::support::{
    ERROR, FAILURE, SUCCESS, Sandbox, assert_contains, assert_not_contains, json_array, json_str,
};

/// Returns a package with this `problem.yaml` and two cases. The problem is to repeat the input.
pub fn sandbox_with_package(problem_yaml: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("problem.yaml", problem_yaml);
    for (stem, text) in [("data/sample/1", "Yes 1.0\n"), ("data/secret/g/2", "No 2.0\n")] {
        sandbox.write(format!("{stem}.in"), text);
        sandbox.write(format!("{stem}.ans"), text);
    }
    // This directory holds tests for the input validators, which are not cases.
    sandbox.write("data/invalid_input/3.in", "");
    sandbox
}

/// A submission in a language that snakejudge does not know, so it is skipped.
const UNSUPPORTED_SUBMISSION: &str = "submissions/accepted/a.hs";

/// Returns a package in which each submission earns the verdict that its directory names.
fn sandbox_with_submissions() -> Sandbox {
    let sandbox = sandbox_with_package("limits: {time_multiplier: 1}");
    for (name, script) in [
        // The default comparison of a package ignores case.
        ("accepted/other-case", "if-contains - Yes echo yes 1.0; if-contains - No echo NO 2.0"),
        ("accepted/directory/run", "cat"),
        ("run_time_error/a", "if-contains - No exit 1; cat"),
        ("wrong_answer/a", "echo Yes 1.0"),
    ] {
        sandbox.write_program(&format!("submissions/{name}"), script);
    }
    sandbox.write(UNSUPPORTED_SUBMISSION, "");
    sandbox
}

#[test]
fn run_succeeds_when_every_submission_earns_its_expected_verdict() {
    let sandbox = sandbox_with_submissions();
    sandbox.write_program("submissions/time_limit_exceeded/a", "if-contains - No hang; cat");
    let output = sandbox.run(SUCCESS, "--package . --format json");
    assert_contains(&output.stderr, "the time limit is 1 s: 1 times the ");

    let report = output.json();
    let rows: Vec<_> = json_array(&report["solutions"])
        .iter()
        .map(|row| (json_str(&row["expected"]), json_str(&row["verdict"])))
        .collect();
    assert_eq!(
        rows,
        [
            ("accepted", "skipped"),
            ("accepted", "pass"),
            ("accepted", "pass"),
            ("run_time_error", "runtime-error"),
            ("time_limit_exceeded", "time-limit"),
            ("wrong_answer", "wrong-answer"),
        ]
    );
}

#[test]
fn timelimit_file_sets_the_limit_and_strict_fails_on_a_skipped_submission() {
    let sandbox = sandbox_with_submissions();
    sandbox.write(".timelimit", "2.5\n");
    assert_contains(&sandbox.run(FAILURE, "--package . --strict -v").stderr, "  2.5 s, ");
}

#[test]
fn submission_with_an_unexpected_verdict_fails_unless_submissions_yaml_allows_it() {
    let sandbox = sandbox_with_submissions();
    sandbox.write(".timelimit", "2.5\n");
    sandbox.write_program("submissions/wrong_answer/right", "cat");
    assert_contains(
        &sandbox.run(FAILURE, "--package .").stdout,
        "expected a wrong answer, but every case passed",
    );

    sandbox.write("submissions/submissions.yaml", "wrong_answer: {required: [AC]}");
    sandbox.run(SUCCESS, "--package .");
}

#[test]
fn package_with_no_submission_that_can_run_is_an_error() {
    let sandbox = sandbox_with_package("");
    sandbox.write(".timelimit", "2.5\n");
    sandbox.write(UNSUPPORTED_SUBMISSION, "");
    sandbox.run(ERROR, "--package .");
}

/// Returns a package in the 2025-09 format, with the solution `near`, which is off by 0.01. Its
/// input validator accepts an input that contains the validator's first argument.
fn sandbox_with_input_validator() -> Sandbox {
    let sandbox = sandbox_with_package("problem_format_version: 2025-09\nlimits: {time_limit: 2}");
    sandbox.write_program("near", "if-contains - Yes echo Yes 1.01; if-contains - No echo No 2.01");
    // On Windows the program is two files, which would be taken for two validators.
    let validator = if cfg!(windows) { "input_validators/v/run" } else { "input_validators/v" };
    sandbox.write_program(validator, "if-contains - $1 exit 42");
    sandbox
}

/// Settings under which the input validator accepts both cases, and numbers may be off by 0.1.
const TOLERANT_TEST_GROUP: &str =
    "input_validator_args: {v: ['0']}\noutput_validator_args: [float_tolerance, 0.1]";

#[test]
fn input_validator_gets_its_arguments_from_the_test_group() {
    let sandbox = sandbox_with_input_validator();
    sandbox.write("data/test_group.yaml", "input_validator_args: [Yes]");
    let output = sandbox.run(FAILURE, "check --package .");
    assert_contains(&output.stdout, "input_validators/v rejects it");
}

#[test]
fn time_limit_and_tolerance_come_from_the_package_unless_a_flag_overrides_them() {
    let sandbox = sandbox_with_input_validator();
    sandbox.write("data/test_group.yaml", TOLERANT_TEST_GROUP);
    assert_contains(&sandbox.run(SUCCESS, "--package . -s near -v").stderr, "  2 s, ");
    sandbox.run(FAILURE, "--package . -s near --tolerance 1e-9");
}

#[test]
fn output_validator_follows_the_kattis_protocol() {
    let sandbox = sandbox_with_input_validator();
    sandbox.write("data/test_group.yaml", TOLERANT_TEST_GROUP);
    // The arguments are the input, the answer, the feedback directory and then the group's own.
    // The exit code is 42 to accept and 43 to reject.
    sandbox.write_program(
        "output_validator/run",
        "if-same - $2 exit 42; echo no: $4 > $3judgemessage.txt; exit 43",
    );
    let output = sandbox.run(FAILURE, "--package . -s near");
    assert_contains(&output.stdout, "wrong answer: no: float_tolerance");

    // A solution starts among the files that its case provides.
    sandbox.write("data/sample/1.files/own.in", "Yes 1.0\n");
    let verdicts = sandbox.verdicts(SUCCESS, "--package . data/sample -c 'cat own.in'");
    assert_eq!(verdicts, ["data/sample/1.in pass"]);

    // Any other exit code, even 0, means that the validator is broken.
    sandbox.write_program("output_validator/run", "exit 0");
    let verdicts = sandbox.verdicts(FAILURE, "--package . data/sample -c cat");
    assert_eq!(verdicts, ["data/sample/1.in judge-error"]);
}

#[test]
fn unsupported_or_invalid_package_is_an_error_that_names_the_cause() {
    for (file, contents, message) in [
        ("problem.yaml", "validation: custom interactive", "interactive, but it has no output"),
        ("problem.yaml", "type: [pass-fail, multi-pass]", "multi-pass"),
        ("problem.yaml", "type: submit-answer", "submit-answer"),
        ("problem.yaml", "type: scoring\nvalidation: custom score", "partial scores"),
        ("problem.yaml", "constants: {n: 1}", "`constants`"),
        ("graders/grader.py", "", "graders/"),
        ("data/testdata.yaml", "grading: custom", "`grading: custom`"),
        ("data/secret/test_group.yaml", "static_validation_score: 5", "`static_validation_score`"),
        ("domjudge-problem.ini", "special_compare='sorted'", "`special_compare` is `sorted`"),
        ("domjudge-problem.ini", "special_run = talk", "`special_run` is `talk`"),
        ("problem.yaml", "validation: custom", "no output validator"),
        ("problem.yaml", "validator_flags: sorted", "no flag `sorted`"),
        ("problem.yaml", "limits: {memory: lots}", "`memory` in problem.yaml is not a number"),
        ("problem.yaml", "a: [\n", "problem.yaml: "),
        ("include/cpp/grader.h", "", "include/"),
        ("data/secret/g/2.yaml", "args: [x]", "`args`"),
        (
            "data/secret/testdata.yaml",
            "output_validator_flags: case_sensitive",
            "other output validator",
        ),
        // The time limit cannot be derived without an accepted submission that can run.
        (UNSUPPORTED_SUBMISSION, "", "give -t"),
    ] {
        let sandbox = sandbox_with_package("");
        sandbox.write(file, contents);
        assert_contains(&sandbox.run(ERROR, "--package . -c cat").stderr, message);
    }
}

#[test]
fn domjudge_package_needs_no_problem_yaml_and_states_its_time_limit() {
    let sandbox = Sandbox::new();
    sandbox.write_case("p/data/secret/1", "1\n", "1\n");
    sandbox.write_program("p/submissions/accepted/a", "cat");
    for line in ["timelimit='23'", "timelimit = \"23.0\" ; seconds\r", "a=b\rtimelimit=23"] {
        sandbox.write("p/domjudge-problem.ini", format!("probid=A\n{line}\n"));
        let notes = sandbox.run(SUCCESS, "-p p -v").stderr;
        assert_contains(&notes, "p  23 s, ");
    }
    sandbox.write("p/domjudge-problem.ini", "[problem]\n\ntimelimit: 23\n");
    let notes = sandbox.run(SUCCESS, "-p p -t 20").stderr;
    assert_contains(&notes, "`timelimit: 23`");
    assert_not_contains(&notes, "[problem]");

    sandbox.write("p/domjudge-problem.ini", "timelimit=soon");
    assert_contains(
        &sandbox.run(ERROR, "verify").stderr,
        "timelimit in domjudge-problem.ini is not",
    );
}

#[test]
fn an_invalid_value_is_reported_with_the_name_of_its_file() {
    for (problem_yaml, message) in [
        ("limits: {time_multipliers: {ac_to_time_limit: 0}}", "`ac_to_time_limit` in problem.yaml"),
        ("problem_format_version: 1999", "1999 in its problem.yaml"),
        ("type: quiz", "problem.yaml gives the type `quiz`"),
        ("validator_flags: float_tolerance", "problem.yaml, or a YAML file under data"),
        ("```", "problem.yaml: line 1"),
    ] {
        let output = sandbox_with_package(problem_yaml).run(ERROR, "check -p .");
        assert_contains(&output.stderr, message);
    }
}

#[test]
fn stated_output_limit_applies_even_if_the_output_is_correct() {
    let sandbox = sandbox_with_package("limits: {time_limit: 20, output: 1}");
    sandbox.write_program("padded", "cat; repeat 1100000 ' '");
    let verdicts = sandbox.verdicts(FAILURE, "-p . data/sample -s padded");
    assert_eq!(verdicts, ["data/sample/1.in output-limit"]);

    sandbox.write("problem.yaml", "limits: {time_limit: 20, output: 2}");
    sandbox.run(SUCCESS, "-p . -s padded");
}

#[test]
fn input_validator_starts_among_its_own_files() {
    let sandbox = sandbox_with_package("");
    sandbox.write_program("input_validators/v/run", "if-contains rules.in allow exit 42");
    sandbox.write("input_validators/v/rules.in", "allow");
    sandbox.run(SUCCESS, "check -p . data/sample");
}
