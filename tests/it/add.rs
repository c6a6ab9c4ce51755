//! Tests for `add`, which saves a pasted case, and for the dry run of `check --fix`.

use crate::support::{
    ACT_LANGUAGE_SETTINGS, BOARD, ERROR, FAILURE, SUCCESS, Sandbox, assert_contains,
    assert_not_contains, lines,
};

#[test]
fn pasted_board_is_saved_in_clean_form_with_its_answer() {
    let sandbox = Sandbox::new();
    let pasted = BOARD.replace(' ', "\u{a0}").replace('\n', "\r\n");
    let output = sandbox.run_with_stdin(SUCCESS, "add", pasted).stdout;
    assert_eq!(output, "added cases/1.in, which expects `4`\n");
    assert_eq!([sandbox.read("cases/1.in"), sandbox.read("cases/1.out")], [BOARD, "4\n"]);

    for (pasted, code) in
        [("1 1/5 50/50 2", "shared-square"), ("1 1/13 94/7 2/---/9", "wrong-output")]
    {
        assert_contains(&sandbox.run_with_stdin(FAILURE, "add", lines(pasted)).stdout, code);
    }
    assert_eq!(sandbox.list_files("."), ["cases/1.in", "cases/1.out"]);
}

#[test]
fn rejected_case_gets_no_advice_to_rewrite_files_that_were_never_written() {
    let output = Sandbox::new().run_with_stdin(FAILURE, "add", lines("1 1/13,94/7 2/---/9")).stdout;
    assert_contains(&output, "leave out `---` and the output");
    assert_not_contains(&output, "bless");
    assert_not_contains(&output, "--fix");
}

#[test]
fn case_goes_where_the_cases_are_and_gets_the_next_name_in_their_layout() {
    for (existing, added) in [
        (&["main.c"][..], "tests/1.in"),
        (&["main.c", "sample-2.in", "sample-2.out"], "sample-3.in"),
        (&["test/input1.txt", "test/output1.txt"], "test/input2.txt"),
        (&["in/07.txt", "out/07.txt"], "in/08.txt"),
        (&["cases/corner.in", "cases/corner.ans", "cases/1.ans"], "cases/2.in"),
        (&["data/secret/1.in", "data/secret/1.ans", "problem.yaml"], "data/secret/2.in"),
    ] {
        let sandbox = Sandbox::new();
        for name in existing {
            sandbox.write(name, if name.ends_with("yaml") { "" } else { "text\n" });
        }
        sandbox.run_with_stdin(SUCCESS, "add", "1 2\n---\n3");
        assert_eq!(sandbox.read(added), "1 2\n", "{existing:?}");
        assert_eq!(sandbox.list_files(".").len(), existing.len() + 2);
    }

    let sandbox = Sandbox::new();
    sandbox.write("snakejudge.toml", "paths = ['builtin:', 'mine']");
    sandbox.run_with_stdin(SUCCESS, "add", BOARD);
    assert!(sandbox.exists("mine/1.in"));
}

#[test]
fn check_without_a_path_finds_the_cases_that_add_has_saved() {
    for (pasted, check) in [(BOARD, "check"), ("1 2\n---\n3", "check --any-problem")] {
        let sandbox = Sandbox::new();
        sandbox.write("main.c", "");
        assert_contains(&sandbox.run(ERROR, "check").stderr, "no cases in the current directory");
        sandbox.run_with_stdin(SUCCESS, "add", pasted);
        assert_contains(&sandbox.run(SUCCESS, check).stdout, "1 case checked: 0 errors");

        sandbox.write("tests/2.out", "4\n");
        assert_contains(&sandbox.run(FAILURE, check).stdout, "tests/2.out");
        sandbox.write_valid_case("cases/1");
        assert_contains(&sandbox.run(SUCCESS, check).stdout, "1 case checked: 0 errors");
    }
}

#[test]
fn board_among_the_cases_of_another_problem_needs_an_expected_output() {
    let sandbox = Sandbox::new();
    sandbox.write_case("sums/1", "1 2\n", "3\n");
    let error = sandbox.run_with_stdin(ERROR, "add sums", BOARD).stderr;
    assert_contains(&error, "the case needs an expected output");
    assert_contains(&sandbox.run_with_stdin(ERROR, "add new", " \n").stderr, "is empty");
    assert_eq!(sandbox.list_files("."), ["sums/1.in", "sums/1.out"]);
}

#[test]
fn helper_programs_of_the_problem_validate_and_answer_the_case() {
    let sandbox = Sandbox::new();
    sandbox.write("snakejudge.toml", ACT_LANGUAGE_SETTINGS);
    for (directory, flags) in [(".", ""), ("p", "-p p")] {
        sandbox.write(format!("{directory}/correct.sh"), "echo answer");
        sandbox.write(format!("{directory}/validator.sh"), "if-contains - invalid exit 1");
        sandbox.write_case(&format!("{directory}/tests/1"), "first\n", "answer\n");
        let add = format!("add {flags}");

        sandbox.run_with_stdin(FAILURE, &add, "invalid");
        sandbox.run_with_stdin(FAILURE, &add, "second\n---\nwrong");
        sandbox.run_with_stdin(SUCCESS, &add, "second");
        assert_eq!(sandbox.read(&format!("{directory}/tests/2.out")), "answer\n");
    }
    // The programs of a directory that is only named as DIR do not run.
    for directory in ["p", "p/tests"] {
        let messages = sandbox.run_with_stdin(ERROR, &format!("add {directory}"), "third").stderr;
        assert_contains(&messages, "give `-p p`");
    }
}

#[test]
fn dry_run_names_the_files_that_would_be_fixed_and_changes_none() {
    let sandbox = Sandbox::new();
    let untidy = BOARD.replace(' ', ",");
    sandbox.write_case("cases/1", &untidy, "4\n");
    let report = sandbox.run(SUCCESS, "check --fix --dry-run").stdout;
    assert_contains(&report, "would fix cases/1.in");
    assert_contains(&report, "1 file would be fixed");
    assert_eq!(sandbox.read("cases/1.in"), untidy);
    sandbox.run(ERROR, "check --dry-run");
}

#[test]
fn simultaneous_calls_each_get_a_name() {
    let sandbox = Sandbox::new();
    std::thread::scope(|scope| {
        for number in 0..24 {
            let sandbox = &sandbox;
            scope.spawn(move || {
                sandbox.run_with_stdin(
                    SUCCESS,
                    "add t --any-problem",
                    format!("{number}\n---\n1\n"),
                )
            });
        }
    });
    assert_eq!(sandbox.list_files("t").len(), 48);
}
