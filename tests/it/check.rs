//! `check` and `check --fix`.

use crate::old_support::{BOARD, Sandbox, lines, places};

/// The findings of an input by itself.
fn found(input: impl AsRef<[u8]>) -> Vec<String> {
    let sandbox = Sandbox::new();
    sandbox.write("x.in", input);
    let all = places(&sandbox.json(1, "check x.in")["diagnostics"]);
    all.into_iter().filter(|place| !place.starts_with("missing-output")).collect()
}

#[test]
fn every_finding_is_shown_as_a_compiler_would() {
    let sandbox = Sandbox::new();
    sandbox.pair(
        "cases/faults",
        "\u{feff}2 2\r\n4\t55 # 사다리\r\n70\u{a0}21\r\n61 1\r\n90 055\r\n",
        "answer: 5\n",
    );
    sandbox.pair("cases/short", lines("2 2/4 55/33 96/58 30"), "4\n");
    sandbox.pair("cases/walled", lines("1 6/2 3/50 4/51 5/52 6/53 7/54 8/55 9"), "17\n");
    sandbox.good("cases/x");
    sandbox.pair("cases/y", lines("2 1/33 96/4 55/58 30"), "5\n");
    sandbox.run(1, "check").assert_snapshot("check");
}

#[test]
fn one_slip_gives_one_error() {
    for (board, place) in [
        ("# nothing", "empty 1:1"),
        ("2 1/4 5S/33 96/58 30", "not-a-number 2:3"),
        ("2 1/4-55/33 96/58 30", "not-a-number 2:1"),
        ("2 1/4 55 a long ladder/33 96/58 30", "not-a-number 2:6"),
        ("2 1/4 55.5/33 96/58 30", "not-a-number 2:3"),
        ("2 1/4 55/33/58 30", "count-mismatch 3:1"),
        ("2 1/4 55/33 96 7/58 30", "count-mismatch 3:1"),
        ("1 1/4 55/33 96/58 30", "count-mismatch 4:1"),
        ("4 55/33 96/58 30", "count-mismatch 3:6"),
        ("-1 2/4 55", "count-mismatch 1:1"),
        ("7", "count-mismatch 1:1"),
        ("2/2/4 55/33 96/1/58 30", "count-mismatch 1:1"),
        ("99999999999999999999 99999999999999999999/4 55", "count-mismatch 2:5"),
        ("18446744073709551617 1/4 55/58 30", "count-mismatch 3:6"),
        ("1 1/4 311/58 30", "off-board 2:3"),
        ("1 1/0 55/58 30", "off-board 2:1"),
        ("1 1/4 55/58 -30", "off-board 3:4"),
        ("2 1/4 55/4 56/58 30", "conflicting-jumps 3:1"),
        ("2 1/4 55/4 55/58 30", "shared-square 3:1"),
        ("1 1/4 4/58 30", "direction 2:1"),
        ("1 3/4 55/33 96/10 20/58 30", "direction 3:1"),
    ] {
        assert_eq!(found(lines(board)), [place], "{board}");
    }
    assert_eq!(found(b"2\0 \x001\0\n\0"), ["not-a-number 1:1"]);
}

#[test]
fn a_damaged_file_still_has_its_other_faults_found() {
    assert_eq!(
        found(lines("3 1/4 x/30 100/40 50/60 50")),
        ["not-a-number 2:3", "reserved-square 3:4", "shared-square 5:4"]
    );
    assert_eq!(
        found(lines("9 9/4 200/30 100")),
        ["off-board 2:3", "reserved-square 3:4", "count-mismatch 3:7"]
    );
}

#[test]
fn a_file_shows_twenty_findings_at_most_and_the_errors_first() {
    let errors = found("1 1\r\n".to_owned() + &"5 ?\n".repeat(100_000));
    assert_eq!(errors, (2..22).map(|line| format!("not-a-number {line}:3")).collect::<Vec<_>>());
}

#[test]
fn fix_mends_form_and_loses_nothing() {
    let sandbox = Sandbox::new();
    let cp949 = [b"\xbf\xb9\xc1\xa6\r\n", BOARD.as_bytes()].concat();
    sandbox.pair("s/forms", "\u{feff}2,1;04\t+55\r\n\r\n３３ 96.0\r58\u{3000}30", " 04");
    sandbox.pair(
        "s/words",
        " Sample 1\r\n2 1 # counts\r\n// ladders\r\n4 55 33 96  # both\r\n58 30",
        "Output\r\n4",
    );
    sandbox.pair("s/cp949", cp949, "4\n");
    sandbox.pair("s/no-answer", "2 2\r\n4 55\r\n", "four\r\n");
    sandbox.pair("other/latin-1", [b"# caf\xe9\r\n", BOARD.as_bytes()].concat(), "4\n");
    sandbox.run(1, "check s other --fix");
    let mended = sandbox.files("s");
    let expected = [
        ("cp949.in", &*format!("예제\n{BOARD}")),
        ("cp949.out", "4\n"),
        ("forms.in", BOARD),
        ("forms.out", "4\n"),
        ("no-answer.in", "2 2\r\n4 55\r\n"),
        ("no-answer.out", "four\r\n"),
        ("words.in", "Sample 1\n2 1 # counts\n// ladders\n4 55\n33 96 # both\n58 30\n"),
        ("words.out", "Output\n4\n"),
    ];
    assert_eq!(mended.iter().map(|(name, text)| (&**name, &**text)).collect::<Vec<_>>(), expected);
    assert!(std::fs::read(sandbox.path("other/latin-1.in")).unwrap().starts_with(b"# caf\xe9\r\n"));

    let times = || {
        mended
            .keys()
            .map(|name| sandbox.path(format!("s/{name}")).metadata().unwrap().modified().unwrap())
            .collect::<Vec<_>>()
    };
    let before = times();
    sandbox.run(1, "check s --fix");
    assert_eq!(times(), before);
}

#[test]
#[cfg(unix)]
fn fix_goes_through_links_and_keeps_permissions() {
    use std::os::unix::fs::MetadataExt;
    let sandbox = Sandbox::new();
    sandbox.write("real/board", BOARD.trim());
    sandbox.chmod("real/board", 0o604);
    sandbox.write("s/x.out", "4\n");
    sandbox.link("s/x.in", "../real/board");
    sandbox.run(1, "check s --strict");
    sandbox.run(0, "check s --strict --fix");
    assert!(sandbox.path("s/x.in").is_symlink());
    assert_eq!(
        (sandbox.read("real/board"), sandbox.path("real/board").metadata().unwrap().mode() & 0o777),
        (BOARD.to_owned(), 0o604)
    );
}

#[test]
#[cfg(unix)]
fn a_failed_write_leaves_every_file_as_it_was() {
    let sandbox = Sandbox::new();
    sandbox.pair("s/x", BOARD.trim(), "5");
    sandbox.write("s/y.in", BOARD);
    let before = sandbox.files("s");
    for command in ["check s --fix", "bless s --force", "gen s", "solve s/y.in --svg s/x.out"] {
        crate::old_support::assert_has(
            &sandbox.shell(2, &format!("ulimit -f 0; $SJ {command}")).err,
            "cannot write s/",
        );
        assert_eq!(sandbox.files("s"), before, "{command}");
    }
}
