//! Tests for living with failures in CI: `--known-failure`, `--repeat`, and the traces of what was
//! not run.

use serde_json::json;

use crate::support::{
    BOARD, ERROR, FAILURE, SUCCESS, Sandbox, assert_contains, assert_not_contains,
};

/// Returns a sandbox in which `cases/old/1.in` fails and `cases/old/11.in` passes.
fn sandbox_with_a_failure() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_case("cases/old/1", BOARD, "5\n");
    sandbox.write_valid_case("cases/old/11");
    sandbox
}

/// Runs snakejudge, and returns its JUnit report, its page and its output for GitHub.
fn ci_reports(sandbox: &Sandbox, exit_code: i32, arguments: &str) -> [String; 3] {
    let arguments = format!("{arguments} --junit r.xml --html r.html --format github");
    let annotations = sandbox.run(exit_code, &arguments).stdout;
    [sandbox.read("r.xml"), sandbox.read("r.html"), annotations]
}

#[test]
fn known_failure_keeps_its_verdict_but_does_not_fail_the_run() {
    let sandbox = sandbox_with_a_failure();
    let absolute = format!("'{}'", sandbox.path("cases/old/1.in").display());
    for name in ["cases/old/1.in", "./cases/old/1.out", &absolute] {
        let report =
            sandbox.run_json(SUCCESS, &format!("run -j 1 --fail-fast --known-failure {name}"));
        let counts = ["passed", "failed", "known", "total"].map(|key| &report["summary"][key]);
        assert_eq!(counts, [1, 0, 1, 2], "{name}");
        assert_eq!(report["cases"][0]["verdict"], "wrong-answer");
        assert_eq!(
            [&report["cases"][0]["known"], &report["cases"][1]["known"]],
            [&json!(true), &json!(null)]
        );
    }

    let [junit, _, github] = ci_reports(&sandbox, SUCCESS, "run --known-failure cases/old/1.in");
    assert_contains(&junit, r#"failures="0" errors="0" skipped="1""#);
    assert_contains(&github, "1 passed, 0 failed, 1 known failure");
    assert_not_contains(&github, "::error");
}

#[test]
fn known_failure_that_passes_fails_the_run_in_every_report() {
    let sandbox = sandbox_with_a_failure();
    for solutions in ["", "-s a -s b"] {
        sandbox.write_program("a", "echo 4");
        sandbox.write_program("b", "echo 4");
        let reports =
            ci_reports(&sandbox, FAILURE, &format!("run {solutions} --known-failure cases/old"));
        for report in &reports {
            assert_contains(report, "listed as a known failure, but passes now");
        }
        assert_contains(&reports[0], "<failure");
        assert_contains(&reports[2], "::error");

        let csv = format!("run {solutions} --known-failure cases/old --format csv");
        assert_contains(&sandbox.run(FAILURE, &csv).stderr, "but passes now");
    }
}

#[test]
fn known_failure_must_exist_but_need_not_be_in_the_run() {
    let sandbox = sandbox_with_a_failure();
    sandbox.write(
        "snakejudge.toml",
        "known-failure = ['cases/old/1.in', 'builtin:basics/one-ladder.in']",
    );
    for selection in ["--shard 1/2", "--shard 2/2", "--filter 11", "cases/old/11.in"] {
        sandbox.run(SUCCESS, &format!("run {selection}"));
    }
    sandbox.run(SUCCESS, "run builtin:basics/one-ladder.in -c 'echo 0'");
    for name in ["cases/old/2.in", "builtin:nothing"] {
        assert_contains(
            &sandbox.run(ERROR, &format!("run --known-failure {name}")).stderr,
            "does not exist",
        );
    }
}

#[test]
fn judge_error_is_never_a_known_failure() {
    let sandbox = sandbox_with_a_failure();
    sandbox.write_program("checker", "exit 3");
    let arguments = "run cases/old/1.in -c cat --checker checker --known-failure cases";
    assert_eq!(sandbox.run_json(FAILURE, arguments)["summary"]["known"], 0);
}

#[test]
fn case_passes_only_if_every_repeat_does() {
    let sandbox = sandbox_with_a_failure();
    // It prints `answer` on its first run, `later` on its second, and then the correct answer.
    sandbox.write_program("flaky", "cat answer; cat later > answer; echo 4 > later");
    let run_with = |answer: &str, later: &str, exit_code| {
        sandbox.write("answer", answer);
        sandbox.write("later", later);
        let report = sandbox.run_json(exit_code, "run cases/old/11.in -c ./flaky --repeat 3 -j 1");
        [report["cases"][0]["verdict"].clone(), report["cases"][0]["flaky"].clone()]
    };
    assert_eq!(run_with("4", "4", SUCCESS), [json!("pass"), json!(null)]);
    assert_eq!(run_with("4", "5", FAILURE), [json!("wrong-answer"), json!(true)]);
    assert_eq!(run_with("5", "4", FAILURE), [json!("wrong-answer"), json!(true)]);

    let always_wrong = sandbox.run(FAILURE, "run cases/old/11.in -c 'echo 5' --repeat 3");
    assert_not_contains(&always_wrong.stdout, "flaky");
    assert_contains(always_wrong.rerun_arguments(), "--repeat 3");
}

#[test]
fn excluded_cases_are_counted_but_those_of_other_shards_are_not() {
    let sandbox = sandbox_with_a_failure();
    assert_contains(
        &sandbox.run(SUCCESS, "run --filter 11").stdout,
        "1 passed, 0 failed, 1 excluded",
    );
    assert_eq!(sandbox.run_json(SUCCESS, "run --exclude /1.in")["summary"]["excluded"], 1);
    assert_eq!(sandbox.run_json(SUCCESS, "run --shard 1000/1000")["summary"]["excluded"], 0);
}

#[test]
fn whatever_fails_a_run_without_being_judged_is_an_error_in_every_report() {
    let sandbox = sandbox_with_a_failure();
    sandbox.run(FAILURE, "run --json last.json");
    for extension in ["in", "out"] {
        std::fs::remove_file(sandbox.path(format!("cases/old/1.{extension}"))).unwrap();
    }
    sandbox.write("repository/snakejudge.toml", "languages.act.run = 'act {source}'");
    sandbox.write_case("repository/1", "1\n", "1\n");
    sandbox.write("repository/main.act", "cat");
    sandbox.write("repository/other/alone.c", "int main() {}");

    for (arguments, name) in
        [("run --baseline last.json", "cases/old/1.in"), ("verify repository --strict", "alone.c")]
    {
        let reports = ci_reports(&sandbox, FAILURE, arguments);
        for report in &reports {
            assert_contains(report, name);
        }
        assert_contains(&reports[0], r#"errors="1""#);
        assert_contains(&reports[2], "::error");
    }
}

#[test]
fn solution_runs_on_an_input_that_has_no_expected_output() {
    let sandbox = Sandbox::new();
    sandbox.write("1.in", "21\n");
    let case = &sandbox.run_json(FAILURE, "run 1.in --any-problem -c 'echo 42'")["cases"][0];
    assert_eq!([&case["verdict"], &case["stdout"]], ["missing-output", "42\n"]);

    let report = sandbox.run(FAILURE, "run 1.in --any-problem -c false").stdout;
    assert_contains(&report, "1.in: missing output");
    assert_contains(&report, "the solution failed: exited with code 1");
}
