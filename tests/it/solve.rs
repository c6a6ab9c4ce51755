//! `solve`.

use serde_json::json;

use crate::old_support::{BOARD, Sandbox, assert_has, lines, project};

const WALLED: &str = "1 6/2 30/50 4/51 5/52 6/53 7/54 8/55 9";

#[test]
fn prints_only_the_answer() {
    let sandbox = Sandbox::new();
    let ran = sandbox.feed(0, "solve", BOARD.replace('\n', "\r\n"));
    assert_eq!((&*ran.out, &*ran.err), ("4\n", ""));
    let ran = sandbox.feed(0, "solve -", lines(WALLED));
    assert_eq!(ran.out, "-1\n");
    assert_has(&ran.err, "warning[unreachable]");
}

#[test]
fn refuses_what_has_no_answer() {
    let sandbox = Sandbox::new();
    let ran = sandbox.feed(1, "solve", "1 1\n4 55\n");
    assert_eq!(ran.out, "");
    assert_has(&ran.err, "<stdin>:2:5");
    assert_has(&sandbox.feed(1, "solve", vec![0; 2 << 20]).err, "too-large");
    #[cfg(unix)]
    assert_has(&sandbox.shell(2, "mkfifo x.in; $SJ solve x.in").err, "not a regular file");
    assert_has(&sandbox.run(2, "solve absent.in").err, "absent.in");
}

#[test]
fn json_gives_the_route() {
    let step =
        |from, die, landed, to| json!({"from": from, "die": die, "landed": landed, "to": to});
    let route =
        [step(1, 3, 4, 55), step(55, 3, 58, 30), step(30, 3, 33, 96), step(96, 4, 100, 100)];
    assert_eq!(
        Sandbox::new().feed(0, "solve --format json", BOARD).json(),
        json!({"schema": 1, "rolls": 4, "route": route})
    );
    assert_eq!(
        Sandbox::new().feed(0, "solve --format json", lines(WALLED)).json(),
        json!({"schema": 1, "rolls": -1, "route": []})
    );
}

#[test]
fn explains_in_80_columns() {
    for (board, snapshot) in [(BOARD.to_owned(), "explain"), (lines(WALLED), "explain-walled")] {
        let ran = Sandbox::new().feed(0, "solve --explain", board);
        assert!(ran.out.lines().all(|line| line.chars().count() <= 80));
        ran.assert_snapshot(snapshot);
    }
}

#[test]
fn the_picture_in_the_readme_is_real_output() {
    let sandbox = Sandbox::new();
    sandbox
        .run(0, &format!("solve '{}' --svg board.svg", project("cases/routes/needs-2-snakes.in")));
    let svg = sandbox.read("board.svg");
    let document = roxmltree::Document::parse(&svg).unwrap();
    assert!(
        (1..=100).all(|square| document
            .descendants()
            .any(|node| node.text() == Some(&square.to_string())))
    );
    assert_eq!(svg, std::fs::read_to_string(project("docs/board.svg")).unwrap());
}
