//! Tests for what a report shows about a program's failures.

use crate::support::{
    BOARD, Bug, FAILURE, PYTHON, SUCCESS, Sandbox, TWO_ROLL_BOARD, assert_contains,
    assert_not_contains, assert_snapshot, json_str,
};

#[test]
fn smallest_failure_is_explained_and_those_that_do_not_fit_are_counted() {
    let Some(sandbox) = Sandbox::with_buggy_c_solution(Bug::IGNORES_SNAKES) else { return };
    assert_snapshot(&sandbox.run(FAILURE, "a.c builtin:").stdout, "smallest");
}

#[test]
fn report_says_whether_the_program_or_the_expected_output_is_wrong() {
    let sandbox = Sandbox::new();
    sandbox.write_valid_case("cases/1-wrong");
    sandbox.write_case("cases/2-bad-file", BOARD, "5\n");
    sandbox.write_case("cases/3-crash", TWO_ROLL_BOARD, "2\n");
    sandbox.write_case("cases/4-beyond-the-rules", "0 0\n", "5\n");
    sandbox.write(
        "script",
        "if-contains - 94 echo index out of range >&2
         if-contains - 94 exit 1
         echo 5",
    );
    assert_snapshot(&sandbox.run(FAILURE, "-c 'act script'").stdout, "program");
}

#[test]
fn crash_is_shown_with_the_input_and_what_the_program_printed() {
    const LAST_LINE_OF_STDOUT: &str = "| 100\n";
    let sandbox = Sandbox::new();
    sandbox.write_valid_case("x");
    // The line that names the error is in the middle of a long standard error.
    sandbox.write("script", "seq 100; seq 50 >&2; echo 'TypeError: why' >&2; seq 5000 >&2; exit 3");

    let report = sandbox.run(FAILURE, "x.in -c 'act script'").stdout;
    assert_contains(&report, "| 4 55\n");
    assert_contains(&report, "standard output:\n  | 1\n");
    assert_contains(&report, "| TypeError: why\n");
    assert_not_contains(&report, LAST_LINE_OF_STDOUT);

    let verbose_report = sandbox.run(FAILURE, "x.in -c 'act script' -v").stdout;
    assert_contains(&verbose_report, LAST_LINE_OF_STDOUT);

    let case = sandbox.run_json(FAILURE, "x.in -c 'act script'")["cases"][0].take();
    assert_contains(json_str(&case["input"]), "58 30\n");
    assert_contains(json_str(&case["stdout"]), "100\n");
    assert_contains(json_str(&case["stderr"]), "why");
    assert_contains(json_str(&case["stderr"]), "5000");
}

#[test]
fn shortest_route_is_shown_for_a_wrong_answer_but_not_for_a_crash() {
    let sandbox = Sandbox::new();
    sandbox.write_valid_case("x");
    sandbox.write("crashes", "echo 5; exit 3");
    assert_contains(&sandbox.run(FAILURE, "x.in -c 'echo 5'").stdout, "route");
    assert_not_contains(&sandbox.run(FAILURE, "x.in -c 'act crashes'").stdout, "route");
}

#[test]
fn verbose_report_shows_standard_error_of_a_passing_case() {
    let sandbox = Sandbox::new();
    sandbox.write_valid_case("x");
    sandbox.write("script", "echo 4; echo trace >&2");
    assert_contains(&sandbox.run(SUCCESS, "x.in -v -c 'act script'").stdout, "| trace");
}

#[test]
fn flood_on_standard_error_is_cut_but_its_end_is_kept() {
    let script = "flood 100 >&2; echo why >&2; exit 1";
    let case = Sandbox::new().assert_script_verdict("act", script, "-t 20", "runtime-error");
    let stderr = json_str(&case["stderr"]);
    assert!(stderr.len() <= 2048, "{} bytes were kept", stderr.len());
    assert!(stderr.ends_with("why\n"), "{stderr}");
}

#[test]
fn long_standard_error_is_never_cut_inside_a_character() {
    let sandbox = Sandbox::new();
    sandbox.write_valid_case("x");
    // The character has three bytes, so these suffixes move the cut to each of them in turn.
    for suffix in ["", "a", "ab"] {
        let message = "뱀".repeat(20_000) + suffix;
        sandbox.write("message", &message);
        let report = sandbox.run_json(FAILURE, "x.in -c 'act cat message >&2'");

        let stderr = json_str(&report["cases"][0]["stderr"]);
        assert!(stderr.len() < message.len(), "the message should have been cut");
        assert!(stderr.ends_with(&format!("뱀{suffix}")), "{stderr}");
        assert_not_contains(stderr, "\u{fffd}");
    }
}

/// Returns true if the report on a failing solution has a hint.
fn report_has_hint(sandbox: &Sandbox, solution: &str) -> bool {
    sandbox.run(FAILURE, &format!("x.in {solution}")).stdout.contains("hint:")
}

#[test]
fn python_solution_that_opens_a_named_file_gets_a_hint() {
    let opens_file = "import sys\nsys.stdin = open('input.txt')";
    let Some(sandbox) = Sandbox::with_solution(PYTHON, "a.py", opens_file) else { return };
    assert!(report_has_hint(&sandbox, "a.py"));

    sandbox.write("a.py", "# open('input.txt')\nprint('a.txt')");
    assert!(!report_has_hint(&sandbox, "a.py"));
}

#[test]
fn c_solution_that_opens_a_named_file_gets_a_hint() {
    let opens_file = "#include <stdio.h>\nint main() { freopen(\"a.out\", \"w\", stdout); }";
    let Some(sandbox) = Sandbox::with_solution("gcc", "a.c", opens_file) else { return };
    assert!(report_has_hint(&sandbox, "a.c"));

    // The judge defines BOJ, so this call is never compiled.
    sandbox.write("a.c", "int main() {\n#ifndef BOJ\nfreopen(\"in.txt\");\n#endif\n}");
    assert!(!report_has_hint(&sandbox, "a.c"));
}

#[test]
#[cfg(unix)]
fn name_with_a_unicode_space_is_shown_unescaped_and_can_be_rerun() {
    // BaekjoonHub puts U+2005 in its file names. A tab does need escaping.
    const NAME: &str = "뱀과\u{2005}사다리";
    for stem in [NAME, &format!("{NAME}\t")] {
        let sandbox = Sandbox::new();
        sandbox.write_case(stem, BOARD, "5\n");
        let output = sandbox.run(FAILURE, ".");
        assert_eq!(output.stdout.matches(NAME).count(), 3, "{}", output.stdout);
        sandbox.run_shell(FAILURE, &format!("$SNAKEJUDGE {}", output.rerun_arguments()));
    }
}

#[test]
fn failing_reports_fit_one_screen() {
    let sandbox = Sandbox::new();
    let long_board =
        format!("15 15\n{}", (2..32).map(|n| format!("{n},{}\n", n + 40)).collect::<String>());
    for number in 0..40 {
        sandbox.write_case(&format!("t/{number}"), &long_board, "1\n".repeat(30));
    }
    for command in
        ["run t", "run t --strict", "check t", "run t --any-problem -c cat", "-h", "run -h"]
    {
        let output = sandbox.command(command).env("COLUMNS", "80").output().unwrap();
        let text = String::from_utf8([output.stderr, output.stdout].concat()).unwrap();
        let rows: usize = text.lines().map(|line| line.chars().count().div_ceil(80).max(1)).sum();
        assert!((2..24).contains(&rows), "{command}:\n{text}");
    }
}
