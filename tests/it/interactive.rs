//! Tests of `--interactor`: the verdict for each way in which a dialogue can end.

use serde_json::Value;

use crate::support::{
    ERROR, FAILURE, SUCCESS, Sandbox, UNREACHABLE_LIMIT_SECONDS, assert_contains,
    assert_not_contains, exit_code_for, json_str,
};

/// An interactor that sends its input file, wants `pong` in reply, and then says `bye`.
const PING: &str = "cat $1; expect pong; echo bye";

/// A solution that [`PING`] accepts.
const PONG: &str = "expect ping; echo pong; expect bye";

fn sandbox_with(interactor: &str, solution: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("t/1.in", "ping\n");
    sandbox.write_program("talk", interactor);
    sandbox.write_program("a", solution);
    sandbox
}

/// Judges one dialogue, checks its verdict, and returns its JSON record.
#[track_caller]
fn assert_verdict(interactor: &str, solution: &str, flags: &str, verdict: &str) -> Value {
    let sandbox = sandbox_with(interactor, solution);
    let arguments = format!("t -s a --interactor talk {flags}");
    let case = sandbox.run_json(exit_code_for(verdict), &arguments)["cases"][0].take();
    assert_eq!(case["verdict"], verdict, "`{interactor}` against `{solution}`: {case}");
    case
}

fn no_time_limit() -> String {
    format!("-t {UNREACHABLE_LIMIT_SECONDS}")
}

#[test]
fn the_side_that_fails_first_decides_the_verdict() {
    for (interactor, solution, verdict) in [
        (PING, PONG, "pass"),
        // The solution fails, and the interactor would then reject the end of its input.
        (PING, "exit 3", "runtime-error"),
        (PING, "expect ping; sleep 0.3; crash", "runtime-error"),
        (PING, "expect ping; echo pong; expect bye; exit 3", "runtime-error"),
        (PING, "allocate 200; hang", "memory-limit"),
        // The interactor rejects, whatever the solution goes on to do.
        (PING, "true", "wrong-answer"),
        (PING, "echo pang; expect ping; expect bye", "wrong-answer"),
        (PING, "echo pang; hang", "wrong-answer"),
        (PING, "echo pang; flood 9000", "wrong-answer"),
        // The interactor breaks.
        ("exit 3", PONG, "judge-error"),
        ("expect pong; crash", "echo pong; expect bye", "judge-error"),
        // One side goes on printing after the other has succeeded.
        ("expect pong; flood 5", "echo pong", "pass"),
        ("expect pong", "echo pong; flood 5; read-all", "pass"),
    ] {
        assert_verdict(interactor, solution, &format!("{} -m 100", no_time_limit()), verdict);
    }
}

#[test]
fn two_waiting_programs_are_a_time_limit_with_advice_to_flush() {
    let case = assert_verdict(PING, "expect ping; printf pong; expect bye", "-t 0.2", "time-limit");
    // Without CPU times, the judge cannot tell waiting from working.
    if case["cpu_seconds"].is_number() {
        assert_contains(json_str(&case["message"]), "flush");
    }
}

#[test]
fn a_solution_that_spins_or_stays_after_the_dialogue_passes_its_time_limit() {
    assert_verdict(PING, "spin", "-t 0.2", "time-limit");
    let case = assert_verdict(PING, "echo pong; hang", "-t 0.2", "time-limit");
    assert_not_contains(json_str(&case["message"]), "flush");
}

// This and the next two tests need CPU times, which Wine does not report.
#[cfg(unix)]
#[test]
fn a_wrong_reply_before_a_crash_is_a_wrong_answer_however_slow_the_interactor_is() {
    assert_verdict("spin 0.3; expect pong", "echo pang; exit 3", &no_time_limit(), "wrong-answer");
}

#[cfg(unix)]
#[test]
fn the_time_and_memory_of_the_interactor_do_not_count() {
    let interactor = "allocate 150; spin 2.5; cat $1; expect pong; echo bye";
    assert_verdict(interactor, PONG, "-t 0.3 -m 100", "pass");
}

#[cfg(unix)]
#[test]
fn an_interactor_may_close_its_output_to_end_the_solutions_input() {
    let sandbox = sandbox_with("true", "read-all; echo pong");
    sandbox.write_executable("talk", "#!/bin/sh\nexec >&-\nread reply\ntest \"$reply\" = pong\n");
    assert_eq!(sandbox.bare_verdicts(SUCCESS, "t -s a --interactor talk -t 0.3"), ["pass"]);
}

#[test]
fn a_failure_shows_the_interactors_reason_and_the_end_of_the_dialogue() {
    let sandbox = sandbox_with("seq 30; cat $1; expect pong", "expect 1; echo pang; hang");
    let output = sandbox.run(FAILURE, &format!("t -s a --interactor talk {}", no_time_limit()));
    assert_contains(&output.stdout, "wrong answer: wanted pong, but got");
    assert_contains(&output.stdout, "end of the dialogue:");
    assert_contains(&output.stdout, "| interactor: ping\n");
    assert_not_contains(&output.stdout, "interactor: 2\n");
    assert_not_contains(&output.stdout, "--- expected");
    assert_contains(output.rerun_arguments(), "--interactor talk");

    let case = assert_verdict(PING, "expect ping; echo pang", &no_time_limit(), "wrong-answer");
    assert_eq!(case["stdout"], "interactor: ping\nsolution:   pang\n");
}

#[test]
fn the_expected_file_is_an_argument_only_if_the_case_has_one() {
    let marks = Sandbox::open_to_programs();
    let solution = format!("read-all; cat > '{}'; exit 3", marks.path("seen").display());
    let sandbox = sandbox_with("echo $@", &solution);
    let flags = format!("t -s a --interactor talk {}", no_time_limit());
    sandbox.run(FAILURE, &flags);
    assert_not_contains(&marks.read("seen"), "expected");

    sandbox.write("t/1.out", "");
    sandbox.run(FAILURE, &flags);
    assert_contains(&marks.read("seen"), "expected");
}

#[test]
fn a_checker_reads_what_the_interactor_has_written() {
    let sandbox = sandbox_with("expect pong; echo 7 > $2", "echo pong");
    sandbox.write_program("check", "if-same $2 $3 exit 0; echo differs; exit 1");
    sandbox.write_case("t/1", "", "7\n");
    sandbox.write_case("t/2", "", "8\n");
    let flags = format!("t -s a --interactor talk --checker check {}", no_time_limit());
    assert_eq!(sandbox.bare_verdicts(FAILURE, &flags), ["pass", "wrong-answer"]);

    sandbox.write("u/1.in", "");
    let flags = format!("u -s a --interactor talk --checker check {}", no_time_limit());
    assert_contains(&sandbox.run(FAILURE, &flags).stdout, "the case has no expected output");

    // Where there is no expected file, the reference's dialogue supplies it.
    let flags = format!("{flags} --reference a");
    assert_eq!(sandbox.bare_verdicts(SUCCESS, &flags), ["pass"]);
}

#[test]
fn an_interactor_that_accepts_anything_needs_a_checker() {
    let sandbox = sandbox_with("read-all; echo 7 > $2", "echo pong");
    sandbox.write_case("t/1", "ping\n", "7\n");
    sandbox.write_case("t/2", "ping\n", "7\n");
    let flags = format!("t -s a --interactor talk {}", no_time_limit());
    assert_eq!(sandbox.bare_verdicts(FAILURE, &flags), ["judge-error"; 2]);

    // It is normal for an interactor to leave the decision to a checker.
    sandbox.write_program("check", "if-same $2 $3 exit 0; exit 1");
    assert_eq!(sandbox.run(SUCCESS, &format!("{flags} --checker check")).stderr, "");

    sandbox.write_program("talk", "expect pong");
    assert_eq!(sandbox.run(SUCCESS, &flags).stderr, "");
}

#[test]
fn stress_needs_only_a_generator_and_the_interactor() {
    let sandbox = sandbox_with("if-contains $1 7 expect pang; expect pong", "echo pong");
    sandbox.write_program("gen", "echo $1");
    let stress = format!(
        "stress -s a --interactor talk --generator gen --seed 0 --seconds {UNREACHABLE_LIMIT_SECONDS} {}",
        no_time_limit()
    );
    assert_eq!(sandbox.run_json(FAILURE, &stress)["counterexample"]["input"], "7\n");
}

#[test]
fn a_problem_directory_needs_only_an_interactor_and_inputs() {
    let sandbox = Sandbox::new();
    sandbox.write("p/tests/1.in", "ping\n");
    sandbox.write("snakejudge.toml", "[languages.act]\nrun = 'act {source}'\n");
    sandbox.write("p/interactor.act", PING);
    sandbox.write("p/correct.act", PONG);
    sandbox.write("p/rejected.act", "echo pang");
    let report = sandbox.run_json(SUCCESS, &format!("run -p p {}", no_time_limit()));
    assert_eq!(report["solutions"][0]["verdict"], "pass");
    assert_eq!(report["solutions"][1]["verdict"], "wrong-answer");

    // The programs of another directory are not run unasked, and its cases are useless without them.
    sandbox.run(SUCCESS, "p/correct.act");
}

#[test]
fn an_interactor_without_a_solution_is_an_error() {
    let sandbox = sandbox_with(PING, PONG);
    let output = sandbox.run(ERROR, "t --interactor talk --reference a");
    assert_contains(&output.stderr, "an interactor needs a solution");
    sandbox.run(SUCCESS, "check t --interactor talk");
}

#[test]
fn an_interactor_that_misses_its_expected_argument_is_not_a_wrong_answer() {
    let fail_at = |code: &str| {
        let frame = format!("  File \"talk.py\", line 2\\n    {code}");
        let traceback = format!("Traceback (most recent call last):\\n{frame}\\nIndexError\\n");
        format!("printf '{traceback}' >&2; exit 1")
    };
    let case = assert_verdict(&fail_at("open(sys.argv[3])"), "true", "", "judge-error");
    assert_contains(json_str(&case["message"]), "the case has no expected output");
    assert_verdict(&fail_at("input().split()[3]"), "true", "", "wrong-answer");
}

#[test]
fn add_says_that_a_case_of_an_interactive_problem_has_an_empty_output() {
    let output = sandbox_with(PING, PONG).run_with_stdin(SUCCESS, "add t --interactor talk", "a\n");
    assert_eq!(output.stdout, "added t/2.in, with an empty expected output\n");
}
