//! A package gets the verdicts that the format's own tools give.

use crate::support::*;

/// Returns a package in which the answer to each input is the input.
fn package(metadata: &str, cases: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("p/problem.yaml", metadata);
    for case in cases {
        for extension in ["in", "ans"] {
            sandbox.write(format!("p/data/{case}.{extension}"), format!("{case}\n"));
        }
    }
    sandbox
}

#[test]
fn in_a_legacy_package_the_first_failure_by_name_decides() {
    for (version, directory, exit_code) in [
        ("legacy", "wrong_answer", SUCCESS),
        ("legacy", "run_time_error", FAILURE),
        ("2025-09", "wrong_answer", FAILURE),
    ] {
        let metadata = format!("problem_format_version: {version}\nlimits: {{time_limit: 60}}");
        let sandbox = package(&metadata, &["secret/2", "secret/10"]);
        let crashing_input = sandbox.path("crashing");
        sandbox.write(&crashing_input, sandbox.read("p/data/secret/2.in"));
        let script = format!("if-same - '{}' exit 3; echo wrong", crashing_input.display());
        sandbox.write_program(&format!("p/submissions/{directory}/a"), &script);
        sandbox.run(exit_code, "-p p");
    }
}

#[test]
fn baekjoons_macros_are_not_defined() {
    if has_tool("gcc") {
        let sandbox = package("limits: {time_limit: 60}", &["secret/1"]);
        let source = "#include <stdio.h>\nint main() {\n#ifdef ONLINE_JUDGE\nputs(\"secret/1\");\n#endif\n}\n";
        sandbox.write("a.c", source);
        sandbox.write_case("t/1", "", "secret/1\n");
        sandbox.run(SUCCESS, "t a.c");
        sandbox.run(FAILURE, "-p p a.c");
    }
}

#[test]
fn the_output_limit_is_8_mb() {
    let sandbox = package("limits: {time_limit: 60}", &["secret/1"]);
    sandbox.write("p/data/secret/1.in", " ".repeat(9 << 20) + "secret/1\n");
    assert_eq!(sandbox.bare_verdicts(FAILURE, "-p p -c cat"), ["output-limit"]);
}

#[cfg(unix)]
#[test]
fn python_runs_on_pypy_where_that_is_installed() {
    let sandbox = package("limits: {time_limit: 60}", &["secret/1"]);
    sandbox.write("a.py", "");
    sandbox.write_program("bin/pypy3", "echo 'this is PyPy' >&2; exit 1");
    assert_contains(&sandbox.run(ERROR, "-p p a.py").stderr, "this is PyPy");
}

#[test]
fn strict_multiplies_the_time_limit_by_the_margin() {
    let metadata = "problem_format_version: 2025-09\nlimits: {time_limit: 60}";
    let sandbox = package(metadata, &["secret/1"]);
    sandbox.write_program("p/submissions/accepted/a", "echo wrong");
    sandbox.write_program("p/submissions/time_limit_exceeded/b", "cat");
    assert_not_contains(&sandbox.run(FAILURE, "-p p").stdout, "multiplies");
    let report = sandbox.run(FAILURE, "-p p --strict --html r.html --junit r.xml").stdout;
    for (factor, limit) in [("by 0.50", "30 s"), ("by 1.50", "90 s")] {
        assert_contains(&report, factor);
        assert_contains(&sandbox.read("r.html"), limit);
    }
    assert_contains(&sandbox.read("r.xml"), "by 1.50)</failure>");
}

#[test]
fn strict_check_needs_ans_files_and_sample_answers_that_are_accepted() {
    let sandbox = package("validation: custom", &["sample/1", "secret/2"]);
    sandbox.write_program("p/output_validators/v", "if-same - $1 exit 42; exit 43");
    sandbox.write("p/data/secret/2.ans", "only for the validator\n");
    sandbox.run(SUCCESS, "check -p p --strict");

    sandbox.write("p/data/sample/1.ans", "wrong\n");
    std::fs::rename(sandbox.path("p/data/secret/2.ans"), sandbox.path("p/data/secret/2.out"))
        .unwrap();
    sandbox.run(SUCCESS, "check -p p");
    let report = sandbox.run_json(FAILURE, "check -p p --strict");
    assert_eq!(
        field_of_each(&report["diagnostics"], "file"),
        ["p/data/sample/1.ans", "p/data/secret/2.in"]
    );
}

#[test]
fn build_products_are_no_programs_and_a_validator_that_exits_with_0_is_told_of_42() {
    let sandbox = package("limits: {time_limit: 60}", &["secret/1"]);
    sandbox.write_program("p/input_validators/v", "exit 42");
    sandbox.write_program("p/submissions/accepted/a", "cat");
    for name in [
        "input_validators/other.o",
        "input_validators/v~",
        "submissions/accepted/a.hi",
        "submissions/accepted/a.dSYM/x.c",
    ] {
        sandbox.write(format!("p/{name}"), if name.starts_with('i') { ELF_HEADER } else { "x" });
    }
    assert_eq!(sandbox.run_json(SUCCESS, "-p p")["summary"]["solutions"], 1);

    sandbox.write_program("p/input_validators/v", "echo fine");
    assert_contains(&sandbox.run(FAILURE, "check -p p").stdout, "only 42 accepts");
}
