//! Kattis problem packages.

use std::fs;

use crate::old_support::{Sandbox, assert_has, list};
use crate::other_problems::with_scripts;

/// The problem is to repeat the input.
fn package(about: &str, scripts: &[(&str, &str)]) -> Sandbox {
    let sandbox = with_scripts(scripts);
    sandbox.write("problem.yaml", about);
    for (stem, text) in [("sample/1", "Yes 1.0\n"), ("secret/g/2", "No 2.0\n")] {
        ["in", "ans"].into_iter().for_each(|it| sandbox.write(format!("data/{stem}.{it}"), text));
    }
    sandbox.write("data/invalid_input/3.in", "");
    sandbox
}

#[test]
fn submissions_must_do_what_their_folders_promise() {
    let sandbox = package(
        "limits: {time_multiplier: 1}",
        &[
            (
                "submissions/accepted/lower",
                "if-contains - Yes echo yes 1.0; if-contains - No echo NO 2.0",
            ),
            ("submissions/accepted/folder/run", "cat"),
            ("submissions/run_time_error/a", "if-contains - No exit 1; cat"),
            ("submissions/time_limit_exceeded/a", "if-contains - No sleep 20; cat"),
            ("submissions/wrong_answer/a", "echo Yes 1.0"),
        ],
    );
    sandbox.write("submissions/accepted/a.hs", "");
    let ran = sandbox.run(0, "--package . --format json");
    assert_has(&ran.err, "the time limit is 1 s: 1 times the ");
    let rows =
        list(&ran.json()["solutions"], |row| [&row["expected"], &row["verdict"]].map(Clone::clone));
    assert_eq!(
        rows,
        [
            ["accepted", "skipped"],
            ["accepted", "pass"],
            ["accepted", "pass"],
            ["run_time_error", "runtime-error"],
            ["time_limit_exceeded", "time-limit"],
            ["wrong_answer", "wrong-answer"],
        ]
    );
    let remove = |folder| fs::remove_dir_all(sandbox.path("submissions").join(folder)).unwrap();
    remove("time_limit_exceeded");
    sandbox.write(".timelimit", "2.5\n");
    assert_has(&sandbox.run(1, "--package . --strict").err, "2.5 s: from .timelimit");
    sandbox.actor("submissions/wrong_answer/right", "cat");
    assert_has(
        &sandbox.run(1, "--package .").out,
        "not as filed under wrong_answer: every case passes",
    );
    sandbox.write("submissions/submissions.yaml", "wrong_answer: {required: [AC]}");
    sandbox.run(0, "--package .");
    ["run_time_error", "wrong_answer", "accepted"].into_iter().for_each(remove);
    sandbox.write("submissions/accepted/a.hs", "");
    sandbox.run(2, "--package .");
}

#[test]
fn the_comparison_and_the_validators_are_the_packages() {
    let current = "problem_format_version: 2025-09\nlimits: {time_limit: 2}";
    let sandbox = package(
        current,
        &[
            ("near", "if-contains - Yes echo Yes 1.01; if-contains - No echo No 2.01"),
            ("input_validators/v/run", "if-contains - $1 exit 42"),
        ],
    );
    sandbox.write("data/test_group.yaml", "input_validator_args: [Yes]");
    assert_has(&sandbox.run(1, "check --package .").out, "input_validators/v rejects it");
    sandbox.write(
        "data/test_group.yaml",
        "input_validator_args: {v: ['0']}\noutput_validator_args: [float_tolerance, 0.1]",
    );
    assert_has(&sandbox.run(0, "--package . -s near").err, "2 s: from problem.yaml");
    sandbox.run(1, "--package . -s near --tolerance 1e-9");

    sandbox.actor(
        "output_validator/run",
        "if-same - $2 exit 42; echo no: $4 > $3judgemessage.txt; exit 43",
    );
    assert_has(&sandbox.run(1, "--package . -s near").out, "wrong answer: no: float_tolerance");
    sandbox.write("data/sample/1.files/own.in", "Yes 1.0\n");
    assert_eq!(
        sandbox.verdicts(0, "--package . data/sample -c 'cat own.in'"),
        ["data/sample/1.in pass"]
    );
    sandbox.actor("output_validator/run", "exit 0");
    assert_eq!(
        sandbox.verdicts(1, "--package . data/sample -c cat"),
        ["data/sample/1.in judge-error"]
    );
}

#[test]
fn what_is_not_supported_is_refused_by_name() {
    for (file, text, cause) in [
        ("problem.yaml", "validation: custom interactive", "interactive"),
        ("problem.yaml", "type: [pass-fail, multi-pass]", "multi-pass"),
        ("problem.yaml", "type: scoring", "scoring"),
        ("problem.yaml", "validation: custom", "no output validator"),
        ("problem.yaml", "validator_flags: sorted", "no flag `sorted`"),
        ("problem.yaml", "limits: {memory: lots}", "its memory is no number"),
        ("problem.yaml", "a: [\n", "problem.yaml: "),
        ("include/cpp/grader.h", "", "include/"),
        ("data/secret/g/2.yaml", "args: [x]", "`args`"),
        (
            "data/secret/testdata.yaml",
            "output_validator_flags: case_sensitive",
            "other output validator",
        ),
        ("submissions/accepted/a.hs", "", "give -t"),
    ] {
        let sandbox = package("", &[]);
        sandbox.write(file, text);
        assert_has(&sandbox.run(2, "--package . -c cat").err, cause);
    }
}
