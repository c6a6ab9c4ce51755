//! Finding and pairing case files.

use crate::old_support::{BOARD, Sandbox, assert_has, finish};

#[test]
fn every_layout_pairs_from_the_folder_and_from_either_file() {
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
        for paths in [
            "s".to_owned(),
            "./s/ s".to_owned(),
            format!("'s/{input}'"),
            format!("'s/{output}' 's/{input}'"),
        ] {
            assert_eq!(sandbox.verdicts(0, &paths), [format!("s/{input} pass")], "{paths}");
        }
    }
}

#[test]
fn a_folder_of_inputs_finds_its_sibling_from_inside() {
    let sandbox = Sandbox::new();
    sandbox.write("in/x.in", BOARD);
    sandbox.write("out/x.out", "4\n");
    sandbox.write("out/orphan.out", "4\n");
    assert_eq!(sandbox.verdicts(0, "in"), ["in/x.in pass"]);
    assert_eq!(sandbox.verdicts(1, "."), ["in/x.in pass", "out/orphan.out missing-input"]);
    assert_has(
        &finish(0, sandbox.command(".").current_dir(sandbox.path("in")).spawn().unwrap()).out,
        "1 passed",
    );
}

#[test]
fn ans_outranks_out_and_beside_outranks_a_sibling() {
    let sandbox = Sandbox::new();
    sandbox.pair("s/in/x", BOARD, "5\n");
    sandbox.write("s/in/x.ans", "4\n");
    sandbox.write("s/out/x.ans", "6\n");
    assert_eq!(sandbox.verdicts(0, "s"), ["s/in/x.in pass"]);
}

#[test]
fn what_is_no_case_is_skipped() {
    let sandbox = Sandbox::new();
    sandbox.good("s/x");
    for junk in
        ["s/.git/x.in", "s/._x.in", "s/__MACOSX/x.in", "s/notes.txt", "s/inputs.txt", "s/a.out"]
    {
        sandbox.write(junk, b"\x7fELF");
    }
    assert_eq!(sandbox.verdicts(0, "s"), ["s/x.in pass"]);
}

#[test]
#[cfg(unix)]
fn links_are_followed_unless_they_lead_nowhere() {
    let sandbox = Sandbox::new();
    sandbox.good("real/x");
    std::fs::create_dir(sandbox.path("s")).unwrap();
    for (name, target) in [
        ("s/linked", "../real"),
        ("s/loop", "."),
        ("s/.lock", "nowhere"),
        ("s/notes.md", "nowhere"),
        ("s/self", "self"),
    ] {
        sandbox.link(name, target);
    }
    assert_eq!(sandbox.verdicts(0, "s"), ["s/linked/x.in pass"]);
    assert_has(&sandbox.run(0, "s").err, "skipped s/loop");
}

#[test]
#[cfg(unix)]
fn a_broken_case_fails_and_the_run_goes_on() {
    let sandbox = Sandbox::new();
    sandbox.good("s/sound");
    ["dangling", "device", "huge", "pipe"]
        .iter()
        .for_each(|stem| sandbox.write(format!("s/{stem}.out"), "4\n"));
    sandbox.link("s/dangling.in", "nowhere");
    sandbox.link("s/device.in", "/dev/zero");
    sandbox.link("s/more-cases", "nowhere");
    sandbox.write("s/huge.in", BOARD.to_owned() + &" ".repeat(1 << 20));
    sandbox.pair("s/largest", BOARD.to_owned() + &" ".repeat((1 << 20) - BOARD.len()), "4");
    sandbox.shell(0, "mkfifo s/pipe.in");
    let broken = [
        "s/dangling.in io-error",
        "s/device.in io-error",
        "s/huge.in io-error",
        "s/largest.in pass",
        "s/more-cases io-error",
        "s/pipe.in io-error",
        "s/sound.in pass",
    ];
    assert_eq!(sandbox.verdicts(1, "s"), broken);
    assert_eq!(sandbox.verdicts(1, "s/pipe.in s/dangling.in"), [broken[0], broken[5]]);
}

#[test]
fn nothing_to_judge_is_exit_2() {
    let sandbox = Sandbox::new();
    sandbox.write("empty/notes.txt", "");
    sandbox.good("s/x");
    for command in ["run", "check", "bless", "grade"] {
        assert_has(&sandbox.run(2, &format!("{command} empty")).err, "no cases in empty");
        assert_has(&sandbox.run(2, &format!("{command} s absent")).err, "cannot find absent");
    }
    assert_eq!(sandbox.run(0, "run s empty s").err, "warning: skipped empty: it holds no cases\n");
}

#[test]
#[cfg(unix)]
fn a_low_limit_on_open_files_costs_no_case() {
    let sandbox = Sandbox::new();
    (0..600)
        .for_each(|number| sandbox.good(&format!("s/{}{number}", "deeper/".repeat(number / 20))));
    assert_has(&sandbox.shell(0, "ulimit -n 16; $SJ s -j 64").out, "600 passed");
    assert_has(
        &sandbox.shell(0, "ulimit -n 24; $SJ s -j 64 --filter 9.in -c 'echo 4'").out,
        "60 passed",
    );
}

#[test]
fn numbers_that_only_look_alike_are_not_partners() {
    let sandbox = Sandbox::new();
    for (input, output) in [("01", "1"), ("1234567890123456", "1234567890123457")] {
        sandbox.write(format!("s/{input}.in"), BOARD);
        sandbox.write(format!("s/{output}.out"), "4\n");
    }
    assert_eq!(sandbox.json(1, "s")["summary"]["failed"], 4);
}
