//! A failure explains itself, and a diagnosis is right or absent.

use serde_json::{Value, json};

use crate::languages::{source, with_source};
use crate::old_support::{PYTHON, Sandbox, assert_has, lines, project};

#[test]
fn a_bare_source_is_judged_on_the_carried_suite_unless_there_are_cases() {
    let Some(sandbox) = with_source("gcc", "a.c", &source("right.c")) else { return };
    let shipped = sandbox.verdicts(0, &format!("'{}'", project("cases"))).len();
    let ran = sandbox.run(0, "a.c");
    assert_has(&ran.out, &format!("{shipped} passed, 0 failed in "));
    assert_has(&ran.out, " for a.c\n");
    assert_has(&ran.err, "that snakejudge carries");
    let one = "builtin:basics/one-ladder.in";
    assert_eq!(sandbox.verdicts(0, &format!("a.c {one}")), [format!("{one} pass")]);
    assert_has(&sandbox.run(2, "-s a.c").err, "`snakejudge a.c`");
    assert_has(&sandbox.run(2, "builtin:nothing").err, "cannot find");

    sandbox.pair("cases/1", lines("0 0"), "5\n");
    for line in ["a.c", "cases a.c"] {
        assert_eq!(sandbox.verdicts(1, line), ["cases/1.in wrong-answer"]);
    }
    sandbox.write("snakejudge.toml", "paths = ['x.in']\ncommand = 'false'");
    assert_eq!(sandbox.verdicts(0, "a.c"), ["x.in pass"]);
}

#[test]
fn the_three_smallest_failures_are_shown_and_the_others_counted() {
    let wrong = source("right.c").replace("/*lines*/", "- m");
    let Some(sandbox) = with_source("gcc", "a.c", &wrong) else { return };
    sandbox.run(1, "a.c").assert_snapshot("smallest");
}

#[test]
fn a_crash_keeps_what_was_printed_and_gets_no_route() {
    let sandbox = Sandbox::new();
    sandbox.good("x");
    sandbox.write("script", "seq 100; seq 50 >&2; echo 'TypeError: why' >&2; seq 5000 >&2; exit 3");
    let report = sandbox.run(1, "x.in -c 'act script'").out;
    ["| 4 55\n", "it printed:\n  | 1\n", "| TypeError: why\n"]
        .iter()
        .for_each(|it| assert_has(&report, it));
    assert!(!report.contains("route") && !report.contains("| 100\n"), "{report}");
    assert_has(&sandbox.run(1, "x.in -c 'act script' -v").out, "| 100\n");
    let case = sandbox.json(1, "x.in -c 'act script'")["cases"][0].take();
    for (field, part) in
        [("input", "58 30\n"), ("stdout", "100\n"), ("stderr", "why"), ("stderr", "5000")]
    {
        assert_has(case[field].as_str().unwrap(), part);
    }
    sandbox.write("script", "echo 4; echo trace >&2");
    assert_has(&sandbox.run(0, "x.in -v -c 'act script'").out, "| trace");
}

#[test]
fn a_program_that_uses_a_named_file_gets_a_hint() {
    for (tool, name, source, hinted) in [
        (PYTHON, "a.py", "import sys\nsys.stdin = open('input.txt')", true),
        (PYTHON, "a.py", "# open('input.txt')\nprint('a.txt')", false),
        (
            "gcc",
            "a.c",
            "#include <stdio.h>\nint main() { freopen(\"a.out\", \"w\", stdout); }",
            true,
        ),
        ("gcc", "a.c", "int main() {\n#ifndef BOJ\nfreopen(\"in.txt\");\n#endif\n}", false),
    ] {
        let Some(sandbox) = with_source(tool, name, source) else { continue };
        assert_eq!(
            sandbox.run(1, &format!("x.in {name}")).out.contains("hint:"),
            hinted,
            "{source}"
        );
    }
}

#[test]
fn one_failure_is_enough_for_a_diagnosis_and_an_unknown_mistake_gets_none() {
    let diagnosis = |from: &str, to: &str| -> Option<Value> {
        let right = source("right.c");
        assert_has(&right, from);
        let sandbox = with_source("gcc", "a.c", &right.replace(from, to))?;
        Some(sandbox.json(1, "a.c --fail-fast -t 0.3")["summary"]["resembles"].take())
    };
    for (from, to, mistakes) in [
        ("/*lines*/", "- m", json!(["snakes-ignored"])),
        ("/*lines*/", "&& k < 15", json!(["room-for-15-jumps"])),
        ("/*before printing*/", "rolls[100]++;", json!(["one-too-many"])),
        ("/*again*/", "|| rolls[next] == rolls[at] + 1", json!(["marked-too-late"])),
        ("/*before printing*/", "rolls[100] += n == 2;", json!([])),
        ("/*before printing*/", "while (n > 1);", json!([])),
    ] {
        assert!(
            diagnosis(from, to).is_none_or(|found| found == mistakes),
            "{to}: {:?}",
            diagnosis(from, to)
        );
    }
}
