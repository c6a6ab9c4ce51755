//! Tests that nothing in a Kattis package is ignored silently.

use crate::packages::sandbox_with_package;
use crate::support::{ERROR, FAILURE, SUCCESS, Sandbox, assert_contains, assert_not_contains};

#[test]
fn every_ignored_key_and_file_is_named() {
    let sandbox =
        sandbox_with_package("colour: red\nlimits: {time_limit: '20.5', code: 64, disk: 1}");
    for (file, contents) in [
        ("domjudge-problem.ini", "; a = comment\nshape = round"),
        ("data/secret/g/testdata.yaml", "on_reject: continue\nvalidator_flags: x"),
        ("data/secret/g/other.yaml", ""),
        ("data/extra/4.in", ""),
        ("tests/5.ans", ""),
        ("answer_validators/a.py", ""),
        ("output_validators/v.py", "exit(42)"),
        ("submissions/submissions.yaml", "nobody.py: {message: x, secret/g: {}, required: [MLE]}"),
    ] {
        sandbox.write(file, contents);
    }
    let notes = sandbox.run(SUCCESS, "-p . -c cat").stderr.replace('\\', "/");
    for part in [
        "`colour` in problem.yaml",
        "`disk` in problem.yaml",
        "ignoring `code`: the size of a solution is not limited",
        "`shape` in domjudge-problem.ini",
        "points are not computed; ignoring `on_reject`",
        "`validator_flags` in data/secret/g/testdata.yaml",
        "data/secret/g/other.yaml",
        "warning: only the cases in data/sample and data/secret are judged, and not data/extra/, tests/",
        "answer_validators/",
        "warning: output_validators/v.py is not used",
        "`nobody.py` in submissions.yaml: it matches no submission",
        "`message`",
        "`secret/g`",
        "`MLE`",
    ] {
        assert_contains(&notes, part);
    }
    assert_not_contains(&notes, "comment");
}

#[test]
fn parts_that_are_irrelevant_to_judging_get_no_remark() {
    let sandbox = sandbox_with_package("name: Echo\nconstants: {}\nlimits: {time_limit: 20}");
    sandbox.write("statement/problem.en.md", "");
    sandbox.write("data/sample/1.yaml", "hint: none\nargs: []");
    sandbox.write("data/sample/2.interaction", "");
    for extension in "in.statement ans.statement in.download ans.download hint desc png".split(' ')
    {
        sandbox.write(format!("data/sample/1.{extension}"), "something else\n");
    }
    let output = sandbox.run(SUCCESS, "-p . -c cat --strict");
    assert_contains(&output.stdout, "2 passed");
    for word in ["ignoring", "warning", "left out", "interaction"] {
        assert_not_contains(&(output.stdout.clone() + &output.stderr), word);
    }
}

#[test]
fn cases_that_were_never_generated_fail_every_command() {
    let sandbox = Sandbox::new();
    sandbox.write("problem.yaml", "limits: {time_limit: 20}");
    sandbox.write("data/sample/1.in", "1\n");
    sandbox.write("data/sample/1.ans", "1\n");
    sandbox.write_program("submissions/accepted/a", "cat");
    assert_contains(&sandbox.run(SUCCESS, "-p . --strict").stderr, "only the samples are judged");

    sandbox.write("data/generator.sh", "");
    assert_contains(&sandbox.run(FAILURE, "-p .").stdout, "generate them first");

    sandbox.write("generators/generators.yaml", "data: {secret: {data: [a: g 1, b: {in: '2'}]}}");
    sandbox.write("data/secret/1-a.in", "2\n");
    sandbox.write("data/secret/1-a.ans", "2\n");
    let message = "lists 2 cases for data/secret, which has 1";
    for command in ["-p .", "check -p .", "verify"] {
        assert_contains(&sandbox.run(FAILURE, command).stdout, message);
    }
    sandbox.run(SUCCESS, "-p . data/sample --strict");

    sandbox.write("data/secret/2-b.in", "3\n");
    sandbox.write("data/secret/2-b.ans", "3\n");
    assert_not_contains(&sandbox.run(SUCCESS, "-p . --strict").stderr, "warning");
}

#[test]
fn scoring_package_is_judged_case_by_case() {
    let sandbox = sandbox_with_package("type: scoring\nlimits: {time_limit: 20}");
    sandbox.write_program("submissions/partially_accepted/a", "echo Yes 1.0");
    assert_contains(&sandbox.run(SUCCESS, "-p .").stderr, "points are not computed");

    for script in ["cat", "echo nothing"] {
        sandbox.write_program("submissions/partially_accepted/a", script);
        sandbox.run(FAILURE, "-p .");
    }
}

#[test]
fn scoring_package_is_refused_only_if_its_validator_uses_scores() {
    let sandbox = sandbox_with_package("problem_format_version: 2025-09\ntype: scoring");
    sandbox
        .write("output_validator/validate.h", "void accept_with_score() { open(\"score.txt\"); }");
    sandbox.write("output_validator/v.c", "int main() { accept(); }");
    sandbox.run(SUCCESS, "-p . --list");

    for source in ["accept_with_score(1);", "open(\"score_multiplier.txt\");"] {
        sandbox.write("output_validator/v.c", source);
        assert_contains(&sandbox.run(ERROR, "-p . --list").stderr, "gives partial scores");
    }
}

#[test]
fn score_that_only_a_run_of_the_validator_reveals_is_never_a_pass() {
    for (problem_type, exit_code, verdict) in
        [("scoring", FAILURE, "judge-error"), ("pass-fail", SUCCESS, "pass")]
    {
        let settings = format!("problem_format_version: 2025-09\ntype: {problem_type}");
        let sandbox = sandbox_with_package(&format!("{settings}\nlimits: {{time_limit: 20}}"));
        // The file's name must not be in the validator's source, where it would be noticed earlier.
        sandbox.write("data/test_group.yaml", "output_validator_args: [score.txt]");
        sandbox.write_program("output_validator/v/run", "echo 0 > $3$4; exit 42");
        let verdicts = sandbox.bare_verdicts(exit_code, "-p . -c cat");
        assert_eq!(verdicts[0], verdict, "{problem_type}");
    }
}

#[test]
fn packed_package_must_be_unpacked() {
    let sandbox = Sandbox::new();
    sandbox.write("p.kpp", "");
    assert_contains(&sandbox.run(ERROR, "-p p.kpp").stderr, "unpack it first");
}
