//! Tests for layouts, which are the patterns that pair the names of inputs and outputs. They cover
//! `--layout`, the naming of new files, and the list of files that no layout matched.

use crate::support::{
    BOARD, ELF_HEADER, ERROR, FAILURE, SUCCESS, Sandbox, assert_contains, field_of_each,
    with_native_quotes,
};

/// Asserts that new files follow the naming pattern of an existing case.
///
/// Each array holds the name of an input and the name of its output. `bless` is given the input of
/// `blessed` and must write its output. `stress --save` must then write `saved_input`.
#[track_caller]
fn assert_naming_is_followed(existing: [&str; 2], blessed: [&str; 2], saved_input: &str) {
    const LAYOUTS: &str = "--layout 'I.{}=O.{}' --layout '{}.dat=want/{}.dat'";
    let [existing_input, existing_output] = existing.map(|name| format!("s/{name}"));
    let [blessed_input, blessed_output] = blessed.map(|name| format!("s/{name}"));
    let sandbox = Sandbox::new();
    sandbox.write(&existing_input, BOARD);
    sandbox.write(&existing_output, "4\n");
    sandbox.write(&blessed_input, BOARD);

    let verdicts = sandbox.verdicts(FAILURE, &format!("s {LAYOUTS}"));
    assert!(verdicts.contains(&format!("{blessed_input} missing-output")), "{verdicts:?}");

    sandbox.run(SUCCESS, &format!("bless s {LAYOUTS}"));
    assert_eq!(sandbox.read(&blessed_output), "4\n");

    let report = sandbox
        .run_json(FAILURE, &format!("stress builtin: -c 'echo x' --seed 1 --save s {LAYOUTS}"));
    assert_eq!(report["saved"], format!("s/{saved_input}"));

    assert_eq!(sandbox.verdicts(SUCCESS, &format!("s {LAYOUTS}")).len(), 3);
    assert_eq!(
        sandbox.verdicts(SUCCESS, &format!("{existing_output} {LAYOUTS}")),
        [format!("{existing_input} pass")]
    );
}

#[test]
fn new_files_continue_the_numbering_of_existing_cases() {
    assert_naming_is_followed(["09", "09.a"], ["10", "10.a"], "11");
    assert_naming_is_followed(["in1.txt", "ans1.txt"], ["in2.txt", "ans2.txt"], "in3.txt");
    assert_naming_is_followed(["in_1.txt", "out_1.txt"], ["IN_2.txt", "OUT_2.txt"], "in_3.txt");
    assert_naming_is_followed(["x.in.1", "x.out.1"], ["x.in.2", "x.out.2"], "x.in.3");
    assert_naming_is_followed(
        ["x_input0.txt", "x_output0.txt"],
        ["x_input1.txt", "x_output1.txt"],
        "x_input2.txt",
    );
    assert_naming_is_followed(
        ["input_7.txt", "output_7.txt"],
        ["Input_8.txt", "Output_8.txt"],
        "input_9.txt",
    );
}

#[test]
fn new_files_get_descriptive_names_where_the_layout_allows_any_name() {
    assert_naming_is_followed(["a.in", "a.sol"], ["b.in", "b.sol"], "wrong-answer.in");
    assert_naming_is_followed(
        ["in/a.txt", "out/a.txt"],
        ["in/b.txt", "out/b.txt"],
        "in/wrong-answer.txt",
    );
    assert_naming_is_followed(["I.1", "O.1"], ["I.2", "O.2"], "I.wrong-answer");
    assert_naming_is_followed(["1.dat", "want/1.dat"], ["2.dat", "want/2.dat"], "wrong-answer.dat");
}

#[test]
fn new_files_are_not_hidden_when_the_layout_has_two_placeholders() {
    let sandbox = Sandbox::new();
    sandbox.run(SUCCESS, "gen s --count 2 --kind uniform --layout {}.i{}={}.o{}");
    assert_eq!(sandbox.list_files("s"), ["case.i1", "case.i2", "case.o1", "case.o2"]);
}

#[test]
fn unmatched_files_that_may_be_cases_are_listed_with_advice() {
    let sandbox = Sandbox::new();
    sandbox.write_valid_case("s/x");
    // These are clearly not cases, so they are not listed.
    for name in ["README", "a.cpp", "b.PNG", "init.yml", "main", "in/a.py", "out/a.py"] {
        sandbox.write(format!("s/{name}"), ELF_HEADER);
    }
    assert_eq!(sandbox.run_json(SUCCESS, "s")["summary"]["left_out"], 0);

    let names_and_advice = [
        ("s/.cph", "give its PATH on the command line"),
        ("s/a.dat", "add --layout '{}.dat={}.res'"),
        ("s/a.res", "add --layout '{}.dat={}.res'"),
        ("s/answer-2.txt", "add --layout 'test-{}.txt=answer-{}.txt'"),
        (
            "s/in1.txt",
            "if it is part of a case, describe the file names, as in --layout 'I.{}=O.{}'",
        ),
        ("s/old.tar.gz", "unpack it first"),
        ("s/test-2.txt", "add --layout 'test-{}.txt=answer-{}.txt'"),
        ("s/expected/q.txt", "add --layout 'given/{}.txt=expected/{}.txt'"),
        ("s/given/q.txt", "add --layout 'given/{}.txt=expected/{}.txt'"),
    ];
    let names = names_and_advice.map(|(name, _)| name);
    let advice = names_and_advice.map(|(_, advice)| with_native_quotes(advice));
    // The first name is a directory, and the others are files.
    sandbox.write("s/.cph/.a.prob", "");
    for name in &names[1..] {
        sandbox.write(name, "x");
    }

    for command in ["run", "check"] {
        let report = sandbox.run_json(FAILURE, &format!("{command} s"));
        assert_eq!(report["summary"]["left_out"], names.len());
        assert_eq!(field_of_each(&report["left_out"], "name"), names);
        assert_eq!(field_of_each(&report["left_out"], "advice"), advice);
    }
    for (command, exit_code) in [("run -q", FAILURE), ("check", FAILURE), ("bless", SUCCESS)] {
        assert_contains(
            &sandbox.run(exit_code, &format!("{command} s")).stdout,
            "s/a.dat, s/a.res: add",
        );
    }

    // When there is no case at all, the advice is part of the error.
    let error = sandbox.run(ERROR, "s/given s/expected").stderr;
    assert_contains(&error, "found 2 files (2 .txt)");
    assert_contains(&error, "s/given/q.txt: add --layout");
}

#[test]
fn layout_flag_takes_precedence_over_the_built_in_layouts() {
    let sandbox = Sandbox::new();
    sandbox.write_case("x", BOARD, "what my program printed");
    sandbox.write("x.want", "5\n");

    let output = sandbox.run(FAILURE, ". --layout '{}.in={}.want'");
    assert_contains(&output.stdout, "(x.want)");
    assert_contains(&output.stdout, "0 passed, 1 failed");
    assert_eq!(output.rerun_arguments(), with_native_quotes("run x.in --layout '{}.in={}.want'"));
}

#[test]
fn invalid_layout_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox.write_valid_case("x");
    for layout in [
        "a=b",         // There is no placeholder.
        "{}.a",        // There is no pattern for outputs.
        "{}={}",       // The two patterns are the same.
        "i{}=I{}",     // The two patterns differ only in case.
        "{}.{}=x{}",   // The numbers of placeholders differ.
        "{}=a{k}",     // A placeholder has a name.
        "{}=.{}",      // The outputs would be hidden files.
        "a/b/{}=c/{}", // There is more than one level of directories.
        "../{}=a/{}",  // A pattern leads to the parent directory.
        "/{}={}",      // A pattern is an absolute path.
    ] {
        assert_contains(&sandbox.run(ERROR, &format!(". --layout '{layout}'")).stderr, "--layout");
    }
}
