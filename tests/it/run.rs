//! `run` with the built-in solver.

use crate::old_support::{BOARD, Sandbox, assert_has, finish, lines, list, places, project};
use crate::second_solver;

/// One case of each kind that the built-in solver can meet.
pub fn mixed_suite() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.good("cases/1-good");
    sandbox.pair("cases/2-wrong", BOARD, "5\n");
    sandbox.pair("cases/3-no-jumps", "0 0\n", "17\n");
    sandbox.pair("cases/4-typo", BOARD.replace("30", "3O"), "4\n");
    sandbox.write("cases/5-lone.in", BOARD);
    sandbox.write("cases/10-orphan.out", "4\n");
    sandbox
}

#[test]
fn the_shipped_cases_pass_and_the_second_solver_agrees() {
    let report = Sandbox::new().json(0, &format!("run --strict '{}'", project("cases")));
    let names = list(&report["cases"], |case| case["name"].as_str().unwrap().to_owned());
    assert!((20..=100).contains(&names.len()));
    for name in names {
        let read = |ending| {
            std::fs::read_to_string(std::path::Path::new(&name).with_extension(ending)).unwrap()
        };
        assert!(second_solver::is_valid(&read("in")), "{name}");
        assert_eq!(
            read("out"),
            format!("{}\n", second_solver::answer(&second_solver::pairs(&read("in")))),
            "{name}"
        );
    }
}

#[test]
fn the_report_says_what_is_at_fault() {
    let sandbox = mixed_suite();
    sandbox.run(1, "").assert_snapshot("run");
    sandbox.run(1, "run cases -q --filter wrong").assert_snapshot("run-quiet");
    let mut json = sandbox.run(1, "cases --format json -q");
    assert_eq!(json.json()["summary"]["failed"], 4);
    json.out = json.out.replace("},{", "},\n {");
    json.assert_snapshot("run-json");
}

#[test]
fn the_order_is_natural_whatever_the_jobs() {
    let sandbox = Sandbox::new();
    let stems: Vec<String> = (1..=2500)
        .map(|number| format!("s/case-{number}"))
        .chain(["s/d2/x", "s/d10/x", "s/e"].map(String::from))
        .collect();
    stems.iter().for_each(|stem| sandbox.good(stem));
    let expected: Vec<String> = stems.iter().map(|stem| format!("{stem}.in pass")).collect();
    for jobs in [1, 5] {
        assert_eq!(sandbox.verdicts(0, &format!("s -j {jobs}")), expected);
    }
}

#[test]
fn a_board_that_breaks_a_rule_is_judged_unless_strict() {
    let sandbox = Sandbox::new();
    for (board, answer, place) in [
        ("1 0/7 94", 2, "count-range 1:3"),
        ("1 1/7 8/9 94", 3, "direction 3:1"),
        ("1 1/1 99/9 8", 17, "reserved-square 2:1"),
        ("1 1/7 94/100 8", -1, "reserved-square 3:1"),
        ("2 1/7 40/40 94/9 8", 8, "shared-square 3:1"),
        ("1 6/2 3/50 4/51 5/52 6/53 7/54 8/55 9", -1, "unreachable 3:1"),
    ] {
        sandbox.pair("x", lines(board), format!("{answer}\n"));
        assert_eq!(places(&sandbox.json(0, "x.in")["cases"][0]["diagnostics"]), [place]);
        assert_eq!(sandbox.verdicts(1, "x.in --strict"), ["x.in invalid-input"]);
    }
}

#[test]
fn an_expected_output_is_one_number_in_any_form() {
    let sandbox = Sandbox::new();
    for (verdict, outputs) in [
        ("pass", &["4", "\u{feff}4\r\n", " +04.0 \n\n", "４", "Output\n4 # four"][..]),
        (
            "wrong-answer",
            &["answer: 4", "4 4", "4\n4\n", "4.5", "-4", "# none", "18446744073709551620", "4\0"],
        ),
        ("missing-output", &["", " \r\n\t", "\u{feff}\n"]),
    ] {
        for output in outputs {
            sandbox.pair("x", BOARD, output);
            assert_eq!(
                sandbox.verdicts(i32::from(verdict != "pass"), "x.in"),
                [format!("x.in {verdict}")],
                "{output:?}"
            );
        }
    }
}

#[test]
fn a_large_failing_suite_has_a_short_log() {
    let sandbox = Sandbox::new();
    (0..300).for_each(|number| {
        sandbox.pair(&format!("s/{number}"), BOARD, if number < 150 { "5" } else { "4" })
    });
    let count = |arguments| {
        let out = sandbox.run(1, arguments).out;
        ["PASS", "FAIL", "rerun:"].map(|word| out.matches(word).count())
    };
    assert_eq!(count("s"), [0, 100, 20]);
    assert_eq!(count("s -v"), [150, 150, 150]);
    assert_has(&sandbox.run(1, "s").out, "and 50 more failures");
}

#[test]
fn colour_is_there_only_when_wanted() {
    let sandbox = mixed_suite();
    let colored = |arguments| sandbox.run(1, arguments).out.contains('\x1b');
    assert!(
        colored("--color always")
            && colored("--color always check")
            && colored("check --color=always")
    );
    assert!(
        !colored("") && !colored("--color never check") && !colored("--color always --format json")
    );
    let forced = |no_color| {
        finish(
            1,
            sandbox
                .command("")
                .env("CLICOLOR_FORCE", "1")
                .env("NO_COLOR", no_color)
                .spawn()
                .unwrap(),
        )
        .out
        .contains('\x1b')
    };
    assert!(forced("") && !forced("1"));
}

#[test]
fn a_closed_pipe_is_quiet_and_keeps_the_verdict() {
    let sandbox = mixed_suite();
    for (exit, arguments) in
        [(1, "-v"), (0, "cases/1-good.in"), (0, "completions bash"), (0, "--help")]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(
            finish(exit, sandbox.command(arguments).stdout(writer).spawn().unwrap()).err,
            ""
        );
    }
}

#[test]
fn bad_usage_is_exit_2() {
    let sandbox = mixed_suite();
    for (arguments, cause) in [
        ("-j 0", "--jobs"),
        ("-j 2 check", "flags follow the command's name"),
        ("--shard 0/2", "K from 1 to N"),
        ("-c true -t nan", "number of seconds"),
        ("-t 2", "--solution"),
        ("--any-problem", "--solution"),
        ("-s a -c b", "cannot be used with"),
        ("stress", "--solution"),
        ("'--##[error]'", "##\\[error]"),
    ] {
        assert_has(&sandbox.run(2, arguments).err, cause);
    }
}

#[test]
fn every_help_page_has_examples_and_exit_codes() {
    for command in ["", "run", "check", "bless", "solve", "gen", "stress", "grade", "completions"] {
        let help = Sandbox::new().run(0, &format!("{command} --help")).out;
        assert_has(&help, "Examples:\n  snakejudge ");
        assert_has(&help, "Exit codes:");
    }
}

#[test]
fn the_help_of_run_starts_with_five_flags() {
    let help = Sandbox::new().run(0, "run --help").out;
    let first = help.split("Options:").nth(1).unwrap().split("\n\n").next().unwrap();
    let flags: Vec<_> = first.split_whitespace().filter(|word| word.starts_with("--")).collect();
    assert_eq!(flags, ["--solution", "--watch", "--time-limit", "--verbose", "--filter", "--help"]);
}
