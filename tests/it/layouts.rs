//! Other people's layouts, and the account of what is left out.

use crate::old_support::{BOARD, Sandbox, assert_has, list, quoted};

/// A pair, a lone input, the output that it gets, and the input of a case that is added then.
const HABITS: [[&str; 5]; 10] = [
    ["09", "09.a", "10", "10.a", "11"],
    ["in1.txt", "ans1.txt", "in2.txt", "ans2.txt", "in3.txt"],
    ["in_1.txt", "out_1.txt", "IN_2.txt", "OUT_2.txt", "in_3.txt"],
    ["x.in.1", "x.out.1", "x.in.2", "x.out.2", "x.in.3"],
    ["a.in", "a.sol", "b.in", "b.sol", "wrong-answer.in"],
    ["x_input0.txt", "x_output0.txt", "x_input1.txt", "x_output1.txt", "x_input2.txt"],
    ["in/a.txt", "out/a.txt", "in/b.txt", "out/b.txt", "in/wrong-answer.txt"],
    ["input_7.txt", "output_7.txt", "Input_8.txt", "Output_8.txt", "input_9.txt"],
    ["I.1", "O.1", "I.2", "O.2", "I.wrong-answer"],
    ["1.dat", "want/1.dat", "2.dat", "want/2.dat", "wrong-answer.dat"],
];

#[test]
fn new_files_are_named_as_the_folder_names_its_own() {
    const LAYOUTS: &str = "--layout 'I.{}=O.{}' --layout '{}.dat=want/{}.dat'";
    for [input, output, lone, blessed, added] in HABITS {
        let sandbox = Sandbox::new();
        for (name, text) in [(input, BOARD), (output, "4\n"), (lone, BOARD)] {
            sandbox.write(format!("s/{name}"), text);
        }
        let verdicts = sandbox.verdicts(1, &format!("s {LAYOUTS}"));
        assert!(verdicts.contains(&format!("s/{lone} missing-output")), "{verdicts:?}");
        sandbox.run(0, &format!("bless s {LAYOUTS}"));
        assert_eq!(sandbox.read(&format!("s/{blessed}")), "4\n");
        let stressed = sandbox.json(1, &format!("stress -c 'echo x' --save s {LAYOUTS}"));
        assert_eq!(stressed["saved"], format!("s/{added}"));
        assert_eq!(sandbox.verdicts(0, &format!("s {LAYOUTS}")).len(), 3, "{input}");
        assert_eq!(
            sandbox.verdicts(0, &format!("s/{output} {LAYOUTS}")),
            [format!("s/{input} pass")]
        );
    }
}

#[test]
fn what_may_be_a_case_is_counted_with_the_way_to_open_it() {
    let sandbox = Sandbox::new();
    sandbox.good("s/x");
    for name in ["README", "a.cpp", "b.PNG", "init.yml", "main", "in/a.py", "out/a.py"] {
        sandbox.write(format!("s/{name}"), "\x7fELF");
    }
    assert_eq!(sandbox.json(0, "s")["summary"]["left_out"], 0);
    let files = [
        ("s/.cph", "give it as a PATH"),
        ("s/a.dat", "add --layout '{}.dat={}.res'"),
        ("s/a.res", "add --layout '{}.dat={}.res'"),
        ("s/answer-2.txt", "add --layout 'test-{}.txt=answer-{}.txt'"),
        ("s/in1.txt", "if it has a partner, name their layout, as in --layout 'I.{}=O.{}'"),
        ("s/old.tar.gz", "unpack it"),
        ("s/test-2.txt", "add --layout 'test-{}.txt=answer-{}.txt'"),
        ("s/expected/q.txt", "add --layout 'given/{}.txt=expected/{}.txt'"),
        ("s/given/q.txt", "add --layout 'given/{}.txt=expected/{}.txt'"),
    ];
    files[1..].iter().for_each(|(name, _)| sandbox.write(name, "x"));
    sandbox.write("s/.cph/.a.prob", "");
    for command in ["run", "check"] {
        let report = sandbox.json(0, &format!("{command} s --strict"));
        assert_eq!(report["summary"]["left_out"], files.len());
        let account =
            list(&report["left_out"], |file| [&file["name"], &file["advice"]].map(Clone::clone));
        assert_eq!(account, files.map(|(name, advice)| [name.into(), quoted(advice)]));
    }
    for command in ["run -q", "check", "bless"] {
        assert_has(&sandbox.run(0, &format!("{command} s")).out, "left out 9 files");
    }
    let error = sandbox.run(2, "s/given s/expected").err;
    assert_has(&error, "holds 2 files (2 .txt)");
    assert_has(&error, "s/given/q.txt: add --layout");
}

#[test]
fn a_users_layout_outranks_the_usual_output() {
    let sandbox = Sandbox::new();
    sandbox.pair("x", BOARD, "what my program printed");
    sandbox.write("x.want", "5\n");
    let report = sandbox.run(1, ". --layout '{}.in={}.want'").out;
    assert_has(&report, &quoted("rerun: snakejudge run x.in --layout '{}.in={}.want'"));
    assert_has(&report, "0 passed, 1 failed");
    for layout in [
        "a=b",
        "{}.a",
        "{}={}",
        "{}.{}=x{}",
        "a/b/{}=c/{}",
        "../{}=a/{}",
        "{}=.{}",
        "{}=a{k}",
        "i{}=I{}",
        "/{}={}",
    ] {
        assert_has(&sandbox.run(2, &format!(". --layout '{layout}'")).err, "--layout");
    }
}

#[test]
fn filters_add_up_and_exclusions_win() {
    let sandbox = Sandbox::new();
    ["s/a1", "s/a2", "s/b1", "s/c1"].into_iter().for_each(|stem| sandbox.pair(stem, "", ""));
    let listed = sandbox.run(0, "s --filter a --filter b --exclude 2 --list").out;
    assert_eq!(listed, "s/a1.in\ns/b1.in\n");
    assert_has(&sandbox.run(2, "s --exclude s/").err, "no case is left");
}

#[test]
#[cfg(unix)]
fn a_maze_of_links_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.good("30/x");
    sandbox
        .shell(0, "for n in {0..29}; do mkdir $n; ln -s ../$((n+1)) $n/a; cp -P $n/a $n/b; done");
    assert_has(&sandbox.run(2, "0").err, "more than 1000 times");
    assert_eq!(sandbox.verdicts(0, "21").len(), 512);
}

#[test]
fn the_first_case_of_a_layout_with_two_holes_is_not_hidden() {
    let sandbox = Sandbox::new();
    sandbox.run(0, "gen s --count 2 --kind uniform --layout {}.i{}={}.o{}");
    assert_eq!(sandbox.tree("s"), ["case.i1", "case.i2", "case.o1", "case.o2"]);
}
