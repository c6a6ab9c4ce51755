//! Tests for the diagnostics of `check`. `fix.rs` covers `check --fix`.

use crate::support::{
    FAILURE, Sandbox, assert_contains, assert_not_contains, assert_snapshot, diagnostic_positions,
    lines,
};

/// Checks an input that must have an error, and returns its diagnostics as "code line:column".
#[track_caller]
fn diagnostics_for(input: impl AsRef<[u8]>) -> Vec<String> {
    let sandbox = Sandbox::new();
    sandbox.write("x.in", input);
    let mut diagnostics = diagnostic_positions(&sandbox.run_json(FAILURE, "check x.in"));
    diagnostics.retain(|diagnostic| !diagnostic.starts_with("missing-output"));
    diagnostics
}

#[test]
fn diagnostics_are_shown_in_the_style_of_a_compiler() {
    let sandbox = Sandbox::new();
    let many_faults = "\u{feff}2 2\r\n4\t55 # 사다리\r\n70\u{a0}21\r\n61 1\r\n90 055\r\n";
    sandbox.write_case("cases/faults", many_faults, "answer: 5\n");
    sandbox.write_case("cases/short", lines("2 2/4 55/33 96/58 30"), "4\n");
    sandbox.write_case("cases/walled", lines("1 6/2 3/50 4/51 5/52 6/53 7/54 8/55 9"), "17\n");
    sandbox.write_valid_case("cases/x");
    // This is the board of `x`, with its ladders in another order.
    sandbox.write_case("cases/y", lines("2 1/33 96/4 55/58 30"), "5\n");
    assert_snapshot(&sandbox.run(FAILURE, "check").stdout, "check");
}

#[test]
fn one_mistake_gives_one_error() {
    for (board, diagnostic) in [
        ("# nothing", "empty 1:1"),
        // A word is not a whole number.
        ("2 1/4 5S/33 96/58 30", "not-a-number 2:3"),
        ("2 1/4-55/33 96/58 30", "not-a-number 2:1"),
        ("2 1/4 55 a long ladder/33 96/58 30", "not-a-number 2:6"),
        ("2 1/4 55.5/33 96/58 30", "not-a-number 2:3"),
        // There are too few or too many numbers.
        ("2 1/4 55/33/58 30", "count-mismatch 3:1"),
        ("2 1/4 55/33 96 7/58 30", "count-mismatch 3:1"),
        ("1 1/4 55/33 96/58 30", "count-mismatch 4:1"),
        // The counts are missing, misplaced, negative or too large for any integer type.
        ("4 55/33 96/58 30", "count-mismatch 3:6"),
        ("-1 2/4 55", "count-mismatch 1:1"),
        ("7", "count-mismatch 1:1"),
        ("2/2/4 55/33 96/1/58 30", "count-mismatch 1:1"),
        ("99999999999999999999 99999999999999999999/4 55", "count-mismatch 2:5"),
        ("18446744073709551617 1/4 55/58 30", "count-mismatch 3:6"),
        // A square is not on the board.
        ("1 1/4 311/58 30", "off-board 2:3"),
        ("1 1/0 55/58 30", "off-board 2:1"),
        ("1 1/4 55/58 -30", "off-board 3:4"),
        // A jump breaks a rule.
        ("2 1/4 55/4 56/58 30", "conflicting-jumps 3:1"),
        ("2 1/4 55/4 55/58 30", "shared-square 3:1"),
        ("1 1/4 4/58 30", "direction 2:1"),
        ("1 3/4 55/33 96/10 20/58 30", "direction 3:1"),
    ] {
        assert_eq!(diagnostics_for(lines(board)), [diagnostic], "{board}");
    }
}

#[test]
fn utf16_without_a_byte_order_mark_gives_one_error() {
    assert_eq!(diagnostics_for(b"2\0 \x001\0\n\0"), ["not-a-number 1:1"]);
}

#[test]
fn stray_line_above_the_counts_gives_one_error() {
    let sandbox = Sandbox::new();
    for stray_line in ["[예제 1]", "1."] {
        // If the counts were read as a jump, it would start on the same square as the first ladder.
        sandbox.write_case("x", format!("{stray_line}\n2 1\n2 60\n21 99\n61 20\n"), "4\n");
        let report = sandbox.run_json(FAILURE, "check x.in");
        assert_eq!(diagnostic_positions(&report), ["not-a-number 1:1"]);
    }
}

#[test]
fn one_error_does_not_hide_the_others() {
    assert_eq!(
        diagnostics_for(lines("3 1/4 x/30 100/40 50/60 50")),
        ["not-a-number 2:3", "reserved-square 3:4", "shared-square 5:4"]
    );
    assert_eq!(
        diagnostics_for(lines("9 9/4 200/30 100")),
        ["off-board 2:3", "reserved-square 3:4", "count-mismatch 3:7"]
    );
}

#[test]
fn file_shows_at_most_twenty_diagnostics_with_errors_before_warnings() {
    // The CRLF on the first line earns a warning, which the errors must push out.
    let input = "1 1\r\n".to_owned() + &"5 ?\n".repeat(100_000);
    let expected: Vec<_> = (2..22).map(|line| format!("not-a-number {line}:3")).collect();
    assert_eq!(diagnostics_for(input), expected);
}

#[test]
fn cases_of_another_problem_get_one_hint_and_no_advice_about_boards() {
    const HINT: &str = "--any-problem";
    const ADVICE: &str = "help:";
    let sandbox = Sandbox::new();
    for number in 0..30 {
        sandbox.write_case(&format!("s/{number}"), format!("{number} 0\n"), "7\n");
    }
    for command in ["run", "check"] {
        let report = sandbox.run(FAILURE, &format!("{command} s")).stdout;
        assert_eq!(report.matches(HINT).count(), 1, "{report}");
        assert_not_contains(&report, ADVICE);
    }

    // One valid board shows that the cases are meant for Snakes and Ladders after all.
    sandbox.write_valid_case("s/z");
    let report = sandbox.run(FAILURE, "check s").stdout;
    assert_not_contains(&report, HINT);
    assert_contains(&sandbox.run(FAILURE, "check s/1.in").stdout, ADVICE);
}

#[test]
fn file_with_only_a_title_is_said_to_have_no_board() {
    let sandbox = Sandbox::new();
    sandbox.write_case("x", "hi 1\n", "4\n");
    assert_contains(&sandbox.run(FAILURE, "check x.in").stdout, "no board, only a title");
}

#[test]
fn help_for_an_expected_output_is_about_judges_and_not_solutions() {
    let sandbox = Sandbox::new();
    sandbox.write_valid_case("x");
    sandbox.write("x.out", "\u{feff}4\n");
    let report = sandbox.run(FAILURE, "check x.in --strict").stdout;
    assert_contains(&report, "most judges reject a correct output");
}
