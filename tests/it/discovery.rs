//! Tests for finding cases and for pairing each input with its expected output.

use crate::support::{
    BOARD, ELF_HEADER, ERROR, FAILURE, SUCCESS, Sandbox, assert_contains, field_of_each,
    project_path, run_to_exit,
};

#[test]
fn every_built_in_layout_is_paired_from_its_directory_or_from_either_file() {
    for (input, output) in [
        ("a/b/x.in", "a/b/x.out"),
        ("x.IN", "x.Out"),
        ("x.in", "x.ans"),
        ("x.in.txt", "x.out.txt"),
        ("input.txt", "output.txt"),
        ("Input_07.TXT", "output_07.txt"),
        ("in/x.in", "out/x.out"),
        ("in/x.in", "in/x.out"),
        ("INPUT/input-1.txt", "Out/output-1.txt"),
        ("01", "01.a"),
        ("in1.txt", "ans1.txt"),
        ("IN_2b.txt", "out_2b.txt"),
        ("x.dummy.in.3a", "x.dummy.out.3a"),
        ("x.in", "x.sol"),
        ("a_b_input0.txt", "a_b_output0.txt"),
        ("in/any name", "output/any name"),
        ("in/x.in", "out/x.in"),
        ("새 폴더 (2)/예제 1.v2.in", "새 폴더 (2)/예제 1.v2.out"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(format!("s/{input}"), BOARD);
        sandbox.write(format!("s/{output}"), "4\n");
        // A case that several paths lead to is judged once.
        for paths in ["s", "./s/ s", &format!("'s/{input}'"), &format!("'s/{output}' 's/{input}'")]
        {
            assert_eq!(sandbox.verdicts(SUCCESS, paths), [format!("s/{input} pass")], "{paths}");
        }
    }
}

#[test]
fn input_directory_is_paired_with_its_sibling_output_directory() {
    let sandbox = Sandbox::new();
    sandbox.write("in/x.in", BOARD);
    sandbox.write("out/x.out", "4\n");
    sandbox.write("out/orphan.out", "4\n");
    assert_eq!(sandbox.verdicts(SUCCESS, "in"), ["in/x.in pass"]);
    assert_eq!(sandbox.verdicts(FAILURE, "."), ["in/x.in pass", "out/orphan.out missing-input"]);

    let from_inside = run_to_exit(SUCCESS, sandbox.command(".").current_dir(sandbox.path("in")));
    assert_contains(&from_inside.stdout, "1 passed");
}

#[test]
fn ans_is_preferred_to_out_and_the_same_directory_to_a_sibling() {
    let sandbox = Sandbox::new();
    sandbox.write("s/in/x.in", BOARD);
    sandbox.write("s/in/x.ans", "4\n");
    sandbox.write("s/in/x.out", "5\n");
    sandbox.write("s/out/x.ans", "6\n");
    assert_eq!(sandbox.verdicts(FAILURE, "s"), ["s/in/x.in pass"]);
}

#[test]
fn json_names_an_empty_directory_and_an_unused_output_that_differs() {
    let sandbox = Sandbox::new();
    sandbox.write_case("s/x", BOARD, "5\n");
    sandbox.write("s/x.ans", "4\n");
    sandbox.write("empty/notes.md", "");
    for command in ["run", "check"] {
        let report = sandbox.run_json(FAILURE, &format!("{command} s empty"));
        assert_eq!(field_of_each(&report["left_out"], "name"), ["s/x.out", "empty"]);
        assert_contains(&report["left_out"].to_string(), "it differs from s/x.ans");
    }
    // Naming the unused output selects its case, which is still judged against `x.ans`.
    assert_eq!(sandbox.verdicts(FAILURE, "s/x.out"), ["s/x.in pass"]);
}

#[test]
fn names_with_different_digits_are_not_paired() {
    let sandbox = Sandbox::new();
    sandbox.write("s/01.in", BOARD);
    sandbox.write("s/1.out", "4\n");
    sandbox.write("s/1234567890123456.in", BOARD);
    sandbox.write("s/1234567890123457.out", "4\n");
    assert_eq!(sandbox.run_json(FAILURE, "s")["summary"]["failed"], 4);
}

#[test]
fn files_that_are_not_cases_are_skipped() {
    let sandbox = Sandbox::new();
    sandbox.write_valid_case("s/x");
    for name in [".git/x.in", "._x.in", "__MACOSX/x.in", "notes.txt", "inputs.txt", "a.out"] {
        sandbox.write(format!("s/{name}"), ELF_HEADER);
    }
    assert_eq!(sandbox.verdicts(SUCCESS, "s"), ["s/x.in pass"]);
}

#[test]
fn finding_no_cases_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox.write("empty/notes.txt", "");
    sandbox.write_valid_case("s/x");
    for command in ["run", "check", "bless", "grade"] {
        let output = sandbox.run(ERROR, &format!("{command} empty"));
        assert_contains(&output.stderr, "no cases in empty");
        let output = sandbox.run(ERROR, &format!("{command} s absent"));
        assert_contains(&output.stderr, "named `absent`");
    }

    // An empty directory is a failure when another path has cases.
    assert_contains(&sandbox.run(FAILURE, "run s empty s").stdout, "empty: it contains no cases");
}

#[test]
fn source_file_is_judged_on_the_built_in_cases_only_if_they_are_named() {
    let Some(sandbox) = Sandbox::with_right_c_solution() else { return };
    for own_file in ["x.in", "x.out"] {
        std::fs::remove_file(sandbox.path(own_file)).unwrap();
    }
    let case_count = sandbox.verdicts(SUCCESS, &format!("'{}'", project_path("cases"))).len();

    let output = sandbox.run(SUCCESS, "builtin: a.c");
    assert_contains(&output.stdout, &format!("{case_count} passed, 0 failed in "));
    assert_contains(&output.stdout, " for a.c on Snakes and Ladders (");
    assert_eq!(output.stderr, "");

    let case = "builtin:basics/one-ladder.in";
    assert_eq!(sandbox.verdicts(SUCCESS, &format!("a.c {case}")), [format!("{case} pass")]);
    assert_contains(&sandbox.run(ERROR, "builtin:nothing").stderr, "cannot find");

    for arguments in ["a.c", "-s a.c"] {
        assert_contains(&sandbox.run(ERROR, arguments).stderr, "snakejudge run builtin: a.c");
    }
}

#[test]
fn source_file_alone_is_judged_on_the_users_cases_if_there_are_any() {
    let Some(sandbox) = Sandbox::with_right_c_solution() else { return };
    sandbox.write_case("cases/1", "0 0\n", "5\n");
    for arguments in ["a.c", "cases a.c"] {
        assert_eq!(sandbox.verdicts(FAILURE, arguments), ["cases/1.in wrong-answer"]);
    }

    // The settings choose the cases, and the source file replaces their command.
    sandbox.write("snakejudge.toml", "paths = ['x.in']\ncommand = 'false'");
    assert_eq!(sandbox.verdicts(SUCCESS, "a.c"), ["x.in pass"]);
}

#[test]
fn board_on_standard_input_is_judged_against_the_built_in_solver() {
    let sandbox = Sandbox::new();
    let output = sandbox.run_with_stdin(SUCCESS, "- -c 'echo 4'", BOARD);
    assert_contains(&output.stdout, "1 passed");
    let output = sandbox.run_with_stdin(FAILURE, "- -c 'echo 5'", BOARD);
    assert_contains(&output.stdout, "-: wrong answer: expected `4`");
    let output = sandbox.run_with_stdin(FAILURE, "check -", "1 1\n2 x");
    assert_contains(&output.stdout, "--> -:2:3");
}

#[test]
#[cfg(unix)]
fn symbolic_links_are_followed_unless_they_loop_or_dangle() {
    let sandbox = Sandbox::new();
    sandbox.write_valid_case("real/x");
    std::fs::create_dir(sandbox.path("s")).unwrap();
    sandbox.symlink("s/linked", "../real");
    sandbox.symlink("s/loop", ".");
    sandbox.symlink("s/self.md", "self.md");
    sandbox.symlink("s/up", "..");
    sandbox.symlink("s/.lock", "nowhere");
    sandbox.symlink("s/notes.md", "nowhere");

    assert_eq!(sandbox.verdicts(SUCCESS, "s"), ["s/linked/x.in pass"]);
    assert_contains(&sandbox.run(SUCCESS, "s").stderr, "skipped s/loop");
}

#[test]
#[cfg(unix)]
fn links_that_lead_to_one_directory_in_too_many_ways_are_an_error() {
    let sandbox = Sandbox::new();
    // Each numbered directory has two links to the next, so each level doubles the paths.
    sandbox.write_valid_case("30/x");
    for level in 0..30 {
        std::fs::create_dir(sandbox.path(level.to_string())).unwrap();
        for link in ["a", "b"] {
            sandbox.symlink(&format!("{level}/{link}"), &format!("../{}", level + 1));
        }
    }
    assert_contains(&sandbox.run(ERROR, "0").stderr, "more than 1000 times");
    assert_eq!(sandbox.verdicts(SUCCESS, "21").len(), 512);
}

#[test]
#[cfg(unix)]
fn unreadable_case_fails_and_the_run_continues() {
    const MAX_BOARD_BYTES: usize = 1 << 20;
    let padded_board = |size: usize| BOARD.to_owned() + &" ".repeat(size - BOARD.len());
    let sandbox = Sandbox::new();
    sandbox.write_valid_case("s/valid");
    sandbox.write_case("s/largest", padded_board(MAX_BOARD_BYTES), "4");
    sandbox.write_case("s/huge", padded_board(MAX_BOARD_BYTES + 1), "4");
    sandbox.symlink("s/dangling.in", "nowhere");
    sandbox.symlink("s/device.in", "/dev/zero");
    sandbox.run_shell(SUCCESS, "mkfifo s/pipe.in");
    for stem in ["dangling", "device", "pipe"] {
        sandbox.write(format!("s/{stem}.out"), "4\n");
    }
    // This link may have been a directory of cases.
    sandbox.symlink("s/more-cases", "nowhere");

    assert_eq!(
        sandbox.verdicts(FAILURE, "s"),
        [
            "s/dangling.in io-error",
            "s/device.in io-error",
            "s/huge.in io-error",
            "s/largest.in pass",
            "s/more-cases io-error",
            "s/pipe.in io-error",
            "s/valid.in pass",
        ]
    );
    assert_eq!(
        sandbox.verdicts(FAILURE, "s/pipe.in s/dangling.in"),
        ["s/dangling.in io-error", "s/pipe.in io-error"]
    );
}

#[test]
#[cfg(unix)]
fn input_that_becomes_a_named_pipe_during_the_run_is_unreadable() {
    let sandbox = Sandbox::new();
    sandbox.write_valid_case("s/1");
    sandbox.write_valid_case("s/2");
    sandbox.write("script", "rm s/2.in; mkfifo s/2.in; echo 4");
    let verdicts = sandbox.verdicts(ERROR, "s -j 1 -c 'sh script'");
    assert_eq!(verdicts, ["s/1.in pass", "s/2.in io-error"]);
}

#[test]
#[cfg(unix)]
fn low_limit_on_open_files_loses_no_case() {
    let sandbox = Sandbox::new();
    for number in 0..600 {
        let directory = "deeper/".repeat(number / 20);
        sandbox.write_valid_case(&format!("s/{directory}{number}"));
    }

    let output = sandbox.run_shell(SUCCESS, "ulimit -n 16; $SNAKEJUDGE s -j 64");
    assert_contains(&output.stdout, "600 passed");
    let script = "ulimit -n 24; $SNAKEJUDGE s -j 64 --filter 9.in -c 'echo 4'";
    assert_contains(&sandbox.run_shell(SUCCESS, script).stdout, "60 passed");
}

#[test]
fn large_outputs_of_one_input_are_compared_in_full() {
    let sandbox = Sandbox::new();
    let large = "1\n".repeat(1 << 20);
    sandbox.write_case("differ/1", "", format!("{large}2"));
    sandbox.write("differ/1.ans", format!("{large}3"));
    assert_contains(&sandbox.run(SUCCESS, "differ --list").stderr, "it differs from");

    sandbox.write_case("same/1", "", format!("1{}", " ".repeat(2 << 20)));
    sandbox.write("same/1.ans", "\u{feff}1\n");
    assert_eq!(sandbox.run(SUCCESS, "same --list").stderr, "");
}

#[test]
fn source_file_or_directory_in_the_wrong_place_is_named_as_such() {
    let sandbox = Sandbox::new();
    sandbox.write("s/a.py", "print(4)");
    let advice = "to judge it, run `snakejudge s/a.py`";
    assert_contains(&sandbox.run(ERROR, "check s/a.py").stderr, advice);
    assert_contains(&sandbox.run(ERROR, "solve s").stderr, "it is a directory");
}
