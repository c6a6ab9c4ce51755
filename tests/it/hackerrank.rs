//! HackerRank's layout, the rarer forms of a board, and inputs that are none.

use crate::old_support::{BOARD, Sandbox, assert_has, lines, places};

/// Its answers are 4 and -1.
pub const TWO: &str = "2/2/4 55/33 96/1/58 30/1/2 3/6/94 4/95 5/96 6/97 7/98 8/99 9";

#[test]
fn every_command_takes_the_layout() {
    let sandbox = Sandbox::new();
    sandbox.write("s/x.in", lines(TWO).replace('\n', " \r\n"));
    sandbox.run(0, "bless s");
    assert_eq!(sandbox.read("s/x.out"), "4\n-1\n");
    sandbox.write("s/x.out", "04 -1");
    sandbox.write("clean", lines(TWO));
    sandbox.run(0, "s --strict -c 'act if-same - clean echo 4 -1'");
    assert_eq!(places(&sandbox.json(0, "check s --fix")["diagnostics"]), ["hackerrank-layout 1:1"]);
    assert_eq!([sandbox.read("s/x.in"), sandbox.read("s/x.out")], [lines(TWO), lines("4/-1")]);
    assert_eq!(sandbox.run(0, "solve s/x.in").out, "4\n-1\n");
    assert_eq!(sandbox.json(0, "solve s/x.in")["boards"][1]["rolls"], -1);
}

#[test]
fn a_failure_names_the_board() {
    let sandbox = Sandbox::new();
    sandbox.pair("x", lines(TWO), "4\n-1\n");
    let report = sandbox.run(1, "x.in -c 'echo 4 17'").out;
    assert_has(&report, "board 2: expected `-1`, got `17`");
    assert_has(&report, "board 2: no route reaches 100");
    for (output, message) in [
        ("4\n17\n", "board 2: the expected output is 17, but the answer is -1"),
        ("4\n", "board 2: the expected output is not one number to a board"),
        ("4\n-1\n4\n", "not one number to a board"),
    ] {
        sandbox.write("x.out", output);
        assert_has(&sandbox.run(1, "x.in").out, message);
    }
}

#[test]
fn a_fault_in_the_layout_is_shown_where_it_is() {
    let sandbox = Sandbox::new();
    for (from, to, place) in [
        ("2/2/", "3/2/", "count-mismatch 1:1"),
        ("2/2/", "1/2/", "count-mismatch 7:1"),
        ("/6/", "/7/", "count-mismatch 9:1"),
        ("/6/", "/5/", "count-mismatch 15:1"),
        ("2 3", "2 x", "not-a-number 8:3"),
        ("2 3", "2 101", "off-board 8:3"),
        ("2 3", "3 2", "direction 8:1"),
    ] {
        sandbox.pair("x", lines(&TWO.replacen(from, to, 1)), "4\n-1\n");
        let found = places(&sandbox.json(1, "check x.in")["diagnostics"]);
        assert_eq!(found.last().unwrap(), place);
    }
}

#[test]
fn quotes_exponents_and_fences_read_as_the_clean_file() {
    let sandbox = Sandbox::new();
    for text in [
        "\"2\",\"1\"/\"4\";\"55\"/\"33 96\"/58,\"30\",\"\"",
        "2 1/4e0 5.5E+01/330E-1 96/58 3E1",
        "```text/2 1/4 55/33 96/58 30/```",
    ] {
        sandbox.pair("x", lines(text), "~~~\n\"4\"\n~~~\n");
        sandbox.run(0, "x.in");
        sandbox.run(1, "check x.in --strict");
        sandbox.run(0, "check x.in --strict --fix");
        assert_eq!([sandbox.read("x.in"), sandbox.read("x.out")], [BOARD, "4\n"]);
    }
    for odd in ["5.55E+01", "55e", "5e999", "5\"5\"", "\"55", "\"5\"\"5\""] {
        assert_has(&sandbox.feed(1, "solve", BOARD.replace("55", odd)).err, "not a whole number");
    }
}

#[test]
fn another_problems_cases_draw_one_hint() {
    let sandbox = Sandbox::new();
    (0..30).for_each(|number| sandbox.pair(&format!("s/{number}"), format!("{number} 0\n"), "7\n"));
    for command in ["run", "check"] {
        let report = sandbox.run(1, &format!("{command} s")).out;
        assert_eq!(
            (report.matches("--any-problem").count(), report.matches("help:").count()),
            (1, 0)
        );
    }
    sandbox.good("s/z");
    assert!(!sandbox.run(1, "check s").out.contains("--any-problem"));
}
