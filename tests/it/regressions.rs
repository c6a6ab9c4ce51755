//! Faults that were found once, each with the right value.

use std::io::Read;

use crate::old_support::{BOARD, Sandbox, assert_has, eventually, finish, lines, places};

#[test]
fn a_stray_line_above_the_header_is_one_error() {
    let sandbox = Sandbox::new();
    for stray in ["[예제 1]", "1."] {
        // The header, taken for a jump, would start on the same square as the first ladder.
        sandbox.pair("x", format!("{stray}\n2 1\n2 60\n21 99\n61 20\n"), "4\n");
        assert_eq!(places(&sandbox.json(1, "check x.in")["diagnostics"]), ["not-a-number 1:1"]);
    }
}

#[test]
#[cfg(unix)]
fn what_may_hide_cases_fails_whatever_the_filter() {
    let sandbox = Sandbox::new();
    sandbox.good("s/x");
    sandbox.link("s/set.v2", "nowhere");
    assert_eq!(sandbox.verdicts(1, "s --filter x.in"), ["s/set.v2 io-error", "s/x.in pass"]);
}

#[test]
#[cfg(unix)]
fn no_write_replaces_an_input_or_a_program() {
    let sandbox = Sandbox::new();
    sandbox.pair("s/compiled", BOARD, "\x7fELF");
    sandbox.write("s/linked.in", BOARD);
    sandbox.link("s/linked.out", "linked.in");
    sandbox.write("s/board.txt", BOARD);
    let before = sandbox.files("s");
    sandbox.run(1, "bless s --force");
    sandbox.run(2, "solve s/board.txt --svg s/../s/board.txt");
    sandbox.run(2, "solve s/board.txt --svg s/linked.out");
    sandbox.run(2, "run --junit s/compiled.in s/linked.in");
    assert_eq!(sandbox.files("s"), before);
}

#[test]
fn a_mistyped_command_points_to_the_help() {
    let error = Sandbox::new().run(2, "chek").err;
    assert_has(&error, "cannot find chek");
    assert_has(&error, "--help");
}

#[test]
fn an_interrupt_ends_a_write_that_nobody_reads() {
    let sandbox = Sandbox::new();
    (0..3000).for_each(|number| sandbox.good(&format!("s/{number}")));
    let mut judge = sandbox.interruptible("s --format json").spawn().unwrap();
    let mut unread = judge.stdout.take().unwrap();
    unread.read_exact(&mut [0]).unwrap();
    sandbox.interrupt(&judge);
    finish(130, judge);
}

#[test]
fn a_program_that_never_answers_resembles_nothing() {
    let sandbox = Sandbox::new();
    // Six snakes in a row cut squares off, where some known mistakes crash or print nonsense.
    sandbox.pair("x", "1 6\n40 70\n50 10\n51 11\n52 12\n53 13\n54 14\n55 15\n", "12\n");
    for command in ["false", "echo hello", "sleep 5"] {
        let report = sandbox.run(1, &format!("x.in -t 0.05 -c '{command}'")).out;
        assert!(!report.contains("resemble"), "{report}");
    }
}

#[test]
fn an_interrupted_build_still_gives_a_json_document() {
    let sandbox = Sandbox::new();
    sandbox.actor("bin/gcc", "touch started; sleep 20");
    sandbox.write("x.c", "");
    let judge = sandbox.interruptible("stress -s x.c --format json").spawn().unwrap();
    eventually("the compiler started", || sandbox.path("started").exists());
    sandbox.interrupt(&judge);
    assert_eq!(finish(130, judge).json()["tried"], 0);
}

#[test]
#[cfg(unix)]
fn a_script_saved_with_crlf_says_so() {
    let sandbox = Sandbox::new();
    sandbox.good("x");
    sandbox.write("script", "#!/bin/sh\r\necho 4\r\n");
    sandbox.chmod("script", 0o755);
    assert_has(&sandbox.run(2, "x.in -s script").err, "CRLF");
}

#[test]
fn an_interrupted_command_says_how_many_cases_it_skipped() {
    let sandbox = Sandbox::new();
    // Each case draws a line of output, so the judge waits for its reader long before the end.
    (0..12_000).for_each(|number| sandbox.write(format!("s/{number}.in"), BOARD));
    let interrupted = |arguments| {
        let mut judge = sandbox.interruptible(arguments).spawn().unwrap();
        let mut first = [0];
        judge.stdout.as_mut().unwrap().read_exact(&mut first).unwrap();
        sandbox.interrupt(&judge);
        let mut ran = finish(130, judge);
        ran.out.insert(0, first[0].into());
        ran
    };
    let summary = interrupted("check s -j 1 --format json").json()["summary"].take();
    let (checked, skipped) =
        (summary["cases"].as_u64().unwrap(), summary["skipped"].as_u64().unwrap());
    assert!(skipped > 0 && checked + skipped == 12_000, "{summary}");
    assert_has(&interrupted("bless s -j 1 --dry-run").out, "left with errors; interrupted, ");
}

#[test]
fn failing_only_a_board_that_cannot_be_won_resembles_no_mistake() {
    let sandbox = Sandbox::new();
    sandbox.pair("s/walled", lines("1 6/2 3/94 4/95 5/96 6/97 7/98 8/99 9"), "-1\n");
    let report = sandbox.json(1, "s -c 'echo 0'");
    assert_eq!(report["summary"]["resembles"], serde_json::json!([]));
}

#[test]
fn a_long_standard_error_is_cut_between_characters() {
    let sandbox = Sandbox::new();
    sandbox.good("x");
    for tail in ["", "a", "ab"] {
        sandbox.write("said", "뱀".repeat(20_000) + tail);
        let report = sandbox.json(1, "x.in -c 'act cat said >&2'");
        assert!(!report["cases"][0]["stderr"].as_str().unwrap().contains('\u{fffd}'));
    }
}

#[test]
#[cfg(unix)]
fn a_name_with_wide_spaces_is_readable_and_its_rerun_line_works() {
    for name in ["뱀과\u{2005}사다리", "뱀과\u{2005}사다리\t"] {
        let sandbox = Sandbox::new();
        sandbox.pair(name, BOARD, "5\n");
        let report = sandbox.run(1, ".").out;
        assert_eq!(report.matches("뱀과\u{2005}사다리").count(), 5, "{report}");
        let rerun = report.lines().find_map(|line| line.strip_prefix("  rerun: snakejudge"));
        sandbox.shell(1, &format!("$SJ {}", rerun.unwrap()));
    }
}

#[test]
fn json_has_the_warnings_and_an_outranked_output_is_one() {
    let sandbox = Sandbox::new();
    sandbox.pair("s/x", BOARD, "5\n");
    sandbox.write("s/x.ans", "4\n");
    sandbox.write("empty/notes.md", "");
    for command in ["run", "check"] {
        let warnings = sandbox.json(0, &format!("{command} s empty"))["warnings"].to_string();
        assert_has(&warnings, "empty: it holds no cases");
        assert_has(&warnings, "s/x.out: it differs from s/x.ans");
    }
    assert_eq!(sandbox.verdicts(0, "s/x.out"), ["s/x.in pass"]);
}

#[test]
fn json_names_the_cases_that_were_written_and_none_is_saved_twice() {
    let sandbox = Sandbox::new();
    let save = || sandbox.json(1, "stress -c 'echo 0' --seed 1 --save s")["saved"].take();
    let saved = save();
    assert_eq!((save(), sandbox.files("s").len()), (saved.clone(), 2));
    assert!(sandbox.path(saved.as_str().unwrap()).is_file());
    let added = sandbox.json(0, "grade s --add t")["added"].as_array().unwrap().len();
    assert_eq!(2 * added, sandbox.files("t").len());
}

#[test]
fn junit_stays_under_30_mb_with_long_names() {
    let sandbox = Sandbox::new();
    let folder = vec!["a&b".repeat(60); 8].join("/");
    (0..6000).for_each(|n| sandbox.pair(&format!("{folder}/{n}"), BOARD, ["4", "5"][n % 2]));
    sandbox.run(1, ". -q --junit r.xml");
    let report = sandbox.read("r.xml");
    assert!(report.len() < 30_000_000, "{}", report.len());
    assert_eq!(report.matches("<failure ").count(), 3000);
}
