//! Tests the cases that are made from a testlib validator.

use crate::support::{
    FAILURE, PYTHON, SUCCESS, Sandbox, assert_contains, assert_not_contains, field_of_each,
    has_tool,
};

/// The few calls of testlib that these validators use. It trusts the form of an input.
const TESTLIB: &str = r#"#include <cstdio>
#include <cstdlib>
#define ensure(holds) ((holds) ? (void)0 : exit(3))
inline void registerValidation(int, char **) {}
inline void setTestCase(int) {}
struct InStream {
    char text[100001];
    long long readLong(long long low, long long high, const char * = "") {
        long long value;
        ensure(scanf("%lld", &value) == 1 && low <= value && value <= high);
        return value;
    }
    int readInt(int low, int high, const char * = "") { return readLong(low, high); }
    const char *readToken(const char *) { ensure(scanf("%100000s", text) == 1); return text; }
    void readSpace() {}
    void readEoln() {}
    void readEof() { ensure(scanf(" %c", text) == EOF); }
} inf;"#;

const LIST: &str = "int n = inf.readInt(1, 5000); inf.readEoln();
    for (int i = 0; i < n; i++) { inf.readInt(1, 1000000000); inf.readEoln(); }";

const SUM: &str = "import sys; print(sum(map(int, sys.stdin.read().split()[1:])))";

/// Writes the problem `p`, whose validator has `body` and whose only stored case is a list of one.
fn problem_with(body: &str, reference: &str) -> Option<Sandbox> {
    let sandbox = (has_tool("g++") && has_tool(PYTHON)).then(Sandbox::new)?;
    sandbox.write("p/testlib.h", TESTLIB);
    sandbox.write(
        "p/validator.cpp",
        format!(
            "#include \"testlib.h\"\n#include <string>\n#include <set>\n\
             int main(int argc, char **argv) {{ registerValidation(argc, argv);\n{body}\ninf.readEof(); }}"
        ),
    );
    sandbox.write("p/correct.py", reference);
    sandbox.write("p/metadata.yaml", "timeLimitMs: 60000");
    Some(sandbox)
}

/// Returns the words of each limit case of a validator.
fn limit_cases_of(body: &str) -> Option<Vec<Vec<String>>> {
    let sandbox = problem_with(body, "print(0)")?;
    sandbox.run(SUCCESS, "gen p/tests -p p");
    let mut files = sandbox.read_directory("p/tests");
    files.retain(|name, _| name.ends_with(".in"));
    Some(files.values().map(|text| text.split_whitespace().map(String::from).collect()).collect())
}

#[test]
fn limit_cases_come_last_catch_an_overflow_and_can_be_shrunk() {
    let Some(sandbox) = problem_with(LIST, SUM) else { return };
    sandbox.write_case("p/1", "1\n5\n", "5\n");
    sandbox.write("right.py", SUM);
    sandbox.write("wraps.py", SUM.replace("])))", "])) % 2**40)"));

    let report = sandbox.run_json(SUCCESS, "-p p right.py");
    let limit_cases = (1..=6).map(|number| format!("p/validator.cpp#{number}"));
    let names: Vec<String> = ["p/1.in".into()].into_iter().chain(limit_cases).collect();
    assert_eq!(field_of_each(&report["cases"], "name"), names);

    assert_eq!(
        sandbox.verdicts(FAILURE, "p/validator.cpp#2 -p p wraps.py"),
        ["p/validator.cpp#2 wrong-answer"]
    );
    sandbox.write("long.py", format!("{SUM}\n").replace("[1:]", "[1:4]"));
    let report = sandbox.run_json(FAILURE, "stress -p p long.py --seconds 600");
    assert_eq!(report["counterexample"]["input"], "4\n1\n1\n1\n1\n");
}

#[test]
fn a_tree_with_ordered_queries_gets_its_largest_size() {
    let body = "int n = inf.readInt(2, 3000); inf.readEoln();
        std::set<int> children;
        for (int i = 1; i < n; i++) {
            int u = inf.readInt(1, n); inf.readSpace();
            int v = inf.readInt(1, n); inf.readEoln();
            ensure(u < v && children.insert(v).second);
        }
        int q = inf.readInt(1, 2000); inf.readEoln();
        while (q--) {
            int l = inf.readInt(1, n); inf.readSpace();
            int r = inf.readInt(1, n); inf.readEoln();
            ensure(l <= r);
        }";
    let Some(cases) = limit_cases_of(body) else { return };
    assert!(cases.iter().all(|words| words[0] == "3000" && words[5999] == "2000"));
    assert!(cases.iter().any(|words| words.ends_with(&["1".into(), "3000".into()])));
}

#[test]
fn lengths_that_are_checked_afterwards_are_reached() {
    let body = r#"int n = inf.readInt(1, 700); inf.readEoln();
        std::string first = inf.readToken("[a-c]+"); inf.readEoln();
        ensure(first.size() == n);
        std::string second = inf.readToken("x[0-9]*|[A-C]{2}y*"); inf.readEoln();
        ensure(second.size() <= 4321);"#;
    let Some(cases) = limit_cases_of(body) else { return };
    assert!(cases.iter().all(|words| words[1].len() == 700 && words[2].len() == 4321));
    assert!(cases.iter().any(|words| words[1] == "c".repeat(700)));
    assert!(cases.iter().any(|words| words[2] == format!("x{}", "0".repeat(4320))));
}

#[test]
fn tests_that_share_a_limit_on_their_sizes_give_one_large_test() {
    let body = "int t = inf.readInt(1, 100), total = 0; inf.readEoln();
        while (t--) {
            setTestCase(t);
            int n = inf.readInt(1, 900); inf.readEoln();
            ensure((total += n) <= 900);
            std::set<int> seen;
            for (int i = 0; i < n; i++) { ensure(seen.insert(inf.readInt(1, n)).second); inf.readEoln(); }
        }";
    let Some(cases) = limit_cases_of(body) else { return };
    assert!(cases.len() > 2 && cases.iter().all(|words| words[..2] == ["1", "900"]));
}

#[test]
fn a_validator_that_gives_no_case_costs_no_verdict() {
    for body in [
        "(void)inf.text;",
        "#ifdef _TESTLIB_H_\nfor (volatile long long i = 0; i < 30000000000; i = i + 1);\n#endif",
        "#ifdef _TESTLIB_H_\nfor (;;) inf.readInt(1, 9);\n#endif",
        // The real validator rejects every input that the other header writes.
        "#ifndef _TESTLIB_H_\nensure(n == 5);\n#endif",
    ] {
        let Some(sandbox) = problem_with(&format!("int n = inf.readInt(1, 99999);\n{body}"), SUM)
        else {
            return;
        };
        sandbox.write_case("p/1", "5\n", "0\n");
        sandbox.write("zero.py", "print(0)");
        let output = sandbox.run(SUCCESS, "-p p zero.py");
        assert_contains(&output.stdout, "1 passed, 0 failed in");
        assert_contains(&output.stderr, "the speed of zero.py was not tested");
    }
}

#[test]
fn a_case_that_the_reference_cannot_answer_is_dropped_and_the_others_keep_their_numbers() {
    let reference =
        "import sys; a = sys.stdin.read().split()[1:]; assert set(a) != {'1000000000'}; print(0)";
    let Some(sandbox) = problem_with(LIST, reference) else { return };
    sandbox.write("zero.py", "print(0)");
    let report = sandbox.run_json(SUCCESS, "-p p zero.py");
    let names = field_of_each(&report["cases"], "name").join(" ").replace("p/validator.cpp", "");
    assert_eq!(names, "#1 #3 #4 #5 #6");
    assert_eq!([&report["summary"]["total"], &report["summary"]["skipped"]], [5, 0]);
    assert_not_contains(&sandbox.run(SUCCESS, "-p p zero.py").stderr, "speed");
}
