//! `bless`.

use crate::old_support::{BOARD, Sandbox, assert_has};

#[test]
fn outputs_are_named_as_the_folder_would_have_them() {
    for (neighbours, input, output) in [
        (&[][..], "x.in", "x.out"),
        (&[], "X.IN", "X.OUT"),
        (&[], "x.in.txt", "x.out.txt"),
        (&[], "Input_2.txt", "Output_2.txt"),
        (&[], "in/x.in", "in/x.out"),
        (&["a.in", "a.ans"], "x.in", "x.ans"),
        (&["output/notes"], "input/input1.txt", "output/output1.txt"),
        (&["in/a.in", "out/a.ans"], "in/x.in", "out/x.ans"),
        (&["in/a.in", "in/a.out", "out/notes"], "in/x.in", "in/x.out"),
    ] {
        let sandbox = Sandbox::new();
        for name in neighbours.iter().chain([&input]) {
            sandbox.write(
                name,
                if name.ends_with("a.out") || name.ends_with(".ans") { "4\n" } else { BOARD },
            );
        }
        assert_has(
            &sandbox.run(0, &format!("bless {input} --dry-run")).out,
            &format!("would write {output}: 4"),
        );
        assert!(!sandbox.path(output).exists());
        sandbox.run(0, &format!("bless {input}"));
        assert_eq!(sandbox.read(output), "4\n");
        sandbox.run(0, "run .");
    }
}

#[test]
fn only_force_replaces_and_only_an_output() {
    let sandbox = Sandbox::new();
    sandbox.pair("s/a", BOARD, "\x7fELF");
    sandbox.pair("s/blank", BOARD, "\n");
    sandbox.write("s/broken.in", "1 1\n");
    sandbox.pair("s/right", BOARD, "04");
    sandbox.pair("s/wrong", BOARD, "answer: 5\n");
    let outputs = || {
        sandbox
            .files("s")
            .into_iter()
            .filter(|(name, _)| name.ends_with(".out"))
            .map(|(_, text)| text)
            .collect::<Vec<_>>()
    };

    sandbox.run(1, "bless s").assert_snapshot("bless");
    assert_eq!(outputs(), ["\x7fELF", "4\n", "04", "answer: 5\n"]);
    sandbox.run(1, "bless s --force");
    assert_eq!(outputs(), ["\x7fELF", "4\n", "04", "4\n"]);
}
