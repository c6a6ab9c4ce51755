//! Tests for what happens when snakejudge is interrupted or killed in the middle of its work.

use std::io::Read;
use std::process::Child;

use walkdir::WalkDir;

use crate::support::{
    BOARD, INTERRUPTED, Sandbox, TWO_ROLL_BOARD, UNREACHABLE_LIMIT_SECONDS, assert_contains,
    field_of_each, json_u64, wait_for_exit, wait_until, wait_until_lock_holder_ends,
};

/// Starts a run of three cases, and returns once the program is hanging on the second.
fn start_run_that_hangs(sandbox: &Sandbox) -> Child {
    sandbox.write_valid_case("s/1");
    sandbox.write_case("s/2", TWO_ROLL_BOARD, "2\n");
    sandbox.write_case("s/3", TWO_ROLL_BOARD, "2\n");
    sandbox.write(
        "script",
        "if-contains - 94 lock lock
         if-contains - 94 touch started
         if-contains - 94 hang
         echo 4",
    );
    let arguments = format!(
        "s -j 1 -t {UNREACHABLE_LIMIT_SECONDS} -c 'act script' --format json --junit r.xml"
    );
    let judge = sandbox.interruptible_command(&arguments).spawn().unwrap();
    wait_until("the second case has started", || sandbox.exists("started"));
    judge
}

/// Asserts that a run from [`start_run_that_hangs`] kills its program, writes complete reports and
/// leaves no temporary file.
#[track_caller]
fn assert_clean_shutdown(sandbox: &Sandbox, judge: Child, exit_code: i32) {
    wait_until_lock_holder_ends(sandbox);

    let report = wait_for_exit(exit_code, judge).json();
    assert_eq!(field_of_each(&report["cases"], "verdict"), ["pass", "skipped", "skipped"]);

    let xml = sandbox.read("r.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    assert_eq!(document.root_element().attribute("skipped"), Some("2"));

    // snakejudge hides its temporary files, and the test has written no hidden file of its own.
    for entry in WalkDir::new(sandbox.root()).min_depth(1) {
        let name = entry.unwrap().file_name().to_string_lossy().into_owned();
        assert!(!name.starts_with('.'), "{name} was left behind");
    }
}

#[test]
fn ctrl_c_kills_the_program_and_leaves_complete_reports() {
    let sandbox = Sandbox::new();
    let judge = start_run_that_hangs(&sandbox);
    sandbox.interrupt(&judge);
    assert_clean_shutdown(&sandbox, judge, INTERRUPTED);
}

#[test]
#[cfg(unix)]
fn sigterm_and_sighup_kill_the_program_and_leave_complete_reports() {
    use rustix::process::{Pid, Signal, kill_process};

    for (signal, exit_code) in [(Signal::TERM, 143), (Signal::HUP, 129)] {
        let sandbox = Sandbox::new();
        let judge = start_run_that_hangs(&sandbox);
        kill_process(Pid::from_child(&judge), signal).unwrap();
        assert_clean_shutdown(&sandbox, judge, exit_code);
    }
}

#[test]
fn program_does_not_outlive_a_killed_judge() {
    let sandbox = Sandbox::new();
    let mut judge = start_run_that_hangs(&sandbox);
    judge.kill().unwrap();
    judge.wait().unwrap();
    wait_until_lock_holder_ends(&sandbox);
}

#[test]
fn ctrl_c_ends_a_write_that_nobody_reads() {
    let sandbox = Sandbox::new();
    // The report on so many cases is larger than a pipe's buffer.
    for number in 0..3000 {
        sandbox.write_valid_case(&format!("s/{number}"));
    }
    let mut judge = sandbox.interruptible_command("s --format json").spawn().unwrap();

    // The pipe stays open until the end of the test, but only its first byte is read.
    let mut stdout = judge.stdout.take().unwrap();
    stdout.read_exact(&mut [0]).unwrap();
    sandbox.interrupt(&judge);
    wait_until("snakejudge has exited", || judge.try_wait().unwrap().is_some());
    wait_for_exit(INTERRUPTED, judge);
}

#[test]
fn ctrl_c_during_a_build_still_gives_a_json_report() {
    let sandbox = Sandbox::new();
    sandbox.write_program("bin/gcc", "lock lock; touch started; hang");
    sandbox.write("x.c", "");
    let judge =
        sandbox.interruptible_command("stress builtin: -s x.c --format json").spawn().unwrap();

    wait_until("the compiler has started", || sandbox.exists("started"));
    sandbox.interrupt(&judge);
    wait_until_lock_holder_ends(&sandbox);
    assert_eq!(wait_for_exit(INTERRUPTED, judge).json()["tried"], 0);
}

#[test]
fn interrupted_check_and_bless_report_the_cases_that_they_skipped() {
    // Each case adds a line of output. With so many, the pipe is full long before the last case,
    // so the command cannot finish before it is interrupted.
    const CASE_COUNT: u64 = 12_000;
    let sandbox = Sandbox::new();
    for number in 0..CASE_COUNT {
        sandbox.write(format!("s/{number}.in"), BOARD);
    }
    let interrupt_after_first_byte = |arguments| {
        let mut judge = sandbox.interruptible_command(arguments).spawn().unwrap();
        let mut first_byte = [0];
        judge.stdout.as_mut().unwrap().read_exact(&mut first_byte).unwrap();
        sandbox.interrupt(&judge);
        let mut output = wait_for_exit(INTERRUPTED, judge);
        output.stdout.insert(0, char::from(first_byte[0]));
        output
    };

    let marks = Sandbox::open_to_programs();
    sandbox
        .write_program("validator", &format!("touch '{}'; hang", marks.path("started").display()));
    let arguments = "check s -j 1 --validator validator --format json";
    let judge = sandbox.interruptible_command(arguments).spawn().unwrap();
    wait_until("the validator has started", || marks.exists("started"));
    sandbox.interrupt(&judge);
    let summary = wait_for_exit(INTERRUPTED, judge).json()["summary"].take();
    let skipped = json_u64(&summary["skipped"]);
    assert!(skipped > 0, "{summary}");
    assert_eq!(json_u64(&summary["cases"]) + skipped, CASE_COUNT);

    let output = interrupt_after_first_byte("bless s -j 1 --dry-run");
    assert_contains(&output.stdout, "not written because of errors; interrupted, ");
}
