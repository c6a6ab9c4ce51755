//! Telling a faulty solution from a faulty helper program, case or machine.

use crate::support::*;

/// Returns a sandbox with one case. Its input, which `cat` repeats, is not a number.
fn one_case() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_case("t/1", "five\n", "6\n");
    sandbox
}

/// Asserts that each of `broken` is a judge error, and that each of `rejecting` is a rejection. No
/// input is known to be valid, so only a validator's messages tell the two apart.
#[track_caller]
fn assert_told_apart(name: &str, broken: &[&str], rejecting: &[&str]) {
    let sandbox = one_case();
    for (sources, verdict) in [(broken, "judge-error"), (rejecting, "invalid-input")] {
        for source in sources {
            sandbox.write_executable(name, source);
            let verdicts = sandbox.bare_verdicts(FAILURE, &format!("t -c cat --validator {name}"));
            assert_eq!(verdicts, [verdict], "{source}");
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
fn a_checker_must_accept_the_expected_output_and_reject_nonsense() {
    let sandbox = one_case();
    for (checker, output, verdict) in [
        ("if-same $2 $3 exit 0; exit 1", "6", "pass"),
        ("if-same $2 $3 exit 0; cat $2 >&2; exit 1", "ReferenceError: x", "wrong-answer"),
        ("exit 1", "6", "judge-error"),
        ("exit 1", "7", "judge-error"),
        ("echo WA", "7", "judge-error"),
        ("if-same $2 $3 exit 0; if-same $2 $1 exit 1; exit 0", "6", "judge-error"),
        ("echo 'partially correct (0)' >&2; if-same $2 $3 exit 0; exit 1", "6", "judge-error"),
    ] {
        sandbox.write_program("checker", checker);
        let arguments = format!("t -c 'act echo {output}' --checker checker");
        let verdicts = sandbox.bare_verdicts(exit_code_for(verdict), &arguments);
        assert_eq!(verdicts, [verdict], "{checker}");
    }
}

#[test]
fn add_saves_no_output_that_the_checker_rejects() {
    let sandbox = Sandbox::new();
    sandbox.write_program("checker", "if-same $1 $2 exit 0; exit 1");
    sandbox.run_with_stdin(FAILURE, "add t --checker checker", "1\n---\n2\n");
    assert!(!sandbox.exists("t"));
    sandbox.run_with_stdin(SUCCESS, "add t --checker checker", "1\n---\n1\n");
}

#[test]
fn an_interactor_must_accept_the_reference() {
    let sandbox = one_case();
    sandbox.write_program("interactor", "if-same - $1 exit 0; exit 1");
    for (reference, verdict) in [("echo five", "wrong-answer"), ("echo six", "judge-error")] {
        sandbox.write_program("reference", reference);
        let arguments = "t -c 'act echo four' --interactor interactor --reference reference";
        assert_eq!(sandbox.bare_verdicts(FAILURE, arguments), [verdict]);
    }
}

#[test]
fn a_difference_proves_nothing_if_the_problem_lacks_its_checker() {
    let sandbox = one_case();
    sandbox.write("t/metadata.yaml", "isSpecialJudge: true");
    sandbox.run(SUCCESS, "-p t -c 'act echo 6'");
    assert_eq!(sandbox.bare_verdicts(FAILURE, "-p t -c cat"), ["judge-error"]);
    assert_eq!(sandbox.bare_verdicts(FAILURE, "-p t -c cat --tolerance 0.1"), ["wrong-answer"]);
}

#[test]
fn an_invisible_space_is_the_fault_of_its_file_unless_a_validator_accepts_it() {
    let sandbox = Sandbox::new();
    sandbox.write_case("t/1", "1\u{a0}2\n", "1 2\n");
    sandbox.write_case("t/2", "1 2\n", "1\u{a0}2\n");
    sandbox.write_case("t/3", "1\u{a0}2\n", "1\u{a0}2\n");
    assert_eq!(
        sandbox.bare_verdicts(FAILURE, "t -c cat"),
        ["invalid-input", "bad-expected", "pass"]
    );
    sandbox.write_program("validator", "exit 0");
    assert_eq!(
        sandbox.bare_verdicts(FAILURE, "t/1.in -c cat --validator validator"),
        ["wrong-answer"]
    );
}

#[test]
fn a_misspelt_file_or_key_of_a_problem_is_an_error() {
    for (name, text, message) in [
        ("metadata.yml", "", "rename it to metadata.yaml"),
        ("Problem.yaml.txt", "", "rename it to problem.yaml"),
        ("metadata.yaml", "timeLimit: 1", "did you mean `timeLimitMs`"),
        ("problem.yaml", "limits: {timelimit: 1}", "did you mean `time_limit`"),
        ("problem.yaml", "time_limit: 1", "only under `limits`"),
    ] {
        let sandbox = one_case();
        sandbox.write(format!("t/{name}"), text);
        assert_contains(&sandbox.run(ERROR, "-p t -c 'act echo 6'").stderr, message);
    }
}

#[test]
fn a_command_gets_the_limits_of_its_language() {
    if has_tool(PYTHON) {
        let sandbox = one_case();
        sandbox.write("m.py", "print(6)");
        let output = sandbox.run(SUCCESS, &format!("t -c '{PYTHON} m.py' -v"));
        assert_contains(&output.stdout, " of 5 s ");
    }
}
