//! Tests for `stress` on problems other than the game: shrinking with a validator, and the evidence
//! that a search gives.

use std::collections::HashSet;
use std::fs;

use serde_json::Value;

use crate::support::{
    ERROR, FAILURE, INTERRUPTED, SUCCESS, Sandbox, UNREACHABLE_LIMIT_SECONDS, assert_contains,
    assert_not_contains, executable_name, json_str, json_u64, wait_for_exit, wait_until,
};

const SHAPES: &str = include_str!("../../benches/shrink/shapes.c");

/// An input that the solution of [`with_scripts`] fails on, because it has the word `bad`.
const LONG_INPUT: &str = "one two three four five six seven eight nine ten bad eleven twelve\n\
                          thirteen fourteen fifteen sixteen seventeen eighteen nineteen\n";

fn with_shapes() -> Option<Sandbox> {
    let sandbox = Sandbox::with_solution("cc", "shapes.c", SHAPES)?;
    for case_file in ["x.in", "x.out"] {
        fs::remove_file(sandbox.path(case_file)).unwrap();
    }
    sandbox.run_tool(&format!("cc shapes.c -o {}", executable_name("shapes")));
    Some(sandbox)
}

/// Makes the programs of one shape, and returns the command that stresses it.
fn stress_shape(sandbox: &Sandbox, shape: &str) -> String {
    let mut command = format!("stress --seed 1 --seconds {UNREACHABLE_LIMIT_SECONDS}");
    for role in ["wrong", "generator", "validator", "reference"] {
        let name = executable_name(&format!("{shape}-{role}"));
        // A copy could still be open for writing in a process that another test has forked.
        fs::hard_link(sandbox.path(executable_name("shapes")), sandbox.path(&name)).unwrap();
        command += &format!(" --{} ./{name}", role.replace("wrong", "solution"));
    }
    command
}

/// Returns a problem in which every input is valid and the answer is 1. The solution takes this
/// step if its input has the word `bad`.
fn with_scripts(step_on_bad: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_program("valid", "true");
    sandbox.write_program("right", "echo 1");
    sandbox.write_program("wrong", &format!("if-contains - bad {step_on_bad}; echo 1"));
    sandbox.write_case("cases/big", LONG_INPUT, "1\n");
    sandbox
}

fn script_flags() -> String {
    let [wrong, valid, right] = ["wrong", "valid", "right"].map(executable_name);
    format!("-s {wrong} --validator {valid} --reference {right}")
}

fn shrink_big_case(flags: &str) -> String {
    format!("stress cases/big.in --seconds {UNREACHABLE_LIMIT_SECONDS} {} {flags}", script_flags())
}

fn input_of(report: &Value) -> &str {
    json_str(&report["counterexample"]["input"])
}

#[test]
fn common_shapes_shrink_to_a_few_bytes() {
    let Some(sandbox) = with_shapes() else { return };
    for shape in ["sorted", "permutation", "tree", "parents", "graph", "terminator", "brackets"] {
        let report = sandbox.run_json(FAILURE, &stress_shape(&sandbox, shape));
        assert!(input_of(&report).len() <= 20, "{shape}: {report}");
        assert_eq!(report["counterexample"]["verdict"], "wrong-answer");
        assert_eq!(report["counterexample"]["generator_seed"], 1_000_003);
    }
}

#[test]
fn number_of_workers_does_not_change_the_result() {
    let Some(sandbox) = with_shapes() else { return };
    let command = stress_shape(&sandbox, "decimals");
    let [one, many] = [1, 5].map(|jobs| sandbox.run(FAILURE, &format!("{command} -j {jobs}")));
    assert_eq!(one.stdout, many.stdout);
}

#[test]
fn no_candidate_runs_twice() {
    let source = "import sys, uuid\ntext = sys.stdin.read()\n\
                  open(f'seen/{uuid.uuid4()}', 'w').write(text)\nprint(1 + ('bad' in text))\n";
    let Some(sandbox) = Sandbox::with_solution("python3", "a.py", source) else { return };
    let marks = Sandbox::open_to_programs();
    let log = format!("{:?}", marks.path("seen").to_str().unwrap());
    sandbox.write("a.py", source.replace("f'seen/", &format!("{log} + f'/")));
    marks.write("seen/first", "not an input");
    sandbox.write_program("valid", "true");
    sandbox.write_program("right", "echo 1");
    sandbox.write_case("cases/big", "a a bad a a\n", "1\n");
    let command = shrink_big_case("").replace(&executable_name("wrong"), "a.py");
    assert_eq!(input_of(&sandbox.run_json(FAILURE, &command)), "bad\n");

    let seen = marks.read_directory("seen");
    assert!(seen.len() > 5);
    assert_eq!(seen.values().collect::<HashSet<_>>().len(), seen.len());
}

#[test]
fn verdict_is_kept_and_a_helper_that_crashes_only_loses_a_candidate() {
    let sandbox = with_scripts("echo 2");
    sandbox.write_program("valid", "if-contains - two exit 0; crash");
    sandbox.write_program("right", "echo 1; if-contains - six exit 0; crash");
    sandbox.write_program("wrong", "echo 2; if-contains - bad exit 0; exit 1");
    let report = sandbox.run_json(FAILURE, &shrink_big_case(""));
    assert_eq!(input_of(&report), "two six bad\n");
    assert_eq!(report["counterexample"]["verdict"], "wrong-answer");
    assert_eq!(report["counterexample"]["generator_seed"], Value::Null);
}

// Under Wine the short limit applies to wall-clock time, in which no program can even start.
#[cfg(unix)]
#[test]
fn timeout_is_shrunk_and_confirmed_under_the_real_limit() {
    let report = with_scripts("spin").run_json(FAILURE, &shrink_big_case("-t 0.5"));
    assert_eq!(input_of(&report), "bad\n");
    assert_eq!(report["counterexample"]["verdict"], "time-limit");
}

#[test]
fn ctrl_c_reports_the_best_input_so_far() {
    let sandbox = with_scripts("echo 2");
    let marks = Sandbox::open_to_programs();
    let marker = marks.path("stuck");
    let script = format!(
        "if-contains - two exit 0; if-contains - bad touch '{}'; if-contains - bad hang",
        marker.display()
    );
    sandbox.write_program("valid", &script);
    let command = shrink_big_case("-j 1 --format json");
    let judge = sandbox.interruptible_command(&command).spawn().unwrap();
    wait_until("the validator hangs", || marker.exists());
    sandbox.interrupt(&judge);
    let report = wait_for_exit(INTERRUPTED, judge).json();
    assert_contains(input_of(&report), "bad");
    assert!(input_of(&report).len() < LONG_INPUT.len(), "{report}");
}

#[test]
fn run_prints_the_command_that_shrinks_that_very_case() {
    let sandbox = with_scripts("echo 2");
    sandbox.write_program("wrong", "if-contains - bad echo 2; if-contains - ill echo 2; echo 1");
    sandbox.write_case("cases/a", "ill\n", "1\n");
    for flags in ["cases --strict", "-p cases"] {
        let output = sandbox.run(FAILURE, &format!("run -v {flags} {}", script_flags()));
        let lines = output.stdout.lines();
        let hints: Vec<_> =
            lines.filter_map(|line| line.strip_prefix("  shrink: snakejudge ")).collect();
        assert_eq!(hints.len(), 1, "{}", output.stdout);
        let command = format!("{} --seconds {UNREACHABLE_LIMIT_SECONDS}", hints[0]);
        assert_eq!(input_of(&sandbox.run_json(FAILURE, &command)), "bad\n");
    }

    let output =
        sandbox.run(FAILURE, &format!("run --any-problem -s {}", executable_name("wrong")));
    assert_not_contains(&output.stdout, "shrink");
}

#[test]
fn without_a_validator_the_report_says_that_one_would_help() {
    let sandbox = with_scripts("echo 2");
    let command = format!("stress cases/big.in --any-problem -s {}", executable_name("wrong"));
    assert_contains(&sandbox.run(FAILURE, &command).stdout, "a validator would allow shrinking");
    assert_eq!(input_of(&sandbox.run_json(FAILURE, &command)), LONG_INPUT);
}

#[test]
fn generator_that_ignores_its_seed_is_an_error() {
    let sandbox = with_scripts("echo 2");
    let command = format!("stress {} --generator {}", script_flags(), executable_name("make"));
    fs::remove_dir_all(sandbox.path("cases")).unwrap();
    sandbox.write_program("make", "echo 7");
    assert_contains(&sandbox.run(ERROR, &format!("{command} --count 10")).stderr, "same input");
    assert_eq!(
        json_u64(&sandbox.run_json(SUCCESS, &format!("{command} --count 9"))["distinct"]),
        1
    );

    sandbox.write_program("make", "echo $1");
    assert_eq!(sandbox.run_json(SUCCESS, &format!("{command} --count 12"))["distinct"], 12);
}
