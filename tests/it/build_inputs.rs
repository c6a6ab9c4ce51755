//! Tests that a run judges exactly one version of a solution, and that trouble during a build is
//! never the solution's fault.

use crate::support::{ERROR, FAILURE, Sandbox, assert_contains, wait_for_exit, wait_until};

#[test]
fn script_that_a_command_names_may_not_change_during_the_run() {
    let sandbox = Sandbox::new();
    sandbox.write_valid_case("x");
    sandbox.write("a.sh", "touch started; wait-for saved; echo 4");
    let judge = sandbox.command("x.in -t 100 -c 'act a.sh'").spawn().unwrap();
    wait_until("the solution has started", || sandbox.exists("started"));

    sandbox.write("a.sh", "echo 5");
    sandbox.write("saved", "");
    assert_contains(&wait_for_exit(ERROR, judge).stderr, "a.sh changed during the run");
}

#[test]
fn rust_errors_and_panics_name_the_users_files() {
    let source = "#[path = \"../lib/part.rs\"]\nmod part;\nfn main() { part::answer(); panic!(); }";
    let Some(sandbox) = Sandbox::with_solution("rustc", "s/a.rs", source) else { return };
    let with_slashes = |text: String| text.replace('\\', "/");

    sandbox.write("lib/part.rs", "pub fn answer() -> u8 { \"4\" }");
    assert_contains(
        &with_slashes(sandbox.run(ERROR, "x.in s/a.rs").stderr),
        "--> s/../lib/part.rs:1:",
    );
    sandbox.write("lib/part.rs", "pub fn answer() {}");
    assert_contains(
        &with_slashes(sandbox.run(FAILURE, "x.in s/a.rs").stdout),
        "panicked at s/a.rs:3:",
    );
}

/// These tests put a shell script in place of the compiler.
#[cfg(unix)]
mod with_a_wrapped_compiler {
    use crate::support::{ERROR, FAILURE, SUCCESS, Sandbox, assert_contains};

    const C_SOURCE: &str =
        "#include <stdio.h>\n#include \"answer\"\nint main() { printf(\"%d\", ANSWER); }";

    /// Puts a script first on PATH that runs `instead` whenever `compiler` is asked to compile, and
    /// otherwise calls the real compiler. `instead` can call that as `compile`.
    fn wrap_compiler(sandbox: &Sandbox, compiler: &str, instead: &str) {
        let real = which::which(compiler).unwrap();
        let script = format!(
            r#"#!/bin/sh
            case " $* " in *" -c "* | *" --emit=link"*) ;; *) exec '{real}' "$@" ;; esac
            compile() {{ '{real}' "$@"; }}
            {instead}
            "#,
            real = real.display()
        );
        sandbox.write_executable(&format!("bin/{compiler}"), &script);
    }

    #[test]
    fn edit_that_is_undone_during_a_build_is_not_in_the_program() {
        let rust_source = r#"fn main() { print!("{}", include!("answer")); }"#;
        for (compiler, name, source, answer_file) in
            [("gcc", "a.c", C_SOURCE, "#define ANSWER N"), ("rustc", "a.rs", rust_source, "N")]
        {
            let Some(sandbox) = Sandbox::with_solution(compiler, name, source) else { continue };
            let with_answer =
                |number: &str| answer_file.strip_suffix('N').unwrap().to_owned() + number;
            sandbox.write("answer", with_answer("5"));
            sandbox.write("edited", with_answer("4"));
            let edit_and_undo =
                r#"mv answer original; cp edited answer; compile "$@"; mv original answer"#;
            wrap_compiler(&sandbox, compiler, &format!("{edit_and_undo}; touch was-edited"));

            // The second run gets its program from the cache.
            for _ in 0..2 {
                assert_eq!(
                    sandbox.verdicts(FAILURE, &format!("x.in {name}")),
                    ["x.in wrong-answer"]
                );
            }
            assert!(sandbox.exists("was-edited"));
            assert_eq!(sandbox.cached_executables().len(), 1, "{name}");
        }
    }

    #[test]
    fn build_is_repeated_elsewhere_if_the_cache_is_deleted_or_full() {
        for trouble in
            [r#"rm -rf "$XDG_CACHE_HOME/snakejudge""#, "echo 'as: No space left on device' >&2"]
        {
            let Some(sandbox) = Sandbox::with_solution("gcc", "a.c", C_SOURCE) else { return };
            sandbox.write("answer", "#define ANSWER 4");
            let only_in_the_cache = format!(
                r#"case "$TMPDIR" in "$XDG_CACHE_HOME"/*) touch failed; {trouble}; exit 1 ;; esac; compile "$@""#
            );
            wrap_compiler(&sandbox, "gcc", &only_in_the_cache);
            sandbox.run(SUCCESS, "x.in a.c");
            assert!(sandbox.exists("failed"), "{trouble}");
        }
    }

    #[test]
    fn full_disk_is_a_judge_error_unless_the_source_only_says_so() {
        let source = "int main() { /* No space left on device */ oops }";
        let Some(sandbox) = Sandbox::with_solution("gcc", "class/b.c", source) else { return };
        let row_verdict = |exit_code| {
            sandbox.run_json(exit_code, "x.in -s class")["solutions"][0]["verdict"].take()
        };
        assert_eq!(row_verdict(FAILURE), "compile-error");

        sandbox.write("class/b.c", "int main() {}");
        wrap_compiler(&sandbox, "gcc", "echo 'as: No space left on device' >&2; exit 1");
        assert_eq!(row_verdict(ERROR), "judge-error");
        assert_contains(
            &sandbox.run(ERROR, "x.in class/b.c").stderr,
            "a reason outside its source",
        );
    }
}
