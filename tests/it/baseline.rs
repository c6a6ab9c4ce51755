//! Tests for `--baseline`, which compares a run with an earlier JSON report.

use std::fs;

use serde_json::json;

use crate::support::{BOARD, ERROR, FAILURE, SUCCESS, Sandbox, assert_contains, project_path};

/// Returns a sandbox with `old.json`, a report that version 0.1.0 wrote, and with cases that have
/// changed since then as their names say. The report also has `cases/lost/1.in`, which is gone.
fn sandbox_with_baseline() -> Sandbox {
    let sandbox = Sandbox::new();
    let report = fs::read_to_string(project_path("tests/fixtures/report-0.1.0.json")).unwrap();
    sandbox.write("old.json", format!("\u{feff}{report}"));
    sandbox.write_case("cases/breaks", BOARD, "5");
    for stem in ["cases/mends", "cases/new", "cases/stays"] {
        sandbox.write_case(stem, BOARD, "4");
    }
    sandbox
}

#[test]
fn changes_since_a_report_of_the_first_release_are_listed() {
    let report = sandbox_with_baseline().run_json(FAILURE, "--baseline old.json");
    let expected = json!({
        "newly_failing": ["cases/breaks.in"],
        "fixed": ["cases/mends.in"],
        "added": ["cases/new.in"],
        "gone": ["cases/lost/1.in"],
        "slower": [],
    });
    assert_eq!(report["changes"], expected);
}

#[test]
fn case_that_is_gone_fails_the_run() {
    let sandbox = sandbox_with_baseline();
    let output = sandbox.run_with_env(
        FAILURE,
        "--baseline old.json --exclude breaks --format github",
        &[("GITHUB_STEP_SUMMARY", "summary.md")],
    );
    assert_contains(&output.stdout, "3 passed, 0 failed, 1 excluded, 1 gone");
    assert_contains(&sandbox.read("summary.md"), "1 gone: cases/lost/1.in");
}

#[test]
fn case_that_is_not_selected_does_not_count_as_gone() {
    let sandbox = sandbox_with_baseline();
    for selection in ["cases/stays.in", "--filter stays", "--exclude lost --exclude breaks"] {
        sandbox.run(SUCCESS, &format!("--baseline old.json {selection}"));
    }
}

#[test]
fn case_that_takes_much_more_cpu_time_is_listed_as_slower() {
    let sandbox = sandbox_with_baseline();
    // The case took 1 ms in the baseline. No machine counts to a billion in the 50 ms more that
    // make a case slower.
    sandbox.write("script", "count-millions 1000; echo 4");
    let report =
        sandbox.run_json(SUCCESS, "cases/stays.in --baseline old.json -t 60 -c 'act script'");

    // Wine does not measure CPU time, and without it no case is called slower.
    let lacks_cpu_time = cfg!(windows) && report["cases"][0].get("cpu_seconds").is_none();
    let expected = if lacks_cpu_time { json!([]) } else { json!(["cases/stays.in"]) };
    assert_eq!(report["changes"]["slower"], expected);
}

#[test]
fn unusable_baseline_is_an_error() {
    let sandbox = sandbox_with_baseline();
    sandbox.write_valid_case("other/x");
    sandbox.write("script", "echo 4");
    for (arguments, message) in [
        ("other --baseline old.json", "shares no case"),
        ("--baseline cases/new.in", "not a JSON report"),
        ("--baseline absent.json", "absent.json"),
        ("--baseline old.json --json ./old.json", "uses that file for something else"),
        ("--baseline old.json -s script -s old.json", "one solution"),
    ] {
        assert_contains(&sandbox.run(ERROR, arguments).stderr, message);
    }
}
