//! Tests for how a program's output is compared with the expected output.
//!
//! The program in these tests is `cat`, so each case's input is also the program's output.

use crate::support::{
    ERROR, FAILURE, SUCCESS, Sandbox, assert_contains, assert_snapshot, field_of_each,
};

#[test]
fn each_comparison_mode_ignores_only_what_it_should() {
    let sandbox = Sandbox::new();
    // Each case differs from its expected output by more than the one before.
    let utf16: Vec<u8> = "\u{feff}1 2\r\n3\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    sandbox.write_case("s/1-encoding", utf16, "\u{feff}1 2\n3\n");
    sandbox.write_case("s/2-empty", "", "");
    sandbox.write_case("s/3-trailing-space", "1 2 \n3", "1 2\n3\n\n");
    sandbox.write_case("s/4-line-breaks", "1\n2  3\n", "1 2\n3\n");
    sandbox.write_case("s/5-joined-words", "12 3\n", "1 2\n3\n");

    for (mode, expected) in [
        ("exact", ["pass", "pass", "wrong-answer", "wrong-answer", "wrong-answer"]),
        ("lines", ["pass", "pass", "pass", "wrong-answer", "wrong-answer"]),
        ("tokens", ["pass", "pass", "pass", "pass", "wrong-answer"]),
    ] {
        let report = sandbox.run_json(FAILURE, &format!("s --any-problem -c cat --compare {mode}"));
        assert_eq!(field_of_each(&report["cases"], "verdict"), expected, "{mode}");
    }
}

#[test]
fn diff_is_cut_around_the_difference_and_shows_invisible_characters() {
    let sandbox = Sandbox::new();
    let numbers: String = (1..200_000).map(|number| format!("{number}\n")).collect();
    sandbox.write_case("s/long", numbers.replace("\n100000\n", "\n"), numbers);
    sandbox.write_case("s/spaces", "a \nb", "a\nb\n");
    let half_line = "가".repeat(5000);
    sandbox.write_case("s/wide", format!("{half_line}나{half_line}"), "가".repeat(10_001));

    let output = sandbox.run(FAILURE, "s --any-problem -c cat --compare exact");
    assert_snapshot(&output.stdout, "diffs");
}

#[test]
fn number_outside_the_tolerance_is_shown_with_its_absolute_and_relative_error() {
    let sandbox = Sandbox::new();
    sandbox.write_case("x", "Yes 0.81", "YES 0.8");
    assert_contains(
        &sandbox.run(FAILURE, "x.in -c cat --ignore-case --tolerance 1e-3").stdout,
        "expected `0.8`, got `0.81`: off by 1.00e-2, or 1.25e-2 relative to the expected value",
    );
    sandbox.run(SUCCESS, "x.in -c cat --ignore-case --tolerance 0.01");
    // A tolerance does not imply `--ignore-case`.
    sandbox.run(FAILURE, "x.in -c cat --tolerance 0.01");
}

#[test]
fn error_of_exactly_the_tolerance_passes_and_any_larger_error_fails() {
    let sandbox = Sandbox::new();
    for (actual, expected, exit_code) in [
        ("1.000000001", "1", SUCCESS),
        ("0.299999999", "0.3", SUCCESS),
        ("-7.000000007e200", "-7e200", SUCCESS),
        ("1.0000000011", "1", FAILURE),
        ("0.0000000010000000001", "0", FAILURE),
        ("1000000001000000000001", "1e21", FAILURE),
    ] {
        sandbox.write_case("x", actual, expected);
        sandbox.run(exit_code, "x.in -c cat --tolerance 1e-9");
    }
}

#[test]
fn tolerance_must_be_finite_and_not_negative() {
    let sandbox = Sandbox::new();
    sandbox.write_case("x", "1", "1");
    for tolerance in ["nan", "inf", "-1"] {
        let output = sandbox.run(ERROR, &format!("x.in -c cat --tolerance={tolerance}"));
        assert_contains(&output.stderr, "--tolerance");
    }
}

#[test]
fn long_integers_are_compared_without_rounding() {
    let sandbox = Sandbox::new();
    let zeros = "0".repeat(50);
    let expected = format!("1{zeros}");
    for (actual, exit_code) in [
        (format!("+01{zeros}"), SUCCESS),
        ("9".repeat(50), FAILURE),
        (format!("-1{zeros}"), FAILURE),
    ] {
        sandbox.write_case("x", actual, &expected);
        sandbox.run(exit_code, "x.in -c cat --tolerance 0");
    }
}

#[test]
fn the_default_keeps_the_layout_of_lines_and_metadata_selects_baekjoons_rule() {
    let sandbox = Sandbox::new();
    sandbox.write_case("p/1-indent", "*\n**\n", " *\n**\n");
    sandbox.write_case("p/2-split", "1\n2\n", "1 2\n");
    sandbox.write_case("p/3-one-space", "1 \n2\n\n", "1\n2\n");
    sandbox.write_case("p/4-two-spaces", "1  \n2\n", "1\n2\n");
    let passes = |arguments| {
        let verdicts = sandbox.bare_verdicts(FAILURE, arguments);
        verdicts.iter().map(|verdict| verdict == "pass").collect::<Vec<_>>()
    };
    assert_eq!(passes("p -c cat"), [false, false, true, true]);
    assert_contains(&sandbox.run(FAILURE, "p -c cat").stdout, "`--compare tokens`");
    sandbox.run(SUCCESS, "p -c cat --tolerance 1e-6");
    assert_eq!(passes("p -c cat --tolerance 1e-6 --compare lines"), [false, false, true, true]);

    sandbox.write("p/metadata.yaml", "timeLimitMs: 9000\n");
    assert_eq!(passes("-p p -c cat"), [false, true, true, false]);
}

#[test]
fn tolerance_of_one_or_more_is_an_error_where_it_is_used() {
    let sandbox = Sandbox::new();
    sandbox.write_case("x", "3\n", "4\n");
    assert_contains(&sandbox.run(ERROR, "x.in -c cat --tolerance 1e6").stderr, "below 1");
    sandbox.write("snakejudge.toml", "tolerance = 1");
    sandbox.run(ERROR, "x.in -c cat");
    sandbox.run(FAILURE, "x.in -c cat --tolerance 0.1");
}

#[test]
fn program_gets_clean_line_endings_and_a_final_newline() {
    let sandbox = Sandbox::new();
    let many_lines = "a\n".repeat(200_000);
    sandbox.write_case("s/doubled", "a\r\r\nb\r\r\n", "a\nb\n");
    sandbox.write_case("s/large", many_lines.replace('\n', "\r\r\n") + "b", many_lines + "b\n");
    sandbox.write_case("s/unended", "a\nb", "a\nb\n");
    sandbox.run(SUCCESS, "s -c cat --compare exact");
    sandbox.run(SUCCESS, "check s --any-problem --fix");
    assert_eq!(sandbox.read("s/doubled.in"), "a\nb\n");
}
