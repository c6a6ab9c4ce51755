//! Tests for `verify`, which judges every solution in a repository.

use serde_json::{Value, json};

use crate::choice::cph_file;
use crate::support::{
    ACT_LANGUAGE_SETTINGS, ERROR, FAILURE, SUCCESS, Sandbox, assert_contains, field_of_each,
};

const PROBLEMS: [&str; 4] = ["contest/a", "contest/b", "kattis", "third"];

/// Returns a repository with the [`PROBLEMS`], each of which has one correct solution.
fn repository() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("snakejudge.toml", ACT_LANGUAGE_SETTINGS);
    sandbox.write_case("contest/a/tests/1", "1\n", "1\n");
    sandbox.write("contest/a/main.sh", "cat");
    sandbox.write_case("contest/b/1", "1\n", "from a data file\n");
    sandbox.write("contest/b/main.sh", "cat words.md");
    sandbox.write("contest/b/words.md", "from a data file\n");
    sandbox.write("contest/b/snakejudge.toml", "files = ['words.md']");
    sandbox.write("kattis/problem.yaml", "limits: {time_limit: 20}");
    sandbox.write_case("kattis/data/secret/1", "1\n", "1\n");
    sandbox.write("kattis/submissions/accepted/a.sh", "cat");
    sandbox.write_case("third/1", "1\n", "0.333333\n");
    sandbox.write("third/main.sh", "echo 0.33333333");
    sandbox.write("third/snakejudge.toml", "tolerance = 1e-5");
    sandbox
}

fn listed(sandbox: &Sandbox, arguments: &str) -> Vec<String> {
    let list = sandbox.run(SUCCESS, &format!("verify --list {arguments}")).stdout;
    list.lines().map(str::to_owned).collect()
}

fn not_judged(report: &Value) -> Vec<&str> {
    field_of_each(&report["not_judged"], "name")
}

#[test]
fn every_report_groups_the_solutions_by_problem() {
    let sandbox = repository();
    sandbox.write("summary.md", "");
    let arguments = "verify --json r.json --junit r.xml --html r.html --format github";
    let terminal =
        sandbox.run_with_env(SUCCESS, arguments, &[("GITHUB_STEP_SUMMARY", "summary.md")]);
    assert_contains(&terminal.stdout, "4 solutions to 4 problems: 4 passed, 0 failed");

    let report: Value = serde_json::from_str(&sandbox.read("r.json")).unwrap();
    assert_eq!(field_of_each(&report["solutions"], "problem"), PROBLEMS);
    assert_eq!(report["summary"]["problems"], 4);
    assert_eq!(sandbox.read("r.xml").matches("<testcase").count(), 4);
    let csv = sandbox.run(SUCCESS, "verify --format csv").stdout;
    assert!(csv.starts_with("problem,solution,verdict,"), "{csv}");
    for problem in PROBLEMS {
        assert_contains(&terminal.stdout, &format!("\n{problem}"));
        assert_contains(&sandbox.read("r.html"), &format!(">{problem}</th>"));
        assert_contains(&sandbox.read("summary.md"), &format!("| <code>{problem}</code> |"));
        assert_contains(&csv, &format!("\n{problem},{problem}/"));
    }

    sandbox.write("contest/a/main.sh", "echo 0");
    let report = sandbox.run_json(FAILURE, "verify contest third/../contest/a");
    assert_eq!(field_of_each(&report["solutions"], "verdict"), ["wrong-answer", "pass"]);
}

#[test]
fn filters_and_shards_select_solutions() {
    let sandbox = repository();
    assert_eq!(listed(&sandbox, "--filter contest --exclude /b/"), ["contest/a/main.sh"]);
    assert_contains(&sandbox.run(ERROR, "verify --filter zzz").stderr, "leave no solution");

    let shards = (1..=9).map(|shard| listed(&sandbox, &format!("--shard {shard}/9")));
    let shards: Vec<Vec<String>> = shards.collect();
    let mut names = shards.concat();
    names.sort();
    assert_eq!(names, listed(&sandbox, ""));

    let empty_shard = shards.iter().position(Vec::is_empty).unwrap() + 1;
    let arguments = format!("verify --shard {empty_shard}/9 --junit r.xml --html r.html");
    assert_eq!(sandbox.run_json(SUCCESS, &arguments)["solutions"], json!([]));
}

#[test]
fn problem_that_cannot_be_opened_costs_only_its_own_row() {
    for (name, contents) in [
        ("snakejudge.toml", "tolerance = "),
        ("metadata.yaml", "timeLimitMs: soon"),
        ("checker.unknown", "not a program"),
    ] {
        let sandbox = repository();
        sandbox.write(format!("contest/b/{name}"), contents);
        let report = sandbox.run_json(ERROR, "verify");
        let verdicts = ["pass", "judge-error", "pass", "pass"];
        assert_eq!(field_of_each(&report["solutions"], "verdict"), verdicts, "{name}");
        assert_eq!(field_of_each(&report["solutions"], "problem"), PROBLEMS);
        assert_contains(&report["solutions"][1]["message"].to_string(), name);
    }
}

#[test]
fn sources_without_cases_are_listed_and_fail_only_a_strict_run() {
    let sandbox = repository();
    for name in ["alone/1000.sh", "alone/main.zig", "contest/a/tests/make.sh"] {
        sandbox.write(name, "cat");
    }
    for hidden in [".git", "node_modules", "__pycache__", "CMakeFiles", "target", "venv"] {
        sandbox.write(format!("{hidden}/a.sh"), "cat");
    }
    sandbox.write("target/CACHEDIR.TAG", "");
    sandbox.write("venv/pyvenv.cfg", "");

    let report = sandbox.run_json(SUCCESS, "verify");
    let expected = ["alone/1000.sh", "alone/main.zig", "contest/a/tests/make.sh"];
    assert_eq!(not_judged(&report), expected);
    assert_contains(&sandbox.run(FAILURE, "verify --strict").stdout, "3 files not judged");

    let error = sandbox.run(ERROR, "verify alone").stderr;
    assert_contains(&error, "there is nothing to judge in alone");
    assert_contains(&error, "alone/1000.sh: it has no cases");
}

#[test]
fn numbers_give_problems_to_a_repository_without_cases() {
    let sandbox = Sandbox::new();
    sandbox.write("snakejudge.toml", ACT_LANGUAGE_SETTINGS);
    sandbox.write_case("library/1000/1", "1\n", "1\n");
    for name in
        ["1000.\u{2005}A＋B/A＋B.sh", "3000.\u{2005}x/x.sh", "game/16928.sh", "later/1000.sh"]
    {
        sandbox.write(format!("백준/{name}"), "cat");
    }

    let report = sandbox.run_json(FAILURE, "verify 백준 --library library --fail-fast");
    let problems = ["library/1000", "library/1000", "백준/game"];
    assert_eq!(field_of_each(&report["solutions"], "problem"), problems);
    assert_eq!(field_of_each(&report["solutions"], "verdict"), ["pass", "pass", "wrong-answer"]);
    assert_eq!(report["summary"]["problems"], 2);
    assert_eq!(not_judged(&report), ["백준/3000.\u{2005}x/x.sh"]);
}

#[test]
fn each_cph_file_is_a_problem_and_a_broken_one_fails_only_its_source() {
    let sandbox = Sandbox::new();
    sandbox.write("snakejudge.toml", ACT_LANGUAGE_SETTINGS);
    for (source, answer) in [("a.sh", "6"), ("b.sh", "9"), ("c.sh", "0")] {
        sandbox.write(source, format!("echo {answer}"));
        sandbox.write(format!(".cph/.{source}_0f.prob"), cph_file(source, answer, json!({})));
    }
    sandbox.write(".cph/.b.sh_0f.prob", "{");
    let report = sandbox.run_json(ERROR, "verify");
    assert_eq!(field_of_each(&report["solutions"], "name"), ["a.sh", "b.sh", "c.sh"]);
    assert_eq!(field_of_each(&report["solutions"], "verdict"), ["pass", "judge-error", "pass"]);
}

#[test]
fn many_sources_with_cph_files_are_listed_unless_they_have_no_test() {
    let sandbox = Sandbox::new();
    sandbox.write("snakejudge.toml", ACT_LANGUAGE_SETTINGS);
    let names: Vec<String> = (0..2000).map(|number| format!("{number}.sh")).collect();
    for source in &names {
        sandbox.write(source, "cat");
        sandbox.write(format!(".cph/.{source}_0f.prob"), cph_file(source, "3", json!({})));
    }
    sandbox.write(".cph/.0.sh_0f.prob", cph_file("0.sh", "3", json!({"tests": []})));
    sandbox.write(".cph/.1.sh_0f.prob", cph_file("1.sh", " \n", json!({})));

    let output = sandbox.run(SUCCESS, "verify --list");
    assert_eq!(output.stdout.lines().collect::<Vec<_>>(), names[1..]);
    assert_contains(&output.stderr, "1 file not judged");
}

#[test]
fn only_sources_with_an_entry_point_are_solutions() {
    let sandbox = Sandbox::new();
    sandbox.write_case("1", "1\n", "1\n");
    for (name, source) in [
        ("a.py", "from union_find import find\nprint(find(1)) # unused"),
        ("union_find.py", "def find(x):\n    return x"),
        ("unused.py", "LIMIT = 3"),
        ("b.c", "#include \"heap.c\"\nint main\n(void) {}"),
        ("heap.c", "/* There is no main() here. */ int push() {}"),
        ("c.js", "require('./graph');"),
        ("graph.js", "exports.a = 1;"),
    ] {
        sandbox.write(name, source);
    }
    let output = sandbox.run(SUCCESS, "verify --list");
    assert_eq!(output.stdout, "a.py\nb.c\nc.js\n");
    assert_contains(&output.stderr, "1 file not judged:\n  unused.py: it has no entry point");
}

#[test]
fn a_syntax_error_that_hides_the_entry_point_does_not_hide_the_solution() {
    let sandbox = Sandbox::new();
    sandbox.write_case("1", "1\n", "1\n");
    let sources = [
        ("bracket.py", "x = int(input()\nprint(x)\n"),
        ("comment.c", "/* An unfinished comment\nint main() {}\n"),
        ("comment.go", "package main /* \nfunc main() {}\n"),
        ("comment.java", "/* class Main { public static void main(String[] a) {} }\n"),
        ("docstring.py", "'''An unfinished docstring\nprint(input())\n"),
        ("indented.py", "  x = input()\n  print(x)\n"),
        ("missing.java", "class Main { int f() { return 1;\nstatic void main(String[] a) {} }\n"),
        ("quote.py", "def main():\n    print('a)\nmain()\n"),
    ];
    for (name, source) in sources {
        sandbox.write(name, source);
    }
    let list = sandbox.run(SUCCESS, "verify --list").stdout;
    assert_eq!(list.lines().collect::<Vec<_>>(), sources.map(|(name, _)| name));
}

#[test]
fn more_problems_than_are_open_at_once_are_all_judged_in_order() {
    let sandbox = Sandbox::new();
    sandbox.write("snakejudge.toml", ACT_LANGUAGE_SETTINGS);
    let problems: Vec<String> = (1..=70).map(|number| number.to_string()).collect();
    for problem in &problems {
        sandbox.write_case(&format!("{problem}/1"), "input\n", problem);
        sandbox.write(format!("{problem}/main.sh"), format!("echo {problem}"));
    }
    assert_eq!(
        field_of_each(&sandbox.run_json(SUCCESS, "verify")["solutions"], "problem"),
        problems
    );
}

#[cfg(unix)]
#[test]
fn symbolic_links_neither_repeat_a_problem_nor_form_a_loop() {
    let sandbox = repository();
    sandbox.symlink("contest/again", "a");
    sandbox.symlink("contest/up", "..");
    sandbox.symlink("contest/third", "../third");
    sandbox.symlink("third/back", "../contest/third");
    let expected = ["contest/a/main.sh", "contest/b/main.sh", "contest/third/main.sh"];
    assert_eq!(listed(&sandbox, "contest"), expected);
}
