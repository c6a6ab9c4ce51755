//! Tests for `run --watch`, which judges again whenever a file changes. One such run is a round.

use std::fs::{self, File};
use std::process::Child;

use crate::support::{
    ACT_LANGUAGE_SETTINGS, BOARD, INTERRUPTED, Sandbox, TWO_ROLL_BOARD, UNREACHABLE_LIMIT_SECONDS,
    assert_contains, assert_not_contains, wait_until,
};

/// The word that snakejudge prints after each round that runs to its end.
const END_OF_ROUND: &str = "watching";

/// A running `snakejudge --watch`, which writes its output to the file `log`. It is killed on drop.
struct WatchSession<'a> {
    sandbox: &'a Sandbox,
    judge: Child,
    /// The number of rounds that [`WatchSession::next_round`] has returned.
    rounds_seen: usize,
}

impl<'a> WatchSession<'a> {
    fn start(sandbox: &'a Sandbox, arguments: &str) -> WatchSession<'a> {
        let log = File::create(sandbox.path("log")).unwrap();
        let mut command = sandbox.interruptible_command(&format!("{arguments} --watch"));
        let judge = command.stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap();
        WatchSession { sandbox, judge, rounds_seen: 0 }
    }

    /// Saves a file as many editors do, by renaming a new file over the old one.
    fn save(&self, name: &str, contents: &str) {
        self.sandbox.write(".new", contents);
        let rename = || fs::rename(self.sandbox.path(".new"), self.sandbox.path(name));
        if cfg!(windows) {
            // Windows refuses the rename while snakejudge is reading the old file.
            wait_until("the file is saved", || rename().is_ok());
        } else {
            rename().unwrap();
        }
    }

    /// Returns the output so far. It may end in the middle of a character.
    fn log(&self) -> String {
        String::from_utf8_lossy(&self.sandbox.read_bytes("log")).into_owned()
    }

    fn finished_rounds(&self) -> usize {
        self.log().matches(END_OF_ROUND).count()
    }

    /// Waits for the next round that runs to its end, and returns everything that was printed since
    /// the previous one.
    #[track_caller]
    fn next_round(&mut self) -> String {
        wait_until("a round has ended", || self.finished_rounds() > self.rounds_seen);
        let output = self.log().split(END_OF_ROUND).nth(self.rounds_seen).unwrap().to_owned();
        self.rounds_seen += 1;
        output
    }
}

impl Drop for WatchSession<'_> {
    fn drop(&mut self) {
        let _ = self.judge.kill().and_then(|()| self.judge.wait());
    }
}

#[test]
fn each_change_starts_one_round_and_no_error_ends_the_session() {
    let sandbox = Sandbox::new();
    sandbox.write("snakejudge.toml", ACT_LANGUAGE_SETTINGS);
    sandbox.write_valid_case("1");
    sandbox.write_case("2", TWO_ROLL_BOARD, "2\n");
    // Neither the solution's scratch file nor the JUnit report may start another round.
    sandbox.write("a.sh", "touch scratch; echo 4");
    let mut session = WatchSession::start(&sandbox, ". a.sh -v -j 1 --junit r.xml");
    assert_contains(&session.next_round(), "1 passed, 1 failed");

    session.save("a.sh", "oops");
    assert_contains(&session.next_round(), "a.sh does not build");

    session.save("a.sh", "if-contains - 55 echo 4; if-contains - 94 echo 2");
    let round = session.next_round();
    assert_contains(&round, "2 passed");
    let position = |case| round.find(case).expect("both cases should be listed");
    assert!(position("2.in") < position("1.in"), "the last failure should run first:\n{round}");

    fs::create_dir(sandbox.path("new")).unwrap();
    session.save("new/3.in", BOARD);
    assert_contains(&session.next_round(), "new/3.in: missing output");

    session.save("snakejudge.toml", "oops = 1");
    assert_contains(&session.next_round(), "unknown key `oops`");

    session.save("snakejudge.toml", "languages.sh.run = 'cat {source}'");
    assert_contains(&session.next_round(), "0 passed");

    sandbox.interrupt(&session.judge);
    assert_eq!(session.judge.wait().unwrap().code(), Some(INTERRUPTED));
    assert_eq!(session.finished_rounds(), session.rounds_seen, "there was an extra round");
}

#[test]
fn edit_cancels_the_current_round_without_a_summary() {
    let sandbox = Sandbox::new();
    sandbox.write_valid_case("x");
    sandbox.write("script", "touch started; hang");
    let arguments = format!("x.in -t {UNREACHABLE_LIMIT_SECONDS} -c 'act script'");
    let mut session = WatchSession::start(&sandbox, &arguments);
    wait_until("the program has started", || sandbox.exists("started"));

    session.save("script", "echo 4");
    let output = session.next_round();
    assert_contains(&output, "1 passed");
    assert_eq!(output.matches(" passed").count(), 1, "{output}");
    assert_not_contains(&output, "skipped");
}

#[test]
fn header_in_another_directory_is_watched_even_while_it_does_not_compile() {
    let source = "#include <stdio.h>\n#include \"../lib/a.inc\"\nint main() { printf(\"%d\", N); }";
    let Some(sandbox) = Sandbox::with_solution("gcc", "s/a.c", source) else { return };
    sandbox.write("lib/a.inc", "#include \"b.inc\"");
    sandbox.write("lib/b.inc", "#error not yet");
    let mut session = WatchSession::start(&sandbox, "x.in s/a.c");
    assert_contains(&session.next_round(), "not yet");

    session.save("lib/b.inc", "#include \"later.h\"");
    assert_contains(&session.next_round(), "later.h");
    session.save("lib/later.h", "#define N 4");
    assert_contains(&session.next_round(), "1 passed");
    session.save("lib/later.h", "#define N 5");
    assert_contains(&session.next_round(), "1 failed");
}

#[test]
fn solution_is_still_watched_after_its_directory_is_deleted_and_created_again() {
    let sandbox = Sandbox::new();
    sandbox.write("snakejudge.toml", ACT_LANGUAGE_SETTINGS);
    sandbox.write_valid_case("cases/x");
    sandbox.write("work/s/a.sh", "echo 4");
    let mut session = WatchSession::start(&sandbox, "work/s/a.sh");
    assert_contains(&session.next_round(), "1 passed");

    wait_until("the directory is deleted", || fs::remove_dir_all(sandbox.path("work")).is_ok());
    assert_contains(&session.next_round(), "cannot find");

    fs::create_dir_all(sandbox.path("work/s")).unwrap();
    session.save("work/s/a.sh", "echo 5");
    assert_contains(&session.next_round(), "1 failed");
}

#[test]
fn edit_to_the_limits_of_a_package_starts_a_round() {
    let sandbox = Sandbox::new();
    sandbox.write("p/problem.yaml", "limits: {time_limit: 20}");
    sandbox.write("p/data/secret/1.in", "1\n");
    sandbox.write("p/data/secret/1.ans", "1\n");
    sandbox.write_program("p/submissions/accepted/a", "cat");

    let mut session = WatchSession::start(&sandbox, "--package p -v");
    assert_contains(&session.next_round(), "p  20 s");
    session.save("p/problem.yaml", "limits: {time_limit: 30}");
    assert_contains(&session.next_round(), "p  30 s");
}

#[test]
fn new_directory_of_cases_beside_the_solution_starts_a_round() {
    let sandbox = Sandbox::new();
    sandbox.write("snakejudge.toml", ACT_LANGUAGE_SETTINGS);
    sandbox.write_case("p/1", "1\n", "1\n");
    sandbox.write("p/main.sh", "cat");
    let mut session = WatchSession::start(&sandbox, "p/main.sh");
    assert_contains(&session.next_round(), "1 passed");

    sandbox.write_case("new/2", "2\n", "2\n");
    fs::rename(sandbox.path("new"), sandbox.path("p/tests")).unwrap();
    assert_contains(&session.next_round(), "2 passed");
}

#[test]
fn check_shows_the_diagnostics_of_a_file_while_it_is_edited() {
    let sandbox = Sandbox::new();
    sandbox.write_valid_case("cases/1");
    let mut session = WatchSession::start(&sandbox, "check");
    assert_contains(&session.next_round(), "0 errors");
    session.save("cases/1.out", "5\n");
    assert_contains(&session.next_round(), "the expected output is 5, but the answer is 4");
}
