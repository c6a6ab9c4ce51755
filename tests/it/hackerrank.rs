//! Tests for HackerRank's input format, in which one file holds several boards.

use crate::support::{
    FAILURE, HACKERRANK_BOARDS, SUCCESS, Sandbox, assert_contains, diagnostic_positions, lines,
};

#[test]
fn every_command_accepts_the_format() {
    let sandbox = Sandbox::new();
    let canonical_input = lines(HACKERRANK_BOARDS);
    sandbox.write("s/x.in", canonical_input.replace('\n', " \r\n"));

    sandbox.run(SUCCESS, "bless s");
    assert_eq!(sandbox.read("s/x.out"), "4\n-1\n");

    // This program answers only if it is given the canonical form of the input.
    sandbox.write("s/x.out", "04 -1");
    sandbox.write("canonical", &canonical_input);
    sandbox.run(SUCCESS, "s --strict --compare tokens -c 'act if-same - canonical echo 4 -1'");

    let report = sandbox.run_json(SUCCESS, "check s --fix");
    assert_eq!(diagnostic_positions(&report), ["hackerrank-layout 1:1"]);
    assert_eq!(sandbox.read("s/x.in"), canonical_input);
    assert_eq!(sandbox.read("s/x.out"), "4\n-1\n");

    assert_eq!(sandbox.run(SUCCESS, "solve s/x.in").stdout, "4\n-1\n");
    assert_eq!(sandbox.run_json(SUCCESS, "solve s/x.in")["boards"][1]["rolls"], -1);
}

#[test]
fn wrong_answer_names_the_board() {
    let sandbox = Sandbox::new();
    sandbox.write_case("x", lines(HACKERRANK_BOARDS), "4\n-1\n");
    let report = sandbox.run(FAILURE, "x.in -c 'echo 4 17'").stdout;
    assert_contains(&report, "board 2: expected `-1`, got `17`");
    assert_contains(&report, "board 2: no route reaches 100");
}

#[test]
fn expected_output_needs_one_right_number_for_each_board() {
    let sandbox = Sandbox::new();
    for (expected_output, message) in [
        ("4\n17\n", "board 2: the expected output is 17, but the answer is -1"),
        ("4\n", "board 2: the expected output is not one number per board"),
        ("4\n-1\n4\n", "not one number per board"),
    ] {
        sandbox.write_case("x", lines(HACKERRANK_BOARDS), expected_output);
        assert_contains(&sandbox.run(FAILURE, "x.in").stdout, message);
    }
}

#[test]
fn error_in_the_input_is_reported_at_its_position() {
    let sandbox = Sandbox::new();
    for (original, replacement, diagnostic) in [
        // The number of boards is wrong.
        ("2/2/", "3/2/", "count-mismatch 1:1"),
        ("2/2/", "1/2/", "count-mismatch 7:1"),
        // The second board's number of snakes is wrong.
        ("/6/", "/7/", "count-mismatch 9:1"),
        ("/6/", "/5/", "count-mismatch 15:1"),
        // The second board's ladder is wrong.
        ("2 3", "2 x", "not-a-number 8:3"),
        ("2 3", "2 101", "off-board 8:3"),
        ("2 3", "3 2", "direction 8:1"),
    ] {
        let input = lines(&HACKERRANK_BOARDS.replacen(original, replacement, 1));
        sandbox.write_case("x", input, "4\n-1\n");
        let diagnostics = diagnostic_positions(&sandbox.run_json(FAILURE, "check x.in"));
        assert_eq!(diagnostics.last().unwrap(), diagnostic);
    }
}
