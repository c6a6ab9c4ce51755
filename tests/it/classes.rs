//! Tests that every submission in a directory of solutions is accounted for.

use serde_json::Value;

use crate::support::{
    ERROR, FAILURE, PYTHON, SUCCESS, Sandbox, ZipMember, assert_contains, assert_not_contains,
    field_of_each, has_tool, zip_archive,
};

const NEEDS_FOUR: &str =
    "#include <stdio.h>\nint four(void);\nint main() { printf(\"%d\", four()); }";
const FOUR: &str = "int four(void) { return 4; }";

fn sandbox_with_a_case() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_valid_case("cases/1");
    sandbox
}

fn zip_of(name: &str, contents: impl AsRef<[u8]>) -> Vec<u8> {
    zip_archive(&[ZipMember::new(name, contents)])
}

/// Returns each row of a table as "NAME VERDICT".
fn rows(report: &Value) -> Vec<String> {
    let names = field_of_each(&report["solutions"], "name");
    let verdicts = field_of_each(&report["solutions"], "verdict");
    names.iter().zip(verdicts).map(|(name, verdict)| format!("{name} {verdict}")).collect()
}

#[test]
fn every_submission_has_one_row_in_every_report() {
    if !has_tool(PYTHON) {
        return;
    }
    let sandbox = sandbox_with_a_case();
    sandbox.write("lms/a/main.py", "from game.solver import FOUR\nprint(FOUR)");
    sandbox.write("lms/a/game/__init__.py", "");
    sandbox.write("lms/a/game/solver.py", "FOUR = 4");
    sandbox.write("lms/b/report.pdf", "%PDF");
    std::fs::create_dir(sandbox.path("lms/c")).unwrap();
    let members = [ZipMember::new("hw/main.py", "print(4)"), ZipMember::new("__MACOSX/x.py", "")];
    sandbox.write("lms/d.zip", zip_archive(&members));
    sandbox.write("lms/e.c.txt", "");
    sandbox.write("lms/f/hw.zip", zip_of("inner.zip", zip_of("main.py", "print(2 + 2)")));
    sandbox.write("lms/g.zip", zip_of("main.py", "print(5)"));
    sandbox.write("lms/g/main.py", "print(4)");
    sandbox.write("lms/h.zip", "PK, but damaged");
    sandbox.write("lms/i.zip", zip_of("i-hw/main.py", "print(8 // 2)"));
    sandbox.write("lms/i-hw/main.py", "print(8 // 2)");
    sandbox.write_valid_case("lms/tests/1");

    let output = sandbox.run_with_env(
        FAILURE,
        "-s lms --strict --format github --json r.json --junit r.xml --html r.html",
        &[("GITHUB_STEP_SUMMARY", "r.md")],
    );
    let report: Value = serde_json::from_str(&sandbox.read("r.json")).unwrap();
    let expected = [
        "lms/a/main.py pass",
        "lms/b skipped",
        "lms/c skipped",
        "lms/d.zip/hw/main.py pass",
        "lms/f/hw.zip/inner.zip/main.py pass",
        "lms/g/main.py pass",
        "lms/h.zip skipped",
        "lms/i-hw/main.py pass",
    ];
    assert_eq!(rows(&report), expected);
    assert_eq!(
        field_of_each(&report["not_judged"], "name")[..5],
        ["lms/e.c.txt", "lms/g.zip", "lms/h.zip", "lms/i.zip", "lms/b/report.pdf"]
    );

    let csv = sandbox.run(FAILURE, "-s lms --format csv");
    sandbox.run(SUCCESS, "-s lms --strict --exclude e.c.txt --exclude h.zip");
    assert_eq!(csv.stdout.lines().count(), 1 + expected.len());
    let files = ["r.xml", "r.html", "r.md"].map(|name| sandbox.read(name));
    for text in files.iter().chain([&output.stdout, &(csv.stdout + &csv.stderr)]) {
        for name in field_of_each(&report["solutions"], "name") {
            assert_contains(text, name);
        }
        assert_contains(text, "rename it to e.c");
        assert_contains(text, "it is damaged");
    }
}

#[test]
fn archive_that_differs_from_its_extracted_copy_is_pointed_out() {
    let sandbox = sandbox_with_a_case();
    for (student, extracted) in [("edited", "print(5)"), ("same", "print(4)")] {
        sandbox.write(format!("lms/{student}.zip"), zip_of("main.py", "print(4)"));
        sandbox.write(format!("lms/{student}/main.py"), extracted);
    }
    if !has_tool(PYTHON) {
        return;
    }
    let report = sandbox.run_json(FAILURE, "-s lms");
    let reasons = field_of_each(&report["not_judged"], "reason");
    assert_contains(reasons[0], "differ");
    assert_not_contains(reasons[1], "differ");
}

#[test]
fn archive_of_a_whole_class_directory_has_a_row_for_each_student() {
    if !has_tool(PYTHON) {
        return;
    }
    let sandbox = sandbox_with_a_case();
    let members =
        [ZipMember::new("hw/a/main.py", "print(4)"), ZipMember::new("hw/b/report.pdf", "%PDF")];
    sandbox.write("all.zip", zip_archive(&members));
    let report = sandbox.run_json(SUCCESS, "-s all.zip");
    assert_eq!(rows(&report), ["all.zip/hw/a/main.py pass", "all.zip/hw/b skipped"]);
}

#[test]
fn files_in_an_archive_go_by_its_name_and_leave_nothing_behind() {
    if !has_tool(PYTHON) {
        return;
    }
    let sandbox = sandbox_with_a_case();
    let members = [ZipMember::new("../crash.py", "1 / 0"), ZipMember::new("hw/typo.py", "print(")];
    sandbox.write("lms/d.zip", zip_archive(&members));
    std::fs::create_dir(sandbox.path("temp")).unwrap();
    let temp = sandbox.path("temp");
    let env = ["TMPDIR", "TMP"].map(|name| (name, temp.to_str().unwrap()));

    let output = sandbox.run_with_env(FAILURE, "-s lms/d.zip -v", &env);
    assert_contains(&output.stdout.replace('\\', "/"), "File \"lms/d.zip/__/crash.py\", line 1");
    assert_contains(&output.stdout, "lms/d.zip/hw/typo.py does not build");
    assert_not_contains(&output.stdout, "snakejudge-zip-");
    assert_eq!(sandbox.list_files("temp"), [""; 0]);

    assert_contains(output.rerun_arguments(), "-s lms/d.zip/__/crash.py");
    assert_eq!(sandbox.verdicts(FAILURE, "-s lms/d.zip/__/crash.py"), ["cases/1.in runtime-error"]);
    assert_contains(&sandbox.run(ERROR, "-s lms/d.zip/x.py").stderr, "named `lms/d.zip/x.py`");
    sandbox.write("bad.zip", "PK");
    assert_contains(&sandbox.run(ERROR, "-s bad.zip").stderr, "bad.zip: it is damaged");
}

#[test]
fn a_module_belongs_only_to_the_submission_whose_directory_holds_it() {
    if !has_tool(PYTHON) {
        return;
    }
    let sandbox = sandbox_with_a_case();
    sandbox.write("lms/a/main.py", "import solver\nprint(solver.FOUR)");
    sandbox.write("lms/a/solver.py", "FOUR = 4");
    sandbox.write("lms/b/solver.py", "FOUR = 4");
    sandbox.write("lms/c.py", "import solver\nprint(solver.FOUR)");
    sandbox.write("lms/solver.py", "FOUR = 4");
    let report = sandbox.run_json(FAILURE, "-s lms");
    let expected = [
        "lms/a/main.py pass",
        "lms/b/solver.py compile-error",
        "lms/c.py runtime-error",
        "lms/solver.py compile-error",
    ];
    assert_eq!(rows(&report), expected);
    let message = field_of_each(&report["solutions"], "message")[3];
    assert_contains(message, "put the parts of a program in one directory");

    let report = sandbox.run_json(FAILURE, "-s lms --files lms/solver.py");
    assert_eq!(rows(&report)[2], "lms/c.py pass");
}

#[test]
fn c_files_are_linked_with_their_own_program_and_with_no_other() {
    if !has_tool("gcc") {
        return;
    }
    let sandbox = sandbox_with_a_case();
    sandbox.write("lms/a/main.c", NEEDS_FOUR);
    sandbox.write("lms/a/part2.c", FOUR);
    sandbox.write("lms/kim_1_10_main.c", NEEDS_FOUR);
    sandbox.write("lms/kim_1_11_four.c", FOUR);
    sandbox.write("lms/park.c", NEEDS_FOUR);
    sandbox.write("lms/son.c", FOUR);
    let expected = [
        "lms/a/main.c pass",
        "lms/kim_1_10_main.c compile-error",
        "lms/kim_1_11_four.c compile-error",
        "lms/park.c compile-error",
        "lms/son.c compile-error",
    ];
    assert_eq!(rows(&sandbox.run_json(FAILURE, "-s lms")), expected);

    sandbox.write("lms/a/part2.c", FOUR.replace('4', "5"));
    let output = sandbox.run(FAILURE, "-s lms");
    assert_contains(&output.stderr, "lms/a/main.c is linked with lms/a/part2.c");
    assert_contains(&output.stdout, "expected `4`, got `5`");
}

#[cfg(unix)]
#[test]
fn notes_about_builds_come_before_the_header_of_the_table() {
    if !has_tool("gcc") {
        return;
    }
    let sandbox = sandbox_with_a_case();
    sandbox.write("lms/a/main.c", NEEDS_FOUR);
    sandbox.write("lms/a/part2.c", FOUR);
    let screen = sandbox.run_shell(SUCCESS, "\"$SNAKEJUDGE\" -s lms 2>&1").stdout;
    let (above_header, below_header) = screen.split_once("verdict").unwrap();
    assert_contains(above_header, "is linked with");
    assert_not_contains(below_header, "note:");
}

#[test]
fn empty_directory_in_an_archive_has_a_row() {
    if !has_tool(PYTHON) {
        return;
    }
    let sandbox = sandbox_with_a_case();
    let mut members = Vec::from(["a/", "b/", "__MACOSX/"].map(|name| ZipMember::new(name, "")));
    members.push(ZipMember::new("a/main.py", "print(4)"));
    sandbox.write("lms.zip", zip_archive(&members));
    let report = sandbox.run_json(SUCCESS, "-s lms.zip");
    assert_eq!(rows(&report), ["lms.zip/a/main.py pass", "lms.zip/b skipped"]);
    assert_eq!(report["solutions"][1]["message"], "it has no files");
}

#[test]
fn verify_links_a_solution_with_the_source_of_its_header() {
    if !has_tool("gcc") {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write_case("p/1", "2 + 2\n", "4\n");
    sandbox.write("p/util.h", "");
    sandbox.write("p/a.c", format!("#include \"util.h\"\n{NEEDS_FOUR}"));
    sandbox.write("p/b.c", format!("{NEEDS_FOUR}\n{FOUR}"));
    sandbox.write("p/util.c", FOUR);
    let report = sandbox.run(SUCCESS, "verify --strict --format json").json();
    assert_eq!(rows(&report), ["p/a.c pass", "p/b.c pass"]);
}

#[test]
fn a_java_file_with_a_misspelt_main_keeps_its_row_and_lends_no_class() {
    if !has_tool("javac") {
        return;
    }
    let sandbox = sandbox_with_a_case();
    let main = "class A { public static void main(String[] a) { System.out.println(Node.N); } }";
    sandbox.write("lms/a.java", main);
    let misspelt = "class Node { static int N = 4; public static void mian(String[] a) {} }";
    sandbox.write("lms/b.java", misspelt);
    let report = sandbox.run_json(FAILURE, "-s lms");
    assert_eq!(rows(&report), ["lms/a.java compile-error", "lms/b.java compile-error"]);
}

#[test]
fn cases_that_max_fail_skips_are_mentioned_beside_the_csv() {
    let sandbox = Sandbox::with_class_of_solutions();
    let output = sandbox.run(FAILURE, "-s class/2 --max-fail 1 -j 1 --format csv");
    assert_contains(&output.stderr, "cases were skipped for 1 solution");
}

#[test]
fn messages_lead_from_a_directory_of_solutions_to_a_run_that_judges_it() {
    let sandbox = Sandbox::new();
    sandbox.write("class/a/report.pdf", "%PDF");
    sandbox.write("class/b/main.py", "print(4)");
    assert_contains(&sandbox.run(ERROR, "class").stderr, "`snakejudge -s class`");
    assert_contains(&sandbox.run(ERROR, "-s class").stderr, "snakejudge run builtin: -s class");
}

#[test]
fn row_of_a_solution_that_needs_a_missing_library_names_it() {
    if !has_tool(PYTHON) {
        return;
    }
    let sandbox = sandbox_with_a_case();
    sandbox.write("class/a.py", "import not_installed\nprint(4)");
    let table = sandbox.run(FAILURE, "-s class").stdout;
    assert_contains(&table, "code 1: ModuleNotFoundError: No module named 'not_installed'");
}
