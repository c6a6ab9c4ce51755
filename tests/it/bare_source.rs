//! Tests which problem a source file gets when it is named without any cases.

use serde_json::{Value, json};

use crate::support::{
    ACT_LANGUAGE_SETTINGS, BOARD, ERROR, FAILURE, SUCCESS, Sandbox, UNREACHABLE_LIMIT_SECONDS,
    assert_contains, assert_not_contains, field_of_each,
};

fn sandbox_with(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("snakejudge.toml", ACT_LANGUAGE_SETTINGS);
    for (name, contents) in files {
        sandbox.write(name, contents);
    }
    sandbox
}

/// Returns the names of the cases that a command would judge, with `builtin:` for all the built-in
/// ones.
fn cases_of(sandbox: &Sandbox, arguments: &str) -> Vec<String> {
    let list = sandbox.run(SUCCESS, &format!("{arguments} --list")).stdout;
    let shorten =
        |name: &str| if name.starts_with("builtin:") { "builtin:".into() } else { name.into() };
    let mut names: Vec<String> = list.lines().map(shorten).collect();
    names.sort();
    names.dedup();
    names
}

pub fn cph_file(source: &str, expected: &str, settings: Value) -> String {
    let mut file = json!({
        "srcPath": format!("c:\\Users\\someone\\{source}"),
        "tests": [{"input": "3\n", "output": expected}],
    });
    file.as_object_mut().unwrap().extend(settings.as_object().unwrap().clone());
    file.to_string()
}

#[test]
fn cases_beside_the_source_are_another_problem_unless_they_are_boards() {
    let sandbox = sandbox_with(&[("a/main.sh", "cat")]);
    sandbox.write_case("a/test/sample-1", "1 2\n", "1 2\n");
    let output = sandbox.run(SUCCESS, "a/main.sh");
    assert_contains(&output.stderr, "the problem is the one in a, not Snakes and Ladders");
    assert_contains(&output.stdout, "1 passed, 0 failed");

    // One valid board makes the other input a mistake in a board.
    sandbox.write_case("a/1", BOARD, "4\n");
    assert_eq!(cases_of(&sandbox, "a/main.sh"), ["a/1.in", "a/test/sample-1.in", "builtin:"]);
    assert_eq!(
        sandbox.verdicts(FAILURE, "a/main.sh --filter sample-1"),
        ["a/test/sample-1.in invalid-input"]
    );
    assert_eq!(cases_of(&sandbox, "a/main.sh --any-problem"), ["a/1.in", "a/test/sample-1.in"]);
}

#[test]
fn boards_that_all_break_a_rule_are_still_the_game() {
    let sandbox = sandbox_with(&[("main.sh", "cat")]);
    sandbox.write_case("1", "0 0\n", "17\n");
    assert_eq!(cases_of(&sandbox, "main.sh"), ["1.in", "builtin:"]);
    sandbox.write_case("2", "1 2\n", "3\n");
    assert_eq!(cases_of(&sandbox, "main.sh"), ["1.in", "2.in"]);
}

#[test]
fn the_first_source_of_cases_that_applies_is_used() {
    let sandbox = sandbox_with(&[("main.sh", "cat"), ("16928.sh", "cat"), ("7.sh", "cat")]);
    assert_eq!(cases_of(&sandbox, "main.sh"), ["builtin:"]);

    sandbox.write_case("sum", "1 2\n", "3\n");
    assert_eq!(cases_of(&sandbox, "main.sh"), ["sum.in"]);
    assert_eq!(cases_of(&sandbox, "16928.sh"), ["builtin:"]);
    sandbox.write_case("board", BOARD, "4\n");
    assert_eq!(cases_of(&sandbox, "16928.sh"), ["board.in", "builtin:"]);

    sandbox.write_case("cases/1", BOARD, "4\n");
    assert_eq!(cases_of(&sandbox, "16928.sh"), ["cases/1.in"]);
    assert_contains(&sandbox.run(SUCCESS, "main.sh --list").stderr, "`cases builtin:`");

    sandbox.write_case("library/7/1", "7\n", "7\n");
    let with_library = ["board.in", "cases/1.in", "library/7/1.in", "sum.in"];
    assert_eq!(cases_of(&sandbox, "7.sh --library library"), with_library);
    assert_eq!(cases_of(&sandbox, "main.sh --library library"), ["cases/1.in"]);
    assert_eq!(cases_of(&sandbox, "7.sh --library library sum.in"), ["sum.in"]);
}

#[test]
fn library_setting_gives_each_solution_its_own_problem() {
    let sandbox = sandbox_with(&[("1000.sh", "cat"), ("2000. Two/main.sh", "cat")]);
    sandbox.write("snakejudge.toml", format!("{ACT_LANGUAGE_SETTINGS}library = 'library'"));
    assert_contains(&sandbox.run(ERROR, "1000.sh").stderr, "cannot find the library library");

    sandbox.write_case("library/1000/1", "1\n", "1\n");
    sandbox.write_case("library/2000/1", "1\n", "2\n");
    assert_contains(&sandbox.run(SUCCESS, "1000.sh").stdout, "for 1000.sh on library/1000");
    let table = sandbox.run_json(FAILURE, "1000.sh '2000. Two/main.sh'");
    assert_eq!(field_of_each(&table["solutions"], "verdict"), ["pass", "wrong-answer"]);

    let search = sandbox.run_json(FAILURE, "stress '2000. Two/main.sh'");
    assert_eq!(search["counterexample"]["expected"], "2");
}

#[test]
fn programs_and_settings_outside_the_current_directory_are_not_used() {
    let sandbox = sandbox_with(&[
        ("theirs/main.sh", "echo 0"),
        ("theirs/checker.sh", "exit 0"),
        ("theirs/metadata.yaml", "timeLimitMs: 31000"),
        ("theirs/snakejudge.toml", "tolerance = 1"),
    ]);
    sandbox.write_case("theirs/1", "1\n", "1\n");
    let output = sandbox.run(FAILURE, "theirs/main.sh");
    assert_contains(&output.stderr, "the helper programs in theirs are not run");
    assert_contains(&output.stderr, "theirs/snakejudge.toml is not read");
    assert_contains(&sandbox.run(FAILURE, output.rerun_arguments()).stdout, "of 31 s");
    sandbox.run(SUCCESS, "theirs/main.sh -p theirs");

    // In the current directory they are the user's own.
    let sandbox = sandbox_with(&[("main.sh", "echo 0"), ("checker.sh", "exit 0")]);
    sandbox.write_case("1", "1\n", "1\n");
    sandbox.run(SUCCESS, "main.sh");
}

#[test]
fn failing_most_of_the_built_in_cases_gets_a_hint_if_they_were_a_guess() {
    let sandbox = sandbox_with(&[
        ("main.sh", "echo 0"),
        ("input.txt", "1 2\n"),
        ("output.txt", "3\n"),
        ("1.in", "1 2\n"),
    ]);
    let output = sandbox.run(FAILURE, "main.sh --filter basics");
    assert_contains(&output.stdout, "these cases are Snakes and Ladders boards");
    assert_contains(&output.stderr, "input.txt and output.txt are taken for scratch files");
    assert_contains(&output.stderr, "the other half of the case is missing: 1.in");

    let chosen_on_purpose = sandbox.run(FAILURE, "main.sh builtin: --filter basics");
    assert_not_contains(&chosen_on_purpose.stdout, "these cases are");
}

#[test]
fn cph_file_gives_its_own_source_tests_limits_and_a_checker() {
    let sandbox = sandbox_with(&[("a.sh", "echo 6"), ("b.sh", "echo 6"), ("c.sh", "cat")]);
    let limits = json!({"name": "Twice", "timeLimit": 33000, "memoryLimit": 256});
    sandbox.write(".cph/.a.sh_0f.prob", cph_file("a.sh", "6", limits));
    sandbox.write(".cph/.b.sh_1f.prob", cph_file("b.sh", "9", json!({})));

    let report = sandbox.run(SUCCESS, "a.sh").stdout;
    assert_contains(&report, "of 33 s");
    assert_contains(&report, "1 passed, 0 failed");
    sandbox.run(FAILURE, "b.sh");
    assert_eq!(cases_of(&sandbox, "c.sh"), ["builtin:"]);

    let checker = json!({"customCheckerPath": "/home/someone/check.sh"});
    sandbox.write(".cph/.b.sh_1f.prob", cph_file("b.sh", "9", checker));
    assert_contains(&sandbox.run(ERROR, "b.sh").stderr, "cannot find its checker");
    sandbox.write("check.sh", "if-contains $2 6 exit 0; exit 77");
    sandbox.run(SUCCESS, "b.sh");
    sandbox.write("b.sh", "echo 9");
    assert_eq!(sandbox.verdicts(FAILURE, "b.sh"), [".cph/.b.sh_1f.prob#1 wrong-answer"]);
}

#[test]
fn cph_file_as_a_path_gives_only_tests_and_says_so() {
    let sandbox = sandbox_with(&[("a.sh", "echo 6")]);
    sandbox.write(".cph/.a.sh_0f.prob", cph_file("a.sh", "6", json!({"timeLimit": 33000})));
    for path in [".cph", ".cph/.a.sh_0f.prob"] {
        let output = sandbox.run(SUCCESS, &format!("{path} a.sh --any-problem"));
        assert_contains(&output.stderr, "gives only tests here");
        assert_not_contains(&output.stdout, "of 33 s");
    }
}

#[test]
fn cases_that_are_not_judged_get_a_note() {
    let sandbox = sandbox_with(&[("main.sh", "cat")]);
    sandbox.write_case("1", "1\n", "1\n");
    sandbox.write_case("examples/1", "1\n", "2\n");
    assert_contains(
        &sandbox.run(SUCCESS, "main.sh").stderr,
        "the cases in examples are not judged",
    );

    sandbox.write_case("cases/1", BOARD, "4\n");
    let notes = sandbox.run(SUCCESS, "main.sh --list").stderr;
    assert_contains(&notes, "the cases beside main.sh are not judged; to judge those instead");
}

#[test]
fn stress_says_when_it_uses_boards_although_the_users_cases_are_not_boards() {
    let sandbox = sandbox_with(&[("main.sh", "echo 0")]);
    sandbox.write_case("cases/1", "1 2\n", "3\n");
    let stress = &format!("stress main.sh --count 1 --seconds {UNREACHABLE_LIMIT_SECONDS}");
    assert_contains(&sandbox.run(FAILURE, stress).stderr, "are not boards");

    sandbox.write_case("cases/1", BOARD, "4\n");
    assert_not_contains(&sandbox.run(FAILURE, stress).stderr, "are not boards");
}

#[test]
fn unrelated_files_do_not_matter_in_a_directory_without_cases() {
    let sandbox = sandbox_with(&[("main.sh", "cat"), ("metadata.yaml", "- a list")]);
    assert_eq!(cases_of(&sandbox, "main.sh"), ["builtin:"]);
}
