//! Tests for `run` without a solution, which checks the cases against the built-in solver.

use std::fs;
use std::path::Path;

use crate::support::{
    BOARD, FAILURE, SUCCESS, Sandbox, assert_contains, assert_snapshot, diagnostic_positions,
    exit_code_for, field_of_each, lines, project_path, second_solver,
};

#[test]
fn built_in_cases_pass_and_the_second_solver_agrees() {
    let report =
        Sandbox::new().run_json(SUCCESS, &format!("run --strict '{}'", project_path("cases")));
    let inputs = field_of_each(&report["cases"], "name");
    assert!((20..=120).contains(&inputs.len()), "there are {} cases", inputs.len());

    for input in inputs {
        let board = fs::read_to_string(input).unwrap();
        assert!(second_solver::is_valid(&board), "{input}");

        let expected_output = fs::read_to_string(Path::new(input).with_extension("out")).unwrap();
        let answer = second_solver::solve(&second_solver::parse_jumps(&board));
        assert_eq!(expected_output, format!("{answer}\n"), "{input}");
    }
}

#[test]
fn report_lists_every_built_in_case() {
    let sandbox = Sandbox::new();
    let case_count = sandbox.verdicts(SUCCESS, "builtin:").len();
    assert_eq!(sandbox.run(SUCCESS, "builtin:").stdout.matches("PASS").count(), case_count);
}

#[test]
fn report_explains_each_kind_of_faulty_case() {
    let sandbox = Sandbox::with_mixed_cases();
    assert_snapshot(&sandbox.run(FAILURE, "").stdout, "run");
    assert_snapshot(&sandbox.run(FAILURE, "run cases -q --filter wrong").stdout, "run-quiet");
}

#[test]
fn json_report_has_every_case_even_when_quiet() {
    let output = Sandbox::with_mixed_cases().run(FAILURE, "cases --format json -q");
    assert_eq!(output.json()["summary"]["failed"], 4);
    // The extra line breaks make the snapshot easier to read.
    assert_snapshot(&output.stdout.replace("},{", "},\n {"), "run-json");
}

#[test]
fn cases_are_reported_in_natural_order_for_any_number_of_jobs() {
    let sandbox = Sandbox::new();
    let mut stems: Vec<String> = (1..=2500).map(|number| format!("s/case-{number}")).collect();
    stems.extend(["s/d2/x", "s/d10/x", "s/e"].map(String::from));
    for stem in &stems {
        sandbox.write_valid_case(stem);
    }

    let expected: Vec<String> = stems.iter().map(|stem| format!("{stem}.in pass")).collect();
    for jobs in [1, 5] {
        assert_eq!(sandbox.verdicts(SUCCESS, &format!("s -j {jobs}")), expected);
    }
}

#[test]
fn board_that_breaks_a_rule_is_judged_with_a_warning_unless_strict() {
    let sandbox = Sandbox::new();
    for (board, answer, warning) in [
        ("1 0/7 94", 2, "count-range 1:3"),
        ("1 1/7 8/9 94", 3, "direction 3:1"),
        ("1 1/1 99/9 8", 17, "reserved-square 2:1"),
        ("1 1/7 94/100 8", -1, "reserved-square 3:1"),
        ("2 1/7 40/40 94/9 8", 8, "shared-square 3:1"),
        ("1 6/2 3/50 4/51 5/52 6/53 7/54 8/55 9", -1, "unreachable 3:1"),
    ] {
        sandbox.write_case("x", lines(board), format!("{answer}\n"));
        let report = sandbox.run_json(SUCCESS, "x.in");
        assert_eq!(diagnostic_positions(&report["cases"][0]), [warning]);
        assert_eq!(sandbox.verdicts(FAILURE, "x.in --strict"), ["x.in invalid-input"]);
    }
}

/// Asserts that [`BOARD`] gets this verdict with each of these expected outputs.
#[track_caller]
fn assert_verdict_for_expected_outputs(verdict: &str, expected_outputs: &[&str]) {
    let sandbox = Sandbox::new();
    for expected_output in expected_outputs {
        sandbox.write_case("x", BOARD, expected_output);
        let verdicts = sandbox.verdicts(exit_code_for(verdict), "x.in");
        assert_eq!(verdicts, [format!("x.in {verdict}")], "{expected_output:?}");
    }
}

#[test]
fn expected_output_may_write_the_answer_in_any_form() {
    let forms_of_4 = ["4", "\u{feff}4\r\n", " +04.0 \n\n", "４", "Output\n4 # four"];
    assert_verdict_for_expected_outputs("pass", &forms_of_4);
}

#[test]
fn expected_output_that_is_not_just_the_answer_is_wrong() {
    // The long number is 4 modulo 2^64.
    assert_verdict_for_expected_outputs(
        "wrong-answer",
        &["answer: 4", "4 4", "4\n4\n", "4.5", "-4", "# none", "18446744073709551620", "4\0"],
    );
}

#[test]
fn blank_expected_output_counts_as_missing() {
    assert_verdict_for_expected_outputs("missing-output", &["", " \r\n\t", "\u{feff}\n"]);
}

#[test]
fn report_on_many_failures_is_shortened_unless_verbose() {
    let sandbox = Sandbox::new();
    for number in 0..300 {
        let expected_output = if number < 150 { "5" } else { "4" };
        sandbox.write_case(&format!("s/{number}"), BOARD, expected_output);
    }

    let report = sandbox.run(FAILURE, "s").stdout;
    assert_eq!(report.matches("PASS").count(), 0);
    assert_eq!(report.matches("rerun:").count(), 1);
    let unlisted = 150 - report.matches("FAIL").count();
    assert_contains(&report, &format!("… {unlisted} more failures; -v shows them all"));
    assert!(report.lines().count() < 24, "{report}");

    let verbose_report = sandbox.run(FAILURE, "s -v").stdout;
    for word in ["PASS", "wrong answer\n", "rerun:"] {
        assert_eq!(verbose_report.matches(word).count(), 150, "{word}");
    }
}
