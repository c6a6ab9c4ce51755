//! Tests for running a program: its verdicts, its limits, and killing it when it runs away.
//!
//! These run on every system. `isolation.rs` has further tests that need Linux.

use serde_json::Value;

use crate::support::{
    ERROR, FAILURE, SUCCESS, Sandbox, assert_contains, executable_name, json_str, json_u64,
    solution_source, wait_until_lock_holder_ends,
};

#[test]
fn each_kind_of_failure_has_its_verdict_and_message() {
    let abort_message = if cfg!(unix) { "SIGABRT" } else { "abort" };
    for (script, verdict, message) in [
        ("echo 5", "wrong-answer", "expected `4`, got `5`"),
        ("true", "wrong-answer", "got no output"),
        ("echo 4; echo 4", "wrong-answer", "line 2: extra output: `4`"),
        // A zero-width space and a full-width digit would otherwise look like the right answer.
        (r"printf '4\xe2\x80\x8b'", "wrong-answer", r"got `4\u{200b}`"),
        ("echo ４", "wrong-answer", "U+FF14"),
        ("echo 4; exit 3", "runtime-error", "exited with code 3"),
        ("crash", "runtime-error", abort_message),
        ("flood 2000", "output-limit", "64 MB"),
    ] {
        let case = Sandbox::new().assert_script_verdict("act", script, "-t 20", verdict);
        assert_contains(json_str(&case["message"]), message);
    }
}

#[test]
fn invalid_memory_access_is_named() {
    let source = "int main() { return *(volatile int *)8; }";
    let Some(sandbox) = Sandbox::with_solution("gcc", "a.c", source) else { return };
    let name = if cfg!(unix) { "SIGSEGV" } else { "access violation" };
    assert_contains(&sandbox.run(FAILURE, "x.in a.c -t 20").stdout, name);
}

#[test]
fn program_that_cannot_start_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox.write_valid_case("cases/x");
    sandbox.write("a.swift", "");
    let script = executable_name("script");
    sandbox.write_executable(&script, "#!/no/such/shell\n");

    for (arguments, message) in [
        ("-s absent.cpp", "named `absent.cpp`"),
        ("-s a.swift", "[languages.swift]\nbuild = "),
        ("a.swift", "not executable"),
        (&format!("-s {script}"), "cannot run script"),
        ("-c no-such-program", "no-such-program"),
        ("-c ''", "empty"),
        ("-c \"echo '4\"", "cannot split"),
    ] {
        let output = sandbox.run(ERROR, &format!("{arguments} --format json"));
        assert_contains(&output.stderr, message);
        assert_contains(json_str(&output.json()["error"]), message);
    }
}

#[test]
#[cfg(unix)]
fn script_that_cannot_start_because_of_crlf_says_so() {
    let sandbox = Sandbox::new();
    sandbox.write_valid_case("x");
    sandbox.write_executable("script", "#!/bin/sh\r\necho 4\r\n");
    assert_contains(&sandbox.run(ERROR, "x.in -s script").stderr, "CRLF");
}

#[test]
fn time_limit_applies_to_cpu_time_where_the_system_measures_it() {
    let sandbox = Sandbox::new();
    let case = sandbox.assert_script_verdict("act", "run act echo 4", "-t 20", "pass");
    // Wine does not measure CPU time, so the limit applies to wall-clock time there.
    let lacks_cpu_time = cfg!(windows) && case.get("cpu_seconds").is_none();

    let sleeps_past_the_limit = "sleep 0.6; echo 4";
    if lacks_cpu_time {
        let case =
            sandbox.assert_script_verdict("act", sleeps_past_the_limit, "-t 0.5", "time-limit");
        assert_eq!(case["message"], "took more than 0.5 s of wall-clock time");
    } else {
        sandbox.assert_script_verdict("act", sleeps_past_the_limit, "-t 0.5", "pass");
    }
}

#[test]
fn busy_or_sleeping_child_is_killed_at_the_time_limit() {
    for step in ["spin", "hang"] {
        let sandbox = Sandbox::new();
        sandbox.write("child", format!("lock lock; {step}"));
        sandbox.assert_script_verdict("act", "run act child", "-t 1", "time-limit");
        wait_until_lock_holder_ends(&sandbox);
    }
}

#[test]
fn background_child_is_killed_when_the_program_exits() {
    let sandbox = Sandbox::new();
    sandbox.write("child", "lock lock; touch started; hang");
    let script = "spawn act child; wait-for started; echo 4";
    sandbox.assert_script_verdict("act", script, "-t 20", "pass");
    wait_until_lock_holder_ends(&sandbox);
}

fn peak_megabytes(case: &Value) -> u64 {
    json_u64(&case["peak_bytes"]) >> 20
}

#[test]
fn reported_memory_is_the_true_peak() {
    // Under wine a process has more memory of its own, and may be measured only while it is alive.
    let (script, expected_megabytes) = if cfg!(windows) {
        ("allocate 100; sleep 0.5; echo 4", 100..130)
    } else {
        ("allocate 100; echo 4", 100..115)
    };
    let case = Sandbox::new().assert_script_verdict("act", script, "-t 20", "pass");
    assert!(expected_megabytes.contains(&peak_megabytes(&case)), "{case}");
}

#[test]
fn child_is_killed_soon_after_it_exceeds_the_memory_limit() {
    let sandbox = Sandbox::new();
    let case = sandbox.assert_script_verdict(
        "act",
        "run act allocate 3000",
        "-t 20 -m 64",
        "memory-limit",
    );
    assert!(peak_megabytes(&case) < 1000, "{case}");

    let report = sandbox.run(FAILURE, "x.in -c 'act script' -t 20 -m 64 -v").stdout;
    assert_contains(&report, " MB of 64 MB, x.in\n");
}

#[test]
fn memory_of_concurrent_children_is_added_up() {
    let sandbox = Sandbox::new();
    sandbox.write("child", "allocate 60; hang");
    let script = "spawn act child; run act child";
    sandbox.assert_script_verdict("act", script, "-t 20 -m 100", "memory-limit");
}

#[test]
fn memory_of_the_judge_is_not_charged_to_the_program() {
    let sandbox = Sandbox::new();
    // The judge holds this input, which is twice the program's limit.
    sandbox.write_case("x", "x".repeat(60 << 20), "");
    assert_eq!(sandbox.verdicts(SUCCESS, "x.in --any-problem -c true -m 30"), ["x.in pass"]);
}

#[test]
fn compiled_solution_has_a_large_stack() {
    let source = solution_source("greedy.c");
    let Some(sandbox) = Sandbox::with_solution("gcc", "a.c", &source) else { return };
    // With no arguments and no optimisation, the program recurses through 100 MB of stack.
    sandbox.run(SUCCESS, "x.in a.c -t 20 --build-flags -O0");
}
