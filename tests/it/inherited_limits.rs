//! A hard `ulimit` is blamed for the failures that it causes, and for no others.

#![cfg(target_os = "linux")]

use crate::support::{ERROR, FAILURE, PYTHON, Sandbox, assert_contains, has_tool};

/// Limits that are lower than the judge would like, but high enough for the programs used here.
const HARMLESS_LIMITS: [&str; 6] =
    ["-v 3000000", "-d 3000000", "-s 8192", "-t 100", "-f 100000", "-n 200"];

fn sandbox_with_case() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_case("x", "4\n", "4\n");
    sandbox
}

/// Judges the case under `ulimit LIMIT`, and returns the report of a run that must fail.
#[track_caller]
fn report_under(sandbox: &Sandbox, limit: &str, arguments: &str) -> String {
    let script = format!("ulimit {limit}; $SNAKEJUDGE x.in --any-problem -t 60 {arguments}");
    sandbox.run_shell(FAILURE, &format!("{script} --format json")).stdout
}

/// Judges the case under `ulimit LIMIT`, and checks that the judge blames that limit.
#[track_caller]
fn assert_limit_is_blamed(sandbox: &Sandbox, limit: &str, arguments: &str) {
    let script = format!("ulimit {limit}; $SNAKEJUDGE x.in --any-problem {arguments}");
    let flag = limit.split(' ').next().unwrap();
    assert_contains(&sandbox.run_shell(ERROR, &script).stderr, &format!("`ulimit {flag}`"));
}

#[test]
fn exit_code_keeps_its_meaning() {
    let sandbox = sandbox_with_case();
    sandbox.write_executable("no", "#!/bin/sh\nexit 1");
    sandbox.write_executable("same", "#!/bin/sh\ncmp -s $2 $3");
    for limit in HARMLESS_LIMITS {
        for (arguments, verdict) in [
            ("-c true --checker same", "wrong-answer"),
            ("-c cat --validator no", "invalid-input"),
            ("-s no -m 4000", "runtime-error"),
        ] {
            assert_contains(&report_under(&sandbox, limit, arguments), &format!("\"{verdict}\""));
        }
    }
}

#[test]
fn compile_error_stays_one_even_if_the_source_mentions_memory() {
    if !has_tool("gcc") {
        return;
    }
    let sandbox = sandbox_with_case();
    sandbox.write("a.c", "int main() {\n  return \"out of memory\" oops;\n}\n");
    sandbox.write("b.c", "int main() {}\n");
    assert_contains(&report_under(&sandbox, "-v 3000000", "-s a.c -s b.c"), "\"compile-error\"");
}

#[test]
fn failed_assertion_is_not_a_stack_overflow() {
    if !has_tool(PYTHON) {
        return;
    }
    let sandbox = sandbox_with_case();
    sandbox.write("a.py", "import os\ndata = b'x' * 20_000_000\nos.abort()");
    assert_contains(&report_under(&sandbox, "-s 8192", "-s a.py"), "\"runtime-error\"");
}

#[test]
fn refusal_that_a_program_reports_is_neither_a_verdict_nor_a_rejection() {
    if !has_tool(PYTHON) {
        return;
    }
    let sandbox = sandbox_with_case();
    for (limit, source) in [
        ("-v 3000000", "bytes(3_500_000_000)"),
        ("-d 3000000", "bytes(3_500_000_000)"),
        ("-f 1000", "import tempfile\ntempfile.TemporaryFile().truncate(2_000_000)"),
        ("-n 200", "import os\npipes = [os.pipe() for _ in range(200)]"),
    ] {
        sandbox.write("a.py", source);
        assert_limit_is_blamed(&sandbox, limit, "-s a.py");
        assert_limit_is_blamed(&sandbox, limit, "-c cat --checker a.py");
    }
}

#[test]
fn waiting_for_a_process_that_was_refused_memory_is_not_a_timeout() {
    let sandbox = sandbox_with_case();
    sandbox.write("script", "dd if=/dev/null of=/dev/null bs=3500M conv=swab || sleep 60");
    assert_limit_is_blamed(&sandbox, "-v 3000000", "-t 0.5 -c 'env LC_ALL=C sh script'");
}

#[test]
fn silent_exit_with_the_address_space_full_is_not_a_rejection() {
    if !has_tool("gcc") {
        return;
    }
    let sandbox = sandbox_with_case();
    let source = "#include <stdlib.h>
        #include <string.h>
        int main() {
            for (int count = 0; count < 300; count++) {
                char *block = malloc(1 << 20);
                if (!block) return 1;
                memset(block, 1, 1 << 20);
            }
        }";
    sandbox.write("checker.c", source);
    sandbox.run_tool("gcc checker.c -o checker");
    assert_limit_is_blamed(&sandbox, "-v 200000", "-j 1 -c cat --checker checker");
}

#[test]
fn crash_is_a_verdict_only_if_the_global_arrays_fit_in_the_address_space() {
    if !has_tool("gcc") {
        return;
    }
    let sandbox = sandbox_with_case();
    sandbox.write("a.c", "char data[1 << 30], *null;\nint main() { return data[*null]; }\n");
    sandbox.run_tool("gcc a.c -o a");
    assert_contains(&report_under(&sandbox, "-v 3000000", "-s a"), "\"runtime-error\"");
    assert_limit_is_blamed(&sandbox, "-v 1000000", "-s a");
    assert_limit_is_blamed(&sandbox, "-d 1000000", "-s a");
}

#[test]
fn compiler_that_a_limit_breaks_is_not_quoted_as_a_compile_error() {
    if !has_tool("gcc") {
        return;
    }
    let sandbox = sandbox_with_case();
    sandbox.write("a.c", "char data[5000000] = {1};\nint main() { return data[1]; }\n");
    assert_limit_is_blamed(&sandbox, "-f 2000", "-s a.c");
}
