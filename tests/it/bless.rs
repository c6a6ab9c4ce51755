//! Tests for `bless`, which writes the expected outputs.

use crate::support::{
    BOARD, ELF_HEADER, FAILURE, SUCCESS, Sandbox, assert_contains, assert_snapshot,
};

/// Asserts that blessing `input` writes `output`, and that a dry run only says that it would.
#[track_caller]
fn assert_blessed_as(sandbox: &Sandbox, input: &str, output: &str) {
    sandbox.write(input, BOARD);

    let dry_run = sandbox.run(SUCCESS, &format!("bless {input} --dry-run"));
    assert_contains(&dry_run.stdout, &format!("would write {output}: 4"));
    assert!(!sandbox.exists(output));

    sandbox.run(SUCCESS, &format!("bless {input}"));
    assert_eq!(sandbox.read(output), "4\n");
    sandbox.run(SUCCESS, "run .");
}

#[test]
fn output_is_named_after_its_input() {
    for (input, output) in [
        ("x.in", "x.out"),
        ("X.IN", "X.OUT"),
        ("x.in.txt", "x.out.txt"),
        ("Input_2.txt", "Output_2.txt"),
        ("in/x.in", "in/x.out"),
    ] {
        assert_blessed_as(&Sandbox::new(), input, output);
    }
}

#[test]
fn output_gets_the_extension_that_other_outputs_have() {
    let sandbox = Sandbox::new();
    sandbox.write("a.in", BOARD);
    sandbox.write("a.ans", "4\n");
    assert_blessed_as(&sandbox, "x.in", "x.ans");
}

#[test]
fn output_goes_to_a_sibling_output_directory() {
    let sandbox = Sandbox::new();
    sandbox.write("output/notes", BOARD);
    assert_blessed_as(&sandbox, "input/input1.txt", "output/output1.txt");

    let sandbox = Sandbox::new();
    sandbox.write("in/a.in", BOARD);
    sandbox.write("out/a.ans", "4\n");
    assert_blessed_as(&sandbox, "in/x.in", "out/x.ans");
}

#[test]
fn output_stays_beside_its_input_if_other_outputs_do() {
    let sandbox = Sandbox::new();
    sandbox.write_valid_case("in/a");
    sandbox.write("out/notes", BOARD);
    assert_blessed_as(&sandbox, "in/x.in", "in/x.out");
}

#[test]
fn wrong_output_is_replaced_only_with_force_and_a_program_never() {
    let sandbox = Sandbox::new();
    sandbox.write_case("s/a", BOARD, ELF_HEADER);
    sandbox.write_case("s/blank", BOARD, "\n");
    sandbox.write("s/broken.in", "1 1\n");
    sandbox.write_case("s/right", BOARD, "04");
    sandbox.write_case("s/wrong", BOARD, "answer: 5\n");
    let read_outputs = || -> Vec<String> {
        let mut files = sandbox.read_directory("s");
        files.retain(|name, _| name.ends_with(".out"));
        files.into_values().collect()
    };

    assert_snapshot(&sandbox.run(FAILURE, "bless s").stdout, "bless");
    assert_eq!(read_outputs(), [ELF_HEADER, "4\n", "04", "answer: 5\n"]);

    sandbox.run(FAILURE, "bless s --force");
    assert_eq!(read_outputs(), [ELF_HEADER, "4\n", "04", "4\n"]);
}
