//! The habits of Windows.
#![cfg(windows)]

use std::os::windows::process::CommandExt;

use crate::languages::with_source;
use crate::old_support::{BINARY, BOARD, PYTHON, Sandbox, assert_has, finish};

#[test]
fn wildcards_are_expanded_and_brackets_are_none() {
    let sandbox = Sandbox::new();
    ["s/1", "s/[1]", "s/22", "s/.hidden"].into_iter().for_each(|stem| sandbox.good(stem));
    assert_eq!(sandbox.verdicts(0, r"'S\?.IN'"), ["s/1.in pass"]);
    assert_eq!(sandbox.verdicts(0, "s/[1]*"), ["s/[1].in pass"]);
    assert_eq!(sandbox.verdicts(0, "*/*.in").len(), 3);
    assert_has(&sandbox.run(2, "s/*.txt").err, "cannot find s/*.txt");
}

#[test]
fn a_case_has_one_name_in_any_spelling() {
    let sandbox = Sandbox::new();
    sandbox.good("Sets/é/a");
    for paths in [r"'sets\É\A.IN'", r"SETS '.\Sets\é' sets/é/A.out", r"Sets --filter 'é\a'"] {
        assert_eq!(sandbox.verdicts(0, paths), ["Sets/é/a.in pass"], "{paths}");
    }
    sandbox.write("Sets/é/a.out", "\x7fELF");
    sandbox.run(1, "bless sets/é/A.IN --force");
    assert_eq!(sandbox.read("Sets/é/a.out"), "\x7fELF");
}

#[test]
fn a_long_path_is_read_and_written_in_either_form() {
    let sandbox = Sandbox::new();
    let folder = vec!["long".repeat(20); 4].join("/");
    sandbox.write(format!("{folder}/x.in"), BOARD.trim());
    let verbatim = format!(r"\\?\{}", sandbox.path(&folder).display()).replace('/', r"\");
    sandbox.run(0, &format!("bless '{verbatim}'"));
    sandbox.run(0, &format!("check --fix --strict {folder}"));
    sandbox.run(0, &format!("'{verbatim}\\*.in' --junit {folder}/r.xml --json NUL"));
    assert_eq!(sandbox.tree(&folder), ["r.xml", "x.in", "x.out"]);
}

#[test]
fn a_command_keeps_its_backslashes_and_needs_no_exe() {
    let sandbox = Sandbox::new();
    sandbox.good("x");
    sandbox.actor("my tools/four", "echo 4");
    sandbox.write("my tools/a.bat", "@echo 4\r\n");
    sandbox.run(0, r#"x.in -c '"my tools\four"' -t 20"#);
    sandbox.actor("here", "echo 4");
    sandbox.run(0, "x.in -c here -t 20");
    sandbox.run(0, r"x.in -s 'my tools\a.bat' -t 20");
}

#[test]
fn the_rerun_line_works_in_cmd() {
    for stem in ["-x", "it's a & b (2)", "뱀^=1;2"] {
        let sandbox = Sandbox::new();
        sandbox.good(stem);
        let out = sandbox.run(1, r#". -c 'echo "5"' -t 20"#).out;
        let rerun = out.lines().find_map(|line| line.strip_prefix("  rerun: snakejudge")).unwrap();
        let line =
            format!(r#"/d /s /c ""{}"{rerun}""#, std::path::absolute(BINARY).unwrap().display());
        let again = finish(1, sandbox.program("cmd").raw_arg(line).spawn().unwrap());
        assert_has(&again.out, &format!("snakejudge{rerun}"));
    }
}

#[test]
fn single_quotes_that_cmd_leaves_on_a_layout_are_dropped() {
    let sandbox = Sandbox::new();
    sandbox.write("I.1", BOARD);
    sandbox.write("O.1", "4");
    assert_eq!(sandbox.verdicts(0, r#". --layout "'I.{}=O.{}'""#), ["I.1 pass"]);
}

#[test]
fn the_launcher_is_preferred_and_crlf_is_exact() {
    let Some(sandbox) = with_source(PYTHON, "a.py", "print(4)") else { return };
    sandbox.wrapper("py", PYTHON);
    ["bin/python", "bin/python3"].into_iter().for_each(|stub| sandbox.actor(stub, "exit 49"));
    sandbox.run(0, "x.in a.py --compare exact");
    sandbox.write("a.py", r"print('4\r')");
    sandbox.run(1, "x.in a.py --compare exact");
}

#[test]
fn builds_are_kept_in_the_local_application_data() {
    let source = "#include <stdio.h>\nint main() { puts(\"4\"); }";
    let Some(sandbox) = with_source("gcc", "a.c", source) else { return };
    let local = sandbox.path("local");
    sandbox.run_with(
        0,
        &[("XDG_CACHE_HOME", ""), ("LOCALAPPDATA", local.to_str().unwrap())],
        "x.in a.c",
    );
    assert!(sandbox.tree("local/snakejudge").iter().any(|name| name.ends_with("/solution.exe")));
}

#[test]
fn a_stack_overflow_is_named() {
    let source =
        "#include <windows.h>\nint main() { RaiseException(EXCEPTION_STACK_OVERFLOW, 1, 0, 0); }";
    let Some(sandbox) = with_source("gcc", "a.c", source) else { return };
    assert_has(&sandbox.run(1, "x.in a.c -t 20").out, "crashed: stack overflow (0xC00000FD)");
}
