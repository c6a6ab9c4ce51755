//! Tests that GCC and Clang both accept the C and C++ that the original judge accepts, and that a
//! failed build names its cause.

use crate::support::{ERROR, FAILURE, SUCCESS, Sandbox, assert_contains, has_tool};

/// Runs `test` in a sandbox that has the solution `name`, once with GCC and once with Clang.
fn with_each_compiler(name: &str, source: &str, test: impl Fn(&Sandbox)) {
    let Some(sandbox) = Sandbox::with_solution("g++", name, source) else { return };
    test(&sandbox);
    if cfg!(unix) && has_tool("clang") {
        sandbox.write_wrapper("gcc", "clang");
        sandbox.write_wrapper("g++", "clang++");
        test(&sandbox);
    }
}

#[test]
fn old_style_c_builds() {
    let source = r#"
        compare(int *a, int *b) { return *a - *b; }
        nothing() { return; }
        #include <stdlib.h>
        main() {
            char line[99];
            int numbers[] = {9, 4};
            gets(line);
            qsort(numbers, 2, sizeof(int), compare);
            printf("%d", abs(numbers[0]));
        }"#;
    with_each_compiler("a.c", source, |sandbox| drop(sandbox.run(SUCCESS, "x.in a.c")));
}

#[test]
fn old_style_cpp_builds() {
    let source = r#"#include <cstdio>
        int main() {
            register long long four = 4;
            int narrowed[] = {four};
            printf("%d", narrowed[0]);
        }"#;
    with_each_compiler("a.cpp", source, |sandbox| drop(sandbox.run(SUCCESS, "x.in a.cpp")));
}

#[cfg(target_os = "linux")]
#[test]
fn program_that_only_the_static_link_rejects_runs_with_a_note() {
    let source =
        "int puts(const char *);\nint free[100];\nint main() { puts(\"4\"); return free[1]; }";
    with_each_compiler("a.c", source, |sandbox| {
        // The second run gets its program from the cache.
        for _ in 0..2 {
            assert_contains(
                &sandbox.run(SUCCESS, "x.in a.c").stderr,
                "cannot be linked statically",
            );
        }
    });
}

#[test]
fn table_shows_the_cause_of_a_link_error() {
    let source = "int undefined_function(void);\nint main() { return undefined_function(); }";
    with_each_compiler("class/a.c", source, |sandbox| {
        let cause =
            if cfg!(target_os = "macos") { "Undefined symbols" } else { "undefined_function" };
        assert_contains(&sandbox.run(FAILURE, "x.in -s class").stdout, cause);
    });
}

#[test]
fn compile_error_has_its_position_in_the_users_file() {
    let source = "#define LONG_EXPRESSION (1 + 1 + 1 + 1)\nint main() { return LONG_EXPRESSION   +   oops; }";
    with_each_compiler("a.c", source, |sandbox| {
        assert_contains(&sandbox.run(ERROR, "x.in a.c").stderr, "a.c:2:43: error");
    });
}

// The GCC that the tests use on Windows is too old to have this warning.
#[cfg(unix)]
#[test]
fn warning_about_the_layout_of_the_source_can_be_made_an_error() {
    let source = r#"#include <stdio.h>
        int main(int count, char **words) {
            if (count)
                puts("4");
                return 0;
        }"#;
    with_each_compiler("a.c", source, |sandbox| {
        sandbox.run(SUCCESS, "x.in a.c --build-flags -Wall");
        let error = sandbox.run(ERROR, "x.in a.c --build-flags '-Wall -Werror'").stderr;
        assert_contains(&error, "misleading-indentation");
    });
}

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
#[test]
fn target_pragma_defines_its_macros_in_c() {
    let source = r#"#include <stdio.h>
        #pragma GCC target("sse4.2")
        #ifdef __SSE4_2__
        int main() { puts("4"); }
        #endif"#;
    let Some(sandbox) = Sandbox::with_solution("gcc", "a.c", source) else { return };
    sandbox.run(SUCCESS, "x.in a.c");
}

#[test]
fn testlib_is_found_where_its_users_keep_it_and_its_absence_is_explained() {
    const VALIDATOR: &str = "#include \"testlib.h\"\nint main() { return EXIT_CODE; }\n";
    let Some(sandbox) = Sandbox::with_solution("g++", "a/b/valid.cpp", VALIDATOR) else { return };
    let check = "check x.in --validator a/b/valid.cpp";
    assert_contains(&sandbox.run(ERROR, check).stderr, "testlib.h is missing: download it");

    // Each of these places is nearer to the source than the one before it.
    for (directory, exit_code) in
        [("third_party/testlib", SUCCESS), ("a/files", FAILURE), ("a/b", SUCCESS)]
    {
        sandbox.write(format!("{directory}/testlib.h"), format!("#define EXIT_CODE {exit_code}\n"));
        sandbox.run(exit_code, check);
    }
}

// The GCC that the tests use on Windows is too old for C++20.
#[cfg(unix)]
#[test]
fn source_that_needs_a_newer_standard_is_not_compiled_again() {
    const SOURCE: &str = "#include <cstdio>\nconsteval int four() { return 4; }\n\
                          int main() { printf(\"%d\", four()); }\n";
    let Some(sandbox) = Sandbox::with_solution("g++", "a.cpp", SOURCE) else { return };
    let compiler = which::which("g++").unwrap();
    let wrapper = format!(
        "echo $1 $2 $3 $4 $5 $6 $7 > '{log}'; if-contains '{log}' cpp-output touch '{marker}'; run '{}' $@",
        compiler.display(),
        log = sandbox.path("arguments").display(),
        marker = sandbox.path("compiled").display(),
    );
    sandbox.write_program("bin/g++", &wrapper);

    for is_compiled in [true, false] {
        assert_contains(&sandbox.run(SUCCESS, "x.in a.cpp").stderr, "a.cpp needs C++20");
        assert_eq!(std::fs::remove_file(sandbox.path("compiled")).is_ok(), is_compiled);
    }
}
