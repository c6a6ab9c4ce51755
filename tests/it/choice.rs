//! Tests which problem and which cases a command gets. `cli/resolve/tests.rs` has every rule.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use crate::support::{
    ACT_LANGUAGE_SETTINGS, BOARD, ERROR, FAILURE, SUCCESS, Sandbox, assert_contains,
    assert_not_contains, field_of_each,
};

fn sandbox_with(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("snakejudge.toml", ACT_LANGUAGE_SETTINGS);
    for (name, contents) in files {
        sandbox.write(name, contents);
    }
    sandbox
}

/// Returns the names of the cases that a command would judge, with `builtin:` for all the built-in
/// ones.
fn cases_of(sandbox: &Sandbox, arguments: &str) -> Vec<String> {
    let list = sandbox.run(SUCCESS, &format!("{arguments} --list")).stdout;
    let shorten =
        |name: &str| if name.starts_with("builtin:") { "builtin:".into() } else { name.into() };
    let mut names: Vec<String> = list.lines().map(shorten).collect();
    names.sort();
    names.dedup();
    names
}

pub fn cph_file(source: &str, expected: &str, settings: Value) -> String {
    let mut file = json!({
        "srcPath": format!("c:\\Users\\someone\\{source}"),
        "tests": [{"input": "3\n", "output": expected}],
    });
    file.as_object_mut().unwrap().extend(settings.as_object().unwrap().clone());
    file.to_string()
}

/// Writes a random problem in `q`, and returns the directory of its cases as seen from there.
fn write_random_problem(sandbox: &Sandbox, random: &mut rand_pcg::Pcg32) -> &'static str {
    let place = *[".", "tests", "cases", "data/more"].choose(random).unwrap();
    for number in 0..random.random_range(1..4) {
        let (input, expected) =
            *[(BOARD, "4\n"), (BOARD, "5\n"), ("1\n", "4\n"), ("2\n", "4.01\n"), ("bad\n", "4\n")]
                .choose(random)
                .unwrap();
        sandbox.write_case(&format!("q/{place}/{number}"), input, expected);
    }
    let mut settings = ACT_LANGUAGE_SETTINGS.to_owned();
    for (name, contents) in [
        ("checker.sh", "if-contains $1 1 exit 1; if-contains $2 4 exit 0; exit 1"),
        ("validator.sh", "if-contains - bad exit 1"),
        ("metadata.yaml", "timeLimitMs: 20000"),
        ("other.sh", "echo 0"),
        ("", "tolerance = 0.1"),
    ] {
        match (random.random_ratio(1, 3), name) {
            (true, "") => settings += contents,
            (true, _) => sandbox.write(format!("q/{name}"), contents),
            (false, _) => {}
        }
    }
    sandbox.write("q/snakejudge.toml", settings);
    sandbox.write("q/main.sh", "echo 4");
    place
}

#[test]
fn every_way_to_name_the_same_solution_and_cases_gives_the_same_verdicts() {
    let mut seen = std::collections::BTreeSet::new();
    for seed in 0..25 {
        let sandbox = sandbox_with(&[]);
        let place = write_random_problem(&sandbox, &mut rand_pcg::Pcg32::seed_from_u64(seed));
        let verdicts = |directory: &str, arguments: &str| {
            let mut command = sandbox.command(&format!("{arguments} --format json"));
            let output = command.current_dir(sandbox.path(directory)).output().unwrap();
            let report: Value = serde_json::from_slice(&output.stdout)
                .unwrap_or_else(|_| panic!("seed {seed}, `{arguments}`: {output:?}"));
            let result = report["solutions"].get(0).unwrap_or(&report);
            field_of_each(&result["cases"], "verdict").join(" ")
        };
        let expected = verdicts("q", "main.sh");
        for (directory, arguments) in [
            ("q", "run -s main.sh".to_owned()),
            ("q", format!("run {place} main.sh")),
            ("q", "run -p . ./main.sh".to_owned()),
            ("q", "verify --filter main".to_owned()),
            (".", "q/main.sh".to_owned()),
            (".", "run q q/main.sh".to_owned()),
            (".", format!("run q/{place} -s q/main.sh")),
            (".", format!("run -p q q/{place} q/main.sh")),
            (".", "verify q --filter main".to_owned()),
        ] {
            assert_eq!(verdicts(directory, &arguments), expected, "seed {seed}, `{arguments}`");
        }
        seen.extend(expected.split(' ').map(str::to_owned));
    }
    assert!(seen.len() >= 4, "the problems are too much alike: {seen:?}");
}

#[test]
fn no_argument_is_dropped() {
    let sandbox = sandbox_with(&[("main.sh", "echo 5")]);
    sandbox.write_valid_case("cases/1");
    sandbox.write_valid_case("mine/1");
    let verdicts = ["cases/1.in wrong-answer", "mine/1.in wrong-answer"];
    assert_eq!(sandbox.verdicts(FAILURE, "cases mine main.sh"), verdicts);
}

#[test]
fn the_summary_names_the_problem_and_a_pass_needs_no_note() {
    let sandbox = sandbox_with(&[("sum/main.sh", "echo 3"), ("game/main.sh", "echo 4")]);
    sandbox.write_case("sum/1", "1 2\n", "3\n");
    sandbox.write_valid_case("game/1");
    let output = sandbox.run(SUCCESS, "sum/main.sh");
    assert_contains(&output.stdout, " for sum/main.sh on sum (");
    assert_not_contains(&output.stderr, "note:");
    let output = sandbox.run(SUCCESS, "game/main.sh");
    assert_contains(&output.stdout, " on Snakes and Ladders; `builtin:` has more cases (");

    sandbox.write_case("game/2", "1 2\n", "3\n");
    assert_contains(&sandbox.run(FAILURE, "game/main.sh").stdout, "are only 1 of 2 inputs");
}

#[test]
fn the_programs_of_a_directory_that_only_a_path_names_do_not_run() {
    let sandbox = sandbox_with(&[("main.sh", "echo 0")]);
    let marks = Sandbox::open_to_programs();
    let marker = marks.path("ran");
    sandbox.write("theirs/checker.sh", format!("touch '{}'; exit 1", marker.display()));
    sandbox.write_case("theirs/1", "1\n", "0\n");
    assert_contains(&sandbox.run(ERROR, "theirs main.sh").stderr, "give `-p theirs`");
    sandbox.run(SUCCESS, "theirs main.sh --any-problem");
    assert!(!marker.exists());
    sandbox.run(FAILURE, "-p theirs main.sh");
    assert!(marker.exists());
}

#[test]
fn add_saves_a_case_where_only_its_source_finds_it() {
    let sandbox = sandbox_with(&[("one.sh", "echo 1"), ("two.sh", "echo 2")]);
    sandbox.run_with_stdin(SUCCESS, "add one.sh", "a\n---\n1");
    for _ in 0..2 {
        sandbox.run_with_stdin(SUCCESS, "add two.sh", "b\n---\n2");
    }
    assert_eq!(cases_of(&sandbox, "one.sh"), ["one-1.in"]);
    assert_eq!(cases_of(&sandbox, "two.sh"), ["two-1.in", "two-2.in"]);
    sandbox.run(SUCCESS, "verify");
}

#[test]
fn a_bare_executable_is_a_solution() {
    let sandbox = Sandbox::new();
    sandbox.write_valid_case("cases/1");
    sandbox.write_program("wrong", "echo 5");
    let arguments = format!("cases {}", crate::support::executable_name("wrong"));
    assert_eq!(sandbox.verdicts(FAILURE, &arguments), ["cases/1.in wrong-answer"]);
}

#[test]
fn library_setting_gives_each_solution_its_own_problem() {
    let sandbox = sandbox_with(&[("1000.sh", "cat"), ("2000. Two/main.sh", "cat")]);
    sandbox.write("snakejudge.toml", format!("{ACT_LANGUAGE_SETTINGS}library = 'library'"));
    assert_contains(&sandbox.run(ERROR, "1000.sh").stderr, "cannot find the library library");

    sandbox.write_case("library/1000/1", "1\n", "1\n");
    sandbox.write_case("library/2000/1", "1\n", "2\n");
    assert_contains(&sandbox.run(SUCCESS, "1000.sh").stdout, "for 1000.sh on library/1000");
    let table = sandbox.run_json(FAILURE, "1000.sh '2000. Two/main.sh'");
    assert_eq!(field_of_each(&table["solutions"], "verdict"), ["pass", "wrong-answer"]);

    let search = sandbox.run_json(FAILURE, "stress '2000. Two/main.sh'");
    assert_eq!(search["counterexample"]["expected"], "2");
}

#[test]
fn cph_file_gives_its_own_source_tests_limits_and_a_checker() {
    let sandbox = sandbox_with(&[("a.sh", "echo 6"), ("b.sh", "echo 6"), ("c.sh", "cat")]);
    let limits = json!({"name": "Twice", "timeLimit": 33000, "memoryLimit": 256});
    sandbox.write(".cph/.a.sh_0f.prob", cph_file("a.sh", "6", limits));
    sandbox.write(".cph/.b.sh_1f.prob", cph_file("b.sh", "9", json!({})));

    let report = sandbox.run(SUCCESS, "a.sh").stdout;
    assert_contains(&report, "of 33 s");
    assert_contains(&report, "1 passed, 0 failed");
    sandbox.run(FAILURE, "b.sh");
    assert_contains(&sandbox.run(ERROR, "c.sh").stderr, "named after other sources");

    let checker = json!({"customCheckerPath": "/home/someone/check.sh"});
    sandbox.write(".cph/.b.sh_1f.prob", cph_file("b.sh", "9", checker));
    assert_contains(&sandbox.run(ERROR, "b.sh").stderr, "cannot find its checker");
    sandbox.write("check.sh", "if-contains $2 6 exit 0; if-contains $2 9 exit 0; exit 77");
    sandbox.run(SUCCESS, "b.sh");
    sandbox.write("b.sh", "echo 8");
    assert_eq!(sandbox.verdicts(FAILURE, "b.sh"), [".cph/.b.sh_1f.prob#1 wrong-answer"]);
}
