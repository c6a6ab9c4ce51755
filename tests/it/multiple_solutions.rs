//! Several solutions in one run, and what changed since an earlier one.

use serde_json::json;

use crate::old_support::{BOARD, PYTHON, Sandbox, assert_has, have, list, project};

/// Three cases, and a folder of solutions in a language that needs only `act`.
pub fn with_class() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        "snakejudge.toml",
        "languages.sh = {build = 'act compile {source}', run = 'act {source}'}",
    );
    ["cases/1", "cases/2", "cases/3"].into_iter().for_each(|stem| sandbox.good(stem));
    for (name, text) in [
        ("10/right.sh", "echo 4"),
        ("2/wrong.sh", "echo '<script>alert(1)</script>'"),
        ("=flood.sh", "flood 80"),
        ("hang.sh", "sleep 20"),
        ("typo.sh", "\noops"),
        (".hidden.sh", "exit 1"),
        ("notes.txt", ""),
    ] {
        sandbox.write(format!("class/{name}"), text);
    }
    sandbox
}

#[test]
fn each_solution_has_its_row_and_costs_no_other() {
    let sandbox = with_class();
    // Where only the clock counts, the flood needs time to reach its limit.
    let time = if cfg!(windows) { 4.0 } else { 0.5 };
    let ran = sandbox
        .run(1, &format!("-s class -t {time} --max-fail 1 -j 1 --json r.json --junit r.xml"));
    ran.assert_snapshot("table");
    assert_has(&ran.err, "not judged: class/notes.txt");

    let report: serde_json::Value = serde_json::from_str(&sandbox.read("r.json")).unwrap();
    let rows = list(&report["solutions"], |row| {
        format!("{} {}", row["verdict"], row["summary"]["skipped"])
    });
    let verdicts =
        ["wrong-answer\" 2", "pass\" 0", "output-limit\" 2", "time-limit\" 2", "compile-error\" 3"];
    assert_eq!(rows, verdicts.map(|row| format!("\"{row}")));
    assert_eq!([&report["summary"]["solutions"], &report["summary"]["failed"]], [5, 4]);
    assert_eq!(report["solutions"][1]["cases"][2]["name"], "cases/3.in");

    let xml = sandbox.read("r.xml");
    let xml = roxmltree::Document::parse(&xml).unwrap();
    let tests = xml.descendants().filter(|node| node.has_tag_name("testcase"));
    let tests: std::collections::HashSet<_> =
        tests.map(|it| (it.attribute("classname"), it.attribute("name"))).collect();
    assert_eq!((tests.len(), xml.root_element().attribute("tests")), (13, Some("13")));
}

#[test]
fn csv_and_github_carry_the_table_as_text() {
    let sandbox = with_class();
    sandbox.write("=1+1;@x.sh", "echo 4");
    let csv = sandbox.run(1, "'=1+1;@x.sh' class/2/wrong.sh class/typo.sh --format csv").out;
    let rows: Vec<_> = csv.lines().map(|row| row.rsplitn(3, ',').last().unwrap()).collect();
    assert_eq!(
        rows[1..],
        [
            "'=1+1;'@x.sh,pass,3,3,",
            "class/2/wrong.sh,wrong-answer,0,3,cases/1.in",
            "class/typo.sh,compile-error,0,3,"
        ]
    );
    let log = sandbox
        .run_with(1, &[("GITHUB_STEP_SUMMARY", "md")], "-s class/2 -s class/10 --format github")
        .out;
    assert_has(&log, "\n::error file=class/2/wrong.sh,line=1,col=1,title=wrong-answer::cases/1.in");
    assert_has(&sandbox.read("md"), "| <code>class/10/right.sh</code> | pass | 3/3 |");
    assert!(!sandbox.read("md").contains("<script"));
    assert_has(&sandbox.run(2, "-s cases").err, "no solution in cases");
    assert_has(&sandbox.run(2, "-s class/10 -s absent.sh").err, "cannot find absent.sh");
}

#[test]
fn a_java_file_that_serves_another_is_no_row() {
    let Some(sandbox) = have("javac").then(Sandbox::new) else { return };
    sandbox.good("cases/x");
    let main = "class Main { public static void main(String[] a) { System.out.println(Part.N); } }";
    for (folder, answer) in [("a", 4), ("b", 5)] {
        sandbox.write(format!("s/{folder}/Main.java"), main);
        sandbox.write(
            format!("s/{folder}/Part.java"),
            format!("class Part {{ static int N = {answer}; }}"),
        );
    }
    assert_eq!(
        list(&sandbox.json(1, "-s s")["solutions"], |row| row["verdict"].clone()),
        ["pass", "wrong-answer"]
    );
}

#[test]
#[cfg(unix)]
fn trouble_with_one_solution_is_its_row_and_exit_2() {
    let sandbox = with_class();
    sandbox.write("kills.sh", "run sh -c 'kill -9 $(ps -o ppid= -p $PPID)'");
    let ran = sandbox.run(2, "kills.sh class/10/right.sh");
    assert_has(&ran.out, "judge error");
    assert_has(&ran.out, "1 passed, 1 failed");
}

#[test]
fn a_lone_solution_that_does_not_build_reaches_ci() {
    for (tool, name, source) in
        [("gcc", "a.c", "\n\nint main() { oops; }"), (PYTHON, "a.py", "\n\n) oops")]
    {
        let Some(sandbox) = crate::languages::with_source(tool, name, source) else { continue };
        let ran =
            sandbox.run(2, &format!("x.in {name} --format github --junit r.xml --json r.json"));
        assert_has(&ran.out, &format!("::error file={name},line=3,col=1,title=compile-error::"));
        assert_has(&sandbox.read("r.xml"), "<error type=\"compile-error\"");
        assert!(!sandbox.path("r.json").exists());
    }
}

#[test]
fn a_report_of_the_first_release_is_a_baseline() {
    let sandbox = Sandbox::new();
    let fixture = std::fs::read_to_string(project("tests/fixtures/report-0.1.0.json")).unwrap();
    sandbox.write("old.json", format!("\u{feff}{fixture}"));
    for (stem, answer) in [("breaks", "5"), ("mends", "4"), ("new", "4"), ("stays", "4")] {
        sandbox.pair(&format!("cases/{stem}"), BOARD, answer);
    }
    let changes = json!({
        "newly_failing": ["cases/breaks.in"],
        "fixed": ["cases/mends.in"],
        "added": ["cases/new.in"],
        "gone": ["cases/lost/1.in"],
        "slower": [],
    });
    assert_eq!(sandbox.json(1, "--baseline old.json")["changes"], changes);
    let report = sandbox
        .run_with(
            1,
            &[("GITHUB_STEP_SUMMARY", "md")],
            "--baseline old.json --exclude br --format github",
        )
        .out;
    assert_has(&report, "3 passed, 0 failed, 1 gone");
    assert_has(&sandbox.read("md"), "1 gone: cases/lost/1.in");
    for part in ["cases/stays.in", "--filter stays", "--exclude lost --exclude br"] {
        sandbox.run(0, &format!("--baseline old.json {part}"));
    }

    sandbox.write("script", "count-millions 1000; echo 4");
    let slower = sandbox.json(0, "cases/stays.in --baseline old.json -t 20 -c 'act script'");
    let measured = slower["cases"][0].get("cpu_seconds").map(|_| "cases/stays.in");
    assert_eq!(slower["changes"]["slower"], json!(measured.as_slice()));

    sandbox.good("other/x");
    for (flags, cause) in [
        ("other --baseline old.json", "shares no case"),
        ("--baseline cases/new.in", "no JSON report"),
        ("--baseline absent.json", "absent.json"),
        ("--baseline old.json --json ./old.json", "uses it for something else"),
        ("--baseline old.json -s script -s old.json", "one solution"),
    ] {
        assert_has(&sandbox.run(2, flags).err, cause);
    }
}
