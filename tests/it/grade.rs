//! Tests for `grade`, which reports the known mistakes that a set of cases catches.

use crate::support::{
    BOARD, FAILURE, SUCCESS, Sandbox, assert_contains, assert_snapshot, json_array, json_u64,
    project_path,
};

#[test]
fn built_in_cases_are_clean_catch_every_mistake_and_reach_every_bound() {
    let sandbox = Sandbox::new();
    let cases = project_path("cases");
    sandbox.run(SUCCESS, &format!("check --strict '{cases}'"));

    let report = sandbox.run_json(SUCCESS, &format!("grade '{cases}'"));
    let mistake_count = json_u64(&report["summary"]["total"]);
    assert!(mistake_count > 0);
    assert_eq!(report["summary"]["caught"], mistake_count);

    let bounds = json_array(&report["bounds"]);
    assert!(!bounds.is_empty());
    for bound in bounds {
        assert_eq!(bound["reached"], true, "{bound}");
    }
}

#[test]
fn only_valid_cases_count() {
    let sandbox = Sandbox::new();
    sandbox.write_valid_case("s/mine");
    sandbox.write_case("broken/wrong", BOARD, "5\n");
    sandbox.write_case("broken/beyond-the-rules", "0 0\n", "17\n");
    assert_eq!(sandbox.run_json(FAILURE, "grade broken")["summary"]["caught"], 0);
    assert_snapshot(&sandbox.run(FAILURE, "grade s broken").stdout, "grade");
}

#[test]
fn add_writes_a_few_valid_cases_that_close_every_gap() {
    const MAX_CASES: usize = 15;
    let sandbox = Sandbox::new();
    sandbox.write_valid_case("s/mine");
    assert_contains(&sandbox.run(SUCCESS, "grade s --add s").stdout, "added s/");

    sandbox.run(SUCCESS, "grade s");
    sandbox.run(SUCCESS, "check s --strict");
    assert!(sandbox.list_files("s").len() <= 2 * MAX_CASES);
}

#[test]
fn json_lists_the_added_cases() {
    let sandbox = Sandbox::new();
    sandbox.write_valid_case("s/mine");
    let report = sandbox.run_json(SUCCESS, "grade s --add t");
    let added = json_array(&report["added"]);
    assert!(!added.is_empty());
    assert_eq!(sandbox.list_files("t").len(), 2 * added.len());
}
