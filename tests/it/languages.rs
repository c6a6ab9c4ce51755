//! Tests for building and running solutions with the real toolchains.

use crate::support::{
    ERROR, FAILURE, PYTHON, SUCCESS, Sandbox, assert_contains, has_tool, report_skipped_test,
    solution_source,
};

/// Tests one language from start to end. The right solution `fixture` is saved as `file_name`.
/// It must pass without leaving files beside its source. A syntax error in it, and a missing
/// `tool`, must each give a clear error.
fn assert_language_works(tool: &str, file_name: &str, fixture: &str) {
    if !has_tool(tool) {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write_valid_case("cases/clean");
    // The solution can read this case only if it is given the canonical form.
    sandbox.write_case("cases/pasted", "\u{feff}Sample\r\n1,1\r\n\r\n7\t94\r\n50 10", "2");
    let source = solution_source(fixture);
    let source_path = format!("src/{file_name}");
    let arguments = format!("cases -s '{source_path}' -t 20");

    sandbox.write(&source_path, &source);
    let output = sandbox.run_with_env(SUCCESS, &arguments, &[("LC_ALL", "C")]);
    assert_contains(&output.stdout, "2 passed");
    assert_eq!(sandbox.read_directory("src").len(), 1);

    sandbox.write(&source_path, format!("{source}\n) oops ("));
    let error = sandbox.run(ERROR, &arguments).stderr;
    assert_contains(&error, &format!("{file_name} does not build"));
    let mentions = error.matches(file_name).count();
    assert!(mentions > 1, "the compiler's message should name the user's file:\n{error}");

    let error = sandbox.run_with_env(ERROR, &arguments, &[("PATH", "")]).stderr;
    assert_contains(&error, "` is not on PATH: install");
    // On Windows, Python has several names, which all start with "py".
    let is_windows_python = cfg!(windows) && tool == PYTHON;
    let quoted_tool = if is_windows_python { "`py".to_owned() } else { format!("`{tool}`") };
    assert_contains(&error, &quoted_tool);
}

#[test]
fn c_is_supported() {
    assert_language_works("gcc", "a b.c", "right.c");
}

#[test]
fn cpp_is_supported() {
    assert_language_works("g++", "16928.cpp", "right.c");
}

#[test]
fn java_is_supported() {
    assert_language_works("javac", "16928.java", "right.java");
}

#[test]
fn python_is_supported() {
    assert_language_works(PYTHON, "16928.py", "right.py");
}

#[test]
fn javascript_is_supported() {
    assert_language_works("node", "16928.js", "right.js");
}

#[test]
fn go_is_supported() {
    // Go itself ignores a file whose name starts with `_` or ends with `_test.go`.
    assert_language_works("go", "_뱀 game_test.go", "right.go");
}

#[test]
fn kotlin_is_supported() {
    assert_language_works("kotlinc", "16928.kt", "right.kt");
}

#[test]
fn c_sharp_is_supported() {
    assert_language_works("mcs", "16928.cs", "right.cs");
}

#[test]
fn ruby_is_supported() {
    assert_language_works("ruby", "16928.rb", "right.rb");
}

#[test]
fn rust_is_supported() {
    // This name is not a valid crate name.
    assert_language_works("rustc", "뱀 게임.rs", "right.rs");
}

#[test]
fn java_may_use_most_of_its_memory_limit_in_one_array() {
    let source = "class Main {
        public static void main(String[] args) {
            System.out.println(new byte[380 << 20].length > 0 ? 4 : 0);
        }
    }";
    let Some(sandbox) = Sandbox::with_solution("javac", "Main.java", source) else { return };
    assert_eq!(sandbox.verdicts(SUCCESS, "x.in -s Main.java -m 512 -t 20"), ["x.in pass"]);
}

/// A Java solution that allocates 1,200 MB in all, but keeps only 48 MB at a time.
const JAVA_WITH_GARBAGE: &str = "class Main {
    public static void main(String[] args) {
        int[][] kept = new int[12][];
        for (int turn = 0; turn < 300; turn++) kept[turn % 12] = new int[1 << 20];
        System.out.println(kept.length / 3);
    }
}";

#[test]
fn java_garbage_does_not_count_as_memory_on_a_large_machine() {
    let Some(sandbox) = Sandbox::with_solution("javac", "Main.java", JAVA_WITH_GARBAGE) else {
        return;
    };
    // Java starts with a heap of this size on a machine that has much memory.
    let variables = [("JAVA_TOOL_OPTIONS", "-Xms900m")];
    sandbox.run_with_env(SUCCESS, "x.in -s Main.java -m 200 -t 20", &variables);
}

#[test]
fn runtime_that_cannot_start_is_an_error_with_its_own_message() {
    let Some(sandbox) = Sandbox::with_solution("javac", "Main.java", JAVA_WITH_GARBAGE) else {
        return;
    };
    // snakejudge uses the `java` that is beside `javac`, so both must be in `bin`.
    sandbox.write_wrapper("javac", "javac");
    sandbox.write_program("bin/java", "echo no room for the heap; exit 1");
    assert_contains(&sandbox.run(ERROR, "x.in -s Main.java").stderr, "no room for the heap");
}

/// Returns a Java class whose `main`, on the second line, prints an expression.
fn java_class_that_prints(class_name: &str, expression: &str) -> String {
    format!(
        "import java.util.*; class {class_name} {{ public static void main(String[] args) {{
            System.out.println({expression}); }} }}"
    )
}

#[test]
fn java_uses_helper_classes_in_its_directory_but_not_those_of_another_solution() {
    let source = java_class_that_prints("A", "Part.get()");
    let Some(sandbox) = Sandbox::with_solution("javac", "j/A.java", &source) else { return };

    // `A` uses `Part`, which uses a class in a file of another name. An edit there is noticed.
    sandbox.write("j/Part.java", "public class Part { static int get() { return Deep.N; } }");
    sandbox.write("j/more.java", "class Deep { static int N = 4; }");
    sandbox.run(SUCCESS, "x.in -s j/A.java");
    sandbox.write("j/more.java", "class Deep { static int N = 5; }");
    sandbox.run(FAILURE, "x.in -s j/A.java");

    // A neighbouring class does not hide an imported class of the same name.
    sandbox.write("j/List.java", "class List {}");
    let uses_list = java_class_that_prints("B", "List.of(4).get(0)");
    sandbox.write("j/B.java", uses_list + "class Own { static int N = 4; }");
    sandbox.run(SUCCESS, "x.in -s j/B.java");

    // `Own` is in the file of the solution `B`, so `C` cannot use it.
    sandbox.write("j/C.java", java_class_that_prints("C", "Own.N"));
    assert_contains(&sandbox.run(ERROR, "x.in -s j/C.java").stderr, "j/C.java:2: error");
}

#[test]
fn node_loses_no_output_when_it_exits_at_once() {
    let source = r"process.stdout.write('8\n'.repeat(1e6)); process.exit()";
    let Some(sandbox) = Sandbox::with_solution("node", "a.js", source) else { return };
    sandbox.write_case("x", "", "8\n".repeat(1_000_000));
    sandbox.run(SUCCESS, "x.in --any-problem -t 20 -s a.js");
    sandbox.run(SUCCESS, "x.in --any-problem -t 20 -c 'node a.js'");
}

#[test]
fn pythons_environment_variables_do_not_affect_a_solution() {
    // This prints a readable 4 only if assertions are on and the output is UTF-8.
    let source = "try: assert False\nexcept AssertionError: print(len('뱀'.encode()) + 1)";
    let Some(sandbox) = Sandbox::with_solution(PYTHON, "a.py", source) else { return };
    let variables = [("PYTHONOPTIMIZE", "1"), ("PYTHONIOENCODING", "utf-16")];
    sandbox.run_with_env(SUCCESS, "x.in -s a.py", &variables);
}

#[test]
#[cfg(target_os = "linux")]
fn compiler_works_in_a_small_address_space() {
    let source = solution_source("right.rs");
    let Some(sandbox) = Sandbox::with_solution("rustc", "a.rs", &source) else { return };
    sandbox.run_shell(SUCCESS, "ulimit -v 3500000; $SNAKEJUDGE x.in -s a.rs");
}

#[test]
fn source_that_needs_cpp20_builds_with_a_note() {
    const FIRST_GCC_WITH_CPP20: u32 = 10;
    let source = "#include <bits/stdc++.h>\nint main() { std::cout << std::popcount(15u); }";
    let Some(sandbox) = Sandbox::with_solution("g++", "a.C", source) else { return };
    let version = sandbox.run_tool("g++ -dumpversion").stdout;
    let major_version: u32 = version.trim().split('.').next().unwrap().parse().unwrap();
    if major_version < FIRST_GCC_WITH_CPP20 {
        report_skipped_test("g++ is too old for C++20");
        return;
    }

    assert_contains(&sandbox.run(SUCCESS, "x.in -s a.C").stderr, "a.C needs C++20");
    // A standard that the user chooses is not overridden.
    assert_contains(&sandbox.run(ERROR, "x.in -s a.C --build-flags -std=c++17").stderr, "popcount");

    // The `bits/stdc++.h` that snakejudge supplies for other compilers must cover C++20 too.
    let bits_directory = sandbox.cached_files("bits").remove(0);
    let include_directory = bits_directory.parent().unwrap().display();
    sandbox.run_tool(&format!("g++ -std=c++20 -fsyntax-only -I '{include_directory}' a.C"));
}

#[test]
fn build_flags_reach_the_compiler_and_a_change_to_a_file_that_they_name_rebuilds() {
    let source = r#"#include <stdio.h>
        extern int base;
        int main() { printf("%d", base + OFFSET); }"#;
    let Some(sandbox) = Sandbox::with_solution("gcc", "a.c", source) else { return };
    for (base, offset, exit_code) in [(4, 0, SUCCESS), (4, 1, FAILURE), (3, 1, SUCCESS)] {
        sandbox.write("base.c", format!("int base = {base};"));
        sandbox.run_tool("gcc -c base.c");
        sandbox.run(exit_code, &format!("x.in -s a.c --build-flags '-DOFFSET={offset} base.o'"));
    }
}

#[test]
#[cfg_attr(windows, ignore = "GCC has no sanitizers for Windows")]
fn sanitizer_report_is_a_runtime_error_that_shows_the_start_of_the_report() {
    for (bug, sanitizer_message) in [
        ("int *volatile a = new int[4]; volatile int b = a[n];", "heap-buffer-overflow"),
        ("n = n * 2000000000; n = 4;", "signed integer overflow"),
    ] {
        let source =
            format!("#include <cstdio>\nvolatile int n = 4;\nint main() {{ {bug} puts(\"4\"); }}");
        let Some(sandbox) = Sandbox::with_solution("g++", "a.cpp", &source) else { return };
        sandbox.run(SUCCESS, "x.in -s a.cpp");

        let report = sandbox.run(FAILURE, "x.in -s a.cpp --sanitize").stdout;
        assert_contains(&report, "runtime error");
        assert_contains(&report, sanitizer_message);
        assert_contains(&report, "a.cpp:3");
        // The time limit is tripled, and the rerun command keeps the flag.
        assert_contains(&report, " of 3 s)");
        assert_contains(&report, " --sanitize");
    }
}
