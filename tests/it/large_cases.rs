//! Tests that cases which are too large to keep in memory get the same results as small ones.

use std::fs;

use crate::support::{
    ERROR, FAILURE, SUCCESS, Sandbox, ZipMember, assert_contains, field_of_each, json_str,
    run_to_exit, zip_archive,
};

/// The number of lines in a large text, which then has about 600 kB.
const LINE_COUNT: usize = 100_000;

fn large_text() -> String {
    (1..=LINE_COUNT).map(|number| format!("{number}\n")).collect()
}

#[test]
fn every_form_of_a_large_file_gets_the_verdict_of_a_small_one() {
    let sandbox = Sandbox::new();
    let text = large_text();
    let utf16: Vec<u8> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    sandbox.write_case("t/1-same", &text, &text);
    sandbox.write_case("t/2-crlf", text.replace('\n', "\r\n"), &utf16);
    sandbox.write_case("t/3-spaces", text.replace('\n', " \n"), &text);
    sandbox.write_case("t/4-last-line", text.replace("100000", "100001"), &text);
    sandbox.write_case("t/5-too-short", text.replace("100000\n", ""), &text);
    sandbox.write_case("t/6-too-long", format!("{text}7\n"), &text);
    sandbox.write_case("t/7-small-output", "1\n", &text);

    let wrong = "wrong-answer";
    let report = sandbox.run_json(FAILURE, "t --any-problem -c cat");
    let verdicts = field_of_each(&report["cases"], "verdict");
    assert_eq!(verdicts, ["pass", "pass", "pass", wrong, wrong, wrong, wrong]);
    let message = json_str(&report["cases"][3]["message"]);
    assert_contains(message, "line 100000");
    assert_contains(message, "expected `100000`, got `100001`");

    let verdicts = sandbox.bare_verdicts(FAILURE, "t --any-problem -c cat --compare exact");
    assert_eq!(verdicts[..3], ["pass", "pass", wrong]);
}

#[test]
fn helper_programs_get_the_whole_of_a_large_case() {
    let sandbox = Sandbox::new();
    let text = large_text();
    sandbox.write_case("t/1", &text, &text);
    sandbox.write_case("t/2", &text, text.replace("100000", "100001"));
    sandbox.write_program("valid", "if-contains - 100000 exit 0; exit 1");
    sandbox.write_program("same", "cat");
    sandbox.write_program("check", "if-same $2 $3 exit 0; exit 1");
    for flags in ["", "--checker check"] {
        let arguments = format!("t -c cat --validator valid --reference same {flags}");
        assert_eq!(sandbox.bare_verdicts(FAILURE, &arguments), ["pass", "bad-expected"]);
    }
}

#[test]
fn a_checker_cannot_damage_a_large_case() {
    let sandbox = Sandbox::new();
    sandbox.write_case("t/1", large_text(), large_text());
    sandbox.write_program("check", "echo oops > $1; echo oops > $2; echo oops > $3");
    let before = sandbox.read_directory("t");
    sandbox.run(FAILURE, "t -c cat --checker check");
    assert!(sandbox.read_directory("t") == before);
}

// On Linux, opening `/dev/stdin` opens the file behind it again, with any access that is asked for.
#[cfg(target_os = "linux")]
#[test]
fn a_program_that_writes_to_its_standard_input_cannot_damage_a_large_case() {
    let sandbox = Sandbox::new();
    sandbox.write_case("t/1", large_text(), "100000\n");
    let before = sandbox.read_directory("t");
    sandbox.write_executable("writer", "#!/bin/sh\ntail -n 1\n(echo oops > /dev/stdin)\ntrue\n");
    sandbox.write_executable("reader", "#!/bin/sh\ntail -n 1 /dev/stdin\n");

    for arguments in [
        "t --any-problem -s writer -s reader -j 2",
        "t --any-problem -c ./writer",
        "t -s reader --reference writer",
        "check t --validator writer",
    ] {
        sandbox.run(SUCCESS, arguments);
        assert!(sandbox.read_directory("t") == before, "{arguments}");
    }
}

#[test]
fn large_members_of_an_archive_are_judged_and_leave_no_temporary_file() {
    let sandbox = Sandbox::new();
    let text = large_text();
    let members = [("1.in", text.replace('\n', " \r\n")), ("1.out", text)];
    sandbox.write("t.zip", zip_archive(&members.map(|(name, text)| ZipMember::new(name, text))));
    let temporary = sandbox.path("temporary");
    fs::create_dir(&temporary).unwrap();

    let mut command = sandbox.command("t.zip --any-problem -c cat");
    run_to_exit(SUCCESS, command.env("TMPDIR", &temporary).env("TMP", &temporary));
    assert_eq!(fs::read_dir(temporary).unwrap().count(), 0);
}

/// Under this limit on its memory, the judge could not hold even one copy of the case.
#[cfg(target_os = "linux")]
#[test]
fn memory_does_not_grow_with_the_size_of_a_case() {
    let sandbox = Sandbox::new();
    let text = "123456789012345678901234567890\r\n".repeat(1 << 20);
    sandbox.write_case("t/1", format!("{text}1\n"), format!("{text}2\n"));
    let output = sandbox
        .run_shell(FAILURE, "ulimit -d 24000; $SNAKEJUDGE t --any-problem -c cat -j 1 -t 60");
    assert_contains(&output.stdout, "expected `2`, got `1`");
}

/// A large file is read while the solution runs, so an emptied one would match an empty output.
#[test]
fn a_large_case_that_changes_or_goes_during_its_run_never_passes() {
    for (script, file) in [
        ("touch t/1.out; remove t/1.out", "1.out"),
        ("remove t/1.out; echo 1", "1.out"),
        ("cat; remove t/1.in", "1.in"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write_case("t/1", large_text(), large_text());
        sandbox.write_program("a", script);
        let output = sandbox.run(ERROR, "t --any-problem -c 'act a'");
        assert_contains(&output.stderr, &format!("{file} was changed or deleted"));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn memory_does_not_grow_with_the_size_of_standard_input() {
    let sandbox = Sandbox::new();
    sandbox.write("input", "1234567890123456789012345678901\n".repeat(1 << 20) + "end\n");
    sandbox.write_executable("last", "#!/bin/sh\ntail -n 1\n");
    let judge = "$SNAKEJUDGE run - --reference last -c 'echo end' -j 1 -t 60";
    sandbox.run_shell(SUCCESS, &format!("ulimit -d 24000; cat input | {judge}"));
}
