//! The build cache: never stale, and never the cause of a verdict.

use std::fs::{self, File};
use std::io;
#[cfg(unix)]
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::{Duration, SystemTime};

use crate::languages::{source, with_source};
use crate::old_support::{Sandbox, assert_has, finish, have};

#[test]
fn a_build_is_reused_until_a_file_that_it_includes_changes() {
    for (tool, main, code, part, answer) in [
        (
            "g++",
            "a.cpp",
            "#include <cerrno>\n#include <cstdio>\n#include \"a part.h\"\nint main() { printf(\"%d\", N); }",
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
                assert_eq!(sandbox.builds().len(), builds);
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
    assert_eq!(sandbox.builds().len(), 1);

    sandbox.wrapper("gcc", "gcc");
    sandbox.run(0, "-s a.c");
    assert_eq!(sandbox.builds().len(), 2);
    sandbox.run_with(0, &[("XDG_CACHE_HOME", sandbox.path("a.c").to_str().unwrap())], "-s a.c");
}

#[test]
fn a_damaged_build_is_replaced() {
    let Some(sandbox) = with_source("gcc", "a.c", &source("right.c")) else { return };
    sandbox.run(0, "x.in -s a.c");
    let build = sandbox.builds().remove(0);
    let damages: &[fn(&Path) -> io::Result<()>] = &[
        |build| File::options().write(true).open(build)?.set_len(5000),
        |build| fs::rename(build, build.with_file_name("litter")),
        |build| fs::remove_file(build.with_file_name("checksum")).and(fs::remove_file(build)),
        #[cfg(unix)]
        |build| fs::set_permissions(build, PermissionsExt::from_mode(0o644)),
    ];
    for damage in damages {
        damage(&build).unwrap();
        sandbox.run(0, "x.in -s a.c");
        assert!(build.exists() && !build.with_file_name("litter").exists());
    }
    #[cfg(unix)]
    assert_eq!(
        build.ancestors().nth(2).unwrap().metadata().unwrap().permissions().mode() & 0o777,
        0o700
    );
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
    sandbox.run_with(
        0,
        &[("XDG_CACHE_HOME", sandbox.path("a:b").to_str().unwrap())],
        "x.in -s Main.java",
    );
}

#[test]
fn what_a_build_reads_on_the_side_is_never_stale() {
    let rust = r#"fn main() { print!("{}", option_env!("ANSWER").unwrap_or_default()) }"#;
    let c = r#"#include <stdio.h>
        __asm__(".data\nanswer: .incbin \"answer\"\n.byte 0\n.text");
        extern char answer[] __asm__("answer"); int main() { puts(answer); }"#;
    for (tool, name, source) in [("rustc", "a.rs", rust), ("gcc", "a.c", c)] {
        let Some(sandbox) = with_source(tool, name, source) else { continue };
        for (answer, exit) in [(4, 0), (5, 1)] {
            sandbox.write("answer", answer.to_string());
            sandbox.run_with(exit, &[("ANSWER", &answer.to_string())], &format!("x.in -s {name}"));
        }
    }
}

#[test]
fn the_cache_stays_within_its_size() {
    let Some(sandbox) = with_source("gcc", "a.c", &source("right.c")) else { return };
    sandbox.run(0, "x.in a.c");
    let cache = sandbox.builds()[0].ancestors().nth(2).unwrap().to_owned();
    let entries = [
        ("000000000000000a", 800, 0),
        ("000000000000000b", 9, 400),
        ("000000000000000c", 2, 400),
        ("000000000000000d", 0, 400),
        ("the user's own", 800, 0),
    ];
    for (name, hours, megabytes) in entries {
        fs::create_dir(cache.join(name)).unwrap();
        let seal = File::create(cache.join(name).join("checksum")).unwrap();
        seal.set_len(megabytes << 20).unwrap();
        seal.set_modified(SystemTime::now() - Duration::from_secs(hours * 3600)).unwrap();
    }
    sandbox.run(0, "x.in a.c --build-flags -DMORE");
    assert_eq!(entries.map(|it| cache.join(it.0).exists()), [false, false, true, true, true]);
}

/// The compiler's `bits/stdc++.h` is a small one here, which can be changed and is quick to compile.
#[test]
#[cfg(target_os = "linux")]
fn a_precompiled_header_never_changes_what_a_program_means() {
    const MAIN: &str =
        "#include <bits/stdc++.h>\n#include <bits/stdc++.h>\nint main() { printf(\"%d\", N); }";
    let Some(sandbox) = with_source("g++", "a.cpp", MAIN) else { return };
    let (compiler, [first, second]) =
        (which::which("g++").unwrap(), ["first", "second"].map(|it| sandbox.path(it)));
    let [compiler, first, second] = [&compiler, &first, &second].map(|path| path.display());
    sandbox
        .actor("bin/g++", &format!("run '{compiler}' -isystem '{first}' -isystem '{second}' $@"));
    sandbox.write("second/bits/stdc++.h", "#include <cstdio>\n#include <deep/n.h>");
    sandbox.write("first/deep/other.h", "");
    let header = |name, n| sandbox.write(name, format!("#ifndef N\n#define N {n}\n#endif\n"));
    header("second/deep/n.h", "4");
    let made =
        |exit, flags| sandbox.run(exit, &format!("x.in a.cpp {flags}")).err.contains("precompiled");
    assert_eq!([(); 4].map(|()| made(0, "")), [false, false, true, false]);

    assert!(!made(1, "--build-flags -DN=5"));
    sandbox.write("a.cpp", format!("#define N 5\n{MAIN}"));
    assert!(!made(1, ""));
    sandbox.write("a.cpp", MAIN);
    header("second/deep/n.h", "55");
    assert!(made(1, ""));
    header("first/deep/n.h", "4");
    assert!(made(0, ""));
    fs::write(&sandbox.cached("bits/stdc++.h.gch")[0], "damaged").unwrap();
    made(0, "");
}
