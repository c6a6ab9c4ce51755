//! No command spoils a file.

use crate::old_support::{BOARD, Sandbox, assert_has};

#[test]
fn fix_leaves_another_problems_files_alone() {
    let sandbox = Sandbox::new();
    sandbox.pair("s/no-board", "1 2 3\n", "007\n");
    sandbox.pair("s/a-graph", "1 1\r\n1 02\r\n2 3\r\n", "3.000000\n");
    sandbox.write("s/lone.out", "+5\n");
    let before = sandbox.files("s");
    sandbox.run(1, "check s --fix");
    assert_eq!(sandbox.files("s"), before);
}

#[test]
fn fix_keeps_hard_links() {
    let sandbox = Sandbox::new();
    sandbox.pair("s/x", BOARD.replace('\n', " \r\n"), "4");
    let link =
        |name: &str| std::fs::hard_link(sandbox.path("s").join(name), sandbox.path(name)).unwrap();
    ["x.in", "x.out"].into_iter().for_each(link);
    sandbox.run(0, "check s --fix");
    assert_eq!([sandbox.read("x.in"), sandbox.read("x.out")], [BOARD, "4\n"]);
}

#[test]
fn a_report_replaces_only_an_earlier_one() {
    let sandbox = Sandbox::new();
    sandbox.good("x");
    sandbox.write("y.in", BOARD);
    #[cfg(unix)]
    sandbox.link("y.out", "answer.xml");
    sandbox.pair("blank", BOARD, "");
    for (name, text) in [("answer.xml", "4\n"), ("part.h", "int a;"), ("sol.xml", "echo 4")] {
        sandbox.write(name, text);
    }
    let before = sandbox.files(".");
    let linked = cfg!(unix).then_some("answer.xml");
    for name in ["x.out", "x.ans", "blank.out", "part.h", "sol.xml"].into_iter().chain(linked) {
        assert_has(&sandbox.run(2, &format!("y.in -c 'act sol.xml' --junit {name}")).err, name);
        sandbox.run(2, &format!("solve x.in --svg {name}"));
    }
    sandbox.run_with(2, &[("GITHUB_STEP_SUMMARY", "x.out")], "check . --format github");
    assert_eq!(sandbox.files("."), before);
    sandbox.write("r", "");
    (0..2).for_each(|_| _ = sandbox.run(0, "x.in --junit r"));
}

#[test]
#[cfg(unix)]
fn bless_leaves_an_output_that_two_cases_share() {
    let sandbox = Sandbox::new();
    let other = crate::old_support::lines("1 1/2 99/50 3");
    sandbox.good("a/1");
    sandbox.write("in/1.in", BOARD);
    sandbox.write("out/1.out", "4\n");
    for name in ["a/2.in", "b/2.in", "input/1.in"] {
        sandbox.write(name, &other);
    }
    sandbox.link("a/2.out", "1.out");
    sandbox.link("b/2.out", "../a/1.out");
    for path in [".", "a/2.in", "b", "input"] {
        assert_has(&sandbox.run(1, &format!("bless {path} --force")).out, "1.in too");
    }
    assert_eq!([sandbox.read("a/1.out"), sandbox.read("out/1.out")], ["4\n"; 2]);
}

#[test]
#[cfg(unix)]
fn a_case_that_becomes_a_pipe_is_unreadable() {
    let sandbox = Sandbox::new();
    ["s/1", "s/2"].into_iter().for_each(|stem| sandbox.good(stem));
    sandbox.write("script", "rm s/2.in; mkfifo s/2.in; echo 4");
    let verdicts = sandbox.verdicts(1, "s -j 1 -c 'sh script'");
    assert_eq!(verdicts, ["s/1.in pass", "s/2.in io-error"]);
}
