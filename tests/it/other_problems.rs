//! Other problems, with parts that the user brings.

use crate::old_support::{PYTHON, Sandbox, assert_has, have, places, project};

/// A sandbox with these actors.
pub fn with_scripts(scripts: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    scripts.iter().for_each(|(name, script)| sandbox.actor(name, script));
    sandbox
}

#[test]
fn the_example_goes_from_nothing_to_a_counterexample() {
    let Some(sandbox) = have(PYTHON).then(Sandbox::new) else { return };
    for file in std::fs::read_dir(project("tests/example")).unwrap().flatten() {
        sandbox.write(file.file_name(), std::fs::read(file.path()).unwrap());
    }
    let found = sandbox.json(1, "stress -s fast.py --seed 1 --save cases")["counterexample"].take();
    assert!(found["expected"].as_str().unwrap().starts_with('-') && found["actual"] == "0");
    sandbox.run(0, "gen cases --count 5 --seed 1");
    assert_has(&sandbox.run(0, "run").out, "6 passed, 0 failed");
    assert_has(
        &sandbox.run(1, "fast.py").out,
        "-s fast.py --validator valid.py --reference slow.py",
    );

    sandbox.write("cases/mine.in", "\u{feff}2\r\n3 4\r\n");
    sandbox.run(0, "bless");
    sandbox.pair("cases/short", "2\n3\n", "3\n");
    sandbox.pair("cases/wrong", "1\n33\n", "4\n");
    let found = places(&sandbox.json(1, "check")["diagnostics"]);
    assert_eq!(
        found,
        ["encoding", "line-ending", "rejected", "wrong-output"].map(|it| format!("{it} null:null"))
    );
    let verdicts = sandbox.verdicts(1, "cases/mine.in cases/short.in cases/wrong.in fast.py");
    assert_eq!(
        verdicts,
        ["cases/mine.in pass", "cases/short.in invalid-input", "cases/wrong.in bad-expected"]
    );
}

#[test]
fn a_difference_in_numbers_shows_the_error() {
    let sandbox = Sandbox::new();
    sandbox.pair("x", "Yes 0.81", "YES 0.8");
    let report = sandbox.run(1, "x.in -c cat --ignore-case --tolerance 1e-3").out;
    assert_has(&report, "expected `0.8`, got `0.81`: off by 1.00e-2, or 1.25e-2 of the expected");
    sandbox.run(0, "x.in -c cat --ignore-case --tolerance 0.01");
    sandbox.run(1, "x.in -c cat --tolerance 0.01");
    ["nan", "inf", "-1"]
        .into_iter()
        .for_each(|eps| _ = sandbox.run(2, &format!("x.in -c cat --tolerance={eps}")));
}

#[test]
fn a_helper_that_fails_passes_nothing_and_blames_no_solution() {
    let sandbox = with_scripts(&[
        (
            "order",
            "if-contains $1 i if-contains $2 o if-contains $3 e exit 0; echo not so >&2; exit 2",
        ),
        ("three", "echo broken >&2; exit 3"),
        ("dies", "crash"),
        ("echo", "echo $1"),
        ("same", "echo 1"),
    ]);
    sandbox.pair("x", "i", "e");
    sandbox.run(0, "x.in -c 'act printf o' --checker order");
    assert_has(
        &sandbox.run(1, "x.in -c 'act printf x' --checker order").out,
        "wrong answer: not so",
    );
    for part in ["checker three", "checker dies", "validator dies", "reference three"] {
        assert_eq!(
            sandbox.verdicts(1, &format!("x.in -c 'act printf e' --{part}")),
            ["x.in judge-error"],
            "{part}"
        );
    }
    for (parts, cause) in [
        (
            "--generator three --reference same",
            "the generator three failed: exited with code 3: broken",
        ),
        ("--generator echo --reference dies", "the reference dies failed"),
        ("--generator echo --reference same --validator three", "three rejects it: broken"),
        ("--reference same", "needs a --generator"),
    ] {
        for command in ["gen g", "stress -c 'echo 1'"] {
            assert_has(&sandbox.run(2, &format!("{command} {parts}")).err, cause);
        }
    }
    sandbox.run(2, "stress -c 'echo 1' --generator echo --reference same --checker three");
    assert_has(&sandbox.run(2, "gen g --generator same --reference same").err, "only 1 different");
}

#[test]
fn fix_changes_only_encodings_and_line_ends_that_it_is_sure_of() {
    let sandbox = Sandbox::new();
    sandbox.pair("x", "\u{feff}007  a\r\n", b"caf\xe9s\r\n");
    sandbox.run(0, "check x.in --any-problem --fix --strict");
    assert_eq!(sandbox.read("x.in"), "007  a\n");
    assert_eq!(std::fs::read(sandbox.path("x.out")).unwrap(), b"caf\xe9s\r\n");
    assert_has(&sandbox.run(2, "bless x.in --any-problem").err, "needs a --reference");
}

#[test]
fn long_whole_numbers_are_not_rounded_into_agreement() {
    let sandbox = Sandbox::new();
    let (zeros, nines) = ("0".repeat(50), "9".repeat(50));
    for (printed, exit) in [(format!("+01{zeros}"), 0), (nines, 1), (format!("-1{zeros}"), 1)] {
        sandbox.pair("x", printed, format!("1{zeros}"));
        sandbox.run(exit, "x.in -c cat --tolerance 0");
    }
}
