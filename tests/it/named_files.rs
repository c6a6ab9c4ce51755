//! Tests of `--file-io`, with which a solution reads one file and writes another.

use crate::support::{
    ERROR, FAILURE, PYTHON, SUCCESS, Sandbox, assert_contains, assert_not_contains, json_str,
};

const FLAGS: &str = "--file-io task.in,task.out";

#[test]
fn the_files_are_private_even_if_the_user_has_files_of_the_same_names() {
    let sandbox = Sandbox::new();
    for stem in ["t/1", "t/2", "t/3"] {
        sandbox.write_case(stem, stem, stem);
    }
    sandbox.write_case("task", "mine", "t/1");
    sandbox.write("copy", "cat task.in > task.out");

    assert_eq!(sandbox.bare_verdicts(SUCCESS, &format!("t -c 'act copy' {FLAGS}")), ["pass"; 3]);
    assert_eq!(sandbox.bare_verdicts(FAILURE, &format!("t -c true {FLAGS}")), ["wrong-answer"; 3]);
    assert_eq!([sandbox.read("task.in"), sandbox.read("task.out")], ["mine", "t/1"]);
}

#[test]
fn the_output_of_an_earlier_case_is_never_taken_for_that_of_the_next() {
    let sandbox = Sandbox::new();
    sandbox.write_case("t/1", "write", "4\n");
    sandbox.write_case("t/2", "print", "4\n");
    sandbox.write_program("a", "if-contains task.in write echo 4 > task.out; echo 4");
    let report = sandbox.run_json(FAILURE, &format!("t -s a -j 1 {FLAGS}"));
    assert_eq!(report["cases"][0]["verdict"], "pass");
    assert_eq!(
        report["cases"][1]["message"],
        "the solution did not write the file task.out; it printed to standard output instead"
    );
}

#[test]
fn standard_input_is_empty_and_the_output_file_has_the_output_limit() {
    let sandbox = Sandbox::new();
    sandbox.write_case("t/1", "4\n", "4\n");
    for (script, verdict) in [
        ("cat > task.out", "wrong-answer"),
        ("flood 70 > task.out", "output-limit"),
        ("echo 4 > task.out; exit 3", "runtime-error"),
    ] {
        sandbox.write_program("a", script);
        assert_eq!(sandbox.bare_verdicts(FAILURE, &format!("t -s a -t 60 {FLAGS}")), [verdict]);
    }
}

#[test]
fn the_reference_may_use_the_files_or_its_standard_streams() {
    let sandbox = Sandbox::new();
    sandbox.write_program("gen", "echo $1");
    sandbox.write_program("a", "cat task.in > task.out");
    sandbox.write_program("plain", "cat");
    sandbox.write_program("files", "cat task.in > task.out");
    for reference in ["files", "plain"] {
        let helpers = format!("--generator gen --reference {reference}");
        sandbox.run(SUCCESS, &format!("stress -s a --count 3 {helpers} {FLAGS}"));
    }
}

#[test]
fn a_reference_that_writes_the_wrong_file_does_not_give_an_empty_answer() {
    let sandbox = Sandbox::new();
    sandbox.write_case("t/1", "4\n", "4\n");
    sandbox.write_program("a", "cat task.in > task.out");
    sandbox.write_program("astray", "cat task.in > output.txt");

    let report = sandbox.run_json(FAILURE, &format!("t -s a --reference astray {FLAGS}"));
    assert_eq!(report["cases"][0]["verdict"], "judge-error");
    assert_contains(json_str(&report["cases"][0]["message"]), "did not write the file task.out");
    sandbox.run(FAILURE, &format!("bless t --force --reference astray {FLAGS}"));
    assert_eq!(sandbox.read("t/1.out"), "4\n");
}

#[test]
fn the_setting_and_the_rerun_command_name_the_files_too() {
    let sandbox = Sandbox::new();
    sandbox.write_case("t/1", "4\n", "5\n");
    sandbox.write_program("a", "cat task.in > task.out");
    assert_contains(
        sandbox.run(FAILURE, &format!("t -s a {FLAGS}")).rerun_arguments(),
        "task.in,task.out",
    );
    assert_contains(
        &sandbox.run(ERROR, "t -s a --file-io ../in,out").stderr,
        "without a directory",
    );

    sandbox.write("snakejudge.toml", "file-io = 'task.in,task.out'\n");
    assert_eq!(json_str(&sandbox.run_json(FAILURE, "t -s a")["cases"][0]["actual"]), "4");
}

#[test]
fn the_hint_for_a_program_that_opens_files_gives_a_flag_that_works() {
    let source = "open('sum.out', 'w').write(open('sum.in').read())\n";
    let Some(sandbox) = Sandbox::with_solution(PYTHON, "a.py", source) else {
        return;
    };
    sandbox.write_case("t/1", "4\n", "4\n");
    let output = sandbox.run(FAILURE, "t a.py --any-problem");
    assert_contains(&output.stdout, "add `--file-io ");
    assert_contains(&output.stdout, "sum.in,sum.out");
    sandbox.run(SUCCESS, "t a.py --file-io sum.in,sum.out");

    // A case that fails before the solution runs is no reason to repeat the hint.
    sandbox.write_program("reject", "exit 1");
    let output = sandbox.run(FAILURE, "t a.py --file-io sum.in,sum.out --validator reject");
    assert_not_contains(&output.stdout, "hint:");
}
