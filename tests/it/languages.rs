//! Building solutions, with the real toolchains.

use crate::old_support::{PYTHON, Sandbox, assert_has, executable, finish, have, project, skip};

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
    assert_has(&err, &format!("{name} does not build"));
    assert!(
        err.matches(name).count() > 1,
        "the compiler's words should name the user's file:\n{err}"
    );
    let missing = finish(2, sandbox.command(&command).env("PATH", "").spawn().unwrap());
    assert_has(&missing.err, "` is not on PATH: install");
    assert_has(&missing.err, &format!("`{}", tool.replace("python", "py").trim_end_matches('3')));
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
    judge(PYTHON, "16928.py", &source("right.py"));
}

#[test]
fn javascript() {
    judge("node", "16928.js", &source("right.js"));
}

#[test]
fn go() {
    judge("go", "_뱀 game_test.go", &source("right.go"));
}

#[test]
fn kotlin() {
    judge("kotlinc", "16928.kt", &source("right.kt"));
}

#[test]
fn c_sharp() {
    judge("mcs", "16928.cs", &source("right.cs"));
}

#[test]
fn ruby() {
    judge("ruby", "16928.rb", &source("right.rb"));
}

#[test]
fn rust() {
    judge("rustc", "뱀 게임.rs", &source("right.rs"));
}

#[test]
fn what_cannot_start_is_exit_2() {
    let sandbox = Sandbox::new();
    sandbox.good("cases/x");
    sandbox.write("a.swift", "");
    let script = executable("script");
    sandbox.write(&script, "#!/no/such/shell\n");
    #[cfg(unix)]
    sandbox.chmod("script", 0o755);
    for (arguments, cause) in [
        ("-s absent.cpp", "cannot find absent.cpp"),
        ("-s a.swift", "[languages.swift]\nbuild = "),
        ("a.swift", "not executable"),
        (&format!("-s {script}"), "cannot run script"),
        ("-c no-such-program", "no-such-program"),
        ("-c ''", "empty"),
        ("-c \"echo '4\"", "cannot split"),
    ] {
        let ran = sandbox.run(2, &format!("{arguments} --format json"));
        assert_has(&ran.err, cause);
        assert_eq!(ran.out, "");
    }
}

#[test]
fn java_may_use_most_of_its_memory_in_one_array() {
    let Some(sandbox) = have("javac").then(Sandbox::new) else { return };
    sandbox.good("x");
    sandbox.write(
        "Main.java",
        "class Main { public static void main(String[] args) {
            System.out.println(new byte[380 << 20].length > 0 ? 4 : 0); } }",
    );
    assert_eq!(sandbox.verdicts(0, "x.in -s Main.java -m 512 -t 20"), ["x.in pass"]);
}

/// A sandbox with the case `x`, whose answer is 4, and this source.
pub fn with_source(tool: &str, name: &str, source: &str) -> Option<Sandbox> {
    let sandbox = have(tool).then(Sandbox::new)?;
    sandbox.good("x");
    sandbox.write(name, source);
    Some(sandbox)
}

const JAVA_GARBAGE: &str = "class Main { public static void main(String[] args) {
    int[][] kept = new int[12][];
    for (int turn = 0; turn < 300; turn++) kept[turn % 12] = new int[1 << 20];
    System.out.println(kept.length / 3); } }";

#[test]
fn java_garbage_is_not_memory_on_a_machine_of_any_size() {
    let Some(sandbox) = with_source("javac", "Main.java", JAVA_GARBAGE) else { return };
    sandbox.run_with(0, &[("JAVA_TOOL_OPTIONS", "-Xms900m")], "x.in -s Main.java -m 200 -t 20");
}

#[test]
fn a_runtime_that_cannot_start_is_exit_2_in_its_own_words() {
    let Some(sandbox) = with_source("javac", "Main.java", JAVA_GARBAGE) else { return };
    sandbox.wrapper("javac", "javac");
    sandbox.actor("bin/java", "echo no room for the heap; exit 1");
    let ran = sandbox.run(2, "x.in -s Main.java");
    assert_has(&ran.err, "no room for the heap");
}

#[test]
fn node_loses_no_output_at_exit() {
    let source = r"process.stdout.write('8\n'.repeat(1e6)); process.exit()";
    let Some(sandbox) = with_source("node", "a.js", source) else { return };
    sandbox.pair("x", "", "8\n".repeat(1_000_000));
    sandbox.run(0, "x.in --any-problem -s a.js");
    sandbox.run(0, "x.in --any-problem -t 9 -c 'node a.js'");
}

#[test]
fn a_languages_own_variables_change_nothing() {
    let source = "try: assert False\nexcept AssertionError: print(len('뱀'.encode()) + 1)";
    let Some(sandbox) = with_source(PYTHON, "a.py", source) else { return };
    sandbox.run_with(0, &[("PYTHONOPTIMIZE", "1"), ("PYTHONIOENCODING", "utf-16")], "x.in -s a.py");
}

#[test]
#[cfg(target_os = "linux")]
fn compilers_work_in_a_small_address_space() {
    let Some(sandbox) = with_source("rustc", "a.rs", &source("right.rs")) else { return };
    sandbox.shell(0, "ulimit -v 3500000; $SJ x.in -s a.rs");
}

#[test]
fn java_finds_a_class_next_door_but_none_of_another_solution() {
    let main = |class: &str, value: &str| {
        format!(
            "import java.util.*; class {class} {{ public static void main(String[] all) {{
            System.out.println({value}); }} }}"
        )
    };
    let Some(sandbox) = with_source("javac", "j/A.java", &main("A", "Part.get()")) else { return };
    sandbox.write("j/Part.java", "public class Part { static int get() { return Deep.N; } }");
    for (answer, exit) in [(4, 0), (5, 1)] {
        sandbox.write("j/more.java", format!("class Deep {{ static int N = {answer}; }}"));
        sandbox.run(exit, "x.in -s j/A.java");
    }
    sandbox.write("j/List.java", "class List {}");
    sandbox.write("j/B.java", main("B", "List.of(4).get(0)") + "class Own { static int N = 4; }");
    sandbox.run(0, "x.in -s j/B.java");
    sandbox.write("j/C.java", main("C", "Own.N"));
    assert_has(&sandbox.run(2, "x.in -s j/C.java").err, "j/C.java:2: error");
}

#[test]
fn newer_cpp_builds_with_a_note() {
    let source = "#include <bits/stdc++.h>\nint main() { std::cout << std::popcount(15u); }";
    let Some(sandbox) = with_source("g++", "a.C", source) else { return };
    let version = sandbox.tool("g++ -dumpversion").out;
    if version.trim().split('.').next().unwrap().parse::<u32>().unwrap() < 10 {
        return skip("g++ is too old for C++20");
    }
    assert_has(&sandbox.run(0, "x.in -s a.C").err, "a.C needs C++20");
    assert_has(&sandbox.run(2, "x.in -s a.C --build-flags -std=c++17").err, "popcount");
    // The header that stands in for GCC's must do as well.
    sandbox.tool(&format!(
        "g++ -std=c++20 -fsyntax-only -I '{}/..' a.C",
        sandbox.cached("bits")[0].display()
    ));
}

#[test]
fn flags_reach_the_compiler_and_what_they_name_is_never_stale() {
    let source = "#include <stdio.h>\nextern int n;\nint main() { printf(\"%d\", n + MORE); }";
    let Some(sandbox) = with_source("gcc", "a.c", source) else { return };
    for (n, more, exit) in [(4, 0, 0), (4, 1, 1), (3, 1, 0)] {
        sandbox.write("n.c", format!("int n = {n};"));
        sandbox.tool("gcc -c n.c");
        sandbox.run(exit, &format!("x.in -s a.c --build-flags '-DMORE={more} n.o'"));
    }
}

#[test]
#[cfg_attr(windows, ignore = "GCC has no sanitizers for Windows")]
fn a_sanitizers_report_is_a_runtime_error_that_shows_its_head() {
    for (fault, words) in [
        ("int *volatile a = new int[4]; volatile int b = a[n];", "heap-buffer-overflow"),
        ("n = n * 2000000000; n = 4;", "signed integer overflow"),
    ] {
        let source = format!(
            "#include <cstdio>\nvolatile int n = 4;\nint main() {{ {fault} puts(\"4\"); }}"
        );
        let Some(sandbox) = with_source("g++", "a.cpp", &source) else { return };
        sandbox.run(0, "x.in -s a.cpp");
        let report = sandbox.run(1, "x.in -s a.cpp --sanitize").out;
        ["runtime error", words, "a.cpp:3", "of 3 s CPU", " --sanitize"]
            .iter()
            .for_each(|it| assert_has(&report, it));
    }
}
