//! Building solutions, with the real toolchains.

use crate::support::{Sandbox, assert_has, finish, have, project};

pub fn source(name: &str) -> String {
    std::fs::read_to_string(project(&format!("tests/solutions/{name}"))).unwrap()
}

/// A right solution passes and leaves its folder alone; one that does not compile shows why.
fn judge(tool: &str, name: &str, right: &str) {
    if !have(tool) {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.good("cases/clean");
    sandbox.pair("cases/pasted", "\u{feff}Sample\r\n1,1\r\n\r\n7\t94\r\n50 10", "2");
    sandbox.write(format!("src/{name}"), right);
    let command = format!("-s 'src/{name}' -t 20");
    assert_has(
        &finish(0, sandbox.command(&command).env("LC_ALL", "C").spawn().unwrap()).out,
        "2 passed",
    );
    assert_eq!(sandbox.files("src").len(), 1);

    sandbox.write(format!("src/{name}"), format!("{right}\n) oops ("));
    let err = sandbox.run(2, &command).err;
    assert_has(&err, "oops");
    assert!(
        err.matches(name).count() > 1,
        "the compiler's words should name the user's file:\n{err}"
    );
    let missing = finish(2, sandbox.command(&command).env("PATH", "").spawn().unwrap());
    assert_has(&missing.err, &format!("`{tool}` is not on PATH: install"));
}

#[test]
fn c() {
    judge("gcc", "a b.c", &source("right.c"));
}

#[test]
fn cpp() {
    judge("g++", "16928.cpp", &source("right.c"));
}

#[test]
fn java() {
    judge("javac", "16928.java", &source("right.java"));
}

#[test]
fn python() {
    judge("python3", "16928.py", &source("right.py"));
}

#[test]
fn javascript() {
    judge("node", "16928.js", &source("right.js"));
}

#[test]
fn rust() {
    let right = r#"fn main() {
        let board = std::io::read_to_string(std::io::stdin()).unwrap();
        println!("{}", 2 * board.lines().count() - 4);
    }"#;
    judge("rustc", "뱀 게임.rs", right);
}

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

    sandbox.shell(0, "mkdir bin; printf '#!/bin/sh\\nexec %s \"$@\"' $(command -v gcc) > bin/gcc; chmod +x bin/gcc");
    sandbox.shell(0, "PATH=$PWD/bin:$PATH $SJ -s a.c");
    assert_eq!(sandbox.builds_cached(), 2);
    sandbox.shell(0, "XDG_CACHE_HOME=$PWD/a.c $SJ -s a.c");
}

#[test]
fn what_cannot_start_is_exit_2() {
    let sandbox = Sandbox::new();
    sandbox.good("cases/x");
    sandbox.write("a.go", "");
    sandbox.write("script", "#!/no/such/shell\n");
    sandbox.chmod("script", 0o755);
    for (arguments, cause) in [
        ("-s absent.cpp", "cannot find absent.cpp"),
        ("-s a.go", "not executable"),
        ("-s script", "cannot run ./script"),
        ("-c no-such-program", "no-such-program"),
        ("-c ''", "empty"),
        ("-c \"echo '4\"", "cannot split"),
    ] {
        let ran = sandbox.run(2, &format!("{arguments} --format json"));
        assert_has(&ran.err, cause);
        assert_eq!(ran.out, "");
    }
}
