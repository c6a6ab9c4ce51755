//! Tests that no command overwrites or corrupts a file that the user would want to keep.

use crate::support::{BOARD, ERROR, SUCCESS, Sandbox, assert_contains};
#[cfg(unix)]
use crate::support::{ELF_HEADER, FAILURE, lines};

#[test]
fn report_or_picture_never_replaces_another_kind_of_file() {
    let sandbox = Sandbox::new();
    sandbox.write_valid_case("x");
    sandbox.write_case("blank", BOARD, "");
    sandbox.write("y.in", BOARD);
    sandbox.write("part.h", "int a;");
    sandbox.write("solution.xml", "echo 4");
    // This file has the extension of a report, but on Unix it is the expected output of `y.in`.
    sandbox.write("answer.xml", "4\n");
    #[cfg(unix)]
    sandbox.symlink("y.out", "answer.xml");
    let files_before = sandbox.read_directory(".");

    // `x.ans` does not exist, but it would become the expected output of `x.in`.
    let mut protected = vec!["x.out", "x.ans", "blank.out", "part.h", "solution.xml"];
    if cfg!(unix) {
        protected.push("answer.xml");
    }
    for name in protected {
        let output = sandbox.run(ERROR, &format!("y.in -c 'act solution.xml' --junit {name}"));
        assert_contains(&output.stderr, name);
        sandbox.run(ERROR, &format!("solve x.in --svg {name}"));
    }
    sandbox.run_with_env(ERROR, "check . --format github", &[("GITHUB_STEP_SUMMARY", "x.out")]);
    assert_eq!(sandbox.read_directory("."), files_before);
}

#[test]
fn report_replaces_an_empty_file_and_an_earlier_report() {
    let sandbox = Sandbox::new();
    sandbox.write_valid_case("x");
    sandbox.write("report", "");
    sandbox.run(SUCCESS, "x.in --junit report");
    assert_contains(&sandbox.read("report"), "<testsuites");
    sandbox.run(SUCCESS, "x.in --junit report");
}

#[test]
#[cfg(unix)]
fn no_command_replaces_an_input_or_a_compiled_program() {
    let sandbox = Sandbox::new();
    sandbox.write_case("s/compiled", BOARD, ELF_HEADER);
    sandbox.write("s/linked.in", BOARD);
    sandbox.symlink("s/linked.out", "linked.in");
    sandbox.write("s/board.txt", BOARD);
    let files_before = sandbox.read_directory("s");

    sandbox.run(FAILURE, "bless s --force");
    sandbox.run(ERROR, "solve s/board.txt --svg s/../s/board.txt");
    sandbox.run(ERROR, "solve s/board.txt --svg s/linked.out");
    sandbox.run(ERROR, "run --junit s/compiled.in s/linked.in");
    assert_eq!(sandbox.read_directory("s"), files_before);
}

#[test]
#[cfg(unix)]
fn bless_does_not_replace_an_output_that_two_cases_share() {
    let sandbox = Sandbox::new();
    sandbox.write_valid_case("a/1");
    sandbox.write("in/1.in", BOARD);
    sandbox.write("out/1.out", "4\n");
    // These inputs have another answer, but share the outputs above through links or the layout.
    for input in ["a/2.in", "b/2.in", "input/1.in"] {
        sandbox.write(input, lines("1 1/2 99/50 3"));
    }
    sandbox.symlink("a/2.out", "1.out");
    sandbox.symlink("b/2.out", "../a/1.out");

    for path in [".", "a/2.in", "b", "input"] {
        assert_contains(
            &sandbox.run(FAILURE, &format!("bless {path} --force")).stdout,
            "1.in; give each case its own",
        );
    }
    assert_eq!(sandbox.read("a/1.out"), "4\n");
    assert_eq!(sandbox.read("out/1.out"), "4\n");
}

#[test]
#[cfg(unix)]
fn failed_write_leaves_every_file_unchanged() {
    let sandbox = Sandbox::new();
    sandbox.write_case("s/x", BOARD.trim(), "5");
    sandbox.write("s/y.in", BOARD);
    let files_before = sandbox.read_directory("s");

    for arguments in ["check s --fix", "bless s --force", "gen s", "solve s/y.in --svg s/x.out"] {
        // Under this limit, files can be created but nothing can be written to them.
        let output = sandbox.run_shell(ERROR, &format!("ulimit -f 0; $SNAKEJUDGE {arguments}"));
        assert_contains(&output.stderr, "cannot write s/");
        assert_eq!(sandbox.read_directory("s"), files_before, "{arguments}");
    }
}

#[test]
fn read_only_file_is_never_replaced() {
    let sandbox = Sandbox::new();
    sandbox.write_case("s/x", BOARD.trim(), "5\n");
    sandbox.write("s/b.svg", "");
    let files_before = sandbox.read_directory("s");
    for name in files_before.keys() {
        let path = sandbox.path("s").join(name);
        let mut permissions = path.metadata().unwrap().permissions();
        permissions.set_readonly(true);
        std::fs::set_permissions(path, permissions).unwrap();
    }

    for (arguments, name) in [
        ("check s --fix", "s/x.in"),
        ("bless s --force", "s/x.out"),
        ("bless s --force --dry-run", "s/x.out"),
        ("solve s/x.in --svg s/b.svg", "s/b.svg"),
    ] {
        let message = format!("cannot write {name}: it is read-only");
        assert_contains(&sandbox.run(ERROR, arguments).stderr, &message);
    }
    assert_eq!(sandbox.read_directory("s"), files_before);
}
