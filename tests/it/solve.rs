//! Tests for `solve`, which prints the answer for one input.

use std::fs;

use serde_json::json;

use crate::support::{
    BOARD, ERROR, FAILURE, SUCCESS, Sandbox, assert_contains, assert_snapshot, project_path,
};

/// A board that cannot be won, because squares 50 to 55 all have snakes.
const WALLED_BOARD: &str = "1 6\n2 30\n50 4\n51 5\n52 6\n53 7\n54 8\n55 9\n";

#[test]
fn standard_output_has_only_the_answer() {
    let sandbox = Sandbox::new();
    let output = sandbox.run_with_stdin(SUCCESS, "solve", BOARD.replace('\n', "\r\n"));
    assert_eq!(output.stdout, "4\n");
    assert_eq!(output.stderr, "");

    let output = sandbox.run_with_stdin(SUCCESS, "solve -", WALLED_BOARD);
    assert_eq!(output.stdout, "-1\n");
    assert_contains(&output.stderr, "warning[unreachable]");
}

#[test]
fn incomplete_board_gets_a_diagnostic_and_no_answer() {
    let output = Sandbox::new().run_with_stdin(FAILURE, "solve", "1 1\n4 55\n");
    assert_eq!(output.stdout, "");
    assert_contains(&output.stderr, "<stdin>:2:5");
}

#[test]
fn malformed_exponents_and_quotes_are_not_read_as_numbers() {
    let sandbox = Sandbox::new();
    for word in ["5.55E+01", "55e", "5e999", r#"5"5""#, r#""55"#, r#""5""5""#] {
        let output = sandbox.run_with_stdin(FAILURE, "solve", BOARD.replace("55", word));
        assert_contains(&output.stderr, "not a whole number");
    }
}

#[test]
fn huge_or_endless_input_is_refused() {
    let sandbox = Sandbox::new();
    let output = sandbox.run_with_stdin(FAILURE, "solve", vec![0; 2 << 20]);
    assert_contains(&output.stderr, "too-large");

    // The limit on memory ends the process if it ever tries to read everything.
    #[cfg(unix)]
    assert_contains(
        &sandbox.run_shell(FAILURE, "ulimit -v 3500000; $SNAKEJUDGE solve < /dev/zero").stderr,
        "too-large",
    );
}

#[test]
fn missing_file_or_named_pipe_is_an_error() {
    let sandbox = Sandbox::new();
    assert_contains(&sandbox.run(ERROR, "solve absent.in").stderr, "absent.in");
    #[cfg(unix)]
    assert_contains(
        &sandbox.run_shell(ERROR, "mkfifo x.in; $SNAKEJUDGE solve x.in").stderr,
        "not a regular file",
    );
}

#[test]
fn json_has_the_shortest_route() {
    let solve = |board| Sandbox::new().run_with_stdin(SUCCESS, "solve --format json", board).json();
    let route = json!([
        {"from": 1, "die": 3, "landed": 4, "to": 55},
        {"from": 55, "die": 3, "landed": 58, "to": 30},
        {"from": 30, "die": 3, "landed": 33, "to": 96},
        {"from": 96, "die": 4, "landed": 100, "to": 100},
    ]);
    assert_eq!(
        solve(BOARD),
        json!({"schema": 1, "status": "pass", "error": null, "rolls": 4, "route": route})
    );
    assert_eq!(
        solve(WALLED_BOARD),
        json!({"schema": 1, "status": "pass", "error": null, "rolls": -1, "route": []})
    );
}

#[test]
fn explanation_fits_in_80_columns() {
    for (board, snapshot) in [(BOARD, "explain"), (WALLED_BOARD, "explain-walled")] {
        let explanation = Sandbox::new().run_with_stdin(SUCCESS, "solve --explain", board).stdout;
        for line in explanation.lines() {
            assert!(line.chars().count() <= 80, "{line}");
        }
        assert_snapshot(&explanation, snapshot);
    }
}

#[test]
fn svg_numbers_every_square_and_matches_the_picture_in_the_readme() {
    let sandbox = Sandbox::new();
    let board = project_path("cases/routes/needs-2-snakes.in");
    sandbox.run(SUCCESS, &format!("solve '{board}' --svg board.svg"));

    let svg = sandbox.read("board.svg");
    let document = roxmltree::Document::parse(&svg).unwrap();
    let labels: Vec<&str> = document.descendants().filter_map(|node| node.text()).collect();
    for square in 1..=100 {
        assert!(labels.contains(&square.to_string().as_str()), "square {square} has no label");
    }
    assert_eq!(svg, fs::read_to_string(project_path("docs/board.svg")).unwrap());
}
