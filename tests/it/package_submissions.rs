//! Tests for the languages and the expected verdicts of a Kattis package's submissions.

use crate::packages::sandbox_with_package;
use crate::support::{ERROR, FAILURE, SUCCESS, Sandbox, assert_contains, field_of_each, has_tool};

const WITH_LIMIT: &str = "limits: {time_limit: 20}";

const PYTHON_ECHO: &str = "print(input())\n";

fn assert_all_pass(sandbox: &Sandbox, count: usize) {
    let report = sandbox.run_json(SUCCESS, "-p .");
    assert_eq!(field_of_each(&report["solutions"], "verdict"), vec!["pass"; count]);
}

#[test]
fn expected_results_tag_decides_outside_the_standard_directories() {
    let sandbox = sandbox_with_package(WITH_LIMIT);
    let tagged = |verdicts, script| format!("#! @EXPECTED_RESULTS@: {verdicts}\n{script}");
    sandbox.write_program("submissions/mixed/a", &tagged("WRONG-ANSWER, RUN-ERROR", "exit 1"));
    sandbox.write_program("submissions/accepted/b", &tagged("TIMELIMIT", "cat"));
    assert_contains(&sandbox.run(SUCCESS, "-p .").stderr, "ignoring @EXPECTED_RESULTS@ in");

    for (verdicts, script) in [("WRONG-ANSWER", "exit 1"), ("TIMELIMIT", "cat")] {
        sandbox.write_program("submissions/mixed/a", &tagged(verdicts, script));
        sandbox.run(FAILURE, "-p .");
    }
}

#[test]
fn submission_without_an_expected_verdict_is_named_and_fails_a_strict_verify() {
    let sandbox = sandbox_with_package(WITH_LIMIT);
    sandbox.write_program("submissions/accepted/a", "cat");
    sandbox.write("submissions/loose.py", "");
    sandbox.write("submissions/other/lost.py", "");
    let report = sandbox.run_json(SUCCESS, "-p .");
    let names = ["submissions/loose.py", "submissions/other/lost.py"];
    assert_eq!(crate::support::field_of_each(&report["not_judged"], "name"), names);
    sandbox.run(FAILURE, "verify --strict");
}

#[test]
fn python_3_is_recognised_by_its_code_its_extension_or_its_declaration() {
    if !has_tool("python3") {
        return;
    }
    let sandbox = sandbox_with_package(WITH_LIMIT);
    for (name, source) in [
        ("accepted/docstring.py", format!("'''Read a line and\nprint it.'''\n{PYTHON_ECHO}")),
        ("accepted/extension.py3", PYTHON_ECHO.into()),
        ("accepted/declared.txt", PYTHON_ECHO.into()),
        ("accepted/several/start.py", "import library\nlibrary.run()\n".into()),
        ("accepted/several/library.py", format!("def run(): {PYTHON_ECHO}")),
        ("accepted/several/main.py", "print('wrong')\n".into()),
        ("accepted/several/unused.c", String::new()),
    ] {
        sandbox.write(format!("submissions/{name}"), source);
    }
    let config =
        "accepted/{declared.txt,several}: {language: python3}\n'*/several': {entrypoint: start.py}";
    sandbox.write("submissions/submissions.yaml", config);
    assert_all_pass(&sandbox, 4);

    sandbox.write("submissions/submissions.yaml", config.replace("start.py", "absent.py"));
    assert_contains(&sandbox.run(FAILURE, "-p .").stdout, "no file for its entry point");
}

#[test]
fn entrypoint_chooses_the_main_class_in_java() {
    if !has_tool("javac") {
        return;
    }
    let sandbox = sandbox_with_package(WITH_LIMIT);
    let source = "public class Main { public static void main(String[] a) {} }\n\
                  class Echo { public static void main(String[] a) {\n\
                  System.out.println(new java.util.Scanner(System.in).nextLine()); } }\n";
    sandbox.write("submissions/accepted/Main.java", source);
    sandbox.write("submissions/submissions.yaml", "accepted/Main.java: {entrypoint: Echo}");
    assert_all_pass(&sandbox, 1);
}

#[test]
#[cfg(unix)]
fn other_file_endings_of_the_format_are_known() {
    if !has_tool("g++") || !has_tool("bash") {
        return;
    }
    let sandbox = sandbox_with_package(WITH_LIMIT);
    let source = "#include <cstdio>\nint main() { for (int c; (c = getchar()) >= 0;) putchar(c); }";
    sandbox.write("submissions/accepted/a.c++", source);
    sandbox.write("submissions/accepted/b.sh", "read line; echo $line");
    assert_all_pass(&sandbox, 2);
}

#[test]
fn submission_in_a_declared_language_that_is_not_known_is_skipped() {
    let sandbox = sandbox_with_package(WITH_LIMIT);
    sandbox.write_program("submissions/accepted/a", "cat");
    sandbox.write("submissions/submissions.yaml", "accepted: {language: haskell}");
    assert_contains(&sandbox.run(ERROR, "-p .").stdout, "[languages.hs]");
}

#[test]
fn derived_limit_counts_a_wrong_submission_only_in_the_current_format() {
    let sandbox = sandbox_with_package("problem_format_version: 2025-09");
    sandbox.write_program("submissions/accepted/a", "cat");
    sandbox.write_program("submissions/wrong_answer/slow", "echo no");
    let config = "submissions/submissions.yaml";
    sandbox.write(config, "accepted: {use_for_time_limit: false}");
    assert_contains(
        &sandbox.run(SUCCESS, "-p . -c cat").stderr,
        "slowest run that may not time out",
    );

    sandbox.write("problem.yaml", "");
    assert_contains(&sandbox.run(ERROR, "-p . -c cat").stderr, "give -t");
}

#[test]
fn wrong_submissions_alone_give_no_limit_when_no_accepted_one_can_run() {
    let sandbox = sandbox_with_package("problem_format_version: 2025-09");
    sandbox.write("submissions/accepted/a.hs", "");
    sandbox.write_program("submissions/wrong_answer/quick", "echo no");
    assert_contains(&sandbox.run(ERROR, "-p . -c cat").stderr, "give -t");
}
