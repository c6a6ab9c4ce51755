//! Tests for runs that leave out some cases. Such a run can refute a solution's expected verdict,
//! but it cannot confirm it.

use serde_json::Value;

use crate::support::{
    ERROR, FAILURE, SUCCESS, Sandbox, assert_contains, assert_not_contains, json_array,
};

const UNCONFIRMED: &str = "unconfirmed";

/// Returns the package `p`, whose problem is to repeat the input. It has six cases, an accepted
/// submission, and a submission that is wrong only on the first case.
fn sandbox_with_package() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("p/problem.yaml", "limits: {time_limit: 20}");
    for number in 1..=6 {
        let group = if number <= 2 { "sample" } else { "secret" };
        for extension in ["in", "ans"] {
            sandbox.write(format!("p/data/{group}/{number}.{extension}"), format!("{number}\n"));
        }
    }
    sandbox.write_program("p/submissions/accepted/a", "cat");
    sandbox.write_program("p/submissions/wrong_answer/b", "if-contains - 1 echo 0; cat");
    sandbox
}

fn completeness(report: &Value) -> Vec<bool> {
    json_array(&report["solutions"]).iter().map(|row| row["complete"].as_bool().unwrap()).collect()
}

#[test]
fn correct_package_passes_however_its_cases_are_selected_and_only_a_full_run_is_complete() {
    let sandbox = sandbox_with_package();
    sandbox.write("p/extra/7.in", "7\n");
    sandbox.write("p/extra/7.ans", "7\n");
    for (selection, is_complete) in [
        ("", true),
        ("p --exclude extra", true),
        ("--filter .in --exclude nothing --shard 1/1", true),
        ("./p/data", true),
        ("--filter 3.in", false),
        ("--exclude 1.in", false),
        ("p/data/secret", false),
    ] {
        let report = sandbox.run_json(SUCCESS, &format!("--package p {selection}"));
        assert_eq!(completeness(&report), [is_complete; 2], "{selection}");
    }
}

#[test]
fn every_report_says_that_a_partial_result_is_unconfirmed() {
    let sandbox = sandbox_with_package();
    let all_reports = |selection: &str| {
        let run = format!("--package p {selection} --junit r.xml --html r.html --json r.json");
        sandbox.write("summary.md", "");
        let github = format!("{run} --format github");
        let terminal =
            sandbox.run_with_env(SUCCESS, &github, &[("GITHUB_STEP_SUMMARY", "summary.md")]);
        let mut reports =
            ["r.xml", "r.html", "r.json", "summary.md"].map(|name| sandbox.read(name)).to_vec();
        reports.push(terminal.stdout);
        reports.push(sandbox.run(SUCCESS, &format!("{run} --format csv")).stderr);
        reports
    };
    for report in all_reports("--filter 3.in") {
        assert_contains(&report, UNCONFIRMED);
    }
    for report in all_reports("") {
        assert_not_contains(&report, UNCONFIRMED);
    }
}

#[test]
fn partial_run_still_refutes_an_expected_verdict() {
    let sandbox = sandbox_with_package();
    sandbox.write_program("p/submissions/accepted/c", "echo 0");
    let report = sandbox.run(FAILURE, "--package p --filter 3.in").stdout;
    assert_contains(&report, "`accepted` does not allow a wrong answer: p/data/secret/3.in");
}

#[test]
fn fail_fast_does_not_confirm_a_wrong_submission_that_would_crash_later() {
    let sandbox = sandbox_with_package();
    sandbox.write("p/problem.yaml", "problem_format_version: 2025-09\nlimits: {time_limit: 20}");
    sandbox.write_program("p/submissions/wrong_answer/b", "if-contains - 5 exit 1; echo 0");

    let report = sandbox.run_json(SUCCESS, "--package p -j 1 --fail-fast");
    assert_eq!(completeness(&report), [true, false]);
    assert_contains(&report["solutions"][1]["message"].to_string(), UNCONFIRMED);

    // The full run names the case that contradicts the expectation, not the first failure.
    let report = sandbox.run(FAILURE, "--package p").stdout;
    assert_contains(&report, "`wrong_answer` does not allow a runtime error: p/data/secret/5.in");
}

#[test]
fn rows_of_an_ordinary_table_say_whether_they_are_complete() {
    let sandbox = sandbox_with_package();
    let table = "p/data --any-problem -s p/submissions/accepted/a -s p/submissions/wrong_answer/b";
    let complete_rows =
        |exit_code, flags| completeness(&sandbox.run_json(exit_code, &format!("{table} {flags}")));
    assert_eq!(complete_rows(FAILURE, ""), [true, true]);
    assert_eq!(complete_rows(FAILURE, "-j 1 --max-fail 1"), [true, false]);
    assert_eq!(complete_rows(SUCCESS, "--exclude 1.in"), [false, false]);
}

#[test]
fn attached_files_are_neither_missing_cases_nor_blamed_for_an_empty_selection() {
    let sandbox = sandbox_with_package();
    sandbox.write("p/data/sample/1.files/words.in", "");
    assert_eq!(completeness(&sandbox.run_json(SUCCESS, "--package p")), [true, true]);

    for flags in ["--filter zzz", "--filter zzz --exclude 1.in"] {
        let error = sandbox.run(ERROR, &format!("--package p {flags}")).stderr;
        assert!(error.ends_with("error: no case has `zzz` in its name\n"), "{error}");
        assert_not_contains(&error, "words.in");
    }
}
