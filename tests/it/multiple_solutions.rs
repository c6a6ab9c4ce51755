//! Tests for judging several solutions in one run, which gives a table with a row for each.

use std::collections::HashSet;

use serde_json::Value;

use crate::support::{
    ERROR, FAILURE, Sandbox, assert_contains, assert_not_contains, assert_snapshot, field_of_each,
    has_tool, json_array, json_u64,
};

#[test]
fn each_solution_gets_a_row_and_a_failing_one_does_not_affect_the_others() {
    let sandbox = Sandbox::with_class_of_solutions();
    let output = sandbox.run(FAILURE, "-s class --max-fail 1 -j 1 --json r.json --junit r.xml");
    assert_snapshot(&output.stdout, "table");

    let report: Value = serde_json::from_str(&sandbox.read("r.json")).unwrap();
    let rows = &report["solutions"];
    assert_eq!(
        field_of_each(rows, "verdict"),
        ["wrong-answer", "pass", "output-limit", "time-limit", "compile-error"]
    );
    let skipped_counts: Vec<_> =
        json_array(rows).iter().map(|row| json_u64(&row["summary"]["skipped"])).collect();
    assert_eq!(skipped_counts, [2, 0, 2, 2, 3]);
    assert_eq!(rows[1]["cases"][2]["name"], "cases/3.in");
    assert_eq!(report["summary"]["solutions"], 5);
    assert_eq!(report["summary"]["failed"], 4);

    // Four solutions have three cases each, and the compile error is one more test.
    let xml = sandbox.read("r.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let tests = document.descendants().filter(|node| node.has_tag_name("testcase"));
    let distinct_tests: HashSet<_> =
        tests.map(|test| (test.attribute("classname"), test.attribute("name"))).collect();
    assert_eq!(distinct_tests.len(), 13);
    assert_eq!(document.root_element().attribute("tests"), Some("13"));
}

#[test]
fn csv_has_a_row_for_each_solution_and_escapes_spreadsheet_formulas() {
    let sandbox = Sandbox::with_class_of_solutions();
    sandbox.write("=1+1;@x.sh", "echo 4");
    let output = sandbox.run(FAILURE, "'=1+1;@x.sh' class/2/wrong.sh class/typo.sh --format csv");

    // Drop the header, and the last two columns, which are measurements.
    let rows: Vec<_> =
        output.stdout.lines().skip(1).map(|row| row.rsplitn(3, ',').last().unwrap()).collect();
    assert_eq!(
        rows,
        [
            "'=1+1;'@x.sh,pass,3,3,",
            "class/2/wrong.sh,wrong-answer,0,3,cases/1.in",
            "class/typo.sh,compile-error,0,3,"
        ]
    );
}

#[test]
fn github_gets_an_annotation_for_each_failed_solution_and_an_escaped_table() {
    let sandbox = Sandbox::with_class_of_solutions();
    let output = sandbox.run_with_env(
        FAILURE,
        "-s class/2 -s class/10 --format github",
        &[("GITHUB_STEP_SUMMARY", "summary.md")],
    );
    assert_contains(
        &output.stdout,
        "\n::error file=class/2/wrong.sh,line=1,col=1,title=wrong-answer::cases/1.in",
    );

    let summary = sandbox.read("summary.md");
    assert_contains(&summary, "| <code>class/10/right.sh</code> | pass | 3/3 |");
    // The wrong solution's output is shown, but not as markup.
    assert_contains(&summary, "alert");
    assert_not_contains(&summary, "<script");
}

#[test]
fn missing_solution_or_directory_without_solutions_is_an_error() {
    let sandbox = Sandbox::with_class_of_solutions();
    assert_contains(&sandbox.run(ERROR, "-s cases").stderr, "no solution in cases");
    assert_contains(&sandbox.run(ERROR, "-s class/10 -s absent.sh").stderr, "named `absent.sh`");
}

#[test]
fn java_helper_class_gets_no_row() {
    if !has_tool("javac") {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write_valid_case("cases/x");
    let main = "class Main { public static void main(String[] a) { System.out.println(Part.N); } }";
    sandbox.write("s/a/Main.java", main);
    sandbox.write("s/a/Part.java", "class Part { static int N = 4; }");
    sandbox.write("s/b/Main.java", main);
    sandbox.write("s/b/Part.java", "class Part { static int N = 5; }");

    let report = sandbox.run_json(FAILURE, "-s s");
    assert_eq!(field_of_each(&report["solutions"], "verdict"), ["pass", "wrong-answer"]);
}

#[test]
#[cfg(unix)]
fn judge_error_for_one_solution_is_shown_in_its_row_and_the_others_still_run() {
    let sandbox = Sandbox::with_class_of_solutions();
    // The shell's parent is `act`, and the parent of `act` is the supervisor that watches it.
    sandbox.write("kills-supervisor.sh", "run sh -c 'kill -9 $(ps -o ppid= -p $PPID)'");
    let output = sandbox.run(ERROR, "kills-supervisor.sh class/10/right.sh");
    assert_contains(&output.stdout, "judge error");
    assert_contains(&output.stdout, "1 passed, 1 failed");
}
