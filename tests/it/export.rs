//! `export`.

use crate::archives::zip;
use crate::hackerrank::TWO;
use crate::old_support::{BOARD, Sandbox, assert_has, lines};

#[test]
fn copies_are_clean_and_keep_their_groups() {
    let sandbox = Sandbox::new();
    sandbox.pair("s/a/x", format!("\u{feff}Mine\r\n{}", BOARD.replace('\n', " # why\r\n")), "04");
    sandbox.pair("s/two", lines(TWO), "4 -1");
    for (input, output) in
        [("a/X.in.txt", "a/X.out.txt"), ("b/in/p.txt", "b/out/p.txt"), ("q.in.1", "q.out.1")]
    {
        sandbox.write(format!("s/{input}"), BOARD);
        sandbox.write(format!("s/{output}"), "4");
    }
    assert_eq!(sandbox.run(0, "export s --to t --ans").out, "wrote 6 cases to t\n");
    let stems = ["a/X", "a/x-2", "b/p", "q-1", "two-1", "two-2"];
    assert_eq!(sandbox.tree("t").join(" "), stems.map(|it| format!("{it}.ans {it}.in")).join(" "));
    assert_eq!(
        ["a/x-2.in", "a/x-2.ans", "two-1.in"].map(|it| sandbox.read(&format!("t/{it}"))),
        [BOARD, "4\n", BOARD]
    );

    sandbox.run(0, "export s/a s/b --to new/t.zip");
    assert_eq!(
        sandbox.run(0, "new/t.zip --list").out,
        ["a/X", "a/x-2", "b/p"].map(|it| format!("new/t.zip/{it}.in\n")).concat()
    );
    sandbox.run(0, "export builtin: --to shipped");
    assert!(sandbox.path("shipped/basics/one-ladder.in").exists());
    for taken in ["t", "new/t.zip", "s/two.in"] {
        assert_has(&sandbox.run(2, &format!("export s --to {taken}")).err, "there already");
    }
}

#[test]
fn an_error_or_a_full_disk_leaves_nothing() {
    let sandbox = Sandbox::new();
    sandbox.pair("s/a", "1\n", "1\n");
    sandbox.pair("s/b/large", "x".repeat(5000), "");
    assert_has(&sandbox.run(1, "export s --to t").out, "nothing was written");
    #[cfg(unix)]
    sandbox.shell(2, "ulimit -f 2; $SJ export s --any-problem --to t/u");
    assert!(!sandbox.path("t").exists());
}

#[test]
fn another_problem_keeps_all_but_its_encoding_and_line_ends() {
    let sandbox = Sandbox::new();
    sandbox.pair("s/x", b"\xb9\xec  007 # x\r\n\r\n", "\u{feff}3.0\r1");
    sandbox.run(0, "export s/x.in --any-problem --to t");
    assert_eq!([sandbox.read("t/x.in"), sandbox.read("t/x.out")], ["뱀  007 # x\n\n", "3.0\n1"]);
}

#[test]
fn no_name_in_an_archive_leads_out_of_the_destination() {
    let sandbox = Sandbox::new();
    let names = ["../../up", "C:\\drive", "/root", "a\\..\\..\\b", "Con"]
        .map(|it| [format!("{it}.in"), format!("{it}.out")]);
    let members = names.iter().flat_map(|[input, output]| {
        [(input.as_bytes(), BOARD.as_bytes()), (output.as_bytes(), b"4")]
    });
    sandbox.write("t.zip", zip(&members.collect::<Vec<_>>()));
    sandbox.run(0, "export t.zip --to a/b/c");
    let mut outside = sandbox.tree("");
    outside.retain(|name| !name.starts_with("a/b/c/"));
    assert_eq!(outside, ["t.zip"]);
    assert_eq!(sandbox.verdicts(0, "a").len(), 5);
    assert!(sandbox.path("a/b/c/case-Con.in").exists());
}
