//! Tests that a common slip gets the advice that fits it, and that nothing else gets that advice.

use crate::support::{
    ERROR, FAILURE, SUCCESS, Sandbox, assert_contains, assert_not_contains, field_of_each, has_tool,
};

/// Returns the report of a solution that prints `output` where `expected` is expected.
fn report_on(expected: &str, output: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.write_case("x", output, expected);
    sandbox.run(FAILURE, "x.in --any-problem -c cat").stdout
}

#[test]
fn snakes_before_ladders_get_one_error_that_says_which_come_first() {
    let sandbox = Sandbox::new();
    for (board, are_counts_wrong) in [
        ("1 1\n50 10\n4 60\n", false),
        ("2 1\n50 10\n4 60\n7 70\n", false),
        ("1 2\n50 10\n4 60\n7 70\n", true),
        ("3 3\n50 10\n4 60\n51 11\n7 70\n52 12\n8 80\n", false),
    ] {
        sandbox.write("x.in", board);
        let report = sandbox.run(FAILURE, "check x.in").stdout;
        assert_contains(&report, "the ladders come first");
        assert_eq!(report.matches("error[direction]").count(), 1, "{report}");
        assert_eq!(report.contains("change the counts to 2 ladders and 1 snake"), are_counts_wrong);
    }
    sandbox.write("x.in", "2 1\n60 4\n7 70\n50 10\n");
    assert_contains(&sandbox.run(FAILURE, "check x.in").stdout, "write `4 60`");
}

#[test]
fn files_that_almost_pair_get_advice_to_rename_one() {
    for (files, advice) in [
        (&["1.in", "1.out.txt"][..], "rename t/1.out.txt to t/1.out,"),
        (&["1.in.txt", "1.out"], "rename t/1.out to t/1.out.txt,"),
        (&["1.in.txt", "1.out", "2.in", "2.out"], "rename t/1.in.txt to t/1.in,"),
        (&["Big-1.in", "big_01.out"], "rename t/big_01.out to t/Big-1.out,"),
        (&["1.in", "1_output.txt"], "rename t/1_output.txt to t/1.out,"),
        (&["1.txt", "1.ans"], "rename t/1.txt to t/1.in,"),
        (&["in/1.in", "out/1.out.txt"], "rename t/out/1.out.txt to t/out/1.out,"),
    ] {
        let sandbox = Sandbox::new();
        for file in files {
            sandbox.write(format!("t/{file}"), file);
        }
        let report = sandbox.run(FAILURE, "check t --any-problem").stdout;
        assert_contains(&report, advice);
        assert_contains(&report, "rename this file to");
    }

    let sandbox = Sandbox::new();
    for file in ["1.in", "2.out.txt", "1.cpp"] {
        sandbox.write(file, "1\n");
    }
    assert_not_contains(&sandbox.run(FAILURE, "check . --any-problem").stdout, "rename");
}

#[test]
fn prompt_is_told_from_a_wrong_answer() {
    const HINT: &str = "do not print prompts";
    for (expected, output) in [
        ("6\n", "Enter a number: 6\n"),
        ("6\n", "Enter 2 numbers: 7\n"),
        ("6\n", "n?6\n"),
        ("6\n", "숫자를 입력하세요: 6\n"),
        ("6\n", "How many ladders\n6\n"),
        ("YES\nNO\n", "YES\n> NO\n"),
        ("6\n", "6\nPress any key\n"),
    ] {
        let report = report_on(expected, output);
        assert_contains(&report, HINT);
        assert_not_contains(&report, "U+");
    }
    for (expected, output) in [
        ("6\n", "7\n"),
        ("6\n", "IMPOSSIBLE\n"),
        ("YES\nNO\n", "NO\nYES\n"),
        ("Case 1: 6\nCase 2: 7\n", "Case 1: 7\nCase 2: 6\n"),
    ] {
        assert_not_contains(&report_on(expected, output), HINT);
    }
}

#[test]
fn close_numbers_get_a_tolerance_that_fits() {
    assert_contains(&report_on("0.800000000000", "0.8"), "add `--tolerance 1e-9`");
    assert_contains(&report_on("0.5 0.33333333", "0.50 0.3333"), "add `--tolerance 1e-4`");
    assert_contains(&report_on("0.5 7", "0.50 8"), "but not the whole output");
    assert_not_contains(&report_on("0.5", "0.7"), "--tolerance");
    assert_not_contains(&report_on("1000000", "1000001"), "--tolerance");

    let sandbox = Sandbox::new();
    sandbox.write_case("x", "1 1\n2 99\n50 10\n", "2\n");
    let report = sandbox.run(FAILURE, "x.in -c 'echo 2.0'").stdout;
    assert_contains(&report, "expected `2`, got `2.0`");
    assert_not_contains(&report, "--tolerance");
}

#[test]
fn pasted_debris_is_a_warning_and_is_never_rewritten() {
    let sandbox = Sandbox::new();
    for (input, code) in [
        ("1\u{a0}2\n", "spacing"),
        ("가\u{200b}나\n", "spacing"),
        ("1\u{3000}2\n", "spacing"),
        ("```text\n1 2\n```\n", "extra-text"),
        ("1&nbsp;2\n", "extra-text"),
        ("1 ２\n", "number-form"),
        ("1 \u{2212}2\n", "number-form"),
    ] {
        sandbox.write_case("x", input, "3\n");
        let report = sandbox.run_json(FAILURE, "check x.in --any-problem --strict --fix");
        assert_eq!(field_of_each(&report["diagnostics"], "code"), [code], "{input}");
        assert_eq!(sandbox.read("x.in"), input);

        let label = format!("[{code}]");
        assert_contains(&sandbox.run(FAILURE, "x.in --any-problem -c cat").stdout, &label);
        let passing = sandbox.run(SUCCESS, "x.in --any-problem --strict -c 'echo 3'");
        assert_not_contains(&passing.stdout, &label);
    }

    let text = "뱀과 사다리\ncafé 1\u{2013}2\n３月\u{3000}です\n👩\u{200d}💻\n1\u{2013}2\na```b\n";
    sandbox.write_case("x", text, text);
    sandbox.run(SUCCESS, "check x.in --any-problem --strict");
}

#[test]
fn checker_passes_its_test_by_rejecting_or_crashing_and_its_message_is_shown() {
    let sandbox = Sandbox::new();
    for name in ["t/1", "t/2", "t/3"] {
        sandbox.write_case(name, "odd 3\n", "odd 1\n");
    }
    sandbox.write_program("scores", "echo 0.25; if-contains $2 odd exit 0; exit 1");
    let output = sandbox.run(SUCCESS, "t -c cat --checker scores -v");
    assert_eq!(output.stdout.matches("the checker printed: 0.25").count(), 3, "{}", output.stdout);

    for otherwise in ["exit 1", "crash"] {
        sandbox.write_program("strict", &format!("if-contains $2 odd exit 0; {otherwise}"));
        assert_eq!(sandbox.run(SUCCESS, "t -c cat --checker strict").stderr, "");
    }
}

#[test]
fn compiler_warnings_are_shown_only_on_request_and_survive_the_cache() {
    let source = "#include <stdio.h>\n#define SHOUT(text) puts(text)\n\
                  int main(void) { int forgotten; SHOUT(\"6\"); return 0; }\n";
    for (compiler, file) in [("gcc", "a.c"), ("g++", "a.cpp")] {
        if !has_tool(compiler) {
            continue;
        }
        let sandbox = Sandbox::new();
        sandbox.write_case("x", "", "6\n");
        sandbox.write(file, source);
        let run = |flags| {
            sandbox
                .run(SUCCESS, &format!("x.in --any-problem {file} --build-flags '{flags}'"))
                .stderr
        };
        for flags in ["-Wall", "-Wall", "-Wall -fwrapv"] {
            assert_contains(&run(flags), &format!("{file}:3:22"));
        }
        assert_eq!(sandbox.cached_executables().len(), 1);
        assert_not_contains(&run("-DLOCAL"), "forgotten");
    }
}

#[test]
fn missing_path_is_quoted_and_a_beginner_is_told_what_to_do() {
    let sandbox = Sandbox::new();
    let error = sandbox.run(ERROR, "run cases").stderr;
    assert_eq!(error, "error: cannot find a file or directory named `cases`\n");
    for arguments in ["", "run", "check"] {
        assert_contains(&sandbox.run(ERROR, arguments).stderr, "snakejudge run builtin: main.py");
    }
}

#[test]
fn files_that_merely_share_a_stem_get_no_layout_hint() {
    let sandbox = Sandbox::new();
    sandbox.write_case("x", "", "");
    for file in ["hw1.aux", "hw1.log", "notes.csv", "notes.txt", "1.log", "1.expected"] {
        sandbox.write(file, "");
    }
    let report = sandbox.run_json(FAILURE, ". --any-problem -c cat")["left_out"].to_string();
    assert_contains(&report, "{}.log={}.expected");
    assert_not_contains(&report, "hw1");
    assert_not_contains(&report, "{}.csv");
}

#[test]
fn tilde_in_a_settings_path_is_the_home_directory() {
    let sandbox = Sandbox::new();
    sandbox.write_case("home/mine/x", "1\n", "1\n");
    sandbox.write("snakejudge.toml", "paths = ['~/mine']");
    let home = sandbox.path("home");
    let variables = ["HOME", "USERPROFILE"].map(|name| (name, home.to_str().unwrap()));
    let output = sandbox.run_with_env(SUCCESS, "--any-problem -c cat", &variables);
    assert_contains(&output.stdout, "1 passed");
}

/// `script` gives the judge a terminal. The build lasts until its name has been shown there.
#[cfg(target_os = "linux")]
#[test]
fn build_is_shown_on_a_terminal_and_then_erased() {
    if !has_tool("script") {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write_case("x", "1\n", "1\n");
    sandbox.write("a.slow", "");
    let wait = "for i in $(seq 600); do grep -q 'building a.slow' screen && break; sleep 0.1; done";
    sandbox.write("compiler.sh", format!("{wait}\ntouch \"$2\"\n"));
    let language = "[languages.slow]\nbuild = 'sh compiler.sh {source} {out}'\nrun = 'cat'";
    sandbox.write("snakejudge.toml", language);

    sandbox.run_shell(SUCCESS, r#"script -qefc '"$SNAKEJUDGE" x.in --any-problem a.slow' screen"#);
    let screen = sandbox.read("screen");
    let (_, after) = screen.rsplit_once("building a.slow").expect(&screen);
    assert_contains(after, &format!("s)\r{}", " ".repeat("building a.slow".len())));
    assert_contains(after, "1 passed");
}
