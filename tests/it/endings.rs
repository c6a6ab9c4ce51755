//! The exit code and every report agree, however a command ends.

use serde_json::Value;

use crate::support::*;

const REPORTS: &str = "--json r.json --junit r.xml --html r.html";

fn sandbox_with_green_reports() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_valid_case("cases/1");
    sandbox.run(SUCCESS, &format!("run cases {REPORTS}"));
    sandbox
}

#[track_caller]
fn assert_files_say(sandbox: &Sandbox, status: &str) {
    let json: Value = serde_json::from_str(&sandbox.read("r.json")).unwrap();
    assert_eq!(json["status"], status);
    let is_unfinished = ["error", "interrupted"].contains(&status);
    assert_eq!(json["error"].is_string(), is_unfinished, "{json}");

    let junit = sandbox.read("r.xml");
    assert_eq!(junit.contains("<error") || junit.contains("<failure"), status != "pass", "{junit}");
    assert!(junit.contains("<error") || !is_unfinished, "{junit}");
    let page = sandbox.read("r.html");
    assert_eq!(page.contains("Why this run failed"), status != "pass");
    assert_eq!(page.contains(&format!("<h1>{status}: ")), is_unfinished);
}

#[test]
fn every_ending_replaces_every_report_with_one_that_agrees() {
    for (arguments, exit_code, status) in [
        ("run cases", SUCCESS, "pass"),
        ("run cases -c 'act echo 99'", FAILURE, "fail"),
        ("run cases --baseline gone.json", FAILURE, "fail"),
        ("run absent", ERROR, "error"),
        ("run cases absent.py", ERROR, "error"),
        ("run cases -c no-such-program", ERROR, "error"),
        ("run cases -c cat --checker absent", ERROR, "error"),
        ("run cases --baseline absent.json", ERROR, "error"),
        ("run cases -j none", ERROR, "error"),
        ("run cases --no-such-flag", ERROR, "error"),
        ("run cases --config faulty.toml", ERROR, "error"),
        ("verify cases", ERROR, "error"),
    ] {
        let sandbox = sandbox_with_green_reports();
        sandbox.write("faulty.toml", "jobs = ");
        let cases = ["cases/1.in", "cases/2.in"]
            .map(|name| serde_json::json!({ "name": name, "verdict": "pass" }));
        sandbox.write("gone.json", serde_json::json!({ "schema": 1, "cases": cases }).to_string());

        let printed =
            sandbox.run(exit_code, &format!("{arguments} {REPORTS} --format json")).json();
        assert_eq!(printed["status"], status, "{arguments}");
        assert_files_say(&sandbox, status);

        let mut command = sandbox.command(&format!("{arguments} --format github"));
        run_to_exit(exit_code, command.env("GITHUB_STEP_SUMMARY", sandbox.path("summary.md")));
        assert_eq!(sandbox.read("summary.md").contains("snakejudge: error: "), status == "error");
    }
}

#[test]
fn reports_that_a_faulty_settings_file_names_are_replaced() {
    for fault in ["jbos = 2", "jobs = 0", "jobs = [", "format = 'none'"] {
        let sandbox = sandbox_with_green_reports();
        let keys = "json = 'r.json'\njunit = 'r.xml'\nhtml = 'r.html'";
        sandbox.write("snakejudge.toml", format!("{keys}\n{fault}\n"));
        sandbox.run(ERROR, "run cases");
        assert_files_say(&sandbox, "error");
    }
}

#[test]
fn a_run_that_is_stopped_or_killed_leaves_no_green_report() {
    let arguments = format!("run cases -t {UNREACHABLE_LIMIT_SECONDS} -c 'act script' {REPORTS}");
    for is_killed in [false, true] {
        let sandbox = sandbox_with_green_reports();
        sandbox.write("script", "touch started; hang");
        let mut judge = sandbox.interruptible_command(&arguments).spawn().unwrap();
        wait_until("the solution has started", || sandbox.exists("started"));
        if is_killed {
            judge.kill().unwrap();
            judge.wait().unwrap();
        } else {
            sandbox.interrupt(&judge);
            wait_for_exit(INTERRUPTED, judge);
        }
        assert_files_say(&sandbox, "interrupted");
    }
}

#[test]
fn every_command_prints_one_document_with_its_status() {
    let sandbox = sandbox_with_green_reports();
    for (arguments, exit_code, status) in [
        ("check cases", SUCCESS, "pass"),
        ("check absent", ERROR, "error"),
        ("solve cases/1.in", SUCCESS, "pass"),
        ("solve cases/1.out", FAILURE, "fail"),
        ("grade cases", FAILURE, "fail"),
        ("stress cases -c 'act echo 99'", FAILURE, "fail"),
        ("stress --count many", ERROR, "error"),
        ("run cases --list", SUCCESS, "pass"),
    ] {
        assert_eq!(sandbox.run_json(exit_code, arguments)["status"], status, "{arguments}");
    }
}

#[test]
fn listing_and_help_write_no_report() {
    let sandbox = sandbox_with_green_reports();
    for (flags, exit_code) in [("--list", SUCCESS), ("--help", SUCCESS), ("--list -j 0", ERROR)] {
        sandbox.run(exit_code, &format!("run cases {REPORTS} {flags}"));
        assert_files_say(&sandbox, "pass");
    }
}

#[test]
fn a_report_replaces_neither_the_users_file_nor_the_baseline() {
    let sandbox = sandbox_with_green_reports();
    sandbox.write("package.json", r#"{"schema":"mine"}"#);
    sandbox.write("pytest.xml", "<testsuites><testsuite/></testsuites>");
    sandbox.write("statement.html", "<p>Mine");
    sandbox.write("logo.svg", "<svg/>");
    let read_all = || {
        ["package.json", "pytest.xml", "statement.html", "logo.svg", "r.json"]
            .map(|name| sandbox.read(name))
    };
    let before = read_all();
    for arguments in [
        "run cases --json package.json",
        "run cases --junit pytest.xml",
        "run cases --html statement.html",
        "solve cases/1.in --svg logo.svg",
        "run absent --json package.json",
        "run cases --json r.json --baseline r.json",
        "run cases --json r.json --baseline ./r.json -j 0",
    ] {
        sandbox.run(ERROR, arguments);
        assert_eq!(read_all(), before, "{arguments}");
    }
}

#[test]
fn the_report_of_an_error_is_no_baseline() {
    let sandbox = sandbox_with_green_reports();
    sandbox.run(ERROR, "run cases -c no-such-program --json r.json");
    assert_contains(&sandbox.run(ERROR, "run cases --baseline r.json").stderr, "before any case");
}
