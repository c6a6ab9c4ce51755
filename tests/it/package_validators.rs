//! Tests for finding and calling the validators of a Kattis package.

use crate::packages::sandbox_with_package;
use crate::support::{
    FAILURE, SUCCESS, Sandbox, assert_contains, assert_not_contains, field_of_each, has_tool,
};

const CUSTOM: &str = "validation: custom\nlimits: {time_limit: 20}";

/// A Kattis output validator that accepts exactly the answer.
const COMPARING_SCRIPT: &str = "if-same - $2 exit 42; exit 43";

#[test]
fn headers_documents_and_build_scripts_beside_a_validator_are_not_validators() {
    let sandbox = sandbox_with_package(CUSTOM);
    sandbox.write_program("output_validators/v/run", COMPARING_SCRIPT);
    for directory in ["input_validators", "output_validators"] {
        for name in ["testlib.h", "README.md", "Makefile"] {
            sandbox.write(format!("{directory}/{name}"), "");
        }
    }
    sandbox.write("output_validators/compile.sh", "cc v.c");
    sandbox.write("output_validators/try.py", "print(1)");
    let notes = sandbox.run(SUCCESS, "-p . -c cat --strict").stderr;
    assert_contains(&notes, "compile.sh");
    sandbox.run(FAILURE, "-p . -c 'echo no'");
}

#[test]
fn module_beside_a_python_validator_is_imported_and_not_run() {
    if !has_tool("python3") {
        return;
    }
    let sandbox = sandbox_with_package(CUSTOM);
    sandbox.write("output_validators/codes.py", "REJECT = 43\nACCEPT = 42\n");
    sandbox.write("output_validators/v.py", "import codes\nexit(codes.REJECT)\n");
    let verdicts = sandbox.verdicts(FAILURE, "-p . data/sample -c cat");
    assert_eq!(verdicts, ["data/sample/1.in wrong-answer"]);
}

#[test]
fn run_script_makes_its_directory_one_validator_which_special_compare_selects() {
    let sandbox = sandbox_with_package("limits: {time_limit: 20}");
    sandbox.write("domjudge-problem.ini", "special_compare='own'");
    sandbox.write_program("output_validators/run", "if-contains - anything exit 42; exit 43");
    sandbox.write("output_validators/compare.py", "exit(42 + 1)");
    sandbox.run(SUCCESS, "-p . -c 'echo anything'");
}

#[test]
fn unquoted_arguments_arrive_as_they_were_written() {
    let sandbox = sandbox_with_package("");
    sandbox.write_program("input_validators/v/run", "echo got $@; exit 43");
    for settings in [
        "input_validator_args: [n, 1e9, 007]",
        "input_validator_args: {v: [n, 1e9, 007]}",
        "input_validator_flags: {name: v, flags: n 1e9 007}",
    ] {
        sandbox.write("data/testdata.yaml", settings);
        assert_contains(&sandbox.run(FAILURE, "check -p .").stdout, "got n 1e9 007");
    }
}

#[test]
fn legacy_map_selects_an_output_validator_and_gives_it_flags() {
    let sandbox = sandbox_with_package(CUSTOM);
    sandbox.write_program("output_validators/a/run", "exit 43");
    sandbox.write_program("output_validators/b/run", "exit $4");
    sandbox.write("data/testdata.yaml", "output_validator_flags: {name: b, flags: 42}");
    sandbox.run(SUCCESS, "-p . -c cat");
}

#[test]
fn check_gives_each_case_its_own_validator_arguments() {
    let sandbox = sandbox_with_package("limits: {time_limit: 20}");
    sandbox.write_program("input_validators/v/run", "if-contains - $1 exit 42");
    sandbox.write("data/testdata.yaml", "input_validator_flags: Yes");
    sandbox.write("data/secret/g/testdata.yaml", "input_validator_flags: No");
    sandbox.run(SUCCESS, "check -p .");
    assert_contains(&sandbox.run(SUCCESS, "-p . -c cat").stderr, "only `snakejudge check` runs");

    sandbox.write("data/secret/g/2.yaml", "input_validator_args: [Maybe]");
    assert_contains(&sandbox.run(FAILURE, "check -p .").stdout, "2.in");
    sandbox.run(FAILURE, "check -p . data/secret");
    sandbox.run(SUCCESS, "check -p . --filter sample");
}

#[test]
fn check_requires_an_invalid_input_to_be_rejected() {
    let sandbox = sandbox_with_package("");
    sandbox.write_program("input_validators/v/run", "if-contains - .0 exit 42; exit 43");
    assert_not_contains(&sandbox.run(SUCCESS, "check -p .").stdout, "3.in");

    sandbox.write("data/invalid_input/3.in", "Maybe 3.0\n");
    let report = sandbox.run(FAILURE, "check -p .").stdout;
    assert_contains(&report, "must be rejected, but every input validator accepts it");
    assert_contains(&report, "2 cases checked: 1 error");
}

#[test]
fn check_tests_the_output_validator_on_valid_and_invalid_outputs() {
    let sandbox = sandbox_with_package("");
    for (stem, output) in [("data/valid_output/1", "YES\n"), ("data/invalid_output/1", "no\n")] {
        sandbox.write(format!("{stem}.in"), "1\n");
        sandbox.write(format!("{stem}.ans"), "yes\n");
        sandbox.write(format!("{stem}.out"), output);
    }
    sandbox.run(SUCCESS, "check -p .");

    sandbox.write("data/valid_output/1.yaml", "output_validator_args: [case_sensitive]");
    sandbox.write("data/invalid_output/1.out", "Yes\n");
    let report = sandbox.run(FAILURE, "check -p .").stdout;
    assert_contains(&report, "must be accepted, but it is rejected");
    assert_contains(&report, "must be rejected, but it is accepted");
}

#[test]
fn output_validator_of_an_interactive_package_talks_to_the_solution() {
    for (settings, validator) in [
        ("validation: custom interactive", "output_validators/v/run"),
        ("problem_format_version: 2025-09\ntype: [scoring, interactive]", "output_validator/v/run"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("problem.yaml", format!("{settings}\nlimits: {{time_limit: 20}}"));
        sandbox.write("data/sample/1.interaction", "<ping\n>pong\n");
        sandbox.write("data/secret/1.in", "ping\n");
        sandbox.write("data/secret/1.ans", "");
        sandbox.write("data/secret/2.in", "ping\n");
        sandbox.write("data/secret/testdata.yaml", "output_validator_flags: pong");
        sandbox.write_program(validator, "cat $1; if-contains - $4 exit 42; exit 43");
        sandbox.write_program("submissions/accepted/a", "expect ping; echo pong");
        sandbox.write_program("submissions/wrong_answer/b", "expect ping; echo ping");

        let output = sandbox.run(SUCCESS, "-p . --format json");
        let report = output.json();
        assert_eq!(field_of_each(&report["solutions"], "verdict"), ["pass", "wrong-answer"]);
        assert_not_contains(&output.stderr, "warning");
    }
}
