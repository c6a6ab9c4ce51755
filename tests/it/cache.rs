//! The build cache: never stale, and never the cause of a verdict.

use crate::languages::{source, with_source};
use crate::support::{Sandbox, assert_has, finish, have};

#[test]
fn a_build_is_reused_until_a_file_that_it_includes_changes() {
    for (tool, main, code, part, answer) in [
        (
            "g++",
            "a.cpp",
            "#include <cstdio>\n#include \"a part.h\"\nint main() { printf(\"%d\", N); }",
            "a part.h",
            "#define N ",
        ),
        (
            "rustc",
            "a.rs",
            "fn main() { print!(\"{}\", include!(\"a part.txt\")); }",
            "a part.txt",
            "",
        ),
    ] {
        if have(tool) {
            let sandbox = Sandbox::new();
            sandbox.good("cases/x");
            sandbox.write(main, code);
            for (number, exit, builds) in [(4, 0, 1), (4, 0, 1), (5, 1, 2), (4, 0, 2)] {
                sandbox.write(part, format!("{answer}{number}\n"));
                sandbox.run(exit, &format!("-s {main}"));
                assert_eq!(sandbox.builds_cached(), builds);
            }
        }
    }
}

#[test]
fn the_cache_survives_two_runs_at_once_a_new_compiler_and_having_no_home() {
    if !have("gcc") {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.good("cases/x");
    sandbox.write("a.c", source("right.c"));
    for run in [(); 3].map(|()| sandbox.command("-s a.c").spawn().unwrap()) {
        finish(0, run);
    }
    assert_eq!(sandbox.builds_cached(), 1);

    sandbox.shell(0, r#"mkdir bin; printf '#!/bin/sh\nexec %s "$@"' $(which gcc) > bin/gcc"#);
    sandbox.chmod("bin/gcc", 0o755);
    sandbox.shell(0, "PATH=$PWD/bin:$PATH $SJ -s a.c");
    assert_eq!(sandbox.builds_cached(), 2);
    sandbox.shell(0, "XDG_CACHE_HOME=$PWD/a.c $SJ -s a.c");
}

#[test]
fn a_damaged_build_is_replaced() {
    let Some(sandbox) = with_source("gcc", "a.c", &source("right.c")) else { return };
    let entry = "cd $XDG_CACHE_HOME/snakejudge/*";
    let listing = || sandbox.shell(0, &format!("{entry}; stat -c '%n %s %a' .. *")).out;
    sandbox.run(0, "x.in -s a.c");
    let whole = listing();
    assert!(whole.lines().next().unwrap().ends_with(" 700"), "{whole}");
    for damage in ["truncate -s 5000 solution", "mv solution litter", "chmod -x solution", "rm *"] {
        sandbox.shell(0, &format!("{entry} && {damage}"));
        sandbox.run(0, "x.in -s a.c");
        assert_eq!(listing(), whole, "{damage}");
    }
}

#[test]
fn java_is_not_blamed_for_its_classes() {
    let source = r#"class Main { static class Four { static int get() { return 4; } }
        public static void main(String[] args) throws Exception {
            if (new java.io.File("clean").delete())
                new java.io.File(System.getProperty("java.class.path"), "Main$Four.class").delete();
            System.out.println(Four.get()); } }"#;
    let Some(sandbox) = with_source("javac", "Main.java", source) else { return };
    sandbox.write("clean", "");
    assert_has(&sandbox.run(2, "x.in -s Main.java").err, "deleted during the run");
    sandbox.run(0, "x.in -s Main.java");
    sandbox.shell(0, "XDG_CACHE_HOME=$PWD/a:b $SJ x.in -s Main.java");
}

#[test]
fn what_a_build_reads_on_the_side_is_never_stale() {
    let rust = r#"fn main() { print!("{}", option_env!("ANSWER").unwrap_or_default()) }"#;
    let c = r#"#include <stdio.h>
        __asm__(".data; answer: .incbin \"answer\"; .byte 0; .text");
        extern char answer[]; int main() { puts(answer); }"#;
    for (tool, name, source) in [("rustc", "a.rs", rust), ("gcc", "a.c", c)] {
        let Some(sandbox) = with_source(tool, name, source) else { continue };
        for (answer, exit) in [(4, 0), (5, 1)] {
            sandbox.write("answer", answer.to_string());
            sandbox.shell(exit, &format!("ANSWER={answer} $SJ x.in -s {name}"));
        }
    }
}
