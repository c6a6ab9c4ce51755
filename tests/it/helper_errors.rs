//! Telling a checker or a validator that rejects from one that is itself broken.

use crate::support::*;

/// Returns a sandbox with one case. Its input, which `cat` repeats, is not a number.
fn one_case() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_case("t/1", "five\n", "6\n");
    sandbox
}

/// Asserts that each of `broken` is a judge error in both roles, and that each of `rejecting` is a
/// rejection.
#[track_caller]
fn assert_told_apart(name: &str, broken: &[&str], rejecting: &[&str]) {
    let sandbox = one_case();
    for (role, rejection) in [("checker", "wrong-answer"), ("validator", "invalid-input")] {
        for (sources, verdict) in [(broken, "judge-error"), (rejecting, rejection)] {
            for source in sources {
                sandbox.write_executable(name, source);
                let verdicts = sandbox.verdicts(FAILURE, &format!("t -c cat --{role} {name}"));
                assert_eq!(verdicts, [format!("t/1.in {verdict}")], "{role}: {source}");
            }
        }
    }
}

#[test]
fn python() {
    if has_tool(PYTHON) {
        let broken = ["import no_such_module", "pritn(1)", "open('missing.txt')"];
        let rejecting = [
            "assert False, 'line\\nNameError: no'",
            "int('five')",
            "eval('five')",
            "import ast\nast.literal_eval('1 +')",
            "try: import numpyy\nexcept ImportError: assert False",
        ];
        assert_told_apart("helper.py", &broken, &rejecting);
    }
}

#[test]
fn node() {
    if has_tool("node") {
        let broken = ["require('no-such-module')", "consoel.log(1)"];
        let rejecting = ["require('assert')(false)", "JSON.parse('five')", "BigInt('five')"];
        assert_told_apart("helper.js", &broken, &rejecting);
    }
}

#[test]
fn ruby() {
    if has_tool("ruby") {
        let broken = ["require 'no_such_module'", "putz", "putz 1"];
        assert_told_apart("helper.rb", &broken, &["Integer('five')", "nil.split"]);
    }
}

#[cfg(unix)]
#[test]
fn shell() {
    let broken =
        ["#!/bin/sh\nno-such-command", "#!/bin/sh\nif then", "#!/usr/bin/env no-such-shell"];
    assert_told_apart("helper", &broken, &["#!/bin/sh\necho 'edge 3: not found' >&2; exit 1"]);
}

#[test]
fn an_error_that_a_checker_quotes_from_the_output_is_a_rejection() {
    let sandbox = one_case();
    sandbox.write_program("checker", "cat $2 >&2; exit 1");
    let verdicts = sandbox.verdicts(FAILURE, "t -c 'echo ReferenceError: x' --checker checker");
    assert_eq!(verdicts, ["t/1.in wrong-answer"]);
}
