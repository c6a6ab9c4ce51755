//! Tests for what a command leaves behind when it is killed, or when a write fails.

use std::fs;

use crate::support::{BOARD, ERROR, SUCCESS, Sandbox, assert_contains};

/// Runs snakejudge and kills it as it starts the system call with this `name` for the `nth` time in
/// one thread. Returns false if strace, which does that, cannot be used here.
#[cfg(target_os = "linux")]
fn run_and_kill_at(sandbox: &Sandbox, name: &str, nth: usize, arguments: &str) -> bool {
    let succeeds = |script: &str| sandbox.shell_command(script).output().unwrap().status.success();
    if !succeeds("strace -o /dev/null true") {
        crate::support::report_skipped_test("strace is missing or cannot trace programs");
        return false;
    }
    let strace = format!("strace -f -o /dev/null -e inject={name}:signal=KILL:when={nth}");
    assert!(!succeeds(&format!("{strace} $SNAKEJUDGE {arguments}")), "it was not killed");
    true
}

#[test]
#[cfg(target_os = "linux")]
fn killed_fix_of_a_hard_linked_file_leaves_a_backup() {
    let sandbox = Sandbox::new();
    sandbox.write_case("s/x", "1\r\n2\r\n", "3\n");
    fs::hard_link(sandbox.path("s/x.in"), sandbox.path("link")).unwrap();
    if run_and_kill_at(&sandbox, "ftruncate", 1, "check s --any-problem --fix") {
        assert_eq!(sandbox.read("s/.x.in.snakejudge-backup"), "1\r\n2\r\n");
    }
}

#[test]
fn leftover_backup_is_reported_and_kept_and_is_not_a_case() {
    let sandbox = Sandbox::new();
    sandbox.write_case("s/x", BOARD.trim(), "4\n");
    fs::hard_link(sandbox.path("s/x.in"), sandbox.path("link")).unwrap();
    sandbox.write("s/.x.in.snakejudge-backup", "old");
    let files_before = sandbox.read_directory("s");

    for path in ["s", "s/x.in"] {
        assert_eq!(sandbox.verdicts(SUCCESS, path), ["s/x.in pass"]);
        assert_contains(&sandbox.run(SUCCESS, path).stderr, "s/x.in may be damaged");
    }
    sandbox.run(ERROR, "check s --fix");
    assert_eq!(sandbox.read_directory("s"), files_before);
}

#[test]
fn file_that_many_cases_share_is_fixed_once() {
    let sandbox = Sandbox::new();
    sandbox.write("shared", "line\r\n".repeat(50_000));
    for number in 0..8 {
        sandbox.write(format!("s/{number}.in"), format!("{number}\n"));
        fs::hard_link(sandbox.path("shared"), sandbox.path(format!("s/{number}.out"))).unwrap();
    }
    let report = sandbox.run(SUCCESS, "check s --any-problem --fix --strict -j 8").stdout;
    assert_eq!(report.matches("fixed s/").count(), 1, "{report}");
    assert!(sandbox.read("shared") == "line\n".repeat(50_000));
    assert_eq!(sandbox.list_files("s").len(), 16);
}

#[test]
#[cfg(target_os = "linux")]
fn killed_export_leaves_no_file_under_its_final_name() {
    let sandbox = Sandbox::new();
    sandbox.write_valid_case("s/1");
    fs::create_dir(sandbox.path("empty")).unwrap();
    for destination in ["new/t", "empty"] {
        if !run_and_kill_at(&sandbox, "write", 2, &format!("export s --to {destination}")) {
            return;
        }
        assert!(!sandbox.exists(&format!("{destination}/1.in")));
    }
    assert!(!sandbox.exists("new"));

    let advice = "from an `export` that has not finished";
    assert_contains(&sandbox.run(ERROR, "export s --to empty").stderr, advice);
    assert_contains(&sandbox.run(SUCCESS, ".").stderr, advice);
    assert_eq!(sandbox.verdicts(SUCCESS, "."), ["s/1.in pass"]);
}

#[test]
#[cfg(target_os = "linux")]
fn gen_killed_while_it_writes_an_output_leaves_no_input() {
    let sandbox = Sandbox::new();
    if run_and_kill_at(&sandbox, "write", 2, "gen s -j 1") {
        assert!(sandbox.list_files("s").iter().all(|name| name.starts_with('.')));
    }
}

#[test]
#[cfg(unix)]
fn full_disk_leaves_nothing_half_written() {
    let sandbox = Sandbox::new();
    sandbox.write_case("s/x", BOARD.trim(), "4\n");
    fs::hard_link(sandbox.path("s/x.in"), sandbox.path("link")).unwrap();
    let files_before = sandbox.list_files("");

    for arguments in [
        "check s --fix",
        "export s --to new/t",
        "export s --to new/t.zip",
        "grade s --add s",
        "run s --junit r.xml",
        "run s --html r.html",
        "solve s/x.in --svg b.svg",
    ] {
        // Under this limit, files can be created but nothing can be written to them.
        sandbox.run_shell(ERROR, &format!("ulimit -f 0; $SNAKEJUDGE {arguments}"));
        assert_eq!(sandbox.list_files(""), files_before, "{arguments}");
        assert!(!sandbox.exists("new"));
    }
    assert_eq!(sandbox.read("link"), BOARD.trim());

    // This limit is 1,024 bytes, so there is room for the start of the summary.
    let earlier_summary = "x".repeat(1020);
    sandbox.write("summary", &earlier_summary);
    sandbox
        .run_shell(ERROR, "ulimit -f 1; GITHUB_STEP_SUMMARY=summary $SNAKEJUDGE s --format github");
    assert_eq!(sandbox.read("summary"), earlier_summary);
}
