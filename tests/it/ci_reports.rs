//! Tests for the reports that a CI job reads: JUnit XML, GitHub annotations and the step summary.

use std::collections::HashSet;
use std::fs;

use bstr::ByteSlice;

use crate::support::{
    BOARD, ERROR, FAILURE, PYTHON, Sandbox, assert_contains, assert_not_contains, assert_snapshot,
    run_to_exit,
};

/// A case name with every awkward character that this system allows in a file name.
const HOSTILE_NAME: &str = if cfg!(windows) {
    "&',%`$ ##[error]y\u{202e}\u{ffff}"
} else if cfg!(target_os = "macos") {
    "::warning::<&\"'>,%|`\x1b[31m\n::error::x ##[error]y"
} else {
    "::warning::<&\"'>,%|`\x1b[31m\n::error::x ##[error]y\u{ffff}"
};

/// Returns a sandbox with two failing cases. Their names and contents hold XML markup, terminal
/// escape sequences and GitHub workflow commands.
fn sandbox_with_hostile_cases() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_case(HOSTILE_NAME, BOARD, b"]]>\x1b[2J\xff\r::stop-commands::z\n##[group]z\n");
    sandbox.write_case("typo", "1 1\n##[x] \x1b\n3 ::error::\u{202e}\n", "4");
    sandbox
}

#[test]
fn junit_report_has_every_case_with_its_details() {
    let sandbox = Sandbox::with_mixed_cases();
    sandbox.run(FAILURE, "--junit new/report.xml");
    assert_snapshot(&sandbox.read("new/report.xml"), "junit");
}

#[test]
fn junit_report_is_well_formed_and_has_unique_names_for_any_bytes() {
    let sandbox = sandbox_with_hostile_cases();
    // The first name looks like the escaped form of the second. Not every file system accepts the
    // second, which is not UTF-8.
    sandbox.write("./\\xff.in", BOARD);
    let has_non_utf8_case =
        b"\xff.in".to_path().is_ok_and(|name| fs::write(sandbox.path(name), BOARD).is_ok());

    sandbox.run(FAILURE, ". --junit r.xml");
    let xml = sandbox.read("r.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let cases = document.descendants().filter(|node| node.has_tag_name("testcase"));
    let names: HashSet<_> = cases.map(|case| case.attribute("name").unwrap()).collect();
    assert_eq!(names.len(), if has_non_utf8_case { 4 } else { 3 });
}

#[test]
fn junit_report_stays_under_30_mb_with_long_names() {
    let sandbox = Sandbox::new();
    let directory = vec!["a&b".repeat(60); 8].join("/");
    for number in 0..6000 {
        let expected = if number % 2 == 0 { "4" } else { "5" };
        sandbox.write_case(&format!("{directory}/{number}"), BOARD, expected);
    }
    sandbox.run(FAILURE, ". -q --junit r.xml");

    let report = sandbox.read("r.xml");
    assert!(report.len() < 30_000_000, "the report has {} bytes", report.len());
    assert_eq!(report.matches("<failure ").count(), 3000);
}

#[test]
fn unwritable_report_is_an_error_before_the_solution_runs() {
    let sandbox = Sandbox::with_mixed_cases();
    let run_with_report = |exit_code, destination: &str| {
        sandbox.run(exit_code, &format!("--junit {destination} -c 'act touch started'"))
    };
    for destination in ["cases/1-good.in/r.xml", "cases", "new/"] {
        let output = run_with_report(ERROR, destination);
        assert_contains(&output.stderr, &format!("cannot write {destination}"));
        assert!(!sandbox.exists("started"));
    }

    run_with_report(FAILURE, "r.xml");
    assert!(sandbox.exists("started"));
}

#[test]
#[cfg(unix)]
fn full_disk_is_an_error_and_keeps_the_earlier_report() {
    let sandbox = Sandbox::with_mixed_cases();
    sandbox.write("reports/r.xml", "earlier");

    // A limit on the size of files stands in for a full disk.
    let output = sandbox.run_shell(ERROR, "ulimit -f 1; $SNAKEJUDGE --junit reports/r.xml");
    assert_contains(&output.stderr, "cannot write reports/r.xml");
    assert_eq!(sandbox.list_files("reports"), ["r.xml"]);
    assert_eq!(sandbox.read("reports/r.xml"), "earlier");

    let output = sandbox.run_shell(ERROR, "ulimit -f 0; $SNAKEJUDGE > log");
    assert_contains(&output.stderr, "cannot write to standard output");
}

#[test]
fn github_actions_gets_annotations_and_a_step_summary() {
    let sandbox = Sandbox::with_mixed_cases();
    for subcommand in ["run", "check"] {
        sandbox.write("summary.md", "earlier step\n");
        // Annotations need paths from the workspace. Running in a subdirectory makes those differ
        // from the names of the cases.
        let mut command = sandbox.command(&format!("{subcommand} ."));
        command
            .current_dir(sandbox.path("cases"))
            .env("GITHUB_ACTIONS", "true")
            .env("GITHUB_STEP_SUMMARY", sandbox.path("summary.md"))
            .env("GITHUB_WORKSPACE", sandbox.root());
        let log = run_to_exit(FAILURE, &mut command).stdout;

        let annotations: String =
            log.split_inclusive('\n').filter(|line| line.starts_with("::")).collect();
        let summary = sandbox.read("summary.md");
        assert_snapshot(&(annotations + &summary), &format!("github-{subcommand}"));
    }
}

#[test]
fn github_limits_on_annotations_and_summary_size_are_respected() {
    const MAX_ANNOTATIONS_PER_SEVERITY: usize = 10;
    const MAX_SUMMARY_BYTES: usize = 1 << 20;
    let sandbox = Sandbox::new();
    for number in 0..200 {
        sandbox.write_case(&format!("cases/{number}"), "0 0\n", "5");
    }
    let run = || {
        sandbox.run_with_env(FAILURE, "--format github", &[("GITHUB_STEP_SUMMARY", "summary.md")])
    };

    let log = run().stdout;
    assert_eq!(log.matches("::error ").count(), MAX_ANNOTATIONS_PER_SEVERITY);
    assert_eq!(log.matches("::warning ").count(), MAX_ANNOTATIONS_PER_SEVERITY);

    // Earlier steps have left room for little more than the headline.
    sandbox.write("summary.md", "x".repeat(MAX_SUMMARY_BYTES - 200));
    run();
    let summary = sandbox.read("summary.md");
    assert!(summary.len() < MAX_SUMMARY_BYTES);
    assert_contains(&summary, "200 failed");
}

#[test]
fn text_from_cases_and_programs_never_acts_as_a_terminal_or_workflow_command() {
    const RIGHT_TO_LEFT_OVERRIDE: &str = "\u{202e}";
    let sandbox = sandbox_with_hostile_cases();
    sandbox.write_valid_case("good");
    let print_commands = r"printf '::error::a\r::error::b ##[error]\x1b[2J'";
    sandbox.write("noisy", format!("{print_commands}; {print_commands} >&2"));

    for arguments in [
        "run . --format github",
        "run . -v -c 'act noisy'",
        "run . --format json -c 'act noisy'",
        "check . --format github",
        "bless . --dry-run",
    ] {
        let output = sandbox.run(FAILURE, arguments);
        let log = output.stdout + &output.stderr;
        if arguments.contains("noisy") {
            assert_contains(&log, "::error::b");
        }

        for dangerous_text in ["\x1b", "\r", "##["] {
            assert_not_contains(&log, dangerous_text);
        }
        // JSON is read by programs, so it may keep a character that only misleads a person.
        if !arguments.contains("json") {
            assert_not_contains(&log, RIGHT_TO_LEFT_OVERRIDE);
        }
        for line in log.lines().filter(|line| line.trim_start().starts_with("::")) {
            let is_annotation =
                line.starts_with("::error file=") || line.starts_with("::warning file=");
            assert!(is_annotation, "{arguments}: {line}");
        }
    }
}

#[test]
#[cfg(unix)]
fn rerun_command_reruns_a_case_with_any_name() {
    for stem in [HOSTILE_NAME, "-x", "it's a case"] {
        let sandbox = Sandbox::new();
        sandbox.write_valid_case(stem);
        let first_run = sandbox.run(FAILURE, r#". -c "echo '5'" -t 2 --compare lines"#);

        let arguments = first_run.rerun_arguments();
        let second_run = sandbox.run_shell(FAILURE, &format!("$SNAKEJUDGE {arguments}"));
        assert_eq!(second_run.rerun_arguments(), arguments);
    }
}

#[test]
fn compile_error_of_a_single_solution_reaches_every_report() {
    for (tool, name, error_on_line_3) in
        [("gcc", "a.c", "\n\nint main() { oops; }"), (PYTHON, "a.py", "\n\n) oops")]
    {
        let Some(sandbox) = Sandbox::with_solution(tool, name, error_on_line_3) else { continue };
        let arguments = format!("x.in {name} --format github --junit r.xml --json r.json");
        let log = sandbox.run(ERROR, &arguments).stdout;
        assert_contains(&log, &format!("::error file={name},line=3,col=1,title=compile-error::"));
        assert_contains(&sandbox.read("r.xml"), "<error type=\"compile-error\"");
        assert_contains(&sandbox.read("r.json"), r#""status":"error""#);
    }
}
