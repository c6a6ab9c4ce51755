//! What is found is judged, excluded by the user, or a failure.

use crate::support::*;

const ECHO: &str = "print(input())\n";

/// Returns a sandbox with one valid board in `s`, and the named files beside it.
fn suite_with(names: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_valid_case("s/1");
    for name in names {
        sandbox.write(format!("s/{name}"), "7\n");
    }
    sandbox
}

#[test]
fn two_files_that_may_be_a_pair_fail_every_command_until_they_are_excluded() {
    for (names, excluded) in [
        (&["I.2", "O.2"][..], ".2"),
        (&["big.dat", "big.res"], "big"),
        (&["big-question.txt", "big-reply.txt"], "big"),
        (&["big", "big.a"], "big"),
        (&["1.ans"], "1.out"),
    ] {
        let sandbox = suite_with(names);
        if names == ["1.ans"] {
            sandbox.write("s/1.ans", sandbox.read("s/1.out"));
            sandbox.write("s/1.out", "7\n");
        }
        for command in ["run s", "check s", "export s --to copy"] {
            assert_contains(&sandbox.run(FAILURE, command).stdout, "`--exclude`");
            assert!(!sandbox.exists("copy"));
            sandbox.run(SUCCESS, &format!("{command} --exclude {excluded}"));
        }
        let report = sandbox.run_json(FAILURE, "run s --junit r.xml");
        assert_eq!(report["left_out"][0]["fails"], true);
        assert_contains(&sandbox.read("r.xml"), "<error type=\"not-judged\"");
    }
}

#[test]
fn any_other_file_that_is_left_out_fails_only_a_strict_run() {
    for names in [
        &["notes.txt"][..],
        &["1.in.bak", "1.out.bak"],
        &["1.in~", "1.out~"],
        &["data1.txt", "data2.txt"],
    ] {
        let sandbox = suite_with(names);
        for command in ["run s", "check s"] {
            sandbox.run(SUCCESS, command);
            sandbox.run(FAILURE, &format!("{command} --strict"));
        }
    }
}

#[test]
fn scratch_files_do_not_fail_a_problem_directory() {
    let sandbox = suite_with(&["in.txt", "out.txt", "first.csv", "second.csv"]);
    sandbox.run(SUCCESS, "run -p s");
    sandbox.run(FAILURE, "run s");
}

#[test]
fn a_word_may_stand_between_input_and_the_number() {
    let sandbox = Sandbox::new();
    sandbox.write("s/input_random_01.txt", "1\n");
    sandbox.write("s/output_random_01.txt", "2\n");
    assert_eq!(sandbox.verdicts(FAILURE, "s -c cat"), ["s/input_random_01.txt wrong-answer"]);
}

#[test]
fn half_a_pair_cannot_be_a_known_failure() {
    for half in ["2.in", "2.out"] {
        let sandbox = suite_with(&[]);
        sandbox.write(format!("s/{half}"), BOARD);
        sandbox.run(FAILURE, &format!("run s --known-failure s/{half}"));
    }
}

#[test]
fn a_source_that_has_cases_but_cannot_run_fails_verify() {
    if !has_tool(PYTHON) {
        return;
    }
    let module = "def main():\n    print(1)\n";
    for (name, source, has_cases, exit_code) in [
        ("b/main.py", module, true, FAILURE),
        ("b/main.py", module, false, SUCCESS),
        ("a/unused.py", module, false, SUCCESS),
        ("a/other.hs", "main = interact id", false, FAILURE),
        ("a/run.sh", "python3 main.py", false, SUCCESS),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write_case("a/1", "1\n", "1\n");
        sandbox.write("a/main.py", ECHO);
        sandbox.write(name, source);
        if has_cases {
            sandbox.write_case("b/1", "1\n", "1\n");
        }
        assert_contains(&sandbox.run(exit_code, "verify").stdout, name);
        sandbox.run(SUCCESS, &format!("verify --exclude {name}"));
    }
}

#[test]
fn a_submission_that_cannot_be_read_fails_its_class() {
    if !has_tool(PYTHON) {
        return;
    }
    for (name, exit_code) in [
        ("b.zip", FAILURE),
        ("b.7z", FAILURE),
        ("b.py.txt", FAILURE),
        ("b.hs", FAILURE),
        ("b.pdf", SUCCESS),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write_case("s/1", "1\n", "1\n");
        sandbox.write("class/a.py", ECHO);
        sandbox.write(format!("class/{name}"), "PK");
        sandbox.run(exit_code, "run s -s class");
        sandbox.run(SUCCESS, &format!("run s -s class --exclude {name}"));
    }
}

#[test]
fn a_reference_needs_something_to_be_compared_with() {
    if !has_tool(PYTHON) {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("p/correct.py", ECHO);
    sandbox.write("p/testcase_1.txt", "1\n");
    for command in ["verify", "run -p p", "run p/correct.py"] {
        assert_contains(&sandbox.run(FAILURE, command).stdout, "it is the reference");
    }
    assert_contains(&sandbox.run(ERROR, "stress p/correct.py").stderr, "with itself");

    sandbox.write("p/main.py", ECHO);
    for command in ["verify", "run -p p", "verify --filter correct"] {
        sandbox.run(SUCCESS, command);
    }
}

#[test]
fn stress_that_ends_after_a_few_inputs_is_no_evidence() {
    let sandbox = Sandbox::new();
    sandbox.write_program("generator", "echo $1");
    sandbox.write_program("slow", "sleep 0.2; cat");
    sandbox.write_program("reference", "cat");
    let arguments = "stress -s slow --generator generator --reference reference -j 1";
    assert_contains(
        &sandbox.run(ERROR, &format!("{arguments} --seconds 1")).stderr,
        "time ran out",
    );
    sandbox.run(SUCCESS, &format!("{arguments} --count 2 --seconds 600"));
}

#[test]
fn the_shards_of_a_package_fail_together_whenever_the_whole_run_does() {
    for (script, has_failure) in [("cat", true), ("echo 0", false)] {
        let sandbox = Sandbox::new();
        sandbox.write(
            "p/problem.yaml",
            format!("limits: {{time_limit: {UNREACHABLE_LIMIT_SECONDS}}}"),
        );
        for number in 0..6 {
            for extension in ["in", "ans"] {
                sandbox.write(format!("p/data/secret/{number}.{extension}"), format!("{number}\n"));
            }
        }
        sandbox.write_program("p/submissions/wrong_answer/a", script);
        let fails = |shard: &u32| {
            let mut command = sandbox.command(&format!("run -p p --shard {shard}/3"));
            command.output().unwrap().status.code() == Some(FAILURE)
        };
        assert_eq!((1..=3).filter(fails).count(), usize::from(has_failure));
    }
}
