//! Tests for behaviour that only Windows has: its paths, its quoting and its tools.
#![cfg(windows)]

use std::os::windows::process::CommandExt;
use std::path;

use crate::support::{
    BOARD, ELF_HEADER, ERROR, FAILURE, PYTHON, SNAKEJUDGE, SUCCESS, Sandbox, assert_contains,
    run_to_exit,
};

#[test]
fn wildcards_are_expanded_but_brackets_are_literal() {
    let sandbox = Sandbox::new();
    for stem in ["s/1", "s/[1]", "s/22", "s/.hidden"] {
        sandbox.write_valid_case(stem);
    }
    assert_eq!(sandbox.verdicts(SUCCESS, r"'S\?.IN'"), ["s/1.in pass"]);
    assert_eq!(sandbox.verdicts(SUCCESS, "s/[1]*"), ["s/[1].in pass"]);
    assert_eq!(sandbox.verdicts(SUCCESS, "*/*.in").len(), 3);
    assert_contains(&sandbox.run(ERROR, "s/*.txt").stderr, "named `s/*.txt`");
}

#[test]
fn case_has_one_name_whatever_the_capitals_and_separators_in_its_path() {
    let sandbox = Sandbox::new();
    sandbox.write_valid_case("Sets/é/a");
    for paths in [r"'sets\É\A.IN'", r"SETS '.\Sets\é' sets/é/A.out", r"Sets --filter 'é\a'"] {
        assert_eq!(sandbox.verdicts(SUCCESS, paths), ["Sets/é/a.in pass"], "{paths}");
    }

    // Another spelling does not get around the protection of a compiled program.
    sandbox.write("Sets/é/a.out", ELF_HEADER);
    sandbox.run(FAILURE, "bless sets/é/A.IN --force");
    assert_eq!(sandbox.read("Sets/é/a.out"), ELF_HEADER);
}

#[test]
fn long_path_is_read_and_written_with_or_without_the_verbatim_prefix() {
    let sandbox = Sandbox::new();
    // This is longer than the traditional limit of 260 characters.
    let directory = vec!["long".repeat(20); 4].join("/");
    sandbox.write(format!("{directory}/x.in"), BOARD.trim());
    let verbatim = format!(r"\\?\{}", sandbox.path(&directory).display()).replace('/', r"\");

    sandbox.run(SUCCESS, &format!("bless '{verbatim}'"));
    sandbox.run(SUCCESS, &format!("check --fix --strict {directory}"));
    sandbox.run(SUCCESS, &format!(r"'{verbatim}\*.in' --junit {directory}/r.xml --json NUL"));
    assert_eq!(sandbox.list_files(&directory), ["r.xml", "x.in", "x.out"]);
}

#[test]
fn command_keeps_its_backslashes_and_needs_no_exe_extension() {
    let sandbox = Sandbox::new();
    sandbox.write_valid_case("x");

    sandbox.write_program("my tools/four", "echo 4");
    sandbox.run(SUCCESS, r#"x.in -c '"my tools\four"' -t 20"#);

    sandbox.write_program("here", "echo 4");
    sandbox.run(SUCCESS, "x.in -c here -t 20");

    sandbox.write("my tools/a.bat", "@echo 4\r\n");
    sandbox.run(SUCCESS, r"x.in -s 'my tools\a.bat' -t 20");
}

#[test]
fn rerun_command_works_in_cmd() {
    let snakejudge = path::absolute(SNAKEJUDGE).unwrap();
    for stem in ["-x", "it's a & b (2)", "뱀^=1;2"] {
        let sandbox = Sandbox::new();
        sandbox.write_valid_case(stem);
        let first_run = sandbox.run(FAILURE, r#". -c 'echo "5"' -t 20"#);

        // With `/s`, cmd removes only the outermost pair of quotes.
        let arguments = first_run.rerun_arguments();
        let command_line = format!(r#"/d /s /c ""{}" {arguments}""#, snakejudge.display());
        let second_run = run_to_exit(FAILURE, sandbox.command_for("cmd").raw_arg(command_line));
        assert_eq!(second_run.rerun_arguments(), arguments);
    }
}

#[test]
fn single_quotes_that_cmd_leaves_around_a_layout_are_ignored() {
    let sandbox = Sandbox::new();
    sandbox.write("I.1", BOARD);
    sandbox.write("O.1", "4");
    assert_eq!(sandbox.verdicts(SUCCESS, r#". --layout "'I.{}=O.{}'""#), ["I.1 pass"]);
}

#[test]
fn py_launcher_is_preferred_and_crlf_matches_lf_in_an_exact_comparison() {
    let Some(sandbox) = Sandbox::with_solution(PYTHON, "a.py", "print(4)") else { return };
    sandbox.write_wrapper("py", PYTHON);
    // These stand in for the Microsoft Store aliases, which fail instead of running Python.
    for alias in ["bin/python", "bin/python3"] {
        sandbox.write_program(alias, "exit 49");
    }
    sandbox.run(SUCCESS, "x.in a.py --compare exact");

    // A second carriage return is a real difference.
    sandbox.write("a.py", r"print('4\r')");
    sandbox.run(FAILURE, "x.in a.py --compare exact");
}

#[test]
fn build_cache_is_in_the_local_application_data_directory() {
    let source = "#include <stdio.h>\nint main() { puts(\"4\"); }";
    let Some(sandbox) = Sandbox::with_solution("gcc", "a.c", source) else { return };
    let mut command = sandbox.command("x.in a.c");
    command.env("XDG_CACHE_HOME", "").env("LOCALAPPDATA", sandbox.path("local"));
    run_to_exit(SUCCESS, &mut command);

    let cached_files = sandbox.list_files("local/snakejudge");
    assert!(cached_files.iter().any(|name| name.ends_with("/solution.exe")), "{cached_files:?}");
}

#[test]
fn stack_overflow_is_named() {
    let source = "#include <windows.h>
        int main() { RaiseException(EXCEPTION_STACK_OVERFLOW, 1, 0, 0); }";
    let Some(sandbox) = Sandbox::with_solution("gcc", "a.c", source) else { return };
    let report = sandbox.run(FAILURE, "x.in a.c -t 20").stdout;
    assert_contains(&report, "crashed: stack overflow (0xC00000FD)");
}
